//! The layer of a bifurcation diagram that draws the branches: solid where stable, and dashed where not.

use lab::{Context, Plot, Style, Tone, html, style};
use lang::{Parameter, Varying};
use plot::{Colour, Dash, GAP, Interval, Marker, Point};
use study::Quantity;
use study::dynamics::branches::{Branch, Branches, End, Stability};

/// Within this share of the range of its asymptote, a branch does not widen the window.
const NEAR_AN_ASYMPTOTE: f64 = 0.15;
/// A stretch of a branch reaches this share of itself past its ends, so that a fold at the present value is met.
const SAME: f64 = 1e-4;

/// In the order of painting, with their words, strokes and dots.
const LOOKS: [(Stability, &str, Style, Marker); 3] = [
    (Stability::Unstable, "unstable", Style::stroke(Colour::Ink, Dash::Dashed), Marker::Ring),
    (Stability::Neutral, "neutral", Style::stroke(Colour::Ink, Dash::DashDot), Marker::Square),
    (Stability::Stable, "stable", Style::stroke(Colour::Ink, Dash::Solid), Marker::Disc),
];

pub struct Layer {
    /// Each piece as drawn, with its points in full.
    pieces: Vec<(Stability, Vec<Point>, Vec<Vec<f64>>)>,
    /// What the window should hold.
    pub heights: Vec<f64>,
}

/// A point of a branch, as the diagram places it.
pub fn placed(varying: &Varying, quantity: &Quantity, parameter: f64, state: &[f64]) -> Point {
    [
        parameter,
        quantity.unknown.map_or_else(|| varying.formula(&quantity.formula, parameter, state), |j| state[j]),
    ]
}

impl Layer {
    pub fn new(found: &Branches, varying: &Varying, quantity: &Quantity, range: Interval) -> Self {
        let (n, mut pieces, mut heights) = (varying.model().unknowns().len(), Vec::new(), Vec::new());
        for branch in &found.branches {
            let asymptotes = asymptotes(branch, n);
            let is_clear = |at: &&Point| {
                asymptotes.iter().all(|to| (at[0] - to).abs() > NEAR_AN_ASYMPTOTE * range.width())
            };
            for piece in &branch.pieces {
                let outline = piece.outline();
                let points: Vec<Point> =
                    outline.iter().map(|at| placed(varying, quantity, at[n], &at[..n])).collect();
                heights.extend(points.iter().filter(is_clear).map(|at| at[1]));
                pieces.push((piece.stability, points, outline));
            }
        }
        Self { pieces, heights }
    }

    pub fn draw(&self, plot: &mut Plot) {
        let first = plot.legend.len();
        for (stability, word, look, _) in LOOKS {
            let pieces = self.pieces.iter().filter(|piece| piece.0 == stability);
            let points: Vec<Point> = pieces.flat_map(|piece| piece.1.iter().copied().chain([GAP])).collect();
            if !points.is_empty() {
                plot.figure.add(look.line(points).width(if stability == Stability::Stable {
                    2.5
                } else {
                    1.75
                }));
                plot.legend.insert(first, (look, html!("{}", word)));
            }
        }
    }

    /// Marks and counts the points at the parameter's present value. At a special point, stability is in doubt.
    pub fn report(
        &self,
        context: &mut Context,
        plot: &mut Plot,
        parameter: &Parameter,
        cycles: Option<String>,
    ) {
        if !plot.figure.x.shown.contains(parameter.value) {
            return;
        }
        let here = self.crossings(parameter.value);
        let mut counts = Vec::new();
        for (stability, word, _, marker) in LOOKS.into_iter().rev() {
            let points: Vec<Point> = here.iter().filter(|one| one.0 == stability).map(|one| one.1).collect();
            context.measure(&format!("{word}_here"), points.len() as f64);
            counts.extend((!points.is_empty()).then(|| format!("{} {word}", points.len())));
            plot.figure.add(Style::dot(Colour::Vermilion, marker).dots(points).size(4.5));
        }
        let noun = match (context.model.is_discrete(), here.len() == 1) {
            (true, true) => "fixed point",
            (true, false) => "fixed points",
            (false, true) => "equilibrium",
            (false, false) => "equilibria",
        };
        let counts = if counts.is_empty() { "no".into() } else { counts.join(" and ") };
        let text = html!(
            "At {} = {} the diagram has {} {}{}.",
            style::symbol(&parameter.name),
            parameter.value,
            counts,
            noun,
            cycles.map(|cycles| format!(", and {cycles}"))
        );
        plot.description += &format!(" {}", text.plain());
        context.say(Tone::Plain, text);
    }

    pub fn states_at(&self, value: f64) -> Vec<Vec<f64>> {
        self.crossings(value).into_iter().map(|(.., state)| state).collect()
    }

    fn crossings(&self, value: f64) -> Vec<(Stability, Point, Vec<f64>)> {
        let mut found: Vec<(Stability, Point, Vec<f64>)> = Vec::new();
        let n = self.pieces.first().map_or(0, |piece| piece.2[0].len() - 1);
        for (stability, points, outline) in &self.pieces {
            for (pair, full) in points.windows(2).zip(outline.windows(2)) {
                let share = (value - pair[0][0]) / (pair[1][0] - pair[0][0]);
                if !(-SAME..=1.0 + SAME).contains(&share) {
                    continue;
                }
                let mixed = |from: f64, to: f64| from + share * (to - from);
                let state: Vec<f64> = (0..n).map(|j| mixed(full[0][j], full[1][j])).collect();
                let slack = |j: usize| 100.0 * SAME * (full[1][j] - full[0][j]).abs() + 1e-9 * state[j].abs();
                match found.iter_mut().find(|known| (0..n).all(|j| (known.2[j] - state[j]).abs() <= slack(j)))
                {
                    Some(known) if known.0 != *stability => known.0 = Stability::Neutral,
                    Some(_) => {}
                    None => found.push((*stability, [value, mixed(pair[0][1], pair[1][1])], state)),
                }
            }
        }
        found
    }
}

/// The values of the parameter at which a branch runs off to infinity.
fn asymptotes(branch: &Branch, n: usize) -> Vec<f64> {
    let mut stations = branch.pieces.iter().flat_map(|piece| &piece.stations);
    let ends = [stations.next(), stations.next_back()].into_iter().zip(branch.ends);
    ends.filter_map(|(station, end)| Some(station.filter(|_| end == End::Infinity)?.at[n])).collect()
}
