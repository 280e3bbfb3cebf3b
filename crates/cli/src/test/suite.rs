//! Finds `health_test.yaml` files, and the inputs and scripts that belong to each.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use healthtrace_catalog::{Error, FOLDER, SCRIPT_FILE, TEST_FILE};
use healthtrace_report::Source;

use crate::catalog::LazyCatalog;
use crate::files::{Reader, has_extension};

/// One `health_test.yaml`.
pub struct Suite {
    /// For a suite inside an executable, its path continues the executable's.
    pub file: PathBuf,
    pub home: Home,
}

pub enum Home {
    /// In this folder of an executable.
    Executable(Rc<LazyCatalog>, String),
    /// In a tree laid out like Argo CD's, where an input's group and kind choose the script.
    Tree(Rc<LazyCatalog>),
    /// Anywhere else, with the script beside it.
    Alone,
}

impl Suite {
    /// The suites at or under `path`.
    pub fn find(path: &Path, reader: &mut Reader) -> Vec<Self> {
        let files = if path.is_dir() {
            let checkout = Some(path.join(FOLDER)).filter(|folder| folder.is_dir());
            reader.find(checkout.as_deref().unwrap_or(path), |file| {
                file.ends_with(TEST_FILE)
            })
        } else if has_extension(path, &["yaml", "yml"]) {
            vec![path.to_owned()]
        } else {
            return Self::in_executable(path).unwrap_or_else(|error| {
                reader.unreadable(&error.path, &error.cause);
                Vec::new()
            });
        };
        let mut trees = HashMap::new();
        let suite = |file: PathBuf| {
            let home = tree_around(&file).map_or(Home::Alone, |root| {
                let tree = trees.entry(root.clone());
                Home::Tree(Rc::clone(
                    tree.or_insert_with(|| Rc::new(LazyCatalog::new(root))),
                ))
            });
            Self { file, home }
        };
        files.into_iter().map(suite).collect()
    }

    fn in_executable(path: &Path) -> Result<Vec<Self>, Error> {
        let catalog = Rc::new(LazyCatalog::new(path.to_owned()));
        let suite = |file: String| Self {
            file: path.join(&file),
            home: Home::Executable(Rc::clone(&catalog), file.replace(TEST_FILE, "")),
        };
        Ok(catalog
            .open()?
            .test_files()?
            .into_iter()
            .map(suite)
            .collect())
    }

    pub fn read_definition(&self, reader: &mut Reader) -> Option<Source> {
        self.read(&self.file.file_name()?.to_string_lossy(), reader)
    }

    pub fn read_script(&self, reader: &mut Reader) -> Option<Source> {
        self.read(SCRIPT_FILE, reader)
    }

    /// Where a file that the suite names is. Go's `Join` keeps even an absolute path inside.
    pub fn path_of(&self, relative: &str) -> PathBuf {
        let folder = self.file.parent().unwrap_or(Path::new(""));
        folder.join(relative.trim_start_matches('/'))
    }

    pub fn read(&self, relative: &str, reader: &mut Reader) -> Option<Source> {
        let path = self.path_of(relative);
        let Home::Executable(catalog, folder) = &self.home else {
            return reader.file(&path);
        };
        match catalog
            .open()
            .and_then(|catalog| catalog.read(&format!("{folder}{relative}")))
        {
            Ok(bytes) => reader.text(path.display().to_string(), bytes),
            Err(error) => {
                reader.unreadable(&error.path, &error.cause);
                None
            }
        }
    }
}

/// The folder that holds the groups, if `file` is in `<group>/<Kind>` or under
/// `resource_customizations`.
fn tree_around(file: &Path) -> Option<PathBuf> {
    let file = std::path::absolute(file).ok()?;
    let kind = file.parent()?.canonicalize().ok()?;
    if let Some(root) = kind
        .ancestors()
        .skip(1)
        .take(2)
        .find(|root| root.ends_with(FOLDER))
    {
        return Some(root.to_owned());
    }
    let group = kind.parent()?;
    let (group_name, kind_name) = (group.file_name()?.to_str()?, kind.file_name()?.to_str()?);
    let is_group = group_name.find('.').is_some_and(|dot| dot > 0)
        && !group_name.contains(|char: char| char.is_ascii_uppercase());
    let is_kind = kind_name.starts_with(|char: char| char.is_ascii_uppercase() || char == '_');
    group
        .parent()
        .filter(|_| is_group && is_kind)
        .map(Path::to_owned)
}
