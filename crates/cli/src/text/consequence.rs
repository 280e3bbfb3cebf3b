//! What verdicts lead to, and what other scripts would have made of a resource.

use healthtrace_report::{Application, Candidate, LeftOutReason, Resource, SyncEffect};

use super::page::{BOLD, DIM, PLAIN, Page, YELLOW};
use super::place;
use super::resource::{label, status};

const MOST_NAMES: usize = 5;

/// That an ordinary resource lets a sync go on is not worth a line.
pub fn sync(page: &mut Page, resource: &Resource) {
    let step = resource.sync.as_ref();
    if let Some(step) = step.filter(|it| it.effect != SyncEffect::Succeeds || !it.hooks.is_empty())
    {
        label(page, "Sync")
            .put_lines(PLAIN, &step.sentence())
            .end_line();
    }
}

pub fn candidates(page: &mut Page, candidates: &[Candidate]) {
    for (number, candidate) in (1..).zip(candidates) {
        let note = if number == candidates.len() {
            " (used)"
        } else {
            ""
        };
        label(page, if number == 1 { "Scripts" } else { "" })
            .put(PLAIN, format!("{}{note}", place(&candidate.location)))
            .tab_to(0);
        status(page, candidate.status, &candidate.message).end_line();
    }
}

pub fn application(
    page: &mut Page,
    application: &Application,
    resources: &[Resource],
    tally: &str,
) {
    page.put(BOLD, "Application  ");
    match application.uncertain {
        true => page.put(YELLOW.bold(), format!("○ {}", application.headline())),
        false => status(page, application.status, ""),
    };
    page.put(PLAIN, format!("  {tally}")).end_line();
    label(page, "Why")
        .put_lines(PLAIN, &application.why)
        .end_line();
    for reason in LeftOutReason::ALL {
        let names = application.names_left_out(reason, resources, MOST_NAMES, str::to_owned);
        if !names.is_empty() {
            label(page, "Left out").put(DIM, format!("{}: ", reason.describe()));
            page.put_lines(PLAIN, &names).end_line();
        }
    }
}
