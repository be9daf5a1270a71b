//! Draws each shape of mark.

use crate::body::{Body, Paint};
use crate::clip::Frame;
use crate::pen::Pen;
use crate::stroke::{Anchor, Ink};
use crate::text::{self, LABEL_SIZE};
use crate::{Colour, Dash, Mark, Marker, Point, Shape, Side, between, distance, link};

/// The opacity of the faint part of a line, as a share of the rest's.
const FAINT: f64 = 0.3;

/// Picks out a point of the chosen row.
pub(crate) fn ring(pen: &Pen, point: Point, colour: Colour) {
    const RADIUS: f64 = 10.0;
    let centre = pen.layout.pixel(point);
    if pen.layout.shows(centre) {
        pen.disc(centre, RADIUS, Ink { colour, opacity: 0.2, width: 0.0 });
        pen.stroke(&circle(centre, RADIUS), pen.surface(), Ink::solid(colour, 1.5), Dash::Solid);
    }
}

fn circle(centre: Point, radius: f64) -> Vec<Point> {
    let corners = if radius < 12.0 { 24 } else { 120 };
    let angles = (0..=corners).map(|i| f64::from(i) / f64::from(corners) * std::f64::consts::TAU);
    angles.map(|angle| turned(centre, [libm::cos(angle), libm::sin(angle)], [radius, 0.0])).collect()
}

/// The point that is `along` and `across` from `origin`, facing the unit vector `heading`.
fn turned(origin: Point, heading: Point, [along, across]: Point) -> Point {
    [
        origin[0] + along * heading[0] - across * heading[1],
        origin[1] + along * heading[1] + across * heading[0],
    ]
}

fn heading(from: Point, to: Point) -> Point {
    let length = distance(from, to);
    [(to[0] - from[0]) / length, (to[1] - from[1]) / length]
}

/// How far the marks of a dense field may reach, so that on a narrow screen they do not run together.
fn room(pairs: &[Point]) -> f64 {
    let gaps = pairs.windows(3).step_by(2).take(4).map(|next| distance(next[0], next[2]));
    if pairs.len() < 64 { f64::INFINITY } else { (0.44 * gaps.fold(0.0, f64::max)).max(3.0) }
}

pub(crate) fn draw_mark(pen: &Pen, mark: &Mark, points: &[Point]) {
    let frame = pen.layout.frame;
    let ink = Ink { colour: mark.colour, opacity: mark.opacity, width: mark.width };
    let pixels: Vec<Point> = points.iter().map(|&point| pen.layout.pixel(point)).collect();
    let stroke = |line: &[Point]| pen.stroke(line, frame.grown(0.01), ink, mark.dash);
    let shown = pixels.iter().copied().filter(|&pixel| pen.layout.shows(pixel));
    let pairs = pixels.chunks_exact(2).map(|pair| (pair[0], pair[1]));
    let vectors = (points.chunks_exact(2).zip(pixels.iter().step_by(2)))
        .filter(|(_, at)| pen.layout.shows(**at))
        .map(|(pair, &at)| (at, pen.layout.heading(pair[1])));
    match &mark.shape {
        Shape::Line => line(pen, mark, &pixels, ink),
        Shape::Area => pen.fill(&pixels, frame, ink),
        Shape::Dots(marker) => shown.for_each(|at| draw_marker(pen, *marker, at, mark.size, ink)),
        Shape::Verticals => points.iter().for_each(|point| {
            let x = pen.layout.pixel([point[0], 1.0])[0];
            stroke(&[[x, frame.top], [x, frame.bottom]])
        }),
        Shape::Horizontals => points.iter().for_each(|point| {
            let y = pen.layout.pixel([1.0, point[1]])[1];
            stroke(&[[frame.left, y], [frame.right, y]])
        }),
        Shape::Label(words, side) => shown.for_each(|at| label(pen, words, at, *side, mark)),
        Shape::Segments => pairs.for_each(|(from, to)| stroke(&[from, to])),
        Shape::Arrows => pairs.for_each(|(from, to)| arrow(pen, from, to, ink, mark.dash)),
        Shape::Springs => pairs
            .for_each(|(from, to)| stroke(&stretched(from, to, |length| link::spring(length, mark.size)))),
        Shape::Links(link) => pairs
            .for_each(|(from, to)| stroke(&stretched(from, to, |length| link.outline(length, mark.size)))),
        Shape::Circles => pairs.for_each(|(centre, rim)| stroke(&circle(centre, distance(centre, rim)))),
        Shape::Directions { heads } => {
            let reach = mark.size.min(room(&pixels));
            vectors.for_each(|(at, heading)| {
                let Some(heading) = heading else { return };
                let [from, to] = [-reach, reach].map(|along| turned(at, heading, [along, 0.0]));
                if *heads { arrow(pen, from, to, ink, Dash::Solid) } else { stroke(&[from, to]) }
            })
        }
        Shape::Bodies(body) => vectors.for_each(|(at, heading)| {
            draw_body(pen, *body, at, heading.unwrap_or([1.0, 0.0]), mark.size, ink)
        }),
        Shape::Cars => pairs
            .filter(|&(front, back)| pen.layout.shows(front) || pen.layout.shows(back))
            .for_each(|(front, back)| {
                draw_body(pen, Body::Car, front, heading(back, front), distance(back, front) / 2.0, ink)
            }),
    }
}

