//! A best-first search over changed resources. Cheap changes come first, and so do further changes
//! to a resource that made the script do something new.

use std::collections::{BTreeMap, BTreeSet};

use healthtrace_input::Node;
use healthtrace_report::{Op, Status, Suggestion, WhatIf};

use super::describe::describe;
use super::moves::{Move, moves};
use super::vocabulary::Vocabulary;
use super::{cost, novelty, obstacles};
use crate::judge::Judge;
use crate::manifest::is_pending_deletion;
use crate::patch::{self, Edit, Segment};
use crate::run::{Order, Probe, Script};

const MAX_RUNS: u32 = 4_000;
/// For all runs together, as [`Probe::work`] counts.
const MAX_WORK: u64 = 12_000_000;
/// How many runs in a row may show nothing new.
const PATIENCE: u32 = 800;
const FUEL_PER_RUN: u64 = 1_000_000;
const WORK_PER_MOVE: u64 = 20;
/// Once every status has a way, the runs that may look for better ones, for each unit of cost.
const POLISHING_RUNS: u32 = 10;

/// Delays, on the scale of [`cost`].
const NOTHING_NEW: u32 = 40;
const NOT_DECISIVE: u32 = 6;
const PER_FAILURE: u32 = 8;

/// With `enough`, the search ends at its first way to that status.
pub fn search(judge: Judge, enough: Option<Status>) -> WhatIf {
    let Some((script, tree)) = judge.choice.script().and_then(|s| Some((s, s.tree()?))) else {
        return WhatIf::default();
    };
    let mut search = Search {
        judge,
        script,
        vocabulary: Vocabulary::of(tree),
        current: None,
        states: Vec::new(),
        queue: BTreeMap::new(),
        queued: 0,
        seen: novelty::Seen::default(),
        failures: BTreeMap::new(),
        found: BTreeMap::new(),
        runs: 0,
        last_news: 0,
        work: 0,
    };
    search.start();
    search.explore(enough);
    let mut missed: BTreeSet<Status> = search.vocabulary.statuses;
    missed.retain(|status| Some(*status) != search.current && !search.found.contains_key(status));
    WhatIf {
        suggestions: search.found.into_values().map(|way| way.1).collect(),
        not_found: missed.into_iter().collect(),
    }
}

struct Search<'a> {
    judge: Judge<'a>,
    script: &'a Script,
    vocabulary: Vocabulary<'a>,
    current: Option<Status>,
    states: Vec<State>,
    /// By priority, then by arrival: a state, with a move to try or else to find moves for.
    queue: BTreeMap<(u32, u32), (usize, Option<Move>)>,
    queued: u32,
    seen: novelty::Seen,
    /// How often each edit has changed nothing.
    failures: BTreeMap<u64, u32>,
    /// The cheapest way so far to each status, with its cost.
    found: BTreeMap<Status, (u32, Suggestion)>,
    runs: u32,
    /// The latest run that showed something new.
    last_news: u32,
    work: u64,
}

struct State {
    resource: Node,
    /// The sum over the moves that led here.
    doubt: u32,
    priority: u32,
    course: u64,
}

