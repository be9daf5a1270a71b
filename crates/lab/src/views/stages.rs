//! One step of a method, drawn a stage at a time beside its arithmetic.

use super::{slopes, working};
use crate::context::{Context, Shown, Stop};
use crate::control::Kind;
use crate::style::{self, Style};
use crate::truth::{self, Truth};
use crate::{Html, Panel, Plot, curve, number};
use ode::{Attempt, Method, Observer};
use plot::{Axis, Colour, Dash, Figure, Mark, Marker, Point, Shape, Side};
use serde::{Deserialize, Serialize};

const MOST_STEPS: usize = 100;
/// A stage's slope is drawn this share of the step to each side.
const TANGENT: f64 = 0.13;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stages {
    /// The unknown to follow. Default: the first.
    pub show: Option<String>,
    /// How many stages show at first, less one.
    pub start: usize,
}

/// One accepted step, for one unknown.
struct Step {
    method: Method,
    h: f64,
    from: Point,
    to: Point,
    state: Vec<f64>,
    /// Where each slope was taken, and the slope.
    stages: Vec<(Point, f64)>,
}

struct Recorder {
    unknown: usize,
    steps: Vec<Step>,
}

impl Observer for Recorder {
    fn attempt(&mut self, attempt: &Attempt) {
        if !attempt.accepted || self.steps.len() == MOST_STEPS {
            return;
        }
        let unknown = self.unknown;
        self.steps.push(Step {
            method: attempt.method,
            h: attempt.h,
            from: [attempt.t, attempt.y[unknown]],
            to: [attempt.t + attempt.h, attempt.result[unknown]],
            state: attempt.y.to_vec(),
            stages: attempt
                .stages()
                .map(|stage| ([stage.t, stage.y[unknown]], stage.slope[unknown]))
                .collect(),
        });
    }
}

impl Stages {
    pub fn show(&self, context: &mut Context) -> Shown {
        context.needs_differential_equation()?;
        let quantity = context.one_quantity(&self.show)?;
        let method = context.methods[0];
        context.run(method)?;
        let mut recorder = Recorder { unknown: quantity.unknown.unwrap_or(0), steps: Vec::new() };
        context.solve(&context.model.clone(), &context.settings(method), Some(&mut recorder))?;

        // A position is a step and how many of its stages are done, less one; the last is the result.
        let positions = recorder
            .steps
            .iter()
            .enumerate()
            .flat_map(|(index, step)| (0..=step.stages.len()).map(move |stage| (index, stage)));
        let positions: Vec<_> = positions.collect();
        let position =
            (context.dial("stage", self.start as f64) as usize).min(positions.len().saturating_sub(1));
        let Some(&(index, stage)) = positions.get(position) else {
            return Err(Stop::Unsuited(html!("The method could not take its first step.")));
        };
        let step = &recorder.steps[index];
        let label = match stage < step.stages.len() {
            true => html!("step {}, slope {} of {}", index + 1, stage + 1, step.stages.len()),
            false => html!("step {}, the result", index + 1),
        };
        context.offer("stage", label, position as f64, Kind::Stepper { count: positions.len() });

        // The solution through the step's own start shows what this one step gets wrong.
        let local = context.model.starting_from(
            step.from[0],
            &step.state,
            (step.from[0], step.from[0] + 1.2 * step.h),
        );
        let local = Truth::Reference(
            quantity.clone(),
            context.solve(&local, &truth::reference_settings(), None)?.into(),
        );
        let is_plain = !context.model.has_delays() && !context.model.has_events();
        let local = is_plain.then_some(local);
        let plot = picture(context, step, stage, local.as_ref(), &quantity.caption())?;
        context.show(Panel::plot(Html::default(), plot).sized(7, 400));
        let working = arithmetic(
            context,
            step,
            index,
            stage,
            local.map(|local| local.at(step.to[0])),
            &quantity.symbol(),
        );
        context.show(
            Panel::text(html!("The arithmetic of {}", style::method(step.method)), working).sized(5, 400),
        );
        Ok(())
    }
}

fn stage_colour(stage: usize) -> Colour {
    [Colour::Vermilion, Colour::Orange, Colour::Green, Colour::Purple, Colour::Sky, Colour::Olive][stage % 6]
}

