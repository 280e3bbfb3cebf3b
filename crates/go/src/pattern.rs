//! Lua patterns as gopher-lua reads and matches them.

mod byte_set;
mod matcher;
mod parser;

use std::ops::Range;

use byte_set::ByteSet;
use matcher::Matcher;

#[derive(Clone, Debug)]
pub struct Pattern {
    items: Vec<Item>,
    anchored: bool,
    /// For each capture, whether it is `()`.
    is_position: Vec<bool>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    pub start: usize,
    pub end: usize,
    pub captures: Vec<Capture>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Capture {
    Text(Range<usize>),
    /// Counted from 1, as Lua sees it.
    Position(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Error {
    /// gopher-lua's text. One that starts with `runtime error:` is a Go panic, which Argo CD shows
    /// without a script position and, unless `pcall` catches it, with a stack traceback.
    Invalid(String),
    OutOfFuel,
}

impl Pattern {
    /// A pattern longer than 1 MiB is `OutOfFuel`, which bounds the memory of parsing and matching.
    pub fn parse(pattern: &[u8]) -> Result<Self, Error> {
        if pattern.len() > 1 << 20 {
            return Err(Error::OutOfFuel);
        }
        parser::parse(pattern)
    }

    /// The matches from byte `from` on, up to `limit` of them.
    ///
    /// gopher-lua checks the limit only after an attempt, so a limit of 0 gives every match if there
    /// is one right at `from`. Each step costs one fuel, and a stored match one for every two bytes.
    pub fn find(
        &self,
        subject: &[u8],
        from: usize,
        limit: Option<usize>,
        fuel: &mut u64,
    ) -> Result<Vec<Match>, Error> {
        let mut matcher = Matcher::new(self, subject, fuel);
        let mut matches = Vec::new();
        let mut start = from;
        while start <= subject.len() {
            let found = matcher.match_at(start)?;
            start = found.as_ref().map_or(0, |found| found.end).max(start + 1);
            matches.extend(found);
            if self.anchored || limit == Some(matches.len()) {
                break;
            }
        }
        Ok(matches)
    }
}

/// Captures do not repeat, so a pattern is a flat list.
#[derive(Clone, Debug)]
enum Item {
    One(ByteSet),
    /// `*`, `+` and `?`.
    Longest {
        set: ByteSet,
        min: usize,
        max: usize,
    },
    /// `-`.
    Shortest(ByteSet),
    /// A parenthesis. Capture `n`, counted from 0, has its bounds in slots `2n` and `2n + 1`.
    Bound {
        slot: usize,
    },
    Position {
        capture: usize,
    },
    BackReference {
        capture: usize,
    },
    Balanced {
        open: u8,
        close: u8,
    },
    End,
}
