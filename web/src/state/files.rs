//! Files that are opened or dropped.

use std::rc::Rc;

use super::{Pane, State};

pub const MAX_INPUT_BYTES: usize = 32 << 20;

pub fn too_large(subject: &str) -> String {
    format!("{subject} is over the page's limit of 32 MiB. The command line reads up to 512 MiB.")
}

impl State {
    /// A Lua file is the script; the others are joined as YAML documents. The name of a file
    /// counts for more than the pane that it was dropped on.
    pub(super) fn open_files(&mut self, pane: Option<Pane>, files: Vec<(String, String)>) {
        let mut documents = Vec::new();
        for (name, text) in files {
            let extension = name
                .rsplit('.')
                .next()
                .unwrap_or_default()
                .to_ascii_lowercase();
            let is_manifest = matches!(extension.as_str(), "yaml" | "yml" | "json");
            if text.contains('\0') {
                self.notice = Some(format!("{name} is a binary file, so it was not opened."));
            } else if extension == "lua" || (pane == Some(Pane::Script) && !is_manifest) {
                self.set_script(Rc::new(text));
            } else {
                documents.push(text);
            }
        }
        if !documents.is_empty() {
            self.paste(Rc::new(documents.join("\n---\n")));
        }
    }
}
