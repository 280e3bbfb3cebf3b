//! Locals, upvalues, labels and `goto`.

use std::collections::BTreeMap;

use super::assembler::Label;
use super::emit::{At, NONE};
use super::{GOPHER_REGISTERS, Home, Lowered, Lowerer, too_large};
use crate::caveat;
use crate::program::{Capture, Input, Op, Place, Source};
use crate::syntax::ast::LocalId;

/// Each label searches the waiting `goto`s, so their number has to be bounded.
const MAX_UNRESOLVED_GOTOS: usize = 2_000;

pub(super) struct Scope<'a> {
    first_register: usize,
    /// Where `break` goes, if this is a loop's scope.
    exit: Option<Label>,
    labels: BTreeMap<&'a str, Target>,
    first_goto: usize,
    /// A function lowered so far uses one of its locals.
    has_captured: bool,
}

#[derive(Clone)]
struct Target {
    label: Label,
    line: u32,
    locals: usize,
}

pub(super) struct Goto<'a> {
    name: &'a str,
    label: Label,
    site: usize,
    at: At,
    locals: usize,
}

impl<'a> Lowerer<'a> {
    /// The first register that holds no local.
    pub(super) fn top(&self) -> usize {
        self.function.registers.len()
    }

    pub(super) fn open_scope(&mut self, exit: Option<Label>) {
        let function = &mut self.function;
        function.scopes.push(Scope {
            first_register: function.registers.len(),
            exit,
            labels: BTreeMap::new(),
            first_goto: function.unresolved_gotos.len(),
            has_captured: false,
        });
    }

    pub(super) fn close_scope(&mut self) {
        let Some(scope) = self.function.scopes.pop() else {
            return;
        };
        self.function.registers.truncate(scope.first_register);
        if scope.has_captured {
            self.end_nils();
        }
        for mut goto in self.function.unresolved_gotos.split_off(scope.first_goto) {
            if goto.locals > scope.first_register {
                goto.locals = scope.first_register;
                if scope.has_captured {
                    self.detach_from(&goto, scope.first_register);
                }
            }
            self.resolve_backward(goto);
        }
    }

    /// Makes locals of the values that are already in the next registers.
    pub(super) fn declare(&mut self, locals: &[LocalId], at: At) -> Lowered {
        let first = self.top();
        for &local in locals {
            self.reserve(Some(local))?;
        }
        for (register, &local) in (first..).zip(locals) {
            let local = &self.locals[local.0];
            if local.captured {
                let op = Op::Assign {
                    place: Place::NewVariable(register as u32),
                    watched: None,
                };
                let value = Input::untraced(Source::Register(register), local.span);
                self.apply(op, at, &[value], self.top(), NONE);
            }
        }
        Ok(())
    }

    pub(super) fn reserve(&mut self, local: Option<LocalId>) -> Lowered {
        let register = self.top();
        if register >= GOPHER_REGISTERS {
            return Err(self.scope_error(
                self.function.at.line,
                "too many local variables",
                self.function.at,
            ));
        }
        if let Some(local) = local {
            self.homes[local.0] = Some(Home {
                function: self.enclosing.len(),
                register,
                branches: self.function.branches,
            });
        }
        self.function.registers.push(local);
        Ok(())
    }

    /// Where `local` lives, if it is the current function's.
    pub(super) fn home(&self, local: LocalId) -> Option<Home> {
        self.homes[local.0].filter(|home| home.function == self.enclosing.len())
    }

    /// How to read the local, or temporary, in `register`.
    pub(super) fn source_at(&self, register: usize) -> Source {
        match self.function.registers.get(register) {
            Some(Some(local)) if self.locals[local.0].captured => Source::Variable(register as u32),
            _ => Source::Register(register),
        }
    }

    /// Makes an enclosing function's local an upvalue of every function in between.
    pub(super) fn upvalue(&mut self, local: LocalId) -> u32 {
        if let Some(&index) = self.function.upvalues.get(&local) {
            return index;
        }
        let Some(home) = self.homes[local.0] else {
            return 0;
        };
        let mut functions = self.enclosing[home.function..]
            .iter_mut()
            .chain([&mut self.function]);
        let owner = functions.next().and_then(|owner| {
            owner
                .scopes
                .iter_mut()
                .rfind(|scope| scope.first_register <= home.register)
        });
        if let Some(scope) = owner {
            scope.has_captured = true;
        }
        let mut capture = Capture::Variable(home.register as u32);
        let mut index = 0;
        for function in functions {
            index = *function.upvalues.entry(local).or_insert_with(|| {
                function.captures.push(capture);
                function.captures.len() as u32 - 1
            });
            capture = Capture::Upvalue(index);
        }
        index
    }

