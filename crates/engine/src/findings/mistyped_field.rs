use healthtrace_report::{Finding, Severity};

use super::{Detail, Example, Rule};
use crate::builtin::Refusal;
use crate::text::Text;

pub const RULE: Rule = Rule {
    code: "mistyped-field",
    severity: Severity::Error,
    explanation: "Before it checks a built-in kind, Argo CD decodes the whole resource, and one field of \
        the wrong type makes the health Unknown. The API server never stores such an object, \
        so this is usually a manifest that was written or edited by hand.",
    example: Example {
        input: "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: \"3\"
",
        ..Example::NONE
    },
};

pub(crate) fn finding(refusal: &Refusal, text: Text) -> Finding {
    let (field, expected) = (&refusal.field, &refusal.expected);
    RULE.finding(format!(
        "Argo CD cannot decode this resource: {field} must be {expected}."
    ))
    .hint("Correct the field, or use the live object from `kubectl get KIND NAME -o yaml`.")
    .at(text.at(refusal.span, refusal.line))
}
