//! The states that a resource passes through, each a small change to it.

use healthtrace_input::{Node, Value};
use healthtrace_report::{Json, Operation};

use super::mentions::Mentions;
use super::rewrite::with_status;
use crate::conditions::{self, Key, List, SUSPENDING_FIELDS, observed_generation, type_of};
use crate::patch::{self, pointer};
use crate::run::quoted;

const STATUSES: [&str; 3] = ["True", "False", "Unknown"];
/// Sibling parts are much alike, so only the first few have rows.
const LISTS_PER_SHAPE: usize = 2;
const MAX_VARIED_LISTS: usize = 16;
const CONDITIONS_PER_LIST: usize = 40;
/// How many maps deep under `status` a phase is looked for.
const FIELD_DEPTH: usize = 3;
const MAX_STATES: usize = 1_000;
const DELETED_AT: &str = "2026-01-01T00:00:00Z";

pub struct State {
    pub label: String,
    pub patch: Vec<Operation>,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Ordinary,
    /// The controller has reported nothing.
    Unreported,
    /// The resource shows that its status is about an older spec.
    Stale,
    /// One of many guesses, worth a row only if it takes a branch that no other does.
    Probe,
}

pub struct States<'a> {
    resource: &'a Node,
    lists: Vec<List<'a>>,
    mentions: &'a Mentions<'a>,
    /// The most telling first.
    pub found: Vec<State>,
    /// How many more there are in the parts of the resource that were passed over.
    pub omitted: usize,
}

impl<'a> States<'a> {
    pub fn of(resource: &'a Node, mentions: &'a Mentions<'a>) -> Self {
        let mut states = Self {
            resource,
            lists: conditions::lists(resource),
            mentions,
            found: Vec::new(),
            omitted: 0,
        };
        states.absences();
        states.stale();
        let deleted = set(
            resource,
            &["metadata", "deletionTimestamp"],
            DELETED_AT.into(),
        );
        states.add("Being deleted".into(), vec![deleted], Kind::Ordinary);
        states.suspension();
        states.conditions();
        states.phases();
        states.reasons();
        states
    }

    fn add(&mut self, label: String, patch: Vec<Operation>, kind: Kind) {
        if self.found.len() < MAX_STATES {
            self.found.push(State { label, patch, kind });
        } else if kind != Kind::Probe {
            self.omitted += 1;
        }
    }

    fn absences(&mut self) {
        let none = Operation::remove("/status");
        self.add("No status".into(), vec![none], Kind::Unreported);
        let empty = Operation::add("/status", Json::Map(Vec::new()));
        self.add("Empty status".into(), vec![empty], Kind::Unreported);
        let lists = self.varied_lists();
        for (at, prefix, _) in &lists {
            let label = match prefix.is_empty() {
                true => "No conditions".to_owned(),
                false => format!("{prefix}no conditions"),
            };
            self.add(label, vec![Operation::remove(at)], Kind::Ordinary);
        }
        if let Some((at, ..)) = lists.first() {
            let empty = Operation::replace(at, Json::List(Vec::new()));
            self.add("Empty conditions".into(), vec![empty], Kind::Ordinary);
        }
    }

    fn stale(&mut self) {
        let status = self.resource.get("status");
        let conditions = self.lists.iter().flat_map(|list| list.items);
        let observed = conditions.chain(status).filter_map(observed_generation);
        let observed = observed.reduce(f64::max);
        let generation = self.resource.at(&["metadata", "generation"]);
        let generation = generation.and_then(Node::as_number).unwrap_or(1.0);
        let next = Json::Number(generation.max(observed.unwrap_or(0.0)) + 1.0);
        let mut patch = vec![set(self.resource, &["metadata", "generation"], next)];
        let is_map = status.is_none_or(|status| matches!(status.value, Value::Map(_)));
        if observed.is_none() && is_map {
            let path = ["status", "observedGeneration"];
            patch.push(set(self.resource, &path, Json::Number(generation)));
        }
        // A script cannot be blamed for ignoring a field that the controller never writes.
        let own = self.lists.iter().filter(|list| list.is_own());
        let ready = own.flat_map(|list| list.items);
        let ready = ready.filter(|condition| type_of(condition) == "Ready");
        let is_told = ready.chain(status).find_map(observed_generation).is_some();
        let kind = if is_told { Kind::Stale } else { Kind::Ordinary };
        self.add("Stale generation".into(), patch, kind);
    }

