//! Edits in words.

use healthtrace_input::Node;
use healthtrace_report::Op;

use crate::patch::{Edit, write};
use crate::run::{field_path, shortened};

const OLD_CHARS: usize = 60;
const NEW_CHARS: usize = 400;

pub fn describe(edits: &[Edit], resource: &Node) -> String {
    let one = |edit: &Edit| {
        let path = field_path(&edit.path);
        let new = shown(&edit.value, NEW_CHARS);
        let old = edit.target(resource);
        let old = old.map_or_else(String::new, |old| shown(old, OLD_CHARS));
        match edit.op {
            Op::Add => format!("add {path}: {new}"),
            Op::Replace => format!("{path} {old} → {new}"),
            Op::Remove if edit.path.len() == 1 => format!("remove {path}"),
            Op::Remove => format!("remove {path}: {old}"),
        }
    };
    edits.iter().map(one).collect::<Vec<_>>().join("; ")
}

fn shown(node: &Node, characters: usize) -> String {
    let written = node
        .as_str()
        .map_or_else(|| write::flow(node), write::quoted);
    shortened(&written, characters)
}
