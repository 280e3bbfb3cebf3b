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

pub(crate) fn to_lint() -> Finding {
    RULE.finding("The input holds no health script or configuration to lint.")
        .hint("Give a health.lua, an argocd-cm, or Helm values that hold one.")
}
