//! The other scripts that a request gives for one kind, such as the one before a fix.

use std::sync::Arc;

use healthtrace_input::Node;
use healthtrace_report::{Candidate, Location, Resource};

use crate::config::{Override, Written};
use crate::limits::SCRIPT_BYTES;
use crate::ration::{Ration, Spending};
use crate::run::{Options, Script};

/// With the one that is used. Of more than this, the latest are kept.
const MOST_SCRIPTS: usize = 6;
const MOST_COMPARED: usize = 64;

pub struct Rival {
    pub script: Arc<Script>,
    pub open_libs: bool,
    pub location: Location,
}

/// The scripts in `entries` that differ from the one used, which is the first entry's, and from
/// each other. They come in the order written, each with its `useOpenLibs`.
pub fn among<'a>(entries: &[&'a Override]) -> Vec<(&'a Written, bool)> {
    let scripts = entries.iter().flat_map(|entry| {
        let latest_first = entry.scripts.iter().rev();
        latest_first.map(|written| (written, entry.open_libs))
    });
    let mut distinct: Vec<(&Written, bool)> = Vec::new();
    for (written, open_libs) in scripts.take(MOST_COMPARED) {
        let is_usable = (1..=SCRIPT_BYTES).contains(&written.source.len());
        let is_new = !distinct
            .iter()
            .any(|(kept, _)| kept.is_same_script(written));
        if distinct.is_empty() || (is_usable && is_new && distinct.len() < MOST_SCRIPTS) {
            distinct.push((written, open_libs));
        }
    }
    let mut rivals = distinct.split_off(distinct.len().min(1));
    rivals.sort_by_cached_key(|(written, _)| written.location.span.start);
    rivals
}

/// The verdict under each rival, then the resource's own. Empty without rivals.
pub fn candidates(
    rivals: &[Rival],
    node: &Node,
    resource: &Resource,
    now: i64,
    ration: &Ration,
    spending: &mut Spending,
) -> Vec<Candidate> {
    let check = resource.check.as_ref().filter(|_| !rivals.is_empty());
    let Some(location) = check.and_then(|check| check.location.clone()) else {
        return Vec::new();
    };
    let candidate = |rival: &Rival| {
        let open_libs = rival.open_libs;
        let options = Options { open_libs, now };
        let verdict = (rival.script).verdict_rationed(node, options, ration, spending);
        Candidate {
            location: rival.location.clone(),
            outcome: verdict.outcome,
            status: verdict.status,
            message: verdict.message,
        }
    };
    let own = resource.status.map(|status| Candidate {
        location,
        outcome: resource.outcome,
        status,
        message: resource.message.clone().unwrap_or_default(),
    });
    rivals.iter().map(candidate).chain(own).collect()
}
