//! Lines, and what can be told from one alone.

use std::cell::Cell;
use std::ops::Range;

use super::Place;
use super::excerpt::{Excerpt, Source, is_blank, is_invisible};
use crate::lines::line_ranges;
use crate::yaml;

/// How much of a line is looked at to classify it.
const HEAD: usize = 256;
/// How far Markdown indents a block of code.
pub(super) const CODE_INDENT: usize = 4;

pub(super) struct Lines<'a> {
    pub source: Source<'a>,
    bounds: Vec<Bounds>,
    len: usize,
    /// Where in the origin the last place was found.
    hint: Cell<usize>,
}

/// A `Line` in less room.
#[derive(Clone, Copy)]
struct Bounds {
    start: u32,
    body_start: u32,
    body_end: u32,
    end: u32,
    indent: u32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Line<'a> {
    /// The whole line, which starts at `start`.
    pub text: &'a str,
    pub start: usize,
    /// The line without blanks around it, which starts at `at`.
    pub body: &'a str,
    pub at: usize,
    /// In columns.
    pub indent: usize,
}

impl<'a> Lines<'a> {
    pub fn new(source: Source<'a>, range: Range<usize>) -> Self {
        let lines = line_ranges(&source.text[range.clone()]);
        let bounds = lines.map(|line| {
            Bounds::new(
                source.text,
                range.start + line.start..range.start + line.end,
            )
        });
        let bounds: Vec<Bounds> = bounds.collect();
        Self {
            source,
            len: bounds.len(),
            hint: Cell::new(0),
            bounds,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// Hides the lines from `len` on, and gives the length before.
    pub fn limit(&mut self, len: usize) -> usize {
        std::mem::replace(&mut self.len, len)
    }

    /// Past the end, a blank line.
    #[inline]
    pub fn get(&self, index: usize) -> Line<'a> {
        self.bounds[..self.len]
            .get(index)
            .map_or_else(Line::default, |bounds| Line {
                text: &self.source.text[bounds.start as usize..bounds.end as usize],
                start: bounds.start as usize,
                body: &self.source.text[bounds.body_start as usize..bounds.body_end as usize],
                at: bounds.body_start as usize,
                indent: bounds.indent as usize,
            })
    }

    /// The first line after `index` that is not blank, or `len` for none.
    pub fn after(&self, index: usize) -> usize {
        (index + 1..self.len())
            .find(|&next| !self.get(next).is_blank())
            .unwrap_or(self.len())
    }

    /// The last line before `index` that is not blank.
    pub fn before(&self, index: usize) -> Option<usize> {
        (0..index).rfind(|&earlier| !self.get(earlier).is_blank())
    }

    /// Makes line `index` stand for only `range` of the text.
    pub fn narrow(&mut self, index: usize, range: Range<usize>) {
        self.bounds[index] = Bounds::new(self.source.text, range);
    }

    /// From the first body to the last of some lines.
    pub fn range(&self, lines: Range<usize>) -> Range<usize> {
        let mut filled = lines
            .map(|index| self.get(index))
            .filter(|line| !line.is_blank());
        let first = filled.next().unwrap_or_default();
        first.at..filled.next_back().unwrap_or(first).body_end()
    }

    pub fn text(&self, lines: Range<usize>) -> &'a str {
        &self.source.text[self.range(lines)]
    }

    pub fn place(&self, lines: Range<usize>) -> Place {
        let mut hint = self.hint.get();
        let place = self.source.origin.locate_near(self.range(lines), &mut hint);
        self.hint.set(hint);
        place
    }

    pub fn place_of(&self, index: usize) -> Place {
        self.place(index..index + 1)
    }

    /// Copies a line from column `indent` on, and its break unless the text ends without one.
    pub fn copy(&self, index: usize, indent: usize, plain_spaces: bool, into: &mut Excerpt) {
        let line = self.get(index);
        let range = line.offset_of_column(indent)..line.end();
        if plain_spaces {
            into.copy_with_plain_spaces(self.source, range);
        } else {
            into.copy(self.source, range);
        }
        if line.end() < self.source.text.len() {
            into.text.push('\n');
        }
    }
}

impl Bounds {
    fn new(text: &str, range: Range<usize>) -> Self {
        let line = &text[range.clone()];
        let rest = line.trim_start_matches(is_blank);
        let body_start = range.end - rest.len();
        Self {
            start: range.start as u32,
            body_start: body_start as u32,
            body_end: (body_start + rest.trim_end_matches(is_blank).len()) as u32,
            end: range.end as u32,
            indent: text[range.start..body_start]
                .chars()
                .map(width)
                .sum::<usize>() as u32,
        }
    }
}

fn width(blank: char) -> usize {
    match blank {
        '\t' => 8,
        _ if is_invisible(blank) => 0,
        _ => 1,
    }
}

