//! What Argo CD makes of a returned value: it writes it as JSON, and reads that into a struct.

use std::collections::BTreeSet;

use healthtrace_go::{lua_number, text};

use super::{Table, Traced, Val};
use crate::limits::{MESSAGE_BYTES, RESULT_DEPTH};
use crate::trace::{Decision, ResultKey};
use crate::{Ending, Limit, Returned};

/// Go wraps an encoding error in this once for each value around the one at fault.
const WRAPPER: &str = "json: error calling MarshalJSON for type json.jsonValue: ";

enum Encoded<'gc> {
    List(Vec<Traced<'gc>>),
    /// Sorted by key.
    Object(Vec<(&'gc [u8], Traced<'gc>)>),
}

/// Also completes `decision`.
pub(super) fn decode(value: Val, decision: &mut Decision) -> Ending {
    let table = match value {
        Val::Nil => return Ending::Returned(Returned::Nothing),
        Val::Table(table) => table,
        other => {
            return Ending::Failed(format!(
                "expect table output from Lua script, not {}",
                other.type_name()
            ));
        }
    };
    decision.table = Some(table.id());
    if let Some(failure) = encoding_failure(value) {
        return failure;
    }
    let Ok(Encoded::Object(entries)) = encode(table) else {
        return Ending::Returned(Returned::List);
    };
    let (mut status, mut message) = (None, None);
    for (key, value) in entries {
        let Some(key) = ResultKey::named(key) else {
            continue;
        };
        let Val::String(found) = value.val else {
            decision.status = value.origin.cause;
            return Ending::Returned(Returned::Mistyped {
                key,
                found: value.val.type_name(),
            });
        };
        if found.as_bytes().len() > MESSAGE_BYTES {
            return Ending::Limit(Limit::MessageSize);
        }
        match key {
            ResultKey::Status => (status, decision.status) = (Some(found), value.origin.cause),
            ResultKey::Message => message = Some(found),
        }
    }
    let [status, message] =
        [status, message].map(|found| found.map(|found| text::to_valid_utf8(&found)));
    Ending::Returned(Returned::Fields { status, message })
}

/// The first thing, in Go's order, that cannot be written as JSON.
fn encoding_failure(root: Val) -> Option<Ending> {
    let mut visited = BTreeSet::new();
    let mut pending = vec![(root, 1)];
    while let Some((value, depth)) = pending.pop() {
        let failure = match value {
            _ if depth > RESULT_DEPTH => return Some(Ending::Limit(Limit::ResultDepth)),
            Val::Number(number) if !number.is_finite() => {
                format!("json: unsupported value: {}", lua_number::to_string(number))
            }
            Val::Nil | Val::Bool(_) | Val::Number(_) | Val::String(_) => continue,
            Val::Table(table) if !visited.insert(table.id()) => {
                "cannot encode recursively nested tables to JSON".into()
            }
            Val::Table(table) => match encode(table) {
                Ok(Encoded::List(items)) => {
                    pending.extend(items.iter().rev().map(|item| (item.val, depth + 1)));
                    continue;
                }
                Ok(Encoded::Object(entries)) => {
                    pending.extend(entries.iter().rev().map(|(_, item)| (item.val, depth + 1)));
                    continue;
                }
                Err(reason) => format!("cannot encode {reason}"),
            },
            other => format!("cannot encode {} to JSON", other.type_name()),
        };
        return Some(Ending::Failed(WRAPPER.repeat(depth) + &failure));
    }
    None
}

/// The type of the first key decides between a list and an object.
fn encode(table: Table) -> Result<Encoded, &'static str> {
    let (mut items, mut entries) = (Vec::new(), Vec::new());
    let mut key = Val::Nil;
    while let Some((next_key, value)) = table.next(key, &mut 0) {
        match next_key {
            Val::Number(number) if entries.is_empty() && number == (items.len() + 1) as f64 => {
                items.push(value)
            }
            Val::Number(_) if entries.is_empty() => return Err("sparse array"),
            Val::String(name) if items.is_empty() => entries.push((name.as_bytes(), value)),
            _ => return Err("mixed or invalid key types"),
        }
        key = next_key;
    }
    entries.sort_unstable_by_key(|(name, _)| *name);
    Ok(if entries.is_empty() {
        Encoded::List(items)
    } else {
        Encoded::Object(entries)
    })
}
