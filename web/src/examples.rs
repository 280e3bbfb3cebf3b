//! The Examples menu. Each example is a file in `web/examples`.

use crate::state::Draft;

pub struct Example {
    pub title: &'static str,
    /// The one thing that it teaches.
    pub lesson: &'static str,
    pub script: &'static str,
    pub open_libs: bool,
    /// Never empty. With several, the page offers to switch between them.
    pub states: &'static [ExampleState],
    opening: usize,
}

pub struct ExampleState {
    pub name: &'static str,
    pub resource: &'static str,
}

/// The page opens on the first.
pub const EXAMPLES: &[Example] = include!(concat!(env!("OUT_DIR"), "/examples.rs"));

impl Example {
    pub fn draft(&self) -> Draft {
        Draft::new(
            self.script,
            self.states[self.opening].resource,
            self.open_libs,
        )
    }

    /// The example whose script is still in the draft, if it was not written for this kind.
    pub fn left_over(draft: &Draft, kind: &str) -> Option<&'static Self> {
        let line = format!("kind: {kind}");
        let example = EXAMPLES
            .iter()
            .find(|example| example.has_script_of(draft))?;
        let mut lines = example
            .states
            .iter()
            .flat_map(|state| state.resource.lines());
        (!lines.any(|found| found == line)).then_some(example)
    }

    fn has_script_of(&self, draft: &Draft) -> bool {
        !self.script.is_empty() && self.script == *draft.script
    }

    /// The example that a draft came from, as long as one of its texts is untouched.
    pub fn behind(draft: &Draft) -> Option<&'static Self> {
        EXAMPLES.iter().find(|example| {
            example.has_script_of(draft)
                || example
                    .states
                    .iter()
                    .any(|state| state.resource == *draft.resource)
        })
    }
}
