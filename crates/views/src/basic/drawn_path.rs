//! A stroke drawn by hand, written into a model's text as two tables.

use crate::common::pencil;
use lab::{Context, Plot, number};
use plot::Point;
use std::ops::Range;

/// About how many points of a table there are across the plot: enough for a bend, too few for a shaky hand.
const POINTS_ACROSS: f64 = 22.0;
const PIECES: [f64; 2] = [3.0, 80.0];

/// Lets the student draw on `plot`, if the text defines both `names`, and shows the stroke so far.
pub fn offer(context: &Context, plot: &mut Plot, names: &[String; 2]) {
    if names.iter().all(|name| definition(&context.state.text, name).is_some()) {
        pencil::offer(context, plot);
    }
}

/// `text` with the quantities `names` following `stroke` at a steady speed over the span.
/// `None` if the stroke is no more than a click on a plot of this `width`.
pub fn write(
    text: &str,
    model: &lang::Model,
    names: &[String; 2],
    stroke: &[Point],
    width: f64,
) -> Option<String> {
    let (mut length, mut distances) = (0.0, vec![0.0]);
    for pair in stroke.windows(2) {
        length += libm::hypot(pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]);
        distances.push(length);
    }
    let pieces =
        Some(POINTS_ACROSS * length / width).filter(|&pieces| pieces >= 1.0)?.clamp(PIECES[0], PIECES[1]);
    let (from, to) = model.span();
    let place = |t: f64| {
        let distance = length * (t - from) / (to - from);
        let next = distances.partition_point(|&other| other < distance).clamp(1, stroke.len() - 1);
        let share =
            (distance - distances[next - 1]) / (distances[next] - distances[next - 1]).max(f64::MIN_POSITIVE);
        [0, 1].map(|axis| stroke[next - 1][axis] + share * (stroke[next][axis] - stroke[next - 1][axis]))
    };

    let (first, last) = (from.min(to), from.max(to));
    let spacing = number::round_to((last - first) / pieces, 1);
    let count = libm::round((last - first) / spacing) as usize;
    let times = (1..count).map(|index| number::as_typed(first + index as f64 * spacing));
    let times: Vec<f64> = [first].into_iter().chain(times).chain([last]).collect();
    let mut text = text.to_owned();
    for (axis, name) in names.iter().enumerate() {
        let pairs: Vec<Point> = times.iter().map(|&t| [t, pencil::rounded(place(t)[axis], width)]).collect();
        let table = format!("{name} = {}", pencil::table(model.independent(), &pairs));
        text.replace_range(definition(&text, name)?, &table);
    }
    Some(text)
}

/// Where the statement `name = …` stands, without its comment.
fn definition(text: &str, name: &str) -> Option<Range<usize>> {
    let (mut start, mut end, mut depth, mut in_comment) = (None, 0, 0, false);
    for (at, sign) in text.char_indices().chain([(text.len(), '\n')]) {
        in_comment = sign == '#' || in_comment && sign != '\n';
        let goes_on = depth > 0 || sign == '\n' && text[..end].ends_with(['+', '-', '*', '/', '^', '=']);
        match sign {
            _ if in_comment => {}
            ';' | '\n' if !goes_on => {
                let defines = |&start: &usize| {
                    text[start..end].strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with('='))
                };
                if let Some(start) = start.take().filter(defines) {
                    return Some(start..end);
                }
            }
            _ if sign.is_whitespace() => {}
            _ => {
                depth += i32::from("([{".contains(sign)) - i32::from(")]}".contains(sign));
                (start, end) = (start.or(Some(at)), at + sign.len_utf8());
            }
        }
    }
    None
}
