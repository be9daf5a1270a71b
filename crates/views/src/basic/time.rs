//! Quantities against time, by one method or several.

use crate::common::time_plot::{MOST_MARKERS, add_cursor, add_truth, frame, time_axis, widen};
use crate::common::{axes, pins, samples, truth, window};
use lab::{
    AXIS, Context, Html, Panel, Plot, Shown, Style, Symbolic, Tone, View, curve, describe, horizon, html,
    number, style,
};
use lang::Solved;
use ode::Method;
use plot::{Axis, Colour, Figure, Interval, Mark, Marker, Motion, Point};
use serde::{Deserialize, Serialize};
use study::accuracy::Truth;
use study::boundary::is_shown_first;
use study::sweep::Input;
use study::{Quantity, sample};

const MOST_CURVES: usize = 12;
const TAGS: usize = 12;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Time {
    /// Expressions to plot. Default: the unknowns.
    pub show: Vec<String>,
    /// Words for each in the legend.
    pub labels: Vec<String>,
    pub colours: Vec<Colour>,
    /// The label of the vertical axis.
    pub axis: Option<String>,
    /// Shows only the method at this place in the lab's list, from 1.
    pub only: Option<usize>,
    /// Draws the true solution behind. Default: when the model gives it.
    pub exact: Option<bool>,
    pub y: Option<Interval>,
    pub log: bool,
    /// Marks the steps even of an adaptive method.
    pub steps: bool,
    /// Says in a sentence where each method ends.
    pub report: bool,
    /// Other initial values of the first quantity, whose solutions are drawn faintly.
    pub starts: Vec<f64>,
    /// The student ticks the quantities, and makes either axis logarithmic.
    pub choose: bool,
}

impl View for Time {
    fn needs_start(&self) -> bool {
        false
    }

    fn takes_boundary(&self) -> bool {
        true
    }

