//! A state, and the work outside it that its changes call for.

use std::rc::Rc;

use healthtrace_report::Report;
use wasm_bindgen::JsValue;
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
        let mut session = Self {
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

    fn evaluate(&mut self) {
        let revision = self.state.revision;
        let question = match Question::new(&self.state.draft, &self.state.catalog) {
            Ok(question) => question,
            Err(reason) => return self.apply(Action::Answered(revision, Err(reason))),
        };
        // The engine would decline a large text, but only after copying it on this thread.
        if !self.state.draft.is_large()
            && let Some(answer) = read(
                self.engine
                    .check_promptly(&question.request, &question.catalog),
            )
            .transpose()
        {
            return self.apply(Action::Answered(revision, answer));
        }
        let (engine, dispatch) = (self.engine.clone(), self.dispatch.clone());
        spawn_local(async move {
            if let Some(answer) = question.ask(&engine).await.transpose() {
                dispatch.emit(Action::Answered(revision, answer));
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

/// The arguments of the engine's `check`.
struct Question {
    request: JsValue,
    catalog: JsValue,
}

impl Question {
    fn new(draft: &Draft, catalog: &Catalog) -> Result<Self, String> {
        Ok(Self {
            request: host::to_js(&draft.request((js_sys::Date::now() / 1000.0) as i64)?),
            catalog: host::to_js(&catalog.loaded()),
        })
    }

    async fn ask(self, engine: &host::Engine) -> Result<Option<Report>, String> {
        let report = engine.check(self.request, self.catalog).await;
        read(report.map_err(|reason| {
            let reason = reason
                .as_string()
                .unwrap_or_else(|| "The engine did not load.".into());
            format!("{reason} Your text is safe, and the next run starts afresh.")
        })?)
    }
}

/// Asks in a worker. `None` when a newer question has taken this one's place.
pub async fn ask(
    engine: &host::Engine,
    draft: &Draft,
    catalog: &Catalog,
) -> Result<Option<Report>, String> {
    Question::new(draft, catalog)?.ask(engine).await
}

fn read(report: JsValue) -> Result<Option<Report>, String> {
    serde_wasm_bindgen::from_value(report)
        .map_err(|cause| format!("The page cannot read the engine's report: {cause}"))
}
