//! What many runs of a script covered, at the lines of the file that holds it.

use std::collections::BTreeMap;

use healthtrace_input::{LineIndex, Origin, read_script};
use healthtrace_report::{Finding, Lines, Request, Severity, Source};

use crate::findings::{invalid_key, misplaced_setting};
use crate::gather::Gathered;
use crate::limits::SCRIPT_BYTES;
use crate::run::{Branch, Script};

#[derive(Debug)]
pub struct Coverage {
    pub file: String,
    /// The argocd-cm keys that have this script: more than one through a YAML alias.
    pub keys: Vec<String>,
    /// Every `if` and `elseif`, in the order of a run's branches.
    pub conditions: Vec<Condition>,
    /// Every line with a statement on it, ascending.
    pub lines: Vec<Line>,
    pub runs: u64,
}

#[derive(Debug)]
pub struct Condition {
    pub line: u32,
    pub text: String,
    pub times_true: u64,
    pub times_false: u64,
}

#[derive(Debug)]
pub struct Line {
    pub line: u32,
    /// How many runs reached it.
    pub runs: u64,
    line_in_script: u32,
}

/// The scripts in effect in a configuration, or why it would not take effect.
pub fn configured(config: &Source) -> Result<Vec<Coverage>, Vec<Finding>> {
    let request = Request {
        config: Some(config.clone()),
        ..Request::default()
    };
    let mut gathered = Gathered::from_manifests(&request);
    let never_arrives = [invalid_key::RULE.code, misplaced_setting::RULE.code];
    gathered.findings.retain_mut(|finding| {
        if never_arrives.contains(&&*finding.code) {
            finding.severity = Severity::Error;
        }
        finding.severity == Severity::Error
    });
    if !gathered.findings.is_empty() {
        return Err(gathered.findings);
    }
    let mut by_place = BTreeMap::new();
    for entry in gathered.overrides.iter() {
        if let Some(written) = entry.script() {
            let script = by_place.entry(written.node.span.start).or_insert_with(|| {
                let origin = Origin::of(&config.text, &written.node);
                Coverage::new(&config.name, &written.source, Some(&origin))
            });
            script.keys.push(entry.key.clone());
        }
    }
    Ok(by_place.into_values().collect())
}

impl Coverage {
    pub fn of_file(file: &Source) -> Self {
        Self::new(&file.name, read_script(&file.text).0.source(), None)
    }

    /// A script that does not compile has no conditions and no lines.
    fn new(file: &str, source: &str, origin: Option<&Origin>) -> Self {
        let source = if source.len() > SCRIPT_BYTES {
            ""
        } else {
            source
        };
        let (script, index) = (Script::compile(source.into()), LineIndex::new(source));
        let in_file = |line: u32| {
            let located = origin.zip(index.span(line)).map(|(origin, span)| {
                // Indentation leaves no mark in the origin.
                let code = source[span.range()].trim_start();
                let start = span.end as usize - code.len();
                origin.locate(start..start).1
            });
            located.unwrap_or(line)
        };
        let conditions = script
            .conditions()
            .into_iter()
            .map(|(line, text)| Condition {
                line: in_file(line),
                text,
                times_true: 0,
                times_false: 0,
            });
        let code = script.tree().into_iter().flat_map(|tree| &tree.code_lines);
        // A line that only closes something has no statement of its own to run.
        let is_statement = |line: &&u32| {
            let text = index.span(**line).map_or("", |span| &source[span.range()]);
            let code = text.split("--").next().unwrap_or_default();
            let mut words = code.split(|it: char| it.is_whitespace() || "});,".contains(it));
            words.any(|word| !matches!(word, "" | "end" | "else"))
        };
        let lines = code.filter(is_statement).map(|&line_in_script| Line {
            line: in_file(line_in_script),
            runs: 0,
            line_in_script,
        });
        Self {
            file: file.to_owned(),
            keys: Vec::new(),
            conditions: conditions.collect(),
            lines: lines.collect(),
            runs: 0,
        }
    }

    /// Counts one run of this script.
    pub fn add(&mut self, branches: &[Branch], lines: &Lines) {
        self.runs += 1;
        for (condition, branch) in self.conditions.iter_mut().zip(branches) {
            condition.times_true += u64::from(branch.times_true);
            condition.times_false += u64::from(branch.times_false);
        }
        for line in &mut self.lines {
            line.runs += u64::from(lines.unreached.binary_search(&line.line_in_script).is_err());
        }
    }
}
