//! Chooses the check for a kind, in Argo CD's order: the entry under its exact key, an entry under
//! a glob, a bundled script, a check coded in Go.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use healthtrace_input::Node;
use healthtrace_report::{Check, Finding, Origin, Place, Replaced};

use crate::analysis::Facts;
use crate::builtin::{self, BuiltIn, Refusal};
use crate::bundled::{Bundled, Keys};
use crate::catalog::Catalog;
use crate::config::{Override, Overrides};
use crate::findings::{needs_open_libs, no_catalog, shadowed_check, too_large, unreliable_glob};
use crate::glob::{self, Glob};
use crate::limits::{GLOB_BYTES, SCRIPT_BYTES};
use crate::manifest::GroupKind;
use crate::rivals::{self, Rival};
use crate::run::{Options, Script};

/// How the resources of one kind are assessed.
#[derive(Default)]
pub struct Choice {
    pub check: Option<Check>,
    pub action: Action,
    /// About the kind, so worth saying for its first resource only.
    pub findings: Vec<Finding>,
    /// The other scripts given for the kind.
    pub rivals: Vec<Rival>,
    /// What to add so that a configured script has its libraries.
    pub open_libs_hint: String,
    pub facts: OnceLock<Facts>,
}

#[derive(Clone, Default)]
pub enum Action {
    #[default]
    NoCheck,
    PendingDeletion,
    Run(Arc<Script>),
    RunBuiltIn(&'static BuiltIn, Arc<Script>),
    Unavailable,
    /// Argo CD would not accept the configuration, for this reason.
    Refuse(String),
}

pub struct Chooser<'a> {
    overrides: &'a Overrides,
    /// The entries under globs. Where Argo CD picks at random, the first of these is taken.
    globs: Vec<(&'a Override, Glob)>,
    pub bundled: Bundled<'a>,
    /// Tells what a configured script replaces, which is not worth opening the catalog for.
    reference_keys: Keys,
    bundled_sources: HashMap<String, Option<Arc<str>>>,
    compiled: HashMap<Arc<str>, Arc<Script>>,
    /// What a search of an entry's script for closed libraries found.
    searched: HashMap<(Origin, &'a str), Option<Finding>>,
    pub use_built_ins: bool,
    /// All resources are of one kind, so a pasted script with no key can only be meant for that.
    pub has_one_kind: bool,
}

impl<'a> Chooser<'a> {
    pub fn new(overrides: &'a Overrides, catalog: &'a dyn Catalog) -> Result<Self, Finding> {
        let mut patterns: Vec<&Override> = overrides.iter().rev().collect();
        patterns.retain(|entry| entry.script().is_some() && glob::is_pattern(&entry.key));
        if patterns.iter().map(|entry| entry.key.len()).sum::<usize>() > GLOB_BYTES {
            return Err(too_large::globs());
        }
        if let Some(keyless) = patterns
            .iter()
            .position(|entry| entry.origin == Origin::Script)
        {
            patterns[..=keyless].rotate_right(1);
        }
        let parse = |entry: &'a Override| Some((entry, Glob::parse(&entry.key)?));
        Ok(Self {
            overrides,
            globs: patterns.into_iter().filter_map(parse).collect(),
            bundled: Bundled::new(catalog),
            reference_keys: Keys::of_reference_version(),
            bundled_sources: HashMap::new(),
            compiled: HashMap::new(),
            searched: HashMap::new(),
            use_built_ins: true,
            has_one_kind: false,
        })
    }

    pub fn choose(&mut self, kind: GroupKind) -> Choice {
        let key = kind.key();
        let (entries, findings) = self.entries_for(&key);
        if !entries.is_empty() {
            return self.configured(kind, &entries, findings);
        }
        let built_in = builtin::find(kind.group, kind.kind).filter(|_| self.use_built_ins);
        let bundled_key = self.bundled.key_for(&key, built_in.is_some());
        let bundled = bundled_key.and_then(|bundled_key| self.bundled(kind, bundled_key));
        bundled
            .or_else(|| built_in.map(|built_in| self.built_in(built_in)))
            .unwrap_or_default()
    }

    /// For resources that are being deleted, whatever check their kind has.
    pub fn pending_deletion(&self, kind: GroupKind) -> Choice {
        let (entries, _) = self.entries_for(&kind.key());
        let mut check = own_check(Origin::PendingDeletion, &kind.key(), None);
        check.open_libs = false;
        check.replaces = self.in_line(kind, &entries);
        Choice::new(check, Action::PendingDeletion)
    }

    /// The entries with a script that match `key`, the one that wins first.
    fn entries_for(&self, key: &str) -> (Vec<&'a Override>, Vec<Finding>) {
        let exact = self.overrides.get(key);
        let mut entries = Vec::from_iter(exact.filter(|entry| entry.script().is_some()));
        let mut findings = Vec::new();
        for (entry, glob) in &self.globs {
            let is_exact = entry.origin == Origin::Config && entry.key == key;
            if !is_exact && glob.matches(key) {
                if entries.is_empty() && glob.is_unreliable() {
                    findings.push(unreliable_glob::finding(entry, key));
                }
                entries.push(entry);
            }
        }
        if let [keyed, keyless, ..] = entries[..]
            && self.has_one_kind
            && is_pasted_after(keyless, keyed)
        {
            entries.swap(0, 1);
        }
        (entries, findings)
    }

    /// `entries`, then Argo CD's own checks for the kind.
    fn in_line(&self, kind: GroupKind, entries: &[&Override]) -> Vec<Replaced> {
        let configured = entries.iter().map(|entry| (entry.origin, &*entry.key));
        let bundled = self.reference_keys.find(&kind.key());
        let built_in = builtin::find(kind.group, kind.kind);
        configured
            .chain(bundled.map(|key| (Origin::Bundled, key)))
            .chain(built_in.map(|built_in| (Origin::BuiltIn, built_in.key)))
            .map(|(origin, key)| Replaced {
                origin,
                key: key.to_owned(),
            })
            .collect()
    }

    fn configured(
        &mut self,
        kind: GroupKind,
        entries: &[&'a Override],
        mut findings: Vec<Finding>,
    ) -> Choice {
        let (winner, script) = (entries[0], entries[0].script());
        let mut check = Check {
            origin: winner.origin,
            key: winner.key.clone(),
            source: script.map(|script| script.source.clone()),
            open_libs: winner.open_libs,
            location: script.map(|script| script.location.clone()),
            replaces: self.in_line(kind, &entries[1..]),
        };
        findings.extend(shadowed_check::detect(&kind.key(), entries, &check));
        let action = self.run(&mut check, &mut findings);
        let open_libs_hint = needs_open_libs::hint(winner, &kind.subject());
        if let Action::Run(script) = &action
            && let Some(tree) = script.tree().filter(|_| !winner.open_libs)
        {
            let found = self.searched.entry((winner.origin, &winner.key));
            let found = found.or_insert_with(|| needs_open_libs::lint(tree, &open_libs_hint));
            findings.extend(found.clone());
        }
        let rivals = rivals::among(entries).into_iter();
        let rivals = rivals.map(|(written, open_libs)| Rival {
            script: self.compile(&written.source),
            open_libs,
            location: written.location.clone(),
        });
        Choice {
            check: Some(check),
            action,
            findings,
            rivals: rivals.collect(),
            facts: OnceLock::new(),
            open_libs_hint,
        }
    }

    /// `None` for an empty file, which Argo CD passes over.
    fn bundled(&mut self, kind: GroupKind, key: String) -> Option<Choice> {
        let source = self.bundled_sources.entry(key.clone());
        let source = source.or_insert_with(|| self.bundled.source(&key).map(Arc::from));
        if source.as_deref() == Some("") {
            return None;
        }
        let mut check = own_check(Origin::Bundled, &key, source.clone());
        check.replaces = self.in_line(kind, &[]);
        check.replaces.retain(|next| next.origin == Origin::BuiltIn);
        let mut findings = Vec::new();
        if check.source.is_none() && self.bundled.findings.is_empty() {
            findings.push(no_catalog::finding(&kind.key()));
        }
        Some(Choice {
            action: self.run(&mut check, &mut findings),
            check: Some(check),
            findings,
            ..Choice::default()
        })
    }

    fn built_in(&mut self, built_in: &'static BuiltIn) -> Choice {
        let source: Arc<str> = built_in.source.into();
        let action = Action::RunBuiltIn(built_in, self.compile(&source));
        let check = own_check(Origin::BuiltIn, built_in.key, Some(source));
        Choice::new(check, action)
    }

    fn run(&mut self, check: &mut Check, findings: &mut Vec<Finding>) -> Action {
        match &check.source {
            None => Action::Unavailable,
            Some(source) if source.len() <= SCRIPT_BYTES => Action::Run(self.compile(source)),
            Some(_) => {
                check.source = None;
                let mut finding = too_large::script(&check.key);
                finding.locations.extend(check.location.clone());
                let action = Action::Refuse(finding.message.clone());
                findings.push(finding);
                action
            }
        }
    }

    fn compile(&mut self, source: &Arc<str>) -> Arc<Script> {
        let script = self.compiled.entry(source.clone());
        let script = script.or_insert_with(|| Arc::new(Script::compile(source.clone())));
        script.clone()
    }
}

impl Choice {
    fn new(check: Check, action: Action) -> Self {
        Self {
            check: Some(check),
            action,
            ..Self::default()
        }
    }

    pub fn refusal(reason: &str) -> Self {
        Self {
            action: Action::Refuse(reason.to_owned()),
            ..Self::default()
        }
    }

    pub fn script(&self) -> Option<&Script> {
        match &self.action {
            Action::Run(script) | Action::RunBuiltIn(_, script) => Some(script),
            _ => None,
        }
    }

    pub fn options(&self, now: i64) -> Options {
        let open_libs = self.check.as_ref().is_some_and(|check| check.open_libs);
        Options { open_libs, now }
    }

    /// What the script gets as `obj`, or why Argo CD refuses to decode `resource`.
    pub fn view(&self, resource: &Node) -> Result<Node, Refusal> {
        match &self.action {
            Action::RunBuiltIn(built_in, _) => {
                built_in.admit(resource).map(|()| built_in.view(resource))
            }
            _ => Ok(resource.clone()),
        }
    }
}

/// In a ticket, a script that follows the configuration is the later attempt.
fn is_pasted_after(keyless: &Override, keyed: &Override) -> bool {
    let [later, earlier] = [keyless, keyed].map(|entry| entry.script().map(|it| &it.location));
    let follows = later.zip(earlier).is_some_and(|(later, earlier)| {
        [later.place, earlier.place] == [Place::Input; 2]
            && later.file == earlier.file
            && later.span.start > earlier.span.start
    });
    keyless.origin == Origin::Script && follows
}

/// A check that comes with Argo CD. Their libraries are always open.
fn own_check(origin: Origin, key: &str, source: Option<Arc<str>>) -> Check {
    Check {
        origin,
        key: key.to_owned(),
        source,
        open_libs: true,
        location: None,
        replaces: Vec::new(),
    }
}
