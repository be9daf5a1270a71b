//! The grid, the tick labels and the axis labels.

use crate::clip::Frame;
use crate::pen::Pen;
use crate::stroke::{Anchor, Ink};
use crate::text::{self, LABEL_SIZE, TICK_SIZE};
use crate::{Axis, Colour, Dash, Figure, Point, Scale};

pub(crate) fn draw(pen: &Pen, figure: &Figure) {
    let Frame { left, top, right, bottom } = pen.layout.frame;
    if figure.ruled[0] {
        for (place, label) in &pen.layout.ticks[0].marks {
            let x = pen.layout.pixel_of_place([*place, 0.0])[0];
            rule(pen, [x, top], [x, bottom], grid_ink(&figure.x, *place));
            let half = text::width(label, TICK_SIZE) / 2.0;
            let at = [x.min(pen.layout.size[0] - half - 1.0), bottom + 12.0];
            text::write(pen, label, at, Anchor::Center, Colour::Muted, TICK_SIZE);
        }
        rule(pen, [left, bottom], [right, bottom], Ink::solid(Colour::Rule, 1.0));
        let at = [(left + right) / 2.0, bottom + 30.0];
        text::write(pen, &axis_label(pen, &figure.x, 0), at, Anchor::Center, Colour::Ink, LABEL_SIZE);
    }
    if figure.ruled[1] {
        for (place, label) in &pen.layout.ticks[1].marks {
            let y = pen.layout.pixel_of_place([0.0, *place])[1];
            rule(pen, [left, y], [right, y], grid_ink(&figure.y, *place));
            text::write(pen, label, [left - 6.0, y], Anchor::Right, Colour::Muted, TICK_SIZE);
        }
        rule(pen, [left, top], [left, bottom], Ink::solid(Colour::Rule, 1.0));
        let label = axis_label(pen, &figure.y, 1);
        let at = [(left - text::width(&label, LABEL_SIZE) / 2.0).max(2.0), top - 15.0];
        text::write(pen, &label, at, Anchor::Left, Colour::Ink, LABEL_SIZE);
    }
}

fn axis_label(pen: &Pen, axis: &Axis, index: usize) -> String {
    match &pen.layout.ticks[index].origin {
        Some(origin) => format!("{} {origin}", axis.label),
        None => axis.label.clone(),
    }
}

/// A thin line through the middle of a row or column of pixels, where it is crisp.
fn rule(pen: &Pen, from: Point, to: Point, ink: Ink) {
    let ends = [from, to].map(|end| end.map(|coordinate| libm::floor(coordinate) + 0.5));
    pen.stroke(&ends, pen.layout.frame.grown(1.0), ink, Dash::Solid)
}

fn grid_ink(axis: &Axis, place: f64) -> Ink {
    let is_zero = axis.scale == Scale::Linear && place == 0.0;
    Ink::solid(if is_zero { Colour::Rule } else { Colour::Grid }, 1.0)
}
