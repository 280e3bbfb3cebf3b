//! Shortens the names that a module imports from its bindings. Each ends in a hash, which gzip
//! cannot shrink, and stands in both files.

use anyhow::Result;
use wasm_encoder::reencode::{Reencode, RoundtripReencoder};
use wasm_encoder::{ImportSection, Module, RawSection};
use wasmparser::{Parser, Payload};

pub fn shorten(module: &[u8], bindings: &mut String) -> Result<Vec<u8>> {
    let mut renamed = Module::new();
    for payload in Parser::new(0).parse_all(module) {
        let payload = payload?;
        if let Payload::ImportSection(imports) = payload {
            let mut section = ImportSection::new();
            for (index, import) in imports.into_imports().enumerate() {
                let import = import?;
                let (old, new) = (format!(" {}: ", import.name), format!("i{index}"));
                let name = if import.name.starts_with("__wb") && bindings.contains(&old) {
                    *bindings = bindings.replace(&old, &format!(" {new}: "));
                    &new
                } else {
                    import.name
                };
                let ty = RoundtripReencoder.entity_type(import.ty)?;
                section.import(import.module, name, ty);
            }
            renamed.section(&section);
        } else if let Some((id, range)) = payload.as_section() {
            let data = &module[range];
            renamed.section(&RawSection { id, data });
        }
    }
    Ok(renamed.finish())
}
