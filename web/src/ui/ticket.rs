//! Triage: what a paste was taken for, and what its verdicts add up to.

use healthtrace_report::{Candidate, LeftOutReason, Part, Place, Treatment};
use yew::prelude::*;

use super::icon::icon;
use super::verdict::prose;
use super::widgets::{button, heading, list, paragraph, span};
use super::{Dispatch, host, session};
use crate::catalog::Catalog;
use crate::state::{Action, Draft, Focus, Misplaced, State};
use crate::wording;

const MOST_PARTS: usize = 200;
const MOST_NAMES: usize = 3;

/// What to do with a text in place of making it the script, if it is no script.
pub async fn relocation(text: &str) -> Option<Action> {
    let engine = host::Engine::new();
    let answer = session::ask(&engine, &Draft::new("", text, false), &Catalog::default()).await;
    engine.close();
    Some(Action::Relocate(
        Misplaced::of(&answer.ok()??)?,
        text.into(),
    ))
}

pub fn application(state: &State) -> Option<Html> {
    let application = state.report.application.as_ref()?;
    let tone = match application.uncertain {
        true => "unavailable",
        false => wording::status(application.status).1,
    };
    let mut lines = vec![paragraph("", prose(&application.why))];
    for reason in LeftOutReason::ALL {
        let resources = &state.report.resources;
        let names = application.names_left_out(reason, resources, MOST_NAMES, str::to_owned);
        if !names.is_empty() {
            let line = format!("Not counted ({}): {names}", reason.describe());
            lines.push(paragraph("aside", line.into()));
        }
    }
    Some(html! {
        <section class={classes!("application", tone)} aria-label="Application" tabindex="0">
            <h2>{icon(tone)}{"Application "}{span("word", &application.headline())}</h2>
            {for lines}
        </section>
    })
}

/// The verdict under each of several scripts for one kind.
pub fn candidates(state: &State) -> Option<Html> {
    let candidates = &state.resource()?.candidates;
    let last = candidates.len().checked_sub(1)?;
    let card = |(index, candidate): (usize, &Candidate)| {
        let (word, tone) = wording::status(candidate.status);
        let mut source = match candidate.location.place {
            Place::Script => "Your script".to_owned(),
            _ => format!("Script at line {}", candidate.location.line),
        };
        if index == last {
            source += ", in use";
        }
        html! {
            <li class={tone}>
                {paragraph("aside", source.into())}
                {icon(tone)}{span("word", word)}
                {paragraph("", wording::one_line(&candidate.message, 120).into())}
            </li>
        }
    };
    Some(html! {
        <section class="candidates" aria-label="Scripts side by side">
            {heading(&format!("{} scripts for this kind", candidates.len()), Html::default())}
            {list(candidates.iter().enumerate().map(card).collect())}
        </section>
    })
}

pub fn parts(state: &State, dispatch: &Dispatch) -> Html {
    let parts = &state.report.parts;
    let entry = |(index, part): (usize, &Part)| {
        let lines = match (part.location.line, part.last_line) {
            (first, last) if first == last => format!("Line {first}"),
            (first, last) => format!("Lines {first}–{last}"),
        };
        let tone = match part.treatment {
            Treatment::Used => "held",
            Treatment::Repaired => "warning",
            Treatment::Ignored => "none",
        };
        html! {
            <li class={tone}>
                {icon(tone)}
                {button("link", &lines, dispatch, move || Action::Focus(Focus::Part(index)))}
                {span("", part.kind.describe())}
                {span("word", part.treatment.name())}
            </li>
        }
    };
    let left_off = parts.len().saturating_sub(MOST_PARTS);
    html! {
        <section class="parts" aria-label="Parts of the ticket">
            {list(parts.iter().enumerate().take(MOST_PARTS).map(entry).collect())}
            {(left_off > 0).then(|| paragraph("empty", format!("And {left_off} more.").into()))}
        </section>
    }
}
