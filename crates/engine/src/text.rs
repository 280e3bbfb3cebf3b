//! Makes locations out of positions in one of the request's texts.

use healthtrace_input::{Entry, Node};
use healthtrace_report::{Location, Place, Source, Span};

#[derive(Clone, Copy, Debug)]
pub struct Text<'a> {
    pub place: Place,
    pub source: &'a Source,
}

impl<'a> Text<'a> {
    pub fn new(place: Place, source: &'a Source) -> Self {
        Self { place, source }
    }

    pub fn content(self) -> &'a str {
        &self.source.text
    }

    pub fn at(self, span: Span, line: u32) -> Location {
        Location {
            place: self.place,
            file: self.source.name.clone(),
            line,
            span,
        }
    }

    pub fn start(self) -> Location {
        self.at(Span::default(), 1)
    }

    pub fn node(self, node: &Node) -> Location {
        self.at(node.span, node.line)
    }

    pub fn key(self, entry: &Entry) -> Location {
        self.at(entry.key_span, entry.key_line)
    }
}
