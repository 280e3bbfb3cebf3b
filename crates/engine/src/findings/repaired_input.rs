use healthtrace_report::{Finding, Severity};

use super::{Example, Rule};

pub const RULE: Rule = Rule {
    code: "repaired-input",
    severity: Severity::Info,
    explanation: "Characters that copying added, such as colour codes or non-breaking spaces, were \
        removed before the text was read. A file that is not UTF-8 or UTF-16 is read as \
        Windows-1252.",
    example: Example {
        input: "\
apiVersion: example.com/v1
kind: Widget
metadata:
\u{a0}\u{a0}name: demo
",
        ..Example::NONE
    },
};

pub fn guessed_encoding(name: &str) -> Finding {
    RULE.finding(format!(
        "{name} is not UTF-8, and was read as Windows-1252."
    ))
}
