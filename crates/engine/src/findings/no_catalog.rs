use healthtrace_report::{Finding, Severity};

use super::{Detail, Example, Rule};

pub const RULE: Rule = Rule {
    code: "no-catalog",
    severity: Severity::Warning,
    explanation: "Argo CD bundles a script for this kind, and healthtrace does not include those: they \
        come from a catalog, so that they match the Argo CD in use. The resource has no \
        verdict, and is left out of the Application's health.",
    example: Example {
        input: "\
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: tls
",
        ..Example::NONE
    },
};

pub(super) const HINT: &str = if cfg!(target_family = "wasm") {
    "Load the bundled script, or paste it as the health script."
} else {
    "Give --catalog or HEALTHTRACE_CATALOG an argocd executable, a checkout of Argo CD or its \
     resource_customizations folder."
};

pub(crate) fn finding(kind_key: &str) -> Finding {
    RULE.finding(format!(
        "Argo CD's bundled script for {kind_key} is not loaded."
    ))
    .hint(HINT)
}
