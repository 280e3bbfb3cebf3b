//! Collects the resources and the configured scripts from all the texts of a request.

use healthtrace_input::{Node, Note, NoteKind, Paste, Script, read, read_script, yaml};
use healthtrace_report::{Finding, Origin, Part, Place, Request, Severity};

use crate::config::{self, EVERY_KIND, Overrides, Written};
use crate::findings::{
    self, invalid_config, no_resource, no_script, not_health, nothing_found, too_large,
};
use crate::limits::{self, SCRIPT_BYTES};
use crate::text::Text;
use crate::{manifest, parts};

#[derive(Debug, Default)]
pub struct Gathered<'a> {
    pub resources: Vec<(Text<'a>, Node)>,
    pub overrides: Overrides,
    pub findings: Vec<Finding>,
    pub parts: Vec<Part>,
    /// Why Argo CD would refuse the request's own argocd-cm, and so assess nothing.
    pub rejection: Option<String>,
}

impl<'a> Gathered<'a> {
    /// Reads each input as a paste, which may hold scripts and configuration of its own.
    pub fn from_pastes(request: &'a Request) -> Self {
        Self::new(request, |gathered| {
            let (mut has_something, mut naming_suspect) = (false, None);
            for input in &request.inputs {
                let text = Text::new(Place::Input, input);
                let paste = read(text.content());
                has_something |= paste.parts.iter().any(|part| part.kind.is_used());
                naming_suspect =
                    naming_suspect.or_else(|| no_resource::naming_suspect(&paste.outputs, text));
                gathered.paste(text, paste, request.open_libs);
            }
            // Argo CD's own output can answer a ticket without any resource.
            let is_answer = |found: &Finding| found.code == not_health::RULE.code;
            let is_explained = first_error(&gathered.findings).is_some()
                || gathered.findings.iter().any(is_answer);
            if gathered.resources.is_empty() && !is_explained {
                gathered.findings.push(match has_something {
                    true => naming_suspect.unwrap_or_else(no_resource::finding),
                    false => nothing_found::finding(),
                });
            }
        })
    }

    /// Like [`Self::from_pastes`], but it is scripts and configuration that must not be lacking.
    pub fn for_lint(request: &'a Request) -> Self {
        // An argocd-cm with no health settings has nothing wrong with it.
        let mut has_config = false;
        let mut gathered = Self::new(request, |gathered| {
            for input in &request.inputs {
                let text = Text::new(Place::Input, input);
                let mut paste = read(text.content());
                paste.outputs.clear();
                has_config |= !paste.configs.is_empty();
                gathered.paste(text, paste, request.open_libs);
            }
        });
        let has_something = has_config || gathered.overrides.iter().next().is_some();
        if !has_something && gathered.findings.is_empty() {
            let mut finding = nothing_found::to_lint();
            let start = |input| Text::new(Place::Input, input).start();
            finding.locations.extend(request.inputs.first().map(start));
            gathered.findings.push(finding);
        }
        gathered
    }

    /// Takes the first document of each input for a resource, whatever its kind.
    pub fn from_manifests(request: &'a Request) -> Self {
        Self::new(request, |gathered| {
            for input in &request.inputs {
                let text = Text::new(Place::Input, input);
                match yaml::documents(text.content()).into_iter().next() {
                    Some(Ok(node)) => gathered.resources.push((text, node)),
                    Some(Err(error)) => {
                        let finding = findings::from_yaml_error(error, text);
                        gathered.findings.push(finding);
                    }
                    None => gathered.findings.push(nothing_found::finding()),
                }
            }
        })
    }

    /// The request's own configuration and script come last, to win over what the inputs hold.
    fn new(request: &'a Request, read_inputs: impl FnOnce(&mut Self)) -> Self {
        let mut gathered = Self::default();
        if let Some(finding) = limits::exceeded_by_inputs(request) {
            gathered.findings.push(finding);
            return gathered;
        }
        read_inputs(&mut gathered);
        if let Some(source) = &request.config {
            gathered.config_file(Text::new(Place::Config, source));
        }
        if let Some(source) = &request.script {
            let text = Text::new(Place::Script, source);
            if text.content().len() > SCRIPT_BYTES {
                // No verdict is better than that of the check which the script was to replace.
                gathered.resources.clear();
                gathered.findings.push(too_large::script(&source.name));
            } else {
                let (script, notes) = read_script(text.content());
                gathered.notes(text, notes);
                if script.source().is_empty() {
                    gathered.findings.push(no_script::empty(text.start()));
                }
                gathered.script(text, &script, request.open_libs);
            }
        }
        gathered
    }

    fn paste(&mut self, text: Text<'a>, paste: Paste, open_libs: bool) {
        self.parts.extend(parts::of(&paste, text));
        self.notes(text, paste.notes);
        for output in &paste.outputs {
            self.findings
                .extend(not_health::detect_in_output(output, text));
        }
        for config in &paste.configs {
            let findings = config::load(config, text, &mut self.overrides);
            self.findings.extend(findings);
        }
        for script in &paste.scripts {
            self.script(text, script, open_libs);
        }
        let resources = paste.resources.into_iter();
        self.resources.extend(resources.map(|node| (text, node)));
    }

    fn config_file(&mut self, text: Text) {
        let first_finding = self.findings.len();
        let mut paste = read(text.content());
        if let Err(refusal) = check_config_map(text) {
            // The reader forgives what it calls misplaced, and says so.
            paste.notes.retain(|note| note.kind != NoteKind::Misplaced);
            self.findings.push(refusal);
        }
        self.notes(text, paste.notes);
        for config in &paste.configs {
            let findings = config::load(config, text, &mut self.overrides);
            self.findings.extend(findings);
        }
        if paste.configs.is_empty() && first_error(&self.findings[first_finding..]).is_none() {
            self.findings
                .push(invalid_config::no_settings(text.start()));
        }
        let error = first_error(&self.findings[first_finding..]);
        self.rejection = error.map(|error| error.message.clone());
    }

    fn script(&mut self, text: Text, script: &Script, open_libs: bool) {
        let target = self.overrides.entry(Origin::Script, EVERY_KIND);
        if !script.source().is_empty() {
            target.open_libs = open_libs;
            target.scripts.push(Written {
                source: script.source().into(),
                location: text.node(&script.node),
                node: script.node.clone(),
            });
        }
    }

    fn notes(&mut self, text: Text, notes: Vec<Note>) {
        let findings = notes
            .into_iter()
            .map(|note| findings::from_note(note, text));
        self.findings.extend(findings);
    }
}

/// Holds a file that is one ConfigMap to what Argo CD's own command asks of it.
fn check_config_map(text: Text) -> Result<(), Finding> {
    let documents = yaml::documents(text.content());
    let [Ok(root)] = &documents[..] else {
        return Ok(());
    };
    if manifest::text(root, &["kind"]) != "ConfigMap" {
        return Ok(());
    }
    let name = root.at(&["metadata", "name"]);
    if name.and_then(Node::as_str) != Some("argocd-cm") {
        return Err(invalid_config::misnamed(text.node(name.unwrap_or(root))));
    }
    let Some(data) = root.get("data") else {
        return Ok(());
    };
    let fit = config::ANY_MAP.check(data);
    fit.map_err(|misfit| invalid_config::misfit("data", &misfit, text.node(data)))
}

pub fn first_error(findings: &[Finding]) -> Option<&Finding> {
    let mut findings = findings.iter();
    findings.find(|finding| finding.severity == Severity::Error)
}
