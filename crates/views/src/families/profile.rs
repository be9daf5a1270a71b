//! A family against its index, at the clock's time. Its initial values can be drawn.

use super::{Subject, chosen, drawn_start};
use crate::common::pencil;
use lab::{Context, Panel, Plot, Shown, State, StrokeWriter, Style, Tone, View, horizon, html};
use plot::{Axis, Colour, Dash, Figure, GAP, Interval, Mark, Marker, Motion, Point};
use serde::{Deserialize, Serialize};
use study::profile::Lineup;
use study::sample;

const START: Style = Style::stroke(Colour::Muted, Dash::Dashed);
/// With more members than this, dots would only thicken the line.
const MOST_DOTS: usize = 45;
/// A longer family is cut into this many groups, and each is drawn by its least and greatest member.
const GROUPS: usize = 200;
/// In all the frames together.
const MOST_POINTS: usize = 80_000;
/// With no clock, the run is cut into so many equal parts.
const STILLS: u32 = 8;
/// With no clock, the window is fitted to so many times, among which are the stills'.
const LOOKS: u32 = 15 * STILLS;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Profile {
    /// The family, such as `u` or `u'`. Default: the model's first. The student can choose another.
    pub of: String,
    /// Shows the method at this place in the lab's list, from 1, and names it. Default: the first.
    pub only: Option<usize>,
    /// The window, for as long as it holds the initial values.
    pub y: Option<Interval>,
    /// A stroke on the plot becomes the initial values. On a workbench, a tick box decides.
    pub draw: bool,
}

impl View for Profile {
    fn takes_strokes(&self) -> bool {
        true
    }

    fn follows_clock(&self) -> bool {
        true
    }

    fn stroke_writer(&self, state: &State) -> Option<StrokeWriter<'_>> {
        let model = study::compiled(&state.text).ok()?;
        let all = Lineup::all(&model);
        let title = all.get(chosen(&all, state, &self.of))?.title();
        Some(Box::new(move |text, _, stroke, [_, up]| drawn_start::write(text, &title, stroke, up.width())))
    }

    fn draws_start(&self) -> bool {
        true
    }

    fn show(&self, context: &mut Context) -> Shown {
        let subject = Subject::of(context, &self.of, self.only, context.window().map(|[across, _]| across))?;
        let ([from, to], start) = (sample::reach(&subject.solved), context.model.initial_time());
        let opening = thinned(subject.points(&subject.at(start)));
        let times: Vec<f64> = match &context.display.clock {
            Some(clock) => {
                let stride = (clock.times.len() * opening.len()).div_ceil(MOST_POINTS).max(1);
                clock.times[..clock.times.len() - 1].iter().copied().step_by(stride).chain([to]).collect()
            }
            None => (0..LOOKS)
                .map(|part| from + (to - from) * f64::from(part) / f64::from(LOOKS))
                .chain([to])
                .collect(),
        };
        let shapes = subject.over(context, &times)?;
        let range = subject.range(context, self.y, &times, &shapes)?;
        let is_drawn_on = self.is_drawn_on(context, &subject.lineup);
        let margin = if is_drawn_on && Some(range) != self.y { 0.2 } else { 0.06 };
        let up = Axis::linear(subject.label(&context.model), range.padded(margin));
        let mut plot = Plot::new(Figure::new(subject.index_axis(&context.model, 0.0), up));
        plot.figure.x.shown = plot.figure.x.shown.padded(0.02);
        plot.figure.add(START.line(opening).width(1.5));
        let time = context.time_symbol();
        plot.name(START, html!("{} = {}", time, start));

        let colour = if subject.is_smooth { Colour::Blue } else { Style::of(subject.method).colour };
        let style = Style::stroke(colour, Dash::Solid);
        let frames: Vec<Vec<Point>> = shapes.iter().map(|shape| thinned(subject.points(shape))).collect();
        if context.display.clock.is_some() {
            add_moving(&mut plot, &subject, style, &times, &frames);
            plot.name(style, html!("{}", if subject.is_smooth { "now" } else { "the nearest step" }));
        } else {
            let stills = times.iter().zip(frames).step_by((LOOKS / STILLS) as usize).skip(1);
            for (&t, frame) in stills {
                let firm = horizon::is_past(&subject.solved, t).then_some(0..0);
                let line = style.line(frame).firm(firm);
                plot.figure.add(if t == to { line } else { line.width(1.0).opacity(0.45) });
            }
            plot.name(
                style,
                html!("{} = {}, and thinly every {}", time, to, (to - from).abs() / f64::from(STILLS)),
            );
        }
        if is_drawn_on {
            pencil::offer(context, &mut plot);
        }
        let opening = html!("The family {} against its index.", subject.lineup.title());
        plot.description = html!("{}{}", opening, subject.description(&context.model)).plain();
        let title = self.only.map(|_| lab::style::method(subject.method));
        context.show(Panel::plot(title.unwrap_or_default(), plot));
        Ok(())
    }
}

impl Profile {
    fn is_drawn_on(&self, context: &mut Context, lineup: &Lineup) -> bool {
        let is_wanted = match context.spec.is_workbench() {
            true => context.dials.toggle("draw-start", html!("Draw the initial values"), self.draw),
            false => self.draw,
        };
        let can_be = is_wanted && drawn_start::is_possible(&context.model, lineup);
        if is_wanted && !can_be {
            let text = html!("Only a family of unknowns, in one unbroken row, can be drawn.");
            context.say(Tone::Plain, text);
        }
        can_be
    }
}

/// The shape as it moves, and faint once the clock is past the run's horizon.
fn add_moving(plot: &mut Plot, subject: &Subject, style: Style, times: &[f64], frames: &[Vec<Point>]) {
    let motion = if subject.is_smooth { Motion::Frames } else { Motion::Jumps }(times.to_vec());
    for is_faint in [false, true] {
        let belongs = |t: f64| horizon::is_past(&subject.solved, t) == is_faint;
        if !times.iter().any(|&t| belongs(t)) {
            continue;
        }
        let mut points = Vec::new();
        for (&t, frame) in times.iter().zip(frames) {
            let is_shown = belongs(t);
            points.extend(frame.iter().map(|&point| if is_shown { point } else { GAP }));
        }
        let dots = (frames[0].len() <= MOST_DOTS && !is_faint).then(|| points.clone());
        plot.figure.add(style.line(points).firm(is_faint.then_some(0..0)).motion(motion.clone()));
        let dots = dots.map(|dots| Mark::dots(dots, Marker::Disc, style.colour));
        plot.figure.marks.extend(dots.map(|dots| dots.size(2.8).motion(motion.clone())));
    }
}

/// Few enough points to draw, with every spike and both ends, and as many for any shape of one family.
fn thinned(points: Vec<Point>) -> Vec<Point> {
    if points.len() <= 2 * GROUPS {
        return points;
    }
    let mut kept = vec![points[0]];
    for group in points.chunks(points.len().div_ceil(GROUPS)) {
        let [mut least, mut greatest] = [group[0]; 2];
        for &point in group {
            least = if point[1] < least[1] { point } else { least };
            greatest = if point[1] >= greatest[1] { point } else { greatest };
        }
        kept.extend(if least[0] < greatest[0] { [least, greatest] } else { [greatest, least] });
    }
    kept.push(points[points.len() - 1]);
    kept
}
