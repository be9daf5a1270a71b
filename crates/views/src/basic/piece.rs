//! One shape of a scene, as a lesson declares it, and the marks that draw it.

use lab::{Binding, Context, Handle, Rule, Shown, Stop, Style, curve, html, key, number};
use lang::Solved;
use numeric::SortedMap;
use plot::{Body, Colour, Dash, GAP, Link, Mark, Marker, Motion, Point, Shape, Side};
use serde::{Deserialize, Serialize};
use study::sample;

const MOST_STEP_DOTS: usize = 2000;
const MOST_MEMBERS: i64 = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    shape: Form,
    /// Expressions for the position.
    at: [String; 2],
    /// The other end, the rim, or the point that a body faces.
    to: Option<[String; 2]>,
    #[serde(default)]
    colour: Colour,
    #[serde(default)]
    dash: Dash,
    size: Option<f64>,
    width: Option<f64>,
    opacity: Option<f64>,
    /// How long a trail lasts. Default: for ever.
    memory: Option<f64>,
    /// Its name in the legend, or the words of a label.
    #[serde(default)]
    label: String,
    #[serde(default)]
    side: Side,
    /// The words of a tick box that shows it. It starts hidden.
    #[serde(default)]
    pub toggle: String,
    /// It shows only while this is positive.
    when: Option<String>,
    /// An index with its first and last value: one shape for each.
    #[serde(default)]
    each: SortedMap<String, [String; 2]>,
    drag: Option<Drag>,
}

/// A handle at the shape's starting place, which moves a parameter's slider.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Drag {
    set: String,
    #[serde(default)]
    origin: Point,
    along: Option<Point>,
    angle_from: Option<Point>,
    #[serde(default)]
    degrees: bool,
    /// A second parameter, which follows the height.
    up: Option<String>,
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
    Resistor,
    Coil,
    Source,
    Wall,
    Circle,
    Box,
    Block,
    Car,
    Fly,
    Pill,
    Half,
    Tractor,
    Trailer,
    Dart,
}

/// What a piece adds to its scene.
#[derive(Default)]
pub struct Drawing {
    pub marks: Vec<Mark>,
    /// The places that the window should hold.
    pub places: Vec<Point>,
    pub handle: Option<Handle>,
}

impl Piece {
    pub fn legend(&self) -> Option<(Style, &str)> {
        let style = match self.shape {
            Form::Point | Form::Fly => Style::dot(self.colour, Marker::Disc),
            Form::Block | Form::Car => Style::dot(self.colour, Marker::Square),
            Form::Box => Style { colour: self.colour, filled: true, ..Style::default() },
            Form::Steps => Style { marker: Some(Marker::Ring), ..Style::stroke(self.colour, self.dash) },
            _ => Style::stroke(self.colour, self.dash),
        };
        (!self.label.is_empty() && self.shape != Form::Label).then_some((style, &self.label))
    }

    pub fn draw(&self, context: &mut Context, solved: &Solved, times: &[f64]) -> Shown<Drawing> {
        let (members, mut drawing) = (self.members(context, solved)?, Drawing::default());
        if matches!(self.shape, Form::Path | Form::Trail | Form::Steps) {
            members.iter().try_for_each(|member| member.track(context, solved, &mut drawing))?;
            return Ok(drawing);
        }
        let mut quantities = Vec::new();
        for member in &members {
            for text in member.at.iter().chain(member.to.iter().flatten()).chain(&member.when) {
                quantities.push(context.quantity(text)?);
            }
        }
        let columns = sample::columns_at(&mut context.study, solved, &quantities, times)?;
        let columns_each = (columns.len() / members.len().max(1)).max(1);
        for (member, columns) in members.iter().zip(columns.chunks(columns_each)) {
            member.place(columns, times, &mut drawing)?;
        }
        drawing.handle = self.drag.as_ref().zip(drawing.places.first()).map(|(drag, &at)| drag.handle(at));
        Ok(drawing)
    }

    fn members(&self, context: &Context, solved: &Solved) -> Shown<Vec<Self>> {
        let Some((index, [first, last])) = self.each.iter().next() else { return Ok(vec![self.clone()]) };
        let bound = |text| Ok::<_, Stop>(sample::value(solved, &context.quantity(text)?, 0) as i64);
        let (first, last) = (bound(first)?, bound(last)?);
        if last.saturating_sub(first) >= MOST_MEMBERS {
            return Err(Stop::Unsuited(html!("A scene draws at most {} of a kind.", MOST_MEMBERS as usize)));
        }
        let member = |value: i64| {
            let known = number::Known::from(vec![(index.clone(), value as f64)]);
            let mut member = self.clone();
            for text in member.at.iter_mut().chain(member.to.iter_mut().flatten()).chain(&mut member.when) {
                *text = number::substitute(text, &known);
            }
            member.label = self.label.replace(&format!("{{{index}}}"), &value.to_string());
            member
        };
        Ok((first..=last).map(member).collect())
    }

