//! Calls, `...` and `return`: the places where any number of values can flow.

use super::assembler::Count;
use super::emit::{At, ONE};
use super::{Lowered, Lowerer};
use crate::program::{CallInfo, Input, Op, Site, Source};
use crate::syntax::ast::{Expr, ExprKind};

/// An operation whose inputs are evaluated and in place.
pub(super) struct Prepared {
    inputs: Vec<Input>,
    arguments: Count,
}

impl<'a> Lowerer<'a> {
    /// Evaluates a call or `...` into `dest` and the registers after it.
    pub(super) fn values(&mut self, expr: &'a Expr, dest: usize, results: Count) -> Lowered {
        self.occupy(match results {
            Count::Exactly(count) => dest + count.saturating_sub(1),
            Count::All => dest,
        });
        if matches!(expr.kind, ExprKind::Call { .. }) {
            let (call, prepared) = self.prepare_call(expr, dest, results)?;
            self.run_prepared(Op::Call(call), expr.into(), &prepared, dest, results);
        } else if self.function.has_varargs {
            self.function.code.varargs(dest, results);
            self.end_nils();
        } else {
            return Err(self.scope_error(
                expr.line,
                "cannot use '...' outside a vararg function",
                expr.into(),
            ));
        }
        self.function.has_leftovers = true;
        Ok(())
    }

    fn prepare_call(
        &mut self,
        call: &'a Expr,
        dest: usize,
        results: Count,
    ) -> Lowered<(CallInfo, Prepared)> {
        let ExprKind::Call {
            callee,
            method,
            arguments,
        } = &call.kind
        else {
            unreachable!("only calls are prepared")
        };
        let function = Input::untraced(Source::Register(dest), callee.span);
        let mut inputs = vec![function];
        if let Some(method) = method {
            let receiver = self.item(callee, dest)?;
            self.load(receiver.source, call.into(), dest);
            let name = self.unlisted_operand(method, &mut { dest })?;
            self.apply(Op::Index, call.into(), &[function, name], dest + 1, ONE);
            // The function goes before its receiver.
            for (to, from) in [(dest + 2, dest), (dest, dest + 1), (dest + 1, dest + 2)] {
                self.function.code.copy(to, from);
            }
            self.occupy(dest + 1);
            inputs[0].span.end = method.span.end;
            inputs.push(Input {
                source: Source::Register(dest + 1),
                ..receiver
            });
        } else {
            let input = self.stem(callee, &mut { dest })?;
            self.load(input.source, call.into(), dest);
            inputs[0].operand = input.operand;
        }
        self.end_nils();
        let name = Some(self.gopher_name(method.as_deref(), callee));
        let info = CallInfo {
            name,
            gopher_register: (dest - self.function.skew) as u32,
            results: match results {
                Count::Exactly(count) => count as u32,
                Count::All => 0,
            },
        };
        Ok((info, self.prepare(inputs, arguments, dest)?))
    }

    /// Evaluates `exprs` as further inputs, each in the register after the last.
    pub(super) fn prepare(
        &mut self,
        mut inputs: Vec<Input>,
        exprs: &'a [Expr],
        dest: usize,
    ) -> Lowered<Prepared> {
        let open_ended = exprs.last().filter(|last| last.is_multiple());
        for expr in &exprs[..exprs.len() - usize::from(open_ended.is_some())] {
            inputs.push(self.item(expr, dest + inputs.len())?);
        }
        self.prepare_rest(inputs, open_ended, dest)
    }

    pub(super) fn prepare_rest(
        &mut self,
        mut inputs: Vec<Input>,
        open_ended: Option<&'a Expr>,
        dest: usize,
    ) -> Lowered<Prepared> {
        let placed = self.place_inputs(&inputs, dest);
        let Some(last) = open_ended else {
            return Ok(Prepared {
                inputs,
                arguments: Count::Exactly(placed),
            });
        };
        let register = dest + 1 + placed;
        let outer_skew = self.function.skew;
        self.function.skew = register.saturating_sub(dest + inputs.len() - outer_skew);
        let operand = self.add_operand(last);
        self.inside_operand(|lowerer| lowerer.values(last, register, Count::All))?;
        self.function.skew = outer_skew;
        inputs.push(Input {
            source: Source::Register(register),
            span: last.span,
            operand,
        });
        Ok(Prepared {
            inputs,
            arguments: Count::All,
        })
    }

    pub(super) fn run_prepared(
        &mut self,
        op: Op,
        at: At,
        prepared: &Prepared,
        dest: usize,
        results: Count,
    ) -> &mut Site {
        self.call_site(op, at, &prepared.inputs, dest, prepared.arguments, results)
    }

    pub(super) fn return_statement(&mut self, values: &'a [Expr], at: At) -> Lowered {
        let top = self.top();
        if let [
            call @ Expr {
                kind: ExprKind::Call { .. },
                parenthesised: false,
                ..
            },
        ] = values
        {
            self.occupy(top);
            let (info, prepared) = self.prepare_call(call, top, Count::All)?;
            self.run_prepared(
                Op::TailCall(info),
                At {
                    line: call.line,
                    ..at
                },
                &prepared,
                top,
                Count::All,
            );
            self.function.code.tail_call(top);
            return Ok(());
        }
        let (prepared, outline) = self.traced(|lowerer| match values {
            [
                Expr {
                    kind: ExprKind::Local(_),
                    ..
                },
            ] => {
                let input = lowerer.operand(&values[0], &mut { top })?;
                lowerer.prepare_rest(vec![input], None, top)
            }
            _ => lowerer.prepare(Vec::new(), values, top),
        });
        self.run_prepared(
            Op::Return { implicit: false },
            at,
            &prepared?,
            top,
            Count::All,
        )
        .outline = outline;
        self.function.code.return_all(top);
        Ok(())
    }

    fn gopher_name(&self, method: Option<&Expr>, callee: &Expr) -> Box<str> {
        let key = match (method, &callee.kind) {
            (None, ExprKind::Local(local)) => return self.locals[local.0].name.clone(),
            (None, ExprKind::Global(name)) => return name.clone(),
            (None, ExprKind::Index { key, .. }) => key.as_string(),
            (method, _) => method.and_then(Expr::as_string),
        };
        String::from_utf8_lossy(key.unwrap_or(b"?")).into()
    }
}
