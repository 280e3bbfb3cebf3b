use healthtrace_input::Value;
use healthtrace_report::{Finding, Severity, Status};

use super::{Detail, Example, Rule};
use crate::diagnose::Case;

pub const RULE: Rule = Rule {
    code: "no-status",
    severity: Severity::Info,
    explanation: "A check ran on a resource whose `status` is missing or empty. Either this is the \
        manifest from Git and not the live object, or its controller has not reported yet. It is a \
        warning when a script of your own calls that Healthy, since a sync then moves on before \
        anything has happened.",
    example: Example {
        script: "return { status = \"Healthy\" }\n",
        ..Example::WIDGET
    },
};

pub(crate) fn detect(case: &Case) -> Option<Finding> {
    case.ran?;
    let has_content = |value: &Value| match value {
        Value::Map(entries) => entries.iter().any(|entry| entry.node.value != Value::Null),
        Value::List(items) => !items.is_empty(),
        Value::String(text) => !text.is_empty(),
        _ => true,
    };
    if case
        .node
        .get("status")
        .is_some_and(|status| has_content(&status.value))
    {
        return None;
    }
    let at = case.node.entry("status").or(case.node.entry("kind"))?;
    let finding = match case.is(Status::Healthy) && !case.has_own_check() {
        true => RULE
            .finding("The resource's `status` is missing or empty, yet the script calls it Healthy, so a sync moves on before its controller has done anything.")
            .severity(Severity::Warning)
            .hint("If this kind reports a status, start with `if obj.status == nil then return { status = \"Progressing\" } end`."),
        false => RULE
            .finding("The resource's `status` is missing or empty, so this is the verdict from before its controller reports.")
            .hint("Use the live object, from `kubectl get KIND NAME -o yaml`. If that has none either, see whether its controller is running."),
    };
    Some(finding.at(case.text.key(at)))
}
