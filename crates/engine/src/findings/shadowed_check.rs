use healthtrace_report::{Check, Finding, Origin, Severity};

use super::{Detail, Example, Rule};
use crate::config::Override;

pub const RULE: Rule = Rule {
    code: "shadowed-check",
    severity: Severity::Warning,
    explanation: "More than one check matches a kind, and only one runs. A glob in argocd-cm \
        replaces even Argo CD's own check for a kind. Among several globs Argo CD picks at random \
        on each assessment, so the health can flap; healthtrace takes the last one written. An \
        exact key beats any glob, which is usually meant, and is reported only for information.",
    example: Example {
        config: "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: argocd-cm
data:
  resource.customizations: |
    \"example.com/*\":
      health.lua: return {status = \"Healthy\"}
    \"*/Widget\":
      health.lua: return {status = \"Degraded\"}
",
        ..Example::WIDGET
    },
};

/// How many rivals a finding names.
const MOST_NAMED: usize = 5;

/// `entries` are those that match the kind `key`; `check` is made of the first.
pub(crate) fn detect(key: &str, entries: &[&Override], check: &Check) -> Vec<Finding> {
    let Some((winner, rivals)) = entries.split_first() else {
        return Vec::new();
    };
    let found = [
        among_entries(key, winner, rivals),
        under_one_key(winner),
        over_own_check(key, check),
    ];
    found.into_iter().flatten().collect()
}

fn among_entries(key: &str, winner: &Override, rivals: &[&Override]) -> Option<Finding> {
    let named = rivals.get(..MOST_NAMED).unwrap_or(rivals);
    let names: Vec<String> = named.iter().map(|entry| name(entry)).collect();
    let (used, others) = (name(winner), names.join(", "));
    let differs = |rival: &&Override| {
        let [ours, theirs] = [winner, rival].map(|entry| entry.script().map(|it| &it.source));
        ours != theirs || winner.open_libs != rival.open_libs
    };
    let is_keyless = |entry: &&Override| entry.origin == Origin::Script;

    let mut finding = RULE.finding(format!("For {key}, {used} is used in place of {others}."));
    if rivals.is_empty() {
        return None;
    } else if !rivals.iter().any(differs) {
        finding.severity = Severity::Info;
    } else if rivals.iter().any(is_keyless) {
        finding = finding
            .hint("An exact key beats a script with none. Remove that entry to try the script.");
    } else if winner.key == key || is_keyless(&winner) {
        finding.severity = Severity::Info;
    } else {
        finding.message = format!(
            "Several globs match {key}, and Argo CD picks one at random each time. \
             This verdict is from {used}, not {others}."
        );
        finding = finding.hint(format!(
            "Narrow the globs, or add an entry for `{key}` itself."
        ));
    }
    let scripts = [winner]
        .into_iter()
        .chain(named.iter().copied())
        .filter_map(Override::script);
    finding
        .locations
        .extend(scripts.map(|script| script.location.clone()));
    Some(finding)
}

fn under_one_key(winner: &Override) -> Option<Finding> {
    let (last, earlier) = winner.scripts.split_last()?;
    let is_lost = |source: &str| !source.is_empty() && source != &*last.source;
    let lost = earlier.iter().rfind(|script| is_lost(&script.source))?;
    let message = match winner.origin {
        Origin::Script => "Several scripts have no key, and only one is used.".to_owned(),
        _ => format!(
            "Several scripts are given for {}, and only one is used.",
            name(winner)
        ),
    };
    let finding = RULE
        .finding(message)
        .hint("The one used is listed first. Remove the others.");
    Some(finding.at(last.location.clone()).at(lost.location.clone()))
}

fn over_own_check(key: &str, check: &Check) -> Option<Finding> {
    let is_own = |origin| matches!(origin, Origin::Bundled | Origin::BuiltIn);
    let replaces_own = check.replaces.iter().any(|next| is_own(next.origin));
    if check.origin != Origin::Config || check.key == key || !replaces_own {
        return None;
    }
    let glob = &check.key;
    let message = format!("The glob `{glob}` replaces Argo CD's own check for {key}.");
    let finding = RULE.finding(message).at(check.location.clone()?);
    Some(finding.hint("If that is not meant, narrow the glob to the groups that it is for."))
}

fn name(entry: &Override) -> String {
    match entry.origin {
        Origin::Script => "the script with no key".to_owned(),
        _ => format!("`{}`", entry.key),
    }
}
