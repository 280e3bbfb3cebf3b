use healthtrace_report::{Finding, Location, Severity};

use super::invalid_config::rejection;
use super::{Detail, Example, Rule};

pub const RULE: Rule = Rule {
    code: "invalid-key",
    severity: Severity::Error,
    explanation: "An argocd-cm key cannot work. Keys have the form \
        `resource.customizations.<type>.<group>_<Kind>`, and one with an unknown type or a second \
        underscore makes Argo CD reject the whole configuration. A key with `*` or `/` is a \
        warning, except in `lint` and `test`: Argo CD's command accepts it, and so the verdict uses it, but Kubernetes refuses \
        the ConfigMap. Globs belong inside the `resource.customizations` block.",
    example: Example {
        config: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations.health.example.com_v1_Widget: |
    return {status = \"Healthy\"}
",
        ..Example::WIDGET
    },
};

const FORM: &str = "resource.customizations.health.<group>_<Kind>";
const MAX_KEY_BYTES: usize = 253;

pub(crate) fn bad_subject(key: &str, subject: &str, location: Location) -> Finding {
    let Some(((group, _), (_, kind))) = subject.split_once('_').zip(subject.rsplit_once('_'))
    else {
        let cause = format!("`{key}` names no kind.");
        return rejection(&RULE, cause, location).hint(format!("The form is `{FORM}`."));
    };
    let start = &key[..key.len() - subject.len()];
    let cause = format!("`{key}` has more than one underscore.");
    rejection(&RULE, cause, location).hint(format!(
        "Name the group and the kind only, with no version: `{start}{group}_{kind}`."
    ))
}

pub(crate) fn unknown_type(key: &str, setting: &str, location: Location) -> Finding {
    let cause = format!("`{setting}` in `{key}` is not a type of customization.");
    rejection(&RULE, cause, location).hint(format!(
        "The form is `{FORM}`. In place of `health` may stand `useOpenLibs`, `actions`, \
         `ignoreDifferences`, `ignoreResourceUpdates` or `knownTypeFields`, in that very case."
    ))
}

pub(crate) fn malformed_glob(key: &str, location: Location) -> Finding {
    RULE.finding(format!(
        "`{key}` is a malformed glob, so it matches nothing."
    ))
    .severity(Severity::Warning)
    .hint("Brackets hold one range, as in `[a-z]`, or a list, as in `[abc]`.")
    .at(location)
}

/// `target` is what the key would be called inside the block.
pub(crate) fn detect_refusal_by_kubernetes(
    key: &str,
    target: &str,
    location: Location,
) -> Option<Finding> {
    let is_allowed = |char: &char| char.is_ascii_alphanumeric() || matches!(char, '-' | '_' | '.');
    let (fault, hint) = match key.chars().find(|char| !is_allowed(char)) {
        Some('/') if !key.contains('*') => (
            "holds `/`".to_owned(),
            format!("Write `{}`.", key.replace('/', "_")),
        ),
        None if key.len() <= MAX_KEY_BYTES => return None,
        fault => (
            fault.map_or_else(
                || "is too long".to_owned(),
                |char| format!("holds `{char}`"),
            ),
            format!("Move it into the `resource.customizations` block, under \"{target}\"."),
        ),
    };
    let message = format!(
        "Kubernetes refuses this ConfigMap: the key `{key}` {fault}. Until that is fixed, no change to it reaches Argo CD."
    );
    let finding = RULE.finding(message).severity(Severity::Warning);
    Some(finding.hint(hint).at(location))
}
