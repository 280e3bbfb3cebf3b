//! What must hold for any input, beginning with not panicking.

use healthtrace_go::fmt::{Arg, string_format};
use healthtrace_go::pattern::{Capture, Pattern};
use healthtrace_go::{lua_number, math, strconv, time};
use proptest::collection::vec;
use proptest::num::f64::ANY;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::sort::sort;

fn bytes_from(alphabet: &'static [u8]) -> impl Strategy<Value = Vec<u8>> {
    vec(select(alphabet), 0..12)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_printed_number_reads_back(number in ANY) {
        let read = lua_number::coerce(lua_number::to_string(number).as_bytes());
        prop_assert!(read.is_some_and(|read| read == number || read.is_nan() && number.is_nan()));
    }

    #[test]
    fn a_decimal_integer_is_also_a_float(text in bytes_from(b"000199-_.xep\xff")) {
        let float = strconv::parse_float(&text);
        if let Some(integer) = strconv::parse_int(&text, 10) {
            prop_assert_eq!(float, Some(integer as f64));
        }
    }

    #[test]
    fn formatting_keeps_to_its_limit(
        format in bytes_from(b"%%%%#+- 019.*[]dsvxqgfcUw\xff"),
        number in ANY,
        text in vec(any::<u8>(), 0..6),
    ) {
        let args = [Arg::Number(number), Arg::String(&text), Arg::Nil];
        if let Ok(result) = string_format(&format, &args, 40) {
            prop_assert!(result.bytes.len() <= 40);
        }
    }

    #[test]
    fn matches_lie_inside_the_subject(
        pattern in bytes_from(b"aab.()[]^$*+-?%1"),
        subject in bytes_from(b"aab("),
        from in 0..4usize,
    ) {
        let found = Pattern::parse(&pattern)
            .and_then(|pattern| pattern.find(&subject, from, None, &mut 100_000));
        for found in found.unwrap_or_default() {
            prop_assert!(from <= found.start && subject.get(found.start..found.end).is_some());
            for capture in found.captures {
                if let Capture::Text(range) = capture {
                    prop_assert!(subject.get(range).is_some());
                }
            }
        }
    }

    #[test]
    fn sorting_survives_any_comparator(
        mut items in vec(0..40, 0..80),
        answers in vec(any::<bool>(), 1..30),
    ) {
        let mut answers = answers.into_iter().cycle();
        sort(&mut items, |_, _| answers.next().unwrap());
        sort(&mut items, i32::lt);
        prop_assert!(items.is_sorted());
    }

    #[test]
    fn any_date_has_a_calendar_form(fields: [i64; 6]) {
        let [year, month, day, hour, min, sec] = fields;
        let unix = time::unix(year, month, day, hour, min, sec);
        let time::Civil { year, month, day, hour, min, sec, .. } = time::Civil::from_unix(unix);
        prop_assert_eq!(time::unix(year, month, day, hour, min, sec), unix);
    }

    #[test]
    fn a_timestamp_reads_back(unix in -62_000_000_000..253_000_000_000i64) {
        prop_assert_eq!(time::parse_rfc3339(&time::format_rfc3339(unix)), Ok(unix));
    }

    #[test]
    fn functions_stay_in_their_ranges(x in ANY, y in ANY, exponent: i64) {
        let bounded = [math::sin(x), math::cos(x), math::tanh(x)];
        let positive = [math::exp(x), math::pow(x.abs(), y), math::ldexp(x.abs(), exponent)];
        prop_assert!(!bounded.iter().any(|value| value.abs() > 1.0));
        prop_assert!(!positive.iter().any(|value| *value < 0.0));
    }
}
