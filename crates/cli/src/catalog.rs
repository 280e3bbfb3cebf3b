//! A catalog on disk, opened when the engine first asks for it.

use std::path::PathBuf;
use std::sync::OnceLock;

use healthtrace_catalog::{Catalog, Error};

pub struct LazyCatalog {
    path: PathBuf,
    opened: OnceLock<Result<Catalog, Error>>,
}

impl LazyCatalog {
    pub fn new(path: PathBuf) -> Self {
        let opened = OnceLock::new();
        Self { path, opened }
    }

    pub fn open(&self) -> Result<&Catalog, Error> {
        let opened = self.opened.get_or_init(|| Catalog::open(&self.path));
        opened.as_ref().map_err(Error::clone)
    }
}

impl healthtrace_engine::Catalog for LazyCatalog {
    fn name(&self) -> Option<String> {
        Some(self.open().ok()?.path().display().to_string())
    }

    fn keys(&self) -> Result<Option<Vec<String>>, String> {
        let catalog = self.open().map_err(|error| error.to_string())?;
        Ok(Some(catalog.keys().to_vec()))
    }

    fn script(&self, key: &str) -> Result<Option<String>, String> {
        let script = self.open().and_then(|catalog| catalog.script(key));
        script.map(Some).map_err(|error| error.to_string())
    }

    fn is_editable(&self) -> bool {
        self.path.is_dir()
    }
}
