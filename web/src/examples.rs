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

    /// Whether the draft still has an example's script, and that was not written for this kind.
    pub fn is_left_over(draft: &Draft, kind: &str) -> bool {
        let line = format!("kind: {kind}");
        let mut examples = EXAMPLES
            .iter()
            .filter(|example| example.has_script_of(draft))
            .peekable();
        examples.peek().is_some()
            && !examples
                .flat_map(|example| example.states)
                .any(|state| state.resource.lines().any(|found| found == line))
    }

    pub fn owns_script(draft: &Draft) -> bool {
        EXAMPLES.iter().any(|example| example.has_script_of(draft))
    }

    /// Whether the draft holds nothing of the user's.
    pub fn is_untouched(draft: &Draft) -> bool {
        let mut states = EXAMPLES.iter().flat_map(|example| example.states);
        (draft.script.is_empty() || Self::owns_script(draft))
            && states.any(|state| state.resource == *draft.resource)
    }

    fn has_script_of(&self, draft: &Draft) -> bool {
        !self.script.is_empty() && self.script == *draft.script
    }

    /// The example that a draft came from, as long as one of its texts is untouched.
    pub fn behind(draft: &Draft) -> Option<&'static Self> {
        let has_resource = |example: &&Self| {
            (example.states.iter()).any(|state| state.resource == *draft.resource)
        };
        let mut examples = EXAMPLES.iter();
        let by_script = examples
            .clone()
            .find(|example| example.has_script_of(draft));
        by_script.or_else(|| examples.find(has_resource))
    }
}
