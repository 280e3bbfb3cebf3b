//! Cuts a resource down to what its verdict and its path need.

mod privacy;
mod reads;

use healthtrace_input::{Node, Value};
use healthtrace_lua::limits::FUEL;
use healthtrace_lua::syntax::Span;
use healthtrace_lua::trace::StepKind;
use healthtrace_report::{Op, Reproduction, Request};

use self::privacy::{PLACEHOLDER, is_state, without_secrets};
use crate::choose::Action;
use crate::judge::Judge;
use crate::manifest::{GroupKind, is_pending_deletion};
use crate::patch::{self, Edit, Segment, write};
use crate::run::{Order, Verdict};
use crate::{Catalog, Plan};

/// For all runs together, as `Probe::work` counts. What is left when it runs out stays.
const MAX_WORK: u64 = 60_000_000;
const WORK_PER_NODE: u64 = 4;

/// The least of the resource at `index` that keeps its status, message and path, with free text
/// replaced wherever its wording makes no difference.
pub fn minimize(
    request: &Request,
    catalog: &dyn Catalog,
    index: usize,
) -> Result<Reproduction, String> {
    Plan::prepare(request, catalog).minimize(index)
}

/// The fields that the check read from the resource at `index`, with their values. Where those
/// alone give another verdict or path, whatever else is needed too.
pub fn fields_read(
    request: &Request,
    catalog: &dyn Catalog,
    index: usize,
) -> Result<Reproduction, String> {
    reproduce(&Plan::prepare(request, catalog), index, false)
}

impl Plan<'_> {
    /// Like [`minimize`], without reading the request again for each resource.
    pub fn minimize(&self, index: usize) -> Result<Reproduction, String> {
        reproduce(self, index, true)
    }
}

fn reproduce(plan: &Plan, index: usize, is_thorough: bool) -> Result<Reproduction, String> {
    let judge = plan.find_judge(index)?;
    match &judge.choice.action {
        Action::Refuse(reason) => return Err(reason.clone()),
        Action::Unavailable => {
            let key = GroupKind::of(judge.resource).key();
            return Err(format!(
                "Argo CD's script for {key} is not loaded, so there is no verdict to keep."
            ));
        }
        _ => {}
    }
    let mut cutter = Cutter {
        judge,
        resource: without_secrets(judge.resource),
        wanted: Course::Unchecked,
        work: 0,
    };
    let original = cutter.course(judge.resource);
    cutter.wanted = cutter.course(&cutter.resource.clone());
    cutter.work = 0;

    let read = reads::only_read(judge, &cutter.resource);
    let is_enough = cutter.adopt(Some(read));
    if is_thorough || !is_enough {
        // Removing one field can free another that was needed before.
        while cutter.cut_within(&mut Vec::new()) {}
    }
    if is_thorough {
        cutter.blur_within(&mut Vec::new());
    }
    cutter.name();

    let source = judge.choice.check.as_ref();
    let source = source.and_then(|check| check.source.as_deref());
    let sensitive = privacy::sensitive(&cutter.resource, source.unwrap_or_default());
    Ok(Reproduction {
        yaml: write::yaml(&cutter.resource),
        same_verdict: cutter.wanted == original,
        sensitive,
    })
}

/// What has to stay the same.
#[derive(PartialEq)]
enum Course {
    Unchecked,
    PendingDeletion,
    Refused(String),
    Ran(Verdict, Vec<(StepKind, Span)>),
}

struct Cutter<'a> {
    judge: Judge<'a>,
    resource: Node,
    wanted: Course,
    work: u64,
}

impl Cutter<'_> {
    fn course(&mut self, resource: &Node) -> Course {
        self.work += WORK_PER_NODE * patch::size(resource);
        if is_pending_deletion(resource) {
            return Course::PendingDeletion;
        }
        let view = match self.judge.choice.view(resource) {
            Ok(view) => view,
            Err(refusal) => return Course::Refused(refusal.message),
        };
        let script = self.judge.choice.script();
        let Some(probe) = script
            .and_then(|script| script.probe(&view, Order::Sorted, self.judge.options(), FUEL))
        else {
            return Course::Unchecked;
        };
        self.work += probe.work;
        let steps = probe.trace.steps.into_iter();
        Course::Ran(
            probe.verdict,
            steps.map(|step| (step.kind, step.span)).collect(),
        )
    }

    fn adopt(&mut self, changed: Option<Node>) -> bool {
        let changed = changed.filter(|changed| self.course(changed) == self.wanted);
        changed.map(|changed| self.resource = changed).is_some()
    }

    fn attempt(&mut self, op: Op, path: &[Segment], value: Value) -> bool {
        let edit = Edit::new(op, path.to_vec(), patch::node(value));
        self.work < MAX_WORK && self.adopt(edit.applied(&self.resource))
    }

    fn children(&self, path: &[Segment]) -> Vec<Segment> {
        let node = Segment::follow(path, &self.resource);
        let children = node.map(Segment::children).unwrap_or_default();
        children.into_iter().map(|(segment, _)| segment).collect()
    }

    /// Whether anything below `path` could be removed.
    fn cut_within(&mut self, path: &mut Vec<Segment>) -> bool {
        let mut has_cut = false;
        // From the end, so that a removal moves no item that is still to be tried.
        for segment in self.children(path).into_iter().rev() {
            if self.work >= MAX_WORK {
                return false;
            }
            path.push(segment);
            if !reads::chooses_the_check(path) {
                // A list item is easier to recognise with its type, and that gives nothing away.
                let text = Segment::follow(path, &self.resource).and_then(Node::as_str);
                let is_label = path[path.len() - 1].name() == "type"
                    && matches!(path[..], [.., Segment::Index(_), _])
                    && text.is_some_and(|text| is_state(path, text));
                has_cut |= !is_label && self.attempt(Op::Remove, path, Value::Null)
                    || self.cut_within(path);
            }
            path.pop();
        }
        has_cut
    }

    fn blur_within(&mut self, path: &mut Vec<Segment>) {
        for segment in self.children(path) {
            if self.work >= MAX_WORK {
                return;
            }
            path.push(segment);
            let text = Segment::follow(path, &self.resource).and_then(Node::as_str);
            match text {
                Some(text) if is_state(path, text) => {}
                Some(_) => {
                    _ = PLACEHOLDER
                        .iter()
                        .any(|text| self.attempt(Op::Replace, path, Value::String((*text).into())))
                }
                None => self.blur_within(path),
            }
            path.pop();
        }
    }

    /// Other tools expect a name, so the resource gets one where that changes nothing.
    fn name(&mut self) {
        if self.resource.at(&["metadata", "name"]).is_some() {
            return;
        }
        let name = patch::node(Value::String(PLACEHOLDER[0].into()));
        let mut entries = self.resource.entries().to_vec();
        let mut metadata = vec![patch::entry("name", name)];
        if let Some(at) = entries.iter().position(|entry| &*entry.key == "metadata") {
            let others = entries.remove(at).node;
            let others = others.entries().iter();
            metadata.extend(others.filter(|entry| &*entry.key != "name").cloned());
        }
        let kind = entries.iter().position(|entry| &*entry.key == "kind");
        let metadata = patch::entry("metadata", patch::node(Value::Map(metadata.into())));
        entries.insert(kind.map_or(0, |at| at + 1), metadata);
        self.adopt(Some(patch::node(Value::Map(entries.into()))));
    }
}
