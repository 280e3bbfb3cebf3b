//! Standard output.

use std::io::{self, BufWriter, Stdout, Write};

use anstream::AutoStream;
use serde::Serialize;

use crate::text::Page;
use crate::{Exit, json};

/// Standard output for what is printed bit by bit. After a failure, the rest is dropped.
pub struct Stream {
    out: BufWriter<AutoStream<Stdout>>,
    written: io::Result<()>,
}

impl Stream {
    pub fn new() -> Self {
        // A page has chosen its colours. This only makes an old Windows console show them.
        let stdout = AutoStream::always(io::stdout());
        Self {
            out: BufWriter::with_capacity(64 << 10, stdout),
            written: Ok(()),
        }
    }

    pub fn write(&mut self, bytes: &[u8]) {
        if self.written.is_ok() {
            self.written = self.out.write_all(bytes);
        }
    }

    pub fn finish(mut self) -> Exit {
        finish(self.written.and_then(|()| self.out.flush()))
    }
}

pub fn print_page(page: &Page) -> Exit {
    print_plain(page.as_str())
}

/// For text that is already safe in a terminal.
pub fn print_plain(text: &str) -> Exit {
    let mut stream = Stream::new();
    stream.write(text.as_bytes());
    stream.finish()
}

/// An empty page, coloured if standard output is a terminal and `NO_COLOR` is unset.
pub fn new_page() -> Page {
    let is_coloured = AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    let size = terminal_size::terminal_size_of(io::stdout());
    Page::new(is_coloured, size.map(|(width, _)| width.0.into()))
}

pub fn print_json(report: &impl Serialize) -> Exit {
    print_plain(&(json::Style::of_stdout().render(report) + "\n"))
}

/// A reader that stops early, such as `head`, is not an error.
fn finish(written: io::Result<()>) -> Exit {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let _ = writeln!(
                io::stderr(),
                "healthtrace: cannot write the output: {error}"
            );
            Exit::Unusable
        }
        _ => Exit::Evaluated,
    }
}
