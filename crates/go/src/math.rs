//! Go's `math` on x86-64, bit for bit.
//!
//! Go's functions are not correctly rounded, and Lua prints every digit, so a better answer would be
//! a different message. Only operations that IEEE 754 defines exactly are used, never the platform's
//! `exp` or `sin`. The sign and payload of a NaN are not mirrored: Lua cannot see them.

mod exponential;
mod trigonometric;

pub use exponential::{cosh, exp, log, log10, pow, sinh, tanh};
pub use trigonometric::{acos, asin, atan, atan2, cos, sin, tan};

const FRACTION_BITS: u64 = (1 << 52) - 1;

pub fn sqrt(x: f64) -> f64 {
    x.sqrt()
}

/// `math.Mod`: the remainder, with the sign of `x`.
pub fn fmod(x: f64, y: f64) -> f64 {
    x % y
}

/// The whole and the fractional part, both with the sign of `x`. An infinity's fraction is NaN.
pub fn modf(x: f64) -> (f64, f64) {
    (x.trunc(), (x - x.trunc()).copysign(x))
}

/// A fraction from ½ up to 1, and the power of two that scales it to `x`.
pub fn frexp(x: f64) -> (f64, i64) {
    if x == 0.0 || !x.is_finite() {
        return (x, 0);
    }
    let lift = if x.is_subnormal() { 52 } else { 0 };
    let (fraction, exponent) = split_bits(x.abs() * power_of_two(lift));
    (fraction.copysign(x), exponent - lift)
}

/// `x` × 2^`exponent`. As in Go, the sum of the exponents wraps around.
pub fn ldexp(x: f64, exponent: i64) -> f64 {
    if x == 0.0 || !x.is_finite() {
        return x;
    }
    let (fraction, own) = frexp(x);
    let total = exponent.wrapping_add(own - 1).clamp(-1100, 1100);
    // The first product is exact, so a subnormal result is rounded once.
    2.0 * fraction * power_of_two(total / 2) * power_of_two(total - total / 2)
}

/// `frexp` for a positive normal number.
fn split_bits(x: f64) -> (f64, i64) {
    let fraction = f64::from_bits(x.to_bits() & FRACTION_BITS | 0.5f64.to_bits());
    (fraction, (x.to_bits() >> 52) as i64 - 1022)
}

fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// Horner's rule, with the highest power first.
fn polynomial(x: f64, coefficients: &[f64]) -> f64 {
    coefficients
        .iter()
        .fold(0.0, |sum, coefficient| sum * x + coefficient)
}

/// Extends a function of positive numbers so that f(-x) = -f(x).
fn odd(x: f64, function: fn(f64) -> f64) -> f64 {
    if x.is_sign_negative() {
        -function(-x)
    } else {
        function(x)
    }
}
