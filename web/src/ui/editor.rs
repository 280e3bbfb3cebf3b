//! Keeps a CodeMirror editor in step with the state.

use std::cell::RefCell;
use std::rc::Rc;

use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use yew::prelude::*;

use super::{Dispatch, host, session, ticket};
use crate::completion::Query;
use crate::hover::hover;
use crate::marks::{Marks, marks};
use crate::state::{Action, Focus, Pane, State, Text, Tools};

#[derive(Properties)]
pub struct Props {
    pub pane: Pane,
    pub label: &'static str,
    pub state: Rc<State>,
    pub dispatch: Dispatch,
}

impl PartialEq for Props {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.state, &other.state)
    }
}

pub struct Editor {
    parent: NodeRef,
    view: Option<host::Editor>,
    shared: Rc<RefCell<Shared>>,
    /// The state's text when it was last drawn.
    text: Text,
    placeholder: String,
    /// What the marks were last worked out for.
    marked: Option<(u32, usize, Option<usize>, Focus)>,
    /// The marks that were drawn on this very text.
    drawn: Option<Marks>,
    revealed: Option<(u32, Focus)>,
}

struct Shared {
    state: Rc<State>,
    /// Edits on their way through the state, which must not come back as replacements.
    unconfirmed: Vec<Text>,
}

impl Component for Editor {
    type Message = ();
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let shared = Shared {
            state: context.props().state.clone(),
            unconfirmed: Vec::new(),
        };
        Self {
            parent: NodeRef::default(),
            view: None,
            shared: Rc::new(RefCell::new(shared)),
            text: Text::default(),
            placeholder: String::new(),
            marked: None,
            drawn: None,
            revealed: None,
        }
    }

    fn view(&self, _: &Context<Self>) -> Html {
        html! { <div class="editor" ref={&self.parent} /> }
    }

    fn rendered(&mut self, context: &Context<Self>, first: bool) {
        let Props {
            pane,
            label,
            ref state,
            ref dispatch,
        } = *context.props();
        if first && let Some(parent) = self.parent.cast() {
            let (shared, dispatch) = (self.shared.clone(), dispatch.clone());
            let listener = Listener {
                pane,
                shared,
                dispatch,
                engine: host::Engine::new(),
            };
            self.text = state.text(pane);
            self.view = Some(host::Editor::new(
                &parent,
                label,
                pane == Pane::Script,
                &self.text,
                listener,
            ));
        }
        self.shared.borrow_mut().state = state.clone();
        self.show_text(state.text(pane));
        self.show_placeholder(placeholder(state, pane));
        if self.shared.borrow().unconfirmed.is_empty() {
            self.show_marks(state, pane);
        }
    }

    fn destroy(&mut self, _: &Context<Self>) {
        self.view.iter().for_each(host::Editor::close);
    }
}

impl Editor {
    fn show_text(&mut self, text: Text) {
        if Rc::ptr_eq(&text, &self.text) {
            return;
        }
        let mut shared = self.shared.borrow_mut();
        let unconfirmed = &mut shared.unconfirmed;
        let own_edit = unconfirmed.iter().position(|edit| Rc::ptr_eq(edit, &text));
        let replace = own_edit.is_none() && *unconfirmed.last().unwrap_or(&self.text) != text;
        unconfirmed.drain(..own_edit.map_or(unconfirmed.len(), |index| index + 1));
        drop(shared);
        if replace && let Some(view) = &self.view {
            view.set_text(&text);
            (self.marked, self.revealed) = (None, None);
        }
        (self.text, self.drawn) = (text, None);
    }

    fn show_placeholder(&mut self, placeholder: &str) {
        if let Some(view) = self
            .view
            .as_ref()
            .filter(|_| placeholder != self.placeholder)
        {
            view.set_placeholder(placeholder);
            self.placeholder = placeholder.into();
        }
    }

    fn show_marks(&mut self, state: &State, pane: Pane) {
        let row = state.tools.as_ref().and_then(Tools::row_index);
        let subject = Some((state.answered, state.chosen, row, state.focus));
        if self.marked != subject
            && let Some(view) = &self.view
            && let Some(marks) = marks(state, pane)
        {
            self.marked = subject;
            if self.drawn.as_ref() != Some(&marks) {
                view.set_marks(host::to_js(&marks));
            }
            // Someone who has scrolled away is left there until there is something new to see.
            let target = marks.reveal.map(|line| (line, state.focus));
            if std::mem::replace(&mut self.revealed, target) != target {
                marks.reveal.into_iter().for_each(|line| view.reveal(line));
            }
            self.drawn = Some(marks);
        }
    }
}

fn placeholder(state: &State, pane: Pane) -> &str {
    match (pane, state.borrowed_script()) {
        (Pane::Script, Some(check)) => check,
        (Pane::Script, None) => {
            "Paste a Lua health script.\nLeave this empty to see the check that Argo CD would run."
        }
        (Pane::Resource, _) => {
            "Paste or drop a whole ticket, or YAML or JSON with its status:\nkubectl get KIND NAME -o yaml"
        }
    }
}

/// What the editor calls. Its twin is `Listener` in `web/ts/editor.ts`.
#[wasm_bindgen]
pub struct Listener {
    pane: Pane,
    shared: Rc<RefCell<Shared>>,
    dispatch: Dispatch,
    /// For completion, which must not displace the verdict. Its worker starts on first use.
    engine: host::Engine,
}

#[wasm_bindgen]
impl Listener {
    pub fn edited(&self, utf8: Vec<u8>, pasted: bool) {
        let Ok(text) = String::from_utf8(utf8).map(Rc::new) else {
            return;
        };
        self.shared.borrow_mut().unconfirmed.push(text.clone());
        self.dispatch.emit(match self.pane {
            Pane::Resource if pasted => Action::Paste(text),
            pane => Action::Edit(pane, text),
        });
    }

    /// Resolves to whether the text went elsewhere, as it is no script.
    pub fn relocate(&self, text: String) -> js_sys::Promise {
        let dispatch = self.dispatch.clone();
        future_to_promise(async move {
            let action = ticket::relocation(&text).await;
            Ok(action.map(|action| dispatch.emit(action)).is_some().into())
        })
    }

    pub fn pointed(&self, line: u32) {
        if self.pane == Pane::Resource {
            self.dispatch.emit(Action::PointAt(line));
        }
    }

    pub fn left(&self) {
        self.dispatch.emit(Action::LeaveEditor(self.pane));
    }

    pub fn hover(&self, offset: u32) -> JsValue {
        host::to_js(&hover(&self.shared.borrow().state, self.pane, offset))
    }

    pub fn complete(&self, before: &str) -> js_sys::Promise {
        let (query, engine) = (Query::at_end_of(before), self.engine.clone());
        let state = self.shared.borrow().state.clone();
        future_to_promise(async move {
            let Some(query) = query else {
                return Ok(JsValue::UNDEFINED);
            };
            let answer = session::ask(&engine, &query.draft(&state.draft), &state.catalog).await;
            let report = answer.ok().flatten().unwrap_or_default();
            let resource = report.resources.get(state.chosen);
            Ok(host::to_js(
                &resource.and_then(|resource| query.completions(resource)),
            ))
        })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.engine.close();
    }
}
