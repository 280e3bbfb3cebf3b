//! Everything that the page knows, and every way in which that changes.

mod files;
mod focus;
mod link;
#[cfg(test)]
mod tests;
mod ticket;
mod tools;

use std::cmp::Reverse;
use std::rc::Rc;

pub use files::{MAX_INPUT_BYTES, too_large};
pub use focus::{Focus, Move};
use healthtrace_report::share::Payload;
use healthtrace_report::{Check, Finding, Outcome, Report, Request, Resource, Source, Status};
pub use ticket::Misplaced;
pub use tools::{Copied, Dialog, Subject, Tab, Tool, Tools};

use crate::catalog::{Catalog, Download, Site};
use crate::outline::Outline;

/// Cheap to clone, and compared by address first.
pub type Text = Rc<String>;

/// What the user has entered.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Draft {
    /// Empty to run the check that Argo CD would choose.
    pub script: Text,
    pub resource: Text,
    pub open_libs: bool,
    /// The time at which a share link stopped the clock.
    pub clock: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Script,
    Resource,
}

#[derive(Clone, Debug, Default)]
pub struct State {
    pub draft: Draft,
    pub catalog: Rc<Catalog>,
    /// Goes up whenever the engine has to be asked again.
    pub revision: u32,
    /// The revision that `report` or `failure` answers.
    pub answered: u32,
    pub report: Rc<Report>,
    /// Why there is no report at all.
    pub failure: Option<String>,
    /// The report's resources, worst first.
    pub ranking: Rc<Vec<usize>>,
    /// The resource whose script and path are shown.
    pub chosen: usize,
    pub outline: Rc<Outline>,
    pub focus: Focus,
    /// A problem with a file or with storage, until it is dismissed.
    pub notice: Option<String>,
    /// Only the full page has them.
    pub tools: Option<Tools>,
    /// What the page last did to the draft, with the draft before and after.
    undo: Option<Rc<(String, Draft, Draft)>>,
    /// The resource's last change was a paste or a file, and has not been answered yet.
    just_pasted: bool,
    /// The kind, namespace and name that the user chose, which outlast edits.
    pinned: Option<[String; 3]>,
    /// Argo CD's check for the chosen resource, shown while the draft has no script.
    borrowed: Option<(Text, bool)>,
    /// The user has just emptied the script editor, and may be about to type in it.
    keep_blank: bool,
}

#[derive(Debug)]
pub enum Action {
    Edit(Pane, Text),
    /// An edit of the resource that came from the clipboard.
    Paste(Text),
    /// A text that was meant for the script editor, and is no script.
    Relocate(Misplaced, String),
    Undo,
    Tool(Tool),
    LeaveEditor(Pane),
    ClearScript,
    SetOpenLibs(bool),
    Load(Draft),
    OpenLink(Payload),
    StartClock,
    /// The names and texts of files, and the pane that they were opened in.
    OpenFiles(Option<Pane>, Vec<(String, String)>),
    Answered(u32, Result<Report, String>),
    Retry,
    ChooseResource(usize),
    Focus(Focus),
    /// The cursor was put on this line of the resource editor.
    PointAt(u32),
    Move(Move),
    ToggleFold(usize),
    TypeTag(String),
    /// A bundled script's key, and the tag if it comes from Argo CD's repository.
    StartDownload(String, Option<String>),
    FinishDownload(String, Download),
    ForgetDownload(String),
    Notify(Option<String>),
}

impl Draft {
    pub fn new(script: &str, resource: &str, open_libs: bool) -> Self {
        Self {
            script: Rc::new(script.into()),
            resource: Rc::new(resource.into()),
            open_libs,
            clock: None,
        }
    }

    /// Past this, even copying the resource takes a noticeable share of a frame.
    pub fn is_large(&self) -> bool {
        self.resource.len() >= 64 << 10
    }

    pub fn request(&self, now: i64) -> Result<Request, String> {
        if self.resource.len() > MAX_INPUT_BYTES {
            return Err(too_large("The resource"));
        }
        let source =
            |name, text: &Text| (!text.is_empty()).then(|| Source::new(name, text.as_str()));
        Ok(Request {
            inputs: source("Resource", &self.resource).into_iter().collect(),
            script: source("", &self.script),
            open_libs: self.open_libs,
            now: self.clock.unwrap_or(now),
            ..Request::default()
        })
    }
}