    fn show(&self, context: &mut Context) -> Shown {
        let mut quantities = match self.choose {
            true => axes::ticked_quantities(context, MOST_CURVES)?,
            false => context.quantities(&self.show, MOST_CURVES)?,
        };
        if !self.choose && self.show.is_empty() {
            quantities.retain(|one| one.unknown.is_none_or(|entry| is_shown_first(&context.model, entry)));
        }
        let time = context.time_symbol();
        let mut is_log = |name: &str, words: Html, default: bool| match self.choose {
            true => context.dials.toggle(&format!("{AXIS}log-{name}"), html!("log {}", words), default),
            false => default,
        };
        let (log_time, log) = (is_log("time", time, false), is_log("value", html!("values"), self.log));
        context.focus = context.window().map(|[times, _]| times).filter(|_| !log_time);
        let methods = match self.only {
            Some(place) => context.methods.iter().copied().skip(place.saturating_sub(1)).take(1).collect(),
            None => context.methods.clone(),
        };
        if methods.is_empty() {
            return Ok(());
        }
        let label = self.axis.clone().unwrap_or(match &quantities[..] {
            [one] => one.caption(),
            _ => String::new(),
        });
        let mut plot = Plot::new(Figure::new(time_axis(context), Axis::linear(&label, Interval::default())));
        let (mut true_extent, mut run_extent, mut described) = (None, None, Vec::new());
        let samples = samples::runs(context)?;
        let is_posed = study::is_posed(&context.model);
        let own = (is_posed && self.choose).then(|| context.run(methods[0])).transpose()?;
        let runaway =
            own.as_deref().into_iter().chain(&*samples).find_map(|run| window::out_of_sight(context, run));
        let is_free = !log && !log_time && context.window().is_none();
        let runaway =
            runaway.filter(|_| is_free && !context.dials.toggle("whole-run", html!("Whole run"), false));
        let held = |points: &[Point], solved: &Solved| {
            let tame = points.iter().filter(|at| runaway.is_none_or(|runaway| runaway.tame.contains(at[0])));
            curve::calm_extent(&tame.copied().collect::<Vec<_>>(), solved)
        };
        if let Some(runaway) = runaway {
            plot.figure.x.shown = plot.figure.x.shown.within(runaway.tame);
            context.focus = Some(plot.figure.x.shown);
            let size = number::rounded(runaway.size, 2);
            let whose = if is_posed { "The solution" } else { "A sample" };
            context
                .say(Tone::Plain, html!("{} reaches {}, so the plot shows only its beginning.", whose, size));
        }
        for (index, quantity) in quantities.iter().enumerate() {
            if !is_posed {
                let mut curves = Vec::new();
                for solved in samples.iter() {
                    let points = curve::against_time(context, solved, quantity, true)?;
                    widen(&mut run_extent, held(&points, solved));
                    curves.push(points);
                }
                let style = if quantities.len() == 1 { samples::STYLE } else { self.own_style(index) }
                    .without_marker();
                plot.figure.add(Mark {
                    colour: style.colour,
                    dash: style.dash.unwrap_or_default(),
                    ..samples::line(&curves)
                });
                plot.name(style, html!("samples of {}", quantity.symbol()));
                described.push(html!("{} sample solutions for {}.", curves.len(), quantity.symbol()));
                continue;
            }
            let truth = match self.exact {
                Some(true) => Some(truth::of(context, quantity)?),
                Some(false) => None,
                None => Truth::exact(&context.model, quantity),
            };
            if let Some(truth) = &truth {
                widen(&mut true_extent, add_truth(context, &mut plot, truth)?.filter(|_| runaway.is_none()));
            }
            for &method in &methods {
                let solved = context.run(method)?;
                let by_method = methods.len() > 1 || (quantities.len() == 1 && self.colours.is_empty());
                let style = if by_method { Style::of(method) } else { self.own_style(index) };
                let (style, points) = self.add_run(context, &mut plot, (method, &solved), quantity, style)?;
                widen(&mut run_extent, held(&points, &solved));
                if described.len() < describe::MOST_CURVES {
                    let by = (methods.len() > 1).then(|| html!("By {}, ", method.title()));
                    described.push(html!("{}{}", by, describe::quantity(&quantity.name, &points, &solved)));
                }
                if methods.len() == 1 && quantities.len() > 1 {
                    let words =
                        self.labels.get(index).filter(|_| self.show.get(index) == Some(&quantity.name));
                    plot.name(style, words.map_or(quantity.symbol(), |words| html!("{}", words)));
                } else if index == 0
                    && self.only.is_none()
                    && (methods.len() > 1 || !context.adapts(method))
                    && !context.model.is_discrete()
                {
                    plot.name(style, html!("{}", method.title()));
                }
                if self.report && context.model.has_start() {
                    report(context, (method, &solved), quantity, truth.as_ref());
                }
            }
        }
        if let Some(first) = quantities.first() {
            self.add_family(context, &mut plot, first, methods[0])?;
        }
        pins::add(context, &mut plot, &quantities);
        // A declared window gives way when a typed value has put every curve outside it.
        let is_seen = |window: &Interval| {
            run_extent.is_none_or(|runs| runs.low() <= window.high() && window.low() <= runs.high())
        };
        let drawn = || plot.figure.marks.iter().flat_map(|mark| &mark.points);
        let typed: Option<Vec<Interval>> =
            quantities.iter().map(|quantity| window::typed(context, quantity)).collect();
        let typed = typed
            .and_then(|all| all.into_iter().reduce(Interval::union))
            .filter(|all| !log || all.low() > 0.0);
        plot.figure.y = match typed.or(self.y.filter(|window| context.is_as_declared() && is_seen(window))) {
            Some(window) if log => Axis::log(label, [window.low(), window.high()]),
            Some(window) => Axis::linear(label, window),
            None if log => Axis::log(label, drawn().map(|point| point[1])),
            None => Axis::linear(label, frame(true_extent, run_extent)),
        };
        if log_time {
            plot.figure.x = Axis::log(plot.figure.x.label.clone(), drawn().map(|point| point[0]));
        }
        if self.choose && log && run_extent.is_some_and(|values| values.low() < 0.0) {
            let text =
                html!("A logarithmic axis has no place for values of zero or less, so those are left out.");
            context.say(Tone::Warning, text);
        }
        let unknowns = context.model.unknowns().len();
        if context.model.has_start() && self.show.is_empty() && unknowns > MOST_CURVES {
            let text = html!("The plot shows the first {} of {} unknowns.", MOST_CURVES, unknowns);
            context.say(Tone::Plain, text);
        }
        add_cursor(context, &mut plot);
        let curves = quantities.len() * methods.len();
        described.extend((curves > described.len()).then(|| html!("There are {} curves in all.", curves)));
        let by = (methods.len() > 1).then(|| html!("By {}: ", methods[0].title()));
        if is_posed {
            described.push(html!("{}{}", by, describe::run(&*context.run(methods[0])?)));
        }
        plot.description = Html::join(described, " ").plain();
        let title = self.only.map(|_| style::method(methods[0])).unwrap_or_default();
        context.show(Panel::plot(title, plot));
        Ok(())
    }
}

