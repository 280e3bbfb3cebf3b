//! The three stages of a check: prepare, assess each resource, assemble the report.

use std::collections::HashMap;

use healthtrace_input::Node;
use healthtrace_report::{Check, Finding, Part, Report, Request, Resource};

use crate::assess::assess;
use crate::catalog::Catalog;
use crate::choose::{Action, Choice, Chooser};
use crate::config::Overrides;
use crate::findings::{key_mismatch, no_check, order_dependent};
use crate::gather::Gathered;
use crate::judge::{self, Judge};
use crate::keys::Kinds;
use crate::manifest::{self, GroupKind};
use crate::ration::{Ration, Spending};
use crate::run::Branch;
use crate::text::Text;
use crate::{application, lint, repeats};

/// A request that has been read, with a compiled check chosen for each of its resources.
///
/// Assessments share nothing that changes, so they may run in any order, on any thread. Only the
/// [`Ration`] that each is given depends on those before it.
#[derive(Default)]
pub struct Plan<'a> {
    subjects: Vec<Subject<'a>>,
    choices: Vec<Choice>,
    /// Present if the request asks what if: the choice that each pending deletion hides.
    what_if: Option<HashMap<usize, Choice>>,
    now: i64,
    findings: Vec<Finding>,
    catalog: Option<String>,
    parts: Vec<Part>,
}

struct Subject<'a> {
    text: Text<'a>,
    node: Node,
    /// An index into the plan's choices.
    choice: usize,
    is_first_of_kind: bool,
}

/// One resource's share of a report.
#[derive(Debug, Default)]
pub struct Assessment {
    pub resource: Resource,
    pub findings: Vec<Finding>,
    /// Every `if` and `elseif` of the script, if one ran.
    pub branches: Vec<Branch>,
    pub spending: Spending,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Controller,
    ScriptTest,
}

impl<'a> Plan<'a> {
    /// Prepares to assess resources as Argo CD's controller does.
    pub fn prepare(request: &'a Request, catalog: &dyn Catalog) -> Self {
        let mut gathered = Gathered::from_pastes(request);
        if gathered.resources.is_empty() {
            let about_scripts = lint::findings(request, &gathered.overrides);
            gathered.findings.extend(about_scripts);
        }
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
            parts: gathered.parts,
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
        let mut kinds = gathered
            .resources
            .iter()
            .map(|(_, node)| GroupKind::of(node));
        chooser.has_one_kind = kinds
            .next()
            .is_some_and(|first| kinds.all(|kind| kind == first));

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
                if matches!(plan.choices[next].action, Action::NoCheck) {
                    let at = node
                        .entry("kind")
                        .map_or(text.node(node), |entry| text.key(entry));
                    plan.choices[next]
                        .findings
                        .push(no_check::finding(kind, at));
                }
            }
            plan.subjects.push(Subject {
                text: *text,
                node: node.clone(),
                choice,
                is_first_of_kind: choice == next,
            });
        }
        plan.find_mismatched_keys(&gathered.overrides);
        plan.catalog = chooser.bundled.catalog_used();
        plan.findings.append(&mut chooser.bundled.findings);
        plan
    }

    fn find_mismatched_keys(&mut self, overrides: &Overrides) {
        if overrides.iter().all(|entry| entry.spelling.is_none()) {
            return;
        }
        // Each choice has one first resource, so a kind's position is that of its choice.
        let firsts = self
            .subjects
            .iter()
            .filter(|subject| subject.is_first_of_kind);
        let kinds = Kinds::new(firsts.map(|subject| GroupKind::of(&subject.node)).collect());
        for (choice, finding) in key_mismatch::detect(overrides, &kinds) {
            self.choices[choice].findings.push(finding);
        }
    }

    pub fn resource_count(&self) -> usize {
        self.subjects.len()
    }

    /// Where bundled scripts come from, if one is needed.
    pub fn catalog(&self) -> Option<&str> {
        self.catalog.as_deref()
    }

    /// The check chosen for the resource at `index`.
    pub fn check(&self, index: usize) -> Option<&Check> {
        self.choices[self.subjects.get(index)?.choice]
            .check
            .as_ref()
    }

    /// Assesses the resource at `index`, which must be below [`Self::resource_count`].
    pub fn assess(&self, index: usize, ration: &Ration) -> Assessment {
        let mut assessment = self.verdict(index, ration);
        if self.what_if.is_some() {
            crate::what_if::add_to(&mut assessment.resource, self.judge(index));
        }
        assessment
    }

    pub(crate) fn verdict(&self, index: usize, ration: &Ration) -> Assessment {
        let subject = &self.subjects[index];
        let choice = &self.choices[subject.choice];
        let reruns = order_dependent::reruns_each(self.subjects.len());
        let mut assessment = assess(
            &subject.node,
            subject.text,
            choice,
            self.now,
            reruns,
            ration,
        );
        if subject.is_first_of_kind {
            assessment.add(&choice.findings);
        }
        for finding in &mut assessment.findings {
            finding.resource = Some(index);
        }
        assessment
    }

    /// The judge of the resource at `index`, or why there is none.
    pub(crate) fn find_judge(&self, index: usize) -> Result<Judge<'_>, String> {
        match self.resource_count() {
            count if index < count => Ok(self.judge(index)),
            count => Err(judge::absent(index, count, &self.findings).message),
        }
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
            parts: self.parts,
            ..Report::default()
        };
        for mut assessment in assessments {
            report.resources.push(assessment.resource);
            report.findings.append(&mut assessment.findings);
        }
        repeats::merge(&mut report);
        if !report.resources.is_empty() {
            let nodes = self.subjects.iter().map(|subject| &subject.node);
            report.application = Some(application::roll_up(nodes, &report.resources));
        }
        report
    }

    /// Assesses the resources one after another.
    pub fn run(self) -> Report {
        self.run_with(Self::assess, &mut Ration::default())
    }

    pub(crate) fn run_with(
        self,
        assess: fn(&Self, usize, &Ration) -> Assessment,
        ration: &mut Ration,
    ) -> Report {
        let assessments = (0..self.resource_count()).map(|index| {
            let assessment = assess(&self, index, ration);
            ration.record(&assessment.spending);
            assessment
        });
        let assessments = assessments.collect();
        self.assemble(assessments)
    }
}
