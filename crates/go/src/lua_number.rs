//! How gopher-lua converts between numbers and strings.

use crate::strconv::{float_to_int, format_float, parse_float, parse_int};

/// The text of a number, as `tostring` and `..` give it.
pub fn to_string(number: f64) -> String {
    match as_integer(number) {
        Some(integer) => integer.to_string(),
        None => format_float(number, b'g', None),
    }
}

/// The number that arithmetic makes of a string: a Go integer literal, or else a Go float.
pub fn coerce(text: &[u8]) -> Option<f64> {
    let text = trim(text);
    match parse_int(text, 0) {
        Some(integer) => Some(integer as f64),
        None => parse_float(text),
    }
}

/// `tonumber(text, base)`. Text with a dot is a float in any base; other text must be an integer.
pub fn tonumber(text: &[u8], base: Option<i64>) -> Option<f64> {
    let text = trim(text);
    if text.contains(&b'.') {
        return parse_float(text);
    }
    let integer = match (base, text) {
        (Some(base), _) => parse_int(text, u32::try_from(base).ok()?),
        (None, [b'0', b'x' | b'X', digits @ ..]) => parse_int(digits, 16),
        (None, _) => parse_int(text, 10),
    };
    integer.map(|integer| integer as f64)
}

/// The `int64` that equals `number`, if there is one.
pub fn as_integer(number: f64) -> Option<i64> {
    let integer = float_to_int(number);
    (integer as f64 == number).then_some(integer)
}

fn trim(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t' | b'\n', rest @ ..] | [rest @ .., b' ' | b'\t' | b'\n'] = text {
        text = rest;
    }
    text
}