    fn suspension(&mut self) {
        for name in SUSPENDING_FIELDS {
            let next = match self.resource.at(&["spec", name]).map(|flag| &flag.value) {
                Some(Value::Bool(flag)) => !flag,
                None if self.mentions.names(name) => true,
                _ => continue,
            };
            let change = set(self.resource, &["spec", name], Json::Bool(next));
            self.add(format!("spec.{name} {next}"), vec![change], Kind::Ordinary);
        }
    }

    /// The pointer to each list that gets rows, what its labels start with, and its items.
    fn varied_lists(&self) -> Vec<(String, String, &'a [Node])> {
        let (mut shapes, mut varied) = (Vec::new(), Vec::new());
        for list in &self.lists {
            let shape = list.shape();
            let siblings = shapes.iter().filter(|seen| **seen == shape).count();
            if siblings < LISTS_PER_SHAPE && varied.len() < MAX_VARIED_LISTS {
                shapes.push(shape);
                let holder = &list.path[..list.path.len() - 1];
                let prefix = match list.path.last() {
                    _ if list.is_own() => String::new(),
                    Some(Key::Field("conditions")) => name_of(holder) + ": ",
                    _ => name_of(&list.path) + ": ",
                };
                varied.push((pointer_to(&list.path), prefix, list.items));
            }
        }
        varied
    }

    fn conditions(&mut self) {
        let lists = self.varied_lists();
        let mut varied = 0;
        for (at, prefix, items) in &lists {
            for (index, condition) in items.iter().enumerate().take(CONDITIONS_PER_LIST) {
                varied += 1;
                let name = type_of(condition);
                for status in STATUSES.into_iter().filter(|_| !name.is_empty()) {
                    let patch = with_status(condition, &format!("{at}/{index}"), status);
                    self.add(
                        format!("{prefix}{} {status}", word(name)),
                        patch,
                        Kind::Ordinary,
                    );
                }
            }
        }
        let all: usize = self.lists.iter().map(|list| list.items.len()).sum();
        self.omitted += (all - varied) * STATUSES.len();
        self.absent_conditions(lists.first());
    }

    /// The conditions that the script looks for and the resource does not have at present.
    fn absent_conditions(&mut self, list: Option<&(String, String, &[Node])>) {
        if !self.mentions.names("conditions") {
            return;
        }
        for name in self.mentions.values("type") {
            let mut present = self.lists.iter().flat_map(|list| list.items);
            if present.any(|condition| type_of(condition) == *name) {
                continue;
            }
            for status in STATUSES {
                let message = format!("{name} is {status}");
                let fields = [("type", *name), ("status", status), ("message", &message)];
                let field = |(key, text): (&str, &str)| (key.to_owned(), text.into());
                let mut fields = Vec::from(fields.map(field));
                fields.insert(2, field(("reason", "Example")));
                let condition = Json::Map(fields);
                let change = match list {
                    Some((at, ..)) => Operation::add(format!("{at}/-"), condition),
                    None => {
                        let list = Json::List(vec![condition]);
                        set(self.resource, &["status", "conditions"], list)
                    }
                };
                let prefix = list.map_or("", |(_, prefix, _)| prefix);
                let label = format!("{prefix}{} {status} (added)", word(name));
                self.add(label, vec![change], Kind::Ordinary);
            }
        }
    }

    fn phases(&mut self) {
        let status = self.resource.get("status");
        if let Some(status) = status {
            self.field(status, &mut vec![Key::Field("status")]);
        }
        for name in ["phase", "state"] {
            if status.is_none_or(|status| status.get(name).is_none() && !nests(status, name)) {
                for value in self.mentions.values(name) {
                    let change = set(self.resource, &["status", name], Json::from(*value));
                    self.add(
                        format!("{name} {}", word(value)),
                        vec![change],
                        Kind::Ordinary,
                    );
                }
            }
        }
    }

