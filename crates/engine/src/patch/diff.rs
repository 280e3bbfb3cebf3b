//! The edits between a resource and a patched copy of it.

use std::sync::Arc;

use healthtrace_input::{Node, Value};
use healthtrace_report::Op;

use super::{Edit, Segment};

/// Every path counts in `old`, so any of the edits can be left out without disturbing the rest.
pub fn diff(old: &Node, new: &Node) -> Vec<Edit> {
    let mut edits = Vec::new();
    collect(old, new, &mut Vec::new(), &mut edits);
    edits
}

/// What became of one item or entry.
pub enum Fate<'a> {
    Kept(&'a Node, &'a Node),
    Removed,
    Added(&'a Node),
}

/// The children of two lists or two maps, in order, each under its place in `old`.
pub fn align<'a>(old: &'a Node, new: &'a Node) -> Option<Vec<(Segment, Fate<'a>)>> {
    let mut fates = Vec::new();
    match (&old.value, &new.value) {
        (Value::List(old), Value::List(new)) => {
            // An item is known by where it was written. One that was added stands on no line.
            let mut new = new.iter().peekable();
            for (index, item) in old.iter().enumerate() {
                while let Some(added) = new.next_if(|new| new.line == 0 && item.line != 0) {
                    fates.push((Segment::Index(index), Fate::Added(added)));
                }
                let kept = new.next_if(|new| new.span == item.span);
                let fate = kept.map_or(Fate::Removed, |kept| Fate::Kept(item, kept));
                fates.push((Segment::Index(index), fate));
            }
            fates.extend(new.map(|added| (Segment::Index(old.len()), Fate::Added(added))));
        }
        (Value::Map(old), Value::Map(new)) => {
            let mut new = new.iter().peekable();
            for entry in old.iter() {
                let kept = new.next_if(|new| new.key == entry.key);
                let fate = kept.map_or(Fate::Removed, |kept| Fate::Kept(&entry.node, &kept.node));
                fates.push((Segment::Key(entry.key.clone()), fate));
            }
            fates.extend(new.map(|new| (Segment::Key(new.key.clone()), Fate::Added(&new.node))));
        }
        _ => return None,
    }
    Some(fates)
}

/// True for equal scalars, and for a collection that no edit has touched.
pub fn is_untouched(old: &Node, new: &Node) -> bool {
    match (&old.value, &new.value) {
        (Value::List(old), Value::List(new)) => Arc::ptr_eq(old, new),
        (Value::Map(old), Value::Map(new)) => Arc::ptr_eq(old, new),
        (old, new) => old == new,
    }
}

fn collect(old: &Node, new: &Node, path: &mut Vec<Segment>, edits: &mut Vec<Edit>) {
    if is_untouched(old, new) {
        return;
    }
    let Some(fates) = align(old, new) else {
        return edits.push(Edit::new(Op::Replace, path.clone(), new.clone()));
    };
    let mut shifting = Vec::new();
    for (segment, fate) in fates {
        path.push(segment);
        match fate {
            Fate::Kept(old, new) => collect(old, new, path, edits),
            Fate::Removed => shifting.push(Edit::new(Op::Remove, path.clone(), Node::default())),
            Fate::Added(new) => shifting.push(Edit::new(Op::Add, path.clone(), new.clone())),
        }
        path.pop();
    }
    if let Value::List(_) = old.value {
        shifting.reverse();
    }
    edits.append(&mut shifting);
}
