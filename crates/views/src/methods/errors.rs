//! A table of values and errors, step by step, linked to plots of both.

use crate::common::{axes, time_plot, truth};
use lab::number::{self, Column};
use lab::{Context, Html, Panel, Plot, Shown, Style, Symbolic, Table, Tone, View, curve, html, style, table};
use lang::Solved;
use ode::Method;
use plot::{Axis, Figure, Point};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use study::accuracy::Truth;
use study::accuracy::pointwise::{self, Ratio};
use study::accuracy::stretch::Parting;
use study::{Quantity, sample};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Errors {
    /// Default: the first unknown.
    pub show: Option<String>,
    /// Significant figures in the columns of values.
    pub digits: usize,
    /// The student chooses the quantity, and is told if the reference goes astray.
    pub choose: bool,
}

impl Default for Errors {
    fn default() -> Self {
        Self { show: None, digits: 9, choose: false }
    }
}

/// One method's column.
struct Entry {
    method: Method,
    solved: Rc<Solved>,
    values: Vec<f64>,
}

/// The times of the table's rows, and the true values there.
struct Grid {
    times: Vec<f64>,
    truths: Vec<f64>,
}

impl View for Errors {
    fn show(&self, context: &mut Context) -> Shown {
        context.needs_differential_equation()?;
        let quantity = if self.choose {
            axes::chosen_quantity(context, "errors")?
        } else {
            context.one_quantity(&self.show)?
        };
        let truth = truth::of(context, &quantity)?;
        if self.choose
            && truth.run().is_some_and(|solved| solved.outcome.kind.is_success())
            && let Some(t) = *context.study.find(Parting::OF_THE_REFERENCE)?
        {
            let text = html!(
                "From about {} = {} the reference itself cannot be trusted, since this model magnifies errors.",
                context.time_symbol(),
                number::rounded(t, 3)
            );
            context.say(Tone::Warning, text);
        }
        let methods = context.methods.clone();
        let runs = methods.iter().map(|&method| context.run(method)).collect::<Shown<Vec<_>>>()?;

        let Some(leader) = pointwise::leader(runs.iter().map(Rc::as_ref)) else { return Ok(()) };
        let (rows, thinned) = table::shown_rows(leader.len());
        let times = pointwise::fair_times(leader, &rows);
        let grid = Grid { truths: times.iter().map(|&t| truth.at(t)).collect(), times };
        let mut entries = Vec::new();
        for (method, solved) in methods.into_iter().zip(runs) {
            let values = sample::values_at(&mut context.study, &solved, &quantity, &grid.times)?;
            entries.push(Entry { method, solved, values });
        }

        let table = self.table(context, &quantity, &truth, &grid, &entries)?;
        let title = html!("Values and errors{} <span class=\"words\">right digits in bold</span>", thinned);
        let table = Panel::text(title, table.html());
        let solution =
            Panel::plot(Html::default(), solution_plot(context, &quantity, &truth, &grid, &entries)?);
        let errors = Panel::plot(Html::default(), error_plot(context, &grid, &entries));
        let width = if entries.len() > 2 { 8 } else { 7 };
        let panels = match context.spec.is_workbench() {
            // The editor leaves no room for the table beside the plots.
            true => [solution.sized(6, 260), errors.sized(6, 260), table.sized(12, 320)],
            false => [
                Panel { tall: true, ..table.sized(width, 460) },
                solution.sized(12 - width, 220),
                errors.sized(12 - width, 200),
            ],
        };
        panels.into_iter().for_each(|panel| context.show(panel));
        Ok(())
    }
}

