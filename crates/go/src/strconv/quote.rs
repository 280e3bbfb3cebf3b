//! Go's string literals.

use crate::text::runes;
use crate::unicode::is_print;

/// `strconv.Quote`.
pub fn quote(text: &[u8]) -> String {
    quote_with(text, false)
}

/// `strconv.Quote`, or with `ascii_only`, `strconv.QuoteToASCII`.
pub(crate) fn quote_with(text: &[u8], ascii_only: bool) -> String {
    let mut out = String::from('"');
    for rune in runes(text) {
        match rune {
            Err(byte) => out += &format!("\\x{byte:02x}"),
            Ok(c @ ('"' | '\\')) => out.extend(['\\', c]),
            Ok(c) if is_print(c) && (c.is_ascii() || !ascii_only) => out.push(c),
            Ok(c) => match u32::from(c) {
                code @ 7..=13 => out.extend(['\\', char::from(b"abtnvfr"[code as usize - 7])]),
                code @ ..=0x7f => out += &format!("\\x{code:02x}"),
                code @ ..=0xffff => out += &format!("\\u{code:04x}"),
                code => out += &format!("\\U{code:08x}"),
            },
        }
    }
    out.push('"');
    out
}
