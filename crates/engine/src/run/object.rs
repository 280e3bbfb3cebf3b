//! A resource as the script's `obj`, and the way back from its fields to the YAML.

use healthtrace_input::{Entry, Node, Value};
use healthtrace_lua::trace::{FieldId, Shown, Trace};
use healthtrace_lua::{Datum, Item};
use healthtrace_report::{Field, FieldRef, Span};

use super::show;
use crate::patch::Segment;

/// Beyond this many fields, only those that decided are listed.
const MAX_FIELDS: usize = 20_000;
/// A longer path loses its start.
const PATH_BYTES: usize = 400;
const NAME_CHARS: usize = 60;
/// What people call a list's item by, in order of preference.
const NAMING_KEYS: [&str; 7] = ["type", "name", "kind", "key", "id", "reason", "hostname"];
/// A map with more keys than this is not searched for a name, or for a null.
const SEARCHED_ENTRIES: usize = 64;

/// The order in which `pairs` visits each map.
#[derive(Clone, Copy)]
pub enum Order {
    Sorted,
    Reversed,
    Rotated(usize),
}

pub struct Object<'a> {
    pub items: Vec<Item<'a>>,
    /// One for each item.
    places: Vec<Place<'a>>,
}

#[derive(Clone, Copy)]
struct Place<'a> {
    node: &'a Node,
    key: Key<'a>,
}

#[derive(Clone, Copy)]
enum Key<'a> {
    Root,
    Entry(&'a Entry),
    /// Counted in the YAML, nulls included.
    Index(usize),
}

impl<'a> Object<'a> {
    pub fn new(resource: &'a Node, order: Order) -> Self {
        let mut object = Self {
            items: Vec::new(),
            places: Vec::new(),
        };
        object.add(FieldId(0), Key::Root, resource);
        let mut next = 0;
        while let Some(&Place { node, .. }) = object.places.get(next) {
            let parent = FieldId(next as u32);
            for (index, item) in node.items().iter().enumerate() {
                object.add(parent, Key::Index(index), item);
            }
            let mut entries: Vec<&Entry> = node.entries().iter().collect();
            entries.sort_unstable_by_key(|entry| &entry.key);
            let count = entries.len().max(1);
            match order {
                Order::Sorted => {}
                Order::Reversed => entries.reverse(),
                Order::Rotated(by) => entries.rotate_left(by % count),
            }
            for entry in entries {
                object.add(parent, Key::Entry(entry), &entry.node);
            }
            next += 1;
        }
        object
    }

    fn add(&mut self, parent: FieldId, key: Key<'a>, node: &'a Node) {
        let value = match &node.value {
            Value::Null => return,
            Value::Bool(flag) => Datum::Bool(*flag),
            Value::Number(number) => Datum::Number(*number),
            Value::String(text) => Datum::String(text),
            Value::List(_) | Value::Map(_) => Datum::Table,
        };
        let name = if let Key::Entry(entry) = key {
            Some(&*entry.key)
        } else {
            None
        };
        self.items.push(Item {
            parent,
            key: name,
            value,
        });
        self.places.push(Place { node, key });
    }

    pub fn fields(&self, trace: &Trace) -> Vec<Field> {
        let decided: std::collections::BTreeSet<_> =
            trace.decided.iter().rev().take(MAX_FIELDS).collect();
        let listed = trace
            .reads
            .iter()
            .enumerate()
            .filter(|(index, id)| *index < MAX_FIELDS || decided.contains(id));
        listed
            .map(|(_, id)| {
                let FieldRef {
                    path,
                    line,
                    missing,
                } = self.reference(*id, trace);
                let value = self
                    .place(*id)
                    .map_or_else(|| "nil".into(), |place| show::node(place.node));
                Field {
                    path,
                    line,
                    span: self.position(*id, trace).1,
                    value,
                    missing,
                    decided: decided.contains(id),
                }
            })
            .collect()
    }

    pub fn reference(&self, id: FieldId, trace: &Trace) -> FieldRef {
        let path = match self.missing(id, trace) {
            None => self.path(id),
            Some((parent, Shown::Number(position))) => format!(
                "{}[{}]",
                self.path(parent),
                show::value(&Shown::Number(position - 1.0))
            ),
            Some((parent, key)) => {
                let path = self.path(parent) + &key_segment(&missing_name(key));
                path.trim_start_matches('.').to_owned()
            }
        };
        FieldRef {
            path,
            line: self.position(id, trace).0,
            missing: self.place(id).is_none(),
        }
    }

    /// As a person would name it: `conditions[1] Ready`, or `components.querier`.
    pub fn label(&self, id: FieldId) -> Option<String> {
        let place = self.place(id)?;
        let parent = self.place(self.items[id.0 as usize].parent)?;
        let own = segment(parent.key) + &segment(place.key);
        let own = own.trim_start_matches('.');
        let name = match place.key {
            Key::Index(_) => name_of(place.node),
            Key::Entry(_) | Key::Root => None,
        };
        Some(name.map_or_else(
            || own.to_owned(),
            |name| {
                format!(
                    "{own} {}",
                    show::shortened(name, NAME_CHARS).replace(['\n', '\r'], " ")
                )
            },
        ))
    }

    /// The list item at `index` that is `id` or holds it.
    pub fn item_around(&self, id: FieldId, index: usize, trace: &Trace) -> Option<FieldId> {
        let id = self.missing(id, trace).map_or(id, |(parent, _)| parent);
        self.lineage(id)
            .find(|id| matches!(self.places[id.0 as usize].key, Key::Index(own) if own == index))
    }

