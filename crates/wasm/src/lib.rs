//! The JavaScript API. It only translates: requests and reports are those of the command line.

use std::collections::BTreeMap;

use healthtrace_engine::MemoryCatalog;
use healthtrace_report::Request;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

/// Assesses every resource in `request` and returns the report. Spans in it are UTF-8 byte
/// offsets. Without `request.now`, scripts see the current time.
///
/// `catalog` supplies Argo CD's bundled scripts as `{name?, keys?, scripts?}`. When a resource is
/// `unavailable`, put the script that its `check.key` names into `scripts` and call again.
///
/// Unusable text becomes a finding. Only an argument of the wrong shape throws.
#[wasm_bindgen]
pub fn check(request: JsValue, catalog: Option<js_sys::Object>) -> Result<JsValue, JsError> {
    let Clock { now } = argument("request", request.clone())?;
    let request = Request {
        now: now.unwrap_or_else(|| (js_sys::Date::now() / 1000.0) as i64),
        ..argument("request", request)?
    };
    let Catalog {
        name,
        keys,
        scripts,
    } = match catalog {
        Some(catalog) => argument("catalog", catalog.into())?,
        None => Catalog::default(),
    };
    let report = healthtrace_engine::check(
        &request,
        &MemoryCatalog {
            name,
            keys,
            scripts,
        },
    );
    Ok(serde_wasm_bindgen::to_value(&report)?)
}

#[derive(Deserialize)]
struct Clock {
    now: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Catalog {
    name: Option<String>,
    keys: Option<Vec<String>>,
    scripts: BTreeMap<String, String>,
}

fn argument<T: DeserializeOwned>(name: &str, value: JsValue) -> Result<T, JsError> {
    serde_wasm_bindgen::from_value(value)
        .map_err(|cause| JsError::new(&format!("healthtrace cannot read the {name}: {cause}")))
}
