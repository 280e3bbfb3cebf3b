//! The checks that Argo CD codes in Go, as Lua scripts that run with open libraries.
//!
//! Most of them first decode the whole resource into its Kubernetes type. That step has no Lua
//! counterpart, so it is here: call [`BuiltIn::admit`], then run the script on [`BuiltIn::view`].

mod decode;
mod hpa_annotation;
mod json;
mod scalars;
mod shapes;
#[cfg(test)]
mod tests;

use healthtrace_input::{Node, Value};
use healthtrace_report::Span;

use decode::Mismatch;

/// The check for one group and kind.
#[derive(Debug)]
pub struct BuiltIn {
    /// `group/Kind`, or `Kind` alone for the core group.
    pub key: &'static str,
    pub source: &'static str,
    /// Each version that Argo CD accepts, with the struct in `shapes.txt` that it decodes into.
    /// Empty when any version will do, and nothing is decoded.
    versions: &'static [(&'static str, &'static str)],
}

/// Why Argo CD fails before it looks at the resource's state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub kind: RefusalKind,
    /// Argo CD's own text, which does not name the field.
    pub message: String,
    /// The field at fault, like `spec.template.spec.containers[0].env[1].value`.
    pub field: String,
    /// What the field must be, like `a whole number` or `apps/v1`.
    pub expected: String,
    pub line: u32,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefusalKind {
    UnsupportedVersion,
    Mistyped,
}

/// The check that Argo CD falls back on when no script matches.
pub fn find(group: &str, kind: &str) -> Option<&'static BuiltIn> {
    ALL.iter()
        .find(|builtin| builtin.group_and_kind() == (group, kind))
}

impl BuiltIn {
    /// Refuses what Argo CD refuses: a version it does not know, or any mistyped known field.
    pub fn admit(&self, resource: &Node) -> Result<(), Refusal> {
        if self.versions.is_empty() {
            return Ok(());
        }
        let shape = self
            .shape_of(resource)
            .ok_or_else(|| self.unsupported_version(resource))?;
        decode::decode(resource, shape).map_err(|mismatch| {
            let subject = format!("unstructured {}", self.name_in_errors());
            mistyped(&subject, mismatch)
        })?;
        if shape == HPA_V1 {
            hpa_annotation::check(resource)
                .map_err(|mismatch| mistyped("conditions annotation", mismatch))?;
        }
        Ok(())
    }

    /// The resource to hand to the script as `obj`. It differs from `resource` only where Go sees
    /// what Lua would not: integers wrap to fit their fields, and a null address is an address.
    pub fn view(&self, resource: &Node) -> Node {
        let decoded = self
            .shape_of(resource)
            .and_then(|shape| decode::decode(resource, shape).ok().flatten());
        let resource = decoded.as_ref().unwrap_or(resource);
        with_nulls_kept(resource, &["status", "loadBalancer", "ingress"])
            .unwrap_or_else(|| resource.clone())
    }

    fn group_and_kind(&self) -> (&'static str, &'static str) {
        self.key.split_once('/').unwrap_or(("", self.key))
    }

    fn name_in_errors(&self) -> &'static str {
        match self.group_and_kind().1 {
            "HorizontalPodAutoscaler" => "HPA",
            kind => kind,
        }
    }

    fn shape_of(&self, resource: &Node) -> Option<&'static str> {
        let version = version_of(resource);
        let known = self.versions.iter().find(|(known, _)| *known == version);
        known.map(|(_, shape)| *shape)
    }

    fn unsupported_version(&self, resource: &Node) -> Refusal {
        let (group, kind) = self.group_and_kind();
        let (name, version) = (self.name_in_errors(), version_of(resource));
        let separator = if group.is_empty() { "" } else { "/" };
        let accepted: Vec<String> = self
            .versions
            .iter()
            .map(|(version, _)| format!("{group}{separator}{version}"))
            .collect();
        let place = resource.get("apiVersion").or(resource.get("kind"));
        let place = place.unwrap_or(resource);
        Refusal {
            kind: RefusalKind::UnsupportedVersion,
            message: format!("unsupported {name} GVK: {group}/{version}, Kind={kind}"),
            field: "apiVersion".to_owned(),
            expected: accepted.join(" or "),
            line: place.line,
            span: place.span,
        }
    }
}

