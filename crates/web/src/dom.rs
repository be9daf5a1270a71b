//! Short forms of DOM calls. Those that can only fail on a malformed name do so silently.

use std::cell::RefCell;
use std::rc::Rc;
use wasm_bindgen::convert::FromWasmAbi;
use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, Event, EventTarget, HtmlCanvasElement, KeyboardEvent, Window};

pub fn window() -> Window {
    web_sys::window().unwrap_throw()
}

pub fn document() -> Document {
    window().document().unwrap_throw()
}

pub fn root() -> Element {
    document().document_element().unwrap_throw()
}

pub fn create<T: JsCast>(tag: &str) -> T {
    document().create_element(tag).unwrap_throw().unchecked_into()
}

pub fn find(within: &Element, selector: &str) -> Option<Element> {
    within.query_selector(selector).ok().flatten()
}

pub fn all(within: &Element, selector: &str) -> Vec<Element> {
    let Ok(found) = within.query_selector_all(selector) else { return Vec::new() };
    (0..found.length()).filter_map(|index| found.get(index)).map(JsCast::unchecked_into).collect()
}

pub fn set(element: &Element, attribute: &str, value: &str) {
    if element.get_attribute(attribute).as_deref() != Some(value) {
        let _ = element.set_attribute(attribute, value);
    }
}

pub fn set_text(within: &Element, selector: &str, text: &str) {
    if let Some(element) = find(within, selector) {
        element.set_text_content(Some(text));
    }
}

pub fn resize(canvas: &HtmlCanvasElement, [width, height]: [u32; 2]) {
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
}

pub fn target(event: &Event) -> Option<Element> {
    event.target()?.dyn_into().ok()
}

pub fn is_enter(event: &Event) -> bool {
    event.dyn_ref::<KeyboardEvent>().is_some_and(|key| key.key() == "Enter")
}

/// The element at or around an event's target that has `attribute`, and the attribute's value.
pub fn target_with(event: &Event, attribute: &str) -> Option<(Element, String)> {
    let element = target(event)?.closest(&format!("[{attribute}]")).ok()??;
    let value = element.get_attribute(attribute)?;
    Some((element, value))
}

/// A callback that lives as long as the page.
pub fn forever<T: FromWasmAbi + 'static>(callback: impl FnMut(T) + 'static) -> js_sys::Function {
    Closure::<dyn FnMut(T)>::new(callback).into_js_value().unchecked_into()
}

pub fn listen(target: &EventTarget, name: &str, callback: Box<dyn FnMut(Event)>) {
    let _ = target.add_event_listener_with_callback(name, &forever(callback));
}

pub type Handler<T> = fn(&mut T, &Event) -> Option<()>;

/// Removing a focused control fires events in the middle of a render. Those are not the student's, and are dropped.
pub fn handle<T: 'static>(owner: Rc<RefCell<T>>, target: &EventTarget, name: &str, handler: Handler<T>) {
    let callback = move |event| drop(owner.try_borrow_mut().map(|mut owner| handler(&mut owner, &event)));
    listen(target, name, Box::new(callback));
}

pub fn later(callback: impl FnOnce() + 'static) {
    after(0, callback);
}

pub fn after(milliseconds: i32, callback: impl FnOnce() + 'static) {
    let callback = Closure::once_into_js(callback);
    let _ = window()
        .set_timeout_with_callback_and_timeout_and_arguments_0(callback.unchecked_ref(), milliseconds);
}

/// Scrolls as little as will bring an element into view.
pub fn reveal(element: &Element) {
    let options = js_sys::Object::new();
    let _ = js_sys::Reflect::set(&options, &"block".into(), &"nearest".into());
    if let Ok(scroll) = js_sys::Reflect::get(element, &"scrollIntoView".into()) {
        let _ = scroll.unchecked_into::<js_sys::Function>().call1(element, &options);
    }
}

/// A callback that waits for one time at most.
pub struct Timer {
    callback: js_sys::Function,
    id: i32,
}

impl Timer {
    pub fn new(mut callback: impl FnMut() + 'static) -> Self {
        Self { callback: forever(move |_: JsValue| callback()), id: 0 }
    }

    /// Takes the place of any earlier wait.
    pub fn set(&mut self, milliseconds: i32) {
        window().clear_timeout_with_handle(self.id);
        let id = window().set_timeout_with_callback_and_timeout_and_arguments_0(&self.callback, milliseconds);
        self.id = id.unwrap_or(0);
    }

    pub fn was_ever_set(&self) -> bool {
        self.id != 0
    }
}

/// Calls back with a promise's value, or with its error.
pub fn when_settled(promise: &js_sys::Promise, callback: impl FnOnce(JsValue) + 'static) {
    let callback = Closure::once_into_js(callback);
    if let Ok(then) = js_sys::Reflect::get(promise, &"then".into()) {
        let _ = then.unchecked_into::<js_sys::Function>().call2(promise, &callback, &callback);
    }
}

pub const REDUCED_MOTION: &str = "(prefers-reduced-motion: reduce)";

pub fn prefers(query: &str) -> bool {
    window().match_media(query).ok().flatten().is_some_and(|list| list.matches())
}

#[wasm_bindgen]
extern "C" {
    /// Milliseconds, on the page or in a worker.
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
}
