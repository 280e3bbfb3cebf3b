//! Tells the recorder what operations do. Nothing here changes what the script sees.

use super::context::Machine;
use super::frame::{Anchor, Running, Tracing};
use super::{Cx, Table, Traced, Val};
use crate::Caveat;
use crate::program::{CallInfo, Op, Site};
use crate::syntax::Span;
use crate::trace::{Cause, Guard, Note, RawStep, ResultKey, Shown, StepKind};

/// How much of a string a step shows.
const SHOWN_BYTES: usize = 200;
const SHOWN_ARGUMENTS: usize = 8;
/// Only the error that ends a run is reported in full, and not from its step.
const SHOWN_ERROR_BYTES: usize = 1000;

impl<'gc> Machine<'gc> {
    fn main_site(&self, site: u32) -> &'gc Site {
        &self
            .main
            .expect("the script is loaded before it runs")
            .as_ref()
            .program
            .sites[site as usize]
    }

    /// The site in the user's script that is running, or that led to what is.
    pub fn anchor_site(&self) -> &'gc Site {
        self.main_site(self.calls.anchor().site)
    }

    pub fn caveat(&mut self, caveat: &'static Caveat) {
        let site = self.anchor_site();
        self.state.recorder.caveat(caveat, site);
    }

    pub(super) fn record(&mut self, kind: StepKind, anchor: Anchor, notes: Vec<Note>) {
        self.record_step(RawStep {
            kind,
            site: anchor.site,
            depth: anchor.depth,
            outline: None,
            notes,
            table: None,
        });
    }

    fn record_step(&mut self, mut step: RawStep) {
        step.depth += u32::from(self.main_site(step.site).loops);
        let outlined = step
            .outline
            .zip(self.main)
            .map(|(outline, main)| main.program.outlines[outline as usize].len());
        let operands = outlined.unwrap_or(step.notes.len());
        self.state.recorder.push(step, operands);
    }
}

