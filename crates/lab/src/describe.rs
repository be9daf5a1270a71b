//! Curves and plots in words, for those who cannot see them.

use crate::{Html, Plot, horizon, number};
use lang::{OutcomeKind, Solved};
use plot::{Mark, Point, Shape};

/// A description is heard from start to end, so it tells of no more curves than this.
pub const MOST_CURVES: usize = 4;
/// A turn counts once the curve has come back by this share of its range.
const SLIGHT: f64 = 0.01;
/// Past this many, a curve may have been thinned to fewer peaks than it has.
const MOST_PEAKS: usize = 400;

/// Extremes fall between the points that are drawn, so more figures would not be true.
fn rough(value: f64) -> Html {
    number::rounded(value, 3)
}

/// The peaks and troughs in order, each with whether it is a peak.
fn turns(points: &[Point], slight: f64) -> Vec<(Point, bool)> {
    let (mut found, mut furthest, mut is_rising) = (Vec::new(), points[0], None);
    for &point in points {
        let change = point[1] - furthest[1];
        if change != 0.0 && is_rising == Some(change > 0.0) {
            furthest = point;
        } else if change.abs() > slight {
            found.extend(is_rising.map(|is_peak| (furthest, is_peak)));
            (furthest, is_rising) = (point, Some(change > 0.0));
        }
    }
    found
}

/// The period, if the peaks are evenly spaced, and whether the swings grow or shrink.
fn rhythm(turns: &[(Point, bool)]) -> Html {
    if turns.len() > 2 * MOST_PEAKS {
        return html!(", with hundreds of peaks");
    }
    let cycles: Vec<f64> = turns.windows(3).map(|three| (three[2].0[0] - three[0].0[0]).abs()).collect();
    let mean = cycles.iter().sum::<f64>() / cycles.len() as f64;
    let spacing = match cycles.iter().all(|cycle| (cycle / mean - 1.0).abs() < 0.1) {
        _ if cycles.len() < 2 => Html::default(),
        true => html!(", with peaks about {} apart", rough(mean)),
        false => html!(", with unevenly spaced peaks"),
    };
    let swings: Vec<f64> = turns.windows(2).map(|pair| (pair[1].0[1] - pair[0].0[1]).abs()).collect();
    let only_goes = |way: f64| swings.windows(2).all(|pair| way * (pair[1] / pair[0] - 1.0) > -0.02);
    let trend = match swings[swings.len() - 1] / swings[0] {
        ratio if ratio < 0.9 && only_goes(-1.0) => ", in shrinking swings",
        ratio if ratio > 1.1 && only_goes(1.0) => ", in growing swings",
        _ => "",
    };
    html!("{}{}", spacing, trend)
}

/// What a graph does along `across`, to follow its name: trend, extremes and period.
pub fn course(points: &[Point], across: &str) -> Html {
    let points = finite(points.iter());
    let (Some(&first), Some(&last)) = (points.first(), points.last()) else { return html!("has no values") };
    let [low, high] = bounds(&points, 1);
    if low == high {
        return html!("stays at {}", low);
    }
    let place = |[x, y]: Point| html!("{} at {} = {}", y, across, x);
    // A ball that lands at −2×10⁻¹⁵ lands at 0.
    let extreme = |value: f64| rough(if value.abs() < 1e-12 * (high - low) { 0.0 } else { value });
    let way = |is_up: bool| if is_up { "rises" } else { "falls" };
    let turns = turns(&points, SLIGHT * (high - low));
    let late = points.iter().filter(|point| (point[0] - first[0]) / (last[0] - first[0]) >= 0.8);
    let [least, most] = bounds(&late.copied().collect::<Vec<_>>(), 1);
    let is_level = points.len() > 10 && most - least < 0.002 * (high - low);
    let level = is_level.then_some(", nearly level by then");
    match turns[..] {
        [] => html!("{} from {} to {}{}", way(last[1] > first[1]), place(first), place(last), level),
        _ if rough(low) == rough(high) => {
            html!("stays within {} of {}", number::rounded(high - low, 2), first[1])
        }
        [(_, is_peak)] | [_, (_, is_peak)] => {
            let legs = turns.iter().map(|&([x, y], is_peak)| {
                html!("{} to {} near {} = {}, ", way(is_peak), extreme(y), across, rough(x))
            });
            let legs: Html = legs.collect();
            html!("starts from {}, {}then {} to {}{}", place(first), legs, way(!is_peak), place(last), level)
        }
        _ => html!(
            "starts from {}, oscillates between {} and {}{}, and ends with {}{}",
            place(first),
            extreme(low),
            extreme(high),
            rhythm(&turns),
            place(last),
            level
        ),
    }
}

fn finite<'a>(points: impl Iterator<Item = &'a Point>) -> Vec<Point> {
    points.copied().filter(|[x, y]| x.is_finite() && y.is_finite()).collect()
}

fn bounds(points: &[Point], axis: usize) -> [f64; 2] {
    let values = points.iter().map(|point| point[axis]);
    values.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], value| [low.min(value), high.max(value)])
}

