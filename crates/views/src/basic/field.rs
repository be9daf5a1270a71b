//! The direction field of one equation, with the solutions through the student's points.

use super::{family, isocline};
use crate::common::scalar::{self, Solution};
use crate::common::{time_plot, window};
use lab::{
    Context, Gesture, Html, Panel, Plot, Shown, Style, Tone, View, curve, horizon, html, number, style,
};
use lang::{OutcomeKind, WarningKind};
use ode::Method;
use plot::{Colour, Dash, Interval, Mark, Marker, Motion, Point, Shape};
use serde::{Deserialize, Serialize};

const MOST_FLOWING: usize = 40;
/// Equal axes would make a window that is any longer than this a strip.
const MOST_ASPECT: f64 = 3.0;
const FORMULA_SAMPLES: u32 = 300;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Field {
    pub y: Option<Interval>,
    /// Shows an isocline, with a slider for its slope. Default: a tick box offers one.
    pub isocline: Option<bool>,
    /// Leaves out the solution from the model's initial value.
    pub bare: bool,
    /// How many solutions set out from the start of the span, evenly spaced. They ride on the lab's clock.
    pub flow: usize,
    /// A solution as a formula in time, drawn only if it satisfies the equation.
    pub solution: Option<String>,
    /// More of them, drawn faintly.
    pub family: Vec<String>,
    /// Clicks add nothing: for a field in which a point does not fix a solution.
    pub inert: bool,
}

impl View for Field {
    fn needs_start(&self) -> bool {
        false
    }

    fn show(&self, context: &mut Context) -> Shown {
        scalar::needs_one_equation(context)?;
        let window = scalar::window(context, self.y)?;
        let mut plot = scalar::field(context, window);
        if context.spec.is_workbench() {
            plot.figure.equal = window::is_equal(context, "field", is_geometric(context, window));
            plot.figure.widest = Some(window.map(Interval::width));
        }
        if self.isocline.unwrap_or_else(|| context.dials.toggle("isocline", html!("Show an isocline"), false))
        {
            isocline::add(context, &mut plot, window)?;
        }
        self.add_formulas(context, &mut plot, window[0])?;
        let mut riders = Vec::new();
        let count = self.flow.min(MOST_FLOWING);
        for index in 0..count {
            let start = [context.model.span().0, window[1].at((index as f64 + 0.5) / count as f64)];
            let solution = Solution::through(context, start)?;
            let line = Mark::line(solution.points.clone(), Colour::Blue).width(1.25).opacity(0.6);
            let times = line.points.iter().map(|at| at[0]).collect();
            let trail = Motion::Trail { times, memory: f64::INFINITY };
            plot.figure.add(if context.display.clock.is_some() { line.motion(trail) } else { line });
            riders.push(solution);
        }
        if !context.model.has_start() {
            family::add(context, &mut plot, window)?;
        } else if !self.bare {
            add_own(context, &mut plot)?;
        }
        if !self.inert {
            riders.extend(scalar::add_clicked(context, &mut plot)?);
            plot.gesture = Some(Gesture::Click);
        }
        if let Some(times) = context.display.clock.as_ref().map(|clock| clock.times.clone()) {
            time_plot::add_cursor(context, &mut plot);
            let frames = times.iter().flat_map(|&t| riders.iter().map(move |rider| [t, rider.at(t)]));
            let dots = Mark::dots(frames.collect(), Marker::Disc, Colour::Blue).size(4.0);
            plot.figure.add(dots.motion(Motion::Frames(times)));
        }
        context.show(Panel::plot(Html::default(), plot).sized(12, 400));
        Ok(())
    }
}

impl Field {
    fn add_formulas(&self, context: &mut Context, plot: &mut Plot, span: Interval) -> Shown {
        let (mut drawn, style) = (0, Style::stroke(Colour::Green, Dash::Solid));
        for (index, text) in self.family.iter().chain(&self.solution).enumerate() {
            context.study.tick(0.0)?;
            let Some(points) = checked_graph(context, text, span) else {
                let text = "A formula that does not solve this equation has been left out of the picture.";
                context.say(Tone::Plain, html!("{}", text));
                continue;
            };
            if index < self.family.len() {
                plot.figure.add(style.line(points).width(1.25).opacity(0.5));
            } else {
                plot.figure.add(style.line(points).width(3.0));
            }
            drawn += 1;
        }
        if drawn > 0 {
            plot.name(style, html!("exact solution{}", (drawn > 1).then_some("s")));
            plot.description += &format!(" It shows {}.", number::counted(drawn, "exact solution"));
        }
        context.measure("formulas", drawn as f64);
        Ok(())
    }
}

/// Whether the picture is of curves in a plane, as for y′ = −x/y, rather than of a quantity in time.
fn is_geometric(context: &Context, [across, up]: [Interval; 2]) -> bool {
    let (model, aspect) = (&context.model, across.width() / up.width());
    model.independent() == "x" && !model.has_start() && (1.0 / MOST_ASPECT..=MOST_ASPECT).contains(&aspect)
}

/// The graph of a formula, if its derivative agrees with the field wherever both have values.
fn checked_graph(context: &Context, text: &str, span: Interval) -> Option<Vec<Point>> {
    let formula = context.model.formula(text).ok()?;
    let points = curve::graph(span.grid(FORMULA_SAMPLES), |t| formula.value(t, &[f64::NAN]));
    study::scalar::is_solution(&context.model, &formula, &points).then_some(points)
}

