//! Can I trust this? The long form of the check: the digits along the run, and the solution that it was held against.

use crate::common::time_plot;
use lab::{
    Context, Html, Panel, Plot, Shown, Stop, Style, Symbolic, Tone, View, curve, horizon, html, number, style,
};
use lang::{Checked, Doubt, Evidence, OutcomeKind, Solved, WarningKind};
use ode::Method;
use plot::{Axis, Colour, Dash, Figure, Interval, Mark, Point, Shape};
use serde::{Deserialize, Serialize};
use study::accuracy::agreement::{self, ALL_DIGITS, Agreement, Compared, ENOUGH};
use study::accuracy::nudging::{Nudged, Nudging};
use study::{Quantity, sample};

const OF_A_FLOW: &str = "The model is solved a second time, at another tolerance and on other steps, which are kept from passing over any \
    pulse that the equations show. Digits are the fewest so far among the unknowns, each against its size at the time. \
    This is an estimate, not a proof, and it tests the solver rather than the model.";
const OF_A_BOUNDARY: &str = "The problem is solved by collocation on two meshes, one finer than the other. This is an estimate, not a proof, \
    and it says nothing of whether there are other solutions.";
const OF_A_MAP: &str = "A difference equation has no step to shorten: its only error is round-off. The second run changes \
    the last binary digit of each value that is not whole, at every step, so this is an estimate.";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trust {}

/// What the plots show of one run.
struct Judged {
    method: Method,
    /// Against time.
    digits: Mark,
    horizons: Vec<f64>,
    /// The unknown that agrees least, in this run and in the second.
    quantity: Quantity,
    curves: [Vec<Point>; 2],
    window: Interval,
}

impl View for Trust {
    fn takes_boundary(&self) -> bool {
        true
    }

    fn show(&self, context: &mut Context) -> Shown {
        if context.model.is_random() {
            return Err(Stop::Unsuited(html!(
                "This model draws random numbers, so a run is one sample of many. Move the seed to see how much of it is chance."
            )));
        }
        let (is_map, mut runs) = (context.model.is_discrete(), Vec::new());
        for method in context.methods.clone() {
            runs.extend(if is_map {
                Some(judge_map(context, method)?)
            } else {
                judge_flow(context, method)?
            });
        }
        let how =
            context.model.boundary().map_or(if is_map { OF_A_MAP } else { OF_A_FLOW }, |_| OF_A_BOUNDARY);
        context.say(Tone::Plain, html!("{}", how));
        let (digits, both) = (digits_plot(context, &runs), both_runs(context, runs.into_iter().next()));
        context.show(Panel::plot(html!("Digits that agree"), digits).sized(6, 260));
        context.show(Panel::plot(html!("The two runs"), both).sized(6, 260));
        Ok(())
    }
}

fn say(context: &mut Context, method: Method, tone: Tone, text: Html) {
    let whose = (context.methods.len() > 1).then(|| html!("{}: ", style::method(method)));
    context.say(tone, html!("{}{}", whose, text));
}

/// The measure `horizon` is when the last digit is `lost`, which is later than the check's horizon.
fn measure(context: &mut Context, method: Method, digits: f64, lost: Option<f64>) {
    context.measure_for("digits", method, digits);
    context.measure_for("horizon", method, lost.unwrap_or(f64::INFINITY));
}

