use healthtrace_report::{Finding, Severity, Status};

use super::{Detail, Example, Rule};
use crate::diagnose::{Case, Condition};

pub const RULE: Rule = Rule {
    code: "degraded-in-progress",
    severity: Severity::Warning,
    explanation: "The resource is Degraded while an Issuing or Reconciling condition is `True`. A \
        new Certificate, for one, is Ready `False` for the seconds that it takes to issue. A sync \
        that waits for the resource fails at the first Degraded, though a retry soon passes. It is \
        only information for a check that comes with Argo CD, where it is usually a retry after a \
        real failure.",
    example: Example {
        input: "\
apiVersion: cert-manager.io/v1
kind: Certificate
status:
  conditions:
  - {type: Ready, status: \"False\", reason: DoesNotExist}
  - {type: Issuing, status: \"True\"}
",
        script: "\
for _, c in ipairs(obj.status.conditions) do
  if c.type == \"Ready\" and c.status == \"False\" then
    return { status = \"Degraded\" }
  end
end
return { status = \"Healthy\" }
",
        ..Example::NONE
    },
};

pub(crate) fn detect(case: &Case) -> Option<Finding> {
    if !case.is(Status::Degraded) {
        return None;
    }
    let find = |types: &[&str], holds: bool| {
        let is_it = |it: &&Condition| types.contains(&it.text("type")) && it.holds() == Some(holds);
        case.conditions.iter().find(is_it)
    };
    let busy = find(&["Issuing", "Reconciling"], true)?;
    let name = busy.name();
    let state = match find(&["Ready"], false) {
        Some(_) => format!("Ready is False while {name} is True"),
        None => format!("{name} is True"),
    };
    let advice = match busy.is_top_level() {
        true => format!(
            "Before the code that returns Degraded, add `for _, c in ipairs(obj.status.conditions) do if c.type == \"{name}\" and c.status == \"True\" then return {{ status = \"Progressing\" }} end end`."
        ),
        false => format!(
            "Return Progressing while {name} is \"True\" in `{}`.",
            busy.list()
        ),
    };
    let mut finding = RULE
        .finding(format!(
            "{state}: the controller is still at work. The check calls that Degraded, which fails a sync that waits for this resource, even if it recovers seconds later."
        ))
        .severity(case.unless_own_check(RULE.severity))
        .hint(case.advise(&advice))
        .at(case.at_entry(busy.status()?));
    let setter = case.setter("status");
    finding
        .locations
        .extend(setter.map(|step| case.at_step(step)));
    Some(finding)
}
