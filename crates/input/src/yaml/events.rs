//! Feeds the YAML parser's events to the tree builder.

use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, ScanError, Tag};

use super::MAX_DEPTH;
use super::error::{self, Error, ErrorKind};
use super::scalar::{self, Scalar};
use super::tree::Builder;
use crate::Node;

/// Reads the one document that stands in `text` from `start` on.
///
/// Text after a complete root gives both the root, which is all that Argo CD reads, and an error.
pub(super) fn read(
    text: &str,
    start: usize,
    builder: &mut Builder<'_>,
    found: &mut Vec<Result<Node, Error>>,
) {
    let outcome = feed(text, start, builder);
    found.extend(builder.finish());
    found.extend(outcome.err().map(Err));
}

fn feed(text: &str, start: usize, builder: &mut Builder<'_>) -> Result<(), Error> {
    if let Some((at, character)) = find_control(&text[start..]) {
        let message = format!(
            "YAML does not allow the control character U+{:04X}.",
            character as u32
        );
        return Err(builder.error(
            ErrorKind::Syntax,
            message,
            start + at..start + at + character.len_utf8(),
        ));
    }
    let options = granit_parser::options! {
        block_scalar_eof_without_line_feed: true,
        block_scalar_indent_at_least_one: true,
        bom_inside_document_as_content: true,
        flow_nesting_limit: MAX_DEPTH + 1,
        block_nesting_limit: MAX_DEPTH + 1,
    };
    for event in Parser::new_from_str_with_options(&text[start..], options) {
        let (event, span) =
            event.map_err(|failure| syntax_error(text, start, &failure, builder))?;
        let range = span.byte_range().unwrap_or_default();
        let range = start + range.start..start + range.end;
        match event {
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => {
                let written = text.get(range.clone()).unwrap_or_default();
                let omitted = matches!(style, ScalarStyle::Plain { implicit: true, .. });
                if omitted && builder.depth() == 0 {
                    continue;
                }
                let value = if omitted { "" } else { &value };
                let length = if omitted {
                    0
                } else {
                    written.trim_ascii_end().len()
                };
                let range = range.start..range.start + length;
                let scalar = resolve(value, style, tag.as_deref(), range.clone(), builder)?;
                builder.scalar(scalar, value, anchor_id, range)?;
            }
            Event::Alias { anchor_id, .. } => builder.alias(anchor_id, range)?,
            Event::MappingStart { anchor_id, .. } => {
                builder.open(true, anchor_id, range.start..range.start)?
            }
            Event::SequenceStart { anchor_id, .. } => {
                builder.open(false, anchor_id, range.start..range.start)?
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                let is_bracket = !range.is_empty()
                    && matches!(text.as_bytes().get(range.start), Some(b'}' | b']'));
                builder.close(is_bracket.then_some(range.start))?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn resolve(
    value: &str,
    style: ScalarStyle,
    tag: Option<&Tag>,
    range: Range<usize>,
    builder: &mut Builder<'_>,
) -> Result<Scalar, Error> {
    let Some(tag) = tag else {
        return Ok(if matches!(style, ScalarStyle::Plain { .. }) {
            scalar::plain(value)
        } else {
            Scalar::Text
        });
    };
    let Some(name) = tag.suffix_in_namespace("tag:yaml.org,2002:") else {
        let merges = value == "<<" && tag.original() == "!";
        return Ok(if merges { Scalar::Merge } else { Scalar::Text });
    };
    scalar::tagged(&name, value).ok_or_else(|| {
        builder.error(
            ErrorKind::Unsupported,
            format!("This value is not a valid `!!{name}`."),
            range,
        )
    })
}

/// Points from the parser's position to the end of that line.
fn syntax_error(text: &str, start: usize, failure: &ScanError, builder: &mut Builder<'_>) -> Error {
    let (kind, message) = error::explain(failure.kind());
    let at = (start + failure.marker().byte_offset().unwrap_or(0)).min(text.trim_ascii_end().len());
    let rest = text.get(at..).unwrap_or_default();
    builder.error(
        kind,
        message,
        at..at + rest.find(['\n', '\r']).unwrap_or(rest.len()),
    )
}

fn find_control(text: &str) -> Option<(usize, char)> {
    let is_ordinary = |byte: &u8| matches!(byte, b' '..=b'~' | b'\n' | b'\r' | b'\t');
    let first = text.bytes().take_while(is_ordinary).count();
    let is_control = |character| matches!(character, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\x7f'..='\u{84}' | '\u{86}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}');
    let (at, character) = text[first..]
        .char_indices()
        .find(|&(_, character)| is_control(character))?;
    Some((first + at, character))
}
