use healthtrace_lua::syntax::ast;
use healthtrace_report::{Finding, Severity};

use super::{Detail, Example, Rule};
use crate::analysis::{location, status_guard};

pub const RULE: Rule = Rule {
    code: "unguarded-status",
    severity: Severity::Warning,
    explanation: "The script looks into `obj.status` without first testing that there is one. A new \
        custom resource has none until its controller writes it, so the script fails and the \
        Application is briefly Unknown. `lint` reports this, as does `check` when it has no resource; \
        a run that fails so gives `nil-field`.",
    example: Example {
        input: "\
if obj.status.phase == \"Running\" then
  return { status = \"Healthy\" }
end
return { status = \"Progressing\" }
",
        ..Example::NONE
    },
};

pub(crate) fn lint(script: &ast::Script) -> Option<Finding> {
    let expr = status_guard::unguarded_use(script)?;
    let finding = RULE
        .finding("This fails on a new resource, which has no `status` yet.")
        .hint("Start with `if obj.status == nil then return { status = \"Progressing\" } end`.");
    Some(finding.at(location(expr)))
}
