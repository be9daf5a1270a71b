//! Views of boundary-value problems.

mod misses;
pub mod shooting;
mod trials;
mod words;

use lab::Style;
use plot::{Colour, Dash, Marker};

/// The student's own shot, and those of Newton's method.
const AIMED: Style =
    Style { marker: Some(Marker::Diamond), ..Style::stroke(Colour::Vermilion, Dash::Dashed) };
/// Only so many solutions are drawn and listed.
const MOST_SOLUTIONS: usize = 6;

/// A solution has one colour and marker on both plots.
fn solution_style(index: usize) -> Style {
    use {Colour::*, Marker::*};
    let looks =
        [(Blue, Disc), (Green, Square), (Purple, Triangle), (Orange, Disc), (Sky, Square), (Olive, Triangle)];
    let (colour, marker) = looks[index % looks.len()];
    let dash = if index < looks.len() / 2 { Dash::Solid } else { Dash::DashDot };
    Style { marker: Some(marker), ..Style::stroke(colour, dash) }
}
