//! The words and marks for equilibria.

use lab::{Context, Html, Shown, Style, Tone, html, number};
use plot::{Colour, Marker, Point};
use study::dynamics::centre::Evidence;
use study::dynamics::equilibria::{Equilibria, Equilibrium};
use study::dynamics::linearisation::{Kind, Linearisation};
use study::dynamics::nature::{Family, Nature};
use study::dynamics::plane::Plane;

/// The two eigenvalues of an equilibrium in a plane.
pub fn eigenvalues(case: &Linearisation) -> Html {
    match case.eigenvalues[..] {
        [one, _] if case.kind == Kind::RepeatedNode => html!("{} twice", one.re),
        [low, high] if high.im == 0.0 => html!("{}, {}", low.re, high.re),
        [_, upper] => conjugates(upper.re, upper.im),
        _ => html!("none"),
    }
}

/// a ± bi, or a ∓ |b|i if b is negative.
pub fn conjugates(real: f64, imaginary: f64) -> Html {
    let size = Some(html!("{}", imaginary.abs())).filter(|size| size.as_str() != "1");
    let sign = if imaginary < 0.0 { "∓" } else { "±" };
    let sign = if real == 0.0 { html!("{}", sign) } else { html!("{} {} ", real, sign) };
    html!("{}{}<var>i</var>", sign, size)
}

/// Of an equilibrium that was found in a plane.
pub fn nature(context: &mut Context, plane: &Plane, one: &Equilibrium) -> Shown<Nature> {
    Ok(Nature::of(&mut context.study, &plane.ordered(&one.at), &one.linearisation)?)
}

pub fn style(family: Family) -> Style {
    let marker = match family {
        Family::Saddle => Marker::Cross,
        Family::Centre => Marker::Square,
        Family::SemiStable | Family::Undecided => Marker::Diamond,
        Family::Stable => Marker::Disc,
        Family::Unstable => Marker::Ring,
    };
    Style::dot(Colour::Ink, marker)
}

/// What decided a kind that the eigenvalues leave open, or why nothing did.
pub fn grounds(nature: &Nature, kind: Kind) -> Option<Html> {
    let way = if nature.family == Family::Stable { "shrink" } else { "grow" };
    let further = match (nature.evidence, nature.family, kind) {
        (Some(Evidence::Lyapunov(coefficient)), ..) => {
            let sign = if coefficient < 0.0 { "negative" } else { "positive" };
            html!(
                "The first Lyapunov coefficient does: it is {}, so small oscillations slowly {}.",
                sign,
                way
            )
        }
        (Some(Evidence::Drift(_)), ..) => {
            html!("The return map does: small orbits {} a little at each turn.", way)
        }
        (Some(Evidence::Closed(error)), ..) => html!(
            "The return map shows a centre: orbits near it close, to {}.",
            number::counted(-libm::log10(error) as u64, "digit")
        ),
        (_, Family::Undecided, Kind::ImaginaryPair) => {
            html!(
                "The nonlinear terms may keep it a centre, or make it a slow spiral, so it is left undecided."
            )
        }
        (_, Family::Undecided, Kind::ZeroEigenvalue) => {
            return Some(html!(
                "A zero eigenvalue leaves the kind of an equilibrium undecided: along its eigenvector, the nonlinear terms rule."
            ));
        }
        (_, Family::Undecided, Kind::NotSmooth) => {
            return Some(html!(
                "Where the field has no derivative there is no linearisation, so the equilibrium is undecided."
            ));
        }
        _ => return None,
    };
    Some(html!("Imaginary eigenvalues do not decide the kind of an equilibrium. {}", further))
}

/// Says what a list of points leaves out.
pub fn report_gaps(context: &mut Context, found: &Equilibria) {
    if found.has_continuum {
        report_continuum(context);
    }
    if found.is_cut_short {
        let text = html!(
            "The window holds too many equilibria to find them all. These are only {} of them.",
            found.points.len()
        );
        context.say(Tone::Warning, text);
    }
}

pub fn report_continuum(context: &mut Context) {
    let text = html!("There are equilibria that are not isolated: they fill a whole curve or region.");
    context.say(Tone::Plain, text);
}

pub fn coordinates([x, y]: Point) -> Html {
    html!("({}, {})", x, y)
}
