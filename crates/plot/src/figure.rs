//! A figure: two axes and the marks between them.

use crate::{Axis, HeatMap, Layout, Mark, Motion, Point, Row, Shape, distance};
use serde::{Deserialize, Serialize};

/// How near the pointer must be to a point to light its row, in CSS pixels.
const REACH: f64 = 18.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub x: Axis,
    pub y: Axis,
    /// A unit is as long on both axes; whichever has room to spare shows more.
    pub equal: bool,
    /// The widths past which equal axes show no more. The frame shrinks instead.
    pub widest: Option<Point>,
    /// Whether the x and the y axis have a grid, ticks and a label.
    pub ruled: [bool; 2],
    /// Under the marks, with its scale to the right.
    pub heat: Option<HeatMap>,
    /// Painted in order; the moving ones go over the still ones.
    pub marks: Vec<Mark>,
}

impl Figure {
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, equal: false, widest: None, ruled: [true; 2], heat: None, marks: Vec::new() }
    }

    pub fn with_equal_axes(self) -> Self {
        Self { equal: true, ..self }
    }

    pub fn add(&mut self, mark: Mark) {
        self.marks.push(mark);
    }

    pub fn moves(&self) -> bool {
        self.marks.iter().any(|mark| mark.motion != Motion::Still)
    }

    /// The nearest point of a curve or dot to a pixel, if one is within reach.
    pub fn point_near(&self, layout: &Layout, pixel: Point) -> Option<Point> {
        let curves = self.marks.iter().filter(|mark| matches!(mark.shape, Shape::Line | Shape::Dots(_)));
        // Most frames of a moving mark are not on show.
        let curves = curves.filter(|mark| !matches!(mark.motion, Motion::Frames(_) | Motion::Jumps(_)));
        let points = curves.flat_map(|mark| &mark.points).map(|&point| (layout.pixel(point), point));
        points
            .filter(|(at, _)| distance(*at, pixel) <= REACH && layout.shows(*at))
            .min_by(|a, b| distance(a.0, pixel).total_cmp(&distance(b.0, pixel)))
            .map(|(_, point)| point)
    }

    /// The table row of the linked point nearest to a pixel, if one is within reach.
    pub fn row_near(&self, layout: &Layout, pixel: Point) -> Option<Row> {
        let linked = self.marks.iter().flat_map(Mark::listed);
        linked
            .map(|(point, row)| (distance(layout.pixel(point), pixel), row))
            .filter(|&(gap, _)| gap <= REACH)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, row)| row)
    }
}
