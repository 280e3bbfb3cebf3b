use std::fs;
use std::path::Path;

use healthtrace_engine::findings::{Example, RULES};
use healthtrace_engine::{NoCatalog, check};
use healthtrace_report::{Request, Source};

#[test]
fn every_module_is_registered_under_its_own_name() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/findings");
    let mut modules: Vec<String> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .map(|path| {
            path.file_stem()
                .unwrap()
                .to_string_lossy()
                .replace('_', "-")
        })
        .filter(|name| name != "mod")
        .collect();
    modules.sort();
    let codes: Vec<&str> = RULES.iter().map(|rule| rule.code).collect();
    assert_eq!(codes, modules);
}

#[test]
fn every_example_raises_its_finding() {
    for rule in RULES.iter().filter(|rule| rule.example != Example::NONE) {
        let source = |text: &str| (!text.is_empty()).then(|| Source::new("example", text));
        let request = Request {
            inputs: Vec::from_iter(source(rule.example.input)),
            script: source(rule.example.script),
            config: source(rule.example.config),
            ..Request::default()
        };
        let findings = check(&request, &NoCatalog).findings;
        let is_raised = findings.iter().any(|finding| finding.code == rule.code);
        assert!(is_raised, "{} is not among {findings:#?}", rule.code);
    }
}
