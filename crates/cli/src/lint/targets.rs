//! Finds what there is to lint at a path.

use std::path::Path;

use healthtrace_catalog::{Catalog, SCRIPT_FILE};
use healthtrace_report::{Request, Source};

use crate::files::{Reader, has_extension, tree_around};

const CARRIERS: &[&str] = &["yaml", "yml", "json", "tf"];
/// A file in a folder has one of these if it holds health settings, in whatever form.
const MARKS: &[&str] = &[
    "resource.customizations",
    "resourceHealthChecks",
    "resourceCustomizations",
];

/// One request for each file.
pub fn requests(path: &Path, open_libs: bool, reader: &mut Reader) -> Vec<Request> {
    if path.is_dir() {
        return in_folder(path, open_libs, reader);
    }
    let is_executable = path.extension().is_none_or(|it| it == "exe") && path.is_file();
    if let Some(catalog) = is_executable.then(|| Catalog::open(path).ok()).flatten() {
        return bundled(&catalog, reader);
    }
    Vec::from_iter(reader.file(path).map(|it| request(path, it, open_libs)))
}

fn in_folder(folder: &Path, open_libs: bool, reader: &mut Reader) -> Vec<Request> {
    let mut requests = Vec::new();
    for path in reader.find(folder, |it| {
        is_health_script(it) || has_extension(it, CARRIERS)
    }) {
        // Most files of a repository are none of our business, and nor are their oddities.
        let mut own = Reader::default();
        let source = own.file(&path);
        let is_wanted = source.as_ref().is_none_or(|source| {
            is_health_script(&path) || MARKS.iter().any(|mark| source.text.contains(mark))
        });
        if is_wanted {
            reader.findings.append(&mut own.findings);
            requests.extend(source.map(|source| request(&path, source, open_libs)));
        }
    }
    if requests.is_empty() {
        reader.unreadable(folder, "it holds no health script and no health settings");
    }
    requests
}

/// Other Lua, such as Argo CD's resource actions, follows other rules.
fn is_health_script(path: &Path) -> bool {
    let mut last_two = path.iter().rev().take(2);
    has_extension(path, &["lua"])
        && last_two.any(|name| name.to_string_lossy().to_lowercase().contains("health"))
}

fn request(path: &Path, source: Source, open_libs: bool) -> Request {
    if !has_extension(path, &["lua"]) {
        return Request {
            inputs: vec![source],
            open_libs,
            ..Request::default()
        };
    }
    let is_bundled = path.ends_with(SCRIPT_FILE) && tree_around(path).is_some();
    script(source, open_libs || is_bundled)
}

fn bundled(catalog: &Catalog, reader: &mut Reader) -> Vec<Request> {
    let request = |key: &String| {
        let name = catalog.path().join(key).join(SCRIPT_FILE);
        let text = catalog.script(key);
        let text = text.map_err(|error| reader.unreadable(&name, &error.cause));
        Some(script(
            Source::new(name.display().to_string(), text.ok()?),
            true,
        ))
    };
    catalog.keys().iter().filter_map(request).collect()
}

fn script(source: Source, open_libs: bool) -> Request {
    Request {
        script: Some(source),
        open_libs,
        ..Request::default()
    }
}
