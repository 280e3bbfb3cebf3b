use healthtrace_go::{strconv, text};

#[test]
fn case_maps_one_character_to_one() {
    let cases: &[(&str, &str, &str)] = &[
        ("Ready é", "READY É", "ready é"),
        ("ßŉ", "ßŉ", "ßŉ"),
        ("İı", "İI", "iı"),
        ("ΟΔΟΣ", "ΟΔΟΣ", "οδοσ"),
        ("ǅ", "Ǆ", "ǆ"),
        ("ᾳᾀ", "ᾼᾈ", "ᾳᾀ"),
        ("ɤ\u{a7cb}", "ɤ\u{a7cb}", "ɤ\u{a7cb}"),
    ];
    for &(original, upper, lower) in cases {
        assert_eq!(text::to_upper(original.as_bytes()), upper.as_bytes());
        assert_eq!(text::to_lower(original.as_bytes()), lower.as_bytes());
    }
}

#[test]
fn quoting_and_repair_take_invalid_bytes_one_by_one() {
    let cases: &[(&[u8], &str, &str)] = &[
        (
            b"a\"\\\n\x07\x7f",
            r#""a\"\\\n\a\x7f""#,
            "a\"\\\n\u{7}\u{7f}",
        ),
        (b"\xc3\xa9\xc2\xa0", r#""é\u00a0""#, "é\u{a0}"),
        (b"\xf0\x9f\xab\xa9", r#""\U0001fae9""#, "\u{1fae9}"),
        (b"\xe2\x82!", r#""\xe2\x82!""#, "\u{fffd}\u{fffd}!"),
        (
            b"\xed\xa0\x80",
            r#""\xed\xa0\x80""#,
            "\u{fffd}\u{fffd}\u{fffd}",
        ),
    ];
    for &(bytes, quoted, repaired) in cases {
        assert_eq!(strconv::quote(bytes), quoted);
        assert_eq!(text::to_valid_utf8(bytes), repaired);
    }
}

#[test]
fn field_names_fold() {
    let cases: &[(&str, &str, bool)] = &[
        ("STATUS", "status", true),
        ("ſtatus", "Status", true),
        ("meßage", "message", false),
        ("ı", "i", false),
        ("statu", "status", false),
    ];
    for &(left, right, equal) in cases {
        assert_eq!(
            text::equal_fold(left.as_bytes(), right.as_bytes()),
            equal,
            "{left}"
        );
    }
}
