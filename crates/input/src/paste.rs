//! Finds manifests, scripts, configuration and command output in any text.

mod carrier;
mod found;
mod manifest;

use std::collections::HashSet;

use healthtrace_report::Span;

pub use found::*;

use crate::{Node, Value, yaml};

/// Reads any input, from one clean manifest to a whole ticket.
pub fn read(text: &str) -> Paste {
    let mut findings = Findings::new(text);
    for document in yaml::documents(text) {
        match document {
            Ok(root) => {
                let kind = findings.document(&root);
                findings.paste.parts.push(Part {
                    kind,
                    span: root.span,
                    line: root.line,
                });
            }
            Err(error) => findings.error(error),
        }
    }
    findings.paste
}

/// Reads a file that is known to be one Lua script, with notes on what was repaired or is amiss.
pub fn read_script(text: &str) -> (Script, Vec<Note>) {
    let source = text.strip_prefix('\u{feff}').unwrap_or(text);
    let (span, line) = (Span::from(text.len() - source.len()..text.len()), 1);
    (
        Script {
            node: Node {
                value: Value::String(source.into()),
                span,
                line,
            },
        },
        Vec::new(),
    )
}

/// A `Paste` in the making.
struct Findings<'a> {
    text: &'a str,
    paste: Paste,
    reader: yaml::Reader,
    /// Strings that were already searched for embedded settings.
    searched: HashSet<Span>,
}

impl<'a> Findings<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            paste: Paste::default(),
            reader: yaml::Reader::default(),
            searched: HashSet::new(),
        }
    }

    /// An empty `hint` means none.
    fn note(
        &mut self,
        kind: NoteKind,
        message: impl Into<String>,
        hint: &str,
        (span, line): (Span, u32),
    ) {
        let hint = (!hint.is_empty()).then(|| hint.to_owned());
        self.paste.notes.push(Note {
            kind,
            message: message.into(),
            hint,
            span,
            line,
        });
    }

    fn error(&mut self, error: yaml::Error) {
        let kind = if error.kind.is_limit() {
            NoteKind::Limit
        } else {
            NoteKind::Syntax
        };
        self.note(kind, error.message, "", (error.span, error.line));
    }
}
