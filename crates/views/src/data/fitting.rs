//! What every view of a fit shows: the outcome in words, the frame of the data, and the residuals.

use crate::common::time_plot;
use lab::{Context, Html, Kind, Plot, Shown, Tone, curve, html, key, number, style};
use plot::{Axis, Colour, Figure, Interval, Mark, Point, Shape};
use std::rc::Rc;
use study::fit::{Fit, Fitted, MOST_PARAMETERS, Series, Unfit};

/// A plain fit over the model's own span, with the lab's first method.
pub fn question(context: &Context, parameters: Vec<String>, series: Vec<Series>) -> Fit {
    Fit { parameters, series, is_weighted: false, span: None, settings: context.settings(context.methods[0]) }
}

/// Finds the least sum of squares, and says how far to trust it.
pub fn search(context: &mut Context, fit: &Fit) -> Shown<Rc<Result<Fitted, Unfit>>> {
    let found = context.study.find(fit.clone())?;
    match &*found {
        Ok(fitted) => report(context, &fit.parameters, fitted),
        Err(unfit) => context.say(Tone::Warning, objection(*unfit)),
    }
    Ok(found)
}

fn objection(unfit: Unfit) -> Html {
    match unfit {
        Unfit::NoParameter => {
            html!("The model has no parameter to fit. Give it one, as in <code>k = 1 in 0..2</code>.")
        }
        Unfit::TooManyParameters => {
            html!("At most {} parameters can be fitted. Choose fewer.", MOST_PARAMETERS)
        }
        Unfit::TooFewObservations => html!("A fit needs at least as many observations as parameters."),
        Unfit::NoStart => html!("The search needs to start from values that give a finite sum of squares."),
    }
}

fn report(context: &mut Context, names: &[String], &Fitted { ref minimum, is_poor, .. }: &Fitted) {
    let (mut values, mut loose, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (name, &value)) in names.iter().zip(&minimum.values).enumerate() {
        values.push(html!("{}\u{a0}=\u{a0}<b>{}</b>", style::symbol(name), value));
        loose.extend(minimum.is_loose[index].then(|| style::symbol(name)));
        numbers.push((key::set(name), number::round_to(value, 6)));
        context.measure(&format!("best_{name}"), value);
    }
    context.measure("least_squares", minimum.sum_of_squares);
    let (tone, opening) = match minimum.has_converged {
        true => (if loose.is_empty() && !is_poor { Tone::Good } else { Tone::Plain }, "Least squares gives"),
        false => (Tone::Warning, "The search did not settle on a minimum. It gave up at"),
    };
    context.say(
        tone,
        html!(
            "{} {}, with <var>S</var>\u{a0}=\u{a0}{}.",
            opening,
            Html::join(values, ", "),
            minimum.sum_of_squares
        ),
    );
    if is_poor {
        context.say(Tone::Warning, html!(
            "This fit is little or no better than a level line. The search may have stopped in a false minimum: move the sliders nearer to the data, or widen their ranges."
        ));
    }
    if !loose.is_empty() {
        let loose = Html::join(loose, " or ");
        let text =
            html!("These observations do not pin down {}: quite different values fit about as well.", loose);
        context.say(Tone::Warning, text);
    }
    context.dials.offer(
        "adopt",
        html!("Move the sliders to the fit"),
        0.0,
        Kind::Button(lab::Change::SetAll(numbers)),
    );
}

/// A plot that just holds the observations.
pub fn about(context: &Context, observed: &[Point], label: String) -> Plot {
    let [times, values] = [0, 1].map(|axis| curve::extent(observed, axis).unwrap_or_default());
    let across = Axis { shown: times.padded(0.04), ..time_plot::time_axis(context) };
    Plot::new(Figure::new(across, Axis::linear(label, values)))
}

/// Marks of residuals about a line at zero, in a window that holds them.
pub fn residual_plot(across: Axis, marks: impl Iterator<Item = Mark>) -> Plot {
    let zero = Mark::new(Shape::Horizontals, vec![[across.shown.low(), 0.0]], Colour::Muted);
    let marks: Vec<Mark> = std::iter::once(zero).chain(marks).collect();
    let extent = Interval::holding(marks.iter().flat_map(|mark| &mark.points).map(|point| point[1]))
        .unwrap_or_default();
    let mut plot = Plot::new(Figure::new(across, Axis::linear("model − observed", extent.padded(0.1))));
    for mark in marks {
        plot.figure.add(mark);
    }
    plot.description = html!("The residuals lie between {} and {}.", extent.low(), extent.high()).plain();
    plot
}
