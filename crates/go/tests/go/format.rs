use healthtrace_go::fmt::Arg::{self, Bool, Nil, Number, Reference, String};
use healthtrace_go::fmt::{TooLong, string_format};

#[test]
fn formats_as_gopher_lua_does() {
    let cases: &[(&str, &[Arg], &str)] = &[
        ("%d/%i", &[Number(2.9), Number(-3.0)], "2/-3"),
        ("%d %d", &[String(b"0x10"), String(b"many")], "0x10 0"),
        ("%d %s %v", &[Nil, Nil, Nil], "&{} nil nil"),
        (
            "%d %t %x",
            &[Bool(true), Bool(true), Bool(true)],
            "%!d(lua.LBool=true) true 74727565",
        ),
        ("%s", &[Number(1.0), Number(2.0)], "1"),
        ("%s %s", &[String(b"a")], "a %!s(MISSING)"),
        (
            "%d%%",
            &[Number(5.0), Number(6.0)],
            "5%%!(EXTRA lua.LNumber=6)",
        ),
        ("100%", &[], "100%!(NOVERB)"),
        (
            "%5.1f|%-6.2e",
            &[Number(2.25), Number(1234.5)],
            "  2.2|1.23e+03",
        ),
        ("%+08.2f|% d", &[Number(1.5), Number(7.0)], "+0001.50| 7"),
        ("%g %#g", &[Number(1000000.0), Number(1.5)], "1e+06 1.50000"),
        (
            "%06f %f",
            &[Number(f64::INFINITY), Number(f64::NAN)],
            "  +Inf NaN",
        ),
        ("%f", &[String(b"1.5")], "%!f(string=1.5)"),
        (
            "%#x %#o %O %b",
            &[Number(255.0), Number(8.0), Number(8.0), Number(-5.0)],
            "0xff 010 0o10 -101",
        ),
        (
            "%05d|%.3d|%3.0d|",
            &[Number(-42.0), Number(7.0), Number(0.0)],
            "-0042|007|   |",
        ),
        ("%c %#U", &[Number(233.0), Number(65.0)], "é U+0041 'A'"),
        (
            "%4s|%.1s|%03s",
            &[String(b"\xc3\xa9"), String(b"\xc3\xa9a"), String(b"a")],
            "   é|é|00a",
        ),
        (
            "%q %+q %#q",
            &[String(b"\xc3\xa9\n"), String(b"\xc3\xa9"), String(b"a")],
            r#""é\n" "\u00e9" `a`"#,
        ),
        ("% #x", &[String(b"ab")], "0x61 0x62"),
        (
            "%v %#v",
            &[Number(1000000.0), String(b"a")],
            r#"1000000 "a""#,
        ),
        (
            "%T %w",
            &[Number(1.0), Number(1000000.0)],
            "lua.LNumber %!w(lua.LNumber=1e+06)",
        ),
        (
            "%u %z",
            &[Number(3.0), Number(1.5)],
            "%!u(int64=3) %!z(float64=1.5)",
        ),
        ("%[2]s %[1]s", &[String(b"a"), String(b"b")], "b a"),
        (
            "%[3]s %[x]s",
            &[String(b"a")],
            "%!s(BADINDEX) %!s(BADINDEX)",
        ),
        ("%*d %%", &[Number(5.0), Number(1.0)], "%!(BADWIDTH)1 %"),
        (
            "%.*f %s",
            &[Number(2.0), Number(1.5)],
            "%!(BADPREC)1.500000 %!s(MISSING)",
        ),
        ("%[1]-", &[Number(1.0)], "%!(NOVERB)%!(EXTRA int64=1)"),
        (
            "%.** %%",
            &[Number(1.0), Number(2.0)],
            "%!(BADPREC)%!(NOVERB) %",
        ),
        ("%5%", &[Number(1.0)], "%%!(EXTRA lua.LNumber=1)"),
        (
            "%99999999d x",
            &[Number(1.0)],
            "%!(NOVERB)%!(EXTRA lua.LNumber=1)",
        ),
    ];
    for &(format, args, expected) in cases {
        let result = string_format(format.as_bytes(), args, 100).unwrap();
        assert_eq!(str::from_utf8(&result.bytes), Ok(expected), "{format}");
        assert!(result.exact, "{format}");
    }
}

#[test]
fn addresses_and_struct_dumps_are_not_exact() {
    let table = Reference("table: 0xc000010000");
    let exact = |format: &str, arg| string_format(format.as_bytes(), &[arg], 100).unwrap().exact;
    assert!(!exact("%s", table));
    assert!(!exact("%d", table));
    assert!(!exact("%p", Nil));
    assert!(exact("%T", table));
}

#[test]
fn the_length_limit_is_inclusive() {
    let len = |format: &str| {
        string_format(format.as_bytes(), &[Number(1.0)], 10).map(|result| result.bytes.len())
    };
    assert_eq!(len("%10d"), Ok(10));
    assert_eq!(len("%10d."), Err(TooLong));
    assert_eq!(len("%.999999f"), Err(TooLong));
}
