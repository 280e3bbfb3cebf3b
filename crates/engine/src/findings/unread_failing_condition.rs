use std::collections::HashSet;

use healthtrace_input::Node;
use healthtrace_report::{Finding, Outcome, Severity, Status};

use super::{Detail, Example, MOST_LISTED, Rule};
use crate::diagnose::{Case, Condition};
use crate::manifest::GroupKind;
use crate::run::quoted;

pub const RULE: Rule = Rule {
    code: "unread-failing-condition",
    severity: Severity::Warning,
    explanation: "The resource is Healthy or has no check, yet a `conditions` list somewhere under \
        `status` holds a failing entry whose status nothing read. Failing means `False`, or `True` \
        for a type that names a fault, such as Degraded, Stalled or Failed. `Progressing=False` \
        alone is not failing. It is only information when `False` may well be the normal state, as \
        for Paused, when the entry is about an earlier generation, or \
        when Argo CD's own check passes over a top-level condition other than Ready.",
    example: Example {
        input: "\
apiVersion: example.com/v1
kind: Cluster
status:
  conditions:
  - {type: Ready, status: \"True\"}
  services:
  - conditions:
    - {type: Helm, status: \"False\", message: install failed}
",
        ..Example::NONE
    },
};

/// A type with one of these in its name is bad when it holds.
const FAULTS: &str =
    "Degraded Stalled Fail Error Pressure Unhealthy Unavailable Invalid Mismatch NotReady";
/// A type with one of these in its name is often `False` when all is well.
const PASSING_STATES: &str = "Reconciling Issuing Paus Suspend Stopped Creating Updating Upgrading \
    Deleting Terminating Rolling rolling Pending Limited Fallback Disruption";
/// A report lists no more fields than this, so past it what was read is not known.
const MOST_FIELDS: usize = 20_000;

pub(crate) fn detect(case: &Case) -> Option<Finding> {
    let is_unchecked = case.resource.outcome == Outcome::NoCheck;
    let fields = &case.resource.fields;
    let mut unread: Vec<&Condition> = case.conditions.iter().filter(|it| is_failing(it)).collect();
    if unread.is_empty()
        || !(is_unchecked || case.is(Status::Healthy))
        || fields.len() >= MOST_FIELDS
    {
        return None;
    }
    let present = fields.iter().filter(|field| !field.missing);
    let read: HashSet<u32> = present.map(|field| field.span.start).collect();
    unread.retain(|it| {
        it.status()
            .is_some_and(|entry| !read.contains(&entry.key_span.start))
    });
    let first = *unread.iter().min_by_key(|it| is_minor(case, it))?;

    let mut finding = RULE
        .finding(message(case, first, unread.len() - 1))
        .severity(if is_minor(case, first) {
            Severity::Info
        } else {
            RULE.severity
        })
        .hint(hint(case, first));
    let others = unread.iter().filter(|it| !std::ptr::eq(**it, first));
    let shown = [&first].into_iter().chain(others).take(MOST_LISTED);
    let entries = shown.filter_map(|it| it.status());
    finding
        .locations
        .extend(entries.map(|entry| case.at_entry(entry)));
    let returned = case.resource.path.last();
    finding
        .locations
        .extend(returned.map(|step| case.at_step(step)));
    Some(finding)
}

fn has_any(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| name.contains(word))
}

fn is_failing(condition: &Condition) -> bool {
    let name = condition.text("type");
    let is_denial = name
        .strip_prefix("No")
        .is_some_and(|rest| rest.starts_with(char::is_uppercase));
    match condition.holds() {
        None => false,
        Some(false) if name == "Progressing" => {
            condition.text("reason") == "ProgressDeadlineExceeded"
        }
        Some(holds) => holds == (has_any(FAULTS, name) && !is_denial && !name.contains("Failover")),
    }
}

fn is_minor(case: &Case, condition: &Condition) -> bool {
    let name = condition.text("type");
    let generation = case
        .node
        .at(&["metadata", "generation"])
        .and_then(Node::as_number);
    let observed = condition
        .node
        .get("observedGeneration")
        .and_then(Node::as_number);
    let is_outdated = observed.is_some() && observed < generation;
    has_any(PASSING_STATES, name)
        || is_outdated
        || condition.text("reason") == "PodCompleted"
        || (case.has_own_check() && condition.is_top_level() && name != "Ready")
}

fn message(case: &Case, failing: &Condition, others: usize) -> String {
    let value = if failing.holds() == Some(true) {
        "True"
    } else {
        "False"
    };
    let detail = match [failing.text("message"), failing.text("reason")].map(str::trim) {
        ["", ""] => String::new(),
        ["", text] | [text, _] => format!(" ({})", quoted(text, true)),
    };
    let is_ready = |it: &Condition| {
        it.is_top_level() && it.text("type") == "Ready" && it.holds() == Some(true)
    };
    let (mut name, list) = (failing.name(), failing.list());
    if !failing.is_top_level() && !failing.owner.is_empty() {
        name += &format!(" of {}", quoted(failing.owner, true));
    }
    let fact = match (failing.is_top_level(), case.conditions.iter().any(is_ready)) {
        (true, _) => format!("The condition {name} is {value}{detail}."),
        (false, false) => {
            format!("The condition {name}, nested under `{list}`, is {value}{detail}.")
        }
        (false, true) => format!(
            "The resource says Ready is True, but the condition {name}, nested under `{list}`, is {value}{detail}."
        ),
    };
    let cause = match case.resource.outcome {
        Outcome::NoCheck => {
            "This kind has no check, so nothing reads it and the Application looks green."
        }
        _ => "The check never reads its status, so the resource looks Healthy.",
    };
    match others {
        0 => format!("{fact} {cause}"),
        _ => format!("{fact} {cause} The same goes for {others} more."),
    }
}

fn hint(case: &Case, failing: &Condition) -> String {
    // Any item of a list along the way may fail, not only this one.
    let is_index = |char: char| char.is_ascii_digit();
    let lists: Vec<_> = failing
        .list()
        .split('[')
        .map(|part| part.trim_start_matches(is_index))
        .collect();
    let list = format!("`obj.{}`", lists.join("["));
    match case.resource.outcome {
        Outcome::NoCheck => format!(
            "Add a script under `resource.customizations.health.{}` that loops over {list} and returns Degraded for a failing entry.",
            GroupKind::of(case.node).subject()
        ),
        _ => case.advise(&format!(
            "If it matters, go through all of {list} and return Degraded for it before returning Healthy."
        )),
    }
}
