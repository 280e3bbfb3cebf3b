//! A shortcut for block YAML as kubectl prints it, which is nearly all large input.
//!
//! It knows a small part of the language and reports no errors: at anything else it gives up, and
//! the whole document goes to the full parser.

use granit_parser::{Event, Parser};

use super::dialect;
use super::scalar::{self, Scalar};
use super::tree::Builder;

/// Reads the document that stands in `text` from `start` on, or gives `None`.
pub(super) fn read(text: &str, start: usize, builder: &mut Builder<'_>) -> Option<()> {
    let document = &text[start..];
    let is_odd = |character| matches!(character, '\u{85}' | '\u{2028}' | '\u{2029}' | '\u{feff}');
    if document.contains('\t') || (!document.is_ascii() && document.contains(is_odd)) {
        return None;
    }
    let mut reader = Reader {
        text,
        at: start,
        builder,
        open: Vec::new(),
        awaits_value: None,
    };
    if document.starts_with("---") {
        reader.at += 3;
        reader.end_line()?;
    }
    while let Some(column) = reader.next_line() {
        reader.line(column)?;
    }
    reader.omit_value()?;
    reader
        .open
        .iter()
        .try_for_each(|_| reader.builder.close(None).ok())
}

struct Reader<'a, 'b> {
    text: &'a str,
    at: usize,
    builder: &'a mut Builder<'b>,
    /// The column of each open collection, and whether it is a map.
    open: Vec<(usize, bool)>,
    /// Where the key or dash ends that has no value yet.
    awaits_value: Option<usize>,
}

