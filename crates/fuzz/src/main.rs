//! Every fuzz target, in one executable so that there is one slow link. `FUZZ_TARGET` chooses.
//!
//! A target with two inputs takes them apart at the first NUL.

#![no_main]

use std::sync::LazyLock;

use healthtrace_engine::patch::{self, write};
use healthtrace_go::fmt::{Arg, string_format};
use healthtrace_go::pattern::{Capture, Pattern};
use healthtrace_input::{Node, yaml};
use healthtrace_lua::trace::FieldId;
use healthtrace_lua::{Datum, Item, Options, Script};
use healthtrace_report::{Request, Source, Span, share};

static TARGET: LazyLock<fn(&[u8])> =
    LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
        Ok("lua") => lua,
        Ok("evaluator") => evaluator,
        Ok("pattern") => pattern,
        Ok("format") => format,
        Ok("yaml") => yaml,
        Ok("paste") => paste,
        Ok("share") => share,
        Ok("executable") => executable,
        Ok("report") => report,
        other => panic!("FUZZ_TARGET names no target: {other:?}"),
    });

libfuzzer_sys::fuzz_target!(|data: &[u8]| TARGET(data));

fn halves(data: &[u8]) -> (&[u8], &[u8]) {
    let mut halves = data.splitn(2, |byte| *byte == 0);
    (
        halves.next().unwrap_or_default(),
        halves.next().unwrap_or_default(),
    )
}

fn lua(data: &[u8]) {
    _ = Script::compile(&String::from_utf8_lossy(data));
}

fn evaluator(data: &[u8]) {
    let Ok(script) = Script::compile(&String::from_utf8_lossy(data)) else {
        return;
    };
    let object = [
        (0, None, Datum::Table),
        (0, Some("kind"), Datum::String("Widget")),
        (0, Some("status"), Datum::Table),
        (2, Some("conditions"), Datum::Table),
        (2, Some("replicas"), Datum::Number(2.0)),
        (3, None, Datum::Table),
        (5, Some("type"), Datum::String("Ready")),
        (5, Some("status"), Datum::Bool(false)),
    ];
    let object = object.map(|(parent, key, value)| Item {
        parent: FieldId(parent),
        key,
        value,
    });
    let [traced, plain] = [true, false].map(|traced| {
        script.run(
            &object,
            Options {
                open_libs: true,
                now: 0,
                traced,
                fuel: 5_000,
            },
        )
    });
    assert_eq!(traced.ending, plain.ending);
}

fn pattern(data: &[u8]) {
    let (pattern, subject) = halves(data);
    let matches =
        Pattern::parse(pattern).and_then(|pattern| pattern.find(subject, 0, None, &mut 20_000));
    let mut end = 0;
    for found in matches.unwrap_or_default() {
        assert!(end <= found.start && found.start <= found.end && found.end <= subject.len());
        end = found.end;
        for capture in found.captures {
            assert!(
                !matches!(capture, Capture::Text(range) if subject.get(range.clone()).is_none())
            );
        }
    }
}

fn format(data: &[u8]) {
    const MAX_LENGTH: usize = 10_000;
    let (format, text) = halves(data);
    let number = text
        .first_chunk()
        .map_or(1.5, |bytes| f64::from_le_bytes(*bytes));
    let mut args = [
        Arg::Number(number),
        Arg::String(text),
        Arg::Nil,
        Arg::Bool(true),
        Arg::Reference("table: 0xc000010000"),
    ];
    args.rotate_left(text.len() % 5);
    if let Ok(formatted) = string_format(format, &args, MAX_LENGTH) {
        assert!(formatted.bytes.len() <= MAX_LENGTH);
    }
}

fn assert_inside(text: &str, span: Span) {
    assert!(
        text.get(span.range()).is_some(),
        "{span:?} is not in the text"
    );
}

fn assert_tree_inside(text: &str, node: &Node) {
    assert_inside(text, node.span);
    node.items()
        .iter()
        .for_each(|item| assert_tree_inside(text, item));
    for entry in node.entries() {
        assert_inside(text, entry.key_span);
        assert_tree_inside(text, &entry.node);
    }
}

/// What was read must come back the same when it is written and read again.
fn yaml(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    for document in yaml::documents(&text) {
        let node = match document {
            Ok(node) => node,
            Err(error) => return assert_inside(&text, error.span),
        };
        assert_tree_inside(&text, &node);
        if node.entries().is_empty() {
            continue;
        }
        let again = yaml::documents(&write::yaml(&node))
            .remove(0)
            .expect("our own YAML");
        assert_eq!(patch::to_json(&again), patch::to_json(&node));
    }
}

fn paste(data: &[u8]) {
    let Ok(decoded) = healthtrace_input::decode(data) else {
        return;
    };
    let (text, paste) = (&decoded.text, healthtrace_input::read(&decoded.text));
    paste
        .resources
        .iter()
        .for_each(|resource| assert_tree_inside(text, resource));
    let spans = paste
        .notes
        .iter()
        .map(|note| note.span)
        .chain(paste.parts.iter().map(|part| part.span));
    spans.for_each(|span| assert_inside(text, span));
}

/// Any text is safe to open as a link, and comes back whole from one.
fn share(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    _ = share::decode(&text);
    let payload = share::Payload {
        resource: text.into(),
        ..Default::default()
    };
    let link = share::encode(&payload).expect("a small payload");
    assert_eq!(share::decode(&link), Ok(payload));
}

fn executable(data: &[u8]) {
    static FILE: LazyLock<tempfile::NamedTempFile> =
        LazyLock::new(|| tempfile::NamedTempFile::new().expect("a temporary file"));
    std::fs::write(FILE.path(), data).expect("a writable temporary file");
    if let Ok(catalog) = healthtrace_catalog::Catalog::open(FILE.path()) {
        catalog
            .keys()
            .iter()
            .for_each(|key| _ = catalog.script(key));
        _ = catalog.test_files();
    }
}

/// A whole request: an input, and perhaps a script.
fn report(data: &[u8]) {
    let (input, script) = halves(data);
    let source = |bytes| Source::new("fuzz", String::from_utf8_lossy(bytes));
    let script = (!script.is_empty()).then(|| source(script));
    let request = Request {
        inputs: vec![source(input)],
        script,
        ..Request::default()
    };
    let report = healthtrace_engine::check(&request, &healthtrace_engine::NoCatalog);
    assert!(!report.resources.is_empty() || !report.findings.is_empty());
    healthtrace_report::markdown(&report);
    healthtrace_engine::lint(&request);
}
