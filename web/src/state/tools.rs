//! What the full page adds to the workbench: what-if, the table of states and the dialogs.

use std::rc::Rc;

use healthtrace_report::{Export, ExportForm, Starter, StateRow, StateTable, WhatIf};
use serde::Deserialize;

use super::{Action, Draft, Pane, State, Text};

/// A revision, and the index of a resource in its report.
pub type Subject = (u32, usize);
/// The engine's answer, or its reason for giving none.
pub type Answer<T> = Result<Rc<T>, String>;

#[derive(Clone, Debug, Default)]
pub struct Tools {
    pub tab: Tab,
    /// These two stay on show until their successors come.
    pub what_if: Option<(Subject, Answer<WhatIf>)>,
    pub table: Option<(Subject, Answer<StateTable>)>,
    /// The resource text and index that a table was first made for, and that table.
    baseline: Option<(Text, usize, Rc<StateTable>)>,
    /// The label of the state that is shown in place of the resource.
    row: Option<String>,
    pub dialog: Option<Dialog>,
    /// What the dialog shows.
    pub output: Option<Answer<Export>>,
    /// The text in the ticket dialog, which outlasts closing it.
    pub ticket: Text,
    /// The key typed for an export. Empty for the script's own.
    pub key: String,
    /// What was last put on the clipboard, until the next verdict.
    pub copied: Option<Copied>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tab {
    #[default]
    Findings,
    States,
    Ticket,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialog {
    Ticket,
    Export(ExportForm),
    Reproduction {
        fields_read: bool,
    },
    /// For when the clipboard refuses it.
    Report,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Copied {
    Report,
    Output,
    Refused,
}

#[derive(Debug, Deserialize)]
pub struct Patched {
    text: String,
    rewritten: bool,
}

#[derive(Debug)]
pub enum Tool {
    ShowTab(Tab),
    FoundWhatIf(Subject, Answer<WhatIf>),
    FoundTable(Subject, Answer<StateTable>),
    /// `None` goes back to the resource.
    ChooseRow(Option<usize>),
    ResetBaseline,
    Open(Option<Dialog>),
    TypeTicket(String),
    ReadTicket,
    TypeKey(String),
    Output(Answer<Export>),
    Copied(Copied),
    Patched(Subject, Result<Patched, String>),
    Started(Subject, Result<Starter, String>),
    CopyReport,
    // These change nothing until the engine or the browser has answered.
    ApplySuggestion(usize),
    WriteStarter,
    CopyOutput,
    DownloadOutput,
}

impl From<Tool> for Action {
    fn from(tool: Tool) -> Self {
        Self::Tool(tool)
    }
}

impl Tools {
    pub fn table(&self) -> Option<&StateTable> {
        self.table.as_ref()?.1.as_deref().ok()
    }

    pub fn rows(&self) -> &[StateRow] {
        self.table().map_or(&[], |table| &table.rows)
    }

    pub fn row_index(&self) -> Option<usize> {
        let label = self.row.as_ref()?;
        self.rows().iter().position(|row| row.label == *label)
    }

    /// The rows that changed as the script was edited, each with what it was unless it is new.
    pub fn changes(&self) -> Vec<(usize, Option<&StateRow>)> {
        let (Some((_, Ok(table))), Some((.., baseline))) = (&self.table, &self.baseline) else {
            return Vec::new();
        };
        let changes = table.changes_since(baseline).into_iter();
        let row = |index: usize| &baseline.rows[index];
        changes
            .filter_map(|change| Some((change.after?, change.before.map(row))))
            .collect()
    }
}

impl State {
    pub fn subject(&self) -> Subject {
        (self.revision, self.chosen)
    }

    /// The state that is shown in place of the chosen resource.
    pub fn row(&self) -> Option<&StateRow> {
        let tools = self.tools.as_ref()?;
        tools.rows().get(tools.row_index()?)
    }

    pub(super) fn row_is_behind(&self) -> bool {
        let table = self.tools.as_ref().and_then(|tools| tools.table.as_ref());
        self.row().is_some() && table.is_some_and(|(subject, _)| *subject != self.subject())
    }

    /// For when the resource is no longer the one that the row was derived from.
    pub(super) fn leave_row(&mut self) {
        if (self.tools.as_mut()).is_some_and(|tools| tools.row.take().is_some()) {
            self.outline_path();
        }
    }

    /// For when another resource takes the chosen one's place.
    pub(super) fn forget_answers(&mut self) {
        self.leave_row();
        if let Some(tools) = &mut self.tools {
            (tools.what_if, tools.table) = (None, None);
        }
    }

    pub(super) fn use_tool(&mut self, tool: Tool) {
        let now = self.subject();
        let Some(tools) = &mut self.tools else { return };
        match tool {
            Tool::ShowTab(tab) => {
                tools.tab = tab;
                self.leave_row();
            }
            Tool::FoundWhatIf(subject, found) if subject == now => {
                tools.what_if = Some((subject, found));
            }
            Tool::FoundTable(subject, table) if subject == now => {
                let resource = &self.draft.resource;
                let earlier = tools.baseline.take();
                tools.baseline = earlier
                    .filter(|(text, index, _)| Rc::ptr_eq(text, resource) && *index == now.1)
                    .or_else(|| Some((resource.clone(), now.1, table.clone().ok()?)));
                tools.table = Some((subject, table));
                if tools.row.is_some() {
                    self.outline_path();
                }
            }
            Tool::ChooseRow(index) => {
                // The first row is the resource itself.
                let row = index.filter(|&index| index > 0);
                tools.row = row.and_then(|index| Some(tools.rows().get(index)?.label.clone()));
                self.outline_path();
            }
            Tool::ResetBaseline => {
                if let (Some((_, Ok(table))), Some((.., baseline))) =
                    (&tools.table, &mut tools.baseline)
                {
                    *baseline = table.clone();
                }
            }
            Tool::Open(dialog) => {
                if tools.dialog.is_none() {
                    tools.key.clear();
                }
                (tools.dialog, tools.output, tools.copied) = (dialog, None, None);
            }
            // The report is about the text, so the screen must be too.
            Tool::CopyReport => self.leave_row(),
            Tool::TypeTicket(text) => tools.ticket = Rc::new(text),
            Tool::ReadTicket if !tools.ticket.trim().is_empty() => {
                let resource = std::mem::take(&mut tools.ticket);
                (tools.dialog, tools.tab) = (None, Tab::Findings);
                self.read_ticket(resource);
            }
            Tool::TypeKey(key) => (tools.key, tools.copied) = (key, None),
            Tool::Output(output) => tools.output = Some(output),
            Tool::Copied(copied) => tools.copied = Some(copied),
            Tool::Patched(subject, Ok(patched)) if subject == now => {
                let before = self.draft.clone();
                // Once it is mended, another resource may be the worst.
                self.pin(self.chosen);
                self.edit(Pane::Resource, Rc::new(patched.text));
                let said = match patched.rewritten {
                    true => "The resource was changed and written anew, without its comments.",
                    false => "The resource was changed.",
                };
                self.offer_undo(said.into(), before);
            }
            Tool::Started(subject, Ok(starter)) if subject == now => {
                (tools.tab, tools.baseline) = (Tab::States, None);
                self.start(starter);
            }
            Tool::Patched(_, Err(reason)) | Tool::Started(_, Err(reason)) => {
                self.notice = Some(reason);
            }
            _ => {}
        }
    }

    fn start(&mut self, starter: Starter) {
        let mut said = vec!["This is a starter rule. Check it against the states.".to_owned()];
        said.extend(starter.remarks);
        let kind = self.resource().map(|resource| &resource.kind);
        if (self.report.resources.iter()).any(|other| Some(&other.kind) != kind) {
            said.push("While it is in the editor, it judges the other kinds too.".into());
        }
        self.pin(self.chosen);
        let draft = Draft {
            script: Rc::new(starter.script),
            open_libs: false,
            ..self.draft.clone()
        };
        let before = std::mem::replace(&mut self.draft, draft);
        (self.keep_blank, self.revision) = (false, self.revision + 1);
        self.offer_undo(said.join(" "), before);
    }
}
