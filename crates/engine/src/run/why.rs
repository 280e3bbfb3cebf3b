//! The one sentence that says why a run ended as it did.

use healthtrace_lua::{Ending, Returned};
use healthtrace_report::{Field, Operand, Status, Step, StepKind};

use super::{Verdict, show};

/// The sentence names the latest fields that decided, and counts the rest.
const NAMED_FIELDS: usize = 4;
const MOST_SOUGHT: usize = 2;
const VALUE_CHARS: usize = 48;

pub fn sentence(ending: &Ending, verdict: &Verdict, path: &[Step], fields: &[Field]) -> String {
    let Some(last) = path.last() else {
        return String::new();
    };
    let effect = match ending {
        Ending::Returned(returned) => result(returned, verdict.status, last, path),
        Ending::Failed(_) => failure(last),
        Ending::Limit(limit) => {
            return format!("The script reached {limit} on line {}.", last.line);
        }
        Ending::Unsupported => {
            return format!(
                "Line {} calls a function that healthtrace does not imitate.",
                last.line
            );
        }
    };
    match facts(fields, path) {
        Some(facts) => format!("{facts}, so {effect}."),
        None => format!("{}{}.", effect[..1].to_ascii_uppercase(), &effect[1..]),
    }
}

fn result(returned: &Returned, status: Status, last: &Step, path: &[Step]) -> String {
    let line = last.line;
    let what = match returned {
        Returned::Nothing if last.span.range().is_empty() => {
            return "the script ended without a return".into();
        }
        Returned::Nothing => "nothing".into(),
        Returned::List => "a table with no status".into(),
        Returned::Mistyped { key, found } => format!(
            "a {} that is a {found}, which Argo CD discards along with the rest",
            key.name()
        ),
        Returned::Fields { status: None, .. } => {
            "a table with no status, which Argo CD calls invalid".into()
        }
        Returned::Fields {
            status: Some(name), ..
        } if name != status.name() => {
            format!(
                "the status {}, which is not one of Argo CD's six",
                show::quoted(name, true)
            )
        }
        Returned::Fields { .. } => {
            let is_setting = |step: &&Step| {
                step.decided
                    && step.kind == StepKind::Assignment
                    && step.operands.iter().all(|value| value.literal)
            };
            match path
                .iter()
                .rfind(is_setting)
                .filter(|setting| !last.span.range().contains(&(setting.span.start as usize)))
            {
                Some(setting) if setting.line != line => {
                    format!("{status} (set on line {})", setting.line)
                }
                _ => status.to_string(),
            }
        }
    };
    format!("line {line} returned {what}")
}

fn failure(last: &Step) -> String {
    let line = last.line;
    match last
        .operands
        .first()
        .filter(|culprit| culprit.field.is_none() && !culprit.literal && culprit.span != last.span)
    {
        Some(culprit) => format!(
            "line {line} failed on {}, which is {}",
            culprit.text,
            culprit.value.as_deref().unwrap_or("nil")
        ),
        None => format!("line {line} failed"),
    }
}

/// Such as `status.conditions[1] has type "Ready" and status "False"`.
fn facts(fields: &[Field], path: &[Step]) -> Option<String> {
    let decided: Vec<_> = fields.iter().filter(|field| field.decided).collect();
    let is_innermost = |field: &&Field| {
        let mut later = decided.iter().rev().take(2 * NAMED_FIELDS);
        !later.any(|other| {
            other
                .path
                .strip_prefix(&field.path)
                .is_some_and(|rest| rest.starts_with(['.', '[']))
        })
    };
    let decided: Vec<_> = decided.iter().copied().filter(is_innermost).collect();
    let (others, named) = decided.split_at(decided.len().saturating_sub(NAMED_FIELDS));
    let same_parent = |a: &&Field, b: &&Field| {
        !a.missing
            && !b.missing
            && split(a)
                .is_some_and(|(parent, _)| Some(parent) == split(b).map(|(parent, _)| parent))
    };
    let mut clauses: Vec<_> = named.chunk_by(same_parent).map(clause).collect();
    if let (Some([field]), Some(last)) =
        (named.chunk_by(same_parent).next_back(), clauses.last_mut())
    {
        last.extend(sought(field, path));
    }
    let more = match others.len() {
        0 => String::new(),
        1 => " (after 1 other field)".into(),
        count => format!(" (after {count} other fields)"),
    };
    (!clauses.is_empty()).then(|| listed(&clauses, ", and ") + &more)
}

/// `, not "Ready"`, where a field mattered only for what it is not. Without this, the value that
/// it has would pass for the cause.
fn sought(field: &Field, path: &[Step]) -> Option<String> {
    let tests = path
        .iter()
        .filter(|step| step.decided && step.result.is_some());
    let mut pending: Vec<(&str, &[Operand])> =
        tests.map(|it| (&*it.text, &it.operands[..])).collect();
    let mut values = Vec::new();
    while let Some((text, operands)) = pending.pop() {
        let is_field = |it: &Operand| it.field.as_ref().is_some_and(|it| it.path == field.path);
        match operands {
            [left, right]
                if is_field(left)
                    && right.literal
                    && (text.contains("==") || text.contains("~=")) =>
            {
                values.extend(
                    right
                        .value
                        .as_deref()
                        .filter(|it| *it != "nil" && !values.contains(it)),
                );
            }
            _ if operands.iter().any(is_field) => return None,
            _ => pending.extend(operands.iter().map(|it| (&*it.text, &it.operands[..]))),
        }
        if values.len() > MOST_SOUGHT || values.contains(&&*field.value) {
            return None;
        }
    }
    values.reverse();
    let is_short = values.iter().all(|value| value.len() <= VALUE_CHARS);
    (is_short && !values.is_empty() && !field.missing)
        .then(|| format!(", not {}", values.join(" or ")))
}

fn clause(siblings: &[&Field]) -> String {
    let value = |field: &Field| match show::shortened(&field.value, VALUE_CHARS) {
        value if value.ends_with('…') => value + "\"",
        value if value.starts_with("list") || value.starts_with("table") => format!("a {value}"),
        value if value == "{}" => "empty".into(),
        value => value,
    };
    match siblings {
        [field] if field.missing => format!("{} is missing", field.path),
        [field] => format!("{} is {}", field.path, value(field)),
        _ => {
            let parts = siblings
                .iter()
                .filter_map(|field| Some(format!("{} {}", split(field)?.1, value(field))));
            let parent = siblings
                .first()
                .and_then(|field| split(field))
                .unwrap_or_default()
                .0;
            format!(
                "{parent} has {}",
                listed(&parts.collect::<Vec<_>>(), " and ")
            )
        }
    }
}

/// The parent's path and the field's name, if the name is a plain one.
fn split(field: &Field) -> Option<(&str, &str)> {
    field
        .path
        .rsplit_once('.')
        .filter(|_| !field.path.ends_with(']'))
}

fn listed(parts: &[String], before_last: &str) -> String {
    match parts.split_last() {
        Some((last, earlier)) if !earlier.is_empty() => earlier.join(", ") + before_last + last,
        _ => parts.concat(),
    }
}
