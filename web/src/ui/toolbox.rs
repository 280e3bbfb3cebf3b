//! Asks the full engine for all that is not a verdict. Only the full page has one.

use std::cell::Cell;
use std::rc::Rc;

use healthtrace_report::{Export, ExportForm, Reproduction, Source};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;

use super::{Dispatch, host};
use crate::state::{Action, Copied, Dialog, State, Subject, Tab, Tool};
use crate::wording;

/// Longer than the gaps within a word, so that typing goes first.
const PAUSE_MS: u32 = 250;
/// A large search keeps a core busy for long, so it waits for a longer pause.
const LARGE_PAUSE_MS: u32 = 1000;
/// Each row of a table has a copy of the resource and a path, so a large one waits to be opened.
const LONG_PATH_STEPS: usize = 300;

pub struct Toolbox {
    /// For what-if and the table, which follow the text.
    follower: host::Engine,
    /// For what the user asks, which typing must not displace.
    helper: host::Engine,
    dispatch: Dispatch,
    /// What the follower is at, and whether that includes the table.
    following: Rc<Cell<(Subject, bool)>>,
}

/// A question about the chosen resource.
struct Job {
    engine: host::Engine,
    state: Rc<State>,
    dispatch: Dispatch,
}

#[derive(Default, Serialize)]
struct Options {
    resource: usize,
    fields_read: bool,
    to: ExportForm,
    key: Option<String>,
}

impl Toolbox {
    pub fn new(dispatch: Dispatch) -> Self {
        Self {
            follower: host::Engine::full(),
            helper: host::Engine::full(),
            dispatch,
            following: Rc::default(),
        }
    }

    fn job(&self, engine: &host::Engine, state: &Rc<State>) -> Job {
        Job {
            engine: engine.clone(),
            state: state.clone(),
            dispatch: self.dispatch.clone(),
        }
    }

    /// Follows each verdict. The first also fetches the full engine, which then works offline.
    pub fn follow(&self, state: &Rc<State>) {
        let given = state.report.resources.get(state.chosen);
        let is_large = state.draft.is_large()
            || given.is_some_and(|resource| resource.path.len() > LONG_PATH_STEPS);
        let with_table =
            !is_large || (state.tools.as_ref()).is_some_and(|tools| tools.tab == Tab::States);
        let (subject, before) = (state.subject(), self.following.get());
        if state.answered != state.revision || (before.0 == subject && before.1 >= with_table) {
            return;
        }
        self.following.set((subject, with_table));
        let (job, following) = (self.job(&self.follower, state), self.following.clone());
        spawn_local(async move {
            let is_latest = || following.get() == (subject, with_table);
            host::pause(if is_large { LARGE_PAUSE_MS } else { PAUSE_MS }).await;
            if is_latest()
                && let Some(found) = read(job.ask("whatIf", None, Options::default()).await)
            {
                job.tell(Tool::FoundWhatIf(subject, found.map(Rc::new)));
            }
            if is_latest()
                && with_table
                && let Some(table) = read(job.ask("states", None, Options::default()).await)
            {
                job.tell(Tool::FoundTable(subject, table.map(Rc::new)));
            }
        });
    }

    /// Does the work that `errand` calls for, now that `state` has seen it.
    pub fn run(&self, errand: Errand, state: &Rc<State>) {
        let job = self.job(&self.helper, state);
        spawn_local(async move {
            if let Some(tool) = job.run(errand).await {
                job.tell(tool);
            }
        });
    }
}

#[derive(Clone, Copy)]
pub enum Errand {
    Apply(usize),
    Starter,
    Output,
    CopyReport,
    CopyOutput,
    Download,
}

impl Errand {
    pub fn of(action: &Action) -> Option<Self> {
        let Action::Tool(tool) = action else {
            return None;
        };
        Some(match *tool {
            Tool::ApplySuggestion(index) => Self::Apply(index),
            Tool::WriteStarter => Self::Starter,
            Tool::Open(_) | Tool::TypeKey(_) => Self::Output,
            Tool::CopyReport => Self::CopyReport,
            Tool::CopyOutput => Self::CopyOutput,
            Tool::DownloadOutput => Self::Download,
            _ => return None,
        })
    }
}