impl Time {
    fn add_family(&self, context: &mut Context, plot: &mut Plot, first: &Quantity, method: Method) -> Shown {
        let is_wanted = !self.starts.is_empty() && context.is_as_declared();
        let Some(unknown) = first.unknown.filter(|_| is_wanted) else { return Ok(()) };
        let (settings, mut points) = (context.settings(method), Vec::new());
        let input = Input::Start(unknown);
        let mut runs = input.runs(&context.model, &self.starts, &settings);
        for _ in &self.starts {
            let Ok(solved) = runs.next(&mut context.study)? else { continue };
            points.extend(curve::against_time(context, &solved, first, context.adapts(method))?);
            points.push(plot::GAP);
        }
        plot.figure.marks.insert(0, Style::EXACT.line(points).width(1.0).opacity(0.5));
        plot.name(Style::EXACT, html!("other starts"));
        Ok(())
    }

    fn own_style(&self, index: usize) -> Style {
        let style = Style::nth(index);
        Style { colour: self.colours.get(index).copied().unwrap_or(style.colour), ..style }
    }

    /// Returns the style as it was drawn, for the legend, and the points.
    fn add_run(
        &self,
        context: &mut Context,
        plot: &mut Plot,
        (method, solved): (Method, &Solved),
        quantity: &Quantity,
        style: Style,
    ) -> Shown<(Style, Vec<Point>)> {
        let is_smooth = context.adapts(method);
        let points = curve::against_time(context, solved, quantity, is_smooth)?;
        let is_marked = solved.len() <= if self.steps { 10 * MOST_MARKERS } else { MOST_MARKERS }
            && (self.steps || !is_smooth);
        let least =
            1e-4 * points.iter().fold(0.0, |largest: f64, point| largest.max(point[1].abs())).min(1.0);
        let turns = points.windows(3).filter(|p| (p[1][1] - p[0][1]) * (p[2][1] - p[1][1]) < -least * least);
        let line = horizon::graph(style, solved, points.clone());
        // A broad line would fill a dense zigzag in.
        let line = if turns.count() > 100 { line.width(1.0).dash(plot::Dash::Solid) } else { line };
        if context.display.clock.is_some() {
            let times = points.iter().map(|point| point[0]).collect();
            plot.figure.add(line.clone().motion(Motion::Trail { times, memory: f64::INFINITY }));
            plot.figure.add(line.width(1.0).dash(plot::Dash::Solid).opacity(0.5));
        } else {
            plot.figure.add(line);
        }
        let has_twin =
            context.methods.iter().any(|&other| other != method && Style::of(other).dash == style.dash);
        let is_tagged = has_twin && self.only.is_none() && style.marker.is_some();
        if is_marked || is_tagged {
            // A few markers tell apart two methods that would otherwise differ only in colour.
            let rows = (0..solved.len()).step_by(if is_marked { 1 } else { solved.len() / TAGS + 1 });
            let mesh = rows.map(|row| [solved.time(row), sample::value(solved, quantity, row)]);
            plot.figure.add(style.dots(mesh.collect()).size(3.0));
        }
        if let Some(times) = context.display.clock.as_ref().map(|clock| clock.times.clone()) {
            let values = sample::values_at(&mut context.study, solved, quantity, &times)?;
            let now = times.iter().zip(values).map(|(&t, value)| [t, value]).collect();
            plot.figure
                .add(Mark::dots(now, Marker::Disc, style.colour).size(4.5).motion(Motion::Frames(times)));
        }
        Ok((if is_marked || is_tagged { style } else { style.without_marker() }, points))
    }
}

fn report(
    context: &mut Context,
    (method, solved): (Method, &Solved),
    quantity: &Quantity,
    truth: Option<&Truth>,
) {
    let Some(last) = solved.len().checked_sub(1).filter(|_| solved.outcome.kind.is_success()) else { return };
    let (t, value) = (solved.time(last), sample::value(solved, quantity, last));
    let against: Option<Html> =
        truth.map(|truth| html!("; the {} value is {}", truth::name(truth), number::rounded(truth.at(t), 5)));
    let steps = number::counted(solved.stats.steps, "step");
    let place = match context.model.is_discrete() {
        true => html!("{}<sub>{}</sub>", quantity.symbol(), t),
        false => html!("{} gives {}({})", style::method(method), quantity.symbol(), t),
    };
    let text = html!("After {} {} = <b>{}</b>{}.", steps, place, number::rounded(value, 5), against);
    context.say(Tone::Plain, text);
    context.measure_for(&quantity.name, method, value);
}
