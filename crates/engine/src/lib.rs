//! Chooses the check that Argo CD would run for each resource, runs it and explains the result.
//!
//! The engine touches no file, clock or terminal: the [`Request`] and the [`Catalog`] hold all
//! that a report depends on.

mod analysis;
mod application;
mod assess;
pub mod builtin;
mod bundled;
mod catalog;
mod choose;
mod conditions;
mod config;
pub mod coverage;
mod diagnose;
mod export;
pub mod findings;
mod gather;
mod glob;
mod judge;
mod keys;
pub mod limits;
mod lint;
mod manifest;
mod minimize;
mod parts;
pub mod patch;
mod plan;
mod prompt;
mod ration;
mod repeats;
mod rivals;
pub mod run;
pub mod share;
mod similar;
mod starter;
mod states;
mod subject;
mod text;
mod vocabulary;
mod what_if;

pub use catalog::{Catalog, MemoryCatalog, NoCatalog, bundled_keys};
pub use export::export;
use healthtrace_report::{Report, Request};
pub use lint::lint;
pub use minimize::{fields_read, minimize};
pub use plan::{Assessment, Plan};
pub use prompt::prompt_verdicts;
pub use ration::{Ration, Spending};
pub use starter::starter;
pub use states::states;
pub use what_if::{what_if, what_if_until};

/// Assesses every resource in the request. What cannot be used becomes a finding.
pub fn check(request: &Request, catalog: &dyn Catalog) -> Report {
    Plan::prepare(request, catalog).run()
}

/// [`check`] without `what_if`, so that a build which calls only this leaves the search out.
pub fn verdicts(request: &Request, catalog: &dyn Catalog) -> Report {
    Plan::prepare(request, catalog).run_with(Plan::verdict, &mut Ration::default())
}
