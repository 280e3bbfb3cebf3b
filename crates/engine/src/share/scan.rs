//! Finds private text by its looks, for what no parser accepted: a manifest that is broken, cut
//! short, commented out, or held in a string. In doubt, it takes too much.

use std::collections::BTreeSet;
use std::ops::Range;

use super::redact::{DATA_KEYS, PLACEHOLDER, Reason, Removal, Survey, may_be_secret};

const ANNOTATION: &str = "last-applied-configuration";
/// Indentation, and what quotes, diffs and comments put before it.
const MARGIN: [char; 9] = [' ', '\t', '\u{a0}', '>', '#', '+', '-', '|', '│'];
const TOP_LEVEL_KEYS: [&str; 3] = ["apiVersion:", "kind:", "metadata:"];
/// How far from a key the start and the end of its line are looked for.
const LONGEST_MARGIN: usize = 1024;
/// A word this long, alone on its line, is taken for a value that a terminal wrapped.
const WRAPPED_BYTES: usize = 16;

pub fn removals(text: &str, survey: &Survey) -> Vec<Removal> {
    let mut found = Vec::new();
    let mut done = 0;
    for (at, _) in text.match_indices(ANNOTATION) {
        let value = value_start(text, at + ANNOTATION.len(), ':').filter(|_| at >= done);
        if let Some(removal) = value.and_then(|value| annotation(text, at, value)) {
            done = removal.range.end;
            found.push(removal);
        }
    }
    for section in sections(text) {
        data(&text[..section.end], section.start, survey, &mut found);
    }
    found
}

/// The stretches between document markers and code fences, unless those are indented into a value.
fn sections(text: &str) -> Vec<Range<usize>> {
    let mut sections = Vec::new();
    let mut start = 0;
    for (at, line) in lines(text, 0) {
        let unquoted = line.trim_start_matches("> ");
        if unquoted.trim_end() == "---" || unquoted.starts_with("```") {
            sections.push(start..at);
            start = at;
        }
    }
    sections.push(start..text.len());
    sections
}

/// Looks at the data keys from `start` to the end of `text`.
fn data(text: &str, start: usize, survey: &Survey, found: &mut Vec<Removal>) {
    let section = &text[start..];
    let is_terraform = section.contains("kubernetes_secret");
    let kinds = section.match_indices("kind");
    let kinds: Vec<_> = kinds
        .filter_map(|(at, key)| value_start(section, at + key.len(), ':'))
        .map(|value| section[value..].trim_start_matches(['\\', '"', '\'', '“']))
        .collect();
    let names_secret = is_terraform
        || (kinds.iter()).any(|kind| may_be_secret(kind) || kind.starts_with("SecretList"));
    // More manifests than kinds means that one lost its kind, and could be anything.
    let lacks_kind = kinds.len() < section.matches("apiVersion").count().max(1);
    // Of two manifests with no marker between them, a parser keeps the later kind.
    let overridden: BTreeSet<_> = lines(text, start)
        .map(|(at, line)| (at, line, margin(line)))
        .filter(|&(_, line, depth)| line[depth..].starts_with("kind: Secret"))
        .filter_map(|(at, _, depth)| (!survey.kinds.contains(&(at + depth))).then_some(depth))
        .collect();

    for key in DATA_KEYS {
        let mut done = 0;
        for (at, _) in section.match_indices(key) {
            let (at, key_end) = (start + at, start + at + key.len());
            if at < done || !starts_word(text, at) {
                continue;
            }
            let value = value_start(text, key_end, ':')
                .or_else(|| value_start(text, key_end, '=').filter(|_| is_terraform));
            let Some(value) = value else { continue };
            let from = match survey.keys.range(key_end..value).next() {
                Some((_, None)) if overridden.contains(&key_depth(text, at)) => None,
                Some((_, None)) => continue,
                Some((_, Some(parsed_to))) => Some(value.max(*parsed_to).min(text.len())),
                None if names_secret || lacks_kind || key != "data" => None,
                None => continue,
            };
            let next_start = survey.starts.range(value..).next();
            let within = &text[..next_start.map_or(text.len(), |&next| next.min(text.len()))];
            let removal = match from {
                Some(_) if !text[value..].starts_with(['\r', '\n', '#']) => None,
                Some(from) => block(within, at, from, Reason::Guess, false),
                None => unparsed(within, at, value),
            };
            if let Some(removal) = removal {
                done = removal.range.end;
                found.push(removal);
            }
        }
    }
}

