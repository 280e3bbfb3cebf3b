//! The report as people read it in a terminal.

mod consequence;
mod finding;
mod operands;
mod page;
mod path;
mod resource;
mod summary;
mod what_if;

pub use finding::{Texts, finding};
use healthtrace_report::{Finding, Location, Outcome, Part, PartKind, Report, Resource, Status};
pub use page::{BOLD, DIM, GREEN, PLAIN, Page, RED, YELLOW, escape, is_unsafe, shorten, width};
use resource::heading;
pub use resource::{explanation, label, status, verdict};
pub use summary::summary;

/// Each resource with its findings, then the findings about the input, then the Application.
pub fn report(page: &mut Page, report: &Report, texts: &Texts) {
    let mut by_resource: Vec<Vec<&Finding>> = vec![Vec::new(); report.resources.len()];
    let mut general = Vec::new();
    for found in &report.findings {
        let list = found.resource.and_then(|index| by_resource.get_mut(index));
        list.unwrap_or(&mut general).push(found);
    }

    parts(page, &report.parts);
    for (resource, findings) in report.resources.iter().zip(by_resource) {
        assessment(
            page,
            resource,
            findings.into_iter(),
            texts,
            report.catalog.as_deref(),
        );
    }
    for found in general {
        finding(page.gap(), found, texts, None);
    }
    application(page, report);
}

/// One resource in full.
pub fn assessment<'a>(
    page: &mut Page,
    resource: &Resource,
    findings: impl Iterator<Item = &'a Finding>,
    texts: &Texts,
    catalog: Option<&str>,
) {
    heading(page.gap(), resource);
    verdict(page, resource);
    explanation(page, resource, catalog);
    what_if::what_if(page, resource);
    for found in findings {
        finding(page.gap(), found, texts, Some(resource));
    }
}

fn application(page: &mut Page, report: &Report) {
    if let Some(application) = report
        .application
        .as_ref()
        .filter(|_| report.resources.len() > 1)
    {
        consequence::application(page.gap(), application, &report.resources, &tally(report));
    }
}

/// The Markdown reply to a ticket, never coloured or wrapped.
pub fn reply(report: &Report) -> Page {
    let mut page = Page::new(false, None);
    for line in healthtrace_report::markdown(report).lines() {
        page.put(PLAIN, line).end_line();
    }
    page
}

/// What a ticket's stretches were taken for. Its prose needs no mention.
fn parts(page: &mut Page, parts: &[Part]) {
    const MOST_SHOWN: usize = 20;
    let mut parts = parts.iter().filter(|part| part.kind != PartKind::Text);
    for part in parts.by_ref().take(MOST_SHOWN) {
        let (treatment, kind) = (part.treatment.name(), part.kind.describe());
        let lines = format!("{}-{}", place(&part.location), part.last_line);
        page.put(page::DIM, format!("{treatment:9}{kind} at {lines}"))
            .end_line();
    }
    let more = parts.count();
    if more > 0 {
        page.put(page::DIM, format!("and {more} more parts"))
            .end_line();
    }
}

/// Like `3 resources: 1 Degraded, 2 Healthy`, worst first.
fn tally(report: &Report) -> String {
    let resources = || report.resources.iter();
    let statuses = Status::VALID
        .into_iter()
        .rev()
        .chain([Status::Empty])
        .map(|status| {
            let count = resources().filter(|resource| resource.status == Some(status));
            let name = if status == Status::Empty {
                "with an empty status"
            } else {
                status.name()
            };
            (count.count(), name)
        });
    let outcomes = [
        (Outcome::NoCheck, "with no check"),
        (Outcome::Unavailable, "unavailable and left out"),
    ];
    let outcomes = outcomes.map(|(outcome, name)| {
        (
            resources()
                .filter(|resource| resource.outcome == outcome)
                .count(),
            name,
        )
    });
    let counts = statuses.chain(outcomes).filter(|(count, _)| *count > 0);
    let counts: Vec<_> = counts
        .map(|(count, name)| format!("{count} {name}"))
        .collect();
    format!(
        "{} resources: {}",
        report.resources.len(),
        counts.join(", ")
    )
}

/// `file:line`, which terminals and editors can follow.
fn place(location: &Location) -> String {
    match location.file.as_str() {
        "" => format!("script line {}", location.line),
        file => format!("{file}:{}", location.line),
    }
}

/// Like `1 file` or `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