    pub fn node(&self, id: FieldId) -> Option<&'a Node> {
        self.place(id).map(|place| place.node)
    }

    /// The way to a field, or to where a missing one would go.
    pub fn segments(&self, id: FieldId, trace: &Trace) -> Option<Vec<Segment>> {
        let (present, last) = match self.missing(id, trace) {
            None => (id, None),
            Some((parent, Shown::String { start, is_whole })) if *is_whole => {
                let key = str::from_utf8(start).ok()?;
                (parent, Some(Segment::Key(key.into())))
            }
            Some((parent, Shown::Number(position))) if *position >= 1.0 => {
                let end = self.node(parent)?.items().len();
                (parent, Some(Segment::Index(end)))
            }
            Some(_) => return None,
        };
        let keys = self
            .lineage(present)
            .map(|id| self.places[id.0 as usize].key);
        let outward = keys.filter_map(|key| match key {
            Key::Root => None,
            Key::Entry(entry) => Some(Segment::Key(entry.key.clone())),
            Key::Index(index) => Some(Segment::Index(index)),
        });
        let mut segments: Vec<_> = last.into_iter().chain(outward).collect();
        segments.reverse();
        Some(segments)
    }

    fn place(&self, id: FieldId) -> Option<Place<'a>> {
        self.places.get(id.0 as usize).copied()
    }

    fn missing<'t>(&self, id: FieldId, trace: &'t Trace) -> Option<(FieldId, &'t Shown)> {
        let missing = trace
            .missing
            .get((id.0 as usize).checked_sub(self.items.len())?)?;
        Some((missing.parent, &missing.key))
    }

    /// `id`, its parent and so on, without the resource itself.
    fn lineage(&self, id: FieldId) -> impl Iterator<Item = FieldId> {
        std::iter::successors(Some(id), |id| Some(self.items[id.0 as usize].parent))
            .take_while(|id| id.0 > 0)
    }

    fn path(&self, id: FieldId) -> String {
        let mut path = String::new();
        for id in self.lineage(id) {
            if path.len() > PATH_BYTES {
                return format!("…{path}");
            }
            path.insert_str(0, &segment(self.places[id.0 as usize].key));
        }
        path.trim_start_matches('.').to_owned()
    }

    fn position(&self, id: FieldId, trace: &Trace) -> (u32, Span) {
        let Some((parent, key)) = self.missing(id, trace) else {
            return self.places[id.0 as usize].position();
        };
        let (parent, name) = (self.places[parent.0 as usize], missing_name(key));
        // A key that is there with no value is the better thing to point at.
        let entry = parent
            .node
            .entries()
            .iter()
            .take(SEARCHED_ENTRIES)
            .find(|entry| *entry.key == name);
        entry
            .map_or(parent, |entry| Place {
                node: &entry.node,
                key: Key::Entry(entry),
            })
            .position()
    }
}

impl Place<'_> {
    fn position(self) -> (u32, Span) {
        let is_scalar = !matches!(self.node.value, Value::List(_) | Value::Map(_));
        match self.key {
            // Through an alias or a merge, the value can be anywhere before its key.
            Key::Entry(entry) if is_scalar => (
                entry.key_line,
                Span {
                    end: entry.key_span.end.max(self.node.span.end),
                    ..entry.key_span
                },
            ),
            Key::Entry(entry) => (entry.key_line, entry.key_span),
            Key::Index(_) => (self.node.line, self.node.span),
            Key::Root => self
                .node
                .entries()
                .first()
                .map_or((self.node.line, self.node.span), |first| {
                    (first.key_line, first.key_span)
                }),
        }
    }
}

fn missing_name(key: &Shown) -> String {
    match key {
        Shown::String { start, .. } => healthtrace_go::text::to_valid_utf8(start),
        other => show::value(other),
    }
}

fn segment(key: Key) -> String {
    match key {
        Key::Root => String::new(),
        Key::Entry(entry) => key_segment(&entry.key),
        Key::Index(index) => format!("[{index}]"),
    }
}

/// Like `status.conditions[1].type`.
pub fn field_path(path: &[Segment]) -> String {
    let parts = path.iter().map(|segment| match segment {
        Segment::Key(key) => key_segment(key),
        Segment::Index(index) => format!("[{index}]"),
    });
    parts.collect::<String>().trim_start_matches('.').to_owned()
}

fn key_segment(key: &str) -> String {
    let is_plain = (1..PATH_BYTES).contains(&key.len())
        && key
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'));
    if is_plain {
        format!(".{key}")
    } else {
        format!("[{}]", show::quoted(key, true))
    }
}

/// An item's own name, or that of something that it refers to, such as `parentRef.name`.
fn name_of(item: &Node) -> Option<&str> {
    fn entries(node: &Node) -> &[Entry] {
        Some(node.entries())
            .filter(|entries| entries.len() <= SEARCHED_ENTRIES)
            .unwrap_or_default()
    }
    fn text<'a>(node: &'a Node, key: &str) -> Option<&'a str> {
        entries(node)
            .iter()
            .find(|entry| &*entry.key == key)?
            .node
            .as_str()
    }
    item.as_str()
        .or_else(|| NAMING_KEYS.iter().find_map(|key| text(item, key)))
        .or_else(|| {
            entries(item)
                .iter()
                .find_map(|entry| text(&entry.node, "name"))
        })
}
