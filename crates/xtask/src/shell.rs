//! Running programs and writing files, with errors that say which.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

use anyhow::{Context, Result, ensure};

/// The top of the repository.
pub fn root() -> &'static Path {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    folder.ancestors().nth(2).unwrap_or(folder)
}

/// Where the parts of the site are prepared. `package.json` names it too.
pub fn scratch() -> PathBuf {
    root().join("target/site")
}

pub fn command(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    command.current_dir(root());
    command
}

pub fn cargo() -> Command {
    let mut cargo = command(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // `cargo run` describes xtask's package in the environment. Build scripts that watch those
    // variables would run again whenever a build is started by hand instead.
    for (name, _) in env::vars_os() {
        if name.to_str().is_some_and(|name| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            cargo.env_remove(name);
        }
    }
    cargo
}

pub fn run(command: &mut Command) -> Result<()> {
    output(command.stdout(Stdio::inherit())).map(drop)
}

/// What a program prints. Its errors go to the terminal.
pub fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let done = command.stderr(Stdio::inherit()).output();
    let done = done.with_context(|| format!("cannot start {program}"))?;
    ensure!(done.status.success(), "{program} failed ({})", done.status);
    Ok(String::from_utf8(done.stdout)?)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Makes the folders on the way as well.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    (path.parent().map_or(Ok(()), fs::create_dir_all))
        .and_then(|()| fs::write(path, contents))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn remove_folder(path: &Path) -> Result<()> {
    match fs::remove_dir_all(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other.with_context(|| format!("cannot remove {}", path.display())),
    }
}

/// FNV-1a, to name a file after its contents. It is the same on every machine and toolchain.
pub fn fingerprint(bytes: &[u8]) -> String {
    let mix = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", bytes.iter().fold(0xcbf2_9ce4_8422_2325, mix))
}

/// Does `work` unless it has already succeeded for this input, as `stamp` records.
pub fn when_changed(stamp: &Path, input: &[u8], work: impl FnOnce() -> Result<()>) -> Result<()> {
    let current = fingerprint(input);
    if fs::read_to_string(stamp).is_ok_and(|recorded| recorded == current) {
        return Ok(());
    }
    // Work that fails half-way must not pass for the earlier work that it overwrote.
    _ = fs::remove_file(stamp);
    work()?;
    write(stamp, current)
}

/// Whether joining this to a folder gives a path within it.
pub fn stays_inside(relative: &str) -> bool {
    Path::new(relative)
        .components()
        .all(|part| matches!(part, std::path::Component::Normal(_)))
}
