//! The syntax tree. Names are already resolved, and arithmetic on constants is folded.

use healthtrace_go::math;

use super::Span;

#[derive(Debug)]
pub struct Script {
    pub main: Function,
    /// Indexed by [`LocalId`].
    pub locals: Vec<Local>,
    /// The lines that hold a token, ascending.
    pub code_lines: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalId(pub usize);

#[derive(Debug)]
pub struct Local {
    pub name: Box<str>,
    pub span: Span,
    /// An inner function uses it.
    pub captured: bool,
}

#[derive(Debug, Default)]
pub struct Function {
    /// `self` comes first in a method.
    pub parameters: Vec<LocalId>,
    pub has_varargs: bool,
    /// The implicit local `arg` of a vararg function. It stays nil if `...` is used.
    pub arg: Option<LocalId>,
    pub uses_varargs: bool,
    pub body: Block,
    /// 0 for the script itself.
    pub line: u32,
    pub last_line: u32,
}

pub type Block = Vec<Statement>;

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
    pub line: u32,
    pub last_line: u32,
}

#[derive(Debug)]
pub enum StatementKind {
    /// `local function f` too.
    Local {
        names: Vec<LocalId>,
        values: Vec<Expr>,
    },
    /// `function a.b:c` too.
    Assign {
        targets: Vec<Expr>,
        values: Vec<Expr>,
    },
    Call(Expr),
    Do(Block),
    While {
        test: Expr,
        body: Block,
    },
    Repeat {
        body: Block,
        test: Expr,
    },
    If {
        arms: Vec<Arm>,
        otherwise: Option<Block>,
    },
    NumericFor(Box<ForLoop>),
    GenericFor(Box<ForLoop>),
    Return(Vec<Expr>),
    Break,
    Label(Box<str>),
    Goto(Box<str>),
}

/// An `if` or `elseif` with its body.
#[derive(Debug)]
pub struct Arm {
    pub test: Expr,
    pub body: Block,
    /// Where the keyword is.
    pub line: u32,
    pub then_line: u32,
}

#[derive(Debug)]
pub struct ForLoop {
    pub names: Vec<LocalId>,
    /// What follows `=` or `in`.
    pub values: Vec<Expr>,
    pub body: Block,
    /// From `for` to just before `do`.
    pub header: Span,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// Without any parentheses around the whole.
    pub span: Span,
    /// The line that gopher-lua names when the expression fails.
    pub line: u32,
    /// Parentheses cut a call or `...` down to one value.
    pub parenthesised: bool,
    /// How many expressions deep the tree is from here.
    pub(super) height: u16,
}

#[derive(Debug)]
pub enum ExprKind {
    Nil,
    Bool(bool),
    Number(f64),
    String(Box<[u8]>),
    Varargs,
    Function(Box<Function>),
    Table(Vec<TableField>),
    Local(LocalId),
    Global(Box<str>),
    Index {
        object: Box<Expr>,
        key: Box<Expr>,
    },
    /// With `method`, `callee` is the receiver.
    Call {
        callee: Box<Expr>,
        method: Option<Box<Expr>>,
        arguments: Vec<Expr>,
    },
    Unary(UnaryOp, Box<Expr>),
    Arithmetic(ArithmeticOp, Box<[Expr; 2]>),
    Compare(CompareOp, Box<[Expr; 2]>),
    Concat(Vec<Expr>),
    /// A run of one operator, such as `a and b and c`.
    Logical(LogicalOp, Vec<Expr>),
}

#[derive(Debug)]
pub struct TableField {
    pub key: Option<Expr>,
    pub value: Expr,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Negate,
    Not,
    Length,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArithmeticOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompareOp {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LogicalOp {
    And,
    Or,
}

impl ArithmeticOp {
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Power => math::pow(left, right),
            Self::Modulo => {
                let rest = math::fmod(left, right);
                let wrong_sign = (right > 0.0 && rest < 0.0) || (right < 0.0 && rest > 0.0);
                if wrong_sign { rest + right } else { rest }
            }
        }
    }
}

impl Expr {
    pub fn as_string(&self) -> Option<&[u8]> {
        match &self.kind {
            ExprKind::String(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_literal(&self) -> bool {
        matches!(
            self.kind,
            ExprKind::Nil | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_)
        )
    }

    /// Whether it gives any number of values at the end of a list.
    pub fn is_multiple(&self) -> bool {
        !self.parenthesised && matches!(self.kind, ExprKind::Call { .. } | ExprKind::Varargs)
    }

    /// The expressions directly inside, in source order. A function's body is not among them.
    pub fn children(&self) -> Vec<&Expr> {
        match &self.kind {
            ExprKind::Table(fields) => fields
                .iter()
                .flat_map(|field| field.key.iter().chain([&field.value]))
                .collect(),
            ExprKind::Index { object, key } => vec![object, key],
            ExprKind::Call {
                callee,
                method,
                arguments,
            } => [&**callee]
                .into_iter()
                .chain(method.as_deref())
                .chain(arguments)
                .collect(),
            ExprKind::Unary(_, operand) => vec![operand],
            ExprKind::Arithmetic(_, pair) | ExprKind::Compare(_, pair) => pair.iter().collect(),
            ExprKind::Concat(parts) | ExprKind::Logical(_, parts) => parts.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Visits this expression and all within it, down into functions.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(Node<'a>)) {
        visit(Node::Expr(self));
        if let ExprKind::Function(function) = &self.kind {
            walk(&function.body, visit);
        }
        for child in self.children() {
            child.walk(visit);
        }
    }
}

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Statement(&'a Statement),
    Expr(&'a Expr),
}

/// Visits every statement and expression of a block, parents first.
pub fn walk<'a>(block: &'a [Statement], visit: &mut dyn FnMut(Node<'a>)) {
    for statement in block {
        visit(Node::Statement(statement));
        match &statement.kind {
            StatementKind::Local { values, .. } | StatementKind::Return(values) => {
                values.iter().for_each(|value| value.walk(visit));
            }
            StatementKind::Assign { targets, values } => targets
                .iter()
                .chain(values)
                .for_each(|expr| expr.walk(visit)),
            StatementKind::Call(call) => call.walk(visit),
            StatementKind::Do(body) => walk(body, visit),
            StatementKind::While { test, body } | StatementKind::Repeat { body, test } => {
                test.walk(visit);
                walk(body, visit);
            }
            StatementKind::If { arms, otherwise } => {
                for arm in arms {
                    arm.test.walk(visit);
                    walk(&arm.body, visit);
                }
                walk(otherwise.as_deref().unwrap_or_default(), visit);
            }
            StatementKind::NumericFor(header) | StatementKind::GenericFor(header) => {
                header.values.iter().for_each(|value| value.walk(visit));
                walk(&header.body, visit);
            }
            StatementKind::Break | StatementKind::Label(_) | StatementKind::Goto(_) => {}
        }
    }
}
