//! The part of the rule that reads a phase, or a plain field that tells readiness.

use healthtrace_input::{Node, Value};

use super::{MAX_NAME_BYTES, Rule, lua};
use crate::manifest;
use crate::vocabulary::{Sense, sense};

/// In order of preference. Failing these, any name that ends in one of them will do.
const PHASE_FIELDS: [&str; 4] = ["phase", "state", "health", "status"];
const READY_FLAGS: [&str; 4] = ["ready", "readyToUse", "healthy", "available"];
const READY_COUNTS: [&str; 2] = ["readyReplicas", "availableReplicas"];
/// Kinds that run to an end, so that Running is not yet a success.
const TASKS: [&str; 7] = [
    "Job",
    "Run",
    "Task",
    "Workflow",
    "Backup",
    "Restore",
    "Migration",
];

pub struct Phase<'a> {
    /// From `status`. Empty when the status itself is a string.
    path: Vec<&'a str>,
    value: &'a str,
}

impl<'a> Phase<'a> {
    pub fn of(status: &'a Node) -> Option<Self> {
        let within = |entry: &'a healthtrace_input::Entry| {
            rank(&entry.key)?;
            let mut phase = Self::among_fields(&entry.node)?;
            phase.path.insert(0, &entry.key);
            Some(phase)
        };
        Self::at(Vec::new(), status)
            .or_else(|| Self::among_fields(status))
            .or_else(|| status.entries().iter().find_map(within))
    }

    /// Whether it has a field of its own under the usual name, and so speaks for the whole.
    pub fn is_conventional(&self) -> bool {
        matches!(self.path[..], ["phase" | "state"])
    }

    fn among_fields(map: &'a Node) -> Option<Self> {
        let phases = map.entries().iter().filter_map(|entry| {
            let rank = rank(&entry.key)?;
            Some((rank, Self::at(vec![&entry.key], &entry.node)?))
        });
        Some(phases.min_by_key(|(rank, _)| *rank)?.1)
    }

    fn at(path: Vec<&'a str>, node: &'a Node) -> Option<Self> {
        let value = node.as_str()?;
        (value.len() <= MAX_NAME_BYTES).then_some(Self { path, value })
    }

    /// `name` in the letter case of the phase that was seen.
    fn spell(&self, name: &str) -> String {
        let has = |test: fn(&u8) -> bool| self.value.as_bytes().iter().any(test);
        match (has(u8::is_ascii_uppercase), has(u8::is_ascii_lowercase)) {
            (true, false) => name.to_ascii_uppercase(),
            (false, true) => name.to_ascii_lowercase(),
            _ => name.to_owned(),
        }
    }
}

fn rank(name: &str) -> Option<usize> {
    let lower = name.to_ascii_lowercase();
    let position = PHASE_FIELDS.iter().position(|end| lower.ends_with(end))?;
    let is_exact = name == PHASE_FIELDS[position];
    let is_past = lower.starts_with("last") || lower.starts_with("previous");
    (name.len() <= MAX_NAME_BYTES && !is_past)
        .then_some(position + if is_exact { 0 } else { PHASE_FIELDS.len() })
}

impl Rule<'_> {
    /// With `decides`, this ends the script. Otherwise success is left to the conditions.
    pub(super) fn phase(&mut self, phase: &Phase, decides: bool) {
        let kind = manifest::text(self.resource, &["kind"]);
        let is_task = TASKS.iter().any(|end| kind.ends_with(end));
        let usual: &[&str] = match (decides, is_task) {
            (false, _) => &["Pending", "Failed"],
            (true, true) => &["Succeeded", "Completed", "Failed", "Error"],
            (true, false) => &["Ready", "Running", "Succeeded", "Failed", "Error"],
        };
        let mut names: Vec<String> = usual.iter().map(|name| phase.spell(name)).collect();
        if !names.iter().any(|name| name == phase.value) {
            names.insert(0, phase.value.to_owned());
        }
        let mut phases = Vec::new();
        for name in &names {
            let sense = match sense(name) {
                Sense::Good if is_task && name.eq_ignore_ascii_case("running") => Sense::Busy,
                Sense::Good if !decides => continue,
                sense => sense,
            };
            phases.extend(sense.status().map(|status| (&**name, status.name())));
        }

        let fields: Vec<String> = phase.path.iter().map(|name| lua::field(name)).collect();
        let field = match &fields[..] {
            [outer, inner] => format!("status{outer} and status{outer}{inner}"),
            _ => format!("status{}", fields.concat()),
        };
        let named = format!("status{}", fields.concat());
        if decides {
            let value = lua::string(phase.value);
            self.remarks.push(match sense(phase.value).status() {
                Some(_) => format!("One resource shows one value of {named}, here {value}. The others in the rule are the usual ones: check them against the controller's."),
                None => format!("The meaning of {named} {value} is unclear, so the rule calls it Progressing. Add it to `phases` if it is not."),
            });
        }
        self.section(match decides {
            true => {
                "-- Any other phase counts as Progressing. Add those that the controller uses.\n"
            }
            false => "-- These phases settle it. Any other leaves it to the conditions.\n",
        });
        self.script += &lua::table("phases", &phases);
        self.script += &format!("local phase = {field}\n");

        let name = phase.path.last().unwrap_or(&"status");
        let mut message = format!("{} .. phase", lua::string(&format!("The {name} is ")));
        let given = self.resource.at(&["status", "message"]);
        if !phase.path.is_empty() && given.is_none_or(|text| text.as_str().is_some()) {
            message = format!("status.message or {message}");
        }
        if decides {
            let waiting = lua::string(&format!("Waiting for a {name}"));
            self.script += &lua::verdict_if("type(phase) ~= \"string\"", "Progressing", &waiting);
            self.script += &format!(
                "return {{\n  status = phases[phase] or \"Progressing\",\n  message = {message},\n}}\n"
            );
        } else {
            self.script += &format!(
                "if phases[phase] then\n  return {{ status = phases[phase], message = {message} }}\nend\n"
            );
        }
    }
}

/// The end of the script for a status that has a flag such as `ready`, or counts replicas.
pub fn plain_ending(resource: &Node) -> Option<String> {
    let value = |name: &str| resource.at(&["status", name]).map(|node| &node.value);
    let mut flags = READY_FLAGS.into_iter();
    if let Some(flag) = flags.find(|name| matches!(value(name), Some(Value::Bool(_)))) {
        let test = format!("status.{flag} == true");
        let met = lua::verdict_if(&test, "Healthy", &format!("\"status.{flag} is true\""));
        return Some(met + &lua::verdict("Progressing", &format!("\"Waiting for status.{flag}\"")));
    }
    let is_count = |name: &&str| matches!(value(name), Some(Value::Number(_)));
    let count = READY_COUNTS.into_iter().find(is_count)?;
    let wanted = match resource.at(&["spec", "replicas"]).and_then(Node::as_number) {
        Some(_) => "obj.spec.replicas",
        None if is_count(&"replicas") => "status.replicas",
        None => return None,
    };
    let counts = format!(
        "local ready = status.{count} or 0\nlocal wanted = {wanted} or 1\n\
         local message = ready .. \" of \" .. wanted .. \" replicas are ready\"\n"
    );
    let short = lua::verdict_if("ready < wanted", "Progressing", "message");
    Some(counts + &short + &lua::verdict("Healthy", "message"))
}
