//! Check my answer: the student's own solution, judged and drawn with its residual.

use lab::answer::worded;
use lab::markup::note;
use lab::{Context, Html, Kind, Panel, Plot, Shown, Style, Tone, View, html, key, style};
use lang::{Diagnostic, Model};
use numeric::Sort;
use plot::{Axis, Colour, Dash, Figure, Interval, Mark, Marker, Point, Shape};
use serde::{Deserialize, Serialize};
use study::answer::words::advanced;
use study::answer::{Flaw, Judge, Judged, Trace, Traced, Verdict};

const MOST_CURVES: usize = 6;
const HEIGHT: u16 = 300;
/// Near a pole, a plot leaves out this share of the values at each end, if they would flatten the rest.
const TAIL: f64 = 0.04;
const FLATTENING: f64 = 6.0;
/// With no span, a curve that outgrows its beginning by the first factor is shown until it has by the second.
const OUTGROWING: [f64; 2] = [1000.0, 20.0];
/// The beginning is at least this share of the window, each way.
const BEGINNING: f64 = 0.1;
/// A curve in the plane of x and y has equal axes, unless it is this many times as long one way as the other.
const MOST_ASPECT: f64 = 4.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer {}

impl View for Answer {
    fn needs_start(&self) -> bool {
        false
    }

    fn takes_boundary(&self) -> bool {
        true
    }

    fn show(&self, context: &mut Context) -> Shown {
        let model = context.model.clone();
        context.dials.offer(key::SOLUTION, html!("Your answer"), 0.0, Kind::Solution(example(&model)));
        let typed = context.state.typed(key::SOLUTION);
        let read = match typed.trim() {
            "" if model.has_answer() => lang::Answer::read(model.text(), &context.state.moved()),
            "" => {
                context.display.verdict = invitation(&model);
                return Ok(());
            }
            _ => lang::Answer::typed(&model, typed),
        };
        let answer = match read {
            Ok(answer) => answer,
            Err(errors) => {
                context.display.verdict = errors.first().map(unreadable).unwrap_or_default();
                return Ok(());
            }
        };
        let judged = context.study.find(Judge { answer: answer.clone(), within: 0.0 })?;
        context.display.verdict = verdict(&answer, &judged, typed.trim().is_empty());
        if matches!(judged.verdict, Verdict::NotASolution(Flaw::NoValue) | Verdict::Undecided) {
            return Ok(());
        }
        draw(context, answer, &judged)
    }
}

/// The entries of the state that are not another's derivative or later value.
fn subjects(model: &Model) -> Vec<usize> {
    let is_later = |name: &str| name.ends_with('\'') || model.is_discrete() && name.contains('+');
    (0..model.unknowns().len())
        .filter(|&entry| !is_later(&model.unknowns()[entry]))
        .take(MOST_CURVES)
        .collect()
}

fn example(model: &Model) -> String {
    subjects(model)
        .iter()
        .map(|&entry| format!("{} = …", model.unknowns()[entry]))
        .collect::<Vec<_>>()
        .join("\n")
}

fn invitation(model: &Model) -> Html {
    let how = match subjects(model).len() {
        1 if model.is_discrete() => "Type your solution.",
        1 => "Type your solution, solved for its unknown or implicit.",
        _ => "Type your solution, with a line for each unknown.",
    };
    html!(
        r#"<p class="words">{} Any new letter, such as <code>C</code> or <code>c1</code>, is an arbitrary constant.</p>"#,
        how
    )
}

fn unreadable(error: &Diagnostic) -> Html {
    let fixes = error.fixes.iter().filter(|fix| !error.message.contains(&fix.replacement));
    let fixes = Html::join(fixes.map(|fix| html!("<code>{}</code>", fix.corrected)), " or ");
    let offer = (!fixes.is_empty()).then(|| html!(" Try {}.", fixes));
    note(Tone::Plain, &html!("<b>Not checked.</b> {}{}", error.message, offer))
}

fn verdict(answer: &lang::Answer, judged: &Judged, is_the_model_s: bool) -> Html {
    let tone = match judged.verdict {
        _ if judged.is_complete(answer) => Tone::Good,
        Verdict::NotASolution(_) => Tone::Failure,
        Verdict::Undecided => Tone::Plain,
        _ => Tone::Warning,
    };
    let words = worded(answer, judged, &|words| format!("<b>{}</b> {}", words.headline(), words.reasons()));
    html!(
        r#"<p class="solution-reading" data-plain><span class="words">{}</span>{}</p>{}"#,
        if is_the_model_s { "From the model:" } else { "Read as" },
        answer.mathml().into_iter().take(MOST_CURVES).map(Html::trusted).collect::<Html>(),
        note(tone, &words)
    )
}

