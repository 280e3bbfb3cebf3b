//! An operation whose pointer has been resolved against a resource.

use std::sync::Arc;

use healthtrace_input::{Node, Value};
use healthtrace_report::{Op, Operation};

use super::{entry, pointer, to_json, to_node};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Segment {
    Key(Arc<str>),
    /// Counted in the YAML, nulls included.
    Index(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub op: Op,
    pub path: Vec<Segment>,
    pub value: Node,
}

impl Segment {
    /// Each item or entry of `parent`.
    pub fn children(parent: &Node) -> Vec<(Self, &Node)> {
        let items = (0..).map(Self::Index).zip(parent.items());
        let entries = parent.entries().iter();
        let entries = entries.map(|entry| (Self::Key(entry.key.clone()), &entry.node));
        items.chain(entries).collect()
    }

    pub fn follow<'a>(path: &[Self], from: &'a Node) -> Option<&'a Node> {
        path.iter()
            .try_fold(from, |node, segment| segment.within(node))
    }

    /// Empty for an index.
    pub fn name(&self) -> &str {
        match self {
            Self::Key(key) => key,
            Self::Index(_) => "",
        }
    }

    pub fn within<'a>(&self, parent: &'a Node) -> Option<&'a Node> {
        match self {
            Self::Key(key) => parent.entry(key).map(|entry| &entry.node),
            Self::Index(index) => parent.items().get(*index),
        }
    }
}

impl Edit {
    pub fn new(op: Op, path: Vec<Segment>, value: Node) -> Self {
        Self { op, path, value }
    }

    pub fn of(operation: &Operation, resource: &Node) -> Option<Self> {
        let mut path = Vec::new();
        let mut reached = Some(resource);
        for token in operation.path.strip_prefix('/')?.split('/') {
            let parent = reached?;
            let segment = match &parent.value {
                Value::List(items) if token == "-" => Segment::Index(items.len()),
                Value::List(_) => Segment::Index(token.parse().ok()?),
                _ => Segment::Key(token.replace("~1", "/").replace("~0", "~").into()),
            };
            reached = segment.within(parent);
            path.push(segment);
        }
        Some(Self {
            op: operation.op,
            path,
            value: operation.value.as_ref().map(to_node).unwrap_or_default(),
        })
    }

    pub fn operation(&self) -> Operation {
        let extend = |path: String, segment: &Segment| match segment {
            Segment::Key(key) => pointer(&path, key),
            Segment::Index(index) => format!("{path}/{index}"),
        };
        Operation {
            op: self.op,
            path: self.path.iter().fold(String::new(), extend),
            value: (self.op != Op::Remove).then(|| to_json(&self.value)),
        }
    }

    /// What stands at the edit's path before it is made.
    pub fn target<'a>(&self, resource: &'a Node) -> Option<&'a Node> {
        Segment::follow(&self.path, resource)
    }

    pub fn applied(&self, resource: &Node) -> Option<Node> {
        self.applied_below(resource, &self.path)
    }

    fn applied_below(&self, parent: &Node, path: &[Segment]) -> Option<Node> {
        let (segment, rest) = path.split_first()?;
        let (op, child) = match rest {
            [] => (self.op, self.value.clone()),
            _ => (
                Op::Replace,
                self.applied_below(segment.within(parent)?, rest)?,
            ),
        };
        let value = match (&parent.value, segment) {
            (Value::List(items), &Segment::Index(index)) => {
                let mut items = items.to_vec();
                match op {
                    Op::Add if index <= items.len() => items.insert(index, child),
                    Op::Remove if index < items.len() => drop(items.remove(index)),
                    _ => items.get_mut(index)?.value = child.value,
                }
                Value::List(items.into())
            }
            (Value::Map(entries), Segment::Key(key)) => {
                let mut entries = entries.to_vec();
                match (op, entries.iter().position(|entry| entry.key == *key)) {
                    (Op::Remove, Some(index)) => drop(entries.remove(index)),
                    (_, Some(index)) => entries[index].node.value = child.value,
                    // A condition that is being made up reads best with its type first.
                    (Op::Add, None) if parent.line == 0 && &**key == "type" => {
                        entries.insert(0, entry(key, child));
                    }
                    (Op::Add, None) => entries.push(entry(key, child)),
                    (_, None) => return None,
                }
                Value::Map(entries.into())
            }
            _ => return None,
        };
        Some(Node { value, ..*parent })
    }
}
