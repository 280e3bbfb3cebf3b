use healthtrace_lua::Caveat;
use healthtrace_report::{Finding, Location, Severity};

use super::{Detail, Example, Rule};

pub const RULE: Rule = Rule {
    code: "not-mirrored",
    severity: Severity::Warning,
    explanation: "The script did something whose result in Argo CD cannot be known from here: it \
        depends on the controller's machine, on chance, or on leftovers in the interpreter's \
        registers. The verdict may differ from Argo CD's. Nothing that a script does in \
        healthtrace reaches a real file, process or environment variable.",
    example: Example {
        script: "return { status = loadfile(\"/etc/ready.lua\") and \"Healthy\" or \"Missing\" }\n",
        ..Example::WIDGET
    },
};

pub(crate) fn finding(caveat: &Caveat, at: Location) -> Finding {
    RULE.finding(format!(
        "The verdict may differ from Argo CD's. Line {}: {}",
        at.line, caveat.what
    ))
    .hint(caveat.remedy)
    .at(at)
}
