//! The editors, the verdict and its explanation.

use std::rc::Rc;

use yew::prelude::*;

use super::icon::icon;
use super::verdict::prose;
use super::widgets::button;
use super::{Dispatch, aria, notes, panes, path, resources, verdict};
use crate::state::{Action, State};
use crate::wording::script_warning;

pub fn workbench(state: &Rc<State>, dispatch: &Dispatch) -> Html {
    html! {
        <div class="workbench">
            {state.notice.as_ref().map(|text| notice(text, "Dismiss", || Action::Notify(None), dispatch))}
            {script_warning(state).map(|text| notice(&text, "Clear the script", || Action::ClearScript, dispatch))}
            {state.undoable().map(|(said, _)| done(said, dispatch))}
            <div class="editors">
                {panes::script(state, dispatch)}
                {panes::resource(state, dispatch)}
            </div>
            <div class="results" aria-busy={aria(!state.is_current())}>
                {resources::view(state, dispatch)}
                {verdict::view(state, dispatch)}
                {path::view(state, dispatch)}
                {notes::view(state, dispatch)}
            </div>
        </div>
    }
}

fn notice(text: &str, label: &str, action: fn() -> Action, dispatch: &Dispatch) -> Html {
    html! {
        <div class="notice warning" role="alert">
            {icon("warning")}
            <p>{text}</p>
            {button("", label, dispatch, action)}
        </div>
    }
}

fn done(said: &str, dispatch: &Dispatch) -> Html {
    html! {
        <div class="notice info done" aria-live="polite">
            {icon("info")}
            <p>{prose(said)}</p>
            {button("", "Undo", dispatch, || Action::Undo)}
        </div>
    }
}
