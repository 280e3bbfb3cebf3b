//! Questions about one step of a path.

use healthtrace_report::{Field, FieldRef, Operand, Step};

/// A step's operands at every depth, each before its parts, with that depth.
pub fn operands(step: &Step) -> Vec<(usize, &Operand)> {
    let mut found = Vec::new();
    let mut stack: Vec<_> = step
        .operands
        .iter()
        .rev()
        .map(|operand| (0, operand))
        .collect();
    while let Some((depth, operand)) = stack.pop() {
        found.push((depth, operand));
        stack.extend(operand.operands.iter().rev().map(|part| (depth + 1, part)));
    }
    found
}

/// The fields of the resource that a step read, directly or through a variable.
pub fn fields(step: &Step) -> impl Iterator<Item = &FieldRef> {
    let of_operands = operands(step)
        .into_iter()
        .flat_map(|(_, operand)| operand.field.iter().chain(&operand.derived_from));
    step.field.iter().chain(of_operands)
}

pub fn reads(step: &Step, path: &str) -> bool {
    fields(step).any(|field| field.path == path)
}

/// Whether a field's span marks what was read. That of a list's item covers all that is in it,
/// read or not.
pub fn is_exact(field: &Field) -> bool {
    let is_collection = field.value.starts_with("table") || field.value.starts_with("list");
    let is_item = field.path.ends_with(']') && !field.path.ends_with("\"]");
    !(field.missing || is_item && is_collection)
}

/// The operands that explain a step in one line: fields, variables and what was skipped.
pub fn evidence(step: &Step) -> Vec<&Operand> {
    let mut found: Vec<&Operand> = Vec::new();
    let mut explained_below = usize::MAX;
    for (depth, operand) in operands(step) {
        if depth > explained_below {
            continue;
        }
        let whole = operand.skipped
            || operand.field.is_some()
            || operand.operands.iter().all(|part| part.literal) && !is_boolean(operand)
            || operand.operands.is_empty();
        explained_below = if whole { depth } else { usize::MAX };
        let is_news = operand
            .value
            .as_ref()
            .is_some_and(|value| *value != operand.text);
        let telling = operand.skipped || is_news && !operand.literal;
        if whole && telling && found.iter().all(|seen| seen.text != operand.text) {
            found.push(operand);
        }
        if found.len() == MOST_EVIDENCE {
            break;
        }
    }
    // A guard's "is a table" must not push the value that mattered off the line.
    let is_table = |it: &Operand| it.value.as_ref().is_some_and(|it| it.starts_with("table"));
    if found.iter().any(|it| !it.skipped && !is_table(it)) {
        found.retain(|it| !is_table(it));
    }
    found
}

const MOST_EVIDENCE: usize = 4;

fn is_boolean(operand: &Operand) -> bool {
    matches!(operand.value.as_deref(), Some("true" | "false"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::resource;

    #[test]
    fn evidence_leaves_out_constants_and_comparisons() {
        let resource = resource();
        let texts: Vec<_> = evidence(&resource.path[1])
            .iter()
            .map(|found| &found.text)
            .collect();
        assert_eq!(texts, ["c.type", "c.ok"]);
    }
}
