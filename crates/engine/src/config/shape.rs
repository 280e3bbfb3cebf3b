//! The types that Argo CD decodes its settings into. One value that does not fit makes it reject
//! the whole configuration, even a value that has nothing to do with health.

use healthtrace_go::text::equal_fold;
use healthtrace_input::{Node, Value};

/// Null fits every shape.
pub enum Shape {
    /// A string, or a number or boolean that becomes one.
    Scalar,
    String,
    Bool,
    List(&'static Shape),
    /// Names ignore case, and unknown ones are dropped.
    Fields(&'static [(&'static str, Shape)]),
}

pub const SCRIPT_FIELD: &str = "health.lua";
pub const OPEN_LIBS_FIELD: &str = "health.lua.useOpenLibs";
/// The fields of a block's entry that hold [`IGNORE_RULES`] as text.
pub const IGNORE_FIELDS: [&str; 2] = ["ignoreDifferences", "ignoreResourceUpdates"];

pub const ANY_MAP: Shape = Shape::Fields(&[]);

pub const BLOCK_ENTRY: Shape = Shape::Fields(&[
    (SCRIPT_FIELD, Shape::String),
    (OPEN_LIBS_FIELD, Shape::Bool),
    (IGNORE_FIELDS[0], Shape::String),
    (IGNORE_FIELDS[1], Shape::String),
    ("actions", Shape::Scalar),
    ("knownTypeFields", KNOWN_TYPE_FIELDS),
]);

pub const IGNORE_RULES: Shape = Shape::Fields(&[
    ("jsonPointers", Shape::List(&Shape::Scalar)),
    ("jqPathExpressions", Shape::List(&Shape::Scalar)),
    ("managedFieldsManagers", Shape::List(&Shape::Scalar)),
]);

pub const KNOWN_TYPE_FIELDS: Shape = Shape::List(&Shape::Fields(&[
    ("field", Shape::Scalar),
    ("type", Shape::Scalar),
]));

pub const COMPARE_OPTIONS: Shape = Shape::Fields(&[
    ("ignoreAggregatedRoles", Shape::Bool),
    ("ignoreResourceStatusField", Shape::Scalar),
    ("ignoreDifferencesOnResourceUpdates", Shape::Bool),
]);

/// A value that does not fit its shape.
pub struct Misfit<'a> {
    pub node: &'a Node,
    /// The innermost field that holds it, if any.
    pub field: Option<&'a str>,
    pub wanted: &'static str,
}

impl Shape {
    pub fn check<'a>(&self, node: &'a Node) -> Result<(), Misfit<'a>> {
        let wanted = match (self, &node.value) {
            (_, Value::Null)
            | (Self::Scalar, Value::Bool(_) | Value::Number(_) | Value::String(_))
            | (Self::String, Value::String(_))
            | (Self::Bool, Value::Bool(_)) => return Ok(()),
            (Self::List(shape), Value::List(items)) => {
                return items.iter().try_for_each(|item| shape.check(item));
            }
            (Self::Fields(fields), Value::Map(entries)) => {
                for entry in entries.iter() {
                    let known = fields.iter().find(|(name, _)| is_named(&entry.key, name));
                    if let Some(Err(misfit)) = known.map(|(_, shape)| shape.check(&entry.node)) {
                        let field = misfit.field.or(Some(&entry.key));
                        return Err(Misfit { field, ..misfit });
                    }
                }
                return Ok(());
            }
            (Self::Scalar | Self::String, _) => "text",
            (Self::Bool, _) => "an unquoted true or false",
            (Self::List(_), _) => "a list",
            (Self::Fields(_), _) => "a map",
        };
        Err(Misfit {
            node,
            field: None,
            wanted,
        })
    }
}

/// The value that Go decodes into the field `name`. It meets keys in byte order, and the last
/// spelling wins.
pub fn field<'a>(map: &'a Node, name: &str) -> Option<&'a Node> {
    let entries = map.entries().iter();
    let spellings = entries
        .filter(|entry| is_named(&entry.key, name) && !matches!(entry.node.value, Value::Null));
    let last = spellings.max_by_key(|entry| &entry.key)?;
    Some(&last.node)
}

fn is_named(key: &str, name: &str) -> bool {
    equal_fold(key.as_bytes(), name.as_bytes())
}
