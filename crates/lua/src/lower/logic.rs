//! `and` and `or`.

use super::assembler::{Count, Label};
use super::emit::{At, NONE, ONE};
use super::{Lowered, Lowerer};
use crate::caveat;
use crate::program::{Input, Op, Source};
use crate::syntax::ast::{Expr, ExprKind, LogicalOp};

/// An existing local that a logical expression is assigned to. gopher-lua writes to it along the
/// way instead of at the end, and gets two cases wrong.
#[derive(Clone, Copy)]
pub(super) struct Destination {
    pub register: usize,
    /// Just after the assignment.
    pub skip: Label,
    pub statement: At,
    /// The expression reads the local.
    pub is_read: bool,
}

/// Which outcomes of an operand settle the whole expression, and which operator comes next.
#[derive(Clone, Copy)]
struct Position {
    true_ends: bool,
    false_ends: bool,
    before: Option<LogicalOp>,
}

const WHOLE: Position = Position {
    true_ends: true,
    false_ends: true,
    before: None,
};

impl<'a> Lowerer<'a> {
    pub(super) fn logical(
        &mut self,
        op: LogicalOp,
        parts: &'a [Expr],
        expr: &'a Expr,
        dest: usize,
    ) -> Lowered {
        if self.outline.is_some() || is_default(expr) {
            return self.chain(op, parts, dest, None);
        }
        let (input, outline) = self.traced(|lowerer| lowerer.operand(expr, &mut { dest }));
        self.apply(Op::Choice, expr.into(), &[input?], dest, ONE)
            .outline = outline;
        Ok(())
    }

    /// Evaluates into `dest` a logical expression that is assigned to `destination`.
    pub(super) fn logical_for(
        &mut self,
        destination: Destination,
        expr: &'a Expr,
        dest: usize,
    ) -> Lowered<Input> {
        self.part(expr, dest, Some((destination, WHOLE)))
    }

    fn chain(
        &mut self,
        op: LogicalOp,
        parts: &'a [Expr],
        dest: usize,
        assigned: Option<(Destination, Position)>,
    ) -> Lowered {
        let end = self.function.code.new_label();
        for (index, part) in parts.iter().enumerate() {
            let is_last = index + 1 == parts.len();
            let assigned = assigned.map(|(destination, position)| {
                (
                    destination,
                    if is_last {
                        position
                    } else {
                        position.before(op)
                    },
                )
            });
            // After the first operand, `dest` holds the outcome so far.
            let kept = usize::from(index > 0);
            self.function.skew += kept;
            let input = match (assigned, &part.kind) {
                (Some((destination, _)), ExprKind::Nil) if is_last => {
                    // gopher-lua puts this nil straight in the local.
                    let input = self.operand(part, &mut { dest + kept })?;
                    self.end_nils();
                    self.nil_for_local(
                        destination.register,
                        part.into(),
                        dest + kept,
                        destination.skip,
                    );
                    input
                }
                _ => self.part(part, dest + kept, assigned)?,
            };
            self.function.skew -= kept;
            let inputs = [Input::untraced(Source::Register(dest), part.span), input];
            self.apply(
                Op::Link { op, is_last },
                part.into(),
                &inputs[1 - kept..],
                dest,
                Count::Exactly(2),
            );
            if let Some((destination, position)) = assigned {
                self.misassign(part, dest, destination, position);
            }
            if !is_last {
                self.function
                    .code
                    .jump_if(dest + 1, op == LogicalOp::Or, end);
                self.end_nils();
            }
        }
        if self.function.last_nils.is_some() && WHOLE.loads_booleans(op, parts) {
            self.end_nils();
        }
        self.before_jump_target(dest + 2);
        self.function.code.place(end);
        Ok(())
    }

    fn part(
        &mut self,
        part: &'a Expr,
        dest: usize,
        assigned: Option<(Destination, Position)>,
    ) -> Lowered<Input> {
        let (ExprKind::Logical(op, parts), Some(_)) = (&part.kind, assigned) else {
            return self.operand(part, &mut { dest });
        };
        let operand = self.add_operand(part);
        self.inside_operand(|lowerer| lowerer.chain(*op, parts, dest, assigned))?;
        Ok(Input {
            source: Source::Register(dest),
            span: part.span,
            operand,
        })
    }

    /// Does to the destination what gopher-lua does after `part`, whose value and truth are in
    /// `dest` and the next register.
    fn misassign(
        &mut self,
        part: &Expr,
        dest: usize,
        destination: Destination,
        position: Position,
    ) {
        if part.is_literal() || matches!(part.kind, ExprKind::Compare(..) | ExprKind::Logical(..)) {
            return;
        }
        let is_local = matches!(part.kind, ExprKind::Local(local) if self.home(local).is_some());
        let skips = position.before == Some(LogicalOp::And) && position.false_ends && !is_local;
        let writes_early = position.before == Some(LogicalOp::Or) && !position.true_ends;
        if !skips && !writes_early {
            return;
        }
        let (at, free) = (destination.statement, dest + 2);
        let value = Input::untraced(Source::Register(dest), part.span);
        let compared = [
            Input::untraced(self.source_at(destination.register), at.span),
            value,
        ];
        let unaffected = self.function.code.new_label();
        self.function.code.jump_if(dest + 1, skips, unaffected);
        if skips {
            let outline = self.outline.map(|outline| outline.index);
            self.apply(
                Op::CaveatIfDifferent(&caveat::KEPT_OLD_VALUE),
                at,
                &compared,
                free,
                NONE,
            )
            .outline = outline;
            self.function.code.jump(destination.skip);
        } else {
            if destination.is_read {
                self.apply(
                    Op::CaveatIfDifferent(&caveat::EARLY_WRITE),
                    at,
                    &compared,
                    free,
                    NONE,
                );
            }
            self.store_local(destination.register, value, at, free);
        }
        self.function.code.place(unaffected);
    }
}

impl Position {
    /// The position of an operand that `op` follows, in a chain that is at this position.
    fn before(self, op: LogicalOp) -> Self {
        Self {
            true_ends: self.true_ends && op == LogicalOp::Or,
            false_ends: self.false_ends && op == LogicalOp::And,
            before: Some(op),
        }
    }

    /// Whether gopher-lua ends the chain with instructions that load `true` and `false`.
    fn loads_booleans(self, op: LogicalOp, parts: &[Expr]) -> bool {
        parts.iter().enumerate().any(|(index, part)| {
            let is_last = index + 1 == parts.len();
            let position = if is_last { self } else { self.before(op) };
            match &part.kind {
                ExprKind::Compare(..) => position.true_ends || position.false_ends,
                ExprKind::Bool(true) => position.true_ends,
                ExprKind::Bool(false) => position.false_ends,
                ExprKind::Logical(op, parts) => position.loads_booleans(*op, parts),
                _ => false,
            }
        })
    }
}

/// `x or {}` and its like only fill in a blank, and are not worth a step.
pub(super) fn is_default(expr: &Expr) -> bool {
    let ExprKind::Logical(LogicalOp::Or, parts) = &expr.kind else {
        return false;
    };
    parts.last().is_some_and(|last| match &last.kind {
        ExprKind::Table(fields) => fields.is_empty(),
        ExprKind::String(text) => text.is_empty(),
        kind => matches!(kind, ExprKind::Number(_)),
    })
}