/// A sentence for one quantity of a run. The outcome tells of an explosion, whose last values mean little.
pub fn quantity(name: &str, points: &[Point], solved: &Solved) -> Html {
    let calm: Vec<Point> = study::sample::calm(points, solved).collect();
    html!("{} {}.", name, course(&calm, solved.model().independent()))
}

/// A run's events, and how it ended.
pub fn run(solved: &Solved) -> Html {
    let time = solved.model().independent();
    let events = match &solved.events[..] {
        [] => Html::default(),
        [only] => html!("There is one event, at {} = {}. ", time, only.t),
        all @ [first, .., last] => {
            let count = number::counted(all.len() as u64, "event");
            html!("There are {}, from {} = {} to {}. ", count, time, first.t, last.t)
        }
    };
    match solved.outcome.kind {
        OutcomeKind::Finished => html!("{}The run reaches the end of its span.{}", events, faintness(solved)),
        _ => html!("{}{}{}", events, solved.outcome.message, faintness(solved)),
    }
}

/// A further sentence, if part of a run is drawn faint.
pub fn faintness(solved: &Solved) -> Option<Html> {
    horizon::extent(solved).map(|extent| html!(" It is reliable only {}, and the rest is faint.", extent))
}

/// Adds a sentence for each of the first few curves: those in the legend or, failing that, any.
pub fn marks(plot: &mut Plot) {
    let is_data = |mark: &&Mark| {
        matches!(mark.shape, Shape::Line | Shape::Dots(_) | Shape::Bodies(_)) && !mark.points.is_empty()
    };
    let marks = || plot.figure.marks.iter().filter(is_data);
    let mut told: Vec<(String, &Mark)> = Vec::new();
    for (name, mark) in marks().filter_map(|mark| Some((plot.name_of(mark)?.plain(), mark))) {
        if told.iter().all(|(other, _)| *other != name) {
            told.push((name, mark));
        }
    }
    let sentences = told.iter().take(MOST_CURVES).map(|(name, mark)| sentence(plot, name, mark));
    let mut words: Html = sentences.collect();
    if let (true, Some(mark)) = (told.is_empty(), marks().max_by_key(|mark| mark.points.len())) {
        words = sentence(plot, if mark.shape == Shape::Line { "The path" } else { "A marked point" }, mark);
    }
    plot.description += &words.plain();
}

fn sentence(plot: &Plot, name: &str, mark: &Mark) -> Html {
    let stride = if matches!(mark.shape, Shape::Bodies(_)) { 2 } else { 1 };
    let points = finite(mark.points.iter().step_by(stride));
    let pair = |[x, y]: Point| html!("({}, {})", x, y);
    let is_graph = !plot.figure.equal
        && plot.figure.ruled == [true; 2]
        && [1.0, -1.0].iter().any(|way| points.windows(2).all(|two| way * (two[1][0] - two[0][0]) > 0.0));
    let words = match points[..] {
        [] => html!("is not shown"),
        [first, ..] if points.iter().all(|point| *point == first) => html!("is at {}", pair(first)),
        _ if is_graph => course(&points, plot.axis_words()[0]),
        _ => {
            let [across, up] = [0, 1]
                .map(|axis| bounds(&points, axis))
                .map(|[low, high]| html!("{} to {}", rough(low), rough(high)));
            let (from, to) = (pair(points[0]), pair(points[points.len() - 1]));
            html!("goes from {} to {}, within {} across and {} up", from, to, across, up)
        }
    };
    html!(" {} {}.", name, words)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn told(end: f64, function: fn(f64) -> f64) -> String {
        let times = (0..=2000).map(|index| end * f64::from(index) / 2000.0);
        course(&times.map(|t| [t, function(t)]).collect::<Vec<_>>(), "t").plain()
    }

    #[test]
    fn a_course_tells_trend_extremes_and_period() {
        assert_eq!(told(1.0, |_| 2.0), "stays at 2");
        assert_eq!(told(1.0, |_| f64::NAN), "has no values");
        assert_eq!(told(1.0, libm::exp), "rises from 1 at t = 0 to 2.718 at t = 1");
        assert!(told(20.0, libm::tanh).ends_with("to 1 at t = 20, nearly level by then"));
        assert_eq!(
            told(4.0, |t| t * libm::exp(-t)),
            "starts from 0 at t = 0, rises to 0.368 near t = 1, then falls to 0.07326 at t = 4"
        );
        assert!(told(40.0, libm::sin).contains("between −1 and 1, with peaks about 6.28 apart, and"));
        assert!(
            told(40.0, |t| libm::exp(-t / 10.0) * libm::sin(t)).contains("6.28 apart, in shrinking swings")
        );
        assert!(told(40.0, |t| t * libm::sin(t)).contains("in growing swings"));
        assert!(told(10.0, |t| libm::sin(t * t)).contains("unevenly spaced peaks, and"));
    }
}
