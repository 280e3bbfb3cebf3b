use healthtrace_report::{Finding, Severity};

use super::{Detail, Example, Rule};
use crate::limits::{INPUT_BYTES, MIB, SCRIPT_BYTES};

pub const RULE: Rule = Rule {
    code: "too-large",
    severity: Severity::Error,
    explanation: "The input is over 32 MiB in the page or 512 MiB on the command line, or a \
        script is over 1 MiB. Nothing is assessed with it. Check the resources in several runs; \
        a script of that size would not fit in argocd-cm either.",
    example: Example::NONE,
};

pub fn input() -> Finding {
    let limit = INPUT_BYTES / MIB;
    RULE.finding(format!("The input is over the limit of {limit} MiB."))
        .hint("Check fewer resources at a time, such as one namespace or one kind.")
}

/// `name` is a file or an argocd-cm key.
pub fn script(name: &str) -> Finding {
    let limit = SCRIPT_BYTES / MIB;
    RULE.finding(format!(
        "The script {name} is over the limit of {limit} MiB."
    ))
    .hint("Kubernetes would refuse it too: a whole ConfigMap may hold 1 MiB.")
}
