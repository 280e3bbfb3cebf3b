//! The project's chores: `cargo xtask --help`.

mod bench;
mod catalog;
mod differential;
mod dist;
mod fuzz;
mod install;
mod licences;
mod node;

mod package;
mod record;
mod release;
mod serve;
mod shell;
mod shrink;
mod test;
mod wasm;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Parser};

use crate::wasm::Mode;

/// Builds, serves, tests and measures healthtrace.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the page and serve it on loopback
    ///
    /// Without --catalog, the bundled scripts come from HEALTHTRACE_CATALOG or an argocd on PATH.
    Serve {
        #[command(flatten)]
        site: SiteOptions,
        /// The port to listen on [default: 8080, or any that is free]
        #[arg(long)]
        port: Option<u16>,
    },
    /// Write the static site to dist/
    Dist(SiteOptions),
    /// Write the npm package's built files, as `npm pack ./package` does
    Package(Speed),
    /// Run the linters, the type check and the tests
    Test {
        /// Run only this stage
        stage: Option<test::Stage>,
        /// For `rust`, part of a test's name; for `wasm` and `browser`, part of a file's name
        filter: Option<String>,
        #[command(flatten)]
        speed: Speed,
    },
    /// Record the cases' expectations from a real argocd
    Record(record::Options),
    /// Compare healthtrace with a real argocd on generated scripts
    Differential(differential::Options),
    /// Fuzz the parsers and the evaluator, with cargo-fuzz
    Fuzz(fuzz::Options),
    /// Measure speed and size against their targets
    Bench {
        /// Run only the benchmarks whose names hold this
        filter: Option<String>,
    },
    /// Write an archive of the executable, the site and the licences to target/archive/
    Release,
    /// Install in each way that users can, and run the result outside the checkout
    CheckInstall {
        /// Try only this way
        way: Option<install::Way>,
    },
}

#[derive(Args)]
struct SiteOptions {
    /// Put Argo CD's bundled scripts beside the page, from a resource_customizations folder, a
    /// checkout or an argocd executable
    #[arg(long, value_name = "PATH")]
    catalog: Option<PathBuf>,
    #[command(flatten)]
    speed: Speed,
}

#[derive(Args)]
struct Speed {
    /// Skip optimising the WebAssembly: quick to build, but large and slow to run
    #[arg(long)]
    fast: bool,
}

impl Speed {
    fn mode(&self) -> Mode {
        if self.fast {
            Mode::Fast
        } else {
            Mode::Optimised
        }
    }
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Serve { site, port } => {
            let catalog = catalog::find(site.catalog.as_deref())?;
            serve::run(&dist::build(site.speed.mode(), catalog.as_ref())?, port)
        }
        Task::Dist(site) => {
            let catalog = site
                .catalog
                .as_deref()
                .map(healthtrace_catalog::Catalog::open);
            let folder = dist::build(site.speed.mode(), catalog.transpose()?.as_ref())?;
            println!("Wrote {}", folder.display());
            Ok(())
        }
        Task::Package(speed) => package::build(speed.mode()),
        Task::Test {
            stage,
            filter,
            speed,
        } => test::run(stage, filter.as_deref(), speed.mode()),
        Task::Record(options) => record::run(&options),
        Task::Differential(options) => differential::run(&options),
        Task::Fuzz(options) => fuzz::run(&options),
        Task::Release => {
            println!("Wrote {}", release::archive()?.display());
            Ok(())
        }
        Task::CheckInstall { way } => install::check(way),
        Task::Bench { filter } => bench::run(filter.as_deref()),
    }
}