fn unparsed(text: &str, key: usize, value: usize) -> Option<Removal> {
    let rest = &text[value..];
    let (length, replacement) = if rest.starts_with('{') {
        (braces(rest), "{}")
    } else if rest.starts_with("\\n") || rest.starts_with("\\r") || rest.starts_with("map[") {
        // YAML in a string, or a map as Go prints it.
        (rest.find('\n').unwrap_or(rest.len()), PLACEHOLDER)
    } else if rest.is_empty() || rest.starts_with(['\r', '\n', '#', '&', '!', '|', '\x1b']) {
        // Reading to the end of one long line from each of its many keys would be quadratic.
        let ends_line = rest.bytes().take(LONGEST_MARGIN).any(|byte| byte == b'\n');
        return ends_line.then(|| block(text, key, value, Reason::Guess, true))?;
    } else {
        return None;
    };
    Some(Removal {
        range: value..value + length,
        replacement: replacement.into(),
        reason: Reason::Guess,
    })
}

fn annotation(text: &str, key: usize, value: usize) -> Option<Removal> {
    let rest = &text[value..];
    let quote = opening_quote(rest);
    let range = if !quote.is_empty() {
        let inside = value + quote.len();
        inside..inside + quoted_length(&text[inside..], quote)
    } else if rest.starts_with("{}") {
        // managedFields names the annotation, and holds nothing of it.
        return None;
    } else {
        let line_end = value + rest.find(['\r', '\n']).unwrap_or(rest.len());
        let below = block(text, key, line_end, Reason::Annotation, true);
        if line_end == value || rest.starts_with(['|', '>']) && line_end - value < 8 {
            return below;
        }
        value..line_end
    };
    Some(Removal {
        range,
        replacement: PLACEHOLDER.into(),
        reason: Reason::Annotation,
    })
}

/// The lines after `from` that belong to the key at `key`. With `may_be_flat`, a first line that
/// is not indented means that indentation was lost, and only a manifest's own keys end the block.
fn block(
    text: &str,
    key: usize,
    from: usize,
    reason: Reason,
    may_be_flat: bool,
) -> Option<Removal> {
    let depth = key_depth(text, key);
    let mut range: Option<Range<usize>> = None;
    let mut is_flat = false;
    for (at, line) in lines(text, from).skip(1) {
        let indent = margin(line);
        let content = line[indent..].trim_end();
        if content.is_empty() || content == "..." || content == "…" {
            continue;
        }
        is_flat |= may_be_flat && range.is_none() && indent <= depth;
        let is_wrapped = content.len() >= WRAPPED_BYTES && !content.contains([' ', ':'])
            || content.ends_with('=') && !content.contains(' ');
        let belongs = match (is_flat, reason) {
            (true, Reason::Annotation) => range.is_none() && content.starts_with('{'),
            (true, _) => !TOP_LEVEL_KEYS.iter().any(|key| content.starts_with(key)),
            (false, _) => indent > depth && (may_be_flat || !line.trim().starts_with('#')),
        };
        if !(belongs || is_wrapped) || content.starts_with("```") {
            break;
        }
        let end = at + indent + content.len();
        range.get_or_insert(at + indent..end).end = end;
    }
    let replacement = match reason {
        Reason::Annotation => PLACEHOLDER.into(),
        _ => format!("{PLACEHOLDER}: {PLACEHOLDER}"),
    };
    Some(Removal {
        range: range?,
        replacement,
        reason,
    })
}

