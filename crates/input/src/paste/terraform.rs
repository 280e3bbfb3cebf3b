//! Finds settings assigned one by one: in Terraform, or as lines lifted out of JSON.
//!
//! Helm values in a heredoc need no help, since they are YAML.

use super::carrier::entry;
use super::excerpt::Excerpt;
use super::line::head;
use super::scan::Scanner;
use super::{Carrier, NoteKind, PartKind, keys, markup};
use crate::Node;

impl Scanner<'_, '_> {
    pub fn terraform(&mut self, index: usize) -> Option<usize> {
        let line = self.lines.get(index);
        let (name, separator, value) = assignment(line.body)?;
        // `set { name = "configs.cm.resource\\.customizations…"`, with the value on the next line.
        let (key, value_index, value) = if name == "name" && separator == '=' {
            let path = head(value).replace(['\\', '"', ','], "");
            let key = path[path.find(keys::BLOCK_KEY)?..].to_owned();
            let value_at = |next: usize| {
                Some((
                    next,
                    assignment(self.lines.get(next).body)
                        .filter(|(name, ..)| *name == "value")?
                        .2,
                ))
            };
            let (value_index, value) = (index + 1..index + 3).find_map(value_at)?;
            (key, value_index, value)
        } else if (keys::is_setting(name) || name == "health.lua")
            && (separator == '=' || value.ends_with("\","))
        {
            (name.to_owned(), index, value)
        } else {
            return None;
        };
        let carrier = if separator == '=' {
            Carrier::Terraform
        } else {
            Carrier::Fragment
        };
        let key_place = self.lines.place_of(index);
        let Some((node, end)) = self.assigned_value(value_index, value) else {
            if value.starts_with("yamlencode") {
                return None;
            }
            let message = format!(
                "The value of `{key}` is computed by Terraform, so it is not in this text."
            );
            let hint = "Paste the output of `kubectl -n argocd get configmap argocd-cm -o yaml`.";
            self.findings
                .note(NoteKind::Misplaced, message, hint, key_place);
            return Some(self.ignore(PartKind::Unusable, index..value_index + 1));
        };
        let kind = if keys::is_setting(&key) {
            let key_node = Node {
                span: key_place.0,
                line: key_place.1,
                ..Node::default()
            };
            self.findings
                .loose_setting(carrier, entry(key.into(), &key_node, &node));
            PartKind::Config
        } else {
            self.keyed_script(index, &node, carrier)
        };
        Some(self.ignore(kind, index..end))
    }

    /// The heredoc, string or boolean that `value` starts on line `index`, and the line after it.
    fn assigned_value(&mut self, index: usize, value: &str) -> Option<(Node, usize)> {
        if let Some(tag) = markup::heredoc(value).filter(|_| index >= self.tried.heredoc) {
            let Some(close) =
                (index + 1..self.lines.len()).find(|&next| self.lines.get(next).body == tag)
            else {
                self.tried.heredoc = self.lines.len();
                return None;
            };
            return Some((self.script_node(index + 1..close), close + 1));
        }
        let literal = value.trim_end_matches(',');
        if !literal.starts_with('"') && !matches!(literal, "true" | "false") {
            return None;
        }
        let start = self.lines.get(index).offset_of(literal);
        let mut excerpt = Excerpt::default();
        excerpt.copy(self.lines.source, start..start + literal.len());
        Some((self.findings.parse_one(&excerpt).ok()?, index + 1))
    }
}

/// Splits `name = value`, `"name" = value` and `"name": value`.
pub(super) fn assignment(text: &str) -> Option<(&str, char, &str)> {
    let (name, rest) = match text.strip_prefix('"') {
        Some(quoted) => quoted.split_at(head(quoted).find('"')?),
        None => ["name", "value"]
            .iter()
            .find_map(|name| Some((*name, text.strip_prefix(name)?)))?,
    };
    let rest = rest.strip_prefix('"').unwrap_or(rest).trim_ascii_start();
    let separator = rest
        .chars()
        .next()
        .filter(|first| matches!(first, '=' | ':'))?;
    Some((name, separator, rest[1..].trim_ascii_start()))
}
