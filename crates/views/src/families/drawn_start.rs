//! A profile drawn by hand, written into a model's text as a family's initial values.

use crate::common::pencil;
use lab::number;
use lang::{FamilyStart, Model};
use plot::Point;
use study::profile::Lineup;

/// The most pieces in the table, past which members share a spline. Every member pays for the whole table out of the
/// limit on operations, so a very long family may need a shorter one.
const MOST_PIECES: [usize; 4] = [64, 32, 16, 8];
/// A parameter sizes the family if it is this near to the last index, as `n` is to `n - 1`.
const NEAR: f64 = 2.0;

/// Each unknown's index and initial value.
fn starts(model: &Model, lineup: &Lineup) -> Vec<Point> {
    let start =
        |&(index, unknown): &(i64, Option<usize>)| Some([index as f64, model.initial_state()[unknown?]]);
    lineup.members.iter().filter_map(start).collect()
}

pub fn is_possible(model: &Model, lineup: &Lineup) -> bool {
    let starts = starts(model, lineup);
    starts.len() > 1 && starts.windows(2).all(|pair| pair[1][0] == pair[0][0] + 1.0)
}

/// `text` with the family of this `title` starting along `stroke`, on a plot of this `height`. Members that the
/// stroke does not pass keep their values.
pub fn write(text: &str, title: &str, stroke: &[Point], height: f64) -> Option<String> {
    let model = study::compiled(text).ok()?;
    let lineup = Lineup::all(&model).into_iter().find(|lineup| lineup.title() == title)?;
    let mut texts =
        MOST_PIECES.into_iter().map_while(|most| with_table(&model, &lineup, stroke, height, most));
    texts.find(|text| study::compiled(text).is_ok())
}

fn with_table(model: &Model, lineup: &Lineup, stroke: &[Point], height: f64, most: usize) -> Option<String> {
    let starts = starts(model, lineup);
    let (first, last) = (starts.first()?[0], starts.last()?[0]);
    let stride = (starts.len() - 1).div_ceil(most).max(1);
    let mut knots: Vec<Point> = starts[..starts.len() - 1].iter().copied().step_by(stride).collect();
    knots.extend(starts.last());
    let mut is_touched = false;
    for [index, value] in &mut knots {
        let drawn = height_at(stroke, *index, stride as f64 / 2.0);
        is_touched |= drawn.is_some();
        *value = drawn.map_or(number::round_to(*value, 6), |drawn| pencil::rounded(drawn, height));
    }

    // The table is stretched to fit, so that the drawing outlasts a change in the number of members.
    let size = model
        .parameters()
        .iter()
        .find(|size| size.whole && size.value > 0.0 && (size.value - last).abs() <= NEAR);
    let given = FamilyStart::new(model, &lineup.name, lineup.primes);
    let (index, range) =
        given.over.clone().map(|(index, range)| (index, range.to_owned())).unwrap_or_else(|| {
            let is_free = |letter: &String| model.formula(letter).is_err();
            let letters = [super::index_name(model), "j".into(), "i".into()];
            let end = size.map_or(number::typed(last), |size| match last - size.value {
                0.0 => size.name.clone(),
                more => format!("{}{more:+}", size.name),
            });
            (
                letters.into_iter().find(is_free).unwrap_or("member".into()),
                format!("{}..{end}", number::typed(first)),
            )
        });
    let place =
        size.map_or(index.clone(), |size| format!("{} {index}/{}", number::typed(size.value), size.name));
    let (member, time) = (lineup.member(&index), number::typed(model.initial_time()));
    let statement = format!("for {index} in {range}: {member}({time}) = {}", pencil::table(&place, &knots));
    given.replaced(&statement).filter(|_| is_touched)
}

/// Where the stroke last crosses `x`; or, if it never does, its last point within `reach`.
fn height_at(stroke: &[Point], x: f64, reach: f64) -> Option<f64> {
    let crosses = |pair: &&[Point]| pair[0][0] != pair[1][0] && (pair[0][0] - x) * (pair[1][0] - x) <= 0.0;
    match stroke.windows(2).rfind(crosses) {
        Some(&[[x0, y0], [x1, y1]]) => Some(y0 + (y1 - y0) * (x - x0) / (x1 - x0)),
        _ => stroke.iter().rfind(|point| (point[0] - x).abs() <= reach).map(|point| point[1]),
    }
}
