//! Looks over one assessed resource for everything worth saying about it.

mod conditions;

use healthtrace_input::{Entry, Node, Value};
use healthtrace_lua::Returned;
use healthtrace_report::{
    FieldRef, Finding, Location, Origin, Outcome, Resource, Severity, Span, Status, Step, StepKind,
};

pub use self::conditions::Condition;
use crate::analysis::{Facts, in_script};
use crate::choose::Choice;

use crate::findings::{
    degraded_in_progress, hook_resource, invalid_status, needs_open_libs, nil_field, no_return,
    no_status, non_string_message, not_health, order_dependent, pending_deletion, stale_generation,
    undefined_name, unquoted_boolean, unread_failing_condition,
};
use crate::run::{Options, Script, Verdict};
use crate::text::Text;

/// What a rerun may cost beyond twice the first run.
const SPARE_FUEL: u64 = 200_000;

/// A resource and its verdict.
pub struct Case<'a> {
    pub node: &'a Node,
    pub text: Text<'a>,
    pub resource: &'a Resource,
    pub conditions: Vec<Condition<'a>>,
    /// Absent when no script ran.
    pub ran: Option<&'a Ran<'a>>,
}

/// What the report does not keep of a run, and what it takes to run again.
pub struct Ran<'a> {
    pub script: &'a Script,
    /// The resource as the script saw it.
    pub object: Node,
    pub options: Options,
    pub returned: Option<Returned>,
    pub fuel_used: u64,
    /// How many reruns the resource may have.
    pub reruns: usize,
    pub choice: &'a Choice,
}

pub fn diagnose(node: &Node, text: Text, resource: &Resource, ran: Option<&Ran>) -> Vec<Finding> {
    let case = &Case {
        node,
        text,
        resource,
        conditions: conditions::of(node),
        ran,
    };
    // A missing library is nil too, so the first explanation of a failure is the only one.
    let failure = needs_open_libs::detect(case)
        .or_else(|| undefined_name::detect(case))
        .or_else(|| nil_field::detect(case));
    let detectors = [
        pending_deletion::detect,
        no_return::detect,
        invalid_status::detect,
        non_string_message::detect,
        degraded_in_progress::detect,
        unread_failing_condition::detect,
        stale_generation::detect,
        order_dependent::detect,
        unquoted_boolean::detect,
        no_status::detect,
        hook_resource::detect,
        not_health::detect,
    ];
    let others = detectors.iter().filter_map(|detect| detect(case));
    failure.into_iter().chain(others).collect()
}

impl Case<'_> {
    pub fn is(&self, status: Status) -> bool {
        self.resource.status == Some(status)
    }

    pub fn origin(&self) -> Option<Origin> {
        self.resource.check.as_ref().map(|check| check.origin)
    }

    /// Whether the check comes with Argo CD, so that the user cannot simply edit it.
    pub fn has_own_check(&self) -> bool {
        matches!(self.origin(), Some(Origin::Bundled | Origin::BuiltIn))
    }

    /// Argo CD's own checks have been reviewed, so doubts about them are only information.
    pub fn unless_own_check(&self, severity: Severity) -> Severity {
        if self.has_own_check() {
            Severity::Info
        } else {
            severity
        }
    }

    /// `advice` on what a script should do, fitted to whose script it is.
    pub fn advise(&self, advice: &str) -> String {
        match self.has_own_check() {
            true => format!("{advice} Argo CD's own check can be replaced with one in argocd-cm."),
            false => advice.to_owned(),
        }
    }

    /// The step at which a script that compiled raised an error.
    pub fn failure(&self) -> Option<&Step> {
        self.ran?.script.tree()?;
        let last = self.resource.path.last()?;
        let is_raised = last
            .label
            .as_ref()
            .is_some_and(|text| !text.starts_with("stopped at"));
        (self.resource.outcome == Outcome::Error && last.kind == StepKind::Error && is_raised)
            .then_some(last)
    }

    /// The step that last wrote the result's `status` or `message`, or else the return.
    pub fn setter(&self, key: &str) -> Option<&Step> {
        let sets =
            |step: &&Step| step.kind == StepKind::Assignment && step.label.as_deref() == Some(key);
        let path = &self.resource.path;
        path.iter().rfind(sets).or(path.last())
    }

    pub fn at_step(&self, step: &Step) -> Location {
        in_script(step.line, step.span)
    }

    pub fn at_entry(&self, entry: &Entry) -> Location {
        let span = Span {
            end: entry.key_span.end.max(entry.node.span.end),
            ..entry.key_span
        };
        self.text.at(span, entry.key_line)
    }

    pub fn at_field(&self, wanted: &FieldRef) -> Option<Location> {
        let mut fields = self.resource.fields.iter();
        let field = fields.find(|field| field.path == wanted.path)?;
        Some(self.text.at(field.span, field.line))
    }

    /// `step`, then the field that its value came from.
    pub fn step_and_source(&self, step: &Step) -> Vec<Location> {
        let field = step.operands.first().and_then(|value| value.field.as_ref());
        let source = field.and_then(|field| self.at_field(field));
        [self.at_step(step)].into_iter().chain(source).collect()
    }
}

impl Ran<'_> {
    /// `None` if the script does not compile.
    pub fn facts(&self) -> Option<&Facts> {
        let tree = self.script.tree()?;
        Some(self.choice.facts.get_or_init(|| Facts::of(tree)))
    }

    /// The status with `items` for `status.conditions`.
    pub fn rerun_with_conditions(&self, items: Vec<Node>) -> Option<Status> {
        let status = with(
            self.object.get("status")?,
            "conditions",
            Value::List(items.into()),
        );
        let object = with(&self.object, "status", status.value);
        Some(self.rerun(&object, self.options)?.status)
    }

    /// `None` if it takes much longer than the first run did.
    pub fn rerun(&self, object: &Node, options: Options) -> Option<Verdict> {
        let fuel = (2 * self.fuel_used + SPARE_FUEL).min(healthtrace_lua::limits::FUEL);
        let verdict = self.script.verdict(object, options, fuel);
        let is_cut_off = verdict.outcome == Outcome::Error
            && (verdict.message.ends_with("context deadline exceeded")
                || verdict.message.starts_with("No verdict"));
        (!is_cut_off).then_some(verdict)
    }
}

/// A copy of `map` with another value under `key`.
pub fn with(map: &Node, key: &str, value: Value) -> Node {
    let mut entries: Vec<Entry> = map.entries().to_vec();
    if let Some(entry) = entries.iter_mut().find(|entry| &*entry.key == key) {
        entry.node.value = value;
    }
    Node {
        value: Value::Map(entries.into()),
        ..*map
    }
}
