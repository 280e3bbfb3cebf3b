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

#[derive(Default)]
pub struct ExamplesMenu {
    open: bool,
    menu: NodeRef,
    button: NodeRef,
}

pub enum Message {
    Toggle,
    /// `None` starts empty.
    Choose(Option<&'static Example>),
    Key(KeyboardEvent),
    FocusMoved(FocusEvent),
}

impl Component for ExamplesMenu {
    type Message = Message;
    type Properties = Props;

    fn create(_: &Context<Self>) -> Self {
        Self::default()
    }

    fn update(&mut self, context: &Context<Self>, message: Message) -> bool {
        match message {
            Message::Toggle => self.open = !self.open,
            Message::Choose(example) => {
                self.close();
                let draft = example.map(Example::draft).unwrap_or_default();
                context.props().dispatch.emit(Action::Load(draft));
            }
            Message::Key(event) if event.key() == "Escape" => self.close(),
            Message::Key(_) => return false,
            Message::FocusMoved(event) => {
                let next = event.related_target().map(JsCast::unchecked_into::<Node>);
                self.open &= self
                    .menu
                    .get()
                    .is_some_and(|menu| menu.contains(next.as_ref()));
            }
        }
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let link = context.link();
        let entry = |example: Option<&'static Example>| {
            let blank = (
                "Start empty",
                "Clears both editors. Undo brings each text back.",
            );
            let (title, lesson) = example.map_or(blank, |found| (found.title, found.lesson));
            let onclick = link.callback(move |_| Message::Choose(example));
            html! { <li><button {onclick}><strong>{title}</strong><span>{lesson}</span></button></li> }
        };
        // Safari gives no focus to a clicked button, so the menu itself takes it.
        html! {
            <div class="menu" ref={&self.menu} tabindex="-1"
                onfocusout={link.callback(Message::FocusMoved)} onkeydown={link.callback(Message::Key)}>
                <button ref={&self.button} aria-expanded={aria(self.open)}
                    onclick={link.callback(|_| Message::Toggle)}>
                    {"Examples"}{icon("down")}
                </button>
                if self.open {
                    <ul>{for EXAMPLES.iter().map(Some).chain([None]).map(entry)}</ul>
                }
            </div>
        }
    }
}

impl ExamplesMenu {
    fn close(&mut self) {
        self.open = false;
        if let Some(button) = self.button.cast::<HtmlElement>() {
            _ = button.focus();
        }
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
