//! Everything that a report can say beside its verdicts.
//!
//! Each code has a module, named after it, that holds its [`Rule`] and either its detection or
//! the functions that word it. To add one, write the module and list it in [`RULES`]. A
//! test checks that each rule's example raises its code.

pub mod too_large;

use healthtrace_report::{Finding, Location, Severity};

/// Every rule, in the order of their codes.
#[rustfmt::skip]
pub const RULES: &[&Rule] = &[
    &too_large::RULE,
];

/// A finding's code and its page of the manual.
#[derive(Debug)]
pub struct Rule {
    pub code: &'static str,
    /// The usual severity.
    pub severity: Severity,
    /// Markdown: when it is raised, why that matters, and what to do.
    pub explanation: &'static str,
    pub example: Example,
}

/// The texts of a request that raises a finding. An empty one is left out of the request.
#[derive(Debug, PartialEq, Eq)]
pub struct Example {
    pub input: &'static str,
    pub script: &'static str,
    pub config: &'static str,
}

impl Example {
    /// For a finding that no short text can raise, and as the base of `..Example::NONE`.
    pub const NONE: Self = Self {
        input: "",
        script: "",
        config: "",
    };

    /// A plain resource, for an example that is about the script or the configuration.
    pub const WIDGET: Self = Self {
        input: "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: demo\n",
        ..Self::NONE
    };
}

impl Rule {
    /// Starts a finding. The pipeline fills in `resource` for those raised about one.
    pub(crate) fn finding(&self, message: impl Into<String>) -> Finding {
        Finding {
            code: self.code.to_owned(),
            severity: self.severity,
            message: message.into(),
            hint: None,
            resource: None,
            locations: Vec::new(),
        }
    }
}

/// Completes what [`Rule::finding`] starts.
pub trait Detail {
    fn hint(self, hint: impl Into<String>) -> Self;
    /// Adds a location; the first is the main one.
    fn at(self, location: Location) -> Self;
}

impl Detail for Finding {
    fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = Some(hint.into());
        self
    }

    fn at(mut self, location: Location) -> Self {
        self.locations.push(location);
        self
    }
}
