//! `healthtrace new`.

use clap::Args;
use healthtrace_engine::starter;

use super::{Job, Target};
use crate::Exit;
use crate::output::print_plain;

const HELP: &str = "\
Examples:
  kubectl get widget demo -o yaml | healthtrace new - > health.lua

The script goes to standard output, and what it assumes to standard error.

Exit status: 0 written; 2 unusable input or usage.";

#[derive(Debug, Args)]
#[command(after_help = HELP)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
}

pub fn run(arguments: &Arguments) -> Exit {
    let mut job = Job::read(&arguments.target, |resource| {
        resource.check.is_none() && resource.api_version.contains('/')
    });
    let mut exit = Exit::Evaluated;
    if let Some(starter) = job.run(starter) {
        exit = print_plain(&starter.script);
        job.remarks.extend(starter.remarks);
    }
    exit.max(job.finish())
}
