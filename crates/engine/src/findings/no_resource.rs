use std::cmp::Reverse;

use healthtrace_input::{AppRow, Output, OutputKind};
use healthtrace_report::{Finding, Severity, Status};

use super::{Detail, Example, Rule};
use crate::text::Text;

pub const RULE: Rule = Rule {
    code: "no-resource",
    severity: Severity::Error,
    explanation: "The input holds something that was recognised, such as a script, configuration or an \
        empty List, but no resource to assess.",
    example: Example {
        input: "\
apiVersion: v1
kind: List
items: []
",
        ..Example::NONE
    },
};

pub(crate) fn finding() -> Finding {
    RULE.finding("The input holds no resource to assess.")
        .hint("Add the output of `kubectl get KIND NAME -o yaml`, with its `status`.")
}

/// Asks for the very resource that Argo CD's own output blames.
pub(crate) fn naming_suspect(outputs: &[Output], text: Text) -> Option<Finding> {
    let row = suspect(outputs)?;
    let (kind, name, health) = (&row.kind, &row.name, &row.health);
    let dot = if row.group.is_empty() { "" } else { "." };
    let flag = if row.namespace.is_empty() { "" } else { " -n " };
    let hint = format!(
        "The table shows {kind} {name} as {health}. Add the output of \
         `kubectl get {kind}{dot}{} {name}{flag}{} -o yaml`.",
        row.group, row.namespace
    );
    Some(finding().hint(hint).at(text.at(row.span, row.line)))
}

/// The worst row of the tables in `outputs`, if it is not Healthy and is safe to put in a command.
fn suspect(outputs: &[Output]) -> Option<&AppRow> {
    let is_name = |name: &&String| {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b".-:".contains(&byte);
        !name.starts_with('-') && name.bytes().all(is_plain)
    };
    let rows = outputs.iter().flat_map(|output| match &output.kind {
        OutputKind::App(app) => &app.rows[..],
        OutputKind::Describe { .. } => &[],
    });
    // A Missing resource has no manifest to get.
    let badness = |row: &&AppRow| {
        Status::from_name(&row.health).filter(|it| *it > Status::Healthy && *it != Status::Missing)
    };
    rows.filter(|row| badness(row).is_some())
        .filter(|row| {
            [&row.group, &row.kind, &row.namespace, &row.name]
                .iter()
                .all(is_name)
        })
        .min_by_key(|row| Reverse(badness(row)))
}
