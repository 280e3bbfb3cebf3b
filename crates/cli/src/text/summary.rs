//! Many resources: a table, worst first, and a few findings of each kind.

use std::cmp::Reverse;
use std::collections::HashMap;

use healthtrace_report::{Finding, Outcome, Report, Resource, Status};

use super::page::{BOLD, DIM, PLAIN, Page, shorten, width};
use super::{Texts, finding, resource};

/// Longer kinds and names push their own row to the right, rather than all of them.
const WIDEST_KIND: usize = 30;
const WIDEST_NAME: usize = 56;
const STATUS_WIDTH: usize = 14;
const MESSAGE_CHARS: usize = 120;
const FINDINGS_PER_CODE: usize = 3;

pub fn summary(page: &mut Page, report: &Report, texts: &Texts) {
    super::parts(page, &report.parts);
    table(page.gap(), &report.resources);
    findings(page, report, texts);
    super::application(page, report);
}

fn table(page: &mut Page, resources: &[Resource]) {
    let mut rows: Vec<_> = resources.iter().map(|it| (it, full_name(it))).collect();
    rows.sort_by_key(|(resource, _)| Reverse(rank(resource)));
    let kinds = rows.iter().map(|(resource, _)| width(&resource.kind));
    let kind_width = kinds.filter(|&width| width <= WIDEST_KIND).max();
    let names = rows.iter().map(|(_, name)| width(name));
    let name_width = names.filter(|&width| width <= WIDEST_NAME).max();
    let kind_column = STATUS_WIDTH + 2;
    let name_column = kind_column + kind_width.unwrap_or_default().max("KIND".len()) + 2;
    let message_column = name_column + name_width.unwrap_or_default().max("NAME".len()) + 2;

    page.put(DIM, "STATUS").tab_to(kind_column);
    page.put(DIM, "KIND").tab_to(name_column);
    page.put(DIM, "NAME").tab_to(message_column);
    page.put(DIM, "MESSAGE").end_line();
    for (resource, name) in rows {
        resource::badge(page, resource).tab_to(kind_column);
        page.put(PLAIN, &resource.kind).tab_to(name_column);
        page.put(PLAIN, name).tab_to(message_column);
        let message = resource.message.as_deref().unwrap_or_default();
        let message = Vec::from_iter(message.split_whitespace()).join(" ");
        page.put(PLAIN, shorten(&message, MESSAGE_CHARS)).end_line();
    }
}

/// An unavailable verdict could be anything, so it stands between the good and the bad.
fn rank(resource: &Resource) -> (Option<Status>, bool) {
    match resource.outcome {
        Outcome::Unavailable => (Some(Status::Healthy), true),
        outcome => (resource.status, outcome == Outcome::Error),
    }
}

fn full_name(resource: &Resource) -> String {
    match &*resource.namespace {
        "" => resource.name.clone(),
        namespace => format!("{namespace}/{}", resource.name),
    }
}

/// All that are about the input, since each is something that was not checked.
fn findings(page: &mut Page, report: &Report, texts: &Texts) {
    let mut sorted: Vec<&Finding> = report.findings.iter().collect();
    sorted.sort_by_key(|found| (found.resource.is_none(), found.severity, &found.code));
    let mut counts: HashMap<&str, usize> = HashMap::new();
    let mut left_out = 0;
    for found in sorted {
        let resource = found.resource.and_then(|index| report.resources.get(index));
        if let Some(resource) = resource {
            let count = counts.entry(&found.code).or_default();
            *count += 1;
            if *count > FINDINGS_PER_CODE {
                left_out += 1;
                continue;
            }
            page.gap().put(BOLD, resource.title()).end_line();
        } else {
            page.gap();
        }
        finding(page, found, texts, resource);
    }
    if left_out > 0 {
        let note = format!("Findings like these that are left out: {left_out}. --paths shows all.");
        page.gap().put(DIM, note).end_line();
    }
}