impl Job {
    fn tell(&self, tool: Tool) {
        self.dispatch.emit(tool.into());
    }

    async fn run(&self, errand: Errand) -> Option<Tool> {
        let (tools, subject) = (self.state.tools.as_ref()?, self.state.subject());
        let files = || Some(&tools.output.as_ref()?.as_ref().ok()?.files);
        let mut options = Options::default();
        Some(match (errand, tools.dialog) {
            (Errand::Apply(index), _) => {
                let (_, found) = tools.what_if.as_ref().filter(|(of, _)| *of == subject)?;
                let patch = host::to_js(&found.as_ref().ok()?.suggestions.get(index)?.patch);
                Tool::Patched(
                    subject,
                    read(self.ask("applyPatch", Some(patch), options).await)?,
                )
            }
            (Errand::Starter, _) => {
                Tool::Started(subject, read(self.ask("starter", None, options).await)?)
            }
            (Errand::Output, Some(Dialog::Export(form))) => {
                options.to = form;
                options.key = Some(tools.key.trim().to_owned()).filter(|key| !key.is_empty());
                Tool::Output(read(self.ask("exportScript", None, options).await)?.map(Rc::new))
            }
            (Errand::Output, Some(Dialog::Reproduction { fields_read })) => {
                options.fields_read = fields_read;
                let found = read::<Reproduction>(self.ask("minimize", None, options).await)?;
                Tool::Output(found.map(|found| {
                    one_file(
                        "reproduction.yaml",
                        &found.yaml,
                        wording::reproduction(&found),
                    )
                }))
            }
            (Errand::Output, Some(Dialog::Report)) => {
                let text = self.markdown().await?;
                Tool::Output(text.map(|text| one_file("report.md", &text, Vec::new())))
            }
            (Errand::Output, _) => return None,
            (Errand::CopyReport, _) => match self.markdown().await? {
                Ok(text) if host::copy_text(&text).await.is_truthy() => {
                    Tool::Copied(Copied::Report)
                }
                _ => Tool::Open(Some(Dialog::Report)),
            },
            (Errand::CopyOutput, _) => {
                let copied = host::copy_text(&files()?.first()?.text).await.is_truthy();
                Tool::Copied(if copied {
                    Copied::Output
                } else {
                    Copied::Refused
                })
            }
            (Errand::Download, _) => {
                let saved = host::save(&self.engine, host::to_js(files()?)).await;
                Tool::Output(Err(sentence(saved.err()?)))
            }
        })
    }

    async fn markdown(&self) -> Option<Result<String, String>> {
        read(match self.ask("check", None, Options::default()).await {
            Ok(report) if !report.is_undefined() => {
                self.engine.call("markdown", vec![report]).await
            }
            other => other,
        })
    }

    /// `second` is the catalog unless it is given.
    async fn ask(
        &self,
        name: &str,
        second: Option<JsValue>,
        options: Options,
    ) -> Result<JsValue, JsValue> {
        let state = &self.state;
        let request = state.draft.request((js_sys::Date::now() / 1000.0) as i64)?;
        let given = vec![
            host::to_js(&request),
            second.unwrap_or_else(|| host::to_js(&state.catalog.loaded())),
            host::to_js(&Options {
                resource: state.chosen,
                ..options
            }),
        ];
        self.engine.call(name, given).await
    }
}

/// `None` when a newer question has taken this one's place.
fn read<T: DeserializeOwned>(reply: Result<JsValue, JsValue>) -> Option<Result<T, String>> {
    match reply {
        Ok(answer) if answer.is_undefined() => None,
        Ok(answer) => {
            Some(serde_wasm_bindgen::from_value(answer).map_err(|cause| cause.to_string()))
        }
        Err(reason) => Some(Err(sentence(reason))),
    }
}

fn sentence(reason: JsValue) -> String {
    reason
        .as_string()
        .unwrap_or_else(|| "The engine failed.".into())
}

fn one_file(name: &str, text: &str, remarks: Vec<String>) -> Rc<Export> {
    let files = vec![Source::new(name, text)];
    Rc::new(Export { files, remarks })
}
