//! A state, and the work outside it that its changes call for.

use std::rc::Rc;

use healthtrace_report::Report;
use wasm_bindgen_futures::spawn_local;

use super::{Dispatch, host};
use crate::catalog::Catalog;
use crate::state::{Action, Draft, State};

pub struct Session {
    pub state: Rc<State>,
    pub dispatch: Dispatch,
    engine: host::Engine,
}

impl Session {
    /// `dispatch` must lead to [`Self::apply`]. `prepare` comes before the first evaluation.
    pub fn new(draft: Draft, dispatch: Dispatch, prepare: impl FnOnce(&mut State)) -> Self {
        let site = serde_wasm_bindgen::from_value(host::site()).unwrap_or_default();
        let mut state = State::new(draft, site);
        prepare(&mut state);
        let session = Self {
            state: Rc::new(state),
            dispatch,
            engine: host::Engine::new(),
        };
        session.evaluate();
        session
    }

    pub fn apply(&mut self, action: Action) {
        if let Action::StartDownload(key, tag) = &action {
            self.download(key.clone(), self.state.catalog.url(key, tag.as_deref()));
        }
        let is_answer = matches!(action, Action::Answered(..));
        let revision = self.state.revision;
        Rc::make_mut(&mut self.state).apply(action);
        if self.state.revision != revision {
            self.evaluate();
        }
        if is_answer {
            let state = self.state.clone();
            for key in state.catalog.wanted(&state.report) {
                self.apply(Action::StartDownload(key.into(), None));
            }
        }
    }

    fn evaluate(&self) {
        let (engine, state, dispatch) = (
            self.engine.clone(),
            self.state.clone(),
            self.dispatch.clone(),
        );
        spawn_local(async move {
            if let Some(answer) = ask(&engine, &state.draft, &state.catalog).await.transpose() {
                dispatch.emit(Action::Answered(state.revision, answer));
            }
        });
    }

    fn download(&self, key: String, url: String) {
        let dispatch = self.dispatch.clone();
        spawn_local(async move {
            let download = serde_wasm_bindgen::from_value(host::download(&url).await);
            dispatch.emit(Action::FinishDownload(key, download.unwrap_or_default()));
        });
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.engine.close();
    }
}

/// `None` when a newer question has taken this one's place.
pub async fn ask(
    engine: &host::Engine,
    draft: &Draft,
    catalog: &Catalog,
) -> Result<Option<Report>, String> {
    let request = host::to_js(&draft.request((js_sys::Date::now() / 1000.0) as i64)?);
    let report = engine
        .check(request, host::to_js(&catalog.loaded()))
        .await
        .map_err(|reason| {
            let reason = reason
                .as_string()
                .unwrap_or_else(|| "The engine did not load.".into());
            format!("{reason} Your text is safe, and the next run starts afresh.")
        })?;
    serde_wasm_bindgen::from_value(report)
        .map_err(|cause| format!("The page cannot read the engine's report: {cause}"))
}
