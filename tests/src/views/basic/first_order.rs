//! A model as its first-order system.

use lab::Content;

use crate::views::lab;

fn shown(model: &str) -> String {
    match &lab(model, "", "kind = 'first-order'").display.panels[0].content {
        Content::Text(text) => text.plain(),
        Content::Plot(_) => panic!("a plot"),
    }
}

#[test]
fn only_the_steps_that_apply_are_shown() {
    let steps = |model| {
        ["Let", "already", "In matrix form", "between events"].map(|words| shown(model).contains(words))
    };
    assert_eq!(steps("y'' + y = 0; y(0) = y'(0) = 1"), [true, false, true, false]);
    assert_eq!(
        steps("x' = y; y' = x^2; x(0) = y(0) = 0; when x rises to 1: stop"),
        [false, true, false, true]
    );
}
