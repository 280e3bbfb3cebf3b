//! What the page keeps in session storage, so that a reload loses nothing.

use std::rc::Rc;

use super::host;
use crate::catalog::Catalog;
use crate::state::{Draft, State};

const SCRIPT_KEY: &str = "healthtrace.script";
const RESOURCE_KEY: &str = "healthtrace.resource";
const OPEN_LIBS_KEY: &str = "healthtrace.openLibs";
const CLOCK_KEY: &str = "healthtrace.clock";
const FETCHED_KEY: &str = "healthtrace.fetched";

pub fn recall_draft() -> Option<Draft> {
    let open_libs = host::recall(OPEN_LIBS_KEY)? == "true";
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
    host::recall(key).unwrap_or_default()
}

/// Writes what has changed. If that is the draft, says whether the browser kept it.
pub fn remember(state: &State, before: &Draft, catalog_before: &Rc<Catalog>) -> Option<bool> {
    if !Rc::ptr_eq(&state.catalog, catalog_before) {
        host::remember(FETCHED_KEY, &state.catalog.fetched());
    }
    let draft = &state.draft;
    if draft == before {
        return None;
    }
    let first = host::recall(OPEN_LIBS_KEY).is_none();
    let keep = |key, text: &str, changed: bool| !(first || changed) || host::remember(key, text);
    let open_libs = draft.open_libs.to_string();
    let clock = draft
        .clock
        .map(|clock| clock.to_string())
        .unwrap_or_default();
    Some(
        keep(
            OPEN_LIBS_KEY,
            &open_libs,
            draft.open_libs != before.open_libs,
        ) & keep(CLOCK_KEY, &clock, draft.clock != before.clock)
            & keep(SCRIPT_KEY, &draft.script, draft.script != before.script)
            & keep(
                RESOURCE_KEY,
                &draft.resource,
                draft.resource != before.resource,
            ),
    )
}
