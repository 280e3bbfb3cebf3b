use healthtrace_report::{Finding, Severity};

use super::{Detail, Example, Rule};

pub const RULE: Rule = Rule {
    code: "binary-input",
    severity: Severity::Error,
    explanation: "An input is not text. A screenshot or an archive cannot be read: use the output of \
        `kubectl get KIND NAME -o yaml`.",
    example: Example::NONE,
};

/// `format` is what the first bytes suggest, such as "a PNG image".
pub fn finding(name: &str, format: Option<&str>) -> Finding {
    let format = format.unwrap_or("binary data");
    RULE.finding(format!("{name} is {format}, not text."))
        .hint("Use the output of `kubectl get KIND NAME -o yaml`.")
}
