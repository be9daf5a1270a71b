//! The layer of a bifurcation diagram that runs give: a map's late values, or a differential equation's late maxima.

use lab::{Context, Html, Plot, Shown, Stop, Style, Symbolic, Tone, html, number, style};
use plot::{Colour, GAP, Mark, Marker, Point, Shape};
use std::cell::Cell;
use std::rc::Rc;
use study::Quantity;
use study::bifurcation::{self, Column, Diagram, MOST_STEPS};
use study::dynamics::branches::BranchesOver;
use study::sweep::Input;

/// The height of a speck, as a share of the window: about a pixel and a half.
const GRAIN: f64 = 1.0 / 240.0;

pub struct Layer {
    sweep: Rc<Diagram>,
    /// How many columns have been drawn faintly.
    unsettled: Cell<usize>,
}

pub fn label(context: &Context, quantity: &Quantity) -> String {
    format!("{} of {}", noun(context), quantity.caption())
}

fn noun(context: &Context) -> &'static str {
    if context.model.is_discrete() { "late values" } else { "late maxima" }
}

pub fn none_finite(BranchesOver { parameter, range }: &BranchesOver) -> Stop {
    let symbol = style::symbol(parameter);
    Stop::Unsuited(html!(
        "No run stays finite to its end for {} from {} to {}.",
        symbol,
        range.low(),
        range.high()
    ))
}

impl Layer {
    pub fn find(context: &mut Context, over: &BranchesOver, quantity: &Quantity) -> Shown<Self> {
        let input = Input::Parameter(over.parameter.clone());
        let sweep = bifurcation::diagram(&mut context.study, &input, over.range, quantity)?;
        Ok(Self { sweep, unsettled: Cell::new(0) })
    }

    pub fn heights(&self) -> impl Iterator<Item = f64> {
        self.sweep.columns.iter().flat_map(|column| column.values.iter().copied())
    }

    pub fn draw(&self, plot: &mut Plot, context: &Context, quantity: &Quantity, has_branches: bool) {
        let (range, window) = (plot.figure.x.shown, plot.figure.y.shown);
        let size = [range.width() / f64::from(bifurcation::pieces(&context.model)), GRAIN * window.width()];
        let each = || self.sweep.columns.iter();
        let is_unsettled = |Column { values, drifts, .. }: &Column| {
            *drifts && values[values.len() - 1] - values[0] > 2.0 * size[1]
        };
        plot.figure.marks.extend(each().map(|column| match is_unsettled(column) {
            true => Mark { colour: Colour::Muted, ..specks(column, size) }.opacity(0.45),
            false => specks(column, size),
        }));
        self.unsettled.set(each().filter(|column| is_unsettled(column)).count());
        if has_branches {
            plot.name(Style::dot(Colour::Blue, Marker::Square), html!("{}", noun(context)));
        }
        let counts = each()
            .step_by((each().count() / 10).max(1))
            .map(|column| html!("{} at {}", bands(column, size[1]).count(), column.at));
        let (label, counts) = (label(context, quantity), Html::join(counts, ", "));
        plot.description += &format!(" The {label}, in separate values or bands: {}.", counts.plain());
    }

    pub fn report(&self, context: &mut Context, parameter: &str) {
        let (symbol, failed) = (style::symbol(parameter), self.sweep.failed);
        if failed > 0 {
            let text = html!(
                "For {} values of {} the run fails or ends early, and gives no late value.",
                failed,
                symbol
            );
            context.say(Tone::Warning, text);
        }
        if !context.model.is_discrete() {
            explain_maxima(context, &symbol, self.unsettled.get(), self.sweep.too_long);
        }
    }
}

fn explain_maxima(context: &mut Context, symbol: &Html, unsettled: usize, too_long: usize) {
    let method = "The late values are the maxima in the second half of each run, or its last value if there are none. They miss whatever is unstable.";
    let check = (unsettled + too_long == 0).then_some(" Lengthen the span to see whether they have settled.");
    context.say(Tone::Plain, html!("{}{}", method, check));
    if too_long > 0 {
        let text = html!(
            "For {} values of {} the run passes the limit of {} steps, and gives no late value. Shorten the span.",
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
