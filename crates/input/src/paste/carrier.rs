//! Finds argocd-cm settings in the documents that carry them.

use std::sync::Arc;

use healthtrace_report::Span;

use super::keys::{BLOCK_KEY, is_health_field, is_setting};
use super::{Carrier, Config, Findings, NoteKind};
use crate::{Entry, Node, Origin, Value};

/// Carriers nest, as a patch does in a Kustomization, but never far.
const MAX_EMBEDDING: usize = 3;

fn text_at<'a>(node: &'a Node, keys: &[&str]) -> &'a str {
    node.at(keys).and_then(Node::as_str).unwrap_or_default()
}

impl Findings<'_> {
    /// Takes the settings that a manifest carries. True if carrying them is all it does.
    pub fn carried_by_manifest(&mut self, manifest: &Node) -> bool {
        let api_version = text_at(manifest, &["apiVersion"]);
        match text_at(manifest, &["kind"]) {
            "ConfigMap" => self.config_map(manifest),
            "ArgoCD" => {
                self.search(manifest, Carrier::Operator, 0) || manifest.get("status").is_none()
            }
            "Kustomization" | "Component"
                if api_version.is_empty() || api_version.starts_with("kustomize.config.") =>
            {
                self.search(manifest, Carrier::Kustomize, 0);
                true
            }
            // These install Argo CD itself, and have a health of their own.
            kind @ ("Application" | "HelmRelease" | "HelmChart" | "Kustomization") => {
                let carrier = if kind == "Kustomization" {
                    Carrier::Kustomize
                } else {
                    Carrier::HelmValues
                };
                if let Some(spec) = manifest.get("spec") {
                    self.search(spec, carrier, 0);
                }
                false
            }
            kind if api_version == "v1"
                && kind != "Secret"
                && text_at(manifest, &["metadata", "name"]) == "argocd-cm" =>
            {
                self.note(
                    NoteKind::Misplaced,
                    "This argocd-cm has a `kind` other than `ConfigMap`. It was used as if it had that.",
                    "Write `kind: ConfigMap`.",
                    (manifest.span, manifest.line),
                );
                self.config_map(manifest)
            }
            _ => false,
        }
    }

    fn config_map(&mut self, manifest: &Node) -> bool {
        let data = manifest.get("data").map(Node::entries).unwrap_or_default();
        let stray = manifest
            .entries()
            .iter()
            .find(|entry| is_setting(&entry.key));
        let name = text_at(manifest, &["metadata", "name"]);
        if name != "argocd-cm"
            && stray.is_none()
            && !data.iter().any(|entry| is_setting(&entry.key))
        {
            return false;
        }
        if let Some(entry) = stray {
            let message = format!(
                "`{}` stands outside `data`, so Argo CD never sees it.",
                entry.key
            );
            self.note(
                NoteKind::Misplaced,
                message,
                "Indent it under `data:`.",
                (entry.key_span, entry.key_line),
            );
        }
        if let Some(node) = manifest
            .at(&["metadata", "name"])
            .filter(|_| name != "argocd-cm")
        {
            let message = format!(
                "This ConfigMap is named `{name}`, but Argo CD reads only `argocd-cm`. It was used as if it were that."
            );
            self.note(
                NoteKind::Misplaced,
                message,
                "Put these keys in argocd-cm.",
                (node.span, node.line),
            );
        }
        self.config(Carrier::ConfigMap, manifest, data.to_vec());
        true
    }

    /// Takes the settings found anywhere under `root`. True if there were any.
    pub fn search(&mut self, root: &Node, carrier: Carrier, embedding: usize) -> bool {
        let before = self.paste.configs.len();
        let mut entries = Vec::new();
        let mut carrier = carrier;
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            entries.extend(
                operator_check(node).inspect(|_| carrier = refine(carrier, Carrier::Operator)),
            );
            entries.extend(
                patch_operation(node).inspect(|_| carrier = refine(carrier, Carrier::Kustomize)),
            );
            let first_child = pending.len();
            pending.extend(node.items());
            for entry in node.entries() {
                match &*entry.key {
                    key if is_setting(key) => entries.push(entry.clone()),
                    "resourceCustomizations" => entries.push(Entry {
                        key: BLOCK_KEY.into(),
                        ..entry.clone()
                    }),
                    // Holds an older copy of the whole manifest.
                    "kubectl.kubernetes.io/last-applied-configuration" => {}
                    key => {
                        self.check_section(entry);
                        carrier = refine(carrier, carrier_with_key(key));
                        pending.push(&entry.node);
                    }
                }
            }
            pending[first_child..].reverse();
            if embedding < MAX_EMBEDDING {
                self.search_string(node, carrier, embedding + 1);
            }
        }
        if !entries.is_empty() {
            self.config(carrier, root, entries);
        }
        self.paste.configs.len() > before
    }

    /// The chart has sections like `cm` for Argo CD's other ConfigMaps.
    fn check_section(&mut self, section: &Entry) {
        if matches!(&*section.key, "params" | "rbac" | "rbacConfig")
            && let Some(entry) = section.node.entries().iter().find(|it| is_setting(&it.key))
        {
            let message = format!(
                "`{}` stands under `{}`, which is not argocd-cm. It was used as if it were there.",
                entry.key, section.key
            );
            let place = (entry.key_span, entry.key_line);
            self.note(
                NoteKind::Misplaced,
                message,
                "Move it under `configs.cm`.",
                place,
            );
        }
    }

    /// Patches and Helm values are often YAML inside a string.
    fn search_string(&mut self, node: &Node, carrier: Carrier, embedding: usize) {
        let holds_settings =
            |text: &&str| text.contains(BLOCK_KEY) || text.contains("resourceHealthChecks");
        let Some(inner) = node
            .as_str()
            .filter(holds_settings)
            .filter(|text| text.contains(':'))
        else {
            return;
        };
        // Aliases can repeat one string any number of times.
        if !self.searched.insert(node.span) {
            return;
        }
        for document in self.reader.documents(inner, &Origin::of(self.text, node)) {
            match document {
                Ok(root) if root.as_str().is_none() => _ = self.search(&root, carrier, embedding),
                Ok(_) => {}
                Err(error) => self.error(error),
            }
        }
    }

    /// Takes a setting that stands alone. Those that follow each other make one `Config`.
    pub fn loose_setting(&mut self, carrier: Carrier, entry: Entry) {
        const MOST_JOINED: usize = 64;
        let joins = |last: &&mut Config| {
            last.carrier == Carrier::Terraform
                && carrier == Carrier::Terraform
                && last.entries.len() < MOST_JOINED
                && last.entries.iter().all(|earlier| earlier.key != entry.key)
        };
        let span = Span {
            start: entry.key_span.start,
            end: entry.node.span.end.max(entry.key_span.end),
        };
        self.check_scripts_in(&entry);
        match self.paste.configs.last_mut().filter(joins) {
            Some(last) => {
                last.span.end = span.end;
                last.entries.push(entry);
            }
            None => self.paste.configs.push(Config {
                carrier,
                span,
                line: entry.key_line,
                entries: vec![entry],
            }),
        }
    }

    fn check_scripts_in(&mut self, entry: &Entry) {
        let is_ascii = entry
            .node
            .as_str()
            .is_none_or(|text| !self.searched.insert(entry.node.span) || text.is_ascii());
        if is_ascii {
            return;
        }
        if entry.key.starts_with("resource.customizations.health.") {
            self.check_characters(&entry.node);
        } else if &*entry.key == BLOCK_KEY {
            let inner = entry.node.as_str().unwrap_or_default();
            let block = self
                .reader
                .documents(inner, &Origin::of(self.text, &entry.node));
            let fields = block
                .iter()
                .flatten()
                .flat_map(Node::entries)
                .flat_map(|item| item.node.entries());
            for field in fields.filter(|field| is_health_field(&field.key)) {
                if self.searched.insert(field.node.span) {
                    self.check_characters(&field.node);
                }
            }
        }
    }

    pub fn config(&mut self, carrier: Carrier, place: &Node, entries: Vec<Entry>) {
        entries
            .iter()
            .for_each(|entry| self.check_scripts_in(entry));
        self.paste.configs.push(Config {
            carrier,
            span: place.span,
            line: place.line,
            entries,
        });
    }
}

