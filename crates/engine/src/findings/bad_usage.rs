use healthtrace_report::{Finding, Severity};

use super::{Detail, Example, Rule};

pub const RULE: Rule = Rule {
    code: "bad-usage",
    severity: Severity::Error,
    explanation: "The command line has an unknown flag or a bad value. This finding is how `--format \
        json` reports it.",
    example: Example::NONE,
};

pub fn finding(cause: &str) -> Finding {
    RULE.finding(cause).hint("See the command's `--help`.")
}
