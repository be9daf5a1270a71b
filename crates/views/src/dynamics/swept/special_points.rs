//! The special points of a bifurcation diagram: marked, named and listed.

use super::curves::placed;
use lab::{Context, Html, Plot, Style, Tone, html, number, style};
use lang::Varying;
use plot::{Colour, Mark, Marker, Point, Side};
use study::Quantity;
use study::dynamics::branches::{Branches, BranchesOver, Kind};

const MOST_LISTED: usize = 10;
const DIGITS: usize = 6;
/// The room that a label needs, as shares of the window.
const ROOM: Point = [0.22, 0.09];

pub struct Special {
    pub at: Point,
    /// In the legend and on the plot, and then in a sentence.
    pub name: &'static str,
    pub noun: &'static str,
    pub look: Style,
}

pub fn of_branches(found: &Branches, varying: &Varying, quantity: &Quantity) -> Vec<Special> {
    let special = |kind: Kind, at: Point| {
        let (name, noun, colour, marker) = match kind {
            Kind::Fold => ("fold", "fold", Colour::Orange, Marker::Diamond),
            Kind::Branch => ("branch point", "branch point", Colour::Purple, Marker::Square),
            Kind::Hopf { is_supercritical, .. } => {
                let noun = match is_supercritical {
                    Some(true) => "supercritical Hopf point",
                    Some(false) => "subcritical Hopf point",
                    None => "degenerate Hopf point",
                };
                ("Hopf", noun, Colour::Green, Marker::Triangle)
            }
            Kind::PeriodDoubling => ("period doubling", "period doubling", Colour::Olive, Marker::Triangle),
            Kind::NeimarkSacker { .. } => {
                ("Neimark–Sacker", "Neimark–Sacker point", Colour::Green, Marker::Triangle)
            }
        };
        Special { at, name, noun, look: Style::dot(colour, marker) }
    };
    found
        .bifurcations
        .iter()
        .map(|one| special(one.kind, placed(varying, quantity, one.parameter, &one.state)))
        .collect()
}

/// Each label goes on the side that the curves leave clearest. One with no room is left to the legend.
pub fn draw(plot: &mut Plot, points: &[Special]) {
    let axes = [plot.figure.x.shown, plot.figure.y.shown];
    let shares = |at: Point| [0, 1].map(|axis| (at[axis] - axes[axis].low()) / axes[axis].width());
    let curves = plot.figure.marks.iter().filter(|mark| mark.shape == plot::Shape::Line);
    let ink: Vec<Point> = curves.flat_map(|mark| &mark.points).map(|&at| shares(at)).collect();
    let mut taken: Vec<Point> = Vec::new();
    for point in points {
        plot.figure.add(point.look.dots(vec![point.at]).size(5.5));
        plot.name_once(point.look, html!("{}", point.name));
        let ([x, y], half) =
            (shares(point.at), [(0.012 * point.name.len() as f64).min(ROOM[0]), ROOM[1] / 2.0]);
        let (across, up) = (half[0] + 0.02, half[1] + 0.025);
        let sides = [
            (Side::Above, [x, y + up]),
            (Side::Below, [x, y - up]),
            (Side::Left, [x - across, y]),
            (Side::Right, [x + across, y]),
        ];
        let covers = |middle: Point, at: &Point, reach: f64| {
            (0..2).all(|k| (at[k] - middle[k]).abs() < reach * half[k])
        };
        let is_free = |&(_, middle): &(Side, Point)| {
            (0..2).all(|k| (0.6 * half[k]..=1.0 - 0.6 * half[k]).contains(&middle[k]))
                && !taken.iter().any(|at| covers(middle, at, 2.0))
                && !ink.iter().any(|at| covers(middle, at, 1.0))
        };
        if let Some((side, middle)) = sides.into_iter().find(is_free) {
            taken.push(middle);
            plot.figure.add(Mark::label(point.at, point.name, side, point.look.colour).size(10.0));
        }
    }
}

/// Lists them, and measures their number and each value of the parameter.
pub fn report(context: &mut Context, plot: &mut Plot, points: &[Special], over: &BranchesOver) {
    let (symbol, value) =
        (style::symbol(&over.parameter), |point: &Special| number::rounded(point.at[0], DIGITS));
    context.measure("bifurcations", points.len() as f64);
    for (index, point) in points.iter().enumerate() {
        context.measure(&format!("bifurcation_{}", index + 1), point.at[0]);
    }
    let groups: Vec<&[Special]> = points.chunk_by(|a, b| a.noun == b.noun && value(a) == value(b)).collect();
    let phrase = |group: &&[Special]| {
        let (count, plural) =
            if group.len() == 1 { ("a".into(), "") } else { (group.len().to_string(), "s") };
        let (head, tail) = group[0].noun.split_at(group[0].noun.find(" of ").unwrap_or(group[0].noun.len()));
        html!(
            "{} <b>{}{}{}</b> at <span class=\"number\">{} = {}</span>",
            count,
            head,
            plural,
            tail,
            symbol,
            value(&group[0])
        )
    };
    let more = (groups.len() > MOST_LISTED).then(|| html!("; and more, up to {} in all", points.len()));
    let text = match groups.is_empty() {
        true => html!(
            "No bifurcation was found for {} from {} to {}.",
            symbol,
            over.range.low(),
            over.range.high()
        ),
        false => html!(
            "From left to right: {}{}.",
            Html::join(groups.iter().take(MOST_LISTED).map(phrase), "; "),
            more
        ),
    };
    plot.description += &format!(" {}", text.plain());
    context.say(Tone::Plain, text);
}
