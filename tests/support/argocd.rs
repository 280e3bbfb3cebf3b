//! Shared by the tests that need Argo CD's bundled scripts.

use std::env;
use std::io::{self, Write};
use std::path::PathBuf;

/// The `argocd` on `PATH`. Without one, says that `what` is skipped, or fails in CI.
pub fn argocd_or_skip(what: &str) -> Option<PathBuf> {
    let found = healthtrace_catalog::argocd_on_path();
    if found.is_none() {
        let is_ci = env::var("CI").is_ok_and(|value| value == "true");
        assert!(!is_ci, "CI needs an argocd executable for {what}");
        // Unlike eprintln!, this is shown for a test that passes.
        let _ = writeln!(io::stderr(), "SKIPPED, for want of argocd on PATH: {what}");
    }
    found
}
