//! The plot of the miss against the guess.

use super::words::Words;
use super::{AIMED, MOST_SOLUTIONS, solution_style};
use lab::{Binding, Handle, Plot, Style, html, key};
use plot::{Axis, Colour, Dash, Figure, GAP, Interval, Mark, Point, Shape};
use study::boundary::Survey;

const GRAPH: Style = Style::stroke(Colour::Ink, Dash::Solid);
const BREAK: Style = Style::stroke(Colour::Muted, Dash::Dotted);
const LOST: Style = Style { colour: Colour::Muted, dash: None, marker: None, filled: true };
/// A miss of more than so many times the usual one is left out of the picture.
const HEADROOM: f64 = 5.0;
/// Shading reaches so many heights beyond the window, to outlast a zoom.
const BEYOND: f64 = 100.0;

pub fn plot(survey: &Survey, range: Interval, shots: &[Point], is_revealed: bool, words: &Words) -> Plot {
    let shown = window(survey);
    let mut plot = Plot::new(Figure::new(Axis::linear(&words.caption, range), Axis::linear("miss", shown)));
    plot.figure.add(Mark::new(Shape::Horizontals, vec![[0.0, 0.0]], Colour::Muted));
    if is_revealed {
        add_survey(&mut plot, survey);
    }
    // Each tangent runs from a shot to the axis, where the next is taken.
    for pair in shots.windows(2) {
        let foot = [pair[1][0], 0.0];
        plot.figure.add(Mark::line(vec![pair[0], foot], AIMED.colour).width(1.5));
        plot.figure.add(Mark::line(vec![foot, pair[1]], AIMED.colour).width(1.0).dash(Dash::Dotted));
    }
    plot.figure.add(AIMED.line(vec![[shots[0][0], 0.0], shots[0]]).width(1.0).dash(Dash::Dotted));
    plot.figure.add(AIMED.dots(shots.to_vec()).size(4.0));
    plot.name(
        Style { dash: None, ..AIMED },
        html!("{}", if shots.len() > 1 { "Newton’s shots" } else { "your shot" }),
    );
    let [guess, miss] = shots[shots.len() - 1];
    let last = if miss.is_nan() { html!("does not arrive") } else { html!("misses by {}", miss) };
    plot.description = html!("The miss against {}. The shot at {} {}.", words.caption, guess, last).plain();
    plot
}

/// On the axis, where it can be held even if the shot is lost.
pub fn add_handle(plot: &mut Plot, guess: f64) {
    if plot.figure.x.shown.contains(guess) {
        let bindings = vec![Binding::to_axis(key::dial("aim"), 0)];
        plot.handles.push(Handle { at: [guess, 0.0], label: "The guess".into(), bindings });
    }
}

fn add_survey(plot: &mut Plot, survey: &Survey) {
    let [low, high] = plot.figure.y.shown.padded(BEYOND).into();
    let runs = survey.graph.chunk_by(|a, b| a[1].is_nan() == b[1].is_nan());
    let lost =
        runs.filter(|run| run[0][1].is_nan() && run.len() > 1).map(|run| (run[0][0], run[run.len() - 1][0]));
    let bands: Vec<Point> =
        lost.flat_map(|(from, to)| [[from, low], [to, low], [to, high], [from, high], GAP]).collect();
    if !bands.is_empty() {
        plot.figure.add(Mark::new(Shape::Area, bands, LOST.colour));
        plot.name(LOST, html!("no arrival"));
    }
    if !survey.breaks.is_empty() {
        let places = survey.breaks.iter().map(|&at| [at, 0.0]).collect();
        plot.figure.add(Mark::new(Shape::Verticals, places, BREAK.colour).dash(Dash::Dotted).width(1.5));
        plot.name(BREAK, html!("pole or jump"));
    }
    plot.figure
        .add(GRAPH.line(survey.graph.iter().map(|&point| levelled(survey, point)).collect()).width(1.5));
    plot.name(GRAPH, html!("miss"));
    for (index, root) in survey.roots.iter().enumerate() {
        let style = if index < MOST_SOLUTIONS { solution_style(index) } else { GRAPH };
        plot.figure.add(style.dots(vec![[root.guess, 0.0]]).size(4.5));
    }
}

/// Without the solver's noise, where every shot hits.
fn levelled(survey: &Survey, [guess, miss]: Point) -> Point {
    let is_flat =
        survey.stretches.iter().any(|&[from, to]| Interval::new(from, to).padded(0.02).contains(guess));
    [guess, if is_flat { 0.0 } else { miss }]
}

/// Holds the axis and the swings between the roots, but not a miss that runs away.
fn window(survey: &Survey) -> Interval {
    let misses =
        || survey.graph.iter().map(|&point| levelled(survey, point)).filter(|point| point[1].is_normal());
    let usual =
        libm::exp(misses().map(|point| libm::log(point[1].abs())).sum::<f64>() / misses().count() as f64);
    let ends = survey.roots.first().zip(survey.roots.last()).filter(|_| survey.breaks.is_empty());
    let is_between =
        |point: &Point| ends.is_some_and(|(first, last)| first.guess < point[0] && point[0] < last.guess);
    let most = misses().filter(is_between).fold(HEADROOM * usual, |most, point| most.max(point[1].abs()));
    let held = misses().map(|point| point[1].max(-most).min(most)).chain([0.0]);
    Interval::holding(held).unwrap_or_default().padded(0.1)
}
