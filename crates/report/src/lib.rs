//! What goes into an evaluation and what comes out. The command line, the page and the
//! JavaScript API all exchange these types, so their serialised form is a public contract:
//! fields may be added, never renamed or removed.

mod consequence;
mod export;
mod finding;
mod location;
mod markdown;
mod part;
mod patch;
mod path;
mod report;
mod reproduction;
mod request;
#[cfg(test)]
mod schema;
pub mod share;
mod starter;
mod states;
mod status;
#[cfg(test)]
mod typescript;
mod what_if;

pub use consequence::{Application, LeftOut, LeftOutReason, SyncEffect, SyncStep};
pub use export::{Export, ExportForm, ExportOptions};
pub use finding::{Finding, Severity};
pub use location::{Location, Place, Span};
pub use markdown::markdown;
pub use part::{Part, PartKind, Treatment};
pub use patch::{Json, Op, Operation};
pub use path::{Field, FieldRef, Lines, Operand, Step, StepKind};
pub use report::{Candidate, Check, Origin, Outcome, Replaced, Report, Resource};
pub use reproduction::Reproduction;
pub use request::{Request, Source};
pub use starter::Starter;
pub use states::{RowChange, StateRow, StateTable, Suspicion, SuspicionKind, UnreachedBranch};
pub use status::Status;
pub use what_if::{Suggestion, TextChange, TextEdit, WhatIf};

/// The Argo CD release whose verdicts healthtrace reproduces.
pub const ARGO_CD_VERSION: &str = "3.4.3";

fn is_false(flag: &bool) -> bool {
    !flag
}
