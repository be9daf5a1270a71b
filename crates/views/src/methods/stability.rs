//! Each method's stability region, with hλ for the model's eigenvalues on it and the verdict in words.

use super::needs::no_spectrum;
use lab::{Binding, Context, Handle, Panel, Plot, Rule, Shown, Style, Tone, View, html, key, number, style};
use lang::WarningKind;
use ode::{Complex, Method};
use plot::{Axis, Colour, Figure, Interval, Mark, Marker, Point, Shape, Side};
use serde::{Deserialize, Serialize};
use study::stability::{self, Spectrum, Standing, Stiffest, Verdict};

/// An adaptive method whose mean step is over this share of the limit is held back by it.
const NEAR_THE_LIMIT: f64 = 0.8;
/// The window does not widen past this for the region of a typed method.
const FARTHEST: f64 = 1000.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stability {
    /// Real parts to show at least. The window widens to hold hλ.
    pub x: Option<Interval>,
}

impl View for Stability {
    fn show(&self, context: &mut Context) -> Shown {
        context.needs_differential_equation()?;
        let found = context.study.find(Stiffest)?;
        let spectrum = Result::as_ref(&found).map_err(|&cause| no_spectrum(cause, "Eigenvalues", "here"))?;
        let [x, y] = ["Re hλ", "Im hλ"].map(|label| Axis::linear(label, Interval::default()));
        let mut plot = Plot::new(Figure::new(x, y).with_equal_axes());
        let mut window = [self.x.unwrap_or(Interval::new(-3.2, 2.3)), Interval::new(-1.3, 1.3)];
        let (mut steps, mut is_all_told) = (Vec::<(f64, Colour)>::new(), true);
        for method in super::studied::methods(context)? {
            if method.growth(Complex::default()).is_none() {
                context.say(
                    Tone::Plain,
                    html!("{} has no single stability region to draw.", style::method(method)),
                );
                continue;
            }
            let (colour, [inside, edge]) = (Style::of(method).colour, stability::region(method));
            if let Some(height) =
                Interval::holding(edge.iter().map(|point| point[1])).filter(|height| height.high() < 8.0)
            {
                window[1] = window[1].union(height.padded(0.06));
            }
            if let Some(limit) =
                method.theory().and_then(ode::Theory::real_limit).filter(|_| !method.is_built_in())
            {
                window[0] = window[0].union(Interval::new(1.06 * limit.max(-FARTHEST), 1.0));
            }
            let opacity = if method.is_implicit() { 0.1 } else { 0.22 };
            plot.figure.add(Mark::new(Shape::Area, inside, colour).opacity(opacity));
            plot.figure.add(Style::of(method).line(edge).width(1.5));
            plot.name(
                Style { filled: true, ..Style::of(method).without_marker() },
                html!("{}", method.title()),
            );
            let step = typical_step(context, method)?;
            // The run looks at every step, so it may have met a mode that the samples missed.
            let is_unstable = context.methods.contains(&method)
                && context.run(method)?.warnings.iter().any(|warning| warning.kind == WarningKind::Unstable);
            let verdict = Verdict::of(method, step, spectrum);
            if is_unstable && verdict.as_ref().is_none_or(|verdict| verdict.standing != Standing::Outside) {
                is_all_told = false;
            } else {
                explain(context, method, step, spectrum.at, verdict);
            }
            warn_of_false_decay(context, method, step, spectrum);
            if steps.iter().all(|(known, _)| *known != step) {
                steps.push((step, colour));
            }
        }
        for &(step, colour) in &steps {
            let points: Vec<Point> =
                spectrum.eigenvalues.iter().map(|lambda| [step * lambda.re, step * lambda.im]).collect();
            for (axis, shown) in window.iter_mut().enumerate() {
                if !points.iter().all(|point| shown.contains(point[axis])) {
                    let held = Interval::holding(points.iter().flat_map(|point| [0.0, 1.12 * point[axis]]));
                    *shown = shown.union(held.unwrap_or(*shown));
                }
            }
            let style = Style::dot(if steps.len() > 1 { colour } else { Colour::Ink }, Marker::Disc);
            plot.figure.add(style.dots(points).size(4.0));
            if steps.len() > 1 {
                plot.name(style, html!("<var>h</var><var>λ</var> for <var>h</var> = {}", step));
            }
        }
        let fastest = stability::fastest(spectrum.eigenvalues.iter().copied());
        if let (&[(step, _)], Some(fastest)) = (&steps[..], fastest) {
            add_handle(context, &mut plot, step, fastest);
        }
        [plot.figure.x.shown, plot.figure.y.shown] = window;
        let places = steps.first().zip(fastest).map(|((step, _), lambda)| {
            html!(
                " For the fastest, hλ has the real part {} and the imaginary part {}.",
                step * lambda.re,
                step * lambda.im
            )
        });
        plot.description = html!(
            "The complex plane, shaded where each method is stable, with hλ marked for each eigenvalue.{}",
            places
        )
        .plain();
        context.explained.warnings.extend(is_all_told.then_some(WarningKind::Unstable));
        context.show(Panel::plot(html!("Stable for"), plot));
        Ok(())
    }
}

