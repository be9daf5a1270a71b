//! The error as the step is halved again and again: against the step, and against the cost.

use super::{NEAR, Series, series};
use crate::common::axes;
use crate::methods::studied;
use lab::number::{self, Column};
use lab::{Context, Html, Panel, Plot, Shown, Style, Tone, View, html, key, style};
use plot::{Axis, Figure, Mark};
use serde::{Deserialize, Serialize};
use study::accuracy::error_study::{Ladder, Trial};
use study::accuracy::target::Target;

/// More would take more steps than a run may have.
const MOST_HALVINGS: u8 = 24;

/// With the steps and the time that a lesson chooses.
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
    /// Also plot the error of the first step alone.
    pub local: bool,
    pub table: bool,
}

impl Default for Convergence {
    fn default() -> Self {
        Self { show: None, at: None, halvings: 5, cost: true, local: false, table: true }
    }
}

/// On any model, with the steps and the stretch of time chosen so that the order can be seen.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Order {}

impl View for Convergence {
    fn show(&self, context: &mut Context) -> Shown {
        context.needs_differential_equation()?;
        let quantity = context.one_quantity(&self.show)?;
        let end = super::end(context, &quantity, self.at.filter(|_| context.is_as_declared()))?;
        let far = study::far_end(&context.model);
        let global = Target::at(&mut context.study, &quantity, end)?;
        let local = Target::at(&mut context.study, &quantity, far)?;
        let (step, halvings) = (context.step(), self.halvings.min(MOST_HALVINGS));
        let (mut all, mut first_steps) = (Vec::new(), Vec::new());
        for method in studied::methods(context)? {
            all.push(series(context, method, Ladder::Halvings(step, halvings), &global)?);
            if self.local && method.steps() > 1 {
                let text =
                    html!("{} cannot take the first step, so it has no line for one.", style::method(method));
                context.say(Tone::Plain, text);
            } else if self.local {
                let first = series(context, method, Ladder::FirstSteps(step, halvings), &local)?;
                let order = first.trials.order().map_or(f64::NAN, |fit| fit.slope);
                context.measure_for("local_order", method, order);
                first_steps.push(first);
            }
        }
        if self.local {
            let plot = log_plot(&first_steps, "size of the error after one step", true);
            context.show(Panel::plot(html!("Local"), plot).sized(self.width(), 300));
        }
        self.panels(context, &all, &super::label(context, "size of the error at", end), 8);
        all.iter().for_each(|series| comment(context, series));
        Ok(())
    }
}

impl View for Order {
    fn show(&self, context: &mut Context) -> Shown {
        context.needs_differential_equation()?;
        let quantity = axes::chosen_quantity(context, "order")?;
        let end = studied::finish(context, "order")?;
        super::end(context, &quantity, Some(end))?;
        let target = Target::up_to(&mut context.study, &quantity, end)?;
        let ladder = Ladder::Open(context.state.number(key::STEP).unwrap_or(super::coarsest(context, end)));
        let mut all = Vec::new();
        for method in studied::methods(context)? {
            all.push(series(context, method, ladder.clone(), &target)?);
        }
        // Steps too long for every method say nothing.
        let useless = |series: &Series| series.trials.runs.iter().position(|trial| trial.error.is_ok());
        let useless = all.iter().filter_map(useless).min().unwrap_or(0);
        all.iter_mut().for_each(|series| drop(series.trials.runs.drain(..useless)));

        let words = if context.model.has_events() { "error at" } else { "largest error up to" };
        Convergence::default().panels(context, &all, &super::label(context, words, end), 6);
        for series in &all {
            verdict(context, series);
            comment(context, series);
        }
        Ok(())
    }
}

impl Convergence {
    fn width(&self) -> u8 {
        12 / (1 + u8::from(self.cost) + u8::from(self.local))
    }

    fn panels(&self, context: &mut Context, all: &[Series], label: &str, most_rows: usize) {
        let title = html!("{}", self.local.then_some("Global"));
        context.show(Panel::plot(title, log_plot(all, label, true)).sized(self.width(), 300));
        if self.cost {
            context.show(Panel::plot(Html::default(), log_plot(all, label, false)).sized(self.width(), 300));
        }
        if self.table {
            context.show(table(all, self.cost, most_rows));
        }
    }
}

