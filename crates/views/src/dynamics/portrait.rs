//! The layers of a phase portrait, under and over the lab's own runs.

use super::kinds;
use super::limit_sets;
pub use super::limit_sets::arrows;
use crate::common::samples::{self, joined};
use crate::common::slopes;
use lab::{Context, Flow, Plot, Shown, Style, Symbolic, Tone, html, number, style};
use plot::{Colour, Dash, Mark, Marker, Point};
use serde::{Deserialize, Serialize};
use study::Quantity;
use study::dynamics::equilibria::EquilibriaIn;
use study::dynamics::level_curves::{NullclinesIn, level_curves};
use study::dynamics::orbits::{self, MOST_SADDLES};
use study::dynamics::plane::Plane;
use study::spread::Spread;

const LEVELS: usize = 8;
/// About the shape of a plot on the screen, if its axes are not equal.
const ASPECT: f64 = 1.8;
/// The field's arrows along the shorter side of a plot that is all drawn on, and the most along the longer.
const ARROWS: [f64; 2] = [14.0, 60.0];
/// A particle of middling speed crosses this share of the window in a frame.
const PACE: f64 = 1.0 / 700.0;
/// On a path shorter than this share of the window, an arrow would hide it.
const SHORTEST_WITH_ARROW: f64 = 0.08;
const NULLCLINES: [Style; 2] =
    [Style::stroke(Colour::Orange, Dash::Dashed), Style::stroke(Colour::Green, Dash::DashDot)];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layer {
    Field,
    Nullclines,
    Equilibria,
    Eigenvectors,
    Cycles,
    Separatrices,
    Levels,
    Particles,
    Samples,
}

impl Layer {
    pub const ALL: [Self; 9] = [
        Self::Field,
        Self::Nullclines,
        Self::Equilibria,
        Self::Eigenvectors,
        Self::Cycles,
        Self::Separatrices,
        Self::Levels,
        Self::Particles,
        Self::Samples,
    ];

    /// The name of its dial, and the words of its tick box.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Field => ("field", "Field"),
            Self::Nullclines => ("nullclines", "Nullclines"),
            Self::Equilibria => ("equilibria", "Equilibria"),
            Self::Eigenvectors => ("eigenvectors", "Eigenvectors"),
            Self::Cycles => ("limit_cycles", "Limit cycles"),
            Self::Separatrices => ("separatrices", "Separatrices"),
            Self::Levels => ("levels", "Level curves"),
            Self::Particles => ("particles", "Particles"),
            Self::Samples => ("samples", "Sample orbits"),
        }
    }
}

pub struct Portrait<'a> {
    pub plane: &'a Plane,
    pub axes: &'a [Quantity; 2],
    /// Samples keep to the first quadrant.
    pub is_quadrant: bool,
    pub layers: &'a [Layer],
    pub switches: &'a [Layer],
    pub levels: &'a Option<String>,
    pub starts: &'a [Point],
}