impl Errors {
    fn table(
        &self,
        context: &mut Context,
        quantity: &Quantity,
        truth: &Truth,
        grid: &Grid,
        entries: &[Entry],
    ) -> Shown<Table> {
        let mut table = Table::new(vec![context.time_symbol(), truth::name(truth)]);
        table.groups.push((Html::default(), 2));
        for entry in entries {
            table.groups.push((style::method(entry.method), 2));
            table.headings.extend([quantity.symbol(), html!("error")]);
        }
        let (times, values) =
            (Column::brief(&grid.times, 6), Column::fitting(grid.truths.iter().copied(), self.digits));
        for (row, (&t, &true_value)) in grid.times.iter().zip(&grid.truths).enumerate() {
            let cells = entries.iter().flat_map(|entry| {
                let value = entry.values[row];
                [values.write_against(value, true_value), number::scientific(value - true_value, 5)]
            });
            table.row(row, [times.write(t), values.write(true_value)].into_iter().chain(cells));
        }
        table.summary(
            html!("evaluations of <var>f</var>"),
            entries.iter().map(|entry| html!("{}", number::count(entry.solved.stats.evaluations))),
        );

        let (Some(&end), Some(&true_end)) = (grid.times.last(), grid.truths.last()) else { return Ok(table) };
        let mut ratios = Vec::new();
        for entry in entries {
            context.measure_for("error", entry.method, entry.values[grid.times.len() - 1] - true_end);
            let settings = context.settings(entry.method);
            let ratio = pointwise::halving_ratio(&mut context.study, settings, quantity, end)?;
            if ratio == Ratio::TooSmall {
                let text = html!(
                    "With half the step, the error of {} is too small to measure, so it has no ratio.",
                    style::method(entry.method)
                );
                context.say(Tone::Plain, text);
            }
            ratios.push(if let Ratio::Measured(ratio) = ratio { ratio } else { f64::NAN });
        }
        let ratios = ratios.into_iter().map(|ratio| html!("{}", number::rounded(ratio, 3)));
        if entries.iter().any(|entry| !context.adapts(entry.method)) {
            table.summary(html!("last error ÷ that at <var>h</var>/2"), ratios);
        }
        Ok(table)
    }
}

fn solution_plot(
    context: &mut Context,
    quantity: &Quantity,
    truth: &Truth,
    grid: &Grid,
    entries: &[Entry],
) -> Shown<Plot> {
    let mut plot = time_plot::empty(context, quantity.caption());
    let true_extent = time_plot::add_truth(context, &mut plot, truth)?;
    let mut extent = None;
    for entry in entries {
        let style = Style::of(entry.method);
        let points = curve::against_time(context, &entry.solved, quantity, context.adapts(entry.method))?;
        time_plot::widen(&mut extent, curve::calm_extent(&points, &entry.solved));
        plot.figure.add(style.line(points).width(1.5));
        let rows = grid.times.iter().zip(&entry.values).map(|(&t, &value)| [t, value]);
        plot.figure.add(time_plot::linked(style, rows.collect()));
        plot.name(style, html!("{}", entry.method.title()));
    }
    plot.figure.y.shown = time_plot::frame(true_extent, extent);
    plot.description =
        html!("{} by each method, over the {} solution.", quantity.name, truth::name(truth)).plain();
    lab::describe::marks(&mut plot);
    Ok(plot)
}

fn error_plot(context: &Context, grid: &Grid, entries: &[Entry]) -> Plot {
    let sizes = |entry: &Entry| -> Vec<Point> {
        let rows = grid.times.iter().zip(&grid.truths).zip(&entry.values);
        rows.map(|((&t, truth), value)| [t, (value - truth).abs()]).collect()
    };
    let all = entries.iter().flat_map(sizes).map(|point| point[1]);
    let mut plot = Plot::new(Figure::new(time_plot::time_axis(context), Axis::log("size of the error", all)));
    for entry in entries {
        let style = Style::of(entry.method);
        plot.figure.add(style.line(sizes(entry)).width(1.5));
        plot.figure.add(time_plot::linked(style, sizes(entry)));
        let largest = sizes(entry).iter().map(|point| point[1]).fold(0.0, f64::max);
        plot.description += &html!(" The largest for {} is {}.", entry.method.title(), largest).plain();
    }
    plot
}
