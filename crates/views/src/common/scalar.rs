//! What the views of one first-order equation share: its window, and its solution through any point.

use super::window::Diagrammed;
use super::{samples, slopes, time_plot, window};
use lab::{Context, Html, Plot, Shown, Stop, Tone, Track, curve, html, number, settings, style};
use lang::Solved;
use plot::{Axis, Colour, Figure, Interval, Mark, Marker, Point};
use study::scalar::{self, slope, start};

const CELLS: [u16; 2] = [26, 14];

pub fn needs_one_equation(context: &Context) -> Shown {
    context.needs_differential_equation()?;
    let model = &context.model;
    let reason = if model.unknowns().len() != 1 {
        "This picture is for one first-order equation. A system, or a higher order, needs a phase plane."
    } else if model.has_delays() {
        "With a delay the slope depends on the past, so a point has no one slope to draw."
    } else if model.has_events() || model.modes().len() > 1 {
        "Events and modes change the rules as a solution runs, so a point has no one slope to draw."
    } else {
        return Ok(());
    };
    Err(Stop::Unsuited(html!("{}", reason)))
}

pub fn unknown_symbol(context: &Context) -> Html {
    style::symbol(&context.model.unknowns()[0])
}

pub fn place([t, y]: Point) -> Html {
    html!("({}, {})", number::rounded(t, 3), number::rounded(y, 3))
}

/// That of the solution from the initial value. Only a checked run can tell if it strays.
fn own_extent(context: &mut Context) -> Shown<Option<Interval>> {
    let own = context.spec.is_workbench().then(|| context.run(context.methods[0])).transpose()?;
    if let Some(solved) = own.filter(|solved| lab::horizon::strays(solved)) {
        let unknown = context.one_quantity(&None)?;
        return Ok(curve::calm_extent(&curve::against_time(context, &solved, &unknown, true)?, &solved));
    }
    let Solution { mut points, solved, .. } = Solution::through(context, start(&context.model))?;
    if let Some(runaway) = window::out_of_sight(context, &solved) {
        points.retain(|at| runaway.tame.contains(at[0]));
    }
    Ok(curve::calm_extent(&points, &solved))
}

/// The span, and the values to show. A field is about its window, so the `declared` one outlasts an edit
/// as long as it holds the initial value. The student can move either edge.
pub fn window(context: &mut Context, declared: Option<Interval>) -> Shown<[Interval; 2]> {
    if let Some(window) = context.window() {
        return Ok(window);
    }
    let start = start(&context.model);
    let span = time_plot::time_axis(context).shown;
    if let Some(typed) = context.model.window(0) {
        return Ok([span, typed]);
    }
    let values = match declared.filter(|values| context.is_as_declared() || values.contains(start[1])) {
        Some(values) => values,
        None if let Some((Diagrammed(shown), _)) = context.declared() => {
            Interval::holding([shown.low(), shown.high(), start[1]]).unwrap_or(shown)
        }
        None if !context.model.has_start() => scalar::natural_values(&context.model),
        None => {
            let held = own_extent(context)?.unwrap_or_default();
            Interval::new(held.low().min(0.0), held.high().max(0.0)).padded(0.4)
        }
    };
    let notch = number::round_down(values.width() / 10.0);
    let outward = |values: Interval| {
        [libm::floor(values.low() / notch + 1e-9), libm::ceil(values.high() / notch - 1e-9)]
            .map(|notches| number::as_typed(notches * notch))
    };
    let [low, high] = if declared == Some(values) { values.into() } else { outward(values) };
    let [lowest, highest] = outward(values.padded(2.0));
    let middle = outward(Interval::new(values.at(0.5), values.high()))[0];
    if context.spec.is_workbench() {
        return Ok([span, Interval::new(low, high)]);
    }
    let edges = [("bottom", low, [lowest, middle]), ("top", high, [middle + notch, highest])];
    let edges = edges.map(|(name, default, ends)| {
        let label = settings::labelled(unknown_symbol(context), name);
        context.dials.setting(name, label, default, Track::Linear(ends))
    });
    Ok([span, edges.into()])
}

