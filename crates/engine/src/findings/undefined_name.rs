use std::collections::HashSet;

use healthtrace_lua::syntax::ast;
use healthtrace_report::{Finding, Severity};

use super::{Detail, Example, Rule};

use crate::analysis::names::{self, Use};
use crate::diagnose::Case;

pub const RULE: Rule = Rule {
    code: "undefined-name",
    severity: Severity::Error,
    explanation: "The script indexes or calls a name that nothing defines. Argo CD provides `obj` \
        and Lua's own functions; `hs` is only a habit, and has to be created like any other table.",
    example: Example {
        script: "hs.status = \"Healthy\"\nreturn hs\n",
        ..Example::WIDGET
    },
};

pub(crate) fn detect(case: &Case) -> Option<Finding> {
    let failure = case.failure()?;
    let culprit = failure.operands.first()?;
    let uses = &case.ran?.facts()?.undefined.globals;
    let is_culprit = |found: &&Use| found.at.span == culprit.span;
    uses.iter().find(is_culprit).map(finding)
}

pub(crate) fn lint(script: &ast::Script) -> Vec<Finding> {
    let uses = names::undefined(script).globals;
    let mut seen = HashSet::new();
    let first_uses = uses.iter().filter(|found| seen.insert(&found.name));
    first_uses.map(finding).collect()
}

fn finding(found: &Use) -> Finding {
    let name = &found.name;
    RULE.finding(format!("Nothing defines `{name}`, so the script fails where it uses it."))
        .hint(format!(
            "Check the spelling, or define it first, as in `local {name} = {{}}`. The resource is `obj`, and a `local` ends with its block."
        ))
        .at(found.at.clone())
}
