//! The editors, the verdict and its explanation.

use std::rc::Rc;

use yew::prelude::*;

use super::icon::icon;
use super::verdict::prose;
use super::widgets::{block, button, paragraph};
use super::{Dispatch, aria, notes, panes, path, resources, verdict};
use crate::state::{Action, State};
use crate::wording::script_warning;

pub fn workbench(state: &Rc<State>, dispatch: &Dispatch) -> Html {
    html! {
        <div class="workbench">
            {state.notice.as_ref().map(|text| notice(text, "Dismiss", || Action::Notify(None), dispatch))}
            {script_warning(state).map(|text| notice(&text, "Clear the script", || Action::ClearScript, dispatch))}
            {state.undoable().map(|(said, _)| done(said, dispatch))}
            {state.notable_clock().map(|time| clock(time, dispatch))}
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

fn clock(seconds: i64, dispatch: &Dispatch) -> Html {
    let time = js_sys::Date::new(&(seconds as f64 * 1000.0).into()).to_iso_string();
    let time = String::from(time.replace(".000", ""));
    let text = format!("The clock is stopped at {time}, when this was shared.");
    let start = button("", "Use the current time", dispatch, || Action::StartClock);
    let parts = vec![icon("info"), paragraph("", text.into()), start];
    block("notice info done clock", parts)
}
