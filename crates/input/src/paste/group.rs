//! Splits a run of YAML into documents, which tickets do not separate with `---`, and reads each.

use std::collections::HashSet;
use std::ops::Range;

use super::block::{Mark, Run, Section};

use super::excerpt::Excerpt;
use super::scan::Scanner;
use super::{NoteKind, PartKind, keys, layout, unusable};
use crate::{Node, yaml};

/// How many keys of no known meaning may stand between those of a manifest.
const MOST_UNKNOWN_KEYS: usize = 8;

/// Sections that belong together.
struct Document<'r> {
    lines: Range<usize>,
    indent: usize,
    core: u8,
    marks: &'r [(usize, Mark)],
}

impl Document<'_> {
    fn marked(&self, wanted: Mark) -> Option<usize> {
        self.marks
            .iter()
            .find(|(_, mark)| *mark == wanted)
            .map(|(index, _)| *index)
    }
}

impl Scanner<'_, '_> {
    pub fn yaml(&mut self, index: usize) -> Option<usize> {
        let line = self.lines.get(index);
        if layout::is_template_line(&line) {
            return Some(self.template_lines(index));
        }
        let is_inside_fragment = index < self.tried.yaml;
        let opens_fence = || {
            line.pair()
                .is_some_and(|(_, value)| value.starts_with('`') || value.starts_with("{code"))
        };
        let starts = match line.inner_key()? {
            _ if opens_fence() => false,
            _ if is_inside_fragment => self.starts_document(index),
            key if line.item().is_some() => keys::is_field_name(key),
            _ => self.starts_section(index),
        };
        if !starts {
            return None;
        }
        if let Some(end) = self.flat_manifest(index) {
            return Some(end);
        }
        let run = self.run_from(index);
        let last = self.lines.before(run.sections.last()?.lines.end)?;
        let rest = self.cut_closer(last);
        let mut first = 0;
        while first < run.sections.len() {
            let length = self.document_length(&run.sections[first..]);
            let document = document(&run, first..first + length);
            if !self.read_document(&document) {
                self.look_inside(document.lines, is_inside_fragment);
            }
            first += length;
        }
        Some(self.resume(last, rest))
    }

    /// How many of `sections` make up the first document.
    fn document_length(&self, sections: &[Section<'_>]) -> usize {
        if let Some(length) = self.manifest_length(sections) {
            return length;
        }
        let is_entry = self.is_block_entry(sections[0].lines.start);
        let stands_alone = |section: &Section<'_>| {
            section.lines.len() == 1
                && !keys::is_setting(section.key)
                && !keys::is_health_field(section.key)
        };
        if stands_alone(&sections[0]) {
            return 1;
        }
        let mut seen = HashSet::new();
        let belongs = |&at: &usize| {
            let section = &sections[at];
            // The same key after a blank line is another attempt, not a YAML duplicate.
            let is_new = seen.insert(section.key) || !section.after_gap;
            let is_alike = self.is_block_entry(section.lines.start) == is_entry;
            at == 0 || (is_new && is_alike && !stands_alone(section) && !keys::is_core(section.key))
        };
        (0..sections.len()).take_while(belongs).count()
    }

