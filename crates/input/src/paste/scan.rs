//! Walks the lines of a ticket, offering each to the reader of every shape.

use std::ops::Range;

use super::excerpt::{Excerpt, Source};
use super::line::{self, Line, Lines};
use super::{Findings, NoteKind, PartKind, keys, lua, markup};

/// Wrappers nest, as a quoted diff does, and each level reads its lines again.
const MAX_WRAPPING: usize = 6;
/// Each time that reading resumes inside a line, the rest of the line is searched again.
const MAX_STARTS_PER_LINE: usize = 4;

pub(super) struct Scanner<'a, 'text> {
    pub findings: &'a mut Findings<'text>,
    pub lines: Lines<'a>,
    wrapping: usize,
    /// What would end the code that the last fence or heredoc opened.
    pub closer: Option<&'a str>,
    /// The line after a fence that names Lua.
    pub lua_fence_at: Option<usize>,
    pub tried: Tried,
}

/// For each shape, the line before which looking for it again is pointless. This is what keeps
/// reading linear when a long stretch turns out not to be that shape.
#[derive(Default)]
pub(super) struct Tried {
    pub yaml: usize,
    pub flat: usize,
    pub flow: usize,
    pub lua: usize,
    pub fields: usize,
    pub html: usize,
    pub heredoc: usize,
}

impl Findings<'_> {
    pub fn scan(&mut self, source: Source<'_>, range: Range<usize>, wrapping: usize) {
        let text = &source.text[range.clone()];
        if text.trim_ascii().is_empty() {
            return;
        }
        if let Some(at) = text.find('\x1b').map(|at| range.start + at) {
            let place = source.origin.locate(at..at + 1);
            self.note(NoteKind::Repaired, markup::COLOURS_REMOVED, "", place);
            let plain = markup::without_colours(source, range);
            return self.scan(plain.source(), 0..plain.text.len(), wrapping);
        }
        let lines = Lines::new(source, range);
        let tried = Tried::default();
        Scanner {
            findings: self,
            lines,
            wrapping,
            closer: None,
            lua_fence_at: None,
            tried,
        }
        .run(0);
    }
}

