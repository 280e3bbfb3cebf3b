//! The trace's steps as the report shows them.

use std::iter::Peekable;
use std::slice;

use healthtrace_lua::trace::{self, FieldId, OperandKind, Shown, StepKind as Traced, Trace};
use healthtrace_lua::{Ending, Returned};
use healthtrace_report::{Operand, Span, Step, StepKind};

use super::object::Object;
use super::show;

/// How many steps into a counting loop's turn the item that it is about is looked for.
const ITEM_SEARCH: usize = 4;

pub fn steps(source: &str, object: &Object, trace: &Trace, ending: &Ending) -> Vec<Step> {
    let mut builder = Builder {
        source,
        object,
        trace,
        turns: Vec::new(),
        has_gap: false,
    };
    let mut steps: Vec<Step> = (0..trace.steps.len())
        .map(|index| builder.step(index, ending))
        .collect();
    if let (Some(last), Ending::Returned(returned)) = (steps.last_mut(), ending) {
        last.value = Some(match returned {
            Returned::Fields {
                status: Some(status),
                ..
            } => show::quoted(status, true),
            Returned::Fields { status: None, .. } => "no status".into(),
            _ => last.value.take().unwrap_or_else(|| "nothing".into()),
        });
    }
    // Argo CD can refuse a result after the script has ended.
    if let (Some(last), Ending::Failed(message)) = (
        steps.last().filter(|last| last.kind == StepKind::Return),
        ending,
    ) {
        let label = Some(show::shortened(message, 1_000));
        steps.push(Step {
            label,
            decided: true,
            ..step(StepKind::Error, source, last.line, last.span)
        });
    }
    steps
}

pub fn step(kind: StepKind, source: &str, line: u32, span: Span) -> Step {
    let text = show::source(source, span);
    Step {
        kind,
        line,
        span,
        text,
        depth: 0,
        result: None,
        label: None,
        value: None,
        field: None,
        operands: Vec::new(),
        decided: false,
    }
}

struct Builder<'a> {
    source: &'a str,
    object: &'a Object<'a>,
    trace: &'a Trace,
    /// The `while` and `repeat` loops under way: their depth, their place, and their turns so far.
    turns: Vec<(u32, Span, u32)>,
    /// Steps were left out, so turns can no longer be counted.
    has_gap: bool,
}