impl<'gc> Cx<'gc, '_> {
    pub fn caveat(&mut self, caveat: &'static Caveat) {
        self.vm.caveat(caveat);
    }

    /// Whether the current frame runs the user's script, and steps are wanted.
    fn is_traced(&self) -> bool {
        let running = self.vm.calls.frames.last().and_then(|frame| frame.script);
        self.vm.state.recorder.enabled && running.is_some_and(|running| running.code.is_main)
    }

    pub(super) fn observe_inputs(&mut self, site: &Site) {
        if !self.is_traced() {
            return;
        }
        self.vm.state.recorder.reach(site);
        for (index, input) in site.inputs.iter().enumerate() {
            if input.operand.is_some() {
                let note = Note {
                    operand: input.operand,
                    ..note(input.span, self.arg(index))
                };
                self.vm.calls.notes.push(note);
            }
        }
    }

    /// Makes a step of the traced expression that `site` ends.
    pub(super) fn observe_expression(&mut self, site: &Site, kind: StepKind) {
        if self.is_traced() {
            self.record_expression(site, kind, None, None);
        }
    }

    /// `value` is shown if the site has no expression of its own.
    fn record_expression(
        &mut self,
        site: &Site,
        kind: StepKind,
        table: Option<u32>,
        value: Option<Traced<'gc>>,
    ) {
        let Tracing {
            anchor, first_note, ..
        } = self.frame().tracing;
        let pending = &mut self.vm.calls.notes;
        let is_own = |note: &&Note| note.operand.map(|(outline, _)| outline) == site.outline;
        let own = pending[first_note..]
            .iter()
            .rev()
            .take_while(is_own)
            .count();
        let mut notes = pending.split_off(pending.len() - own);
        if site.outline.is_none() {
            notes.extend(value.map(|value| note(site.span, value)));
        }
        self.vm.record_step(RawStep {
            kind,
            site: anchor.site,
            depth: anchor.depth,
            outline: site.outline,
            notes,
            table,
        });
    }

    pub(super) fn observe_test(&mut self, site: &Site, value: Traced<'gc>) {
        if !self.is_traced() {
            return;
        }
        let held = value.val.is_true();
        let is_condition = matches!(site.op, Op::Condition { .. });
        self.record_expression(
            site,
            if is_condition {
                StepKind::Condition(held)
            } else {
                StepKind::LoopTest(held)
            },
            None,
            None,
        );
        let recorder = &mut self.vm.state.recorder;
        let test = if value.origin.cause.is_none() {
            Cause::NONE
        } else {
            recorder.through_last_step(value.origin.cause)
        };
        let Some(frame) = self.vm.calls.frames.last_mut() else {
            return;
        };
        if let Op::Condition { is_elseif, steers } = site.op {
            recorder.count_outcome(frame.tracing.anchor.site, held);
            frame.tracing.guards.enter(
                site.branches,
                test,
                is_elseif && !held,
                steers,
                &mut recorder.causes,
            );
        } else {
            frame
                .tracing
                .guards
                .pass(site.branches, test, &mut recorder.causes);
        }
    }

    pub(super) fn observe_iteration(&mut self, variables: &[(Span, Traced<'gc>)]) {
        if self.is_traced() {
            let notes = variables
                .iter()
                .map(|(span, value)| note(*span, *value))
                .collect();
            self.vm
                .record(StepKind::Iteration, self.vm.calls.anchor(), notes);
        }
    }

    /// The guard of the current point: within its function alone, and together with its callers'.
    fn guards(&mut self) -> (Guard, Guard) {
        let causes = &mut self.vm.state.recorder.causes;
        let Some(frame) = self.vm.calls.frames.last_mut() else {
            return Default::default();
        };
        let own = frame
            .script
            .map(|running| frame.tracing.guards.at(running.site().branches, causes))
            .unwrap_or_default();
        (
            own.within(frame.tracing.replaced, causes),
            own.within(frame.tracing.outer, causes),
        )
    }

    /// The tests that chose to run the current statement.
    pub fn control(&mut self) -> Cause {
        self.guards().1.entered
    }

    /// Gives `value` as it is to be stored: also caused by the tests that led to storing it.
    pub(super) fn observe_write(
        &mut self,
        site: &Site,
        value: Traced<'gc>,
        watched: Option<ResultKey>,
        table: Option<u32>,
    ) -> Traced<'gc> {
        if !self.is_traced() {
            return value;
        }
        let guard = self.guards().1;
        let Some(key) = watched else {
            return self.also(value, guard.entered);
        };
        self.record_expression(site, StepKind::Assignment(key), table, Some(value));
        let control = guard.all(&mut self.vm.state.recorder.causes);
        let mut value = self.also(value, control);
        value.origin.cause = self.vm.state.recorder.through_last_step(value.origin.cause);
        value
    }

    /// Notes that the size of `table` now depends on the tests that led here.
    pub fn observe_change(&mut self, table: Table<'gc>) {
        // Every script writes to the globals, and no test turns on which of them exist.
        if self.vm.state.recorder.enabled && table.id() != self.vm.globals.id() {
            let control = self.control();
            let cause = self.join(table.read().cause, control);
            table.change(&self.ctx, |contents| contents.cause = cause);
        }
    }

    /// A value just taken from a table. The object's own tables hold fields that have no cause yet.
    pub fn observe_read(&mut self, mut value: Traced<'gc>) -> Traced<'gc> {
        if let (Some(field), true) = (value.origin.field(), value.origin.cause.is_none()) {
            value.origin.cause = self
                .vm
                .state
                .recorder
                .read(field, matches!(value.val, Val::Table(_)));
        }
        value
    }

    /// The nil that stands for `key` not being in `table`.
    pub(super) fn observe_absence(&mut self, table: Table<'gc>, key: Val<'gc>) -> Traced<'gc> {
        let contents = table.read();
        let recorder = &mut self.vm.state.recorder;
        match contents.field.filter(|_| recorder.enabled) {
            Some(parent) => Traced {
                val: Val::Nil,
                origin: recorder.read_missing(parent, shown(key)),
            },
            None => Val::Nil.because(contents.cause),
        }
    }

    pub(super) fn observe_library_call(&mut self) -> Tracing {
        let outer = if self.vm.state.recorder.enabled {
            self.guards().1
        } else {
            Guard::default()
        };
        Tracing {
            anchor: self.vm.calls.anchor(),
            outer,
            first_note: self.vm.calls.notes.len(),
            ..Tracing::default()
        }
    }

    pub(super) fn observe_call(
        &mut self,
        callee: Running<'gc>,
        written: Option<&CallInfo>,
        args: &[Traced<'gc>],
        is_tail: bool,
    ) -> Tracing {
        let mut tracing = self.observe_library_call();
        let (from, is_traced) = (tracing.anchor, self.is_traced());
        if is_tail {
            tracing.replaced = self.guards().0;
            tracing.tail_return = self
                .frame()
                .tracing
                .tail_return
                .or(is_traced.then_some(from));
        }
        let is_script_itself = self.vm.calls.frames.is_empty() && self.vm.coroutines.is_empty();
        if !callee.code.is_main || is_script_itself {
            return tracing;
        }
        let site = self.vm.anchor_site();
        tracing.anchor = Anchor {
            site: callee.site,
            depth: from.depth + u32::from(site.loops) + 1,
        };
        if self.vm.state.recorder.enabled {
            let inputs = if is_traced && written.is_some_and(|call| call.name.is_some()) {
                &site.inputs[..]
            } else {
                &[]
            };
            // With `__call`, the called value is itself the first argument.
            let spans = inputs
                .iter()
                .skip(self.args.len() - args.len())
                .map(|input| input.span);
            let notes = spans
                .zip(args)
                .take(SHOWN_ARGUMENTS)
                .map(|(span, value)| note(span, *value))
                .collect();
            let defined_on = callee.code.program.functions[callee.index as usize].line;
            self.vm.record(
                StepKind::Call {
                    name: inputs.first().map(|input| input.span),
                    defined_on,
                },
                from,
                notes,
            );
        }
        tracing
    }

    /// Gives the cause that returned values take on.
    pub(super) fn observe_return(&mut self, implicit: bool) -> Cause {
        if !self.vm.state.recorder.enabled {
            return Cause::NONE;
        }
        let guard = self.guards().0;
        let cause = guard.all(&mut self.vm.state.recorder.causes);
        let ends_script = self.vm.calls.frames.len() == 1 && self.vm.coroutines.is_empty();
        let tail_return = self.frame().tracing.tail_return;
        if !implicit {
            self.observe_expression(self.vm.anchor_site(), StepKind::Return);
        } else if ends_script && tail_return.is_none() {
            self.vm
                .record(StepKind::End, self.vm.calls.anchor(), Vec::new());
        }
        if let Some(anchor) = tail_return {
            self.vm.record(StepKind::Return, anchor, Vec::new());
        }
        if ends_script {
            let returned = self
                .args
                .last()
                .map_or(Cause::NONE, |value| value.origin.cause);
            self.vm.state.decision.direct = guard.entered;
            self.vm.state.decision.indirect = self.join(cause, returned);
        }
        cause
    }

    pub(super) fn observe_error(&mut self, thrown: Traced<'gc>, culprit: Option<Traced<'gc>>) {
        let site = self.vm.anchor_site();
        let cause = match culprit {
            Some(culprit) => culprit.origin.cause,
            None => self.control(),
        };
        (
            self.vm.state.decision.direct,
            self.vm.state.decision.indirect,
        ) = (cause, cause);
        // A library function's arguments start after the function among the site's inputs.
        let in_library = self
            .vm
            .calls
            .frames
            .last()
            .is_some_and(|frame| frame.script.is_none());
        let notes = culprit.map(|culprit| {
            let index = self
                .args
                .iter()
                .position(|arg| arg.origin == culprit.origin && arg.val.is(culprit.val));
            let input = index.and_then(|index| site.inputs.get(index + usize::from(in_library)));
            note(input.map_or(site.span, |input| input.span), culprit)
        });
        let text = thrown.val.to_text();
        let message =
            healthtrace_go::text::to_valid_utf8(&text[..text.len().min(SHOWN_ERROR_BYTES)]);
        self.vm.record(
            StepKind::Error(message.into()),
            self.vm.calls.anchor(),
            notes.into_iter().collect(),
        );
    }
}

fn note(span: Span, value: Traced) -> Note {
    Note {
        operand: None,
        span,
        value: shown(value.val),
        origin: value.origin,
    }
}

fn shown(val: Val) -> Shown {
    match val {
        Val::Nil => Shown::Nil,
        Val::Bool(flag) => Shown::Bool(flag),
        Val::Number(number) => Shown::Number(number),
        Val::String(text) => {
            let text = text.as_bytes();
            Shown::String {
                start: text[..text.len().min(SHOWN_BYTES)].into(),
                is_whole: text.len() <= SHOWN_BYTES,
            }
        }
        Val::Table(table) => Shown::Table {
            items: table.len(),
            entries: table.read().live_entries,
        },
        other => Shown::Other(other.type_name()),
    }
}
