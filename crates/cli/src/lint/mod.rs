//! `healthtrace lint`. Each file is judged alone, as two may configure different clusters.

mod github;
mod targets;

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use healthtrace_engine::findings::nothing_found;
use healthtrace_engine::lint;
use healthtrace_report::{Finding, Report, Severity};

use crate::files::Reader;
use crate::text::{self, GREEN, Page, RED, Texts};
use crate::{Exit, output};

pub const HELP: &str = "\
Examples:
  healthtrace lint argocd-cm.yaml
  healthtrace lint health.lua --open-libs
  healthtrace lint . --format github

Exit status: 0 clean; 1 --fail-on was reached; 2 unusable input or usage, or nothing to lint.";

#[derive(Debug, Args)]
pub struct Arguments {
    /// Lua scripts, files that carry argocd-cm's keys, folders with some, or an argocd executable
    #[arg(value_name = "FILE|DIR|-", required = true)]
    paths: Vec<PathBuf>,

    /// Turn on useOpenLibs for a script that has no argocd-cm key
    #[arg(long)]
    open_libs: bool,

    /// Exit with 1 if a finding is this severe, or more
    #[arg(long, value_enum, value_name = "SEVERITY", default_value_t = Threshold::Warning)]
    fail_on: Threshold,

    /// How to print the findings; `github` makes annotations in GitHub Actions
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Threshold {
    Error,
    Warning,
    Info,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
    Github,
}

pub fn run(arguments: &Arguments) -> Exit {
    let mut page = match arguments.format {
        Format::Text => output::new_page(),
        Format::Json | Format::Github => Page::new(false, None),
    };
    let mut show = |findings: &[Finding], texts: &Texts| {
        for finding in findings {
            match arguments.format {
                Format::Text => text::finding(page.gap(), finding, texts, None),
                Format::Github => github::annotation(&mut page, finding),
                Format::Json => {}
            }
        }
    };

    let (mut findings, mut files) = (Vec::new(), 0);
    let mut reader = Reader::default();
    for path in &arguments.paths {
        for request in targets::requests(path, arguments.open_libs, &mut reader) {
            let found = lint(&request).findings;
            show(&found, &Texts::new(&request));
            findings.extend(found);
            files += 1;
        }
    }
    show(&reader.findings, &Texts::default());

    let threshold = match arguments.fail_on {
        Threshold::Error => Severity::Error,
        Threshold::Warning => Severity::Warning,
        Threshold::Info => Severity::Info,
    };
    let is_empty = |finding: &Finding| finding.code == nothing_found::RULE.code;
    let exit = if reader.has_failed() || findings.iter().any(is_empty) {
        Exit::Unusable
    } else if findings.iter().any(|found| found.severity <= threshold) {
        Exit::Failed
    } else {
        Exit::Evaluated
    };
    findings.append(&mut reader.findings);

    let printed = if arguments.format == Format::Json {
        output::print_json(&Report {
            findings,
            ..Report::default()
        })
    } else {
        let colour = if exit == Exit::Evaluated { GREEN } else { RED };
        let tally = tally(files, &findings);
        page.gap().put(colour.bold(), tally).end_line();
        output::print_page(&page)
    };
    printed.max(exit)
}

fn tally(files: usize, findings: &[Finding]) -> String {
    let count = |severity| findings.iter().filter(|it| it.severity == severity).count();
    format!(
        "{}: {}, {}",
        text::counted(files, "file"),
        text::counted(count(Severity::Error), "error"),
        text::counted(count(Severity::Warning), "warning"),
    )
}