/// Empty axes for the unknown against time.
pub fn axes(context: &Context, window: [Interval; 2]) -> Plot {
    let up = Axis::linear(style::caption(&context.model.unknowns()[0]), window[1]);
    Plot::new(Figure::new(Axis { shown: window[0], ..time_plot::time_axis(context) }, up))
}

pub fn field(context: &Context, window: [Interval; 2]) -> Plot {
    let mut plot = axes(context, window);
    let (size, opacity) = if context.model.has_start() { (9.0, 0.7) } else { (6.5, samples::FIELD_OPACITY) };
    plot.figure.add(slopes::of_scalar(&context.model, window, CELLS).size(size).opacity(opacity));
    let Figure { x, y, .. } = &plot.figure;
    let ends = |axis: &Axis| html!("{} from {} to {}", axis.label, axis.shown.low(), axis.shown.high());
    plot.description = html!("The direction field for {} and {}.", ends(x), ends(y)).plain();
    plot
}

/// An accurate solution, both ways across the span, whatever the lab's method.
pub struct Solution {
    pub start: Point,
    pub solved: Solved,
    pub points: Vec<Point>,
}

impl Solution {
    pub fn through(context: &mut Context, point: Point) -> Shown<Self> {
        let (from, to) = context.model.span();
        // A span that nobody chose follows the student's window.
        let is_free = !context.model.has_span() && !context.model.has_start();
        let wider =
            context.window().filter(|_| is_free).map(|[times, _]| times.union(Interval::new(from, to)));
        let span = wider.map_or((from, to), |times| (times.low(), times.high()));
        let solved = scalar::across(&mut context.study, point, span)?;
        let unknown = context.one_quantity(&None)?;
        let points = curve::against_time(context, &solved, &unknown, true)?;
        Ok(Self { start: start(solved.model()), solved, points })
    }

    /// NaN where the solution does not reach.
    pub fn at(&self, t: f64) -> f64 {
        scalar::value_at(&self.solved, t)
    }

    /// The curve, with a cross wherever it stops short of an end of the span.
    pub fn draw(&self, plot: &mut Plot, line: Mark) {
        let (from, to) = self.solved.model().span();
        let ends = [(self.points.first(), from), (self.points.last(), to)].into_iter();
        let early = ends.filter_map(|(end, due)| end.filter(|end| end[0] != due)).copied();
        let crosses = Mark::dots(early.collect(), Marker::Cross, line.colour);
        plot.figure.marks.extend([Mark { points: self.points.clone(), ..line }, crosses]);
    }
}

/// Draws the solution through each of the student's points, and tells of the latest.
pub fn add_clicked(context: &mut Context, plot: &mut Plot) -> Shown<Vec<Solution>> {
    let mut solutions = Vec::new();
    let colour = if context.model.has_start() { Colour::Blue } else { samples::CLICKED.colour };
    for start in context.points().to_vec() {
        let solution = Solution::through(context, start)?;
        solution.draw(plot, Mark::line(Vec::new(), colour));
        solutions.push(solution);
    }
    let starts = solutions.iter().map(|solution| solution.start).collect();
    plot.figure.add(Mark::dots(starts, Marker::Disc, colour));
    context.measure("clicked", solutions.len() as f64);
    if let Some(latest) = solutions.last() {
        tell_of(context, latest);
        let count = number::counted(solutions.len() as u64, "solution");
        plot.description += &format!(" It shows {count} through your points.");
    }
    Ok(solutions)
}

fn tell_of(context: &mut Context, solution: &Solution) {
    let Solution { start, solved, points } = solution;
    let slope = slope(&context.model, *start);
    if !slope.is_finite() {
        return context.say(Tone::Warning, html!("The equation gives no slope at {}.", place(*start)));
    }
    let course = match (points.first(), points.last()) {
        (Some(&first), Some(&last)) if solved.outcome.kind.is_success() => {
            html!("The solution through it runs from {} to {}.", place(first), place(last))
        }
        _ => html!("{}", solved.outcome.message),
    };
    let offer = samples::offer_start(context, start[0], &start[1..]);
    let text = html!("At {} the slope is {}. {}{}", place(*start), number::rounded(slope, 3), course, offer);
    context.say(Tone::Plain, text);
    for warning in &solved.warnings {
        context.say(Tone::Warning, html!("{}", warning.message));
    }
}
