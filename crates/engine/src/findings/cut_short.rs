use healthtrace_report::Severity;

use super::{Example, Rule};

pub const RULE: Rule = Rule {
    code: "cut-short",
    severity: Severity::Warning,
    explanation: "A manifest stops in the middle, and was read up to there. `status` comes last, so it \
        is the first thing lost.",
    example: Example {
        input: "\
apiVersion: example.com/v1
kind: Widget
metadata:
  name: demo
status:
  phase: Running
  condi",
        ..Example::NONE
    },
};
