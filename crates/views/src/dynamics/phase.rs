//! One quantity against another. For an autonomous system of two unknowns, a phase portrait.

use super::framing::{self, Framing};
use super::kinds::coordinates;
use super::portrait::{self, Layer, Portrait};
use crate::common::samples;
use lab::{
    Context, Gesture, Html, Panel, Plot, Shown, Style, Symbolic, Tone, View, curve, describe, html, number,
};
use ode::Method;
use plot::{Axis, Figure, Interval, Mark, Marker, Motion, Point};
use serde::{Deserialize, Serialize};
use study::dynamics::orbits::{self, Period};
use study::dynamics::plane::Plane;

/// A run's arrow stands at most this far along it, in windows.
const ARROW_WITHIN: f64 = 0.15;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Phase {
    /// Across and up. Default: the first two unknowns.
    pub show: Vec<String>,
    pub x: Option<Interval>,
    pub y: Option<Interval>,
    pub equal: bool,
    /// What the portrait shows at first. Default: the field and the equilibria.
    pub layers: Vec<Layer>,
    /// The layers that have a tick box. Default: all but the particles, samples, eigenvectors and cycles.
    pub switches: Vec<Layer>,
    /// A quantity whose level curves are drawn.
    pub levels: Option<String>,
    /// Points whose orbits are drawn from the outset.
    pub starts: Vec<Point>,
    /// A click adds the orbit through it. Default: true.
    pub click: bool,
    /// The parameters that give the starting point, which can then be dragged.
    pub drag: Option<[String; 2]>,
    /// Says how long the orbit takes to close.
    pub period: bool,
    /// The student chooses the axes, and whether they are equal. The window widens to hold the equilibria nearby.
    pub choose: bool,
}

impl Default for Phase {
    fn default() -> Self {
        let (show, x, y, equal, levels, starts, drag, period) = Default::default();
        let layers = vec![Layer::Field, Layer::Equilibria];
        let switches = Layer::ALL
            .into_iter()
            .filter(|layer| {
                !matches!(layer, Layer::Particles | Layer::Samples | Layer::Eigenvectors | Layer::Cycles)
            })
            .collect();
        Self { show, x, y, equal, layers, switches, levels, starts, click: true, drag, period, choose: false }
    }
}

impl View for Phase {
    fn declares(&self) -> Option<Box<dyn std::any::Any>> {
        Some(Box::new(self.framing()))
    }

    fn needs_start(&self) -> bool {
        false
    }

    fn takes_boundary(&self) -> bool {
        true
    }

    fn show(&self, context: &mut Context) -> Shown {
        let framed = self.framing().frame(context, context.view)?;
        let [across, up] = [0, 1].map(|axis| Axis::linear(framed.axes[axis].caption(), framed.window[axis]));
        let mut plot =
            Plot::new(Figure { equal: framed.equal, widest: framed.widest, ..Figure::new(across, up) });
        let mut on_top = Vec::new();
        if let Some(plane) = &framed.plane {
            let Self { layers, switches, levels, starts, .. } = self;
            let (axes, is_quadrant) = (&framed.axes, framed.is_quadrant);
            on_top = Portrait { plane, axes, is_quadrant, layers, switches, levels, starts }
                .draw(context, &mut plot)?;
            plot.gesture = self.click.then_some(Gesture::Click);
            let start = framing::handle(context, &self.drag, plane.start(), "The start");
            plot.handles.extend(start.filter(|start| plane.holds(start.at, 0.0)));
            if self.period && context.model.has_start() {
                report_period(context, plane)?;
            }
        }
        if !framed.samples.is_empty() {
            samples::add(context, &mut plot, &framed.samples, "path");
        }
        for (method, path) in framed.paths {
            add_run(context, &mut plot, method, path, framed.plane.as_ref());
            plot.description += &describe::faintness(&*context.run(method)?).unwrap_or_default().plain();
        }
        plot.figure.marks.extend(on_top);
        context.show(Panel::plot(Html::default(), plot));
        Ok(())
    }
}

impl Phase {
    fn framing(&self) -> Framing {
        Framing { show: self.show.clone(), window: [self.x, self.y], equal: self.equal, choose: self.choose }
    }
}

fn add_run(context: &mut Context, plot: &mut Plot, method: Method, path: curve::Path, plane: Option<&Plane>) {
    let style = Style::of(method).without_marker();
    let (Some(&first), Some(&last)) = (path.points.first(), path.points.last()) else { return };
    let is_alone = context.methods.len() == 1;
    // Dashes would fill each other's gaps as an orbit is gone over again.
    let line =
        Mark::line(path.points.clone(), style.colour).firm(path.firm).width(if is_alone { 2.0 } else { 1.5 });
    plot.figure.add(if is_alone { line } else { line.dash(style.dash.unwrap_or_default()) });
    let arrow = plane.and_then(|plane| portrait::arrow(plane, &path.points, Some(ARROW_WITHIN)));
    plot.figure.add(portrait::arrows(arrow.into_iter().flatten().collect(), style.colour).width(2.0));
    plot.figure.add(Mark::dots(vec![first], Marker::Disc, style.colour).size(3.0));
    if context.display.clock.is_some() {
        let now = Mark::dots(path.points, Marker::Disc, style.colour).size(5.5);
        plot.figure.add(now.motion(Motion::Frames(path.times)));
    }
    if !is_alone {
        plot.name(style, html!("{}", method.title()));
    }
    context.measure_for("across", method, last[0]);
    context.measure_for("up", method, last[1]);
    let (from, to) = (coordinates(first), coordinates(last));
    let whose = if is_alone { html!("The") } else { html!("By {}, the", method.title()) };
    plot.description += &html!(" {} path runs from {} to {}.", whose, from, to).plain();
}

fn report_period(context: &mut Context, plane: &Plane) -> Shown {
    let text = match orbits::period(&mut context.study, plane)? {
        Period::Closed(period) => {
            context.measure("period", period);
            html!("The orbit closes. Its period is <b>{}</b>.", number::rounded(period, 7))
        }
        Period::AtRest => html!("The start is an equilibrium, so nothing moves."),
        Period::Open(until) => {
            html!("The orbit has not come back to its start by {} = {}.", context.time_symbol(), until)
        }
    };
    context.say(Tone::Plain, text);
    Ok(())
}
