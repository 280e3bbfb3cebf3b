use healthtrace_input::Node;
use healthtrace_report::{Finding, Origin, Severity};

use super::{Detail, Example, Rule, listed};
use crate::diagnose::Case;

pub const RULE: Rule = Rule {
    code: "pending-deletion",
    severity: Severity::Warning,
    explanation: "The resource has a `deletionTimestamp`. Argo CD calls it Progressing without \
        running any check, so no script can change that. It stays until every finalizer has been \
        removed, each by the controller that added it.",
    example: Example {
        input: "\
apiVersion: example.com/v1
kind: Widget
metadata:
  name: demo
  deletionTimestamp: \"2026-03-10T08:20:41Z\"
  finalizers: [example.com/backup]
",
        ..Example::NONE
    },
};

pub(crate) fn detect(case: &Case) -> Option<Finding> {
    if case.origin() != Some(Origin::PendingDeletion) {
        return None;
    }
    let metadata = case.node.get("metadata")?;
    let finding = RULE
        .finding(
            "The resource is being deleted, so no check runs: it is Progressing until it is gone.",
        )
        .at(case.at_entry(metadata.entry("deletionTimestamp")?));
    let finalizers = metadata.entry("finalizers");
    let Some(entry) = finalizers.filter(|entry| !entry.node.items().is_empty()) else {
        return Some(
            finding.hint("No finalizer holds it, so it should go when its grace period ends."),
        );
    };
    let names = entry.node.items().iter().filter_map(Node::as_str);
    let names = listed(&mut names.map(|name| format!("`{name}`")));
    let hint = format!(
        "It is held by {names}. Look at the logs of the controller that removes that finalizer."
    );
    Some(finding.hint(hint).at(case.text.key(entry)))
}
