//! The page's words for what is in a report.

use healthtrace_report::{Check, Field, Operand, Origin, Outcome, Resource, Status};

use crate::catalog::Catalog;
use crate::examples::Example;
use crate::state::State;

/// A verdict in a word, and the name of its colour and icon.
pub fn verdict(resource: &Resource) -> (&'static str, &'static str) {
    match (resource.outcome, resource.status) {
        (Outcome::Unavailable, _) => ("Check not loaded", "unavailable"),
        (_, None) => ("No health check", "none"),
        (_, Some(Status::Empty)) => ("Empty status", "none"),
        (_, Some(Status::Healthy)) => ("Healthy", "healthy"),
        (_, Some(Status::Suspended)) => ("Suspended", "suspended"),
        (_, Some(Status::Progressing)) => ("Progressing", "progressing"),
        (_, Some(Status::Missing)) => ("Missing", "missing"),
        (_, Some(Status::Degraded)) => ("Degraded", "degraded"),
        (_, Some(Status::Unknown)) => ("Unknown", "unknown"),
    }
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
    let mut text = format!("Judged by {}", origin(check.origin, &check.key));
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
        Origin::Config if !state.draft.script.is_empty() => Some(format!(
            "Your script is not judging this {kind}: the pasted entry {} comes first. Edit that \
             entry, or remove it.",
            check.key
        )),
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
