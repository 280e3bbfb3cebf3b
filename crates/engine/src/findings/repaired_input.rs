use healthtrace_report::Severity;

use super::{Example, Rule};

pub const RULE: Rule = Rule {
    code: "repaired-input",
    severity: Severity::Info,
    explanation: "Characters that copying added, such as colour codes or non-breaking spaces, were \
        removed before the text was read.",
    example: Example::NONE,
};
