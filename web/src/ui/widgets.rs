//! Small elements that many views use. Each `html!` adds to the download, and a call does not.

use yew::prelude::*;

use super::{Dispatch, aria, on_click};
use crate::state::Action;

pub fn button(
    class: &'static str,
    label: &str,
    dispatch: &Dispatch,
    action: impl Fn() -> Action + 'static,
) -> Html {
    any_button(class, label, None, on_click(dispatch, action))
}

/// One of a row of buttons, of which one is current.
pub fn segment(
    label: &str,
    current: bool,
    dispatch: &Dispatch,
    action: impl Fn() -> Action + 'static,
) -> Html {
    any_button("", label, Some(current), on_click(dispatch, action))
}

pub fn any_button(
    class: &'static str,
    label: &str,
    current: Option<bool>,
    onclick: Callback<MouseEvent>,
) -> Html {
    html! { <button {class} aria-current={current.map(aria)} {onclick}>{label}</button> }
}

pub fn segments(label: &'static str, buttons: Html) -> Html {
    html! { <div class="segments" role="group" aria-label={label}>{buttons}</div> }
}

pub fn heading(title: &str, rest: Html) -> Html {
    html! { <div class="heading"><h2>{title}</h2>{rest}</div> }
}

pub fn block(class: &'static str, children: Vec<Html>) -> Html {
    html! { <div {class}>{for children}</div> }
}

pub fn paragraph(class: &'static str, body: Html) -> Html {
    html! { <p {class}>{body}</p> }
}

pub fn span(class: &'static str, text: &str) -> Html {
    html! { <span {class}>{text}</span> }
}

pub fn list(items: Html) -> Html {
    html! { <ul>{items}</ul> }
}

/// Text that can be scrolled and selected, but not edited.
pub fn listing(label: &str, body: Html) -> Html {
    html! { <pre role="group" aria-label={label.to_owned()} tabindex="0">{body}</pre> }
}
