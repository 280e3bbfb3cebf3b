//! Makes a WebAssembly module smaller once gzipped. `docs/size.md` says what each step saves.

mod linked;
mod order;
mod panics;
#[cfg(test)]
mod tests;

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub use panics::strip_panics;

use crate::{node, shell};

/// rustc's flags: relocations for [`strip_panics`], and the same paths on every machine.
pub fn compiler_flags() -> Result<Vec<String>> {
    let toolchain = shell::output(shell::command("rustc").args(["--print", "sysroot"]))?;
    let cargo = env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo = cargo.or_else(|| Some(env::home_dir()?.join(".cargo")));
    let mut flags = vec![
        "-Clink-arg=--emit-relocs".to_owned(),
        format!("--remap-path-prefix={}=rust", toolchain.trim()),
    ];
    flags.extend(cargo.map(|home| format!("--remap-path-prefix={}=cargo", home.display())));
    Ok(flags)
}

/// Rewrites a module that wasm-bindgen has finished with. `level` is wasm-opt's.
pub fn optimise(module: &Path, level: &str) -> Result<()> {
    let mut optimiser = node::tool("wasm-opt")?;
    optimiser.args([level, "--strip-debug", "--strip-producers"]);
    // Inlining large functions saves a few bytes, and costs more than that once gzipped.
    optimiser.args(["--one-caller-inline-max-function-size", "20"]);
    shell::run(optimiser.arg(module).arg("-o").arg(module))?;
    shell::write(module, order::by_likeness(&shell::read(module)?)?)
}
