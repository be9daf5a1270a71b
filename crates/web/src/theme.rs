//! The style sheet's colours and fonts, for the canvas.

use crate::dom;
use plot::{Colour, Theme};

/// For pictures that will be printed or pasted on white, whatever the page's theme.
pub fn light() -> Theme {
    let root = dom::root();
    let chosen = root.get_attribute("data-theme");
    dom::set(&root, "data-theme", "light");
    let theme = current();
    match chosen {
        Some(chosen) => dom::set(&root, "data-theme", &chosen),
        None => drop(root.remove_attribute("data-theme")),
    }
    theme
}

pub fn current() -> Theme {
    let style = dom::window().get_computed_style(&dom::root()).ok().flatten();
    let property = |name: &str| {
        let value = style.as_ref().and_then(|style| style.get_property_value(&format!("--{name}")).ok());
        value.unwrap_or_default().trim().to_owned()
    };
    let colours = Colour::ALL.map(|colour| {
        let packed = u32::from_str_radix(property(colour.name()).trim_start_matches('#'), 16);
        let [_, red, green, blue] = packed.unwrap_or(0x80_80_80).to_be_bytes();
        [red, green, blue]
    });
    Theme { colours, font: property("font-ui"), symbol_font: property("font-text") }
}