    fn manifest_length(&self, sections: &[Section<'_>]) -> Option<usize> {
        let holds_settings = |section: &Section<'_>| {
            self.lines
                .text(section.lines.clone())
                .contains(keys::BLOCK_KEY)
        };
        let first = &sections[0];
        let leads = keys::is_core(first.key)
            || first.key == "group"
            || (matches!(first.key, "data" | "items")
                && sections
                    .get(1)
                    .is_some_and(|next| !next.after_gap && keys::is_type(next.key)));
        let is_config_map = |section: &Section<'_>| {
            section.key == "kind" && self.lines.text(section.lines.clone()).contains("ConfigMap")
        };
        let is_fragment = first.key == "data"
            && holds_settings(first)
            && !sections.iter().take(4).any(is_config_map);
        if !leads || is_fragment {
            return None;
        }
        let (mut core, mut length, mut in_config_map, mut has_gap) = (0, 0, false, false);
        for (at, section) in sections.iter().enumerate() {
            let bit = keys::core_bit(section.key);
            let is_typed = core & (keys::API_VERSION | keys::KIND) != 0;
            let starts_another = keys::is_type(section.key)
                && (core & bit != 0 || (at > 0 && !is_typed && section.after_gap));
            let precedes_kind = core & keys::KIND != 0
                && sections.get(at + 1).is_some_and(|next| next.key == "kind");
            let restarts = section.key == "apiVersion"
                && (precedes_kind || (section.after_gap && keys::make_manifest(core)));
            if starts_another || restarts || at > length + MOST_UNKNOWN_KEYS {
                break;
            }
            // A ticket's own `status: open` does not replace the manifest's.
            if core & bit != 0 && section.after_gap && section.lines.len() == 1 {
                break;
            }
            core |= bit;
            in_config_map |= is_config_map(section);
            has_gap |= section.after_gap;
            let is_adjacent = !has_gap;
            let belongs = match section.key {
                _ if bit != 0 || at == 0 => true,
                "data" if !in_config_map && core & keys::KIND != 0 => !holds_settings(section),
                "data"
                    if length < at
                        || sections[..at]
                            .iter()
                            .rev()
                            .take(4)
                            .any(|earlier| earlier.key == "data") =>
                {
                    is_adjacent
                }
                key if keys::is_top_level(key) => {
                    is_adjacent || (length == at && section.lines.len() > 1)
                }
                key if keys::is_setting(key) => is_adjacent && in_config_map,
                "check" => is_adjacent,
                key => {
                    is_adjacent
                        && keys::is_field_name(key)
                        && !holds_settings(section)
                        && !self.is_sentence(section)
                }
            };
            if belongs {
                (length, has_gap) = (at + 1, false);
            }
        }
        Some(length)
    }

    /// Whether a section is a line such as `note: it fails`, or a label with nothing under it.
    fn is_sentence(&self, section: &Section<'_>) -> bool {
        let value = self
            .lines
            .get(section.lines.start)
            .pair()
            .map_or("", |(_, value)| value);
        section.lines.len() == 1
            && (value.is_empty()
                || (value.contains(' ')
                    && !value.starts_with(['"', '\'', '[', '{', '&', '*', '!'])))
    }

    /// Reads a document that is meant as a manifest or configuration. False for any other.
    fn read_document(&mut self, document: &Document<'_>) -> bool {
        let text = self.lines.text(document.lines.clone());
        let place = self.lines.place(document.lines.clone());
        let is_manifest = keys::make_manifest(document.core)
            || (document.core != 0 && self.findings.is_whole_text(place.0))
            || ((text.starts_with('-') || text.starts_with("items:"))
                && text.contains("kind:")
                && text.contains("metadata:"));
        let is_meant = is_manifest || self.names_settings(document.lines.clone());
        if let Some(index) = document.marked(Mark::Template) {
            self.templated(document.lines.clone(), index);
        } else if let Some(index) = document.marked(Mark::UnindentedScript).filter(|_| is_meant) {
            self.unindented_script(document.lines.clone(), index);
        } else if !is_meant {
            self.stray_status(document.core, document.lines.start);
            return false;
        } else if let Some(index) = document.marked(Mark::Outdented) {
            self.findings.note(
                NoteKind::Syntax,
                yaml::MISALIGNED,
                "",
                self.lines.place_of(index),
            );
            self.findings.part(PartKind::Unusable, place);
        } else {
            let kind = self.parse(document, is_manifest);
            if kind == PartKind::Fragment {
                return false;
            }
            self.note_repairs(document);
            self.findings.part(kind, place);
        }
        true
    }

    /// Whether a key or a patch among `lines` names a health check. Prose may only mention one.
    fn names_settings(&self, lines: Range<usize>) -> bool {
        keys::mentions_settings(self.lines.text(lines.clone()))
            && lines.into_iter().any(|index| {
                let line = self.lines.get(index);
                let item = line.item().unwrap_or(line.body);
                let Some((key, value)) = super::line::pair(item) else {
                    return keys::is_setting(item) && item.contains('=');
                };
                let is_block = value.starts_with(['|', '>', '"']);
                let is_sentence = value.contains(' ')
                    && !value.starts_with(['|', '>', '"', '\'', '{', '#'])
                    && !value.contains(['=', '{']);
                (keys::is_setting(key) && !is_sentence && !key.contains(' '))
                    || keys::is_health_field(key)
                    || (is_block && matches!(key, "check" | "resourceCustomizations"))
                    || (matches!(key, "path" | "patch" | "values")
                        && value.contains(keys::BLOCK_KEY))
            })
    }

    fn parse(&mut self, document: &Document<'_>, is_manifest: bool) -> PartKind {
        let excerpt = self.excerpt(document, document.lines.end);
        let root = match self.findings.parse_one(&excerpt) {
            Ok(root) => root,
            Err(error) => match self
                .parse_cut_short(document, &error)
                .filter(|_| is_manifest)
            {
                Some(root) => {
                    self.findings
                        .cut_short(error, self.lines.place(document.lines.clone()));
                    root
                }
                None => {
                    self.findings.error(error);
                    return PartKind::Unusable;
                }
            },
        };
        if is_manifest && root.get("check").is_none() {
            self.findings.meant_as_manifest(&root)
        } else {
            self.findings.fragment(&root, excerpt)
        }
    }

    /// Parses what stands above an error that only the end of the text can explain.
    fn parse_cut_short(&mut self, document: &Document<'_>, error: &yaml::Error) -> Option<Node> {
        let lines = document.lines.clone();
        let at_error = lines
            .clone()
            .rfind(|&index| self.lines.place_of(index).1 <= error.line)?;
        let ends_mid_word = self.lines.after(at_error) >= lines.end
            && !self.lines.get(at_error).body.contains([' ', ':']);
        let is_cut = match error.kind {
            yaml::ErrorKind::Unclosed => (at_error + 1..lines.end)
                .all(|index| self.lines.get(index).indent > self.lines.get(at_error).indent),
            yaml::ErrorKind::Syntax => ends_mid_word,
            _ => false,
        };
        let (span, _) = self.lines.place(lines);
        let is_saved_file = self.findings.is_whole_text(span) && self.findings.text.ends_with('\n');
        if !is_cut || is_saved_file {
            return None;
        }
        let root = self
            .findings
            .parse_one(&self.excerpt(document, at_error))
            .ok()?;
        (root.get("kind").is_some() || root.get("items").is_some()).then_some(root)
    }

    /// The document's lines up to `end`, repaired.
    fn excerpt(&self, document: &Document<'_>, end: usize) -> Excerpt {
        let plain_spaces = document.marked(Mark::OddSpace).is_some();
        let mut marks = document
            .marks
            .iter()
            .filter(|(_, mark)| matches!(mark, Mark::Elided(_) | Mark::Shifted))
            .peekable();
        let mut excerpt = Excerpt::default();
        for index in document.lines.start..end {
            let line = self.lines.get(index);
            match marks.next_if(|(marked, _)| *marked == index) {
                Some(&(_, Mark::Elided(at))) if at <= line.at => {}
                Some(&(_, Mark::Elided(at))) => {
                    excerpt
                        .text
                        .extend((document.indent..line.indent).map(|_| ' '));
                    excerpt.copy_with_plain_spaces(self.lines.source, line.at..at.min(line.end()));
                    excerpt.text.push('\n');
                }
                Some(_) => self
                    .lines
                    .copy(index, line.indent, plain_spaces, &mut excerpt),
                None => self
                    .lines
                    .copy(index, document.indent, plain_spaces, &mut excerpt),
            }
        }
        excerpt
    }

    fn note_repairs(&mut self, document: &Document<'_>) {
        let is_elided = |(_, mark): &&(usize, Mark)| matches!(mark, Mark::Elided(_));
        if let Some(&(index, _)) = document.marks.iter().find(is_elided) {
            let count = document.marks.iter().filter(is_elided).count();
            self.findings.elided(count, self.lines.place_of(index));
        }
        if let Some(index) = document.marked(Mark::OddSpace) {
            self.repaired(unusable::ODD_SPACES, index);
        }
        if let Some(index) = document.marked(Mark::Shifted) {
            self.repaired("This line was lined up with the keys below it.", index);
        }
    }

    /// YAML of no interest may be a label over something that is: `output:` over a manifest.
    fn look_inside(&mut self, lines: Range<usize>, is_inside_fragment: bool) {
        let text = self.lines.text(lines.clone());
        let may_hold_more = [
            "kind",
            "Kind",
            keys::BLOCK_KEY,
            "return",
            "obj.",
            "health",
            "Health",
            "HEALTH",
        ]
        .iter()
        .any(|word| text.contains(word));
        if may_hold_more && !is_inside_fragment {
            self.tried.yaml = lines.end;
            self.run_over(lines);
        } else {
            self.ignore(
                if lines.len() > 1 {
                    PartKind::Fragment
                } else {
                    PartKind::Text
                },
                lines,
            );
        }
    }
}

fn document<'r>(run: &'r Run<'_>, sections: Range<usize>) -> Document<'r> {
    let sections = &run.sections[sections];
    let lines = sections[0].lines.start..sections[sections.len() - 1].lines.end;
    let marks_before = |line: usize| run.marks.partition_point(|(marked, _)| *marked < line);
    Document {
        marks: &run.marks[marks_before(lines.start)..marks_before(lines.end)],
        core: sections
            .iter()
            .fold(0, |bits, section| bits | keys::core_bit(section.key)),
        indent: run.indent,
        lines,
    }
}
