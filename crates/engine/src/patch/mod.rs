//! Changes a resource, in its tree or in its text, and writes values as YAML.

mod diff;
mod edit;
mod splice;
mod text;
pub mod write;

use healthtrace_input::{Entry, Node, Value};
use healthtrace_report::{Json, Operation};

pub(crate) use self::diff::diff;
pub(crate) use self::edit::{Edit, Segment};
pub use self::text::text_change;

/// `resource` after `patch`. An operation whose target or parent does not exist changes nothing.
/// What the patch does not touch keeps its spans; what it adds has none.
pub fn apply(resource: &Node, patch: &[Operation]) -> Node {
    let mut resource = resource.clone();
    for operation in patch {
        let edit = Edit::of(operation, &resource);
        if let Some(changed) = edit.and_then(|edit| edit.applied(&resource)) {
            resource = changed;
        }
    }
    resource
}

/// The JSON Pointer to `key` within what `parent` points to.
pub fn pointer(parent: &str, key: &str) -> String {
    format!("{parent}/{}", key.replace('~', "~0").replace('/', "~1"))
}

pub fn to_json(node: &Node) -> Json {
    match &node.value {
        Value::Null => Json::Null,
        Value::Bool(flag) => Json::Bool(*flag),
        Value::Number(number) => Json::Number(*number),
        Value::String(text) => Json::from(&**text),
        Value::List(items) => Json::List(items.iter().map(to_json).collect()),
        Value::Map(entries) => {
            let pair = |entry: &Entry| (entry.key.to_string(), to_json(&entry.node));
            Json::Map(entries.iter().map(pair).collect())
        }
    }
}

pub fn to_node(json: &Json) -> Node {
    node(match json {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => Value::Number(*number),
        Json::String(text) => Value::String(text.as_str().into()),
        Json::List(items) => Value::List(items.iter().map(to_node).collect()),
        Json::Map(pairs) => {
            let entries = pairs.iter().map(|(key, value)| entry(key, to_node(value)));
            Value::Map(entries.collect())
        }
    })
}

/// How many values `node` is made of, itself included.
pub(crate) fn size(node: &Node) -> u64 {
    let entries = node.entries().iter().map(|entry| &entry.node);
    1 + node.items().iter().chain(entries).map(size).sum::<u64>()
}

/// A node that stands in no text.
pub(crate) fn node(value: Value) -> Node {
    Node {
        value,
        ..Node::default()
    }
}

pub(crate) fn entry(key: &str, node: Node) -> Entry {
    Entry {
        key: key.into(),
        key_span: node.span,
        key_line: node.line,
        node,
    }
}
