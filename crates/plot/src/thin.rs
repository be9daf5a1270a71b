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

/// The corners that keep a line within `slack` of where it was (Douglas and Peucker).
pub(crate) fn douglas_peucker(line: &[Point], slack: f64) -> Vec<Point> {
    let Some(&first) = line.first() else { return Vec::new() };
    let (mut kept, mut from, mut ends) = (vec![first], 0, vec![line.len() - 1]);
    while let Some(&to) = ends.last() {
        let strays = (from + 1..to).map(|index| (index, off_chord(line[index], line[from], line[to])));
        match strays.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|farthest| farthest.1 > slack) {
            Some((farthest, _)) => ends.push(farthest),
            None => {
                kept.push(line[to]);
                from = to;
                ends.pop();
            }
        }
    }
    kept
}

fn off_chord(point: Point, from: Point, to: Point) -> f64 {
    let along = |end: Point| (end[0] - from[0]) * (to[0] - from[0]) + (end[1] - from[1]) * (to[1] - from[1]);
    let share = if from == to { 0.0 } else { (along(point) / along(to)).clamp(0.0, 1.0) };
    crate::distance(point, crate::between(from, to, share))
}

/// The stretches of a line of pixels that reach a pixel which it has not reached before. An orbit that goes round
/// a thousand times looks the same without the rest.
pub(crate) fn without_retracing(line: &[Point], size: Point) -> Vec<Vec<Point>> {
    let [width, height] = size.map(|side| side.clamp(0.0, 8000.0) as usize + 1);
    let mut inked = vec![false; width * height];
    let (mut stretches, mut is_joined) = (Vec::<Vec<Point>>::new(), false);
    for pair in line.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        let parts = crate::distance(from, to) as usize + 1;
        let stride = [(to[0] - from[0]) / parts as f64, (to[1] - from[1]) / parts as f64];
        let mut is_new = false;
        for part in 0..=parts {
            let (x, y) = (from[0] + stride[0] * part as f64, from[1] + stride[1] * part as f64);
            let pixel = inked.get_mut(y as usize * width + x as usize);
            is_new |= pixel.is_none_or(|pixel| !std::mem::replace(pixel, true));
        }
        match stretches.last_mut() {
            Some(stretch) if is_new && is_joined => stretch.push(to),
            _ if is_new => stretches.push(vec![from, to]),
            _ => {}
        }
        is_joined = is_new;
    }
    stretches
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_simpler_line_keeps_its_ends_its_corners_and_its_turns_back() {
        let line =
            [[0.0, 0.0], [1.0, 0.1], [5.0, 0.0], [2.0, 0.0], [2.0, 2.0], [2.1, 3.0], [2.0, 4.0], [0.0, 0.0]];
        assert_eq!(douglas_peucker(&line, 0.2), [0, 2, 3, 6, 7].map(|index| line[index]));
        assert_eq!(douglas_peucker(&line, 0.0), line);
    }

    #[test]
    fn a_loop_is_drawn_once_and_what_leaves_it_is_kept() {
        let lap = [[10.0, 10.0], [50.0, 10.0], [50.0, 50.0], [10.0, 50.0]];
        let line = [&lap[..], &lap, &lap, &[[30.0, 90.0]]].concat();
        let expected = [[&lap[..], &lap[..1]].concat(), vec![lap[3], [30.0, 90.0]]];
        assert_eq!(without_retracing(&line, [100.0, 100.0]), expected);
    }
}
