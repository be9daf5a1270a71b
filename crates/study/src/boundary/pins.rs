//! What a boundary-value problem says of single entries of the state.

use lang::Model;
use numeric::linear::irregular;

/// A condition that gives one entry of the state a plain value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pin {
    pub entry: usize,
    pub t: f64,
    pub value: f64,
}

/// Whether an entry of the state is a constant that `find` names.
pub fn is_found(model: &Model, entry: usize) -> bool {
    model.boundary().is_some_and(|boundary| boundary.found().contains(&entry))
}

/// Whether an entry belongs in a first picture. In a boundary layer the slope would dwarf the solution.
pub fn is_shown_first(model: &Model, entry: usize) -> bool {
    model.boundary().is_none() || !is_found(model, entry) && !model.unknowns()[entry].ends_with('\'')
}

/// Positive numbers at which no condition is special. Each `turn` gives others.
pub(super) fn probe(count: usize, turn: usize) -> Vec<f64> {
    (0..count).map(|index| 0.1 + 0.4 * irregular(turn * count + index).abs().fract()).collect()
}

/// None, unless the model is a boundary-value problem.
pub fn pins(model: &Model) -> Vec<Pin> {
    let Some(boundary) = model.boundary() else { return Vec::new() };
    let (size, points) = (model.unknowns().len(), boundary.points());
    let width = size * points.len();
    let [first, second] = [0, 1].map(|turn| boundary.jacobian(&probe(width, turn)));
    let rows = first.chunks(width).zip(second.chunks(width)).zip(boundary.misses(&vec![0.0; width]));
    let pin = |((row, again), miss): ((&[f64], &[f64]), f64)| {
        let mut read = (0..width).filter(|&column| row[column] != 0.0);
        let column = read.next().filter(|_| read.next().is_none() && row == again)?;
        Some(Pin { entry: column % size, t: points[column / size], value: 0.0 - miss / row[column] })
    };
    rows.filter_map(pin).collect()
}
