//! The axes and the window of a lab's phase plane, which the views beside it share.

use super::from_diagram;
use crate::common::{axes, samples, time_plot, window};
use lab::{Binding, Context, Handle, Shown, Stop, Window, curve, html, key};
use lang::{OutcomeKind, Solved};
use ode::Method;
use plot::{Interval, Point};
use study::Quantity;
use study::dynamics::equilibria::window_with_equilibria;
use study::dynamics::overview::OverviewOf;
use study::dynamics::plane::Plane;
use study::runaway::runaway;

/// A model that has these parameters chooses its own window.
const WINDOW: [[&str; 2]; 2] = [["xmin", "xmax"], ["ymin", "ymax"]];
/// Equal axes show more than was asked for, by an amount that only the screen knows: up to so many sides each way.
const EQUAL_REACH: Point = [1.0, 0.6];
/// Where the student chooses the axes, equal ones fill the screen up to this width for their height.
const EQUAL_ASPECT: f64 = 1.8;
/// Axes open equal if their sides differ by less than this: for coordinates, and for any other quantities that
/// take both signs.
const LIKE_COORDINATES: f64 = 4.0;
const LIKE_OTHERS: f64 = 1.4;
/// An orbit that has grown by this factor, and is still growing, is let out of the picture.
const LEAVING: f64 = 100.0;

/// What the phase view declares.
#[derive(Clone, Default)]
pub struct Framing {
    pub show: Vec<String>,
    pub window: [Option<Interval>; 2],
    pub equal: bool,
    pub choose: bool,
}

/// The lab's runs in the plane of two quantities, and the window that they are seen through.
pub struct Framed {
    pub axes: [Quantity; 2],
    pub paths: Vec<(Method, curve::Path)>,
    /// Stand in for the runs of a model that has no start and no portrait.
    pub samples: Vec<Vec<Point>>,
    pub window: Window,
    pub equal: bool,
    /// As [`plot::Figure::widest`].
    pub widest: Option<Point>,
    /// The unknowns are like populations.
    pub is_quadrant: bool,
    pub plane: Option<Plane>,
}

/// What some runs cover.
#[derive(Default)]
struct Extents {
    sides: [Option<Interval>; 2],
    /// One of them runs away, and only its beginning counts.
    is_cut: bool,
}

impl Extents {
    fn hold(&mut self, path: &curve::Path, solved: &Solved, may_cut: bool) {
        let explodes = solved.outcome.kind == OutcomeKind::BlowUp;
        let cut =
            may_cut.then(|| runaway(solved)).flatten().filter(|found| explodes || found.growth > LEAVING);
        self.is_cut |= cut.is_some();
        for (axis, side) in self.sides.iter_mut().enumerate() {
            let timed = path.times.iter().zip(&path.points).map(|(&t, point)| [t, point[axis]]);
            let timed: Vec<Point> =
                timed.filter(|at| cut.is_none_or(|cut| cut.tame.contains(at[0]))).collect();
            time_plot::widen(side, curve::calm_extent(&timed, solved));
        }
    }
}

impl Framing {
    /// `view` is the phase view's index, under which the student's own window is kept.
    pub fn frame(&self, context: &mut Context, view: usize) -> Shown<Framed> {
        let axes = match self.choose {
            true => axes::chosen_axes(context, "phase", &["across", "up"])?,
            false => context.quantities(&self.show, 2)?,
        };
        let Ok(axes) = <[Quantity; 2]>::try_from(axes) else {
            return Err(Stop::Unsuited(html!("A phase plane needs two unknowns, and this model has one.")));
        };
        // A portrait is of where starts lead, so a boundary-value problem has only its path.
        let plane = Plane::new(&context.model, &axes, Window::default())
            .filter(|_| context.model.boundary().is_none());
        let (mut paths, mut samples, mut extents) = (Vec::new(), Vec::new(), Extents::default());
        if study::is_posed(&context.model) {
            for method in context.methods.clone() {
                let solved = context.run(method)?;
                let path = curve::path(context, &solved, [&axes[0], &axes[1]], context.adapts(method))?;
                extents.hold(&path, &solved, self.choose && context.model.has_start());
                paths.push((method, path));
            }
        } else if plane.is_none() {
            for solved in samples::runs(context)?.iter() {
                let path = curve::path(context, solved, [&axes[0], &axes[1]], true)?;
                extents.hold(&path, solved, true);
                samples.push(path.points);
            }
        }
        let typed = typed_window(context, &axes);
        let mut window = extents.sides.map(|side| side.unwrap_or_default().padded(0.1));
        let mut is_quadrant = false;
        match plane.as_ref().filter(|_| (self.choose || paths.is_empty()) && typed.contains(&None)) {
            Some(plane) if paths.is_empty() || extents.is_cut => {
                let overview = context.study.find(OverviewOf(plane.clone()))?;
                is_quadrant = overview.is_quadrant;
                window = [0, 1].map(|axis| holding(overview.window[axis], plane.start()[axis]));
            }
            Some(plane) => {
                let held = window_with_equilibria(&mut context.study, &plane.through(window))?;
                window = held.map(|side| side.padded(0.08));
            }
            None => {}
        }
        let declared = self.window.map(|side| side.filter(|_| context.is_as_declared()));
        window = [0, 1].map(|axis| typed[axis].or(declared[axis]).unwrap_or(window[axis]));
        let equal = match self.choose {
            true => {
                let is_fixed = typed.iter().all(Option::is_some);
                let is_alike = are_alike(context, &axes, window) && (is_fixed || !is_quadrant);
                window::is_equal(context, "phase", self.equal || is_alike)
            }
            false => self.equal,
        };
        window = context.state.windows.get(&(view, 0)).copied().unwrap_or(window);
        let seen = if equal { self.seen_with_equal_axes(window, typed) } else { window };
        let (widest, plane) =
            (self.choose.then(|| seen.map(Interval::width)), plane.map(|plane| plane.through(seen)));
        if let Some(plane) = &plane {
            from_diagram::equilibria(context, plane)?;
        }
        Ok(Framed { axes, paths, samples, window, equal, widest, is_quadrant, plane })
    }

