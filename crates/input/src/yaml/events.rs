//! Feeds the YAML parser's events to the tree builder.

use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, ScanError, Span, StructureStyle, Tag};

use super::MAX_DEPTH;
use super::dialect::{self, Refusal, StandIns};
use super::error::{self, Error, ErrorKind};
use super::scalar::{self, Scalar};
use super::simple;
use super::tree::Builder;
use crate::{Node, Value};

/// Reads the one document that stands in `text` from `start` on.
///
/// Text after a complete root gives both the root, which is all that Argo CD reads, and an error.
pub(super) fn read(
    text: &str,
    start: usize,
    builder: &mut Builder<'_>,
    found: &mut Vec<Result<Node, Error>>,
) {
    let written = &text[start..];
    if let Some((at, character)) = dialect::find_control(written) {
        let message = format!(
            "YAML does not allow the control character U+{:04X}.",
            character as u32
        );
        let range = start + at..start + at + character.len_utf8();
        return found.push(Err(builder.error(ErrorKind::Syntax, message, range)));
    }
    let is_simple = simple::read(text, start, builder).is_some();
    let root = builder.finish();
    if is_simple {
        return found.extend(root);
    }
    let (mut document, stand_ins) = dialect::mask(written);
    loop {
        let mut feeder = Feeder {
            text: &document,
            start,
            stand_ins,
            builder,
            checked: 0,
            tab_floor: None,
            columns: Vec::new(),
            flow_depth: 0,
            flow_start: 0,
        };
        let outcome = feeder.feed();
        let in_flow = feeder.flow_depth > 0;
        let bracket = feeder
            .columns
            .last()
            .filter(|_| in_flow)
            .map(|&column| (feeder.flow_start, column));
        let root = builder.finish();
        let failure = match outcome {
            Ok(None) => return found.extend(root),
            Ok(Some(failure)) => failure,
            Err(error) => return found.push(Err(error)),
        };
        let at = failure.marker().byte_offset().unwrap_or(0);
        if dialect::mend(&mut document, failure.kind(), at, in_flow)
            && builder.may_read_again(written.len())
        {
            continue;
        }
        let is_collection = |root: &Result<Node, Error>| {
            matches!(
                root,
                Ok(Node {
                    value: Value::Map(_) | Value::List(_),
                    ..
                })
            )
        };
        let follows_root = matches!(
            failure.kind(),
            granit_parser::ErrorKind::ExpectedDocumentStart
        );
        found.extend(root.filter(|root| follows_root && is_collection(root)));
        // The parser notices a missing bracket only at the next key outside it.
        let line = &written[written
            .get(..at)
            .and_then(|before| before.rfind('\n'))
            .map_or(0, |end| end + 1)..];
        let is_outside = |&(bracket, column): &(usize, usize)| {
            written.len() - line.len() > bracket
                && line
                    .bytes()
                    .take(column + 1)
                    .any(|byte| byte.is_ascii_alphabetic())
        };
        let (at, (kind, message)) = match bracket.filter(is_outside) {
            Some((bracket, _)) => (
                bracket,
                error::unclosed(char::from(written.as_bytes()[bracket])),
            ),
            None => (at, error::explain(failure.kind())),
        };
        return found.push(Err(builder.error(
            kind,
            message,
            rest_of_line(written, at, start),
        )));
    }
}

struct Feeder<'a, 'b> {
    text: &'a str,
    /// Where `text` starts in what the builder counts in.
    start: usize,
    stand_ins: Option<StandIns>,
    builder: &'a mut Builder<'b>,
    /// The end of the last scalar or bracket, and the column from which tabs may follow it.
    checked: usize,
    tab_floor: Option<usize>,
    /// The column of each open block collection.
    columns: Vec<usize>,
    flow_depth: usize,
    /// Where the outermost open bracket stands.
    flow_start: usize,
}

