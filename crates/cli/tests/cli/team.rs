//! `healthtrace test` on a team's own rules.

use crate::{Folder, SCRIPT, WIDGET, config_map, indented, saying};

const DEGRADED: &str = "\
- inputPath: failed.yaml
  healthStatus: {status: Degraded, message: Secret does not exist}
";
const WAITING: &str = "\
- inputPath: new.yaml
  healthStatus: {status: Progressing, message: Waiting}
";
const KEY: &str = "resource.customizations.health.example.com_Widget";

/// Tests with no script beside them.
fn suite(home: &str, cases: &[&str]) -> Folder {
    let (new, _) = WIDGET.split_once("status:").unwrap();
    let tests = format!("tests:\n{}", cases.concat());
    Folder::new()
        .with(&format!("{home}/health_test.yaml"), tests)
        .with(&format!("{home}/failed.yaml"), WIDGET)
        .with(&format!("{home}/new.yaml"), new)
}

#[test]
fn scripts_come_from_every_form_of_configuration_and_are_covered_at_its_lines() {
    let script = |columns| indented(SCRIPT, columns);
    let block = "resource.customizations: |\n    example.com/*:\n      health.lua: |";
    let operator = "apiVersion: argoproj.io/v1beta1\nkind: ArgoCD\nmetadata: {name: argocd}\nspec:\n  \
        resourceHealthChecks:\n  - group: example.com\n    kind: Widget\n    check: |";
    let terraform = "resource \"kubernetes_config_map\" \"cm\" {\n  data = {";
    for config in [
        config_map(KEY, SCRIPT),
        config_map(KEY, SCRIPT).replace('\n', "\r\n"),
        format!("data:\n  {block}\n{}", script(8)),
        format!("configs:\n  cm:\n    {KEY}: |\n{}", script(6)),
        format!("{operator}\n{}", script(6)),
        format!(
            "{terraform}\n    \"{KEY}\" = <<-EOT\n{}    EOT\n  }}\n}}\n",
            script(6)
        ),
    ] {
        let line = 1 + config.lines().position(|it| it.contains("elseif")).unwrap();
        for home in ["t", "t/example.com/Widget"] {
            let folder = suite(home, &[DEGRADED, WAITING]).with("cm", &config);
            let ran = folder.run("test t --config cm --coverage");
            assert_eq!(ran.ending(), (0, "2 passed, 0 failed"), "{}", ran.stdout);
            ran.assert_says(&format!("never true     c.type == \"Ready\"  cm:{line}\n"));
        }
    }
}

#[test]
fn the_configuration_wins_over_a_file_and_keeps_its_libraries_closed() {
    let glob = "data:\n  resource.customizations: |\n    '*/Widget':\n      health.lua: |\n";
    let folder = suite("t", &[DEGRADED])
        .with("t/health.lua", saying("'beside'"))
        .with("glob.yaml", format!("{glob}{}", indented(SCRIPT, 8)))
        .with("other.yaml", config_map(&KEY.replace("Wi", "Ga"), SCRIPT))
        .with(
            "libs.yaml",
            config_map(KEY, &format!("string.len('')\n{SCRIPT}")),
        );
    assert_eq!(folder.run("test t --config glob.yaml").exit, 0);
    folder
        .run("test t --config other.yaml")
        .assert_says("Healthy  beside");
    let ran = folder.run("test t --config libs.yaml");
    assert_eq!(ran.ending(), (1, "0 passed, 1 failed"));
    ran.assert_says("needs-open-libs");
}

#[test]
fn a_configuration_that_argo_cd_rejects_runs_no_test() {
    let rejected = config_map("resource.customizations.helth.example.com_Widget", SCRIPT);
    let folder = suite("t", &[DEGRADED]).with("cm.yaml", rejected);
    for (config, cause) in [
        ("cm.yaml", "helth"),
        ("absent.yaml", "Cannot read absent.yaml"),
    ] {
        let ran = folder.run(&format!("test t --config {config} --junit junit.xml"));
        assert_eq!(ran.ending(), (2, "0 passed, 0 failed"));
        ran.assert_says(cause);
        assert!(folder.read("junit.xml").contains("errors=\"1\""));
    }
}

#[test]
fn coverage_lists_what_was_not_seen_and_can_fail_the_run() {
    let folder = suite("t", &[DEGRADED]).with("t/health.lua", SCRIPT).with(
        "t/untested/health.lua",
        "if obj.spec then\n  return {}\nend\n",
    );
    // Of 8 branches, the test takes line 2 false, line 6 both ways and line 10 false.
    let ran = folder.run("test t --min-coverage 50.1 --lcov out/lcov.info");
    assert_eq!(ran.ending(), (1, "1 passed, 0 failed"));
    insta::assert_snapshot!(ran.stdout + &folder.read("out/lcov.info"));
    assert_eq!(folder.run("test t --min-coverage 50").exit, 0);
    assert_eq!(folder.run("test t --min-coverage 101").exit, 2);
    assert_eq!(folder.run("test t").stdout, "1 passed, 0 failed\n");
}

