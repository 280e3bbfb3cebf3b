//! A resource together with its check, for trying variations of it.

use healthtrace_input::Node;
use healthtrace_report::{Finding, Source};

use crate::choose::Choice;
use crate::findings::bad_usage;
use crate::gather::first_error;
use crate::run::Options;

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub resource: &'a Node,
    pub source: &'a Source,
    /// If the request asks what if, the check that a pending deletion stands in front of.
    pub choice: &'a Choice,
    pub now: i64,
}

impl Judge<'_> {
    pub fn options(&self) -> Options {
        self.choice.options(self.now)
    }
}

/// Why a request that holds `count` resources has none at `index`.
pub fn absent(index: usize, count: usize, findings: &[Finding]) -> Finding {
    let cause = first_error(findings).filter(|_| count == 0);
    cause.cloned().unwrap_or_else(|| {
        let message = format!("There is no resource at index {index}: the input holds {count}.");
        bad_usage::RULE.finding(message)
    })
}
