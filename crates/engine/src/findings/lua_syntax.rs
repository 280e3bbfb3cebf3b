use healthtrace_lua::syntax::SyntaxError;
use healthtrace_report::{Finding, Location, Severity};

use super::{Detail, Example, Rule};

pub const RULE: Rule = Rule {
    code: "lua-syntax",
    severity: Severity::Error,
    explanation: "The script does not compile, so every resource that it applies to is Unknown. \
        Argo CD's Lua is 5.1 with `goto`: it has no `!=`, `+=`, `//` or `continue`.",
    example: Example {
        script: "if obj.status != nil then\n  return { status = \"Healthy\" }\nend\n",
        ..Example::WIDGET
    },
};

pub(crate) fn finding(error: &SyntaxError, at: Location) -> Finding {
    let hint = match error.explanation.starts_with("expected `end`") {
        true => {
            "Each `if`, `for`, `while` and `function` needs an `end`. `else if` opens a second `if`, where `elseif` does not."
        }
        false => "The mistake is here or just before. Until it is fixed, Argo CD shows Unknown.",
    };
    RULE.finding(format!(
        "Line {} does not compile: {}.",
        at.line, error.explanation
    ))
    .hint(hint)
    .at(at)
}
