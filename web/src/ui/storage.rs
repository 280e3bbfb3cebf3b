//! What the page keeps in session storage, so that a reload loses nothing.

use std::rc::Rc;

use wasm_bindgen::prelude::*;

use super::Dispatch;
use crate::catalog::Catalog;
use crate::state::{Action, Draft, State};

const SCRIPT_KEY: &str = "healthtrace.script";
const RESOURCE_KEY: &str = "healthtrace.resource";
const OPEN_LIBS_KEY: &str = "healthtrace.openLibs";
const CLOCK_KEY: &str = "healthtrace.clock";
const FETCHED_KEY: &str = "healthtrace.fetched";

// The twin of this block is `web/ts/storage.ts`.
#[wasm_bindgen(raw_module = "#host")]
extern "C" {
    fn recall(key: &str) -> Option<String>;
    #[wasm_bindgen(js_name = remember)]
    fn store(key: &str, text: &str);
    #[wasm_bindgen(js_name = watchRefusals)]
    fn watch_refusals(listener: JsValue);
}

pub fn warn_of_refusals(dispatch: Dispatch) {
    let notice = "The browser will not store this text, so a reload would lose it.";
    let warn = move |_| dispatch.emit(Action::Notify(Some(notice.into())));
    watch_refusals(Closure::<dyn Fn(JsValue)>::new(warn).into_js_value());
}

pub fn recall_draft() -> Option<Draft> {
    let open_libs = recall(OPEN_LIBS_KEY)? == "true";
    Some(Draft {
        script: text(SCRIPT_KEY).into(),
        resource: text(RESOURCE_KEY).into(),
        open_libs,
        clock: text(CLOCK_KEY).parse().ok(),
    })
}

pub fn recall_fetched(catalog: &mut Catalog) {
    catalog.restore(&text(FETCHED_KEY));
}

fn text(key: &str) -> String {
    recall(key).unwrap_or_default()
}

/// Writes what has changed, or the whole draft if storage holds none yet.
pub fn remember(state: &State, before: &Draft, catalog_before: &Rc<Catalog>) {
    if !Rc::ptr_eq(&state.catalog, catalog_before) {
        store(FETCHED_KEY, &state.catalog.fetched());
    }
    let draft = &state.draft;
    if draft == before {
        return;
    }
    let is_first = recall(OPEN_LIBS_KEY).is_none();
    let clock = draft.clock.map(|clock| clock.to_string());
    for (key, text, is_changed) in [
        (
            OPEN_LIBS_KEY,
            &draft.open_libs.to_string(),
            draft.open_libs != before.open_libs,
        ),
        (
            CLOCK_KEY,
            &clock.unwrap_or_default(),
            draft.clock != before.clock,
        ),
        (SCRIPT_KEY, &draft.script, draft.script != before.script),
        (
            RESOURCE_KEY,
            &draft.resource,
            draft.resource != before.resource,
        ),
    ] {
        if is_first || is_changed {
            store(key, text);
        }
    }
}
