//! The inputs in these tables are model-written. The results are what Go 1.26.3 and gopher-lua 1.1.1
//! gave for them on x86-64.

mod format;
mod math;
mod numbers;
mod pattern;
mod properties;
mod sort;
mod text;
mod time;

/// Tells the two zeros apart, and takes every NaN for the same.
#[track_caller]
fn assert_same_float(actual: Option<f64>, expected: Option<f64>, input: &str) {
    assert_eq!(format!("{actual:?}"), format!("{expected:?}"), "{input}");
}
