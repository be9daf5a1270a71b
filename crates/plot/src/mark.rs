//! A mark is a list of points and a way to draw them.

use crate::{Body, Colour, Dash, Link, Marker, Motion, Point};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Where a label stands relative to its point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    #[default]
    Above,
    Below,
    Left,
    Right,
    Centre,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    /// A line through the points, broken where one is not finite.
    Line,
    /// Filled loops, parted by [`crate::GAP`]. A loop that runs the other way is a hole.
    Area,
    Dots(Marker),
    /// A vertical line through each point.
    Verticals,
    /// A horizontal line through each point.
    Horizontals,
    /// Text beside each point.
    Label(String, Side),
    /// Pairs of ends.
    Segments,
    /// Pairs: tail and head.
    Arrows,
    /// Pairs of ends.
    Springs,
    /// Pairs of ends.
    Links(Link),
    /// Pairs: a centre and a point on the rim.
    Circles,
    /// Pairs: a position and a vector. Only the vector's direction shows.
    Directions {
        heads: bool,
    },
    /// Pairs: a position and the vector that the body faces along.
    Bodies(Body),
    /// Pairs: the front and the back of a car, which is as large as it takes to fill them.
    Cars,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub shape: Shape,
    pub points: Vec<Point>,
    pub colour: Colour,
    pub opacity: f64,
    /// The width of strokes, in CSS pixels.
    pub width: f64,
    /// In CSS pixels: the radius of a dot, half the length of a direction or body, a label's distance.
    pub size: f64,
    pub dash: Dash,
    pub motion: Motion,
    pub rows: Rows,
    /// The points of a line that are drawn in full. The rest of it is faint. `None` is all of them.
    pub firm: Option<Range<usize>>,
}

/// One row of one table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub table: usize,
    pub index: u32,
}

/// The rows that list a mark's points.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    /// `None` leaves the choice to whoever shows the figure.
    pub table: Option<usize>,
    /// One for each point, or none at all.
    pub indices: Vec<u32>,
}

impl Mark {
    pub fn new(shape: Shape, points: Vec<Point>, colour: Colour) -> Self {
        let (width, size, opacity) = match shape {
            Shape::Line | Shape::Arrows => (2.0, 0.0, 1.0),
            Shape::Area => (0.0, 0.0, 0.16),
            Shape::Dots(_) => (1.5, 3.5, 1.0),
            Shape::Verticals | Shape::Horizontals => (1.0, 0.0, 1.0),
            Shape::Directions { .. } => (1.0, 7.0, 1.0),
            Shape::Bodies(_) | Shape::Cars => (1.5, 14.0, 1.0),
            Shape::Label(..) | Shape::Segments | Shape::Springs | Shape::Links(_) | Shape::Circles => {
                (1.5, 8.0, 1.0)
            }
        };
        let (dash, motion) = (Dash::Solid, Motion::Still);
        Self { shape, points, colour, opacity, width, size, dash, motion, rows: Rows::default(), firm: None }
    }

    pub fn line(points: Vec<Point>, colour: Colour) -> Self {
        Self::new(Shape::Line, points, colour)
    }

    pub fn dots(points: Vec<Point>, marker: Marker, colour: Colour) -> Self {
        Self::new(Shape::Dots(marker), points, colour)
    }

    /// `^` or `_` raises or lowers the rest of the text.
    pub fn label(at: Point, text: impl Into<String>, side: Side, colour: Colour) -> Self {
        Self::new(Shape::Label(text.into(), side), vec![at], colour)
    }

    pub fn opacity(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }

    pub fn width(self, width: f64) -> Self {
        Self { width, ..self }
    }

    pub fn size(self, size: f64) -> Self {
        Self { size, ..self }
    }

    pub fn dash(self, dash: Dash) -> Self {
        Self { dash, ..self }
    }

    pub fn motion(self, motion: Motion) -> Self {
        Self { motion, ..self }
    }

    pub fn firm(self, firm: Option<Range<usize>>) -> Self {
        Self { firm, ..self }
    }

    pub fn rows(self, indices: Vec<u32>) -> Self {
        Self { rows: Rows { table: None, indices }, ..self }
    }

    pub fn rows_in(self, table: usize, indices: Vec<u32>) -> Self {
        Self { rows: Rows { table: Some(table), indices }, ..self }
    }

    /// Each point that a table lists, with its row.
    pub fn listed(&self) -> impl Iterator<Item = (Point, Row)> {
        let rows = self.rows.indices.iter().filter_map(|&index| Some(Row { table: self.rows.table?, index }));
        self.points.iter().copied().zip(rows)
    }
}