fn refine(known: Carrier, suggested: Carrier) -> Carrier {
    if known == Carrier::Fragment {
        suggested
    } else {
        known
    }
}

fn carrier_with_key(key: &str) -> Carrier {
    match key {
        "configs" | "cm" | "config" => Carrier::HelmValues,
        "extraConfig" | "resourceHealthChecks" => Carrier::Operator,
        "patches" | "patchesStrategicMerge" | "patchesJson6902" | "configMapGenerator" => {
            Carrier::Kustomize
        }
        _ => Carrier::Fragment,
    }
}

/// An item of `resourceHealthChecks`, under the key that the operator writes for it.
fn operator_check(item: &Node) -> Option<Entry> {
    let (kind, check) = (item.get("kind")?, item.get("check")?);
    let key = match text_at(item, &["group"]) {
        "" => format!("{BLOCK_KEY}.health.{}", kind.as_str()?),
        group => format!("{BLOCK_KEY}.health.{group}_{}", kind.as_str()?),
    };
    Some(entry(key.into(), item.get("group").unwrap_or(kind), check))
}

/// A JSON patch that sets one key, or a `key=value` literal of a ConfigMap generator.
fn patch_operation(item: &Node) -> Option<Entry> {
    if let Some((key, value)) = item
        .as_str()
        .filter(|text| is_setting(text))
        .and_then(|text| text.split_once('='))
    {
        let start = (item.span.start + key.len() as u32).min(item.span.end);
        let unquoted = value
            .strip_prefix('"')
            .and_then(|value| value.strip_suffix('"'));
        let mut node = Node {
            value: Value::String(unquoted.unwrap_or(value).into()),
            ..item.clone()
        };
        node.span.start = start;
        return (!key.contains([':', ' ', '\n'])).then(|| entry(key.into(), item, &node));
    }
    let path = item.get("path")?;
    let (_, key) = path
        .as_str()?
        .rsplit_once('/')
        .filter(|(_, key)| is_setting(key))?;
    Some(entry(
        key.replace("~1", "/").replace("~0", "~").into(),
        path,
        item.get("value")?,
    ))
}

pub(super) fn entry(key: Arc<str>, key_place: &Node, value: &Node) -> Entry {
    Entry {
        key,
        key_span: key_place.span,
        key_line: key_place.line,
        node: value.clone(),
    }
}
