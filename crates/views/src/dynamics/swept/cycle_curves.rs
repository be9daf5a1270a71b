//! The layer of a bifurcation diagram that draws the least and greatest values on each cycle.

use super::curves::placed;
use super::special_points::Special;
use lab::{Context, Plot, Shown, Style, Tone, html};
use lang::Varying;
use plot::{Colour, Dash, GAP, Marker, Point};
use std::rc::Rc;
use study::Quantity;
use study::dynamics::branches::BranchesOver;
use study::dynamics::cycles::branches::{
    Crossing, CycleBranches, CycleBranchesOver, CycleEnd, CycleKind, CyclePoint, words,
};

const COLOUR: Colour = Colour::Green;
const MOST_DOTS: usize = 24;

pub struct Layer {
    found: Rc<CycleBranches>,
    /// Whether each stretch attracts, and its lower and upper curves.
    stretches: Vec<(bool, [Vec<Point>; 2])>,
    /// What the window should hold.
    pub heights: Vec<f64>,
    pub points: Vec<Special>,
}

impl Layer {
    /// Also declares the cycles, for a portrait at the parameter's present `value`.
    pub fn find(
        context: &mut Context,
        over: &BranchesOver,
        value: f64,
        varying: &Varying,
        quantity: &Quantity,
    ) -> Shown<Self> {
        let found = context.study.recall(CycleBranchesOver(over.clone()), &over.parameter)?;
        context.declare(Crossing { branches: found.clone(), range: over.range, value });
        let extreme = |CyclePoint { parameter, cycle }: &CyclePoint, end: usize| {
            let values = cycle.states.iter().map(|state| placed(varying, quantity, *parameter, state)[1]);
            let sampled = || values.reduce([f64::min, f64::max][end]).unwrap_or(f64::NAN);
            [*parameter, quantity.unknown.map_or_else(sampled, |j| cycle.extremes[j][end])]
        };
        let (mut stretches, mut heights, mut points) = (Vec::new(), Vec::new(), Vec::new());
        for branch in &found.branches {
            for (attracts, stretch) in branch.stretches() {
                let curves: [Vec<Point>; 2] =
                    [0, 1].map(|end| stretch.iter().map(|point| extreme(point, end)).collect());
                if !branch.ends.contains(&CycleEnd::Infinity) {
                    heights.extend(curves.iter().flatten().map(|at| at[1]));
                }
                stretches.push((attracts, curves));
            }
            for (end, point) in branch.ends.iter().zip([branch.points.first(), branch.points.last()]) {
                points.extend(point.filter(|_| *end == CycleEnd::InfinitePeriod).map(|point| Special {
                    at: extreme(point, 1),
                    name: "infinite period",
                    noun: "cycle of unbounded period",
                    look: Style::dot(Colour::Blue, Marker::Cross),
                }));
            }
        }
        for bifurcation in &found.bifurcations {
            let (name, noun, look) = match bifurcation.kind {
                CycleKind::Fold => ("fold of cycles", "fold of cycles", Style::dot(COLOUR, Marker::Diamond)),
                CycleKind::PeriodDoubling => {
                    ("period doubling", "period doubling", Style::dot(Colour::Olive, Marker::Triangle))
                }
                CycleKind::Branch => {
                    ("branch of cycles", "branch point of cycles", Style::dot(COLOUR, Marker::Square))
                }
                CycleKind::Torus => ("torus", "torus bifurcation", Style::dot(Colour::Purple, Marker::Ring)),
            };
            points.push(Special { at: extreme(&bifurcation.point, 1), name, noun, look });
        }
        Ok(Self { found, stretches, heights, points })
    }

    pub fn draw(&self, plot: &mut Plot) {
        for (attracts, dash, marker, width, word) in [
            (true, Dash::Solid, Marker::Disc, 2.0, "stable"),
            (false, Dash::Dashed, Marker::Ring, 1.5, "unstable"),
        ] {
            let curves =
                self.stretches.iter().filter(|stretch| stretch.0 == attracts).flat_map(|stretch| &stretch.1);
            let points: Vec<Point> = curves.flat_map(|curve| curve.iter().copied().chain([GAP])).collect();
            if !points.is_empty() {
                // Dots tell cycles from equilibria without their colour.
                let style = Style { marker: Some(marker), ..Style::stroke(COLOUR, dash) };
                let dots = points
                    .iter()
                    .copied()
                    .step_by(points.len().div_ceil(MOST_DOTS))
                    .filter(|at| at[0].is_finite());
                plot.figure.add(style.dots(dots.collect()).size(2.5));
                plot.figure.add(style.line(points).width(width));
                plot.name(style, html!("{} cycles", word));
            }
        }
    }

    /// Measures the cycles at a value of the parameter, and words them if there are any.
    pub fn count(&self, context: &mut Context, value: f64) -> Option<String> {
        let (mut counts, mut all) = (Vec::new(), 0);
        let meets = |pair: &&[Point]| (pair[0][0] < value) != (pair[1][0] < value);
        for (attracts, word) in [(true, "stable"), (false, "unstable")] {
            let stretches = self.stretches.iter().filter(|stretch| stretch.0 == attracts);
            let count: usize = stretches.map(|stretch| stretch.1[0].windows(2).filter(meets).count()).sum();
            context.measure(&format!("{word}_cycles_here"), count as f64);
            counts.extend((count > 0).then(|| format!("{count} {word}")));
            all += count;
        }
        (all > 0).then(|| format!("{} cycle{}", counts.join(" and "), if all == 1 { "" } else { "s" }))
    }

    pub fn warn(&self, context: &mut Context, parameter: &str) {
        for &doubt in &self.found.doubts {
            let (_, text) = words::caveat(doubt, parameter, &|value| html!("{}", value).plain());
            context.say(Tone::Warning, html!("{}", text));
        }
    }
}
