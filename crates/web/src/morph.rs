//! Brings an element in line with new HTML while keeping focus, scroll, selection and canvases.
//!
//! Nodes are changed in place wherever possible, since a new one must be styled from nothing. Nothing here
//! reads a size, which would lay the page out half way.

use crate::focus::Focus;
use crate::{dom, field};
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlTemplateElement, Node};

/// How to patch a part of the page.
struct Way {
    children: fn(&Node, &Node),
    /// Set by the reader or by a script, and so not in the new HTML.
    live_attributes: &'static [&'static str],
}

const STATEFUL: Way =
    Way { children: children_by_identity, live_attributes: &["open", "style", "width", "height"] };
const PLAIN: Way = Way { children: children_by_place, live_attributes: &["tabindex"] };

#[wasm_bindgen]
extern "C" {
    /// A node whose strings stay in JavaScript. Copying them into wasm would cost more than all the rest.
    type Lean;
    #[wasm_bindgen(method, getter, js_name = nodeName)]
    fn name(this: &Lean) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = nodeValue)]
    fn text(this: &Lean) -> JsValue;
    #[wasm_bindgen(method, setter, js_name = nodeValue)]
    fn set_text(this: &Lean, text: &JsValue);
    #[wasm_bindgen(method, js_name = getAttribute)]
    fn get(this: &Lean, name: &JsValue) -> JsValue;
    #[wasm_bindgen(method, js_name = setAttribute)]
    fn set(this: &Lean, name: &JsValue, value: &JsValue);
}

fn lean(node: &Node) -> &Lean {
    node.unchecked_ref()
}

fn as_element(node: &Node) -> Option<&Element> {
    (node.node_type() == Node::ELEMENT_NODE).then(|| node.unchecked_ref())
}

pub fn morph(element: &Element, html: &str) {
    let template: HtmlTemplateElement = dom::create("template");
    template.set_inner_html(html);
    let focus = Focus::within(element);
    children_by_identity(element, &template.content());
    dom::all(element, ":is(input, select, textarea):not([data-own])").iter().for_each(field::reset);
    focus.restore();
}

/// Nodes with the same identity are patched rather than replaced.
fn identity(node: &Node) -> (JsValue, Option<String>) {
    let key = as_element(node)
        .and_then(|element| element.get_attribute("data-key").or_else(|| element.class_list().item(0)));
    (lean(node).name(), key)
}

fn children_by_identity(old: &Node, new: &Node) {
    let mut cursor = old.first_child();
    let mut wanted = new.first_child();
    while let Some(node) = wanted {
        wanted = node.next_sibling();
        if let Some(same) = cursor.take_if(|next| next.is_equal_node(Some(&node))) {
            cursor = same.next_sibling();
            continue;
        }
        let sought = identity(&node);
        match std::iter::successors(cursor.clone(), Node::next_sibling).find(|old| identity(old) == sought) {
            Some(found) => {
                remove_until(old, cursor, Some(&found));
                cursor = found.next_sibling();
                match as_element(&node) {
                    Some(new) if new.has_attribute("data-own") => {}
                    Some(new) if new.has_attribute("data-plain") => patch(&found, new, &PLAIN),
                    _ => patch(&found, &node, &STATEFUL),
                }
            }
            None => drop(old.insert_before(&node, cursor.as_ref())),
        }
    }
    remove_until(old, cursor, None);
}

/// For `data-plain` content, such as a table, in which no node has a state to keep.
fn children_by_place(old: &Node, new: &Node) {
    let mut cursor = old.first_child();
    let mut wanted = new.first_child();
    while let Some(node) = wanted {
        wanted = node.next_sibling();
        let here = cursor.take().inspect(|here| cursor = here.next_sibling());
        match here {
            Some(here) if here.is_equal_node(Some(&node)) => {}
            Some(here) if lean(&here).name() == lean(&node).name() => patch(&here, &node, &PLAIN),
            Some(here) => drop(old.replace_child(&node, &here)),
            None => drop(old.append_child(&node)),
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

/// The nodes have the same name.
fn patch(old: &Node, new: &Node, way: &Way) {
    let Some(new) = as_element(new) else { return lean(old).set_text(&lean(new).text()) };
    let old: &Element = old.unchecked_ref();
    if old.has_attributes() || new.has_attributes() {
        attributes(old, new, way.live_attributes);
    }
    (way.children)(old, new);
}

fn attributes(old: &Element, new: &Element, live: &[&str]) {
    let gone = old
        .get_attribute_names()
        .into_iter()
        .filter(|name| lean(new).get(name).is_null())
        .filter_map(|name| name.as_string());
    for name in gone.filter(|name| !live.contains(&name.as_str())) {
        let _ = old.remove_attribute(&name);
    }
    for name in new.get_attribute_names() {
        let value = lean(new).get(&name);
        if lean(old).get(&name) != value {
            lean(old).set(&name, &value);
        }
    }
}
