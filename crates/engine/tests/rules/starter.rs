use std::path::Path;
use std::{env, fs};

use healthtrace_engine::patch::write::quoted;
use healthtrace_engine::{NoCatalog, export, starter};
use healthtrace_report::Status::{self, *};
use healthtrace_report::{ExportOptions, Starter};
use serde_json::{Value, json};

use crate::{request, row, sound_starter, table, verdict, widget};

fn shapes() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("shapes.yaml").split("---\n").map(|resource| {
        let (_, rest) = resource.split_once("metadata: {name: ").unwrap();
        (rest.split([',', '}']).next().unwrap(), resource)
    })
}

fn written(resource: &str) -> Starter {
    starter(&request(resource, None), &NoCatalog, 0).unwrap()
}

fn sound(resource: &str) -> String {
    sound_starter(resource).unwrap_or_else(|fault| panic!("{fault}"))
}

/// What a maintainer would want of each shape's rule.
#[rustfmt::skip]
const WANTED: &[(&str, &[(&str, Status)])] = &[
    ("issuing", &[("As given", Progressing), ("Issuing False", Degraded), ("Settled", Healthy), ("No status", Progressing)]),
    ("suspendable", &[("As given", Healthy), ("spec.suspend true", Suspended), ("FetchFailed True", Degraded), ("Stale generation", Progressing), ("Ready Unknown", Progressing), ("Stalled True (added)", Degraded), ("Reconciling True (added)", Progressing)]),
    ("nested", &[("As given", Degraded), ("Conditions reordered", Degraded), ("addons[1]: Installed True", Healthy), ("addons[1]: Installed Unknown", Progressing)]),
    ("only-nested", &[("As given", Healthy), ("parents[0]: Conflicted True", Degraded), ("parents[0]: Accepted False", Degraded), ("parents[0]: no conditions", Progressing), ("Stale generation", Progressing)]),
    ("deep", &[("As given", Healthy), ("topology.regions[0].zones[0].report: Reachable False", Degraded), ("phase Failed", Degraded), ("No phase", Progressing)]),
    ("phase", &[("As given", Healthy), ("phase Failed", Degraded), ("Empty status", Progressing)]),
    ("task", &[("As given", Progressing), ("runState.state SUCCEEDED", Healthy), ("runState.state FAILED", Degraded)]),
    ("rollout", &[("As given", Healthy), ("Progressing False", Degraded), ("Progressing True, reason Other", Progressing), ("Stale generation", Progressing), ("spec.paused true", Suspended)]),
    ("negative", &[("As given", Healthy), ("Progressing True", Progressing), ("Degraded True", Degraded), ("Available False", Degraded)]),
    ("managed", &[("As given", Progressing), ("Synced False", Degraded), ("Ready True", Healthy)]),
    ("replicas", &[("As given", Healthy), ("readyReplicas 0", Progressing), ("Empty status", Progressing)]),
    ("flag", &[("As given", Progressing), ("readyToUse true", Healthy), ("No status", Progressing)]),
    ("no-status", &[("As given", Progressing), ("Ready True (added)", Healthy), ("Ready False (added)", Degraded)]),
];

#[test]
fn each_shape_gets_the_rule_that_its_conventions_call_for() {
    assert_eq!(shapes().count(), WANTED.len());
    for ((name, resource), (_, wanted)) in shapes().zip(WANTED) {
        let script = sound(resource);
        let table = table(resource, &script);
        for (label, status) in *wanted {
            let given = row(&table, label).resource.status;
            assert_eq!(given, Some(*status), "{name}, {label}\n{script}");
        }
        assert_eq!(table.unreached, [], "{name}\n{script}");
        assert_eq!(written(resource).guessed, name == "no-status", "{name}");
    }
}

/// Argo CD's verdicts for these are checked with the other recorded cases. This checks that they
/// are verdicts for today's rules, by way of today's argocd-cm export.
#[test]
fn the_recorded_cases_are_of_the_present_rules() {
    let mut cases = Vec::new();
    for ((name, resource), (_, wanted)) in shapes().zip(WANTED) {
        let script = written(resource).script;
        let table = table(resource, &script);
        let request = request(resource, Some(&script));
        let config = export(&request, &NoCatalog, &ExportOptions::default()).unwrap();
        for (label, _) in *wanted {
            let id = format!("starter/{name}/{label}");
            let (config, resource) = (&config.files[0].text, &row(&table, label).yaml);
            cases.push(json!({"id": id, "config": config, "resource": resource}));
        }
    }
    cases.extend(crate::export::cases_to_record());

    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases/starter.jsonl");
    if env::var_os("UPDATE_STARTER_CASES").is_some() {
        let lines = cases.iter().map(|case| format!("{case}\n"));
        fs::write(&file, lines.collect::<String>()).unwrap();
    }
    let without_expectation = |line: &str| {
        let mut case: Value = serde_json::from_str(line).unwrap();
        case.as_object_mut().unwrap().remove("expect");
        case
    };
    let recorded = fs::read_to_string(file).unwrap();
    assert!(
        recorded.lines().map(without_expectation).eq(cases),
        "tests/cases/starter.jsonl is stale. Run this test with UPDATE_STARTER_CASES=1, then \
         `cargo xtask record tests/cases/starter.jsonl`."
    );
}

