//! The licences of healthtrace and of everything that is built into it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::shell::{self, cargo, root};
use crate::wasm;

const OWN: [&str; 2] = ["LICENSE-APACHE", "LICENSE-MIT"];
const FILE_NAMES: [&str; 5] = ["LICENSE", "LICENCE", "COPYING", "NOTICE", "UNLICENSE"];
const INTRODUCTION: &str = "\
healthtrace is under the MIT licence or the Apache License 2.0, at your choice: see LICENSE-MIT
and LICENSE-APACHE. This build holds parts of Rust's standard library, which is by The Rust
Project Developers under the same terms. It also bundles the packages below.
";

/// As both Cargo and npm describe one.
#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    #[serde(default)]
    authors: Vec<String>,
    #[serde(default)]
    manifest_path: PathBuf,
}

/// `sources` are the files that went into the site's scripts.
pub fn write(site: &Path, sources: &BTreeSet<String>) -> Result<()> {
    let packages = wasm::PACKAGES
        .into_iter()
        .filter(|it| it.starts_with("--package"));
    let mut bundled = crates(wasm::TARGET, &Vec::from_iter(packages))?;
    bundled.extend(npm_packages(sources)?);
    write_all(site, bundled)
}

pub fn write_for_executable(folder: &Path, target: &str) -> Result<()> {
    write_all(folder, crates(target, &["--package=healthtrace"])?)
}

fn write_all(folder: &Path, bundled: Vec<Package>) -> Result<()> {
    for name in OWN {
        shell::write(&folder.join(name), shell::read(&root().join(name))?)?;
    }
    // Many packages have the very same text.
    let mut texts: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in bundled {
        let Package { name, version, .. } = &package;
        let mut own = licence_texts(&package.manifest_path.with_file_name(""))?;
        let terms = package.license.as_deref().unwrap_or_default();
        if own.is_empty() {
            ensure!(!terms.is_empty(), "{name} {version} states no licence");
            own.push(without_a_file(&package, terms)?);
        }
        for text in own {
            let user = format!("{name} {version} ({terms})");
            texts.entry(text).or_default().push(user);
        }
    }
    let mut texts: Vec<_> = texts.into_iter().collect();
    texts.sort_by(|a, b| a.1.cmp(&b.1));
    let mut notices = INTRODUCTION.to_owned();
    for (text, users) in texts {
        let (rule, users) = ("=".repeat(80), users.join("\n"));
        write!(notices, "\n{rule}\n{users}\n{rule}\n\n{text}\n")?;
    }
    shell::write(&folder.join("THIRD-PARTY-LICENSES.txt"), notices)
}

/// Those that are linked into `packages`, which leaves out macros and build scripts.
fn crates(target: &str, packages: &[&str]) -> Result<Vec<Package>> {
    #[derive(Deserialize)]
    struct Metadata {
        packages: Vec<Package>,
    }
    let mut tree = cargo();
    tree.args(["tree", "--target", target, "--prefix=none"]);
    let tree = shell::output(tree.arg("--edges=normal,no-proc-macro").args(packages))?;
    let linked: BTreeSet<_> = tree
        .lines()
        .map(|line| line.trim_end_matches(" (*)"))
        .collect();
    let ask = ["metadata", "--format-version=1", "--filter-platform"];
    let metadata = shell::output(cargo().args(ask).arg(target))?;
    let Metadata { mut packages } = serde_json::from_str(&metadata)?;
    // The project's own crates are listed with their paths, and so do not match.
    packages.retain(|it| linked.contains(format!("{} v{}", it.name, it.version).as_str()));
    Ok(packages)
}

fn npm_packages(sources: &BTreeSet<String>) -> Result<Vec<Package>> {
    let manifest = |source: &String| {
        let (above, inside) = source.rsplit_once("node_modules/")?;
        let depth = if inside.starts_with('@') { 2 } else { 1 };
        let name: Vec<_> = inside.split('/').take(depth).collect();
        Some(format!(
            "{above}node_modules/{}/package.json",
            name.join("/")
        ))
    };
    let manifests: BTreeSet<_> = sources.iter().filter_map(manifest).collect();
    let read = |manifest: String| {
        let manifest_path = root().join(&manifest);
        let package = serde_json::from_slice(&shell::read(&manifest_path)?);
        Ok(Package {
            manifest_path,
            ..package.with_context(|| format!("cannot read {manifest}"))?
        })
    };
    manifests.into_iter().map(read).collect()
}

fn licence_texts(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if entry.path().is_file() && FILE_NAMES.iter().any(|start| name.starts_with(start)) {
            let text = String::from_utf8_lossy(&shell::read(&entry.path())?).replace('\r', "");
            texts.push(text.trim_matches('\n').to_owned());
        }
    }
    Ok(texts)
}

/// For a package that names its licence and does not ship the text.
fn without_a_file(package: &Package, terms: &str) -> Result<String> {
    let mut text = "The package has no licence file.".to_owned();
    if !package.authors.is_empty() {
        write!(text, " Its authors: {}.", package.authors.join(", "))?;
    }
    if terms.contains("Apache-2.0") {
        text += " The Apache License 2.0 is in LICENSE-APACHE.";
    } else if terms.contains("MIT") {
        let ours = String::from_utf8(shell::read(&root().join("LICENSE-MIT"))?)?;
        let permission = ours.find("Permission").context("LICENSE-MIT has changed")?;
        write!(text, " The MIT licence:\n\n{}", ours[permission..].trim())?;
    }
    Ok(text)
}
