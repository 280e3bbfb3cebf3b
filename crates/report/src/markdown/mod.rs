//! A report as a short reply to a ticket.

mod escape;

use std::cmp::Reverse;

use self::escape::{code, prose, verbatim};
use crate::{
    ARGO_CD_VERSION, Application, Finding, LeftOutReason, Origin, Outcome, Report, Resource,
    Severity, Status, Step, StepKind,
};

const MOST_RESOURCES: usize = 5;
const MOST_FINDINGS: usize = 6;
const MOST_STEPS: usize = 6;
const MOST_NAMES: usize = 3;

/// The findings whose words owe nothing to a resource's values.
const SAFE_FOR_SECRETS: [&str; 4] = ["key-mismatch", "no-check", "no-status", "shadowed-check"];

/// The worst few resources, each with its verdict, check, deciding lines and findings.
///
/// Pasted text cannot become markup, a link or a mention. Of a Secret, nothing is shown that a
/// script could have made from its values.
pub fn markdown(report: &Report) -> String {
    let mut reply = String::new();
    if let Some(application) = &report.application {
        write_application(&mut reply, application, &report.resources);
    }
    let shown = worst(report);
    for &index in &shown {
        let resource = &report.resources[index];
        write_resource(&mut reply, resource);
        write_findings(&mut reply, report, Some(index));
    }
    let hidden = report.resources.len() - shown.len();
    if hidden > 0 {
        reply += &format!("And {hidden} more, none of them worse.\n\n");
    }
    let is_general = |finding: &Finding| finding.resource.is_none();
    if !shown.is_empty() && report.findings.iter().any(is_general) {
        reply += "### Also\n\n";
    }
    write_findings(&mut reply, report, None);
    reply + "_From healthtrace, by the rules of Argo CD " + ARGO_CD_VERSION + "._\n"
}

/// Among equals, those with a warning come first.
fn worst(report: &Report) -> Vec<usize> {
    let mut has_warning = vec![false; report.resources.len()];
    for finding in &report.findings {
        if let Some(flag) = finding.resource.and_then(|at| has_warning.get_mut(at)) {
            *flag |= finding.severity != Severity::Info;
        }
    }
    let rank = |&index: &usize| {
        let status = report.resources[index].status;
        let badness = status.max(Some(Status::Healthy));
        Reverse((badness, has_warning[index], status.is_some()))
    };
    let mut shown = Vec::new();
    while shown.len() < MOST_RESOURCES {
        let rest = (0..report.resources.len()).filter(|index| !shown.contains(index));
        let Some(next) = rest.min_by_key(rank) else {
            break;
        };
        shown.push(next);
    }
    shown
}

fn write_application(reply: &mut String, application: &Application, resources: &[Resource]) {
    if resources.len() < 2 {
        return;
    }
    let (status, why) = (application.headline(), prose(&application.why));
    *reply += &format!("**Application: {status}.** {why}\n\n");
    for reason in LeftOutReason::ALL {
        let names = application.names_left_out(reason, resources, MOST_NAMES, code);
        if !names.is_empty() {
            *reply += &format!("Not counted ({}): {names}.\n\n", reason.describe());
        }
    }
}

