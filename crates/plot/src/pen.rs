//! The only code that talks to plotters. Everything is clipped and rounded here.

use crate::clip::Frame;
use crate::thin::without_retracing;
use crate::{Colour, Dash, FINENESS, Layout, Point, Theme, between, distance, is_finite, keep_extremes};
use plotters::coord::Shift;
use plotters::element::{Circle, PathElement, Polygon, Text};
use plotters::prelude::{DrawingArea, DrawingAreaErrorKind, DrawingBackend};
use plotters::style::text_anchor::{HPos, Pos, VPos};
use plotters::style::{Color, FontDesc, FontStyle, RGBAColor, ShapeStyle};

/// A line longer than this many pixels is a tangle. It is drawn solid, and not twice in one place.
const TANGLED: f64 = 20_000.0;
const SHORT_STROKE: f64 = 20.0;
/// Browsers stroke many short paths much faster than one long one that crosses itself.
const POINTS_IN_A_STROKE: usize = 2000;

pub type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

#[derive(Clone, Copy)]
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

#[derive(Clone, Copy)]
pub(crate) struct Lettering {
    pub colour: Colour,
    pub size: f64,
    pub italic: bool,
}

pub(crate) struct Pen<'a, B: DrawingBackend> {
    pub area: &'a DrawingArea<B, Shift>,
    pub layout: &'a Layout,
    pub theme: &'a Theme,
}

fn fine(pixel: Point) -> (i32, i32) {
    // `round` is a call in wasm, and this is an instruction.
    ((pixel[0] * FINENESS).round_ties_even() as i32, (pixel[1] * FINENESS).round_ties_even() as i32)
}

fn fine_length(length: f64) -> u32 {
    (length * FINENESS).round().clamp(1.0, 4000.0) as u32
}

impl<B: DrawingBackend> Pen<'_, B> {
    pub fn surface(&self) -> Frame {
        Frame { left: 0.0, top: 0.0, right: self.layout.size[0], bottom: self.layout.size[1] }
    }

    fn colour(&self, colour: Colour, opacity: f64) -> RGBAColor {
        let [red, green, blue] = self.theme.colours[colour as usize];
        RGBAColor(red, green, blue, if opacity < 1.0 { opacity.max(0.0) } else { 1.0 })
    }

    fn style(&self, ink: Ink) -> ShapeStyle {
        self.colour(ink.colour, ink.opacity).stroke_width(fine_length(ink.width))
    }

    pub fn stroke(&self, pixels: &[Point], within: Frame, ink: Ink, dash: Dash) -> Drawn<B> {
        for piece in within.line(pixels) {
            let piece = keep_extremes(piece, 0.3);
            let length: f64 = piece.windows(2).map(|pair| distance(pair[0], pair[1])).sum();
            // Long strokes side by side make a solid band, which leaving any out would streak.
            let is_winding = length < SHORT_STROKE * piece.len() as f64;
            if length > TANGLED && is_winding && ink.opacity > 0.8 {
                let lines = without_retracing(&piece, self.layout.size);
                lines.iter().try_for_each(|line| self.path(line, ink))?;
            } else if length > TANGLED {
                self.path(&keep_extremes(piece, if is_winding { 0.3 } else { 0.7 }), ink)?;
            } else if dash == Dash::Solid {
                self.path(&piece, ink)?;
            } else {
                dashes(&piece, dash.pattern()).iter().try_for_each(|dash| self.path(dash, ink))?;
            }
        }
        Ok(())
    }

    fn path(&self, pixels: &[Point], ink: Ink) -> Drawn<B> {
        for start in (0..pixels.len().saturating_sub(1)).step_by(POINTS_IN_A_STROKE) {
            let part = &pixels[start..pixels.len().min(start + POINTS_IN_A_STROKE + 1)];
            let path: Vec<_> = part.iter().copied().map(fine).collect();
            self.area.draw(&PathElement::new(path, self.style(ink)))?;
        }
        Ok(())
    }

    pub fn fill(&self, pixels: &[Point], within: Frame, ink: Ink) -> Drawn<B> {
        // The loops become one polygon, joined by bridges of no width, so that holes stay open.
        let mut corners = Vec::new();
        for outline in pixels.split(|&pixel| !is_finite(pixel)) {
            let outline = within.polygon(outline);
            if let Some(&first) = outline.first() {
                corners.extend(outline.into_iter().chain([first]).map(fine));
                corners.push(corners[0]);
            }
        }
        if corners.is_empty() { Ok(()) } else { self.area.draw(&Polygon::new(corners, self.style(ink))) }
    }

    pub fn disc(&self, centre: Point, radius: f64, ink: Ink) -> Drawn<B> {
        if !self.surface().contains(centre) {
            return Ok(());
        }
        self.area.draw(&Circle::new(fine(centre), fine_length(radius), self.style(ink).filled()))
    }

    /// Writes one run of text, centred on `at` vertically.
    pub fn write(&self, text: &str, at: Point, anchor: HPos, lettering: Lettering) -> Drawn<B> {
        if text.is_empty() || !self.surface().contains(at) {
            return Ok(());
        }
        let (family, style) = match lettering.italic {
            true => (&self.theme.symbol_font, FontStyle::Italic),
            false => (&self.theme.font, FontStyle::Normal),
        };
        let font = FontDesc::new(family.as_str().into(), lettering.size * FINENESS, style);
        let style = font.color(&self.colour(lettering.colour, 1.0)).pos(Pos::new(anchor, VPos::Center));
        self.area.draw(&Text::new(text, fine(at), style))
    }
}

/// Cuts a line into the inked parts of a pattern of alternate ink and gap.
fn dashes(line: &[Point], pattern: &[f64]) -> Vec<Vec<Point>> {
    let mut dashes = vec![line[..1].to_vec()];
    let (mut part, mut left) = (0, pattern[0]);
    for pair in line.windows(2) {
        let (length, mut done) = (distance(pair[0], pair[1]), 0.0);
        loop {
            let turns = length - done > left;
            let point = if turns { between(pair[0], pair[1], (done + left) / length) } else { pair[1] };
            match dashes.last_mut() {
                Some(dash) if part % 2 == 0 => dash.push(point),
                _ if turns => dashes.push(vec![point]),
                _ => {}
            }
            if !turns {
                left -= length - done;
                break;
            }
            done += left;
            part = (part + 1) % pattern.len();
            left = pattern[part];
        }
    }
    dashes
}
