//! One resource: its name, its verdict and where the check came from.

use healthtrace_report::{Check, Origin, Outcome, Resource, Status};

use super::page::{BLUE, BOLD, DIM, GREEN, MAGENTA, PLAIN, Page, RED, YELLOW, shorten};
use super::{consequence, path, place};

/// Where the text after a label starts.
const VALUE_COLUMN: usize = 12;
const MESSAGE_CHARS: usize = 4000;

pub fn heading(page: &mut Page, resource: &Resource) {
    page.put(BOLD, &resource.kind).put(PLAIN, " ");
    if !resource.namespace.is_empty() {
        page.put(BOLD, format!("{}/", resource.namespace));
    }
    page.put(BOLD, &resource.name).tab_to(0);
    page.put(DIM, place(&resource.location)).end_line();
}

pub fn verdict(page: &mut Page, resource: &Resource) {
    let message = resource.message.as_deref().unwrap_or_default();
    match resource.status {
        Some(health) => status(page, health, message),
        None => badge(page, resource),
    }
    .end_line();
}

/// The verdict without its message.
pub fn badge<'a>(page: &'a mut Page, resource: &Resource) -> &'a mut Page {
    match (resource.outcome, resource.status) {
        (_, Some(health)) => status(page, health, ""),
        (Outcome::Unavailable, None) => page.put(YELLOW.bold(), "○ Unavailable"),
        (_, None) => page.put(BOLD, "○ No check"),
    }
}

pub fn status<'a>(page: &'a mut Page, status: Status, message: &str) -> &'a mut Page {
    let (colour, name) = match status {
        Status::Empty => (PLAIN, "Empty status"),
        Status::Healthy => (GREEN, status.name()),
        Status::Progressing => (BLUE, status.name()),
        Status::Suspended => (MAGENTA, status.name()),
        Status::Missing | Status::Unknown => (YELLOW, status.name()),
        Status::Degraded => (RED, status.name()),
    };
    page.put(colour.bold(), format!("● {name}"));
    if !message.is_empty() {
        page.tab_to(0)
            .put_lines(PLAIN, &shorten(message, MESSAGE_CHARS));
    }
    page
}

pub fn label<'a>(page: &'a mut Page, name: &str) -> &'a mut Page {
    page.pad_to(2).put(DIM, name).tab_to(VALUE_COLUMN)
}

/// Everything behind the verdict.
pub fn explanation(page: &mut Page, resource: &Resource, catalog: Option<&str>) {
    if !resource.why.is_empty() {
        label(page, "Why")
            .put_lines(PLAIN, &resource.why)
            .end_line();
    }
    consequence::sync(page, resource);
    let Some(check) = &resource.check else {
        return;
    };
    if check.origin != Origin::PendingDeletion {
        label(page, "Check")
            .put(PLAIN, describe(check, catalog))
            .end_line();
    }
    for (index, replaced) in check.replaces.iter().enumerate() {
        label(page, if index == 0 { "Replaces" } else { "" });
        page.put(PLAIN, name(replaced.origin, &replaced.key))
            .end_line();
    }
    consequence::candidates(page, &resource.candidates);
    if let Some(source) = &check.source {
        path::steps(page, &resource.path, source);
        if !resource.path.is_empty() {
            path::unreached(page, &resource.lines.unreached, source);
        }
    }
}

fn describe(check: &Check, catalog: Option<&str>) -> String {
    let name = name(check.origin, &check.key);
    let libraries = if check.open_libs { "on" } else { "off" };
    match (&check.location, catalog) {
        (Some(location), _) => format!("{name} at {}, useOpenLibs {libraries}", place(location)),
        (None, Some(catalog)) if check.origin == Origin::Bundled => format!("{name} in {catalog}"),
        (None, _) => name,
    }
}

fn name(origin: Origin, key: &str) -> String {
    match origin {
        Origin::PendingDeletion => "pending deletion".to_owned(),
        Origin::Script => "the script".to_owned(),
        Origin::Config => format!("the argocd-cm entry {key}"),
        Origin::Bundled => format!("Argo CD's bundled script {key}"),
        Origin::BuiltIn => format!("Argo CD's built-in check for {key}"),
    }
}
