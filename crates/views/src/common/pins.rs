//! The conditions of a boundary-value problem, marked where its solution must pass.

use lab::{Context, Plot, Style, html};
use plot::{Colour, Marker, Point};
use study::Quantity;

const STYLE: Style = Style::dot(Colour::Ink, Marker::Ring);
const ROOM: f64 = 0.025;

/// Marks those that give one of the quantities a plain value, and gives the extent of the values.
pub fn add(context: &Context, plot: &mut Plot, quantities: &[Quantity]) -> Option<[f64; 2]> {
    let mut pins = study::boundary::pins(&context.model);
    pins.retain(|pin| quantities.iter().any(|quantity| quantity.unknown == Some(pin.entry)));
    let points: Vec<Point> = pins.iter().map(|pin| [pin.t, pin.value]).collect();
    let values = points.iter().map(|point| point[1]);
    let ends = [values.clone().reduce(f64::min)?, values.reduce(f64::max)?];
    // So that a mark at either end is seen whole.
    plot.figure.x.shown = plot.figure.x.shown.padded(ROOM);
    plot.figure.add(STYLE.dots(points).size(5.0));
    plot.name(STYLE, html!("conditions"));
    Some(ends)
}
