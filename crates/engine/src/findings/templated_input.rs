use healthtrace_report::Severity;

use super::{Example, Rule};

pub const RULE: Rule = Rule {
    code: "templated-input",
    severity: Severity::Error,
    explanation: "Go template markers stand where YAML should be. Argo CD assesses the live object, not \
        the template that it came from: get that with `kubectl get KIND NAME -o yaml`.",
    example: Example {
        input: "\
apiVersion: example.com/v1
kind: Widget
metadata:
  name: {{ .Release.Name }}
",
        ..Example::NONE
    },
};
