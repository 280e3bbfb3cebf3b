use std::ops::Range;

use healthtrace_report::Span;

use crate::Node;
use crate::lines::line_ranges;

/// Leads from offsets in a derived text, such as a script inside a block scalar, back to the
/// text that the user gave.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    /// Ordered by `at`.
    runs: Vec<Run>,
}

/// Bytes that were copied unchanged from one line of the original.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Run {
    at: u32,
    source: u32,
    length: u32,
    line: u32,
}

impl Origin {
    /// The origin of the string in `node`, which was read from `text`.
    ///
    /// Whatever the quoting, folding or nesting, a string's letters and digits appear in its
    /// source in the same order, so matching them up needs no knowledge of how it was read.
    pub fn of(text: &str, node: &Node) -> Self {
        let value = node.as_str().unwrap_or_default().as_bytes();
        let source = text.get(node.span.range()).unwrap_or_default().as_bytes();
        let start = node.span.start as usize;
        let mut origin = Self::default();
        let (mut next, mut line, mut missing) = (0, node.line, None);
        origin.push(0, start..start, line);
        for (at, character) in node.as_str().unwrap_or_default().char_indices() {
            let wanted = &value[at..at + character.len_utf8()];
            if character.is_ascii_whitespace()
                && (character != ' ' || source.get(next) != Some(&b' '))
            {
                continue;
            }
            if missing == Some((character, next)) {
                continue;
            }
            let Some(gap) = distance_to(wanted, &source[next..]) else {
                missing = Some((character, next));
                if wanted[0].is_ascii_alphanumeric() {
                    break;
                }
                continue;
            };
            line += line_breaks(&source[next..next + gap]);
            next += gap + wanted.len();
            origin.push(at, start + next - wanted.len()..start + next, line);
            // Each level of escaping doubles a backslash, and the copies start no escape.
            while character == '\\' && source.get(next) == Some(&b'\\') {
                next += 1;
            }
        }
        origin
    }

    /// The origin of a text that is its own original.
    pub(crate) fn identity(text: &str) -> Self {
        let mut origin = Self::default();
        for (line, range) in (1..).zip(line_ranges(text)) {
            origin.push(range.start, range, line);
        }
        origin
    }

    /// Records that the derived text continues at `at` with the original's bytes `source`.
    pub(crate) fn push(&mut self, at: usize, source: Range<usize>, line: u32) {
        let run = Run {
            at: at as u32,
            source: source.start as u32,
            length: source.len() as u32,
            line,
        };
        match self.runs.last_mut() {
            Some(last)
                if (last.at + last.length, last.source + last.length, last.line)
                    == (run.at, run.source, line) =>
            {
                last.length += run.length;
            }
            _ => self.runs.push(run),
        }
    }

    /// Records that the derived text continues at `at` with `range` of another derived text.
    pub(crate) fn copy(&mut self, at: usize, from: &Self, range: Range<usize>, hint: &mut usize) {
        let (span, line) = from.locate_near(range.start..range.start, hint);
        self.push(at, span.range(), line);
        let overlapping = from.runs.iter().skip(*hint);
        for run in overlapping.take_while(|run| (run.at as usize) < range.end) {
            let start = range.start.max(run.at as usize);
            let end = range.end.min((run.at + run.length) as usize);
            if start < end {
                let source = run.source as usize + start - run.at as usize;
                self.push(
                    at + start - range.start,
                    source..source + end - start,
                    run.line,
                );
            }
        }
    }

    /// Where `range` of the derived text stands in the original, and the line it starts on.
    pub fn locate(&self, range: Range<usize>) -> (Span, u32) {
        self.locate_near(range, &mut 0)
    }

    /// Where line `line` of `derived`, counted from 1, stands, without its indentation.
    pub fn locate_line(&self, derived: &str, line: u32) -> Option<(Span, u32)> {
        let range = line_ranges(derived).nth(line.checked_sub(1)? as usize)?;
        let content = &derived[range.clone()];
        let start = range.end - content.trim_start().len();
        Some(self.locate(start..start + content.trim().len()))
    }

    /// Like `locate`, in constant time for a caller that moves forward and keeps `hint`.
    pub(crate) fn locate_near(&self, range: Range<usize>, hint: &mut usize) -> (Span, u32) {
        let place =
            |run: Run, at: usize| run.source + (at as u32).saturating_sub(run.at).min(run.length);
        let first = self.run_at(range.start, hint);
        let start = place(first, range.start);
        let end = if range.is_empty() {
            start
        } else {
            place(self.run_at(range.end - 1, hint), range.end).max(start)
        };
        (Span { start, end }, first.line)
    }

    fn run_at(&self, offset: usize, hint: &mut usize) -> Run {
        let begun = |index: usize| {
            self.runs
                .get(index)
                .is_some_and(|run| run.at as usize <= offset)
        };
        if !begun(*hint) && *hint > 0 && begun(*hint - 1) {
            *hint -= 1;
        } else if !begun(*hint) || begun(*hint + 2) {
            let count = self.runs.partition_point(|run| run.at as usize <= offset);
            *hint = count.saturating_sub(1);
        } else if begun(*hint + 1) {
            *hint += 1;
        }
        let empty = Run {
            line: 1,
            ..Run::default()
        };
        self.runs.get(*hint).copied().unwrap_or(empty)
    }
}

/// How far into `source` the character `wanted` stands.
///
/// A letter or digit may be any way off. Anything else may have been written as an escape, so it
/// is looked for only up to the next word.
fn distance_to(wanted: &[u8], source: &[u8]) -> Option<usize> {
    const MOST_PUNCTUATION_SKIPPED: usize = 96;
    let is_word = wanted[0].is_ascii_alphanumeric();
    let mut at = 0;
    while at < source.len() && (is_word || at < MOST_PUNCTUATION_SKIPPED) {
        match source[at..] {
            [first, ..] if first == wanted[0] && source[at..].starts_with(wanted) => {
                return Some(at);
            }
            [b'\\', b'n' | b't' | b'r', ..] => at += 2,
            [b'\\', b'u', _, _, _, _, ..] if is_word => at += 6,
            [byte, ..] if !is_word && byte.is_ascii_alphanumeric() => break,
            _ => at += 1,
        }
    }
    None
}

fn line_breaks(bytes: &[u8]) -> u32 {
    let ends_line = |(at, byte): &(usize, &u8)| match byte {
        b'\n' => true,
        b'\r' => bytes.get(at + 1) != Some(&b'\n'),
        _ => false,
    };
    bytes.iter().enumerate().filter(ends_line).count() as u32
}
