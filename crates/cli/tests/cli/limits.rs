//! Each kind of hostile input ends in a report that names a limit. `cargo xtask bench limits` gives
//! each the whole allowance, and measures it.

use std::fs::File;

use crate::fleet::widgets;
use crate::{Folder, Ran, WIDGET};

fn check(input: &str, script: &str) -> Ran {
    let folder = Folder::new().with("in.yaml", input).with("s.lua", script);
    folder.run("check in.yaml --script s.lua --open-libs --format json")
}

fn assert_names(ran: &Ran, exit: i32, limit: &str) {
    let findings = ran.report().findings.into_iter().map(|it| it.message);
    let messages: Vec<_> = findings.chain(ran.messages()).collect();
    assert!(
        messages.iter().any(|it| it.contains(limit)),
        "{limit}: {messages:?}"
    );
    assert_eq!((ran.exit, &*ran.stderr), (exit, ""));
}

#[test]
fn endless_work_is_stopped_even_inside_pcall() {
    let endless = [
        "while true do end",
        "while true do pcall(error, 'x') end",
        "local function f() return f() end return f()",
        "string.find(('a'):rep(300), ('a*'):rep(30) .. 'b')",
        "local t = {} for i = 1, 1e12 do t[i] = {} end",
    ];
    // Runs that are stopped at once come first, and leave these little time to spend.
    let quick = ["string.rep('x', 1e12)"; 6];
    let specs = quick
        .iter()
        .chain(&endless)
        .map(|it| format!("run: {it:?}"));
    let script = "pcall(loadstring(obj.spec.run)) return {status = 'Healthy'}";
    let ran = check(&widgets(specs), script);
    assert_names(&ran, 1, "memory limit of 128 MiB");
    for message in &ran.messages()[quick.len()..] {
        assert!(message.contains("time limit"), "{message}");
    }
}

#[test]
fn growth_recursion_and_nesting_are_stopped() {
    let deep = format!("return {}1{}", "(".repeat(50_000), ")".repeat(50_000));
    let long = format!("return 1{}", " + x".repeat(50_000));
    for (script, limit) in [
        ("local s = 'x' while true do s = s .. s end", "memory limit"),
        (
            "local t = {} while true do t[#t + 1] = ('x'):rep(1e7) end",
            "memory limit",
        ),
        (
            "string.find(('a'):rep(1e6), ('a'):rep(1e5) .. 'b', 1, true)",
            "time limit of 32 million",
        ),
        (
            "local function f(s) return (s:gsub('.', f)) end f('a')",
            "stack overflow",
        ),
        (
            "local function f() table.sort({1, 2}, f) end f()",
            "stack overflow",
        ),
        (
            "return setmetatable({}, {__index = function(t, k) return t[k] + 1 end}).x",
            "stack overflow",
        ),
        (
            "local t = {} for i = 1, 2e4 do t = {t} end return t",
            "nested tables",
        ),
        (&deep, "nesting limit"),
        (&long, "nesting limit"),
    ] {
        assert_names(&check(WIDGET, script), 1, limit);
    }
}

#[test]
fn oversized_input_is_refused() {
    let deep = format!(
        "{WIDGET}deep: {}{}\n",
        "[".repeat(50_000),
        "]".repeat(50_000)
    );
    assert_names(&check(&deep, "return {}"), 2, "500");

    let mut aliases = format!("{WIDGET}a0: &a0 x\n");
    for level in 1..=12 {
        let items = format!("*a{}, ", level - 1).repeat(10);
        aliases += &format!("a{level}: &a{level} [{items}]\n");
    }
    assert_names(&check(&aliases, "return {}"), 2, "liases");
    assert_names(
        &check(WIDGET, &"x = 1\n".repeat(200_000)),
        2,
        "limit of 1 MiB",
    );

    let folder = Folder::new().with("health_test.yaml", deep);
    let sparse = File::create(folder.0.path().join("huge.yaml")).unwrap();
    sparse.set_len(513 << 20).unwrap();
    assert_names(
        &folder.run("check huge.yaml --format json"),
        2,
        "limit of 512 MiB",
    );
    folder.run("test .").assert_says("500");
}
