//! What is wrong with scripts and configuration, whatever resources they meet.

use std::collections::HashMap;

use healthtrace_input::{Node, Origin};
use healthtrace_report::{Finding, Location, Place, Report, Request, Severity};

use crate::config::{Override, Overrides, Written};
use crate::findings::{
    invalid_key, invalid_status, key_mismatch, needs_open_libs, no_return, shadowed_check,
    too_large, undefined_name, unguarded_status,
};
use crate::gather::Gathered;
use crate::keys::Kinds;
use crate::limits::SCRIPT_BYTES;
use crate::run::{Options, Script};

/// Reports on the request's script and configuration, and on those that its inputs hold. Any
/// resources among them are passed over, and every location is in one of the request's texts.
pub fn lint(request: &Request) -> Report {
    let mut gathered = Gathered::for_lint(request);
    gathered
        .findings
        .extend(findings(request, &gathered.overrides));
    // Elsewhere a warning, as there can still be a verdict.
    for finding in &mut gathered.findings {
        if finding.code == invalid_key::RULE.code {
            finding.severity = Severity::Error;
        }
    }
    Report {
        findings: gathered.findings,
        parts: gathered.parts,
        ..Report::default()
    }
}

pub(crate) fn findings(request: &Request, overrides: &Overrides) -> Vec<Finding> {
    let mut texts = HashMap::new();
    let inputs = request.inputs.iter().map(|source| (Place::Input, source));
    let config = request.config.iter().map(|source| (Place::Config, source));
    let script = request.script.iter().map(|source| (Place::Script, source));
    for (place, source) in inputs.chain(config).chain(script) {
        texts.insert((place, &*source.name), &*source.text);
    }

    let known = Kinds::known();
    let mut findings = shadowed_check::lint(overrides, &known);
    let mut linted = std::collections::HashSet::new();
    for entry in overrides.iter() {
        findings.extend(key_mismatch::lint(entry, &known));
        for written in entry.scripts.iter().filter(|it| !it.source.is_empty()) {
            let Location { place, file, .. } = &written.location;
            // An alias gives one script to many keys.
            if linted.insert((place, file, written.node.span, entry.open_libs)) {
                let text = texts.get(&(*place, &**file)).copied().unwrap_or_default();
                findings.extend(in_text(about_script(entry, written), written, text));
            }
        }
    }
    findings
}

fn about_script(entry: &Override, written: &Written) -> Vec<Finding> {
    if written.source.len() > SCRIPT_BYTES {
        return vec![too_large::script(&entry.key)];
    }
    let script = Script::compile(written.source.clone());
    let Some(tree) = script.tree() else {
        let options = Options {
            open_libs: false,
            now: 0,
        };
        return script.run(&Node::default(), options).findings;
    };
    let mut findings = undefined_name::lint(tree);
    if !entry.open_libs {
        let hint = needs_open_libs::hint(entry, "<group>_<Kind>");
        findings.extend(needs_open_libs::lint(tree, &hint));
    }
    findings.extend(invalid_status::lint(tree));
    findings.extend(no_return::lint(tree));
    // The API server gives every built-in kind a status from the start.
    let kind = crate::manifest::GroupKind::from_key(&entry.key);
    if crate::builtin::find(kind.group, kind.kind).is_none() {
        findings.extend(unguarded_status::lint(tree));
    }
    findings.sort_by_cached_key(|found| found.locations.first().map_or(0, |at| at.span.start + 1));
    findings
}

/// Moves locations from the script to `text`, which it was read from.
fn in_text(mut findings: Vec<Finding>, written: &Written, text: &str) -> Vec<Finding> {
    if findings.is_empty() {
        return findings;
    }
    let origin = Origin::of(text, &written.node);
    for finding in &mut findings {
        for location in &mut finding.locations {
            let (span, line) = origin.locate(location.span.range());
            // The syntax error's own words count lines in the script.
            if let Some(rest) = finding
                .message
                .strip_prefix(&format!("Line {} ", location.line))
            {
                finding.message = format!("Line {line} {rest}");
            }
            *location = Location {
                line,
                span,
                ..written.location.clone()
            };
        }
        if finding.locations.is_empty() {
            finding.locations.push(written.location.clone());
        }
    }
    findings
}
