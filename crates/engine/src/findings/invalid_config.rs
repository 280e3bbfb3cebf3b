use healthtrace_input::Value;
use healthtrace_report::{Finding, Location, Severity};

use super::{Detail, Example, Rule};
use crate::config::Misfit;

pub const RULE: Rule = Rule {
    code: "invalid-config",
    severity: Severity::Error,
    explanation: "A value in argocd-cm is not what Argo CD expects. One such value makes it \
        reject all resource customizations, for every kind, even if the value has nothing to do \
        with health. With `--config`, every resource is then Unknown. For configuration inside a \
        paste, the verdicts leave out the part at fault. It is only a warning when Argo CD's \
        command accepts the value but Kubernetes would not.",
    example: Example {
        config: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.useOpenLibs.example.com_Widget: \"yes\"
",
        ..Example::WIDGET
    },
};

/// The finding for anything that makes Argo CD refuse its settings.
#[inline(always)] // For the same reason as `Rule::finding`.
pub(super) fn rejection(rule: &Rule, cause: String, location: Location) -> Finding {
    rule.finding(format!("Argo CD rejects the whole configuration: {cause}"))
        .at(location)
}

pub(crate) fn misfit(key: &str, misfit: &Misfit, location: Location) -> Finding {
    let subject = match misfit.field {
        Some(field) => format!("`{field}` under `{key}`"),
        None => format!("`{key}`"),
    };
    let found = match misfit.node.value {
        Value::Null => "nothing",
        Value::Bool(_) => "a boolean",
        Value::Number(_) => "a number",
        Value::String(_) => "text",
        Value::List(_) => "a list",
        Value::Map(_) => "a map",
    };
    let cause = format!("{subject} holds {found} where {} belongs.", misfit.wanted);
    let finding = rejection(&RULE, cause, location);
    match misfit.wanted {
        "text" => finding.hint("Put `|` after the key's colon, or quote the value."),
        _ => finding,
    }
}

pub(crate) fn bad_yaml(key: &str, cause: &str, location: Location) -> Finding {
    let cause = format!("the text under `{key}` is not valid YAML. {cause}");
    rejection(&RULE, cause, location)
}

pub(crate) fn bad_boolean(key: &str, value: &str, location: Location) -> Finding {
    let value = value.replace('\n', "\\n");
    let cause = format!("`{key}` is \"{value}\", which is not a boolean.");
    rejection(&RULE, cause, location).hint(format!("Write `{key}: \"true\"`, on one line."))
}

pub(crate) fn empty_entry(key: &str, location: Location) -> Finding {
    let cause = format!("the entry `{key}` has no value, which crashes it.");
    rejection(&RULE, cause, location)
        .hint("Indent the entry's fields further than its key, or remove the entry.")
}

pub(crate) fn outdented_field(key: &str, location: Location) -> Finding {
    let cause = format!("`{key}` stands where a `group/Kind` belongs.");
    rejection(&RULE, cause, location).hint("Indent it under the `group/Kind` that it is for.")
}

pub(crate) fn misnamed(location: Location) -> Finding {
    let cause = "it reads only a ConfigMap whose `metadata.name` is `argocd-cm`.".to_owned();
    rejection(&RULE, cause, location)
}

pub(crate) fn no_settings(location: Location) -> Finding {
    RULE.finding("The configuration holds neither argocd-cm nor any resource customization.")
        .hint("Use the output of `kubectl -n argocd get configmap argocd-cm -o yaml`.")
        .at(location)
}

pub(crate) fn unquoted(key: &str, value: bool, location: Location) -> Finding {
    let message =
        format!("Kubernetes refuses this ConfigMap: the value of `{key}` is not a string.");
    RULE.finding(message)
        .severity(Severity::Warning)
        .hint(format!("Quote it: \"{value}\"."))
        .at(location)
}
