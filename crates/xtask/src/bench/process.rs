//! Times whole processes and takes their peak memory. It needs Linux, for GNU time and `timeout`.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::Measurement;
use crate::{release, shell};

/// A release build, and a folder for its inputs and its output.
pub struct Bench {
    pub healthtrace: PathBuf,
    folder: TempDir,
}

#[derive(Clone, Copy)]
pub struct Usage {
    pub seconds: f64,
    pub mebibytes: f64,
    pub exit: Option<i32>,
}

impl Bench {
    pub fn new() -> Result<Self> {
        Ok(Self {
            healthtrace: release::build_executable()?,
            folder: tempfile::tempdir()?,
        })
    }

    pub fn write(&self, name: &str, contents: &str) -> Result<()> {
        shell::write(&self.folder.path().join(name), contents)
    }

    /// What the last run printed.
    pub fn printed(&self) -> Result<String> {
        Ok(fs::read_to_string(self.folder.path().join("printed"))?)
    }

    /// The seconds that a successful run takes, with nothing wrapped around it.
    pub fn time(&self, program: impl AsRef<OsStr>, words: &str) -> Result<f64> {
        let mut command = Command::new(program);
        let (seconds, exit) = self.run(command.args(words.split(' ')))?;
        ensure!(exit == Some(0), "{command:?} ended with {exit:?}");
        Ok(seconds)
    }

    /// `shell` is a line of `sh` that ends by running `"$@"`.
    pub fn usage(&self, shell: &str, program: impl AsRef<OsStr>, words: &str) -> Result<Usage> {
        // A child's peak counts its parent's memory at the fork, so the parent must be a small one.
        let time = which::which("time").context("GNU time is needed to measure memory")?;
        let mut command = Command::new(time);
        command.args(["--format=%M", "--output=peak", "sh", "-c", shell, "sh"]);
        let (seconds, exit) = self.run(command.arg(program).args(words.split(' ')))?;
        let peak = fs::read_to_string(self.folder.path().join("peak"))?;
        let kibibytes: f64 = peak.lines().last().unwrap_or_default().parse()?;
        Ok(Usage {
            seconds,
            mebibytes: kibibytes / 1024.0,
            exit,
        })
    }

    fn run(&self, command: &mut Command) -> Result<(f64, Option<i32>)> {
        let folder = self.folder.path();
        command
            .current_dir(folder)
            .env("HOME", folder)
            .env_remove("KUBECONFIG")
            .env_remove(healthtrace_catalog::ENVIRONMENT_VARIABLE)
            .stdin(Stdio::null())
            .stdout(File::create(folder.join("printed"))?)
            .stderr(Stdio::null());
        let start = Instant::now();
        let status = command.status();
        let seconds = start.elapsed().as_secs_f64();
        let status = status.with_context(|| format!("cannot start {command:?}"))?;
        Ok((seconds, status.code()))
    }
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

pub fn measured(name: &str, value: f64, unit: &str, at_most: Option<f64>) -> Measurement {
    Measurement {
        name: name.to_owned(),
        value,
        unit: unit.to_owned(),
        at_most: at_most.map(|most| (most * 100.0).floor() / 100.0),
    }
}