#[test]
fn a_failed_part_outranks_ready_and_gives_its_message() {
    let (_, resource) = shapes().find(|(name, _)| *name == "nested").unwrap();
    let given = verdict(&request(resource, Some(&sound(resource))));
    assert_eq!(given, (Degraded, "Chart not found".to_owned()));
}

#[test]
fn parts_are_found_however_deep_or_scattered() {
    let failed = "{conditions: [{type: Installed, status: 'False', message: Broken}]}";
    let deep = format!("{}{failed}{}", "[{a: ".repeat(150), "}]".repeat(150));
    let scattered = ["a", "b", "c", "d", "e"].map(|name| format!("{name}: {failed}"));
    let mixed = format!("[text, 3, {failed}]");
    for parts in [deep, format!("{{{}}}", scattered.join(", ")), mixed] {
        let ready = "conditions: [{type: Ready, status: 'True'}]";
        let resource = widget(&format!("status:\n  {ready}\n  parts: {parts}"));
        let given = verdict(&request(&resource, Some(&sound(&resource))));
        assert_eq!(given, (Degraded, "Broken".to_owned()));
    }
}

#[test]
fn names_and_values_stay_data() {
    let names = [
        "\"..crash()..\"",
        "]]",
        "a\ncrash()",
        "a\rcrash()",
        "\\",
        "é\u{0}1",
        "end",
        "{{ x }}",
    ];
    for name in names {
        let [key, failed] = [name.to_owned(), format!("{name} Failed")].map(|text| quoted(&text));
        let statuses = [
            (
                format!("{{conditions: [{{type: {key}, status: 'True'}}]}}"),
                Healthy,
            ),
            (
                format!("{{conditions: [{{type: {failed}, status: 'True'}}]}}"),
                Degraded,
            ),
            (
                format!("{{{key}: [{{conditions: [{{type: {failed}, status: 'True'}}]}}]}}"),
                Degraded,
            ),
            (format!("{{phase: {failed}}}"), Degraded),
        ];
        for (status, expected) in statuses {
            let resource = format!("apiVersion: example.com/v1\nkind: {key}\nstatus: {status}\n");
            let script = sound(&resource);
            assert!(
                script
                    .bytes()
                    .all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte))
            );
            assert_eq!(
                verdict(&request(&resource, Some(&script))).0,
                expected,
                "{script}"
            );
        }
    }
}

#[test]
fn odd_resources_get_sound_rules() {
    let odd = [
        ("status: Running", Healthy),
        ("status: 3\nspec: text", Progressing),
        ("status: [a]", Progressing),
        ("status: {}", Progressing),
        ("status: {conditions: none}", Progressing),
        ("status: {conditions: [Ready]}", Progressing),
        (
            "status: {conditions: [], observedGeneration: 2}",
            Progressing,
        ),
        (
            "status: {conditions: [{type: Ready, status: True}]}",
            Healthy,
        ),
        (
            "status: {conditions: [{status: 'True'}, null, {type: Ready, status: 'False', message: 7}]}",
            Degraded,
        ),
        (
            "status: {conditions: [{type: Failed, status: 'True', message: b}, {type: Failed, status: 'True', message: a}]}",
            Degraded,
        ),
        (
            "status: {conditions: [{type: Degraded, status: 'False'}]}",
            Healthy,
        ),
        ("status: {observedGeneration: 5f7c9, phase: Ready}", Healthy),
    ];
    for (rest, expected) in odd {
        let resource = widget(rest);
        let script = sound(&resource);
        assert_eq!(
            verdict(&request(&resource, Some(&script))).0,
            expected,
            "{rest}\n{script}"
        );
    }
}

#[test]
fn it_says_when_there_is_nothing_to_go_on() {
    for rest in ["", "status: {url: example.com}"] {
        let starter = written(&widget(rest));
        assert!(starter.guessed && starter.remarks[0].contains("nothing to go on"));
        assert!(starter.script.contains("-- A guess"));
    }
}

#[test]
fn it_says_what_it_passes_over_or_guesses() {
    let ready = "{type: Ready, status: 'True'}";
    for (status, named) in [
        (
            format!("conditions: [{ready}, {{type: Reconciled, status: 'False'}}]"),
            "\"Reconciled\"",
        ),
        (
            format!(
                "conditions: [{ready}], nodes: [{{conditions: [{{type: Drift, status: 'False'}}]}}]"
            ),
            "\"Drift\"",
        ),
        ("phase: Ready, health: red".into(), "status.health"),
    ] {
        let remarks = written(&widget(&format!("status: {{{status}}}"))).remarks;
        assert!(remarks.iter().any(|it| it.contains(named)), "{remarks:?}");
    }
    let plain = written(&widget(&format!("status: {{conditions: [{ready}]}}")));
    assert_eq!(plain.remarks, [""; 0]);
}
