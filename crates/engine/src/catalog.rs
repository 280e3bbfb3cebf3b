//! Where the scripts that ship with Argo CD come from.

use std::collections::BTreeMap;

/// A supply of Argo CD's bundled scripts.
///
/// A script's key is its folder under `resource_customizations`, such as
/// `cert-manager.io/Certificate` or `_.upbound.io/_`. The engine asks only when no configured
/// script applies to a kind, and once for each key. An error is a sentence for the user.
pub trait Catalog {
    /// What the report calls it.
    fn name(&self) -> Option<String>;

    /// The key of every script that this Argo CD bundles, or `None` to assume [`bundled_keys`].
    fn keys(&self) -> Result<Option<Vec<String>>, String>;

    /// `None` makes the outcome `unavailable`, with this key as the check's.
    fn script(&self, key: &str) -> Result<Option<String>, String>;

    /// Whether it might hold a script for a kind that Argo CD checks in Go. No release does, so
    /// only a catalog that someone can edit is worth opening for a Deployment.
    fn is_editable(&self) -> bool {
        false
    }
}

/// The keys of the scripts that the reference version of Argo CD bundles, in byte order.
pub fn bundled_keys() -> impl Iterator<Item = &'static str> {
    include_str!("bundled_keys.txt").lines()
}

/// Supplies nothing: a kind that has a bundled script is `unavailable`.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoCatalog;

impl Catalog for NoCatalog {
    fn name(&self) -> Option<String> {
        None
    }

    fn keys(&self) -> Result<Option<Vec<String>>, String> {
        Ok(None)
    }

    fn script(&self, _key: &str) -> Result<Option<String>, String> {
        Ok(None)
    }
}

/// Scripts loaded one at a time: check, load the `check.key` of each `unavailable` resource,
/// and check again.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MemoryCatalog {
    pub name: Option<String>,
    /// Every key, loaded or not, when the scripts are not those of the reference version.
    pub keys: Option<Vec<String>>,
    /// The sources loaded so far, by key.
    pub scripts: BTreeMap<String, String>,
}

impl Catalog for MemoryCatalog {
    fn name(&self) -> Option<String> {
        self.name.clone()
    }

    fn keys(&self) -> Result<Option<Vec<String>>, String> {
        let mut keys = match &self.keys {
            Some(keys) => keys.clone(),
            None => bundled_keys().map(String::from).collect(),
        };
        keys.extend(self.scripts.keys().cloned());
        Ok(Some(keys))
    }

    fn script(&self, key: &str) -> Result<Option<String>, String> {
        Ok(self.scripts.get(key).cloned())
    }
}
