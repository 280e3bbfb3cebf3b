//! The three stages of a check: prepare, assess each resource, assemble the report.

use std::collections::HashMap;

use healthtrace_input::Node;
use healthtrace_report::{Finding, Report, Request, Resource};

use crate::application;
use crate::assess::assess;
use crate::catalog::Catalog;
use crate::choose::{Choice, Chooser};
use crate::gather::Gathered;
use crate::judge::Judge;
use crate::manifest::{self, GroupKind};
use crate::text::Text;

/// A request that has been read, with a compiled check chosen for each of its resources.
///
/// Assessments share nothing that changes, so they may run in any order, on any thread.
#[derive(Default)]
pub struct Plan<'a> {
    subjects: Vec<Subject<'a>>,
    choices: Vec<Choice>,
    /// Present if the request asks what if: the choice that each pending deletion hides.
    what_if: Option<HashMap<usize, Choice>>,
    now: i64,
    findings: Vec<Finding>,
    catalog: Option<String>,
}

struct Subject<'a> {
    text: Text<'a>,
    node: Node,
    /// An index into the plan's choices.
    choice: usize,
    is_first_of_kind: bool,
}

/// One resource's share of a report.
#[derive(Debug)]
pub struct Assessment {
    pub resource: Resource,
    pub findings: Vec<Finding>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Controller,
    ScriptTest,
}

impl<'a> Plan<'a> {
    /// Prepares to assess resources as Argo CD's controller does.
    pub fn prepare(request: &'a Request, catalog: &dyn Catalog) -> Self {
        let gathered = Gathered::from_pastes(request);
        Self::new(gathered, request, catalog, Mode::Controller)
    }

    /// Prepares to assess resources as Argo CD's tests of its scripts do: each input is one
    /// manifest, and neither pending deletion nor the checks coded in Go apply.
    pub fn prepare_test(request: &'a Request, catalog: &dyn Catalog) -> Self {
        let gathered = Gathered::from_manifests(request);
        Self::new(gathered, request, catalog, Mode::ScriptTest)
    }

    fn new(gathered: Gathered<'a>, request: &Request, catalog: &dyn Catalog, mode: Mode) -> Self {
        let mut plan = Self {
            now: request.now,
            what_if: request.what_if.then(HashMap::new),
            findings: gathered.findings,
            ..Self::default()
        };
        let mut chooser = match Chooser::new(&gathered.overrides, catalog) {
            Ok(chooser) => chooser,
            Err(finding) => {
                plan.findings.push(finding);
                return plan;
            }
        };
        chooser.use_built_ins = mode == Mode::Controller;

        let mut chosen = HashMap::new();
        for (text, node) in &gathered.resources {
            let kind = GroupKind::of(node);
            let is_deleting = mode == Mode::Controller && manifest::is_pending_deletion(node);
            let next = plan.choices.len();
            let choice = *chosen.entry((kind, is_deleting)).or_insert(next);
            if choice == next {
                plan.choices.push(match &gathered.rejection {
                    Some(reason) => Choice::refusal(reason),
                    None if is_deleting => chooser.pending_deletion(kind),
                    None => chooser.choose(kind),
                });
                if let Some(hidden) = plan
                    .what_if
                    .as_mut()
                    .filter(|_| is_deleting && gathered.rejection.is_none())
                {
                    hidden.insert(choice, chooser.choose(kind));
                }
            }
            plan.subjects.push(Subject {
                text: *text,
                node: node.clone(),
                choice,
                is_first_of_kind: choice == next,
            });
        }
        plan.catalog = chooser.bundled.catalog_used();
        plan.findings.append(&mut chooser.bundled.findings);
        plan
    }

    pub fn resource_count(&self) -> usize {
        self.subjects.len()
    }

    /// Assesses the resource at `index`, which must be below [`Self::resource_count`].
    pub fn assess(&self, index: usize) -> Assessment {
        let subject = &self.subjects[index];
        let choice = &self.choices[subject.choice];
        let mut assessment = assess(&subject.node, subject.text, choice, self.now);
        if subject.is_first_of_kind {
            assessment.findings.extend_from_slice(&choice.findings);
        }
        for finding in &mut assessment.findings {
            finding.resource = Some(index);
        }
        if self.what_if.is_some() {
            crate::what_if::add_to(&mut assessment.resource, self.judge(index));
        }
        assessment
    }

    pub(crate) fn judge(&self, index: usize) -> Judge<'_> {
        let subject = &self.subjects[index];
        let hidden = self
            .what_if
            .as_ref()
            .and_then(|all| all.get(&subject.choice));
        Judge {
            resource: &subject.node,
            source: subject.text.source,
            choice: hidden.unwrap_or(&self.choices[subject.choice]),
            now: self.now,
        }
    }

    /// Makes the report from every resource's assessment, in the order of their indexes.
    pub fn assemble(self, assessments: Vec<Assessment>) -> Report {
        let mut report = Report {
            findings: self.findings,
            catalog: self.catalog,
            ..Report::default()
        };
        for mut assessment in assessments {
            report.resources.push(assessment.resource);
            report.findings.append(&mut assessment.findings);
        }
        if !report.resources.is_empty() {
            let nodes = self.subjects.iter().map(|subject| &subject.node);
            let statuses = report.resources.iter().map(|resource| resource.status);
            report.application = Some(application::roll_up(nodes.zip(statuses)));
        }
        report
    }

    /// Assesses the resources one after another.
    pub fn run(self) -> Report {
        let assessments = (0..self.resource_count()).map(|index| self.assess(index));
        let assessments = assessments.collect();
        self.assemble(assessments)
    }
}
