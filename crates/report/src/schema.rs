//! Keeps `docs/report.schema.json` in step with the types. Only tests derive the schema, so that
//! nothing of it reaches the executable or the browser.

use std::path::Path;
use std::{env, fs};

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use crate::Report;

#[test]
fn the_published_schema_is_current() {
    let settings = SchemaSettings::draft2020_12().for_serialize();
    let generator = settings
        .with_transform(RecursiveTransform(tidy))
        .into_generator();
    let mut schema = generator.into_root_schema_for::<Report>().to_value();
    schema["title"] = json!("healthtrace report");
    schema["properties"]["version"]["const"] = json!(Report::default().version);
    let current = format!("{schema:#}\n");

    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/report.schema.json");
    if env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(&file, &current).unwrap();
    }
    assert!(
        fs::read_to_string(file).unwrap() == current,
        "docs/report.schema.json is stale: run `UPDATE_SCHEMA=1 cargo test -p healthtrace-report`"
    );
}

/// An absent value is left out, never null. Formats such as `uint32` are not standard.
fn tidy(schema: &mut Schema) {
    schema.remove("format");
    schema.remove("default");
    if let Some(Value::Array(types)) = schema.get("type") {
        schema.insert("type".to_owned(), types[0].clone());
    }
    if let Some(reference) = schema.pointer("/anyOf/0/$ref").cloned() {
        schema.remove("anyOf");
        schema.insert("$ref".to_owned(), reference);
    }
    if let Some(Value::String(text)) = schema.get_mut("description") {
        *text = text.replace('\n', " ");
    }
}
