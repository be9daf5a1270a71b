//! Draws a figure in two layers: the still one can be kept while the moving one is drawn again.

use crate::body::{Body, Paint};
use crate::clip::Frame;
use crate::pen::{Ink, Pen};
use crate::text::{self, LABEL_SIZE};
use crate::{Colour, Dash, Drawing, Figure, Layout, Mark, Marker, Motion, Point, Shape, Side};
use crate::{between, distance, link};
use plotters::style::text_anchor::HPos;

/// What the moving layer depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moment {
    pub time: f64,
    /// The table row whose points are ringed.
    pub row: Option<u32>,
}

impl Drawing {
    /// The axes and the still marks.
    pub fn still(figure: &Figure, layout: &Layout) -> Self {
        let pen = Pen::new(layout);
        pen.axes(figure);
        for mark in figure.marks.iter().filter(|mark| mark.motion == Motion::Still) {
            pen.mark(mark, &mark.points);
        }
        pen.finish()
    }

    /// The moving marks as they stand at `moment`, and rings on the points of its row.
    pub fn moving(figure: &Figure, layout: &Layout, moment: Moment) -> Self {
        let pen = Pen::new(layout);
        for mark in &figure.marks {
            if mark.motion != Motion::Still {
                pen.mark(mark, &mark.motion.points_at(&mark.points, moment.time));
            }
            for (&point, _) in mark.points.iter().zip(&mark.rows).filter(|(_, row)| Some(**row) == moment.row)
            {
                let centre = layout.pixel(point);
                if layout.shows(centre) {
                    pen.disc(centre, 10.0, Ink { colour: mark.colour, opacity: 0.2, width: 0.0 });
                    pen.stroke(
                        &circle(centre, 10.0),
                        pen.surface(),
                        Ink::solid(mark.colour, 1.5),
                        Dash::Solid,
                    );
                }
            }
        }
        pen.finish()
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

impl Pen<'_> {
    fn mark(&self, mark: &Mark, points: &[Point]) {
        let frame = self.layout.frame;
        let ink = Ink { colour: mark.colour, opacity: mark.opacity, width: mark.width };
        let pixels: Vec<Point> = points.iter().map(|&point| self.layout.pixel(point)).collect();
        let stroke = |line: &[Point]| self.stroke(line, frame.grown(0.01), ink, mark.dash);
        let shown = pixels.iter().copied().filter(|&pixel| self.layout.shows(pixel));
        let pairs = pixels.chunks_exact(2).map(|pair| (pair[0], pair[1]));
        let vectors = (points.chunks_exact(2).zip(pixels.iter().step_by(2)))
            .filter(|(_, at)| self.layout.shows(**at))
            .map(|(pair, &at)| (at, self.layout.heading(pair[1])));
        match &mark.shape {
            Shape::Line => stroke(&pixels),
            Shape::Area => self.fill(&pixels, frame, ink),
            Shape::Dots(marker) => shown.for_each(|at| self.marker(*marker, at, mark.size, ink)),
            Shape::Verticals => points.iter().for_each(|point| {
                let x = self.layout.pixel([point[0], 1.0])[0];
                stroke(&[[x, frame.top], [x, frame.bottom]])
            }),
            Shape::Horizontals => points.iter().for_each(|point| {
                let y = self.layout.pixel([1.0, point[1]])[1];
                stroke(&[[frame.left, y], [frame.right, y]])
            }),
            Shape::Label(words, side) => shown.for_each(|at| self.label(words, at, *side, mark)),
            Shape::Segments => pairs.for_each(|(from, to)| stroke(&[from, to])),
            Shape::Arrows => pairs.for_each(|(from, to)| self.arrow(from, to, ink, mark.dash)),
            Shape::Springs => pairs.for_each(|(from, to)| {
                stroke(&stretched(from, to, |length| link::spring(length, mark.size)))
            }),
            Shape::Links(link) => pairs.for_each(|(from, to)| {
                stroke(&stretched(from, to, |length| link.outline(length, mark.size)))
            }),
            Shape::Circles => pairs.for_each(|(centre, rim)| stroke(&circle(centre, distance(centre, rim)))),
            Shape::Directions { heads } => {
                let reach = mark.size.min(room(&pixels));
                vectors.for_each(|(at, heading)| {
                    let Some(heading) = heading else { return };
                    let [from, to] = [-reach, reach].map(|along| turned(at, heading, [along, 0.0]));
                    if *heads { self.arrow(from, to, ink, Dash::Solid) } else { stroke(&[from, to]) }
                })
            }
            Shape::Bodies(body) => vectors.for_each(|(at, heading)| {
                self.body(*body, at, heading.unwrap_or([1.0, 0.0]), mark.size, ink)
            }),
            Shape::Cars => pairs
                .filter(|&(front, back)| self.layout.shows(front) || self.layout.shows(back))
                .for_each(|(front, back)| {
                    self.body(Body::Car, front, heading(back, front), distance(back, front) / 2.0, ink)
                }),
        }
    }

    fn body(&self, body: Body, at: Point, heading: Point, size: f64, ink: Ink) {
        body.parts().into_iter().for_each(|(paint, outline)| {
            let colour = match paint {
                Paint::Own => ink.colour,
                Paint::Tyre => Colour::Ink,
                Paint::Glass => Colour::Raised,
                Paint::Wing => Colour::Sky,
            };
            self.outline(&outline, at, heading, size, Ink { colour, ..ink })
        })
    }

    fn outline(&self, corners: &[Point], at: Point, heading: Point, size: f64, ink: Ink) {
        let placed = corners.iter().map(|corner| turned(at, heading, corner.map(|unit| unit * size)));
        self.fill(&placed.collect::<Vec<_>>(), self.surface(), ink)
    }

    fn marker(&self, marker: Marker, at: Point, size: f64, ink: Ink) {
        match marker {
            Marker::Disc => self.disc(at, size, ink),
            Marker::Ring => {
                self.disc(at, size + 0.5, ink);
                self.disc(
                    at,
                    size + 0.5 - ink.width,
                    Ink { opacity: ink.opacity, ..Ink::solid(Colour::Raised, 0.0) },
                )
            }
            Marker::Cross => [size, -size].into_iter().for_each(|rise| {
                let ends = [[at[0] - size, at[1] - rise], [at[0] + size, at[1] + rise]];
                self.stroke(&ends, self.surface(), ink, Dash::Solid)
            }),
            _ => self.outline(marker.corners(), at, [1.0, 0.0], size, ink),
        }
    }

    fn arrow(&self, from: Point, to: Point, ink: Ink, dash: Dash) {
        let length = distance(from, to);
        let head = (2.5 + 3.2 * ink.width).min(0.6 * length);
        self.stroke(&[from, between(to, from, 0.7 * head / length)], self.layout.frame, ink, dash);
        if length > 0.0 && self.layout.shows(to) {
            self.outline(&[[0.0, 0.0], [-1.0, 0.42], [-1.0, -0.42]], to, heading(from, to), head, ink);
        }
    }

    fn label(&self, words: &str, [x, y]: Point, side: Side, mark: &Mark) {
        let (half, away) = (text::width(words, LABEL_SIZE) / 2.0, mark.size);
        let [x, y] = match side {
            Side::Above => [x, y - away - 7.0],
            Side::Below => [x, y + away + 7.0],
            Side::Left => [x - away - half, y],
            Side::Right => [x + away + half, y],
            Side::Centre => [x, y],
        };
        let Frame { left, top, right, bottom } = self.layout.frame;
        let at = [x.min(right + 10.0 - half).max(left + 2.0 + half), y.min(bottom - 7.0).max(top)];
        self.text(words, at, HPos::Center, mark.colour, LABEL_SIZE)
    }
}

/// Lays a line that is drawn for a length along the x axis between two points.
fn stretched(from: Point, to: Point, outline: impl Fn(f64) -> Vec<Point>) -> Vec<Point> {
    let heading = heading(from, to);
    outline(distance(from, to)).into_iter().map(|corner| turned(from, heading, corner)).collect()
}
