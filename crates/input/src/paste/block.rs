//! Finds how far a run of block YAML reaches among prose.
//!
//! A line that does not fit ends the run, unless the manifest plainly goes on after it. Then it
//! stays in, so that the parser reports it instead of a verdict being given on half a manifest.

use std::ops::Range;

use super::layout::{self, LastValue, Layout};
use super::line::{self, Line};
use super::scan::Scanner;
use super::{keys, lua};

/// Keys that stand in one column, each with what is nested under it.
#[derive(Default)]
pub(super) struct Run<'a> {
    pub indent: usize,
    pub sections: Vec<Section<'a>>,
    /// By line, in order.
    pub marks: Vec<(usize, Mark)>,
}

pub(super) struct Section<'a> {
    /// `-` for a list.
    pub key: &'a str,
    pub lines: Range<usize>,
    pub after_gap: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    /// The line stands for an omission from this offset on.
    Elided(usize),
    Template,
    OddSpace,
    /// Indented less than the manifest that it belongs to.
    Outdented,
    /// The first line, which copying took without its indentation.
    Shifted,
    /// A `|` whose script follows without indentation.
    UnindentedScript,
}

enum Verdict {
    Continues,
    NewSection,
    Ends,
}

struct Walker<'s, 'a, 'text> {
    scanner: &'s Scanner<'a, 'text>,
    run: Run<'a>,
    layout: Layout,
    /// The core keys of the latest manifest.
    core: u8,
    has_settings: bool,
    /// Bits for the columns in which the latest section has keys, and dashes.
    key_columns: u64,
    dash_columns: u64,
    /// The last line taken, and whether blank lines followed it.
    last: usize,
    gap: bool,
}

impl<'a> Scanner<'a, '_> {
    /// Whether the key on line `index` is like `group/Kind` over `health.lua`.
    pub fn is_block_entry(&self, index: usize) -> bool {
        let line = self.lines.get(index);
        line.pair().is_some_and(|(key, value)| {
            let child = || self.lines.get(self.lines.after(index));
            (value.is_empty() || value.starts_with(['&', '#']))
                && !key.contains(' ')
                && !keys::is_setting(key)
                && child().indent > line.indent
                && child().key().is_some_and(keys::is_block_field)
        })
    }

    /// Whether a manifest or a piece of configuration surely starts on line `index`.
    pub fn starts_document(&self, index: usize) -> bool {
        let line = self.lines.get(index);
        let Some(key) = line.inner_key() else {
            return false;
        };
        let next = self.lines.get(self.lines.after(index));
        let beside = |known: fn(&str) -> bool| next.key().is_some_and(known);
        match key {
            "apiVersion" => beside(keys::is_top_level),
            "kind" => beside(|key| keys::is_core(key) || key == "check"),
            "group" => beside(|key| key == "kind"),
            "data" | "cm" | "config" | "extraConfig" => beside(keys::is_setting),
            "configs" | "resourceHealthChecks" | "resourceCustomizations" => true,
            _ => keys::is_setting(key) || keys::is_health_field(key) || self.is_block_entry(index),
        }
    }

    /// Whether the key on line `index` reads as YAML, and not as a label or a sentence.
    pub fn starts_section(&self, index: usize) -> bool {
        let line = self.lines.get(index);
        let is_label = |key: &str| keys::is_file_name(key) && line.body.ends_with(':');
        let Some(key) = line.key().filter(|key| !is_label(key)) else {
            return false;
        };
        let is_capitalised = line
            .body
            .starts_with(|first: char| first.is_ascii_uppercase());
        !is_capitalised || keys::is_setting(key) || self.is_block_entry(index)
    }

    pub fn run_from(&self, start: usize) -> Run<'a> {
        let run = Run {
            indent: self.lines.get(start).indent,
            ..Run::default()
        };
        let mut walker = Walker {
            scanner: self,
            run,
            layout: Layout::default(),
            core: 0,
            has_settings: false,
            key_columns: 0,
            dash_columns: 0,
            last: start,
            gap: false,
        };
        walker.begin(start);
        let stop = (start + 1..self.lines.len()).find(|&index| !walker.offer(index));
        walker.keep_final_blank_lines(stop.unwrap_or(self.lines.len()));
        walker.run
    }
}

