use std::env;
use std::path::PathBuf;

use clap::builder::{PathBufValueParser, PossibleValuesParser, TypedValueParser};
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};
use healthtrace_go::time::parse_rfc3339;
use healthtrace_report::{ARGO_CD_VERSION, Status};

/// Shows why Argo CD gives a Kubernetes resource its health.
#[derive(Debug, Parser)]
#[command(name = "healthtrace", version = version(), after_help = HELP)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Assess resources, and show the path that each check took
    #[command(after_help = CHECK_HELP)]
    Check(Check),
    /// Cut resources down to what keeps their verdict and path, for posting in public
    #[command(after_help = MINIMIZE_HELP)]
    Minimize(Inputs),
    /// Run tests written in Argo CD's health_test.yaml format
    #[command(after_help = crate::test::HELP)]
    Test(crate::test::Arguments),
    /// Find mistakes in scripts and configuration, with no resource
    #[command(after_help = crate::lint::HELP)]
    Lint(crate::lint::Arguments),
    /// Write a starter health script for a resource
    New(crate::rules::new::Arguments),
    /// Show what a script makes of the states that a resource passes through
    States(crate::rules::states::Arguments),
    /// Turn a script into an argocd-cm entry, Helm values, operator settings or a tested folder
    Export(crate::rules::export::Arguments),
    /// Print a script that completes these commands in a shell
    #[command(after_help = COMPLETIONS_HELP)]
    Completions { shell: clap_complete::Shell },
}

const HELP: &str = "\
Examples:
  kubectl get certificate tls -o yaml | healthtrace check -
  healthtrace check ticket.md --format markdown
  healthtrace lint argocd-cm.yaml
  healthtrace test health-tests/ --config argocd-cm.yaml";

const CHECK_HELP: &str = "\
Examples:
  kubectl get certificate tls -o yaml | healthtrace check -
  healthtrace check widget.yaml --script health.lua
  healthtrace check manifests/ --config argocd-cm.yaml --fail-on Degraded
  kubectl get deployments -A -o yaml | healthtrace check - --paths

Exit status: 0 evaluated; 1 a check failed, or --fail-on was reached; 2 unusable input or usage.";

const MINIMIZE_HELP: &str = "\
Examples:
  kubectl get certificate tls -o yaml | healthtrace minimize -
  healthtrace minimize widget.yaml --script health.lua > reproduction.yaml";

const COMPLETIONS_HELP: &str = "\
Examples:
  healthtrace completions bash > ~/.local/share/bash-completion/completions/healthtrace
  healthtrace completions fish > ~/.config/fish/completions/healthtrace.fish";

/// What to assess, and with which checks.
#[derive(Debug, Args)]
pub struct Inputs {
    /// Manifests, or any text that holds some [default: standard input]
    #[arg(value_name = "FILE|DIR|-")]
    pub inputs: Vec<PathBuf>,

    /// A health script, used like an argocd-cm entry that matches every kind
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,

    /// Turn on useOpenLibs for a script that has no argocd-cm key
    #[arg(long)]
    pub open_libs: bool,

    /// An argocd-cm ConfigMap
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,

    /// Argo CD's bundled scripts: an argocd executable, a checkout or its
    /// resource_customizations folder [default: $HEALTHTRACE_CATALOG, then argocd on PATH]
    #[arg(long, value_name = "PATH")]
    pub catalog: Option<PathBuf>,

    /// The time that scripts see [default: the present]
    #[arg(long, value_name = "RFC3339", value_parser = time)]
    pub now: Option<i64>,
}

#[derive(Debug, Args)]
pub struct Check {
    #[command(flatten)]
    pub input: Inputs,

    /// Also search for small changes that would give each resource another status
    #[arg(long)]
    pub what_if: bool,

    /// Exit with 1 if a resource has this status or a worse one
    #[arg(long, value_name = "STATUS", value_parser = status(), ignore_case = true)]
    pub fail_on: Option<Status>,

    /// Show every resource's path, even when there are enough for a table
    #[arg(long)]
    pub paths: bool,

    /// How to print the report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    Markdown,
}

pub fn completions(shell: clap_complete::Shell) -> String {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "healthtrace", &mut script);
    String::from_utf8_lossy(&script).into_owned()
}

/// For a command line that could not be parsed.
pub fn asks_for_json() -> bool {
    let words: Vec<_> = env::args_os().collect();
    words.iter().any(|word| word == "--format=json")
        || words.windows(2).any(|pair| pair == ["--format", "json"])
}

fn version() -> String {
    let version = env!("CARGO_PKG_VERSION");
    format!("{version} (verdicts of Argo CD {ARGO_CD_VERSION})")
}

pub fn time(text: &str) -> Result<i64, &'static str> {
    parse_rfc3339(text).or(Err("expected a time like 2026-03-10T08:30:00Z"))
}

fn status() -> impl TypedValueParser<Value = Status> {
    PossibleValuesParser::new(Status::VALID.map(Status::name)).try_map(|text| {
        let mut statuses = Status::VALID.into_iter();
        statuses
            .find(|status| status.name().eq_ignore_ascii_case(&text))
            .ok_or("no such status")
    })
}

/// Elsewhere `-` means a standard stream, so nobody wants a file of that name.
pub fn output_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match path.as_os_str() == "-" {
        true => Err("expected the name of a file or a folder"),
        false => Ok(path),
    })
}
