//! Go's string and character literals.

use crate::text::runes;
use crate::unicode::is_print;

/// `strconv.Quote`.
pub fn quote(text: &[u8]) -> String {
    quote_with(text, '"', false)
}

/// A literal between two `mark`s. With `ascii_only`, every other character is escaped.
pub(crate) fn quote_with(text: &[u8], mark: char, ascii_only: bool) -> String {
    let mut out = String::from(mark);
    for rune in runes(text) {
        match rune {
            Err(byte) => out += &format!("\\x{byte:02x}"),
            Ok(c) if c == mark || c == '\\' => out.extend(['\\', c]),
            Ok(c) if is_print(c) && (c.is_ascii() || !ascii_only) => out.push(c),
            Ok(c) => match u32::from(c) {
                code @ 7..=13 => out.extend(['\\', char::from(b"abtnvfr"[code as usize - 7])]),
                code @ ..=0x7f => out += &format!("\\x{code:02x}"),
                code @ ..=0xffff => out += &format!("\\u{code:04x}"),
                code => out += &format!("\\U{code:08x}"),
            },
        }
    }
    out.push(mark);
    out
}