fn three_figures(value: f64) -> Html {
    Column::fitting([1.0], 3).write(value)
}

fn log_plot(all: &[Series], label: &str, by_step: bool) -> Plot {
    let point = |trial: &Trial| [if by_step { trial.rung } else { trial.evaluations as f64 }, trial.size()];
    let along = |axis: usize| super::trials(all).map(move |trial| point(trial)[axis]);
    let x = Axis::log(if by_step { "step h" } else { "evaluations of f" }, along(0));
    let mut plot = Plot::new(Figure::new(x, Axis::log(label, along(1))));
    for series in all {
        let fit = series.trials.order().filter(|_| by_step);
        if let Some(fit) = &fit {
            let line = series.points(|trial| [trial.rung, fit.error_at(trial.rung)]);
            plot.figure.add(Mark::line(line, Style::of(series.method).colour).width(7.0).opacity(0.16));
            plot.description += &html!(" For {} the slope is {}.", series.method.title(), fit.slope).plain();
        }
        let slope = fit.map(|fit| html!(", slope <b>{}</b>", three_figures(fit.slope)));
        series.draw(&mut plot, series.points(point), slope);
    }
    plot
}

fn table(all: &[Series], with_cost: bool, most_rows: usize) -> Panel {
    let title = html!(
        "Errors as the step is halved <span class=\"words\">ratio: the error above over this one</span>"
    );
    let first = usize::from(!with_cost);
    let cells = |Series { trials, .. }: &Series, row: usize| {
        let (trial, error) = (&trials.runs[row], |row: usize| trials.runs[row].error.unwrap_or(f64::NAN));
        let ratio =
            (row > 0 && trial.size() > trials.floor).then(|| three_figures(error(row - 1) / error(row)));
        let (spent, error) = (super::evaluations(trial), number::scientific(error(row), 5));
        [spent, error, html!("<b>{}</b>", ratio)][first..].to_vec()
    };
    let headings = |_: &Series| ["evaluations", "error", "ratio"][first..].to_vec();
    super::table(title, all, Some(html!("<var>h</var>")), headings, cells, most_rows)
}

fn comment(context: &mut Context, Series { method, trials }: &Series) {
    let name = style::method(*method);
    if let Some(fit) = trials.order() {
        context.measure_for("order", *method, fit.slope);
        if !fit.is_close {
            let text =
                html!("The last errors of {} do not lie on a line, so their slope is not its order.", name);
            context.say(Tone::Warning, text);
        }
    }
    if trials.runs.iter().any(|trial| trial.error.is_err()) {
        context
            .say(Tone::Warning, html!("{} breaks down at some of these steps, which have no point.", name));
    }
    if trials.runs.iter().any(|trial| trials.is_too_small(trial)) {
        let text = html!(
            "Errors of {} below about {} are too small to measure, and are left out of its slope.",
            name,
            number::rounded(trials.floor, 1)
        );
        context.say(Tone::Plain, text);
    }
}

fn verdict(context: &mut Context, series: &Series) {
    let (name, theory) = (style::method(series.method), f64::from(series.method.order()));
    let Some(fit) = series.trials.order() else {
        return context
            .say(Tone::Plain, html!("{} has too few errors that can be measured to show an order.", name));
    };
    if !fit.is_close {
        return;
    }
    let converges = theory > 0.0 && series.method.is_zero_stable();
    let tone = match fit.slope - theory {
        _ if !converges => Tone::Warning,
        excess if excess.abs() <= NEAR => Tone::Good,
        0.0.. => Tone::Plain,
        _ => Tone::Warning,
    };
    let remark = super::remark(series.method, Some(fit.slope));
    let slope = three_figures(fit.slope);
    context.say(
        tone,
        html!("{} has measured order <b>{}</b>; in theory it is {}.{}", name, slope, theory, remark),
    );
}
