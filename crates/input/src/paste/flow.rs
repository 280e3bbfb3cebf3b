//! Finds JSON, and YAML written with brackets, among prose.

use std::ops::Range;

use super::excerpt::{Excerpt, is_invisible, is_odd_space};
use super::line::{self, Line};
use super::scan::Scanner;
use super::{NoteKind, PartKind, keys, layout, unusable};
use crate::{Node, yaml};

/// A bracketed value, as far as it has been followed.
#[derive(Default)]
struct Value {
    /// What would close each open bracket, outermost first.
    closers: Vec<u8>,
    /// Dots that stand for omissions, and odd spaces, outside strings.
    elisions: Vec<Range<usize>>,
    odd_space: Option<usize>,
    /// The end of the last complete member, and how many brackets were open there.
    cut: usize,
    cut_depth: usize,
    end: usize,
}

impl Scanner<'_, '_> {
    pub fn flow(&mut self, index: usize) -> Option<usize> {
        let first = self.lines.get(index);
        let inner = first.body.strip_prefix(['{', '['])?.trim_start();
        let opens = inner.is_empty()
            || inner.starts_with(['"', '“', '\''])
            || first.body.starts_with("[{")
            || line::pair(inner).is_some_and(|(key, _)| keys::is_core(key));
        if !opens || index < self.tried.flow {
            return None;
        }
        let mut value = Value::default();
        let mut last = index;
        while !value.follow(&self.lines.get(last)) {
            let next = self.lines.after(last);
            if next == self.lines.len() || self.ends_flow(&first, &self.lines.get(next)) {
                break;
            }
            last = next;
        }
        let range = first.at..value.end;
        let text = &self.lines.source.text[range.clone()];
        let is_manifest =
            text.contains("apiVersion") || (text.contains("kind") && text.contains("metadata"));
        let place = self.lines.source.origin.locate(range.clone());
        if !(is_manifest
            || text.contains(keys::BLOCK_KEY)
            || (text.contains("kind") && self.findings.is_whole_text(place.0)))
        {
            self.tried.flow = last;
            return None;
        }
        let kind = self.read_flow(&value, range, is_manifest);
        self.findings.part(kind, place);
        let rest = value.end..self.lines.get(last).end();
        Some(self.resume(last, Some(rest)))
    }

    /// Whether `line` cannot belong to brackets that opened on line `first`.
    fn ends_flow(&self, first: &Line<'_>, line: &Line<'_>) -> bool {
        let is_member = line.body.starts_with(['"', '“', '{', '}', '[', ']', '#'])
            || line::is_elision(line.body);
        self.ends_code(line) || (line.indent <= first.indent && !is_member)
    }

    fn read_flow(&mut self, value: &Value, range: Range<usize>, is_manifest: bool) -> PartKind {
        let origin = self.lines.source.origin;
        let excerpt = self.flow_excerpt(value, range.clone());
        let root = match self.findings.parse_one(&excerpt) {
            Ok(root) => root,
            Err(error) => match self.parse_completed(value, range.clone()) {
                Some(root) => {
                    let (span, line) = origin.locate(value.cut.min(range.end - 1)..range.end);
                    self.findings.cut_short(
                        yaml::Error {
                            span,
                            line,
                            ..error
                        },
                        origin.locate(range.clone()),
                    );
                    root
                }
                None => return self.broken_flow(error, &excerpt),
            },
        };
        if let Some(first) = value.elisions.first() {
            self.findings
                .elided(value.elisions.len(), origin.locate(first.clone()));
        }
        if let Some(at) = value.odd_space {
            self.findings.note(
                NoteKind::Repaired,
                unusable::ODD_SPACES,
                "",
                origin.locate(at..at),
            );
        }
        if is_manifest && excerpt.text.contains("“kind”") {
            let message = "Curly quotes stand where JSON needs straight ones.";
            self.findings.note(
                NoteKind::Syntax,
                message,
                "Replace “ and ” with \".",
                (root.span, root.line),
            );
            return PartKind::Unusable;
        }
        self.findings.document(&root)
    }

    fn broken_flow(&mut self, error: yaml::Error, excerpt: &Excerpt) -> PartKind {
        let mut probe = layout::Layout::default();
        let lines = line::Lines::new(excerpt.source(), 0..excerpt.text.len());
        match (0..lines.len()).find(|&index| probe.advance(&lines.get(index)).template) {
            Some(index) => self.findings.template(lines.place_of(index)),
            None => self.findings.error(error),
        }
        PartKind::Unusable
    }

