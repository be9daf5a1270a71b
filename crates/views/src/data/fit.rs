//! A model against observations: fitted by eye, then by least squares, then tried on data that it has not seen.

use super::fitting;
use crate::common::time_plot;
use lab::{
    Context, Html, Kind, Panel, Plot, Shown, Stop, Style, Symbolic, Tone, Track, View, curve, html, settings,
    style,
};
use lang::Solved;
use numeric::Sort;
use numeric::least_squares::Minimum;
use plot::{Axis, Colour, Dash, Figure, Interval, Mark, Marker, Point, Shape};
use serde::{Deserialize, Serialize};
use study::Quantity;
use study::fit::{self, Series};

const VALLEY_SAMPLES: i32 = 24;
const BY_EYE: Style = Style { marker: Some(Marker::Square), ..Style::stroke(Colour::Blue, Dash::Solid) };
const BEST: Style = Style { marker: Some(Marker::Diamond), ..Style::stroke(Colour::Vermilion, Dash::Dashed) };

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Fit {
    /// Pairs of time and observed value.
    pub data: Vec<Point>,
    /// What was observed. Default: the first unknown.
    pub show: Option<String>,
    /// The parameters to fit. Default: those with a range, or else all.
    pub vary: Vec<String>,
    /// Observations after this time are held back to test the forecast.
    pub until: Option<f64>,
    /// Gives `until` a slider.
    pub move_until: bool,
    /// Opens with the fit made, and the forecast shown if there is one.
    pub fitted: bool,
    /// The label of the vertical axis.
    pub axis: Option<String>,
}

/// A solution to set against the data.
struct Candidate<'a> {
    style: Style,
    name: &'static str,
    solved: &'a Solved,
}

impl View for Fit {
    fn show(&self, context: &mut Context) -> Shown {
        let quantity = context.one_quantity(&self.show)?;
        let (data, used) = self.observations(context)?;
        let mut stages = vec![html!("By eye"), html!("Least squares"), html!("Forecast")];
        stages.truncate(if self.until.is_some() { 3 } else { 2 });
        let stage = context.dials.value("fit", if self.fitted { 2.0 } else { 0.0 }) as usize;
        let stage = stage.min(stages.len() - 1);
        context.dials.offer("fit", html!("fit"), stage as f64, Kind::Choice(stages));
        let first = |count: usize| Series { quantity: quantity.clone(), points: data[..count].to_vec() };
        let shown = first(if stage == 2 { data.len() } else { used });

        let present = context.run(context.methods[0])?;
        let fit = fitting::question(context, self.names(context), vec![first(used)]);
        let sum = fit.sum_for(&present);
        context.measure("squares", sum);
        context.say(
            Tone::Plain,
            match sum.is_nan() {
                true => html!("With the sliders’ values the model has no value at some of the observations."),
                false => {
                    html!(
                        "With the sliders’ values the sum of squares is <var>S</var>\u{a0}=\u{a0}<b>{}</b>.",
                        sum
                    )
                }
            },
        );
        let found = (stage > 0).then(|| fitting::search(context, &fit)).transpose()?;
        let best = found.as_deref().and_then(|found| found.as_ref().ok());
        let mut candidates = vec![Candidate { style: BY_EYE, name: "sliders", solved: &present }];
        candidates.extend(best.map(|best| Candidate {
            style: BEST,
            name: "least squares",
            solved: &best.solved,
        }));
        if let (Some(best), Some(&last)) = (best, shown.points[used..].last()) {
            forecast(context, &best.solved, &quantity, last);
        }

        let plot = self.data_plot(context, &candidates, &shown, used)?;
        let across = plot.figure.x.clone();
        context.show(Panel::plot(Html::default(), plot).sized(7, 320));
        // A forecast is the fit's own, and the sliders' residuals would only distract from it.
        let judged = &candidates[if stage == 2 { candidates.len() - 1 } else { 0 }..];
        let side = match best.filter(|_| stage == 1 && fit.parameters.len() == 1) {
            Some(best) => valley(context, &fit, &best.minimum, sum)?,
            None => residual_plot(across, judged, &shown),
        };
        context.show(side.sized(5, 240));
        Ok(())
    }
}

impl Fit {
    /// Those within the span, in order of time, and how many of them the fit may use.
    fn observations(&self, context: &mut Context) -> Shown<(Vec<Point>, usize)> {
        let span = time_plot::time_axis(context).shown;
        let mut data = self.data.clone();
        data.retain(|[t, value]| span.contains(*t) && value.is_finite());
        data.order_by(|a, b| a[0].total_cmp(&b[0]));
        if data.is_empty() {
            return Err(Stop::Unsuited(html!("No observation lies within the model’s span.")));
        } else if data.len() < self.data.len() {
            let count = self.data.len() - data.len();
            let text =
                html!("Observations outside the span, or with no value, are left out: {} in all.", count);
            context.say(Tone::Warning, text);
        }
        let mut until = self.until.unwrap_or(f64::INFINITY);
        if self.move_until && self.until.is_some() {
            let stops = Track::Stops(data.iter().map(|point| point[0]).collect());
            until = context.dials.slider(
                "until",
                settings::labelled(context.time_symbol(), "fit up to"),
                until,
                stops,
            );
        }
        match data.partition_point(|point| point[0] <= until) {
            0 => Err(Stop::Unsuited(html!("There is no observation to fit as early as {}.", until))),
            used => Ok((data, used)),
        }
    }

