//! The scripts that a user has configured, by the key that Argo CD files them under.

mod load;
mod shape;

use std::collections::HashMap;
use std::sync::Arc;

use healthtrace_report::{Location, Origin};
pub use load::load;
pub use shape::{ANY_MAP, Misfit};

/// The key of a script that was given without one.
pub const EVERY_KIND: &str = "*";

#[derive(Debug, Default)]
pub struct Overrides {
    /// In the order in which their keys first appeared.
    entries: Vec<Override>,
    positions: HashMap<(Origin, String), usize>,
}

#[derive(Debug)]
pub struct Override {
    /// `Config` or `Script`.
    pub origin: Origin,
    /// `group/Kind`, `Kind` or a glob.
    pub key: String,
    pub open_libs: bool,
    /// Everything written under this key. Only the last counts, even if it is empty.
    pub scripts: Vec<Written>,
}

#[derive(Debug)]
pub struct Written {
    pub source: Arc<str>,
    pub location: Location,
}

impl Overrides {
    pub fn entry(&mut self, origin: Origin, key: &str) -> &mut Override {
        let position = self.positions.entry((origin, key.to_owned()));
        let position = *position.or_insert(self.entries.len());
        if position == self.entries.len() {
            self.entries.push(Override {
                origin,
                key: key.to_owned(),
                open_libs: false,
                scripts: Vec::new(),
            });
        }
        &mut self.entries[position]
    }

    /// The argocd-cm entry filed under exactly `key`.
    pub fn get(&self, key: &str) -> Option<&Override> {
        let position = self.positions.get(&(Origin::Config, key.to_owned()))?;
        self.entries.get(*position)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Override> {
        self.entries.iter()
    }
}

impl Override {
    /// Argo CD passes over an entry whose script is empty.
    pub fn script(&self) -> Option<&Written> {
        let last = self.scripts.last();
        last.filter(|script| !script.source.is_empty())
    }
}
