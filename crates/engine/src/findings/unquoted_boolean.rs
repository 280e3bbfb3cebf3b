use healthtrace_input::{Node, Value};
use healthtrace_report::{Finding, Severity};

use super::{Detail, Example, MOST_LISTED, Rule, listed};
use crate::diagnose::{Case, with};

pub const RULE: Rule = Rule {
    code: "unquoted-boolean",
    severity: Severity::Warning,
    explanation: "A condition's `status` is a YAML boolean. Controllers write the strings `\"True\"` \
        and `\"False\"`, and in Lua the boolean `true` never equals the string. This is usually a \
        test object that was typed by hand. It is only information when quoting would leave the \
        status as it is.",
    example: Example {
        input: "\
apiVersion: example.com/v1
kind: Widget
status:
  conditions:
  - type: Ready
    status: True
",
        ..Example::NONE
    },
};

pub(crate) fn detect(case: &Case) -> Option<Finding> {
    let booleans = case.conditions.iter().filter_map(|condition| {
        let entry = condition.status()?;
        matches!(entry.node.value, Value::Bool(_)).then_some((condition, entry))
    });
    let (first, _) = booleans.clone().next()?;
    let value = if first.holds()? { "True" } else { "False" };
    let names = listed(&mut booleans.clone().map(|(condition, _)| condition.name()));
    let mut finding = RULE
        .finding(format!(
            "The status of {names} is a YAML boolean, which never equals the string \"{value}\"."
        ))
        .hint(format!(
            "Quote it, as a controller would: `status: \"{value}\"`."
        ));
    if booleans
        .clone()
        .all(|(condition, _)| condition.is_top_level())
        && is_harmless(case)
    {
        finding.severity = Severity::Info;
    }
    let entries = booleans.take(MOST_LISTED);
    finding
        .locations
        .extend(entries.map(|(_, entry)| case.at_entry(entry)));
    Some(finding)
}

fn is_harmless(case: &Case) -> bool {
    let quote = |item: &Node| match item.get("status").map(|status| &status.value) {
        Some(Value::Bool(true)) => with(item, "status", Value::String("True".into())),
        Some(Value::Bool(false)) => with(item, "status", Value::String("False".into())),
        _ => item.clone(),
    };
    let items = case
        .node
        .at(&["status", "conditions"])
        .map_or(&[][..], Node::items);
    let quoted = items.iter().map(quote).collect();
    case.ran
        .is_none_or(|ran| ran.rerun_with_conditions(quoted) == case.resource.status)
}
