//! The full page: a toolbar over the workbench, and a draft that survives a reload.

use std::rc::Rc;

use healthtrace_report::ARGO_CD_VERSION;
use yew::prelude::*;

use super::examples::ExamplesMenu;
use super::icon::icon;
use super::session::Session;
use super::share::{Sharing, recall_clock};
use super::toolbox::{Errand, Toolbox};
use super::widgets::button;
use super::workbench::workbench;
use super::{dialogs, host, panes};
use crate::examples::EXAMPLES;
use crate::state::{Action, Copied, Dialog, Draft, Tool, Tools};

const SCRIPT_KEY: &str = "healthtrace.script";
const RESOURCE_KEY: &str = "healthtrace.resource";
const OPEN_LIBS_KEY: &str = "healthtrace.openLibs";

pub struct Page {
    session: Session,
    toolbox: Toolbox,
    dialog: NodeRef,
    /// Whether storage holds the draft. The user is told once when it stops doing so.
    kept: bool,
}

impl Component for Page {
    type Message = Action;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let draft = recall().unwrap_or_else(|| EXAMPLES[0].draft());
        let dispatch = context.link().callback(|action| action);
        let mut session = Session::new(draft, dispatch);
        Rc::make_mut(&mut session.state).tools = Some(Tools::default());
        Self {
            toolbox: Toolbox::new(session.dispatch.clone()),
            dialog: NodeRef::default(),
            session,
            kept: true,
        }
    }

    fn update(&mut self, _: &Context<Self>, action: Action) -> bool {
        let before = self.session.state.draft.clone();
        let errand = Errand::of(&action);
        self.session.apply(action);
        self.toolbox.follow(&self.session.state);
        if let Some(errand) = errand {
            self.toolbox.run(errand, &self.session.state);
        }
        if self.session.state.draft != before {
            let kept = remember(&self.session.state.draft, &before);
            if std::mem::replace(&mut self.kept, kept) && !kept {
                let notice = "The browser will not store this text, so a reload would lose it.";
                self.session.apply(Action::Notify(Some(notice.into())));
            }
        }
        true
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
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
                ondragover={panes::accept_files()} ondrop={panes::on_drop(None, dispatch)}>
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

fn recall() -> Option<Draft> {
    let open_libs = host::recall(OPEN_LIBS_KEY)? == "true";
    let text = |key| host::recall(key).unwrap_or_default().into();
    Some(Draft {
        script: text(SCRIPT_KEY),
        resource: text(RESOURCE_KEY),
        open_libs,
        clock: recall_clock(),
    })
}

/// Writes what has changed, or everything if storage holds no draft yet.
fn remember(draft: &Draft, before: &Draft) -> bool {
    let first = host::recall(OPEN_LIBS_KEY).is_none();
    let keep = |key, text: &str, changed: bool| !(first || changed) || host::remember(key, text);
    let open_libs = draft.open_libs.to_string();
    keep(
        OPEN_LIBS_KEY,
        &open_libs,
        draft.open_libs != before.open_libs,
    ) & keep(SCRIPT_KEY, &draft.script, draft.script != before.script)
        & keep(
            RESOURCE_KEY,
            &draft.resource,
            draft.resource != before.resource,
        )
}
