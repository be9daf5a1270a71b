//! Fewer points for the same picture.

use crate::{Point, is_finite};

/// Of each run of points within one column of the given `width`, keeps the first, the last, the
/// highest and the lowest, so that no spike is lost.
pub fn keep_extremes(points: impl IntoIterator<Item = Point>, width: f64) -> Vec<Point> {
    let mut kept = Vec::new();
    let mut column: Option<Column> = None;
    for (index, point) in points.into_iter().enumerate() {
        match &mut column {
            Some(open) if is_finite(point) && (point[0] - open.first.1[0]).abs() < width => {
                open.take((index, point));
            }
            _ => {
                if let Some(full) = column.take() {
                    full.close(&mut kept);
                }
                if is_finite(point) {
                    let entry = (index, point);
                    column = Some(Column { first: entry, lowest: entry, highest: entry, last: entry });
                } else if kept.last().is_some_and(|&last| is_finite(last)) {
                    kept.push(crate::GAP);
                }
            }
        }
    }
    if let Some(full) = column {
        full.close(&mut kept);
    }
    kept
}

type Entry = (usize, Point);

struct Column {
    first: Entry,
    lowest: Entry,
    highest: Entry,
    last: Entry,
}

impl Column {
    fn take(&mut self, entry: Entry) {
        if entry.1[1] < self.lowest.1[1] {
            self.lowest = entry;
        }
        if entry.1[1] > self.highest.1[1] {
            self.highest = entry;
        }
        self.last = entry;
    }

    fn close(self, kept: &mut Vec<Point>) {
        let Self { first, lowest, highest, last } = self;
        let (early, late) = if lowest.0 < highest.0 { (lowest, highest) } else { (highest, lowest) };
        let mut previous = None;
        for (index, point) in [first, early, late, last] {
            if previous.replace(index) != Some(index) {
                kept.push(point);
            }
        }
    }
}
