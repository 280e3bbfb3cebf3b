//! A traced run for code to read, where [`Run`](super::Run) is for people.

use healthtrace_input::Node;
use healthtrace_lua::trace::{FieldId, Trace};
use healthtrace_lua::{Ending, Returned};
use healthtrace_report::Status;

use super::object::{Object, Order};
use super::{FUEL_PER_FIELD, MAX_REORDERINGS, Options, Script, Verdict, other_verdict};
use crate::patch::Segment;

/// What starting a run costs, in fuel.
const FUEL_PER_RUN: u64 = 400;
const FUEL_PER_STEP: u64 = 10;

pub(crate) struct Probe<'a> {
    pub verdict: Verdict,
    /// The status that the script itself named, as opposed to one that stands for its failure.
    pub named: Option<Status>,
    pub trace: Trace,
    /// All that the run took, counted as fuel.
    pub work: u64,
    object: Object<'a>,
}

impl Script {
    /// Absent when the script does not compile.
    pub(crate) fn probe<'a>(
        &self,
        resource: &'a Node,
        order: Order,
        options: Options,
        fuel: u64,
    ) -> Option<Probe<'a>> {
        let object = Object::new(resource, order);
        let script = self.compiled.as_ref().ok()?;
        let run = script.run(&object.items, options.for_lua(true, fuel));
        let steps = &run.trace.steps;
        Some(Probe {
            verdict: Verdict::of(&run.ending, steps.last().map_or(1, |step| step.line)),
            named: match &run.ending {
                Ending::Returned(Returned::Fields { status, .. }) => {
                    status.as_deref().and_then(Status::from_name)
                }
                _ => None,
            },
            work: FUEL_PER_RUN
                + run.fuel_used
                + FUEL_PER_FIELD * object.items.len() as u64
                + FUEL_PER_STEP * steps.len() as u64,
            trace: run.trace,
            object,
        })
    }

    /// Whether Argo CD can be expected to give the status that `probe` got, every time.
    /// What finding out takes is added to `work`.
    pub(crate) fn is_dependable(
        &self,
        probe: &Probe,
        resource: &Node,
        options: Options,
        work: &mut u64,
    ) -> bool {
        let Ok(script) = &self.compiled else {
            return false;
        };
        *work += probe.work * MAX_REORDERINGS * u64::from(probe.trace.depends_on_map_order);
        let varies = probe.trace.depends_on_map_order
            && other_verdict(script, resource, options, &probe.verdict, probe.work)
                .is_some_and(|other| other.status != probe.verdict.status);
        !varies && probe.trace.caveats.iter().all(|met| met.caveat.mirrored)
    }
}

impl<'a> Probe<'a> {
    /// Absent for a missing field.
    pub fn node(&self, id: FieldId) -> Option<&'a Node> {
        self.object.node(id)
    }

    /// Absent for a missing field that no edit could supply, such as the item at -1.
    pub fn path(&self, id: FieldId) -> Option<Vec<Segment>> {
        self.object.segments(id, &self.trace)
    }
}
