//! Brings an element in line with new HTML while keeping focus, scroll, selection and canvases.
//!
//! Nodes are changed in place wherever possible, since a new one must be styled from nothing. Nothing here
//! reads a size, which would lay the page out half way.

use crate::focus::Focus;
use crate::{dom, field};
use session::{Attributes, Change, Changes};
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlTemplateElement, Node};

/// How to patch a part of the page.
struct Way {
    /// From a child of the old node onward.
    children: fn(&Node, Option<Node>, &Node),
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

fn is_left_alone(node: &Node) -> bool {
    as_element(node).is_some_and(|element| element.has_attribute("data-own"))
}

pub fn morph(element: &Element, html: &str) {
    keeping_state(element, &|| children_by_identity(element, element.first_child(), &parsed(html)));
}

/// The same, for an element that was last brought in line with the markup that these changes start from.
pub fn apply(element: &Element, changes: &Changes) {
    keeping_state(element, &|| change_children(element, changes, &STATEFUL));
}

fn keeping_state(element: &Element, work: &dyn Fn()) {
    let focus = Focus::within(element);
    work();
    dom::all(element, ":is(input, select, textarea):not([data-own])").iter().for_each(field::reset);
    focus.restore();
}

fn parsed(html: &str) -> Node {
    let template: HtmlTemplateElement = dom::create("template");
    template.set_inner_html(html);
    template.content().into()
}

/// A copy of `parent`, off the page, that holds this markup. A table's or a formula's parts are read only in their place.
fn parsed_in(parent: &Element, html: &str) -> Element {
    let twin: Element = parent.clone_node().unwrap_throw().unchecked_into();
    twin.set_inner_html(html);
    twin
}

fn change_children(parent: &Element, changes: &Changes, way: &Way) {
    let children = parent.child_nodes();
    let child = |place: usize| children.get(place as u32);
    let is_done = children.length() as usize == changes.count
        && changes.changed.iter().all(|(place, change)| {
            child(*place).and_then(|node| change_node(parent, &node, change, way)).is_some()
        });
    if !is_done {
        (way.children)(parent, child(0), &parsed_in(parent, changes.whole));
    } else if !changes.rest.is_empty() {
        (way.children)(parent, child(changes.kept), &parsed_in(parent, changes.rest));
    } else if changes.kept < changes.count {
        remove_until(parent, child(changes.kept), None);
    }
}

/// `None` if the node is not of the kind that was expected.
fn change_node(parent: &Element, node: &Node, change: &Change, way: &Way) -> Option<()> {
    match change {
        Change::Text(text) => (node.node_type() == Node::TEXT_NODE).then(|| node.set_node_value(Some(text))),
        Change::Element { name, attributes: changed, is_plain, content } => {
            let (element, way) = (as_element(node)?, if *is_plain { &PLAIN } else { way });
            element.matches(name).ok()?.then_some(())?;
            match changed {
                Attributes::Set(values) => {
                    values.iter().try_for_each(|(name, value)| element.set_attribute(name, value)).ok()?
                }
                Attributes::Tag(tag) => {
                    attributes(element, &parsed_in(parent, tag).first_element_child()?, way.live_attributes)
                }
            }
            content.iter().for_each(|content| change_children(element, content, way));
            Some(())
        }
    }
}

/// Nodes with the same identity are patched rather than replaced.
fn identity(node: &Node) -> (JsValue, Option<String>) {
    let key = as_element(node)
        .and_then(|element| element.get_attribute("data-key").or_else(|| element.class_list().item(0)));
    (lean(node).name(), key)
}

fn children_by_identity(old: &Node, mut cursor: Option<Node>, new: &Node) {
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
                    _ if is_left_alone(&node) => {}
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
fn children_by_place(old: &Node, mut cursor: Option<Node>, new: &Node) {
    let mut wanted = new.first_child();
    while let Some(node) = wanted {
        wanted = node.next_sibling();
        let here = cursor.take().inspect(|here| cursor = here.next_sibling());
        match here {
            Some(here) if here.is_equal_node(Some(&node)) || is_left_alone(&node) => {}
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
    (way.children)(old, old.first_child(), new);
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
