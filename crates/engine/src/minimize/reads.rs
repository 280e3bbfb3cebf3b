//! A resource without the fields that its check never looked at.

use std::collections::BTreeMap;

use healthtrace_input::{Node, Value};
use healthtrace_lua::limits::FUEL;

use crate::judge::Judge;
use crate::manifest::is_pending_deletion;
use crate::patch::{self, Segment};
use crate::run::Order;

#[derive(Default)]
struct Read(BTreeMap<Segment, Read>);

pub fn only_read(judge: Judge, resource: &Node) -> Node {
    let mut read = Read::default();
    let key = |key: &str| Segment::Key(key.into());
    read.add(vec![key("apiVersion")]);
    read.add(vec![key("kind")]);
    if is_pending_deletion(resource) {
        read.add(vec![key("metadata"), key("deletionTimestamp")]);
    } else if let (Some(script), Ok(view)) = (judge.choice.script(), judge.choice.view(resource))
        && let Some(probe) = script.probe(&view, Order::Sorted, judge.options(), FUEL)
    {
        for path in probe.trace.reads.iter().filter_map(|id| probe.path(*id)) {
            read.add(path);
        }
    }
    read.of(resource)
}

pub fn chooses_the_check(path: &[Segment]) -> bool {
    matches!(path, [key] if matches!(key.name(), "apiVersion" | "kind"))
}

impl Read {
    fn add(&mut self, path: Vec<Segment>) {
        let mut read = self;
        for segment in path {
            read = read.0.entry(segment).or_default();
        }
    }

    fn of(&self, node: &Node) -> Node {
        let children = Segment::children(node).into_iter();
        patch::node(match node.value {
            // Positions and lengths matter, so an item that was not read leaves an empty map.
            Value::List(_) => Value::List(
                children
                    .map(|(index, item)| match self.0.get(&index) {
                        Some(read) => read.of(item),
                        None if item.value == Value::Null => Node::default(),
                        None => patch::node(Value::Map([].into())),
                    })
                    .collect(),
            ),
            Value::Map(_) => Value::Map(
                children
                    .filter_map(|(key, value)| {
                        Some(patch::entry(key.name(), self.0.get(&key)?.of(value)))
                    })
                    .collect(),
            ),
            _ => node.value.clone(),
        })
    }
}