impl State {
    pub fn new(draft: Draft, site: Site) -> Self {
        Self {
            draft,
            catalog: Rc::new(Catalog::new(site)),
            revision: 1,
            ..Self::default()
        }
    }

    pub fn apply(&mut self, action: Action) {
        if let Some(tools) = &mut self.tools
            && matches!(action, Action::Answered(..))
        {
            tools.copied = None;
        }
        match action {
            Action::Edit(pane, text) => {
                self.edit(pane, text);
                self.finish_undo_by_keys();
            }
            Action::Paste(text) => self.paste(text),
            Action::Relocate(found, text) => self.relocate(found, text),
            Action::Undo => self.undo(),
            Action::Tool(tool) => self.use_tool(tool),
            Action::LeaveEditor(pane) => self.keep_blank &= pane != Pane::Script,
            Action::ClearScript => self.set_script(Text::default()),
            Action::SetOpenLibs(open) => {
                self.set_script(self.script_text());
                self.draft.open_libs = open;
            }
            Action::Load(draft) => self.load(draft),
            Action::OpenLink(link) => self.open_link(link),
            Action::StartClock => (self.draft.clock, self.revision) = (None, self.revision + 1),
            Action::OpenFiles(pane, files) => self.open_files(pane, files),
            Action::Answered(revision, answer) if revision == self.revision => self.receive(answer),
            Action::Answered(..) => {}
            Action::Retry => self.revision += 1,
            Action::ChooseResource(index) => self.pin(index),
            Action::Focus(focus) => self.set_focus(focus),
            Action::PointAt(line) => self.point_at(line),
            Action::Move(direction) => self.step(direction),
            Action::ToggleFold(step) => {
                Rc::make_mut(&mut self.outline).toggle(step);
                self.focus = Focus::Step(step);
            }
            Action::TypeTag(typed) => Rc::make_mut(&mut self.catalog).typed_tag = typed,
            Action::StartDownload(key, tag) => Rc::make_mut(&mut self.catalog).start(key, tag),
            Action::FinishDownload(key, download) => {
                Rc::make_mut(&mut self.catalog).finish(&key, download);
                self.revision += 1;
            }
            Action::ForgetDownload(key) => {
                Rc::make_mut(&mut self.catalog).forget(&key);
                self.revision += 1;
            }
            Action::Notify(notice) => self.notice = notice,
        }
    }

    /// Whether the report is about the text as it stands, so that its positions can be trusted.
    pub fn is_current(&self) -> bool {
        self.answered == self.revision && !self.row_is_behind()
    }

    /// The chosen resource, in the chosen state if there is one.
    pub fn resource(&self) -> Option<&Resource> {
        let in_state = self.row().map(|row| &row.resource);
        in_state.or(self.report.resources.get(self.chosen))
    }

    pub fn check(&self) -> Option<&Check> {
        let own = self.resource()?.check.as_ref();
        // The rows of a table share one.
        own.or_else(|| Some(&self.row().and(self.tools.as_ref())?.table()?.check))
    }

    /// The findings about the chosen resource or the input as a whole, the gravest first, each
    /// with its index in the report.
    pub fn findings(&self) -> Vec<(usize, &Finding)> {
        use healthtrace_report::Severity::{Error, Info, Warning};
        let of = |severity| {
            self.report
                .findings
                .iter()
                .enumerate()
                .filter(move |(_, finding)| {
                    finding.severity == severity
                        && finding
                            .resource
                            .is_none_or(|resource| resource == self.chosen)
                })
        };
        [Error, Warning, Info].into_iter().flat_map(of).collect()
    }

    /// Argo CD's own check, when the user has no script to run in its place.
    pub fn borrowed_script(&self) -> Option<&Text> {
        let (text, _) = self
            .borrowed
            .as_ref()
            .filter(|_| self.draft.script.is_empty())?;
        Some(text)
    }

    fn script_text(&self) -> Text {
        self.borrowed_script()
            .filter(|_| !self.keep_blank)
            .unwrap_or(&self.draft.script)
            .clone()
    }

