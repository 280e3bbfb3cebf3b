use serde::{Deserialize, Serialize};

/// A resource cut down to what its verdict needs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Reproduction {
    pub yaml: String,
    /// It was run, and gave the same status, message and path. False only when those depend on a
    /// Secret's values, which are never kept.
    pub same_verdict: bool,
    /// The paths of fields that had to stay and may be private: names, labels, free text.
    pub sensitive: Vec<String>,
}
