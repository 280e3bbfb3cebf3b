//! Changes to all of a resource's conditions at once.

use healthtrace_input::{Node, Value};
use healthtrace_report::{Json, Operation};

use crate::conditions::{self, SUSPENDING_FIELDS, observed_generation, type_of};
use crate::vocabulary::{Sense, sense};
use crate::{manifest, patch};

/// Reverses each list of conditions, and each list of parts that have some.
pub fn reversed(resource: &Node) -> Node {
    rewrite(resource, &|items, _| items.reverse())
}

/// Moves the first item of each of those lists to its end.
pub fn rotated(resource: &Node) -> Node {
    rewrite(resource, &|items, _| items.rotate_left(items.len().min(1)))
}

/// The resource once its controller is done: up to date, not paused, with the conditions that
/// report success True and those that report trouble or work False.
pub fn settled(resource: &Node) -> Node {
    let generation = resource.at(&["metadata", "generation"]);
    let generation = generation.and_then(Node::as_number);
    let catch_up = |holder: &Node, at: &str| {
        let observed = observed_generation(holder)?;
        let generation = generation.filter(|generation| observed < *generation)?;
        let path = patch::pointer(at, "observedGeneration");
        Some(Operation::replace(path, Json::Number(generation)))
    };
    let settle = |condition: &Node| {
        let status = match sense(type_of(condition)) {
            Sense::Good | Sense::Unclear => Some("True"),
            // Some controllers leave it True when they are done.
            Sense::Busy if manifest::text(condition, &["reason"]).contains("ReplicaSet") => None,
            Sense::Bad | Sense::Busy | Sense::Paused => Some("False"),
            Sense::Aside => None,
        };
        let mut changes = status.map_or(Vec::new(), |status| with_status(condition, "", status));
        changes.extend(catch_up(condition, ""));
        patch::apply(condition, &changes)
    };
    let resource = rewrite(resource, &|items, are_conditions| {
        for item in items.iter_mut().filter(|_| are_conditions) {
            *item = settle(item);
        }
    });
    let status = resource.get("status");
    let mut changes = Vec::from_iter(status.and_then(|status| catch_up(status, "/status")));
    for name in SUSPENDING_FIELDS {
        if resource.at(&["spec", name]).map(|flag| &flag.value) == Some(&Value::Bool(true)) {
            changes.push(Operation::replace(
                format!("/spec/{name}"),
                Json::Bool(false),
            ));
        }
    }
    patch::apply(&resource, &changes)
}

/// Gives `status` to the condition that `at` points to, and a message that does not contradict it.
pub fn with_status(condition: &Node, at: &str, status: &str) -> Vec<Operation> {
    if condition.entries().is_empty() || manifest::text(condition, &["status"]) == status {
        return Vec::new();
    }
    let mut changes = vec![Operation::add(format!("{at}/status"), status.into())];
    if !manifest::text(condition, &["message"]).is_empty() {
        let message = Json::String(format!("{} is {status}", type_of(condition)));
        changes.push(Operation::replace(format!("{at}/message"), message));
    }
    changes
}

/// Takes a list, and whether it holds conditions or the parts that have them.
type Change<'a> = &'a dyn Fn(&mut [Node], bool);

fn rewrite(resource: &Node, change: Change) -> Node {
    let mut entries = resource.entries().to_vec();
    for entry in entries.iter_mut().filter(|entry| &*entry.key == "status") {
        descend(&mut entry.node, "", change);
    }
    with_value(resource, Value::Map(entries.into()))
}

/// Tells whether `node` holds any conditions.
fn descend(node: &mut Node, name: &str, change: Change) -> bool {
    let are_conditions = conditions::is_list(name, node);
    let mut holds_some = are_conditions;
    let (mut items, mut entries) = (node.items().to_vec(), node.entries().to_vec());
    for item in items.iter_mut().filter(|_| !are_conditions) {
        holds_some |= descend(item, "", change);
    }
    for entry in &mut entries {
        holds_some |= descend(&mut entry.node, &entry.key, change);
    }
    if holds_some && entries.is_empty() {
        change(&mut items, are_conditions);
        node.value = Value::List(items.into());
    } else if holds_some {
        node.value = Value::Map(entries.into());
    }
    holds_some
}

fn with_value(node: &Node, value: Value) -> Node {
    Node {
        value,
        span: node.span,
        line: node.line,
    }
}
