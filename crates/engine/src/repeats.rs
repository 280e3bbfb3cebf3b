//! Keeps a finding about a script to one mention, however many resources raise it.

use std::collections::HashMap;

use healthtrace_report::{Finding, Report, Severity};

use crate::findings::{
    interpreter_quirk, invalid_status, limit, lua_syntax, needs_open_libs, no_return,
    non_string_message, not_mirrored, undefined_name,
};

const ABOUT_SCRIPTS: [&str; 9] = [
    interpreter_quirk::RULE.code,
    invalid_status::RULE.code,
    limit::RULE.code,
    lua_syntax::RULE.code,
    needs_open_libs::RULE.code,
    no_return::RULE.code,
    non_string_message::RULE.code,
    not_mirrored::RULE.code,
    undefined_name::RULE.code,
];

/// The finding stays with the first resource that has it at its most severe, and counts the rest.
pub fn merge(report: &mut Report) {
    let mut kept: Vec<(Finding, usize)> = Vec::new();
    let mut positions = HashMap::new();
    for finding in std::mem::take(&mut report.findings) {
        let code = ABOUT_SCRIPTS.into_iter().find(|code| *code == finding.code);
        let check = finding
            .resource
            .and_then(|index| report.resources[index].check.as_ref());
        let Some((code, check)) = code.zip(check) else {
            kept.push((finding, 0));
            continue;
        };
        // One line of configuration mends every use of a library.
        let words = (code != needs_open_libs::RULE.code).then(|| finding.message.clone());
        let position = positions.entry((code, check.origin, &check.key, words));
        let position = *position.or_insert(kept.len());
        match kept.get_mut(position) {
            None => kept.push((finding, 0)),
            Some(first) if finding.severity < first.0.severity => *first = (finding, 0),
            // Code that did not run is found for each kind, not for each resource.
            Some(_)
                if code == needs_open_libs::RULE.code && finding.severity != Severity::Error => {}
            Some((first, others)) => *others += usize::from(finding.severity == first.severity),
        }
    }
    for (mut finding, others) in kept {
        match others {
            0 => {}
            1 => finding.message += " The same goes for 1 more resource.",
            _ => finding.message += &format!(" The same goes for {others} more resources."),
        }
        report.findings.push(finding);
    }
}
