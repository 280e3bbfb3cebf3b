//! gopher-lua's `string.format`, which is Go's `fmt.Sprintf` applied to Lua values.

mod directive;
mod field;
mod printer;

use printer::{Operand, Printer};

/// A Lua value to format.
#[derive(Clone, Copy, Debug)]
pub enum Arg<'a> {
    Nil,
    Bool(bool),
    Number(f64),
    String(&'a [u8]),
    /// Any other value, as `tostring` shows it without a metatable: `table: 0xc000010000`.
    Reference(&'a str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formatted {
    pub bytes: Vec<u8>,
    /// False when Go would print an address or the inside of one of gopher-lua's structs.
    pub exact: bool,
}

/// The result would be longer than the caller allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLong;

/// `string.format(format, ...)`. As in Go, a wrong verb or argument is reported inside the result.
pub fn string_format(format: &[u8], args: &[Arg], max_len: usize) -> Result<Formatted, TooLong> {
    let args = args.iter().take(argument_cap(format));
    let operands: Vec<Operand> = args.map(|arg| Operand::lua(*arg)).collect();
    let mut printer = Printer::new(max_len);
    printer.printf(format, &operands)?;
    Ok(printer.finish())
}

/// gopher-lua passes on one argument for each `%`, less one for each `%%`.
fn argument_cap(format: &[u8]) -> usize {
    let runs = format.split(|byte| *byte != b'%');
    runs.map(|run| run.len().div_ceil(2)).sum()
}
