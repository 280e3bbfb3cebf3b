//! Runs one script on one resource, and puts its trace in the report's terms.

mod object;
mod path;
mod probe;
mod rationed;
mod show;
mod verdict;
mod why;

use std::sync::Arc;

use healthtrace_input::Node;
use healthtrace_lua::syntax::{CompileError, ast};
pub use healthtrace_lua::trace::Branch;
use healthtrace_lua::{self as lua, Ending, Returned, limits};
use healthtrace_report::{Field, Finding, Lines, Location, Place, Span, Step, StepKind};

use self::object::Object;
pub(crate) use self::object::{Order, field_path};
pub(crate) use self::probe::Probe;
pub use self::show::quoted;
pub(crate) use self::show::{shortened, source as source_on_one_line};
pub use self::verdict::Verdict;
use crate::findings::{interpreter_quirk, limit, lua_syntax, map_order, not_mirrored};
use crate::ration::{Ration, Spending};

/// What trying other orders of the resource's maps may cost, in fuel.
const REORDERING_BUDGET: u64 = 4_000_000;
const FUEL_PER_FIELD: u64 = 4;
const MAX_REORDERINGS: u64 = 8;

pub struct Script {
    source: Arc<str>,
    compiled: Result<lua::Script, Box<CompileError>>,
}

#[derive(Clone, Copy)]
pub struct Options {
    pub open_libs: bool,
    pub now: i64,
}

pub struct Run {
    pub verdict: Verdict,
    pub why: String,
    pub path: Vec<Step>,
    pub fields: Vec<Field>,
    pub lines: Lines,
    pub findings: Vec<Finding>,
    /// Absent when the script failed or was stopped.
    pub returned: Option<Returned>,
    /// Every `if` and `elseif` of the script, whether it ran or not.
    pub branches: Vec<Branch>,
    pub fuel_used: u64,
}

impl Script {
    /// A script that does not compile fails each time that it runs, as in Argo CD.
    pub fn compile(source: Arc<str>) -> Self {
        Self {
            compiled: lua::Script::compile(&source),
            source,
        }
    }

    /// Absent when the script does not compile.
    pub fn tree(&self) -> Option<&ast::Script> {
        self.compiled.as_ref().ok().map(lua::Script::tree)
    }

    /// The verdict alone, which is quicker than [`Self::run`]. Running out of `fuel` is an error.
    pub fn verdict(&self, resource: &Node, options: Options, fuel: u64) -> Verdict {
        let script = match &self.compiled {
            Ok(script) => script,
            Err(error) => return self.not_compiled(error).verdict,
        };
        let object = Object::new(resource, Order::Sorted);
        let run = script.run(&object.items, options.for_lua(false, fuel));
        let line = run.trace.steps.last().map_or(1, |step| step.line);
        Verdict::of(&run.ending, line)
    }

    /// The line and the text of every `if` and `elseif`, in the order of a run's branches.
    pub(crate) fn conditions(&self) -> Vec<(u32, String)> {
        let options = Options {
            open_libs: false,
            now: 0,
        }
        .for_lua(true, 0);
        let runs = self.compiled.iter().map(|script| script.run(&[], options));
        let text = |at| show::source(&self.source, span(&self.source, at));
        let branches = runs.flat_map(|run| run.trace.branches);
        branches.map(|it| (it.line, text(it.span))).collect()
    }

    pub fn run(&self, resource: &Node, options: Options) -> Run {
        let (ration, mut spending) = Default::default();
        self.run_rationed(resource, options, &ration, &mut spending)
    }

