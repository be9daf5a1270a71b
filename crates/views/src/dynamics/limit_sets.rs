//! The layers of a portrait that show where it settles: equilibria, their eigenvectors, and limit cycles.

use super::{from_diagram, kinds};
use lab::{Context, Plot, Shown, Style, Tone, html, number};
use plot::{Colour, Dash, GAP, Mark, Point, Shape};
use study::dynamics::cycles::Stability;
use study::dynamics::equilibria::{EquilibriaIn, Equilibrium};
use study::dynamics::limit_cycles::may_have_limit_cycle;
use study::dynamics::plane::Plane;
use study::dynamics::spectrum::eigenspaces;

use crate::common::samples::joined;

/// An eigenvector reaches this share of the window each way, or the second share of the way to the next equilibrium.
const REACH: [f64; 2] = [0.09, 0.4];
/// Its arrows stand this far along.
const ARROW_AT: f64 = 0.7;
const EIGENVECTOR: Style = Style::stroke(Colour::Ink, Dash::Solid);

pub fn equilibria(context: &mut Context, plot: &mut Plot, plane: &Plane) -> Shown<Vec<Mark>> {
    let (found, mut marks) = (context.study.find(EquilibriaIn(plane.clone()))?, Vec::new());
    if !found.curves.is_empty() {
        let style = Style::stroke(Colour::Ink, Dash::Solid);
        marks.push(style.line(joined(&found.curves)).width(3.0));
        plot.name(style, html!("equilibria"));
    }
    let table = context.table_of::<Equilibrium>();
    for (index, one) in found.points.iter().enumerate() {
        let nature = kinds::nature(context, plane, one)?;
        let style = kinds::style(nature.family);
        marks.push(style.dots(vec![one.point()]).size(4.5).width(2.0).rows_in(table, vec![index as u32]));
        plot.name_once(style, html!("{}", nature.family.name()));
        plot.description +=
            &html!(" Equilibrium at {}: {}.", kinds::coordinates(one.point()), nature.name).plain();
    }
    kinds::report_gaps(context, &found);
    Ok(marks)
}

/// A stroke through each equilibrium along each real eigenvector, with arrows that run in or out as its mode does.
pub fn eigenvectors(context: &mut Context, plot: &mut Plot, plane: &Plane) -> Shown<Vec<Mark>> {
    let (found, mut strokes, mut heads) =
        (context.study.find(EquilibriaIn(plane.clone()))?, Vec::new(), Vec::new());
    for one in &found.points {
        let gaps = found.points.iter().map(|other| plane.distance(one.point(), other.point()));
        let reach = gaps.filter(|&gap| gap > 0.0).map(|gap| REACH[1] * gap).fold(REACH[0], f64::min);
        for space in eigenspaces(&one.linearisation).iter().filter(|space| space.value.im == 0.0) {
            for way in space.vectors.iter().map(|vector| [vector[0].re, vector[1].re]) {
                let along =
                    |share: f64| [0, 1].map(|j| one.at[j] + share * reach * way[j] / plane.length(way));
                strokes.extend([along(-1.0), along(1.0), GAP]);
                let head = |side: f64| {
                    [along(side * ARROW_AT), way.map(|part| side * space.value.re.signum() * part)]
                };
                heads.extend([-1.0, 1.0].map(head).into_iter().flatten().filter(|_| space.value.re != 0.0));
            }
        }
    }
    if strokes.is_empty() {
        return Ok(Vec::new());
    }
    plot.name_once(EIGENVECTOR, html!("eigenvector"));
    Ok(vec![EIGENVECTOR.line(strokes).width(1.3), arrows(heads, EIGENVECTOR.colour).size(5.0).width(1.3)])
}

/// Solid if attracting and dashed if repelling. The closed orbits round a centre are not limit cycles.
pub fn limit_cycles(context: &mut Context, plot: &mut Plot, plane: &Plane) -> Shown<Vec<Mark>> {
    if !may_have_limit_cycle(&mut context.study, plane)? {
        return Ok(Vec::new());
    }
    let (found, mut marks) = (from_diagram::cycles(context, plane)?, Vec::new());
    for cycle in found.cycles.iter().filter(|cycle| cycle.stability != Stability::Family) {
        let dash = match cycle.stability {
            Stability::Attracting => Dash::Solid,
            Stability::Repelling => Dash::Dashed,
            _ => Dash::DashDot,
        };
        let (style, kind) = (Style::stroke(Colour::Vermilion, dash), cycle.stability.name());
        marks.push(style.line(cycle.states.iter().map(|state| plane.ordered(state)).collect()).width(2.5));
        plot.name_once(style, html!("{} cycle", kind));
        plot.description +=
            &html!(" Limit cycle of period {}: {}.", number::rounded(cycle.period, 4), kind).plain();
    }
    if found.is_cut_short {
        context
            .say(Tone::Plain, html!("The search for limit cycles was cut short, so some may not be drawn."));
    }
    Ok(marks)
}

/// `pairs` holds a place and a direction for each.
pub fn arrows(pairs: Vec<Point>, colour: Colour) -> Mark {
    Mark::new(Shape::Directions { heads: true }, pairs, colour).size(6.5).width(1.5)
}
