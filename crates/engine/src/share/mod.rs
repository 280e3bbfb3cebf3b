//! Makes a share link: takes out what is private, then runs what is left to see that it still
//! gives the same verdicts.

mod redact;
mod scan;

use healthtrace_go::time::format_rfc3339;
use healthtrace_report::share::{self, Options, Payload, Selection, Shared, Snippets};
use healthtrace_report::{Origin, Outcome, Report, Request, Resource, Source, Status};

pub use self::redact::{Redacted, redact};
use crate::{Catalog, check, fields_read};

/// Beyond this many characters, some chat and ticket tools cut a message.
const LONG_LINK: usize = 4000;
const MOST_MESSAGE_CHARACTERS: usize = 80;
const MOST_LINES_LISTED: usize = 8;

/// A link to the request's script and its first input, as the page holds them.
pub fn share(
    request: &Request,
    catalog: &dyn Catalog,
    options: &Options,
) -> Result<Shared, String> {
    let text = |source: Option<&Source>| source.map(|it| it.text.clone()).unwrap_or_default();
    let mut maker = Maker {
        catalog,
        payload: Payload {
            script: text(request.script.as_ref()),
            resource: text(request.inputs.first()),
            open_libs: request.open_libs,
            now: Some(request.now),
            selected: None,
            tag: options.tag.clone(),
        },
        report: Report::default(),
        shown: options.resource,
        notes: Vec::new(),
        warnings: Vec::new(),
    };
    maker.report = maker.run(&maker.payload);
    if options.only_fields_read
        && let Err(reason) = maker.keep_fields_read()
    {
        let warning = format!("Every field is kept. {reason}");
        maker.warnings.push(warning);
    }
    maker.remove_secrets(options.keep_secrets);
    maker.finish(options, &format_rfc3339(request.now))
}

struct Maker<'a> {
    catalog: &'a dyn Catalog,
    payload: Payload,
    /// What `payload` gives.
    report: Report,
    shown: usize,
    notes: Vec<String>,
    warnings: Vec<String>,
}

