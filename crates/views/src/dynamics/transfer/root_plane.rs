//! The characteristic roots in the complex plane, and what they say of the free motion.

use super::formulas::listed;
use lab::{Context, Html, Panel, Plot, Shown, Style, Tone, html, style};
use numeric::polynomial::Root;
use plot::{Axis, Colour, Figure, Interval, Mark, Marker, Point, Shape, Side};
use study::transfer::{Damping, Fate, LinearSystem, Locus, TransferFunction};

const ROOT: Style = Style::dot(Colour::Vermilion, Marker::Cross);
const ZERO: Style = Style::dot(Colour::Blue, Marker::Ring);
const TRAIL: Style = Style::dot(Colour::Muted, Marker::Disc);

pub fn show(
    context: &mut Context,
    system: &LinearSystem,
    function: Option<&TransferFunction>,
    over: Option<&str>,
    window: [Option<Interval>; 2],
) -> Shown {
    let zeros = function.map_or(&[][..], |function| &function.zeros);
    let mut plot = Plot::new(plane(&[places(&system.roots), places(zeros)].concat(), window));
    let swept = context.model.parameters().iter().find(|parameter| Some(&parameter.name[..]) == over);
    if let Some((name, (low, high))) =
        swept.and_then(|parameter| Some((parameter.name.clone(), parameter.range?)))
    {
        let trail = context
            .study
            .recall(Locus { parameter: name.clone(), range: Interval::new(low, high) }, &name)?;
        plot.figure
            .add(TRAIL.dots(trail.iter().map(|root| [root.re, root.im]).collect()).size(1.2).opacity(0.5));
        plot.name(TRAIL, html!("other values of {}", style::symbol(&name)));
    }
    for (style, roots, name) in [(ZERO, zeros, "zeros"), (ROOT, &system.roots, "roots")] {
        if roots.is_empty() {
            continue;
        }
        plot.figure.add(style.dots(places(roots)).size(5.5).width(2.2));
        if !zeros.is_empty() {
            plot.name(style, html!("{}", name));
        }
        for root in roots.iter().filter(|root| root.multiplicity > 1) {
            let at = [root.value.re, root.value.im];
            plot.figure.add(
                Mark::label(at, format!("×{}", root.multiplicity), Side::Above, style.colour).size(10.0),
            );
        }
    }
    let roots = html!("The roots are {}. ", Html::join(listed(&system.roots), "; "));
    plot.description = html!("{}{}", roots, verdict(system)).plain();
    // With a transfer function, they are listed beside it.
    context.say(Tone::Plain, html!("{}{}", function.is_none().then_some(roots), verdict(system)));
    context.measure("slowest_rate", system.roots.iter().map(|root| root.value.re).fold(f64::MIN, f64::max));
    context.show(Panel::plot(html!("Roots"), plot).sized(4, 220));
    Ok(())
}

fn places(roots: &[Root]) -> Vec<Point> {
    roots.iter().map(|root| [root.value.re, root.value.im]).collect()
}

/// It holds the origin, and the side on which solutions decay is tinted.
fn plane(places: &[Point], [across, up]: [Option<Interval>; 2]) -> Figure {
    let reach =
        Some(numeric::linear::largest(places.as_flattened())).filter(|reach| *reach > 0.0).unwrap_or(1.0);
    let holding = |axis: usize| {
        let values = places.iter().map(|place| place[axis]).chain([-0.3 * reach, 0.3 * reach]);
        Interval::holding(values).unwrap_or_default().padded(0.15)
    };
    let (across, up) = (across.unwrap_or(holding(0)), up.unwrap_or(holding(1)));
    let mut figure =
        Figure::new(Axis::linear("real part", across), Axis::linear("imaginary part", up)).with_equal_axes();
    // Past any window that equal axes or a zoom are likely to show.
    let far = 1e3 * across.width().max(up.width());
    let left = vec![[0.0, -far], [0.0, far], [-far, far], [-far, -far]];
    figure.add(Mark::new(Shape::Area, left, Colour::Blue).opacity(0.07));
    for shape in [Shape::Verticals, Shape::Horizontals] {
        figure.add(Mark::new(shape, vec![[0.0; 2]], Colour::Muted));
    }
    figure
}

fn verdict(system: &LinearSystem) -> Html {
    if let Some((kind, natural, ratio)) = system.damping() {
        let name = match kind {
            Damping::None => {
                return html!("The motion is <b>undamped</b>, with natural frequency {}.", natural);
            }
            Damping::Under => "underdamped",
            Damping::Critical => "critically damped",
            Damping::Over => "overdamped",
        };
        return html!(
            "The motion is <b>{}</b>, with natural frequency {} and damping ratio {}.",
            name,
            natural,
            ratio
        );
    }
    match system.fate() {
        Fate::Decays => html!("Every root has a negative real part, so the free motion <b>dies away</b>."),
        Fate::Persists => {
            html!("A root lies on the imaginary axis, so the free motion <b>does not die away</b>.")
        }
        Fate::Grows => html!("A root has a positive real part, so the equation is <b>unstable</b>."),
    }
}
