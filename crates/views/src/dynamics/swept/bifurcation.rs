//! A bifurcation diagram: the late values of a map, or the late maxima of a differential equation, against a parameter.

use super::{unmoved_model, window};
use crate::dynamics::long_run;
use lab::{
    Binding, Context, Handle, Html, Panel, Plot, Shown, Stop, Symbolic, Tone, Track, View, html, key, number,
    settings, style,
};
use lang::Parameter;
use plot::{Axis, Colour, Figure, GAP, Interval, Mark, Point, Shape};
use serde::{Deserialize, Serialize};
use study::bifurcation::{self, Column, MOST_STEPS};
use study::sweep::Input;

/// The height of a speck, as a share of the window: about a pixel and a half.
const GRAIN: f64 = 1.0 / 240.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bifurcation {
    /// The parameter to sweep. Default: the student chooses.
    pub over: Option<String>,
    /// Default: the first unknown.
    pub show: Option<String>,
    /// The sweep as it opens. Default: the parameter's slider.
    pub x: Option<Interval>,
}

impl View for Bifurcation {
    fn show(&self, context: &mut Context) -> Shown {
        let parameter = self.parameter(context)?;
        let quantity = context.one_quantity(&self.show)?;
        let (name, symbol) = (&parameter.name, style::symbol(&parameter.name));
        let typed = unmoved_model(context)?;
        let typed = typed.parameters().iter().find(|other| other.name == *name).unwrap_or(&parameter);
        let ends = match settings::track(typed) {
            Track::Linear(ends) | Track::Log(ends) => ends,
            _ => [0.0, 1.0],
        };
        let opening = self.x.filter(|_| self.over.as_ref() == Some(name) && context.is_as_declared());
        let opening: [f64; 2] = opening.map_or(ends, Into::into);
        let [from, to] = [(0, "from"), (1, "to")].map(|(end, word)| {
            let label = html!("<span class=\"words\">sweep {}</span>", word);
            context.dials.slider(&format!("{word}_{name}"), label, opening[end], Track::Linear(ends))
        });
        let range = Interval::new(from, to);
        let sweep =
            bifurcation::diagram(&mut context.study, &Input::Parameter(name.clone()), range, &quantity)?;
        let Some(window) =
            window(sweep.columns.iter().flat_map(|column| column.values.iter().copied()), 0.06)
        else {
            let text = html!(
                "No run stays finite to its end for {} from {} to {}.",
                symbol,
                range.low(),
                range.high()
            );
            return Err(Stop::Unsuited(text));
        };

        let is_map = context.model.is_discrete();
        let label =
            format!("{} of {}", if is_map { "late values" } else { "late maxima" }, quantity.caption());
        let mut plot =
            Plot::new(Figure::new(Axis::linear(style::caption(name), range), Axis::linear(&label, window)));
        let size = [range.width() / f64::from(bifurcation::pieces(&context.model)), GRAIN * window.width()];
        let each = || sweep.columns.iter();
        let is_unsettled = |Column { values, drifts, .. }: &Column| {
            *drifts && values[values.len() - 1] - values[0] > 2.0 * size[1]
        };
        plot.figure.marks.extend(each().map(|column| match is_unsettled(column) {
            true => Mark { colour: Colour::Muted, ..specks(column, size) }.opacity(0.45),
            false => specks(column, size),
        }));
        let unsettled = each().filter(|column| is_unsettled(column)).count();
        let counts = each()
            .step_by((each().count() / 10).max(1))
            .map(|column| html!("{} at {}", bands(column, size[1]).count(), column.at));
        plot.description =
            html!("The {} against {}. Separate values or bands: {}.", label, name, Html::join(counts, ", "))
                .plain();
        let at = [parameter.value, window.low()];
        plot.figure.add(Mark::new(Shape::Verticals, vec![at], Colour::Vermilion).width(1.5));
        if range.contains(parameter.value) {
            let bindings = vec![Binding::to_axis(key::set(name), 0)];
            plot.handles.push(Handle { at, label: name.clone(), bindings });
        }
        context.show(Panel::plot(Html::default(), plot).sized(12, 360));
        if sweep.failed > 0 {
            let text = html!(
                "For {} values of {} the run fails or ends early, and the diagram is blank.",
                sweep.failed,
                symbol
            );
            context.say(Tone::Warning, text);
        }
        if !is_map {
            explain_maxima(context, &symbol, unsettled, sweep.too_long);
        }
        quantity.unknown.map_or(Ok(()), |unknown| long_run::report(context, unknown))
    }
}

impl Bifurcation {
    fn parameter(&self, context: &mut Context) -> Shown<Parameter> {
        let mut all: Vec<Parameter> =
            context.model.parameters().iter().filter(|one| !one.whole).cloned().collect();
        if let Some(wanted) = all.iter().find(|one| Some(&one.name) == self.over.as_ref()) {
            return Ok(wanted.clone());
        }
        if all.iter().any(|one| one.range.is_some()) {
            all.retain(|one| one.range.is_some());
        }
        all.truncate(8);
        let names: Vec<Html> = all.iter().map(|one| style::symbol(&one.name)).collect();
        let chosen = if all.len() > 1 { context.dials.choice("sweep", html!("sweep"), names) } else { 0 };
        all.into_iter().nth(chosen).ok_or_else(|| {
            Stop::Unsuited(html!(
                "A bifurcation diagram needs a parameter to sweep, such as <code>r = 3 in 2..4</code>."
            ))
        })
    }
}

fn explain_maxima(context: &mut Context, symbol: &Html, unsettled: usize, too_long: usize) {
    let method =
        "The diagram shows the maxima in the second half of each run, or its last value if there are none.";
    let check = (unsettled + too_long == 0).then_some(" Lengthen the span to see whether they have settled.");
    context.say(Tone::Plain, html!("{}{}", method, check));
    if too_long > 0 {
        let text = html!(
            "For {} values of {} the run passes the diagram’s limit of {} steps, and it is blank. Shorten the span.",
            too_long,
            symbol,
            number::count(MOST_STEPS)
        );
        context.say(Tone::Warning, text);
    } else if unsettled > 0 {
        let text = html!(
            "For {} values of {}, drawn faintly, the maxima are still rising or falling, so they may be <b>no true branch</b>. Lengthen the span.",
            unsettled,
            symbol
        );
        context.say(Tone::Warning, text);
    }
}

/// A column's values, in runs that leave no room between their specks.
fn bands(column: &Column, height: f64) -> impl Iterator<Item = &[f64]> {
    column.values.chunk_by(move |a, b| b - a < height)
}

/// A whole column as one shape, which a canvas fills much faster than a dot for each value.
fn specks(column: &Column, [width, height]: Point) -> Mark {
    let [left, right] = [-0.5, 0.5].map(|side| column.at + side * width);
    let runs = bands(column, height).flat_map(|run| {
        let (low, high) = (run[0] - height / 2.0, run[run.len() - 1] + height / 2.0);
        [[left, low], [right, low], [right, high], [left, high], GAP]
    });
    Mark::new(Shape::Area, runs.collect(), Colour::Blue).opacity(1.0)
}
