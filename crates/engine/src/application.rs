//! The health of an Application made of the given resources, each taken to be live.

use healthtrace_input::Node;
use healthtrace_report::{Application, Status};

use crate::manifest::{GroupKind, annotation};

const APPLICATION: GroupKind = GroupKind {
    group: "argoproj.io",
    kind: "Application",
};

/// The worst status among the resources that count.
pub fn roll_up<'a>(verdicts: impl Iterator<Item = (&'a Node, Option<Status>)>) -> Application {
    let counted =
        verdicts.filter_map(|(resource, status)| status.filter(|&status| counts(resource, status)));
    Application {
        status: counted.fold(Status::Healthy, Status::max),
        responsible: None,
        uncertain: false,
        why: String::new(),
        left_out: Vec::new(),
    }
}

fn counts(resource: &Node, status: Status) -> bool {
    // Whatever its value, the annotation makes a resource a hook, or has it skipped or ignored.
    let is_hook = annotation(resource, "argocd.argoproj.io/hook").is_some()
        || annotation(resource, "helm.sh/hook").is_some_and(|hook| hook != "crd-install");
    let is_ignored = annotation(resource, "argocd.argoproj.io/ignore-healthcheck") == Some("true");
    let is_undecided_child = GroupKind::of(resource) == APPLICATION
        && matches!(status, Status::Missing | Status::Unknown);
    !(is_hook || is_ignored || is_undecided_child)
}
