//! The Examples menu, and the switch between the states of one example.

use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, Node};
use yew::prelude::*;

use super::icon::icon;
use super::{Dispatch, aria, on_click};
use crate::examples::{EXAMPLES, Example};
use crate::state::{Action, Draft, Pane};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub dispatch: Dispatch,
}

#[component]
pub fn ExamplesMenu(Props { dispatch }: &Props) -> Html {
    let open = use_state(|| false);
    let (menu, button) = (use_node_ref(), use_node_ref());
    let close = {
        let (open, button) = (open.clone(), button.clone());
        move || {
            open.set(false);
            button.cast::<HtmlElement>().map(|button| button.focus());
        }
    };
    let entry = |title: &'static str, lesson: &'static str, example: Option<&'static Example>| {
        let (close, dispatch) = (close.clone(), dispatch.clone());
        let onclick = move |_| {
            close();
            dispatch.emit(Action::Load(
                example.map(Example::draft).unwrap_or_default(),
            ));
        };
        html! { <li><button {onclick}><strong>{title}</strong><span>{lesson}</span></button></li> }
    };
    let entries = open.then(|| {
        let examples = EXAMPLES
            .iter()
            .map(|found| entry(found.title, found.lesson, Some(found)));
        let blank = entry(
            "Start empty",
            "Clears both editors. Undo brings each text back.",
            None,
        );
        html! { <ul>{for examples.chain([blank])}</ul> }
    });
    let onfocusout = {
        let (open, menu) = (open.clone(), menu.clone());
        move |event: FocusEvent| {
            let next = event.related_target().map(JsCast::unchecked_into::<Node>);
            if !menu.get().is_some_and(|menu| menu.contains(next.as_ref())) {
                open.set(false);
            }
        }
    };
    let onkeydown = move |event: KeyboardEvent| {
        if event.key() == "Escape" {
            close();
        }
    };
    let expanded = aria(*open);
    // Safari gives no focus to a clicked button, so the menu itself takes it.
    html! {
        <div class="menu" ref={menu} tabindex="-1" {onfocusout} {onkeydown}>
            <button ref={button} aria-expanded={expanded} onclick={move |_| open.set(!*open)}>
                {"Examples"}{icon("down")}
            </button>
            {entries}
        </div>
    }
}

pub fn state_switch(draft: &Draft, dispatch: &Dispatch) -> Option<Html> {
    let example = Example::behind(draft).filter(|example| example.states.len() > 1)?;
    let buttons = example.states.iter().map(|state| {
        let load = || Action::Edit(Pane::Resource, String::from(state.resource).into());
        html! {
            <button aria-pressed={aria(state.resource == *draft.resource)} onclick={on_click(dispatch, load)}>
                {state.name}
            </button>
        }
    });
    Some(
        html! { <div class="segments" role="group" aria-label="State of the example">{for buttons}</div> },
    )
}