    /// Parses the complete members of a value that is never closed.
    fn parse_completed(&mut self, value: &Value, range: Range<usize>) -> Option<Node> {
        let closers = value
            .closers
            .get(..value.cut_depth)
            .filter(|closers| !closers.is_empty())?;
        let mut excerpt = self.flow_excerpt(value, range.start..value.cut);
        excerpt
            .text
            .extend(closers.iter().rev().map(|&closer| char::from(closer)));
        let root = self.findings.parse_one(&excerpt).ok()?;
        (root.get("kind").is_some() || root.get("items").is_some()).then_some(root)
    }

    fn flow_excerpt(&self, value: &Value, range: Range<usize>) -> Excerpt {
        let source = self.lines.source;
        let mut excerpt = Excerpt::default();
        let mut next = range.start;
        let elisions = value
            .elisions
            .iter()
            .take_while(|dots| dots.end <= range.end);
        for dots in elisions
            .cloned()
            .chain(std::iter::once(range.end..range.end))
        {
            if value.odd_space.is_some() {
                excerpt.copy_with_plain_spaces(source, next..dots.start);
            } else {
                excerpt.copy(source, next..dots.start);
            }
            next = dots.end;
            // Exactly one comma must part the members around an omission. YAML allows a last one.
            match excerpt.text.trim_ascii_end().bytes().last() {
                _ if dots.is_empty() => {}
                Some(b':') => excerpt.text.push_str(" null,"),
                Some(b',' | b'{' | b'[') => {}
                _ => excerpt.text.push(','),
            }
            excerpt.text.push(' ');
        }
        excerpt
    }
}

impl Value {
    /// Moves over `line`. True if the outermost bracket closes on it.
    fn follow(&mut self, line: &Line<'_>) -> bool {
        if layout::has_odd_indent(line) {
            self.odd_space.get_or_insert(line.start);
        }
        let (mut quote, mut skip_to) = (None, 0);
        // Dots and quotes count only where a value could start, not inside an unquoted one.
        let mut in_word = false;
        for (offset, character) in line.body.char_indices() {
            let at = line.at + offset;
            match character {
                _ if offset < skip_to => {}
                '\\' if quote == Some('"') => skip_to = offset + 2,
                _ if quote == Some(character) => quote = None,
                _ if quote.is_some() => {}
                '"' | '\'' if !in_word => quote = Some(character),
                '#' if offset == 0 || line.body[..offset].ends_with(' ') => break,
                '{' => self.closers.push(b'}'),
                '[' => self.closers.push(b']'),
                '}' | ']' => {
                    self.closers.pop();
                    (self.cut, self.cut_depth, self.end) = (at + 1, self.closers.len(), at + 1);
                    if self.closers.is_empty() {
                        return true;
                    }
                }
                ',' => (self.cut, self.cut_depth) = (at, self.closers.len()),
                '.' | '…'
                    if !in_word && (character == '…' || line.body[offset..].starts_with("...")) =>
                {
                    let rest = line.body[offset..].trim_start_matches(['.', '…', ' ']);
                    skip_to = line.body.len() - rest.strip_prefix(',').unwrap_or(rest).len();
                    self.elisions.push(at..line.at + skip_to);
                }
                _ if is_odd_space(character) || is_invisible(character) => {
                    _ = self.odd_space.get_or_insert(at)
                }
                _ => {}
            }
            in_word = quote.is_none()
                && (character.is_alphabetic()
                    || character == '/'
                    || (in_word && matches!(character, '.' | ' ')));
        }
        self.end = line.body_end();
        // A last member needs no comma, and a closed string shows that it is complete.
        if quote.is_none() && line.body.ends_with('"') && line.body.contains("\":") {
            (self.cut, self.cut_depth) = (self.end, self.closers.len());
        }
        false
    }
}

/// Whether omissions or odd spaces stand outside the strings of JSON.
pub(super) fn needs_repair(lines: &line::Lines<'_>) -> bool {
    let mut value = Value::default();
    (0..lines.len()).any(|index| {
        value.follow(&lines.get(index));
        value.odd_space.is_some() || !value.elisions.is_empty()
    })
}