    /// Rows for a field that the script names: each string that it is compared with, the other
    /// boolean, or no replica ready.
    fn field(&mut self, node: &'a Node, path: &mut Vec<Key<'a>>) {
        for entry in node.entries() {
            if path.len() <= FIELD_DEPTH {
                path.push(Key::Field(&entry.key));
                self.field(&entry.node, path);
                path.pop();
            }
        }
        let Some(Key::Field(name)) = path.last().copied() else {
            return;
        };
        if !self.mentions.names(name) {
            return;
        }
        let mut values = Vec::new();
        match &node.value {
            Value::Bool(flag) => values.push((format!("{}", !flag), Json::Bool(!flag))),
            Value::Number(count) if name.ends_with("Replicas") && *count > 0.0 => {
                values.push(("0".to_owned(), Json::Number(0.0)));
            }
            Value::String(present) => {
                let is_of_conditions = |value| STATUSES.contains(value) && !self.lists.is_empty();
                for value in self.mentions.values(name) {
                    if name != "status"
                        || !is_of_conditions(value)
                        || STATUSES.contains(&&**present)
                    {
                        values.push((word(value), Json::from(*value)));
                    }
                }
            }
            _ => {}
        }
        let (at, name, has_rows) = (pointer_to(path), name_of(path), !values.is_empty());
        for (shown, value) in values {
            let change = Operation::replace(&at, value);
            self.add(format!("{name} {shown}"), vec![change], Kind::Ordinary);
        }
        if has_rows && path.len() > 1 {
            self.add(
                format!("No {name}"),
                vec![Operation::remove(at)],
                Kind::Ordinary,
            );
        }
    }

    /// Which condition a reason belongs to is not known, so each is tried on all.
    fn reasons(&mut self) {
        let reasons = self.mentions.values("reason");
        let Some((at, prefix, items)) = self.varied_lists().into_iter().next() else {
            return;
        };
        for reason in reasons.iter().chain(reasons.first().map(|_| &"Other")) {
            for (index, condition) in items.iter().enumerate().take(CONDITIONS_PER_LIST) {
                for status in STATUSES {
                    let at = format!("{at}/{index}");
                    let mut patch = with_status(condition, &at, status);
                    patch.push(Operation::add(at + "/reason", Json::from(*reason)));
                    let (name, reason) = (word(type_of(condition)), word(reason));
                    let label = format!("{prefix}{name} {status}, reason {reason}");
                    self.add(label, patch, Kind::Probe);
                }
            }
        }
    }
}

/// Whether one of the maps directly in `status` has the field.
fn nests(status: &Node, name: &str) -> bool {
    let mut entries = status.entries().iter();
    entries.any(|entry| entry.node.get(name).is_some())
}

/// Sets a field of a top-level map, which is made if it is not there.
fn set(resource: &Node, [outer, inner]: &[&str; 2], value: Json) -> Operation {
    let at = pointer("", outer);
    match resource.get(outer).map(|node| &node.value) {
        Some(Value::Map(_)) => Operation::add(pointer(&at, inner), value),
        _ => Operation::add(at, Json::Map(vec![((*inner).to_owned(), value)])),
    }
}

fn pointer_to(path: &[Key]) -> String {
    let segment = |key: &Key| match key {
        Key::Field(name) => patch::pointer("", name),
        Key::Item(index) => format!("/{index}"),
    };
    path.iter().map(segment).collect()
}

/// Like `parents[0].route`, leaving out the `status` that all paths start with.
fn name_of(path: &[Key]) -> String {
    let segment = |key: &Key| match key {
        Key::Field(name) => format!(".{}", word(name)),
        Key::Item(index) => format!("[{index}]"),
    };
    let name: String = path[(path.len() - 1).min(1)..]
        .iter()
        .map(segment)
        .collect();
    name.trim_start_matches('.').to_owned()
}

/// A name as it is, or quoted and cut short if it is odd.
fn word(text: &str) -> String {
    let is_plain = text.len() <= 80 && text.bytes().all(|byte| byte.is_ascii_graphic());
    match is_plain {
        true => text.to_owned(),
        false => quoted(text, true),
    }
}
