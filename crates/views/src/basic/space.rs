//! The path of three quantities, in a box that can be turned.

use crate::common::{axes, samples, window};
use lab::{
    Context, Html, Panel, Plot, Series, Shown, Style, Symbolic, Track, View, curve, describe, html, key,
    number,
};
use plot::{Axis, Colour, Figure, Interval, Mark, Marker, Point, Shape, Side};
use serde::{Deserialize, Serialize};
use study::Quantity;

/// Half the diagonal of the box, so that it fits however it is turned.
const REACH: f64 = 1.78;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Space {
    /// The two level axes, and then the upright one. Default: the student chooses.
    pub show: Vec<String>,
}

/// Sees the box from −1 to 1 from far away.
struct Camera {
    /// Sine and cosine.
    turn: (f64, f64),
    tilt: (f64, f64),
}

impl Camera {
    fn flat(&self, [x, y, z]: [f64; 3]) -> Point {
        [x * self.turn.1 - y * self.turn.0, z * self.tilt.1 + self.depth([x, y, z]) * self.tilt.0]
    }

    /// How far away a point is along the floor.
    fn depth(&self, [x, y, _]: [f64; 3]) -> f64 {
        x * self.turn.0 + y * self.turn.1
    }
}

/// The point of the box with `along` on one axis, and `rest` on the next two.
fn corner(axis: usize, along: f64, rest: [f64; 2]) -> [f64; 3] {
    let mut point = [along, rest[0], rest[1]];
    point.rotate_right(axis);
    point
}

/// A value on the box's scale, on which `side` runs from −1 to 1.
fn in_box(value: f64, side: Interval) -> f64 {
    2.0 * (value - side.low()) / side.width() - 1.0
}

const EDGES: [[f64; 2]; 4] = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];

impl View for Space {
    fn needs_start(&self) -> bool {
        false
    }

    fn show(&self, context: &mut Context) -> Shown {
        let axes = match (self.show.len() == 3).then(|| context.quantities(&self.show, 3)).transpose()? {
            Some(axes) if axes.len() == 3 => axes,
            _ => axes::chosen_axes(context, "space", &["across", "along", "up"])?,
        };
        let angles =
            [("turn", -35.0, [-180.0, 180.0]), ("tilt", 20.0, [-90.0, 90.0])].map(|(name, default, ends)| {
                let label = html!("<span class=\"words\">{} (°)</span>", name);
                (key::dial(name), context.dials.slider(name, label, default, Track::Whole(ends)))
            });
        let [turn, tilt] = [0, 1].map(|index| libm::sincos(angles[index].1.to_radians()));
        let camera = Camera { turn, tilt };

        let (mut paths, mut sampled, has_start) = (Vec::new(), Vec::new(), context.model.has_start());
        for method in context.methods.clone().into_iter().filter(|_| has_start) {
            let (solved, is_smooth) = (context.run(method)?, context.adapts(method));
            let (path, level) = trace(context, &solved, &axes, is_smooth)?;
            paths.push((method, path, level));
        }
        for solved in samples::runs(context)?.iter() {
            sampled.push(trace(context, solved, &axes, true)?.0);
        }
        let all = || paths.iter().map(|(_, path, _)| path).chain(&sampled).flatten();
        let sides = [0, 1, 2].map(|axis| {
            let held = || Interval::holding(all().map(|point| point[axis]));
            window::typed(context, &axes[axis]).or_else(held).unwrap_or_default()
        });
        let window = Axis::linear("", Interval::new(-REACH, REACH));
        let mut plot =
            Plot::new(Figure { ruled: [false; 2], ..Figure::new(window.clone(), window).with_equal_axes() });
        add_box(&mut plot.figure, &camera, &axes, sides);
        let boxed = |point: &[f64; 3]| [0, 1, 2].map(|axis| in_box(point[axis], sides[axis]));
        for (method, path, curve::Path { times, firm, .. }) in &paths {
            let style = Style::of(*method);
            let points: Vec<Point> = path.iter().map(|point| camera.flat(boxed(point))).collect();
            let start = points.iter().take(1).copied().collect();
            plot.figure.add(Mark::dots(start, Marker::Ring, style.colour).size(4.0));
            if context.display.clock.is_some() {
                let now = Mark::dots(points.clone(), Marker::Disc, style.colour).size(5.0);
                plot.figure.add(now.motion(plot::Motion::Frames(times.clone())));
            }
            plot.figure.add(match context.model.is_discrete() {
                true => Mark::dots(points, Marker::Disc, style.colour).size(1.5),
                false if paths.len() > 1 => style.line(points).firm(firm.clone()).width(1.0),
                false => Mark::line(points, style.colour).firm(firm.clone()).width(1.0).opacity(0.85),
            });
            if paths.len() > 1 {
                plot.name(style.without_marker(), html!("{}", method.title()));
            }
        }
        let ranges = axes
            .iter()
            .zip(sides)
            .map(|(axis, side)| html!("{} from {} to {}", axis.name, side.low(), side.high()));
        plot.description = format!("A path in three dimensions, with {}.", Html::join(ranges, ", ").plain());
        if has_start {
            plot.description +=
                &describe::faintness(&*context.run(context.methods[0])?).unwrap_or_default().plain();
        } else {
            let flat = |path: &Vec<[f64; 3]>| path.iter().map(|point| camera.flat(boxed(point))).collect();
            let curves: Vec<Vec<Point>> = sampled.iter().map(flat).collect();
            samples::add(context, &mut plot, &curves, "path");
        }
        let series = paths.iter().map(|(method, path, _)| {
            let headings = axes.iter().map(|axis| axis.caption()).collect();
            Series::new(html!("{}", method.title()), headings, path.as_flattened())
        });
        plot.own_series = Some(series.collect());
        plot.turning = Some(angles);
        context.show(Panel::plot(Html::default(), plot).sized(12, 440));
        Ok(())
    }
}

