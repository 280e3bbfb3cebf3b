use std::ops::Range;

use serde::{Deserialize, Serialize};

/// UTF-8 byte offsets into a text, the end excluded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl From<Range<usize>> for Span {
    /// Inputs are limited to 512 MiB, so offsets fit.
    fn from(range: Range<usize>) -> Self {
        Self {
            start: range.start as u32,
            end: range.end as u32,
        }
    }
}

/// A stretch of one of the request's texts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Location {
    pub place: Place,
    /// The name of the source. Empty for a script that is not a file of its own.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub file: String,
    /// The line on which `span` starts, from 1.
    pub line: u32,
    pub span: Span,
}

/// Which text a location counts in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Place {
    /// One of the request's inputs.
    #[default]
    Input,
    /// The request's argocd-cm.
    Config,
    /// The source of the resource's check or, with no resource, the request's script.
    Script,
}
