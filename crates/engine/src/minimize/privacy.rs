//! What in a resource should not be posted in public.

use std::collections::BTreeSet;

use healthtrace_go::time::parse_rfc3339;
use healthtrace_input::{Entry, Node, Value};

use super::reads::chooses_the_check;
use crate::patch::{self, Segment};
use crate::run::field_path;

/// What a string is replaced by. The second is for fields that must hold a time.
pub const PLACEHOLDER: [&str; 2] = ["example", "2000-01-01T00:00:00Z"];
/// "example" in base64.
const ENCODED_PLACEHOLDER: &str = "ZXhhbXBsZQ==";
const STATE_KEYS: [&str; 6] = ["type", "status", "phase", "state", "reason", "kind"];
const STATE_BYTES: usize = 64;
const COMMON_KEYS: [&str; 6] = [
    "apiVersion",
    "kind",
    "metadata",
    "name",
    "deletionTimestamp",
    "type",
];
const MAX_LISTED: usize = 100;

/// `node` with placeholders for the values of every Secret in it, also one that it wraps.
pub fn without_secrets(node: &Node) -> Node {
    let is_secret = node.get("kind").and_then(Node::as_str) == Some("Secret");
    map_children(node, &|key, child| match key {
        "data" if is_secret => blanked(child, ENCODED_PLACEHOLDER),
        "stringData" if is_secret => blanked(child, PLACEHOLDER[0]),
        "metadata" if is_secret => without_copies(child),
        _ => without_secrets(child),
    })
}

/// kubectl, kapp and others keep a copy of the whole manifest in an annotation.
fn without_copies(node: &Node) -> Node {
    match node.as_str() {
        Some(text) if text.contains("data\"") || text.contains("Data\"") => {
            blanked(node, PLACEHOLDER[0])
        }
        _ => map_children(node, &|_, child| without_copies(child)),
    }
}

fn blanked(node: &Node, placeholder: &str) -> Node {
    match node.value {
        Value::Bool(_) | Value::Number(_) | Value::String(_) if node.as_str() != Some("") => {
            patch::node(Value::String(placeholder.into()))
        }
        _ => map_children(node, &|_, child| blanked(child, placeholder)),
    }
}

fn map_children(node: &Node, change: &dyn Fn(&str, &Node) -> Node) -> Node {
    let entry = |entry: &Entry| patch::entry(&entry.key, change(&entry.key, &entry.node));
    patch::node(match &node.value {
        Value::List(items) => Value::List(items.iter().map(|item| change("", item)).collect()),
        Value::Map(entries) => Value::Map(entries.iter().map(entry).collect()),
        scalar => scalar.clone(),
    })
}

/// Whether `text` is one of an API's own words, such as a condition's type, and so nobody's secret.
pub fn is_state(path: &[Segment], text: &str) -> bool {
    let is_word = text.len() <= STATE_BYTES && text.bytes().all(|byte| byte.is_ascii_alphabetic());
    let key = path.last().map_or("", Segment::name);
    chooses_the_check(path)
        || text.is_empty()
        || (is_word && STATE_KEYS.contains(&key) && path[0].name() != "metadata")
}

/// The paths of the fields that may be private.
pub fn sensitive(resource: &Node, script: &str) -> Vec<String> {
    let names = script.split(|other: char| !other.is_ascii_alphanumeric() && other != '_');
    let known = names.chain(script.split(['"', '\''])).chain(COMMON_KEYS);
    let mut found = Vec::new();
    collect(resource, &known.collect(), &mut Vec::new(), &mut found);
    found
}

/// `known` holds the script's own names and strings, which are as public as the script.
fn collect(node: &Node, known: &BTreeSet<&str>, path: &mut Vec<Segment>, found: &mut Vec<String>) {
    for (segment, child) in Segment::children(node) {
        // A key that the script does not name is data: a label, a host, a team.
        let is_private_key = matches!(&segment, Segment::Key(key) if !known.contains(&**key));
        path.push(segment);
        let is_public = |text: &str| {
            is_state(path, text)
                || [PLACEHOLDER[0], ENCODED_PLACEHOLDER].contains(&text)
                || parse_rfc3339(text).is_ok()
                || (path[0].name() != "metadata" && known.contains(text))
        };
        if (is_private_key || !child.as_str().is_none_or(is_public)) && found.len() < MAX_LISTED {
            found.push(field_path(path));
        }
        collect(child, known, path, found);
        path.pop();
    }
}
