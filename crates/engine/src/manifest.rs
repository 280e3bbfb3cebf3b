//! What Argo CD reads from a resource before and after its check. A field of the wrong type
//! counts as absent.

use healthtrace_go::time::parse_rfc3339;
use healthtrace_input::Node;

const HOOK_FINALIZER: &str = "argocd.argoproj.io/hook-finalizer";

/// Go's zero time, the start of the year 1, in Unix seconds.
const ZERO_TIME: i64 = -62_135_596_800;

pub fn text<'a>(resource: &'a Node, path: &[&str]) -> &'a str {
    resource.at(path).and_then(Node::as_str).unwrap_or_default()
}

pub fn annotation<'a>(resource: &'a Node, name: &str) -> Option<&'a str> {
    resource.at(&["metadata", "annotations", name])?.as_str()
}

/// What a check is chosen by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GroupKind<'a> {
    /// Empty for the core group.
    pub group: &'a str,
    pub kind: &'a str,
}

impl<'a> GroupKind<'a> {
    pub fn of(resource: &'a Node) -> Self {
        let group_and_version = text(resource, &["apiVersion"]).split_once('/');
        Self {
            group: group_and_version.map_or("", |(group, _)| group),
            kind: text(resource, &["kind"]),
        }
    }

    /// The reverse of [`Self::key`].
    pub fn from_key(key: &'a str) -> Self {
        let (group, kind) = key.split_once('/').unwrap_or(("", key));
        Self { group, kind }
    }

    /// How a split key in argocd-cm ends: `group_Kind`.
    pub fn subject(self) -> String {
        self.key().replace('/', "_")
    }

    /// `group/Kind`, or `Kind` alone for the core group.
    pub fn key(self) -> String {
        match self.group {
            "" => self.kind.to_owned(),
            group => format!("{group}/{}", self.kind),
        }
    }
}

/// Whether a `deletionTimestamp` settles the resource's health.
pub fn is_pending_deletion(resource: &Node) -> bool {
    let timestamp = text(resource, &["metadata", "deletionTimestamp"]);
    // Nearly every resource has none, and the parser would word a complaint about each.
    let is_set = !timestamp.is_empty()
        && parse_rfc3339(timestamp)
            .is_ok_and(|seconds| seconds != ZERO_TIME || has_nanoseconds(timestamp));
    is_set && !has_hook_finalizer(resource)
}

fn has_nanoseconds(timestamp: &str) -> bool {
    let (_, fraction) = timestamp.split_once(['.', ',']).unwrap_or_default();
    let digits = fraction.bytes().take_while(u8::is_ascii_digit);
    digits.take(9).any(|digit| digit != b'0')
}

fn has_hook_finalizer(resource: &Node) -> bool {
    let finalizers = resource.at(&["metadata", "finalizers"]);
    let mut names = finalizers
        .map_or(&[][..], Node::items)
        .iter()
        .map(Node::as_str);
    names.clone().all(|name| name.is_some()) && names.any(|name| name == Some(HOOK_FINALIZER))
}
