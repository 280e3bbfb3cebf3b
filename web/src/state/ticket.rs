//! Text that holds more than the editor it was put in is for.

use std::rc::Rc;

use healthtrace_report::{Origin, PartKind, Report};

use super::{Draft, Pane, State, Text};
use crate::examples::Example;

/// What a text that was meant for the script editor turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misplaced {
    /// It has resources of its own, or something in their place.
    Ticket,
    /// It has checks for the resources that are already there.
    Config,
}

impl Misplaced {
    /// `report` is about the text alone, as an input. `None` leaves it a script.
    pub fn of(report: &Report) -> Option<Self> {
        let has = |kind| report.parts.iter().any(|part| part.kind == kind);
        // Clean configuration has no parts.
        let is_clean = report.parts.is_empty()
            && (report.findings.iter()).any(|finding| finding.code == "no-resource");
        if !report.resources.is_empty() || has(PartKind::Output) || has(PartKind::Unusable) {
            Some(Self::Ticket)
        } else {
            (has(PartKind::Config) || is_clean).then_some(Self::Config)
        }
    }
}

impl State {
    /// Says what the page did to the draft. The offer lasts until the draft changes again.
    pub(super) fn offer_undo(&mut self, said: String, before: Draft) {
        self.undo = Some(Rc::new((said, before, self.draft.clone())));
    }

    /// What was done, and the draft before that.
    pub fn undoable(&self) -> Option<(&str, &Draft)> {
        let (said, before, after) = &**self.undo.as_ref()?;
        (*after == self.draft).then_some((said, before))
    }

    pub(super) fn undo(&mut self) {
        if let Some(before) = self.undoable().map(|(_, before)| before.clone()) {
            self.edit(Pane::Resource, before.resource.clone());
            (self.draft, self.undo) = (before, None);
        }
    }

    /// The editors' own undo brings back the texts, but not the settings that went with them.
    pub(super) fn finish_undo_by_keys(&mut self) {
        let now = &self.draft;
        let is_back = |undo: &mut Rc<(String, Draft, Draft)>| {
            (&undo.1.script, &undo.1.resource) == (&now.script, &now.resource)
        };
        if let Some(undo) = self.undo.take_if(is_back) {
            (self.draft.open_libs, self.draft.clock) = (undo.1.open_libs, undo.1.clock);
        }
    }

    /// A ticket brings its own checks, so no earlier script may judge it.
    pub(super) fn read_ticket(&mut self, resource: Text) {
        let before = self.draft.clone();
        self.load(Draft {
            resource,
            ..Draft::default()
        });
        if before != Draft::default() && !Example::is_untouched(&before) {
            self.offer_undo("The ticket replaced your earlier text.".into(), before);
        }
    }

    pub(super) fn relocate(&mut self, found: Misplaced, text: String) {
        let before = self.draft.clone();
        let (resource, said) = match found {
            Misplaced::Config if !before.resource.is_empty() => (
                format!("{}\n---\n{text}", before.resource.trim_end()),
                "That is configuration, so it was added under Resource and takes the script's place.",
            ),
            _ => (
                text,
                "That is more than a script, so it is read as a ticket under Resource.",
            ),
        };
        self.read_ticket(Rc::new(resource));
        self.offer_undo(said.into(), before);
    }

    /// Whether `report` shows an example's script still in place over a ticket just pasted.
    pub(super) fn has_stale_example(&self, report: &Report) -> bool {
        let mut checks = report.resources.iter().flat_map(|found| &found.check);
        let is_ticket = !report.parts.is_empty()
            || report.resources.len() > 1
            || checks.any(|check| check.origin == Origin::Config);
        self.just_pasted && is_ticket && Example::owns_script(&self.draft)
    }
}