    fn names(&self, context: &Context) -> Vec<String> {
        if self.vary.is_empty() || !context.is_as_declared() {
            return fit::usual_parameters(&context.model);
        }
        let known = context.model.parameters().iter().map(|parameter| &parameter.name);
        known.filter(|name| self.vary.contains(name)).cloned().collect()
    }

    fn data_plot(
        &self,
        context: &mut Context,
        candidates: &[Candidate],
        series: &Series,
        used: usize,
    ) -> Shown<Plot> {
        let Series { quantity, points: shown } = series;
        let mut plot = fitting::about(context, shown, self.axis.clone().unwrap_or(quantity.caption()));
        let up = &mut plot.figure.y.shown;
        *up = Interval::new(up.at(-0.08), up.at(1.25));
        let [earlier, later] = [(Marker::Disc, "observed"), (Marker::Ring, "held back")]
            .map(|(marker, name)| (Style::dot(Colour::Ink, marker), html!("{}", name)));
        plot.legend
            .extend([earlier.clone(), later.clone()].into_iter().take(1 + usize::from(shown.len() > used)));
        plot.description = format!("{} observations of {}.", shown.len(), quantity.name);
        for Candidate { style, name, solved } in candidates {
            let points = curve::against_time(context, solved, quantity, context.adapts(context.methods[0]))?;
            let is_aside = *style == BY_EYE && candidates.len() > 1 && shown.len() > used;
            let line = style.line(points);
            plot.figure.add(if is_aside { line.width(1.0).opacity(0.5) } else { line });
            plot.name(style.without_marker(), html!("{}", name));
            let residuals = series.residuals(solved);
            if *style == BY_EYE && !is_aside {
                let gaps = shown[..used].iter().zip(&residuals);
                let gaps = gaps.flat_map(|(&[t, value], [_, residual])| [[t, value], [t, value + residual]]);
                plot.figure.add(Mark::new(Shape::Segments, gaps.collect(), style.colour).opacity(0.55));
            }
            let worst = residuals.iter().max_by(|a, b| a[1].abs().total_cmp(&b[1].abs()));
            if let Some([t, residual]) = worst.filter(|[_, residual]| residual.is_finite()) {
                plot.description +=
                    &html!(" By {}, the worst residual is {}, at {}.", name, residual, t).plain();
            }
        }
        plot.figure.add(earlier.0.dots(shown[..used].to_vec()));
        plot.figure.add(later.0.dots(shown[used..].to_vec()));
        Ok(plot)
    }
}

fn forecast(context: &mut Context, best: &Solved, quantity: &Quantity, [t, observed]: Point) {
    let value = best.value_at(&quantity.formula, t).unwrap_or(f64::NAN);
    context.measure("forecast", value);
    let text = match value.is_finite() {
        true => html!("The fit forecasts {}({}) = <b>{}</b>.", quantity.symbol(), t, value),
        false => html!("The fitted model has no value as late as {}.", t),
    };
    context.say(Tone::Plain, html!("{} The observed value is {}.", text, observed));
}

fn residual_plot(across: Axis, candidates: &[Candidate], shown: &Series) -> Panel {
    let marks = candidates.iter().flat_map(|Candidate { style, solved, .. }| {
        let points = shown.residuals(solved);
        [style.line(points.clone()).width(1.0).opacity(0.6), style.dots(points).size(3.0)]
    });
    let mut plot = fitting::residual_plot(across, marks);
    candidates.iter().for_each(|Candidate { style, name, .. }| plot.name(*style, html!("{}", name)));
    Panel::plot(html!("Residuals"), plot)
}

/// The sum of squares against the only parameter, across its range.
fn valley(context: &mut Context, fit: &fit::Fit, least: &Minimum, present_sum: f64) -> Shown<Panel> {
    let (name, best, present) = (&fit.parameters[0], least.values[0], fit.values_in(&context.model)[0]);
    let range =
        context.model.parameters().iter().find(|known| known.name == *name).and_then(|known| known.range);
    let (low, high) = range.unwrap_or((0.5 * best, 1.5 * best));
    let range = Interval::holding([low, high, best, present]).unwrap_or_default();
    let mut points = Vec::new();
    for index in -VALLEY_SAMPLES..=VALLEY_SAMPLES {
        // Closer together near the bottom, where a logarithmic axis makes the valley narrow.
        let share = f64::from(index) / f64::from(VALLEY_SAMPLES);
        let value = best + share * share * (if index < 0 { range.low() } else { range.high() } - best);
        points.push([value, fit.sum_at(&mut context.study, &[value])?]);
    }
    let up = Axis::log("S", points.iter().map(|point| point[1]));
    let mut plot = Plot::new(Figure::new(Axis::linear(style::caption(name), range.padded(0.03)), up));
    plot.figure.add(Mark::line(points, Colour::Muted));
    for (style, words, at) in
        [(BY_EYE, "sliders", [present, present_sum]), (BEST, "least", [best, least.sum_of_squares])]
    {
        plot.figure.add(style.dots(vec![at]).size(4.5));
        plot.name(Style { dash: None, ..style }, html!("{}", words));
    }
    plot.description =
        html!("The sum of squares against {}: it is {} at {}.", name, least.sum_of_squares, best).plain();
    Ok(Panel::plot(html!("Sum of squares"), plot))
}