/// Where the value starts, if a key ends at `at`.
fn value_start(text: &str, at: usize, separator: char) -> Option<usize> {
    let rest = text[at..].trim_start_matches(['\\', '"', '\'', '”', ' ']);
    let rest = rest.strip_prefix("\x1b[0m").unwrap_or(rest);
    let rest = rest.strip_prefix(separator)?;
    Some(text.len() - rest.trim_start_matches([' ', '\t', '\u{a0}']).len())
}

fn starts_word(text: &str, at: usize) -> bool {
    let before = &text[..at];
    let follows_colour = before
        .strip_suffix('m')
        .map(|code| code.trim_end_matches(|it: char| it.is_ascii_digit() || it == ';'))
        .is_some_and(|code| code.ends_with("\x1b["));
    // managedFields lists a Secret's keys under `f:data`, without their values.
    let is_joined = before.ends_with(|last: char| last.is_alphanumeric() || "_.:".contains(last));
    !is_joined || follows_colour || before.ends_with("\\n")
}

/// The quote that `text` starts with, and the backslashes that escape it.
pub fn opening_quote(text: &str) -> &str {
    let rest = text.trim_start_matches('\\');
    match rest.starts_with(['"', '\'']) {
        true => &text[..=text.len() - rest.len()],
        false => "",
    }
}

/// How far into `text` the string that `quote` opened ends: all of it, if it never does.
fn quoted_length(text: &str, quote: &str) -> usize {
    let (bytes, escapes) = (text.as_bytes(), quote.len() - 1);
    let mut at = 0;
    while let Some(gap) = text[at..].find(&quote[escapes..]) {
        at += gap;
        let before = bytes[..at].iter().rev();
        let backslashes = before.take_while(|&&byte| byte == b'\\').count();
        match bytes[at..] {
            [b'\'', b'\'', ..] => at += 2,
            [b'\'', ..] => return at,
            // Each level of escaping doubles the backslashes that belong to the value.
            _ if backslashes % (2 * quote.len()) == escapes => return at - escapes,
            _ => at += 1,
        }
    }
    text.len()
}

/// The length of the `{…}` that `text` starts with: all of it, if that is never closed.
fn braces(text: &str) -> usize {
    let (mut at, mut depth) = (0, 0_usize);
    while let Some(gap) = text[at..].find(['{', '}', '"', '\'', '\\']) {
        at += gap;
        let rest = &text[at..];
        let quote = opening_quote(rest);
        at += match rest.as_bytes()[0] {
            b'}' if depth == 1 => return at + 1,
            b'}' => {
                depth -= 1;
                1
            }
            b'{' => {
                depth += 1;
                1
            }
            _ if quote.is_empty() => rest.len() - rest.trim_start_matches('\\').len(),
            _ => (2 * quote.len() + quoted_length(&rest[quote.len()..], quote)).min(rest.len()),
        };
        while !text.is_char_boundary(at) {
            at += 1;
        }
    }
    text.len()
}

fn key_depth(text: &str, key: usize) -> usize {
    let before = text.as_bytes()[..key].iter().rev().take(LONGEST_MARGIN);
    let line = key - before.take_while(|&&byte| byte != b'\n').count();
    margin(text.get(line..key).unwrap_or_default())
}

fn margin(line: &str) -> usize {
    line.len() - line.trim_start_matches(MARGIN).len()
}

/// The lines from `start` on, each with its offset.
fn lines(text: &str, start: usize) -> impl Iterator<Item = (usize, &str)> {
    let rest = text.get(start..).unwrap_or_default();
    rest.split_inclusive('\n').scan(start, |next, line| {
        let at = std::mem::replace(next, *next + line.len());
        Some((at, line))
    })
}
