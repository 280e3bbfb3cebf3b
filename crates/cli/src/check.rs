//! `healthtrace check`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use healthtrace_engine::findings::{bad_usage, unreadable_catalog};
use healthtrace_engine::{NoCatalog, check};
use healthtrace_report::{Finding, Outcome, Report, Request, Severity, Status};

use crate::arguments::{Check, Format, Inputs};
use crate::catalog::LazyCatalog;
use crate::files::{Reader, STANDARD_INPUT};
use crate::{Exit, output, text};

pub fn run(arguments: &Check) -> Exit {
    let mut reader = Reader::default();
    let request = read_request(&arguments.input, &mut reader).map(|request| Request {
        what_if: arguments.what_if,
        ..request
    });
    let mut report = match &request {
        Some(request) => evaluate(request, arguments.input.catalog.as_deref()),
        None => Report::default(),
    };
    report.findings.splice(..0, reader.findings);

    let printed = match arguments.format {
        Format::Json => output::print_json(&report),
        Format::Markdown => output::print_page(&text::reply(&report)),
        Format::Text => {
            let mut page = output::new_page();
            text::report(&mut page, &report, &request.unwrap_or_default());
            output::print_page(&page)
        }
    };
    printed.max(exit_for(&report, arguments.fail_on))
}

/// Keeps the promise that `--format json` prints a report, whatever happens.
pub fn print_usage_error(error: &clap::Error) {
    let text = error.to_string();
    let cause = text.lines().next().unwrap_or_default();
    output::print_json(&Report {
        findings: vec![bad_usage::finding(cause.trim_start_matches("error: "))],
        ..Report::default()
    });
}

/// `None` when no verdict could be right. The reader's findings then say why.
pub fn read_request(arguments: &Inputs, reader: &mut Reader) -> Option<Request> {
    let paths = match input_paths(arguments) {
        Ok(paths) => paths,
        Err(cause) => {
            reader.findings.push(bad_usage::finding(cause));
            return None;
        }
    };
    let mut read = |path: &Option<PathBuf>| match path {
        Some(path) => reader.file(path).map(Some),
        None => Some(None),
    };
    let (script, config) = (read(&arguments.script), read(&arguments.config));
    let request = Request {
        script: script?,
        config: config?,
        inputs: paths.iter().flat_map(|path| reader.inputs(path)).collect(),
        open_libs: arguments.open_libs,
        now: arguments.now.unwrap_or_else(crate::now),
        ..Request::default()
    };
    (!request.inputs.is_empty() && !reader.is_over_limit()).then_some(request)
}

fn input_paths(arguments: &Inputs) -> Result<Vec<PathBuf>, &'static str> {
    let mut paths = arguments.inputs.clone();
    if paths.is_empty() {
        if io::stdin().is_terminal() {
            return Err("No input: name a file or a folder, or `-` to paste into the terminal.");
        }
        paths.push(STANDARD_INPUT.into());
    }
    let all = paths
        .iter()
        .chain(&arguments.script)
        .chain(&arguments.config);
    if all
        .filter(|path| path.as_os_str() == STANDARD_INPUT)
        .count()
        > 1
    {
        return Err("Standard input can stand for only one of the input, --script and --config.");
    }
    Ok(paths)
}

pub fn evaluate(request: &Request, chosen_catalog: Option<&Path>) -> Report {
    if let Some(path) = healthtrace_catalog::named(chosen_catalog) {
        return check(request, &LazyCatalog::new(path));
    }
    let Some(path) = healthtrace_catalog::argocd_on_path() else {
        return check(request, &NoCatalog);
    };
    let mut report = check(request, &LazyCatalog::new(path));
    // Nobody asked for this catalog, so a fault in it is no worse than having none.
    for finding in &mut report.findings {
        if finding.code == unreadable_catalog::RULE.code {
            finding.severity = Severity::Warning;
        }
    }
    report
}

fn exit_for(report: &Report, fail_on: Option<Status>) -> Exit {
    let is_about_input =
        |finding: &Finding| finding.severity == Severity::Error && finding.resource.is_none();
    if report.resources.is_empty() || report.findings.iter().any(is_about_input) {
        return Exit::Unusable;
    }
    let has_failed = report
        .resources
        .iter()
        .any(|resource| match resource.outcome {
            Outcome::Error => true,
            Outcome::NoCheck => false,
            // A gate must not pass what it could not assess.
            Outcome::Unavailable => fail_on.is_some(),
            Outcome::Assessed => {
                let rank = resource.status.max(Some(Status::Healthy));
                fail_on.is_some() && rank >= fail_on
            }
        });
    if has_failed {
        Exit::Failed
    } else {
        Exit::Evaluated
    }
}
