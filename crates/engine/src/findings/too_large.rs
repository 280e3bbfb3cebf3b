use healthtrace_report::{Finding, Severity};

use super::{Detail, Example, Rule};
use crate::limits::{GLOB_BYTES, INPUT_BYTES, MIB, SCRIPT_BYTES};

pub const RULE: Rule = Rule {
    code: "too-large",
    severity: Severity::Error,
    explanation: "Something is past a limit, and was not used: the input (32 MiB in the page, \
        512 MiB on the command line), a script (1 MiB), the globs in argocd-cm (16 KiB together), \
        the nesting of YAML (500 levels), or the nodes that its aliases add (1 million).",
    example: Example::NONE,
};

pub fn input() -> Finding {
    let limit = INPUT_BYTES / MIB;
    RULE.finding(format!("The input is over the limit of {limit} MiB."))
        .hint("Check fewer resources at a time, such as one namespace or one kind.")
}

/// `name` is a file or an argocd-cm key.
pub(crate) fn script(name: &str) -> Finding {
    let limit = SCRIPT_BYTES / MIB;
    RULE.finding(format!(
        "The script {name} is over the limit of {limit} MiB."
    ))
    .hint("Kubernetes would refuse it too: a whole ConfigMap may hold 1 MiB.")
}

pub(crate) fn globs() -> Finding {
    let limit = GLOB_BYTES >> 10;
    RULE.finding(format!(
        "The configuration's globs are together over the limit of {limit} KiB."
    ))
    .hint("Use exact keys, which have no limit.")
}