impl<'a> Scanner<'a, '_> {
    /// Reads `lines` as if the text ended after them.
    pub fn run_over(&mut self, lines: Range<usize>) {
        let outer_end = self.lines.limit(lines.end);
        self.run(lines.start);
        self.lines.limit(outer_end);
    }

    fn run(&mut self, mut index: usize) {
        let mut starts = 0;
        while index < self.lines.len() {
            let next = match self.lines.get(index).is_blank() {
                true => index + 1,
                false if starts == MAX_STARTS_PER_LINE => {
                    self.ignore(PartKind::Text, index..index + 1)
                }
                false => self.shape(index).unwrap_or_else(|| self.prose(index)),
            };
            starts = if next == index { starts + 1 } else { 0 };
            index = next;
        }
    }

    /// Reads whatever starts at `index`, and gives the line to go on from.
    fn shape(&mut self, index: usize) -> Option<usize> {
        self.wrapped(index)
            .or_else(|| self.output(index))
            .or_else(|| self.terraform(index))
            .or_else(|| self.flow(index))
            .or_else(|| self.yaml(index))
            .or_else(|| self.lua(index))
    }

    fn wrapped(&mut self, index: usize) -> Option<usize> {
        if self.wrapping == MAX_WRAPPING {
            return None;
        }
        self.margin(index)
            .or_else(|| self.html(index))
            .or_else(|| self.escaped(index))
    }

    /// Reads what a wrapper held. If any of it matters, `repair` tells what was taken off.
    pub fn scan_inner(&mut self, inner: &Excerpt, repair: &str, index: usize) {
        let (before, notes_before) = (
            self.findings.paste.parts.len(),
            self.findings.paste.notes.len(),
        );
        self.findings
            .scan(inner.source(), 0..inner.text.len(), self.wrapping + 1);
        let parts = &self.findings.paste.parts[before..];
        let is_told = self.findings.paste.notes[notes_before..]
            .iter()
            .any(|note| note.message == repair);
        if !is_told
            && parts
                .iter()
                .any(|part| !matches!(part.kind, PartKind::Text | PartKind::Fragment))
        {
            self.repaired(repair, index);
        }
    }

    pub fn repaired(&mut self, message: &str, index: usize) {
        self.findings
            .note(NoteKind::Repaired, message, "", self.lines.place_of(index));
    }

    pub fn ignore(&mut self, kind: PartKind, lines: Range<usize>) -> usize {
        if !self.lines.range(lines.clone()).is_empty() {
            self.findings.part(kind, self.lines.place(lines.clone()));
        }
        lines.end
    }

    /// Passes over a line of prose, or over its start if code begins inside it.
    fn prose(&mut self, index: usize) -> usize {
        let line = self.lines.get(index);
        // Most prose has none of the characters that code could start with, which is quick to see.
        let may_hold_code = line.body.len() > 2
            && line
                .body
                .bytes()
                .any(|byte| matches!(byte, b'`' | b'~' | b'{' | b'[' | b'<' | b':'));
        let find_code = || {
            self.open_fence(index, &line)
                .or_else(|| self.code_in_prose(index, &line))
        };
        let code = may_hold_code.then(find_code).flatten();
        let Some(at) = code
            .map(|code| line.offset_of(code))
            .filter(|&at| at > line.at)
        else {
            if !line.is_document_start() {
                self.ignore(PartKind::Text, index..index + 1);
            }
            return index + 1;
        };
        self.findings
            .part(PartKind::Text, self.lines.source.origin.locate(line.at..at));
        self.lines.narrow(index, at..line.end());
        index
    }

    /// Notes a fence or a heredoc, and gives what follows it on the line, as chat and Jira allow.
    fn open_fence(&mut self, index: usize, line: &Line<'a>) -> Option<&'a str> {
        if let Some(tag) = markup::heredoc(line.body) {
            self.closer = Some(tag);
            return None;
        }
        let (closer, language, rest) = markup::fence(line.body)?;
        self.closer = Some(closer);
        if language.eq_ignore_ascii_case("lua") {
            self.lua_fence_at = Some(if rest.is_empty() {
                self.lines.after(index)
            } else {
                index
            });
        }
        (!rest.is_empty()).then_some(rest)
    }

    /// Finds JSON, Lua or a manifest's first line after words, as in `kubectl patch -p '{"data": …}'`.
    fn code_in_prose(&mut self, index: usize, line: &Line<'a>) -> Option<&'a str> {
        let body = line.body;
        let is_of_interest =
            body.contains("{\"") && (body.contains("\"kind\"") || body.contains(keys::BLOCK_KEY));
        let json = is_of_interest
            .then(|| body.find("{\""))
            .flatten()
            .filter(|&at| at > 0);
        let json = json.map(|at| at - usize::from(body[..at].ends_with('[')));
        let yaml = || {
            let start = line::head(body);
            let key = ["apiVersion: ", keys::BLOCK_KEY]
                .into_iter()
                .find(|key| start.contains(key))?;
            let at = start.rfind(key)?;
            let (key, value) = line::pair(&body[at..]).filter(|(key, _)| !key.contains(' '))?;
            let continues = self
                .lines
                .get(index + 1)
                .key()
                .is_some_and(keys::is_top_level);
            let fits = if keys::is_setting(key) {
                value.starts_with('|')
            } else {
                continues
            };
            (fits && !value.contains(' ') && !line.is_comment()).then_some(at)
        };
        let lua = || {
            let is_script = |code: &&str| {
                code.contains("return") && code.contains("obj.") && lua::starts_statement(code)
            };
            let unclosed = body.strip_prefix('`').filter(|rest| !rest.contains('`'));
            let code = unclosed.or_else(|| body.split('`').skip(1).step_by(2).find(is_script))?;
            Some(line.offset_of(code) - line.at)
        };
        let at = json.or_else(yaml).or_else(lua)?;
        if body[..at].ends_with('`') {
            self.closer = Some("`");
        }
        Some(&body[at..])
    }

    /// Cuts a closing fence off the last line of some code, and gives where the rest starts.
    pub fn cut_closer(&mut self, last: usize) -> Option<Range<usize>> {
        let closer = self
            .closer
            .filter(|closer| closer.starts_with(['`', '{', '[']))?;
        let line = self.lines.get(last);
        let at = line.at + line.body.find(closer)?;
        if at == line.at || self.lines.get(self.lines.after(last)).body == closer {
            return None;
        }
        self.lines.narrow(last, line.start..at);
        self.closer = None;
        Some(at + closer.len()..line.end())
    }

    /// The line to go on from after code that ended on line `last`, with `rest` of it unread.
    pub fn resume(&mut self, last: usize, rest: Option<Range<usize>>) -> usize {
        let Some(rest) = rest else {
            return last + 1;
        };
        self.lines.narrow(last, rest);
        last
    }

    /// Whether `line` ends the code before it, whatever that is.
    pub fn ends_code(&self, line: &Line<'_>) -> bool {
        line.is_fence() || Some(line.body) == self.closer
    }
}
