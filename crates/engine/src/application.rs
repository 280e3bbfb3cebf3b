//! What verdicts lead to: the health of an Application made of the given resources, each taken to
//! be live, and the fate of a sync.

use healthtrace_input::Node;
use healthtrace_report::{
    Application, LeftOut, LeftOutReason, Outcome, Resource, Status, SyncEffect, SyncStep,
};

use crate::manifest::{GroupKind, annotation};

pub const APPLICATION: GroupKind = GroupKind {
    group: "argoproj.io",
    kind: "Application",
};
pub const ARGO_HOOK: &str = "argocd.argoproj.io/hook";
pub const HELM_HOOK: &str = "helm.sh/hook";

const SYNC_HOOKS: [&str; 4] = ["PreSync", "Sync", "PostSync", "SyncFail"];
const OTHER_HOOKS: [&str; 3] = ["PreDelete", "PostDelete", "Skip"];

/// What a resource's hook annotations make of it.
#[derive(Debug, PartialEq, Eq)]
pub enum Role {
    Ordinary,
    Skipped,
    /// With the phases in which it runs: none for a type such as Helm's `test`.
    Hook(Vec<&'static str>),
}

impl Role {
    pub fn of(resource: &Node) -> Self {
        let [argo, helm] = [ARGO_HOOK, HELM_HOOK].map(|name| annotation(resource, name));
        if argo.is_none() && helm.is_none_or(|types| types == "crd-install") {
            return Self::Ordinary;
        }
        let lists = |types: Option<&str>, name: &str| {
            types.is_some_and(|types| types.split(',').any(|listed| listed.trim() == name))
        };
        let all = SYNC_HOOKS.into_iter().chain(OTHER_HOOKS);
        let mut phases: Vec<_> = all.filter(|phase| lists(argo, phase)).collect();
        if phases == ["Skip"] {
            return Self::Skipped;
        }
        if phases.is_empty() {
            let from_helm = [
                ("pre-install", "PreSync"),
                ("pre-upgrade", "PreSync"),
                ("post-install", "PostSync"),
                ("post-upgrade", "PostSync"),
                ("pre-delete", "PreDelete"),
                ("post-delete", "PostDelete"),
            ];
            let listed = from_helm.iter().filter(|(name, _)| lists(helm, name));
            phases.extend(listed.map(|(_, phase)| phase));
            phases.dedup();
        }
        phases.retain(|phase| *phase != "Skip");
        Self::Hook(phases)
    }
}

/// `None` when the verdict is not known.
pub fn sync_step(node: &Node, resource: &Resource) -> Option<SyncStep> {
    use Status::{Degraded, Healthy, Progressing, Suspended, Unknown};

    let (hooks, is_applied) = match Role::of(node) {
        Role::Ordinary => (Vec::new(), true),
        Role::Skipped => (Vec::new(), false),
        Role::Hook(phases) => (phases.clone(), !phases.is_empty()),
    };
    let in_sync = hooks.iter().any(|phase| SYNC_HOOKS.contains(phase));
    let effect = match resource.status {
        _ if !is_applied => SyncEffect::NotApplied,
        _ if resource.outcome == Outcome::Unavailable => return None,
        None | Some(Healthy) => SyncEffect::Succeeds,
        Some(Degraded) => SyncEffect::Fails,
        Some(Progressing) => SyncEffect::Waits,
        _ if hooks.is_empty() => SyncEffect::Waits,
        Some(Suspended) if in_sync => SyncEffect::Waits,
        Some(Unknown) if in_sync || resource.outcome == Outcome::Error => SyncEffect::Fails,
        Some(_) => SyncEffect::Succeeds,
    };
    let hooks = hooks.into_iter().map(String::from).collect();
    Some(SyncStep { effect, hooks })
}

/// The worst status among the resources that count. `nodes` are the manifests of `resources`.
pub fn roll_up<'a>(nodes: impl Iterator<Item = &'a Node>, resources: &[Resource]) -> Application {
    let mut application = Application {
        status: Status::Healthy,
        responsible: None,
        uncertain: false,
        why: String::new(),
        left_out: Vec::new(),
    };
    for (index, (node, resource)) in nodes.zip(resources).enumerate() {
        let status = resource.status.unwrap_or(Status::Healthy);
        if let Some(reason) = reason_to_leave_out(node, resource) {
            application.left_out.push(LeftOut {
                resource: index,
                reason,
            });
        } else if status > application.status {
            application.status = status;
            application.responsible = Some(index);
        }
    }
    let is_unavailable = |left: &&LeftOut| left.reason == LeftOutReason::Unavailable;
    let unavailable = application.left_out.iter().filter(is_unavailable).count();
    application.uncertain = unavailable > 0 && application.status != Status::Unknown;
    application.why = why(&application, resources, unavailable);
    application
}

fn reason_to_leave_out(node: &Node, resource: &Resource) -> Option<LeftOutReason> {
    let is_ignored = annotation(node, "argocd.argoproj.io/ignore-healthcheck") == Some("true");
    let is_undecided = matches!(resource.status, Some(Status::Missing | Status::Unknown));
    Some(match (Role::of(node), resource.outcome) {
        (Role::Skipped, _) => LeftOutReason::Skipped,
        (Role::Hook(_), _) => LeftOutReason::Hook,
        _ if is_ignored => LeftOutReason::IgnoreHealthcheck,
        (_, Outcome::NoCheck) => LeftOutReason::NoCheck,
        (_, Outcome::Unavailable) => LeftOutReason::Unavailable,
        _ if is_undecided && GroupKind::of(node) == APPLICATION => LeftOutReason::ChildApplication,
        _ => return None,
    })
}

fn why(application: &Application, resources: &[Resource], unavailable: usize) -> String {
    let known = match application.responsible {
        Some(index) => format!(
            "{} is {}, the worst of the resources that count.",
            resources[index].title(),
            application.status
        ),
        None if application.uncertain => String::new(),
        None if application.left_out.len() == resources.len() => {
            "No resource counts, and an Application starts from Healthy.".into()
        }
        None => "No resource that counts is worse than Healthy.".into(),
    };
    let doubt = match unavailable {
        _ if !application.uncertain => return known,
        1 => "1 resource is".to_owned(),
        count => format!("{count} resources are"),
    };
    let why = format!("{known} The check for {doubt} not loaded, so the real status may be worse.");
    why.trim_start().to_owned()
}
