//! Finds a key that is written twice in one map, of which YAML keeps only the last.

use std::collections::HashSet;

use healthtrace_input::Entry;
use healthtrace_report::Span;

/// The entries that replaced an earlier one. The tree no longer has that, so this reads the lines
/// of `within` that start in the column of the first key.
pub fn overwriting<'a>(text: &str, within: Span, entries: &'a [Entry]) -> Vec<&'a Entry> {
    let Some(column) = entries.first().and_then(|first| column(text, first)) else {
        return Vec::new();
    };
    let start = text
        .get(..within.start as usize)
        .and_then(|it| it.rfind('\n'));
    let lines = text.get(start.map_or(0, |at| at + 1)..within.end as usize);
    let (mut seen, mut repeated) = (HashSet::new(), HashSet::new());
    for line in lines.unwrap_or_default().lines() {
        let rest = line.trim_start_matches(' ');
        if rest.is_empty() || rest.starts_with(['#', '\r']) || line.len() - rest.len() > column {
            continue;
        }
        match rest.split_once(':') {
            Some((key, _)) if line.len() - rest.len() == column => {
                let key = key.trim_end().trim_matches(['"', '\'']);
                repeated.extend(seen.replace(key));
            }
            // Another map begins.
            _ => seen.clear(),
        }
    }
    entries
        .iter()
        .filter(|entry| repeated.contains(&*entry.key))
        .collect()
}

/// `None` unless the key starts its line.
fn column(text: &str, entry: &Entry) -> Option<usize> {
    let before = text.get(..entry.key_span.start as usize)?;
    let margin = before.trim_end_matches(' ');
    (margin.is_empty() || margin.ends_with('\n')).then_some(before.len() - margin.len())
}
