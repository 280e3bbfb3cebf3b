//! What a script's text shows without running it. Each question is answered cautiously: where the
//! script is too clever to follow, nothing is reported.

pub mod names;
pub mod results;
pub mod status_guard;
pub mod unset_status;

use healthtrace_lua::syntax::ast::{self, Expr, ExprKind, LocalId};
use healthtrace_report::{Location, Place, Span};

/// What explains a failed run, worked out once for all the resources that fail.
pub struct Facts {
    pub undefined: names::Undefined,
    pub uncalled_function: Option<String>,
}

impl Facts {
    pub fn of(script: &ast::Script) -> Self {
        Self {
            undefined: names::undefined(script),
            uncalled_function: results::uncalled_function(script).map(String::from),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Variable<'a> {
    Local(LocalId),
    Global(&'a str),
}

impl<'a> Variable<'a> {
    fn of(expr: &'a Expr) -> Option<Self> {
        match &expr.kind {
            ExprKind::Local(id) => Some(Self::Local(*id)),
            ExprKind::Global(name) => Some(Self::Global(name)),
            _ => None,
        }
    }
}

/// For `object.name`, the object.
fn holder_of<'a>(expr: &'a Expr, name: &str) -> Option<&'a Expr> {
    match &expr.kind {
        ExprKind::Index { object, key } if key.as_string() == Some(name.as_bytes()) => Some(object),
        _ => None,
    }
}

/// For a call of a global function, its name and its arguments.
fn global_call(expr: &Expr) -> Option<(&str, &[Expr])> {
    let ExprKind::Call {
        callee,
        method: None,
        arguments,
    } = &expr.kind
    else {
        return None;
    };
    match &callee.kind {
        ExprKind::Global(name) => Some((name, arguments)),
        _ => None,
    }
}

pub fn location(expr: &Expr) -> Location {
    in_script(expr.line, expr.span.range().into())
}

pub fn in_script(line: u32, span: Span) -> Location {
    Location {
        place: Place::Script,
        file: String::new(),
        line: line.max(1),
        span,
    }
}
