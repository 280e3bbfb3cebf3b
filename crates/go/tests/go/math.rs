use healthtrace_go::math;

use crate::assert_same_float;

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

#[test]
fn functions_of_one_number_match_every_bit() {
    let cases: &[(Unary, f64, f64)] = &[
        (math::exp, 1.5, 4.481689070338065),
        (math::exp, -740.0, 4.2e-322),
        (math::exp, 709.5, f64::INFINITY),
        (math::exp, f64::NEG_INFINITY, 0.0),
        (math::log, 10.5, 2.3513752571634776),
        (math::log, 5e-324, -709.0895657128241),
        (math::log, -1.0, f64::NAN),
        (math::log10, 1000.0, 3.0),
        (math::log10, 1000000000000000.0, 14.999999999999998),
        (math::sqrt, 3.0, 1.7320508075688772),
        (math::sin, -4.0, 0.7568024953079282),
        (math::sin, 1e22, -0.8522008497671889),
        (math::cos, 2.0, -0.4161468365471424),
        (math::cos, 1e300, -0.5753861119575491),
        (math::tan, 2.0, -2.185039863261519),
        (math::tan, 5.923046489615331e16, -517453.77473599435),
        (math::asin, 0.3, 0.3046926540153975),
        (math::asin, -0.9, -1.1197695149986342),
        (math::acos, 0.2, 1.3694384060045657),
        (math::acos, 2.0, f64::NAN),
        (math::atan, 0.5, 0.4636476090008061),
        (math::atan, 2.0, 1.1071487177940904),
        (math::atan, -30.0, -1.5374753309166493),
        (math::sinh, 0.25, 0.2526123168081683),
        (math::sinh, -3.0, -10.017874927409903),
        (math::cosh, 3.0, 10.067661995777765),
        (math::tanh, 0.5, 0.46211715726000974),
        (math::tanh, -2.0, -0.9640275800758169),
    ];
    for &(function, x, expected) in cases {
        assert_same_float(Some(function(x)), Some(expected), &x.to_string());
    }
}

#[test]
fn functions_of_two_numbers_match_every_bit() {
    let cases: &[(Binary, f64, f64, f64)] = &[
        (math::pow, 10.0, 308.0, 1.0000000000000006e308),
        (math::pow, 1.1, 50.0, 117.39085287969571),
        (math::pow, 10.0, -5.0, 1e-05),
        (math::pow, 7.0, 2.75, 210.87233646228367),
        (math::pow, 2.0, -1074.0, 5e-324),
        (math::pow, -2.0, 3.0, -8.0),
        (math::pow, -8.0, 0.25, f64::NAN),
        (math::pow, -0.0, -3.0, f64::NEG_INFINITY),
        (math::pow, 0.5, 1e18, 0.0),
        (math::fmod, -5.5, 2.0, -1.5),
        (math::fmod, 1.0, 0.0, f64::NAN),
        (math::atan2, 1.0, -2.0, 2.677945044588987),
        (math::atan2, -1.0, 3.0, -0.3217505543966422),
    ];
    for &(function, x, y, expected) in cases {
        assert_same_float(Some(function(x, y)), Some(expected), &format!("{x}, {y}"));
    }
}

#[test]
fn floats_come_apart_and_together() {
    let cases: &[(f64, f64, i64, f64)] = &[
        (-3.25, -0.8125, 2, -0.25),
        (-2.0, -0.5, 2, -0.0),
        (5e-324, 0.5, -1073, 5e-324),
        (1e308, 0.5562684646268004, 1024, 0.0),
        (f64::INFINITY, f64::INFINITY, 0, f64::NAN),
    ];
    for &(x, mantissa, exponent, fraction) in cases {
        assert_eq!(math::frexp(x), (mantissa, exponent));
        assert_eq!(math::ldexp(mantissa, exponent), x);
        assert_same_float(Some(math::modf(x).1), Some(fraction), &x.to_string());
    }
}
