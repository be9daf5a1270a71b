//! A family such as `u[k]` as one shape: all of its members at once, at any times of a run.

use crate::{Quantity, Studied, Study, sample};
use lang::{Model, Solved};
use numeric::Interval;

/// Fewer members than this, not counting those that are fixed, make no shape.
const FEWEST_MEMBERS: usize = 3;
/// The most fixed members that are sought on each side of one that moves.
const MOST_FIXED: i64 = 50;
/// So many intervals between samples are probed for what the samples miss.
const PROBES: usize = 16;
/// Where in its interval a probe falls: in step with no likely period.
const PROBE_AT: f64 = 0.382;
/// A probe is missed if it lies off the straight line by this share of all the values' range.
const MISS: f64 = 0.15;

/// A family of unknowns or quantities, or one derivative of a family of unknowns.
#[derive(Clone, Debug, PartialEq)]
pub struct Lineup {
    pub name: String,
    pub primes: usize,
    /// The members that move, in increasing order of index, each with its place in the state if it has one.
    pub members: Vec<(i64, Option<usize>)>,
}

/// The name, index and primes of `u[3]'`.
pub(crate) fn member_of(column: &str) -> Option<(&str, i64, usize)> {
    let bare = column.trim_end_matches('\'');
    let (name, index) = bare.strip_suffix(']')?.split_once('[')?;
    Some((name, index.parse().ok()?, column.len() - bare.len()))
}

impl Lineup {
    /// Unknowns come first.
    pub fn all(model: &Model) -> Vec<Self> {
        let mut all: Vec<Self> = Vec::new();
        // The columns are the time, the state, and then the quantities.
        for (place, column) in model.columns().iter().skip(1).enumerate() {
            let Some((name, index, primes)) = member_of(column) else { continue };
            let known = all.iter().position(|other| other.name == name && other.primes == primes);
            let known = known.unwrap_or_else(|| {
                all.push(Self { name: name.into(), primes, members: Vec::new() });
                all.len() - 1
            });
            let members = &mut all[known].members;
            let unknown = (model.unknowns().get(place) == Some(column)).then_some(place);
            members.insert(members.partition_point(|member| member.0 < index), (index, unknown));
        }
        all.retain(|lineup| lineup.members.len() >= FEWEST_MEMBERS);
        all
    }

    /// As `u` or `u'`.
    pub fn title(&self) -> String {
        format!("{}{}", self.name, "'".repeat(self.primes))
    }

    /// As `u[k]'`.
    pub fn member(&self, index: &str) -> String {
        format!("{}[{index}]{}", self.name, "'".repeat(self.primes))
    }
}

enum Source {
    Unknown(usize),
    Formula(Quantity),
}

/// How to read each member of a family off a run, with the fixed ones beside those that move.
pub struct Reader {
    /// In increasing order.
    pub indices: Vec<f64>,
    sources: Vec<Source>,
}

impl Reader {
    /// Of the members with indices `within` an interval, if one is given and holds any.
    pub fn new(model: &Model, lineup: &Lineup, within: Option<Interval>) -> Self {
        let formula = |index: i64| {
            let quantity = Quantity::new(model, &lineup.member(&index.to_string())).ok()?;
            Some((index, Source::Formula(quantity)))
        };
        let mut all: Vec<(i64, Source)> = Vec::new();
        for (place, &(index, unknown)) in lineup.members.iter().enumerate() {
            let known = all.last().map_or(i64::MIN, |last| last.0);
            let before = (1..=MOST_FIXED).map(|back| index - back).take_while(|&other| other > known);
            let start = all.len();
            all.extend(before.map_while(formula));
            all[start..].reverse();
            all.extend(unknown.map(|unknown| (index, Source::Unknown(unknown))).or_else(|| formula(index)));
            let next = lineup.members.get(place + 1).map_or(i64::MAX, |next| next.0);
            all.extend((index + 1..next.min(index + 1 + MOST_FIXED)).map_while(formula));
        }
        // One more on each side takes a line out to the edge.
        let is_seen = |index: i64| {
            within.is_none_or(|within| (within.low() - 1.0..=within.high() + 1.0).contains(&(index as f64)))
        };
        if all.iter().any(|member| is_seen(member.0)) {
            all.retain(|member| is_seen(member.0));
        }
        let (indices, sources) = all.into_iter().map(|(index, source)| (index as f64, source)).unzip();
        Self { indices, sources }
    }