/// `None` if there is no check to show.
fn judge_flow(context: &mut Context, method: Method) -> Shown<Option<Judged>> {
    context.run(method)?;
    let Some(settings) = context.checked_settings(method) else {
        say(context, method, Tone::Plain, html!("The check follows once the input rests."));
        return Ok(None);
    };
    let own = context.study.run(settings)?;
    let (Some(checked), Some(evidence)) = (own.checked, &own.evidence) else {
        say(
            context,
            method,
            Tone::Warning,
            html!("The run used all the work allowed, so it is not checked."),
        );
        return Ok(None);
    };
    let horizons = horizon::times(&own);
    let past = past_the_horizon(context, method, &own, checked, evidence)?;
    let worst = past.iter().flatten().map(|point| point[1]).reduce(f64::min);
    let throughout = if checked.cause.is_some() { worst.unwrap_or(0.0) } else { checked.digits.into() };
    let lost = past.iter().flatten().find(|point| point[1] < 1.0).map(|point| point[0]);
    measure(context, method, throughout, if worst.is_some() { lost } else { horizons.first().copied() });
    let (tone, text) = match own.warnings.iter().find(|warning| warning.kind == WarningKind::Inaccurate) {
        Some(doubt) => {
            let left = (1.0..ENOUGH).contains(&throughout).then(|| {
                html!(
                    " At worst the two runs share <b>only {}</b>.",
                    number::counted(throughout as u64, "digit")
                )
            });
            (Tone::Warning, html!("{}{}", doubt.message, left))
        }
        None => agreeing(&own, checked.digits.into()),
    };
    say(context, method, tone, text);
    for (tone, text) in differences(&own, checked, evidence) {
        say(context, method, tone, text);
    }
    let quantity = context.quantity(&context.model.unknowns()[evidence.weakest])?;
    let second = curve::against_time(context, &evidence.second, &quantity, true)?;
    let points = curve::against_time(context, &own, &quantity, context.adapts(method))?;
    let framer = if horizon::strays(&own) { &own } else { &evidence.second };
    let window = time_plot::frame(curve::calm_extent(&second, framer), curve::calm_extent(&points, &own));
    let digits = Style::of(method).line(staircase(&own, checked, evidence, past));
    Ok(Some(Judged { method, digits, horizons, quantity, curves: [points, second], window }))
}

/// The digits that the check found, from one end of the run to the other, and then those `past` each horizon.
fn staircase(own: &Solved, checked: Checked, evidence: &Evidence, past: [Vec<Point>; 2]) -> Vec<Point> {
    let start = own.model().initial_time();
    let [onward, mut back] = [(0, checked.until), (1, checked.since)].map(|(way, horizon)| {
        let (mut points, mut from) = (Vec::new(), start);
        for &[until, digits] in &evidence.digits[way] {
            let to = until.clamp(start.min(horizon), start.max(horizon));
            if to != from {
                points.extend([[from, digits], [to, digits]]);
            }
            from = to;
        }
        points.extend(past[way].first().map(|_| [from, ENOUGH]));
        points.extend(&past[way]);
        points
    });
    back.reverse();
    [back, onward].concat()
}

/// The check stops counting at three digits. Where the second run tells the error, this goes on, outward each way.
fn past_the_horizon(
    context: &mut Context,
    method: Method,
    own: &Solved,
    checked: Checked,
    evidence: &Evidence,
) -> Shown<[Vec<Point>; 2]> {
    let mut ways = [Vec::new(), Vec::new()];
    if matches!(checked.cause, None | Some(Doubt::OutOfEffort)) {
        return Ok(ways);
    }
    // A fixed step claims nothing between its rows. An adaptive one may have none where it goes wrong.
    let times = agreement::row_times(if context.adapts(method) { &evidence.second } else { own });
    let [first, last] = sample::reach(own);
    let times = times.into_iter().filter(|t| (first.min(last)..=first.max(last)).contains(t)).collect();
    let Agreement { times, digits, .. } =
        Agreement::of_runs(&mut context.study, [own, &evidence.second], times)?;
    let start = own.model().initial_time();
    for (t, digits) in times.into_iter().zip(digits).filter(|&(t, _)| horizon::is_past(own, t)) {
        ways[usize::from((t - start) * (first - start) > 0.0)].push([t, digits]);
    }
    ways[1].reverse();
    for way in &mut ways {
        // Two runs that go on agreeing have both missed the same growth, and tell nothing.
        let is_coarse = matches!(checked.cause, Some(Doubt::StepTooLong | Doubt::ToleranceTooLoose));
        if !is_coarse && way.first().is_some_and(|point| point[1] > ENOUGH + 2.0) {
            way.clear();
        }
        let mut fewest = ENOUGH;
        for [_, digits] in way {
            fewest = fewest.min(*digits);
            *digits = fewest;
        }
    }
    Ok(ways)
}

fn agreeing(own: &Solved, digits: f64) -> (Tone, Html) {
    let (tone, extent) = if own.outcome.kind.is_success() {
        (Tone::Good, "throughout")
    } else {
        (Tone::Plain, "as far as both go")
    };
    let digits = number::counted(digits.min(ALL_DIGITS - 1.0) as u64, "digit");
    (tone, html!("The two runs agree to at least <b>{}</b> {}.", digits, extent))
}

