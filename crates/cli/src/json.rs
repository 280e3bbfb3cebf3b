//! The JSON report, written one resource at a time.

use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::mem;

use healthtrace_report::{Report, Resource};
use serde::Serialize;

use crate::Exit;
use crate::output::Stream;
use crate::text::is_unsafe;

const LIST_START: &str = "[";
/// What a typical resource takes, to spare most of a buffer's growing.
const TYPICAL_BYTES: usize = 16 << 10;

/// Indented on a terminal, and on one line anywhere else.
#[derive(Clone, Copy)]
pub struct Style {
    is_indented: bool,
}

impl Style {
    pub fn of_stdout() -> Self {
        let is_indented = io::stdout().is_terminal();
        Self { is_indented }
    }

    pub fn render(self, value: &impl Serialize) -> String {
        let mut bytes = Vec::with_capacity(TYPICAL_BYTES);
        let written = match self.is_indented {
            true => serde_json::to_writer_pretty(&mut bytes, value),
            false => serde_json::to_writer(&mut bytes, value),
        };
        written.expect("a report has only strings for keys");
        escape_controls(String::from_utf8(bytes).expect("JSON is UTF-8"))
    }

    /// As an item of the report's list.
    pub fn resource(self, resource: &Resource) -> String {
        match self.is_indented {
            true => format!("\n{}", self.render(resource)).replace('\n', "\n    "),
            false => self.render(resource),
        }
    }
}

/// A report on standard output, of which the resources come before the rest is known.
pub struct Writer {
    stream: Stream,
    style: Style,
    is_empty: bool,
}

impl Writer {
    pub fn start() -> Self {
        let (mut stream, style) = (Stream::new(), Style::of_stdout());
        stream.write(halves(&style.render(&Report::default())).0.as_bytes());
        Self {
            stream,
            style,
            is_empty: true,
        }
    }

    pub fn style(&self) -> Style {
        self.style
    }

    /// Takes what [`Style::resource`] made.
    pub fn add(&mut self, resource: &str) {
        if !mem::take(&mut self.is_empty) {
            self.stream.write(b",");
        }
        self.stream.write(resource.as_bytes());
    }

    /// Writes all of `report` but its resources.
    pub fn finish(mut self, report: &mut Report) -> Exit {
        let resources = mem::take(&mut report.resources);
        let rest = self.style.render(report);
        report.resources = resources;
        if self.style.is_indented && !self.is_empty {
            self.stream.write(b"\n  ");
        }
        self.stream.write(halves(&rest).1.as_bytes());
        self.stream.write(b"\n");
        self.stream.finish()
    }
}

/// Cuts a report where its resources go: theirs is the first list.
fn halves(report: &str) -> (&str, &str) {
    let list = report.find(LIST_START).unwrap_or_default();
    report.split_at(list + LIST_START.len())
}

/// JSON lets some characters stand that a terminal would obey. They can occur only in strings.
fn escape_controls(json: String) -> String {
    if json.is_ascii() && !json.contains('\x7f') {
        return json;
    }
    let mut escaped = String::with_capacity(json.len());
    for char in json.chars() {
        match char != '\n' && is_unsafe(char) {
            true => _ = write!(escaped, "\\u{:04x}", u32::from(char)),
            false => escaped.push(char),
        }
    }
    escaped
}
