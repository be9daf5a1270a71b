//! The error that each method achieves against the evaluations that it spends, over a range of settings.

use super::Series;
use crate::common::truth;
use crate::methods::studied;
use lab::{Context, Html, Panel, Plot, Shown, Stop, Style, Tone, View, html, number, style};
use lang::Settings;
use ode::Method;
use plot::{Axis, Colour, Dash, Figure, Mark, Point, Shape};
use serde::{Deserialize, Serialize};
use study::accuracy::error_study::{ErrorStudy, Failure, Ladder, Trial};
use study::accuracy::target::{self, Target};

/// Twelve tenfold falls take any tolerance to round-off.
const MOST_RUNS: u8 = 12;
/// Of a large family, the first few stand for the rest.
const MOST_QUANTITIES: usize = 12;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Cost {
    /// The error is the largest among these at the end of the run. Default: the unknowns.
    pub show: Vec<String>,
    /// How many runs each method makes.
    pub runs: u8,
    /// An adaptive method's first tolerance. Each run after it has a tenth of the one before.
    pub loosest: f64,
    /// The absolute tolerance, as a share of the relative one.
    pub absolute: f64,
    /// The most steps in a run. A fixed-step method doubles its steps from run to run, and ends on this.
    pub budget: u32,
    /// Also plot the error against the tolerance.
    pub tolerances: bool,
    pub table: bool,
    /// The student chooses when the error is measured, and the automatic method gives way to the one it uses.
    pub choose: bool,
}

impl Default for Cost {
    fn default() -> Self {
        Self {
            show: Vec::new(),
            runs: 8,
            loosest: 1e-2,
            absolute: 1.0,
            budget: 2560,
            tolerances: false,
            table: true,
            choose: false,
        }
    }
}

impl View for Cost {
    fn show(&self, context: &mut Context) -> Shown {
        context.needs_differential_equation()?;
        let (end, methods) = match self.choose {
            true => (Some(studied::finish(context, "cost")?), studied::methods(context)?),
            false => (None, context.methods.clone()),
        };
        let target = self.target(context, end)?;
        let all = methods.into_iter().map(|method| self.series(context, method, &target));
        let all = all.collect::<Shown<Vec<_>>>()?;
        let label = super::label(context, "error at", target.end);
        let adaptive: Vec<_> =
            all.iter().filter(|series| self.tolerances && context.adapts(series.method)).collect();
        let width = if adaptive.is_empty() { 12 } else { 6 };
        context.show(Panel::plot(Html::default(), cost_plot(&all, &label)).sized(width, 320));
        if !adaptive.is_empty() {
            context.show(Panel::plot(Html::default(), tolerance_plot(&adaptive, &label)).sized(width, 320));
        }
        if self.table {
            context.show(table(context, &all, if self.choose { 6 } else { usize::MAX }));
        }
        all.iter().for_each(|series| self.comment(context, series, target.end));
        Ok(())
    }
}

impl Cost {
    fn target(&self, context: &mut Context, end: Option<f64>) -> Shown<Target> {
        let quantities = context.quantities(&self.show, MOST_QUANTITIES)?;
        let truths =
            quantities.iter().map(|quantity| truth::of(context, quantity)).collect::<Shown<Vec<_>>>()?;
        let reference = truths.iter().find_map(|truth| truth.run());
        let end = end.unwrap_or_else(|| target::default_end(&context.model, reference));
        if !truths.iter().all(|truth| super::reaches(context, truth, end)) {
            let text = html!("The solution gives no value to aim for, so there is no error to measure.");
            return Err(Stop::Unsuited(text));
        }
        Target::checked(&mut context.study, quantities, end)?.ok_or_else(|| {
            Stop::Unsuited(html!(
                "This problem magnifies errors so much that even the reference has lost its way by the end. Shorten the span."
            ))
        })
    }

    fn series(&self, context: &mut Context, method: Method, target: &Target) -> Shown<Series> {
        let (runs, budget) = (self.runs.clamp(1, MOST_RUNS), u64::from(self.budget.max(1)));
        let counts = (0..runs).rev().map(|halvings| (budget >> halvings).max(1) as f64);
        let (ladder, budget) = match context.adapts(method) {
            true => (Ladder::Tolerances { loosest: self.loosest, runs, absolute: self.absolute }, budget),
            // Events add steps to the mesh.
            false => (Ladder::Counts(counts.collect()), 2 * budget),
        };
        let settings = Settings { max_steps: Some(budget), ..Settings::default().by(method) };
        Series::of(context, method, ErrorStudy { settings, ladder, target: target.clone() })
    }

