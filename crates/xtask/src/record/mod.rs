//! `cargo xtask record`: writes what a real `argocd` answers into the files of cases.

mod argocd;
mod case;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};
use walkdir::WalkDir;

pub use self::argocd::Argocd;
pub use self::case::{Answer, Case};
use crate::shell;

/// The fields of `expect` that Argo CD gives. The others are kept as they are.
const ANSWERED: [&str; 4] = ["outcome", "status", "message", "argocd"];

#[derive(Args)]
#[group(skip)]
pub struct Options {
    /// Files of cases [default: all in tests/cases]
    files: Vec<PathBuf>,
    /// Change nothing, and fail if Argo CD disagrees with a case
    #[arg(long)]
    verify: bool,
    /// Ask only about the cases that have no expectation yet
    #[arg(long, conflicts_with = "verify")]
    new: bool,
    /// Ask only about the cases whose ids start with this
    #[arg(long, value_name = "PREFIX", default_value = "")]
    only: String,
    #[command(flatten)]
    argocd: Argocd,
}

#[derive(Deserialize)]
struct Entry<'a> {
    /// Argo CD cannot read a ticket.
    paste: Option<String>,
    /// Why healthtrace gives something else on purpose.
    differs: Option<String>,
    #[serde(borrow)]
    expect: Option<&'a RawValue>,
}

enum Outcome {
    Skipped,
    Confirmed,
    Changed { line: String, news: String },
}

pub fn run(options: &Options) -> Result<()> {
    let mut files = options.files.clone();
    if files.is_empty() {
        for entry in WalkDir::new(shell::root().join("tests/cases")) {
            files.push(entry?.into_path());
        }
        files.retain(|file| file.extension().is_some_and(|end| end == "jsonl"));
        files.sort();
    }
    let mut changed = 0;
    for file in &files {
        changed += record_file(file, options).with_context(|| file.display().to_string())?;
    }
    ensure!(
        !options.verify || changed == 0,
        "Argo CD disagrees with {changed} cases"
    );
    Ok(())
}

/// Gives the number of cases that Argo CD answers otherwise than recorded.
fn record_file(file: &Path, options: &Options) -> Result<usize> {
    let text = String::from_utf8(shell::read(file)?)?;
    let lines: Vec<_> = (1..).zip(text.lines()).collect();
    let outcomes = options.argocd.for_each(&lines, |(number, line)| {
        record_line(line, options, |case| options.argocd.ask(case))
            .with_context(|| format!("line {number}"))
    })?;
    let (mut rewritten, mut confirmed, mut changed) = (String::new(), 0, 0);
    for ((_, old), outcome) in lines.iter().zip(&outcomes) {
        confirmed += usize::from(matches!(outcome, Outcome::Confirmed));
        rewritten += match outcome {
            Outcome::Skipped | Outcome::Confirmed => old,
            Outcome::Changed { line, news } => {
                println!("{news}");
                changed += 1;
                line
            }
        };
        rewritten.push('\n');
    }
    if changed > 0 && !options.verify {
        shell::write(file, rewritten)?;
    }
    println!(
        "{}: {confirmed} confirmed, {changed} changed, {} not asked",
        file.display(),
        lines.len() - confirmed - changed
    );
    Ok(changed)
}

fn record_line(
    line: &str,
    options: &Options,
    ask: impl Fn(&Case) -> Result<Answer>,
) -> Result<Outcome> {
    if line.trim().is_empty() {
        return Ok(Outcome::Skipped);
    }
    let (case, entry): (Case, Entry) = (serde_json::from_str(line)?, serde_json::from_str(line)?);
    let old = entry.expect.map_or("{}", RawValue::get);
    let mut expect: Map<String, Value> = serde_json::from_str(old)?;
    let is_ours = entry.paste.is_some() || entry.differs.is_some();
    let is_wanted = !(options.new && expect.contains_key("outcome"));
    if is_ours || !is_wanted || !case.id.starts_with(&options.only) {
        return Ok(Outcome::Skipped);
    }
    let answer = ask(&case)?;
    if serde_json::from_str::<Answer>(old).is_ok_and(|recorded| recorded == answer) {
        return Ok(Outcome::Confirmed);
    }
    let news = format!("{}: was {old}, now {answer:?}", case.id);
    expect.retain(|field, _| !ANSWERED.contains(&field.as_str()));
    expect.extend(Map::deserialize(serde_json::to_value(answer)?)?);
    let expect = Value::Object(expect);
    // The rest of the line stays as it was written.
    let line = match entry.expect {
        Some(_) => {
            let start = old.as_ptr().addr() - line.as_ptr().addr();
            format!("{}{expect}{}", &line[..start], &line[start + old.len()..])
        }
        None => {
            let open = line.trim_end().strip_suffix('}');
            format!("{}, \"expect\": {expect}}}", open.context("not an object")?)
        }
    };
    Ok(Outcome::Changed { line, news })
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;

    #[derive(Parser)]
    struct Command {
        #[command(flatten)]
        options: Options,
    }

    fn recorded(line: &str) -> Option<String> {
        let options = Command::parse_from(["record"]).options;
        match record_line(line, &options, |_| Ok(Answer::NoCheck)).unwrap() {
            Outcome::Changed { line, .. } => Some(line),
            _ => None,
        }
    }

    #[test]
    fn only_the_verdict_is_rewritten() {
        assert_eq!(
            recorded(r#"{"id": "a"}"#).unwrap(),
            r#"{"id": "a", "expect": {"outcome":"no-check"}}"#
        );
        assert_eq!(
            recorded(r#"{"z": 1, "expect": {"status": "x", "conditions": []}, "id": "a"}"#)
                .unwrap(),
            r#"{"z": 1, "expect": {"conditions":[],"outcome":"no-check"}, "id": "a"}"#
        );
    }

    #[test]
    fn what_is_right_or_cannot_be_asked_is_left_alone() {
        for line in [
            r#"{"id": "a", "expect": {"outcome": "no-check", "conditions": []}}"#,
            r#"{"id": "a", "paste": "hello", "expect": {"codes": []}}"#,
            r#"{"id": "a", "differs": "we read more", "expect": {"outcome": "assessed"}}"#,
        ] {
            assert_eq!(recorded(line), None);
        }
    }
}
