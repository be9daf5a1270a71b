//! Keeps the keyboard's place when a redraw removes or hides the control that has it.

use crate::dom;
use js_sys::{Function, Object, Reflect};
use wasm_bindgen::JsCast;
use web_sys::Element;

const CONTROLS: &str = "button, input, select, textarea, summary, a[href], [tabindex]";
/// Controls that agree in one of these do the same thing.
const NAMING: [&str; 5] = ["data-press", "data-slide", "data-field", "data-clock", "name"];

/// The focused control, and then what holds it, out to the element that is redrawn.
pub struct Focus(Vec<Element>);

impl Focus {
    pub fn within(element: &Element) -> Self {
        let outward = std::iter::successors(dom::document().active_element(), |inner| inner.parent_element());
        Self(outward.take_while(|outer| element.contains(Some(outer))).collect())
    }

    /// If the control has gone, its like takes over or, failing that, the nearest one.
    pub fn restore(&self) {
        let [control, .., whole] = &self.0[..] else { return };
        if has_focus(control) && matches!(control.closest("[hidden]"), Ok(None)) {
            return;
        }
        let is_alike = |other: &Element| {
            NAMING.iter().any(|name| {
                control.has_attribute(name) && control.get_attribute(name) == other.get_attribute(name)
            })
        };
        let alike = dom::all(whole, CONTROLS).into_iter().filter(is_alike);
        let near = self
            .0
            .iter()
            .filter(|holder| holder.is_connected())
            .flat_map(|holder| dom::all(holder, CONTROLS));
        alike.chain(near).any(|other| other != *control && take(&other));
    }
}

fn has_focus(element: &Element) -> bool {
    dom::document().active_element().as_ref() == Some(element)
}

/// Whether the element took the focus: a hidden one does not.
fn take(element: &Element) -> bool {
    let options = Object::new();
    let _ = Reflect::set(&options, &"preventScroll".into(), &true.into());
    if let Ok(focus) = Reflect::get(element, &"focus".into()) {
        let _ = focus.unchecked_into::<Function>().call1(element, &options);
    }
    has_focus(element)
}