/// Sentences on the endings and the events of the two runs.
fn differences(own: &Solved, checked: Checked, Evidence { second, .. }: &Evidence) -> Vec<(Tone, Html)> {
    let mut sentences = Vec::new();
    if checked.cause.is_some() && own.outcome.kind != second.outcome.kind {
        let (yours, other) = (&own.outcome.message, &second.outcome.message);
        let text = html!("The runs <b>end differently</b>. Yours: “{}” The second: “{}”", yours, other);
        sentences.push((Tone::Warning, text));
    }
    let events = number::counted(own.events.len() as u64, "event");
    let gaps = own.events.iter().zip(&second.events).map(|(a, b)| (a.t - b.t).abs());
    if own.events.len() == second.events.len() {
        sentences.extend(gaps.reduce(f64::max).map(|gap| {
            let gap = number::rounded(gap, 2);
            (Tone::Plain, html!("Both runs have {}, and differ in the timing by at most {}.", events, gap))
        }));
    // Where events pile up without end, each run gives up after its own number of them.
    } else if [own, second].iter().any(|run| run.outcome.kind != OutcomeKind::Zeno) {
        let text =
            html!("Your run has <b>{}</b>, but the second has <b>{}</b>.", events, second.events.len());
        sentences.push((Tone::Warning, text));
    }
    sentences
}

fn judge_map(context: &mut Context, method: Method) -> Shown<Judged> {
    let (own, nudged) = (context.run(method)?, context.study.find(Nudging(context.settings(method)))?);
    let Nudged { agreement, columns } = &*nudged;
    let horizon = agreement.time_below(ENOUGH);
    measure(context, method, agreement.fewest(), agreement.time_below(1.0));
    let (tone, text) = match horizon {
        _ if own.len() < 2 => (Tone::Warning, html!("The runs end too soon to be compared.")),
        Some(n) => (
            Tone::Warning,
            html!(
                "The two runs share <b>fewer than three digits at {}\u{a0}=\u{a0}{}</b>. The later values owe much to the computer’s rounding.",
                context.time_symbol(),
                n
            ),
        ),
        None => agreeing(&own, agreement.fewest()),
    };
    context.say(tone, text);
    let in_time =
        |values: &[f64]| agreement.times.iter().zip(values).map(|(&n, &value)| [n, value]).collect();
    let quantity = context.study.find(Compared)?[agreement.weakest()].clone();
    let curves =
        [curve::against_time(context, &own, &quantity, false)?, in_time(&columns[agreement.weakest()])];
    let window = time_plot::frame(curve::calm_extent(&curves[1], &own), curve::calm_extent(&curves[0], &own));
    let digits = Style::of(method).line(in_time(&agreement.digits));
    Ok(Judged { method, digits, horizons: horizon.into_iter().collect(), quantity, curves, window })
}

fn digits_plot(context: &Context, runs: &[Judged]) -> Plot {
    let up = Axis::linear("digits", Interval::new(0.0, ALL_DIGITS).padded(0.03)).counting();
    let mut plot = Plot::new(Figure::new(time_plot::time_axis(context), up));
    for run in runs {
        plot.figure.add(run.digits.clone().width(1.5));
        plot.figure.add(horizon_lines(run));
    }
    for &method in context.methods.iter().filter(|_| context.methods.len() > 1) {
        plot.name(Style::of(method).without_marker(), html!("{}", method.title()));
    }
    if runs.iter().any(|run| !run.horizons.is_empty()) {
        plot.name(Style::stroke(Colour::Ink, Dash::Dotted), html!("horizon"));
    }
    plot
}

fn horizon_lines(run: &Judged) -> Mark {
    let places = run.horizons.iter().map(|&t| [t, 0.0]).collect();
    Mark::new(Shape::Verticals, places, Colour::Ink).dash(Dash::Dotted).width(1.5)
}

/// With no run, an empty plot keeps the place.
fn both_runs(context: &Context, run: Option<Judged>) -> Plot {
    let style = Style::of(run.as_ref().map_or(context.methods[0], |run| run.method)).without_marker();
    let mut figure = Figure::new(time_plot::time_axis(context), Axis::linear("", Interval::default()));
    if let Some(run) = run {
        let lines = horizon_lines(&run);
        let [own, second] = run.curves;
        figure.y = Axis::linear(run.quantity.caption(), run.window);
        figure.marks.extend([
            Style::EXACT.line(second).width(3.0).opacity(0.45),
            style.line(own).width(1.25),
            lines,
        ]);
    }
    let mut plot = Plot::new(figure);
    plot.name(style, html!("yours"));
    plot.name(Style::EXACT, html!("the second"));
    plot
}
