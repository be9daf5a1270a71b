//! What a form field holds, which its attributes stop telling once it has been touched.

use crate::dom;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement, HtmlSelectElement, HtmlTextAreaElement};

pub fn value(element: &Element) -> Option<String> {
    if let Some(input) = element.dyn_ref::<HtmlInputElement>() {
        Some(input.value())
    } else if let Some(menu) = element.dyn_ref::<HtmlSelectElement>() {
        Some(menu.value())
    } else {
        Some(element.dyn_ref::<HtmlTextAreaElement>()?.value())
    }
}

/// Makes it hold what its markup says. An unchanged value is not written, since that would move the caret.
pub fn reset(element: &Element) {
    if let Some(input) = element.dyn_ref::<HtmlInputElement>() {
        if matches!(&input.type_()[..], "checkbox" | "radio") {
            input.set_checked(input.default_checked());
        } else if input.value() != input.default_value() {
            input.set_value(&input.default_value());
        }
    } else if let Some(menu) = element.dyn_ref::<HtmlSelectElement>() {
        let chosen = dom::find(menu, "[selected]").or_else(|| dom::find(menu, "option"));
        if let Some(option) = chosen.filter(|option| option.matches(":checked") == Ok(false)) {
            let _ = js_sys::Reflect::set(&option, &"selected".into(), &true.into());
        }
    } else if let Some(area) = element.dyn_ref::<HtmlTextAreaElement>()
        && let Some(text) = area.default_value().ok().filter(|text| *text != area.value())
    {
        area.set_value(&text);
    }
}
