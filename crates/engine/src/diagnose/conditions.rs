//! The entries of every `conditions` list under a resource's `status`.

use std::fmt::Write;
use std::rc::Rc;

use healthtrace_input::{Entry, Node, Value};

use crate::run::quoted;

/// A path stops growing here.
const PATH_BYTES: usize = 200;
const TOP_LEVEL: &str = "status.conditions";

pub struct Condition<'a> {
    pub node: &'a Node,
    /// The `name` beside its list, or empty.
    pub owner: &'a str,
    list: Rc<str>,
    index: usize,
}

pub fn of(resource: &Node) -> Vec<Condition<'_>> {
    let mut found = Vec::new();
    if let Some(status) = resource.get("status") {
        collect(status, &mut "status".to_owned(), &mut found);
    }
    found
}

fn collect<'a>(node: &'a Node, path: &mut String, found: &mut Vec<Condition<'a>>) {
    let length = path.len();
    let is_collection = |node: &Node| matches!(node.value, Value::List(_) | Value::Map(_));
    for (index, item) in node.items().iter().enumerate() {
        if is_collection(item) {
            if length < PATH_BYTES {
                let _ = write!(path, "[{index}]");
            }
            collect(item, path, found);
            path.truncate(length);
        }
    }
    for entry in node.entries() {
        if !is_collection(&entry.node) {
            continue;
        }
        match length + entry.key.len() < PATH_BYTES {
            true => path.extend([".", &entry.key]),
            false if !path.ends_with('…') => path.push('…'),
            false => {}
        }
        if &*entry.key == "conditions" {
            let list: Rc<str> = path.as_str().into();
            let owner = node.get("name").and_then(Node::as_str).unwrap_or_default();
            let items = entry.node.items().iter().enumerate();
            found.extend(items.map(|(index, node)| Condition {
                node,
                owner,
                list: list.clone(),
                index,
            }));
        }
        collect(&entry.node, path, found);
        path.truncate(length);
    }
}

impl<'a> Condition<'a> {
    pub fn text(&self, key: &str) -> &'a str {
        self.node
            .get(key)
            .and_then(Node::as_str)
            .unwrap_or_default()
    }

    pub fn status(&self) -> Option<&'a Entry> {
        self.node.entry("status")
    }

    /// `None` for `Unknown`, or with no status.
    pub fn holds(&self) -> Option<bool> {
        match &self.status()?.node.value {
            Value::Bool(flag) => Some(*flag),
            Value::String(text) if text.eq_ignore_ascii_case("true") => Some(true),
            Value::String(text) if text.eq_ignore_ascii_case("false") => Some(false),
            _ => None,
        }
    }

    pub fn is_top_level(&self) -> bool {
        &*self.list == TOP_LEVEL
    }

    /// Like `status.services[0].conditions`.
    pub fn list(&self) -> &str {
        &self.list
    }

    pub fn path(&self) -> String {
        format!("{}[{}]", self.list, self.index)
    }

    /// Its type, or its position if it has none.
    pub fn name(&self) -> String {
        match self.text("type") {
            "" => format!("`{}`", self.path()),
            name => quoted(name, true).trim_matches('"').to_owned(),
        }
    }
}
