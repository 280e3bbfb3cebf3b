//! What an editor says about the text under the pointer.

use healthtrace_report::{Resource, Span};
use serde::Serialize;

use crate::state::{Pane, State};
use crate::{marks, offsets, steps, wording};

const MOST_VALUES: usize = 8;

/// In editor offsets.
#[derive(Debug, PartialEq, Serialize)]
pub struct Hover {
    pub from: u32,
    pub to: u32,
    pub lines: Vec<String>,
}

pub fn hover(state: &State, pane: Pane, editor_offset: u32) -> Option<Hover> {
    let text = state.is_current().then(|| state.text(pane))?;
    let at = offsets::to_byte(&text, editor_offset);
    let mut found = match (pane, state.resource()) {
        (Pane::Script, Some(resource)) if state.shows_check() => values(resource, at),
        (Pane::Resource, Some(resource)) => field(resource, at),
        _ => None,
    };
    for (_, finding) in state.findings() {
        let locations = marks::locations(state, finding, pane);
        if let Some(location) = locations.iter().find(|location| covers(location.span, at)) {
            let (_, lines) = found.get_or_insert((location.span, Vec::new()));
            lines.push(finding.message.clone());
        }
    }
    let (
        Span {
            start: mut from,
            end: mut to,
        },
        lines,
    ) = found?;
    offsets::to_editor(&text, vec![&mut from, &mut to]);
    Some(Hover { from, to, lines })
}

fn covers(span: Span, at: u32) -> bool {
    (span.start..=span.end).contains(&at)
}

/// Every value of the smallest expression at a place, in the order in which it had them.
fn values(resource: &Resource, at: u32) -> Option<(Span, Vec<String>)> {
    let mut seen: Vec<(Span, &str, String)> = Vec::new();
    for step in resource.path.iter().filter(|step| covers(step.span, at)) {
        let outcome = step
            .result
            .map(|held| held.to_string())
            .or_else(|| step.value.clone());
        seen.extend(outcome.map(|outcome| (step.span, step.text.as_str(), outcome)));
        for (_, operand) in steps::operands(step) {
            if covers(operand.span, at) && !operand.literal {
                let value = wording::operand_value(operand);
                let line = match &operand.field {
                    Some(field) => format!("{value}   from {}", field.path),
                    None => value.into(),
                };
                seen.push((operand.span, &operand.text, line));
            }
        }
    }
    let &(span, text, _) = seen.iter().min_by_key(|(span, ..)| span.end - span.start)?;
    seen.retain(|(other, ..)| *other == span);
    seen.dedup();
    let mut lines = vec![text.to_owned()];
    lines.extend(
        seen.iter()
            .take(MOST_VALUES)
            .map(|(.., value)| format!("= {value}")),
    );
    if seen.len() > MOST_VALUES {
        lines.push(format!("and {} more", seen.len() - MOST_VALUES));
    }
    Some((span, lines))
}

fn field(resource: &Resource, at: u32) -> Option<(Span, Vec<String>)> {
    let field = resource
        .fields
        .iter()
        .rfind(|field| steps::is_exact(field) && covers(field.span, at))?;
    let readers = resource
        .path
        .iter()
        .filter(|step| steps::reads(step, &field.path))
        .count();
    let mut lines = vec![format!("{} = {}", field.path, field.value)];
    if readers > 0 {
        lines.push(format!(
            "Read by {}. Click to see where.",
            wording::count(readers, "step")
        ));
    }
    Some((field.span, lines))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{SCRIPT, answered};

    fn lines_at(part: &str) -> Vec<String> {
        let offset = SCRIPT[..SCRIPT.find(part).unwrap()].encode_utf16().count() as u32;
        hover(&answered(), Pane::Script, offset + 1).unwrap().lines
    }

    #[test]
    fn an_expression_in_a_loop_shows_each_value() {
        assert_eq!(
            lines_at("c.type"),
            [
                "c.type",
                "= \"Issuing\"   from list[0].type",
                "= \"Ready\"   from list[1].type"
            ]
        );
        assert_eq!(lines_at("c.ok"), ["c.ok", "= skipped", "= true"]);
    }
}
