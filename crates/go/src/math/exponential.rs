//! Powers, logarithms and hyperbolic functions. The order of operations decides the last bit.

use std::f64::consts::{FRAC_1_SQRT_2, LOG2_E, LOG10_E};

use super::{frexp, ldexp, modf, odd, polynomial, split_bits};

/// `math.Pow`: repeated squaring for the whole part of `y`, and `exp` and `log` for the rest.
pub fn pow(x: f64, y: f64) -> f64 {
    if let Some(result) = special_power(x, y) {
        return result;
    }
    let (whole, fraction) = match modf(y.abs()) {
        (whole, fraction) if fraction > 0.5 => (whole + 1.0, fraction - 1.0),
        parts => parts,
    };
    // Powers of two are kept apart, so that only the final result can overflow.
    let mut product = if fraction == 0.0 {
        1.0
    } else {
        exp(fraction * log(x))
    };
    let mut scale = 0;
    let (mut square, mut square_scale) = frexp(x);
    let mut bits = whole as u64;
    while bits != 0 {
        if square_scale.abs() > 4096 {
            scale += square_scale;
            break;
        }
        if bits % 2 == 1 {
            product *= square;
            scale += square_scale;
        }
        let (next, shift) = frexp(square * square);
        (square, square_scale) = (next, 2 * square_scale + shift);
        bits /= 2;
    }
    if y < 0.0 {
        ldexp(1.0 / product, -scale)
    } else {
        ldexp(product, scale)
    }
}

fn special_power(x: f64, y: f64) -> Option<f64> {
    let extreme = || {
        if (x.abs() < 1.0) == (y > 0.0) {
            0.0
        } else {
            f64::INFINITY
        }
    };
    Some(match (x, y) {
        (_, 0.0) | (1.0, _) => 1.0,
        (_, 1.0) => x,
        _ if x.is_nan() || y.is_nan() => f64::NAN,
        _ if x == 0.0 || x.is_infinite() => {
            let odd_power = y.abs() % 2.0 == 1.0;
            if odd_power {
                extreme().copysign(x)
            } else {
                extreme()
            }
        }
        _ if y.abs() >= -(i64::MIN as f64) => {
            if x == -1.0 {
                1.0
            } else {
                extreme()
            }
        }
        (_, 0.5) => x.sqrt(),
        (_, -0.5) => 1.0 / x.sqrt(),
        _ if x < 0.0 && y.trunc() != y => f64::NAN,
        _ => return None,
    })
}

/// `math.Exp` on a processor with fused multiply-add. On one without, Go's last digit can differ,
/// and with it that of the hyperbolic functions and of fractional powers.
pub fn exp(x: f64) -> f64 {
    const LN_2_PARTS: [f64; 2] = [0.693147180559663, 2.8235290563031577e-13];
    let twos = (x * LOG2_E).round_ties_even();
    // Go overflows here already, a little before the true result does.
    if twos > 1023.0 {
        return f64::INFINITY;
    }
    if twos < -1075.0 {
        return 0.0;
    }
    let sixteenth = LN_2_PARTS
        .iter()
        .fold(x, |rest, part| part.mul_add(-twos, rest))
        / 16.0;
    let factorials = [40320.0, 5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0];
    let series = factorials
        .iter()
        .fold(0.0, |sum: f64, n| sum.mul_add(sixteenth, 1.0 / n));
    // With e = exp(r) - 1, exp(2r) - 1 is e(e + 2).
    let half = (0..3).fold(sixteenth * series, |e, _| e * (e + 2.0));
    ldexp(half.mul_add(half + 2.0, 1.0), twos as i64)
}

/// `math.Log`. Like Go on x86-64, it misreads a subnormal as a number near 2^-1023.
pub fn log(x: f64) -> f64 {
    const LN_2_HIGH: f64 = 0.6931471803691238;
    const LN_2_LOW: f64 = 1.9082149292705877e-10;
    const ODD_TERMS: [f64; 4] = [
        0.14798198605116586,
        0.1818357216161805,
        0.2857142874366239,
        0.6666666666666735,
    ];
    const EVEN_TERMS: [f64; 3] = [0.15313837699209373, 0.22222198432149784, 0.3999999999940942];
    match x {
        0.0 => return f64::NEG_INFINITY,
        f64::INFINITY => return x,
        _ if x < 0.0 || x.is_nan() => return f64::NAN,
        _ => {}
    }
    let (excess, twos) = match split_bits(x) {
        (fraction, twos) if fraction <= FRAC_1_SQRT_2 => (2.0 * fraction - 1.0, (twos - 1) as f64),
        (fraction, twos) => (fraction - 1.0, twos as f64),
    };
    let ratio = excess / (2.0 + excess);
    let square = ratio * ratio;
    let fourth = square * square;
    let series = square * polynomial(fourth, &ODD_TERMS) + fourth * polynomial(fourth, &EVEN_TERMS);
    let half_square = 0.5 * excess * excess;
    let small = ratio * (half_square + series) + twos * LN_2_LOW;
    twos * LN_2_HIGH - (half_square - small - excess)
}

pub fn log10(x: f64) -> f64 {
    log(x) * LOG10_E
}

pub fn sinh(x: f64) -> f64 {
    const ABOVE: [f64; 4] = [
        -26.30563213397497,
        -2894.211355989564,
        -89912.72022039509,
        -630767.3640497717,
    ];
    const BELOW: [f64; 4] = [
        1.0,
        -173.6789535582337,
        15215.17378790019,
        -630767.3640497717,
    ];
    odd(x, |x| {
        if x <= 0.5 {
            return polynomial(x * x, &ABOVE) * x / polynomial(x * x, &BELOW);
        }
        let (rising, falling) = both_exponentials(x);
        (rising - falling) * 0.5
    })
}

pub fn cosh(x: f64) -> f64 {
    let (rising, falling) = both_exponentials(x.abs());
    (rising + falling) * 0.5
}

fn both_exponentials(x: f64) -> (f64, f64) {
    let rising = exp(x);
    (rising, 1.0 / rising)
}

pub fn tanh(x: f64) -> f64 {
    const ABOVE: [f64; 3] = [-0.9643991794250523, -99.28772310019185, -1614.6876844170845];
    const BELOW: [f64; 4] = [
        1.0,
        112.81167849163293,
        2235.4883906010045,
        4844.063053251255,
    ];
    odd(x, |x| {
        if x >= 0.625 {
            return 1.0 - 2.0 / (exp(2.0 * x) + 1.0);
        }
        let square = x * x;
        x + x * square * polynomial(square, &ABOVE) / polynomial(square, &BELOW)
    })
}
