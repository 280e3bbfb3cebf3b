use healthtrace_report::{Finding, Location, Place, Severity, Step, StepKind};

use super::{Detail, Example, Rule};
use crate::run::{Verdict, quoted};

pub const RULE: Rule = Rule {
    code: "map-order",
    severity: Severity::Warning,
    explanation: "`pairs` goes through a resource's maps in another order each time that Argo CD \
        runs the script, and here the order changes the verdict, so the health can flap. \
        healthtrace shows the keys in sorted order, and tries up to eight others.",
    example: Example {
        input: "\
apiVersion: example.com/v1
kind: Widget
status:
  parts: {api: Healthy, cache: Degraded}
",
        script: "\
local hs = {}
for _, health in pairs(obj.status.parts) do
  hs.status = health
end
return hs
",
        ..Example::NONE
    },
};

pub(crate) fn finding(shown: &Verdict, other: &Verdict, path: &[Step]) -> Finding {
    let difference = match other.status.name() {
        _ if other.status == shown.status => {
            format!("the message {}", quoted(&other.message, true))
        }
        "" => "no status".to_owned(),
        status => status.to_owned(),
    };
    let mut finding = RULE
        .finding(format!("Argo CD visits a map's keys in random order, and another order gives {difference}."))
        .hint("Collect the keys, `table.sort` them and use `ipairs`, or keep the worst result instead of the first or last.");
    let is_over_map = |step: &&Step| {
        step.kind == StepKind::Iteration
            && step
                .field
                .as_ref()
                .is_some_and(|item| !item.path.ends_with(']') || item.path.ends_with("\"]"))
    };
    let at = |step: &Step| Location {
        place: Place::Script,
        line: step.line,
        span: step.span,
        ..Location::default()
    };
    finding
        .locations
        .extend(path.iter().find(is_over_map).or(path.last()).map(at));
    finding
}