#[test]
fn a_script_counts_once_however_it_is_reached() {
    let home = "t/example.com/Widget";
    let folder = suite(home, &[DEGRADED, WAITING]).with(&format!("{home}/health.lua"), SCRIPT);
    let ran = folder.run(&format!("test ./t {home}/health_test.yaml --coverage"));
    ran.assert_says("Coverage: 83.3%, 5 of 6 branches in 1 script\n");

    let shared = config_map(KEY, SCRIPT).replacen(": |", ": &shared |", 1);
    let config = format!("{shared}  {}: *shared\n", KEY.replace("Wi", "Ga"));
    let ran = (suite("t", &[DEGRADED, WAITING]).with("cm.yaml", config))
        .run("test t --config cm.yaml --coverage");
    ran.assert_says("5 of 6 branches in 1 script\n");
}

#[test]
fn a_filter_chooses_tests_and_must_match_one() {
    let wrong = WAITING.replace("Waiting", "Wrong");
    let folder = suite("t", &[DEGRADED, &wrong]).with("t/health.lua", SCRIPT);
    let ending = |filter: &str| folder.run(&format!("test t --filter {filter}"));
    assert_eq!(ending("FAILED").ending(), (0, "1 passed, 0 failed"));
    assert_eq!(ending("t/").ending(), (1, "1 passed, 1 failed"));
    assert_eq!(ending("nothing").ending(), (2, "0 passed, 0 failed"));
    ending("nothing").assert_says("matches none of the 2 tests");
}

#[test]
fn junit_keeps_any_text_as_text() {
    let passing = "- {inputPath: new.yaml, healthStatus: {status: Healthy, message: ok}}\n";
    let failing = "- {inputPath: 'a&<\"b.yaml', healthStatus: {status: Healthy}}\n";
    let message = r#"obj.status and "]]></failure>&\"\0\27[31m\n\239\191\191é" or "ok""#;
    let folder = suite("t", &[passing, failing])
        .with("t/a&<\"b.yaml", WIDGET)
        .with("t/health.lua", saying(message))
        .with("t/z/health_test.yaml", "tests: 3");
    assert_eq!(folder.run("test t --junit junit.xml").exit, 2);

    let xml = folder.read("junit.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let totals = ["tests", "failures", "errors"].map(|it| document.root_element().attribute(it));
    assert_eq!(totals, ["3", "1", "1"].map(Some));
    let mut elements = document.descendants();
    let failure = elements.find(|it| it.has_tag_name("failure")).unwrap();
    assert_eq!(
        failure.parent().unwrap().attribute("name"),
        Some("a&<\"b.yaml")
    );
    let shown = "]]></failure>&\"\\u{0}\\u{1b}[31m\n\\u{ffff}é";
    let expected = format!("Expected Healthy \"\", got Healthy \"{shown}\"");
    assert_eq!(failure.attribute("message"), Some(&*expected));
    assert!(failure.text().unwrap().contains("Path"));
}

#[test]
fn a_result_file_that_cannot_be_written_is_an_error() {
    let folder = suite("t", &[DEGRADED]).with("t/health.lua", SCRIPT);
    for flag in ["junit", "lcov"] {
        let ran = folder.run(&format!("test t --{flag} widget.yaml/out"));
        assert_eq!(ran.ending(), (2, "1 passed, 0 failed"));
        ran.assert_says("Cannot write widget.yaml/out");
    }
}

#[test]
fn scripts_see_the_given_time() {
    let case = "- {inputPath: new.yaml, healthStatus: {status: Healthy, message: '60'}}\n";
    let folder = suite("t", &[case]).with("t/health.lua", saying("tostring(os.time())"));
    assert_eq!(folder.run("test t --now 1970-01-01T00:01:00Z").exit, 0);
}

#[test]
fn a_script_that_would_never_reach_the_cluster_does_not_pass() {
    let in_params = format!("configs:\n  params:\n    {KEY}: |\n{}", indented(SCRIPT, 6));
    let under = |from, to| config_map(&KEY.replace(from, to), SCRIPT);
    for (config, exit, code) in [
        (under("customizations", "customization"), 1, "key-mismatch"),
        (under("Widget", "widget"), 1, "key-mismatch"),
        (under("example", "exmaple"), 1, "key-mismatch"),
        (under("_", "/"), 2, "invalid-key"),
        (in_params, 2, "misplaced-setting"),
    ] {
        // The same script lies beside the tests, as an exported folder has it.
        let folder = suite("t", &[DEGRADED]).with("t/health.lua", SCRIPT);
        let ran = folder.with("cm", &config).run("test t --config cm");
        assert_eq!(ran.exit, exit, "{config}");
        ran.assert_says(code);
    }
}
