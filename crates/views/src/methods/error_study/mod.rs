//! Errors over a ladder of steps or tolerances. The views share where errors are measured, and each method's line and columns.

pub mod convergence;
pub mod cost;
pub mod round_off;

use crate::common::truth;
use lab::{Context, Html, Panel, Plot, Shown, Stop, Style, Table, html, number, style};
use ode::Method;
use plot::Point;
use study::Quantity;
use study::accuracy::Truth;
use study::accuracy::error_study::{ErrorStudy, Ladder, ObservedOrder, Trial, Trials};
use study::accuracy::stretch::FairStretch;
use study::accuracy::target::{self, Target};

/// In CSS pixels: a table's title and headings, and each of its rows.
const HEAD_HEIGHT: u16 = 76;
const ROW_HEIGHT: u16 = 28;
/// In the coarsest run, unless the student has set a step.
const FEWEST_STEPS: f64 = 4.0;
/// A measured order within this of the theory's bears it out.
const NEAR: f64 = 0.35;

/// When to measure a run's error, if the solution gets there.
fn end(context: &mut Context, quantity: &Quantity, wanted: Option<f64>) -> Shown<f64> {
    let truth = truth::of(context, quantity)?;
    let end = wanted.unwrap_or_else(|| target::default_end(&context.model, truth.run()));
    if reaches(context, &truth, end) {
        return Ok(end);
    }
    let time = context.time_symbol();
    Err(Stop::Unsuited(html!(
        "The solution does not get beyond {} = {}, so there is no error to measure.",
        time,
        end
    )))
}

fn reaches(context: &Context, truth: &Truth, end: f64) -> bool {
    truth.at(end).is_finite() && end != context.model.initial_time()
}

/// Such as "error at t = 2".
fn label(context: &Context, words: &str, end: f64) -> String {
    html!("{} {} = {}", words, style::caption(context.model.independent()), end).plain()
}

struct Series {
    method: Method,
    trials: Trials,
}

impl Series {
    fn of(context: &mut Context, method: Method, errors: ErrorStudy) -> Shown<Self> {
        Ok(Self { method, trials: Trials::clone(&*context.study.find(errors)?) })
    }

    fn points(&self, point: impl Fn(&Trial) -> Point) -> Vec<Point> {
        self.trials.runs.iter().map(point).collect()
    }

    /// The dots are linked to the table's rows.
    fn draw(&self, plot: &mut Plot, points: Vec<Point>, remark: Option<Html>) {
        let (style, rows) = (Style::of(self.method), (0..points.len() as u32).collect());
        plot.figure.add(style.line(points.clone()).width(1.5));
        plot.figure.add(style.dots(points).rows(rows));
        plot.name(style, html!("{}{}", self.method.title(), remark));
    }
}

fn series(context: &mut Context, method: Method, ladder: Ladder, target: &Target) -> Shown<Series> {
    let errors = ErrorStudy { settings: context.settings(method), ladder, target: target.clone() };
    Series::of(context, method, errors)
}

fn coarsest(context: &Context, end: f64) -> f64 {
    (end - context.model.initial_time()).abs() / FEWEST_STEPS
}

/// The order that the first unknown shows, over a fair stretch of time.
pub(super) fn observed_order(context: &mut Context, method: Method) -> Shown<Option<ObservedOrder>> {
    let (quantity, until) = (context.one_quantity(&None)?, context.study.find(FairStretch)?.0);
    end(context, &quantity, Some(until))?;
    let target = Target::up_to(&mut context.study, &quantity, until)?;
    Ok(series(context, method, Ladder::Open(coarsest(context, until)), &target)?.trials.order())
}

/// Why a measured order is not the theory's, or cannot be. It begins with a space.
pub(super) fn remark(method: Method, measured: Option<f64>) -> &'static str {
    match measured.map(|measured| measured - f64::from(method.order())) {
        _ if method.order() == 0 => " It is not consistent, so it does not converge.",
        _ if !method.is_zero_stable() => {
            " It is not zero-stable, so it does not converge, whatever its order."
        }
        excess if excess.is_none_or(|excess| excess.abs() <= NEAR) => "",
        Some(0.0..) => " The leading term of its error is small here, at least at these steps.",
        _ if method.starter().is_some_and(|starter| method.order() > starter.order() + 1) => {
            " The steps that start it are of a lower order, and their error stays."
        }
        _ => " These steps may be too long for the theory to hold, or the model stiff or not smooth.",
    }
}

fn trials(all: &[Series]) -> impl Iterator<Item = &Trial> {
    all.iter().flat_map(|series| &series.trials.runs)
}

fn evaluations(trial: &Trial) -> Html {
    html!("{}", number::count(trial.evaluations))
}

/// A group of columns for each method, after a column of `steps` if they share one. It scrolls past `most_rows`.
fn table(
    title: Html,
    all: &[Series],
    steps: Option<Html>,
    headings: impl Fn(&Series) -> Vec<&'static str>,
    cells: impl Fn(&Series, usize) -> Vec<Html>,
    most_rows: usize,
) -> Panel {
    let mut table = Table::new(steps.iter().cloned().collect());
    table.groups.extend(steps.iter().map(|_| (Html::default(), 1)));
    for series in all {
        table.groups.push((style::method(series.method), headings(series).len()));
        table.headings.extend(headings(series).into_iter().map(|words| html!("{}", words)));
    }
    let longest =
        all.iter().map(|series| &series.trials.runs[..]).max_by_key(|runs| runs.len()).unwrap_or_default();
    for (row, trial) in longest.iter().enumerate() {
        let of = |series: &Series| match row < series.trials.runs.len() {
            true => cells(series, row),
            false => vec![Html::default(); headings(series).len()],
        };
        table.row(row, steps.iter().map(|_| number::rounded(trial.rung, 6)).chain(all.iter().flat_map(of)));
    }
    Panel::text(title, table.html()).sized(12, HEAD_HEIGHT + ROW_HEIGHT * longest.len().min(most_rows) as u16)
}
