//! Every step that an adaptive method tries: where it lands, how long it is, and its error estimate.

use super::{needs, step_control};
use crate::common::{time_plot, truth};
use lab::{Context, Html, Kind, Panel, Plot, Shown, Stop, Style, Symbolic, Tone, View, html, number, style};
use lang::Solved;
use ode::Method;
use plot::{Axis, Colour, Dash, Figure, GAP, Interval, Mark, Marker, Point, Shape};
use serde::{Deserialize, Serialize};
use study::accuracy::Truth;
use study::steps::{Attempt, Part, control};
use study::{Quantity, sample};

/// With more steps than this, their dots would run together.
const MOST_DOTS: usize = 400;
/// The axis of estimates stays within these, so that those near 1 can be told apart.
const RATIOS: [f64; 2] = [1e-3, 1e8];
const REJECTED: Style = Style::dot(Colour::Vermilion, Marker::Cross);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Attempts {
    /// The unknown to follow. Default: the first.
    pub show: Option<String>,
    pub solution: bool,
    /// Plot each error estimate over the tolerance.
    pub estimates: bool,
    /// Reveal the attempts one at a time, each with its arithmetic. It opens on the first that is rejected.
    pub working: bool,
}

impl Default for Attempts {
    fn default() -> Self {
        Self { show: None, solution: true, estimates: true, working: false }
    }
}

/// The attempts of a run, of which the first `shown` are drawn.
struct Record<'a> {
    method: Method,
    all: &'a [Attempt],
    shown: usize,
    marks_latest: bool,
}

impl View for Attempts {
    fn show(&self, context: &mut Context) -> Shown {
        let (quantity, unknown) = needs::unknown(context, &self.show)?;
        let Some(method) = context.methods.iter().copied().find(|&method| context.adapts(method)) else {
            return Err(Stop::Unsuited(html!(
                "This run takes equal steps and rejects none. Choose a method that adapts, such as {}.",
                style::method(Method::RKF45)
            )));
        };
        context.run(method)?;
        // The attempts are those of the run as it was asked for, which a check may have replaced with a tighter one.
        let solved = context.study.run(context.settings(method))?;
        let trace = needs::trace(context, method, unknown, Part::Attempts)?;
        let all = &trace.attempts[..];
        if all.is_empty() {
            return Err(Stop::Unsuited(html!("The method could not try its first step.")));
        }
        let shown = if self.working { offer_stepper(context, all) + 1 } else { all.len() };
        let record = Record { method, all, shown, marks_latest: self.working };

        let (width, first) = (if self.working { 7 } else { 12 }, context.display.panels.len());
        let mut truth = None;
        if self.solution {
            let truth = truth.insert(truth::of(context, &quantity)?);
            let plot = record.solution(context, &quantity, truth)?;
            context.show(Panel::plot(Html::default(), plot).sized(width, 220));
        }
        context.show(Panel::plot(Html::default(), record.lengths(context)).sized(width, 180));
        if self.estimates {
            context.show(Panel::plot(Html::default(), record.estimates(context)).sized(width, 180));
        }
        if let lab::Content::Plot(plot) = &mut context.display.panels[first].content {
            plot.name(record.accepted(), html!("accepted"));
            plot.name(REJECTED, html!("rejected"));
        }
        if self.working {
            let text = step_control::arithmetic(context, &quantity, all, shown - 1);
            let title = html!("The arithmetic of {}", style::method(all[shown - 1].method));
            context.show(Panel { tall: true, ..Panel::text(title, text).sized(5, 440) });
            context.display.panels[first + 1..].rotate_right(1);
        } else {
            record.report(context, &solved, truth.as_ref());
        }
        if trace.is_cut {
            let most = number::count(all.len() as u64);
            context.say(Tone::Warning, html!("Only the first {} attempts are shown.", most));
        }
        Ok(())
    }
}

/// Gives the index of the chosen attempt.
fn offer_stepper(context: &mut Context, all: &[Attempt]) -> usize {
    let opening = all.iter().position(|tried| !tried.accepted).unwrap_or(0);
    let index = (context.dials.value("attempt", opening as f64) as usize).min(all.len() - 1);
    let label = html!("attempt {} of {}", index + 1, all.len());
    context.dials.offer("attempt", label, index as f64, Kind::Stepper { count: all.len() });
    index
}

