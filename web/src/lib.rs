//! The page. It sees requests and reports, never the engine's insides.
//!
//! What to show is decided in plain Rust that is tested without a browser; `ui` draws it.

pub mod catalog;
pub mod completion;
pub mod examples;
pub mod hover;
pub mod marks;
pub mod offsets;
pub mod outline;
pub mod state;
pub mod steps;
pub mod wording;

#[cfg(test)]
mod fixtures;
#[cfg(target_arch = "wasm32")]
mod ui;
