//! Remarks on what the sample shows and the rule may get wrong.

use healthtrace_input::Node;

use super::{MAX_NAMES, lua};
use crate::conditions::{List, type_of};
use crate::manifest;
use crate::vocabulary::{Sense, sense};

pub fn remarks(resource: &Node, lists: &[List], script: &str) -> Vec<String> {
    // The types that are False in the sample and have this sense, as Lua strings.
    let unmet = |is_own: bool, wanted: Sense| {
        let lists = lists.iter().filter(|list| list.is_own() == is_own);
        let is_unmet =
            |it: &&Node| manifest::text(it, &["status"]) == "False" && sense(type_of(it)) == wanted;
        let types = super::types(lists.flat_map(|list| list.items).filter(is_unmet));
        Vec::from_iter(types.into_iter().take(MAX_NAMES).map(lua::string))
    };
    let mut remarks = Vec::new();
    let mut unread = unmet(true, Sense::Good);
    unread.retain(|name| !script.contains(name));
    if !unread.is_empty() {
        remarks.push(format!(
            "The rule does not read {}, False here. Add a test if that means trouble.",
            unread.join(" or ")
        ));
    }
    let guessed = unmet(false, Sense::Unclear);
    if !guessed.is_empty() {
        remarks.push(format!(
            "The rule takes False for trouble in the nested {}. If False is good there, add the \
             type to its `trouble` table.",
            guessed.join(" and ")
        ));
    }
    let health = manifest::text(resource, &["status", "health"]);
    if sense(health) == Sense::Bad && !script.contains("status.health") {
        remarks.push("The rule does not read status.health, which looks bad here.".into());
    }
    remarks
}
