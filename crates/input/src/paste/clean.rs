//! Takes documents that are plainly manifests exactly as Argo CD would, with no repair.

use std::ops::Range;

use super::excerpt::{Source, is_blank, is_invisible, is_odd_space};
use super::{Findings, keys, line, manifest};
use crate::lines::line_ranges;
use crate::{Node, Value, yaml};

impl Findings<'_> {
    pub fn read_clean_or_scan(&mut self, source: Source<'_>) {
        let mut unread = if source.text.starts_with('\u{feff}') {
            3
        } else {
            0
        };
        let mut ranges = yaml::document_ranges(source.text).into_iter().peekable();
        let mut after_dots = false;
        while let Some(range) = ranges.next() {
            // `...` ends a document in YAML, but in a ticket the manifest goes on after it.
            let before_dots = ranges.peek().is_some_and(|next| next.start > range.end);
            let ends_properly = source.text[range.clone()].starts_with(['-', '%'])
                && ranges
                    .peek()
                    .is_some_and(|next| source.text[next.clone()].trim_ascii().is_empty());
            let is_cut =
                std::mem::replace(&mut after_dots, before_dots) || (before_dots && !ends_properly);
            if is_cut {
                continue;
            }
            if let Some(roots) = self.clean_manifests(source, range.clone()) {
                self.scan(source, unread..range.start.max(unread), 0);
                for root in &roots {
                    let kind = self.document(root);
                    self.part(kind, (root.span, root.line));
                }
                unread = range.end + if before_dots { 3 } else { 0 };
            }
        }
        self.scan(source, unread..source.text.len(), 0);
    }

    fn clean_manifests(&mut self, source: Source<'_>, range: Range<usize>) -> Option<Vec<Node>> {
        let text = &source.text[range.clone()];
        if !text.contains("kind") || has_marks_of_a_ticket(text) {
            return None;
        }
        let mut found = Vec::new();
        let budget = self.reader.checkpoint();
        self.reader
            .document(source.text, range, source.origin, &mut found);
        let is_clean =
            |root: &Node| is_only_a_manifest(source.text, root, self.is_whole_text(root.span));
        let roots: Option<Vec<Node>> = found
            .into_iter()
            .map(|root| root.ok().filter(is_clean))
            .collect();
        if roots.is_none() {
            self.reader.rewind(budget);
        }
        roots.filter(|roots| !roots.is_empty())
    }
}

/// Whether the text may be valid YAML that means something else than its writer thinks. The
/// scanner then decides, since it knows which lines are the text of a string.
fn has_marks_of_a_ticket(text: &str) -> bool {
    let may_elide = ["..", "…", "<", "(", "["]
        .iter()
        .any(|mark| text.contains(mark));
    let (mut versions, mut kinds, mut is_nested) = (0, 0, false);
    let mut top = None;
    for range in line_ranges(text) {
        let line = &text[range];
        let body = line.trim_start_matches(' ');
        if yaml::is_blank_or_comment(body) || body.starts_with("---") {
            continue;
        }
        let indent = line.len() - body.len();
        if indent == *top.get_or_insert(indent) {
            versions += usize::from(body.starts_with("apiVersion:"));
            kinds += usize::from(body.starts_with("kind:"));
        } else {
            is_nested = true;
        }
        let body = body.trim_ascii_end();
        if (may_elide && (line::is_elision(body) || ends_in_dots(body))) || has_odd_edge(line) {
            return true;
        }
    }
    let is_flat = !is_nested && kinds > 0;
    is_flat || (versions > 1 && kinds > 1)
}

fn ends_in_dots(body: &str) -> bool {
    let body = body.trim_end_matches([']', '}', ',', ' ']);
    body.ends_with("...") || body.ends_with('…')
}

fn has_odd_edge(line: &str) -> bool {
    let is_odd = |character| is_odd_space(character) || is_invisible(character);
    !line.is_ascii()
        && (line.ends_with(is_odd)
            || line.match_indices(is_odd).any(|(at, _)| {
                at == 0 || line[..at].ends_with(|c| is_blank(c) || c == ':' || c == '-')
            }))
}

/// Whether `root` is a manifest with no prose and no second document among its keys.
fn is_only_a_manifest(text: &str, root: &Node, is_whole_text: bool) -> bool {
    let Value::Map(entries) = &root.value else {
        return manifest::list_items(root).is_some();
    };
    let core = entries
        .iter()
        .fold(0, |bits, entry| bits | keys::core_bit(&entry.key));
    if core & keys::KIND == 0 || !(keys::make_manifest(core) || is_whole_text) {
        return false;
    }
    if text[root.span.range()].starts_with('{') {
        return true;
    }
    let first = entries
        .iter()
        .position(|entry| keys::is_core(&entry.key))
        .unwrap_or(0);
    let last = entries
        .iter()
        .rposition(|entry| keys::is_core(&entry.key))
        .unwrap_or(0);
    let is_config_map = root.get("kind").and_then(Node::as_str) == Some("ConfigMap");
    let leading_fit = entries[..first].iter().all(|entry| {
        let is_collection = matches!(entry.node.value, Value::Map(_) | Value::List(_));
        keys::is_top_level(&entry.key) || (keys::is_field_name(&entry.key) && is_collection)
    });
    let trailing_fit = entries[last..].iter().all(|entry| {
        keys::is_field_name(&entry.key) || (is_config_map && keys::is_setting(&entry.key))
    });
    let hides_settings = entries.iter().any(|entry| {
        let is_values = matches!(
            &*entry.key,
            "configs" | "server" | "argo-cd" | "argocd" | "data"
        );
        is_values && !is_config_map && text[entry.node.span.range()].contains(keys::BLOCK_KEY)
    });
    leading_fit && trailing_fit && !hides_settings
}
