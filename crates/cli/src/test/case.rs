//! Runs one test, and says why it failed.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use healthtrace_engine::findings::key_mismatch;
use healthtrace_engine::run::Branch;
use healthtrace_engine::{Catalog, NoCatalog, Plan, Ration, Spending};
use healthtrace_report::{
    Finding, Origin, Outcome, Report, Request, Resource, Severity, Source, Status,
};

use super::definition::Case;
use super::suite::{Home, Suite};
use crate::catalog::LazyCatalog;
use crate::files::Reader;
use crate::text::{self, BOLD, PLAIN, Page, RED};

const MISSED_KEY: &str = "The script in --config did not run, because its key is mistyped.";

/// What all the tests of a run share.
pub struct Setting {
    pub config: Option<Source>,
    /// For a kind that neither the configuration nor the suite has a script for.
    pub catalog: Option<LazyCatalog>,
    pub now: i64,
}

#[derive(Clone, Copy)]
pub struct Test<'a> {
    pub suite: &'a Suite,
    pub case: &'a Case,
}

pub struct Tested<'a> {
    pub test: Test<'a>,
    pub branches: Vec<Branch>,
    pub took: Duration,
    report: Report,
    request: Request,
}

impl<'a> Test<'a> {
    /// The path of its input.
    pub fn name(self) -> String {
        let input = self.suite.path_of(&self.case.input_path);
        input.display().to_string()
    }

    pub fn run(self, setting: &Setting, ration: &Ration) -> (Tested<'a>, Spending) {
        let start = Instant::now();
        let mut reader = Reader::default();
        let mut request = Request {
            inputs: Vec::from_iter(self.suite.read(&self.case.input_path, &mut reader)),
            config: setting.config.clone(),
            open_libs: true,
            now: setting.now,
            ..Request::default()
        };
        // As the request's script, a health.lua would win over the configuration's globs.
        if self.suite.script.is_some() && !is_configured(&request) {
            request.script.clone_from(&self.suite.script);
        }
        let catalog: &dyn Catalog = match (&self.suite.home, &setting.catalog) {
            (Home::Executable(catalog, _), _) => &**catalog,
            (Home::Tree(catalog), _) if setting.config.is_none() || catalog.open().is_ok() => {
                &**catalog
            }
            (_, Some(catalog)) => catalog,
            (_, None) => &NoCatalog,
        };

        let plan = Plan::prepare_test(&request, catalog);
        let assessment = (plan.resource_count() > 0).then(|| plan.assess(0, ration));
        let (branches, spending) = (assessment.as_ref())
            .map(|it| (it.branches.clone(), it.spending.clone()))
            .unwrap_or_default();
        let mut report = plan.assemble(Vec::from_iter(assessment));
        report.findings.append(&mut reader.findings);
        let tested = Tested {
            test: self,
            branches,
            took: start.elapsed(),
            report,
            request,
        };
        (tested, spending)
    }
}

fn is_configured(request: &Request) -> bool {
    request.config.is_some() && {
        let plan = Plan::prepare_test(request, &NoCatalog);
        plan.resource_count() > 0 && plan.check(0).is_some_and(|it| it.origin == Origin::Config)
    }
}

impl Tested<'_> {
    pub fn resource(&self) -> Option<&Resource> {
        self.report.resources.first()
    }

    /// The `health.lua` that ran, if it is one of those under test.
    pub fn script_file(&self) -> Option<PathBuf> {
        let check = self.resource()?.check.as_ref()?;
        match check.origin {
            Origin::Script => Some(check.location.as_ref()?.file.clone().into()),
            Origin::Bundled => self.test.suite.script_in_home(&check.key),
            _ => None,
        }
    }

    /// The configuration has a key that was meant for this kind, and another script ran.
    fn has_missed_its_key(&self) -> bool {
        let check = self.resource().and_then(|it| it.check.as_ref());
        let is_mismatch = |found: &Finding| {
            found.code == key_mismatch::RULE.code && found.severity != Severity::Info
        };
        check.is_none_or(|check| check.origin != Origin::Config)
            && self.report.findings.iter().any(is_mismatch)
    }

    pub fn has_passed(&self) -> bool {
        let expected = self.test.case;
        !self.has_missed_its_key()
            && self.resource().is_some_and(|resource| {
                // Argo CD's test runs an empty script for a kind that has none.
                let status = resource.status.unwrap_or(Status::Empty);
                let message = resource.message.as_deref().unwrap_or_default();
                matches!(resource.outcome, Outcome::Assessed | Outcome::NoCheck)
                    && (status, message) == (expected.status, &expected.message)
            })
    }

    /// A failure in one line.
    pub fn difference(&self) -> String {
        if self.has_missed_its_key() {
            return MISSED_KEY.into();
        }
        let Case {
            status, message, ..
        } = self.test.case;
        let actual = match self
            .resource()
            .and_then(|it| it.status.zip(it.message.as_ref()))
        {
            Some((status, message)) => format!("{status} \"{message}\""),
            None => "no verdict".to_owned(),
        };
        format!("Expected {status} \"{message}\", got {actual}")
    }

    pub fn explain(&self, page: &mut Page) {
        page.put(RED.bold(), "FAIL").put(PLAIN, " ");
        page.put(BOLD, self.test.name()).end_line();

        let (status, message) = (self.test.case.status, &*self.test.case.message);
        text::status(text::label(page, "Expected"), status, message).end_line();
        if let Some(resource) = self.resource() {
            text::verdict(text::label(page, "Actual"), resource);
            let actual = resource.message.as_deref().unwrap_or_default();
            if actual != message && actual.split_whitespace().eq(message.split_whitespace()) {
                let note = format!("The messages differ in white space: {message:?}, {actual:?}.");
                text::label(page, "Note").put(PLAIN, note).end_line();
            }
            text::explanation(page, resource, self.report.catalog.as_deref());
        }
        if self.has_missed_its_key() {
            text::label(page.gap(), "Note")
                .put(PLAIN, MISSED_KEY)
                .end_line();
        }
        let texts = text::Texts::new(&self.request);
        for finding in &self.report.findings {
            text::finding(page.gap(), finding, &texts, self.resource());
        }
    }
}
