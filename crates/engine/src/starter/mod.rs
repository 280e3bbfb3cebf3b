//! Writes a health script for a resource, from its shape and Kubernetes' conventions.

mod doubts;
mod lua;
mod nested;
mod own;
mod phase;

use std::collections::BTreeSet;

use healthtrace_input::{Node, Value};
use healthtrace_report::{Finding, Origin, Request, Starter};

use self::own::Own;
use self::phase::Phase;
use crate::catalog::Catalog;
use crate::conditions::{self, List, SUSPENDING_FIELDS, observed_generation, type_of};
use crate::manifest::GroupKind;
use crate::subject::Subject;

/// How many condition types one test names, which keeps the script short.
const MAX_NAMES: usize = 6;
/// Kubernetes' limit for a condition's type. Anything longer is no name.
const MAX_NAME_BYTES: usize = 316;
const STALE_MESSAGE: &str = "\"Waiting for the controller to see the latest spec\"";

/// A script for the request's resource at `index`.
pub fn starter(request: &Request, catalog: &dyn Catalog, index: usize) -> Result<Starter, Finding> {
    let subject = Subject::pick(request, catalog, index)?;
    let mut starter = write(&subject.node);
    let origin = subject.choice.check.map(|check| check.origin);
    if matches!(origin, Some(Origin::Bundled | Origin::BuiltIn)) {
        let remark = "Argo CD has a check of its own for this kind, which this rule would replace.";
        starter.remarks.push(remark.to_owned());
    }
    Ok(starter)
}

/// A script in the writing.
struct Rule<'a> {
    resource: &'a Node,
    script: String,
    remarks: Vec<String>,
    conditions_have_generation: bool,
    /// Some condition has `true` or `"true"` where `"True"` is the convention.
    has_odd_statuses: bool,
    /// Some condition lacks a type, or has a message or a reason that is no string.
    has_odd_texts: bool,
}

fn write(resource: &Node) -> Starter {
    let lists = conditions::lists(resource);
    let own = lists.iter().find(|list| list.is_own());
    let mut own = Own::new(own.map_or(&[], |list| list.items));
    let is_nested = |list: &&List| !list.is_own() && list.items.iter().any(is_usable);
    let nested: Vec<&List> = lists.iter().filter(is_nested).collect();
    let mut phase = resource.get("status").and_then(Phase::of);
    let mut rule = Rule::new(resource, &lists);

    // The first of these that the resource has tells when it is Healthy.
    let by_conditions = !own.required.is_empty();
    let by_phase = !by_conditions && phase.is_some();
    let plain = phase::plain_ending(resource).filter(|_| !by_conditions && !by_phase);
    let by_parts = !by_conditions && !by_phase && plain.is_none() && !nested.is_empty();
    let mut guessed = false;
    if !(by_conditions || by_phase || by_parts || plain.is_some()) {
        let assumption = own.assume();
        guessed = assumption.is_none();
        let remark = assumption.unwrap_or_else(|| nothing_to_go_on(resource));
        rule.remarks.push(remark);
    }
    phase = phase.filter(|phase| by_phase || phase.is_conventional());

    rule.opening(guessed, !own.is_empty() || !nested.is_empty());
    if guessed || !own.is_empty() {
        rule.own_warnings(&own, GroupKind::of(resource).kind);
    }
    if !nested.is_empty() {
        rule.nested_failures(&nested, by_parts);
    }
    if let Some(phase) = phase.as_ref().filter(|_| !by_phase) {
        rule.phase(phase, false);
    }
    rule.own_failures(&own);
    if !nested.is_empty() {
        rule.nested_waiting();
    }
    match (phase, plain) {
        (Some(phase), _) if by_phase => rule.phase(&phase, true),
        (_, Some(ending)) => rule.section(&ending),
        _ if by_parts => rule.nested_success(),
        _ => rule.own_success(&own),
    }
    rule.remarks
        .extend(doubts::remarks(resource, &lists, &rule.script));
    Starter {
        script: rule.script,
        guessed,
        remarks: rule.remarks,
    }
}

fn nothing_to_go_on(resource: &Node) -> String {
    let lack = match resource.get("status") {
        None => "it has no status",
        Some(_) => "its status has no usable conditions, phase or readiness field",
    };
    format!(
        "The resource gives nothing to go on: {lack}. The rule guesses at a Ready condition, and \
         stays Progressing if none comes. Try a live copy, from `kubectl get -o yaml`; a kind \
         that never reports its state needs no check."
    )
}

fn is_usable(condition: &Node) -> bool {
    (1..=MAX_NAME_BYTES).contains(&type_of(condition).len()) && condition.get("status").is_some()
}

/// The types of `conditions`, sorted and each once.
fn types<'a>(conditions: impl Iterator<Item = &'a Node>) -> Vec<&'a str> {
    let mut types = BTreeSet::new();
    for condition in conditions.filter(|condition| is_usable(condition)) {
        types.insert(type_of(condition));
    }
    types.into_iter().collect()
}

