//! Standard output.

use std::io::{self, BufWriter, IsTerminal, Write};

use serde::Serialize;

use crate::Exit;
use crate::text::Page;

pub fn print_page(page: &Page) -> Exit {
    // The page has chosen its colours. This only makes an old Windows console show them.
    let mut stdout = anstream::AutoStream::always(io::stdout().lock());
    let written = stdout.write_all(page.as_str().as_bytes());
    finish(written.and_then(|()| stdout.flush()))
}

/// For text that is already safe in a terminal.
pub fn print_plain(text: &str) -> Exit {
    let mut stdout = io::stdout().lock();
    finish(
        stdout
            .write_all(text.as_bytes())
            .and_then(|()| stdout.flush()),
    )
}

/// An empty page, coloured if standard output is a terminal and `NO_COLOR` is unset.
pub fn new_page() -> Page {
    let is_coloured = anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never;
    let size = terminal_size::terminal_size_of(io::stdout());
    Page::new(is_coloured, size.map(|(width, _)| width.0.into()))
}

pub fn print_json(report: &impl Serialize) -> Exit {
    let mut stdout = BufWriter::with_capacity(64 << 10, io::stdout().lock());
    let written = match stdout.get_ref().is_terminal() {
        true => serde_json::to_writer_pretty(&mut stdout, report),
        false => serde_json::to_writer(&mut stdout, report),
    };
    let written = written.map_err(io::Error::from);
    finish(
        written
            .and_then(|()| writeln!(stdout))
            .and_then(|()| stdout.flush()),
    )
}

/// A reader that stops early, such as `head`, is not an error.
pub fn finish(written: io::Result<()>) -> Exit {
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
