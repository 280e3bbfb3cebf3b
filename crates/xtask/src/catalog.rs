//! Argo CD's bundled scripts, copied beside the page.

use std::fs;
use std::path::Path;

use anyhow::Result;
use healthtrace_catalog::{Catalog, SCRIPT_FILE};
use serde_json::{Value, json};

use crate::shell::{self, root};

const NOTICE: &str = "\
The health.lua files in this folder are unmodified copies from Argo CD,
https://github.com/argoproj/argo-cd, and are not part of healthtrace.

Copyright The Argo Authors. Licensed under the Apache License, Version 2.0: see LICENSE.
";

/// The chosen catalog, or else one that is at hand. Only a chosen one has to be readable.
pub fn find(chosen: Option<&Path>) -> Result<Option<Catalog>> {
    match healthtrace_catalog::locate(chosen).map(|path| Catalog::open(&path)) {
        Some(Ok(catalog)) => {
            eprintln!(
                "Argo CD's bundled scripts come from {}",
                catalog.path().display()
            );
            return Ok(Some(catalog));
        }
        Some(Err(error)) if chosen.is_some() => return Err(error.into()),
        Some(Err(error)) => eprintln!("warning: {error}"),
        None => {}
    }
    eprintln!("No catalog: the page will offer to fetch each of Argo CD's scripts from GitHub.");
    Ok(None)
}

/// Writes the scripts to a folder in `assets`, and gives the manifest's entry for it.
pub fn copy(catalog: &Catalog, assets: &Path) -> Result<Value> {
    let mut files = Vec::new();
    for key in catalog.keys() {
        files.push((format!("{key}/{SCRIPT_FILE}"), catalog.script(key)?));
    }
    // A checkout has its licence beside the scripts' folder. An executable holds none, and its
    // terms are the Apache licence that this project has a copy of.
    let from_checkout = |name| {
        let top = catalog
            .path()
            .parent()
            .filter(|top| top.join("go.mod").is_file());
        fs::read_to_string(top.filter(|_| catalog.path().is_dir())?.join(name)).ok()
    };
    let licence = match from_checkout("LICENSE") {
        Some(licence) => licence,
        None => String::from_utf8(shell::read(&root().join("LICENSE-APACHE"))?)?,
    };
    files.push(("LICENSE".into(), licence));
    files.push((
        "NOTICE".into(),
        NOTICE.to_owned() + &from_checkout("NOTICE").unwrap_or_default(),
    ));

    let folder = format!(
        "catalog-{}/",
        shell::fingerprint(&serde_json::to_vec(&files)?)
    );
    for (name, text) in files {
        // Keys can come from an executable's file table, which could name any path.
        anyhow::ensure!(
            shell::stays_inside(&name),
            "the catalog holds the unusable path {name}"
        );
        shell::write(&assets.join(&folder).join(name), text)?;
    }
    Ok(json!({ "folder": folder, "keys": catalog.keys() }))
}
