//! The commands for writing a rule: `new`, `states` and `export`. Each works on one resource.

pub mod export;
pub mod new;
pub mod states;

use std::io::{self, Write};

use clap::Args;
use healthtrace_engine::findings::{Detail, bad_usage};
use healthtrace_engine::{Catalog, NoCatalog};
use healthtrace_report::{Finding, Origin, Report, Request, Resource, Severity};

use crate::arguments::Inputs;
use crate::catalog::LazyCatalog;
use crate::files::Reader;
use crate::text::{self, BOLD, PLAIN, Page, Texts};
use crate::{Exit, check};

/// How many resources a hint lists.
const LISTED: usize = 8;

#[derive(Debug, Args)]
pub struct Target {
    #[command(flatten)]
    input: Inputs,

    /// Which of several resources: NAME, KIND, KIND/NAME, or its position from 1
    #[arg(long, value_name = "WHICH")]
    resource: Option<String>,
}

/// A request that has been read, and what there is to say about it.
#[derive(Default)]
struct Job {
    request: Request,
    catalog: Option<LazyCatalog>,
    /// The position of the chosen resource.
    index: usize,
    findings: Vec<Finding>,
    remarks: Vec<String>,
}

impl Job {
    /// Unless one is named, takes the first resource that `suits` the command, else the first.
    fn read(target: &Target, suits: fn(&Resource) -> bool) -> Self {
        let mut reader = Reader::default();
        let request = check::read_request(&target.input, &mut reader);
        let chosen = target.input.catalog.as_deref();
        let catalog = healthtrace_catalog::locate(chosen);
        let mut job = Self {
            catalog: catalog.map(LazyCatalog::new),
            findings: reader.findings,
            ..Self::default()
        };
        if let Some(request) = request {
            let mut report = check::evaluate(&request, chosen);
            report.findings.retain(|finding| finding.resource.is_none());
            job.findings.append(&mut report.findings);
            job.request = request;
            job.choose(&report, target.resource.as_deref(), suits);
        }
        job
    }

    fn choose(&mut self, report: &Report, wanted: Option<&str>, suits: fn(&Resource) -> bool) {
        let name = |resource: &Resource| format!("{}/{}", resource.kind, resource.name);
        let is_wanted = |(index, resource): &(usize, &Resource)| {
            wanted.is_none_or(|wanted| {
                let names = [&resource.name, &resource.kind, &name(resource)];
                names.iter().any(|name| name.eq_ignore_ascii_case(wanted))
                    || wanted.parse() == Ok(index + 1)
            })
        };
        let resources = report.resources.iter().enumerate();
        let candidates: Vec<_> = resources.filter(is_wanted).collect();
        let best = candidates.iter().find(|(_, resource)| suits(resource));
        if let Some((index, resource)) = best.or(candidates.first()) {
            self.index = *index;
            self.findings.extend(self.script_is_outranked(resource));
            if candidates.len() > 1 {
                self.remarks.push(format!(
                    "Using {}, number {} of {} resources. Choose another with --resource.",
                    name(resource),
                    index + 1,
                    report.resources.len()
                ));
            }
        } else if let Some(wanted) = wanted.filter(|_| !report.resources.is_empty()) {
            let names: Vec<String> = report.resources.iter().take(LISTED).map(name).collect();
            let more = if report.resources.len() > LISTED {
                " and more"
            } else {
                ""
            };
            let finding = bad_usage::finding(&format!("No resource matches `{wanted}`."));
            let hint = format!("The input holds {}{more}.", names.join(", "));
            self.findings.push(finding.hint(hint));
        }
    }

    /// Working on another script than the one that was named would pass for success.
    fn script_is_outranked(&self, resource: &Resource) -> Option<Finding> {
        self.request.script.as_ref()?;
        let check = resource
            .check
            .as_ref()
            .filter(|it| it.origin == Origin::Config)?;
        let message = format!(
            "--script would not run: the configuration has an entry for {}.",
            check.key
        );
        Some(bad_usage::finding(&message).hint("Leave out either --script or the configuration."))
    }

    /// What `work` makes of the request, unless something stands in the way.
    fn run<T>(
        &mut self,
        work: impl FnOnce(&Request, &dyn Catalog, usize) -> Result<T, Finding>,
    ) -> Option<T> {
        if self.has_error() {
            return None;
        }
        let catalog = self.catalog.as_ref();
        let catalog = catalog.map_or(&NoCatalog as &dyn Catalog, |catalog| catalog);
        let result = work(&self.request, catalog, self.index);
        result.map_err(|finding| self.findings.push(finding)).ok()
    }

    fn has_error(&self) -> bool {
        let mut findings = self.findings.iter();
        findings.any(|finding| finding.severity == Severity::Error)
    }

    /// Puts the findings and remarks on standard error, so that standard output can be redirected.
    fn finish(&self) -> Exit {
        let is_coloured =
            anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
        let mut page = Page::new(is_coloured, None);
        let texts = Texts::new(&self.request);
        for finding in &self.findings {
            text::finding(&mut page, finding, &texts, None);
        }
        for remark in &self.remarks {
            page.put(BOLD, "note: ").put_lines(PLAIN, remark).end_line();
        }
        let _ = anstream::AutoStream::always(io::stderr()).write_all(page.as_str().as_bytes());
        match self.has_error() {
            true => Exit::Unusable,
            false => Exit::Evaluated,
        }
    }
}

fn has_script(resource: &Resource) -> bool {
    let check = resource.check.as_ref();
    check.is_some_and(|check| check.source.is_some())
}
