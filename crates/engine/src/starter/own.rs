//! The part of the rule that reads `status.conditions`.

use healthtrace_input::Node;

use super::{MAX_NAME_BYTES, MAX_NAMES, Rule, lua};
use crate::conditions::{self, type_of};
use crate::manifest;
use crate::vocabulary::{Sense, sense};

/// Deployment's reasons for `Progressing`, which many operators copy.
const ROLLOUT_REASONS: [&str; 5] = [
    "NewReplicaSetAvailable",
    "NewReplicaSetCreated",
    "FoundNewReplicaSet",
    "ReplicaSetUpdated",
    "ProgressDeadlineExceeded",
];
/// Conditions that count when False, even beside a Ready that is True.
const SUMMARIES: [&str; 4] = ["Ready", "Available", "Healthy", "Synced"];

/// The resource's own conditions.
pub struct Own<'a> {
    pub items: &'a [Node],
    /// Each type once and sorted, so that the rule is the same whatever their order.
    types: Vec<&'a str>,
    /// The types that make it Healthy, each with the status that it must have.
    pub required: Vec<(&'a str, &'static str)>,
}

impl<'a> Own<'a> {
    pub fn new(items: &'a [Node]) -> Self {
        let mut own = Self {
            items,
            types: super::types(items.iter()),
            required: Vec::new(),
        };
        let summary = SUMMARIES[..2].iter().find(|name| own.has(name));
        match summary {
            Some(name) => own.require(vec![name], "True"),
            None if own.has("NotReady") => own.require(vec!["Ready"], "True"),
            None => own.require(own.with(Sense::Good), "True"),
        }
        own
    }

    /// For a resource in which nothing plainly says that it is well. Gives what was assumed.
    pub fn assume(&mut self) -> Option<String> {
        let unclear = self.with(Sense::Unclear);
        let mut absent_faults = self.with(Sense::Bad);
        absent_faults.retain(|name| self.find(name, "False").is_some());
        let remark = if !unclear.is_empty() {
            let names: Vec<String> = unclear.iter().map(|name| lua::string(name)).collect();
            self.require(unclear, "True");
            let names = names.join(" and ");
            format!(
                "No condition has a conventional name. The rule assumes that {names} should be True."
            )
        } else if !absent_faults.is_empty() {
            self.require(absent_faults, "False");
            "No condition reports success, so the rule takes the absence of failure for it.".into()
        } else {
            self.require(vec!["Ready"], "True");
            "No condition reports success yet. The rule assumes that Ready will.".into()
        };
        (!self.types.is_empty()).then_some(remark)
    }

    pub fn is_empty(&self) -> bool {
        self.types.is_empty()
    }

    fn require(&mut self, names: Vec<&'a str>, status: &'static str) {
        self.required = names.into_iter().map(|name| (name, status)).collect();
    }

    fn has(&self, name: &str) -> bool {
        self.types.contains(&name)
    }

    fn with(&self, wanted: Sense) -> Vec<&'a str> {
        let types = self.types.iter().copied();
        let types = types.filter(|name| sense(name) == wanted);
        types.take(MAX_NAMES).collect()
    }

    fn find(&self, name: &str, status: &str) -> Option<&'a Node> {
        let mut items = self.items.iter();
        items.find(|item| type_of(item) == name && manifest::text(item, &["status"]) == status)
    }

    fn reason(&self, name: &str, status: &str) -> Option<&'a str> {
        let reason = manifest::text(self.find(name, status)?, &["reason"]);
        (reason.len() <= MAX_NAME_BYTES).then_some(reason)
    }

    fn follows_deployment(&self) -> bool {
        let reasons = ["True", "False"].map(|status| self.reason("Progressing", status));
        let mut reasons = reasons.into_iter().flatten();
        reasons.any(|reason| ROLLOUT_REASONS.contains(&reason))
    }

    /// Whether `Progressing` is seen to mean work in hand. Elsewhere it stays True for good.
    fn progressing_ends(&self) -> bool {
        let reason = self.reason("Progressing", "True");
        !self.follows_deployment() && reason.is_none_or(|reason| sense(reason) == Sense::Busy)
    }
}

