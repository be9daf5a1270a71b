//! A cobweb diagram: the graph of a map, the diagonal, and the sequence stepping between them.

use super::long_run;
use crate::common::window;
use lab::{
    Binding, Context, Handle, Html, Panel, Plot, Shown, Stop, Style, Symbolic, Tone, View, curve, html, key,
    number,
};
use plot::{Axis, Colour, Figure, Interval, Mark, Marker, Motion, Point};
use serde::{Deserialize, Serialize};
use study::maps::fixed_points::{FixedPoint, Map};
use study::maps::orbit::has_one_rule;
use study::sample;

const MOST_STEPS: usize = 400;
const GRAPH_PIECES: u32 = 600;
const MOST_LISTED: usize = 6;
const STABLE: Style = Style::dot(Colour::Ink, Marker::Disc);
const UNSTABLE: Style = Style::dot(Colour::Ink, Marker::Ring);
const UNDECIDED: Style = Style::dot(Colour::Ink, Marker::Diamond);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cobweb {
    /// An unknown. Default: the first.
    pub show: Option<String>,
    /// The window, on both axes.
    pub x: Option<Interval>,
    /// The parameter that holds the first value, which can then be dragged.
    pub start: Option<String>,
}

impl View for Cobweb {
    fn show(&self, context: &mut Context) -> Shown {
        let model = context.model.clone();
        if !has_one_rule(&model) {
            return Err(Stop::Unsuited(html!(
                "A cobweb is for a difference equation whose rule is the same at every step, such as <code>x[n+1] = cos(x[n])</code>."
            )));
        }
        let quantity = context.one_quantity(&self.show)?;
        let solved = context.run(context.methods[0])?;
        let values: Vec<f64> =
            (0..solved.len().min(MOST_STEPS + 1)).map(|row| sample::value(&solved, &quantity, row)).collect();
        let Some(map) = quantity.unknown.and_then(|unknown| Map::explaining(&model, unknown, &values)) else {
            let text = html!(
                "A cobweb needs {} to be fixed by one earlier value of itself alone.",
                quantity.symbol()
            );
            return Err(Stop::Unsuited(text));
        };
        // A sequence that explodes is framed on its first steps.
        let calm = if solved.outcome.kind.is_success() { values.len() } else { values.len().min(4) };
        let mut held = Interval::holding(values[..calm].iter().copied()).unwrap_or_default().padded(0.25);
        // The origin is a fixed point of most population models, so it is shown if it is near.
        if held.padded(0.5).contains(0.0) {
            held = held.union(Interval::new(-0.03 * held.width(), 0.03 * held.width()));
        }
        let window =
            window::typed(context, &quantity).or(self.x.filter(|_| context.is_as_declared())).unwrap_or(held);

        let (name, index) = (quantity.caption(), model.independent());
        let [across, up] = [format!("{name}_{index}"), format!("{name}_{index}+{}", map.stride)]
            .map(|label| Axis::linear(label, window.padded(0.02)));
        let mut plot = Plot::new(Figure::new(across, up));
        plot.figure
            .add(Mark::line([window.low(), window.high()].map(|x| [x, x]).into(), Colour::Muted).width(1.0));
        plot.figure.add(Mark::line(curve::graph(window.grid(GRAPH_PIECES), |x| map.of(x)), Colour::Ink));
        let floor = window.low().max(0.0).min(window.high());
        for first in 0..map.stride.min(values.len()) {
            add_strand(context, &mut plot, &values, [first, map.stride], floor);
        }
        if let Some(start) = self.start.as_ref().filter(|_| context.is_as_declared()) {
            let bindings = vec![Binding::to_axis(key::set(start), 0)];
            plot.handles.push(Handle { at: [values[0], floor], label: "The first value".into(), bindings });
        }
        let fixed = add_fixed_points(context, &mut plot, &map, window);
        let first = html!("{}", values[0]).plain();
        plot.description = format!("A cobweb for {name}, starting from {first}. {}", fixed.plain());
        context.say(Tone::Plain, fixed);
        if solved.len() > values.len() {
            context.say(Tone::Plain, html!("The cobweb shows the first {} steps.", MOST_STEPS));
        }
        context.show(Panel::plot(Html::default(), plot).sized(12, 360));
        long_run::report(context, map.unknown)
    }
}

/// The web of every `stride`th value from the one at `first`.
fn add_strand(context: &Context, plot: &mut Plot, values: &[f64], [first, stride]: [usize; 2], floor: f64) {
    let time = |row: usize| context.model.initial_time() + row as f64;
    let (mut points, mut times): (Vec<Point>, _) = (vec![[values[first], floor]], vec![time(first)]);
    for row in (first + stride..values.len()).step_by(stride) {
        points.extend([[values[row - stride], values[row]], [values[row]; 2]]);
        times.extend([time(row) - stride as f64 / 2.0, time(row)]);
    }
    let style = Style::nth(first);
    let web = style.line(points.clone()).width(1.25);
    if context.display.clock.is_some() {
        plot.figure.add(web.motion(Motion::Trail { times: times.clone(), memory: f64::INFINITY }));
        plot.figure.add(Mark::dots(points, Marker::Disc, style.colour).motion(Motion::Frames(times)));
    } else {
        plot.figure.add(web);
    }
    if stride > 1 {
        plot.name(style, html!("{} = {}, {}, …", context.time_symbol(), time(first), time(first + stride)));
    }
}

/// Marks where the graph meets the diagonal, and returns the same in words.
fn add_fixed_points(context: &mut Context, plot: &mut Plot, map: &Map, window: Interval) -> Html {
    let Some(fixed_points) = map.fixed_points(window) else {
        return html!("The graph runs along the diagonal, where every point is fixed.");
    };
    let mut listed = Vec::new();
    for FixedPoint { at: x, slopes, is_stable } in fixed_points {
        let (style, word) = match is_stable {
            Some(true) => (STABLE, "stable"),
            Some(false) => (UNSTABLE, "unstable"),
            None => (UNDECIDED, "undecided"),
        };
        plot.figure.add(style.dots(vec![[x, x]]).size(4.5));
        plot.name_once(style, html!("{}", word));
        let slopes =
            slopes.iter().map(|&slope| number::rounded(if slope.abs() < 1e-6 { 0.0 } else { slope }, 3));
        let what = if slopes.len() > 1 { "a corner with slopes" } else { "slope" };
        listed.push(html!("<b>{}</b> ({} {}, {})", x, what, Html::join(slopes, " and "), word));
    }
    context.measure("fixed_points", listed.len() as f64);
    let whose = (map.stride > 1).then(|| html!(" of the {}-step map", map.stride));
    match listed.len() {
        0 => html!("No fixed point{} is in view.", whose),
        count if count > MOST_LISTED => html!("At least {} fixed points{} are in view.", count, whose),
        _ => html!("Fixed points{} in view: {}.", whose, Html::join(listed, ", ")),
    }
}
