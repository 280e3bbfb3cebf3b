//! Finds manifests, scripts, configuration and command output in any text.
//!
//! Documents that are plainly manifests are taken as they are (`clean`). The rest is scanned line
//! by line (`scan`), where a module for each shape finds how far it reaches and copies it, without
//! what surrounds it, into an `Excerpt` whose offsets still lead back to the original.

mod block;
mod carrier;
mod clean;
mod excerpt;
mod flow;
mod found;
mod fragment;
mod group;
mod keys;
mod layout;
mod line;
mod lua;
mod manifest;
mod margin;
mod markup;
mod output;
mod scan;
mod script;
mod terraform;
mod unusable;

use std::collections::HashSet;

use healthtrace_report::Span;

pub use found::*;
pub use script::read_script;

use crate::decode::looks_binary;
use crate::{Binary, Origin, yaml};
use excerpt::Source;

/// A stretch of the original text, and the line it starts on.
type Place = (Span, u32);

/// Reads any input, from one clean manifest to a whole ticket.
pub fn read(text: &str) -> Paste {
    let mut findings = Findings::new(text);
    if looks_binary(text) {
        let message = Binary { format: None }.to_string();
        findings.note(NoteKind::Binary, message, "", (Span::default(), 1));
        return findings.paste;
    }
    let origin = Origin::identity(text);
    findings.read_clean_or_scan(Source {
        text,
        origin: &origin,
    });
    findings.finish()
}

/// A `Paste` in the making.
struct Findings<'a> {
    text: &'a str,
    paste: Paste,
    reader: yaml::Reader,
    /// Strings that were already searched for embedded settings.
    searched: HashSet<Span>,
    /// Lua that looks quoted from a script. It counts only if the paste has no whole one.
    snippets: Vec<Script>,
}

impl<'a> Findings<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            paste: Paste::default(),
            reader: yaml::Reader::default(),
            searched: HashSet::new(),
            snippets: Vec::new(),
        }
    }

    fn finish(mut self) -> Paste {
        let has_settings = self
            .paste
            .configs
            .iter()
            .any(|config| !config.entries.is_empty());
        if self.paste.scripts.is_empty() && !has_settings {
            for snippet in std::mem::take(&mut self.snippets) {
                let parts = &mut self.paste.parts;
                let at = parts.partition_point(|part| part.span.start < snippet.node.span.start);
                if let Some(part) = parts.get_mut(at) {
                    part.kind = PartKind::Script;
                }
                self.script(snippet);
            }
        }
        self.paste.notes.sort_by_cached_key(|note| note.line);
        self.paste
    }

    /// An empty `hint` means none.
    fn note(
        &mut self,
        kind: NoteKind,
        message: impl Into<String>,
        hint: &str,
        (span, line): Place,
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

    /// Records what a stretch was taken for. Neighbouring stretches of prose become one.
    fn part(&mut self, kind: PartKind, (span, line): Place) {
        match self.paste.parts.last_mut() {
            Some(last) if kind == PartKind::Text && last.kind == kind => {
                last.span.end = last.span.end.max(span.end)
            }
            _ => self.paste.parts.push(Part { kind, span, line }),
        }
    }

    /// Whether the text holds nothing but `span`, so that it is a file and not a ticket.
    fn is_whole_text(&self, span: Span) -> bool {
        let is_filler =
            |character: char| character.is_whitespace() || matches!(character, '-' | '\u{feff}');
        let is_empty = |text: Option<&str>| {
            text.is_some_and(|text| text.len() < 256 && text.chars().all(is_filler))
        };
        is_empty(self.text.get(..span.start as usize))
            && is_empty(self.text.get(span.end as usize..))
    }
}