fn write_resource(reply: &mut String, resource: &Resource) {
    let verdict = match (resource.outcome, resource.status) {
        (_, Some(status)) => status_name(status),
        (Outcome::Unavailable, None) => "check not loaded",
        (_, None) => "no check",
    };
    *reply += &format!("### {}: {verdict}\n\n", code(&resource.title()));
    let mut item = |label: &str, text: &str| {
        if !text.is_empty() {
            *reply += &format!("- {label}: {text}\n");
        }
    };
    let is_withheld = is_secret(resource) && resource.status.is_some();
    let message = |text: &str| match is_withheld {
        true => String::new(),
        false => code(text),
    };
    item(
        "Message",
        &message(resource.message.as_deref().unwrap_or("")),
    );
    match is_withheld {
        true => item("Why", "withheld, since this is a Secret."),
        false => item("Why", &prose(&resource.why)),
    }
    if let Some(check) = &resource.check {
        let key = code(&check.key);
        let name = match check.origin {
            Origin::PendingDeletion => String::new(),
            Origin::Script => "the script given with no key".to_owned(),
            Origin::Config => format!("the argocd-cm entry {key}"),
            Origin::Bundled => format!("Argo CD's bundled script {key}"),
            Origin::BuiltIn => format!("Argo CD's built-in check for {key}"),
        };
        item("Check", &name);
    }
    for (number, candidate) in (1..).zip(&resource.candidates) {
        let is_used = number == resource.candidates.len();
        let note = if is_used { ", used here" } else { "" };
        let label = format!("Script {number} (line {}{note})", candidate.location.line);
        let verdict = format!(
            "{} {}",
            status_name(candidate.status),
            message(&candidate.message)
        );
        item(&label, verdict.trim_end());
    }
    if let Some(step) = &resource.sync {
        item("Sync", &prose(&step.sentence()));
    }
    reply.push('\n');
    if !is_withheld {
        write_deciding_lines(reply, resource);
    }
}

fn write_deciding_lines(reply: &mut String, resource: &Resource) {
    let last_line = resource.path.last().map(|step| step.line);
    // The return's own text shows what it sets.
    let is_repeat = |step: &Step| step.kind == StepKind::Assignment && Some(step.line) == last_line;
    let decided = resource
        .path
        .iter()
        .rev()
        .filter(|step| step.decided && !is_repeat(step));
    let mut lines = String::new();
    for step in decided.take(MOST_STEPS) {
        let result = match (step.kind, step.result) {
            (StepKind::Error, _) => "  -- fails",
            (_, Some(true)) => "  -- true",
            (_, Some(false)) => "  -- false",
            (_, None) => "",
        };
        let line = format!("{:>3}  {}{result}\n", step.line, verbatim(&step.text));
        if !lines.starts_with(&line) {
            lines.insert_str(0, &line);
        }
    }
    if !lines.is_empty() {
        *reply += &format!("```lua\n{lines}```\n\n");
    }
}

/// Those about one resource, or about none, the most severe first.
fn write_findings(reply: &mut String, report: &Report, index: Option<usize>) {
    let is_secret = index.is_some_and(|index| is_secret(&report.resources[index]));
    let severities = [
        (Severity::Error, "Error"),
        (Severity::Warning, "Warning"),
        (Severity::Info, "Note"),
    ];
    let mut count = 0;
    for (severity, label) in severities {
        let belongs = |found: &&Finding| found.resource == index && found.severity == severity;
        for finding in report.findings.iter().filter(belongs) {
            count += 1;
            if count <= MOST_FINDINGS {
                let line = format!(
                    "- **{label}** {} {}",
                    code(&finding.code),
                    words(finding, is_secret)
                );
                *reply += line.trim_end();
                reply.push('\n');
            }
        }
    }
    if count > MOST_FINDINGS {
        *reply += &format!("- And {} more.\n", count - MOST_FINDINGS);
    }
    if count > 0 {
        reply.push('\n');
    }
}

fn words(finding: &Finding, is_secret: bool) -> String {
    if is_secret && !SAFE_FOR_SECRETS.contains(&&*finding.code) {
        return String::new();
    }
    // The parser may quote what it could not read, and that may have been a Secret.
    if let ("yaml-syntax", Some(at)) = (&*finding.code, finding.locations.first()) {
        return format!("Line {} is not YAML that Argo CD can read.", at.line);
    }
    let hint = finding.hint.as_deref().unwrap_or_default();
    format!("{} {}", prose(&finding.message), prose(hint))
}

fn is_secret(resource: &Resource) -> bool {
    resource.kind.trim().eq_ignore_ascii_case("Secret")
}

fn status_name(status: Status) -> &'static str {
    match status {
        Status::Empty => "empty status",
        status => status.name(),
    }
}
