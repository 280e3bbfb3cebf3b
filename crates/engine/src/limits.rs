//! How much text the engine accepts.

pub use healthtrace_lua::limits::SCRIPT_BYTES;
use healthtrace_report::{Finding, Request};

use crate::findings::too_large;

pub const MIB: usize = 1 << 20;

/// For all the inputs and the configuration of one request together.
pub const INPUT_BYTES: usize = if cfg!(target_family = "wasm") {
    32 * MIB
} else {
    512 * MIB
};

/// For all the globs in a configuration together, which bounds the time taken to match them.
pub const GLOB_BYTES: usize = 16 << 10;

pub(crate) fn exceeded_by_inputs(request: &Request) -> Option<Finding> {
    let sources = request.inputs.iter().chain(&request.config);
    let bytes: usize = sources.map(|source| source.text.len()).sum();
    (bytes > INPUT_BYTES).then(too_large::input)
}
