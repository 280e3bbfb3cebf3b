use healthtrace_report::{Finding, Severity};

use super::{Detail, Example, Rule};
use crate::config::Override;

pub const RULE: Rule = Rule {
    code: "unreliable-glob",
    severity: Severity::Warning,
    explanation: "The key's braces hold a wildcard, other braces or an empty alternative, or are never \
        closed. Argo CD's glob library gets some such patterns wrong, and crashes on a few. \
        healthtrace matches them by their plain meaning, so Argo CD may choose another check. \
        Write one entry for each alternative.",
    example: Example {
        config: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations: |
    \"{*.com,apps}/Widget\":
      health.lua: return {status = \"Healthy\"}
",
        ..Example::WIDGET
    },
};

pub(crate) fn finding(entry: &Override, kind_key: &str) -> Finding {
    let glob = &entry.key;
    let mut finding = RULE.finding(format!(
        "`{glob}` should match {kind_key}, but Argo CD gets some braces like these wrong."
    ));
    finding
        .locations
        .extend(entry.script().map(|script| script.location.clone()));
    finding.hint("Keep only plain words between braces, or write one entry for each.")
}
