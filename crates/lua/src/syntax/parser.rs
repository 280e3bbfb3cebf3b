//! What statements and expressions share: the token stream, scopes and errors.

use std::collections::BTreeMap;

use super::ast::{ExprKind, Function, Local, LocalId, Script, StatementKind};
use super::lexer::{Kind, Lexer, Token};
use super::{CompileError, Span};
use crate::{Limit, limits};

pub(super) type Parsed<T> = Result<T, Box<CompileError>>;

/// Parses a script. `chunk` is its name in error messages.
pub fn parse(source: &[u8], chunk: &str) -> Result<Script, Box<CompileError>> {
    let mut parser = Parser {
        lexer: Lexer::new(source, chunk),
        token: Token::default(),
        lookahead: None,
        previous: Token::default(),
        nesting: 0,
        deepest: 0,
        locals: Vec::new(),
        declared: Vec::new(),
        visible: BTreeMap::new(),
        function_start: 0,
        uses_varargs: false,
        code_lines: Vec::new(),
    };
    if source.len() > limits::SCRIPT_BYTES {
        return Err(parser.beyond(Limit::ScriptSize));
    }
    parser.advance()?;
    let body = parser.block()?;
    if parser.token.kind != Kind::End {
        return Err(parser.unexpected("a statement or the end of the script"));
    }
    let last_line = body.last().map_or(0, |last| match &last.kind {
        StatementKind::Local { .. } | StatementKind::Assign { .. }
            if source[last.span.range()].ends_with(b"end") =>
        {
            last.last_line
        }
        StatementKind::Local { .. }
        | StatementKind::Assign { .. }
        | StatementKind::Call(_)
        | StatementKind::Return(_) => last.line,
        _ => last.last_line,
    });
    // gopher-lua takes the script to end one line after its last statement.
    let main = Function {
        has_varargs: true,
        body,
        last_line: last_line + 1,
        ..Function::default()
    };
    Ok(Script {
        main,
        locals: parser.locals,
        code_lines: parser.code_lines,
    })
}

pub(super) struct Parser<'a> {
    lexer: Lexer<'a>,
    pub token: Token,
    lookahead: Option<Token>,
    pub previous: Token,
    pub nesting: u16,
    /// The greatest depth of the tree so far in this function, which an expression around it inherits.
    pub deepest: u16,
    pub locals: Vec<Local>,
    /// The locals in scope, oldest first.
    declared: Vec<LocalId>,
    visible: BTreeMap<Box<str>, Vec<LocalId>>,
    /// Locals with a lower id belong to an enclosing function.
    pub function_start: usize,
    pub uses_varargs: bool,
    code_lines: Vec<u32>,
}

/// A name that is not yet in scope.
pub(super) struct Name {
    pub text: Box<str>,
    pub span: Span,
}

impl Parser<'_> {
    pub fn advance(&mut self) -> Parsed<()> {
        let next = match self.lookahead.take() {
            Some(token) => token,
            None => self.lexer.next_token()?,
        };
        if next.kind != Kind::End {
            let first_new = self
                .code_lines
                .last()
                .map_or(0, |line| line + 1)
                .max(next.line);
            self.code_lines.extend(first_new..=next.last_line);
        }
        self.previous = std::mem::replace(&mut self.token, next);
        Ok(())
    }

    pub fn next_is(&mut self, text: &'static str) -> Parsed<bool> {
        if self.lookahead.is_none() {
            self.lookahead = Some(self.lexer.next_token()?);
        }
        Ok(self
            .lookahead
            .as_ref()
            .is_some_and(|token| token.kind == Kind::Fixed(text)))
    }

    /// The current keyword or symbol, or `""`.
    pub fn fixed(&self) -> &'static str {
        match self.token.kind {
            Kind::Fixed(text) => text,
            _ => "",
        }
    }

    pub fn accept(&mut self, text: &str) -> Parsed<bool> {
        let found = self.fixed() == text;
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.accept(text)? {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{text}`")))
        }
    }

    pub fn expect_closing(&mut self, closing: &str, opening: &str, line: u32) -> Parsed<()> {
        if self.accept(closing)? {
            return Ok(());
        }
        Err(self.unexpected(&format!(
            "`{closing}` to close the `{opening}` on line {line}"
        )))
    }

    pub fn name(&mut self) -> Parsed<Name> {
        if self.token.kind != Kind::Name {
            return Err(self.unexpected("a name"));
        }
        let name = Name {
            text: String::from_utf8_lossy(&self.token.text).into(),
            span: self.token.span,
        };
        self.advance()?;
        Ok(name)
    }

    /// From `start` to the end of the last token consumed.
    pub fn span_from(&self, start: u32) -> Span {
        Span {
            start,
            end: self.previous.span.end,
        }
    }

    pub fn unexpected(&self, expected: &str) -> Box<CompileError> {
        let found = match self.token.kind {
            Kind::Fixed(text) => format!("`{text}`"),
            Kind::Name | Kind::Number => format!("`{}`", String::from_utf8_lossy(&self.token.text)),
            Kind::String => "a string".into(),
            Kind::End => "the end of the script".into(),
        };
        self.error(
            "syntax error",
            format!("expected {expected}, found {found}"),
        )
    }

    pub fn error(&self, reason: &str, explanation: String) -> Box<CompileError> {
        let mut error = self.lexer.error_at(&self.token, reason, explanation);
        if let (Kind::End, CompileError::Syntax(syntax)) = (self.token.kind, &mut *error) {
            // The end of the text is nothing to point at.
            (syntax.line, syntax.span) = (self.previous.line.max(1), self.previous.span);
        }
        error
    }

    pub fn beyond(&self, limit: Limit) -> Box<CompileError> {
        Box::new(CompileError::Limit {
            limit,
            line: self.token.line.max(1),
            span: self.token.span,
        })
    }

    /// Counts one level of recursion, until the matching [`Self::ascend`].
    pub fn descend(&mut self) -> Parsed<()> {
        self.nesting += 1;
        self.check_height(0)
    }

    pub fn ascend(&mut self) {
        self.nesting -= 1;
    }

    /// A chain such as `a + b + c` makes a deep tree without any recursion here.
    pub fn check_height(&mut self, height: u16) -> Parsed<()> {
        self.deepest = self.deepest.max(self.nesting + height);
        if self.deepest > limits::NESTING {
            Err(self.beyond(Limit::Nesting))
        } else {
            Ok(())
        }
    }

    pub fn declare(&mut self, name: Name) -> LocalId {
        let id = LocalId(self.locals.len());
        self.visible.entry(name.text.clone()).or_default().push(id);
        self.locals.push(Local {
            name: name.text,
            span: name.span,
            captured: false,
        });
        self.declared.push(id);
        id
    }

    pub fn resolve(&mut self, name: Box<str>) -> ExprKind {
        let Some(&id) = self.visible.get(&name).and_then(|ids| ids.last()) else {
            return ExprKind::Global(name);
        };
        self.locals[id.0].captured |= id.0 < self.function_start;
        ExprKind::Local(id)
    }

    pub fn open_scope(&self) -> usize {
        self.declared.len()
    }

    pub fn close_scope(&mut self, scope: usize) {
        for id in self.declared.drain(scope..) {
            self.visible
                .get_mut(&self.locals[id.0].name)
                .and_then(Vec::pop);
        }
    }
}