impl Search<'_> {
    fn start(&mut self) {
        let resource = self.judge.resource;
        self.current = match self.view(resource) {
            Some(view) => self
                .probe(&view, Order::Sorted)
                .map(|probe| probe.verdict.status),
            None if is_pending_deletion(resource) => Some(Status::Progressing),
            None => Some(Status::Unknown),
        };
        self.visit(obstacles::cleared(self.judge), 0);
    }

    fn explore(&mut self, enough: Option<Status>) {
        let mut last_run = MAX_RUNS;
        while let Some(((priority, _), (state, step))) = self.queue.pop_first() {
            if let Some(dearest) = self.dearest_if_complete() {
                last_run = last_run.min(self.runs + POLISHING_RUNS * dearest);
                if priority >= dearest {
                    return;
                }
            }
            let is_spent =
                self.runs >= last_run.min(self.last_news + PATIENCE) || self.work >= MAX_WORK;
            if is_spent || enough.is_some_and(|status| self.found.contains_key(&status)) {
                return;
            }
            match step {
                None => self.expand(state),
                Some(step) => self.try_move(state, &step),
            }
        }
    }

    /// The cost of the dearest way, once every status has one.
    fn dearest_if_complete(&self) -> Option<u32> {
        let mut wanted = self.vocabulary.statuses.iter();
        let is_complete =
            wanted.all(|status| Some(*status) == self.current || self.found.contains_key(status));
        let dearest = self.found.values().map(|way| way.0).max();
        // A script can also pass on a status from the resource, without naming it.
        dearest.filter(|_| is_complete).map(|cost| cost.max(20))
    }

    fn expand(&mut self, index: usize) {
        let State {
            resource, priority, ..
        } = &self.states[index];
        let (resource, priority) = (resource.clone(), *priority);
        let Ok(view) = self.judge.choice.view(&resource) else {
            return;
        };
        let Some(probe) = self.probe(&view, Order::Sorted) else {
            return;
        };
        let mut steps = moves(&probe, &resource, &self.vocabulary, self.judge.now);
        // In another order the script may read entries that this run never reached.
        if probe.trace.depends_on_map_order
            && let Some(other) = self.probe(&view, Order::Reversed)
        {
            steps.extend(moves(&other, &resource, &self.vocabulary, self.judge.now));
        }
        for step in steps {
            let failures = self.failures.get(&novelty::of_edit(&step.edit));
            let delay = PER_FAILURE * failures.unwrap_or(&0)
                + NOT_DECISIVE * u32::from(!step.is_decisive)
                + step.doubt * 2;
            self.work += WORK_PER_MOVE;
            let price = cost::of(&step.edit, &resource);
            self.enqueue(priority + price / 2 + delay, index, Some(step));
        }
    }

    fn try_move(&mut self, index: usize, step: &Move) {
        let state = &self.states[index];
        let before = state.course;
        let Some(changed) = step.edit.applied(&state.resource) else {
            return;
        };
        let after = self.visit(changed, state.doubt + step.doubt);
        if after.is_none_or(|after| after == before) {
            let failures = self.failures.entry(novelty::of_edit(&step.edit));
            *failures.or_default() += 1;
        }
    }

    /// Runs the check on `resource`, keeps what is new about it, and gives its course.
    fn visit(&mut self, resource: Node, doubt: u32) -> Option<u64> {
        let view = self.view(&resource)?;
        let probe = self.probe(&view, Order::Sorted)?;
        let edits = patch::diff(self.judge.resource, &resource);
        let cost = cost::of_all(&edits, self.judge.resource) + doubt;
        let (course, is_new) = self.seen.note(&probe);
        if is_new {
            self.last_news = self.runs;
        }
        if self.seen.is_cheapest(course, cost) {
            let priority = cost / 2 + NOTHING_NEW * u32::from(!is_new);
            self.enqueue(priority, self.states.len(), None);
            self.states.push(State {
                resource,
                doubt,
                priority,
                course,
            });
        }
        if let Some(status) = probe.named.filter(|status| Some(*status) != self.current)
            && self.found.get(&status).is_none_or(|way| cost < way.0)
        {
            self.accept(status, edits, doubt);
        }
        Some(course)
    }

    /// Records a way to `status`, if the patch that will be shown proves to be one.
    fn accept(&mut self, status: Status, edits: Vec<Edit>, doubt: u32) -> Option<()> {
        let original = self.judge.resource;
        let edits = self.simplified(status, edits);
        let operations: Vec<_> = edits.iter().map(Edit::operation).collect();
        let message = self.message_if(status, &patch::apply(original, &operations))?;
        let suggestion = Suggestion {
            status,
            message,
            description: describe(&edits, original),
            patch: operations,
        };
        let cost = cost::of_all(&edits, original) + doubt;
        self.found.insert(status, (cost, suggestion));
        Some(())
    }

    /// `edits` without any edit, or any part of an added value, that `status` does not need.
    fn simplified(&mut self, status: Status, mut edits: Vec<Edit>) -> Vec<Edit> {
        'shorter: loop {
            for index in 0..edits.len() {
                let parts = parts_of(&edits[index].value);
                for part in [Vec::new()].into_iter().chain(parts) {
                    if self.work >= 2 * MAX_WORK {
                        return edits;
                    }
                    let mut fewer = edits.clone();
                    let cut = Edit::new(Op::Remove, part, Node::default());
                    match cut.applied(&edits[index].value) {
                        Some(smaller) => fewer[index].value = smaller,
                        None => drop(fewer.remove(index)),
                    }
                    let changed = fewer
                        .iter()
                        .try_fold(self.judge.resource.clone(), |resource, edit| {
                            edit.applied(&resource)
                        });
                    if changed.is_some_and(|changed| self.message_if(status, &changed).is_some()) {
                        edits = fewer;
                        continue 'shorter;
                    }
                }
            }
            return edits;
        }
    }

    /// The message, if Argo CD is sure to give `resource` this status.
    fn message_if(&mut self, status: Status, resource: &Node) -> Option<String> {
        let view = self.view(resource)?;
        let probe = self.probe(&view, Order::Sorted)?;
        if probe.named != Some(status) {
            return None;
        }
        let (script, options) = (self.script, self.judge.options());
        let is_sure = script.is_dependable(&probe, &view, options, &mut self.work);
        is_sure.then_some(probe.verdict.message)
    }

    /// Absent when Argo CD would not get as far as the script.
    fn view(&mut self, resource: &Node) -> Option<Node> {
        let view = self.judge.choice.view(resource).ok();
        let view = view.filter(|_| !is_pending_deletion(resource));
        if view.is_none() {
            // Refusing it took about as long as an average run.
            self.work += self.work / u64::from(self.runs.max(1));
            self.runs += 1;
        }
        view
    }

    fn probe<'n>(&mut self, view: &'n Node, order: Order) -> Option<Probe<'n>> {
        let probe = self
            .script
            .probe(view, order, self.judge.options(), FUEL_PER_RUN)?;
        self.runs += 1;
        self.work += probe.work;
        Some(probe)
    }

    fn enqueue(&mut self, priority: u32, state: usize, step: Option<Move>) {
        self.queued += 1;
        self.queue.insert((priority, self.queued), (state, step));
    }
}

/// The path of everything inside `value`, parents first.
fn parts_of(value: &Node) -> Vec<Vec<Segment>> {
    let mut parts = Vec::new();
    for (segment, child) in Segment::children(value) {
        // A condition keeps its status, needed or not: Kubernetes requires one.
        if segment.name() == "status" && value.get("type").is_some() {
            continue;
        }
        parts.push(vec![segment.clone()]);
        for mut inner in parts_of(child) {
            inner.insert(0, segment.clone());
            parts.push(inner);
        }
    }
    parts
}
