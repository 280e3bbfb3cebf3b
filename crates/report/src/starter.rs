use serde::{Deserialize, Serialize};

use crate::is_false;

/// A health script written for one resource, to start from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Starter {
    pub script: String,
    /// The resource gave nothing to go on, so the script only follows convention.
    #[serde(default, skip_serializing_if = "is_false")]
    pub guessed: bool,
    /// What the script assumes, for its user to check.
    #[serde(default)]
    pub remarks: Vec<String>,
}
