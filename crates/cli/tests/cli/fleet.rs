//! `healthtrace check` on many resources.

use healthtrace_report::{Outcome, Status};

use crate::{Folder, saying};

/// The status is the one that the resource asks for.
pub const ECHO: &str = "return {status = obj.spec.want, message = obj.spec.say}";

pub fn widgets(specs: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let widget = |(index, spec): (usize, &str)| {
        let head = "apiVersion: example.com/v1\nkind: Widget";
        format!("---\n{head}\nmetadata: {{name: w{index}, namespace: shop}}\nspec: {{{spec}}}\n")
    };
    let specs = specs.into_iter().enumerate();
    specs
        .map(|(index, spec)| widget((index, spec.as_ref())))
        .collect()
}

fn mixed() -> Folder {
    let specs = [
        "want: Healthy",
        "want: Progressing, say: \"Two\\nlines \\e[2J\"",
        "want: Degraded, say: First",
        "want: Suspended",
        "want: Degraded, say: Second",
        "want: Healthy",
    ];
    let others = "---\napiVersion: v1\nkind: Secret\nmetadata: {name: token}\n\
        ---\napiVersion: cert-manager.io/v1\nkind: Certificate\nmetadata: {name: tls}\n";
    let config = crate::config_map("resource.customizations.health.example.com_Widget", ECHO);
    Folder::new()
        .with("all.yaml", widgets(specs) + others)
        .with("cm.yaml", config)
}

#[test]
fn many_resources_give_a_table_with_the_worst_first() {
    let ran = mixed().run("check all.yaml --config cm.yaml");
    assert_eq!(ran.exit, 0);
    insta::assert_snapshot!(ran.stdout);
}

#[test]
fn paths_come_in_the_order_of_the_input_before_the_table() {
    let ran = mixed().run("check all.yaml --config cm.yaml --paths --fail-on Degraded");
    let at = |text: &str| ran.stdout.find(text).unwrap();
    let headings: Vec<_> = (0..6)
        .map(|it| at(&format!("Widget shop/w{it}  all.yaml:")))
        .collect();
    assert!(headings.is_sorted() && headings[5] < at("STATUS"));
    assert_eq!(ran.stdout.matches("  Path  ").count(), 6);
    assert_eq!(ran.exit, 1);
}

#[test]
fn the_order_is_kept_and_no_state_passes_between_resources() {
    let leaky = format!(
        "local seen = tostring(leak) .. tostring(table.leak)\n\
         leak, table.leak = 1, 1\n\
         for i = 1, obj.spec.n % 7 * 100 do end\n{}",
        saying("obj.spec.n .. seen")
    );
    let ran = Folder::new()
        .with("all.yaml", widgets((0..300).map(|n| format!("'n': {n}"))))
        .with("leaky.lua", leaky)
        .run("check all.yaml --script leaky.lua --format json");
    assert_eq!(
        ran.messages(),
        Vec::from_iter((0..300).map(|n| format!("{n}nilnil")))
    );
    assert!(ran.report().resources.iter().all(|it| !it.path.is_empty()));
}

#[test]
fn after_runaway_scripts_the_rest_get_less_time() {
    // A huge rep is stopped at once, which keeps this test quick.
    let script = format!(
        "if obj.spec.huge then ('x'):rep(1e12) end\nfor i = 1, obj.spec.turns do end\n{}",
        saying("'done'")
    );
    let (huge, long, short) = ("huge: true", "turns: 50000", "turns: 10");
    let specs = [
        &[huge, long][..],
        &[huge; 9],
        &["turns: 1.0e+15"; 200],
        &[long, short],
    ];
    let ran = Folder::new()
        .with("all.yaml", widgets(specs.concat()))
        .with("runaway.lua", script)
        .run("check all.yaml --script runaway.lua --open-libs --format json");
    let (resources, messages) = (ran.report().resources, ran.messages());
    assert!(messages[0].contains("memory limit"), "{}", messages[0]);
    assert_eq!([&messages[1], &messages[212]], ["done", "done"]);
    for cut_off in &resources[11..212] {
        assert_eq!(
            (cut_off.outcome, cut_off.status),
            (Outcome::Error, Some(Status::Unknown))
        );
        let message = cut_off.message.as_ref().unwrap();
        assert!(
            message.starts_with("No verdict") && message.contains("time limit"),
            "{message}"
        );
    }
    assert!(ran.has_finding("limit") && ran.exit == 1);
}

#[cfg(unix)]
#[test]
fn what_cannot_be_read_is_reported_and_the_rest_is_checked() {
    use std::os::unix::fs::symlink;

    let folder = Folder::new()
        .with("in/a.yaml", crate::WIDGET)
        .with("in/binary.yaml", b"\x1f\x8b\x08\0\0\0\0\0")
        .with("in/z/z.yaml", crate::WIDGET);
    for (target, link) in [
        ("..", "z/up"),
        ("self.yaml", "self.yaml"),
        ("gone", "dangling.yaml"),
    ] {
        symlink(target, folder.0.path().join("in").join(link)).unwrap();
    }
    let ran = folder.run("check absent.yaml in --script health.lua --format json");
    assert_eq!((ran.exit, ran.messages().len()), (2, 2));
    let findings = ran.report().findings;
    for name in [
        "absent.yaml",
        "in/binary.yaml",
        "in/z/up",
        "in/self.yaml",
        "in/dangling.yaml",
    ] {
        assert!(
            findings.iter().any(|it| it.message.contains(name)),
            "{name}"
        );
    }
}
