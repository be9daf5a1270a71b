//! The thing itself: shapes bound to the model's expressions, moving with the clock.

use super::time;
use crate::context::{Context, Shown, Stop};
use crate::style::Style;
use crate::{Html, Panel, Plot, curve};
use lang::Solved;
use plot::{Axis, Body, Colour, Dash, Figure, Interval, Mark, Marker, Motion, Point, Shape, Side};
use serde::{Deserialize, Serialize};

const MOST_STEP_DOTS: usize = 2000;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    /// What to show at least. The window widens to hold whatever moves.
    pub x: Option<Interval>,
    pub y: Option<Interval>,
    /// The labels of the axes. An empty one hides its axis.
    pub axes: [String; 2],
    pub equal: bool,
    /// What the scene shows, for those who cannot see it.
    pub description: String,
    pub shapes: Vec<Piece>,
}

impl Default for Scene {
    fn default() -> Self {
        let (axes, description, shapes) = Default::default();
        Self { x: None, y: None, axes, equal: true, description, shapes }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    shape: Form,
    /// Expressions for the position.
    at: [String; 2],
    /// The other end, the rim, or the point that a body faces.
    #[serde(default)]
    to: Option<[String; 2]>,
    #[serde(default)]
    colour: Colour,
    #[serde(default)]
    dash: Dash,
    #[serde(default)]
    size: Option<f64>,
    #[serde(default)]
    width: Option<f64>,
    #[serde(default)]
    opacity: Option<f64>,
    /// How long a trail lasts. Default: for ever.
    #[serde(default)]
    memory: Option<f64>,
    /// Its name in the legend, or the words of a label.
    #[serde(default)]
    label: String,
    /// The words of a tick box that shows it. It starts hidden.
    #[serde(default)]
    toggle: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Form {
    /// The whole path, faint.
    Path,
    /// The path so far.
    Trail,
    /// The solver's own steps, joined by straight lines.
    Steps,
    Point,
    Label,
    Bar,
    Arrow,
    Spring,
    Circle,
    Tractor,
    Trailer,
    Dart,
}

impl Scene {
    pub fn show(&self, context: &mut Context) -> Shown {
        let solved = context.run(context.methods[0])?;
        let times = context
            .display
            .clock
            .as_ref()
            .map_or(vec![curve::reach(&solved)[1]], |clock| clock.times.clone());
        let axes = self.axes.clone().map(|label| Axis::linear(label, Interval::default()));
        let mut figure = Figure::new(axes[0].clone(), axes[1].clone());
        (figure.equal, figure.ruled) = (self.equal, [0, 1].map(|axis| !self.axes[axis].is_empty()));
        let mut plot = Plot::new(figure);
        let mut extents = [None; 2];
        for piece in &self.shapes {
            if !piece.toggle.is_empty() && !context.toggle(&piece.toggle, html!("{}", piece.toggle), false) {
                continue;
            }
            let (marks, places) = piece.marks(context, &solved, &times)?;
            (0..2).for_each(|axis| time::widen(&mut extents[axis], curve::extent(&places, axis)));
            plot.figure.marks.extend(marks);
            if !piece.label.is_empty() && piece.shape != Form::Label {
                plot.name(piece.style(), html!("{}", piece.label));
            }
        }
        let window = |declared: Option<Interval>, held: Option<Interval>| {
            let held = held.unwrap_or_default().padded(0.08);
            declared.map_or(held, |declared| declared.union(held))
        };
        (plot.figure.x.shown, plot.figure.y.shown) = (window(self.x, extents[0]), window(self.y, extents[1]));
        plot.description.clone_from(&self.description);
        context.show(Panel::plot(Html::default(), plot).sized(12, 400));
        Ok(())
    }
}

impl Piece {
    fn style(&self) -> Style {
        match self.shape {
            Form::Point => Style::dot(self.colour, Marker::Disc),
            Form::Steps => Style { marker: Some(Marker::Ring), ..Style::stroke(self.colour, self.dash) },
            _ => Style::stroke(self.colour, self.dash),
        }
    }

    fn mark(&self, shape: Shape, points: Vec<Point>) -> Mark {
        let mark = Mark::new(shape, points, self.colour).dash(self.dash);
        let (size, width, opacity) = (
            self.size.unwrap_or(mark.size),
            self.width.unwrap_or(mark.width),
            self.opacity.unwrap_or(mark.opacity),
        );
        mark.size(size).width(width).opacity(opacity)
    }

    /// The marks, and the places that the window should hold.
    fn marks(&self, context: &mut Context, solved: &Solved, times: &[f64]) -> Shown<(Vec<Mark>, Vec<Point>)> {
        if matches!(self.shape, Form::Path | Form::Trail | Form::Steps) {
            return self.track(context, solved);
        }
        let at = positions(context, solved, &self.at, times)?;
        let to = self.to.as_ref().map(|to| positions(context, solved, to, times)).transpose()?;
        let paired = |second: fn(Point, Point) -> Point| match &to {
            Some(to) => Ok(at.iter().zip(to).flat_map(|(&at, &to)| [at, second(at, to)]).collect()),
            None => Err(Stop::Unsuited(html!("This shape needs a second point, <code>to</code>."))),
        };
        let body =
            |body| Ok::<_, Stop>((Shape::Bodies(body), paired(|at, to| [to[0] - at[0], to[1] - at[1]])?));
        let (shape, points) = match self.shape {
            Form::Bar => (Shape::Segments, paired(|_, to| to)?),
            Form::Arrow => (Shape::Arrows, paired(|_, to| to)?),
            Form::Spring => (Shape::Springs, paired(|_, to| to)?),
            Form::Circle => (Shape::Circles, paired(|_, to| to)?),
            Form::Tractor => body(Body::Tractor)?,
            Form::Trailer => body(Body::Trailer)?,
            Form::Dart => body(Body::Dart)?,
            Form::Label => (Shape::Label(self.label.clone(), Side::Above), at.clone()),
            _ => (Shape::Dots(Marker::Disc), at.clone()),
        };
        Ok((vec![self.mark(shape, points).motion(Motion::Frames(times.to_vec()))], at))
    }

    fn track(&self, context: &mut Context, solved: &Solved) -> Shown<(Vec<Mark>, Vec<Point>)> {
        let (x, y) = (context.quantity(&self.at[0])?, context.quantity(&self.at[1])?);
        let curve::Path { times, points } =
            curve::path(context, solved, [&x, &y], self.shape != Form::Steps)?;
        let line = self.mark(Shape::Line, points.clone());
        let marks = match self.shape {
            Form::Path => vec![line.width(self.width.unwrap_or(1.0)).opacity(self.opacity.unwrap_or(0.3))],
            _ if context.display.clock.is_none() => vec![line],
            Form::Steps => {
                let dots = (points.len() <= MOST_STEP_DOTS)
                    .then(|| self.mark(Shape::Dots(Marker::Ring), points.clone()).size(2.5));
                [line.width(1.0)]
                    .into_iter()
                    .chain(dots)
                    .map(|mark| mark.motion(Motion::Appearing(times.clone())))
                    .collect()
            }
            _ => vec![line.motion(Motion::Trail { times, memory: self.memory.unwrap_or(f64::INFINITY) })],
        };
        Ok((marks, points))
    }
}

fn positions(context: &mut Context, solved: &Solved, at: &[String; 2], times: &[f64]) -> Shown<Vec<Point>> {
    let (x, y) = (context.quantity(&at[0])?, context.quantity(&at[1])?);
    let (x, y) =
        (curve::values_at(context, solved, &x, times)?, curve::values_at(context, solved, &y, times)?);
    Ok(x.into_iter().zip(y).map(|(x, y)| [x, y]).collect())
}
