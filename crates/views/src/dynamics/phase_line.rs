//! The equilibria of y′ = f(y) and the flow between them: on the graph of f, and beside the solutions.

use crate::common::scalar::{self, Solution};
use lab::{Context, Gesture, Html, Panel, Plot, Shown, Stop, Style, Tone, View, curve, html};
use numeric::Sort;
use plot::{Axis, Colour, Dash, Figure, Interval, Mark, Marker, Point, Shape};
use serde::{Deserialize, Serialize};
use study::scalar::{Feature, Lane, PhaseLine as Line, Stability};

const GRAPH_SAMPLES: u32 = 400;
const MOST_LISTED: usize = 8;
/// More than this cannot be told apart on a screen.
const MOST_FEATURES: usize = 60;
const MOST_SAMPLED: usize = 9;
/// A lane below this share of the line has no room for an arrow.
const SHORTEST_LANE: f64 = 0.07;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PhaseLine {
    /// The values of the unknown to show and to search.
    pub y: Option<Interval>,
    /// The values of f to show.
    pub f: Option<Interval>,
}

/// Each kind of equilibrium, in the order of the legend.
const KINDS: [Stability; 3] = [Stability::Stable, Stability::Unstable, Stability::SemiStable];

fn look(stability: Stability) -> (&'static str, Style) {
    match stability {
        Stability::Stable => ("stable", Style::dot(Colour::Green, Marker::Disc)),
        Stability::Unstable => ("unstable", Style::dot(Colour::Vermilion, Marker::Ring)),
        Stability::SemiStable => ("semi-stable", Style::dot(Colour::Purple, Marker::Diamond)),
    }
}

fn equilibria(features: &[Feature]) -> impl Iterator<Item = (f64, Stability)> {
    features.iter().filter_map(|&feature| match feature {
        Feature::Equilibrium(y, kind) => Some((y, kind)),
        _ => None,
    })
}

impl View for PhaseLine {
    fn needs_start(&self) -> bool {
        false
    }

    fn show(&self, context: &mut Context) -> Shown {
        scalar::needs_one_equation(context)?;
        if !context.model.is_autonomous() {
            let text = html!(
                "A phase line needs an equation whose right side is free of {}.",
                context.time_symbol()
            );
            return Err(Stop::Unsuited(text));
        }
        let [span, values] = scalar::window(context, self.y)?;
        let Line { features, mut lanes } = Line::new(&context.model, values);
        context.study.tick(1.0)?;
        if features.len() > MOST_FEATURES {
            let text = "The flow turns too often to draw. Bring the top and bottom closer, in the settings.";
            return Err(Stop::Unsuited(html!("{}", text)));
        }
        lanes.retain(|lane| lane.values.width() > SHORTEST_LANE * values.width());
        let summary = summarise(context, &features, values);

        // The line stands in a margin before the span, so that it shares its scale with the solutions.
        let line = span.at(-0.06);
        let mut solutions = scalar::axes(context, [Interval::new(span.at(-0.12), span.high()), values]);
        solutions.figure.add(Mark::new(Shape::Verticals, vec![[line, 0.0]], Colour::Ink));
        solutions.description = format!("Solutions against time, beside the phase line. {}", summary.plain());
        add_solutions(context, &mut solutions, &features, &lanes, span)?;
        add_line(&mut solutions, &features, &lanes, &|y| [line, y], [0.0, 1.0]);
        solutions.gesture = Some(Gesture::Click);

        let mut graph = self.graph(context, solutions.figure.y.clone());
        graph.description = format!("The graph of the right side. {}", summary.plain());
        add_line(&mut graph, &features, &lanes, &|y| [y, 0.0], [1.0, 0.0]);
        for kind in KINDS {
            let (name, style) = look(kind);
            let count = equilibria(&features).filter(|&(_, other)| other == kind).count();
            context.measure(&name.replace('-', ""), count as f64);
            if count > 0 {
                graph.name(style, html!("{}", name));
            }
        }
        context.show(Panel::plot(html!("The right side"), graph).sized(5, 320));
        context.show(Panel::plot(html!("The phase line, and solutions"), solutions).sized(7, 320));
        Ok(())
    }
}

