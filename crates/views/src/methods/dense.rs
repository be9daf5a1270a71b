//! The solver's own steps, beside evenly spaced output read from the polynomials between them.

use lab::{Context, Html, Panel, Plot, Shown, Stop, Style, Symbolic, Tone, Track, View, curve, html, number};
use plot::{Axis, Colour, Figure, Mark, Marker, Motion};
use serde::{Deserialize, Serialize};
use study::sample;

const MOST_POINTS: usize = 5000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Dense {
    /// Two quantities for a path in their plane, or one to plot against time. Default: the first unknown.
    pub show: Vec<String>,
    /// The time between outputs at first. Default: about a hundredth of the span.
    pub every: Option<f64>,
}

impl View for Dense {
    fn show(&self, context: &mut Context) -> Shown {
        context.needs_differential_equation()?;
        let mut pair = context.quantities(&self.show, 1)?;
        let is_plane = pair.len() > 1;
        if !is_plane {
            pair.insert(0, context.quantity(context.model.independent())?);
        }
        let [x, y, ..] = &pair[..] else {
            return Err(Stop::Unsuited(html!("The model has no unknown to show.")));
        };
        let solved = context.run(context.methods[0])?;
        let length = study::span_length(&context.model);
        let usual =
            self.every.filter(|_| context.is_as_declared()).unwrap_or(number::round_down(length / 100.0));
        let track = Track::Stops(
            [0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0].map(|times| number::round_to(times * usual, 6)).into(),
        );
        let every =
            context.dials.slider("every", html!("<span class=\"words\">output every</span>"), usual, track);
        let [from, to] = sample::reach(&solved);
        let last = libm::floor((to - from).abs() / every + 1e-9);
        if every <= 0.0 || last >= MOST_POINTS as f64 || solved.len() > MOST_POINTS {
            let text = html!(
                "This picture needs a time between outputs greater than 0, and at most {} steps and outputs.",
                number::count(MOST_POINTS as u64)
            );
            return Err(Stop::Unsuited(text));
        }
        let at = |index: usize| from + (index as f64 * every).min((to - from).abs()).copysign(to - from);
        let times: Vec<f64> = (0..=last as usize).map(at).collect();
        let across = sample::values_at(&mut context.study, &solved, x, &times)?;
        let up = sample::values_at(&mut context.study, &solved, y, &times)?;
        let output = curve::Path {
            points: across.into_iter().zip(up).map(|(x, y)| [x, y]).collect(),
            times,
            firm: None,
        };
        let steps = curve::path(context, &solved, [x, y], false)?;
        let smooth = curve::path(context, &solved, [x, y], true)?.points;

        let axis = |axis: usize| {
            Axis::linear(pair[axis].caption(), curve::extent(&smooth, axis).unwrap_or_default().padded(0.06))
        };
        let mut figure = Figure::new(axis(0), axis(1));
        figure.equal = is_plane;
        figure.add(Style::EXACT.line(smooth.clone()).width(1.0).opacity(0.45));
        let (step_count, output_count) =
            (number::counted(solved.stats.steps, "step"), number::counted(last as u64 + 1, "position"));
        let sides = [
            (html!("The solver’s {}", step_count), steps, Style::dot(Colour::Purple, Marker::Ring), 3.0),
            (
                html!("{}, one every {}", output_count, every),
                output,
                Style::dot(Colour::Vermilion, Marker::Disc),
                1.8,
            ),
        ];
        for (title, path, style, size) in sides {
            let plot = picture(context, figure.clone(), &title, path, style, size);
            context.show(Panel::plot(title, plot).sized(6, 320));
        }
        let text = html!(
            "The run took {} and {}. The {} are read from it afterwards, so their spacing changes neither number.",
            step_count,
            number::counted(solved.stats.evaluations, "evaluation"),
            output_count
        );
        context.say(Tone::Plain, text);
        context.measure("outputs", last + 1.0);
        Ok(())
    }
}

fn picture(
    context: &Context,
    figure: Figure,
    title: &Html,
    path: curve::Path,
    style: Style,
    size: f64,
) -> Plot {
    let (curve::Path { times, points, .. }, mut plot) = (path, Plot::new(figure));
    let [first, last] = [points[0], points[points.len() - 1]].map(|[x, y]| html!("({}, {})", x, y));
    plot.description = html!("{}, joined by straight lines, from {} to {}.", title, first, last).plain();
    let marks = [style.line(points.clone()).width(1.25), style.dots(points.clone()).size(size)];
    if context.display.clock.is_none() {
        plot.figure.marks.extend(marks);
        return plot;
    }
    plot.figure.marks.extend(marks.map(|mark| mark.motion(Motion::Appearing(times.clone()))));
    plot.figure.add(Mark::dots(points, Marker::Disc, style.colour).size(6.0).motion(Motion::Jumps(times)));
    plot
}
