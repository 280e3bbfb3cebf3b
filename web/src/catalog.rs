//! Argo CD's bundled scripts, loaded one at a time: from beside the page as soon as one is needed,
//! or from Argo CD's repository when the user asks.

use healthtrace_report::{ARGO_CD_VERSION, Outcome, Report};
use serde::{Deserialize, Serialize};

/// What the site was built with.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Site {
    /// Argo CD's repository, up to the tag.
    pub upstream: String,
    pub catalog: Option<SiteCatalog>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct SiteCatalog {
    pub folder: String,
    pub keys: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalog {
    pub site: Site,
    /// What the field for a tag holds.
    pub typed_tag: String,
    scripts: Vec<Script>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    pub key: String,
    /// The tag in Argo CD's repository, or `None` for this site's copy.
    pub tag: Option<String>,
    pub progress: Progress,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    Loading,
    Loaded(String),
    Failed(String),
}

/// An HTTP response. Status 0 stands for none at all.
#[derive(Debug, Default, Deserialize)]
pub struct Download {
    pub status: u16,
    pub text: String,
}

/// The second argument of the JavaScript `check`.
#[derive(Serialize)]
pub struct Loaded<'a> {
    keys: Option<&'a [String]>,
    scripts: Sources<'a>,
}

struct Sources<'a>(&'a [Script]);

impl Serialize for Sources<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().filter_map(|script| match &script.progress {
            Progress::Loaded(source) => Some((&script.key, source)),
            _ => None,
        }))
    }
}

impl Catalog {
    pub fn new(site: Site) -> Self {
        Self {
            site,
            typed_tag: format!("v{ARGO_CD_VERSION}"),
            scripts: Vec::new(),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Script> {
        self.scripts.iter().find(|script| script.key == key)
    }

    pub fn loaded(&self) -> Loaded<'_> {
        Loaded {
            keys: self.site.catalog.as_ref().map(|catalog| &catalog.keys[..]),
            scripts: Sources(&self.scripts),
        }
    }

    /// The keys that a report lacks and that this site has not been asked for yet.
    pub fn wanted<'a>(&self, report: &'a Report) -> Vec<&'a str> {
        let mut keys = Vec::new();
        for resource in report
            .resources
            .iter()
            .filter(|_| self.site.catalog.is_some())
        {
            if let (Outcome::Unavailable, Some(check)) = (resource.outcome, &resource.check)
                && self.get(&check.key).is_none()
                && !keys.contains(&check.key.as_str())
            {
                keys.push(check.key.as_str());
            }
        }
        keys
    }

    pub fn url(&self, key: &str, tag: Option<&str>) -> String {
        match (&self.site.catalog, tag) {
            (Some(catalog), None) => format!("{}{key}/health.lua", catalog.folder),
            _ => format!(
                "{}{}/resource_customizations/{key}/health.lua",
                self.site.upstream,
                tag.unwrap_or_default()
            ),
        }
    }

    pub fn start(&mut self, key: String, tag: Option<String>) {
        self.forget(&key);
        self.scripts.push(Script {
            key,
            tag,
            progress: Progress::Loading,
        });
    }

    pub fn finish(&mut self, key: &str, download: Download) {
        if let Some(script) = self.scripts.iter_mut().find(|script| script.key == key) {
            script.progress = match problem(&download, script.tag.as_deref()) {
                Some(problem) => Progress::Failed(problem),
                None => Progress::Loaded(download.text),
            };
        }
    }

    /// The scripts from Argo CD's repository, as text for [`Self::restore`].
    pub fn fetched(&self) -> String {
        let mut text = String::new();
        for script in &self.scripts {
            if let (Some(tag), Progress::Loaded(source)) = (&script.tag, &script.progress)
                && !source.contains('\0')
            {
                text.extend([&script.key, "\0", tag, "\0", source, "\0"]);
            }
        }
        text
    }

    pub fn restore(&mut self, fetched: &str) {
        let mut parts = fetched.split('\0').map(String::from);
        while let (Some(key), Some(tag), Some(source)) = (parts.next(), parts.next(), parts.next())
        {
            self.typed_tag.clone_from(&tag);
            let (tag, progress) = (Some(tag), Progress::Loaded(source));
            self.scripts.push(Script { key, tag, progress });
        }
    }

    pub fn forget(&mut self, key: &str) {
        self.scripts.retain(|script| script.key != key);
    }
}

/// The Git tag for what the user typed, unless it could name something else in the address.
pub fn tag(typed: &str) -> Option<String> {
    let typed = typed.trim_ascii();
    let first = typed.bytes().next().filter(u8::is_ascii_alphanumeric)?;
    let plain = typed
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
    let prefix = if first.is_ascii_digit() && typed.contains('.') {
        "v"
    } else {
        ""
    };
    plain.then(|| format!("{prefix}{typed}"))
}

fn problem(download: &Download, tag: Option<&str>) -> Option<String> {
    let host = if tag.is_some() { "GitHub" } else { "This site" };
    Some(match (download.status, tag) {
        // Hosts and captive portals answer 200 with a page of their own; no Lua starts with `<`.
        (200, _) if download.text.trim_ascii_start().starts_with('<') => {
            format!("{host} answered with a web page instead of the script.")
        }
        (200, _) => return None,
        (0, _) => format!("{host} could not be reached. Check your connection, then try again."),
        (404, Some(tag)) => format!(
            "GitHub has no such script at {tag}. Check the tag: that release may not bundle one."
        ),
        (403 | 429, Some(_)) => {
            "GitHub is limiting requests from your address. Wait a few minutes, or paste the script."
                .into()
        }
        (status, _) => format!("{host} answered with HTTP {status}."),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tag_cannot_leave_the_repository() {
        assert_eq!(tag(" 3.4.3 ").as_deref(), Some("v3.4.3"));
        assert_eq!(tag("release-3.4").as_deref(), Some("release-3.4"));
        for typed in [
            "",
            "..",
            "../../other/repo/main",
            "v1?x",
            "v1#",
            "v1%2f",
            "a b",
        ] {
            assert_eq!(tag(typed), None, "{typed}");
        }
    }

    #[test]
    fn a_web_page_is_not_taken_for_a_script() {
        let mut catalog = Catalog::default();
        catalog.start("a/B".into(), None);
        catalog.finish(
            "a/B",
            Download {
                status: 200,
                text: "\n<!doctype html>".into(),
            },
        );
        assert!(matches!(
            catalog.get("a/B").unwrap().progress,
            Progress::Failed(_)
        ));
    }
}
