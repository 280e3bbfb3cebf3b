//! Changes that would give a resource another status, and how to make them in its text.

use serde::{Deserialize, Serialize};

use crate::{Operation, Span, Status};

/// The result of one resource's search.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct WhatIf {
    /// At most one for each status, from best to worst.
    pub suggestions: Vec<Suggestion>,
    /// Statuses that the check mentions and the search did not reach. A way may still exist.
    pub not_found: Vec<Status>,
}

/// A change that has been run, with the verdict that it gave.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Suggestion {
    pub status: Status,
    pub message: String,
    /// For people, like `status.conditions[1].status "False" → "True"`, with `; ` between edits.
    pub description: String,
    pub patch: Vec<Operation>,
}

/// A patch as one change to the text that holds the resource.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextChange {
    /// An index into the request's inputs.
    pub input: usize,
    /// Ascending and apart. Every span counts in the text as it was.
    pub edits: Vec<TextEdit>,
    /// The resource had to be written anew, which loses its comments and anchors.
    pub rewritten: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextEdit {
    pub span: Span,
    pub replacement: String,
}

impl TextChange {
    /// `text` after the change, unless the edits do not fit it.
    pub fn applied(&self, text: &str) -> Option<String> {
        let (mut changed, mut from) = (String::new(), 0);
        for edit in &self.edits {
            text.get(edit.span.range())?;
            changed += text.get(from..edit.span.start as usize)?;
            changed += &edit.replacement;
            from = edit.span.end as usize;
        }
        Some(changed + text.get(from..)?)
    }
}
