//! The parameters that the student ticks, fitted to a table of their own.

use super::{fitting, table_columns};
use lab::{
    Context, Html, Panel, Plot, Shown, Style, Symbolic, Table, Tone, View, curve, html, number, style,
};
use lang::Solved;
use numeric::least_squares::Minimum;
use plot::{Axis, Colour, Dash, Mark, Marker, Point, Shape};
use serde::{Deserialize, Serialize};
use study::fit::{Fit, Observations, Series, usual_parameters};

const MOST_TICK_BOXES: usize = 24;
const MARKERS: [Marker; 4] = [Marker::Disc, Marker::Square, Marker::Triangle, Marker::Diamond];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TableFit {}

impl View for TableFit {
    fn show(&self, context: &mut Context) -> Shown {
        let Observations { series, span, .. } = table_columns::observed(context)?;
        let (method, parameters) = (context.methods[0], ticked(context));
        let is_weighted =
            series.len() > 1 && context.dials.toggle("weigh", html!("weigh the columns alike"), false);
        let fit = Fit { is_weighted, span, ..fitting::question(context, parameters, series) };
        let present = if span.is_some() { fit.unfitted(&mut context.study)? } else { context.run(method)? };
        let found = match fit.parameters.is_empty() && !context.model.parameters().is_empty() {
            true => {
                context.say(Tone::Plain, html!("Tick the parameters to fit."));
                None
            }
            false => Some(fitting::search(context, &fit)?),
        };
        let fitted = found.as_deref().and_then(|found| found.as_ref().ok());
        let best = fitted.map(|fitted| &fitted.solved);

        let plot = data_plot(context, &fit.series, &present, best)?;
        let residuals = residual_plot(plot.figure.x.clone(), &fit.series, best.unwrap_or(&present));
        context.show(Panel::plot(Html::default(), plot).sized(7, 300));
        let whose = if best.is_some() { "of the fit" } else { "with the sliders’ values" };
        let title = html!("Residuals <span class=\"words\">{}</span>", whose);
        context.show(Panel::plot(title, residuals).sized(5, 240));
        if let Some(fitted) = fitted.filter(|fitted| fitted.minimum.has_converged) {
            report(context, &fit, &fitted.minimum);
            if !context.adapts(method) && !context.model.is_discrete() {
                let text = html!(
                    "The fit is made with {} at a fixed step, so it takes in that method’s error too.",
                    style::method(method)
                );
                context.say(Tone::Warning, text);
            }
        }
        Ok(())
    }
}

fn ticked(context: &mut Context) -> Vec<String> {
    let (usual, Context { model, dials, .. }) = (usual_parameters(&context.model), context);
    let free = model.parameters().iter().filter(|parameter| !parameter.whole).take(MOST_TICK_BOXES);
    let is_ticked = |name: &String| {
        dials.toggle(&format!("fit-{name}"), html!("fit {}", style::symbol(name)), usual.contains(name))
    };
    free.map(|parameter| parameter.name.clone()).filter(is_ticked).collect()
}

fn style_of(index: usize) -> Style {
    Style::dot(Style::nth(index).colour, MARKERS[index % MARKERS.len()])
}

fn dots(index: usize, points: Vec<Point>) -> Mark {
    let size = if points.len() > 100 { 1.5 } else { 3.0 };
    style_of(index).dots(points).size(size)
}

fn data_plot(
    context: &mut Context,
    observed: &[Series],
    present: &Solved,
    best: Option<&Solved>,
) -> Shown<Plot> {
    let all: Vec<Point> = observed.iter().flat_map(|series| &series.points).copied().collect();
    let label = if let [only] = observed { only.quantity.caption() } else { String::new() };
    let mut plot = fitting::about(context, &all, label);
    plot.figure.y.shown = plot.figure.y.shown.padded(0.15);
    let smooth = context.adapts(context.methods[0]);
    context.focus = Some(context.window().map_or(plot.figure.x.shown, |[times, _]| times));
    for (index, Series { quantity, points }) in observed.iter().enumerate() {
        let colour = style_of(index).colour;
        let by_eye = curve::against_time(context, present, quantity, smooth)?;
        plot.figure.add(Mark::line(by_eye, colour).dash(Dash::Dashed).width(1.0).opacity(0.7));
        if let Some(best) = best {
            plot.figure
                .add(Mark::line(curve::against_time(context, best, quantity, smooth)?, colour).width(1.5));
        }
        plot.figure.add(dots(index, points.clone()));
        plot.name(style_of(index), html!("{} observed", quantity.symbol()));
    }
    if best.is_some() {
        plot.name(Style::stroke(Colour::Ink, Dash::Solid), html!("fit"));
    }
    plot.name(Style::stroke(Colour::Ink, Dash::Dashed), html!("sliders"));
    plot.description = format!("{} observations, with the model’s curves.", all.len());
    Ok(plot)
}

fn residual_plot(across: Axis, observed: &[Series], solved: &Solved) -> Plot {
    let marks = observed.iter().enumerate().flat_map(|(index, series)| {
        let points = series.residuals(solved);
        let stems = points.iter().flat_map(|&[t, gap]| [[t, 0.0], [t, gap]]).collect();
        [
            Mark::new(Shape::Segments, stems, style_of(index).colour).width(1.0).opacity(0.35),
            dots(index, points),
        ]
    });
    fitting::residual_plot(across, marks)
}

fn report(context: &mut Context, fit: &Fit, least: &Minimum) {
    let headings = ["parameter", "fitted", "standard error"].map(|words| html!("{}", words));
    let mut table = Table::new(headings.into());
    for (index, name) in fit.parameters.iter().enumerate() {
        let error = least.standard_errors[index];
        let shown = if error.is_finite() { number::rounded(error, 2) } else { html!("not determined") };
        // These rows have no points in a plot.
        table.row(index, [style::symbol(name), number::rounded(least.values[index], 6), shown]);
        context.measure(&format!("error_{name}"), error);
    }
    let height = 40 + 28 * fit.parameters.len() as u16;
    context.show(Panel::text(Html::default(), table.html()).sized(7, height));
    if least.standard_errors.iter().any(|error| error.is_nan()) {
        let text = "The fit uses up every observation, so none is left to test it or to estimate its error.";
        return context.say(Tone::Warning, html!("{}", text));
    }
    let spread = f64::sqrt(least.sum_of_squares / (fit.observations() - fit.parameters.len()) as f64);
    let text = html!(
        "A typical residual is {}{}. The standard errors hold if the model is right and the observations have independent errors, {}. A pattern in the residuals says otherwise.",
        number::rounded(spread, 2),
        fit.is_weighted
            .then_some(" of its column’s size, and <var>S</var> adds up such shares")
            .map(Html::trusted),
        if fit.is_weighted { "in proportion to that size" } else { "all of about one size" }
    );
    context.say(Tone::Plain, text);
}
