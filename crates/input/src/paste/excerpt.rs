//! Cleaned copies of a text that remember where their bytes came from.

use std::ops::Range;

use crate::{Node, Origin, Value};

/// The original text, or an excerpt of it.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub text: &'a str,
    pub origin: &'a Origin,
}

#[derive(Default)]
pub(super) struct Excerpt {
    pub text: String,
    pub origin: Origin,
    hint: usize,
}

impl Excerpt {
    pub fn source(&self) -> Source<'_> {
        Source {
            text: &self.text,
            origin: &self.origin,
        }
    }

    pub fn copy(&mut self, from: Source<'_>, range: Range<usize>) {
        self.origin
            .copy(self.text.len(), from.origin, range.clone(), &mut self.hint);
        self.text.push_str(&from.text[range]);
    }

    /// Copies `range`, turning non-breaking spaces into spaces and dropping zero-width ones.
    pub fn copy_with_plain_spaces(&mut self, from: Source<'_>, range: Range<usize>) {
        let mut next = range.start;
        for (at, found) in
            from.text[range.clone()].match_indices(|c| is_odd_space(c) || is_invisible(c))
        {
            self.copy(from, next..range.start + at);
            if found.starts_with(is_odd_space) {
                self.text.push(' ');
            }
            next = range.start + at + found.len();
        }
        self.copy(from, next..range.end);
    }

    /// The excerpt as a string that stands where it was copied from.
    pub fn into_node(self) -> Node {
        let start = self.text.len() - self.text.trim_ascii_start().len();
        let (span, line) = self
            .origin
            .locate(start..self.text.trim_ascii_end().len().max(start));
        Node {
            value: Value::String(self.text.into()),
            span,
            line,
        }
    }
}

/// A space as web pages, chat and word processors write it.
pub(super) fn is_odd_space(character: char) -> bool {
    matches!(
        character,
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}'
    )
}

pub(super) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200b}' | '\u{2060}' | '\u{feff}')
}

pub(super) fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t') || is_odd_space(character) || is_invisible(character)
}
