//! The editors, the verdict and its explanation.

use std::rc::Rc;

use yew::prelude::*;

use super::icon::icon;
use super::{Dispatch, aria, findings, inspector, on_click, panes, path, resources, verdict};
use crate::state::{Action, State};

pub fn workbench(state: &Rc<State>, dispatch: &Dispatch) -> Html {
    html! {
        <div class="workbench">
            {notice(state, dispatch)}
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

fn notice(state: &State, dispatch: &Dispatch) -> Html {
    let Some(notice) = &state.notice else {
        return Html::default();
    };
    html! {
        <div class="notice warning" role="alert">
            {icon("warning")}
            <p>{notice}</p>
            <button class="quiet" onclick={on_click(dispatch, || Action::Notify(None))}>{"Dismiss"}</button>
        </div>
    }
}
