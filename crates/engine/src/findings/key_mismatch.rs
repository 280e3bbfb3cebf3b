use healthtrace_report::{Finding, Location, Severity};

use super::{Detail, Example, Rule};
use crate::config::{Form, Override, Overrides, Spelling};
use crate::glob::{self, Glob};
use crate::keys::{self, Kinds};
use crate::manifest::GroupKind;
use crate::similar::squash;

pub const RULE: Rule = Rule {
    code: "key-mismatch",
    severity: Severity::Warning,
    explanation: "A key nearly names a resource's kind but does not match it, and Argo CD ignores it \
        without a word. A key is `group_Kind` when split and `group/Kind` in the block, in the exact \
        case, singular and with no version; a core kind has no group. It is only information when \
        the key may be meant for a kind of the same name in another group. `lint` compares keys with \
        the kinds that Argo CD has checks for, and with that shape.",
    example: Example {
        config: "\
data:
  resource.customizations.health.example.com-Widget: |
    return { status = \"Healthy\" }
",
        ..Example::WIDGET
    },
};

/// For each key that matches none of `kinds` but nearly names one: that kind's position, and the
/// finding.
pub(crate) fn detect(overrides: &Overrides, kinds: &Kinds) -> Vec<(usize, Finding)> {
    let mut known = None;
    let mut mismatch = |entry: &Override| {
        let spelling = entry.spelling.as_ref()?;
        if kinds.any_matches(&entry.key) {
            return None;
        }
        let near = kinds
            .nearest(&entry.key)
            .or_else(|| kinds.near_glob(&entry.key))?;
        let kind = kinds.get(near.position);
        let is_served = overrides
            .get(&kind.key())
            .is_some_and(|it| it.script().is_some());
        let is_for_another = known
            .get_or_insert_with(Kinds::known)
            .any_matches(&entry.key)
            || (!near.is_close && glob::is_pattern(&entry.key));
        if is_served && (is_for_another || !near.is_close) {
            return None;
        }
        let (key, target) = (&spelling.key, kind.key());
        let finding = RULE
            .finding(format!("The key `{key}` does not match {target}, so Argo CD never applies it to this resource. A key needs the exact group and the singular kind, in their own case, with no version."))
            .severity(if is_for_another { Severity::Info } else { RULE.severity })
            .hint(correction(spelling, kind))
            .at(spelling.location.clone());
        Some((near.position, finding))
    };
    overrides.iter().filter_map(&mut mismatch).collect()
}

/// With no resources to go by. `known` holds the kinds that Argo CD knows of.
pub(crate) fn lint(entry: &Override, known: &Kinds) -> Option<Finding> {
    let spelling = entry.spelling.as_ref()?;
    let is_glob = glob::is_pattern(&entry.key);
    if known.any_matches(&entry.key) || (is_glob && Glob::parse(&entry.key).is_none()) {
        return None;
    }
    let key = &spelling.key;
    let near = known
        .nearest(&entry.key)
        .filter(|near| near.is_close && !is_glob);
    let finding = if let Some(kind) = near.map(|near| known.get(near.position)) {
        RULE.finding(format!(
            "The key `{key}` nearly names {}, but does not match it.",
            kind.key()
        ))
        .hint(correction(spelling, kind))
    } else {
        let (fault, mended) = keys::misshapen(&entry.key)?;
        RULE.finding(format!("The key `{key}` can match nothing: {fault}."))
            .hint(correction(spelling, GroupKind::from_key(&mended)))
    };
    Some(finding.at(spelling.location.clone()))
}

fn correction(spelling: &Spelling, kind: GroupKind) -> String {
    match spelling.form {
        Form::Block => format!("Write `{}`.", kind.key()),
        Form::Split(_) => {
            let start = &spelling.key[..spelling.key.len() - spelling.subject().len()];
            format!("Write `{start}{}`.", kind.subject())
        }
    }
}

/// For a key of argocd-cm that Argo CD passes over, if it was meant to hold a health check.
pub(crate) fn detect_ignored_key(key: &str, at: Location) -> Option<Finding> {
    if !squash(key).starts_with("resource") || !key.to_ascii_lowercase().contains(".custom") {
        return None;
    }
    let (setting, rest) = ["health", "useOpenLibs"]
        .into_iter()
        .find_map(|setting| Some((setting, key.split_once(setting)?.1)))
        .unwrap_or(("health", ""));
    let subject = match rest.trim_start_matches(['.', '_', '-', '/']) {
        "" => "<group>_<Kind>",
        subject => subject,
    };
    let finding = RULE.finding(format!(
        "Argo CD does not know the key `{key}`, and ignores it."
    ));
    Some(
        finding
            .hint(format!(
                "Write `resource.customizations.{setting}.{subject}`."
            ))
            .at(at),
    )
}

/// For a field of an entry in the block, if Argo CD drops it and it was meant for health.
pub(crate) fn detect_ignored_field(name: &str, at: Location) -> Option<Finding> {
    let meant = match squash(name) {
        letters if letters.contains("openlib") => "health.lua.useOpenLibs",
        letters if letters.starts_with("health") || letters == "lua" => "health.lua",
        _ => return None,
    };
    (!name.eq_ignore_ascii_case(meant)).then(|| {
        RULE.finding(format!(
            "Argo CD does not know the field `{name}`, and ignores it."
        ))
        .hint(format!("Write `{meant}`."))
        .at(at)
    })
}
