//! Reads Lua that stands on its own, in a file or between paragraphs.

use std::ops::Range;

use super::carrier::entry;
use super::excerpt::{Excerpt, Source, is_invisible, is_odd_space};
use super::lua::{self, Lexer, Token};
use super::scan::Scanner;
use super::{Carrier, Findings, NoteKind, PartKind, Script, keys, markup, terraform, unusable};
use crate::lines::line_ranges;
use crate::{Node, Note, Origin, Value};

/// Reads a file that is known to be one Lua script, with notes on what was repaired or is amiss.
///
/// Only a byte-order mark and colour codes are removed. Anything else is what Argo CD would get.
pub fn read_script(text: &str) -> (Script, Vec<Note>) {
    let mut findings = Findings::new(text);
    let range = if text.starts_with('\u{feff}') { 3 } else { 0 }..text.len();
    let mut source = text[range.clone()].into();
    if let Some((at, _)) = find_foreign(&text[range.clone()], |character| character == '\x1b') {
        let origin = Origin::identity(text);
        let place = origin.locate(range.start + at..range.start + at + 1);
        findings.note(NoteKind::Repaired, markup::COLOURS_REMOVED, "", place);
        source = markup::without_colours(
            Source {
                text,
                origin: &origin,
            },
            range.clone(),
        )
        .text
        .into();
    }
    let node = Node {
        value: Value::String(source),
        span: range.into(),
        line: 1,
    };
    findings.check_characters(&node);
    (Script { node }, findings.paste.notes)
}

/// The first character outside strings and comments that is `wanted`, with its offset.
fn find_foreign(script: &str, wanted: fn(char) -> bool) -> Option<(usize, char)> {
    if script.is_ascii() && !script.contains('\x1b') {
        return None;
    }
    let mut lexer = Lexer::default();
    line_ranges(script).find_map(|line| {
        lexer
            .tokens(&script[line.clone()])
            .find_map(|token| match token {
                Token::Foreign(at, character) if wanted(character) => {
                    Some((line.start + at, character))
                }
                _ => None,
            })
    })
}

impl Findings<'_> {
    pub fn script(&mut self, script: Script) {
        self.check_characters(&script.node);
        self.paste.scripts.push(script);
    }

    /// Names a character that looks right to people, and that Lua refuses.
    pub fn check_characters(&mut self, script: &Node) {
        let is_lookalike = |c| {
            matches!(c, '“' | '”' | '„' | '‘' | '’' | '–' | '—')
                || is_odd_space(c)
                || is_invisible(c)
        };
        let Some((at, character)) = find_foreign(script.as_str().unwrap_or_default(), is_lookalike)
        else {
            return;
        };
        let (what, hint) = match character {
            '–' | '—' => ("a typographic dash", "Replace it with `--` or `-`."),
            _ if is_odd_space(character) => (
                "a non-breaking space",
                "Replace each one with an ordinary space.",
            ),
            _ if is_invisible(character) => (
                "an invisible character",
                "Delete it, or type the line again.",
            ),
            _ => ("a curly quote", "Replace each one with a straight \" or '."),
        };
        let message = format!(
            "The script has {what} (U+{:04X}) outside a string, which Argo CD's Lua refuses.",
            character as u32
        );
        let place = Origin::of(self.text, script).locate(at..at + character.len_utf8());
        self.note(NoteKind::LuaCharacter, message, hint, place);
    }
}

impl Scanner<'_, '_> {
    pub fn lua(&mut self, start: usize) -> Option<usize> {
        let is_fenced = self.lua_fence_at == Some(start) && !self.lines.get(start).is_fence();
        let first = self.lines.get(start).body;
        let first = match self.closer {
            Some("`") => first.split('`').next().unwrap_or(first),
            _ => first,
        };
        if start < self.tried.lua || !(is_fenced || lua::starts_statement(first)) {
            return None;
        }
        let lines = start..self.script_end(start, is_fenced);
        self.tried.lua = lines.end;
        let key = self.key_above(start);
        let text = self.lines.text(lines.clone());
        let is_whole_text = self
            .findings
            .is_whole_text(self.lines.place(lines.clone()).0);
        let is_about_health = text.contains("status")
            && (text.contains("return") || (text.contains("obj.") && lines.len() > 1));
        if lines.is_empty()
            || !(is_about_health
                || key.is_some()
                || (text.contains("return") && (is_fenced || is_whole_text)))
        {
            return None;
        }
        let is_in_sentence = self.closer == Some("`") && lines.len() == 1;
        let rest = self.cut_closer(lines.end - 1);
        let last = self.lines.get(lines.end - 1);
        if last.body.ends_with('%') && last.body.starts_with("return") {
            self.lines
                .narrow(lines.end - 1, last.start..last.body_end() - 1);
            self.repaired(
                "The `%` with which zsh ends output was removed.",
                lines.end - 1,
            );
        }
        let node = self.script_node(lines.clone());
        let place = (node.span, node.line);
        let kind = match key {
            Some(key) => self.keyed_script(key, &node, Carrier::Fragment),
            None if is_in_sentence || is_snippet(text) => {
                self.findings.snippets.push(Script { node });
                PartKind::Fragment
            }
            None => {
                self.findings.script(Script { node });
                PartKind::Script
            }
        };
        self.findings.part(kind, place);
        Some(self.resume(lines.end - 1, rest))
    }

