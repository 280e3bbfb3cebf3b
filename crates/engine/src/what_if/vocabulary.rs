//! What a script's text says about the values that it expects.

use std::collections::{BTreeMap, BTreeSet};

use healthtrace_input::Value;
use healthtrace_lua::syntax::ast::{self, Expr, ExprKind, Node, StatementKind, UnaryOp};
use healthtrace_report::Status;

const MAX_WORDS: usize = 48;
const MAX_VALUES_PER_NAME: usize = 32;

#[derive(Default)]
pub struct Vocabulary<'a> {
    /// The statuses that it names other than in a comparison.
    pub statuses: BTreeSet<Status>,
    /// Strings that it compares, looks up or searches for.
    pub words: Vec<String>,
    /// The constants that a field of each name is compared with.
    compared: BTreeMap<&'a [u8], Vec<Value>>,
    /// Names that are indexed or iterated over.
    tables: BTreeSet<&'a [u8]>,
    /// Names that are measured, or iterated over in order.
    lists: BTreeSet<&'a [u8]>,
    /// The field that each local starts as.
    aliases: BTreeMap<usize, &'a [u8]>,
}

impl<'a> Vocabulary<'a> {
    pub fn of(script: &'a ast::Script) -> Self {
        let mut vocabulary = Self::default();
        let mut compared = BTreeSet::new();
        ast::walk(&script.main.body, &mut |node| match node {
            Node::Statement(statement) => {
                if let StatementKind::Local { names, values } = &statement.kind {
                    for (local, value) in names.iter().zip(values) {
                        if let Some(name) = vocabulary.name_of(value) {
                            vocabulary.aliases.insert(local.0, name);
                        }
                    }
                }
            }
            Node::Expr(expr) => {
                if let ExprKind::Compare(_, sides) = &expr.kind {
                    compared.extend(sides.iter().map(|side| side.span.start));
                }
                if !compared.contains(&expr.span.start) {
                    let status = text(expr).and_then(Status::from_name);
                    vocabulary.statuses.extend(status);
                }
                vocabulary.learn(expr);
            }
        });
        vocabulary
    }

    pub fn compared_with(&self, name: &str) -> &[Value] {
        self.compared.get(name.as_bytes()).map_or(&[], |all| all)
    }

    pub fn is_table(&self, name: &str) -> bool {
        self.tables.contains(name.as_bytes())
    }

    pub fn is_list(&self, name: &str) -> bool {
        self.lists.contains(name.as_bytes())
    }

    fn learn(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Compare(_, sides) => {
                for (side, other) in [(&sides[0], &sides[1]), (&sides[1], &sides[0])] {
                    self.word(other);
                    if let (Some(name), Some(value)) = (self.name_of(side), constant(other)) {
                        let values = self.compared.entry(name).or_default();
                        if values.len() < MAX_VALUES_PER_NAME && !values.contains(&value) {
                            values.push(value);
                        }
                    }
                }
            }
            ExprKind::Index { object, key } => {
                self.tables.extend(self.name_of(object));
                // Fields are spelt in lower case, and the values that scripts look up are not.
                if key.as_string().is_some_and(|key| key < &b"a"[..]) {
                    self.word(key);
                }
            }
            ExprKind::Unary(UnaryOp::Length, operand) => self.lists.extend(self.name_of(operand)),
            ExprKind::Call {
                callee, arguments, ..
            } => {
                let function = match &callee.kind {
                    ExprKind::Global(name) => name,
                    _ => "",
                };
                for argument in arguments {
                    match function {
                        "ipairs" => self.lists.extend(self.name_of(argument)),
                        "pairs" | "next" => self.tables.extend(self.name_of(argument)),
                        _ => {}
                    }
                    self.word(argument);
                }
            }
            ExprKind::Table(fields) => {
                for field in fields {
                    let word = field.key.as_ref().unwrap_or(&field.value);
                    if !matches!(text(word), Some("status" | "message")) {
                        self.word(word);
                    }
                }
            }
            _ => {}
        }
    }

    fn word(&mut self, expr: &Expr) {
        let word = text(expr).map(sample).unwrap_or_default();
        if !word.is_empty() && self.words.len() < MAX_WORDS && !self.words.contains(&word) {
            self.words.push(word);
        }
    }

    /// The name of the field that `expr` appears to be.
    fn name_of(&self, expr: &'a Expr) -> Option<&'a [u8]> {
        match &expr.kind {
            ExprKind::Index { key, .. } => key.as_string(),
            ExprKind::Local(local) => self.aliases.get(&local.0).copied(),
            ExprKind::Logical(ast::LogicalOp::Or, parts) => self.name_of(parts.first()?),
            ExprKind::Logical(ast::LogicalOp::And, parts) => self.name_of(parts.last()?),
            _ => None,
        }
    }
}

fn text(expr: &Expr) -> Option<&str> {
    str::from_utf8(expr.as_string()?).ok()
}

fn constant(expr: &Expr) -> Option<Value> {
    match expr.kind {
        ExprKind::Bool(flag) => Some(Value::Bool(flag)),
        ExprKind::Number(number) if number.is_finite() => Some(Value::Number(number)),
        _ => text(expr).map(|text| Value::String(text.into())),
    }
}

/// A text that `pattern` is likely to match. Plain words stay as they are.
fn sample(pattern: &str) -> String {
    let mut sample = String::new();
    let mut characters = pattern.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '^' | '$' | '(' | ')' | '+' | '*' | '?' => {}
            '.' if characters.next_if(|next| "*-".contains(*next)).is_some() => {}
            '%' => sample.extend(characters.next().map(|class| match class {
                'd' => '1',
                's' => ' ',
                _ if class.is_ascii_alphabetic() => 'a',
                _ => class,
            })),
            _ => sample.push(character),
        }
    }
    sample
}