    pub(super) fn break_statement(&mut self, at: At) -> Lowered {
        let scopes = &self.function.scopes;
        let innermost_loop = scopes
            .iter()
            .enumerate()
            .rev()
            .find_map(|(index, scope)| Some((index, scope.exit?)));
        let Some((index, exit)) = innermost_loop else {
            return Err(self.scope_error(at.line, "no loop to break", at));
        };
        if !scopes[index].has_captured && scopes[index + 1..].iter().any(|scope| scope.has_captured)
        {
            self.caveat(&caveat::UNCLOSED_VARIABLE, at, self.top());
        }
        self.apply(Op::Load, at, &[], self.top(), NONE);
        self.function.code.jump(exit);
        self.end_nils();
        Ok(())
    }

    pub(super) fn goto_statement(&mut self, name: &'a str, at: At) -> Lowered {
        if self.function.unresolved_gotos.len() >= MAX_UNRESOLVED_GOTOS {
            return Err(too_large(at));
        }
        let site = self.program.sites.len();
        self.apply(Op::Goto { detach_from: 0 }, at, &[], self.top(), NONE);
        let label = self.function.code.new_label();
        self.function.code.jump(label);
        self.resolve_backward(Goto {
            name,
            label,
            site,
            at,
            locals: self.top(),
        });
        Ok(())
    }

    /// `ends_scope` is set when only labels follow, so that the scope's locals no longer count.
    pub(super) fn label_statement(&mut self, name: &'a str, at: At, ends_scope: bool) -> Lowered {
        let Some(scope) = self.function.scopes.last() else {
            return Ok(());
        };
        if let Some(earlier) = scope.labels.get(name) {
            let text = format!("label '{name}' already defined on line {}", earlier.line);
            return Err(self.scope_error(at.line + 1, &text, at));
        }
        let locals = if ends_scope {
            scope.first_register
        } else {
            self.top()
        };
        let first_goto = scope.first_goto;
        let target = Target {
            label: self.function.code.new_label(),
            line: at.line,
            locals,
        };
        self.before_jump_target(self.top());
        self.function.has_leftovers = true;
        self.function.code.place(target.label);
        for goto in self.function.unresolved_gotos.split_off(first_goto) {
            if goto.name != name {
                self.function.unresolved_gotos.push(goto);
            } else if goto.locals < locals {
                let newest = self.function.registers.last().copied().flatten();
                let local = newest.map_or("", |local| &self.locals[local.0].name);
                let text = format!(
                    "<goto {name}> at line {} jumps into the scope of local '{local}'",
                    goto.at.line
                );
                return Err(self.scope_error(at.line + 1, &text, goto.at));
            } else {
                self.function.code.alias(goto.label, target.label);
            }
        }
        if let Some(scope) = self.function.scopes.last_mut() {
            scope.labels.insert(name, target);
        }
        Ok(())
    }

    pub(super) fn check_gotos_resolved(&self, last_line: u32) -> Lowered {
        let Some(goto) = self.function.unresolved_gotos.first() else {
            return Ok(());
        };
        let text = format!(
            "no visible label '{}' for <goto> at line {}",
            goto.name, goto.at.line
        );
        Err(self.scope_error(last_line, &text, goto.at))
    }

    /// Joins `goto` to a label that the current scope already has, or leaves it waiting.
    fn resolve_backward(&mut self, goto: Goto<'a>) {
        let scope = self.function.scopes.last();
        match scope
            .and_then(|scope| Some((scope.labels.get(goto.name)?.clone(), scope.has_captured)))
        {
            Some((target, has_captured)) => {
                if has_captured && goto.locals > target.locals {
                    self.detach_from(&goto, target.locals);
                }
                self.function.code.alias(goto.label, target.label);
            }
            None => self.function.unresolved_gotos.push(goto),
        }
    }

    /// A `goto` detaches all of its function's variables, unless it leaves some that closures use.
    fn detach_from(&mut self, goto: &Goto, register: usize) {
        self.program.sites[goto.site].op = Op::Goto {
            detach_from: register as u32,
        };
    }
}
