//! Go's `strconv`: numbers to and from text, and quoting.

mod decimal;
mod format;
mod parse;
mod quote;

pub use format::{format_float, format_float32_shortest};
pub use parse::{parse_float, parse_int, parse_uint};
pub use quote::quote;
pub(crate) use quote::quote_with;

/// Go's `int64(value)` on x86-64, where NaN and values out of range give `i64::MIN`.
pub fn float_to_int(value: f64) -> i64 {
    if value < -(i64::MIN as f64) {
        value as i64
    } else {
        i64::MIN
    }
}
