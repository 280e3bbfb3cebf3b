//! The editors, the verdict and its explanation.

use std::rc::Rc;

use yew::prelude::*;

use super::icon::icon;
use super::{Dispatch, aria, findings, inspector, on_click, panes, path, resources, verdict};
use crate::examples::Example;
use crate::state::{Action, State};

pub fn workbench(state: &Rc<State>, dispatch: &Dispatch) -> Html {
    html! {
        <div class="workbench">
            {state.notice.as_ref().map(|text| notice(text, "Dismiss", || Action::Notify(None), dispatch))}
            {left_over_script(state, dispatch)}
            <div class="editors">
                {panes::script(state, dispatch)}
                {panes::resource(state, dispatch)}
            </div>
            <div class="results" aria-busy={aria(!state.is_current())}>
                {resources::view(state, dispatch)}
                {verdict::view(state, dispatch)}
                {path::view(state, dispatch)}
                <div class="notes">
                    {inspector::view(state, dispatch)}
                    {findings::view(state, dispatch)}
                </div>
            </div>
        </div>
    }
}

/// A newcomer pastes a resource over the example's, and would take the verdict for Argo CD's.
fn left_over_script(state: &State, dispatch: &Dispatch) -> Option<Html> {
    let kind = &state.resource().filter(|_| state.shows_check())?.kind;
    Example::left_over(&state.draft, kind)?;
    let text =
        format!("The example's script is judging this {kind}, which it was not written for.");
    Some(notice(
        &text,
        "Clear the script",
        || Action::ClearScript,
        dispatch,
    ))
}

fn notice(text: &str, button: &'static str, action: fn() -> Action, dispatch: &Dispatch) -> Html {
    html! {
        <div class="notice warning" role="alert">
            {icon("warning")}
            <p>{text}</p>
            <button onclick={on_click(dispatch, action)}>{button}</button>
        </div>
    }
}
