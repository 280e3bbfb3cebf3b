use serde::{Deserialize, Serialize};

use crate::Location;

/// What a stretch of an input was taken for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Part {
    pub kind: PartKind,
    pub treatment: Treatment,
    pub location: Location,
    pub last_line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum PartKind {
    /// A manifest, or a List of them.
    Resource,
    Script,
    Config,
    /// What `argocd app` or `kubectl describe` printed.
    Output,
    /// Meant as a manifest or configuration, but unreadable. A finding says why.
    Unusable,
    /// YAML or JSON that is neither a resource nor configuration.
    Fragment,
    /// Prose, prompts, logs and anything else.
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Treatment {
    Used,
    /// Used after a change, which a finding describes.
    Repaired,
    Ignored,
}

impl PartKind {
    pub fn is_used(self) -> bool {
        matches!(
            self,
            Self::Resource | Self::Script | Self::Config | Self::Output
        )
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Resource => "resource",
            Self::Script => "script",
            Self::Config => "configuration",
            Self::Output => "command output",
            Self::Unusable => "unreadable manifest",
            Self::Fragment => "fragment",
            Self::Text => "text",
        }
    }
}

impl Treatment {
    pub fn name(self) -> &'static str {
        match self {
            Self::Used => "used",
            Self::Repaired => "repaired",
            Self::Ignored => "ignored",
        }
    }
}
