//! The JavaScript API. It only translates: requests and reports are those of the command line.
//!
//! The functions that work on one resource take `options.resource`, an index into the report's
//! resources that defaults to 0. They throw an `Error` that says why when they cannot do their job.

mod arguments;

use healthtrace_engine as engine;
use healthtrace_report::{ExportOptions, Finding, Operation};
use js_sys::Object;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

type Answer = Result<JsValue, JsError>;

/// Assesses every resource in `request` and returns the report. Spans in it are UTF-8 byte
/// offsets. Without `request.now`, scripts see the current time.
///
/// `catalog` supplies Argo CD's bundled scripts as `{name?, keys?, scripts?}`. When a resource is
/// `unavailable`, put the script that its `check.key` names into `scripts` and call again.
///
/// Unusable text becomes a finding. Only an argument of the wrong shape throws.
#[wasm_bindgen]
pub fn check(request: JsValue, catalog: Option<Object>) -> Answer {
    let (request, catalog) = (arguments::request(request)?, arguments::catalog(catalog)?);
    answer(&engine::check(&request, &catalog))
}

/// Reports on the scripts and configuration in `request`, without running them on a resource.
#[wasm_bindgen]
pub fn lint(request: JsValue) -> Answer {
    answer(&engine::lint(&arguments::request(request)?))
}

/// A report as a short reply for a ticket.
#[wasm_bindgen]
pub fn markdown(report: JsValue) -> Result<String, JsError> {
    let report = arguments::required("report", report)?;
    Ok(healthtrace_report::markdown(&report))
}

/// The search that `request.what_if` asks of `check`, for one resource alone.
#[wasm_bindgen(js_name = whatIf)]
pub fn what_if(request: JsValue, catalog: Option<Object>, options: Option<Object>) -> Answer {
    let (request, catalog) = (arguments::request(request)?, arguments::catalog(catalog)?);
    answer(&engine::what_if(&request, &catalog, resource(options)?).map_err(refusal)?)
}

/// Makes an RFC 6902 patch to one resource in the text that holds it, keeping comments and layout.
/// Gives that input's index and new text. `rewritten` says that the layout could not be kept.
#[wasm_bindgen(js_name = applyPatch)]
pub fn apply_patch(request: JsValue, patch: JsValue, options: Option<Object>) -> Answer {
    #[derive(Serialize)]
    struct Patched {
        input: usize,
        text: String,
        rewritten: bool,
    }
    let request = arguments::request(request)?;
    let patch: Vec<Operation> = arguments::required("patch", patch)?;
    let change = engine::patch::text_change(&request, resource(options)?, &patch);
    let change = change.map_err(refusal)?;
    let text = change.applied(&request.inputs[change.input].text);
    answer(&Patched {
        input: change.input,
        text: text.ok_or_else(|| JsError::new("The patch does not fit the text."))?,
        rewritten: change.rewritten,
    })
}

/// Runs one resource's check on the other states that the resource passes through.
#[wasm_bindgen]
pub fn states(request: JsValue, catalog: Option<Object>, options: Option<Object>) -> Answer {
    let (request, catalog) = (arguments::request(request)?, arguments::catalog(catalog)?);
    answer(&engine::states(&request, &catalog, resource(options)?).map_err(explained)?)
}

/// Writes a health script for one resource, to start from.
#[wasm_bindgen]
pub fn starter(request: JsValue, catalog: Option<Object>, options: Option<Object>) -> Answer {
    let (request, catalog) = (arguments::request(request)?, arguments::catalog(catalog)?);
    answer(&engine::starter(&request, &catalog, resource(options)?).map_err(explained)?)
}

/// Cuts one resource down to what keeps its verdict and path. With `options.fields_read`, it keeps
/// every field that the check read, with its value.
#[wasm_bindgen]
pub fn minimize(request: JsValue, catalog: Option<Object>, options: Option<Object>) -> Answer {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Options {
        resource: usize,
        fields_read: bool,
    }
    let (request, catalog) = (arguments::request(request)?, arguments::catalog(catalog)?);
    let options: Options = arguments::optional("options", options)?;
    let cut = match options.fields_read {
        true => engine::fields_read,
        false => engine::minimize,
    };
    answer(&cut(&request, &catalog, options.resource).map_err(refusal)?)
}

/// Gives one resource's script as files. `options.to` is `argocd-cm` (the default), `helm`,
/// `operator` or `folder`, and `options.key` replaces the key that it is filed under.
#[wasm_bindgen(js_name = exportScript)]
pub fn export_script(request: JsValue, catalog: Option<Object>, options: Option<Object>) -> Answer {
    let (request, catalog) = (arguments::request(request)?, arguments::catalog(catalog)?);
    let options: ExportOptions = arguments::optional("options", options)?;
    answer(&engine::export(&request, &catalog, &options).map_err(explained)?)
}

/// Makes a share link to the request's script and first input, and the snippets that embed it.
#[wasm_bindgen]
pub fn share(request: JsValue, catalog: Option<Object>, options: Option<Object>) -> Answer {
    let (request, catalog) = (arguments::request(request)?, arguments::catalog(catalog)?);
    let options = arguments::optional("options", options)?;
    answer(&engine::share::share(&request, &catalog, &options).map_err(refusal)?)
}

/// What a share link holds.
#[wasm_bindgen(js_name = readLink)]
pub fn read_link(link: &str) -> Answer {
    answer(&healthtrace_report::share::decode(link)?)
}

fn resource(options: Option<Object>) -> Result<usize, JsError> {
    #[derive(Default, Deserialize)]
    #[serde(default)]
    struct Options {
        resource: usize,
    }
    Ok(arguments::optional::<Options>("options", options)?.resource)
}

/// As plain JSON data: the values in a patch would otherwise be `Map`s and `undefined`.
fn answer(value: &impl Serialize) -> Answer {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

fn refusal(reason: String) -> JsError {
    JsError::new(&reason)
}

fn explained(finding: Finding) -> JsError {
    refusal(match finding.hint {
        Some(hint) => format!("{} {hint}", finding.message),
        None => finding.message,
    })
}
