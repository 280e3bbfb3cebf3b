use healthtrace_input::{App, AppRow, Output, OutputKind};
use healthtrace_report::{Finding, Severity};

use super::{Detail, Example, MOST_LISTED, Rule, listed};
use crate::application::APPLICATION;
use crate::diagnose::Case;
use crate::manifest::{self, GroupKind};
use crate::text::Text;

pub const RULE: Rule = Rule {
    code: "not-health",
    severity: Severity::Warning,
    explanation: "Argo CD's output, or an Application's own status, shows Healthy together with \
        OutOfSync or an unfinished sync. Health and sync status are worked out separately: \
        OutOfSync means that a live object differs from Git, and no health script can change that.",
    example: Example {
        input: "\
Name:               argocd/shop
Project:            default
Sync Status:        OutOfSync from main (7c01e9a)
Health Status:      Healthy
",
        ..Example::NONE
    },
};

/// For an Application's manifest.
pub(crate) fn detect(case: &Case) -> Option<Finding> {
    if GroupKind::of(case.node) != APPLICATION {
        return None;
    }
    let field = |path: &[&str]| manifest::text(case.node, path).to_owned();
    let app = App {
        name: case.resource.name.clone(),
        sync: field(&["status", "sync", "status"]),
        health: field(&["status", "health", "status"]),
        phase: field(&["status", "operationState", "phase"]),
        message: field(&["status", "operationState", "message"]),
        ..App::default()
    };
    let health = case.node.at(&["status", "health"])?.entry("status")?;
    Some(about(&app, &[])?.at(case.at_entry(health)))
}

pub(crate) fn detect_in_output(output: &Output, text: Text) -> Option<Finding> {
    let OutputKind::App(app) = &output.kind else {
        return None;
    };
    let drifted: Vec<&AppRow> = app
        .rows
        .iter()
        .filter(|row| row.sync == "OutOfSync")
        .collect();
    let mut finding = about(app, &drifted)?;
    let rows = drifted.iter().take(MOST_LISTED);
    finding
        .locations
        .extend(rows.map(|row| text.at(row.span, row.line)));
    if finding.locations.is_empty() {
        finding.locations.push(text.at(output.span, output.line));
    }
    Some(finding)
}

fn about(app: &App, drifted: &[&AppRow]) -> Option<Finding> {
    let name = if app.name.is_empty() {
        "APP"
    } else {
        &app.name
    };
    let (subject, is_healthy) = match &*app.health {
        "" => (
            "A resource",
            drifted.iter().any(|row| row.health == "Healthy"),
        ),
        health => ("The application", health == "Healthy"),
    };
    if !is_healthy {
        return None;
    }
    if app.sync == "OutOfSync" || !drifted.is_empty() {
        let names = listed(
            &mut drifted
                .iter()
                .map(|row| format!("{} {}", row.kind, row.name)),
        );
        let what = if names.is_empty() {
            "a live object"
        } else {
            &names
        };
        let finding = RULE.finding(format!(
            "{subject} is Healthy but OutOfSync, so the health script is not the problem. OutOfSync means that Git and the cluster disagree about {what}, which no health check can change."
        ));
        return Some(finding.hint(format!(
            "Run `argocd app diff {name}`. If a controller or a webhook sets the fields that differ, list them under `ignoreDifferences`."
        )));
    }
    // A hook's health holds up a sync without showing in the Application's.
    let is_about_health = ["health", "hook"]
        .iter()
        .any(|word| app.message.contains(word));
    let is_stuck = matches!(&*app.phase, "Running" | "Failed" | "Error" | "Terminating");
    (is_stuck && !is_about_health && !app.message.is_empty()).then(|| {
        RULE.finding(format!(
            "The application is Healthy, and its sync is in phase {} for a reason other than health, so the health script is not the problem.",
            app.phase
        ))
        .hint(format!("Read the operation's message, from `argocd app get {name} --show-operation`."))
    })
}
