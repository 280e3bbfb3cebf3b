use super::assembler::{Count, Label};
use super::assignment::NilRun;
use super::emit::{At, NONE, ONE};
use super::{Lowered, Lowerer};
use crate::caveat;
use crate::program::{CallInfo, Input, Op, Source};
use crate::syntax::Span;
use crate::syntax::ast::{Expr, ExprKind, ForLoop, Statement};

impl<'a> Lowerer<'a> {
    pub(super) fn while_loop(
        &mut self,
        test: &'a Expr,
        body: &'a [Statement],
        at: At,
        earlier_nils: Option<NilRun>,
    ) -> Lowered {
        let (start, exit) = self.open_loop();
        let top = self.top();
        self.function.code.place(start);
        if matches!(test.kind, ExprKind::Bool(true)) {
            self.function.last_nils = earlier_nils;
            self.note_jump_target();
            self.apply(
                Op::Turn,
                At {
                    line: at.line,
                    span: test.span,
                },
                &[],
                top,
                NONE,
            );
        } else {
            self.test(Op::LoopTest { starts_turn: true }, test, at.line)?;
            self.function.code.jump_if(top, false, exit);
        }
        self.loop_body(body, true)?;
        self.function.code.jump(start);
        self.close_loop(exit);
        Ok(())
    }

    pub(super) fn repeat_loop(
        &mut self,
        body: &'a [Statement],
        test: &'a Expr,
        at: At,
        earlier_nils: Option<NilRun>,
    ) -> Lowered {
        let (start, exit) = self.open_loop();
        self.function.code.place(start);
        self.function.last_nils = earlier_nils;
        self.note_jump_target();
        let keyword = Span {
            end: at.span.start + "repeat".len() as u32,
            ..at.span
        };
        self.apply(
            Op::Turn,
            At {
                span: keyword,
                ..at
            },
            &[],
            self.top(),
            NONE,
        );
        self.loop_body(body, false)?;
        self.test(Op::LoopTest { starts_turn: false }, test, test.line)?;
        let top = self.top();
        self.function.code.jump_if(top, false, start);
        self.close_loop(exit);
        Ok(())
    }

    pub(super) fn numeric_for(&mut self, for_loop: &'a ForLoop, line: u32) -> Lowered {
        let at = At {
            line,
            span: for_loop.header,
        };
        let (start, exit) = self.open_loop();
        let base = self.top();
        let mut state = Vec::new();
        for (register, bound) in (base..).zip(&for_loop.values) {
            self.value(bound, register)?;
            state.push(Input::untraced(Source::Register(register), bound.span));
        }
        if state.len() == 2 {
            state.push(Input::untraced(self.number(1.0), at.span));
        }
        self.reserve_loop_state()?;
        let variable = base + 3;
        self.apply(Op::PrepareCount, at, &state, variable, ONE);
        self.function.code.copy(base, variable);
        self.function.code.place(start);
        let name = for_loop
            .names
            .first()
            .map_or(at.span, |name| self.locals[name.0].span);
        self.apply(Op::Count { variable: name }, at, &state, variable, ONE);
        self.function.code.jump_if(variable, false, exit);
        self.finish_for(for_loop, at, base, (start, exit))
    }

    pub(super) fn generic_for(&mut self, for_loop: &'a ForLoop, line: u32) -> Lowered {
        let at = At {
            line,
            span: for_loop.header,
        };
        let (start, exit) = self.open_loop();
        let base = self.top();
        self.fill(&for_loop.values, base, 3)?;
        self.reserve_loop_state()?;
        let (first, names) = (base + 3, for_loop.names.len());
        if matches!(&for_loop.values[..], [_, state] if !state.is_multiple()) && names < 3 {
            self.caveat(&caveat::UNSET_ITERATOR_STATE, at, first);
        }
        self.function.code.place(start);
        let state = [base, base + 1, base + 2]
            .map(|register| Input::untraced(Source::Register(register), at.span));
        let call = CallInfo {
            name: None,
            gopher_register: first as u32,
        };
        self.apply(Op::Call(call), at, &state, first, Count::Exactly(names));
        let shown: Vec<_> = (first..)
            .zip(for_loop.names.iter().take(2))
            .map(|(register, name)| {
                Input::untraced(Source::Register(register), self.locals[name.0].span)
            })
            .collect();
        self.apply(Op::Iterate, at, &shown, first + names, ONE);
        self.function.code.jump_if(first + names, false, exit);
        self.finish_for(for_loop, at, base + 2, (start, exit))
    }

    fn reserve_loop_state(&mut self) -> Lowered {
        self.occupy(self.top() + 2);
        (0..3).try_for_each(|_| self.reserve(None))
    }

    /// Keeps the first loop variable in `control` for the next turn, and runs the body.
    fn finish_for(
        &mut self,
        for_loop: &'a ForLoop,
        at: At,
        control: usize,
        (start, exit): (Label, Label),
    ) -> Lowered {
        let first = self.top();
        self.function.code.copy(control, first);
        self.declare(&for_loop.names, at)?;
        self.loop_body(&for_loop.body, true)?;
        self.function.code.jump(start);
        self.close_loop(exit);
        Ok(())
    }

    fn open_loop(&mut self) -> (Label, Label) {
        let labels = (
            self.function.code.new_label(),
            self.function.code.new_label(),
        );
        self.open_scope(Some(labels.1));
        labels
    }

    fn loop_body(&mut self, body: &'a [Statement], ends_scope: bool) -> Lowered {
        self.function.loops += 1;
        self.statements(body, ends_scope)?;
        self.function.loops -= 1;
        Ok(())
    }

    fn close_loop(&mut self, exit: Label) {
        self.close_scope();
        self.function.code.place(exit);
        self.function.last_nils = None;
    }
}
