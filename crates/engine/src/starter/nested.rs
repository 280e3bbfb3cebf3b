//! The part of the rule that reads the conditions of a resource's parts.

use healthtrace_input::{Node, Value};

use super::{MAX_NAME_BYTES, MAX_NAMES, Rule, lua};
use crate::conditions::{Key, List, MAX_LISTS};
use crate::vocabulary::{Sense, sense};

/// Past these, one search of the whole status is shorter than a loop for each place.
const MAX_SHAPES: usize = 4;
const MAX_STEPS: usize = 9;

const SEARCH: &str = "\
-- Conditions turn up in many places, so search the whole status.
local pending = { status }
while #pending > 0 do
  for _, child in pairs(table.remove(pending)) do
    if type(child) == \"table\" and child ~= status.conditions then
      if type(child.type) == \"string\" and child.status ~= nil then
        inspect(child)
      end
      table.insert(pending, child)
    end
  end
end
";

impl Rule<'_> {
    /// Collects `failing` and `waiting`, and returns if a part has failed. With `counts`, `seen`
    /// tells whether there was any condition.
    pub(super) fn nested_failures(&mut self, lists: &[&List], counts: bool) {
        let mut trouble = vec![
            ("Degraded", "True"),
            ("Stalled", "True"),
            ("Progressing", "never"),
            ("Reconciling", "never"),
        ];
        for name in super::types(lists.iter().flat_map(|list| list.items)) {
            let status = match sense(name) {
                Sense::Good | Sense::Unclear => continue,
                Sense::Bad => "True",
                Sense::Busy | Sense::Paused | Sense::Aside => "never",
            };
            if trouble.len() < 4 * MAX_NAMES && !trouble.contains(&(name, status)) {
                trouble.push((name, status));
            }
        }
        let status = self.status_of_condition();
        let message = self.text_of("condition");
        let bare = message
            .strip_prefix('(')
            .and_then(|text| text.strip_suffix(')'));
        let message = bare.unwrap_or(&message);
        self.section(
            "-- The parts have conditions of their own, and one can fail while the whole looks \
             well.\n-- False means trouble, except for these types: there it is True, or nothing \
             is.\n",
        );
        self.script += &lua::table("trouble", &trouble);
        let (declaration, count) = match counts {
            true => ("local seen = false\n", "  seen = true\n"),
            false => ("", ""),
        };
        let start = match self.conditions_have_generation {
            true => "if stale(condition) then\n    table.insert(waiting, STALE)\n  elseif",
            false => "if",
        };
        let start = start.replace("STALE", super::STALE_MESSAGE);
        self.script += &format!(
            "\
local failing, waiting = {{}}, {{}}
{declaration}local function inspect(condition)
{count}  local message = {message}
  {start} {status} == (trouble[condition.type] or \"False\") then
    table.insert(failing, message)
  elseif {status} == \"Unknown\" and trouble[condition.type] == nil then
    table.insert(waiting, message)
  end
end
"
        );
        self.visit(lists);
        self.script += "-- Sorted, so that the message is the same in any order.\n";
        self.script += "table.sort(failing)\ntable.sort(waiting)\n";
        self.script += &lua::verdict_if("#failing > 0", "Degraded", "failing[1]");
    }

    pub(super) fn nested_waiting(&mut self) {
        self.script += &lua::verdict_if("#waiting > 0", "Progressing", "waiting[1]");
    }

    /// The end of the script for a resource that has only nested conditions.
    pub(super) fn nested_success(&mut self) {
        let message = "\"Waiting for conditions\"";
        self.script += &lua::verdict_if("not seen", "Progressing", message);
        self.script += &lua::verdict("Healthy", "\"All conditions are met\"");
    }

    fn visit(&mut self, lists: &[&List]) {
        let mut shapes = Vec::new();
        for shape in lists.iter().map(|list| list.shape()) {
            if shapes.len() <= MAX_SHAPES && !shapes.contains(&shape) {
                shapes.push(shape);
            }
        }
        let is_plain = |shape: &Vec<Key>| shape.len() <= MAX_STEPS && fits(self.resource, shape);
        if lists.len() + 1 >= MAX_LISTS || shapes.len() > MAX_SHAPES || !shapes.iter().all(is_plain)
        {
            self.script += SEARCH;
            return;
        }
        for shape in shapes {
            self.script += &loops(&shape[1..]);
        }
    }
}

/// Whether everything along `shape` is a table or absent, so that loops over it cannot fail.
fn fits(node: &Node, shape: &[Key]) -> bool {
    match (&node.value, shape.split_first()) {
        (Value::Null, _) => true,
        (Value::Map(_), Some((Key::Field(name), rest))) => {
            name.len() <= MAX_NAME_BYTES && node.get(name).is_none_or(|child| fits(child, rest))
        }
        (Value::List(items), Some((Key::Item(_), rest))) => {
            items.iter().all(|item| fits(item, rest))
        }
        (Value::List(items), None) => items
            .iter()
            .all(|item| matches!(item.value, Value::Map(_) | Value::Null)),
        _ => false,
    }
}

/// Loops that lead from `status` to each condition.
fn loops(shape: &[Key]) -> String {
    let (mut text, mut closing, mut indent) = (String::new(), String::new(), String::new());
    let mut value = String::from("status");
    let mut may_be_nil = false;
    for (index, key) in shape.iter().chain([&Key::Item(0)]).enumerate() {
        if let Key::Field(name) = key {
            if may_be_nil {
                value = format!("({value} or {{}})");
            }
            value += &lua::field(name);
            may_be_nil = true;
            continue;
        }
        let name = match indent.len() / 2 {
            _ if index == shape.len() => "condition".to_owned(),
            0 => "part".to_owned(),
            depth => format!("part{}", depth + 1),
        };
        text += &format!("{indent}for _, {name} in ipairs({value} or {{}}) do\n");
        closing = format!("{indent}end\n{closing}");
        indent += "  ";
        (value, may_be_nil) = (name, false);
    }
    format!("{text}{indent}inspect(condition)\n{closing}")
}
