use super::emit::{At, NONE, ONE};
use super::{Lowered, Lowerer, hazard};
use crate::caveat;
use crate::program::Op;
use crate::syntax::ast::{Arm, Expr, Statement, StatementKind};

impl<'a> Lowerer<'a> {
    pub(super) fn block(&mut self, block: &'a [Statement]) -> Lowered {
        self.open_scope(None);
        self.statements(block, true)?;
        self.close_scope();
        Ok(())
    }

    /// `ends_scope` is false when an `until` follows, which still sees the block's locals.
    pub(super) fn statements(&mut self, block: &'a [Statement], ends_scope: bool) -> Lowered {
        let last_code = block
            .iter()
            .rposition(|statement| !matches!(statement.kind, StatementKind::Label(_)));
        let outer = self.statement;
        for (index, statement) in block.iter().enumerate() {
            if let StatementKind::Label(name) = &statement.kind {
                self.label_statement(
                    name,
                    statement.into(),
                    ends_scope && Some(index) > last_code,
                )?;
                continue;
            }
            self.begin_statement(statement.line, statement.last_line);
            let sites = self.program.sites.len();
            self.statement(statement)?;
            if self.program.sites.len() == sites {
                self.apply(Op::Load, statement.into(), &[], self.top(), NONE);
            }
        }
        self.statement = outer;
        Ok(())
    }

    fn begin_statement(&mut self, first_line: u32, last_line: u32) {
        self.statement = self.program.statements.len() as u32;
        self.program.statements.push((first_line, last_line));
    }

    fn statement(&mut self, statement: &'a Statement) -> Lowered {
        let at = At::from(statement);
        if hazard::is_oversized(statement) {
            self.caveat(&caveat::OVERSIZED, at, self.top());
        }
        self.steering += usize::from(self.watchlist.steers(statement));
        match &statement.kind {
            StatementKind::Local { names, values } => self.local_statement(names, values, at),
            StatementKind::Assign { targets, values } => self.assignment(targets, values, at),
            StatementKind::Call(call) => self.values(call, self.top(), NONE),
            StatementKind::Do(body) => {
                self.apply(Op::Load, at, &[], self.top(), NONE);

                self.block(body)
            }
            StatementKind::If { arms, otherwise } => {
                self.if_statement(arms, otherwise.as_deref().unwrap_or_default())
            }
            StatementKind::While { test, body } => self.while_loop(test, body, at),
            StatementKind::Repeat { body, test } => self.repeat_loop(body, test, at),
            StatementKind::NumericFor(for_loop) => self.numeric_for(for_loop, at.line),
            StatementKind::GenericFor(for_loop) => self.generic_for(for_loop, at.line),
            StatementKind::Return(values) => self.return_statement(values, at),
            StatementKind::Break => self.break_statement(at),
            StatementKind::Goto(name) => self.goto_statement(name, at),
            StatementKind::Label(_) => Ok(()),
        }
    }

    fn if_statement(&mut self, arms: &'a [Arm], otherwise: &'a [Statement]) -> Lowered {
        let end = self.function.code.new_label();
        let (steering, mut tests) = (self.steering, Vec::new());
        for (index, arm) in arms.iter().enumerate() {
            if index > 0 {
                self.begin_statement(arm.line, arm.then_line);
            }
            let next = self.function.code.new_label();
            self.test(
                Op::Condition {
                    is_elseif: index > 0,
                    steers: true,
                },
                &arm.test,
                arm.line,
            )?;
            tests.push(self.program.sites.len() - 1);
            let top = self.top();
            self.function.code.jump_if(top, false, next);
            self.branch(&arm.body)?;
            if index + 1 < arms.len() || !otherwise.is_empty() {
                self.function.code.jump(end);
                self.end_nils();
            }
            self.before_jump_target(top);
            self.function.code.place(next);
        }
        self.branch(otherwise)?;
        for test in tests {
            if let Op::Condition { steers, .. } = &mut self.program.sites[test].op {
                *steers = self.steering > steering;
            }
        }
        self.before_jump_target(self.top());
        self.function.code.place(end);
        Ok(())
    }

    fn branch(&mut self, body: &'a [Statement]) -> Lowered {
        self.function.branches += 1;
        self.block(body)?;
        self.function.branches -= 1;
        Ok(())
    }

    /// Leaves a plain boolean in the first free register.
    pub(super) fn test(&mut self, op: Op, test: &'a Expr, line: u32) -> Lowered {
        let top = self.top();
        let (input, outline) = self.traced(|lowerer| lowerer.operand(test, &mut { top }));
        self.apply(
            op,
            At {
                line,
                span: test.span,
            },
            &[input?],
            top,
            ONE,
        )
        .outline = outline;
        Ok(())
    }
}