impl<'a> Reader<'a, '_> {
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn skip_spaces(&mut self) -> usize {
        let count = self.rest().iter().take_while(|&&byte| byte == b' ').count();
        self.at += count;
        count
    }

    /// Moves past the rest of the line and its break, and gives the former.
    fn take_line(&mut self) -> &'a str {
        let (start, rest) = (self.at, self.rest());
        let length = rest
            .iter()
            .position(|byte| matches!(byte, b'\n' | b'\r'))
            .unwrap_or(rest.len());
        self.at += rest
            .len()
            .min(length + 1 + usize::from(rest[length..].starts_with(b"\r\n")));
        &self.text[start..start + length]
    }

    /// Moves past the end of a line, if nothing but a comment is left on it.
    fn end_line(&mut self) -> Option<()> {
        let spaces = self.skip_spaces();
        let is_over = matches!(self.rest(), [] | [b'\n' | b'\r', ..])
            || (spaces > 0 && self.rest()[0] == b'#');
        is_over.then(|| _ = self.take_line())
    }

    /// Moves to the next content, and gives its column.
    fn next_line(&mut self) -> Option<usize> {
        loop {
            let column = self.skip_spaces();
            match self.rest().first()? {
                b'\n' | b'\r' | b'#' => _ = self.take_line(),
                _ => return Some(column),
            }
        }
    }

    fn line(&mut self, mut column: usize) -> Option<()> {
        let mut follows_dash = false;
        while self.rest()[0] == b'-' && is_space_or_end(self.rest().get(1)) {
            self.enter(column, false)?;
            self.at += 1;
            self.awaits_value = Some(self.at);
            if self.ends_without_value() {
                return Some(());
            }
            (column, follows_dash) = (column + 1 + self.skip_spaces(), true);
        }
        let Some(length) = key_length(self.rest()) else {
            return self.value().filter(|()| follows_dash);
        };
        self.enter(column, true)?;
        let key = &self.text[self.at..self.at + length];
        self.builder
            .scalar(scalar::plain(key), key, 0, self.at..self.at + length)
            .ok()?;
        self.awaits_value = Some(self.at + length);
        self.at += length + 1;
        if self.ends_without_value() {
            return Some(());
        }
        self.skip_spaces();
        self.value()
    }

    fn ends_without_value(&mut self) -> bool {
        let at = self.at;
        self.end_line().is_some() || {
            self.at = at;
            false
        }
    }

    /// Opens or returns to the collection that a key or a dash in `column` belongs to.
    fn enter(&mut self, column: usize, is_map: bool) -> Option<()> {
        // A list may stand in the column of its key.
        let nests = self.open.last().is_none_or(|&(outer, in_map)| {
            self.awaits_value.is_some()
                && (column > outer || (column == outer && in_map && !is_map))
        });
        if nests {
            self.awaits_value = None;
            self.open.push((column, is_map));
            return self.builder.open(is_map, 0, self.at..self.at).ok();
        }
        self.omit_value()?;
        loop {
            match *self.open.last()? {
                inner if inner == (column, is_map) => return Some(()),
                (inner, in_map) if inner > column || (inner == column && !in_map) => {
                    self.open.pop()
                }
                _ => return None,
            };
            self.builder.close(None).ok()?;
        }
    }

    fn omit_value(&mut self) -> Option<()> {
        match self.awaits_value.take() {
            Some(at) => self.builder.scalar(Scalar::Null, "", 0, at..at).ok(),
            None => Some(()),
        }
    }

    fn value(&mut self) -> Option<()> {
        self.awaits_value.take()?;
        let (parent, _) = *self.open.last()?;
        match self.rest() {
            [quote @ (b'"' | b'\''), ..] => self.quoted(*quote),
            [b'|', ..] => self.literal(parent),
            [open @ b'{', b'}', ..] | [open @ b'[', b']', ..] => {
                self.builder.open(*open == b'{', 0, self.at..self.at).ok()?;
                self.builder.close(Some(self.at + 1)).ok()?;
                self.at += 2;
                self.end_line()
            }
            _ => self.plain(parent),
        }
    }

    /// An unquoted value, which kubectl wraps over deeper lines.
    fn plain(&mut self, parent: usize) -> Option<()> {
        let start = self.at;
        let (mut end, mut folded) = (start, String::new());
        loop {
            let (line_start, length) = (self.at, plain_length(self.rest())?);
            if end > start {
                let so_far = if folded.is_empty() {
                    &self.text[start..end]
                } else {
                    ""
                };
                folded.extend([so_far, " ", &self.text[line_start..line_start + length]]);
            }
            end = line_start + length;
            self.at = end;
            let has_comment = self.rest().iter().find(|&&byte| byte != b' ') == Some(&b'#');
            self.end_line()?;
            let next = self.at;
            if has_comment
                || self.skip_spaces() <= parent
                || matches!(self.rest(), [] | [b'\n' | b'\r' | b'#', ..])
            {
                self.at = next;
                break;
            }
        }
        let value = if folded.is_empty() {
            &self.text[start..end]
        } else {
            &folded
        };
        self.builder
            .scalar(scalar::plain(value), value, 0, start..end)
            .ok()
    }

    fn quoted(&mut self, quote: u8) -> Option<()> {
        let (start, bytes) = (self.at, self.rest());
        let (mut length, mut is_verbatim) = (1, true);
        loop {
            let (step, is_ordinary) = match (*bytes.get(length)?, quote) {
                (b'\\', b'"') => (2, false),
                (b'\'', b'\'') if bytes.get(length + 1) == Some(&b'\'') => (2, false),
                (byte, _) if byte == quote => break,
                (byte, _) => (1, !matches!(byte, b'\n' | b'\r')),
            };
            (length, is_verbatim) = (length + step, is_verbatim && is_ordinary);
        }
        self.at += length + 1;
        let written = &self.text[start..self.at];
        let value = if is_verbatim {
            written[1..length].into()
        } else if quote == b'"' && dialect::check_escapes(written).is_some() {
            return None;
        } else {
            Parser::new_from_str(written)
                .map_while(Result::ok)
                .find_map(|(event, _)| match event {
                    Event::Scalar { value, .. } => Some(value),
                    _ => None,
                })?
        };
        self.builder
            .scalar(Scalar::Text, &value, 0, start..self.at)
            .ok()?;
        self.end_line()
    }

    /// A `|` or `|-` block whose first line is not blank.
    fn literal(&mut self, parent: usize) -> Option<()> {
        let strips = self.rest().get(1) == Some(&b'-');
        self.at += 1 + usize::from(strips);
        self.end_line()?;
        let indent = self.skip_spaces();
        if indent <= parent || is_space_or_end(self.rest().first()) {
            return None;
        }
        let (start, mut value, mut kept) = (self.at, String::new(), 0);
        self.at -= indent;
        loop {
            let (before, line) = (self.at, self.take_line());
            if before == self.at || line.bytes().take(indent).any(|byte| byte != b' ') {
                self.at = before;
                break;
            }
            value.push_str(&line[indent.min(line.len())..]);
            let has_break = self.at > before + line.len();
            if line.len() > indent {
                kept = value.len() + usize::from(has_break && !strips);
            }
            value.push('\n');
        }
        let end = start + self.text[start..self.at].trim_ascii_end().len();
        self.builder
            .scalar(Scalar::Text, &value[..kept], 0, start..end)
            .ok()
    }
}

fn is_space_or_end(byte: Option<&u8>) -> bool {
    matches!(byte, None | Some(b' ' | b'\n' | b'\r'))
}

/// The length of a key that is one unquoted word, if `text` starts with one.
fn key_length(text: &[u8]) -> Option<usize> {
    const LONGEST: usize = 512;
    let word = text
        .iter()
        .take(LONGEST)
        .position(|byte| is_space_or_end(Some(byte)));
    let length = word
        .or((text.len() < LONGEST).then_some(text.len()))?
        .checked_sub(1)?;
    (length > 0 && text[length] == b':' && starts_plain(text)).then_some(length)
}

fn starts_plain(text: &[u8]) -> bool {
    match text {
        [b'-', rest @ ..] => !is_space_or_end(rest.first()),
        [first, ..] => {
            first.is_ascii_alphanumeric() || b"/._$(+<=~".contains(first) || *first >= 0x80
        }
        [] => false,
    }
}

/// The length of the unquoted text on this line, without a comment or blanks after it.
fn plain_length(text: &[u8]) -> Option<usize> {
    let mut length = 0;
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'\n' | b'\r' => break,
            b'#' if at > length => break,
            b':' if is_space_or_end(text.get(at + 1)) => return None,
            b' ' => {}
            _ => length = at + 1,
        }
    }
    starts_plain(text).then_some(length)
}