    /// The line after the last one of the script that starts on line `start`.
    fn script_end(&self, start: usize, is_fenced: bool) -> usize {
        let base = self.lines.get(start).indent;
        let (mut lexer, mut depth, mut has_returned) = (Lexer::default(), 0, false);
        let (mut index, mut end) = (start, start);
        while index < self.lines.len() {
            let line = self.lines.get(index);
            let in_long_bracket = lexer.is_in_long_bracket();
            // Terraform's other attributes read as Lua assignments.
            let is_terraform = terraform::assignment(line.body).is_some()
                && keys::mentions_settings(super::line::head(line.body));
            if self.ends_code(&line)
                || (!in_long_bracket && (is_terraform || self.starts_document(index)))
            {
                break;
            }
            let before_closer = self
                .closer
                .filter(|closer| closer.starts_with(['`', '{', '[']))
                .and_then(|closer| line.body.split_once(closer));
            let before_closer = before_closer.filter(|(code, _)| {
                !is_fenced && !code.contains("--") && code.matches('"').count() % 2 == 0
            });
            let summary = lexer.summarise(before_closer.map_or(line.body, |(code, _)| code));
            let follows_gap = index > start && self.lines.get(index - 1).is_blank();
            let is_comment = line.body.starts_with("--");
            let is_code =
                (summary.is_code && !summary.is_prose) || lua::starts_statement(line.body);
            let belongs = if is_fenced || in_long_bracket || index == start {
                true
            } else if has_returned && depth <= 0 {
                is_code && (!follows_gap || summary.depth < 0)
            } else {
                // A line with a mistake in it is still inside the script if code goes on after it.
                let is_inside = || {
                    line.indent > base
                        || (!follows_gap && lua::is_surely_code(self.lines.get(index + 1).body))
                };
                let is_operand = depth > 0 && !summary.is_prose && !follows_gap && !has_returned;
                is_code || is_comment || is_operand || (!line.is_prompt() && is_inside())
            };
            if !belongs {
                break;
            }
            if !is_comment || in_long_bracket {
                has_returned =
                    (summary.returns && line.indent <= base) || (has_returned && depth > 0);
                end = index + 1;
            }
            depth += summary.depth;
            if before_closer.is_some() {
                break;
            }
            index = self.lines.after(index);
        }
        // Comments with no code after them are returned whole, so that they are tried only once.
        if end == start { index } else { end }
    }

    /// The script on `lines`, without their common indentation.
    pub fn script_node(&mut self, lines: Range<usize>) -> Node {
        let filled = lines
            .clone()
            .map(|index| self.lines.get(index))
            .filter(|line| !line.is_blank());
        let indent = filled.map(|line| line.indent).min().unwrap_or(0);
        let start = self.lines.get(lines.start).start;
        let text = &self.lines.source.text[start..self.lines.range(lines.clone()).end.max(start)];
        let odd_space = find_foreign(text, |character| {
            is_odd_space(character) || is_invisible(character)
        });
        if let Some((at, _)) = odd_space {
            let place = self.lines.source.origin.locate(start + at..start + at);
            self.findings
                .note(NoteKind::Repaired, unusable::ODD_SPACES, "", place);
        }
        let mut excerpt = Excerpt::default();
        for index in lines {
            self.lines
                .copy(index, indent, odd_space.is_some(), &mut excerpt);
        }
        excerpt.into_node()
    }

    /// The line of the argocd-cm key that a script follows without being YAML: after it lost its
    /// indentation, or as `kubectl describe configmap` prints it.
    fn key_above(&self, start: usize) -> Option<usize> {
        let mut index = self.lines.before(start)?;
        let is_described = self.lines.get(index).body == "----";
        index = index.checked_sub(is_described.into())?;
        let (key, value) = self.lines.get(index).pair()?;
        let names_script =
            key.starts_with("resource.customizations.health.") || key == "health.lua";
        (names_script && !key.contains(' ') && (value.is_empty() || value.starts_with('|')))
            .then_some(index)
    }

    /// Takes `script` under the key on line `index`, which may be `health.lua` below `group/Kind`.
    pub fn keyed_script(&mut self, index: usize, script: &Node, carrier: Carrier) -> PartKind {
        let name = |index: usize| {
            let body =
                super::line::head(self.lines.get(index).body).trim_start_matches(['"', '\'']);
            body.split(['"', '\'', ':', ' ']).next().unwrap_or_default()
        };
        let mut setting = (name(index).to_owned(), script.clone(), index);
        if !keys::is_setting(&setting.0) {
            let is_parent = |above: &usize| {
                name(*above).rsplit('/').next().is_some_and(|kind| {
                    kind.starts_with(|c: char| c.is_ascii_uppercase() || c == '*')
                })
            };
            let Some(parent) = self
                .lines
                .before(index)
                .filter(is_parent)
                .filter(|&above| self.lines.get(above).body.ends_with([':', '{']))
            else {
                self.findings.script(Script {
                    node: script.clone(),
                });
                return PartKind::Script;
            };
            let mut block = format!("'{}':\n  health.lua: |2\n", name(parent));
            for line in script.as_str().unwrap_or_default().lines() {
                block.extend(["    ", line, "\n"]);
            }
            let (mut span, line) = self.lines.place_of(parent);
            span.end = script.span.end;
            setting = (
                keys::BLOCK_KEY.to_owned(),
                Node {
                    value: Value::String(block.into()),
                    span,
                    line,
                },
                parent,
            );
        }
        let (span, line) = self.lines.place_of(setting.2);
        self.findings.loose_setting(
            carrier,
            entry(
                setting.0.into(),
                &Node {
                    span,
                    line,
                    ..Node::default()
                },
                &setting.1,
            ),
        );
        PartKind::Config
    }
}

/// Whether Lua reads like a few lines quoted from a script: it needs what it does not define.
fn is_snippet(text: &str) -> bool {
    let uses_undefined_result =
        text.contains("hs.") && !text.contains("hs =") && !text.contains("hs=");
    !text.contains("return")
        || uses_undefined_result
        || (text.starts_with("if") && !text.contains("obj"))
}
