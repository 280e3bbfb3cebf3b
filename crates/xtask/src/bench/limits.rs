//! Hostile scripts and inputs, each of which must end in a report that names its limit.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::Measurement;
use super::command_line::documents;
use super::process::{Bench, measured};

/// 2 GiB of address space. The timeout is only to end a run that has long missed its target.
const CAPPED: &str = "ulimit -v 2097152 && exec timeout 60 \"$@\"";
const SECONDS: f64 = 10.0;
const MEBIBYTES: f64 = 2048.0;

const TIME: &str = "time limit";
const MEMORY: &str = "memory limit";
const STACK: &str = "stack overflow";
const NESTING: &str = "nesting limit";

/// A name, a script, and the words that the report must have.
#[rustfmt::skip]
const SCRIPTS: &[(&str, &str, &str)] = &[
    ("An endless loop", "while true do end", TIME),
    ("An endless loop of caught errors", "while true do pcall(error, 'x') end", TIME),
    ("An endless loop inside pcall", "while true do pcall(function() while true do end end) end", TIME),
    ("Endless tail calls", "local function f() return f() end return f()", TIME),
    ("A doubling string", "local s = 'x' while true do s = s .. s end", MEMORY),
    ("A huge rep", "pcall(string.rep, 'x', 1e12)", MEMORY),
    ("A growing list", "local t = {} for i = 1, 1e12 do t[i] = i end", MEMORY),
    ("A growing map of tables", "local t = {} for i = 1, 1e12 do t['k' .. i] = {i} end", MEMORY),
    ("A slow pattern", "string.find(('a'):rep(300), ('a*'):rep(30) .. 'b')", TIME),
    ("Recursion through gsub", "local function f(s) return (s:gsub('.', f)) end f('a')", STACK),
    ("Recursion through sort", "local function f() table.sort({1, 2}, f) end f()", STACK),
    ("Recursion through a metamethod", "return setmetatable({}, {__index = function(t, k) return t[k] + 1 end}).x", STACK),
    ("A deep result", "local t = {} for i = 1, 1e5 do t = {t} end return t", "nested tables"),
];

pub fn measure() -> Result<Vec<Measurement>> {
    let bench = Bench::new()?;
    let mut all = Vec::new();
    let mut run = |name: &str, input: &str, script: &str, limit: &str| -> Result<()> {
        bench.write("input.yaml", input)?;
        bench.write("health.lua", script)?;
        let words = "check input.yaml --script health.lua --open-libs --format json";
        let usage = bench.usage(CAPPED, &bench.healthtrace, words)?;
        let report: Value = serde_json::from_str(&bench.printed()?).unwrap_or_default();
        let lists = ["findings", "resources"].map(|list| report[list].as_array());
        let items = lists.into_iter().flatten().flatten();
        let messages = Vec::from_iter(items.filter_map(|item| item["message"].as_str()).take(5));
        ensure!(
            matches!(usage.exit, Some(1 | 2)) && messages.iter().any(|it| it.contains(limit)),
            "{name} ended with {:?} and {messages:?}, without `{limit}`",
            usage.exit
        );
        all.push(measured(name, usage.seconds, "s", Some(SECONDS)));
        all.push(measured(
            &format!("{name}: memory"),
            usage.mebibytes,
            "MiB",
            Some(MEBIBYTES),
        ));
        Ok(())
    };

    let one = documents(1);
    for (name, script, limit) in SCRIPTS {
        run(name, &one, script, limit)?;
    }
    let (open, close) = ("(".repeat(200_000), ")".repeat(200_000));
    run(
        "A deep expression",
        &one,
        &format!("return {open}1{close}"),
        NESTING,
    )?;
    run(
        "A long expression",
        &one,
        &format!("return 1{}", " + x".repeat(200_000)),
        NESTING,
    )?;
    run(
        "A script of 2 MiB",
        &one,
        &"x = 1\n".repeat(350_000),
        "limit of 1 MiB",
    )?;

    let (open, close) = ("[".repeat(1_000_000), "]".repeat(1_000_000));
    run(
        "Deep YAML",
        &format!("{one}deep: {open}{close}\n"),
        "return {}",
        "500",
    )?;
    let mut aliases = format!("{one}a0: &a0 x\n");
    for level in 1..=12 {
        let items = format!("*a{}, ", level - 1).repeat(10);
        aliases += &format!("a{level}: &a{level} [{items}]\n");
    }
    run("Alias expansion", &aliases, "return {}", "liases")?;

    let fleet = documents(10_000);
    run(
        "10,000 resources, an endless loop",
        &fleet,
        SCRIPTS[0].1,
        TIME,
    )?;
    run(
        "10,000 resources, a doubling string",
        &fleet,
        SCRIPTS[4].1,
        MEMORY,
    )?;
    Ok(all)
}
