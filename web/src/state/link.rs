//! Between the state and what a share link holds.

use std::rc::Rc;

use healthtrace_report::Report;
use healthtrace_report::share::{Payload, Selection, reads_clock};

use super::{Draft, State, identity};
use crate::catalog::{self, Progress};
use crate::examples::Example;

impl From<&Payload> for Draft {
    fn from(link: &Payload) -> Self {
        Self {
            clock: link.now,
            ..Self::new(&link.script, &link.resource, link.open_libs)
        }
    }
}

impl State {
    /// The tag that a bundled script was fetched from: the chosen resource's, or else any.
    pub fn fetched_tag(&self) -> String {
        let others = self.report.resources.iter();
        let checks = (self.check().into_iter()).chain(others.filter_map(|it| it.check.as_ref()));
        let mut scripts = checks.filter_map(|check| self.catalog.get(&check.key));
        let loaded = scripts.find(|script| matches!(script.progress, Progress::Loaded(_)));
        loaded.and_then(|it| it.tag.clone()).unwrap_or_default()
    }

    /// The link's clock, if the user should be told of it. A docs page has no room for a notice
    /// about a clock that its script does not read.
    pub fn notable_clock(&self) -> Option<i64> {
        let source = self.check().and_then(|check| check.source.as_deref());
        let matters = self.tools.is_some() || source.is_some_and(reads_clock);
        self.draft.clock.filter(|_| matters)
    }

    /// A link to the state as it stands, with nothing taken out.
    pub fn payload(&self) -> Payload {
        let chosen = self.report.resources.get(self.chosen);
        let chosen = chosen.filter(|_| self.ranking.len() > 1);
        Payload {
            script: self.draft.script.to_string(),
            resource: self.draft.resource.to_string(),
            open_libs: self.draft.open_libs,
            now: self.draft.clock,
            selected: chosen
                .map(identity)
                .map(|[kind, namespace, name]| Selection {
                    index: self.chosen,
                    kind,
                    namespace,
                    name,
                }),
            tag: self.fetched_tag(),
        }
    }

    pub(super) fn open_link(&mut self, link: Payload) {
        let before = self.draft.clone();
        self.load((&link).into());
        let is_own = before != Draft::default() && !Example::is_untouched(&before);
        if is_own && before != self.draft {
            self.offer_undo("The link replaced your earlier text.".into(), before);
        }
        self.notice = None;
        // The link's index means nothing in the report on the text that it replaces.
        (self.report, self.ranking) = (Rc::new(Report::default()), Rc::default());
        self.follow_link(link);
    }

    /// Takes up what a link holds besides its draft, before there is a report on that.
    pub fn follow_link(&mut self, link: Payload) {
        self.choose(link.selected.as_ref().map_or(0, |chosen| chosen.index));
        self.pinned = link.selected.map(|it| [it.kind, it.namespace, it.name]);

        let Some(tag) = catalog::tag(&link.tag) else {
            return;
        };
        if self.catalog.site.catalog.is_some() {
            self.notice = Some(format!(
                "This link was made with Argo CD's script at {tag}. This site runs its own copy, \
                 which may differ."
            ));
        } else if self.catalog.typed_tag != tag {
            // Scripts from another tag would replay differently. Fetching still takes a click.
            let mut fresh = catalog::Catalog::new(self.catalog.site.clone());
            fresh.typed_tag = tag;
            self.catalog = Rc::new(fresh);
        }
    }
}

#[cfg(test)]
mod tests {
    use healthtrace_report::Resource;

    use super::*;
    use crate::catalog::{Download, Site, SiteCatalog};
    use crate::state::{Action, Pane};

    fn opened(mut state: State, link: Payload, names: &[&str]) -> State {
        state.apply(Action::OpenLink(link));
        let resource = |name: &&str| Resource {
            name: (*name).into(),
            ..Resource::default()
        };
        let report = Report {
            resources: names.iter().map(resource).collect(),
            ..Report::default()
        };
        state.apply(Action::Answered(state.revision, Ok(report)));
        state
    }

    #[test]
    fn the_names_find_a_resource_and_the_index_tells_copies_apart() {
        let link = Payload {
            selected: Some(Selection {
                index: 2,
                name: "b".into(),
                ..Selection::default()
            }),
            ..Payload::default()
        };
        let chosen = |names| opened(State::default(), link.clone(), names).chosen;
        assert_eq!(chosen(&["a", "b", "b"]), 2);
        assert_eq!(chosen(&["a", "b"]), 1);
        assert_eq!(chosen(&["a"]), 0);
    }

    #[test]
    fn undoing_a_link_in_the_editors_brings_back_the_settings_too() {
        let mine = Draft::new("my script", "my resource", true);
        let link = Payload {
            now: Some(1),
            ..Payload::default()
        };
        let mut state = opened(State::new(mine.clone(), Site::default()), link, &[]);
        state.apply(Action::Edit(Pane::Script, mine.script.clone()));
        state.apply(Action::Edit(Pane::Resource, mine.resource.clone()));
        assert_eq!(state.draft, mine);
    }

    #[test]
    fn a_tag_displaces_scripts_from_another_but_not_the_sites_own() {
        let link = Payload {
            tag: "v3.1.0".into(),
            ..Payload::default()
        };
        let mut state = State::new(Draft::default(), Site::default());
        state.apply(Action::StartDownload("a/B".into(), Some("v3.4.3".into())));
        state.apply(Action::FinishDownload("a/B".into(), Download::default()));
        assert_eq!(opened(state, link.clone(), &[]).catalog.get("a/B"), None);

        let (folder, keys) = Default::default();
        let site = Site {
            catalog: Some(SiteCatalog { folder, keys }),
            ..Site::default()
        };
        let state = opened(State::new(Draft::default(), site), link, &[]);
        assert!(state.notice.unwrap().contains("v3.1.0"));
    }
}
