//! What a pen leaves: clipped and rounded, and ready to paint.

use crate::{Colour, FINENESS, Raster};
use plotters::style::text_anchor::HPos;

/// A corner takes about as long to paint as this many pixels of line.
const PIXELS_IN_A_CORNER: usize = 16;
/// Starting a stroke takes about as long as this many corners.
const CORNERS_IN_A_START: usize = 8;

/// In units of `1 / FINENESS` pixel.
pub type Spot = (i32, i32);

#[derive(PartialEq)]
pub(crate) enum Stroke {
    Path(Vec<Spot>, Ink),
    Polygon(Vec<Spot>, Ink),
    Raster(Raster),
    Disc(Spot, f64, Ink),
    Text(String, Spot, Anchor, Lettering),
}

impl Stroke {
    /// Roughly, in corners.
    pub fn work(&self) -> usize {
        let (Self::Path(spots, _) | Self::Polygon(spots, _)) = self else { return CORNERS_IN_A_START };
        let sides =
            spots.windows(2).map(|pair| pair[0].0.abs_diff(pair[1].0).max(pair[0].1.abs_diff(pair[1].1)));
        let pixels: usize = sides.map(|side| side as usize / FINENESS as usize).sum();
        CORNERS_IN_A_START + spots.len() + pixels / PIXELS_IN_A_CORNER
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Ink {
    pub colour: Colour,
    pub opacity: f64,
    pub width: f64,
}

impl Ink {
    pub fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, opacity: 1.0, width }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Lettering {
    pub colour: Colour,
    pub size: f64,
    pub italic: bool,
}

/// The part of a text that lies at its place.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Anchor {
    Left,
    Center,
    Right,
}

impl From<Anchor> for HPos {
    fn from(anchor: Anchor) -> Self {
        match anchor {
            Anchor::Left => Self::Left,
            Anchor::Center => Self::Center,
            Anchor::Right => Self::Right,
        }
    }
}
