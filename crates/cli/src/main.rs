//! The `healthtrace` command: reads files, hands them to the engine and prints its report.

mod arguments;
mod catalog;
mod check;
mod files;
mod fleet;
mod json;
mod lint;
mod minimize;
mod output;
mod parallel;
mod rules;
mod test;
mod text;

use std::env;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{SystemTime, UNIX_EPOCH};

use arguments::{Arguments, Command};
use clap::Parser;

/// A traced run is mostly small allocations, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The exit status, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Evaluated = 0,
    /// A script or a test failed, or `--fail-on` was reached.
    Failed = 1,
    Unusable = 2,
}

fn main() -> ExitCode {
    let exit = match Arguments::try_parse().map(|arguments| arguments.command) {
        Ok(Command::Check(arguments)) => check::run(&arguments),
        Ok(Command::Minimize(arguments)) => minimize::run(&arguments),
        Ok(Command::Test(arguments)) => test::run(&arguments),
        Ok(Command::New(arguments)) => rules::new::run(&arguments),
        Ok(Command::States(arguments)) => rules::states::run(&arguments),
        Ok(Command::Export(arguments)) => rules::export::run(&arguments),
        Ok(Command::Lint(arguments)) => lint::run(&arguments),
        Ok(Command::Completions { shell }) => output::print_plain(&arguments::completions(shell)),
        Err(error) => refuse(&error),
    };
    ExitCode::from(exit as u8)
}

/// clap also reports `--help` and `--version` as errors.
fn refuse(error: &clap::Error) -> Exit {
    if error.use_stderr() && arguments::asks_for_json() {
        check::print_usage_error(error);
    }
    let mut words = env::args_os();
    if !error.use_stderr() || !words.any(|word| word.to_string_lossy().contains(text::is_unsafe)) {
        error.exit()
    }
    // clap quotes a bad word as it is, and the word may be a file's name.
    for line in error.to_string().lines() {
        _ = writeln!(io::stderr(), "{}", text::escape(line));
    }
    Exit::Unusable
}

/// The present, in seconds since 1970.
fn now() -> i64 {
    let elapsed = SystemTime::now().duration_since(UNIX_EPOCH);
    elapsed.map_or(0, |elapsed| elapsed.as_secs() as i64)
}
