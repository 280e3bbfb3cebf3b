//! Everything that is imported from JavaScript. Its twin is `web/ts/host.ts`.

use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use web_sys::{Element, File};

use super::editor::Listener;

#[wasm_bindgen(raw_module = "#host")]
extern "C" {
    pub type Editor;
    #[wasm_bindgen(constructor)]
    pub fn new(
        parent: &Element,
        label: &str,
        is_lua: bool,
        text: &str,
        listener: Listener,
    ) -> Editor;
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Editor, text: &str);
    #[wasm_bindgen(method, js_name = setPlaceholder)]
    pub fn set_placeholder(this: &Editor, text: &str);
    #[wasm_bindgen(method, js_name = setMarks)]
    pub fn set_marks(this: &Editor, marks: JsValue);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, line: u32);
    #[wasm_bindgen(method)]
    pub fn close(this: &Editor);

    #[derive(Clone)]
    pub type Engine;
    #[wasm_bindgen(constructor)]
    pub fn new() -> Engine;
    #[wasm_bindgen(method, js_name = checkPromptly)]
    pub fn check_promptly(this: &Engine, request: &JsValue, catalog: &JsValue) -> JsValue;
    #[wasm_bindgen(method, catch)]
    pub async fn check(
        this: &Engine,
        request: JsValue,
        catalog: JsValue,
    ) -> Result<JsValue, JsValue>;
    /// One with every function of `crates/wasm`. Its first call downloads it.
    #[wasm_bindgen(static_method_of = Engine)]
    pub fn full() -> Engine;
    #[wasm_bindgen(method, catch)]
    pub async fn call(this: &Engine, name: &str, given: Vec<JsValue>) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    pub fn close(this: &Engine);

    #[wasm_bindgen(js_name = copyText)]
    pub async fn copy_text(text: &str) -> JsValue;
    #[wasm_bindgen(catch)]
    pub async fn save(engine: &Engine, files: JsValue) -> Result<JsValue, JsValue>;
    pub async fn pause(milliseconds: u32);
    #[wasm_bindgen(js_name = setModal)]
    pub fn set_modal(dialog: &Element, open: bool);

    #[wasm_bindgen(js_name = keepFocus)]
    pub fn keep_focus();

    pub fn site() -> JsValue;
    pub async fn download(url: &str) -> JsValue;
    #[wasm_bindgen(catch, js_name = readFile)]
    pub async fn read_file(file: &File) -> Result<JsValue, JsValue>;
}

pub fn to_js(value: &impl Serialize) -> JsValue {
    value
        .serialize(&Serializer::new().serialize_maps_as_objects(true))
        .unwrap_or_default()
}
