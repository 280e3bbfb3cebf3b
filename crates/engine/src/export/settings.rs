//! The forms that end up in argocd-cm.

use healthtrace_report::{Export, ExportForm, Json, Source};

use super::Entry;
use crate::patch::{to_node, write};

const BLOCK_KEY: &str = "resource.customizations";
/// Kubernetes' limit for a ConfigMap's keys.
const KEY_BYTES: usize = 253;

pub fn export(entry: Entry, form: ExportForm) -> Export {
    let subject = split_subject(entry.key);
    let mut settings = match &subject {
        Some(subject) => split_keys(&entry, subject),
        None => block(&entry),
    };
    let name = |name: &str| map([("name", name.into())]);
    let (file, advice, document) = match form {
        ExportForm::Helm => (
            "values.yaml",
            "Merge this into your values for the argo-cd chart.",
            map([("configs", map([("cm", Json::Map(settings))]))]),
        ),
        ExportForm::Operator => {
            // The operator writes each of `resourceHealthChecks` as a split key, and has no field
            // for useOpenLibs. `extraConfig` takes the rest as it is.
            let mut spec = Vec::new();
            if subject.is_some() {
                settings.pop();
                let checks = Json::List(vec![operator_check(&entry)]);
                spec.push(("resourceHealthChecks".to_owned(), checks));
            }
            if !settings.is_empty() {
                spec.push(("extraConfig".to_owned(), Json::Map(settings)));
            }
            let document = map([
                ("apiVersion", "argoproj.io/v1beta1".into()),
                ("kind", "ArgoCD".into()),
                ("metadata", name("argocd")),
                ("spec", Json::Map(spec)),
            ]);
            let advice = "Merge this into your ArgoCD resource, keeping the checks that it has.";
            ("argocd.yaml", advice, document)
        }
        _ => (
            "argocd-cm.yaml",
            "Merge this into your argocd-cm. Applied alone, it can remove your other settings.",
            map([
                ("apiVersion", "v1".into()),
                ("kind", "ConfigMap".into()),
                ("metadata", name("argocd-cm")),
                ("data", Json::Map(settings)),
            ]),
        ),
    };

    let mut remarks = Vec::new();
    if subject.is_none() {
        remarks.push(format!(
            "This key cannot be part of a ConfigMap's key, so the entry is in the `{BLOCK_KEY}` \
             block. There is only one such block: if you have it already, add the entry to it."
        ));
    }
    if entry.needs_open_libs && !entry.has_open_libs {
        let remark = "The script needs open libraries, so the export turns on useOpenLibs.";
        remarks.push(remark.to_owned());
    }
    let text = format!("# {advice}\n{}", write::yaml(&to_node(&document)));
    Export {
        files: vec![Source::new(file, text)],
        remarks,
    }
}

/// `group_Kind`, if Kubernetes accepts that in a key and Argo CD reads `key` back from it.
fn split_subject(key: &str) -> Option<String> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b".-/".contains(&byte);
    let fits = key.bytes().all(is_allowed)
        && key.split('/').count() <= 2
        && !key.split('/').any(str::is_empty)
        && key != "all"
        && BLOCK_KEY.len() + ".useOpenLibs.".len() + key.len() <= KEY_BYTES;
    fits.then(|| key.replace('/', "_"))
}

/// The script comes last.
fn split_keys(entry: &Entry, subject: &str) -> Vec<(String, Json)> {
    let mut settings = Vec::new();
    if entry.needs_open_libs {
        settings.push((format!("{BLOCK_KEY}.useOpenLibs.{subject}"), "true".into()));
    }
    settings.push((format!("{BLOCK_KEY}.health.{subject}"), entry.source.into()));
    settings
}

fn block(entry: &Entry) -> Vec<(String, Json)> {
    let mut fields = Vec::new();
    if entry.needs_open_libs {
        fields.push(("health.lua.useOpenLibs".to_owned(), Json::Bool(true)));
    }
    fields.push(("health.lua".to_owned(), entry.source.into()));
    let block = write::yaml(&to_node(&map([(entry.key, Json::Map(fields))])));
    vec![(BLOCK_KEY.to_owned(), Json::String(block))]
}

fn operator_check(entry: &Entry) -> Json {
    let check = ("check", entry.source.into());
    match entry.key.split_once('/') {
        Some((group, kind)) => map([("group", group.into()), ("kind", kind.into()), check]),
        None => map([("kind", entry.key.into()), check]),
    }
}

fn map<const N: usize>(entries: [(&str, Json); N]) -> Json {
    let mut owned = Vec::new();
    for (key, value) in entries {
        owned.push((key.to_owned(), value));
    }
    Json::Map(owned)
}
