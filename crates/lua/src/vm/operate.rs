//! What each kind of site does.

use piccolo::Stack;

use super::context::Machine;
use super::frame::Running;
use super::function::{Side, Upvalue, Variable};
use super::{Body, Cx, Fault, Next, Outcome, Traced, Val};
use crate::caveat;
use crate::program::{Op, Place, Site, Source};
use crate::syntax::ast::LogicalOp;
use crate::trace::{ResultKey, StepKind};

/// For an unconditional turn, so that the plainest endless loops end soonest.
const JUMP_FUEL: usize = 3;

impl<'gc> Machine<'gc> {
    /// Moves the current function to `site`, and collects that site's arguments.
    pub(super) fn gather_inputs(
        &mut self,
        site: u32,
        stack: &Stack<'gc, '_>,
        args: &mut Vec<Traced<'gc>>,
    ) {
        let Some(frame) = self.calls.frames.last_mut() else {
            return;
        };
        let Some(running) = &mut frame.script else {
            return;
        };
        running.site = site;
        let code = running.code.as_ref();
        if code.is_main {
            frame.tracing.anchor.site = site;
        }
        let mut passed = stack.into_iter().map(Traced::decode);
        let mut is_outdated = false;
        for input in &running.site().inputs {
            args.push(match input.source {
                Source::Register(_) => match passed.next() {
                    Some(value) => value,
                    // The last input can be a call that gave no values.
                    None => break,
                },
                Source::Variable(register) => {
                    let variable = &frame.variables[register as usize];
                    is_outdated |= variable.is_outdated();
                    variable.get()
                }
                Source::Constant(index) => code.constants[index as usize].into(),
                Source::Nil => Traced::default(),
                Source::Bool(flag) => Val::Bool(flag).into(),
            });
        }
        args.extend(passed);
        if is_outdated {
            self.caveat(&caveat::DETACHED_VARIABLE);
        }
    }
}

