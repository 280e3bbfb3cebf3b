use healthtrace_lua::Returned;
use healthtrace_lua::syntax::ast::{self, ExprKind};
use healthtrace_report::{Finding, Severity, Span};

use super::{Detail, Example, Rule};
use crate::analysis::{in_script, results};
use crate::diagnose::Case;

pub const RULE: Rule = Rule {
    code: "no-return",
    severity: Severity::Error,
    explanation: "The script returned nothing, or nil. Argo CD raises no error and tries no other \
        check: the status is empty, which counts as Healthy for the Application, while a sync waits \
        for it for ever. `lint` warns of any path that can end so.",
    example: Example {
        script: "if obj.status ~= nil then\n  return { status = \"Healthy\" }\nend\n",
        ..Example::WIDGET
    },
};

const EFFECT: &str =
    "The status is then empty, which the Application counts as Healthy while a sync keeps waiting.";
const DEFAULT: &str = "`return { status = \"Progressing\", message = \"Waiting\" }`";

pub(crate) fn detect(case: &Case) -> Option<Finding> {
    let ran = case
        .ran
        .filter(|ran| ran.returned == Some(Returned::Nothing))?;
    let last = case.resource.path.last()?;
    let source = case.resource.check.as_ref()?.source.as_deref()?;
    let finding = match last.span.range().is_empty() {
        true if has_return_in_last_comment(source) => ran_off_the_end("ends", None).hint(
            "Its `return` is inside a `--` comment. If YAML joined the lines, write `|` after the key, in place of `>` or quotes.",
        ),
        true => ran_off_the_end("ends", ran.facts()?.uncalled_function.as_deref()),
        false => returned_nil(),
    };
    Some(finding.at(case.at_step(last)))
}

pub(crate) fn lint(script: &ast::Script) -> Vec<Finding> {
    let body = &script.main.body;
    let returns = results::returns(body);
    let mut findings = Vec::new();
    for (statement, value) in &returns {
        let finding = match value.map(|value| &value.kind) {
            None | Some(ExprKind::Nil) => returned_nil().severity(Severity::Warning),
            Some(ExprKind::String(_) | ExprKind::Number(_) | ExprKind::Bool(_)) => RULE
                .finding("This `return` gives no table, so the check fails and shows Unknown.")
                .hint(format!("Return a table, as in {DEFAULT}.")),
            Some(_) => continue,
        };
        findings.push(finding.at(in_script(statement.line, statement.span.range().into())));
    }
    if !results::always_leaves(body) {
        let uncalled = results::uncalled_function(script);
        let finding = match returns.is_empty() {
            true => ran_off_the_end("always ends", uncalled),
            false => ran_off_the_end("can end", uncalled).severity(Severity::Warning),
        };
        findings.push(finding.at(match body.last() {
            Some(last) => in_script(last.line, last.span.range().into()),
            None => in_script(1, Span::default()),
        }));
    }
    findings
}

/// As when YAML folds a script into one line, so that a comment swallows the rest.
fn has_return_in_last_comment(source: &str) -> bool {
    let last_line = source.trim_end().rsplit('\n').next();
    let comment = last_line.and_then(|line| line.split_once("--"));
    comment.is_some_and(|(_, text)| text.contains("return "))
}

fn returned_nil() -> Finding {
    RULE.finding(format!("This `return` gives nil. {EFFECT}"))
        .hint(format!("Return a table, as in {DEFAULT}."))
}

fn ran_off_the_end(verb: &str, uncalled_function: Option<&str>) -> Finding {
    let hint = match uncalled_function {
        Some(name) => format!(
            "Argo CD runs the script from the top and never calls `{name}`. End it with `return {name}()`."
        ),
        None => format!("End it with a `return` outside every `if`, such as {DEFAULT}."),
    };
    RULE.finding(format!("The script {verb} without a `return`. {EFFECT}"))
        .hint(hint)
}