impl<'a> Line<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn body_end(&self) -> usize {
        self.at + self.body.len()
    }

    /// Where `part`, a slice of this line, starts in the text.
    pub fn offset_of(&self, part: &str) -> usize {
        self.start + (part.as_ptr().addr() - self.text.as_ptr().addr())
    }

    fn offset_of_column(&self, column: usize) -> usize {
        let mut reached = 0;
        let beyond = self.text[..self.at - self.start].find(|blank| {
            reached += width(blank);
            reached > column
        });
        beyond.map_or(self.at, |offset| self.start + offset)
    }

    pub fn is_blank(&self) -> bool {
        self.body.is_empty()
    }

    pub fn is_comment(&self) -> bool {
        self.body.starts_with('#')
    }

    pub fn is_document_start(&self) -> bool {
        yaml::is_marker(self.body, "---")
    }

    pub fn pair(&self) -> Option<(&'a str, &'a str)> {
        pair(self.body)
    }

    /// The line's key, if it is one word or quoted.
    pub fn key(&self) -> Option<&'a str> {
        word_key(self.body)
    }

    /// What follows the dash of a list item.
    pub fn item(&self) -> Option<&'a str> {
        item(self.body)
    }

    /// The line's key, after a dash or not.
    pub fn inner_key(&self) -> Option<&'a str> {
        word_key(self.item().unwrap_or(self.body))
    }

    /// Whether it starts with a mark that opens or closes code in Markdown, Jira or HTML.
    pub fn is_fence(&self) -> bool {
        const FENCES: [&str; 9] = [
            "```",
            "~~~",
            "{code",
            "{noformat",
            "{quote}",
            "</",
            "<pre",
            "<code",
            "<details",
        ];
        self.body.starts_with(['`', '~', '{', '<'])
            && FENCES.iter().any(|fence| self.body.starts_with(fence))
    }

    pub fn is_prompt(&self) -> bool {
        const STARTS: [&str; 9] = ["$", "% ", ">", "❯", "➜", "λ", "PS ", "kubectl ", "argocd "];
        let first_word = head(self.body).split(' ').next().unwrap_or_default();
        STARTS.iter().any(|start| self.body.starts_with(start))
            || first_word.ends_with(['$', '#', '>'])
            || (first_word.contains('@') && !first_word.starts_with('@'))
    }
}

/// The start of `text`, so that looking at a line costs little however long it is.
pub(super) fn head(text: &str) -> &str {
    let end = (0..=HEAD.min(text.len())).rfind(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

/// Splits `key: value`. The key comes without its quotes.
pub(super) fn pair(text: &str) -> Option<(&str, &str)> {
    let start = head(text);
    let value_after = |colon: usize| {
        let rest = text[colon..].strip_prefix(':')?;
        (rest.is_empty() || rest.starts_with(is_blank)).then(|| rest.trim_start_matches(is_blank))
    };
    match *start.as_bytes().first()? {
        quote @ (b'"' | b'\'') => {
            let close = 1 + start[1..].find(char::from(quote))?;
            let colon = start.len() - start[close + 1..].trim_start_matches(' ').len();
            Some((&text[1..close], value_after(colon)?))
        }
        b'#' | b'{' | b'[' | b'`' | b'|' | b'>' => None,
        _ => (0..start.len())
            .filter(|&at| start.as_bytes()[at] == b':')
            .find_map(|colon| Some((text[..colon].trim_ascii_end(), value_after(colon)?))),
    }
}

fn word_key(text: &str) -> Option<&str> {
    let (key, _) = pair(text)?;
    let in_word = |byte: u8| byte.is_ascii_alphanumeric() || b"._/*-<:".contains(&byte);
    (text.starts_with(['"', '\'']) || (!key.is_empty() && key.bytes().all(in_word))).then_some(key)
}

pub(super) fn item(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('-')?;
    (rest.is_empty() || rest.starts_with(is_blank)).then(|| rest.trim_start_matches(is_blank))
}

/// Whether `text` stands for something left out: `...`, `[…]`, `<snip>`, `... more ...`.
pub(super) fn is_elision(text: &str) -> bool {
    if !text.starts_with(['.', '…', '[', '(', '<', '{'])
        || text.len() > 60
        || text.contains([':', '"'])
    {
        return false;
    }
    let inner = text.trim_matches(['[', ']', '(', ')', '<', '>', '{', '}', ' ', ',', '-']);
    let is_dots = |text: &str| text.starts_with("...") || text.starts_with('…');
    let says_so = || {
        let lower = inner.to_ascii_lowercase();
        [
            "snip",
            "omitted",
            "truncated",
            "redacted",
            "trimmed",
            "skipped",
        ]
        .iter()
        .any(|word| lower.contains(word))
    };
    is_dots(inner) || inner == ". . ." || (!text.starts_with(['.', '{']) && says_so())
}
