//! Every private value here holds `SECRET`, and everything that must stay holds `KEPT`.

use healthtrace_engine::NoCatalog;
use healthtrace_engine::share::{redact, share};
use healthtrace_report::share::{Options, Shared, decode};
use healthtrace_report::{Request, Source};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SECRET: &str = r#"apiVersion: v1
data:
  password: SECRET1=
  quoted: "SECRET2 \" }"
kind: Secret
metadata:
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: |
      {"apiVersion":"v1","data":{"password":"SECRET3"},"kind":"Secret"}
  name: KEPT
stringData:
  key.pem: |
    -----BEGIN KEY-----
    SECRET4

    SECRET5
    -----END KEY-----
type: Opaque
"#;
const JSON: &str = r#"{"apiVersion":"v1","data":{"a":"}SECRET1","b":"SECRET2"},"kind":"Secret","metadata":{"annotations":{"kubectl.kubernetes.io/last-applied-configuration":"{\"spec\":\"SECRET3\"}\n"},"name":"KEPT"}}"#;
const CONFIG_MAP: &str =
    "apiVersion: v1\ndata:\n  a: KEPT\nkind: ConfigMap\nmetadata:\n  name: b\n";
const WIDGET: &str = "apiVersion: example.com/v1\nkind: Widget\nmetadata:\n  name: demo\n\
    spec:\n  host: private.example\nstatus:\n  phase: Healthy\n";

fn prefixed(prefix: &str, text: &str) -> String {
    text.lines().map(|it| format!("{prefix}{it}\n")).collect()
}

fn list(items: &[&str]) -> String {
    let item = |text: &&str| prefixed("  ", text).replacen(' ', "-", 1);
    let items: String = items.iter().map(item).collect();
    format!("apiVersion: v1\nitems:\n{items}kind: List\n")
}

/// Gives whether anything was removed on a guess.
#[track_caller]
fn assert_clean(text: &str) -> bool {
    let redacted = redact(text);
    let left = &redacted.text;
    assert!(!left.contains("SECRET"), "{text}\nbecame\n{left}");
    let kept = |text: &str| text.matches("KEPT").count();
    assert_eq!(kept(left), kept(text), "{text}\nbecame\n{left}");
    !redacted.guessed_lines.is_empty()
}

#[test]
fn values_are_replaced_where_they_stand() {
    let redacted = redact(SECRET);
    assert_eq!((redacted.values, redacted.annotations), (3, 1));
    assert_eq!(
        redacted.text,
        "apiVersion: v1\ndata:\n  password: cmVtb3ZlZA==\n  quoted: \"cmVtb3ZlZA==\"\n\
         kind: Secret\nmetadata:\n  annotations:\n    \
         kubectl.kubernetes.io/last-applied-configuration: |\n      removed\n  name: KEPT\n\
         stringData:\n  key.pem: |\n    removed\ntype: Opaque\n"
    );
    assert_eq!(redact(&redacted.text).text, redacted.text);
    let json: serde_json::Value = serde_json::from_str(&redact(JSON).text).unwrap();
    assert_eq!(json["data"]["a"], "cmVtb3ZlZA==");
}

#[test]
fn what_parses_needs_no_guess() {
    let pretty = serde_json::from_str::<serde_json::Value>(JSON).unwrap();
    for text in [
        JSON.into(),
        format!("{pretty:#}"),
        SECRET.replace('\n', "\r\n"),
        format!("{CONFIG_MAP}---\n{SECRET}---\n{CONFIG_MAP}"),
        list(&[CONFIG_MAP, SECRET, CONFIG_MAP]),
        format!("KEPT:\n\n```yaml\n{SECRET}```\n\nand KEPT\n\n```\n{CONFIG_MAP}```\n"),
        format!("KEPT wrote:\n\n{}\nKEPT\n", prefixed("> ", SECRET)),
        format!("$ kubectl get secret -o yaml\n{SECRET}$ echo KEPT\n"),
        format!("{WIDGET}manifest:\n{}", prefixed("  ", SECRET)),
        "kind: SecretList\nitems:\n- data: {a: SECRET}\n  metadata: {name: KEPT}\n".into(),
        "kind: Secret\napiVersion: v1\nx: &a SECRET\ndata:\n  a: *a\n".into(),
        "apiVersion: v1\nkind: Secret\nmetadata:\nname: a\ndata:\npassword: SECRET\n".into(),
    ] {
        assert!(!assert_clean(&text), "{text}");
    }
}

