//! Values read off a run.

use crate::{Quantity, Studied, Study};
use lang::{OutcomeKind, Solved};
use numeric::Point;

/// So many values take far less than a frame to read.
pub const BETWEEN_TICKS: usize = 512;

/// The share of a run that comes before its explosion.
pub(crate) const CALM: f64 = 0.95;

/// The first and the last time of a run.
pub fn reach(solved: &Solved) -> [f64; 2] {
    solved.len().checked_sub(1).map_or([solved.outcome.t; 2], |last| [solved.time(0), solved.time(last)])
}

/// The value at `t`, which is the time of `row` if that is given.
pub fn read(solved: &Solved, quantity: &Quantity, t: f64, row: Option<usize>) -> f64 {
    match (row, quantity.unknown) {
        (Some(row), Some(unknown)) => solved.state(row)[unknown],
        (Some(row), None) => solved.value(&quantity.formula, row),
        (None, _) => solved.value_at(&quantity.formula, t).unwrap_or(f64::NAN),
    }
}

/// The value in one row of a run.
pub fn value(solved: &Solved, quantity: &Quantity, row: usize) -> f64 {
    read(solved, quantity, f64::NAN, Some(row))
}

/// NaN at the times that the run did not reach.
pub fn values_at(
    study: &mut Study,
    solved: &Solved,
    quantity: &Quantity,
    times: &[f64],
) -> Studied<Vec<f64>> {
    study.tick(1.0)?;
    Ok(times.iter().map(|&t| read(solved, quantity, t, None)).collect())
}

/// As [`values_at`] for several quantities, which share the state at each time.
pub fn columns_at<'a>(
    study: &mut Study,
    solved: &Solved,
    quantities: &'a [Quantity],
    times: &[f64],
) -> Studied<Vec<Vec<f64>>> {
    // Many of a scene's coordinates stand still, or are the same as another's.
    let mut moving: Vec<&Quantity> = Vec::new();
    let mut place_of = |quantity: &'a Quantity| {
        moving.iter().position(|other| other.name == quantity.name).unwrap_or_else(|| {
            moving.push(quantity);
            moving.len() - 1
        })
    };
    let sources: Vec<_> = (quantities.iter())
        .map(|quantity| {
            solved
                .constant(&quantity.formula)
                .map_or_else(|| Source::Moving(place_of(quantity)), Source::Constant)
        })
        .collect();
    let formulas: Vec<_> = moving.iter().map(|quantity| &quantity.formula).collect();
    let mut values = vec![f64::NAN; formulas.len()];
    let mut columns: Vec<_> = sources.iter().map(|_| Vec::with_capacity(times.len())).collect();
    for (index, &t) in times.iter().enumerate() {
        if index % (BETWEEN_TICKS / formulas.len().max(1)).max(1) == 0 {
            study.tick(index as f64 / times.len() as f64)?;
        }
        let is_reached = solved.values_at(&formulas, t, &mut values);
        for (column, source) in columns.iter_mut().zip(&sources) {
            column.push(match *source {
                Source::Moving(place) => values[place],
                Source::Constant(value) if is_reached => value,
                Source::Constant(_) => f64::NAN,
            });
        }
    }
    Ok(columns)
}

enum Source {
    Constant(f64),
    Moving(usize),
}

/// The last row at or before `t` in the span's order, to the last bit; or the first, if none is.
pub fn row_before(solved: &Solved, t: f64) -> usize {
    let (from, to) = solved.model().span();
    let (mut low, mut high) = (0, solved.len());
    while high - low > 1 {
        let middle = low + (high - low) / 2;
        if (solved.time(middle) - t) * (to - from).signum() <= 0.0 { low = middle } else { high = middle }
    }
    low
}

/// The last time of a run or, if it explodes, a little before.
pub fn calm_until(solved: &Solved) -> f64 {
    let [from, to] = reach(solved);
    if solved.outcome.kind == OutcomeKind::BlowUp { from + CALM * (to - from) } else { to }
}

/// Values against time, less the very end of a run that explodes.
pub fn calm<'a>(points: &'a [Point], solved: &Solved) -> impl Iterator<Item = Point> + use<'a> {
    let ([from, to], explodes) = (reach(solved), solved.outcome.kind == OutcomeKind::BlowUp);
    points.iter().copied().filter(move |[t, _]| !explodes || (t - from) / (to - from) <= CALM)
}
