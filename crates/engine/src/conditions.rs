//! Finds the lists of conditions in a resource's status, however deep they lie.

use healthtrace_input::{Node, Value};

use crate::manifest;

/// The search stops at this many lists.
pub const MAX_LISTS: usize = 1_000;
/// The fields of `spec` that ask a controller to leave a resource alone.
pub const SUSPENDING_FIELDS: [&str; 4] = ["suspend", "paused", "suspended", "pause"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key<'a> {
    Field(&'a str),
    Item(usize),
}

pub struct List<'a> {
    /// From the resource, so it starts with `status`.
    pub path: Vec<Key<'a>>,
    pub items: &'a [Node],
}

pub const OWN_PATH: [Key; 2] = [Key::Field("status"), Key::Field("conditions")];

impl<'a> List<'a> {
    /// Whether it describes the resource itself, and not one of its parts.
    pub fn is_own(&self) -> bool {
        self.path == OWN_PATH
    }

    /// The path without its indexes, which the lists of sibling parts share.
    pub fn shape(&self) -> Vec<Key<'a>> {
        let general = |key: &Key<'a>| match key {
            Key::Item(_) => Key::Item(0),
            field => *field,
        };
        self.path.iter().map(general).collect()
    }
}

/// The resource's own list first, if it has one.
pub fn lists(resource: &Node) -> Vec<List<'_>> {
    let mut found = Vec::new();
    if let Some(status) = resource.get("status") {
        search(status, &mut vec![Key::Field("status")], &mut found);
    }
    if let Some(own) = found.iter().position(List::is_own) {
        found[..=own].rotate_right(1);
    }
    found
}

pub fn type_of(condition: &Node) -> &str {
    manifest::text(condition, &["type"])
}

/// An `observedGeneration`, which some controllers write as a string of digits.
pub fn observed_generation(holder: &Node) -> Option<f64> {
    let node = holder.get("observedGeneration")?;
    let digits = || node.as_str()?.parse::<u32>().ok().map(f64::from);
    node.as_number().or_else(digits)
}

fn search<'a>(node: &'a Node, path: &mut Vec<Key<'a>>, found: &mut Vec<List<'a>>) {
    let items = node.items();
    if matches!(path.last(), Some(Key::Field(name)) if is_list(name, node)) {
        if found.len() < MAX_LISTS || *path == OWN_PATH {
            let path = path.clone();
            found.push(List { path, items });
        }
        return;
    }
    for (index, item) in items.iter().enumerate() {
        path.push(Key::Item(index));
        search(item, path, found);
        path.pop();
    }
    for entry in node.entries() {
        path.push(Key::Field(&entry.key));
        search(&entry.node, path, found);
        path.pop();
    }
}

pub fn is_list(name: &str, node: &Node) -> bool {
    let is_map = |item: &Node| matches!(item.value, Value::Map(_) | Value::Null);
    let is_condition = |item: &Node| !type_of(item).is_empty() && item.get("status").is_some();
    let is_named = name == "conditions"
        || name.ends_with("Conditions") && node.items().iter().any(is_condition);
    is_named && matches!(node.value, Value::List(_)) && node.items().iter().all(is_map)
}