#[test]
fn what_does_not_parse_is_removed_on_a_guess() {
    for text in [
        SECRET.replace("  name:", "\tname: ["),
        prefixed("# ", SECRET),
        format!("{CONFIG_MAP}manifest: |\n{}", prefixed("  ", SECRET)),
        "data:\n  password: SECRET\n".into(),
        "kind: Secret\napiVersion: v1\ndata:\n  a: SECRET\ndata:\n  b: SECRET\n".into(),
        r#"KEPT msg="bad {\"data\":{\"a\":\"}SECRET\",\"b\":\"SECRET\"} KEPT" level=error"#.into(),
        "error: KEPT map[data:map[a:SECRET] kind:Secret]".into(),
        "resource \"kubernetes_secret\" \"KEPT\" {\n  data = {\n    a = \"SECRET\"\n  }\n}".into(),
    ] {
        assert!(assert_clean(&text), "{text}");
    }
}

#[test]
fn a_secret_is_clean_however_it_was_mangled() {
    for whole in [SECRET, JSON, &list(&[CONFIG_MAP, SECRET])] {
        for end in 0..whole.len() {
            let left = redact(&whole[..end]).text;
            assert!(!left.contains("SECRET"), "cut at {end}:\n{left}");
        }
    }
    let flat: String = SECRET
        .lines()
        .map(|it| it.trim().to_owned() + "\n")
        .collect();
    for text in [
        flat,
        format!("{SECRET}{WIDGET}{CONFIG_MAP}"),
        format!("{SECRET}{WIDGET}"),
        format!("{SECRET}kind: Widget\n"),
        prefixed("+ ", SECRET),
        prefixed("2026-01-01T00:00:00Z ", SECRET),
        SECRET.replace("  quoted", "  ...\n  quoted"),
        SECRET.replace("SECRET1=", "SECRET1\nSECRETSECRETSECRETSECRET\nSECRET=="),
        SECRET.replace("data:\n", "\x1b[36mdata\x1b[0m:\n"),
        serde_json::to_string(SECRET).unwrap(),
        serde_json::to_string(JSON).unwrap(),
    ] {
        let left = redact(&text).text;
        assert!(!left.contains("SECRET"), "{text}\nbecame\n{left}");
    }
}

#[test]
fn other_data_is_left_alone() {
    let setting = "  resource.customizations.health.a_B: |\n    return obj.data\n";
    for text in [
        CONFIG_MAP.into(),
        format!("{CONFIG_MAP}broken: ["),
        format!("data:\n{setting}"),
        "local data = {a = 1}\nreturn { status = data:upper() }".into(),
        format!("Here is the data: it is odd.\n\n{WIDGET}"),
        format!("{WIDGET}f:kubectl.kubernetes.io/last-applied-configuration: {{}}\n"),
        format!("{WIDGET}ref:\n  kind: Secret\n  name: a\ndata:\n  b: c\n"),
    ] {
        assert_eq!(redact(&text).text, text);
    }
}

fn shared(script: &str, resource: &str, options: Options) -> Shared {
    let request = Request {
        inputs: vec![Source::new("", resource)],
        script: Some(Source::new("", script)),
        now: 1_767_225_600,
        ..Request::default()
    };
    let shared = share(&request, &NoCatalog, &options).unwrap();
    assert_eq!(decode(&shared.url).unwrap(), shared.payload);
    shared
}

fn only_fields_read() -> Options {
    Options {
        only_fields_read: true,
        ..Options::default()
    }
}

#[test]
fn a_verdict_that_needs_a_secret_gets_a_warning() {
    let script =
        r#"return { status = obj.data.password == "SECRET1=" and "Healthy" or "Degraded" }"#;
    let warning = "Removing changes the verdict: Secret KEPT goes from Healthy to Degraded.";
    assert_eq!(
        shared(script, SECRET, Options::default()).warnings,
        [warning]
    );

    let refused = shared(script, SECRET, only_fields_read());
    assert!(refused.warnings[0].starts_with("Every field is kept."));
    assert!(!refused.payload.resource.contains("SECRET"));

    let keep = Options {
        keep_secrets: true,
        ..Options::default()
    };
    let kept = shared(script, SECRET, keep);
    assert_eq!(kept.payload.resource, SECRET);
    assert!(kept.warnings[0].starts_with("Anyone who has the link"));
}

#[test]
fn cutting_a_ticket_down_keeps_its_script() {
    let script = "return { status = obj.status.phase }";
    let ticket = format!(
        "{WIDGET}---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: argocd-cm\ndata:\n  \
         resource.customizations.health.example.com_Widget: |\n    {script}\n"
    );
    let cut = shared("", &ticket, only_fields_read());
    assert_eq!(cut.warnings, [""; 0]);
    assert_eq!(cut.payload.script.trim(), script);
    assert!(cut.payload.resource.contains("phase: Healthy"));
    assert!(!cut.payload.resource.contains("private.example"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn nothing_before_a_secret_lets_it_through(
        noise in "(data:|stringData|kind: Secret|last-applied-configuration:|[{}\"'\\\\ \n#é|:]){0,24}",
    ) {
        let left = redact(&format!("{noise}\n---\n{SECRET}{noise}")).text;
        prop_assert!(!left.contains("SECRET"), "{}", left);
    }
}
