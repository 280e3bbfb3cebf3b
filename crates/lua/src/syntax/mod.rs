//! Lua 5.1 with `goto`, read as gopher-lua reads it.

pub mod ast;
mod error;
mod expression;
mod lexer;
mod parser;
mod statement;

pub use error::{CompileError, SyntaxError};
pub use parser::parse;

/// Byte offsets into a script, the end excluded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}
