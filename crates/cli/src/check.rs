//! `healthtrace check`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use healthtrace_engine::findings::{bad_usage, unreadable_catalog};
use healthtrace_engine::{NoCatalog, Plan};
use healthtrace_report::{Finding, Outcome, Report, Request, Severity, Status};

use crate::arguments::{Check, Format, Inputs};
use crate::catalog::LazyCatalog;
use crate::files::{Reader, STANDARD_INPUT};
use crate::output::{self, Stream};
use crate::text::{self, Texts};
use crate::{Exit, fleet, json};

pub fn run(arguments: &Check) -> Exit {
    let mut reader = Reader::default();
    let request = read_request(&arguments.input, &mut reader).map(|request| Request {
        what_if: arguments.what_if,
        ..request
    });
    let catalog = arguments.input.catalog.as_deref();
    let plan = request.as_ref().map(|request| prepare(request, catalog));
    let plan = plan.unwrap_or_default();
    let texts = request.as_ref().map(Texts::new).unwrap_or_default();
    let complete = |mut report: Report| {
        excuse_default_catalog(&mut report, catalog);
        report.findings.splice(..0, reader.findings);
        report
    };

    let (mut report, mut page);
    let printed = match arguments.format {
        Format::Json => {
            let mut writer = json::Writer::start();
            report = complete(fleet::write_json(plan, &mut writer));
            writer.finish(&mut report)
        }
        Format::Markdown => {
            report = complete(fleet::report(plan));
            output::print_page(&text::reply(&report))
        }
        Format::Text if plan.resource_count() <= fleet::FEW => {
            (report, page) = (complete(fleet::report(plan)), output::new_page());
            text::report(&mut page, &report, &texts);
            output::print_page(&page)
        }
        Format::Text => {
            let mut stream = Stream::new();
            report = complete(match arguments.paths || arguments.what_if {
                true => fleet::write_paths(plan, &texts, &mut stream),
                false => fleet::verdicts(plan),
            });
            page = output::new_page();
            text::summary(&mut page, &report, &texts);
            stream.write(page.as_str().as_bytes());
            stream.finish()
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
    let mut report = fleet::report(prepare(request, chosen_catalog));
    excuse_default_catalog(&mut report, chosen_catalog);
    report
}

pub fn prepare<'a>(request: &'a Request, chosen_catalog: Option<&Path>) -> Plan<'a> {
    match healthtrace_catalog::locate(chosen_catalog) {
        Some(path) => Plan::prepare(request, &LazyCatalog::new(path)),
        None => Plan::prepare(request, &NoCatalog),
    }
}

/// Nobody asked for the argocd on PATH, so a fault in it is no worse than having none.
fn excuse_default_catalog(report: &mut Report, chosen_catalog: Option<&Path>) {
    if healthtrace_catalog::named(chosen_catalog).is_some() {
        return;
    }
    for finding in &mut report.findings {
        if finding.code == unreadable_catalog::RULE.code {
            finding.severity = Severity::Warning;
        }
    }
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
