//! Gives one resource its verdict.

use healthtrace_input::Node;
use healthtrace_report::{Field, Finding, Origin, Outcome, Place, Resource, Span, Status};

use crate::builtin::{Refusal, RefusalKind};
use crate::choose::{Action, Choice};
use crate::diagnose::{Ran, diagnose};
use crate::findings::mistyped_field;
use crate::manifest::{self, GroupKind};
use crate::plan::Assessment;
use crate::ration::{Ration, Spending};
use crate::run::{Run, Script};
use crate::text::Text;
use crate::{application, rivals};

/// `reruns` is how many more runs the search for findings may take.
pub fn assess(
    node: &Node,
    text: Text,
    choice: &Choice,
    now: i64,
    reruns: usize,
    ration: &Ration,
) -> Assessment {
    let mut assessment = Assessment::named(node, text);
    assessment.resource.check.clone_from(&choice.check);
    let options = choice.options(now);
    let (mut ran, mut spending) = (None, Spending::default());
    let mut run = |script, object: Node| {
        let mut run = Script::run_rationed(script, &object, options, ration, &mut spending);
        ran = Some(Ran {
            script,
            object,
            options,
            returned: run.returned.take(),
            fuel_used: run.fuel_used,
            reruns,
            choice,
        });
        run
    };
    match &choice.action {
        Action::Run(script) | Action::RunBuiltIn(_, script) => match choice.view(node) {
            Ok(object) => assessment.take(run(script, object)),
            Err(refusal) => assessment.not_admitted(refusal, text),
        },
        Action::PendingDeletion => assessment.pending_deletion(node),
        Action::Refuse(reason) => {
            let why = "No check can run with this configuration.";
            assessment.fail(reason.clone(), why.to_owned());
        }
        Action::Unavailable => {
            assessment.resource.outcome = Outcome::Unavailable;
            assessment.resource.why =
                "Argo CD bundles a script for this kind, and it is not loaded.".to_owned();
        }
        Action::NoCheck => {
            let key = GroupKind::of(node).key();
            assessment.resource.why =
                format!("No script is configured for {key}, and Argo CD has no check of its own.");
        }
    }
    let resource = &mut assessment.resource;
    resource.sync = application::sync_step(node, resource);
    resource.candidates =
        rivals::candidates(&choice.rivals, node, resource, now, ration, &mut spending);
    let found = diagnose(node, text, resource, ran.as_ref());
    assessment.findings.extend(found);
    assessment.spending = spending;
    assessment.name_files(text);
    assessment
}

impl Assessment {
    /// What `run` made of `node`, with no check named and no search for findings.
    pub(crate) fn of_run(node: &Node, text: Text, run: Run) -> Self {
        let mut assessment = Self::named(node, text);
        assessment.take(run);
        assessment.resource.sync = application::sync_step(node, &assessment.resource);
        assessment
    }

    fn named(node: &Node, text: Text) -> Self {
        let field = |path| manifest::text(node, path).to_owned();
        let resource = Resource {
            api_version: field(&["apiVersion"]),
            kind: field(&["kind"]),
            namespace: field(&["metadata", "namespace"]),
            name: field(&["metadata", "name"]),
            location: text.node(node),
            ..Resource::default()
        };
        Self {
            resource,
            ..Self::default()
        }
    }

    fn take(&mut self, run: Run) {
        let resource = &mut self.resource;
        resource.outcome = run.verdict.outcome;
        resource.status = Some(run.verdict.status);
        resource.message = Some(run.verdict.message);
        resource.why = run.why;
        resource.path = run.path;
        resource.fields = run.fields;
        resource.lines = run.lines;
        self.findings = run.findings;
        self.branches = run.branches;
    }

    /// Adds findings about the resource's kind, whose locations in inputs are complete.
    pub(crate) fn add(&mut self, findings: &[Finding]) {
        let first = self.findings.len();
        self.findings.extend_from_slice(findings);
        let file = self.script_file().unwrap_or_default();
        let added = self.findings[first..].iter_mut();
        for location in added.flat_map(|found| &mut found.locations) {
            if location.place == Place::Script && location.file.is_empty() {
                location.file.clone_from(&file);
            }
        }
    }

    /// The name of the check's script, if it is a file of its own.
    fn script_file(&self) -> Option<String> {
        let check = self.resource.check.as_ref()?;
        let location = check.location.as_ref()?;
        (check.origin == Origin::Script && location.place == Place::Script)
            .then(|| location.file.clone())
    }

    /// A run knows its script and its resource, but not the files that they came from.
    fn name_files(&mut self, text: Text) {
        let script_file = self.script_file();
        for location in self
            .findings
            .iter_mut()
            .flat_map(|found| &mut found.locations)
        {
            match (location.place, &script_file) {
                (Place::Input, _) => location.file.clone_from(&text.source.name),
                (Place::Script, Some(file)) => location.file.clone_from(file),
                _ => {}
            }
        }
    }

    fn fail(&mut self, message: String, why: String) {
        self.resource.outcome = Outcome::Error;
        self.resource.status = Some(Status::Unknown);
        self.resource.message = Some(message);
        self.resource.why = why;
    }

    fn not_admitted(&mut self, refusal: Refusal, text: Text) {
        if refusal.kind == RefusalKind::Mistyped {
            self.findings.push(mistyped_field::finding(&refusal, text));
        }
        let (field, line, expected) = (&refusal.field, refusal.line, &refusal.expected);
        let why =
            format!("Argo CD's check cannot start unless {field} (line {line}) is {expected}.");
        self.fail(refusal.message, why);
    }

    fn pending_deletion(&mut self, node: &Node) {
        let resource = &mut self.resource;
        resource.outcome = Outcome::Assessed;
        resource.status = Some(Status::Progressing);
        resource.message = Some("Pending deletion".to_owned());
        resource.why = "metadata.deletionTimestamp is set, so Argo CD runs no check.".to_owned();
        let timestamp = node
            .get("metadata")
            .and_then(|map| map.entry("deletionTimestamp"));
        resource.fields.extend(timestamp.map(|entry| Field {
            path: "metadata.deletionTimestamp".to_owned(),
            line: entry.key_line,
            span: Span {
                start: entry.key_span.start,
                end: entry.node.span.end.max(entry.key_span.end),
            },
            value: format!("\"{}\"", entry.node.as_str().unwrap_or_default()),
            missing: false,
            decided: true,
        }));
    }
}