/// A run's points, and its path on the floor. It is cut where it runs away, and hidden outside a typed window.
fn trace(
    context: &mut Context,
    solved: &lang::Solved,
    axes: &[Quantity],
    is_smooth: bool,
) -> Shown<(Vec<[f64; 3]>, curve::Path)> {
    let level = curve::path(context, solved, [&axes[0], &axes[1]], is_smooth)?;
    let upright = curve::path(context, solved, [&axes[2], &axes[2]], is_smooth)?.points;
    let runaway = window::out_of_sight(context, solved);
    if runaway.is_some() {
        context.say(lab::Tone::Plain, html!("The path runs away, so the box holds only its beginning."));
    }
    let typed = [0, 1, 2].map(|axis| window::typed(context, &axes[axis]));
    let shown = |((&[x, y], [z, _]), &t): ((&Point, Point), &f64)| {
        let is_inside =
            typed.iter().zip([x, y, z]).all(|(side, value)| side.is_none_or(|side| side.contains(value)));
        if is_inside && runaway.is_none_or(|runaway| runaway.tame.contains(t)) {
            [x, y, z]
        } else {
            [f64::NAN; 3]
        }
    };
    Ok((level.points.iter().zip(upright).zip(&level.times).map(shown).collect(), level))
}

fn add_box(figure: &mut Figure, camera: &Camera, axes: &[Quantity], sides: [Interval; 3]) {
    let ends = |axis: usize, rest: [f64; 2]| [-1.0, 1.0].map(|along| camera.flat(corner(axis, along, rest)));
    let edges = (0..3).flat_map(|axis| EDGES.map(|rest| ends(axis, rest))).flatten();
    figure.add(Mark::new(Shape::Segments, edges.collect(), Colour::Rule).width(1.0));
    for (axis, side) in sides.into_iter().enumerate() {
        // The lowest edge of each level direction and the leftmost upright one lie on the outline, clear of the path.
        let place = |rest: &[f64; 2]| camera.flat(corner(axis, 0.0, *rest))[usize::from(axis < 2)];
        let rest = EDGES.into_iter().min_by(|a, b| place(a).total_cmp(&place(b))).unwrap_or_default();
        figure.add(Mark::new(Shape::Segments, ends(axis, rest).into(), Colour::Muted).width(1.0));
        let [from, to] = ends(axis, rest);
        if libm::hypot(to[0] - from[0], to[1] - from[1]) < 0.7 {
            continue;
        }
        let outward = if axis < 2 { Side::Below } else { Side::Left };
        let on_edge = |along: f64| camera.flat(corner(axis, along, rest));
        figure.add(Mark::label(on_edge(0.0), axes[axis].caption(), outward, Colour::Ink));
        let unit = number::round_down(side.width() / 4.0);
        for value in [(side.at(0.07) / unit).ceil(), (side.at(0.93) / unit).floor()].map(|units| units * unit)
        {
            let at = on_edge(in_box(value, side));
            let digits = 3 + libm::log10(value.abs() / side.width()).max(0.0) as usize;
            let words = number::rounded(value, digits.min(15)).plain();
            figure.add(Mark::dots(vec![at], Marker::Disc, Colour::Muted).size(1.8));
            figure.add(Mark::label(at, words, outward, Colour::Muted));
        }
    }
}
