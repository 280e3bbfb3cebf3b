//! The page's words for what is in a report.

use healthtrace_report::{
    Check, Field, Operand, Origin, Outcome, Place, Reproduction, Resource, StateRow, Status,
    SuspicionKind, WhatIf,
};

use crate::catalog::Catalog;
use crate::examples::Example;
use crate::state::State;

/// A verdict in a word, and the name of its colour and icon.
pub fn verdict(resource: &Resource) -> (&'static str, &'static str) {
    match (resource.outcome, resource.status) {
        (Outcome::Unavailable, _) => ("Check not loaded", "unavailable"),
        (_, None) => ("No health check", "none"),
        (_, Some(given)) => status(given),
    }
}

pub fn status(status: Status) -> (&'static str, &'static str) {
    match status {
        Status::Empty => ("Empty status", "none"),
        Status::Healthy => ("Healthy", "healthy"),
        Status::Suspended => ("Suspended", "suspended"),
        Status::Progressing => ("Progressing", "progressing"),
        Status::Missing => ("Missing", "missing"),
        Status::Degraded => ("Degraded", "degraded"),
        Status::Unknown => ("Unknown", "unknown"),
    }
}

/// What a search did not reach. It never claims that no way exists.
pub fn not_found(search: &WhatIf) -> Option<String> {
    let statuses: Vec<_> = search.not_found.iter().map(|found| found.name()).collect();
    let goal = match (statuses.is_empty(), search.suggestions.is_empty()) {
        (true, false) => return None,
        (true, true) => "another status".into(),
        (false, _) => statuses.join(" or "),
    };
    Some(format!(
        "The search found no change that gives {goal}. There may still be one."
    ))
}

pub fn suspicion(kind: SuspicionKind) -> &'static str {
    match kind {
        SuspicionKind::Crash => "▲ crashes",
        SuspicionKind::InvalidResult => "▲ invalid",
        SuspicionKind::HealthyWithoutStatus => "▲ too early",
        SuspicionKind::HealthyWhileStale => "▲ stale",
        SuspicionKind::DependsOnOrder => "▲ order matters",
    }
}

/// How a row of the table differs from what it was.
pub fn change(before: Option<&StateRow>, after: &StateRow) -> String {
    match before.map(|row| verdict(&row.resource).0) {
        None => "new".into(),
        Some(word) if word == verdict(&after.resource).0 => "changed".into(),
        Some(word) => format!("was {word}"),
    }
}

/// What to know before posting a reproduction.
pub fn reproduction(found: &Reproduction) -> Vec<String> {
    let mut remarks = vec![String::from(match found.same_verdict {
        true => "This was run, and gives the same status, message and path.",
        false => {
            "This gives another verdict or path: they depend on a Secret's values, which were replaced."
        }
    })];
    if !found.sensitive.is_empty() {
        let paths = found.sensitive.join(", ");
        remarks.push(format!(
            "These had to stay, so read them before posting: {paths}."
        ));
    }
    remarks
}

/// Like `shop/tls`.
pub fn name(resource: &Resource) -> String {
    match resource.namespace.as_str() {
        "" => resource.name.clone(),
        namespace => format!("{namespace}/{}", resource.name),
    }
}

/// Which check ran, where it came from and what it replaced.
pub fn provenance(check: &Check, catalog: &Catalog) -> String {
    let in_ticket = check
        .location
        .as_ref()
        .filter(|at| at.place == Place::Input);
    let mut text = match (check.origin, in_ticket) {
        (Origin::Script, Some(at)) => format!("Judged by the script at line {}", at.line),
        _ => format!("Judged by {}", origin(check.origin, &check.key)),
    };
    if let (Origin::Bundled, Some(script)) = (check.origin, catalog.get(&check.key)) {
        match &script.tag {
            Some(tag) => text += &format!(", from GitHub at {tag}"),
            None => text += ", from this site's catalog",
        }
    }
    if let Some(replaced) = check.replaces.first() {
        text += &format!(", in place of {}", origin(replaced.origin, &replaced.key));
    }
    text
}

fn origin(origin: Origin, key: &str) -> String {
    match origin {
        Origin::PendingDeletion => "its deletionTimestamp".into(),
        Origin::Script => "your script".into(),
        Origin::Config => format!("the argocd-cm entry {key}"),
        Origin::Bundled => "Argo CD's bundled script".into(),
        Origin::BuiltIn => "Argo CD's built-in check".into(),
    }
}

/// Set when the script in the editor is likely to mislead about the verdict.
pub fn script_warning(state: &State) -> Option<String> {
    let (kind, check) = (&state.resource()?.kind, state.check()?);
    match check.origin {
        Origin::Config if !state.draft.script.is_empty() => {
            let mut checks = state.report.resources.iter().flat_map(|it| &it.check);
            let others = match checks.any(|check| check.origin == Origin::Script) {
                true => " It is judging other resources here, in place of their own checks.",
                false => "",
            };
            Some(format!(
                "Your script is not judging this {kind}: the pasted entry {} comes first. Edit \
                 that entry under Resource, or remove it.{others}",
                check.key
            ))
        }
        // A newcomer pastes over the example's resource, and takes the verdict for Argo CD's.
        Origin::Script if state.shows_check() && Example::is_left_over(&state.draft, kind) => Some(
            format!("The example's script is judging this {kind}, which it was not written for."),
        ),
        _ => None,
    }
}

pub fn operand_value(operand: &Operand) -> &str {
    let absent = if operand.skipped {
        "skipped"
    } else {
        "not reached"
    };
    operand.value.as_deref().unwrap_or(absent)
}

pub fn absence(field: &Field) -> String {
    format!("{} is missing", field.path)
}

/// An error without the `<string>:3: ` that it starts with, to be shown on that line.
pub fn without_position(error: &str) -> &str {
    let rest = error
        .strip_prefix("<string>:")
        .and_then(|rest| rest.split_once(": "));
    rest.map_or(error, |(_, cause)| cause)
}

/// Like `1 step` and `2 steps`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first line of a text, cut at `most` characters.
pub fn one_line(text: &str, most: usize) -> String {
    let line = text.lines().next().unwrap_or_default();
    match line.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.into(),
    }
}