impl Portrait<'_> {
    /// Returns the marks that belong on top of everything else.
    pub fn draw(&self, context: &mut Context, plot: &mut Plot) -> Shown<Vec<Mark>> {
        let plane = self.plane;
        let level = self.levels.as_ref().and_then(|text| context.quantity(text).ok());
        let [field, nullclines, equilibria, eigenvectors, cycles, separatrices, levels, particles, sampled] =
            Layer::ALL.map(|layer| {
                let is_needed =
                    !context.model.has_start() && matches!(layer, Layer::Samples | Layer::Separatrices);
                let (is_on, (name, words)) =
                    (self.layers.contains(&layer) || layer == Layer::Levels || is_needed, layer.words());
                let is_offered =
                    self.switches.contains(&layer) && (layer != Layer::Levels || level.is_some());
                if is_offered { context.dials.toggle(name, html!("{}", words), is_on) } else { is_on }
            });
        if particles {
            self.add_particles(context, plot);
        }
        if field {
            let cells = match (plot.figure.equal, plot.figure.widest) {
                (true, Some([width, height])) => {
                    [width, height].map(|side| (ARROWS[0] * side / width.min(height)).min(ARROWS[1]) as u16)
                }
                (true, None) => [30, 18],
                (false, Some(_)) => [24, 14],
                (false, None) => [17, 13],
            };
            let arrows = slopes::marks(plane.window, cells, true, |at| plane.field(at)).size(6.0);
            plot.figure.add(if sampled { arrows.opacity(samples::FIELD_OPACITY) } else { arrows });
        }
        if let Some(quantity) = level.filter(|_| levels) {
            self.add_levels(context, plot, &quantity)?;
        }
        if nullclines {
            self.add_nullclines(context, plot)?;
        }
        let under = plot.figure.marks.len();
        let drawn = if separatrices { self.add_separatrices(context, plot)? } else { Vec::new() };
        if sampled {
            let over = plot.figure.marks.split_off(under);
            self.add_samples(context, plot, &drawn)?;
            plot.figure.marks.extend(over);
        }
        self.add_orbits(context, plot, sampled)?;
        let mut on_top = Vec::new();
        if cycles {
            on_top.extend(limit_sets::limit_cycles(context, plot, plane)?);
        }
        // The straight orbits of a linear node are its eigenvectors already.
        if eigenvectors && !(separatrices && plane.is_linear() && drawn.len() == 2) {
            on_top.extend(limit_sets::eigenvectors(context, plot, plane)?);
        }
        if equilibria {
            on_top.extend(limit_sets::equilibria(context, plot, plane)?);
        }
        Ok(on_top)
    }

    fn add_particles(&self, context: &Context, plot: &mut Plot) {
        plot.flow = self.plane.step_for(PACE).map(|step| Flow { across: self.plane.across, step });
        if let Some(flow) = plot.flow {
            let pace = number::rounded(flow.step * Flow::FRAMES_A_SECOND, 2);
            let words = html!("particles ({} gains {} a second)", context.time_symbol(), pace);
            plot.name(Style::stroke(Flow::COLOUR, Dash::Solid), words);
        }
    }

    fn add_nullclines(&self, context: &mut Context, plot: &mut Plot) -> Shown {
        let nullclines = context.study.find(NullclinesIn(self.plane.clone()))?;
        for (axis, style) in NULLCLINES.into_iter().enumerate() {
            let rate = style::symbol(&format!("{}'", self.axes[axis].name));
            if nullclines[axis].is_flat {
                context.say(
                    Tone::Plain,
                    html!("{} is zero over a whole region, which no curve can show.", rate),
                );
            }
            plot.figure.add(style.line(joined(&nullclines[axis].curves)).width(1.8));
            plot.name(style, html!("{} = 0", rate));
        }
        Ok(())
    }

    fn add_levels(&self, context: &mut Context, plot: &mut Plot, quantity: &Quantity) -> Shown {
        let found = level_curves(&mut context.study, self.plane, quantity, LEVELS)?;
        plot.figure.add(Mark::line(joined(&found.spread), Colour::Muted).width(1.0).opacity(0.4));
        if let Some((level, curves)) = found.through_start {
            plot.figure.add(Style::EXACT.line(joined(&curves)).width(5.0).opacity(0.38));
            plot.name(Style::EXACT, html!("{} = {}", quantity.symbol(), level));
        }
        Ok(())
    }

    /// Returns the curves.
    fn add_separatrices(&self, context: &mut Context, plot: &mut Plot) -> Shown<Vec<Vec<Point>>> {
        let found = orbits::separatrices(&mut context.study, self.plane)?;
        if found.is_cut_short {
            let text = html!("Separatrices are drawn for only {} of the saddles.", MOST_SADDLES);
            context.say(Tone::Warning, text);
        }
        let (name, lines) = match found.eigenvectors.is_empty() {
            true => ("separatrix", &found.branches),
            false => ("eigenvector", &found.eigenvectors),
        };
        if !lines.is_empty() {
            let style = Style::stroke(Colour::Purple, Dash::Solid);
            plot.figure.add(style.line(joined(lines)).width(1.6));
            let heads = found.branches.iter().filter_map(|branch| arrow(self.plane, branch, None));
            plot.figure.add(arrows(heads.flatten().collect(), style.colour));
            plot.name(style, html!("{}", name));
        }
        Ok(lines.clone())
    }

    /// Fills the room that the curves already `drawn` leave.
    fn add_samples(&self, context: &mut Context, plot: &mut Plot, drawn: &[Vec<Point>]) -> Shown {
        let (plane, [width, height]) = (self.plane, self.plane.widths());
        let mut spread = Spread::new(plane.window, if plot.figure.equal { width / height } else { ASPECT });
        if self.is_quadrant {
            spread.keep_positive();
        }
        let found = context.study.find(EquilibriaIn(plane.clone()))?;
        found.points.iter().for_each(|one| spread.avoid(&[one.point()]));
        drawn.iter().chain(&found.curves).for_each(|curve| spread.avoid(curve));
        let (mut paths, mut heads) = (Vec::new(), Vec::new());
        for _ in 0..samples::MOST {
            let Some(start) = spread.emptiest(samples::GAP_BETWEEN) else { break };
            let path = orbits::orbit(&mut context.study, plane, start)?;
            if path.len() > 1 {
                spread.avoid(&path);
                paths.push(path);
                heads.extend([start, plane.field(start)]);
            }
        }
        samples::add(context, plot, &paths, "orbit");
        plot.figure.add(arrows(heads, samples::STYLE.colour));
        Ok(())
    }

    fn add_orbits(&self, context: &mut Context, plot: &mut Plot, is_among_samples: bool) -> Shown {
        let declared = if context.is_as_declared() { self.starts } else { &[] };
        let (mut paths, mut heads) = (Vec::new(), Vec::new());
        for start in [declared, context.points()].concat() {
            paths.push(orbits::orbit(&mut context.study, self.plane, start)?);
            heads.extend([start, self.plane.field(start)]);
        }
        if paths.is_empty() {
            return Ok(());
        }
        if is_among_samples {
            let style = samples::CLICKED;
            plot.figure.add(style.line(joined(&paths)));
            plot.figure.add(Mark::dots(context.points().to_vec(), Marker::Disc, style.colour));
            let heads = paths.iter().filter_map(|path| arrow(self.plane, path, None));
            plot.figure.add(arrows(heads.flatten().collect(), style.colour).width(2.0));
        } else {
            plot.figure.add(Mark::line(joined(&paths), Colour::Blue).width(1.1).opacity(0.75));
            plot.figure.add(arrows(heads, Colour::Blue));
        }
        if let Some(&latest) = context.points().last() {
            let state = [latest[self.plane.across], latest[1 - self.plane.across]];
            if let Some(offer) = samples::offer_start(context, context.model.initial_time(), &state) {
                let place = kinds::coordinates(latest.map(|value| number::round_to(value, 3)));
                context.say(Tone::Plain, html!("Your latest orbit passes through {}.{}", place, offer));
            }
        }
        Ok(())
    }
}

/// A place for an arrow on a path and the flow there: half way along what shows, or at most `within` along.
pub fn arrow(plane: &Plane, path: &[Point], within: Option<f64>) -> Option<[Point; 2]> {
    let chords = path.windows(2).filter(|ends| plane.holds(ends[0], 0.0) && plane.holds(ends[1], 0.0));
    let mut chords = chords.map(|ends| (ends[1], plane.distance(ends[0], ends[1])));
    let half = chords.clone().map(|(_, length)| length).sum::<f64>() / 2.0;
    let mut left = half.min(within.unwrap_or(half));
    let (at, _) = chords.find(|(_, length)| {
        left -= length;
        left <= 0.0
    })?;
    (2.0 * half > SHORTEST_WITH_ARROW).then(|| [at, plane.field(at)])
}