    /// What an editor holds.
    pub fn text(&self, pane: Pane) -> Text {
        match pane {
            Pane::Script => self.script_text(),
            Pane::Resource => self.draft.resource.clone(),
        }
    }

    /// Whether the script editor holds the Lua that ran for the chosen resource.
    pub fn shows_check(&self) -> bool {
        self.check().and_then(|check| check.source.as_deref()) == Some(&self.script_text())
    }

    /// Whether libraries are open for the script in the editor.
    pub fn open_libs(&self) -> bool {
        match self.borrowed {
            Some((_, open)) if self.draft.script.is_empty() && !self.keep_blank => open,
            _ => self.draft.open_libs,
        }
    }

    fn load(&mut self, draft: Draft) {
        self.set_script(Text::default());
        self.forget_answers();
        (self.draft, self.pinned, self.just_pasted) = (draft, None, false);
    }

    fn paste(&mut self, text: Text) {
        self.edit(Pane::Resource, text);
        self.just_pasted = true;
    }

    fn edit(&mut self, pane: Pane, text: Text) {
        match pane {
            Pane::Script => {
                self.set_script(text);
                self.keep_blank = self.draft.script.is_empty();
            }
            Pane::Resource => {
                self.leave_row();
                self.draft.resource = text;
                self.revision += 1;
            }
        }
    }

    /// An edit of a borrowed check makes it the user's script, with the libraries that it had.
    fn set_script(&mut self, text: Text) {
        self.draft.open_libs = self.open_libs();
        self.draft.script = text;
        self.keep_blank = false;
        self.revision += 1;
    }

    fn receive(&mut self, answer: Result<Report, String>) {
        if (answer.as_ref()).is_ok_and(|report| self.has_stale_example(report)) {
            self.set_script(Text::default());
            self.draft.open_libs = false;
            return;
        }
        (self.answered, self.just_pasted) = (self.revision, false);
        self.failure = answer.as_ref().err().cloned();
        self.report = Rc::new(answer.unwrap_or_default());
        let resources = &self.report.resources;
        let mut ranking: Vec<usize> = (0..resources.len()).collect();
        ranking.sort_unstable_by_key(|&index| (Reverse(gravity(&resources[index])), index));
        let is_pinned = |&index: &usize| resources.get(index).map(identity) == self.pinned;
        // The same index comes first, since a resource can be pasted twice.
        let chosen = self.pinned.as_ref().and_then(|_| {
            [self.chosen]
                .into_iter()
                .chain(0..resources.len())
                .find(is_pinned)
        });
        self.choose(chosen.or(ranking.first().copied()).unwrap_or(0));
        self.ranking = Rc::new(ranking);
    }

    fn pin(&mut self, index: usize) {
        self.pinned = self.report.resources.get(index).map(identity);
        if index != self.chosen {
            self.choose(index);
        }
    }

    fn outline_path(&mut self) {
        self.focus = Focus::None;
        self.outline = Rc::new(Outline::new(
            self.resource().map_or(&[], |found| &found.path),
        ));
    }

    fn choose(&mut self, index: usize) {
        if index != self.chosen {
            self.forget_answers();
        }
        self.chosen = index;
        self.outline_path();
        // While the YAML is broken in the middle of an edit, the last check stays on show.
        let has_script = !self.draft.script.is_empty();
        let resource = self.report.resources.get(index);
        if resource.is_some() || self.draft.resource.is_empty() || has_script {
            let check = resource.and_then(|resource| resource.check.as_ref());
            self.borrowed = check.filter(|_| !has_script).and_then(|check| {
                Some((
                    Rc::new(check.source.as_deref()?.to_owned()),
                    check.open_libs,
                ))
            });
        }
    }
}

fn identity(resource: &Resource) -> [String; 3] {
    [&resource.kind, &resource.namespace, &resource.name].map(String::clone)
}

/// Argo CD's order of statuses. A check that is not loaded could say anything, so it comes before
/// the healthy; a resource with no check comes last.
fn gravity(resource: &Resource) -> (Option<Status>, bool) {
    match resource.outcome {
        Outcome::Unavailable => (Some(Status::Healthy), true),
        _ => (resource.status, false),
    }
}
