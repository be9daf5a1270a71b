//! Turns lines, areas and words into strokes. Everything is clipped and rounded here.

use crate::clip::Frame;
use crate::stroke::{Anchor, Ink, Lettering, Spot, Stroke};
use crate::thin::without_retracing;
use crate::{Dash, FINENESS, Layout, Point, Raster, between, distance, is_finite, keep_extremes};
use std::cell::RefCell;

/// A line longer than this many pixels is a tangle. It is drawn solid, and not twice in one place.
const TANGLED: f64 = 20_000.0;
const SHORT_STROKE: f64 = 20.0;
/// Browsers stroke many short paths much faster than one long one that crosses itself.
pub(crate) const POINTS_IN_A_STROKE: usize = 120;
/// A faint line is darker where two of its strokes meet, so it has fewer.
const POINTS_IN_A_FAINT_STROKE: usize = 2000;

pub(crate) struct Pen<'a> {
    pub layout: &'a Layout,
    strokes: RefCell<Vec<Stroke>>,
}

pub(crate) fn fine(pixel: Point) -> Spot {
    // `round` is a call in wasm, and this is an instruction.
    ((pixel[0] * FINENESS).round_ties_even() as i32, (pixel[1] * FINENESS).round_ties_even() as i32)
}

impl<'a> Pen<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { layout, strokes: RefCell::default() }
    }

    pub fn finish(self) -> Vec<Stroke> {
        self.strokes.into_inner()
    }

    fn add(&self, stroke: Stroke) {
        self.strokes.borrow_mut().push(stroke);
    }

    pub fn surface(&self) -> Frame {
        Frame { left: 0.0, top: 0.0, right: self.layout.size[0], bottom: self.layout.size[1] }
    }

    pub fn stroke(&self, pixels: &[Point], within: Frame, ink: Ink, dash: Dash) {
        for piece in within.line(pixels) {
            let piece = keep_extremes(piece, 0.3);
            let length: f64 = piece.windows(2).map(|pair| distance(pair[0], pair[1])).sum();
            // Long strokes side by side make a solid band, which leaving any out would streak.
            let is_winding = length < SHORT_STROKE * piece.len() as f64;
            if length > TANGLED && is_winding && ink.opacity > 0.8 {
                let lines = without_retracing(&piece, self.layout.size);
                lines.iter().for_each(|line| self.path(line, ink));
            } else if length > TANGLED && !is_winding {
                self.path(&keep_extremes(piece, 0.7), ink);
            } else if length > TANGLED || dash == Dash::Solid {
                self.path(&piece, ink);
            } else {
                dashes(&piece, dash.pattern()).iter().for_each(|dash| self.path(dash, ink));
            }
        }
    }

    fn path(&self, pixels: &[Point], ink: Ink) {
        let most = if ink.opacity < 1.0 { POINTS_IN_A_FAINT_STROKE } else { POINTS_IN_A_STROKE };
        for start in (0..pixels.len().saturating_sub(1)).step_by(most) {
            let part = &pixels[start..pixels.len().min(start + most + 1)];
            self.add(Stroke::Path(part.iter().copied().map(fine).collect(), ink));
        }
    }

    pub fn fill(&self, pixels: &[Point], within: Frame, ink: Ink) {
        // The loops become one polygon, joined by bridges of no width, so that holes stay open.
        let mut corners = Vec::new();
        for outline in pixels.split(|&pixel| !is_finite(pixel)) {
            let outline = within.polygon(outline);
            if let Some(&first) = outline.first() {
                corners.extend(outline.into_iter().chain([first]).map(fine));
                corners.push(corners[0]);
            }
        }
        if !corners.is_empty() {
            self.add(Stroke::Polygon(corners, ink));
        }
    }

    pub fn raster(&self, raster: Raster) {
        if raster.height() > 0 {
            self.add(Stroke::Raster(raster));
        }
    }

    pub fn disc(&self, centre: Point, radius: f64, ink: Ink) {
        if self.surface().contains(centre) {
            self.add(Stroke::Disc(fine(centre), radius, ink));
        }
    }

    /// Writes one run of text, centred on `at` vertically.
    pub fn write(&self, text: &str, at: Point, anchor: Anchor, lettering: Lettering) {
        if !text.is_empty() && self.surface().contains(at) {
            self.add(Stroke::Text(text.into(), fine(at), anchor, lettering));
        }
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