    /// Every member at `t`, or NaN where the run did not reach. Unless the run `is_smooth`, that is at the nearest
    /// step: between fixed steps an interpolant may swing far wider than the method does.
    pub fn at(&self, solved: &Solved, t: f64, is_smooth: bool) -> Vec<f64> {
        let mut state = vec![f64::NAN; solved.model().unknowns().len()];
        let [first, last] = sample::reach(solved);
        if solved.len() == 0 || (t - first) * (t - last) > 0.0 {
            return vec![f64::NAN; self.sources.len()];
        }
        let before = sample::row_before(solved, t);
        let [before, after] = [before, (before + 1).min(solved.len() - 1)].map(|row| solved.time(row));
        let nearest = if (t - before).abs() <= (after - t).abs() { before } else { after };
        let t = if is_smooth { t } else { nearest };
        solved.state_at(t, &mut state);
        let formulas = self.sources.iter().filter_map(|source| match source {
            Source::Formula(quantity) => Some(&quantity.formula),
            Source::Unknown(_) => None,
        });
        let formulas: Vec<_> = formulas.collect();
        let mut values = vec![f64::NAN; formulas.len()];
        solved.values_at(&formulas, t, &mut values);
        let mut values = values.into_iter();
        let read = |source: &Source| match source {
            Source::Unknown(place) => state[*place],
            Source::Formula(_) => values.next().unwrap_or(f64::NAN),
        };
        self.sources.iter().map(read).collect()
    }

    /// As [`at`](Self::at), for each of `times`.
    pub fn over(
        &self,
        study: &mut Study,
        solved: &Solved,
        times: &[f64],
        is_smooth: bool,
    ) -> Studied<Vec<Vec<f64>>> {
        let read = |(place, &t): (usize, &f64)| {
            study.tick(place as f64 / times.len() as f64)?;
            Ok(self.at(solved, t, is_smooth))
        };
        times.iter().enumerate().map(read).collect()
    }

    /// Whether the family often swings too fast for `shapes` at `times` to show, on a scale of this `range`.
    pub fn outruns(&self, solved: &Solved, times: &[f64], shapes: &[Vec<f64>], range: f64) -> bool {
        let is_missed = |&next: &usize| {
            let probe = self.at(solved, times[next - 1] + PROBE_AT * (times[next] - times[next - 1]), true);
            let line = shapes[next - 1].iter().zip(&shapes[next]).map(|(a, b)| a + PROBE_AT * (b - a));
            line.zip(probe).any(|(line, value)| (value - line).abs() > MISS * range)
        };
        let probed = (1..times.len()).step_by(times.len().div_ceil(PROBES).max(1));
        4 * probed.filter(is_missed).count() > PROBES
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Unlimited;
    use lang::Settings;

    const STRING: &str = "n = 4; u[0] = 0; u[n] = 0\nfor k in 1..n-1: u[k]'' = u[k-1] - 2u[k] + u[k+1]\n\
        for k in 1..n-1: u[k](0) = sin(pi k/n)\nfor k in 1..n-1: u[k]'(0) = 0\n\
        for k in 1..n: gap[k] = u[k] - u[k-1]\nfor k in 1..n: m[k] = k\nt in 0..2000";

    #[test]
    fn unknowns_their_rates_and_quantities_are_read_with_their_fixed_ends() {
        let model = lang::compile(STRING).unwrap();
        let all = Lineup::all(&model);
        assert_eq!(all.iter().map(Lineup::title).collect::<Vec<_>>(), ["u", "u'", "gap"]);
        let mut meter = Unlimited;
        let mut study = Study::new(model.clone(), &mut meter);
        let solved = study.run(Settings::default()).unwrap();
        let (angle, omega) = (std::f64::consts::FRAC_PI_4, 2.0 * std::f64::consts::FRAC_PI_8.sin());
        let u = |k: f64| (angle * k).sin() * omega.cos();
        let exact: [&dyn Fn(f64) -> f64; 3] =
            [&u, &|k| -omega * (angle * k).sin() * omega.sin(), &|k| u(k) - u(k - 1.0)];
        for ((lineup, exact), count) in all.iter().zip(exact).zip([5, 5, 4]) {
            let reader = Reader::new(&model, lineup, None);
            assert_eq!(reader.indices.len(), count);
            for (&k, value) in reader.indices.iter().zip(reader.at(&solved, 1.0, true)) {
                assert!((value - exact(k)).abs() < 1e-6, "{} {k}", lineup.title());
            }
        }

        // Samples a period apart would show a string at rest.
        let reader = Reader::new(&model, &all[0], None);
        for (spacing, is_missed) in [(std::f64::consts::TAU / omega, true), (0.5, false)] {
            let times: Vec<f64> = (0..200).map(|place| f64::from(place) * spacing).collect();
            let shapes = reader.over(&mut study, &solved, &times, true).unwrap();
            assert_eq!(reader.outruns(&solved, &times, &shapes, 2.0), is_missed);
        }
    }
}
