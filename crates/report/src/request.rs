use serde::{Deserialize, Serialize};

/// Everything an evaluation depends on, apart from the catalog of bundled scripts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    /// Manifests, or any text that holds some.
    pub inputs: Vec<Source>,
    /// Acts as an argocd-cm entry that matches every kind.
    pub script: Option<Source>,
    /// `useOpenLibs` for `script`.
    pub open_libs: bool,
    /// An argocd-cm.
    pub config: Option<Source>,
    /// What `os.time()` returns, in seconds since 1970.
    pub now: i64,
    /// Also search for changes that would give each resource another status.
    pub what_if: bool,
}

/// A text, and the name that locations in it go by.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
        }
    }
}
