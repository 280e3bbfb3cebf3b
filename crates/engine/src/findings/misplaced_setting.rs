use healthtrace_report::Severity;

use super::{Example, Rule};

pub const RULE: Rule = Rule {
    code: "misplaced-setting",
    severity: Severity::Warning,
    explanation: "A resource customization stands where Argo CD does not look: outside `data`, in a \
        ConfigMap other than `argocd-cm`, or in the Helm values for another.",
    example: Example {
        config: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
resource.customizations.health.example.com_Widget: |
  return {status = \"Healthy\"}
",
        ..Example::WIDGET
    },
};