impl PhaseLine {
    fn graph(&self, context: &Context, across: Axis) -> Plot {
        let f = |y| study::scalar::slope(&context.model, [context.model.initial_time(), y]);
        let points = curve::graph(across.shown.grid(GRAPH_SAMPLES), f);
        let shown = self.f.filter(|_| context.is_as_declared()).unwrap_or_else(|| {
            // The signs matter more than the peaks, so the largest values may leave the picture.
            let mut sizes: Vec<f64> =
                points.iter().map(|at| at[1].abs()).filter(|size| size.is_finite()).collect();
            sizes.order_by(f64::total_cmp);
            let reach = 2.0 * sizes.get(sizes.len() * 2 / 3).copied().unwrap_or(1.0);
            Interval::new(-reach, reach)
        });
        let up = Axis::linear(lab::style::caption(&format!("{}'", context.model.unknowns()[0])), shown);
        let mut plot = Plot::new(Figure::new(across, up));
        plot.figure.add(Mark::new(Shape::Horizontals, vec![[0.0, 0.0]], Colour::Ink));
        plot.figure.add(Mark::line(points, Colour::Blue));
        plot
    }
}

/// Puts the arrows and the features on a line that runs `along` the plot.
fn add_line(plot: &mut Plot, features: &[Feature], lanes: &[Lane], at: &dyn Fn(f64) -> Point, along: Point) {
    let arrows = lanes.iter().flat_map(|lane| [at(lane.values.at(0.5)), along.map(|part| part * lane.sign)]);
    let shape = Shape::Directions { heads: true };
    plot.figure.add(Mark::new(shape, arrows.collect(), Colour::Ink).size(9.0).width(2.5));
    for &feature in features {
        plot.figure.add(match feature {
            Feature::Equilibrium(y, kind) => look(kind).1.dots(vec![at(y)]).size(5.5).width(2.0),
            Feature::Stretch(low, high) => Mark::line(vec![at(low), at(high)], Colour::Ink).width(5.0),
            Feature::Break(y) => Mark::dots(vec![at(y)], Marker::Cross, Colour::Ink).size(4.5),
        });
    }
}

/// The constant solutions, a few that start in each lane, and the student's.
fn add_solutions(
    context: &mut Context,
    plot: &mut Plot,
    features: &[Feature],
    lanes: &[Lane],
    span: Interval,
) -> Shown {
    for lane in lanes.iter().take(MOST_SAMPLED) {
        for share in [0.15, 0.5, 0.85] {
            let solution = Solution::through(context, [span.low(), lane.values.at(share)])?;
            solution.draw(plot, Mark::line(Vec::new(), Colour::Muted).width(1.25).opacity(0.8));
        }
    }
    for (y, kind) in equilibria(features) {
        let level = vec![[span.at(-0.06), y], [span.high(), y]];
        plot.figure.add(Mark::line(level, look(kind).1.colour).dash(Dash::Dashed).width(1.5));
    }
    scalar::add_clicked(context, plot).map(drop)
}

fn summarise(context: &mut Context, features: &[Feature], window: Interval) -> Html {
    let name = scalar::unknown_symbol(context);
    let parts = features.iter().take(MOST_LISTED).map(|&feature| match feature {
        Feature::Equilibrium(y, kind) => {
            html!("<span class=\"number\">{} = <b>{}</b></span> is {}", name, y, look(kind).0)
        }
        Feature::Stretch(low, high) => html!("the right side is zero from {} to {}", low, high),
        Feature::Break(y) => html!("at {} the right side breaks, and there is no equilibrium", y),
    });
    let more = features.len().saturating_sub(MOST_LISTED);
    let list = match features.is_empty() {
        true => html!("there is no equilibrium"),
        false => html!("{}{}", Html::join(parts, "; "), (more > 0).then(|| html!("; and {} more", more))),
    };
    let text = html!("Between {} and {}: {}.", window.low(), window.high(), list);
    context.say(Tone::Plain, text.clone());
    for (index, (level, _)) in equilibria(features).enumerate() {
        context.measure(&format!("equilibrium_{}", index + 1), level);
    }
    text
}
