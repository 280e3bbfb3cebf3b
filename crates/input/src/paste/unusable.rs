//! Explains YAML that cannot be evaluated, or only in part, and says what to paste instead.

use std::ops::Range;

use super::scan::Scanner;
use super::{Findings, NoteKind, PartKind, Place, keys, layout, lua};
use crate::yaml;

pub(super) const ODD_SPACES: &str = "Non-breaking or zero-width spaces, which copying from a web \
    page or a chat adds, were read as ordinary indentation.";
const GET_IT_WHOLE: &str = "Paste the whole output of `kubectl get KIND NAME -o yaml`.";
const USE_A_CODE_BLOCK: &str = "Paste it again inside a code block, or attach the output of \
    `kubectl get KIND NAME -o yaml` as a file.";

impl Findings<'_> {
    pub fn elided(&mut self, count: usize, place: Place) {
        let marks = match count {
            1 => "A mark here stands for an omission and was".to_owned(),
            _ => format!("{count} marks, from here on, stand for omissions and were"),
        };
        let message = format!("{marks} dropped. What was left out could change the verdict.");
        self.note(NoteKind::Elided, message, GET_IT_WHOLE, place);
    }

    /// Notes that the manifest at `place` was read only up to `error`.
    pub fn cut_short(&mut self, error: yaml::Error, place: Place) {
        let message = "The manifest stops in the middle of this line or value, and was read up to \
            there. What is missing could change the verdict.";
        self.note(
            NoteKind::CutShort,
            message,
            GET_IT_WHOLE,
            (error.span, error.line),
        );
        // In a ticket that is an accident of copying, but Argo CD would refuse such a file.
        if self.is_whole_text(place.0) {
            self.error(error);
        }
    }

    pub fn template(&mut self, place: Place) {
        let message = "This is a Go template, not yet YAML, so it cannot be evaluated.";
        let hint = "Render it with `helm template`, or paste the live object from `kubectl get KIND NAME -o yaml`.";
        self.note(NoteKind::Templated, message, hint, place);
    }

    fn is_in_template(&self) -> bool {
        self.paste
            .parts
            .last()
            .is_some_and(|part| part.kind == PartKind::Unusable)
            && self
                .paste
                .notes
                .last()
                .is_some_and(|note| note.kind == NoteKind::Templated)
    }
}

impl Scanner<'_, '_> {
    /// Passes over template actions that stand above any YAML.
    pub fn template_lines(&mut self, index: usize) -> usize {
        let end = (index..).find(|&next| !layout::is_template_line(&self.lines.get(next)));
        if !self.findings.is_in_template() {
            self.findings.template(self.lines.place_of(index));
        }
        self.ignore(PartKind::Unusable, index..end.unwrap_or(index + 1))
    }

    /// Reports a template, whose first marker is on line `marked`. Its scripts may still be plain.
    pub fn templated(&mut self, lines: Range<usize>, marked: usize) {
        if !self.findings.is_in_template() {
            self.findings.template(self.lines.place_of(marked));
        }
        let (mut unusable, mut index) = (lines.start, lines.start);
        while index < lines.end {
            let line = self.lines.get(index);
            let is_nested = |next: &usize| {
                self.lines.get(*next).is_blank() || self.lines.get(*next).indent > line.indent
            };
            if !line.key().is_some_and(keys::is_setting) {
                index += 1;
                continue;
            }
            let end = (index + 1..lines.end)
                .take_while(is_nested)
                .last()
                .unwrap_or(index)
                + 1;
            if !self.lines.text(index..end).contains("{{") {
                self.ignore(PartKind::Unusable, unusable..index);
                self.run_over(index..end);
                unusable = end;
            }
            index = end;
        }
        self.ignore(PartKind::Unusable, unusable..lines.end);
    }

    /// Reports a manifest whose nested keys all start in one column, and gives its end.
    pub fn flat_manifest(&mut self, start: usize) -> Option<usize> {
        let first = self.lines.get(start);
        if start < self.tried.flat || !first.key().is_some_and(keys::is_type) {
            return None;
        }
        let (mut index, mut end, mut lost, mut stray_lines) = (start, start + 1, None, 0);
        loop {
            let (line, next_index) = (self.lines.get(index), self.lines.after(index));
            let next = self.lines.get(next_index);
            let is_yaml = next.inner_key().is_some() || next.item().is_some();
            let follows_gap = next_index > index + 1;
            if is_yaml && next.indent > first.indent && !follows_gap {
                self.tried.flat = next_index;
                return None;
            }
            // Long values wrap, and lose their indentation like the rest.
            stray_lines = if is_yaml { 0 } else { stray_lines + 1 };
            let starts_anew = next.key() == Some("apiVersion") && !line.body.ends_with(':')
                || lua::starts_statement(next.body);
            let is_apart =
                follows_gap && (next.indent != first.indent || !self.starts_section(next_index));
            if next.is_blank()
                || next.is_document_start()
                || self.ends_code(&next)
                || starts_anew
                || is_apart
                || stray_lines > 1
            {
                break;
            }
            let opens_map = line.pair().is_some_and(|(key, value)| {
                value.is_empty() && (keys::holds_collection(key) || key == "data")
            });
            if opens_map && next.key().is_some_and(|key| !keys::is_core(key)) {
                lost.get_or_insert(next_index);
            }
            index = next_index;
            end = if is_yaml { index + 1 } else { end };
        }
        self.tried.flat = end;
        let message = "This manifest has lost its indentation, so nothing tells which keys are nested in which.";
        self.findings.note(
            NoteKind::LostIndentation,
            message,
            USE_A_CODE_BLOCK,
            self.lines.place_of(lost?),
        );
        Some(self.ignore(PartKind::Unusable, start..end))
    }

    /// Reports a script that is not indented under its `|`. The Lua reader then takes the script.
    pub fn unindented_script(&mut self, lines: Range<usize>, header: usize) {
        let message = "The script is not indented under this key, so this is not valid YAML and \
            Argo CD would refuse it. Only the script was read.";
        let hint = "Indent every line of the script deeper than its key.";
        self.findings.note(
            NoteKind::LostIndentation,
            message,
            hint,
            self.lines.place_of(header),
        );
        self.ignore(PartKind::Unusable, lines);
    }

    /// Warns of a `status` block with no manifest around it, unless one with a status came before.
    pub fn stray_status(&mut self, core: u8, index: usize) {
        let (line, next) = (
            self.lines.get(index),
            self.lines.get(self.lines.after(index)),
        );
        let is_quote = self.findings.paste.resources.last().is_some_and(|last| {
            last.entries()
                .iter()
                .rev()
                .take(8)
                .any(|entry| &*entry.key == "status")
        });
        if core & keys::STATUS != 0
            && next.indent > line.indent
            && next.key().is_some()
            && !is_quote
        {
            let message = "This `status` is not part of any manifest, so it was ignored.";
            self.findings.note(
                NoteKind::Misplaced,
                message,
                GET_IT_WHOLE,
                self.lines.place_of(index),
            );
        }
    }
}
