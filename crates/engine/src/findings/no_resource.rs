use healthtrace_report::{Finding, Severity};

use super::{Detail, Example, Rule};

pub const RULE: Rule = Rule {
    code: "no-resource",
    severity: Severity::Error,
    explanation: "The input holds something that was recognised, such as a script, configuration or an \
        empty List, but no resource to assess.",
    example: Example {
        input: "\
apiVersion: v1
kind: List
items: []
",
        ..Example::NONE
    },
};

pub(crate) fn finding() -> Finding {
    RULE.finding("The input holds no resource to assess.")
        .hint("Add the output of `kubectl get KIND NAME -o yaml`, with its `status`.")
}
