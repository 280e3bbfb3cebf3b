use healthtrace_input::Node;
use healthtrace_report::{Finding, Severity, Status};

use super::{Detail, Example, Rule};
use crate::diagnose::Case;

pub const RULE: Rule = Rule {
    code: "stale-generation",
    severity: Severity::Warning,
    explanation: "The resource is Healthy while an `observedGeneration`, in its status or in a \
        condition, is below `metadata.generation`. That part of the status describes an earlier \
        spec, so a sync moves on before the change has been acted on. It is only information when \
        one condition lags while the status or another condition is current.",
    example: Example {
        input: "\
apiVersion: example.com/v1
kind: Widget
metadata:
  generation: 5
status:
  observedGeneration: 4
  ready: true
",
        script: "return { status = obj.status.ready and \"Healthy\" or \"Progressing\" }\n",
        ..Example::NONE
    },
};

const OBSERVED: &str = "observedGeneration";

pub(crate) fn detect(case: &Case) -> Option<Finding> {
    if !case.is(Status::Healthy) {
        return None;
    }
    let generation = case.node.get("metadata")?.entry("generation")?;
    let current = number(&generation.node)?;
    let observed_in = |holder: &Node| number(holder.get(OBSERVED)?);
    let is_stale = |holder: &Node| observed_in(holder).is_some_and(|seen| seen < current);

    let status = case.node.get("status")?;
    let (holder, subject, field) = if is_stale(status) {
        (status, "its status".to_owned(), "obj.status")
    } else {
        let condition = case.conditions.iter().find(|it| is_stale(it.node))?;
        (
            condition.node,
            format!("its {} condition", condition.name()),
            "condition",
        )
    };
    let seen = observed_in(holder)?;
    let is_current = |holder: &Node| observed_in(holder).is_some_and(|seen| seen >= current);
    let is_minor = is_current(status)
        || (!is_stale(status) && case.conditions.iter().any(|it| is_current(it.node)));
    let finding = RULE
        .finding(format!(
            "The resource is Healthy, but {subject} is about generation {seen} and the spec is at {current}, so the latest change may not have been acted on."
        ))
        .severity(if is_minor { Severity::Info } else { RULE.severity })
        .hint(case.advise(&format!(
            "Return Progressing while `{field}.{OBSERVED} ~= obj.metadata.generation`."
        )));
    let finding = finding.at(case.at_entry(holder.entry(OBSERVED)?));
    Some(finding.at(case.at_entry(generation)))
}

/// Some controllers write it as a string.
fn number(node: &Node) -> Option<i64> {
    let written = || node.as_str()?.parse().ok();
    node.as_number()
        .map(|number| number as i64)
        .or_else(written)
}
