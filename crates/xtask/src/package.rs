//! The built files of the npm package, in `package/dist`.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::shell::{self, root};
use crate::wasm::{self, Mode};
use crate::{licences, node};

pub fn build(mode: Mode) -> Result<()> {
    let modules = wasm::build(mode)?;
    let folder = root().join("package/dist");
    shell::remove_folder(&folder)?;
    let script = shell::output(node::esbuild()?.arg("web/ts/package.ts"))?;
    shell::write(&folder.join("healthtrace.js"), script)?;
    shell::write(
        &folder.join("healthtrace.wasm"),
        shell::read(&modules.full)?,
    )?;
    licences::write(&folder, &BTreeSet::new())
}
