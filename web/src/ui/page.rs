//! The full page: a toolbar over the workbench, and a draft that survives a reload.

use std::rc::Rc;

use healthtrace_report::ARGO_CD_VERSION;
use yew::prelude::*;

use super::examples::ExamplesMenu;
use super::icon::icon;
use super::session::Session;
use super::share::Sharing;
use super::toolbox::{Errand, Toolbox};
use super::widgets::button;
use super::workbench::workbench;
use super::{Dispatch, dialogs, host, panes, storage};
use crate::examples::EXAMPLES;
use crate::state::{Action, Copied, Dialog, Tool, Tools};

pub struct Page {
    session: Session,
    toolbox: Toolbox,
    dialog: NodeRef,
}

impl Component for Page {
    type Message = Action;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let draft = storage::recall_draft().unwrap_or_else(|| EXAMPLES[0].draft());
        let dispatch = context.link().callback(|action| action);
        let session = Session::new(draft, dispatch, |state| {
            state.tools = Some(Tools::default());
            storage::recall_fetched(Rc::make_mut(&mut state.catalog));
        });
        let toolbox = Toolbox::new(session.dispatch.clone());
        toolbox.follow(&session.state);
        storage::warn_of_refusals(session.dispatch.clone());
        Self {
            toolbox,
            dialog: NodeRef::default(),
            session,
        }
    }

    fn update(&mut self, _: &Context<Self>, action: Action) -> bool {
        let state = &self.session.state;
        let (draft, catalog) = (state.draft.clone(), state.catalog.clone());
        host::keep_focus();
        let errand = Errand::of(&action);
        self.session.apply(action);
        self.toolbox.follow(&self.session.state);
        if let Some(errand) = errand {
            self.toolbox.run(errand, &self.session.state);
        }
        storage::remember(&self.session.state, &draft, &catalog);
        true
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        host::keep_focus();
        if let (Some(element), Some(tools)) = (self.dialog.cast(), &self.session.state.tools) {
            host::set_modal(&element, tools.dialog.is_some());
        }
    }

    fn view(&self, _: &Context<Self>) -> Html {
        let Session {
            state, dispatch, ..
        } = &self.session;
        let tools = state.tools.as_ref();
        let copied = tools.is_some_and(|tools| tools.copied == Some(Copied::Report));
        html! {
            <div class="healthtrace page"
                onkeydown={undo_key(dispatch)} ondragover={panes::accept_files()} ondrop={panes::on_drop(None, dispatch)}>
                <header class="toolbar">
                    <h1>{icon("logo")}{"healthtrace"}</h1>
                    <ExamplesMenu dispatch={dispatch.clone()} />
                    {button("", "Paste a ticket", dispatch, || Tool::Open(Some(Dialog::Ticket)).into())}
                    <p class="tagline">
                        {format!("Why Argo CD {ARGO_CD_VERSION} gives a resource its health. \
                            Nothing you paste leaves this tab.")}
                    </p>
                    {dialogs::outcome(if copied { "Copied." } else { "" })}
                    {button("", "Copy report", dispatch, || Tool::CopyReport.into())}
                    <Sharing state={state.clone()} dispatch={dispatch.clone()} />
                </header>
                <main>{workbench(state, dispatch)}</main>
                {tools.map(|tools| dialogs::view(tools, &self.dialog, dispatch))}
            </div>
        }
    }
}

/// Ctrl+Z outside the editors and dialogs does what the Undo button does.
fn undo_key(dispatch: &Dispatch) -> Callback<KeyboardEvent> {
    let dispatch = dispatch.clone();
    Callback::from(move |event: KeyboardEvent| {
        if (event.ctrl_key() || event.meta_key())
            && event.key() == "z"
            && let Some(target) = event.target_dyn_into::<web_sys::Element>()
            && matches!(target.closest(".editor, dialog, input"), Ok(None))
        {
            dispatch.emit(Action::Undo);
        }
    })
}