    fn seen_with_equal_axes(&self, window: Window, typed: [Option<Interval>; 2]) -> Window {
        let [width, height] = window.map(Interval::width);
        let sides = match self.choose {
            true => [width.max(height * EQUAL_ASPECT), height.max(width / EQUAL_ASPECT)],
            false => EQUAL_REACH.map(|reach| 2.0 * reach * width.max(height)),
        };
        [0, 1].map(|axis| {
            let (middle, reach) = (window[axis].at(0.5), sides[axis] / 2.0);
            let is_kept = self.choose && typed[axis].is_some();
            if is_kept { window[axis] } else { Interval::new(middle - reach, middle + reach) }
        })
    }
}

/// The sides that the model gives itself.
pub fn typed_window(context: &Context, axes: &[Quantity; 2]) -> [Option<Interval>; 2] {
    [0, 1].map(|axis| {
        let [low, high] = WINDOW[axis].map(|name| parameter(context, name));
        window::typed(context, &axes[axis]).or(low.zip(high).map(|(low, high)| Interval::new(low, high)))
    })
}

/// With room for an initial value, which may be NaN, and in round numbers so that it rests while a slider moves.
fn holding(side: Interval, start: f64) -> Interval {
    let beyond = side.at(0.5) + 1.3 * (start - side.at(0.5));
    window::rounded(Interval::holding([side.low(), side.high(), beyond]).unwrap_or(side), 16.0)
}

/// Whether a unit should be as long on one axis as on the other.
fn are_alike(context: &Context, axes: &[Quantity; 2], window: Window) -> bool {
    // The x of `x1'` or `x[2]`, and its primes.
    let [across, up] = [0, 1].map(|axis| {
        let name = &axes[axis].name;
        (
            name.split(|sign: char| !sign.is_alphabetic()).next().unwrap_or_default(),
            name.matches('\'').count(),
        )
    });
    let are_among = |letters: [&str; 3]| letters.contains(&across.0) && letters.contains(&up.0);
    let are_coordinates =
        across.1 == up.1 && (across.0 == up.0 || are_among(["x", "y", "z"]) || are_among(["u", "v", "w"]));
    let are_signed = window.iter().all(|side| side.padded(-0.25).contains(0.0));
    let [width, height] = window.map(Interval::width);
    let aspect = (width / height).max(height / width);
    axes.iter().all(|axis| axis.name != context.model.independent())
        && (are_coordinates && aspect < LIKE_COORDINATES || are_signed && aspect < LIKE_OTHERS)
}

/// The plane as the lab's phase view frames it, for the views that stand beside that one.
pub fn plane(context: &mut Context) -> Shown<(Plane, [Quantity; 2])> {
    let (framing, view) = context.declared().unwrap_or((Framing::default(), context.view));
    let Framed { plane: Some(plane), axes, .. } = framing.frame(context, view)? else {
        return Err(Stop::Unsuited(html!(
            "This needs two unknowns whose rates depend on those two alone: not on {}, a delay or a mode.",
            context.time_symbol()
        )));
    };
    Ok((plane, axes))
}

/// A handle that sets two parameters to its coordinates, if they are its coordinates now.
pub fn handle(context: &Context, names: &Option<[String; 2]>, at: Point, label: &str) -> Option<Handle> {
    let binding = |axis: usize| {
        let name = &names.as_ref()?[axis];
        let value = parameter(context, name)?;
        ((value - at[axis]).abs() <= 1e-9 * value.abs()).then(|| Binding::to_axis(key::set(name), axis))
    };
    Some(Handle { at, label: label.into(), bindings: vec![binding(0)?, binding(1)?] })
}

fn parameter(context: &Context, name: &str) -> Option<f64> {
    context.model.parameters().iter().find(|parameter| parameter.name == name).map(|found| found.value)
}
