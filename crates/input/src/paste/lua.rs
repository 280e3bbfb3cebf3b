//! Tells Lua from prose by its tokens. Whether it compiles is for the Lua reader to say.

use super::excerpt::is_blank;
use super::line::head;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Keyword(&'a str),
    /// A name or a number.
    Word,
    Text,
    Symbol(char),
    /// A character that Lua does not allow outside strings, at this offset.
    Foreign(usize, char),
}

/// Reads line after line, remembering an open `[[` string or comment.
#[derive(Default)]
pub(super) struct Lexer {
    long_bracket: Option<usize>,
}

impl Lexer {
    pub fn is_in_long_bracket(&self) -> bool {
        self.long_bracket.is_some()
    }

    pub fn tokens<'a>(&mut self, line: &'a str) -> impl Iterator<Item = Token<'a>> {
        let mut rest = line;
        std::iter::from_fn(move || {
            loop {
                if let Some(level) = self.long_bracket {
                    rest = after_long_bracket(rest, level)?;
                    self.long_bracket = None;
                }
                rest = rest.trim_ascii_start();
                let comment = rest.strip_prefix("--");
                match (long_bracket_level(comment.unwrap_or(rest)), comment) {
                    (Some(level), _) => {
                        (self.long_bracket, rest) = (Some(level), &rest[level + 2..])
                    }
                    (None, Some(_)) => return None,
                    (None, None) => break,
                }
                if comment.is_none() {
                    return Some(Token::Text);
                }
            }
            let (token, length) = token(rest, line.len() - rest.len())?;
            rest = &rest[length..];
            Some(token)
        })
    }
}

fn token(text: &str, offset: usize) -> Option<(Token<'_>, usize)> {
    let first = text.chars().next()?;
    let word = text
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_')
        .count();
    Some(match first {
        _ if is_keyword(&text[..word]) => (Token::Keyword(&text[..word]), word),
        _ if word > 0 => (Token::Word, word),
        '"' | '\'' => {
            let mut escaped = false;
            let close = text[1..].find(|character| {
                let closes = character == first && !escaped;
                escaped = character == '\\' && !escaped;
                closes
            });
            close.map_or((Token::Foreign(offset, first), text.len()), |close| {
                (Token::Text, close + 2)
            })
        }
        '?' | '`' | '$' | '@' | '\x1b' | '\u{80}'.. => {
            (Token::Foreign(offset, first), first.len_utf8())
        }
        _ => (Token::Symbol(first), 1),
    })
}

fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "and"
            | "break"
            | "do"
            | "else"
            | "elseif"
            | "end"
            | "false"
            | "for"
            | "function"
            | "goto"
            | "if"
            | "in"
            | "local"
            | "nil"
            | "not"
            | "or"
            | "repeat"
            | "return"
            | "then"
            | "true"
            | "until"
            | "while"
    )
}

fn long_bracket_level(text: &str) -> Option<usize> {
    let inner = text.strip_prefix('[')?;
    let rest = inner.trim_start_matches('=');
    rest.starts_with('[').then_some(inner.len() - rest.len())
}

fn after_long_bracket(text: &str, level: usize) -> Option<&str> {
    text.match_indices(']').find_map(|(at, _)| {
        let rest = text[at + 1..].trim_start_matches('=');
        rest.strip_prefix(']')
            .filter(|_| text.len() - rest.len() - at - 1 == level)
    })
}

/// What one line does, for whoever looks for the end of a script.
#[derive(Default)]
pub(super) struct Summary {
    /// Blocks and brackets opened, less those closed.
    pub depth: isize,
    pub is_prose: bool,
    /// It has an operator, a bracket or a keyword that a short sentence would not.
    pub is_code: bool,
    pub returns: bool,
}

impl Lexer {
    pub fn summarise(&mut self, line: &str) -> Summary {
        let mut summary = Summary::default();
        let (mut words, mut count, mut last) = (0, 0, None);
        for token in self
            .tokens(line)
            .filter(|token| !matches!(token, Token::Foreign(_, blank) if is_blank(*blank)))
        {
            // Two names in a row are Lua only when the second starts a statement: `a = b c = d`.
            summary.is_prose |=
                words == 2 && !matches!(token, Token::Symbol('=' | '.' | '(' | '['));
            words = if token == Token::Word { words + 1 } else { 0 };
            match token {
                Token::Keyword("function" | "if" | "do" | "repeat")
                | Token::Symbol('(' | '{' | '[') => summary.depth += 1,
                Token::Keyword("end" | "until") | Token::Symbol(')' | '}' | ']') => {
                    summary.depth -= 1
                }
                Token::Keyword("return") => summary.returns = true,
                Token::Foreign(_, '?' | '`' | '$' | '@') => summary.is_prose = true,
                _ => {}
            }
            summary.is_code |= match token {
                Token::Symbol('=') => count > 0,
                Token::Symbol('(') => last == Some(Token::Word) && !line.contains(" ("),
                Token::Symbol('{' | '}' | ')') => count == 0,
                Token::Keyword(
                    "local" | "return" | "end" | "else" | "elseif" | "break" | "do" | "repeat"
                    | "goto" | "function",
                ) => count == 0,
                _ => false,
            };
            (count, last) = (count + 1, Some(token));
        }
        summary.is_code |= count > 1 && matches!(last, Some(Token::Keyword("then" | "do" | "end")));
        summary.is_prose |=
            words >= 2 || matches!(last, Some(Token::Symbol(':' | '!'))) && !line.starts_with("::");
        summary
    }
}

/// Whether the line could hardly be anything but Lua.
pub(super) fn is_surely_code(line: &str) -> bool {
    let summary = Lexer::default().summarise(head(line));
    summary.is_code && !summary.is_prose
}

/// Whether a script could start with the line.
pub(super) fn starts_statement(line: &str) -> bool {
    let line = head(line);
    let name = line.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let (word, rest) = (
        &line[..line.len() - name.len()],
        name.trim_start_matches(is_blank),
    );
    let opens = match word {
        "" => {
            return line.starts_with("--")
                && !line.ends_with("--")
                && line[2..].starts_with([' ', '[', '-']);
        }
        "if" | "for" | "while" => {
            return rest.contains(['.', '(', '=']) && !Lexer::default().summarise(line).is_prose;
        }
        "local" | "function" | "return" => !rest.is_empty(),
        _ => {
            rest.starts_with(['=', '.', '[', ','])
                && rest.contains('=')
                && !word.starts_with(|c: char| c.is_ascii_digit())
        }
    };
    // Curly quotes hide the strings of a line, whose words then look like prose.
    opens && is_surely_code(line.split(['“', '‘']).next().unwrap_or(line))
}