    fn mark(&self, shape: Shape, points: Vec<Point>) -> Mark {
        let mut mark = Mark::new(shape, points, self.colour).dash(self.dash);
        mark.size = self.size.unwrap_or(mark.size);
        mark.width = self.width.unwrap_or(mark.width);
        mark.opacity = self.opacity.unwrap_or(mark.opacity);
        mark
    }

    fn outline(&self) -> Shape {
        match self.shape {
            Form::Bar => Shape::Segments,
            Form::Arrow => Shape::Arrows,
            Form::Spring => Shape::Springs,
            Form::Resistor => Shape::Links(Link::Resistor),
            Form::Coil => Shape::Links(Link::Coil),
            Form::Source => Shape::Links(Link::Source),
            Form::Wall => Shape::Links(Link::Wall),
            Form::Circle => Shape::Circles,
            Form::Box => Shape::Area,
            Form::Block => Shape::Bodies(Body::Block),
            Form::Car => Shape::Bodies(Body::Car),
            Form::Fly => Shape::Bodies(Body::Fly),
            Form::Pill => Shape::Bodies(Body::Pill),
            Form::Half => Shape::Bodies(Body::HalfPill),
            Form::Tractor => Shape::Bodies(Body::Tractor),
            Form::Trailer => Shape::Bodies(Body::Trailer),
            Form::Dart => Shape::Bodies(Body::Dart),
            Form::Label => Shape::Label(self.label.clone(), self.side),
            Form::Point | Form::Path | Form::Trail | Form::Steps => Shape::Dots(Marker::Disc),
        }
    }

    /// `columns` holds the values of `at`, `to` and `when`, in that order, at each of `times`.
    fn place(&self, columns: &[Vec<f64>], times: &[f64], drawing: &mut Drawing) -> Shown {
        let (shape, mut points) = (self.outline(), Vec::new());
        for (frame, last) in columns[columns.len() - 1].iter().enumerate() {
            let is_shown = self.when.is_none() || *last > 0.0;
            let point =
                |first: usize| if is_shown { [0, 1].map(|axis| columns[first + axis][frame]) } else { GAP };
            let (at, to) = (point(0), self.to.is_some().then(|| point(2)));
            drawing.places.push(at);
            match (&shape, to) {
                (Shape::Dots(_) | Shape::Label(..), _) => points.push(at),
                (Shape::Bodies(_), None) => points.extend([at, [1.0, 0.0]]),
                (Shape::Bodies(_), Some(to)) => points.extend([at, [to[0] - at[0], to[1] - at[1]]]),
                (Shape::Area, Some(to)) => points.extend([at, [to[0], at[1]], to, [at[0], to[1]]]),
                (_, Some(to)) => points.extend([at, to]),
                (_, None) => {
                    return Err(Stop::Unsuited(html!("This shape needs a second point, <code>to</code>.")));
                }
            }
            drawing.places.extend(to.filter(|_| matches!(shape, Shape::Area | Shape::Links(_))));
        }
        drawing.marks.push(self.mark(shape, points).motion(Motion::Frames(times.to_vec())));
        Ok(())
    }

    fn track(&self, context: &mut Context, solved: &Solved, drawing: &mut Drawing) -> Shown {
        let (x, y) = (context.quantity(&self.at[0])?, context.quantity(&self.at[1])?);
        let curve::Path { times, points, .. } =
            curve::path(context, solved, [&x, &y], self.shape != Form::Steps)?;
        let line = self.mark(Shape::Line, points.clone());
        drawing.marks.extend(match self.shape {
            Form::Path => vec![line.width(self.width.unwrap_or(1.0)).opacity(self.opacity.unwrap_or(0.3))],
            _ if context.display.clock.is_none() => vec![line],
            Form::Steps => {
                let dots = (points.len() <= MOST_STEP_DOTS)
                    .then(|| self.mark(Shape::Dots(Marker::Ring), points.clone()).size(2.5));
                let marks = [line.width(1.0)].into_iter().chain(dots);
                marks.map(|mark| mark.motion(Motion::Appearing(times.clone()))).collect()
            }
            _ => vec![line.motion(Motion::Trail { times, memory: self.memory.unwrap_or(f64::INFINITY) })],
        });
        drawing.places.extend(points);
        Ok(())
    }
}

impl Drag {
    fn handle(&self, at: Point) -> Handle {
        let angle = if self.degrees { Rule::DegreesFrom } else { Rule::AngleFrom };
        let rule = self.angle_from.map_or(Rule::Along(self.along.unwrap_or([1.0, 0.0])), angle);
        let binding = |name: &str, rule| Binding { key: key::set(name), origin: self.origin, rule };
        let mut handle = Handle { at, label: self.set.clone(), bindings: vec![binding(&self.set, rule)] };
        if let Some(up) = &self.up {
            handle.label = format!("{} and {up}", self.set);
            handle.bindings.push(binding(up, Rule::Along([0.0, 1.0])));
        }
        handle
    }
}
