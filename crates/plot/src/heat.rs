//! A heat map: a grid of values shown by colour, and the scale that stands beside it.

use crate::clip::Frame;
use crate::pen::Pen;
use crate::raster::{LEVELS, Raster, Shade};
use crate::stroke::{Anchor, Ink};
use crate::text::{self, LABEL_SIZE, TICK_SIZE};
use crate::ticks::{Ticks, ticks};
use crate::{Axis, Colour, Dash, Interval, Point};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// In CSS pixels: from the frame to the scale's bar, the bar's width, and from the bar to its numbers.
const GAP: f64 = 10.0;
const BAR: f64 = 10.0;
const INDENT: f64 = 5.0;
/// Pixels for each number on the scale.
const TICK_ROOM: f64 = 40.0;
/// Values of one sign get no second hue for straying past 0 by this share of their range.
const STRAY: f64 = 0.01;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeatMap {
    /// What the equal cells cover, across and up.
    pub covers: [Interval; 2],
    /// The cells in one column.
    pub height: usize,
    /// Column by column from the left, each from the bottom. A value that is not finite leaves its cell empty.
    pub values: Vec<f64>,
    /// The colour scale, which is linear. Values beyond it take the colour of its end.
    pub scale: Axis,
    /// The columns that are drawn in full. The rest are faint. `None` is all of them.
    pub firm: Option<Range<usize>>,
}

impl HeatMap {
    /// The place along one axis of the cell that holds a coordinate.
    fn cell(&self, axis: usize, coordinate: f64) -> Option<usize> {
        let count = [self.values.len().checked_div(self.height)?, self.height][axis];
        let share = (coordinate - self.covers[axis].low()) / self.covers[axis].width();
        let last = count.checked_sub(1)?;
        (0.0..=1.0).contains(&share).then(|| ((share * count as f64) as usize).min(last))
    }

    pub fn value_at(&self, [x, y]: Point) -> Option<f64> {
        Some(self.values[self.cell(0, x)? * self.height + self.cell(1, y)?]).filter(|value| value.is_finite())
    }

    /// Warm above the neutral value and cool below it. That is 0 if the values take both signs, and otherwise
    /// the end of the scale that is nearer to 0.
    fn level(&self, value: f64) -> i8 {
        let shown = self.scale.shown;
        let (low, high) = (shown.low(), shown.high());
        let neutral = match STRAY * shown.width() {
            stray if low > -stray => low,
            stray if high < stray => high,
            _ => 0.0,
        };
        let share = (value.clamp(low, high) - neutral) / (high - neutral).max(neutral - low);
        (share * f64::from(LEVELS)).round_ties_even() as i8
    }

    fn ticks(&self, height: f64) -> Ticks {
        ticks(&self.scale, self.scale.shown, height / TICK_ROOM)
    }

    /// The width that the scale needs, right of a frame of this height.
    pub(crate) fn margin(&self, height: f64) -> f64 {
        let widths = self.ticks(height).marks.into_iter().map(|(_, label)| text::width(&label, TICK_SIZE));
        GAP + BAR + INDENT + widths.fold(0.0, f64::max) + 4.0
    }

    pub(crate) fn draw(&self, pen: &Pen) {
        let Frame { left, top, right, bottom } = pen.layout.frame;
        let [left, top, right, bottom] = [left + 1.0, top, right, bottom].map(libm::floor);
        let cells = |axis: usize, from: f64, to: f64| -> Vec<Option<usize>> {
            let middles = (0..(to - from) as usize).map(|pixel| from + pixel as f64 + 0.5);
            middles.map(|pixel| self.cell(axis, pen.layout.point([pixel; 2])[axis])).collect()
        };
        let (columns, rows) = (cells(0, left, right), cells(1, top, bottom));
        let shade = |(index, &value): (usize, &f64)| {
            let is_faint =
                self.firm.as_ref().is_some_and(|firm| !firm.contains(&(index / self.height.max(1))));
            value.is_finite().then(|| Shade { level: self.level(value), is_faint })
        };
        let shades: Vec<Option<Shade>> = self.values.iter().enumerate().map(shade).collect();
        let mut pixels = Vec::with_capacity(columns.len() * rows.len());
        for row in rows {
            pixels.extend(columns.iter().map(|&column| shades[column? * self.height + row?]));
        }
        pen.raster(Raster::new([left, top], columns.len(), pixels));
        self.draw_scale(pen, Frame { left: right + GAP, top, right: right + GAP + BAR, bottom });
    }

    fn draw_scale(&self, pen: &Pen, Frame { left, top, right, bottom }: Frame) {
        let (shown, height) = (self.scale.shown, bottom - top);
        let levels = (0..height as usize).map(|row| self.level(shown.at(1.0 - (row as f64 + 0.5) / height)));
        let pixels = levels.flat_map(|level| [Some(Shade { level, is_faint: false }); BAR as usize]);
        pen.raster(Raster::new([left, top], BAR as usize, pixels.collect()));
        let rule =
            |line: &[Point]| pen.stroke(line, pen.surface(), Ink::solid(Colour::Rule, 1.0), Dash::Solid);
        let [x0, x1, y0, y1] = [left - 0.5, right + 0.5, top - 0.5, bottom + 0.5];
        [[x0, y0], [x1, y0], [x1, y1], [x0, y1], [x0, y0]].windows(2).for_each(rule);
        let Ticks { marks, origin } = self.ticks(height);
        for (value, label) in marks {
            let y = bottom - height * (value - shown.low()) / shown.width();
            rule(&[[right, y], [right + 3.0, y]]);
            text::write(pen, &label, [right + INDENT, y], Anchor::Left, Colour::Muted, TICK_SIZE);
        }
        let label =
            origin.map_or(self.scale.label.clone(), |origin| format!("{} {origin}", self.scale.label));
        let half = text::width(&label, LABEL_SIZE) / 2.0;
        let at = [(left + BAR / 2.0).min(pen.layout.size[0] - half - 2.0), bottom + 30.0];
        text::write(pen, &label, at, Anchor::Center, Colour::Ink, LABEL_SIZE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn map(low: f64, high: f64) -> HeatMap {
        let (covers, scale) = ([Interval::new(0.0, 2.0); 2], Axis::linear("u", Interval::new(low, high)));
        HeatMap { covers, height: 2, values: vec![1.0, 2.0, 3.0, f64::NAN], scale, firm: None }
    }

    #[test]
    fn the_scale_diverges_from_zero_only_for_values_of_both_signs() {
        assert_eq!(
            [290.0, 295.0, 1e300].map(|value| map(290.0, 300.0).level(value)),
            [0, LEVELS / 2, LEVELS]
        );
        assert_eq!([-9.0, 0.0, 2.0].map(|value| map(-1.0, 2.0).level(value)), [-LEVELS / 2, 0, LEVELS]);
        assert_eq!([-3.0, -1.0].map(|value| map(-3.0, -1.0).level(value)), [-LEVELS, 0]);
    }

    #[test]
    fn cells_run_up_each_column() {
        let read = [[0.5, 1.5], [2.0, 0.0], [1.5, 1.5], [2.1, 0.0]].map(|at| map(0.0, 3.0).value_at(at));
        assert_eq!(read, [Some(2.0), Some(3.0), None, None]);
    }
}
