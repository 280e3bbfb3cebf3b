use healthtrace_input::Carrier;
use healthtrace_lua::syntax::ast;
use healthtrace_report::{Finding, Severity};

use super::{Detail, Example, MOST_LISTED, Rule, listed};
use crate::analysis::names;
use crate::config::{Form, Override};
use crate::diagnose::Case;
use crate::run::Options;

pub const RULE: Rule = Rule {
    code: "needs-open-libs",
    severity: Severity::Error,
    explanation: "The script uses `string`, `math`, `os` or another library, or a string method such \
        as `:find`. A script in argocd-cm has these only when `useOpenLibs` is set on its own entry; \
        Argo CD's bundled scripts always have them, so a copy of one can fail. It is a warning when \
        the use is in a branch that did not run, and will fail on the day that it does.",
    example: Example {
        config: "\
data:
  resource.customizations.health.example.com_Widget: |
    return { status = \"Healthy\", message = string.upper(obj.kind) }
",
        ..Example::WIDGET
    },
};

/// The script failed, and with the libraries it gets further.
pub(crate) fn detect(case: &Case) -> Option<Finding> {
    let (failure, ran) = (case.failure()?, case.ran?);
    let open = Options {
        open_libs: true,
        ..ran.options
    };
    if ran.options.open_libs {
        return None;
    }
    let verdict = ran.rerun(&ran.object, open);
    if verdict.as_ref().map(|verdict| &verdict.message) == case.resource.message.as_ref() {
        return None;
    }
    let uses = &ran.facts()?.undefined.libraries;
    let on_line = uses.iter().find(|found| found.at.line == failure.line);
    let subject = on_line.map_or_else(
        || "A library used here".to_owned(),
        |it| format!("`{}`", it.name),
    );
    let finding = RULE.finding(format!(
        "{subject} exists only with `useOpenLibs`, which is off, so the script fails."
    ));
    Some(
        finding
            .hint(&ran.choice.open_libs_hint)
            .at(case.at_step(failure)),
    )
}

/// For a script whose libraries are not open, whichever of its branches run.
pub(crate) fn lint(script: &ast::Script, hint: &str) -> Option<Finding> {
    let uses = names::undefined(script).libraries;
    let mut names: Vec<&str> = Vec::new();
    for found in &uses {
        if names.len() <= MOST_LISTED && !names.contains(&&*found.name) {
            names.push(&found.name);
        }
    }
    let names = listed(
        &mut names
            .iter()
            .take(MOST_LISTED)
            .map(|name| format!("`{name}`")),
    );
    let mut finding = RULE
        .finding(format!(
            "`useOpenLibs` is off, so the script will fail whenever it reaches {names}."
        ))
        .severity(Severity::Warning)
        .hint(hint);
    let first = uses.iter().take(MOST_LISTED);
    finding
        .locations
        .extend(first.map(|found| found.at.clone()));
    (!uses.is_empty()).then_some(finding)
}

/// The line that opens the libraries for `entry`, in the form that it is written in. `subject`
/// stands for the kind when the script has no key.
pub(crate) fn hint(entry: &Override, subject: &str) -> String {
    const KEY: &str = "resource.customizations.useOpenLibs";
    let Some(spelling) = &entry.spelling else {
        let switch = match cfg!(target_family = "wasm") {
            true => "Turn on the open libraries here",
            false => "Pass --open-libs here",
        };
        return format!("{switch}, and in argocd-cm add `{KEY}.{subject}: \"true\"`.");
    };
    let subject = spelling.subject();
    match spelling.form {
        Form::Block => {
            format!("Add `health.lua.useOpenLibs: true` beside `health.lua`, under `{subject}`.")
        }
        Form::Split(Carrier::Terraform) => {
            format!("Add `\"{KEY}.{subject}\" = \"true\"` beside the script's key.")
        }
        Form::Split(Carrier::Operator) => {
            format!("Add `{KEY}.{subject}: \"true\"` under `spec.extraConfig`.")
        }
        Form::Split(_) => format!("Add `{KEY}.{subject}: \"true\"` beside the script's key."),
    }
}
