use healthtrace_report::{Finding, Severity, StepKind};

use super::{Detail, Example, Rule};
use crate::diagnose::Case;

pub const RULE: Rule = Rule {
    code: "order-dependent",
    severity: Severity::Warning,
    explanation: "The same `status.conditions` in another order give another status. Controllers \
        promise no order, so a script that returns at the first match, or keeps the last, is right \
        only by luck. healthtrace tries the list reversed and rotated, which covers every order of \
        three conditions. It tries up to 23 orders, fewer for a slow script, and just one each among \
        10,000 resources. It is only information for a check that comes with Argo CD.",
    example: Example {
        input: "\
apiVersion: example.com/v1
kind: Widget
status:
  conditions:
  - {type: Ready, status: \"True\"}
  - {type: Synced, status: \"False\"}
",
        script: "\
for _, c in ipairs(obj.status.conditions) do
  return { status = c.status == \"True\" and \"Healthy\" or \"Degraded\" }
end
",
        ..Example::NONE
    },
};

const MOST_ORDERS: usize = 23;
/// For all of one resource's reruns together.
const FUEL: u64 = 4_000_000;
/// For all of a request's resources together, though each gets at least one.
const RERUNS: usize = 10_000;
/// A rerun also rebuilds the object, which takes longer the more text it has.
const BYTES_PER_FUEL: u64 = 2;

pub(crate) fn reruns_each(resources: usize) -> usize {
    (RERUNS / resources.max(1)).clamp(1, MOST_ORDERS)
}

pub(crate) fn detect(case: &Case) -> Option<Finding> {
    let (ran, given) = (case.ran?, case.resource.status?);
    let status = ran.object.get("status")?;
    let entry = status.entry("conditions")?;
    let items = entry.node.items();
    let is_item = |path: &str| path.starts_with("status.conditions[");
    if items.len() < 2
        || !case
            .resource
            .fields
            .iter()
            .any(|field| is_item(&field.path))
    {
        return None;
    }
    let cost = 1 + ran.fuel_used + case.node.span.range().len() as u64 / BYTES_PER_FUEL;
    if case.failure().is_none() && ran.returned.is_none() {
        return None;
    }
    let tries = ran.reruns.min((FUEL / cost).max(1) as usize);
    let (first, other) = orders(items.len())
        .take(tries)
        .find_map(|(is_reversed, by)| {
            let mut items = items.to_vec();
            if is_reversed {
                items.reverse();
            }
            items.rotate_left(by);
            let first = items[0].clone();
            let status = ran.rerun_with_conditions(items)?;
            (status != given).then_some((first, status))
        })?;

    let lead = case.conditions.iter().find(|it| it.node.span == first.span);
    let lead = lead.map_or_else(|| "another".to_owned(), |it| it.name());
    let [given, other] = [given, other].map(|status| match status.name() {
        "" => "no status",
        name => name,
    });
    let mut finding = RULE
        .finding(format!(
            "The order of `status.conditions` decides: this one gives {given}, and one that starts with {lead} gives {other}. Controllers promise no order."
        ))
        .severity(case.unless_own_check(RULE.severity))
        .hint(case.advise(
            "First collect them with `for _, c in ipairs(obj.status.conditions) do by_type[c.type] = c end`, then test them, the worst first.",
        ));
    let mut steps = case.resource.path.iter();
    let turn = steps.find(|step| {
        step.kind == StepKind::Iteration
            && step.field.as_ref().is_some_and(|item| is_item(&item.path))
    });
    finding
        .locations
        .extend(turn.map(|step| case.at_step(step)));
    Some(finding.at(case.text.key(entry)))
}

/// Whether to reverse, and how far to rotate. The rotations put each item first and last once.
fn orders(count: usize) -> impl Iterator<Item = (bool, usize)> {
    let turns = if count > 2 { count } else { 0 };
    let rotations = move |is_reversed| (1..turns).map(move |by| (is_reversed, by));
    [(true, 0)]
        .into_iter()
        .chain(rotations(false))
        .chain(rotations(true))
}