/// The solution from the model's initial value, by each of the lab's methods.
fn add_own(context: &mut Context, plot: &mut Plot) -> Shown {
    let unknown = context.one_quantity(&None)?;
    let start = study::scalar::start(&context.model);
    let methods = context.methods.clone();
    let is_plain = methods.len() == 1 && context.adapts(methods[0]);
    let truth = if is_plain { None } else { Some(Solution::through(context, start)?) };
    // Where there are many solutions, an accurate run has no better claim than any other.
    let truth =
        truth.filter(|truth| truth.solved.warnings.iter().all(|it| it.kind != WarningKind::NotUnique));
    if let Some(truth) = &truth {
        truth.draw(plot, Style::EXACT.line(Vec::new()).width(4.0).opacity(0.45));
        plot.name(Style::EXACT, html!("true solution"));
    }
    for method in methods {
        let (solved, is_smooth) = (context.run(method)?, context.adapts(method));
        let points = curve::against_time(context, &solved, &unknown, is_smooth)?;
        let style = if is_plain { Style::stroke(Colour::Ink, Dash::Solid) } else { Style::of(method) };
        let is_marked = !is_smooth && solved.len() <= time_plot::MOST_MARKERS;
        plot.figure.add(horizon::graph(style, &solved, points.clone()));
        if is_marked {
            plot.figure.add(style.dots(points.clone()).size(3.0));
        }
        let words = match is_plain {
            true => html!("solution through {}", scalar::place(start)),
            false => html!("{}", method.title()),
        };
        plot.name(if is_marked { style } else { style.without_marker() }, words);
        let Some(&end) = points.last().filter(|_| solved.outcome.kind.is_success()) else { continue };
        context.measure_for(&unknown.name, method, end[1]);
        let course = html!(" One solution runs from {} to {}.", scalar::place(start), scalar::place(end));
        plot.description += &course.plain();
        if !is_plain {
            judge(context, method, end, truth.as_ref())?;
        }
    }
    if let Some(truth) = truth.filter(|truth| truth.solved.outcome.kind == OutcomeKind::BlowUp) {
        mark_blow_up(context, plot, truth.solved.outcome.t);
    }
    plot.figure.add(Mark::dots(vec![start], Marker::Ring, Colour::Ink).size(4.0));
    Ok(())
}

/// Says where a method ends, and whether there is a solution there for it to approximate.
fn judge(context: &mut Context, method: Method, [t, y]: Point, truth: Option<&Solution>) -> Shown {
    let (by, name, value) = (style::method(method), scalar::unknown_symbol(context), number::rounded(y, 5));
    let claim = html!(r#"{} gives <span class="number">{}({}) = <b>{}</b></span>"#, by, name, t, value);
    let (tone, verdict) = match truth.map(|truth| (truth, &truth.solved.outcome)) {
        Some((truth, _)) if truth.at(t).is_finite() => true_value(context, truth, [t, y])?,
        Some((_, outcome)) if outcome.kind == OutcomeKind::BlowUp => {
            let symbol = context.time_symbol();
            let text = html!(", which means nothing: the solution blows up at {} = {}.", symbol, outcome.t);
            (Tone::Warning, text)
        }
        Some((_, outcome)) => {
            (Tone::Warning, html!(", but an accurate run does not get so far. {}", outcome.message))
        }
        None => (Tone::Plain, html!(".")),
    };
    context.say(tone, html!("{}{}", claim, verdict));
    Ok(())
}

/// From the exact solution, or else to as many digits as two tight runs share.
fn true_value(context: &mut Context, drawn: &Solution, [t, y]: Point) -> Shown<(Tone, Html)> {
    let seen = drawn.at(t);
    let height = curve::extent(&drawn.points, 1).unwrap_or_default().width();
    let [value, other] = study::scalar::tight_values(&mut context.study, t, &[y, seen, drawn.start[1]])?;
    let digits = if value == other { 16.0 } else { libm::log10(value.abs() / (value - other).abs()) };
    let is_visibly_off = (seen - value).abs() > 0.01 * height;
    let doubt =
        is_visibly_off.then_some(" This equation magnifies errors so much that the grey curve is wrong too.");
    let finding = if digits >= 2.0 {
        html!("; the true value is {}.", number::rounded(value, (digits as usize).min(5)))
    } else if value.abs().max(other.abs()) < 1e-8 * height && !is_visibly_off {
        html!("; the true value is too near 0 for its digits to be found.")
    } else {
        let text = html!(
            ". Tight runs do not agree there, so the true value is not known, and the grey curve may be wrong too."
        );
        return Ok((Tone::Warning, text));
    };
    Ok((if is_visibly_off { Tone::Warning } else { Tone::Plain }, html!("{}{}", finding, doubt)))
}

fn mark_blow_up(context: &mut Context, plot: &mut Plot, t: f64) {
    let (span, values) = (plot.figure.x.shown, plot.figure.y.shown);
    let edge = if t > context.model.initial_time() { span.high() } else { span.low() };
    let corners = vec![[t, values.low()], [edge, values.low()], [edge, values.high()], [t, values.high()]];
    plot.figure.marks.insert(0, Mark::new(Shape::Area, corners, Colour::Muted).opacity(0.12));
    plot.figure.add(Mark::new(Shape::Verticals, vec![[t, 0.0]], Colour::Ink).dash(Dash::Dashed));
    plot.name(Style { colour: Colour::Muted, filled: true, ..Style::default() }, html!("past its end"));
    context.measure("blow_up", t);
}
