use healthtrace_report::{Finding, Location, Severity};

use super::{Detail, Example, Rule};

pub const RULE: Rule = Rule {
    code: "no-script",
    severity: Severity::Error,
    explanation: "A table of states or an export was asked for, and no script applies to the \
        resource. Give one, or have a starter rule written with `healthtrace new`. As a warning: the script \
        that was given is empty, which Argo CD takes for no script.",
    example: Example::NONE,
};

pub(crate) fn finding(key: &str) -> Finding {
    RULE.finding(format!("No script applies to {key}."))
        .hint("Give one, or begin with a starter rule: `healthtrace new FILE > health.lua`.")
}

pub(crate) fn empty(at: Location) -> Finding {
    RULE.finding("The script is empty, so the verdicts are those that Argo CD gives without it.")
        .severity(Severity::Warning)
        .at(at)
}
