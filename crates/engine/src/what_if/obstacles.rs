//! What keeps Argo CD from running the check at all, and so has to go before anything else.

use healthtrace_input::{Node, Value};
use healthtrace_report::{Op, Span};

use super::values::text;
use crate::builtin::RefusalKind;
use crate::judge::Judge;
use crate::manifest::is_pending_deletion;
use crate::patch::{self, Edit, Segment, write};

const MAX_MISTYPED_FIELDS: usize = 8;

/// The resource without a pending deletion, and with its mistyped fields converted or removed.
pub fn cleared(judge: Judge) -> Node {
    let mut resource = judge.resource.clone();
    if is_pending_deletion(&resource) {
        let path = ["metadata", "deletionTimestamp"].map(|key| Segment::Key(key.into()));
        let edit = Edit::new(Op::Remove, path.into(), Node::default());
        resource = edit.applied(&resource).unwrap_or(resource);
    }
    for _ in 0..MAX_MISTYPED_FIELDS {
        match with_a_field_mended(judge, &resource) {
            Some(mended) => resource = mended,
            None => break,
        }
    }
    resource
}

fn with_a_field_mended(judge: Judge, resource: &Node) -> Option<Node> {
    let mistyped = |resource: &Node| {
        let refusal = judge.choice.view(resource).err()?;
        (refusal.kind == RefusalKind::Mistyped).then_some(refusal.span)
    };
    let span = mistyped(resource)?;
    let mut path = path_to(resource, span)?;
    path.reverse();
    let held = Segment::follow(&path, resource)?;
    let converted = match held.as_str() {
        Some("true") => Some(Value::Bool(true)),
        Some("false") => Some(Value::Bool(false)),
        Some(numeral) => numeral.parse().ok().map(|n: u32| Value::Number(n.into())),
        // Probably a condition's status that lost its quotes.
        None if path.last()?.name() == "status" && held.value == Value::Bool(true) => {
            Some(text("True"))
        }
        None if path.last()?.name() == "status" && held.value == Value::Bool(false) => {
            Some(text("False"))
        }
        None if write::has_lines(held) => None,
        None => Some(text(&write::flow(held))),
    };
    let edited = |op, value| Edit::new(op, path.clone(), patch::node(value)).applied(resource);
    converted
        .and_then(|value| edited(Op::Replace, value))
        .filter(|mended| mistyped(mended) != Some(span))
        .or_else(|| edited(Op::Remove, Value::Null))
}

/// The way to the value written at `span`, innermost first.
fn path_to(node: &Node, span: Span) -> Option<Vec<Segment>> {
    Segment::children(node)
        .into_iter()
        .find_map(|(segment, child)| {
            let mut path = match child.span == span {
                true => Vec::new(),
                false => path_to(child, span)?,
            };
            path.push(segment);
            Some(path)
        })
}