impl Builder<'_> {
    fn step(&mut self, index: usize, ending: &Ending) -> Step {
        let traced = &self.trace.steps[index];
        let span = super::span(self.source, traced.span);
        let mut step = Step {
            depth: traced.depth,
            decided: traced.decided,
            ..step(StepKind::Error, self.source, traced.line, span)
        };
        let values: Vec<_> = traced
            .operands
            .iter()
            .filter(|operand| operand.depth == 0)
            .filter_map(|root| root.value.as_ref().map(show::value))
            .collect();
        let value = (!values.is_empty()).then(|| values.join(", "));
        step.operands = self.siblings(&mut traced.operands.iter().peekable(), 0, false);
        while self
            .turns
            .pop_if(|(depth, ..)| *depth > traced.depth)
            .is_some()
        {}
        match &traced.kind {
            Traced::Condition(held) => {
                (step.kind, step.result) = (StepKind::Condition, Some(*held))
            }
            Traced::LoopTest(held) => (step.kind, step.result) = (StepKind::LoopTest, Some(*held)),
            Traced::Choice => (step.kind, step.value) = (StepKind::Choice, value),
            Traced::Assignment(key) => {
                (step.kind, step.label, step.value) =
                    (StepKind::Assignment, Some(key.name().into()), value)
            }
            Traced::Return => (step.kind, step.value) = (StepKind::Return, value),
            Traced::Iteration => self.iteration(index, &mut step),
            Traced::Call { name, defined_on } => {
                let name =
                    name.map(|name| show::source(self.source, super::span(self.source, name)));
                (step.kind, step.label) = (
                    StepKind::Call,
                    name.or_else(|| Some(format!("the function on line {defined_on}"))),
                );
            }
            Traced::End => {
                let code = self.source.trim_end();
                step.kind = StepKind::Return;
                (step.line, step.span) = (
                    code.lines().count().max(1) as u32,
                    Span::from(code.len()..code.len()),
                );
                step.text = "(the end of the script)".into();
            }
            Traced::Error(message) => {
                step.label = Some(message.to_string());
                step.field = step
                    .operands
                    .first()
                    .and_then(|culprit| culprit.field.clone());
            }
            Traced::Stop => {
                step.label = Some(match ending {
                    Ending::Limit(limit) => format!("stopped at {limit}"),
                    _ => "stopped at a function that healthtrace does not imitate".into(),
                });
            }
            Traced::Omitted(count) => {
                (step.kind, step.label) =
                    (StepKind::Omitted, Some(format!("{count} steps left out")));
                step.text.clear();
                self.has_gap = true;
            }
        }
        // The step itself already tells the value of a comparison or a chain that is all of it.
        let is_composite = matches!(
            traced.operands.first().map(|root| root.kind),
            Some(OperandKind::Compare(_) | OperandKind::Logical(_))
        );
        if let ([root], true) = (&mut step.operands[..], is_composite) {
            step.operands = std::mem::take(&mut root.operands);
        }
        step
    }

    /// Takes the operands at `depth` from the front, each with those inside it.
    fn siblings(
        &self,
        rest: &mut Peekable<slice::Iter<trace::Operand>>,
        depth: u16,
        in_chain: bool,
    ) -> Vec<Operand> {
        let mut operands = Vec::new();
        while let Some(traced) = rest.next_if(|operand| operand.depth == depth) {
            let inside = self.siblings(
                rest,
                depth + 1,
                matches!(traced.kind, OperandKind::Logical(_)),
            );
            let ran =
                traced.value.is_some() || inside.iter().any(|operand| operand.value.is_some());
            let span = super::span(self.source, traced.span);
            let reference = |id: &FieldId| self.object.reference(*id, self.trace);
            operands.push(Operand {
                text: show::source(self.source, span),
                span,
                value: traced.value.as_ref().map(show::value),
                skipped: in_chain && !ran,
                literal: traced.kind == OperandKind::Literal,
                field: traced.field.as_ref().map(reference),
                derived_from: traced.derived_from.iter().map(reference).collect(),
                operands: if ran { inside } else { Vec::new() },
            });
        }
        operands
    }

    fn iteration(&mut self, index: usize, step: &mut Step) {
        let variables = &self.trace.steps[index].operands;
        let item = variables
            .iter()
            .rev()
            .find_map(|variable| variable.field)
            .or_else(|| self.counted_item(index));
        step.kind = StepKind::Iteration;
        step.field = item.map(|item| self.object.reference(item, self.trace));
        step.label = Some(
            match (
                item.and_then(|item| self.object.label(item)),
                &step.operands[..],
            ) {
                (Some(label), _) => label,
                (None, []) => self.turn(step),
                (None, operands) => {
                    // A list's value says more than its position, unless it is just another table.
                    let is_telling = |variable: &trace::Operand| {
                        matches!(
                            variable.value,
                            Some(Shown::String { .. } | Shown::Number(_) | Shown::Bool(_))
                        )
                    };
                    let is_position = matches!(variables[0].value, Some(Shown::Number(_)));
                    let chosen = &operands
                        [usize::from(is_position && variables.get(1).is_some_and(is_telling))];
                    let value = chosen.value.as_deref().unwrap_or_default();
                    if chosen.text == "_" {
                        format!("item {value}")
                    } else {
                        format!("{} = {value}", chosen.text)
                    }
                }
            },
        );
    }

    /// For `for i = 1, #list`: the item at `i` that the turn goes on to test.
    fn counted_item(&self, index: usize) -> Option<FieldId> {
        let turn = &self.trace.steps[index];
        let [
            trace::Operand {
                value: Some(Shown::Number(position)),
                ..
            },
        ] = turn.operands[..]
        else {
            return None;
        };
        let inside = self.trace.steps[index + 1..]
            .iter()
            .take_while(|step| step.depth > turn.depth)
            .take(ITEM_SEARCH);
        let mut fields = inside
            .filter(|step| step.kind != Traced::Iteration)
            .flat_map(|step| &step.operands)
            .filter_map(|operand| operand.field);
        fields.find_map(|field| {
            self.object
                .item_around(field, (position as usize).checked_sub(1)?, self.trace)
        })
    }

    fn turn(&mut self, step: &Step) -> String {
        let earlier = self
            .turns
            .pop_if(|(depth, ..)| *depth == step.depth)
            .filter(|(_, span, _)| *span == step.span);
        let count = earlier.map_or(1, |(.., count)| count + 1);
        self.turns.push((step.depth, step.span, count));
        if self.has_gap {
            "next turn".into()
        } else {
            format!("turn {count}")
        }
    }
}
