//! Finds the variables that end up as a status or a message, so that writes to them are steps.

use std::collections::BTreeMap;

use crate::syntax::ast::{self, Expr, ExprKind, LocalId, Node, Script, StatementKind};
use crate::trace::ResultKey;

#[derive(Default)]
pub(super) struct Watchlist<'a> {
    locals: BTreeMap<LocalId, ResultKey>,
    globals: BTreeMap<&'a str, ResultKey>,
}

impl<'a> Watchlist<'a> {
    pub fn of(script: &'a Script) -> Self {
        let mut list = Self::default();
        ast::walk(&script.main.body, &mut |node| match node {
            Node::Expr(Expr {
                kind: ExprKind::Table(fields),
                ..
            }) => {
                for field in fields {
                    list.add(field.key.as_ref(), &field.value);
                }
            }
            Node::Statement(ast::Statement {
                kind: StatementKind::Assign { targets, values },
                ..
            }) => {
                for (target, value) in targets.iter().zip(values) {
                    if let ExprKind::Index { key, .. } = &target.kind {
                        list.add(Some(key), value);
                    }
                }
            }
            _ => {}
        });
        list
    }

    fn add(&mut self, key: Option<&Expr>, value: &'a Expr) {
        let Some(key) = key.and_then(Expr::as_string).and_then(ResultKey::named) else {
            return;
        };
        match &value.kind {
            ExprKind::Local(local) => _ = self.locals.insert(*local, key),
            ExprKind::Global(name) => _ = self.globals.insert(name, key),
            _ => {}
        }
    }

    pub fn local(&self, local: LocalId) -> Option<ResultKey> {
        self.locals.get(&local).copied()
    }

    /// What assigning to `target` may set.
    pub fn target(&self, target: &Expr) -> Option<ResultKey> {
        match &target.kind {
            ExprKind::Local(local) => self.local(*local),
            ExprKind::Global(name) => self.globals.get(&**name).copied(),
            ExprKind::Index { key, .. } => key.as_string().and_then(ResultKey::named),
            _ => None,
        }
    }
}
