use healthtrace_report::{Finding, Severity};

use super::{Detail, Example, Rule};

pub const RULE: Rule = Rule {
    code: "nothing-found",
    severity: Severity::Error,
    explanation: "The input holds no resource, script or recognised command output, so there is nothing \
        to assess.",
    example: Example {
        input: "\
The sync has been stuck since this morning.
",
        ..Example::NONE
    },
};

pub(crate) fn finding() -> Finding {
    RULE.finding("The input holds no Kubernetes resource, health script or Argo CD output.")
        .hint("Use the output of `kubectl get KIND NAME -o yaml`, with its `status`.")
}
