//! Which fields a script names, and which strings it compares each with.
//!
//! Values are followed through variables, arguments and tables without regard to order, and
//! fields are known by their last name alone. A wrong guess only costs a row.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use healthtrace_lua::syntax::ast::{
    self, CompareOp, Expr, ExprKind, LocalId, Node, StatementKind, walk,
};

const MAX_HOPS: usize = 6;
/// For the whole script, since variables can refer to each other in any number of ways.
const MAX_STEPS: usize = 200_000;
const MAX_VALUES: usize = 24;
const MAX_VALUE_BYTES: usize = 316;

#[derive(Default)]
pub struct Mentions<'a> {
    /// Each field that the script names, with its values in the order of their appearance.
    values: BTreeMap<&'a str, Vec<&'a str>>,
}

impl<'a> Mentions<'a> {
    pub fn of(script: &'a ast::Script) -> Self {
        let flow = Flow::of(script);
        let mut mentions = Self::default();
        // For each table in a variable, what it is indexed by.
        let mut keys: BTreeMap<Variable, Sources> = BTreeMap::new();
        walk(&script.main.body, &mut |node| {
            let Node::Expr(expr) = node else { return };
            match &expr.kind {
                ExprKind::Compare(CompareOp::Equal | CompareOp::NotEqual, pair) => {
                    let [left, right] = [&pair[0], &pair[1]].map(|side| flow.sources(side));
                    mentions.add(&left.fields, &right.strings);
                    mentions.add(&right.fields, &left.strings);
                }
                ExprKind::Index { object, key } => {
                    if let Some(name) = text(key) {
                        mentions.values.entry(name).or_default();
                    }
                    if let Some(table) = variable(object) {
                        flow.trace(key, 0, keys.entry(table).or_default());
                    }
                }
                _ => {}
            }
        });
        for (table, mut sources) in keys {
            for value in flow.values(table) {
                if let ExprKind::Table(fields) = &value.kind {
                    let names = fields.iter().filter_map(|field| text(field.key.as_ref()?));
                    sources.strings.extend(names);
                }
            }
            mentions.add(&sources.fields, &sources.strings);
        }
        mentions
    }

    pub fn names(&self, field: &str) -> bool {
        self.values.contains_key(field)
    }

    pub fn values(&self, field: &str) -> &[&'a str] {
        self.values.get(field).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, fields: &BTreeSet<&'a str>, strings: &[&'a str]) {
        for field in fields.iter().take(MAX_VALUES) {
            let values = self.values.entry(field).or_default();
            for string in strings {
                let is_name = (1..=MAX_VALUE_BYTES).contains(&string.len());
                if is_name && values.len() < MAX_VALUES && !values.contains(string) {
                    values.push(string);
                }
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Variable<'a> {
    Local(LocalId),
    Global(&'a str),
}

/// What an expression's value can come from.
#[derive(Default)]
struct Sources<'a> {
    fields: BTreeSet<&'a str>,
    strings: Vec<&'a str>,
}

/// Everything that each variable is ever given.
#[derive(Default)]
struct Flow<'a> {
    given: BTreeMap<Variable<'a>, Vec<&'a Expr>>,
    steps: Cell<usize>,
}

impl<'a> Flow<'a> {
    fn of(script: &'a ast::Script) -> Self {
        let mut flow = Self::default();
        walk(&script.main.body, &mut |node| {
            let Node::Statement(statement) = node else {
                return;
            };
            match &statement.kind {
                StatementKind::Local { names, values } => flow.give_each(names, values),
                StatementKind::Assign { targets, values } => {
                    for (target, value) in targets.iter().zip(values) {
                        if let Some(target) = variable(target) {
                            flow.given.entry(target).or_default().push(value);
                        }
                    }
                }
                StatementKind::GenericFor(header) => {
                    flow.give_each(header.names.get(1..).unwrap_or_default(), &header.values);
                }
                _ => {}
            }
        });
        walk(&script.main.body, &mut |node| {
            if let Node::Expr(expr) = node
                && let ExprKind::Call {
                    callee, arguments, ..
                } = &expr.kind
                && let Some(function) = variable(callee).and_then(|name| flow.function(name))
            {
                flow.give_each(&function.parameters, arguments);
            }
        });
        flow
    }

    fn give_each(&mut self, names: &[LocalId], values: &'a [Expr]) {
        for (name, value) in names.iter().zip(values) {
            let given = self.given.entry(Variable::Local(*name));
            given.or_default().push(value);
        }
    }

    fn values(&self, name: Variable<'a>) -> &[&'a Expr] {
        self.given.get(&name).map_or(&[], Vec::as_slice)
    }

    fn function(&self, name: Variable<'a>) -> Option<&'a ast::Function> {
        match &self.values(name).first()?.kind {
            ExprKind::Function(function) => Some(function),
            _ => None,
        }
    }

    fn sources(&self, expr: &'a Expr) -> Sources<'a> {
        let mut sources = Sources::default();
        self.trace(expr, 0, &mut sources);
        sources
    }

    fn trace(&self, expr: &'a Expr, hops: usize, sources: &mut Sources<'a>) {
        if hops > MAX_HOPS || self.steps.get() > MAX_STEPS {
            return;
        }
        let next = match &expr.kind {
            ExprKind::String(_) => return sources.strings.extend(text(expr)),
            ExprKind::Index { object, key } => {
                // `spec.strategy.type` is not the type of a condition.
                let is_by_name =
                    matches!(&object.kind, ExprKind::Index { key, .. } if text(key).is_some());
                let name = text(key).filter(|name| !(is_by_name && *name == "type"));
                return sources.fields.extend(name);
            }
            ExprKind::Call { callee, .. } if variable(callee) == Some(Variable::Global("type")) => {
                return;
            }
            ExprKind::Table(fields) => fields.iter().map(|field| &field.value).collect(),
            ExprKind::Call { arguments, .. } => arguments.iter().collect(),
            ExprKind::Logical(_, parts) => parts.iter().collect(),
            _ => variable(expr).map_or(Vec::new(), |name| self.values(name).to_vec()),
        };
        self.steps.set(self.steps.get() + next.len());
        for expr in next {
            self.trace(expr, hops + 1, sources);
        }
    }
}

fn variable(expr: &Expr) -> Option<Variable<'_>> {
    match &expr.kind {
        ExprKind::Local(id) => Some(Variable::Local(*id)),
        ExprKind::Global(name) => Some(Variable::Global(name)),
        _ => None,
    }
}

fn text(expr: &Expr) -> Option<&str> {
    str::from_utf8(expr.as_string()?).ok()
}
