//! The editors, the verdict and its explanation.

use std::rc::Rc;

use yew::prelude::*;

use super::icon::icon;
use super::{Dispatch, aria, findings, inspector, on_click, panes, path, resources, verdict};
use crate::state::{Action, State};
use crate::wording::script_warning;

pub fn workbench(state: &Rc<State>, dispatch: &Dispatch) -> Html {
    html! {
        <div class="workbench">
            {state.notice.as_ref().map(|text| notice(text, "Dismiss", || Action::Notify(None), dispatch))}
            {script_warning(state).map(|text| notice(&text, "Clear the script", || Action::ClearScript, dispatch))}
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

fn notice(text: &str, button: &'static str, action: fn() -> Action, dispatch: &Dispatch) -> Html {
    html! {
        <div class="notice warning" role="alert">
            {icon("warning")}
            <p>{text}</p>
            <button onclick={on_click(dispatch, action)}>{button}</button>
        </div>
    }
}
