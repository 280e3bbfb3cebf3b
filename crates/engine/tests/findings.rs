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

#[test]
fn the_manual_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/findings.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, manual()).unwrap();
    }
    assert!(
        fs::read_to_string(&path).unwrap().replace("\r\n", "\n") == manual(),
        "docs/findings.md is stale. Run `UPDATE_DOCS=1 cargo test -p healthtrace-engine --test findings`."
    );
}

fn manual() -> String {
    let mut page = String::from(
        "<!-- Generated from crates/engine/src/findings by \
         `UPDATE_DOCS=1 cargo test -p healthtrace-engine --test findings`. -->\n\n\
         # Findings\n\n\
         A finding has a stable code, a severity (`error`, `warning` or `info`), the lines \
         concerned and a hint. One about a script or a key is given once, with the first resource \
         that it affects.\n\n",
    );
    let links: Vec<_> = RULES
        .iter()
        .map(|rule| format!("[{0}](#{0})", rule.code))
        .collect();
    page += &(links.join(" · ") + "\n");
    for rule in RULES {
        let severity = format!("{:?}", rule.severity).to_lowercase();
        page += &format!(
            "\n## {}\n\nUsual severity: {severity}. {}\n",
            rule.code, rule.explanation
        );
        let Example {
            input,
            script,
            config,
        } = rule.example;
        let is_filler = input == Example::WIDGET.input && rule.example != Example::WIDGET;
        let input = if is_filler { "" } else { input };
        for (language, text) in [("lua", script), ("yaml", config), ("text", input)] {
            let is_yaml = text.starts_with("apiVersion");
            let language = if is_yaml { "yaml" } else { language };
            if !text.is_empty() {
                page += &format!("\n```{language}\n{}\n```\n", text.trim_end());
            }
        }
    }
    page
}