impl Maker<'_> {
    fn run(&self, payload: &Payload) -> Report {
        check(&request(payload), self.catalog)
    }

    fn keep_fields_read(&mut self) -> Result<(), String> {
        let resource = self.report.resources.get(self.shown);
        let resource = resource.ok_or("The text holds no resource to cut down.")?;
        let mut cut = Payload {
            resource: fields_read(&request(&self.payload), self.catalog, self.shown)?.yaml,
            ..self.payload.clone()
        };
        // A script from the pasted text would otherwise be lost with the rest of that text.
        if let Some(check) = &resource.check
            && matches!(check.origin, Origin::Script | Origin::Config)
        {
            cut.script = check.source.as_deref().unwrap_or_default().into();
            cut.open_libs = check.open_libs;
        }
        let report = self.run(&cut);
        let after = report.resources.first();
        if after.map(verdict) != Some(verdict(resource)) {
            let change = describe_change(resource, after);
            return Err(format!("With only those that were read, {change}."));
        }
        let title = resource.title();
        self.notes.push(format!(
            "Only the fields of {title} that the script read. The verdict was checked, and is \
             the same."
        ));
        (self.payload, self.report, self.shown) = (cut, report, 0);
        Ok(())
    }

    fn remove_secrets(&mut self, keep: bool) {
        // A manifest can be pasted into the wrong editor.
        let (script, resource) = (redact(&self.payload.script), redact(&self.payload.resource));
        if script.text == self.payload.script && resource.text == self.payload.resource {
            let note = "No Secret value or last-applied annotation was found.";
            return self.notes.push(note.into());
        }
        if keep {
            let warning = "Anyone who has the link can read the Secret values or last-applied \
                annotations in it.";
            return self.warnings.push(warning.into());
        }
        for (name, found) in [("script", &script), ("resource", &resource)] {
            self.describe_removals(name, found);
        }
        (self.payload.script, self.payload.resource) = (script.text, resource.text);
        let report = self.run(&self.payload);
        let after = |index: usize| report.resources.get(index);
        let mut before = self.report.resources.iter().enumerate();
        match before.find(|&(index, it)| after(index).map(verdict) != Some(verdict(it))) {
            Some((index, resource)) => self.warnings.push(format!(
                "Removing changes the verdict: {}.",
                describe_change(resource, after(index))
            )),
            None if report.resources.len() > self.report.resources.len() => {
                let warning = "Removing changes the verdict: an unreadable resource is now read.";
                self.warnings.push(warning.into());
            }
            None => self.notes.push("Removing changes no verdict.".into()),
        }
        self.report = report;
    }

    fn describe_removals(&mut self, name: &str, found: &Redacted) {
        for (count, what) in [
            (found.values, "Secret value"),
            (found.annotations, "last-applied annotation"),
        ] {
            if count > 0 {
                let plural = if count == 1 { "" } else { "s" };
                let note = format!("Removed {count} {what}{plural} from the {name}.");
                self.notes.push(note);
            }
        }
        if !found.guessed_lines.is_empty() {
            let lines = found.guessed_lines.iter().take(MOST_LINES_LISTED);
            let mut lines: Vec<_> = lines.map(u32::to_string).collect();
            if found.guessed_lines.len() > MOST_LINES_LISTED {
                lines.push("…".into());
            }
            self.warnings.push(format!(
                "The {name} has text that could not be parsed and may be a Secret's data (line \
                 {}). It was removed to be safe. Read what is left before you share it.",
                lines.join(", ")
            ));
        }
    }

    fn finish(mut self, options: &Options, clock: &str) -> Result<Shared, String> {
        let resources = &self.report.resources;
        if let Some(resource) = resources.get(self.shown).filter(|_| resources.len() > 1) {
            let (title, count) = (resource.title(), resources.len());
            let note = format!("It opens on {title}, one of {count} resources.");
            self.notes.push(note);
            self.payload.selected = Some(Selection {
                index: self.shown,
                kind: resource.kind.clone(),
                namespace: resource.namespace.clone(),
                name: resource.name.clone(),
            });
        }
        let libraries = if self.payload.open_libs { "on" } else { "off" };
        let note = format!("The clock is stopped at {clock}, and useOpenLibs is {libraries}.");
        self.notes.push(note);
        if !options.tag.is_empty() {
            self.notes.push(format!(
                "Argo CD's script is not included: readers are offered it at {}.",
                options.tag
            ));
        }

        let fragment = share::encode(&self.payload)
            .map_err(|error| format!("{error} Try only the fields that the script read."))?;
        let url = format!("{}#{fragment}", options.page);
        if url.len() > LONG_LINK {
            self.warnings.push(format!(
                "The link is {} characters long. Chat and ticket tools may cut it, and browsers \
                 refuse one of more than a million or two.",
                url.len()
            ));
        }
        let mut checks = resources.iter().filter_map(|it| it.check.as_ref());
        let reads_clock = checks.any(|check| match &check.source {
            Some(lua) => share::reads_clock(lua),
            None => check.origin == Origin::Bundled,
        });
        Ok(Shared {
            snippets: Snippets::new(
                &self.payload,
                &fragment,
                &options.page,
                reads_clock.then_some(clock),
                options.readonly,
            ),
            url,
            payload: self.payload,
            notes: self.notes,
            warnings: self.warnings,
        })
    }
}

/// What the page asks when it opens `payload`.
fn request(payload: &Payload) -> Request {
    let script = Some(&payload.script).filter(|script| !script.is_empty());
    Request {
        inputs: vec![Source::new("Resource", &payload.resource)],
        script: script.map(|script| Source::new("", script)),
        open_libs: payload.open_libs,
        now: payload.now.unwrap_or_default(),
        ..Request::default()
    }
}

fn verdict(resource: &Resource) -> (Outcome, Option<Status>, Option<&str>) {
    let message = resource.message.as_deref();
    (resource.outcome, resource.status, message)
}

fn describe_change(before: &Resource, after: Option<&Resource>) -> String {
    let describe = |resource: Option<&Resource>| match resource.map(verdict) {
        Some((_, Some(status), None | Some(""))) => status.to_string(),
        Some((_, Some(status), Some(message))) => {
            match message.char_indices().nth(MOST_MESSAGE_CHARACTERS) {
                Some((end, _)) => format!("{status} ({}…)", &message[..end]),
                None => format!("{status} ({message})"),
            }
        }
        _ => "no verdict".into(),
    };
    let (title, before, after) = (before.title(), describe(Some(before)), describe(after));
    format!("{title} goes from {before} to {after}")
}
