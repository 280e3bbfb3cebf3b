//! Reads a pattern, accepting and refusing what gopher-lua does.

use super::{ByteSet, Error, Item, Pattern};

pub(super) fn parse(source: &[u8]) -> Result<Pattern, Error> {
    let anchored = source.starts_with(b"^");
    let mut parser = Parser {
        source,
        at: usize::from(anchored),
        open_captures: Vec::new(),
        pattern: Pattern {
            items: Vec::new(),
            anchored,
            is_position: Vec::new(),
        },
    };
    while let Some(byte) = parser.next() {
        let item = parser.item(byte)?;
        parser.pattern.items.push(item);
    }
    if !parser.open_captures.is_empty() {
        return Err(Error::Invalid("unfinished capture at EOS".to_owned()));
    }
    Ok(parser.pattern)
}

struct Parser<'a> {
    source: &'a [u8],
    at: usize,
    open_captures: Vec<usize>,
    pattern: Pattern,
}

impl Parser<'_> {
    fn item(&mut self, byte: u8) -> Result<Item, Error> {
        let set = match byte {
            b'(' => return Ok(self.open_capture()),
            b')' => {
                return match self.open_captures.pop() {
                    Some(capture) => Ok(Item::Bound {
                        slot: 2 * capture + 1,
                    }),
                    None => Err(invalid("invalid ')'", self.at.saturating_sub(2))),
                };
            }
            b'$' if self.at == self.source.len() => return Ok(Item::End),
            b'%' => match self.next() {
                Some(b'0') => return Err(invalid("invalid capture index", self.at - 2)),
                Some(digit @ b'1'..=b'9') => {
                    return Ok(Item::BackReference {
                        capture: usize::from(digit - b'1'),
                    });
                }
                Some(b'b') => match (self.next(), self.next()) {
                    (Some(open), Some(close)) => return Ok(Item::Balanced { open, close }),
                    _ => ByteSet::EMPTY,
                },
                Some(other) => ByteSet::escaped(other),
                None => ByteSet::EMPTY,
            },
            b'.' => ByteSet::EMPTY.complement(),
            b'[' => self.set()?,
            // This includes a quantifier that has nothing to repeat.
            _ => ByteSet::byte(byte),
        };
        Ok(self.quantified(set))
    }

    fn quantified(&mut self, set: ByteSet) -> Item {
        let item = match self.source.get(self.at) {
            Some(b'*') => Item::Longest {
                set,
                min: 0,
                max: usize::MAX,
            },
            Some(b'+') => Item::Longest {
                set,
                min: 1,
                max: usize::MAX,
            },
            Some(b'?') => Item::Longest {
                set,
                min: 0,
                max: 1,
            },
            Some(b'-') => Item::Shortest(set),
            _ => return Item::One(set),
        };
        self.at += 1;
        item
    }

    fn open_capture(&mut self) -> Item {
        let capture = self.pattern.is_position.len();
        let is_position = self.eat(b')');
        self.pattern.is_position.push(is_position);
        if is_position {
            return Item::Position { capture };
        }
        self.open_captures.push(capture);
        Item::Bound { slot: 2 * capture }
    }

    /// Reads what follows `[`. A `-` joins whatever stands on its two sides, and unless both are
    /// plain bytes the result is empty.
    fn set(&mut self) -> Result<ByteSet, Error> {
        let negated = self.eat(b'^');
        let mut set = ByteSet::EMPTY;
        let mut last = self.member()?;
        loop {
            let mut joined = false;
            while self.eat(b'-') {
                joined = true;
            }
            if self.eat(b']') {
                set = set.union(last.bytes());
                if joined {
                    set = set.union(ByteSet::byte(b'-'));
                }
                return Ok(if negated { set.complement() } else { set });
            }
            last = match (last, self.member()?) {
                (Member::Byte(from), Member::Byte(to)) if joined => {
                    Member::Class(ByteSet::range(from, to))
                }
                _ if joined => Member::Class(ByteSet::EMPTY),
                (_, next) => {
                    set = set.union(last.bytes());
                    next
                }
            };
        }
    }

    fn member(&mut self) -> Result<Member, Error> {
        match self.next() {
            Some(b'%') => match self.next() {
                Some(byte) => Ok(Member::Class(ByteSet::escaped(byte))),
                None => Err(Error::Invalid("unexpected EOS at EOS".to_owned())),
            },
            Some(byte) => Ok(Member::Byte(byte)),
            None => Err(invalid("unexpected EOS", self.at - 1)),
        }
    }

    fn next(&mut self) -> Option<u8> {
        let byte = *self.source.get(self.at)?;
        self.at += 1;
        Some(byte)
    }

    fn eat(&mut self, byte: u8) -> bool {
        let found = self.source.get(self.at) == Some(&byte);
        self.at += usize::from(found);
        found
    }
}

#[derive(Clone, Copy)]
enum Member {
    Byte(u8),
    Class(ByteSet),
}

impl Member {
    fn bytes(self) -> ByteSet {
        match self {
            Self::Byte(byte) => ByteSet::byte(byte),
            Self::Class(set) => set,
        }
    }
}

/// gopher-lua names the byte before the offending one.
fn invalid(complaint: &str, position: usize) -> Error {
    Error::Invalid(format!("{complaint} at {position}"))
}
