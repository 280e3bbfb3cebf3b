use healthtrace_lua::Limit;
use healthtrace_report::{Finding, Location, Severity};

use super::{Detail, Example, Rule};

pub const RULE: Rule = Rule {
    code: "limit",
    severity: Severity::Error,
    explanation: "The script was stopped at a limit, which `pcall` cannot catch, and the path shows \
        what it did until then. Argo CD stops a script after one second. healthtrace counts \
        operations instead, so that the result is the same on every machine; a script that comes \
        close may pass in one and not the other. The limits on memory and nesting are \
        healthtrace's own, and Argo CD may give a verdict where they give none.",
    example: Example {
        script: "local text = \"x\"\nwhile true do\n  text = text .. text\nend\n",
        ..Example::WIDGET
    },
};

pub(crate) fn finding(limit: Limit, at: Location) -> Finding {
    let hint = match limit {
        Limit::Fuel => {
            "Look for a loop that never ends, or a pattern that backtracks. Argo CD allows a script one second."
        }
        Limit::Memory => {
            "Look for a string or a table that keeps growing. In Argo CD it would take the controller's memory."
        }
        Limit::ResultDepth => "Return a table with only `status` and `message`.",
        Limit::MessageSize => {
            "Keep the message to a line or two: Argo CD stores it in the Application."
        }
        Limit::ScriptSize => "A whole ConfigMap may hold only 1 MiB.",
        Limit::Nesting | Limit::FunctionSize => "Split it into smaller expressions or functions.",
    };
    RULE.finding(format!(
        "The script was stopped on line {}, at {limit}.",
        at.line
    ))
    .hint(hint)
    .at(at)
}

pub(crate) fn reduced(at: Location) -> Finding {
    RULE.finding(
        "The script was stopped early, because earlier runs reached the limit on time or memory.",
    )
    .hint("Mend the first script that was stopped, or check this resource alone.")
    .at(at)
}