impl Record<'_> {
    fn accepted(&self) -> Style {
        Style::dot(Style::of(self.method).colour, Marker::Disc)
    }

    fn those(&self, accepted: bool) -> impl Iterator<Item = &Attempt> {
        self.all[..self.shown].iter().filter(move |tried| tried.accepted == accepted)
    }

    /// A dot or a cross for each attempt, and a ring round the one whose arithmetic is shown.
    fn add_markers(&self, context: &Context, plot: &mut Plot, place: fn(&Attempt) -> Point) {
        let size = if self.all.len() <= MOST_DOTS / 4 { 3.0 } else { 1.5 };
        if self.marks_latest {
            let latest = vec![place(&self.all[self.shown - 1])];
            plot.figure.add(Mark::dots(latest, Marker::Ring, Colour::Ink).size(8.0).width(1.25));
        }
        plot.figure.add(self.accepted().dots(self.those(true).map(place).collect()).size(size));
        plot.figure.add(REJECTED.dots(self.those(false).map(place).collect()).size(3.5));
        time_plot::add_cursor(context, plot);
    }

    fn solution(&self, context: &mut Context, quantity: &Quantity, truth: &Truth) -> Shown<Plot> {
        let mut plot = time_plot::empty(context, quantity.caption());
        let true_extent = time_plot::add_truth(context, &mut plot, truth)?;
        let reached = Interval::holding(self.all.iter().map(|tried| tried.to[1]));
        plot.figure.y.shown = time_plot::frame(true_extent, reached);
        for (accepted, colour, dash) in
            [(false, REJECTED.colour, Dash::Dashed), (true, self.accepted().colour, Dash::Solid)]
        {
            let chords = self.those(accepted).flat_map(|tried| [tried.from, tried.to, GAP]);
            plot.figure.add(Mark::line(chords.collect(), colour).width(1.25).dash(dash));
        }
        self.add_markers(context, &mut plot, |tried| tried.to);
        let [kept, lost] = [true, false].map(|accepted| self.those(accepted).count());
        plot.description = format!("The solution, with {kept} accepted steps and {lost} rejected ones.");
        Ok(plot)
    }

    fn lengths(&self, context: &Context) -> Plot {
        // Whole decades, so that the axis has at least two ticks and seldom moves.
        let decades = |h: f64| [libm::floor, libm::ceil].map(|round| libm::pow(10.0, round(libm::log10(h))));
        let y = Axis::log("step h", self.all.iter().flat_map(|tried| decades(tried.h.abs())));
        let mut plot = Plot::new(Figure::new(time_plot::time_axis(context), y));
        let (mut stairs, mut direction) = (Vec::new(), 0.0);
        for tried in self.those(true) {
            // A run that starts inside its span goes back to do the other part.
            stairs.extend((std::mem::replace(&mut direction, tried.h) * tried.h < 0.0).then_some(GAP));
            stairs.extend([[tried.from[0], tried.h.abs()], [tried.to[0], tried.h.abs()]]);
        }
        plot.figure.add(Mark::line(stairs, self.accepted().colour).width(1.25));
        self.add_markers(context, &mut plot, |tried| [tried.from[0], tried.h.abs()]);
        if let Some([shortest, longest]) = control::extremes(&self.all[..self.shown]) {
            plot.description = html!(
                "The length of each step: {} at {}, and {} at {}.",
                shortest.h.abs(),
                shortest.from[0],
                longest.h.abs(),
                longest.from[0]
            )
            .plain();
        }
        plot
    }

    fn estimates(&self, context: &Context) -> Plot {
        let place = |tried: &Attempt| [tried.from[0], tried.error_ratio];
        let ratios = self.all.iter().map(|tried| tried.error_ratio.clamp(RATIOS[0], RATIOS[1]));
        let y = Axis::log("estimate ÷ allowed", ratios.chain([0.1, 10.0]));
        let mut plot = Plot::new(Figure::new(time_plot::time_axis(context), y));
        plot.figure.add(Mark::new(Shape::Horizontals, vec![[0.0, 1.0]], Colour::Ink).dash(Dash::Dashed));
        plot.name(Style::stroke(Colour::Ink, Dash::Dashed), html!("the most that is allowed"));
        self.add_markers(context, &mut plot, place);
        let above = self.all[..self.shown].iter().filter(|tried| tried.error_ratio > 1.0).count();
        plot.description = format!("Each error estimate over what is allowed. {above} are above 1.");
        plot
    }

    fn report(&self, context: &mut Context, solved: &Solved, truth: Option<&Truth>) {
        let stats = solved.stats;
        context.measure("rejected", stats.rejected as f64);
        let mut text = html!(
            "{} accepts {} and rejects {}, for {}.",
            style::method(self.method),
            number::counted(stats.steps, "step"),
            number::count(stats.rejected),
            number::counted(stats.evaluations, "evaluation")
        );
        let is_whole = self.those(true).count() as u64 == stats.steps && solved.outcome.kind.is_success();
        if let Some(extremes) = control::extremes(&self.all[..self.shown]).filter(|_| is_whole) {
            let [shortest, longest] = extremes.map(|tried| tried.h.abs());
            context.measure("shortest", shortest);
            context.measure("longest", longest);
            let [shortest, longest] = [shortest, longest].map(|h| number::rounded(h, 2));
            text.push(html!(" The steps that it chooses run from {} to {}.", shortest, longest));
        }
        // A step that an event cuts short does not end where it was tried.
        if let Some(truth) = truth.filter(|_| is_whole && !context.model.has_events()) {
            let [from, to] = sample::reach(solved);
            let ends = self.those(true).map(|tried| tried.to).filter(|[t, _]| (t - from) * (t - to) <= 0.0);
            let (mut error, mut floor) = (0.0_f64, 0.0_f64);
            for [t, value] in ends {
                (error, floor) = (error.max((value - truth.at(t)).abs()), floor.max(truth.floor(value)));
            }
            context.measure("error", error);
            let error = if error > floor { number::rounded(error, 2) } else { html!("too small to measure") };
            text.push(html!(" Its largest global error is <b>{}</b>.", error));
        }
        context.say(Tone::Plain, text);
    }
}
