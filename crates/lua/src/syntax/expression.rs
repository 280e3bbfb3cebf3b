use healthtrace_go::lua_number;

use super::ast::{
    ArithmeticOp, CompareOp, Expr, ExprKind, Function, LogicalOp, TableField, UnaryOp,
};
use super::lexer::Kind;
use super::parser::{Name, Parsed, Parser};

#[derive(Clone, Copy, PartialEq)]
enum Infix {
    Logical(LogicalOp),
    Compare(CompareOp),
    Concat,
    Arithmetic(ArithmeticOp),
}

const UNARY_PRECEDENCE: u8 = 7;

fn infix(symbol: &str) -> Option<(Infix, u8)> {
    Some(match symbol {
        "or" => (Infix::Logical(LogicalOp::Or), 1),
        "and" => (Infix::Logical(LogicalOp::And), 2),
        "==" => (Infix::Compare(CompareOp::Equal), 3),
        "~=" => (Infix::Compare(CompareOp::NotEqual), 3),
        "<" => (Infix::Compare(CompareOp::Less), 3),
        "<=" => (Infix::Compare(CompareOp::LessOrEqual), 3),
        ">" => (Infix::Compare(CompareOp::Greater), 3),
        ">=" => (Infix::Compare(CompareOp::GreaterOrEqual), 3),
        ".." => (Infix::Concat, 4),
        "+" => (Infix::Arithmetic(ArithmeticOp::Add), 5),
        "-" => (Infix::Arithmetic(ArithmeticOp::Subtract), 5),
        "*" => (Infix::Arithmetic(ArithmeticOp::Multiply), 6),
        "/" => (Infix::Arithmetic(ArithmeticOp::Divide), 6),
        "%" => (Infix::Arithmetic(ArithmeticOp::Modulo), 6),
        "^" => (Infix::Arithmetic(ArithmeticOp::Power), 8),
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn expressions(&mut self) -> Parsed<Vec<Expr>> {
        let mut list = vec![self.expression()?];
        while self.accept(",")? {
            list.push(self.expression()?);
        }
        Ok(list)
    }

    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.tighter_than(0)
    }

    /// Completes an expression that began at `start` and ends with the last token consumed.
    pub(super) fn node(&mut self, kind: ExprKind, start: u32, line: u32) -> Parsed<Expr> {
        let mut expr = Expr {
            kind,
            span: self.span_from(start),
            line,
            parenthesised: false,
            height: 0,
        };
        expr.height = 1 + expr
            .children()
            .iter()
            .map(|child| child.height)
            .max()
            .unwrap_or(0);
        self.check_height(expr.height)?;
        Ok(expr)
    }

    fn tighter_than(&mut self, floor: u8) -> Parsed<Expr> {
        self.descend()?;
        let start = self.token.span.start;
        let mut left = self.operand()?;
        while let Some((operator, precedence)) =
            infix(self.fixed()).filter(|(_, precedence)| *precedence > floor)
        {
            let line = left.line;
            let kind = self.operation(left, operator, precedence)?;
            left = self.node(kind, start, line)?;
        }
        self.ascend();
        Ok(left)
    }

    fn operation(&mut self, left: Expr, operator: Infix, precedence: u8) -> Parsed<ExprKind> {
        let symbol = self.fixed();
        self.advance()?;
        // Powers group to the right. So does `..`, but it is kept as one flat list.
        let right = self.tighter_than(if symbol == "^" {
            precedence - 1
        } else {
            precedence
        })?;
        Ok(match (operator, &left.kind, &right.kind) {
            (Infix::Arithmetic(op), ExprKind::Number(a), ExprKind::Number(b)) => {
                ExprKind::Number(op.apply(*a, *b))
            }
            (Infix::Arithmetic(op), ..) => ExprKind::Arithmetic(op, Box::new([left, right])),
            (Infix::Compare(op), ..) => ExprKind::Compare(op, Box::new([left, right])),
            (Infix::Logical(_) | Infix::Concat, ..) => {
                let mut parts = vec![left, right];
                while self.accept(symbol)? {
                    parts.push(self.tighter_than(precedence)?);
                }
                match operator {
                    Infix::Logical(op) => ExprKind::Logical(op, parts),
                    _ => ExprKind::Concat(parts),
                }
            }
        })
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let (start, line) = (self.token.span.start, self.token.line);
        let kind = match self.token.kind {
            Kind::Name | Kind::Fixed("(") => return self.suffixed(),
            Kind::Fixed("{") => return self.table(),
            Kind::Fixed("-") => return self.unary(UnaryOp::Negate),
            Kind::Fixed("not") => return self.unary(UnaryOp::Not),
            Kind::Fixed("#") => return self.unary(UnaryOp::Length),
            Kind::Fixed("function") => {
                self.advance()?;
                return self.function(start, line, false);
            }
            Kind::Fixed("nil") => ExprKind::Nil,
            Kind::Fixed("true") => ExprKind::Bool(true),
            Kind::Fixed("false") => ExprKind::Bool(false),
            Kind::Fixed("...") => {
                self.uses_varargs = true;
                ExprKind::Varargs
            }
            Kind::Number => {
                ExprKind::Number(lua_number::coerce(&self.token.text).unwrap_or(f64::NAN))
            }
            Kind::String => ExprKind::String(self.token.text.as_slice().into()),
            Kind::Fixed(_) | Kind::End => return Err(self.unexpected("a value")),
        };
        self.advance()?;
        self.node(kind, start, line)
    }

    fn unary(&mut self, op: UnaryOp) -> Parsed<Expr> {
        let start = self.token.span.start;
        self.advance()?;
        let operand = self.tighter_than(UNARY_PRECEDENCE)?;
        let line = operand.line;
        let kind = match (op, &operand.kind) {
            (UnaryOp::Negate, ExprKind::Number(number)) => ExprKind::Number(-number),
            _ => ExprKind::Unary(op, Box::new(operand)),
        };
        self.node(kind, start, line)
    }

    /// A name or a parenthesis, followed by any indexes and calls.
    pub(super) fn suffixed(&mut self) -> Parsed<Expr> {
        let start = self.token.span.start;
        let mut expr = if self.fixed() == "(" {
            self.parenthesis()?
        } else {
            self.variable()?
        };
        while self.token.kind == Kind::String || matches!(self.fixed(), "." | "[" | ":" | "(" | "{")
        {
            let line = expr.line;
            let kind = self.suffix(Box::new(expr))?;
            expr = self.node(kind, start, line)?;
        }
        Ok(expr)
    }

    fn suffix(&mut self, object: Box<Expr>) -> Parsed<ExprKind> {
        if self.accept(".")? {
            return Ok(ExprKind::Index {
                object,
                key: Box::new(self.name_as_string()?),
            });
        }
        if self.fixed() == "[" {
            return Ok(ExprKind::Index {
                object,
                key: Box::new(self.enclosed("]")?),
            });
        }
        let method = if self.accept(":")? {
            Some(Box::new(self.name_as_string()?))
        } else {
            None
        };
        Ok(ExprKind::Call {
            callee: object,
            method,
            arguments: self.arguments()?,
        })
    }

    fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        if matches!(self.token.kind, Kind::String | Kind::Fixed("{")) {
            return Ok(vec![self.operand()?]);
        }
        let line = self.token.line;
        self.expect("(")?;
        let arguments = if self.fixed() == ")" {
            Vec::new()
        } else {
            self.expressions()?
        };
        self.expect_closing(")", "(", line)?;
        Ok(arguments)
    }

    fn enclosed(&mut self, closing: &str) -> Parsed<Expr> {
        let (opening, line) = (self.fixed(), self.token.line);
        self.advance()?;
        let expr = self.expression()?;
        self.expect_closing(closing, opening, line)?;
        Ok(expr)
    }

    fn parenthesis(&mut self) -> Parsed<Expr> {
        let line = self.token.line;
        let mut expr = self.enclosed(")")?;
        if expr.parenthesised || !matches!(expr.kind, ExprKind::Call { .. }) {
            expr.line = line;
        }
        expr.parenthesised = true;
        Ok(expr)
    }

    pub(super) fn variable(&mut self) -> Parsed<Expr> {
        let name = self.name()?;
        let kind = self.resolve(name.text);
        self.node(kind, name.span.start, self.previous.line)
    }

    pub(super) fn name_as_string(&mut self) -> Parsed<Expr> {
        let name = self.name()?;
        self.node(
            ExprKind::String(name.text.into()),
            name.span.start,
            self.previous.line,
        )
    }

    fn table(&mut self) -> Parsed<Expr> {
        let (start, line) = (self.token.span.start, self.token.line);
        self.advance()?;
        let mut fields = Vec::new();
        while self.fixed() != "}" {
            fields.push(self.table_field()?);
            if !matches!(self.fixed(), "," | ";") {
                break;
            }
            while self.accept(",")? || self.accept(";")? {}
        }
        self.expect_closing("}", "{", line)?;
        self.node(ExprKind::Table(fields), start, line)
    }

    fn table_field(&mut self) -> Parsed<TableField> {
        let start = self.token.span.start;
        let key = if self.fixed() == "[" {
            Some(self.enclosed("]")?)
        } else if self.token.kind == Kind::Name && self.next_is("=")? {
            Some(self.name_as_string()?)
        } else {
            None
        };
        if key.is_some() {
            self.expect("=")?;
        }
        Ok(TableField {
            key,
            value: self.expression()?,
            span: self.span_from(start),
        })
    }

    /// Parameters and body.
    pub(super) fn function(&mut self, start: u32, line: u32, is_method: bool) -> Parsed<Expr> {
        let scope = self.open_scope();
        let outer_start = std::mem::replace(&mut self.function_start, self.locals.len());
        let outer_uses_varargs = std::mem::take(&mut self.uses_varargs);
        let outer_deepest = std::mem::take(&mut self.deepest);
        let mut function = Box::new(Function {
            line,
            ..Function::default()
        });
        self.parameters(&mut function, is_method)?;
        function.body = self.block_until_end("function", line)?;
        function.last_line = self.previous.line;
        function.uses_varargs = std::mem::replace(&mut self.uses_varargs, outer_uses_varargs);
        self.function_start = outer_start;
        self.close_scope(scope);
        let height = self.deepest - self.nesting;
        self.deepest = self.deepest.max(outer_deepest);
        Ok(Expr {
            height,
            ..self.node(ExprKind::Function(function), start, line)?
        })
    }

    fn parameters(&mut self, function: &mut Function, is_method: bool) -> Parsed<()> {
        let (span, line) = (self.token.span, self.token.line);
        self.expect("(")?;
        if is_method {
            function.parameters.push(self.declare(Name {
                text: "self".into(),
                span,
            }));
        }
        let mut more = self.fixed() != ")";
        while more {
            if self.accept("...")? {
                function.has_varargs = true;
                function.arg = Some(self.declare(Name {
                    text: "arg".into(),
                    span,
                }));
                break;
            }
            let name = self.name()?;
            function.parameters.push(self.declare(name));
            more = self.accept(",")?;
        }
        self.expect_closing(")", "(", line)
    }
}
