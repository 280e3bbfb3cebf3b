//! What the names of conditions, reasons and phases usually mean.

use healthtrace_report::Status;

/// What a name says when it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    Good,
    Bad,
    Busy,
    Paused,
    /// A notice, such as `Deprecated`, that has no bearing on health.
    Aside,
    Unclear,
}

const BAD: &str = "failed failure failures failing fail error errors errored degraded stalled \
    invalid unhealthy unavailable unreachable unschedulable conflict conflicted rejected denied \
    expired exceeded violation pressure broken lost aborted crashed deadlock red";
const PAUSED: &str = "paused suspended stopped hibernated hibernation";
const BUSY: &str = "reconciling issuing progressing progress pending creating updating upgrading \
    provisioning deploying installing initializing initialising scaling rolling restarting \
    starting applying migrating waiting syncing processing building cloning deleting terminating \
    queued init new yellow";
const ASIDE: &str = "warning warnings deprecated fallback limited upgradeable disabled overlapping";
const GOOD: &str = "ready available healthy succeeded successful success complete completed \
    established accepted programmed synced synchronized reconciled valid deployed installed \
    bound admitted configured resolved applied provisioned running active compliant approved \
    issued done finished ok green online";

pub fn sense(name: &str) -> Sense {
    let words = words(name);
    let has = |list: &str| {
        let is_used = |known: &str| words.iter().any(|word| word == known);
        list.split(' ').any(is_used)
    };
    let is_negated = has("no not non");
    let senses = [
        (BAD, Sense::Bad, Sense::Good),
        (PAUSED, Sense::Paused, Sense::Aside),
        (BUSY, Sense::Busy, Sense::Aside),
        (ASIDE, Sense::Aside, Sense::Aside),
        (GOOD, Sense::Good, Sense::Bad),
    ];
    match senses.iter().find(|(list, ..)| has(list)) {
        // `OnFailureHooksRun` and `PartiallyReady` do not mean what one of their words does.
        _ if has("on partially") && !has("failed invalid") => Sense::Aside,
        Some((_, _, negated)) if is_negated => *negated,
        Some((_, plain, _)) => *plain,
        None => Sense::Unclear,
    }
}

impl Sense {
    pub fn status(self) -> Option<Status> {
        match self {
            Self::Good => Some(Status::Healthy),
            Self::Bad => Some(Status::Degraded),
            Self::Busy => Some(Status::Progressing),
            Self::Paused => Some(Status::Suspended),
            Self::Aside | Self::Unclear => None,
        }
    }
}

/// Splits `example.com/EKSNodesReady` into `eks`, `nodes` and `ready`.
fn words(name: &str) -> Vec<String> {
    let name = name.rsplit('/').next().unwrap_or_default().as_bytes();
    let mut words = vec![String::new()];
    for (index, byte) in name.iter().enumerate().take(200) {
        let is_lower = |index: usize| name.get(index).is_some_and(u8::is_ascii_lowercase);
        let starts_word =
            byte.is_ascii_uppercase() && (is_lower(index + 1) || is_lower(index.wrapping_sub(1)));
        if starts_word || !byte.is_ascii_alphabetic() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| byte.is_ascii_alphabetic()) {
            word.push(char::from(byte.to_ascii_lowercase()));
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use super::Sense::*;

    #[test]
    fn names_are_read_word_by_word() {
        let names = [
            ("EKSNodesReady", Good),
            ("example.com/app-ready", Good),
            ("error.example.com/Synced", Good),
            ("NoErrors", Good),
            ("NotReady", Bad),
            ("CREATE_FAILED", Bad),
            ("MemoryPressure", Bad),
            ("In-progress", Busy),
            ("ReconciliationPaused", Paused),
            ("OnFailureHooksRun", Aside),
            ("Already", Unclear),
            ("", Unclear),
        ];
        for (name, expected) in names {
            assert_eq!(super::sense(name), expected, "{name}");
        }
    }
}
