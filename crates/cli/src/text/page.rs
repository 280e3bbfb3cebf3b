//! Text on its way to a terminal. Everything added is escaped, so input cannot drive the terminal.

use std::borrow::Cow;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const BLUE: Style = AnsiColor::Blue.on_default();
pub const MAGENTA: Style = AnsiColor::Magenta.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

#[derive(Clone, Debug)]
pub struct Page {
    text: String,
    is_coloured: bool,
    /// The terminal's width. Output for a file or a pipe is never wrapped.
    columns: Option<usize>,
    /// How many characters the current line shows.
    column: usize,
}

impl Page {
    pub fn new(is_coloured: bool, columns: Option<usize>) -> Self {
        Self {
            text: String::new(),
            is_coloured,
            columns,
            column: 0,
        }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn put(&mut self, style: Style, text: impl AsRef<str>) -> &mut Self {
        let text = escape(text.as_ref());
        self.column += text.chars().count();
        if self.is_coloured && !text.is_empty() {
            let _ = write!(self.text, "{style}{text}{style:#}");
        } else {
            self.text.push_str(&text);
        }
        self
    }

    /// Like `put`, but further lines of `text` start under its first.
    pub fn put_lines(&mut self, style: Style, text: &str) -> &mut Self {
        let margin = self.column;
        for (index, line) in text.lines().enumerate() {
            if index > 0 {
                self.end_line().pad_to(margin);
            }
            self.put_wrapped(style, line, margin);
        }
        self
    }

    fn put_wrapped(&mut self, style: Style, line: &str, margin: usize) {
        let Some(columns) = self.columns else {
            self.put(style, line);
            return;
        };
        for word in line.split_inclusive(' ') {
            if self.column > margin && self.column + width(word) > columns {
                self.end_line().pad_to(margin);
            }
            self.put(style, word);
        }
    }

    pub fn pad_to(&mut self, column: usize) -> &mut Self {
        self.put(PLAIN, " ".repeat(column.saturating_sub(self.column)))
    }

    /// Moves to `column`, or two spaces on if the line is already near it.
    pub fn tab_to(&mut self, column: usize) -> &mut Self {
        self.pad_to(column.max(self.column + 2))
    }

    pub fn end_line(&mut self) -> &mut Self {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
        self.column = 0;
        self
    }

    /// Leaves one empty line, unless there is one already or nothing precedes it.
    pub fn gap(&mut self) -> &mut Self {
        if self.text.is_empty() || self.text.ends_with("\n\n") {
            return self;
        }
        self.end_line()
    }
}

/// How many characters `put` makes of `text`.
pub fn width(text: &str) -> usize {
    escape(text).chars().count()
}

/// At most `limit` characters of `text`, the last an ellipsis if any were dropped.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    let mut ends = text.char_indices().skip(limit - 1);
    match (ends.next(), ends.next()) {
        (Some((end, _)), Some(_)) => format!("{}…", &text[..end]).into(),
        _ => text.into(),
    }
}

/// Whether a terminal would act on it. The ranges hold line separators and the marks that reorder
/// text.
pub fn is_unsafe(char: char) -> bool {
    char.is_control() || matches!(char, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn escape(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut escaped = String::new();
    for char in text.chars() {
        match is_unsafe(char) {
            true => escaped.extend(char.escape_default()),
            false => escaped.push(char),
        }
    }
    escaped.into()
}

#[cfg(test)]
mod tests {
    use super::{PLAIN, Page};

    #[test]
    fn prose_wraps_under_its_start_and_keeps_long_words_whole() {
        let mut page = Page::new(false, Some(16));
        page.put(PLAIN, "Why ")
            .put_lines(PLAIN, "one two three status.conditions\nend");
        assert_eq!(
            page.as_str(),
            "Why one two\n    three\n    status.conditions\n    end"
        );
    }
}
