//! The files in `links/` stand for links that people have posted. Add one for each version of the
//! format, and never change one. `v1.txt` was packed by Python's zlib, not by this crate.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use healthtrace_report::share::{
    LinkError, MAX_UNPACKED_BYTES, Payload, Selection, Snippets, decode, encode,
};
use miniz_oxide::deflate::compress_to_vec_zlib;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const V1: &str = include_str!("links/v1.txt");

fn packed(json: &str) -> String {
    let stream = compress_to_vec_zlib(json.as_bytes(), 1);
    format!("v1.{}", URL_SAFE_NO_PAD.encode(stream))
}

#[test]
fn version_1_keeps_opening() {
    let wanted: serde_json::Value = serde_json::from_str(include_str!("links/v1.json")).unwrap();
    assert_eq!(serde_json::to_value(decode(V1).unwrap()).unwrap(), wanted);
}

#[test]
fn a_link_survives_wrapping_and_punctuation() {
    let (start, end) = V1.trim().split_at(60);
    for link in [
        format!("https://example.com/tools/?a=b#{start}{end})."),
        format!("#{start}\r\n  {end}"),
        format!("{start}%0A%20{end}=="),
    ] {
        assert_eq!(decode(&link).unwrap(), decode(V1).unwrap(), "{link}");
    }
}

#[test]
fn a_link_cut_anywhere_is_called_cut_short() {
    for end in "v1".len()..V1.trim().len() {
        assert_eq!(decode(&V1[..end]), Err(LinkError::CutShort), "at {end}");
    }
}

#[test]
fn other_versions_and_other_fragments_are_told_apart() {
    assert_eq!(decode("#v2.anything"), Err(LinkError::Newer(2)));
    for link in ["", "#values", "#v0.eJw", "https://example.com/"] {
        assert_eq!(decode(link), Err(LinkError::NotALink), "{link}");
    }
}

#[test]
fn unknown_fields_are_ignored_and_wrong_ones_refused() {
    let later = decode(&packed(r#"{"resource": "a", "added": [1]}"#));
    assert_eq!(later.unwrap().resource, "a");
    let deep = "[".repeat(100_000);
    for json in [r#"{"script": 1}"#, r#"{"now": -1}"#, "text", &deep] {
        assert!(matches!(decode(&packed(json)), Err(LinkError::Invalid(_))));
    }
}

#[test]
fn the_limit_is_exact_and_holds_while_inflating() {
    let of_size = |bytes: usize| packed(&format!("{{}}{}", " ".repeat(bytes - 2)));
    assert!(decode(&of_size(MAX_UNPACKED_BYTES)).is_ok());
    let over = of_size(MAX_UNPACKED_BYTES + 1);
    assert_eq!(decode(&over), Err(LinkError::TooLarge));
    // Its missing end would show if it were inflated first and measured afterwards.
    let far_over = of_size(MAX_UNPACKED_BYTES + (1 << 20));
    let cut = &far_over[..far_over.len() - 40];
    assert_eq!(decode(cut), Err(LinkError::TooLarge));
    let payload = Payload {
        resource: "a".repeat(MAX_UNPACKED_BYTES),
        ..Payload::default()
    };
    assert_eq!(encode(&payload), Err(LinkError::TooLarge));
}

#[test]
fn inline_code_has_no_markup_fence_template_or_blank_line() {
    let payload = Payload {
        resource: "</code>&\n\n \n```\n~~~\n{{ a }}\t\"".into(),
        ..Payload::default()
    };
    let page = "https://example.com/tools/index.html";
    let inline = Snippets::new(&payload, "v1.x", page, None, true).inline;
    assert_eq!(
        inline,
        "<script src=\"https://example.com/tools/embed.js\" defer></script>\n\n<div>\n\
         <healthtrace-embed readonly>\n<pre><code class=\"language-yaml\">&lt;/code&gt;&amp;\n\
         &#10; &#10;&#96;&#96;&#96;\n~&#126;&#126;\n{&#123; a }}&#9;&quot;</code></pre>\n\
         </healthtrace-embed>\n</div>\n"
    );
}

prop_compose! {
    fn payloads()(
        [script, resource, tag, name] in any::<[String; 4]>(),
        open_libs: bool,
        now in proptest::option::of(0..4_000_000_000_i64),
        index in proptest::option::of(0..1000_usize),
    ) -> Payload {
        let selected = index.map(|index| Selection { index, name, ..Selection::default() });
        Payload { script, resource, open_libs, now, selected, tag }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_payload_comes_back_as_it_went(payload in payloads()) {
        let link = encode(&payload).unwrap();
        prop_assert!(link.ends_with(|last: char| last.is_ascii_alphanumeric()));
        prop_assert_eq!(decode(&link), Ok(payload));
    }

    #[test]
    fn a_changed_link_never_opens_as_something_else(
        payload in payloads(),
        at: prop::sample::Index,
        replacement in "[ -~é]{0,3}",
    ) {
        let mut link = encode(&payload).unwrap();
        let at = at.index(link.len());
        link.replace_range(at..=at, &replacement);
        if let Ok(opened) = decode(&link) {
            prop_assert_eq!(opened, payload);
        }
    }
}
