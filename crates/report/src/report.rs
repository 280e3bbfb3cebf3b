use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    Application, Field, Finding, Lines, Location, Part, Status, Step, Suggestion, SyncStep,
};

/// The answer to a request, whatever it held.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Report {
    pub version: u32,
    /// In the order of the input.
    pub resources: Vec<Resource>,
    pub findings: Vec<Finding>,
    /// Absent when there are no resources.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub application: Option<Application>,
    /// Where bundled scripts came from, if one was needed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub catalog: Option<String>,
    /// What each stretch of the inputs was taken for. An input of clean manifests has none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
}

impl Default for Report {
    fn default() -> Self {
        Self {
            version: 1,
            resources: Vec::new(),
            findings: Vec::new(),
            application: None,
            catalog: None,
            parts: Vec::new(),
        }
    }
}

/// One resource's verdict, and how it came about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Resource {
    #[serde(rename = "apiVersion")]
    pub api_version: String,
    pub kind: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub namespace: String,
    pub name: String,
    pub location: Location,
    pub outcome: Outcome,
    /// Present, like `message`, when the outcome is `assessed` or `error`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// One plain sentence: which field had which value, and which line returned.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub why: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
    /// Absent when the outcome is `unavailable`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sync: Option<SyncStep>,
    /// When several different scripts are given for the kind, the verdict under each. The last
    /// is the resource's own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Candidate>,
    /// Flat, in execution order.
    #[serde(default)]
    pub path: Vec<Step>,
    /// The fields that the script read, in the order of their first reading.
    #[serde(default)]
    pub fields: Vec<Field>,
    #[serde(default)]
    pub lines: Lines,
    /// Changes that would give another status. Present if the request asked for them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub what_if: Option<Vec<Suggestion>>,
    /// Statuses that the check mentions and the search did not reach. A way may still exist.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub what_if_not_found: Vec<Status>,
}

impl Resource {
    /// Like `Certificate shop/tls`.
    pub fn title(&self) -> String {
        let slash = if self.namespace.is_empty() { "" } else { "/" };
        let title = format!("{} {}{slash}{}", self.kind, self.namespace, self.name);
        title.trim_end().to_owned()
    }
}

/// One of several scripts for a kind, and the verdict that it gives a resource.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Candidate {
    /// Where the script is written. Identical copies are merged, and this is the last of them.
    pub location: Location,
    pub outcome: Outcome,
    pub status: Status,
    pub message: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Assessed,
    /// The check failed: the status is Unknown and the message is Argo CD's error.
    Error,
    #[default]
    NoCheck,
    /// Argo CD bundles a script for this kind, and no catalog supplied it.
    Unavailable,
}

/// The check that Argo CD chooses for a resource.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Check {
    pub origin: Origin,
    /// What it is filed under: `group/Kind`, a glob, or a bundled script's folder.
    pub key: String,
    /// The Lua that ran. Absent for pending deletion and for an unavailable script.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Arc<str>>,
    pub open_libs: bool,
    /// Where the configuration or the input holds the script.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// The checks that would otherwise apply, the next in line first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replaces: Vec<Replaced>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Replaced {
    pub origin: Origin,
    pub key: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    /// A `deletionTimestamp` decides before any script.
    PendingDeletion,
    /// A script given with no key.
    Script,
    /// An argocd-cm entry.
    Config,
    /// One of the scripts that ship with Argo CD.
    Bundled,
    /// A check that Argo CD codes in Go, here written in Lua.
    BuiltIn,
}