fn picture(
    context: &mut Context,
    step: &Step,
    stage: usize,
    local: Option<&Truth>,
    label: &str,
) -> Shown<Plot> {
    let tangent = |&([t, y], slope): &(Point, f64)| {
        [-TANGENT, TANGENT].map(|share| [t + share * step.h, y + share * step.h * slope])
    };
    let true_curve = local.map(|local| local.curve(context)).transpose()?.unwrap_or_default();
    let mut held: Vec<Point> = step.stages.iter().flat_map(tangent).chain([step.from, step.to]).collect();
    held.extend(local.map(|local| [step.to[0], local.at(step.to[0])]));
    let window = [0, 1].map(|axis| curve::extent(&held, axis).unwrap_or_default().padded([0.05, 0.1][axis]));
    let x = Axis::linear(style::caption(context.model.independent()), window[0]);
    let mut plot = Plot::new(Figure::new(x, Axis::linear(label, window[1])));
    if context.model.unknowns().len() == 1 && local.is_some() {
        plot.figure.add(slopes::of_scalar(&context.model, window, [16, 11]).opacity(0.3));
    }
    if !true_curve.is_empty() {
        plot.figure.add(Style::EXACT.line(true_curve).width(4.0).opacity(0.38));
        plot.name(Style::EXACT, html!("true solution from this point"));
    }
    let is_done = stage == step.stages.len();
    for (index, sampled) in step.stages.iter().enumerate().take(stage + 1) {
        let (colour, opacity) = (stage_colour(index), if index == stage || is_done { 1.0 } else { 0.6 });
        if index > 0 && step.method.tableau().is_some() {
            // The trial point is reached along the slopes before it, so its line takes the latest one's colour.
            let probe = Mark::line(vec![step.from, sampled.0], stage_colour(index - 1));
            plot.figure.add(probe.width(1.25).dash(Dash::Dashed).opacity(if index == stage {
                1.0
            } else {
                0.4
            }));
        }
        let ends = tangent(sampled);
        plot.figure.add(Mark::new(Shape::Arrows, ends.to_vec(), colour).width(2.5).opacity(opacity));
        plot.figure.add(Mark::dots(vec![sampled.0], Marker::Ring, colour).size(4.0));
        let mut others =
            step.stages.iter().filter(|other| (other.0[0] - sampled.0[0]).abs() < 0.2 * step.h.abs());
        let side = if others.any(|other| other.0[1] > sampled.0[1]) { Side::Below } else { Side::Above };
        plot.figure.add(Mark::label(sampled.0, format!("s_{}", index + 1), side, colour).size(10.0));
    }
    plot.figure.add(Mark::dots(vec![step.from], Marker::Disc, Colour::Ink).size(4.0));
    if is_done {
        plot.figure.add(Mark::line(vec![step.from, step.to], Colour::Ink).width(2.0));
        plot.figure.add(Mark::dots(vec![step.to], Marker::Disc, Colour::Ink).size(4.5));
        plot.name(
            Style { marker: Some(Marker::Disc), ..Style::stroke(Colour::Ink, Dash::Solid) },
            html!("the step"),
        );
    }
    plot.description =
        "One step, with an arrow for each slope sampled so far. The arithmetic beside it gives every number."
            .into();
    Ok(plot)
}

fn arithmetic(
    context: &Context,
    step: &Step,
    index: usize,
    stage: usize,
    true_end: Option<f64>,
    symbol: &Html,
) -> Html {
    let figure = |value: f64| number::rounded(value, 7);
    let (t, y) =
        (html!("{}<sub>{}</sub>", context.time_symbol(), index), html!("{}<sub>{}</sub>", symbol, index));
    let rest = (context.model.unknowns().len() > 1).then_some(", …");
    let line = |place: usize, formula: Html, numbers: Html| {
        let class = ["done", "present", "coming"][(place.cmp(&stage) as isize + 1) as usize];
        html!(
            "<li class=\"{}\"><span>{}</span> <span>{}</span></li>",
            class,
            formula,
            (place <= stage).then_some(numbers)
        )
    };
    let tableau = step.method.tableau();
    let mut lines = Html::default();
    for (place, &([at, value], slope)) in step.stages.iter().enumerate() {
        let name =
            html!("<span class=\"ink-{}\">{}</span>", stage_colour(place).name(), working::slope_name(place));
        let general = tableau.filter(|tableau| place < tableau.c.len()).map(|tableau| {
            html!(
                " = <var>f</var>({}{}, {}{}{})",
                t,
                working::time_offset(tableau.c[place]),
                y,
                working::increment(tableau.a[place]),
                rest
            )
        });
        let numbers =
            html!("= <var>f</var>({}, {}{}) = <b>{}</b>", figure(at), figure(value), rest, figure(slope));
        lines.push(line(place, html!("{}{}", name, general), numbers));
    }
    let general = tableau.map(|tableau| html!(" = {}{}", y, working::increment(tableau.b)));
    let mean = figure((step.to[1] - step.from[1]) / step.h);
    let numbers =
        html!("= {} + {} × ({}) = <b>{}</b>", figure(step.from[1]), figure(step.h), mean, figure(step.to[1]));
    lines.push(line(step.stages.len(), html!("{}<sub>{}</sub>{}", symbol, index + 1, general), numbers));
    let verdict = true_end.filter(|end| end.is_finite() && stage == step.stages.len()).map(|end| {
        let error = step.to[1] - end;
        let error = if error.abs() < 1e-10 * end.abs() {
            html!("too small to measure")
        } else {
            number::rounded(error, 3)
        };
        html!("<p>The true solution reaches {}: this step’s error is {}.</p>", figure(end), error)
    });
    let start = html!(
        "<p>From {} = {} and {} = {}, with <var>h</var> = {}:</p>",
        t,
        figure(step.from[0]),
        y,
        figure(step.from[1]),
        figure(step.h)
    );
    html!("<div class=\"working\">{}<ol>{}</ol>{}</div>", start, lines, verdict)
}
