//! Gives one state its verdict, and says whether that verdict is suspicious.

use healthtrace_input::{Node, yaml};
use healthtrace_lua::Returned;
use healthtrace_lua::limits::FUEL;
use healthtrace_report::{
    Check, Origin, Outcome, Place, Source, StateRow, Status, Suspicion, SuspicionKind,
};

use super::derive::Kind;
use super::rewrite;
use crate::assess::assess;
use crate::findings::map_order;
use crate::manifest;
use crate::plan::Assessment;
use crate::ration::Ration;
use crate::run::{Branch, Options, Run, Script};
use crate::subject::Subject;
use crate::text::Text;

/// Enough for a run much like `run`.
pub fn fuel_for_rerun(run: &Run) -> u64 {
    (2 * run.fuel_used + 100_000).min(FUEL)
}

pub struct Judge<'a> {
    subject: &'a Subject,
    options: Options,
    /// Argo CD's own checks call a Service with no status Healthy, and rightly.
    is_built_in: bool,
    pub fuel_used: u64,
}

impl<'a> Judge<'a> {
    pub fn new(subject: &'a Subject, check: &Check, now: i64) -> Self {
        Self {
            subject,
            options: subject.choice.options(now),
            is_built_in: check.origin == Origin::BuiltIn,
            fuel_used: 0,
        }
    }

    /// A row without its label. The state is read back from its text, which the path points into.
    pub fn row(&mut self, yaml: String, kind: Kind) -> Option<(StateRow, Vec<Branch>)> {
        let source = Source::new("", yaml);
        let node = yaml::documents(&source.text).into_iter().next()?.ok()?;
        let text = Text::new(Place::Input, &source);
        let unrun = |choice| assess(&node, text, choice, self.options.now, 0, &Ration::default());
        let (assessment, suspicion) = if manifest::is_pending_deletion(&node) {
            (unrun(&self.subject.when_deleting), None)
        } else if let Some((script, seen)) = self.runnable(&node) {
            let run = script.run(&seen, self.options);
            self.fuel_used += run.fuel_used;
            let suspicion = self.suspicion(&node, &run, kind);
            (Assessment::of_run(&node, text, run), suspicion)
        } else {
            (unrun(&self.subject.choice), None)
        };
        let row = StateRow {
            label: String::new(),
            yaml: source.text,
            resource: assessment.resource,
            suspicion,
        };
        Some((row, assessment.branches))
    }

    /// The script and what it sees of `node`, unless a built-in check refuses it.
    fn runnable(&self, node: &Node) -> Option<(&'a Script, Node)> {
        let choice = &self.subject.choice;
        Some((choice.script()?, choice.view(node).ok()?))
    }

    fn suspicion(&mut self, node: &Node, run: &Run, kind: Kind) -> Option<Suspicion> {
        let is_blamed = run.verdict.status == Status::Healthy && !self.is_built_in;
        let is_valid = match &run.returned {
            Some(Returned::Fields { status, .. }) => {
                status.as_deref().and_then(Status::from_name).is_some()
            }
            _ => self.is_built_in,
        };
        let (kind, message) = if run.verdict.outcome == Outcome::Error {
            let message = "The script fails, so Argo CD shows Unknown.";
            (SuspicionKind::Crash, message.to_owned())
        } else if !is_valid {
            let message = match run.verdict.status {
                Status::Empty => "The script returns no status, which counts as Healthy.",
                _ => "The script returns no valid status.",
            };
            (SuspicionKind::InvalidResult, message.to_owned())
        } else if is_blamed && (kind == Kind::Unreported || node.get("status").is_none()) {
            let message = "Healthy before the controller has reported anything.";
            (SuspicionKind::HealthyWithoutStatus, message.to_owned())
        } else if is_blamed && kind == Kind::Stale {
            let message = "Healthy although the status is about an older spec.";
            (SuspicionKind::HealthyWhileStale, message.to_owned())
        } else {
            (
                SuspicionKind::DependsOnOrder,
                self.in_other_order(node, run)?,
            )
        };
        Some(Suspicion { kind, message })
    }

    fn in_other_order(&mut self, node: &Node, run: &Run) -> Option<String> {
        let mut findings = run.findings.iter();
        if let Some(finding) = findings.find(|finding| finding.code == map_order::RULE.code) {
            return Some(finding.message.clone());
        }
        let orders = [rewrite::reversed(node), rewrite::rotated(node)];
        let distinct = if orders[0] == orders[1] { 1 } else { 2 };
        for other in orders[..distinct].iter().filter(|other| *other != node) {
            let (script, seen) = self.runnable(other)?;
            let mut verdict = script.verdict(&seen, self.options, fuel_for_rerun(run));
            self.fuel_used += run.fuel_used;
            // It may only have run short of fuel, and a full run tells what it cost.
            if verdict.outcome == Outcome::Error {
                let full = script.run(&seen, self.options);
                self.fuel_used += full.fuel_used;
                verdict = full.verdict;
            }
            let result = match verdict.status {
                _ if verdict.outcome == Outcome::Error => "an error",
                same if same == run.verdict.status => continue,
                Status::Empty => "no status",
                status => status.name(),
            };
            return Some(format!(
                "The same conditions in another order give {result}."
            ));
        }
        None
    }
}
