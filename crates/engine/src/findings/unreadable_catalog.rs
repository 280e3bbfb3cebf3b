use healthtrace_report::{Finding, Severity};

use super::{Detail, Example, Rule};

pub const RULE: Rule = Rule {
    code: "unreadable-catalog",
    severity: Severity::Error,
    explanation: "The catalog of Argo CD's bundled scripts was needed and cannot be read. Kinds that \
        have a bundled script in the reference version are `unavailable`. Version managers put \
        a small script named `argocd` on `PATH`: name the real executable instead.",
    example: Example::NONE,
};

pub(crate) fn finding(cause: String) -> Finding {
    RULE.finding(cause).hint(super::no_catalog::HINT)
}
