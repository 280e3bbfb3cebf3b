use healthtrace_lua::Caveat;
use healthtrace_report::{Finding, Location, Severity};

use super::{Detail, Example, Rule};

pub const RULE: Rule = Rule {
    code: "interpreter-quirk",
    severity: Severity::Warning,
    explanation: "The run went through code that gopher-lua, Argo CD's interpreter, gets wrong. \
        healthtrace gets it wrong in the same way, so the verdict is Argo CD's, but it may not be \
        what the script says, or what another Lua gives.",
    example: Example {
        script: "\
local ready = true
ready = obj.status and obj.status.ready
return { status = ready and \"Healthy\" or \"Progressing\" }
",
        ..Example::WIDGET
    },
};

pub(crate) fn finding(caveat: &Caveat, at: Location) -> Finding {
    RULE.finding(format!("Line {}: {}", at.line, caveat.what))
        .hint(caveat.remedy)
        .at(at)
}
