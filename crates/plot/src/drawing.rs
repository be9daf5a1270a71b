//! Strokes that are ready to paint. This is the only code that talks to plotters.

use crate::pen::{Ink, Lettering};
use crate::{Colour, FINENESS, Theme};
use plotters::coord::Shift;
use plotters::element::{Circle, PathElement, Polygon, Text};
use plotters::prelude::{DrawingArea, DrawingAreaErrorKind, DrawingBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontDesc, FontStyle, RGBAColor, ShapeStyle};
use std::collections::VecDeque;

/// A corner takes about as long to paint as this many pixels of line.
const PIXELS_IN_A_CORNER: usize = 16;
/// Starting a stroke takes about as long as this many corners.
const CORNERS_IN_A_START: usize = 8;

/// In units of `1 / FINENESS` pixel.
pub(crate) type Spot = (i32, i32);

pub(crate) enum Stroke {
    Path(Vec<Spot>, Ink),
    Polygon(Vec<Spot>, Ink),
    Disc(Spot, f64, Ink),
    Text(String, Spot, HPos, Lettering),
}

/// One layer of a figure at one size, in the order of painting.
#[derive(Default)]
pub struct Drawing(pub(crate) VecDeque<Stroke>);

impl Drawing {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes off the first strokes, as many as make about `corners` of work, so that a heavy drawing can be
    /// painted a part at a time.
    pub fn take(&mut self, corners: usize) -> Self {
        let (mut part, mut taken) = (Self::default(), 0);
        while let Some(stroke) = self.0.pop_front() {
            taken += stroke.work();
            part.0.push_back(stroke);
            if taken >= corners {
                break;
            }
        }
        part
    }

    /// `area` counts in units of `1 / FINENESS` pixel.
    pub fn paint<B: DrawingBackend>(
        self,
        area: &DrawingArea<B, Shift>,
        theme: &Theme,
    ) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
        self.0.into_iter().try_for_each(|stroke| match stroke {
            Stroke::Path(path, ink) => area.draw(&PathElement::new(path, style(theme, ink))),
            Stroke::Polygon(corners, ink) => area.draw(&Polygon::new(corners, style(theme, ink))),
            Stroke::Disc(centre, radius, ink) => {
                area.draw(&Circle::new(centre, fine_length(radius), style(theme, ink).filled()))
            }
            Stroke::Text(text, at, anchor, lettering) => {
                let (family, slant) = match lettering.italic {
                    true => (&theme.symbol_font, FontStyle::Italic),
                    false => (&theme.font, FontStyle::Normal),
                };
                let font = FontDesc::new(family.as_str().into(), lettering.size * FINENESS, slant);
                let ink = colour(theme, lettering.colour, 1.0);
                area.draw(&Text::new(text, at, font.color(&ink).pos(Pos::new(anchor, VPos::Center))))
            }
        })
    }
}

impl Stroke {
    /// Roughly, in corners.
    fn work(&self) -> usize {
        let (Self::Path(spots, _) | Self::Polygon(spots, _)) = self else { return CORNERS_IN_A_START };
        let sides =
            spots.windows(2).map(|pair| pair[0].0.abs_diff(pair[1].0).max(pair[0].1.abs_diff(pair[1].1)));
        let pixels: usize = sides.map(|side| side as usize / FINENESS as usize).sum();
        CORNERS_IN_A_START + spots.len() + pixels / PIXELS_IN_A_CORNER
    }
}

fn fine_length(length: f64) -> u32 {
    (length * FINENESS).round().clamp(1.0, 4000.0) as u32
}

fn colour(theme: &Theme, colour: Colour, opacity: f64) -> RGBAColor {
    let [red, green, blue] = theme.colours[colour as usize];
    RGBAColor(red, green, blue, if opacity < 1.0 { opacity.max(0.0) } else { 1.0 })
}

fn style(theme: &Theme, ink: Ink) -> ShapeStyle {
    colour(theme, ink.colour, ink.opacity).stroke_width(fine_length(ink.width))
}
