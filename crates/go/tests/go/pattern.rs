use healthtrace_go::pattern::{Capture, Error, Match, Pattern};

fn find(
    pattern: &str,
    subject: &str,
    limit: Option<usize>,
    mut fuel: u64,
) -> Result<Vec<Match>, Error> {
    Pattern::parse(pattern.as_bytes())?.find(subject.as_bytes(), 0, limit, &mut fuel)
}

/// Each match's range followed by its captures, or the error's text.
fn describe(pattern: &str, subject: &str, limit: Option<usize>) -> String {
    let matches = match find(pattern, subject, limit, 10_000) {
        Ok(matches) => matches,
        Err(Error::Invalid(text)) => return text,
        Err(Error::OutOfFuel) => panic!("{pattern} ran out of fuel"),
    };
    let one = |found: &Match| {
        let captures = found.captures.iter().map(|capture| match capture {
            Capture::Text(range) => format!(" {range:?}"),
            Capture::Position(at) => format!(" @{at}"),
        });
        format!(
            "{}..{}{}",
            found.start,
            found.end,
            captures.collect::<String>()
        )
    };
    matches.iter().map(one).collect::<Vec<_>>().join("; ")
}

#[test]
fn matches_as_gopher_lua_does() {
    let cases: &[(&str, &str, &str)] = &[
        ("(%a+)=(%d*)", "a=1 bc=", "0..3 0..1 2..3; 4..7 4..6 7..7"),
        ("^a", "aa", "0..1"),
        ("a$", "aa", "1..2"),
        ("$a^", "$a^", "0..3"),
        ("a*", "baa", "0..0; 1..3; 3..3"),
        ("<(.-)>", "<a><b>", "0..3 1..2; 3..6 4..5"),
        ("ab?b", "ab", "0..2"),
        ("()b()", "ab", "1..2 @2 @3"),
        ("((a)b)%2", "aba", "0..3 0..2 0..1"),
        ("%b()", "(a(b))(", "0..6"),
        ("%b(", "((", ""),
        ("*a**", "*a*", "0..3"),
        ("%g%f", "gf", "0..2"),
        ("a%", "a%", ""),
        ("[%w-_]", "a-_", ""),
        ("[%w_-]+", "a-_", "0..3"),
        ("[a-c-e]", "abe", ""),
        ("[]a]+", "a]", "0..2"),
        ("[^%s]+", "a b", "0..1; 2..3"),
        ("[a", "", "unexpected EOS at 1"),
        ("[%", "", "unexpected EOS at EOS"),
        ("(a", "", "unfinished capture at EOS"),
        ("ab)", "", "invalid ')' at 1"),
        ("a%0", "", "invalid capture index at 1"),
        ("a%1", "b", ""),
        ("a%1", "a", "invalid capture index"),
        (
            "a(()%1)",
            "a",
            "runtime error: slice bounds out of range [1:0]",
        ),
        (
            "()%1",
            "",
            "runtime error: slice bounds out of range [:1] with capacity 0",
        ),
    ];
    for &(pattern, subject, expected) in cases {
        assert_eq!(describe(pattern, subject, None), expected, "{pattern}");
    }
}

#[test]
fn a_limit_of_zero_holds_only_if_the_first_attempt_fails() {
    let cases: &[(&str, usize, &str)] = &[
        ("aaa", 2, "0..1; 1..2"),
        ("baa", 0, ""),
        ("aba", 0, "0..1; 2..3"),
    ];
    for &(subject, limit, expected) in cases {
        assert_eq!(describe("a", subject, Some(limit)), expected);
    }
}

#[test]
fn backtracking_and_stored_matches_use_up_fuel() {
    let subject = "a".repeat(1000);
    for pattern in [".*.*.*.*b", ".-.-.-.-b", "%bab", ""] {
        assert_eq!(
            find(pattern, &subject, None, 10_000),
            Err(Error::OutOfFuel),
            "{pattern}"
        );
    }
}

#[test]
fn long_subjects_and_deep_patterns_need_no_stack() {
    let subject = "a".repeat(500_000);
    let nested = "(".repeat(100_000) + "a*" + &")".repeat(100_000);
    for pattern in ["a*", "a-$", &nested] {
        assert_eq!(
            find(pattern, &subject, Some(1), 10_000_000).unwrap()[0].end,
            subject.len()
        );
    }
}
