//! Share links, and the snippets that embed one. `docs/sharing.md` specifies the format, which
//! every later release must still read.

mod codec;
mod snippet;

pub use codec::{LinkError, MAX_UNPACKED_BYTES, decode, encode};
use serde::{Deserialize, Serialize};
pub use snippet::Snippets;

/// What a link holds: all that a verdict depends on, apart from Argo CD's bundled scripts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Payload {
    /// Empty to run the check that Argo CD would choose.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub script: String,
    pub resource: String,
    #[serde(skip_serializing_if = "crate::is_false")]
    pub open_libs: bool,
    /// What `os.time()` returns. Without it, the reader's own clock runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<i64>,
    /// Without it, the resource with the worst status is shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected: Option<Selection>,
    /// The tag in Argo CD's repository that a bundled script was fetched from.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tag: String,
}

/// One of several resources. The names find it even if a later release finds more in the text,
/// and the index tells apart copies with the same names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Selection {
    pub index: usize,
    pub kind: String,
    pub namespace: String,
    pub name: String,
}

/// How to make a link.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    /// The index of the resource on show.
    pub resource: usize,
    pub tag: String,
    /// Leaves Secret values and the last-applied annotation in.
    pub keep_secrets: bool,
    pub only_fields_read: bool,
    /// For the snippets.
    pub readonly: bool,
    /// The page's address, without a fragment.
    pub page: String,
}

/// A link, and all that its maker should know before copying it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Shared {
    pub url: String,
    pub payload: Payload,
    /// One sentence each: what else the link holds, and what was taken out.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    pub snippets: Snippets,
}

/// Whether a script names `os`, its only way to the time.
pub fn reads_clock(lua: &str) -> bool {
    let mut names = lua.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
    names.any(|name| name == b"os")
}
