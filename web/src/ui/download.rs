//! Stands in for the path while the bundled script that would run is not loaded.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{Dispatch, aria, on_click};
use crate::catalog::{self, Catalog, Progress};
use crate::state::Action;

pub fn view(key: &str, catalog: &Catalog, dispatch: &Dispatch) -> Html {
    let progress = catalog.get(key).map(|script| &script.progress);
    let problem = match progress {
        Some(Progress::Failed(problem)) => {
            Some(html! { <p class="problem" role="alert">{problem}</p> })
        }
        _ => None,
    };
    let start = {
        let key = key.to_owned();
        move |tag| Action::StartDownload(key.clone(), tag)
    };
    if catalog.site.catalog.is_some() {
        let retry = on_click(dispatch, move || start(None));
        return html! {
            <div class="download">
                if problem.is_some() {
                    {problem}
                    <button onclick={retry}>{"Load the script again"}</button>
                } else {
                    <p>{"Loading Argo CD's script for "}<code>{key}</code>{"…"}</p>
                }
            </div>
        };
    }

    let tag = catalog::tag(&catalog.typed_tag);
    let loading = progress == Some(&Progress::Loading);
    let request = match &tag {
        Some(tag) => html! {
            <>{"This requests "}<code>{catalog.url(key, Some(tag))}</code>{" and sends none of your text."}</>
        },
        None => "A tag has only letters, digits, dots, hyphens and underscores.".into(),
    };
    let (invalid, blocked) = (aria(tag.is_none()), aria(tag.is_none() || loading));
    let onsubmit = {
        let dispatch = dispatch.clone();
        move |event: SubmitEvent| {
            event.prevent_default();
            if tag.is_some() && !loading {
                dispatch.emit(start(tag.clone()));
            }
        }
    };
    let value = catalog.typed_tag.clone();
    let oninput = dispatch.reform(|event: InputEvent| {
        Action::TypeTag(event.target_unchecked_into::<HtmlInputElement>().value())
    });
    html! {
        <form class="download" {onsubmit}>
            <p>{"This site holds none of Argo CD's scripts, but your browser can fetch this one."}</p>
            <div class="controls">
                <label>
                    {"Argo CD tag"}
                    <input {value} {oninput} aria-invalid={invalid} size="10" spellcheck="false" />
                </label>
                <button class="primary" aria-disabled={blocked}>
                    {if loading { "Fetching…" } else { "Fetch from GitHub" }}
                </button>
            </div>
            {problem}
            <p class="aside">{request}</p>
        </form>
    }
}
