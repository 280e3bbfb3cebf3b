//! The `healthtrace` command: reads files, hands them to the engine and prints its report.

mod arguments;
mod catalog;
mod check;
mod files;
mod minimize;
mod output;
mod rules;
mod test;
mod text;

use std::process::ExitCode;
use std::time::{SystemTime, UNIX_EPOCH};

use arguments::{Arguments, Command};
use clap::Parser;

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
        Err(error) => {
            if error.use_stderr() && arguments::asks_for_json() {
                check::print_usage_error(&error);
            }
            error.exit()
        }
    };
    ExitCode::from(exit as u8)
}

/// The present, in seconds since 1970.
fn now() -> i64 {
    let elapsed = SystemTime::now().duration_since(UNIX_EPOCH);
    elapsed.map_or(0, |elapsed| elapsed.as_secs() as i64)
}