impl<'a> Walker<'_, 'a, '_> {
    fn line(&self, index: usize) -> Line<'a> {
        self.scanner.lines.get(index)
    }

    fn begin(&mut self, start: usize) {
        let (first, second) = (self.line(start), self.line(start + 1));
        let is_typed = first
            .pair()
            .is_some_and(|(key, value)| keys::is_type(key) && !value.is_empty());
        let opens_text = || self.scanner.findings.paste.parts.is_empty();
        if is_typed
            && second.indent != first.indent
            && second.key().is_some_and(keys::is_top_level)
            && !opens_text()
        {
            self.run.indent = second.indent;
            self.run.marks.push((start, Mark::Shifted));
        }
        self.open_section(start);
        self.take(start);
        if self.run.indent != first.indent {
            self.layout.column = self.run.indent;
        }
    }

    /// Takes line `index` into the run, passes over it, or says that the run has ended.
    fn offer(&mut self, index: usize) -> bool {
        let line = self.line(index);
        if line.is_blank() {
            if layout::has_odd_indent(&line)
                && !matches!(self.layout.value, LastValue::Block(_))
                && !self.layout.is_in_quotes()
            {
                self.run.marks.push((index, Mark::OddSpace));
            }
            self.gap = true;
            return true;
        }
        let is_deeper = line.indent > self.run.indent;
        let is_heredoc_end = Some(line.body) == self.scanner.closer && !line.is_fence();
        if !is_heredoc_end && self.layout.takes_as_text(&line) {
            self.extend(index);
            return true;
        }
        if self.layout.is_in_quotes() && is_deeper {
            self.take(index);
            return true;
        }
        if self.scanner.ends_code(&line) || (line.is_document_start() && !is_deeper) {
            return false;
        }
        if let Some(at) = self
            .layout
            .elision(&line, &self.line(self.last), self.run.indent)
        {
            self.run.marks.push((index, Mark::Elided(at)));
            if at == line.start {
                self.extend(index);
                return true;
            }
        } else if self.layout.is_open() {
            if is_deeper || (!self.gap && line.key().is_none() && !line.is_prompt()) {
                self.take(index);
                return true;
            }
            self.layout.give_up_on_open();
        }
        if line.is_comment() {
            if self.is_heading_over_code(index, &line) {
                return false;
            }
            if layout::has_odd_indent(&line) {
                self.run.marks.push((index, Mark::OddSpace));
            }
            return true;
        }
        if self.layout.value == LastValue::Block(None) && lua::starts_statement(line.body) {
            self.run.marks.push((self.last, Mark::UnindentedScript));
            return false;
        }
        match self.judge(index, &line) {
            Verdict::Ends => return false,
            Verdict::NewSection => self.open_section(index),
            Verdict::Continues => {}
        }
        if line.indent < self.run.indent && !layout::is_template_line(&line) {
            self.run.marks.push((index, Mark::Outdented));
        }
        self.take(index);
        true
    }

    fn judge(&self, index: usize, line: &Line<'a>) -> Verdict {
        let fits = if layout::is_template_line(line) {
            true
        } else if line.indent > self.run.indent {
            if self.is_separate(index, line) {
                return Verdict::Ends;
            }
            !self.gap || self.fits_after_gap(line)
        } else if line.indent < self.run.indent {
            false
        } else if line.item().is_some() {
            let has_key = line.inner_key().is_some_and(keys::is_field_name);
            let is_in_list = self.dash_columns & bit(line.indent) != 0
                || self.layout.value == LastValue::Missing;
            (is_in_list && (has_key || !self.gap)) || (has_key && keys::make_manifest(self.core))
        } else if self.scanner.starts_section(index) {
            return Verdict::NewSection;
        } else {
            false
        };
        if fits || self.is_mistake(index, line) {
            Verdict::Continues
        } else {
            Verdict::Ends
        }
    }

    /// Whether a deeper line starts a document of its own, only indented.
    fn is_separate(&self, index: usize, line: &Line<'a>) -> bool {
        let key = self.run.sections.last().map_or("", |section| section.key);
        let cannot_nest = self.layout.value != LastValue::Missing
            && self.key_columns & bit(line.indent) == 0
            && line.item().is_none();
        let is_apart = match key {
            "status" | "metadata" => self.gap && line.item().is_none(),
            _ if self.core == 0 && keys::is_setting(key) => cannot_nest,
            _ => self.gap && cannot_nest,
        };
        is_apart && self.scanner.starts_document(index)
    }

    /// Whether a comment is a Markdown heading over an indented block, which YAML would join to
    /// whatever stands above it.
    fn is_heading_over_code(&self, index: usize, line: &Line<'a>) -> bool {
        if !self.gap || line.indent > self.run.indent || self.layout.value == LastValue::Missing {
            return false;
        }
        let below = self.scanner.lines.after(index);
        let code = self.line(below);
        let is_next_setting = self.has_settings
            && self.key_columns & bit(code.indent) != 0
            && (code.key().is_some_and(keys::is_setting) || self.scanner.is_block_entry(below));
        let starts_anew = || {
            self.scanner.starts_document(below)
                || code.body.starts_with('{')
                || lua::starts_statement(code.body)
        };
        below > index + 1
            && code.indent >= line.indent + line::CODE_INDENT
            && code.item().is_none()
            && !layout::is_template_line(&code)
            && !is_next_setting
            && starts_anew()
    }

    /// After a blank line, indented prose and bullets are likelier than YAML in a new column.
    fn fits_after_gap(&self, line: &Line<'a>) -> bool {
        let columns = if line.item().is_some() {
            self.dash_columns
        } else {
            self.key_columns
        };
        let is_structure = line.item().is_some() || line.pair().is_some();
        let continues_sentence = self.layout.continues_plain(line)
            && self.line(self.last).pair().is_none()
            && self.line(self.last).item().is_none();
        self.layout.value == LastValue::Missing
            || continues_sentence
            || (is_structure && columns & bit(line.indent) != 0)
            || line.inner_key().is_some_and(keys::is_field_name)
    }

    /// Whether a line that does not fit is still meant as part of the document.
    fn is_mistake(&self, index: usize, line: &Line<'a>) -> bool {
        let is_meant = self.core & (keys::API_VERSION | keys::KIND) != 0 || self.has_settings;
        if !is_meant
            || line.is_prompt()
            || self.scanner.starts_document(index) && line.key() != Some("kind")
        {
            return false;
        }
        let is_in_script = self.has_settings
            && matches!(self.layout.value, LastValue::Block(_) | LastValue::Plain);
        if is_in_script && !self.gap && lua::is_surely_code(line.body) {
            return true;
        }
        let first_word = line::head(line.body)
            .split([' ', ':', ';'])
            .next()
            .unwrap_or_default();
        if self.is_awaited(first_word) && (!line.body.contains(' ') || line.key().is_some()) {
            return true;
        }
        if self.gap
            && line.indent <= self.run.indent
            && !self.is_awaited(&first_word.to_ascii_lowercase())
        {
            return false;
        }
        const MOST_STRAY_LINES: usize = 3;
        (index + 1..=index + MOST_STRAY_LINES)
            .map(|next| (next, self.line(next)))
            .take_while(|(next, line)| {
                let starts_anew = self.scanner.starts_document(*next)
                    && !line.key().is_some_and(|key| self.is_awaited(key));
                !(line.is_blank()
                    || line.is_prompt()
                    || self.scanner.ends_code(line)
                    || starts_anew)
            })
            .any(|(_, next)| match next.inner_key() {
                Some(key) if next.indent > self.run.indent => {
                    keys::is_field_name(key) || key.contains('.')
                }
                Some(key) => self.is_awaited(key),
                None => {
                    is_in_script && next.indent > self.run.indent && lua::is_surely_code(next.body)
                }
            })
    }

    /// Whether `key` is one that the manifest so far still lacks.
    fn is_awaited(&self, key: &str) -> bool {
        self.core & (keys::API_VERSION | keys::KIND) != 0 && keys::core_bit(key) & !self.core != 0
    }

    fn open_section(&mut self, index: usize) {
        let key = self.line(index).key().unwrap_or("-");
        if keys::is_type(key) && self.core & keys::core_bit(key) != 0 {
            self.core = 0;
        }
        self.core |= keys::core_bit(key);
        (self.key_columns, self.dash_columns) = (0, 0);
        self.run.sections.push(Section {
            key,
            lines: index..index + 1,
            after_gap: self.gap,
        });
    }

    fn take(&mut self, index: usize) {
        let line = self.line(index);
        let damage = self.layout.advance(&line);
        if damage.template || (layout::is_template_line(&line) && !self.layout.is_in_quotes()) {
            self.run.marks.push((index, Mark::Template));
        }
        if damage.odd_space {
            self.run.marks.push((index, Mark::OddSpace));
        }
        if line.item().is_some() {
            self.dash_columns |= bit(line.indent);
        }
        self.key_columns |= bit(self.layout.column);
        self.has_settings |= line
            .inner_key()
            .is_some_and(|key| keys::is_setting(key) || keys::is_health_field(key));
        self.extend(index);
    }

    fn extend(&mut self, index: usize) {
        if let Some(section) = self.run.sections.last_mut() {
            section.lines.end = index + 1;
        }
        (self.last, self.gap) = (index, false);
    }

    /// `|+` keeps blank lines, which are its own if no prose follows them.
    fn keep_final_blank_lines(&mut self, stop: usize) {
        let next = self.line(stop);
        let ends_cleanly = next.is_blank() || next.is_fence() || next.is_document_start();
        if ends_cleanly
            && matches!(self.layout.value, LastValue::Block(_))
            && self.scanner.lines.after(self.last) == stop
        {
            self.extend(stop - 1);
        }
    }
}

/// Columns from 63 on share a bit.
fn bit(column: usize) -> u64 {
    1 << column.min(63)
}