impl Feeder<'_, '_> {
    /// Gives the parser's own error apart, since some of those can be mended.
    fn feed(&mut self) -> Result<Option<ScanError>, Error> {
        let options = granit_parser::options! {
            block_scalar_eof_without_line_feed: true,
            block_scalar_indent_at_least_one: true,
            bom_inside_document_as_content: true,
            flow_nesting_limit: MAX_DEPTH + 1,
            block_nesting_limit: MAX_DEPTH + 1,
        };
        for event in Parser::new_from_str_with_options(self.text, options) {
            let (event, span) = match event {
                Ok(event) => event,
                Err(failure) => return Ok(Some(failure)),
            };
            let range = span.byte_range().unwrap_or_default();
            match event {
                Event::Scalar {
                    value,
                    style,
                    anchor_id,
                    tag,
                    ..
                } => self.scalar(&value, style, anchor_id, tag.as_deref(), span)?,
                Event::Alias { anchor_id, .. } => {
                    self.builder.alias(anchor_id, self.outer(range))?
                }
                Event::MappingStart {
                    anchor_id, style, ..
                } => self.open(true, style, anchor_id, span)?,
                Event::SequenceStart {
                    anchor_id, style, ..
                } => self.open(false, style, anchor_id, span)?,
                Event::MappingEnd { .. } | Event::SequenceEnd { .. } => self.close(range)?,
                _ => {}
            }
        }
        self.check_up_to(self.text.len()..self.text.len())?;
        Ok(None)
    }

    fn outer(&self, range: Range<usize>) -> Range<usize> {
        self.start + range.start..self.start + range.end
    }

    fn open(
        &mut self,
        is_map: bool,
        style: StructureStyle,
        anchor: usize,
        span: Span,
    ) -> Result<(), Error> {
        if self.flow_depth > 0 || style == StructureStyle::Flow {
            self.flow_depth += 1;
        } else {
            self.columns.push(span.start.col());
        }
        let at = span.start.byte_offset().unwrap_or(0);
        if self.flow_depth == 1 {
            self.flow_start = at;
            self.check_up_to(at..at)?;
        }
        self.builder.open(is_map, anchor, self.outer(at..at))
    }

    fn close(&mut self, range: Range<usize>) -> Result<(), Error> {
        if self.flow_depth == 0 {
            self.columns.pop();
            return self.builder.close(None);
        }
        let is_bracket =
            !range.is_empty() && matches!(self.text.as_bytes().get(range.start), Some(b'}' | b']'));
        if is_bracket {
            self.check_up_to(range.start + 1..range.start + 1)?;
        }
        self.flow_depth -= 1;
        self.builder
            .close(is_bracket.then_some(self.start + range.start))
    }

    fn scalar(
        &mut self,
        value: &str,
        style: ScalarStyle,
        anchor: usize,
        tag: Option<&Tag>,
        span: Span,
    ) -> Result<(), Error> {
        let mut range = span.byte_range().unwrap_or_default();
        let unmasked;
        let value = if matches!(style, ScalarStyle::Plain { implicit: true, .. }) {
            if self.builder.depth() == 0 && tag.is_none() {
                return Ok(());
            }
            // The parser places an omitted value at the next token, which may be lines away.
            range = self.checked..self.checked;
            ""
        } else {
            range.end = range.start
                + self
                    .text
                    .get(range.clone())
                    .map_or(0, |text| text.trim_ascii_end().len());
            self.check_scalar(style, range.clone(), span.indent)?;
            if let Some(stand_ins) = self.stand_ins {
                unmasked =
                    stand_ins.unmask(value, matches!(style, ScalarStyle::DoubleQuoted { .. }));
                &unmasked
            } else {
                value
            }
        };
        let range = self.outer(range);
        let scalar = match tag.map(|tag| (tag, tag.suffix_in_namespace("tag:yaml.org,2002:"))) {
            None if matches!(style, ScalarStyle::Plain { .. }) => scalar::plain(value),
            Some((_, Some(name))) => scalar::tagged(&name, value).ok_or_else(|| {
                let message = format!("This value is not a valid `!!{name}`.");
                self.builder
                    .error(ErrorKind::Unsupported, message, range.clone())
            })?,
            Some((tag, None)) if value == "<<" && tag.original() == "!" => Scalar::Merge,
            _ => Scalar::Text,
        };
        self.builder.scalar(scalar, value, anchor, range)
    }