impl<'gc> Cx<'gc, '_> {
    pub(super) fn operate(&mut self) -> Outcome<'gc> {
        let running = self.frame().script.expect("sites belong to Lua functions");
        let site = running.site();
        self.observe_inputs(site);
        let first = self.arg(0);
        match &site.op {
            Op::Load => self.pass_all(self.args),
            Op::GetGlobal => {
                return self.index(Val::Table(running.function.environment.get()).into(), first);
            }
            Op::GetUpvalue(index) => {
                let upvalue = running.upvalue(*index);
                if upvalue.last_writer.get() == Some(Side::Owner) {
                    self.caveat(&caveat::DETACHED_VARIABLE);
                }
                self.pass(upvalue.value.get());
            }
            Op::Index => {
                self.spend(2)?;
                return self.index(first, self.arg(1));
            }
            Op::Assign { place, watched } => return self.assign(running, *place, *watched),
            Op::SetIndex { watched } => {
                let value = self.observe_write(site, self.arg(2), *watched, first.val.id());
                return self.set_index(first, self.arg(1), value);
            }
            Op::NewTable => {
                self.spend(4)?;
                let table = self.new_table();
                self.push(Val::Table(table));
            }
            Op::SetList { first: position } => {
                if let Val::Table(table) = first.val {
                    self.set_items(table, *position, &self.args[1..]);
                }
                self.pass(first);
            }
            Op::PackArguments => {
                let has_parameters =
                    running.code.program.functions[running.index as usize].parameters > 0;
                if has_parameters && self.frame().tail_calls > 0 {
                    self.caveat(&caveat::LOST_ARG);
                }
                let table = self.new_table();
                self.set_items(table, 1, self.args);
                table.set_named(&self.ctx, "n", Val::Number(self.args.len() as f64));
                self.push(Val::Table(table));
            }
            Op::Closure(index) => return self.closure(running, *index),
            Op::Unary(op) => return self.unary(*op),
            Op::Arithmetic(op) => return self.arithmetic(*op),
            Op::Compare(op) => return self.compare(*op),
            Op::Concat => return self.concat(),
            Op::Link { op, is_last } => {
                self.spend(1)?;
                self.link(*op, *is_last);
            }
            Op::Choice => {
                self.observe_expression(site, StepKind::Choice);
                self.pass(first);
            }
            Op::Condition { .. } | Op::LoopTest { .. } => {
                self.observe_test(site, first);
                if first.val.is_true() && matches!(site.op, Op::LoopTest { starts_turn: true }) {
                    self.observe_iteration(&[]);
                }
                self.pass(Val::Bool(first.val.is_true()).into());
            }
            Op::Turn => {
                self.spend(JUMP_FUEL)?;
                self.observe_iteration(&[]);
            }
            Op::PrepareCount => return self.prepare_count(),
            Op::Count { variable } => self.count(*variable),
            Op::Iterate => self.iterate(site),
            Op::Call(call) => return self.call(Some(call)),
            Op::TailCall(call) => return self.tail_call(call),
            Op::Return { implicit } => self.leave(*implicit),
            Op::Goto { detach_from } => {
                let variables = self.frame().variables.len();
                self.spend(JUMP_FUEL + variables / 16)?;
                self.frame()
                    .variables
                    .iter_mut()
                    .skip(*detach_from as usize)
                    .for_each(Variable::detach);
            }
            Op::Mark(mark) => self.frame().mark = Some(*mark),
            Op::PassedMark(mark) => {
                let has_passed = self.frame().mark.take() == Some(*mark);
                self.pass(Val::Bool(has_passed).into());
            }
            Op::Caveat(caveat) => self.caveat(caveat),
            Op::CaveatIfTakesArguments(caveat) => {
                if takes_arguments(first.val) {
                    self.caveat(caveat);
                }
            }
            Op::CaveatIfDifferent(caveat) => {
                if site.outline.is_some() {
                    self.observe_expression(site, StepKind::Choice);
                }
                if !first.val.is(self.arg(1).val) {
                    self.caveat(caveat);
                }
            }
        }
        Ok(Next::Return)
    }

    fn assign(
        &mut self,
        running: Running<'gc>,
        place: Place,
        watched: Option<ResultKey>,
    ) -> Outcome<'gc> {
        let ctx = self.ctx;
        let value = match place {
            Place::NewVariable(_) => self.arg(0),
            _ => self.observe_write(running.site(), self.arg(0), watched, None),
        };
        match place {
            Place::Register => self.pass(value),
            Place::NewVariable(register) => {
                let variables = &mut self.frame().variables;
                variables.resize(
                    variables.len().max(register as usize + 1),
                    Variable::default(),
                );
                variables[register as usize] = Variable::new(value);
            }
            Place::Variable(register) => self.frame().variables[register as usize].set(&ctx, value),
            Place::Upvalue(index) => Upvalue::set(running.upvalue(index), &ctx, value),
            Place::Global => {
                return self.set_index(
                    Val::Table(running.function.environment.get()).into(),
                    self.arg(1),
                    value,
                );
            }
        }
        Ok(Next::Return)
    }

    /// An operand that settles the chain explains it alone. Otherwise the earlier ones count too.
    fn link(&mut self, op: LogicalOp, is_last: bool) {
        let (value, earlier) = match *self.args {
            [earlier, value] => (value, earlier.origin.cause),
            _ => (self.arg(0), Default::default()),
        };
        let truth = value.val.is_true();
        let settles = truth == (op == LogicalOp::Or);
        let stands_alone = settles && !(is_last && value.origin.cause.is_none());
        let value = if stands_alone {
            value
        } else {
            self.also(value, earlier)
        };
        self.pass(value);
        self.pass(Val::Bool(truth).into());
    }

    fn prepare_count(&mut self) -> Outcome<'gc> {
        for (index, name) in [(0, "init"), (2, "step"), (1, "limit")] {
            if self.arg(index).val.kind() != super::Type::Number {
                return Err(Fault::blaming(
                    self.arg(index),
                    format!("for statement {name} must be a number"),
                ));
            }
        }
        let [start, _, step] = self.counter();
        self.give_computed(start - step)
    }

    fn count(&mut self, variable: crate::syntax::Span) {
        let [current, limit, step] = self.counter();
        let next = current + step + 0.0;
        if (step > 0.0 && next <= limit) || (step <= 0.0 && next >= limit) {
            let value = Val::Number(next).into();
            self.observe_iteration(&[(variable, value)]);
            self.pass(value);
        }
    }

    fn counter(&self) -> [f64; 3] {
        [0, 1, 2].map(|index| match self.arg(index).val {
            Val::Number(number) => number,
            _ => f64::NAN,
        })
    }

    fn iterate(&mut self, site: &Site) {
        let goes_on = !self.arg(0).val.is_nil();
        if goes_on {
            let variables = [0, 1].map(|index| {
                (
                    site.inputs.get(index).map_or(site.span, |input| input.span),
                    self.arg(index),
                )
            });
            self.observe_iteration(&variables[..site.inputs.len()]);
        }
        self.pass(Val::Bool(goes_on).into());
    }
}

fn takes_arguments(callee: Val) -> bool {
    match callee {
        Val::Function(function) => match function.body {
            Body::Script { code, index, .. } => {
                let prototype = &code.program.functions[index as usize];
                prototype.parameters > 0 || prototype.has_varargs
            }
            // They would be the results of `yield`, which an iterator has no use for.
            Body::Resume(_) => false,
        },
        Val::Native(_) => true,
        Val::Table(table) => table.read().metatable.is_some(),
        _ => false,
    }
}
