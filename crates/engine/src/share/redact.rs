//! Takes Secret values and last-applied annotations out of any text, and leaves the rest as it
//! was written. Values that parse are replaced one by one; `scan` deals with what does not.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use healthtrace_input::{LineIndex, Node, Value, read, yaml};

use super::scan;

pub const PLACEHOLDER: &str = "removed";
/// The same in base64, so that a Secret's `data` stays valid.
const ENCODED_PLACEHOLDER: &str = "cmVtb3ZlZA==";
pub const DATA_KEYS: [&str; 2] = ["data", "stringData"];
const PUBLIC_KEYS: [&str; 5] = ["apiVersion", "kind", "metadata", "type", "immutable"];

#[derive(Debug, PartialEq)]
pub struct Redacted {
    pub text: String,
    /// How many values were taken out of Secrets that parse.
    pub values: usize,
    pub annotations: usize,
    /// The lines on which text was removed for looking like a Secret's data.
    pub guessed_lines: Vec<u32>,
}

pub struct Removal {
    pub range: Range<usize>,
    pub replacement: String,
    pub reason: Reason,
}

#[derive(Clone, Copy)]
pub enum Reason {
    Value,
    Annotation,
    Guess,
}

/// What parsing found out about a text.
#[derive(Default)]
pub struct Survey {
    pub removals: Vec<Removal>,
    /// The data keys that parse, by where they end. A Secret's has the end of its value.
    pub keys: BTreeMap<usize, Option<usize>>,
    /// Where the `kind` keys that parse start.
    pub kinds: BTreeSet<usize>,
    /// Where resources, scripts and settings start. No guess reaches past one.
    pub starts: BTreeSet<usize>,
}

pub fn redact(text: &str) -> Redacted {
    let paste = read(text);
    let documents = yaml::documents(text);
    let mut survey = Survey::default();
    // The paste reader sees through quoting and prose, but leaves out what carries configuration.
    for node in paste.resources.iter().chain(documents.iter().flatten()) {
        if node.get("kind").is_some() {
            survey.visit(text, node, false);
        }
    }
    let scripts = paste.scripts.iter().map(|script| script.node.span);
    let settings = paste.configs.iter().flat_map(|config| &config.entries);
    let starts = (paste.resources.iter().map(|resource| resource.span))
        .chain(scripts)
        .chain(settings.map(|entry| entry.key_span));
    survey.starts = starts.map(|span| span.start as usize).collect();

    let mut removals = scan::removals(text, &survey);
    removals.append(&mut survey.removals);
    apply(text, removals)
}

impl Survey {
    /// `is_item` says that `node` is an item of a List, where no kind may mean any.
    fn visit(&mut self, text: &str, node: &Node, is_item: bool) {
        let kind = node.get("kind").and_then(Node::as_str);
        let is_secret = kind.map_or(is_item, may_be_secret);
        // Without their indentation, a Secret's values parse as neighbours of an empty `data`.
        let is_flat = is_secret
            && (DATA_KEYS.iter()).any(|key| node.entry(key).is_some() && node.get(key).is_none());
        for entry in node.entries() {
            let key = &*entry.key;
            let is_data = key == "stringData" || (key == "data" && is_secret);
            if key == "kind" {
                self.kinds.insert(entry.key_span.start as usize);
            }
            if DATA_KEYS.contains(&key) {
                let end = entry.node.span.end.max(entry.key_span.end) as usize;
                let known = self.keys.entry(entry.key_span.end as usize).or_default();
                *known = known.or(is_data.then_some(end));
            }
            if is_data || (is_flat && !PUBLIC_KEYS.contains(&key)) {
                let placeholder = match key {
                    "data" => ENCODED_PLACEHOLDER,
                    _ => PLACEHOLDER,
                };
                self.blank(text, &entry.node, placeholder);
            } else if key == "items" && matches!(kind, Some("List" | "SecretList")) {
                (entry.node.items().iter()).for_each(|item| self.visit(text, item, true));
            } else {
                self.visit(text, &entry.node, false);
            }
        }
        (node.items().iter()).for_each(|item| self.visit(text, item, false));
    }

    fn blank(&mut self, text: &str, node: &Node, placeholder: &str) {
        match &node.value {
            Value::Null => {}
            Value::List(items) => items
                .iter()
                .for_each(|it| self.blank(text, it, placeholder)),
            Value::Map(entries) => {
                (entries.iter()).for_each(|entry| self.blank(text, &entry.node, placeholder));
            }
            _ if matches!(node.as_str(), Some("" | PLACEHOLDER | ENCODED_PLACEHOLDER)) => {}
            _ => self.removals.push(Removal {
                range: within_quotes(text, node.span.range()),
                replacement: placeholder.into(),
                reason: Reason::Value,
            }),
        }
    }
}

/// Also says so of a kind that was cut short, or that has anything stuck to it.
pub fn may_be_secret(kind: &str) -> bool {
    let word = kind.split(|it: char| !it.is_ascii_alphanumeric()).next();
    let word = word.unwrap_or_default();
    ("Secret".get(..word.len())).is_some_and(|start| start.eq_ignore_ascii_case(word))
}

/// A scalar without the quotes around it, which may themselves be escaped.
fn within_quotes(text: &str, range: Range<usize>) -> Range<usize> {
    let written = text.get(range.clone()).unwrap_or_default();
    let start = range.end - written.trim_start().len();
    let written = written.trim();
    let quote = scan::opening_quote(written);
    let is_closed = written.len() >= 2 * quote.len() && written.ends_with(quote);
    start + quote.len()..start + written.len() - if is_closed { quote.len() } else { 0 }
}

fn apply(text: &str, mut removals: Vec<Removal>) -> Redacted {
    removals.sort_by_key(|removal| removal.range.start);
    let lines = LineIndex::new(text);
    let mut redacted = Redacted {
        text: String::new(),
        values: 0,
        annotations: 0,
        guessed_lines: Vec::new(),
    };
    let mut copied = 0;
    for removal in removals {
        let Range { start, end } = removal.range;
        if start >= copied && text.get(start..end) != Some(&removal.replacement) {
            redacted.text += text.get(copied..start).unwrap_or_default();
            redacted.text += &removal.replacement;
            match removal.reason {
                Reason::Value => redacted.values += 1,
                Reason::Annotation => redacted.annotations += 1,
                Reason::Guess => redacted.guessed_lines.push(lines.line(start as u32)),
            }
            copied = end;
        } else if start < copied {
            copied = copied.max(end);
        }
    }
    redacted.text += text.get(copied..).unwrap_or_default();
    redacted.guessed_lines.dedup();
    redacted
}