    fn check_scalar(
        &mut self,
        style: ScalarStyle,
        range: Range<usize>,
        indent: Option<usize>,
    ) -> Result<(), Error> {
        let header = self.text.get(self.checked..range.start).unwrap_or_default();
        let written = self.text.get(range.clone()).unwrap_or_default();
        self.check_up_to(range.clone())?;
        let least_indent = self.columns.last().map_or(0, |column| column + 1);
        let (refusal, tab_floor) = match style {
            ScalarStyle::Plain { .. } if self.flow_depth > 0 => {
                (dialect::check_flow_plain(written), None)
            }
            ScalarStyle::Plain { .. } => (None, Some(least_indent)),
            ScalarStyle::DoubleQuoted { .. } => (dialect::check_escapes(written), None),
            ScalarStyle::SingleQuoted { .. } => (None, None),
            _ => {
                // go-yaml finds a block's indentation at its first line, and refuses a tab there.
                let states_indent = || {
                    header
                        .rsplit(['|', '>'])
                        .next()
                        .is_some_and(|rest| rest.bytes().take(2).any(|byte| byte.is_ascii_digit()))
                };
                let is_refused =
                    self.text.as_bytes().get(range.start) == Some(&b'\t') && !states_indent();
                (
                    is_refused.then_some((0, ErrorKind::Tab, error::TAB)),
                    indent.or(Some(least_indent)),
                )
            }
        };
        self.tab_floor = tab_floor;
        let is_quoted = matches!(
            style,
            ScalarStyle::DoubleQuoted { .. } | ScalarStyle::SingleQuoted { .. }
        );
        let separator =
            || (!written.is_ascii()).then(|| dialect::check_separators(written, is_quoted))?;
        let is_key = self.flow_depth > 0 && self.builder.expects_key();
        let split_key = (is_key && written.contains('\n')).then_some((
            0,
            ErrorKind::Syntax,
            error::EXPECTED_COMMA,
        ));
        self.refuse(refusal.or(split_key).or_else(separator), range.start)
    }

    /// Checks what stands between the last token and `token`.
    fn check_up_to(&mut self, token: Range<usize>) -> Result<(), Error> {
        let from = self.checked;
        let gap = self.text.get(from..token.start).unwrap_or_default();
        self.checked = from.max(token.end);
        let in_flow = self.flow_depth > 1
            || (self.flow_depth == 1 && !token.is_empty())
            || gap.ends_with([']', '}']);
        let tab_floor = self.tab_floor.take();
        if !gap
            .bytes()
            .any(|byte| matches!(byte, b'\t' | b'&' | b'*' | b'!'))
        {
            return Ok(());
        }
        self.refuse(dialect::check_gap(gap, from == 0, in_flow, tab_floor), from)
    }

    fn refuse(&mut self, refusal: Option<Refusal>, from: usize) -> Result<(), Error> {
        refusal.map_or(Ok(()), |(at, kind, message)| {
            Err(self.builder.error(
                kind,
                message,
                rest_of_line(self.text, from + at, self.start),
            ))
        })
    }
}

/// From `at` to the end of its line, moved by `start`. The end of the text counts as its last line.
fn rest_of_line(text: &str, at: usize, start: usize) -> Range<usize> {
    let is_past_the_end = text
        .get(at..)
        .is_none_or(|rest| rest.trim_start_matches([' ', '\n', '\r']).is_empty());
    let at = if is_past_the_end {
        text.trim_ascii_end().len()
    } else {
        at
    };
    let rest = &text[at..];
    start + at..start + at + rest.find(['\n', '\r']).unwrap_or(rest.len())
}
