//! Brings an element in line with new HTML while keeping focus, scroll, selection and canvases.

use crate::dom;
use crate::focus::Focus;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement, HtmlSelectElement, HtmlTemplateElement, HtmlTextAreaElement, Node};

/// Set by the reader or by drawing, and so never in the new HTML.
const LIVE_ATTRIBUTES: [&str; 4] = ["open", "style", "width", "height"];

pub fn morph(element: &Element, html: &str) {
    let template: HtmlTemplateElement = dom::create("template");
    template.set_inner_html(html);
    let focus = Focus::within(element);
    children(element, &template.content());
    focus.restore();
}

/// Nodes with the same identity are patched rather than replaced.
fn identity(node: &Node) -> (String, Option<String>) {
    let key = node
        .dyn_ref::<Element>()
        .and_then(|element| element.get_attribute("data-key").or_else(|| element.class_list().item(0)));
    (node.node_name(), key)
}

fn children(old: &Node, new: &Node) {
    let mut cursor = old.first_child();
    let mut wanted = new.first_child();
    while let Some(node) = wanted {
        wanted = node.next_sibling();
        let sought = identity(&node);
        match std::iter::successors(cursor.clone(), Node::next_sibling).find(|old| identity(old) == sought) {
            Some(found) => {
                remove_until(old, cursor, Some(&found));
                cursor = found.next_sibling();
                patch(&found, &node);
            }
            None => drop(old.insert_before(&node, cursor.as_ref())),
        }
    }
    remove_until(old, cursor, None);
}

fn remove_until(parent: &Node, mut next: Option<Node>, kept: Option<&Node>) {
    while let Some(node) = next.filter(|node| Some(node) != kept) {
        next = node.next_sibling();
        let _ = parent.remove_child(&node);
    }
}

fn patch(old: &Node, new: &Node) {
    let (Some(old), Some(new)) = (old.dyn_ref::<Element>(), new.dyn_ref::<Element>()) else {
        if old.node_value() != new.node_value() {
            old.set_node_value(new.node_value().as_deref());
        }
        return;
    };
    if new.has_attribute("data-own") {
        return;
    }
    // Read before the new element's children can be moved out of it.
    let field = Field::of(new);
    if !old.is_equal_node(Some(new)) {
        attributes(old, new);
        if new.has_attribute("data-whole") {
            // Patching a table cell by cell costs more than swapping it.
            let scrolled = (old.scroll_left(), old.scroll_top());
            old.replace_children_with_node(&js_sys::Array::from(&new.child_nodes()));
            if scrolled != (0, 0) {
                old.scroll_to_with_x_and_y(scrolled.0.into(), scrolled.1.into());
            }
            return;
        }
    } else if field.is_none() && dom::find(new, "input, select, textarea").is_none() {
        return;
    }
    children(old, new);
    if let Some(field) = field {
        field.copy_to(old);
    }
}

fn attributes(old: &Element, new: &Element) {
    let names = |element: &Element| {
        element.get_attribute_names().iter().filter_map(|name| name.as_string()).collect::<Vec<_>>()
    };
    for name in names(old) {
        if !new.has_attribute(&name) && !LIVE_ATTRIBUTES.contains(&name.as_str()) {
            let _ = old.remove_attribute(&name);
        }
    }
    for name in names(new) {
        dom::set(old, &name, &new.get_attribute(&name).unwrap_or_default());
    }
}

/// What a form field holds, which its attributes stop telling once it has been touched.
pub struct Field {
    pub value: String,
    checked: bool,
}

impl Field {
    pub fn of(element: &Element) -> Option<Self> {
        let (value, checked) = if let Some(input) = element.dyn_ref::<HtmlInputElement>() {
            (input.value(), input.checked())
        } else if let Some(menu) = element.dyn_ref::<HtmlSelectElement>() {
            (menu.value(), false)
        } else {
            (element.dyn_ref::<HtmlTextAreaElement>()?.value(), false)
        };
        Some(Self { value, checked })
    }

    fn copy_to(&self, element: &Element) {
        // Writing an unchanged value would move the caret.
        if Self::of(element).is_some_and(|old| old.value != self.value) {
            let _ = js_sys::Reflect::set(element, &"value".into(), &self.value.as_str().into());
        }
        if let Some(input) = element.dyn_ref::<HtmlInputElement>() {
            input.set_checked(self.checked);
        }
    }
}
