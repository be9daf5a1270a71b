//! The error in single precision as the step shrinks, split into truncation and round-off.

use crate::common::{time_plot, truth};
use lab::{Context, Html, Panel, Plot, Shown, Stop, Style, Table, Tone, Track, View, html, number, style};
use ode::Method;
use plot::{Axis, Colour, Figure, Marker, Point};
use serde::{Deserialize, Serialize};
use study::accuracy::error_study::{ErrorParts, ErrorStudy, Ladder};
use study::accuracy::target::Target;

/// The numbers of steps that are tried.
const COUNTS: [f64; 16] =
    [5.0, 10.0, 20.0, 50.0, 100.0, 200.0, 500.0, 1e3, 2e3, 5e3, 1e4, 2e4, 5e4, 1e5, 2e5, 5e5];
/// The place among them of the slider's first stop.
const FEWEST: usize = 4;
const ROUND_OFF: Style = Style::dot(Colour::Blue, Marker::Cross);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RoundOff {
    /// Default: the first unknown.
    pub show: Option<String>,
    /// The steps in the finest run when the lab opens.
    pub most: f64,
}

impl Default for RoundOff {
    fn default() -> Self {
        Self { show: None, most: 1e4 }
    }
}

impl View for RoundOff {
    fn show(&self, context: &mut Context) -> Shown {
        context.needs_differential_equation()?;
        let method = context.methods[0];
        if method.is_implicit() || method == Method::AUTO {
            return Err(Stop::Unsuited(html!(
                "Single precision is offered only for explicit methods. Choose one such as Euler, Heun or RK4."
            )));
        }
        let quantity = context.one_quantity(&self.show)?;
        let end = super::end(context, &quantity, None)?;
        let label = html!("<span class=\"words\">most steps</span>");
        let most = context.dials.slider("most", label, self.most, Track::Stops(COUNTS[FEWEST..].into()));
        if !(COUNTS[FEWEST]..=COUNTS[COUNTS.len() - 1]).contains(&most) {
            context.say(Tone::Warning, html!("The finest run has at least 100 steps and at most 500,000."));
        }

        let counts = COUNTS.into_iter().filter(|steps| *steps <= most.max(COUNTS[FEWEST]));
        let (ladder, target) =
            (Ladder::Counts(counts.collect()), Target::at(&mut context.study, &quantity, end)?);
        let errors = ErrorStudy { settings: context.settings(method), ladder, target };
        let trials = errors.in_single_precision(&mut context.study)?;

        let length = (end - context.model.initial_time()).abs();
        let mut plot = picture(method, &super::label(context, "size of the error at", end), length, &trials);
        let verdict = verdict(context, method, length, &trials);
        plot.description = format!("{} {}", plot.description, verdict.plain());
        context.show(Panel::plot(Html::default(), plot).sized(7, 380));
        let title = html!("Errors of {}", style::method(method));
        context.show(Panel::text(title, table(&trials).html()).sized(5, 380));
        context.say(Tone::Plain, verdict);
        if trials.iter().any(|trial| !trial.round_off.is_finite()) {
            context.say(Tone::Warning, html!("Some of these runs break down, and have no point."));
        }
        Ok(())
    }
}

fn verdict(context: &mut Context, method: Method, length: f64, trials: &[ErrorParts]) -> Html {
    context.measure("finest_error", trials[trials.len() - 1].total);
    let Some(floor) = trials.iter().find(|trial| trial.round_off.abs() > trial.truncation.abs()) else {
        return html!(
            "In none of these runs of {} does round-off outweigh truncation.",
            style::method(method)
        );
    };
    context.measure("floor_steps", floor.rung);
    html!(
        "Round-off first outweighs the truncation error of {} at <b>{}</b> steps, with <var>h</var> = {}.",
        style::method(method),
        number::count(floor.rung as u64),
        length / floor.rung
    )
}

fn picture(method: Method, label: &str, length: f64, trials: &[ErrorParts]) -> Plot {
    let sizes = |error: fn(&ErrorParts) -> f64| -> Vec<Point> {
        trials.iter().map(|trial| [length / trial.rung, error(trial).abs()]).collect()
    };
    let (total, round_off) = (sizes(|trial| trial.total), sizes(|trial| trial.round_off));
    let held: Vec<f64> = total.iter().chain(&round_off).map(|point| point[1]).collect();
    // The truncation error runs on out of the picture, far below the floor.
    let below = held.iter().copied().filter(|size| *size > 0.0).fold(f64::INFINITY, f64::min) / 10.0;
    let x = Axis::log("step h", trials.iter().map(|trial| length / trial.rung));
    let mut plot = Plot::new(Figure::new(x, Axis::log(label, held.into_iter().chain([below]))));
    let style = Style::of(method);
    plot.figure.add(truth::mark(sizes(|trial| trial.truncation)));
    plot.figure.add(time_plot::linked(ROUND_OFF, round_off));
    plot.figure.add(style.line(total.clone()).width(1.5));
    plot.figure.add(time_plot::linked(style, total).size(3.5));
    plot.name(style, html!("total, in single precision"));
    plot.name(Style::EXACT, html!("truncation"));
    plot.name(ROUND_OFF, html!("round-off"));
    plot
}

fn table(trials: &[ErrorParts]) -> Table {
    let mut table = Table::new(vec![html!("steps"), html!("truncation"), html!("round-off"), html!("total")]);
    for (row, trial) in trials.iter().enumerate() {
        let class = (row + 1 == trials.len()).then_some("newest");
        let steps = html!("<span class=\"{}\">{}</span>", class, number::count(trial.rung as u64));
        let write = |error: f64| if error == 0.0 { html!("≈ 0") } else { number::scientific(error, 2) };
        let part = |error: f64, other: f64| match error.abs() > other.abs() {
            true => html!("<b>{}</b>", write(error)),
            false => write(error),
        };
        let (truncation, round_off) = (trial.truncation, trial.round_off);
        table.row(row, [steps, part(truncation, round_off), part(round_off, truncation), write(trial.total)]);
    }
    table
}