fn version_of(resource: &Node) -> &str {
    let api_version = resource.get("apiVersion").and_then(Node::as_str);
    let last_part = api_version.and_then(|text| text.rsplit('/').next());
    last_part.unwrap_or_default()
}

fn mistyped(subject: &str, mismatch: Mismatch) -> Refusal {
    Refusal {
        kind: RefusalKind::Mistyped,
        message: format!("failed to convert {subject} to typed: {}", mismatch.error),
        field: mismatch.path.trim_start_matches('.').to_owned(),
        expected: mismatch.expected.to_owned(),
        line: mismatch.line,
        span: mismatch.span,
    }
}

/// A copy of `node` in which the list under `keys` has empty maps for its nulls, if it has any.
/// Go counts null items, and Lua drops them.
fn with_nulls_kept(node: &Node, keys: &[&str]) -> Option<Node> {
    let value = if let Some((key, rest)) = keys.split_first() {
        let index = node.entries().iter().position(|e| &*e.key == *key)?;
        let changed = with_nulls_kept(&node.entries()[index].node, rest)?;
        let mut entries = node.entries().to_vec();
        entries[index].node = changed;
        Value::Map(entries.into())
    } else {
        let is_null = |item: &Node| matches!(item.value, Value::Null);
        let first = node.items().iter().position(is_null)?;
        let mut items = node.items().to_vec();
        for item in items[first..].iter_mut().filter(|item| is_null(item)) {
            item.value = Value::Map([].into());
        }
        Value::List(items.into())
    };
    Some(Node { value, ..*node })
}

const HPA_V1: &str = "v1.HorizontalPodAutoscaler";
const INGRESS: &str = include_str!("checks/ingress.lua");

/// Every check that Argo CD codes in Go.
pub static ALL: [BuiltIn; 13] = [
    BuiltIn {
        key: "apps/Deployment",
        source: include_str!("checks/deployment.lua"),
        versions: &[("v1", "Deployment")],
    },
    BuiltIn {
        key: "apps/StatefulSet",
        source: include_str!("checks/statefulset.lua"),
        versions: &[("v1", "StatefulSet")],
    },
    BuiltIn {
        key: "apps/ReplicaSet",
        source: include_str!("checks/replicaset.lua"),
        versions: &[("v1", "ReplicaSet")],
    },
    BuiltIn {
        key: "apps/DaemonSet",
        source: include_str!("checks/daemonset.lua"),
        versions: &[("v1", "DaemonSet")],
    },
    BuiltIn {
        key: "Pod",
        source: include_str!("checks/pod.lua"),
        versions: &[("v1", "Pod")],
    },
    BuiltIn {
        key: "batch/Job",
        source: include_str!("checks/job.lua"),
        versions: &[("v1", "Job")],
    },
    BuiltIn {
        key: "Service",
        source: include_str!("checks/service.lua"),
        versions: &[("v1", "Service")],
    },
    BuiltIn {
        key: "networking.k8s.io/Ingress",
        source: INGRESS,
        versions: &[],
    },
    BuiltIn {
        key: "extensions/Ingress",
        source: INGRESS,
        versions: &[],
    },
    BuiltIn {
        key: "PersistentVolumeClaim",
        source: include_str!("checks/persistentvolumeclaim.lua"),
        versions: &[("v1", "PersistentVolumeClaim")],
    },
    BuiltIn {
        key: "autoscaling/HorizontalPodAutoscaler",
        source: include_str!("checks/horizontalpodautoscaler.lua"),
        versions: &[
            ("v2", "v2.HorizontalPodAutoscaler"),
            ("v2beta2", "v2beta2.HorizontalPodAutoscaler"),
            ("v2beta1", "v2beta1.HorizontalPodAutoscaler"),
            ("v1", HPA_V1),
        ],
    },
    BuiltIn {
        key: "apiregistration.k8s.io/APIService",
        source: include_str!("checks/apiservice.lua"),
        versions: &[("v1", "v1.APIService"), ("v1beta1", "v1beta1.APIService")],
    },
    BuiltIn {
        key: "argoproj.io/Workflow",
        source: include_str!("checks/workflow.lua"),
        versions: &[],
    },
];
