//! Holds the place of `run/`, with the interface that the pipeline calls. It runs nothing: delete
//! this file, and the `#[path]` in lib.rs, when that folder is added.

use std::sync::Arc;

use healthtrace_input::Node;
use healthtrace_report::{Field, Finding, Lines, Outcome, Status, Step};

pub struct Script;

pub struct Options {
    pub open_libs: bool,
    pub now: i64,
}

pub struct Run {
    pub outcome: Outcome,
    pub status: Status,
    pub message: String,
    pub why: String,
    pub path: Vec<Step>,
    pub fields: Vec<Field>,
    pub lines: Lines,
    pub findings: Vec<Finding>,
}

impl Script {
    pub fn compile(_source: Arc<str>) -> Self {
        Self
    }

    pub fn run(&self, _resource: &Node, Options { open_libs, now }: Options) -> Run {
        Run {
            outcome: Outcome::Error,
            status: Status::Unknown,
            message: "This build cannot run Lua.".to_owned(),
            why: format!("It was asked to at {now}, with useOpenLibs {open_libs}."),
            path: Vec::new(),
            fields: Vec::new(),
            lines: Lines::default(),
            findings: Vec::new(),
        }
    }
}
