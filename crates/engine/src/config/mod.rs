//! The scripts that a user has configured, by the key that Argo CD files them under.

mod load;
mod repeats;
mod shape;

use std::collections::HashMap;
use std::sync::Arc;

use healthtrace_input::{Carrier, Node};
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
    /// The key of its script, or else of its `useOpenLibs`. Absent for a script with no key.
    pub spelling: Option<Spelling>,
}

/// A key as the user wrote it.
#[derive(Clone, Debug)]
pub struct Spelling {
    pub key: Arc<str>,
    pub form: Form,
    pub location: Location,
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// Inside `resource.customizations`.
    Block,
    Split(Carrier),
}

#[derive(Debug)]
pub struct Written {
    pub source: Arc<str>,
    pub location: Location,
    /// The string that `source` was read from.
    pub node: Node,
}

impl Spelling {
    /// The part of the key that names the kind.
    pub fn subject(&self) -> &str {
        match self.form {
            Form::Block => &self.key,
            Form::Split(_) => self.key.splitn(4, '.').last().unwrap_or_default(),
        }
    }
}

impl Written {
    /// Whether the two differ in no more than indentation and blank lines.
    pub fn is_same_script(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|written| {
            let lines = written.source.lines().map(str::trim);
            lines.filter(|line| !line.is_empty())
        });
        self.source == other.source || ours.eq(theirs)
    }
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
                spelling: None,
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