/// The faint parts go underneath, and each shares a point with the firm one.
fn line(pen: &Pen, mark: &Mark, pixels: &[Point], ink: Ink) {
    let stroke = |part: &[Point], ink| pen.stroke(part, pen.layout.frame.grown(0.01), ink, mark.dash);
    let Some(firm) = &mark.firm else { return stroke(pixels, ink) };
    // A line that grows with the clock has only the first of its points.
    let end = firm.end.min(pixels.len());
    let start = firm.start.min(end);
    for part in [&pixels[..end.min(start + 1)], &pixels[end.saturating_sub(1)..]] {
        if part.len() > 1 {
            stroke(part, Ink { opacity: FAINT * ink.opacity, ..ink });
        }
    }
    stroke(&pixels[start..end], ink);
}

fn draw_body(pen: &Pen, body: Body, at: Point, heading: Point, size: f64, ink: Ink) {
    body.parts().into_iter().for_each(|(paint, outline)| {
        let colour = match paint {
            Paint::Own => ink.colour,
            Paint::Tyre => Colour::Ink,
            Paint::Glass => Colour::Raised,
            Paint::Wing => Colour::Sky,
        };
        polygon(pen, &outline, at, heading, size, Ink { colour, ..ink })
    })
}

fn polygon(pen: &Pen, corners: &[Point], at: Point, heading: Point, size: f64, ink: Ink) {
    let placed = corners.iter().map(|corner| turned(at, heading, corner.map(|unit| unit * size)));
    pen.fill(&placed.collect::<Vec<_>>(), pen.surface(), ink)
}

fn draw_marker(pen: &Pen, marker: Marker, at: Point, size: f64, ink: Ink) {
    match marker {
        Marker::Disc => pen.disc(at, size, ink),
        Marker::Ring => {
            pen.disc(at, size + 0.5, ink);
            pen.disc(at, size + 0.5 - ink.width, Ink { colour: Colour::Raised, ..ink })
        }
        Marker::Cross => [size, -size].into_iter().for_each(|rise| {
            let ends = [[at[0] - size, at[1] - rise], [at[0] + size, at[1] + rise]];
            pen.stroke(&ends, pen.surface(), ink, Dash::Solid)
        }),
        _ => polygon(pen, marker.corners(), at, [1.0, 0.0], size, ink),
    }
}

fn arrow(pen: &Pen, from: Point, to: Point, ink: Ink, dash: Dash) {
    let length = distance(from, to);
    let head = (2.5 + 3.2 * ink.width).min(0.6 * length);
    pen.stroke(&[from, between(to, from, 0.7 * head / length)], pen.layout.frame, ink, dash);
    if length > 0.0 && pen.layout.shows(to) {
        polygon(pen, &[[0.0, 0.0], [-1.0, 0.42], [-1.0, -0.42]], to, heading(from, to), head, ink);
    }
}

fn label(pen: &Pen, words: &str, [x, y]: Point, side: Side, mark: &Mark) {
    let (half, away) = (text::width(words, LABEL_SIZE) / 2.0, mark.size);
    let [x, y] = match side {
        Side::Above => [x, y - away - 7.0],
        Side::Below => [x, y + away + 7.0],
        Side::Left => [x - away - half, y],
        Side::Right => [x + away + half, y],
        Side::Centre => [x, y],
    };
    let Frame { left, top, right, bottom } = pen.layout.frame;
    let at = [x.min(right + 10.0 - half).max(left + 2.0 + half), y.min(bottom - 7.0).max(top)];
    text::write(pen, words, at, Anchor::Center, mark.colour, LABEL_SIZE)
}

/// Lays a line that is drawn for a length along the x axis between two points.
fn stretched(from: Point, to: Point, outline: impl Fn(f64) -> Vec<Point>) -> Vec<Point> {
    let heading = heading(from, to);
    outline(distance(from, to)).into_iter().map(|corner| turned(from, heading, corner)).collect()
}
