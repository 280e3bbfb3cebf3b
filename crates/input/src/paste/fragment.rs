//! Reads excerpts, and takes configuration that lacks the document around it.

use super::carrier::entry;
use super::excerpt::Excerpt;
use super::{Carrier, Findings, NoteKind, PartKind, Script, keys};
use crate::{Node, Value, yaml};

impl Findings<'_> {
    pub fn parse_one(&mut self, excerpt: &Excerpt) -> Result<Node, yaml::Error> {
        let mut found = Vec::new();
        self.reader.document(
            &excerpt.text,
            0..excerpt.text.len(),
            &excerpt.origin,
            &mut found,
        );
        found.pop().unwrap_or_else(|| Ok(Node::default()))
    }

    pub fn fragment(&mut self, root: &Node, excerpt: Excerpt) -> PartKind {
        let has_script = |node: &Node| {
            node.entries()
                .iter()
                .any(|field| keys::is_health_field(&field.key))
        };
        let is_block_form = root
            .entries()
            .iter()
            .any(|item| has_script(&item.node) && !keys::is_setting(&item.key));
        if is_block_form {
            let block = entry(keys::BLOCK_KEY.into(), root, &excerpt.into_node());
            self.config(Carrier::Fragment, root, vec![block]);
            return PartKind::Config;
        }
        // A key with nothing under it is a heading in prose.
        if root
            .entries()
            .iter()
            .all(|item| item.node.value == Value::Null)
            && root.items().is_empty()
        {
            return PartKind::Fragment;
        }
        if self.search(root, Carrier::Fragment, 0) {
            return PartKind::Config;
        }
        let Some(script) = root
            .get("health.lua")
            .filter(|node| node.as_str().is_some())
        else {
            return PartKind::Fragment;
        };
        if let Some(flag) = root.entry("health.lua.useOpenLibs") {
            let message = "`useOpenLibs` is ignored, because the key above this script is missing.";
            let hint = "Paste the `group/Kind:` line too.";
            self.note(
                NoteKind::Misplaced,
                message,
                hint,
                (flag.key_span, flag.key_line),
            );
        }
        self.script(Script {
            node: script.clone(),
        });
        PartKind::Script
    }
}
