//! A figure in two layers: the still one can be kept while the moving one is drawn again. This is the only code
//! that paints with plotters.

use crate::draw::{draw_mark, ring};
use crate::pen::{POINTS_IN_A_STROKE, Pen, fine};
use crate::stroke::{Ink, Spot, Stroke};
use crate::{Colour, FINENESS, Figure, Layout, Motion, Raster, Row, Theme, axes};
use plotters::coord::Shift;
use plotters::element::{Circle, PathElement, Polygon, Text};
use plotters::prelude::{DrawingArea, DrawingAreaErrorKind, DrawingBackend};
use plotters::style::text_anchor::{Pos, VPos};
use plotters::style::{Color, FontDesc, FontStyle, RGBAColor, ShapeStyle};
use std::collections::VecDeque;

/// What the moving layer depends on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Moment {
    pub time: f64,
    /// The table row whose points are ringed.
    pub row: Option<Row>,
}

/// One layer of a figure at one size, in the order of painting.
#[derive(Default, PartialEq)]
pub struct Drawing(VecDeque<Stroke>);

/// What a surface may be able to paint faster than plotters would. Lengths are in fine units, and colours in CSS.
pub enum Bulk<'a> {
    Raster(&'a Raster),
    Lines {
        lines: &'a mut dyn Iterator<Item = &'a [Spot]>,
        colour: &'a str,
        width: f64,
    },
    /// Each by its centre and radius.
    Discs {
        discs: &'a mut dyn Iterator<Item = (Spot, f64)>,
        colour: &'a str,
    },
}

impl Drawing {
    /// The axes and the still marks.
    pub fn still(figure: &Figure, layout: &Layout) -> Self {
        let pen = Pen::new(layout);
        axes::draw(&pen, figure);
        figure.heat.iter().for_each(|heat| heat.draw(&pen));
        for mark in figure.marks.iter().filter(|mark| mark.motion == Motion::Still) {
            draw_mark(&pen, mark, &mark.points);
        }
        Self(pen.finish().into())
    }

    /// The moving marks as they stand at `moment`, and rings on the points of its row.
    pub fn moving(figure: &Figure, layout: &Layout, moment: Moment) -> Self {
        let pen = Pen::new(layout);
        for mark in &figure.marks {
            if mark.motion != Motion::Still {
                draw_mark(&pen, mark, &mark.motion.points_at(&mark.points, moment.time));
            }
            let chosen = mark.listed().filter(|(_, row)| Some(*row) == moment.row);
            chosen.for_each(|(point, _)| ring(&pen, point, mark.colour));
        }
        Self(pen.finish().into())
    }

    pub(crate) fn strokes(&self) -> impl Iterator<Item = &Stroke> {
        self.0.iter()
    }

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
        &self,
        area: &DrawingArea<B, Shift>,
        theme: &Theme,
    ) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
        self.paint_with(area, theme, &|_| false)
    }

    /// The same on a surface that is first offered strokes in `bulk`, and tells whether it has painted them.
    pub fn paint_with<B: DrawingBackend>(
        &self,
        area: &DrawingArea<B, Shift>,
        theme: &Theme,
        bulk: &dyn Fn(Bulk) -> bool,
    ) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
        let strokes: Vec<&Stroke> = self.0.iter().collect();
        let mut corners = 0;
        let batches = strokes.chunk_by(|a, b| match (a, b) {
            (Stroke::Path(spots, ink), Stroke::Path(more, next)) if ink == next => {
                corners += spots.len();
                corners + more.len() <= POINTS_IN_A_STROKE || std::mem::take(&mut corners) == 0
            }
            _ => {
                corners = 0;
                matches!((a, b), (Stroke::Disc(.., ink), Stroke::Disc(.., next)) if ink == next)
            }
        });
        let left = batches.filter(|batch| !offer(batch, theme, bulk));
        left.flatten().try_for_each(|stroke| paint(stroke, area, theme))
    }
}

/// The strokes are of one kind and ink.
fn offer(batch: &[&Stroke], theme: &Theme, bulk: &dyn Fn(Bulk) -> bool) -> bool {
    let css = |ink: &Ink| {
        let RGBAColor(red, green, blue, opacity) = colour(theme, ink.colour, ink.opacity);
        format!("#{:08x}", u32::from_be_bytes([red, green, blue, (255.0 * opacity + 0.5) as u8]))
    };
    let mut lines = batch.iter().filter_map(|stroke| match stroke {
        Stroke::Path(spots, _) => Some(&spots[..]),
        _ => None,
    });
    let mut discs = batch.iter().filter_map(|stroke| match stroke {
        Stroke::Disc(centre, radius, _) => Some((*centre, fine_length(*radius).into())),
        _ => None,
    });
    match batch[0] {
        Stroke::Raster(raster) => bulk(Bulk::Raster(raster)),
        Stroke::Path(_, ink) => {
            bulk(Bulk::Lines { lines: &mut lines, colour: &css(ink), width: fine_length(ink.width).into() })
        }
        Stroke::Disc(.., ink) => bulk(Bulk::Discs { discs: &mut discs, colour: &css(ink) }),
        Stroke::Polygon(..) | Stroke::Text(..) => false,
    }
}

fn paint<B: DrawingBackend>(
    stroke: &Stroke,
    area: &DrawingArea<B, Shift>,
    theme: &Theme,
) -> Result<(), DrawingAreaErrorKind<B::ErrorType>> {
    match stroke {
        Stroke::Raster(raster) => raster.rectangles(theme).into_iter().try_for_each(|(ends, colour)| {
            let ([(left, top), (right, bottom)], [red, green, blue]) = (ends.map(fine), colour);
            let corners = vec![(left, top), (right, top), (right, bottom), (left, bottom)];
            area.draw(&Polygon::new(corners, RGBAColor(red, green, blue, 1.0).filled()))
        }),
        Stroke::Path(path, ink) => area.draw(&PathElement::new(&path[..], style(theme, *ink))),
        Stroke::Polygon(corners, ink) => area.draw(&Polygon::new(&corners[..], style(theme, *ink))),
        Stroke::Disc(centre, radius, ink) => {
            area.draw(&Circle::new(*centre, fine_length(*radius), style(theme, *ink).filled()))
        }
        Stroke::Text(text, at, anchor, lettering) => {
            let (family, slant) = match lettering.italic {
                true => (&theme.symbol_font, FontStyle::Italic),
                false => (&theme.font, FontStyle::Normal),
            };
            let font = FontDesc::new(family.as_str().into(), lettering.size * FINENESS, slant);
            let (ink, anchor) =
                (colour(theme, lettering.colour, 1.0), Pos::new((*anchor).into(), VPos::Center));
            area.draw(&Text::new(&text[..], *at, font.color(&ink).pos(anchor)))
        }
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
