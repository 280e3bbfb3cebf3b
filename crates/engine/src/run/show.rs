//! Values and source text, as short as a step needs them.

use healthtrace_go::{lua_number, text};
use healthtrace_input::{Node, Value};
use healthtrace_lua::trace::Shown;
use healthtrace_report::Span;

const VALUE_CHARS: usize = 160;
const SOURCE_CHARS: usize = 240;
const SOURCE_SEARCHED_BYTES: usize = 2_000;

pub fn value(shown: &Shown) -> String {
    match shown {
        Shown::Nil => "nil".into(),
        Shown::Bool(flag) => flag.to_string(),
        Shown::Number(number) => lua_number::to_string(*number),
        Shown::String { start, is_whole } => quoted(&text::to_valid_utf8(start), *is_whole),
        Shown::Table { items, entries } => collection(*items as usize, *entries as usize),
        Shown::Other(kind) => (*kind).into(),
    }
}

/// As the script sees it.
pub fn node(node: &Node) -> String {
    let is_present = |node: &&Node| node.value != Value::Null;
    match &node.value {
        Value::Null => value(&Shown::Nil),
        Value::Bool(flag) => value(&Shown::Bool(*flag)),
        Value::Number(number) => value(&Shown::Number(*number)),
        Value::String(text) => quoted(text, true),
        Value::List(items) => collection(items.iter().filter(is_present).count(), 0),
        Value::Map(entries) => collection(
            0,
            entries
                .iter()
                .map(|entry| &entry.node)
                .filter(is_present)
                .count(),
        ),
    }
}

fn collection(items: usize, entries: usize) -> String {
    match (items, entries) {
        (0, 0) => "{}".into(),
        (_, 0) => format!("list of {items}"),
        (0, 1) => "table with 1 field".into(),
        _ => format!("table with {} fields", items + entries),
    }
}

pub fn quoted(text: &str, is_whole: bool) -> String {
    let mut shown = String::with_capacity(text.len().min(VALUE_CHARS) + 2);
    shown.push('"');
    let mut characters = text.chars();
    for character in characters.by_ref().take(VALUE_CHARS) {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => shown.extend(character.escape_default()),
            _ if character.is_ascii_control() => shown += &format!("\\{:03}", u32::from(character)),
            _ => shown.push(character),
        }
    }
    if !is_whole || characters.next().is_some() {
        shown.push('…');
    }
    shown + "\""
}

/// The script's text at `span`, on one line.
pub fn source(source: &str, span: Span) -> String {
    let whole = source.get(span.range()).unwrap_or_default();
    if whole.len() <= SOURCE_CHARS && !whole.bytes().any(|byte| matches!(byte, b'\n' | b'\r')) {
        return whole.trim().to_owned();
    }
    let start = shortened(whole, SOURCE_SEARCHED_BYTES);
    let lines: Vec<_> = start
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    shortened(&lines.join(" "), SOURCE_CHARS)
}

pub fn shortened(text: &str, characters: usize) -> String {
    if text.len() <= characters {
        return text.to_owned();
    }
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
