use healthtrace_go::time;

#[test]
fn dates_normalise_and_wrap() {
    let cases: &[([i64; 6], i64)] = &[
        ([2024, 2, 29, 12, 0, 0], 1709208000),
        ([2023, 14, 31, 25, 61, -1], 1709431259),
        ([-1, -1, -1, 12, 0, 0], -62204155200),
        ([1000000000000000, 1, 1, 0, 0, 0], -5427110179210034176),
        ([-1000000000000000, 1, 1, 0, 0, 0], 5427110054875606144),
    ];
    for &([year, month, day, hour, min, sec], expected) in cases {
        assert_eq!(time::unix(year, month, day, hour, min, sec), expected);
    }
}

#[test]
fn dates_format_as_gopher_lua_does() {
    let cases: &[(i64, &str, &str)] = &[
        (
            0,
            "1970-01-01T00:00:00Z",
            "mon Thursday Jan January|01 Jan 70 00:00 UTC|1970-01-01 12AMam 4|00/00/00 00:00:00 +0000 %j %%",
        ),
        (
            1709211845,
            "2024-02-29T13:04:05Z",
            "mon Thursday Feb February|29 Feb 24 13:04 UTC|2024-02-29 01PMpm 4|13/04/05 13:04:05 +0000 %j %%",
        ),
        (
            -62200000000,
            "-0002-12-17T14:13:20Z",
            "mon Thursday Dec December|17 Dec 02 14:13 UTC|-0002-12-17 02PMpm 4|14/13/20 14:13:20 +0000 %j %%",
        ),
        (
            -9223372036854775808,
            "292277026596-12-04T15:30:08Z",
            "mon Sunday Dec December|04 Dec 96 15:30 UTC|292277026596-12-04 03PMpm 0|15/30/08 15:30:08 +0000 %j %%",
        ),
    ];
    for &(unix, stamp, expected) in cases {
        let text = time::strftime(b"%a %A %b %B|%c|%F %I%p%P %w|%x %X %z %j %%%", unix);
        assert_eq!(str::from_utf8(&text), Ok(expected));
        assert_eq!(time::format_rfc3339(unix), stamp);
    }
}

#[test]
fn timestamps_parse_as_in_go() {
    let cases: &[(&str, Option<i64>)] = &[
        ("2024-02-29T12:00:00Z", Some(1709208000)),
        ("2023-02-29T12:00:00Z", None),
        ("2024-01-01T1:00:00,5-05:30", Some(1704090600)),
        ("2024-01-01T00:00:00+24:60", Some(1703977200)),
        ("2024-01-01T00:00:00+25:00", None),
        ("2024-01-01T00:00:60Z", None),
        ("2024-01-01T00:00:00.Z", None),
        ("2024-01-01t00:00:00z", None),
        ("2024-01-01T00:00:00", None),
    ];
    for &(text, expected) in cases {
        assert_eq!(time::parse_rfc3339(text).ok(), expected, "{text}");
    }
}