impl<'a> Rule<'a> {
    fn new(resource: &'a Node, lists: &[List]) -> Self {
        let any = |test: fn(&Node) -> bool| lists.iter().flat_map(|list| list.items).any(test);
        Self {
            resource,
            script: String::new(),
            remarks: Vec::new(),
            conditions_have_generation: any(|item| observed_generation(item).is_some()),
            has_odd_statuses: any(|item| match item.get("status").map(|node| &node.value) {
                Some(Value::String(text)) => matches!(&**text, "true" | "false"),
                other => matches!(other, Some(Value::Bool(_))),
            }),
            has_odd_texts: any(|item| {
                let is_odd = |name| item.get(name).is_some_and(|text| text.as_str().is_none());
                type_of(item).is_empty() || is_odd("message") || is_odd("reason")
            }),
        }
    }

    /// Suspension, a missing status and a stale one.
    fn opening(&mut self, guessed: bool, reads_conditions: bool) {
        let key = GroupKind::of(self.resource).key();
        let key = lua::string(&key.chars().take(MAX_NAME_BYTES).collect::<String>());
        let key = &key[1..key.len() - 1];
        self.script = format!("-- Health of {key}. The first test that holds decides.\n");
        if guessed {
            self.script += "-- A guess: the resource it was written for gave nothing to go on.\n";
        }
        self.suspension();

        let status = self.resource.get("status");
        // Only a phase is ever read from a status that is no map.
        let is_odd = |node: &Node| {
            let is_list = |list: &Node| conditions::is_list("conditions", list);
            guessed && (node.entries().is_empty() || !node.get("conditions").is_none_or(is_list))
        };
        let absent = match status.filter(|node| is_odd(node)).map(|node| &node.value) {
            None => "status == nil",
            Some(Value::Map(entries)) if entries.is_empty() => "status == nil",
            Some(_) => "type(status) ~= \"table\" or type(status.conditions) ~= \"table\"",
        };
        self.section("local status = obj.status\n");
        self.script += &lua::verdict_if(absent, "Progressing", "\"Waiting for a status\"");

        let status_has_generation = status.is_none_or(|node| observed_generation(node).is_some());
        self.conditions_have_generation &= reads_conditions;
        if status_has_generation || self.conditions_have_generation {
            self.staleness(status_has_generation);
        }
        if self.has_odd_statuses && (reads_conditions || guessed) {
            self.section(
                "-- Some of the conditions have true and false where \"True\" and \"False\" are usual.\n\
                 local spelling = { [true] = \"True\", [false] = \"False\", [\"true\"] = \"True\", \
                 [\"false\"] = \"False\" }\n",
            );
        }
    }

    fn suspension(&mut self) {
        let spec = self.resource.get("spec");
        if spec.is_some_and(|spec| !matches!(spec.value, Value::Map(_))) {
            return;
        }
        let is_flag = |name: &&str| {
            let flag = spec.and_then(|spec| spec.get(name));
            flag.is_some_and(|flag| matches!(flag.value, Value::Bool(_)))
        };
        let mut names: Vec<&str> = SUSPENDING_FIELDS.into_iter().filter(is_flag).collect();
        self.section("");
        // These fields are usually left out while they are false.
        if names.is_empty() {
            names.extend(&SUSPENDING_FIELDS[..2]);
            self.script += "-- Drop this test if the kind cannot be paused.\n";
        }
        let test = |name: &&str| format!("spec.{name} == true");
        let tests: Vec<String> = names.iter().map(test).collect();
        self.script += "local spec = obj.spec or {}\n";
        self.script += &lua::verdict_if(&tests.join(" or "), "Suspended", "\"Paused in its spec\"");
    }

    fn staleness(&mut self, of_status: bool) {
        let metadata = self.resource.get("metadata");
        let generation = metadata.and_then(|metadata| metadata.get("generation"));
        let is_regular = metadata.is_some_and(|metadata| !metadata.entries().is_empty())
            && generation.is_none_or(|generation| generation.as_number().is_some());
        let generation = match is_regular {
            true => "obj.metadata.generation",
            false => "type(obj.metadata) == \"table\" and tonumber(obj.metadata.generation)",
        };
        self.section(&format!(
            "\
-- What was reported about an older spec says nothing about this one.
local function stale(report)
  local observed = tonumber(report.observedGeneration)
  return observed ~= nil and observed < ({generation} or 0)
end
"
        ));
        if of_status {
            self.script += &lua::verdict_if("stale(status)", "Progressing", STALE_MESSAGE);
        }
    }

    /// Starts a paragraph.
    fn section(&mut self, text: &str) {
        self.script.push('\n');
        self.script += text;
    }

    fn status_of_condition(&self) -> &'static str {
        match self.has_odd_statuses {
            true => "(spelling[condition.status] or condition.status)",
            false => "condition.status",
        }
    }

    /// What the condition in the variable `name` has to say, or nil.
    fn message_of(&self, name: &str) -> String {
        match self.has_odd_texts {
            true => self.text_of(name),
            false => format!("{name}.message or {name}.reason"),
        }
    }

    /// Like `message_of`, but always a string, and fit to be an operand.
    fn text_of(&self, name: &str) -> String {
        let convert = if self.has_odd_texts { "tostring" } else { "" };
        format!("{convert}({name}.message or {name}.reason or {name}.type)")
    }
}
