//! `check --what-if` and `minimize`.

use serde_json::{Value, json};

use crate::{Folder, WIDGET};

#[test]
fn json_holds_a_patch_for_each_status() {
    let ran = Folder::new().run("check widget.yaml --script health.lua --what-if --format json");
    let report: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!(
        report["resources"][0]["what_if"][0],
        json!({
            "status": "Healthy",
            "message": "Waiting",
            "description": "status.conditions[1].status \"False\" → \"True\"",
            "patch": [{"op": "replace", "path": "/status/conditions/1/status", "value": "True"}],
        })
    );
}

#[test]
fn text_says_what_was_found_and_what_was_not() {
    let script = "if obj.kind == 'Other' then return {status = 'Missing'} end
        return {status = obj.status.ready and 'Healthy' or 'Degraded', message = 'so'}";
    let folder = Folder::new().with("other.lua", script);
    let ran = folder.run("check widget.yaml --script other.lua --what-if");
    let wanted = "  What if   add status.ready: true
              gives ● Healthy  so
            The search found no way to Missing. One may still exist.
";
    assert!(ran.stdout.contains(wanted), "{}", ran.stdout);
}

#[test]
fn minimize_prints_yaml_and_warns_beside_it() {
    let folder = Folder::new().with("two.yaml", format!("{WIDGET}---\n{WIDGET}"));
    let ran = folder.run("minimize two.yaml --script health.lua");
    assert_eq!(ran.exit, 0);
    assert!(!ran.stdout.contains("shop"), "{}", ran.stdout);
    let warning = "before posting: status.conditions[1].message. (resource 2)";
    assert!(ran.stderr.contains(warning), "{}", ran.stderr);

    let folder = folder.with("least.yaml", ran.stdout);
    let again = folder.run("check least.yaml --script health.lua --format json");
    assert_eq!(again.messages(), ["Secret does not exist"; 2]);
}

#[test]
fn minimize_refuses_what_has_no_verdict() {
    let certificate = "apiVersion: cert-manager.io/v1\nkind: Certificate\n";
    let folder = Folder::new().with("tls.yaml", certificate);
    for (input, cause) in [
        ("tls.yaml", "is not loaded"),
        ("absent.yaml", "absent.yaml"),
    ] {
        let ran = folder.run(&format!("minimize {input}"));
        assert_eq!((ran.exit, ran.stdout.as_str()), (2, ""));
        assert!(ran.stderr.contains(cause), "{}", ran.stderr);
    }
}
