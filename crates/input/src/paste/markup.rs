//! Takes off what terminals, HTML and string escaping put around code, and recognises fences.

use std::ops::Range;

use super::excerpt::{Excerpt, Source};
use super::line::head;
use super::scan::Scanner;
use super::{PartKind, lua};

pub(super) const COLOURS_REMOVED: &str = "Terminal colour codes were removed.";

/// How many bytes to replace, and with what.
type Replacement = (usize, Option<char>);

/// Copies `range` without escape sequences.
pub(super) fn without_colours(source: Source<'_>, range: Range<usize>) -> Excerpt {
    rewrite(source, range, &['\x1b'], |text| {
        let bytes = head(text).as_bytes();
        let through =
            |ends: fn(&u8) -> bool| bytes.iter().skip(2).position(ends).map_or(1, |at| at + 3);
        let length = match bytes.get(1) {
            Some(b'[') => through(|byte| !(0x20..0x40).contains(byte)),
            Some(b']') => through(|byte| matches!(byte, 0x07 | b'\\')),
            Some(b'(' | b')') => 3,
            _ => 1,
        };
        let is_whole = text.is_char_boundary(length) && !text[..length].ends_with(['\n', '\r']);
        Some((if is_whole { length } else { 1 }, None))
    })
}

/// Copies `range`, asking `replace` at each of the `marks` what becomes of it.
fn rewrite(
    source: Source<'_>,
    range: Range<usize>,
    marks: &[char],
    replace: fn(&str) -> Option<Replacement>,
) -> Excerpt {
    let mut excerpt = Excerpt::default();
    let text = &source.text[range.clone()];
    let mut next = 0;
    for (at, _) in text.match_indices(marks) {
        if let Some((length, character)) = (at >= next).then(|| replace(&text[at..])).flatten() {
            excerpt.copy(source, range.start + next..range.start + at);
            excerpt.text.extend(character);
            next = at + length;
        }
    }
    excerpt.copy(source, range.start + next..range.end);
    excerpt
}

/// Splits a line at a fence into what closes it, the language it names and the code after it.
pub(super) fn fence(line: &str) -> Option<(&'static str, &str, &str)> {
    if let Some(at) = find(line, "```").or_else(|| line.starts_with("~~~").then_some(0)) {
        let rest = line[at..].trim_start_matches(['`', '~']).trim_ascii_start();
        let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
        let is_language = matches!(word, "yaml" | "yml" | "json" | "lua")
            || (after.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphanumeric()));
        return Some(if is_language {
            ("```", word, after)
        } else {
            ("```", "", rest)
        });
    }
    if let Some(rest) = line.strip_prefix("[code]") {
        return Some(("[/code]", "", rest));
    }
    let (closer, at) = ["{code}", "{noformat}"]
        .into_iter()
        .find_map(|closer| Some((closer, find(line, &closer[..closer.len() - 1])?)))?;
    let (options, rest) = line[at..].split_once('}')?;
    Some((
        closer,
        options.rsplit([':', '=']).next().unwrap_or_default(),
        rest,
    ))
}

/// The word that ends the text which `<<EOF` on this line starts.
pub(super) fn heredoc(line: &str) -> Option<&str> {
    let line = head(line);
    let rest = line[find(line, "<<")? + 2..].trim_start_matches(['-', ' ', '\'', '"']);
    let tag = rest
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .next()?;
    tag.starts_with(|first: char| first.is_ascii_alphabetic())
        .then_some(tag)
}

impl Scanner<'_, '_> {
    /// Reads the inside of `<pre>` or `<code>`.
    pub fn html(&mut self, index: usize) -> Option<usize> {
        let line = self.lines.get(index);
        let start = head(line.body);
        if index < self.tried.html || !start.contains('<') || line.key().is_some() {
            return None;
        }
        let (open, closer) = [("<pre", "</pre>"), ("<code", "</code>")]
            .into_iter()
            .find_map(|(tag, closer)| Some((find(start, tag)?, closer)))?;
        let close_on = |last: usize| {
            let line = self.lines.get(last);
            let from = if last == index { open } else { 0 };
            Some((last, line.at + from + line.body[from..].find(closer)?))
        };
        let Some((last, close)) = (index..self.lines.len()).find_map(close_on) else {
            self.tried.html = self.lines.len();
            return None;
        };
        self.findings.part(
            PartKind::Text,
            self.lines.source.origin.locate(line.at..line.at + open),
        );
        let inner = rewrite(
            self.lines.source,
            line.at + open..close,
            &['<', '&'],
            html_markup,
        );
        self.scan_inner(&inner, "HTML tags and entities were removed.", index);
        Some(self.resume(last, Some(close + closer.len()..self.lines.get(last).end())))
    }

    /// Reads a script or a manifest written on one line with `\n`, as logs and JSON show them.
    pub fn escaped(&mut self, index: usize) -> Option<usize> {
        let line = self.lines.get(index);
        let quoted = line
            .body
            .strip_prefix('"')
            .map(|rest| rest.trim_end_matches(','))
            .map(|rest| rest.strip_suffix('"').unwrap_or(rest));
        let text = quoted.unwrap_or(line.body);
        let starts_code = match find(head(text), "\\n").map(|at| &text[..at]) {
            Some(first) if first.matches('"').count() == first.matches("\\\"").count() => {
                lua::starts_statement(&first.replace("\\\"", "\""))
                    || first.starts_with("apiVersion: ")
            }
            _ => quoted.is_some() && text.starts_with("{\\\""),
        };
        if !starts_code {
            return None;
        }
        let start = line.offset_of(text);
        let inner = rewrite(
            self.lines.source,
            start..start + text.len(),
            &['\\'],
            backslash_escape,
        );
        self.scan_inner(&inner, "This line was read as an escaped string.", index);
        Some(index + 1)
    }
}

fn html_markup(text: &str) -> Option<Replacement> {
    const ENTITIES: [(&str, char); 8] = [
        ("&lt;", '<'),
        ("&gt;", '>'),
        ("&amp;", '&'),
        ("&quot;", '"'),
        ("&#34;", '"'),
        ("&#39;", '\''),
        ("&#x27;", '\''),
        ("&nbsp;", ' '),
    ];
    let Some(tag) = text.strip_prefix('<') else {
        return ENTITIES
            .iter()
            .find(|(entity, _)| text.starts_with(entity))
            .map(|(entity, character)| (entity.len(), Some(*character)));
    };
    let tag = tag.strip_prefix('/').unwrap_or(tag);
    let name = ["pre", "code", "span", "br"].into_iter().find(|name| {
        tag.strip_prefix(name)
            .is_some_and(|rest| rest.starts_with([' ', '>', '/']))
    })?;
    Some((head(text).find('>')? + 1, (name == "br").then_some('\n')))
}

fn backslash_escape(text: &str) -> Option<Replacement> {
    Some(match *text.as_bytes().get(1)? {
        b'n' => (2, Some('\n')),
        b't' => (2, Some('\t')),
        b'r' => (2, None),
        b'u' => (
            6,
            Some(char::from_u32(
                u32::from_str_radix(text.get(2..6)?, 16).ok()?,
            )?),
        ),
        byte @ (b'"' | b'\\' | b'/') => (2, Some(byte.into())),
        _ => return None,
    })
}

/// `str::find` for a short ASCII mark, without the set-up that dwarfs the search of a short line.
fn find(text: &str, mark: &str) -> Option<usize> {
    let (text, mark) = (text.as_bytes(), mark.as_bytes());
    (0..text.len()).find(|&at| text[at] == mark[0] && text[at..].starts_with(mark))
}
