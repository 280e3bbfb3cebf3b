//! The part of the engine that the page needs for a verdict. Every byte of it delays the first.

mod arguments;

use js_sys::Object;
use wasm_bindgen::prelude::*;

/// The full engine's `check`, without `what_if`. With `promptly`, it gives `undefined` in place of
/// a report that would take long.
#[wasm_bindgen]
pub fn check(
    request: JsValue,
    catalog: Option<Object>,
    promptly: Option<bool>,
) -> Result<JsValue, JsError> {
    let (request, catalog) = (arguments::request(request)?, arguments::catalog(catalog)?);
    let report = match promptly {
        Some(true) => healthtrace_engine::prompt_verdicts(&request, &catalog),
        _ => Some(healthtrace_engine::verdicts(&request, &catalog)),
    };
    Ok(serde_wasm_bindgen::to_value(&report)?)
}
