//! A portrait drawn by hand.

use crate::{open, press};
use plot::{Colour, Point, Shape};
use session::{Action, Lab};

/// Looks at the true orbits, and draws what `hand` makes of each.
pub fn trace(lab: &mut Lab, hand: impl Fn(Vec<Point>) -> Vec<Point>) {
    press(lab, "set dial:reveal 1");
    let panel = lab
        .display
        .panels
        .iter()
        .position(|panel| panel.as_plot().is_some_and(|plot| plot.keeps_strokes))
        .unwrap();
    let marks = lab.display.panels[panel].as_plot().unwrap().figure.marks.clone();
    for orbit in marks.into_iter().filter(|mark| mark.shape == Shape::Line && mark.colour == Colour::Muted) {
        for (index, at) in hand(orbit.points).into_iter().step_by(4).enumerate() {
            lab.act(Action::Point { panel, at, begins: index == 0 });
        }
    }
    lab.refresh();
}

#[test]
fn a_rough_portrait_is_good_and_one_that_turns_the_wrong_way_is_not() {
    let mut lab = open(
        "id = 'a'\ntitle = 'A'\nmodel = \"x' = -0.3x + y; y' = -x - 0.3y; x(0) = 1; y(0) = 0\"\n\
         [[view]]\nkind = 'portrait-sketch'\nx = [-3, 3]\ny = [-3, 3]\nstarts = [[2.5, 0], [-2, 0]]",
    );
    let mut good = |hand: fn(Vec<Point>) -> Vec<Point>| {
        trace(&mut lab, hand);
        lab.display.measures["good"]
    };
    assert_eq!(good(|orbit| orbit.iter().map(|[x, y]| [x + 0.2 * y, 1.15 * y + 0.1]).collect()), 2.0);
    assert_eq!(good(|orbit| orbit.iter().map(|[x, y]| [*x, -y]).collect()), 0.0);
    assert_eq!(good(|orbit| orbit[..orbit.len() / 5].to_vec()), 0.0);
    assert_eq!(good(|orbit| orbit), 2.0);
}

#[test]
fn a_closed_orbit_can_be_typed_from_its_ring_back_to_it() {
    let mut lab = open(
        "id = 'a'\ntitle = 'A'\nmodel = \"x' = y; y' = -x; x(0) = 1; y(0) = 0\"\n\
         [[view]]\nkind = 'portrait-sketch'\nx = [-3, 3]\ny = [-3, 3]\nstarts = [[2, 0], [0, 1]]",
    );
    let outer = [[2.0, 0.0], [0.0, -2.0], [-2.0, 0.0], [0.0, 2.0], [2.0, 0.0]];
    for at in outer.into_iter().chain([[0.0, 1.0], [1.0, 0.0], [0.0, -1.0], [-1.0, 0.0], [0.0, 1.0]]) {
        lab.act(Action::Point { panel: 0, at, begins: false });
    }
    lab.refresh();
    assert_eq!(lab.display.measures["good"], 2.0);
}
