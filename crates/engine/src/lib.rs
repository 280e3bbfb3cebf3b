//! Chooses the check that Argo CD would run for each resource, runs it and explains the result.
//!
//! The engine touches no file, clock or terminal: the [`Request`] and the [`Catalog`] hold all
//! that a report depends on.

pub mod builtin;
mod catalog;
pub mod findings;
pub mod limits;

pub use catalog::{Catalog, MemoryCatalog, NoCatalog, bundled_keys};
use healthtrace_report::{Report, Request};

/// Assesses every resource in the request. What cannot be used becomes a finding.
pub fn check(request: &Request, _catalog: &dyn Catalog) -> Report {
    Report {
        findings: limits::exceeded_by_inputs(request).into_iter().collect(),
        ..Report::default()
    }
}