    fn comment(&self, context: &mut Context, &Series { method, ref trials }: &Series, end: f64) {
        let name = style::method(method);
        if let Some(best) = trials.best() {
            context.measure_for("best", method, best.size());
            context.measure_for("cost", method, best.evaluations as f64);
        }
        if let Some((trial, t)) = trials.over_budget() {
            let text = html!(
                "{} passes the budget of {}{}. After {} it has reached {} = {} of {}, and is stopped.",
                name,
                number::counted(self.budget.into(), "step"),
                context.adapts(method).then(|| html!(" at tolerance {}", trial.rung)),
                number::counted(trial.evaluations, "evaluation"),
                context.time_symbol(),
                t,
                end
            );
            context.say(Tone::Warning, text);
            context.measure_for("reached", method, t);
        }
        if trials.runs.iter().any(|trial| trial.error == Err(Failure::Breakdown)) {
            context.say(Tone::Warning, html!("Runs of {} that break down have no point.", name));
        }
        if trials.runs.iter().any(|trial| trials.is_too_small(trial)) {
            let floor = number::rounded(trials.floor, 1);
            let text =
                html!("Errors of about {} or less are too small to measure, and have no point.", floor);
            context.say(Tone::Plain, text);
        }
    }
}

/// Errors that are too small to measure have no point.
fn points(series: &Series, across: fn(&Trial) -> f64) -> Vec<Point> {
    series.points(|trial| {
        [across(trial), if series.trials.is_too_small(trial) { f64::NAN } else { trial.size() }]
    })
}

fn cost_plot(all: &[Series], label: &str) -> Plot {
    let spent = |trial: &Trial| trial.evaluations as f64;
    // An unstable run's error can be 10¹⁰⁰, so the axis stops a little above the worst of each method's best.
    let bests = all.iter().filter_map(|series| series.trials.best()).map(Trial::size);
    let ceiling = 1e3 * bests.filter(|best| *best < 1e6).fold(1.0, f64::max);
    let errors =
        all.iter().flat_map(|series| points(series, spent)).map(|[_, error]| error.clamp(0.0, ceiling));
    let across = Axis::log("evaluations of f", super::trials(all).map(spent));
    let mut plot = Plot::new(Figure::new(across, Axis::log(label, errors)));
    for series in all {
        series.draw(&mut plot, points(series, spent), None);
        if let Some((trial, _)) = series.trials.over_budget() {
            let colour = Style::of(series.method).colour;
            let stop = Mark::new(Shape::Verticals, vec![[spent(trial), 1.0]], colour);
            plot.figure.add(stop.dash(Dash::Dotted).width(2.0));
            plot.name(Style::stroke(colour, Dash::Dotted), html!("stopped, over budget"));
        }
        if let Some(best) = series.trials.best() {
            let (title, spent) = (series.method.title(), super::evaluations(best));
            plot.description += &html!(" {} gets to {} with {}.", title, best.size(), spent).plain();
        }
    }
    plot
}

fn tolerance_plot(adaptive: &[&Series], label: &str) -> Plot {
    let all = || adaptive.iter().flat_map(|series| points(series, |trial| trial.rung));
    let across = Axis::log("tolerance", all().map(|point| point[0]));
    let mut plot = Plot::new(Figure::new(across, Axis::log(label, all().flatten())));
    let equal = Style::stroke(Colour::Muted, Dash::Dashed);
    plot.figure.add(equal.line(vec![[1e-20; 2], [1e3; 2]]).width(1.25));
    plot.name(equal, html!("error = tolerance"));
    for series in adaptive {
        let points = points(series, |trial| trial.rung);
        let course = lab::describe::course(&points, "tolerance");
        plot.description += &html!(" By {}, the error {}.", series.method.title(), course).plain();
        series.draw(&mut plot, points, None);
    }
    plot
}

fn table(context: &Context, all: &[Series], most_rows: usize) -> Panel {
    let headings = |series: &Series| {
        vec![if context.adapts(series.method) { "tolerance" } else { "steps" }, "evaluations", "error"]
    };
    let cells = |series: &Series, row: usize| {
        let trial = &series.trials.runs[row];
        let rung = match context.adapts(series.method) {
            true => number::scientific(trial.rung, 1),
            false => html!("{}", number::count(trial.rung as u64)),
        };
        let error = match trial.error {
            Ok(_) if series.trials.is_too_small(trial) => html!("too small"),
            Ok(error) => number::scientific(error.abs(), 2),
            Err(Failure::OverBudget(_)) => html!("over budget"),
            Err(Failure::Breakdown) => html!("breaks down"),
        };
        vec![rung, super::evaluations(trial), error]
    };
    super::table(html!("The runs"), all, None, headings, cells, most_rows)
}
