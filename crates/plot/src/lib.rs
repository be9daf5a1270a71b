//! Plain-data figures, drawn on any plotters backend.
//!
//! A [`Figure`] may hold any `f64` at all. Plotters clamps stray points to the border, draws NaN on
//! the axis and overflows on large values, so it is only ever given finite, clipped pixel coordinates
//! and ticks chosen here.

mod axes;
mod axis;
mod body;
mod clip;
mod draw;
mod drawing;
mod figure;
mod fine;
mod heat;
mod ink;
mod layout;
mod link;
mod mark;
mod motion;
mod pen;
mod picture;
mod raster;
mod stroke;
mod svg;
mod text;
mod thin;
mod ticks;

pub use axis::{Axis, Scale};
pub use body::Body;
pub use drawing::{Bulk, Drawing, Moment};
pub use figure::Figure;
pub use fine::{FINENESS, Fine};
pub use heat::HeatMap;
pub use ink::{Colour, Dash, Marker, Theme};
pub use layout::Layout;
pub use link::Link;
pub use mark::{Mark, Row, Rows, Shape, Side};
pub use motion::Motion;
pub use numeric::{GAP, Interval, Point};
pub use picture::picture;
pub use raster::Raster;
pub use svg::svg;
pub use thin::keep_extremes;

pub(crate) fn is_finite(point: Point) -> bool {
    point[0].is_finite() && point[1].is_finite()
}

pub(crate) fn between(from: Point, to: Point, share: f64) -> Point {
    [from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])]
}

pub(crate) fn distance(from: Point, to: Point) -> f64 {
    let (across, down) = (to[0] - from[0], to[1] - from[1]);
    let square = across * across + down * down;
    if square.is_normal() { square.sqrt() } else { libm::hypot(across, down) }
}
