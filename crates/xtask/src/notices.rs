//! The licences of the libraries that are built into the executable and the site.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::shell::{self, cargo, root};
use crate::wasm;

/// The npm packages that the site's scripts import, directly or not, start from these.
const BUNDLED_SCOPES: [&str; 2] = ["@codemirror/", "@lezer/"];
const FILE_PREFIXES: [&str; 5] = ["LICENSE", "LICENCE", "COPYING", "NOTICE", "UNLICENSE"];

struct Library {
    /// Its name, version and licence.
    title: String,
    folder: PathBuf,
}

/// Each distinct text once, under the libraries that carry it.
pub fn collect() -> Result<String> {
    let mut texts: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for Library { title, folder } in crates()?.into_iter().chain(npm_packages()?) {
        let mut found = licence_texts(&folder)?;
        if found.is_empty() {
            found.push("These packages name their licence, and include no text of it.".into());
        }
        for text in found {
            texts.entry(text).or_default().insert(title.clone());
        }
    }
    let rule = "=".repeat(80);
    let sections = texts.into_iter().map(|(text, titles)| {
        let titles = Vec::from_iter(titles).join("\n");
        format!("{rule}\n{titles}\n{rule}\n\n{text}\n\n")
    });
    Ok(sections.collect())
}

fn crates() -> Result<Vec<Library>> {
    let tree = [
        "tree",
        "--locked",
        "--prefix=none",
        "--edges=normal,no-proc-macro",
    ];
    let native = shell::output(cargo().args(tree).args(["-p", "healthtrace"]))?;
    let mut browser = cargo();
    browser
        .args(tree)
        .args(["--target", wasm::TARGET])
        .args(wasm::PACKAGES);
    let listed = native + &shell::output(&mut browser)?;
    let used: BTreeSet<_> = listed
        .lines()
        .map(|line| line.trim_end_matches(" (*)"))
        .collect();

    let metadata = shell::output(cargo().args(["metadata", "--locked", "--format-version=1"]))?;
    let metadata: Value = serde_json::from_str(&metadata)?;
    let packages = metadata["packages"].as_array().into_iter().flatten();
    let libraries = packages.filter_map(|package| {
        let field = |name| package[name].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        let folder = Path::new(field("manifest_path")).parent()?.to_owned();
        let title = format!("{name} ({})", field("license"));
        used.contains(&*name).then_some(Library { title, folder })
    });
    Ok(libraries.collect())
}

fn npm_packages() -> Result<Vec<Library>> {
    let lock: Value = serde_json::from_slice(&shell::read(&root().join("package-lock.json"))?)?;
    let needs = |path: &str, list: &str| {
        let names = lock["packages"][path][list]
            .as_object()
            .into_iter()
            .flatten();
        Vec::from_iter(names.map(|(name, _)| name.as_str()))
    };
    let mut waiting = needs("", "devDependencies");
    waiting.retain(|name| BUNDLED_SCOPES.iter().any(|scope| name.starts_with(scope)));
    let (mut libraries, mut seen) = (Vec::new(), BTreeSet::new());
    while let Some(name) = waiting.pop() {
        if seen.insert(name) {
            let path = format!("node_modules/{name}");
            waiting.extend(needs(&path, "dependencies"));
            let field = |field| lock["packages"][&path][field].as_str().unwrap_or_default();
            let title = format!("{name} v{} ({})", field("version"), field("license"));
            let folder = root().join(&path);
            libraries.push(Library { title, folder });
        }
    }
    Ok(libraries)
}

fn licence_texts(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    let entries = fs::read_dir(folder);
    for entry in entries.with_context(|| format!("cannot list {}", folder.display()))? {
        let path = entry?.path();
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_uppercase();
        if path.is_file() && FILE_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) {
            texts.push(
                String::from_utf8_lossy(&shell::read(&path)?)
                    .trim()
                    .to_owned(),
            );
        }
    }
    Ok(texts)
}
