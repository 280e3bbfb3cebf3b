//! The resources of an input that holds several, worst first.

use std::rc::Rc;

use yew::prelude::*;

use super::icon::icon;
use super::list::List;
use super::{Dispatch, aria, on_click, ticket};
use crate::state::{Action, Move, State};
use crate::wording;

pub fn view(state: &Rc<State>, dispatch: &Dispatch) -> Html {
    let count = state.ranking.len();
    if count < 2 {
        return Html::default();
    }
    let active = state
        .ranking
        .iter()
        .position(|&index| index == state.chosen);
    let row = {
        let (state, dispatch) = (state.clone(), dispatch.clone());
        move |rank| row(&state, rank, &dispatch)
    };
    let (ranking, dispatch) = (state.ranking.clone(), dispatch.clone());
    let onmove = move |direction| {
        if let (Move::By(rows), Some(rank)) = (direction, active) {
            let rank = rank.saturating_add_signed(rows).min(count - 1);
            dispatch.emit(Action::ChooseResource(ranking[rank]));
        }
    };
    html! {
        <section class="resources">
            <div class="heading">
                <h2>{wording::count(count, "resource")}</h2>
                <span class="aside">{"worst first"}</span>
            </div>
            <List name="resource" role="listbox" label="Verdicts, worst first"
                {count} {active} reveal={active} {row} {onmove} />
            {ticket::application(state)}
        </section>
    }
}

fn row(state: &State, rank: usize, dispatch: &Dispatch) -> Html {
    let index = state.ranking[rank];
    let resource = &state.report.resources[index];
    let (word, tone) = wording::verdict(resource);
    html! {
        <div class={classes!("row", tone)} id={format!("resource-{rank}")} role="option"
            aria-selected={aria(index == state.chosen)}
            aria-posinset={(rank + 1).to_string()} aria-setsize={state.ranking.len().to_string()}
            title={format!("{} {}", resource.kind, wording::name(resource))}
            onclick={on_click(dispatch, move || Action::ChooseResource(index))}>
            {icon(tone)}
            <span class="label">{&resource.kind}{" "}<span class="aside">{&resource.name}</span></span>
            <span class="word">{word}</span>
        </div>
    }
}
