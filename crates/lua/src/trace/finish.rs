//! Turns what was recorded into a [`Trace`], once the run has ended.

use std::collections::BTreeSet;

use super::cause::Link;
use super::{Cause, FieldId, Note, Operand, OperandKind, RawStep, Recorder, Step, StepKind, Trace};
use crate::program::Program;

const MAX_DERIVED_FIELDS: usize = 4;
const DERIVATION_SEARCH: usize = 40;

/// How the run came by its result.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decision {
    /// The table that was returned.
    pub table: Option<u32>,
    /// The cause of its status.
    pub status: Cause,
    /// The tests around the final return, or everything behind an error.
    pub direct: Cause,
    /// Those, and the tests that were passed on the way.
    pub indirect: Cause,
}

impl Recorder {
    pub fn finish(&mut self, program: &Program, decision: Decision) -> Trace {
        let (decided, deciding_steps) = self.decided(decision);
        let (start, end) = (
            std::mem::take(&mut self.start),
            std::mem::take(&mut self.end),
        );
        let omitted = self.step_count - (start.len() + end.len()) as u64;
        let first_of_end = self.step_count - end.len() as u64;
        let mut steps: Vec<Step> = Vec::new();
        for (number, raw) in (0..)
            .zip(start)
            .chain((first_of_end..).zip(end.into_iter().map(|(step, _)| step)))
        {
            let is_elsewhere =
                raw.table.is_some() && decision.table.is_some() && raw.table != decision.table;
            let step = self.step(
                program,
                raw,
                deciding_steps.contains(&number) || number + 1 == self.step_count,
            );
            if number == first_of_end && omitted > 0 {
                steps.push(Step {
                    kind: StepKind::Omitted(omitted),
                    operands: Vec::new(),
                    decided: false,
                    ..step
                });
            }
            if !is_elsewhere {
                steps.push(step);
            }
        }
        Trace {
            steps,
            decided,
            branches: self.branches(program),
            unreached_lines: self.unreached_lines(program),
            reads: std::mem::take(&mut self.reads),
            missing: std::mem::take(&mut self.missing),
            caveats: std::mem::take(&mut self.caveats),
            depends_on_map_order: self.depends_on_map_order,
        }
    }

    /// The fields and the numbers of the steps that the status turned on. A status that no test
    /// chose stands because none changed it, so then those that were passed count too.
    fn decided(&mut self, decision: Decision) -> (Vec<FieldId>, BTreeSet<u64>) {
        let exit = if self.causes.is_telling(decision.status) {
            decision.direct
        } else {
            decision.indirect
        };
        let nodes = [decision.status, exit]
            .map(|cause| self.causes.behind(cause, usize::MAX))
            .concat();
        let any_telling = nodes.iter().any(|node| node.telling);
        let (mut fields, mut steps) = (BTreeSet::new(), BTreeSet::new());
        for node in nodes {
            let counts = node.telling || !any_telling;
            match node.link {
                Link::Field(field) if counts => _ = fields.insert(field),
                Link::Step(number, _) if counts || self.is_assignment(number) => {
                    _ = steps.insert(number)
                }
                _ => {}
            }
        }
        (
            self.reads
                .iter()
                .copied()
                .filter(|field| fields.contains(field))
                .collect(),
            steps,
        )
    }

    fn is_assignment(&self, number: u64) -> bool {
        let in_end = number.checked_sub(self.step_count - self.end.len() as u64);
        let step = match in_end {
            Some(index) => self.end.get(index as usize).map(|(step, _)| step),
            None => self.start.get(number as usize),
        };
        step.is_some_and(|step| matches!(step.kind, StepKind::Assignment(_)))
    }

    fn step(&self, program: &Program, raw: RawStep, decided: bool) -> Step {
        let outline = raw
            .outline
            .map_or(&[][..], |outline| &program.outlines[outline as usize]);
        let blank = |kind, span, depth| Operand {
            kind,
            span,
            depth,
            value: None,
            field: None,
            derived_from: Vec::new(),
        };
        let mut operands: Vec<_> = outline
            .iter()
            .map(|info| blank(info.kind, info.span, info.depth))
            .collect();
        for note in raw.notes {
            let index = note
                .operand
                .map_or(operands.len(), |(_, index)| usize::from(index));
            if note.operand.is_none() {
                operands.push(blank(OperandKind::Variable, note.span, 0));
            }
            self.fill(&mut operands[index], note);
        }
        let site = &program.sites[raw.site as usize];
        Step {
            kind: raw.kind,
            line: site.line,
            span: site.span,
            depth: raw.depth,
            operands,
            decided,
        }
    }

    fn fill(&self, operand: &mut Operand, note: Note) {
        operand.value = Some(note.value);
        operand.field = note.origin.field();
        if operand.field.is_none()
            && matches!(
                operand.kind,
                OperandKind::Variable | OperandKind::Call | OperandKind::Length
            )
            && self.causes.is_telling(note.origin.cause)
        {
            let nodes = self
                .causes
                .behind(note.origin.cause, DERIVATION_SEARCH)
                .into_iter();
            let fields = nodes.filter_map(|node| match node.link {
                Link::Field(field) if node.telling => Some(field),
                _ => None,
            });
            operand.derived_from = fields.take(MAX_DERIVED_FIELDS).collect();
        }
    }
}
