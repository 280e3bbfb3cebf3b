use healthtrace_go::{lua_number, strconv};

use crate::assert_same_float;

#[test]
fn integers_parse_as_go_literals() {
    let cases: &[(&str, u32, Option<i64>, Option<u64>)] = &[
        ("010", 0, Some(8), Some(8)),
        ("08", 0, None, None),
        ("0x_fF", 0, Some(255), Some(255)),
        ("0b11", 0, Some(3), Some(3)),
        ("0o17", 0, Some(15), Some(15)),
        ("0x", 0, None, None),
        ("1_000", 0, Some(1000), Some(1000)),
        ("1_000", 10, None, None),
        ("1__0", 0, None, None),
        ("_1", 0, None, None),
        ("+5", 10, Some(5), None),
        ("", 10, None, None),
        ("zz", 36, Some(1295), Some(1295)),
        ("1", 37, None, None),
        ("-9223372036854775808", 10, Some(-9223372036854775808), None),
        ("9223372036854775808", 10, None, Some(9223372036854775808)),
        ("18446744073709551616", 10, None, None),
    ];
    for &(text, base, signed, unsigned) in cases {
        assert_eq!(strconv::parse_int(text.as_bytes(), base), signed, "{text}");
        assert_eq!(
            strconv::parse_uint(text.as_bytes(), base),
            unsigned,
            "{text}"
        );
    }
}

#[test]
fn floats_parse_as_in_go() {
    let cases: &[(&str, Option<f64>)] = &[
        (".5", Some(0.5)),
        ("5.", Some(5.0)),
        (".", None),
        ("-0", Some(-0.0)),
        ("1e", None),
        ("1_0.2_5e1_0", Some(102500000000.0)),
        ("1_.5", None),
        ("1e309", None),
        ("1e-400", Some(0.0)),
        ("-Infinity", Some(f64::NEG_INFINITY)),
        ("infin", None),
        ("nan", Some(f64::NAN)),
        ("+nan", None),
        ("0x1.8p1", Some(3.0)),
        ("0x1.8", None),
        ("0x1p-1075", Some(0.0)),
        ("0x1.01p-1075", Some(5e-324)),
        ("0x1.00000000000008p0", Some(1.0)),
        ("0x1.000000000000080001p0", Some(1.0000000000000002)),
        ("0x1.fffffffffffff8p1023", None),
    ];
    for &(text, expected) in cases {
        assert_same_float(strconv::parse_float(text.as_bytes()), expected, text);
    }
}

#[test]
fn floats_format_as_in_go() {
    let cases: &[(f64, u8, Option<usize>, &str)] = &[
        (2.5, b'f', Some(0), "2"),
        (0.125, b'f', Some(2), "0.12"),
        (1e21, b'f', None, "1000000000000000000000"),
        (1.5e-07, b'f', None, "0.00000015"),
        (-0.0, b'e', Some(2), "-0.00e+00"),
        (1e100, b'E', None, "1E+100"),
        (100000.0, b'g', None, "100000"),
        (1000000.0, b'g', None, "1e+06"),
        (999.9, b'g', Some(3), "1e+03"),
        (1.5, b'g', Some(0), "2"),
        (1e-05, b'G', Some(4), "1E-05"),
        (2.9802322387695312e-08, b'g', None, "2.9802322387695312e-08"),
        (f64::INFINITY, b'f', Some(1), "+Inf"),
    ];
    for &(value, verb, precision, expected) in cases {
        assert_eq!(strconv::format_float(value, verb, precision), expected);
    }
}

#[test]
fn keys_format_at_32_bits() {
    let cases: &[(f64, &str)] = &[
        (0.1, "0.1"),
        (1.23456789, "1.2345679"),
        (16777217.0, "1.6777216e+07"),
        (1e39, "+Inf"),
        (-1e-50, "-0"),
        (0.000244140625, "0.00024414063"),
        (2097152.25, "2.0971522e+06"),
    ];
    for &(value, expected) in cases {
        assert_eq!(strconv::format_float32_shortest(value), expected);
    }
}

#[test]
fn lua_numbers_print_and_truncate() {
    let cases: &[(f64, &str, i64)] = &[
        (-0.0, "0", 0),
        (-2.9, "-2.9", -2),
        (1000000000000000.0, "1000000000000000", 1000000000000000),
        (1234567.5, "1.2345675e+06", 1234567),
        (9.223372036854776e18, "9.223372036854776e+18", i64::MIN),
        (-9.223372036854776e18, "-9223372036854775808", i64::MIN),
        (-1e19, "-1e+19", i64::MIN),
        (f64::NEG_INFINITY, "-Inf", i64::MIN),
        (f64::NAN, "NaN", i64::MIN),
    ];
    for &(value, text, integer) in cases {
        assert_eq!(lua_number::to_string(value), text);
        assert_eq!(strconv::float_to_int(value), integer, "{value}");
    }
}

#[test]
fn arithmetic_and_tonumber_read_strings_differently() {
    let cases = &[
        ("010", Some(8.0), Some(10.0), Some(16.0)),
        ("09", Some(9.0), Some(9.0), Some(9.0)),
        ("1e3", Some(1000.0), None, Some(483.0)),
        ("1.0e3", Some(1000.0), Some(1000.0), Some(1000.0)),
        (" \t7\n", Some(7.0), Some(7.0), Some(7.0)),
        ("7\r", None, None, None),
        ("0x1F", Some(31.0), Some(31.0), None),
        ("0x-1", None, Some(-1.0), None),
        ("-0x1", Some(-1.0), None, None),
        ("1_0", Some(10.0), None, None),
        ("inf", Some(f64::INFINITY), None, None),
        ("", None, None, None),
    ];
    for &(text, coerced, plain, base_16) in cases {
        let bytes = text.as_bytes();
        assert_same_float(lua_number::coerce(bytes), coerced, text);
        assert_same_float(lua_number::tonumber(bytes, None), plain, text);
        assert_same_float(lua_number::tonumber(bytes, Some(16)), base_16, text);
    }
}
