//! `healthtrace test`: runs `health_test.yaml` files as Argo CD's own Go test does.

mod definition;
mod suite;

use healthtrace_engine::{NoCatalog, Plan};
use healthtrace_report::{Outcome, Report, Request, Source, Status};

use crate::arguments::Test;
use crate::files::Reader;
use crate::text::{self, BOLD, GREEN, PLAIN, Page, RED};
use crate::{Exit, output};
use definition::Case;
use suite::{Home, Suite};

struct Runner {
    page: Page,
    now: i64,
    passed: usize,
    failed: usize,
    exit: Exit,
}

pub fn run(arguments: &Test) -> Exit {
    let mut runner = Runner {
        page: output::new_page(),
        now: crate::now(),
        passed: 0,
        failed: 0,
        exit: Exit::Evaluated,
    };
    for path in &arguments.paths {
        let mut reader = Reader::default();
        let counted = runner.passed + runner.failed;
        for suite in Suite::find(path, &mut reader) {
            runner.suite(&suite);
        }
        if runner.passed + runner.failed == counted && reader.findings.is_empty() {
            reader.unreadable(path, "it holds no health_test.yaml with tests in it");
        }
        if !reader.findings.is_empty() {
            runner.unusable(&reader);
        }
    }
    let Runner {
        mut page,
        passed,
        failed,
        exit,
        ..
    } = runner;
    let colour = if exit == Exit::Evaluated { GREEN } else { RED };
    page.gap()
        .put(colour.bold(), format!("{passed} passed, {failed} failed"))
        .end_line();
    output::print_page(&page).max(exit)
}

impl Runner {
    fn suite(&mut self, suite: &Suite) {
        let mut reader = Reader::default();
        let Some((cases, script)) = load(suite, &mut reader) else {
            self.failed += 1;
            return self.unusable(&reader);
        };
        let mut request = Request {
            script,
            open_libs: true,
            now: self.now,
            ..Request::default()
        };
        for case in &cases {
            let mut reader = Reader::default();
            request.inputs = Vec::from_iter(suite.read(&case.input_path, &mut reader));
            let plan = match &suite.home {
                Home::Executable(catalog, _) | Home::Tree(catalog) => {
                    Plan::prepare_test(&request, &**catalog)
                }
                Home::Alone => Plan::prepare_test(&request, &NoCatalog),
            };
            let mut report = plan.run();
            if passes(&report, case) {
                self.passed += 1;
            } else {
                report.findings.append(&mut reader.findings);
                self.fail(suite, case, &report, &request);
            }
        }
    }

    fn fail(&mut self, suite: &Suite, case: &Case, report: &Report, request: &Request) {
        self.failed += 1;
        self.exit = self.exit.max(Exit::Failed);
        let page = &mut self.page;
        let input = suite.path_of(&case.input_path).display().to_string();
        page.gap()
            .put(RED.bold(), "FAIL")
            .put(PLAIN, " ")
            .put(BOLD, input)
            .end_line();

        let (status, message) = (case.status, &*case.message);
        text::status(text::label(page, "Expected"), status, message).end_line();
        if let Some(resource) = report.resources.first() {
            text::verdict(text::label(page, "Actual"), resource);
            let actual = resource.message.as_deref().unwrap_or_default();
            if actual != message && actual.split_whitespace().eq(message.split_whitespace()) {
                let note = format!("The messages differ in white space: {message:?}, {actual:?}.");
                text::label(page, "Note").put(PLAIN, note).end_line();
            }
            text::explanation(page, resource, report.catalog.as_deref());
        }
        let texts = text::Texts::new(request);
        for finding in &report.findings {
            text::finding(page.gap(), finding, &texts, report.resources.first());
        }
    }

    fn unusable(&mut self, reader: &Reader) {
        self.exit = Exit::Unusable;
        for finding in &reader.findings {
            text::finding(self.page.gap(), finding, &text::Texts::default(), None);
        }
    }
}

/// The suite's cases and, if it stands alone, its script.
fn load(suite: &Suite, reader: &mut Reader) -> Option<(Vec<Case>, Option<Source>)> {
    let cases = definition::parse(&suite.read_definition(reader)?.text)
        .map_err(|cause| reader.unreadable(&suite.file, &cause))
        .ok()?;
    let script = match suite.home {
        Home::Alone => Some(suite.read_script(reader)?),
        _ => None,
    };
    Some((cases, script))
}

fn passes(report: &Report, expected: &Case) -> bool {
    report.resources.first().is_some_and(|resource| {
        // Argo CD's test runs an empty script for a kind that has none.
        let status = resource.status.unwrap_or(Status::Empty);
        let message = resource.message.as_deref().unwrap_or_default();
        matches!(resource.outcome, Outcome::Assessed | Outcome::NoCheck)
            && (status, message) == (expected.status, &expected.message)
    })
}
