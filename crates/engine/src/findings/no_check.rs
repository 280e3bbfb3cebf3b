use healthtrace_report::{Finding, Location, Severity};

use super::{Detail, Example, Rule};
use crate::manifest::GroupKind;

pub const RULE: Rule = Rule {
    code: "no-check",
    severity: Severity::Info,
    explanation: "No check applies to a kind, so its resources have no health: they never affect the \
        Application, and a sync does not wait for them. That is normal for a ConfigMap or a Secret. \
        A child Application has no check either, unless you add one.",
    example: Example::WIDGET,
};

pub(crate) fn finding(kind: GroupKind, at: Location) -> Finding {
    let (key, subject) = (kind.key(), kind.subject());
    RULE.finding(format!(
        "No check applies to {key}, so it cannot change the Application's health or hold up a sync."
    ))
    .hint(format!(
        "If it should, add a script to argocd-cm under `resource.customizations.health.{subject}`."
    ))
    .at(at)
}
