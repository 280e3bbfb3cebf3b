//! Runs a resource's check on the other states that the resource passes through.

mod derive;
mod judge;
mod mentions;
mod rewrite;

use std::collections::BTreeSet;

use healthtrace_input::{Node, Value};
use healthtrace_lua::limits::FUEL;
use healthtrace_lua::syntax::ast;
use healthtrace_report::{Finding, Operation, Request, StateRow, StateTable, UnreachedBranch};

use self::derive::{Kind, States};
use self::judge::Judge;
pub(crate) use self::judge::fuel_for_rerun;
use self::mentions::Mentions;
use crate::catalog::Catalog;
use crate::findings::{Detail, too_large};
use crate::limits::MIB;
use crate::subject::Subject;
use crate::{conditions, manifest, patch, run};

/// Kubernetes stores no larger object.
const RESOURCE_BYTES: usize = 3 * MIB;
const MAX_ROWS: usize = 150;
/// For all the YAML and the paths of one table, kept or not.
const TABLE_BYTES: usize = 12 * MIB;
const BYTES_PER_STEP: usize = 300;
/// How many states are tried only to see whether they take a new branch.
const MAX_PROBES: usize = 200;

/// The table of states for the request's resource at `index`.
pub fn states(
    request: &Request,
    catalog: &dyn Catalog,
    index: usize,
) -> Result<StateTable, Finding> {
    table(&Subject::pick(request, catalog, index)?, request.now)
}

pub(crate) fn table(subject: &Subject, now: i64) -> Result<StateTable, Finding> {
    let (check, script) = subject.script()?;
    let mut room = RESOURCE_BYTES;
    if fits(&subject.node, 0, &mut room).is_none() {
        let limit = RESOURCE_BYTES / MIB;
        let message = format!("The resource is over {limit} MiB, the limit for a table of states.");
        let hint = "Cut it down to the fields that the script reads.";
        return Err(too_large::RULE.finding(message).hint(hint));
    }
    let tree = script.tree();
    let mentions = tree.map(Mentions::of).unwrap_or_default();
    let mut table = Table {
        judge: Judge::new(subject, check, now),
        unreached: tree.map(branches).unwrap_or_default(),
        rows: Vec::new(),
        omitted: 0,
        bytes: 0,
        probes: 0,
    };

    table.add("As given".into(), &subject.node, &[], Kind::Ordinary);
    let mut base = subject.node.clone();
    if manifest::is_pending_deletion(&base) {
        base = patch::apply(&base, &[Operation::remove("/metadata/deletionTimestamp")]);
        table.add("Not being deleted".into(), &base, &[], Kind::Ordinary);
    }
    let reversed = rewrite::reversed(&base);
    if reversed != base {
        table.add(
            "Conditions reordered".into(),
            &reversed,
            &[],
            Kind::Ordinary,
        );
    }
    let settled = rewrite::settled(&base);
    let is_unsettled = patch::write::flow(&settled) != patch::write::flow(&base);
    if is_unsettled && !conditions::lists(&base).is_empty() {
        table.add("Settled".into(), &settled, &[], Kind::Ordinary);
    }
    let states = States::of(&base, &mentions);
    table.omitted += states.omitted;
    for state in states.found {
        table.add(state.label, &base, &state.patch, state.kind);
    }
    // One trouble in the resource can hide every other from the script.
    if is_unsettled && !table.unreached.is_empty() {
        for state in States::of(&settled, &mentions).found {
            let label = format!("Settled, then {}", state.label);
            table.add(label, &settled, &state.patch, Kind::Probe);
        }
    }

    let source = check.source.as_deref().unwrap_or_default();
    let branch = |(start, end, result, line)| {
        let span = healthtrace_report::Span { start, end };
        let text = run::source_on_one_line(source, span);
        UnreachedBranch {
            line,
            span,
            text,
            result,
        }
    };
    Ok(StateTable {
        check: check.clone(),
        rows: table.rows,
        unreached: table.unreached.into_iter().map(branch).collect(),
        omitted: table.omitted,
    })
}

/// The start and end of a test, the result that leads into the branch, and the line.
type Branch = (u32, u32, bool, u32);

struct Table<'a> {
    judge: Judge<'a>,
    unreached: BTreeSet<Branch>,
    rows: Vec<StateRow>,
    omitted: usize,
    bytes: usize,
    probes: usize,
}

impl Table<'_> {
    fn add(&mut self, label: String, base: &Node, changes: &[Operation], kind: Kind) {
        let is_probe = kind == Kind::Probe;
        if is_probe && (self.unreached.is_empty() || self.probes == MAX_PROBES) {
            return;
        }
        if self.rows.len() == MAX_ROWS || self.bytes > TABLE_BYTES || self.judge.fuel_used >= FUEL {
            self.omitted += usize::from(!is_probe);
            return;
        }
        self.probes += usize::from(is_probe);
        let yaml = patch::write::yaml(&patch::apply(base, changes));
        self.bytes += yaml.len();
        let Some((mut row, branches)) = self.judge.row(yaml, kind) else {
            self.omitted += usize::from(!is_probe);
            return;
        };
        self.bytes += (row.resource.path.len() + branches.len()) * BYTES_PER_STEP;
        let before = self.unreached.len();
        for branch in branches {
            let (start, end) = (branch.span.start, branch.span.end);
            for (times, result) in [(branch.times_true, true), (branch.times_false, false)] {
                if times > 0 {
                    self.unreached.remove(&(start, end, result, branch.line));
                }
            }
        }
        if !is_probe || self.unreached.len() < before {
            row.label = self.unique(label);
            self.rows.push(row);
        }
    }

    fn unique(&self, label: String) -> String {
        let (mut unique, mut count) = (label.clone(), 1);
        while self.rows.iter().any(|row| row.label == unique) {
            count += 1;
            unique = format!("{label} ({count})");
        }
        unique
    }
}

/// The body of each `if` and `elseif`, and each `else`.
fn branches(script: &ast::Script) -> BTreeSet<Branch> {
    let mut branches = BTreeSet::new();
    ast::walk(&script.main.body, &mut |node| {
        if let ast::Node::Statement(statement) = node
            && let ast::StatementKind::If { arms, otherwise } = &statement.kind
        {
            let mut add = |arm: &ast::Arm, result| {
                branches.insert((arm.test.span.start, arm.test.span.end, result, arm.line));
            };
            arms.iter().for_each(|arm| add(arm, true));
            if let (Some(last), Some(_)) = (arms.last(), otherwise) {
                add(last, false);
            }
        }
    });
    branches
}

/// Takes about the size of `node` as YAML from `room`. Aliases can make that far more than its text.
fn fits(node: &Node, depth: usize, room: &mut usize) -> Option<()> {
    let text = match &node.value {
        Value::String(text) if text.len() <= *room => {
            text.len() + 2 * depth * text.bytes().filter(|byte| *byte == b'\n').count()
        }
        Value::String(_) => return None,
        _ => 0,
    };
    *room = room.checked_sub(text + 2 * depth + 4)?;
    for item in node.items() {
        fits(item, depth + 1, room)?;
    }
    for entry in node.entries() {
        *room = room.checked_sub(entry.key.len())?;
        fits(&entry.node, depth + 1, room)?;
    }
    Some(())
}
