//! Finds the bundled script for a kind, opening the catalog no sooner than it must.

use healthtrace_report::Finding;

use crate::catalog::{Catalog, bundled_keys};
use crate::findings::unreadable_catalog;
use crate::glob::Glob;

/// The keys of the scripts that one Argo CD bundles.
#[derive(Debug)]
pub struct Keys {
    sorted: Vec<String>,
    /// Each key in which `_` stands for `*`, with a glob for its group and one for its kind.
    wildcards: Vec<(usize, Vec<Glob>)>,
}

impl Keys {
    pub fn of_reference_version() -> Self {
        Self::new(bundled_keys().map(String::from).collect())
    }

    fn new(mut sorted: Vec<String>) -> Self {
        sorted.sort_unstable();
        let wildcard = |(index, key): (usize, &String)| {
            let parts = key.contains('_').then(|| key.split('/'))?;
            let globs = parts.map(|part| Glob::parse(&part.replace('_', "*")));
            Some((index, globs.collect::<Option<_>>()?))
        };
        let wildcards = sorted.iter().enumerate().filter_map(wildcard).collect();
        Self { sorted, wildcards }
    }

    /// The exact key, else the first wildcard that matches. Here `*` does not cross a slash.
    pub fn find(&self, kind_key: &str) -> Option<&str> {
        let matches = |globs: &[Glob]| {
            let mut parts = kind_key.split('/');
            let mut next_matches =
                |glob: &Glob| parts.next().is_some_and(|part| glob.matches_strictly(part));
            globs.iter().all(&mut next_matches) && parts.next().is_none()
        };
        let exact = self
            .sorted
            .binary_search_by(|key| key.as_str().cmp(kind_key));
        let index = exact.ok().or_else(|| {
            let (index, _) = self.wildcards.iter().find(|(_, globs)| matches(globs))?;
            Some(*index)
        })?;
        Some(&self.sorted[index])
    }
}

pub struct Bundled<'a> {
    catalog: &'a dyn Catalog,
    /// Present once the catalog has been opened.
    keys: Option<Keys>,
    /// It could not be opened, and a finding says so.
    is_broken: bool,
    pub findings: Vec<Finding>,
}

impl<'a> Bundled<'a> {
    pub fn new(catalog: &'a dyn Catalog) -> Self {
        Self {
            catalog,
            keys: None,
            is_broken: false,
            findings: Vec::new(),
        }
    }

    /// The key of the script for a kind.
    pub fn key_for(&mut self, kind_key: &str, has_built_in: bool) -> Option<String> {
        if has_built_in && !self.catalog.is_editable() {
            return None;
        }
        let keys = self.keys.get_or_insert_with(|| {
            let listed = self.catalog.keys().unwrap_or_else(|cause| {
                self.is_broken = true;
                self.findings.push(unreadable_catalog::finding(cause));
                None
            });
            listed.map_or_else(Keys::of_reference_version, Keys::new)
        });
        keys.find(kind_key).map(String::from)
    }

    pub fn source(&mut self, key: &str) -> Option<String> {
        if self.is_broken {
            return None;
        }
        self.catalog.script(key).unwrap_or_else(|cause| {
            self.findings.push(unreadable_catalog::finding(cause));
            None
        })
    }

    /// The catalog's name, if it had a say.
    pub fn catalog_used(&self) -> Option<String> {
        let was_used = self.keys.is_some() && !self.is_broken;
        was_used.then(|| self.catalog.name()).flatten()
    }
}
