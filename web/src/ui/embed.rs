//! The workbench inside someone else's page. `web/ts/embed` makes the element around it.

use healthtrace_report::share::Payload;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use super::host;
use super::session::Session;
use super::workbench::workbench;
use crate::state::{Action, Draft, State};

#[wasm_bindgen]
extern "C" {
    /// `Source` in `web/ts/embed/mount.ts`.
    #[derive(Clone, PartialEq)]
    pub type Source;
    #[wasm_bindgen(method, getter)]
    fn payload(this: &Source) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn readonly(this: &Source) -> bool;
    #[wasm_bindgen(method)]
    fn answered(this: &Source, payload: JsValue);
}

#[derive(PartialEq, Properties)]
struct Props {
    source: Source,
}

struct Embed {
    session: Session,
}

#[wasm_bindgen]
pub struct MountedEmbed(AppHandle<Embed>);

#[wasm_bindgen]
impl MountedEmbed {
    #[wasm_bindgen(constructor)]
    pub fn new(root: web_sys::Element, source: Source) -> Self {
        Self(yew::Renderer::with_root_and_props(root, Props { source }).render())
    }

    /// Stops the workers and the editors.
    pub fn destroy(self) {
        self.0.destroy();
    }
}

impl Component for Embed {
    type Message = Action;
    type Properties = Props;

    fn create(context: &Context<Self>) -> Self {
        let payload = serde_wasm_bindgen::from_value(context.props().source.payload());
        let payload: Payload = payload.unwrap_or_default();
        let dispatch = context.link().callback(|action| action);
        let draft = Draft::from(&payload);
        let session = Session::new(draft, dispatch, |state| state.follow_link(payload));
        let embed = Self { session };
        embed.announce(context);
        embed
    }

    fn update(&mut self, context: &Context<Self>, action: Action) -> bool {
        let source = &context.props().source;
        let shown = |state: &State| (state.answered, state.chosen);
        let (draft, before) = (self.session.state.draft.clone(), shown(&self.session.state));
        self.session.apply(action);
        // The editors refuse typing by themselves. This is for dropped files and the like.
        if source.readonly() && self.session.state.draft != draft {
            self.session.apply(Action::Load(draft));
        }
        if shown(&self.session.state) != before {
            self.announce(context);
        }
        true
    }

    fn view(&self, _: &Context<Self>) -> Html {
        workbench(&self.session.state, &self.session.dispatch)
    }
}

impl Embed {
    fn announce(&self, context: &Context<Self>) {
        let payload = host::to_js(&self.session.state.payload());
        context.props().source.answered(payload);
    }
}
