//! A script in the forms that Argo CD takes it in.

use serde::{Deserialize, Serialize};

use crate::Source;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExportOptions {
    pub to: ExportForm,
    /// Whose script is exported: an index into the report's resources.
    pub resource: usize,
    /// `group/Kind`, `Kind` or a glob, in place of the key that the script or the resource has.
    pub key: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum ExportForm {
    #[default]
    ArgocdCm,
    /// Values for the argo-cd chart.
    Helm,
    /// The operator's `ArgoCD` resource.
    Operator,
    /// A script and its tests, laid out as in Argo CD's `resource_customizations`.
    Folder,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Export {
    /// One file, or several for a folder. Names are relative, with `/` between folders, and
    /// never lead upwards.
    pub files: Vec<Source>,
    /// What to know before using them.
    #[serde(default)]
    pub remarks: Vec<String>,
}