fn add_handle(context: &Context, plot: &mut Plot, step: f64, lambda: Complex) {
    let at = [step * lambda.re, step * lambda.im];
    plot.figure.add(Mark::label(at, "hλ", Side::Above, Colour::Ink).size(14.0));
    if lambda.norm_sqr() > 0.0 && context.methods.iter().all(|&method| !context.adapts(method)) {
        let rule = Rule::Along([lambda.re, lambda.im].map(|part| part / lambda.norm_sqr()));
        let bindings = vec![Binding { key: key::STEP.into(), origin: [0.0; 2], rule }];
        plot.handles.push(Handle { at, label: "hλ, which sets the step".into(), bindings });
    }
}

/// The lab's step or, for a method that adapts, the mean of those it took.
fn typical_step(context: &mut Context, method: Method) -> Shown<f64> {
    let solved = context.run(if context.methods.contains(&method) { method } else { Method::AUTO })?;
    let [from, to] = study::sample::reach(&solved);
    Ok(match context.adapts(method) {
        true => (to - from).abs() / solved.stats.steps.max(1) as f64,
        false => context.step().min(study::span_length(&context.model)),
    })
}

fn warn_of_false_decay(context: &mut Context, method: Method, step: f64, spectrum: &Spectrum) {
    let damped = stability::falsely_damped(method, step, spectrum);
    if let Some(lambda) = damped.filter(|_| !context.adapts(method)) {
        let text = html!(
            "{}: the mode with <var>h</var><var>λ</var> = {} should <b>grow</b>, but it lies inside the region, so the method makes it fade. Stable is not the same as right: shorten the step.",
            style::method(method),
            number::conjugates(lambda * step)
        );
        context.say(Tone::Warning, text);
    }
}

fn explain(context: &mut Context, method: Method, step: f64, at: Option<f64>, verdict: Option<Verdict>) {
    let Some(Verdict { lambda, decays, factor, standing, limit }) = verdict else {
        let text = html!("No mode of this model decays, so stability puts no limit on the step.");
        return context.say(Tone::Plain, text);
    };
    let name = style::method(method);
    let place = at.map(|t| html!(" near {} = {}", context.time_symbol(), t));
    let mean = context.adapts(method).then(|| html!("at its mean step {}, ", step));
    let opening =
        html!("{}: {}<var>h</var><var>λ</var> = {}{}", name, mean, number::conjugates(lambda * step), place);
    let should = if decays { "die away" } else { "keep its size" };
    let bound = match limit {
        Some(limit) if limit < 1e-4 * step => html!("No practical step is stable."),
        Some(limit) => html!("The limit is <var>h</var> = {}.", limit),
        None => html!("No step is too large for it."),
    };
    let shown = number::rounded(factor, if (factor - 1.0).abs() < 1e-3 { 8 } else { 4 });
    let is_held_back = context.adapts(method) && limit.is_some_and(|limit| step > NEAR_THE_LIMIT * limit);
    let (tone, words) = match standing {
        _ if is_held_back => {
            (Tone::Plain, html!("at the edge of the region: stability, not accuracy, is choosing the step."))
        }
        Standing::Outside => {
            let steps = libm::floor(study::span_length(&context.model) / step + 1e-9);
            let total = libm::pow(factor, steps);
            let total = (at.is_none() && steps > 1.0 && total.is_finite()).then(|| {
                html!(", and {} whole steps by {}", number::count(steps as u64), number::rounded(total, 2))
            });
            let effect = html!("each step multiplies its size by {}{}. {}", shown, total, bound);
            (Tone::Warning, html!("<b>outside</b> the region. This mode should {}, but {}", should, effect))
        }
        Standing::OnEdge => {
            let effect = html!("this mode should {}, and each step leaves its size as it is.", should);
            (Tone::Plain, html!("<b>on the edge</b> of the region: {}", effect))
        }
        Standing::Inside => {
            let effect = html!("each step multiplies the size of this mode by {} and it fades.", shown);
            (Tone::Good, html!("<b>inside</b> the region, so {} {}", effect, bound))
        }
    };
    context.say(tone, html!("{} is {}", opening, words));
    context.measure_for("growth", method, factor);
    context.measure_for("limit", method, limit.unwrap_or(f64::INFINITY));
}
