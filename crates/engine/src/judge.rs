//! A resource together with its check, for trying variations of it.

use healthtrace_input::Node;
use healthtrace_report::Source;

use crate::Plan;
use crate::builtin::Refusal;
use crate::choose::{Action, Choice};
use crate::run::{Options, Script};

#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub resource: &'a Node,
    pub source: &'a Source,
    /// If the request asks what if, the check that a pending deletion stands in front of.
    pub choice: &'a Choice,
    pub now: i64,
}

impl<'a> Judge<'a> {
    pub fn script(&self) -> Option<&'a Script> {
        match &self.choice.action {
            Action::Run(script) | Action::RunBuiltIn(_, script) => Some(script),
            _ => None,
        }
    }

    pub fn options(&self) -> Options {
        let check = self.choice.check.as_ref();
        Options {
            open_libs: check.is_some_and(|check| check.open_libs),
            now: self.now,
        }
    }

    /// What the script gets as `obj`, or why Argo CD refuses to decode `resource`.
    pub fn view(&self, resource: &Node) -> Result<Node, Refusal> {
        match &self.choice.action {
            Action::RunBuiltIn(built_in, _) => {
                built_in.admit(resource).map(|()| built_in.view(resource))
            }
            _ => Ok(resource.clone()),
        }
    }
}

/// The judge of the resource at `index`, or why there is none.
pub fn at<'a>(plan: &'a Plan, index: usize) -> Result<Judge<'a>, String> {
    match plan.resource_count() {
        count if index < count => Ok(plan.judge(index)),
        count => Err(format!(
            "There is no resource at index {index}: the input holds {count}."
        )),
    }
}
