//! Gain and phase against frequency, with the peaks and the frequency of the model's own forcing.

use super::channel::Channel;
use lab::{AXIS, Context, Html, Panel, Plot, Style, Tone, html, number};
use plot::{Axis, Colour, Dash, Figure, Interval, Mark, Marker, Point, Shape};
use study::transfer::{self, Fate, LinearSystem, Peak, TransferFunction};

const CURVE: Style = Style::stroke(Colour::Blue, Dash::Solid);
const DRIVEN: Style = Style::dot(Colour::Vermilion, Marker::Disc);
/// Logarithmic axes reach this factor beyond the corners, and linear ones this factor beyond the last.
const REACH: [f64; 2] = [10.0, 2.0];
/// A linear axis is sampled from this share of its end.
const FIRST: f64 = 1e-4;
/// The window leaves out the gains within this share of an undamped pole or zero, which have no bound.
const BESIDE: f64 = 0.01;
/// A phase below this is round-off.
const NO_ANGLE: f64 = 1e-12;
const MOST_LISTED: usize = 4;

pub fn show(
    context: &mut Context,
    system: &LinearSystem,
    channel: &Channel,
    [across, up]: [Option<Interval>; 2],
) {
    let (function, driven) = (&channel.function, channel.input.frequency);
    let is_log = across.is_none()
        && context.dials.toggle(&format!("{AXIS}transfer-log"), html!("logarithmic axes"), true);
    let marked: Vec<f64> = transfer::corners(function).into_iter().chain(driven).collect();
    let least = marked.iter().copied().reduce(f64::min).unwrap_or(1.0);
    let most = marked.iter().copied().fold(least, f64::max);
    let end = across.map_or(REACH[1] * most, Interval::high);
    let ends = if is_log { [least / REACH[0], most * REACH[0]] } else { [FIRST * end, end] };
    let frequencies = transfer::frequencies(function, ends);
    let graph = |value: fn(&TransferFunction, f64) -> f64| -> Vec<Point> {
        frequencies.iter().map(|&omega| [omega, value(function, omega)]).collect()
    };
    let (gains, phases, peaks) =
        (graph(TransferFunction::gain), graph(TransferFunction::phase), transfer::peaks(function));

    let is_bounded = |omega: f64| {
        let mut undamped = function.poles.iter().chain(&function.zeros).filter(|root| root.value.re == 0.0);
        undamped.all(|root| (omega - root.value.im).abs() > BESIDE * if is_log { omega } else { end })
    };
    let held = gains.iter().filter(|point| is_bounded(point[0])).map(|point| point[1]);
    let (x, y) = if is_log {
        (Axis::log("ω", ends), Axis::log("gain", held))
    } else {
        let all = Interval::holding(held.chain([0.0])).unwrap_or_default().padded(0.06);
        (Axis::linear("ω", Interval::new(0.0, end)), Axis::linear("gain", up.unwrap_or(all)))
    };
    let angles =
        Interval::holding(phases.iter().map(|point| point[1]).chain([0.0, -1.0])).unwrap_or_default();
    let mut plots = [y, Axis::linear("phase (radians)", angles.padded(0.08))]
        .map(|y| Plot::new(Figure::new(x.clone(), y)));
    let here = driven.map(|omega| [[omega, function.gain(omega)], [omega, function.phase(omega)]]);
    for (index, (plot, points)) in plots.iter_mut().zip([gains, phases]).enumerate() {
        let poles = peaks.iter().filter(|peak| peak.gain.is_infinite()).map(|peak| [peak.frequency, 1.0]);
        plot.figure.add(Mark::new(Shape::Verticals, poles.collect(), Colour::Muted).dash(Dash::Dotted));
        plot.figure.add(CURVE.line(points));
        if let Some(here) = here {
            plot.figure.add(Mark::new(Shape::Verticals, vec![here[index]], DRIVEN.colour).opacity(0.4));
            // With no gain, or no bound on it, there is no phase.
            let dot = here[0][1].is_normal().then_some(here[index]);
            plot.figure.add(DRIVEN.dots(dot.into_iter().collect()).size(4.5));
        }
    }
    report(context, system.fate(), &peaks, here);
    for plot in plots {
        context.show(Panel::plot(Html::default(), plot).sized(6, 260));
    }
}

fn report(context: &mut Context, fate: Fate, peaks: &[Peak], driven: Option<[Point; 2]>) {
    let at = |omega: f64| html!("<var>ω</var>\u{a0}=\u{a0}{}", omega);
    let mut sentences = Vec::new();
    if let Some([[omega, gain], [_, phase]]) = driven {
        let phase = if phase.abs() < NO_ANGLE { 0.0 } else { phase };
        sentences.push(match gain.is_finite() {
            true if gain == 0.0 => html!("At {}, the frequency of the forcing, the gain is <b>0</b>.", at(omega)),
            true => html!(
                "At {}, the frequency of the forcing (the dot), the gain is <b>{}</b> and the phase <b>{}</b> ({}°).",
                at(omega),
                gain,
                phase,
                number::rounded(phase.to_degrees(), 3)
            ),
            false => html!("The forcing is at an undamped frequency: in this <b>resonance</b> the response grows without bound."),
        });
        context.measure("gain", gain);
        context.measure("phase", phase);
    }
    let peak = |peak: &Peak| match peak.gain.is_finite() {
        true => html!("a peak of {} at {}", peak.gain, at(peak.frequency)),
        false => html!("no bound at {}", at(peak.frequency)),
    };
    let more = (peaks.len() > MOST_LISTED).then(|| html!(", and {} more", peaks.len() - MOST_LISTED));
    sentences.push(match peaks {
        [] => html!("The gain has no resonant peak."),
        _ => html!("The gain has {}{}.", Html::join(peaks.iter().take(MOST_LISTED).map(peak), ", "), more),
    });
    if let Some(first) = peaks.first() {
        context.measure("peak_gain", first.gain);
        context.measure("peak_frequency", first.frequency);
    }
    context.say(Tone::Plain, Html::join(sentences, " "));
    let (tone, cause) = match fate {
        Fate::Decays => return,
        Fate::Persists => (Tone::Plain, "the free motion stays beside it for ever"),
        Fate::Grows => (Tone::Warning, "the free motion grows and swamps it"),
    };
    let text = html!(
        "There is <b>no steady state</b>. Gain and phase describe one particular solution, but {}.",
        cause
    );
    context.say(tone, text);
}
