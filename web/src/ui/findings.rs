//! What is worth knowing beside the verdict.

use healthtrace_report::{Finding, Severity};
use yew::prelude::*;

use super::icon::icon;
use super::verdict::prose;
use super::widgets::{heading, span};
use super::{Dispatch, on_click};
use crate::marks;
use crate::state::{Action, Focus, Pane, State};

const MOST_FINDINGS: usize = 100;

pub fn view(state: &State, dispatch: &Dispatch) -> Html {
    let findings = state.findings();
    let shown = findings.iter().take(MOST_FINDINGS);
    let count = match findings.len() {
        0 => String::new(),
        count @ ..=MOST_FINDINGS => count.to_string(),
        count => format!("the first {MOST_FINDINGS} of {count}"),
    };
    html! {
        <section class="findings" aria-label="Findings" tabindex="0">
            // On the full page, the tab is the heading.
            if state.tools.is_none() || findings.len() > MOST_FINDINGS {
                {heading("Findings", span("aside", &count))}
            }
            if findings.is_empty() {
                <p class="empty">{"Nothing to point out."}</p>
            } else {
                <ul>{for shown.map(|&(index, found)| finding(state, index, found, dispatch))}</ul>
            }
        </section>
    }
}

fn finding(state: &State, index: usize, finding: &Finding, dispatch: &Dispatch) -> Html {
    let (tone, word) = match finding.severity {
        Severity::Error => ("error", "Error"),
        Severity::Warning => ("warning", "Warning"),
        Severity::Info => ("info", "Note"),
    };
    let places = [(Pane::Script, "script"), (Pane::Resource, "resource")].map(|(pane, name)| {
        let line = marks::locations(state, finding, pane).first()?.line;
        let onclick = on_click(dispatch, move || Action::Focus(Focus::Finding(index)));
        Some(html! { <button class="link" {onclick}>{format!("{name} line {line}")}</button> })
    });
    html! {
        <li class={tone}>
            {icon(tone)}
            <div>
                <p>{prose(&finding.message)}</p>
                {finding.hint.as_deref().map(|hint| html! { <p class="hint">{prose(hint)}</p> })}
                <p class="about"><span>{format!("{word}: {}", finding.code)}</span>{for places.into_iter().flatten()}</p>
            </div>
        </li>
    }
}
