//! The static site: `index.html`, and under `assets/` files that are named after their contents.

use std::path::{Path, PathBuf};

use anyhow::Result;
use healthtrace_catalog::Catalog;
use serde_json::json;

use crate::shell::{self, root};
use crate::wasm::{self, Mode, Modules};
use crate::{catalog, node};

/// Argo CD's repository, up to the tag: the only other origin that the page may ask for anything.
const UPSTREAM: &str = "https://raw.githubusercontent.com/argoproj/argo-cd/";

/// Builds `dist/` and gives its path.
pub fn build(mode: Mode, catalog: Option<&Catalog>) -> Result<PathBuf> {
    let folder = root().join("dist");
    assemble(&wasm::build(mode)?, catalog, &folder)?;
    Ok(folder)
}

/// Replaces `folder` with a site.
pub fn assemble(modules: &Modules, catalog: Option<&Catalog>, folder: &Path) -> Result<()> {
    shell::remove_folder(folder)?;
    let assets = folder.join("assets");
    let add = |stem: &str, extension: &str, contents: &[u8]| {
        let name = format!("{stem}-{}.{extension}", shell::fingerprint(contents));
        shell::write(&assets.join(&name), contents).map(|()| name)
    };
    let app = add("app", "wasm", &shell::read(&modules.app)?)?;
    let engine = add("engine", "wasm", &shell::read(&modules.engine)?)?;

    // The exports that web/ts/manifest.d.ts declares.
    let manifest = [
        ("app", json!(app)),
        ("engine", json!(engine)),
        ("worker", json!(bundle("web/ts/worker.ts")?)),
        (
            "full",
            json!(add("full", "wasm", &shell::read(&modules.full)?)?),
        ),
        (
            "fullWorker",
            json!(add(
                "full",
                "js",
                bundle("web/ts/full-worker.ts")?.as_bytes()
            )?),
        ),
        ("upstream", json!(UPSTREAM)),
        (
            "catalog",
            json!(
                catalog
                    .map(|catalog| catalog::copy(catalog, &assets))
                    .transpose()?
            ),
        ),
    ];
    let exports = manifest.map(|(name, value)| format!("export const {name} = {value};\n"));
    shell::write(&shell::scratch().join("manifest.js"), exports.concat())?;

    let mut page = String::from_utf8(shell::read(&root().join("index.html"))?)?;
    for (slot, name) in [
        ("{{app}}", app),
        ("{{engine}}", engine),
        (
            "{{script}}",
            add("page", "js", bundle("web/ts/main.ts")?.as_bytes())?,
        ),
        (
            "{{styles}}",
            add("page", "css", bundle("web/styles/page.css")?.as_bytes())?,
        ),
        (
            "{{icon}}",
            add("icon", "svg", &shell::read(&root().join("web/icon.svg"))?)?,
        ),
    ] {
        page = page.replace(slot, &format!("assets/{name}"));
    }
    shell::write(
        &folder.join("index.html"),
        page.replace("{{upstream}}", UPSTREAM),
    )?;
    // GitHub Pages would otherwise drop the wildcard scripts, whose folders start with `_`.
    shell::write(&folder.join(".nojekyll"), "")
}

fn bundle(entry: &str) -> Result<String> {
    let mut esbuild = node::esbuild()?;
    if entry.ends_with(".ts") {
        esbuild.arg("--loader:.css=text");
    }
    shell::output(esbuild.args(["--minify", entry]))
}
