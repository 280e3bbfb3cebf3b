//! The two WebAssembly modules and their JavaScript bindings.

use std::path::{Path, PathBuf};
use std::thread;

use anyhow::{Context, Result};
use wasm_bindgen_cli_support::Bindgen;

use crate::{node, shell};

pub const TARGET: &str = "wasm32-unknown-unknown";
pub const PACKAGES: [&str; 4] = ["-p", "healthtrace-web", "-p", "healthtrace-wasm"];

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Optimised,
    Fast,
}

pub struct Modules {
    pub app: PathBuf,
    pub engine: PathBuf,
}

pub fn build(mode: Mode) -> Result<Modules> {
    add_target()?;
    let (profile, folder) = match mode {
        Mode::Optimised => ("wasm", "wasm"),
        Mode::Fast => ("dev", "debug"),
    };
    let target_folder = shell::root().join("target");
    let mut cargo = shell::cargo();
    cargo
        .args(["build", "--target", TARGET, "--profile", profile])
        .args(PACKAGES);
    shell::run(cargo.arg("--target-dir").arg(&target_folder))?;

    let built = target_folder.join(TARGET).join(folder);
    // Both threads would otherwise install the npm packages.
    node::tool("wasm-opt")?;
    thread::scope(|scope| {
        let app = scope.spawn(|| bind("app", &built.join("healthtrace_web.wasm"), mode));
        let engine = bind("engine", &built.join("healthtrace_wasm.wasm"), mode)?;
        let app = app
            .join()
            .unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok(Modules { app, engine })
    })
}

pub fn add_target() -> Result<()> {
    let ask = ["--print", "target-libdir", "--target", TARGET];
    if Path::new(shell::output(shell::command("rustc").args(ask))?.trim()).is_dir() {
        return Ok(());
    }
    shell::run(shell::command("rustup").args(["target", "add", TARGET]))
        .with_context(|| format!("Rust's standard library for {TARGET} is missing"))
}

/// Writes `NAME.js`, its types and `NAME_bg.wasm`, and gives the path of the last.
fn bind(name: &str, input: &Path, mode: Mode) -> Result<PathBuf> {
    let folder = shell::scratch().join("bindings");
    let module = folder.join(format!("{name}_bg.wasm"));
    shell::when_changed(
        &folder.join(format!("{name}.stamp")),
        &shell::read(input)?,
        || {
            let mut bindgen = Bindgen::new();
            bindgen
                .input_path(input)
                .out_name(name)
                .web(true)?
                .typescript(true)
                .generate(&folder)?;
            if mode == Mode::Fast {
                return Ok(());
            }
            eprintln!("  Optimising {name}");
            let mut optimiser = node::tool("wasm-opt")?;
            optimiser.args(["-Oz", "--strip-debug", "--strip-producers"]);
            // Inlining large functions saves a few bytes, and costs more than that once gzipped.
            optimiser.args(["--one-caller-inline-max-function-size", "20"]);
            shell::run(optimiser.arg(&module).arg("-o").arg(&module))
        },
    )?;
    Ok(module)
}