impl Rule<'_> {
    /// `find`, and the tests that settle the health whatever Ready says.
    pub(super) fn own_warnings(&mut self, own: &Own, kind: &str) {
        self.find_function(own);
        let all_true = |names: &[&str]| -> Vec<String> {
            names.iter().map(|name| find(name, "True")).collect()
        };
        self.first_found(
            "",
            "paused",
            &all_true(&own.with(Sense::Paused)),
            "Suspended",
        );

        let mut faults = with_usual(&["Stalled", "Degraded"], own.with(Sense::Bad));
        faults.retain(|name| *name != "NotReady");
        let mut faults = all_true(&faults);
        if own.follows_deployment() {
            faults.push(find("Progressing", "False"));
        }
        let comment = "-- A reported failure outranks everything below.\n";
        self.first_found(comment, "failed", &faults, "Degraded");

        let usual = ["Reconciling", "Issuing"];
        let usual = &usual[..if kind == "Certificate" { 2 } else { 1 }];
        let mut busy = with_usual(usual, own.with(Sense::Busy));
        busy.retain(|name| *name != "Progressing" || own.progressing_ends());
        let comment = "-- Not being ready is no failure while the controller is at work.\n";
        self.first_found(comment, "working", &all_true(&busy), "Progressing");

        if own.follows_deployment() {
            self.section("-- As in a Deployment, Progressing stays True after the rollout.\n");
            self.script += &lua::first_of("rollout", &[find("Progressing", "True")]);
            let test = "rollout and rollout.reason ~= \"NewReplicaSetAvailable\"";
            self.script += &lua::verdict_if(test, "Progressing", &self.message_of("rollout"));
        }
    }

    /// The test for a condition that should be True and is False.
    pub(super) fn own_failures(&mut self, own: &Own) {
        let required = own.required.iter().filter(|(_, status)| *status == "True");
        let required: Vec<&str> = required.map(|(name, _)| *name).collect();
        // Crossplane's Synced says more than the Ready that follows from it.
        let summaries = SUMMARIES.iter().rev().copied().filter(|name| own.has(name));
        let names = with_usual(&summaries.collect::<Vec<_>>(), required);
        let mut tests: Vec<String> = names.iter().map(|name| find(name, "False")).collect();
        if own.has("NotReady") {
            tests.push(find("NotReady", "True"));
        }
        if tests.is_empty() {
            return;
        }

        let reasons = names.iter().map(|name| own.reason(name, "False"));
        let reasons = reasons.chain([own.reason("NotReady", "True")]).flatten();
        let mut reasons: Vec<&str> = reasons.filter(|name| sense(name) == Sense::Busy).collect();
        if own.has("Synced") && own.has("Ready") {
            reasons.push("Creating");
        }
        let excuse = |reason: &&str| format!("unmet.reason == {}", lua::string(reason));
        let mut excuses: Vec<String> = with_usual(&[], reasons).iter().map(excuse).collect();
        if own.has("Progressing") && !own.progressing_ends() && !own.follows_deployment() {
            excuses.push(find("Progressing", "True"));
        }

        self.section(&lua::first_of("unmet", &tests));
        let message = self.message_of("unmet");
        if !excuses.is_empty() {
            let test = match &excuses[..] {
                [excuse] => format!("unmet and {excuse}"),
                _ => format!("unmet and ({})", excuses.join(" or ")),
            };
            self.script += "-- On its way is not the same as broken.\n";
            self.script += &lua::verdict_if(&test, "Progressing", &message);
        }
        self.script += &lua::verdict_if("unmet", "Degraded", &message);
    }

    /// The end of the script: Healthy once every required condition has its status.
    pub(super) fn own_success(&mut self, own: &Own) {
        let tests = own.required.iter().map(|(name, status)| find(name, status));
        let tests: Vec<String> = tests.collect();
        self.section(&format!("local ready = {}\n", tests.join("\n  and ")));
        self.script += &lua::verdict_if("ready", "Healthy", &self.message_of("ready"));

        let names: Vec<&str> = own.required.iter().map(|(name, _)| *name).collect();
        let unknown: Vec<String> = names.iter().map(|name| find(name, "Unknown")).collect();
        self.first_found("", "undecided", &unknown, "Progressing");
        let plural = if names.len() > 1 { "s" } else { "" };
        let message = format!("Waiting for the {} condition{plural}", names.join(", "));
        self.script += &lua::verdict("Progressing", &lua::string(&message));
    }

    fn find_function(&mut self, own: &Own) {
        let status = self.status_of_condition();
        let mut test = format!("condition.type == name and {status} == value");
        let given = self.resource.at(&["status", "conditions"]);
        if given.is_some_and(|list| !conditions::is_list("conditions", list)) {
            test.insert_str(0, "type(condition) == \"table\" and ");
        }
        self.section("-- Finds a condition wherever it stands in the list.");
        if self.conditions_have_generation {
            self.script += " A stale one does not count.";
            test += " and not stale(condition)";
        }
        let each = "for _, condition in ipairs(status.conditions or {}) do";
        let typed = own.items.iter().filter(|item| !type_of(item).is_empty());
        self.script += &if typed.count() == own.types.len() {
            format!(
                "
local function find(name, value)
  {each}
    if {test} then
      return condition
    end
  end
end
"
            )
        } else {
            let [new, old] = ["condition", "found"].map(|name| self.text_of(name));
            format!(
                "
-- A type can appear twice, so the message settles which one is shown.
local function find(name, value)
  local found
  {each}
    if {test} then
      if found == nil or {new} < {old} then
        found = condition
      end
    end
  end
  return found
end
"
            )
        };
    }

    fn first_found(&mut self, comment: &str, name: &str, tests: &[String], status: &str) {
        if !tests.is_empty() {
            self.section(comment);
            self.script += &lua::first_of(name, tests);
            self.script += &lua::verdict_if(name, status, &self.message_of(name));
        }
    }
}

fn find(name: &str, status: &str) -> String {
    format!("find({}, \"{status}\")", lua::string(name))
}

/// `usual`, then the other names that were seen. A condition that is True only now and then is
/// absent from most samples.
fn with_usual<'a>(usual: &[&'a str], seen: Vec<&'a str>) -> Vec<&'a str> {
    let mut names = usual.to_vec();
    for name in seen {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    names
}
