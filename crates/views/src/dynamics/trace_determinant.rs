//! The trace–determinant plane, with a point for each equilibrium of a planar model.

use super::listing::Listing;
use super::{framing, kinds};
use lab::{Context, Html, Panel, Plot, Shown, Style, Tone, View, curve, html};
use plot::{Axis, Colour, Dash, Figure, Interval, Mark, Point, Shape, Side};
use serde::{Deserialize, Serialize};
use study::dynamics::equilibria::Equilibrium;
use study::dynamics::linearisation::{Kind, Linearisation};
use study::dynamics::nature::Nature;

/// With more equilibria than this, the chart alone tells their kinds.
const MOST_WORDED: usize = 4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TraceDeterminant {
    /// The parameters that are the trace and the determinant of a linear model, whose point can then be dragged.
    pub drag: Option<[String; 2]>,
}

impl View for TraceDeterminant {
    fn needs_start(&self) -> bool {
        false
    }

    fn show(&self, context: &mut Context) -> Shown {
        let (plane, _) = framing::plane(context)?;
        let is_linear = plane.is_linear();
        let mut cases = Vec::new();
        if is_linear {
            let at = plane.middle();
            let linearisation = Linearisation::at(&plane.equations(), &at, true);
            let one = Equilibrium { at: at.into(), linearisation };
            cases.push((None, kinds::nature(context, &plane, &one)?, one.linearisation));
        } else {
            let entries = Listing::of_plane(context)?.entries.into_iter();
            cases.extend(
                entries.map(|one| (Some(one.equilibrium.point()), one.nature, one.equilibrium.linearisation)),
            );
        }
        let places: Vec<Point> = cases.iter().filter_map(|(.., case)| case.trace_and_determinant()).collect();
        let mut plot = Plot::new(chart(reach(&places)));
        plot.name(
            Style::stroke(Colour::Ink, Dash::Dashed),
            html!("<var>T</var><sup>2</sup> = 4<var>D</var>"),
        );
        plot.description =
            "The plane of trace and determinant, parted into saddles, nodes and spirals.".into();
        for (index, (at, nature, case)) in cases.iter().enumerate() {
            // One that is not smooth has no place here, but it keeps its row of the table.
            let Some(place) = case.trace_and_determinant() else { continue };
            let mark = kinds::style(nature.family).dots(vec![place]).size(4.5).width(2.0);
            plot.figure.add(mark.rows_in(context.table_of::<Equilibrium>(), vec![index as u32]));
            let verdict = verdict(*at, nature, case);
            plot.description += &format!(" {}", verdict.plain());
            if places.len() <= MOST_WORDED {
                context.say(Tone::Plain, verdict);
            }
        }
        if let (&[place], true) = (&places[..], is_linear) {
            plot.handles.extend(framing::handle(context, &self.drag, place, "Trace and determinant"));
            context.measure("trace", place[0]);
            context.measure("determinant", place[1]);
        }
        context.show(Panel::plot(Html::default(), plot));
        Ok(())
    }
}

fn verdict(at: Option<Point>, nature: &Nature, case: &Linearisation) -> Html {
    let place = at.map_or(html!("The"), |at| html!("At {} the", kinds::coordinates(at)));
    let name = match (at, case.kind) {
        (None, Kind::ZeroEigenvalue) => "no isolated equilibrium".into(),
        _ => nature.name.clone(),
    };
    html!("{} eigenvalues are {}: <b>{}</b>.", place, kinds::eigenvalues(case), name)
}

/// The unit of the trace that holds every point. The determinant goes with its square, so the chart keeps its shape.
fn reach(places: &[Point]) -> f64 {
    let needed = |&[trace, determinant]: &Point| {
        (trace.abs() / 3.0).max(f64::sqrt((determinant / 3.0).max(-determinant / 2.0)))
    };
    places.iter().map(needed).fold(1.0, f64::max).min(1e100)
}

fn chart(unit: f64) -> Figure {
    let place = |trace: f64, determinant: f64| [trace * unit, determinant * unit * unit];
    let ([left, bottom], [right, top]) = (place(-3.2, -2.2), place(3.2, 3.2));
    let mut figure = Figure::new(
        Axis::linear("trace T", Interval::new(left, right)),
        Axis::linear("determinant D", Interval::new(bottom, top)),
    );
    let stable = vec![[left, 0.0], [0.0, 0.0], [0.0, top], [left, top]];
    figure.add(Mark::new(Shape::Area, stable, Colour::Blue).opacity(0.1));
    figure.add(
        Mark::new(Shape::Segments, vec![[left, 0.0], [right, 0.0], [0.0, 0.0], [0.0, top]], Colour::Ink)
            .width(1.2),
    );
    let traces = (-32..=32).map(|tenths| unit * f64::from(tenths) / 10.0);
    figure.add(
        Mark::line(curve::graph(traces, |trace| trace * trace / 4.0), Colour::Ink)
            .dash(Dash::Dashed)
            .width(1.2),
    );
    figure.add(Mark::label(place(0.0, 0.8), "← centres", Side::Right, Colour::Muted).size(1.0));
    let mut label = |at: Point, words: &str| figure.add(Mark::label(at, words, Side::Centre, Colour::Muted));
    label(place(0.0, -1.5), "saddles");
    for (side, stability) in [(-1.0, "stable"), (1.0, "unstable")] {
        for (trace, determinant, shape) in [(1.5, 2.45, "spirals"), (2.5, 0.28, "nodes")] {
            label(place(side * trace, determinant + 0.34), stability);
            label(place(side * trace, determinant), shape);
        }
    }
    figure
}