    pub(crate) fn run_rationed(
        &self,
        resource: &Node,
        options: Options,
        ration: &Ration,
        spending: &mut Spending,
    ) -> Run {
        let script = match &self.compiled {
            Ok(script) => script,
            Err(error) => return self.not_compiled(error),
        };
        let object = Object::new(resource, Order::Sorted);
        let fuel = ration.fuel(spending, &self.source);
        let run = script.run(&object.items, options.for_lua(true, fuel));
        if let Some(cut_off) = self.account(&run, fuel, spending) {
            return cut_off;
        }
        let lua::Run {
            ending,
            trace,
            fuel_used,
        } = run;
        let path = path::steps(&self.source, &object, &trace, &ending);
        let last = path
            .last()
            .map(|step| script_location(step.line, step.span))
            .unwrap_or_default();
        let verdict = Verdict::of(&ending, last.line);
        let fields = object.fields(&trace);

        let mut findings = Vec::new();
        if let Ending::Limit(reached) = ending {
            findings.push(limit::finding(reached, last));
        } else if trace.depends_on_map_order {
            let other = other_verdict(
                script,
                resource,
                options,
                &verdict,
                fuel_used + FUEL_PER_FIELD * object.items.len() as u64,
            );
            findings.extend(other.map(|other| map_order::finding(&verdict, &other, &path)));
        }
        for met in &trace.caveats {
            let word = if met.caveat.mirrored {
                interpreter_quirk::finding
            } else {
                not_mirrored::finding
            };
            findings.push(word(
                met.caveat,
                script_location(met.line, span(&self.source, met.span)),
            ));
        }
        let lines = Lines {
            taken: lines_of(&trace.branches, |branch| branch.times_true > 0),
            not_taken: lines_of(&trace.branches, |branch| branch.times_false > 0),
            unreached: trace.unreached_lines,
        };
        Run {
            why: why::sentence(&ending, &verdict, &path, &fields),
            verdict,
            path,
            fields,
            lines,
            findings,
            returned: match ending {
                Ending::Returned(returned) => Some(returned),
                _ => None,
            },
            branches: trace.branches,
            fuel_used,
        }
    }

    fn not_compiled(&self, error: &CompileError) -> Run {
        let (verdict, finding) = match error {
            CompileError::Syntax(error) => {
                let at = script_location(error.line, span(&self.source, error.span));
                (
                    Verdict::error(healthtrace_go::text::to_valid_utf8(&error.message)),
                    lua_syntax::finding(error, at),
                )
            }
            CompileError::Limit {
                limit: reached,
                line,
                span: at,
            } => {
                let at = script_location(*line, span(&self.source, *at));
                (
                    Verdict::of(&Ending::Limit(*reached), *line),
                    limit::finding(*reached, at),
                )
            }
        };
        self.without_path(verdict, finding)
    }

    /// A failure of which only the place is known: that of `finding`.
    fn without_path(&self, verdict: Verdict, finding: Finding) -> Run {
        let at = &finding.locations[0];
        let step = Step {
            label: Some(verdict.message.trim_end().to_owned()),
            decided: true,
            ..path::step(StepKind::Error, &self.source, at.line, at.span)
        };
        Run {
            verdict,
            why: finding.message.clone(),
            path: vec![step],
            fields: Vec::new(),
            lines: Lines::default(),
            findings: vec![finding],
            returned: None,
            branches: Vec::new(),
            fuel_used: 0,
        }
    }
}

impl Options {
    fn for_lua(self, traced: bool, fuel: u64) -> lua::Options {
        lua::Options {
            open_libs: self.open_libs,
            now: self.now,
            traced,
            fuel,
        }
    }
}

/// A verdict that Argo CD could also give, since it visits maps in random order. `cost` is that of
/// one run.
fn other_verdict(
    script: &lua::Script,
    resource: &Node,
    options: Options,
    given: &Verdict,
    cost: u64,
) -> Option<Verdict> {
    let tries = (REORDERING_BUDGET / cost.max(1)).clamp(1, MAX_REORDERINGS);
    let fuel = (2 * cost).clamp(REORDERING_BUDGET / tries, limits::FUEL);
    let orders = (0..tries as usize).map(|turn| {
        if turn == 0 {
            Order::Reversed
        } else {
            Order::Rotated(turn)
        }
    });
    let endings = orders.map(|order| {
        script
            .run(
                &Object::new(resource, order).items,
                options.for_lua(false, fuel),
            )
            .ending
    });
    let finished = endings.filter(|ending| !matches!(ending, Ending::Limit(_)));
    let others = finished
        .map(|ending| Verdict::of(&ending, 0))
        .filter(|other| other != given);
    // Another status matters more than another message.
    others.min_by_key(|other| other.status == given.status)
}

fn lines_of(branches: &[Branch], wanted: fn(&Branch) -> bool) -> Vec<u32> {
    let lines: std::collections::BTreeSet<u32> = branches
        .iter()
        .filter(|branch| wanted(branch))
        .map(|branch| branch.line)
        .collect();
    lines.into_iter().collect()
}

fn script_location(line: u32, span: Span) -> Location {
    Location {
        place: Place::Script,
        file: String::new(),
        line: line.max(1),
        span,
    }
}

/// Lua counts in bytes, and can point at part of a character.
fn span(source: &str, span: lua::syntax::Span) -> Span {
    let (mut start, mut end) = (span.start as usize, span.end as usize);
    while !source.is_char_boundary(start) && start > 0 {
        start -= 1;
    }
    while !source.is_char_boundary(end) && end < source.len() {
        end += 1;
    }
    Span::from(start..end)
}
