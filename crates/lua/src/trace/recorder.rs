//! Collects a trace in bounded memory while the script runs.

use std::collections::{BTreeMap, VecDeque};

use super::cause::Causes;
use super::{Cause, CaveatMet, FieldId, MissingField, Origin, Shown, StepKind};
use crate::Caveat;
use crate::limits::PATH_STEPS;
use crate::program::{Program, Site};
use crate::syntax::Span;

/// Steps with many operands use up the path's room sooner.
const OPERANDS_PER_STEP: usize = 8;
const MAX_MISSING_FIELDS: usize = 10_000;
const MAX_CAVEATS: usize = 20;

/// The value that an operand had.
#[derive(Debug)]
pub(crate) struct Note {
    /// Its outline and its place there, for an operand of a traced expression.
    pub operand: Option<(u32, u16)>,
    pub span: Span,
    pub value: Shown,
    pub origin: Origin,
}

#[derive(Debug)]
pub(crate) struct RawStep {
    pub kind: StepKind,
    pub site: u32,
    pub depth: u32,
    pub outline: Option<u32>,
    pub notes: Vec<Note>,
    /// The table that an assignment wrote to. Only the one that is returned matters.
    pub table: Option<u32>,
}

pub(crate) struct Recorder {
    pub enabled: bool,
    pub causes: Causes,
    pub depends_on_map_order: bool,
    pub(super) start: Vec<RawStep>,
    pub(super) end: VecDeque<(RawStep, usize)>,
    start_weight: usize,
    end_weight: usize,
    pub(super) step_count: u64,
    pub(super) reads: Vec<FieldId>,
    /// By field: the cause made when it was first read.
    field_causes: Vec<Cause>,
    pub(super) missing: Vec<MissingField>,
    missing_ids: BTreeMap<(FieldId, Vec<u8>), FieldId>,
    pub(super) reached: Vec<bool>,
    /// By site: how often a condition failed and held.
    pub(super) outcomes: Vec<[u32; 2]>,
    pub(super) caveats: Vec<CaveatMet>,
}

impl Recorder {
    pub fn new(program: &Program, fields: usize, enabled: bool) -> Self {
        Self {
            enabled,
            causes: Causes::default(),
            depends_on_map_order: false,
            start: Vec::new(),
            end: VecDeque::new(),
            start_weight: 0,
            end_weight: 0,
            step_count: 0,
            reads: Vec::new(),
            field_causes: vec![Cause::NONE; fields],
            missing: Vec::new(),
            missing_ids: BTreeMap::new(),
            reached: vec![false; program.statements.len()],
            outcomes: vec![[0; 2]; program.sites.len()],
            caveats: Vec::new(),
        }
    }

    pub fn reach(&mut self, site: &Site) {
        self.reached[site.statement as usize] = true;
    }

    pub fn count_outcome(&mut self, site: u32, held: bool) {
        self.outcomes[site as usize][usize::from(held)] += 1;
    }

    /// Keeps the first and the last steps, half of the path each. `weight` is the number of
    /// operands that the step will show.
    pub fn push(&mut self, step: RawStep, operands: usize) {
        const HALF: usize = PATH_STEPS / 2;
        let weight = operands.div_ceil(OPERANDS_PER_STEP).max(1);
        self.step_count += 1;
        if self.start_weight < HALF {
            self.start_weight += weight;
            self.start.push(step);
            return;
        }
        self.end_weight += weight;
        self.end.push_back((step, weight));
        // One place is left for the step that stands for the omitted ones.
        while self.end_weight >= HALF {
            self.end_weight -= self.end.pop_front().map_or(0, |(_, weight)| weight);
        }
    }

    /// A cause that leads to `of` through the step pushed last.
    pub fn through_last_step(&mut self, of: Cause) -> Cause {
        self.causes.step(self.step_count - 1, of)
    }

    /// Notes that a field was read, and gives the cause that stands for it.
    pub fn read(&mut self, field: FieldId, is_table: bool) -> Cause {
        let cause = &mut self.field_causes[field.0 as usize];
        if cause.is_none() {
            *cause = self.causes.field(field, !is_table);
            self.reads.push(field);
        }
        *cause
    }

    pub fn read_missing(&mut self, parent: FieldId, key: Shown) -> Origin {
        let name = match &key {
            Shown::String { start, .. } => start.to_vec(),
            Shown::Number(number) => number.to_be_bytes().to_vec(),
            _ => return Origin::default(),
        };
        let field = match self.missing_ids.entry((parent, name)) {
            std::collections::btree_map::Entry::Occupied(known) => *known.get(),
            _ if self.missing.len() >= MAX_MISSING_FIELDS => return Origin::default(),
            std::collections::btree_map::Entry::Vacant(new) => {
                self.missing.push(MissingField { parent, key });
                self.field_causes.push(Cause::NONE);
                *new.insert(FieldId(self.field_causes.len() as u32 - 1))
            }
        };
        Origin::of(field).because(self.read(field, false))
    }

    pub fn caveat(&mut self, caveat: &'static Caveat, site: &Site) {
        let met = CaveatMet {
            caveat,
            line: site.line,
            span: site.span,
        };
        let is_known = self
            .caveats
            .iter()
            .any(|known| std::ptr::eq(known.caveat, caveat) && known.line == met.line);
        // The caveat that stops a run is its only explanation, so it always fits.
        let fits =
            self.caveats.len() < MAX_CAVEATS || std::ptr::eq(caveat, &crate::caveat::UNSUPPORTED);
        if !is_known && fits {
            self.caveats.push(met);
        }
    }
}
