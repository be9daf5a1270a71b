//! A block of shaded pixels, and the colours that a theme gives the shades.

use crate::{Colour, Point, Theme};

/// The shades on each side of neutral: too close to tell apart at a glance, and few enough to export as shapes.
pub(crate) const LEVELS: i8 = 48;
/// The strength of a faint shade, as a share of its own.
const FAINT: f64 = 0.35;

/// Warm and cool, from neutral outward. Lightness moves steadily away from the paper's, so that strength
/// can be read without hue.
type Ramps = [[u32; 5]; 2];
const ON_LIGHT: Ramps =
    [[0xf7f3ea, 0xfbd688, 0xf29745, 0xcc461c, 0x7a1426], [0xf7f3ea, 0xb5dbee, 0x62a8d8, 0x2166b0, 0x162f6b]];
const ON_DARK: Ramps =
    [[0x272c35, 0x722b3a, 0xc64a2c, 0xf59a3c, 0xfdeaa8], [0x272c35, 0x24427e, 0x2a76c4, 0x64b6ec, 0xd2effc]];

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Shade {
    /// From −[`LEVELS`] to [`LEVELS`].
    pub level: i8,
    pub is_faint: bool,
}

impl Shade {
    /// At full strength.
    fn on(self, ramps: Ramps) -> [f64; 3] {
        let ramp = ramps[usize::from(self.level < 0)];
        let place = f64::from(self.level.abs()) / f64::from(LEVELS) * (ramp.len() - 1) as f64;
        let before = (place as usize).min(ramp.len() - 2);
        [0, 1, 2].map(|channel| {
            let [from, to] =
                [before, before + 1].map(|stop| f64::from(ramp[stop].to_be_bytes()[channel + 1]));
            from + (place - before as f64) * (to - from)
        })
    }

    fn colour(self, theme: &Theme) -> [u8; 3] {
        let paper = theme.colours[Colour::Raised as usize];
        let full = self.on(if paper[1] < 128 { ON_DARK } else { ON_LIGHT });
        let strength = if self.is_faint { FAINT } else { 1.0 };
        [0, 1, 2].map(|i| (f64::from(paper[i]) + strength * (full[i] - f64::from(paper[i])) + 0.5) as u8)
    }

    /// The same in whichever theme the style sheet has.
    fn css(self) -> String {
        let [light, dark] = [ON_LIGHT, ON_DARK].map(|ramps| {
            self.on(ramps).iter().fold(0_u32, |packed, channel| (packed << 8) + (channel + 0.5) as u32)
        });
        let full = format!("color-mix(in srgb,#{light:06x} var(--light),#{dark:06x})");
        if self.is_faint {
            format!("color-mix(in srgb,{full} {:.0}%,var(--raised))", 100.0 * FAINT)
        } else {
            full
        }
    }
}

/// Each of its pixels is a CSS pixel.
#[derive(PartialEq)]
pub struct Raster {
    /// The top left.
    pub corner: Point,
    pub width: usize,
    /// Row by row from the top. `None` is clear.
    shades: Vec<Option<Shade>>,
}

impl Raster {
    pub(crate) fn new(corner: Point, width: usize, shades: Vec<Option<Shade>>) -> Self {
        Self { corner, width: width.max(1), shades }
    }

    pub fn height(&self) -> usize {
        self.shades.len() / self.width
    }

    /// Red, green, blue and opacity for each pixel.
    pub fn bytes(&self, theme: &Theme) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(4 * self.shades.len());
        for run in self.shades.chunk_by(PartialEq::eq) {
            let pixel =
                run[0].map(|shade| shade.colour(theme)).map_or([0; 4], |[r, g, b]| [r, g, b, u8::MAX]);
            run.iter().for_each(|_| bytes.extend(pixel));
        }
        bytes
    }

    /// A coarse copy, in cells of so many pixels and every other shade: for each CSS colour, the level lines through
    /// the middles of its cells.
    pub(crate) fn runs(&self, cell: usize) -> Vec<(String, Vec<[Point; 2]>)> {
        let mut found: Vec<(Shade, Vec<[Point; 2]>)> = Vec::new();
        let (last, rows) = (self.height().saturating_sub(cell), self.height().div_ceil(cell));
        for top in (0..rows).map(|row| (row * cell).min(last)) {
            let line = &self.shades[(top + cell / 2).min(self.height() - 1) * self.width..][..self.width];
            let coarse = |pixels: &[Option<Shade>]| {
                pixels[pixels.len() / 2].map(|shade| Shade { level: shade.level / 2 * 2, ..shade })
            };
            let (cells, mut left): (Vec<_>, _) = (line.chunks(cell).map(coarse).collect(), 0);
            for run in cells.chunk_by(PartialEq::eq) {
                let right = (left + run.len() * cell).min(self.width);
                let ends = [left, right]
                    .map(|x| [self.corner[0] + x as f64, self.corner[1] + (top + cell / 2) as f64]);
                match (run[0], found.iter_mut().find(|(shade, _)| Some(*shade) == run[0])) {
                    (_, Some((_, runs))) => runs.push(ends),
                    (shade, None) => found.extend(shade.map(|shade| (shade, vec![ends]))),
                }
                left = right;
            }
        }
        found.into_iter().map(|(shade, runs)| (shade.css(), runs)).collect()
    }

    /// The same picture as rectangles, each by two corners. They reach a little under those that come after
    /// them, so that no seams show.
    pub(crate) fn rectangles(&self, theme: &Theme) -> Vec<([Point; 2], [u8; 3])> {
        let rows: Vec<&[Option<Shade>]> = self.shades.chunks_exact(self.width).collect();
        let (mut rectangles, mut top) = (Vec::new(), 0);
        let place = |x: usize, y: usize| [self.corner[0] + x as f64, self.corner[1] + y as f64];
        for band in rows.chunk_by(PartialEq::eq) {
            let (mut left, bottom) = (0, top + band.len());
            for run in band[0].chunk_by(PartialEq::eq) {
                let right = left + run.len();
                let far = place((right + 1).min(self.width), (bottom + 1).min(rows.len()));
                rectangles.extend(run[0].map(|shade| ([place(left, top), far], shade.colour(theme))));
                left = right;
            }
            top = bottom;
        }
        rectangles
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stronger_shades_stand_further_from_the_paper_in_both_themes() {
        for (paper, way) in [(255, -1.0), (30, 1.0)] {
            let theme = Theme { colours: [[paper; 3]; 12], font: String::new(), symbol_font: String::new() };
            let luma = |level: i8| {
                let [red, green, blue] = Shade { level, is_faint: false }.colour(&theme).map(f64::from);
                way * (0.3 * red + 0.59 * green + 0.11 * blue)
            };
            assert!(
                (0..LEVELS).all(|level| luma(level + 1) > luma(level) && luma(-level - 1) > luma(-level))
            );
        }
    }
}
