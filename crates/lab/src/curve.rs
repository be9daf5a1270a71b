//! Points to draw, from a run of any length.

use crate::{Context, Shown, Tone, horizon, number};
use lang::Solved;
use plot::{GAP, Interval, Point};
use std::ops::Range;
use study::Quantity;
use study::sample::{BETWEEN_TICKS, calm, reach, read};

/// A smooth curve has at least this many points over a whole run, and a few in every step.
const SMOOTH_POINTS: usize = 600;
const POINTS_IN_A_STEP: usize = 4;
/// Past this many steps, each is less than a pixel and needs no points inside it.
const DENSE_ENOUGH: usize = 20_000;
/// More columns than any screen has across a plot.
const COLUMNS: f64 = 2500.0;
const LONGEST_PATH: usize = 100_000;

/// Calls `visit` with each time to draw at, and its row if it has one.
fn walk(
    context: &mut Context,
    solved: &Solved,
    smooth: bool,
    mut visit: impl FnMut(f64, Option<usize>),
) -> Shown {
    let rows = solved.len();
    let smooth = smooth && !context.model.is_discrete();
    let [from, to] = reach(solved);
    for row in 0..rows {
        if row % BETWEEN_TICKS == 0 {
            context.study.tick(row as f64 / rows as f64)?;
        }
        let [before, t, after] =
            [row.saturating_sub(1), row, (row + 1).min(rows - 1)].map(|row| solved.time(row));
        let is_outside =
            |focus: Interval| before.max(after) < focus.low() || before.min(after) > focus.high();
        if context.focus.is_some_and(is_outside) {
            continue;
        }
        visit(t, Some(row));
        let step = after - t;
        match context.focus {
            Some(focus) if smooth && step.abs() * SMOOTH_POINTS as f64 > focus.width() => {
                let fine = focus.grid(SMOOTH_POINTS as u32);
                let mut inside: Vec<f64> = fine.filter(|&time| (time - t) * (after - time) > 0.0).collect();
                if after < t {
                    inside.reverse();
                }
                inside.into_iter().for_each(|time| visit(time, None));
            }
            None if smooth && rows < DENSE_ENOUGH && step != 0.0 => {
                let share = (SMOOTH_POINTS as f64 * step / (to - from)) as usize;
                let parts = share.clamp(POINTS_IN_A_STEP, SMOOTH_POINTS);
                (1..parts).for_each(|part| visit(t + step * part as f64 / parts as f64, None));
            }
            _ => {}
        }
    }
    Ok(())
}

/// A quantity against time: `smooth` by the method's dense output, or else straight from step to step.
pub fn against_time(
    context: &mut Context,
    solved: &Solved,
    quantity: &Quantity,
    smooth: bool,
) -> Shown<Vec<Point>> {
    let [from, to] = reach(solved);
    let length = (to - from).abs().min(study::span_length(&context.model));
    let column = context.focus.map_or(length, Interval::width) / COLUMNS;
    let (mut kept, mut fresh) = (Vec::new(), Vec::new());
    walk(context, solved, smooth, |t, row| {
        fresh.push([t, read(solved, quantity, t, row)]);
        if fresh.len() == DENSE_ENOUGH {
            kept.extend(plot::keep_extremes(fresh.drain(..), column));
        }
    })?;
    kept.append(&mut fresh);
    Ok(kept)
}

/// A curve in the plane of two quantities, with the time of each point.
#[derive(Default)]
pub struct Path {
    pub times: Vec<f64>,
    pub points: Vec<Point>,
    /// As [`plot::Mark::firm`].
    pub firm: Option<Range<usize>>,
}

/// Skipping points would draw chords that are not there, so a very long path is cut short, and says so.
pub fn path(context: &mut Context, solved: &Solved, [x, y]: [&Quantity; 2], smooth: bool) -> Shown<Path> {
    let mut path = Path::default();
    let mut is_cut = false;
    walk(context, solved, smooth, |t, row| {
        is_cut = path.points.len() == LONGEST_PATH;
        if !is_cut {
            path.times.push(t);
            path.points.push([read(solved, x, t, row), read(solved, y, t, row)]);
        }
    })?;
    if let (true, Some(end)) = (is_cut, path.times.last()) {
        let (time, most) = (context.time_symbol(), number::count(LONGEST_PATH as u64));
        let text = html!("The path is drawn up to {} = {}: the limit is {} points.", time, end, most);
        context.say(Tone::Warning, text);
    }
    path.firm = horizon::firm(solved, path.times.iter().copied());
    Ok(path)
}

/// The graph of a function, with the pen lifted across a pole.
pub fn graph(inputs: impl Iterator<Item = f64>, function: impl Fn(f64) -> f64) -> Vec<Point> {
    let mut points: Vec<Point> = Vec::new();
    for x in inputs {
        let y = function(x);
        if let Some(&[before, value]) = points.last() {
            // Across a root the middle lies between the ends; across a pole it lies beyond one.
            if value * y < 0.0 && !(value.min(y)..=value.max(y)).contains(&function((before + x) / 2.0)) {
                points.push(GAP);
            }
        }
        points.push([x, y]);
    }
    points
}

/// The interval that holds one coordinate of the points.
pub fn extent(points: &[Point], axis: usize) -> Option<Interval> {
    Interval::holding(points.iter().map(|point| point[axis]))
}

/// Beside a stretch of values this many times as wide, a curve's shape is lost.
const DWARFS: f64 = 10.0;

/// As [`extent`] for values against time, but a run that ends by exploding is framed on what came before.
/// So is one that its errors carry far off an unstable solution.
pub fn calm_extent(points: &[Point], solved: &Solved) -> Option<Interval> {
    let whole = Interval::holding(calm(points, solved).map(|[_, value]| value))?;
    if !horizon::strays(solved) {
        return Some(whole);
    }
    let firm = points.iter().filter(|[t, _]| !horizon::is_past(solved, *t)).map(|[_, value]| *value);
    let dwarfed = Interval::holding(firm).filter(|firm| DWARFS * firm.width() < whole.width());
    Some(dwarfed.map_or(whole, |firm| whole.within(firm.padded(0.5))))
}
