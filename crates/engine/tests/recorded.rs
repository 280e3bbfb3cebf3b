//! Every case in `tests/cases`, against what Argo CD answered. `CASE=lua/` runs only the ids that
//! start so. Whole pastes are another test's business.

#[path = "../../../tests/support/argocd.rs"]
mod argocd;

use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, fs, panic};

use healthtrace_engine::{Catalog, MemoryCatalog, NoCatalog, bundled_keys, check};
use healthtrace_report::{Report, Request, Severity, Source, StepKind};
use serde::Deserialize;
use serde_json::{Map, Value, json};

const DEFAULT_RESOURCE: &str =
    "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: demo\n";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Case {
    id: String,
    paste: Option<String>,
    resource: Option<String>,
    script: Option<String>,
    open_libs: bool,
    config: Option<String>,
    needs_catalog: bool,
    expect: Map<String, Value>,
}

#[test]
fn cases_agree_with_argo_cd() {
    assert_all_agree(false, &NoCatalog);
}

#[test]
fn cases_of_bundled_scripts_agree_with_argo_cd() {
    let Some(path) = argocd::argocd_or_skip("the recorded cases of bundled scripts") else {
        return;
    };
    let argocd = healthtrace_catalog::Catalog::open(&path).unwrap();
    let script = |key: &String| (key.clone(), argocd.script(key).unwrap());
    let catalog = MemoryCatalog {
        scripts: argocd.keys().iter().map(script).collect(),
        ..MemoryCatalog::default()
    };
    assert_all_agree(true, &catalog);
}

#[test]
fn the_list_of_bundled_scripts_is_current() {
    let Some(path) = argocd::argocd_or_skip("checking the list of bundled scripts") else {
        return;
    };
    let argocd = healthtrace_catalog::Catalog::open(&path).unwrap();
    if env::var_os("UPDATE_BUNDLED_KEYS").is_some() {
        let list = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/bundled_keys.txt");
        fs::write(list, argocd.keys().join("\n") + "\n").unwrap();
    }
    assert!(
        bundled_keys().eq(argocd.keys()),
        "src/bundled_keys.txt differs from {}. If that is the reference version, run this test \
         with UPDATE_BUNDLED_KEYS=1, then again without.",
        path.display()
    );
}

fn assert_all_agree(needs_catalog: bool, catalog: &dyn Catalog) {
    let mut cases = all_cases();
    cases.retain(|case| case.paste.is_none() && case.needs_catalog == needs_catalog);
    assert!(!cases.is_empty());
    let prefix = env::var("CASE").unwrap_or_default();
    cases.retain(|case| case.id.starts_with(&prefix));

    let difference = |case: &Case| {
        let run = panic::AssertUnwindSafe(|| check(&request(case), catalog));
        let outcome = panic::catch_unwind(run).map_err(|_| "panicked".to_owned());
        let difference = outcome.and_then(|report| compare(&case.expect, &report));
        Some(format!("{}: {}", case.id, difference.err()?))
    };
    let failures: Vec<String> = cases.iter().filter_map(difference).collect();
    let (failed, all) = (failures.len(), cases.len());
    assert!(
        failures.is_empty(),
        "{failed} of {all} differ:\n{}",
        failures.join("\n")
    );
}

fn all_cases() -> Vec<Case> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases");
    let mut cases: Vec<Case> = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path
            .extension()
            .is_some_and(|extension| extension == "jsonl")
        {
            let text = fs::read_to_string(path).unwrap();
            let lines = text.lines().filter(|line| !line.trim().is_empty());
            cases.extend(lines.map(|line| serde_json::from_str::<Case>(line).unwrap()));
        }
    }
    cases.sort_by(|a, b| a.id.cmp(&b.id));
    cases
}

fn request(case: &Case) -> Request {
    let resource = case.resource.as_deref().unwrap_or(DEFAULT_RESOURCE);
    let source = |name, text: &Option<String>| text.as_ref().map(|text| Source::new(name, text));
    // The cases were recorded against a real clock, and ask only that it be past their dates.
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap();
    Request {
        inputs: vec![Source::new("resource.yaml", resource)],
        script: source("health.lua", &case.script),
        open_libs: case.open_libs,
        config: source("argocd-cm.yaml", &case.config),
        now: now.as_secs() as i64,
        ..Request::default()
    }
}

fn compare(expect: &Map<String, Value>, report: &Report) -> Result<(), String> {
    if expect.get("outcome").ok_or("it has not been recorded")? == "rejected" {
        let mut findings = report.findings.iter();
        return match findings.any(|finding| finding.severity == Severity::Error) {
            true => Ok(()),
            false => Err(format!(
                "no error finding, but Argo CD says {}",
                expect["argocd"]
            )),
        };
    }
    let [resource] = &report.resources[..] else {
        let count = report.resources.len();
        return Err(format!("{count} resources, with {:?}", report.findings));
    };
    let conditions = resource
        .path
        .iter()
        .filter(|step| step.kind == StepKind::Condition);
    let seen = json!({
        "outcome": resource.outcome,
        "status": resource.status,
        "message": resource.message,
        "conditions": conditions.map(|step| (step.line, step.result)).collect::<Vec<_>>(),
    });
    match expect
        .iter()
        .find(|(field, wanted)| seen[field] != **wanted)
    {
        Some((field, wanted)) => Err(format!("{field} is {}, wanted {wanted}", seen[field])),
        None => Ok(()),
    }
}
