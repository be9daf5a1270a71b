//! How far the check of a run vouches for it: the part that is drawn in full, and the words of the mark.

use crate::{Html, Note, Style, Tone, number, style};
use lang::{Checked, Doubt, Solved};
use ode::Method;
use plot::{Mark, Point};
use std::ops::Range;
use std::rc::Rc;
use study::sample;

/// The check of a run, if it leaves part of that run in doubt.
fn doubted(solved: &Solved) -> Option<(Checked, Doubt)> {
    solved.checked.and_then(|checked| Some((checked, checked.cause?)))
}

/// Whether a run leaves an unstable solution, so that its later values may be of any size.
pub fn strays(solved: &Solved) -> bool {
    doubted(solved).is_some_and(|(_, doubt)| doubt == Doubt::UnstableSolution)
}

pub fn is_past(solved: &Solved, t: f64) -> bool {
    doubted(solved)
        .is_some_and(|(Checked { since, until, .. }, _)| t < since.min(until) || t > since.max(until))
}

/// A run's horizons: onward, and then on the way back.
pub fn times(solved: &Solved) -> Vec<f64> {
    let Some((Checked { since, until, .. }, _)) = doubted(solved) else { return Vec::new() };
    let [first, last] = sample::reach(solved);
    // A doubt about how the run ends leaves all its rows within the horizon.
    let onward = (until != last || since == first).then_some(until);
    onward.into_iter().chain((since != first).then_some(since)).collect()
}

/// Which of a curve's `times` lie within the run's horizons, for [`Mark::firm`]. `None` if all do.
pub fn firm(solved: &Solved, times: impl Iterator<Item = f64>) -> Option<Range<usize>> {
    doubted(solved)?;
    let mut within = times.enumerate().filter(|&(_, t)| !is_past(solved, t)).map(|(index, _)| index);
    Some(within.next().map_or(0..0, |first| first..within.last().unwrap_or(first) + 1))
}

/// A line through a run's points against time, faint past its horizons.
pub fn graph(style: Style, solved: &Solved, points: Vec<Point>) -> Mark {
    let firm = firm(solved, points.iter().map(|point| point[0]));
    style.line(points).firm(firm)
}

/// Why a run is in doubt, as a clause.
pub fn reason(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::Chaos => "chaos magnifies the least error",
        Doubt::UnstableSolution => "this solution repels its neighbours",
        Doubt::Offset => "the start is too far from 0",
        Doubt::Rounding => "rounding decides the result",
        Doubt::StepTooLong => "the step is too long",
        Doubt::ToleranceTooLoose => "the tolerance allows too long a step",
        Doubt::OutOfEffort => "the check would take too long",
    }
}

/// The times that a doubted run is vouched for, as "until t = 21.4".
pub fn extent(solved: &Solved) -> Option<Html> {
    let (Checked { since, until, .. }, _) = doubted(solved)?;
    let (name, [first, last]) = (style::symbol(solved.model().independent()), sample::reach(solved));
    // As many figures as place the time within the run, however far that is from 0.
    let time = |t: f64| {
        number::rounded(t, 3 + libm::log10(t.abs() / (last - first).abs()).clamp(0.0, 12.0).ceil() as usize)
    };
    Some(match since == first {
        true => html!("until {}\u{a0}=\u{a0}{}", name, time(until)),
        false => html!("from {}\u{a0}=\u{a0}{} to {}", name, time(since), time(until)),
    })
}

/// The mark for some runs, which tells of the weakest of those that were checked.
pub(crate) fn mark(runs: &[(Method, Rc<Solved>)]) -> Option<Note> {
    let checks = runs.iter().filter_map(|(method, solved)| Some((method, solved, solved.checked?)));
    let strength = |checked: &Checked| match checked.cause {
        Some(_) => (false, (checked.until - checked.since).abs()),
        None => (true, f64::from(checked.digits)),
    };
    let (method, solved, checked) =
        checks.reduce(|a, b| if strength(&b.2) < strength(&a.2) { b } else { a })?;
    let whose = (runs.len() > 1).then(|| html!("{}: ", style::method(*method)));
    let digits = number::counted(checked.digits.into(), "digit");
    let (tone, words) = match checked.cause {
        None if solved.outcome.kind.is_success() => (Tone::Good, html!("Checked to {}.", digits)),
        None => (Tone::Plain, html!("Checked to {}, as far as the run goes.", digits)),
        Some(doubt) if checked.since == checked.until => {
            (Tone::Warning, html!("The check bears out none of this run, so it is faint: {}.", reason(doubt)))
        }
        Some(doubt) => (
            Tone::Warning,
            html!("Checked to {} {}. The rest is faint: {}.", digits, extent(solved), reason(doubt)),
        ),
    };
    Some(Note { tone, text: html!("{}{}", whose, words), view: None })
}