fn draw(context: &mut Context, answer: lang::Answer, judged: &Judged) -> Shown {
    let traced = context.study.find(Trace { answer: answer.clone(), judged: judged.clone() })?;
    let (model, subjects) = (answer.model(), subjects(answer.model()));
    let names = model.unknowns();
    let flaw = if let Verdict::NotASolution(flaw) = judged.verdict { Some(flaw) } else { None };
    let window = match model.has_span() {
        true => traced.window,
        false => before_outgrowing(&traced, model.initial_time(), flaw.and_then(|flaw| flaw.time())),
    };
    let plot = |label: String, curves: Vec<(Html, &Vec<Point>)>, marked: Vec<Point>| {
        let points = curves.iter().flat_map(|curve| curve.1).filter(|point| window.contains(point[0]));
        let frame = frame(points.map(|point| point[1]));
        let held = marked.iter().map(|point| point[1]).chain([frame.low(), frame.high()]);
        let shown = Interval::holding(held).unwrap_or(frame);
        let across = Axis::linear(style::caption(model.independent()), window);
        let mut plot = Plot::new(Figure::new(across, Axis::linear(label, shown.padded(0.08))));
        for (index, (name, points)) in curves.iter().enumerate() {
            let style = Style::nth(index).without_marker();
            let dots = Style::dot(style.colour, Marker::Disc);
            let style = if model.is_discrete() { dots } else { style };
            plot.figure.add(if model.is_discrete() {
                style.dots(points.to_vec())
            } else {
                style.line(points.to_vec())
            });
            if curves.len() > 1 {
                plot.name(style, name.clone());
            }
        }
        plot
    };

    let given = |&entry: &usize| [model.initial_time(), model.initial_state()[entry]];
    let starts: Vec<Point> = subjects
        .iter()
        .map(given)
        .filter(|start| start[1].is_finite() && window.contains(start[0]))
        .collect();
    let label = if let [only] = subjects[..] { style::caption(&names[only]) } else { String::new() };
    let curves = subjects.iter().map(|&entry| (style::symbol(&names[entry]), &traced.values[entry]));
    let mut values = plot(label, curves.collect(), starts.clone());
    let aspect = window.width() / values.figure.y.shown.width();
    values.figure.equal =
        answer.is_implicit() && model.independent() == "x" && aspect.max(1.0 / aspect) < MOST_ASPECT;
    if !starts.is_empty() {
        let ring = Style::dot(Colour::Ink, Marker::Ring);
        values.figure.add(ring.dots(starts).size(4.5));
        values.name(ring, html!("initial value"));
    }

    // Each equation's residual is that of the last entry of its unknown.
    let ends = subjects.iter().skip(1).copied().chain((subjects.len() < MOST_CURVES).then_some(names.len()));
    let curves = ends
        .map(|end| (html!("in {}", style::symbol(&advanced(model, end - 1))), &traced.residuals[end - 1]));
    let quoted: Vec<Point> = match flaw {
        Some(Flaw::Residual(residual)) if !residual.is_rescaled => {
            vec![[residual.t, residual.own - residual.asked]]
        }
        _ => Vec::new(),
    };
    let mut residuals = plot(
        "your derivative less the equation’s".into(),
        curves.collect(),
        quoted.iter().copied().chain([[0.0; 2]]).collect(),
    );
    if !quoted.is_empty() {
        let dot = Style::dot(Colour::Vermilion, Marker::Disc);
        residuals.figure.add(dot.dots(quoted).size(4.0));
        residuals.name(dot, html!("the point quoted"));
    }
    if let Some(Flaw::Jump { t, .. }) = flaw {
        for plot in [&mut values, &mut residuals] {
            plot.figure.add(
                Mark::new(Shape::Verticals, vec![[t, 0.0]], Colour::Vermilion).dash(Dash::Dotted).width(1.5),
            );
            plot.name(Style::stroke(Colour::Vermilion, Dash::Dotted), html!("the join"));
        }
    }

    let member = worded(&answer, judged, &|words| words.member());
    let title = html!("Your answer{}", (!member.is_empty()).then(|| html!(", with {}", member)));
    context.show(Panel::plot(title, values).sized(6, HEIGHT));
    context.show(Panel::plot(html!("Residual"), residuals).sized(6, HEIGHT));
    Ok(())
}

/// The part of the window in which no curve dwarfs what it is from the start to the flaw.
fn before_outgrowing(traced: &Traced, start: f64, flaw: Option<f64>) -> Interval {
    let start = start.clamp(traced.window.low(), traced.window.high());
    let reach = BEGINNING * traced.window.width();
    let beginning =
        Interval::holding([start - reach, start + reach].into_iter().chain(flaw)).unwrap_or_default();
    let tame = |curve: &Vec<Point>| {
        let largest = |times: Interval| {
            curve.iter().filter(|at| times.contains(at[0])).map(|at| at[1].abs()).fold(0.0, f64::max)
        };
        let [too_large, most] = OUTGROWING.map(|factor| factor * largest(beginning));
        let times = curve.iter().filter(|at| at[1].abs() <= most).map(|at| at[0]);
        Interval::holding(times).filter(|_| most > 0.0 && largest(traced.window) > too_large)
    };
    let overlap = |a: Interval, b: Interval| Interval::new(a.low().max(b.low()), a.high().min(b.high()));
    traced.values.iter().chain(&traced.residuals).filter_map(tame).fold(traced.window, overlap)
}

/// Holds the values, but for those that run off towards a pole.
fn frame(values: impl Iterator<Item = f64>) -> Interval {
    let mut values: Vec<f64> = values.filter(|value| value.is_finite()).collect();
    values.order_by(f64::total_cmp);
    let tail = (TAIL * values.len() as f64) as usize;
    let whole = Interval::holding(values.iter().copied()).unwrap_or_default();
    match values.get(tail).zip(values.iter().nth_back(tail)) {
        Some((&low, &high)) if low < high && whole.width() > FLATTENING * (high - low) => {
            Interval::new(low, high).padded(0.5).within(whole)
        }
        _ => whole,
    }
}
