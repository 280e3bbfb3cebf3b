use healthtrace_lua::Returned;
use healthtrace_lua::syntax::ast;
use healthtrace_lua::trace::ResultKey;
use healthtrace_report::{Finding, Severity, Status};

use super::{Detail, Example, Rule};
use crate::analysis::{in_script, location, results, unset_status};
use crate::diagnose::Case;
use crate::run::quoted;
use crate::similar::is_slip;

pub const RULE: Rule = Rule {
    code: "invalid-status",
    severity: Severity::Error,
    explanation: "The returned `status` is not one of Argo CD's six: Healthy, Progressing, Degraded, \
        Suspended, Missing and Unknown, in exactly that case. Argo CD shows Unknown, or an empty \
        status if the table is empty or the status is not a string. `lint` reports every such \
        literal that is written to the result, and warns of a path that writes none.",
    example: Example {
        script: "return { status = \"Ready\" }\n",
        ..Example::WIDGET
    },
};

const SIX: &str = "Healthy, Progressing, Degraded, Suspended, Missing or Unknown";
const GIVE_DEFAULT: &str =
    "Give it a default before any test, as in `hs.status = \"Progressing\"`.";
/// What people write, in lower case, for each of the usual three.
const SYNONYMS: [(Status, &str); 3] = [
    (
        Status::Healthy,
        "ready ok running succeeded success successful active available true complete completed",
    ),
    (
        Status::Progressing,
        "pending waiting creating provisioning inprogress processing",
    ),
    (
        Status::Degraded,
        "failed failure error unhealthy notready false",
    ),
];

pub(crate) fn detect(case: &Case) -> Option<Finding> {
    let mut finding = match case.ran?.returned.as_ref()? {
        Returned::Fields {
            status: Some(name), ..
        } if Status::from_name(name).is_none() => misspelt(name),
        Returned::Fields { status: None, .. } | Returned::List => RULE
            .finding("The returned table has no `status`.")
            .hint(GIVE_DEFAULT),
        Returned::Mistyped {
            key: ResultKey::Status,
            found,
        } => RULE
            .finding(format!(
                "The returned status is a {found}, so Argo CD silently drops the whole result."
            ))
            .hint(format!("Return one of the strings {SIX}.")),
        _ => return None,
    };
    finding.locations = case.step_and_source(case.setter("status")?);
    Some(finding)
}

pub(crate) fn lint(script: &ast::Script) -> Vec<Finding> {
    let invalid = |value: &ast::Expr| {
        let finding = if let ast::ExprKind::Global(name) = &value.kind {
            Status::from_name(name)?;
            RULE.finding(format!(
                "`{name}` has no quotes, so it is nil, and there is no status."
            ))
            .hint(format!("Write `\"{name}\"`."))
        } else {
            let name = String::from_utf8_lossy(value.as_string()?);
            // An empty string is a common placeholder, replaced further down.
            let is_invalid = !name.is_empty() && Status::from_name(&name).is_none();
            is_invalid.then(|| misspelt(&name))?
        };
        Some(finding.at(location(value)))
    };
    let values = results::status_literals(script).into_iter();
    let mut findings: Vec<Finding> = values.filter_map(invalid).collect();
    findings.extend(unset_status::first_return(script).map(|statement| {
        RULE.finding("This `return` can give a table that has no `status` yet.")
            .severity(Severity::Warning)
            .hint(GIVE_DEFAULT)
            .at(in_script(statement.line, statement.span.range().into()))
    }));
    findings
}

fn misspelt(name: &str) -> Finding {
    let is_listed = |words: &str| words.split(' ').any(|word| word.eq_ignore_ascii_case(name));
    let synonym = SYNONYMS.iter().find(|(_, words)| is_listed(words));
    let slip = || {
        Status::VALID
            .into_iter()
            .find(|status| is_slip(name, status.name()))
    };
    let hint = match synonym.map(|(status, _)| *status).or_else(slip) {
        Some(meant) => format!("Return \"{meant}\" for it. A status is exactly {SIX}."),
        None => format!("Return exactly {SIX}."),
    };
    let name = quoted(name, true);
    RULE.finding(format!(
        "The status {name} is not one of Argo CD's six, so it shows Unknown."
    ))
    .hint(hint)
}
