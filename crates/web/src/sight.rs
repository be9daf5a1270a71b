//! Finds what cannot be seen of a lab. It reads sizes, so it is cheap only once the page has been laid out.

use crate::dom;
use session::Unseen;
use web_sys::Element;

/// In CSS pixels. What is this near to view counts as seen, since the next change may move it.
const MARGIN: f64 = 60.0;
/// A shorter table is not worth measuring.
const MANY_ROWS: u32 = 16;

pub fn unseen(lab: &Element) -> Unseen {
    let is_drawer_closed = dom::find(lab, ".lab-drawer:not([open])").is_some();
    let (mut unseen, height) =
        (Unseen { is_drawer_closed, ..Unseen::default() }, dom::root().client_height());
    for panel in dom::all(lab, "[data-panel]") {
        let Some(index) = panel.get_attribute("data-panel").and_then(|index| index.parse().ok()) else {
            continue;
        };
        let bounds = panel.get_bounding_client_rect();
        if bounds.bottom() < -MARGIN || bounds.top() > f64::from(height) + MARGIN {
            unseen.panels.push(index);
        } else if dom::find(&panel, "tbody").is_some_and(|body| body.child_element_count() > MANY_ROWS) {
            let is_seen = |row: &Element| row.get_bounding_client_rect().top() < bounds.bottom() + MARGIN;
            unseen.rows.push((index, dom::all(&panel, "tr[data-row]").partition_point(is_seen)));
        }
    }
    unseen
}
