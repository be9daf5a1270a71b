//! One member of an answer's family and its residuals across a window, to be drawn.

use super::spots::Spots;
use super::{Flaw, Judged, Member, Verdict, ending, jumps, times};
use crate::{Analysis, Halt, Studied, Study};
use lang::Answer;
use numeric::significance::exceeds;
use numeric::{GAP, Interval, Point, Sort};

const PIECES: u32 = 240;
/// A flaw far outside the span is shown with this share of its time on either side.
const MARGIN: f64 = 0.5;

#[derive(PartialEq)]
pub struct Trace {
    pub answer: Answer,
    pub judged: Judged,
}

/// Each list has a curve for each entry of the state, with gaps.
pub struct Traced {
    pub window: Interval,
    pub values: Vec<Vec<Point>>,
    /// The answer's derivative less the equation's. It is 0 where rounding accounts for it.
    pub residuals: Vec<Vec<Point>>,
}

impl Analysis for Trace {
    type Finding = Traced;

    fn run(&self, study: &mut Study) -> Studied<Traced> {
        let Member { letters, constants } = &self.judged.member;
        let answer = self.judged.reading(&self.answer).with(letters).map_err(Halt::Refused)?;
        let (model, spots) = (answer.model(), Spots::new(&answer, constants));
        let flaw = if let Verdict::NotASolution(flaw) = self.judged.verdict { flaw.time() } else { None };
        let jump = flaw.filter(|_| matches!(self.judged.verdict, Verdict::NotASolution(Flaw::Jump { .. })));
        let window = window(&answer, &spots, flaw, self.judged.ends);
        let mut times = times::all(&answer, false);
        let joins = jumps::joins(&answer, &spots, &times);
        if !model.is_discrete() {
            times = window.grid(PIECES).chain(flaw).collect();
        }
        times.retain(|&t| window.contains(t) && ending::is_before(&answer, self.judged.ends, t));
        times.order_by(f64::total_cmp);

        // For each branch, its values and residuals.
        let size = model.unknowns().len();
        let (mut branches, mut last) = (Vec::<[Vec<Vec<Point>>; 2]>::new(), (0, window.low()));
        for (index, &t) in times.iter().enumerate() {
            study.tick(index as f64 / times.len() as f64)?;
            let sides = |place| spots.sides(place, &|place| Some(answer.sides(place)));
            let places = spots.at(t);
            if places.iter().any(|&place| jumps::is_a_join(&answer, place)) {
                continue;
            }
            let found: Vec<_> = places.into_iter().filter_map(sides).collect();
            let is_jump = |&join: &lang::Place| {
                (last.1..=t).contains(&join.t) && jumps::flaw(&answer, join, 0.0, false).is_some()
            };
            if found.len() != last.0
                || joins.iter().any(is_jump)
                || jump.is_some_and(|jump| (last.1..=t).contains(&jump))
            {
                branches.iter_mut().flatten().flatten().for_each(|curve| curve.push(GAP));
            }
            last = (found.len(), t);
            branches
                .resize(branches.len().max(found.len()), [vec![Vec::new(); size], vec![Vec::new(); size]]);
            for (sides, [values, residuals]) in found.iter().zip(&mut branches) {
                for entry in 0..size {
                    let residual = Some(sides.residual(entry)).filter(|&residual| exceeds(residual, 0.0));
                    values[entry].push([t, sides.state[entry].value]);
                    residuals[entry].push([t, residual.map_or(0.0, |residual| residual.value)]);
                }
            }
        }
        let [values, residuals] = [0, 1].map(|part| {
            let curve = |entry: usize| {
                branches.iter().flat_map(|own| own[part][entry].iter().chain([&GAP])).copied().collect()
            };
            (0..size).map(curve).collect()
        });
        Ok(Traced { window, values, residuals })
    }
}

/// The span if it is typed. Otherwise the part of the line near it where the answer has values, and any flaw.
fn window(answer: &Answer, spots: &Spots, flaw: Option<f64>, end: Option<f64>) -> Interval {
    let (model, span) = (answer.model(), times::span(answer.model()));
    if model.has_span() {
        return span;
    } else if let Some(t) = flaw.filter(|&t| !span.contains(t)) {
        let near = Interval::new(t - MARGIN * t.abs(), t + MARGIN * t.abs());
        return if span.padded(1.0).contains(t) { span.union(near) } else { near };
    }
    let has_value = |&t: &f64| {
        let is_finite = |place| answer.sides(place).state[0].value.is_finite();
        times::is_claimed(answer, t)
            && ending::is_before(answer, end, t)
            && spots.at(t).into_iter().any(is_finite)
    };
    let around = span.union(span.shifted(-1.0));
    match Interval::holding(around.grid(PIECES).filter(has_value).chain(flaw)) {
        Some(domain) if domain.high() < span.high() && !model.is_discrete() => domain.padded(0.1),
        _ => span,
    }
}
