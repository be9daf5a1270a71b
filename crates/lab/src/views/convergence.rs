//! The error at one time as the step is halved again and again: against the step, and against the cost.

use crate::context::{Context, Quantity, Shown, Stop};
use crate::number::{self, Column};
use crate::style::{self, Style};
use crate::table::Table;
use crate::truth::Truth;
use crate::{Html, Panel, Plot, Tone, curve, settings};
use lang::Settings;
use ode::Method;
use plot::{Axis, Figure, Point};
use serde::{Deserialize, Serialize};

/// The order is read from this many of the smallest steps whose errors can be trusted.
const POINTS_FITTED: usize = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Convergence {
    /// Default: the first unknown.
    pub show: Option<String>,
    /// Where the error is measured. Default: the end of the run.
    pub at: Option<f64>,
    pub halvings: u8,
    /// Also plot the error against the evaluations of f.
    pub cost: bool,
    pub table: bool,
}

impl Default for Convergence {
    fn default() -> Self {
        Self { show: None, at: None, halvings: 5, cost: true, table: true }
    }
}

struct Trial {
    step: f64,
    /// NaN if the run did not get there.
    error: f64,
    evaluations: f64,
}

struct Series {
    method: Method,
    trials: Vec<Trial>,
    /// Errors at or below this say nothing about the method.
    floor: f64,
}

impl Convergence {
    pub fn show(&self, context: &mut Context) -> Shown {
        context.needs_differential_equation()?;
        let quantity = context.one_quantity(&self.show)?;
        let truth = Truth::of(context, &quantity)?;
        let at = self.time(context, &truth);
        let true_value = truth.at(at);
        if !true_value.is_finite() {
            let text = html!(
                "The solution has no value at {} = {}, so there is no error to measure.",
                context.time_symbol(),
                at
            );
            return Err(Stop::Unsuited(text));
        }
        let mut all = Vec::new();
        for method in context.methods.clone() {
            let trials = self.trials(context, method, &quantity, [at, true_value])?;
            all.push(Series { method, trials, floor: 10.0 * truth.floor(true_value) });
        }

        let label = format!(
            "size of the error at {} = {}",
            style::caption(context.model.independent()),
            html!("{}", at).plain()
        );
        let width = if self.cost { 6 } else { 12 };
        context.show(Panel::plot(Html::default(), log_plot(&all, &label, true)).sized(width, 300));
        if self.cost {
            context.show(Panel::plot(Html::default(), log_plot(&all, &label, false)).sized(width, 300));
        }
        if self.table {
            let height = 76 + 28 * (u16::from(self.halvings.min(7)) + 1);
            let title = html!(
                "Errors as the step is halved <span class=\"words\">ratio: the error above over this one</span>"
            );
            context.show(Panel::text(title, table(&all).html()).sized(12, height));
        }
        all.iter().for_each(|series| series.comment(context));
        Ok(())
    }

    fn time(&self, context: &Context, truth: &Truth) -> f64 {
        match (self.at.filter(|_| context.is_as_declared()), truth) {
            (Some(at), _) => at,
            // A coarse run may stop a little sooner than the reference, so keep clear of its end.
            (None, Truth::Reference(_, solved)) if solved.outcome.kind.name() != "finished" => {
                let [from, to] = curve::reach(solved);
                number::round_to(from + 0.8 * (to - from), 2)
            }
            (None, _) => context.model.span().1,
        }
    }

    fn trials(
        &self,
        context: &mut Context,
        method: Method,
        quantity: &Quantity,
        [at, truth]: Point,
    ) -> Shown<Vec<Trial>> {
        let (model, largest) =
            (context.model.clone(), context.step().min(settings::span_length(&context.model)));
        let trial = |halvings: u8| {
            let step = largest / libm::pow(2.0, f64::from(halvings));
            let solved =
                context.solve(&model, &Settings { step: Some(step), ..context.settings(method) }, None)?;
            let error = solved.value_at(&quantity.formula, at).map_or(f64::NAN, |value| value - truth);
            Ok(Trial { step, error, evaluations: solved.stats.evaluations as f64 })
        };
        (0..=self.halvings.min(24)).map(trial).collect()
    }
}

impl Series {
    /// The slope of log error against log step, by least squares.
    fn order(&self) -> Option<f64> {
        let trusted =
            self.trials.iter().take_while(|trial| trial.error.is_nan() || trial.error.abs() > self.floor);
        let logs: Vec<Point> =
            trusted.map(|trial| [libm::log(trial.step), libm::log(trial.error.abs())]).collect();
        let logs = &logs[logs.len().saturating_sub(POINTS_FITTED)..];
        let mean = |axis: usize| logs.iter().map(|point| point[axis]).sum::<f64>() / logs.len() as f64;
        let spread = |axis: usize| {
            logs.iter().map(|point| (point[0] - mean(0)) * (point[axis] - mean(axis))).sum::<f64>()
        };
        Some(spread(1) / spread(0)).filter(|slope| slope.is_finite())
    }

    fn comment(&self, context: &mut Context) {
        let name = style::method(self.method);
        if let Some(order) = self.order() {
            context.measure_for("order", self.method, order);
        }
        if self.trials.iter().any(|trial| !trial.error.is_finite()) {
            context.say(
                Tone::Warning,
                html!("{} breaks down at some of these steps, which have no point.", name),
            );
        }
        if self.trials.iter().any(|trial| trial.error.abs() <= self.floor) {
            let text = html!(
                "Errors of {} below about {} are too small to measure, and are left out of its slope.",
                name,
                number::rounded(self.floor, 1)
            );
            context.say(Tone::Plain, text);
        }
    }
}

fn log_plot(all: &[Series], label: &str, by_step: bool) -> Plot {
    let point = |trial: &Trial| [if by_step { trial.step } else { trial.evaluations }, trial.error.abs()];
    let along =
        |axis: usize| all.iter().flat_map(|series| &series.trials).map(move |trial| point(trial)[axis]);
    let x = Axis::log(if by_step { "step h" } else { "evaluations of f" }, along(0));
    let mut plot = Plot::new(Figure::new(x, Axis::log(label, along(1))));
    for series in all {
        let (style, points) = (Style::of(series.method), series.trials.iter().map(point).collect::<Vec<_>>());
        plot.figure.add(style.line(points.clone()).width(1.5));
        plot.figure.add(style.dots(points).rows((0..series.trials.len() as u32).collect()));
        let slope = series
            .order()
            .filter(|_| by_step)
            .map(|order| html!(", slope <b>{}</b>", Column::fitting([1.0], 3).write(order)));
        plot.name(style, html!("{}{}", series.method.title(), slope));
    }
    plot
}

fn table(all: &[Series]) -> Table {
    let mut table = Table::new(vec![html!("<var>h</var>")]);
    table.groups.push((Html::default(), 1));
    for series in all {
        table.groups.push((style::method(series.method), 3));
        table.headings.extend([html!("evaluations"), html!("error"), html!("ratio")]);
    }
    for (row, first) in all[0].trials.iter().enumerate() {
        let cells = all.iter().flat_map(|series| {
            let trial = &series.trials[row];
            let above = row.checked_sub(1).filter(|_| trial.error.abs() > series.floor);
            let ratio =
                above.map(|above| Column::fitting([1.0], 3).write(series.trials[above].error / trial.error));
            [
                html!("{}", number::count(trial.evaluations as u64)),
                number::scientific(trial.error, 5),
                html!("<b>{}</b>", ratio),
            ]
        });
        table.row(row, [number::rounded(first.step, 6)].into_iter().chain(cells));
    }
    table
}
