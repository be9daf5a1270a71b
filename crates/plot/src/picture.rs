//! A figure as a small SVG for a page, to stand in until its canvas is painted.
//!
//! Its colours are the style sheet's, so it follows the theme. Unless its axes are equal it stretches to the room that it
//! is given, while its lines keep their widths and its words their shapes.

use crate::stroke::{Anchor, Ink, Spot, Stroke};
use crate::thin::douglas_peucker;
use crate::{Drawing, FINENESS, Figure, Layout, Moment, Point, Raster};
use std::collections::HashSet;

/// Units in a pixel, the side of a heat map's cells in pixels, and how far a line may stray in units. The first that comes
/// within [`MOST_BYTES`] is taken.
const GRAINS: [Grain; 3] = [
    Grain { fineness: 2.0, cell: 4, slack: 0.7 },
    Grain { fineness: 1.0, cell: 6, slack: 0.8 },
    Grain { fineness: 1.0, cell: 8, slack: 1.6 },
];
const MOST_BYTES: usize = 24_000;
/// A tangle that is larger even so is left to the canvas.
const MOST_BYTES_AT_ALL: usize = 200_000;

#[derive(Clone, Copy)]
struct Grain {
    fineness: f64,
    cell: usize,
    slack: f64,
}

/// An `<svg>` of this class, laid out for `size`. All text goes through `escape`.
pub fn picture(
    figure: &Figure,
    size: Point,
    moment: Moment,
    class: &str,
    escape: fn(&str) -> String,
) -> Option<String> {
    let layout = Layout::new(figure, size);
    let layers = [Drawing::still(figure, &layout), Drawing::moving(figure, &layout, moment)];
    let (strokes, [width, height]): (Vec<_>, _) =
        (layers.iter().flat_map(Drawing::strokes).collect(), layout.size);
    let (fineness, shapes) = finest_that_fits(&strokes)?;
    let rigid = if figure.equal { format!(r#" viewBox="0 0 {width} {height}""#) } else { String::new() };
    Some(format!(
        r#"<svg class="{class}" aria-hidden="true"{rigid}><svg viewBox="0 0 {} {}" preserveAspectRatio="none">{shapes}</svg>{}</svg>"#,
        width * fineness,
        height * fineness,
        strokes.iter().filter_map(|stroke| words(stroke, layout.size, escape)).collect::<String>()
    ))
}

/// The shapes, and their units in a pixel.
fn finest_that_fits(strokes: &[&Stroke]) -> Option<(f64, String)> {
    let [finer @ .., coarsest] = GRAINS;
    for grain in finer {
        let shapes = grain.shapes(strokes);
        if shapes.len() <= MOST_BYTES {
            return Some((grain.fineness, shapes));
        }
    }
    let shapes = coarsest.shapes(strokes);
    (shapes.len() <= MOST_BYTES_AT_ALL).then_some((coarsest.fineness, shapes))
}

fn words(stroke: &Stroke, [width, height]: Point, escape: fn(&str) -> String) -> Option<String> {
    let Stroke::Text(text, (x, y), anchor, lettering) = stroke else { return None };
    let anchor = match anchor {
        Anchor::Left => "",
        Anchor::Center => r#" text-anchor="middle""#,
        Anchor::Right => r#" text-anchor="end""#,
    };
    Some(format!(
        r#"<text class="ink-{}{}" font-size="{:.1}"{anchor} x="{:.2}%" y="{:.2}%">{}</text>"#,
        lettering.colour.name(),
        if lettering.italic { " symbol" } else { "" },
        lettering.size,
        100.0 * f64::from(*x) / FINENESS / width,
        100.0 * (f64::from(*y) / FINENESS + 0.3 * lettering.size) / height,
        escape(text)
    ))
}

impl Grain {
    /// Strokes of one look that follow one another make one element.
    fn shapes(self, strokes: &[&Stroke]) -> String {
        let looks: Vec<_> = strokes.iter().map(|&stroke| (look(stroke), stroke)).collect();
        let element = |run: &[(Option<String>, &Stroke)]| match &run[0] {
            (Some(look), _) => {
                format!(r#"<path {look} d="{}"/>"#, self.outline(run.iter().map(|each| each.1)))
            }
            (_, Stroke::Raster(raster)) => self.cells(raster),
            _ => String::new(),
        };
        looks.chunk_by(|a, b| a.0.is_some() && a.0 == b.0).map(element).collect()
    }

    fn outline<'a>(self, strokes: impl Iterator<Item = &'a Stroke>) -> String {
        let place = |&(x, y): &Spot| [x, y].map(|fine| f64::from(fine) * self.fineness / FINENESS);
        let (mut path, mut dots) = (Path::default(), HashSet::new());
        for stroke in strokes {
            match stroke {
                Stroke::Path(spots, _) | Stroke::Polygon(spots, _) => {
                    let corners: Vec<Point> = spots.iter().map(place).collect();
                    path.add(&douglas_peucker(&corners, self.slack), matches!(stroke, Stroke::Path(..)));
                }
                // A disc is the round end of a line with no length.
                Stroke::Disc(centre, ..) if dots.insert(whole(place(centre))) => {
                    path.add(&[place(centre); 2], false)
                }
                _ => {}
            }
        }
        path.text
    }

    /// Each shade is a path of level lines, a cell thick.
    fn cells(self, raster: &Raster) -> String {
        let side = self.cell as f64 * self.fineness;
        let element = |(colour, runs): (String, Vec<[Point; 2]>)| {
            let mut path = Path::default();
            runs.iter()
                .for_each(|run| path.add(&run.map(|end| end.map(|pixel| pixel * self.fineness)), false));
            format!(r#"<path stroke="{colour}" d="{}"/>"#, path.text)
        };
        let paths: String = raster.runs(self.cell).into_iter().map(element).collect();
        format!(r#"<g class="cells" stroke-width="{side}">{paths}</g>"#)
    }
}

/// The attributes of a line, an area or a disc.
fn look(stroke: &Stroke) -> Option<String> {
    let (Ink { colour, opacity, width }, kind) = match *stroke {
        Stroke::Path(_, ink) => (ink, "line"),
        Stroke::Disc(_, radius, ink) => (Ink { width: 2.0 * radius, ..ink }, "line"),
        Stroke::Polygon(_, ink) => (Ink { width: 0.0, ..ink }, "area"),
        Stroke::Raster(_) | Stroke::Text(..) => return None,
    };
    let opacity = if opacity < 1.0 { format!(r#" opacity="{opacity:.2}""#) } else { String::new() };
    Some(format!(r#"class="{kind} ink-{}" stroke-width="{width:.1}"{opacity}"#, colour.name()))
}

fn whole(point: Point) -> [i32; 2] {
    point.map(|along| along.round_ties_even() as i32)
}

/// Path data in relative moves, which are short and compress well.
#[derive(Default)]
struct Path {
    text: String,
    at: [i32; 2],
}

impl Path {
    /// If it `may_join`, a line that starts where the last one ended carries that on.
    fn add(&mut self, corners: &[Point], may_join: bool) {
        for (index, corner) in corners.iter().copied().map(whole).enumerate() {
            let [across, down] = [corner[0] - self.at[0], corner[1] - self.at[1]];
            let lead = match index {
                0 if may_join && corner == self.at && !self.text.is_empty() => continue,
                0 => "m",
                _ if across < 0 => "",
                _ => " ",
            };
            self.text += &format!("{lead}{across}{}{down}", if down < 0 { "" } else { " " });
            self.at = corner;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_written_in_relative_moves() {
        let mut path = Path::default();
        path.add(&[[10.0, 10.0], [20.2, 5.0]], true);
        path.add(&[[20.0, 5.0], [15.0, 8.0]], true);
        path.add(&[[15.0, 8.0]; 2], false);
        assert_eq!(path.text, "m10 10 10-5-5 3m0 0 0 0");
    }
}
