//! The built-in methods.

use std::sync::OnceLock;

use super::implicit::Rule;
use super::scheme::{Butcher, Scheme};
use super::tableau::{self, Tableau};
use super::theory::Theory;
use super::{adams, dop853, radau};

#[derive(Clone, Copy)]
pub enum Family {
    Auto,
    Explicit(&'static Tableau),
    Adams {
        corrects: bool,
    },
    Implicit(Rule),
    Verlet,
    Radau,
    /// Any other scheme.
    General {
        is_implicit: bool,
    },
}

pub struct Entry {
    pub name: &'static str,
    pub title: &'static str,
    pub order: u32,
    /// The order of the error estimate that controls the step, for a method that adapts.
    pub error_order: Option<u32>,
    pub family: Family,
}

const fn entry(
    name: &'static str,
    title: &'static str,
    order: u32,
    error_order: Option<u32>,
    family: Family,
) -> Entry {
    Entry { name, title, order, error_order, family }
}

pub const CATALOGUE: &[Entry] = &[
    entry("auto", "Automatic", 5, Some(4), Family::Auto),
    entry("euler", "Euler", 1, None, Family::Explicit(&tableau::EULER)),
    entry("heun", "Heun", 2, None, Family::Explicit(&tableau::HEUN)),
    entry("midpoint", "Midpoint", 2, None, Family::Explicit(&tableau::MIDPOINT)),
    entry("rk4", "RK4", 4, None, Family::Explicit(&tableau::RK4)),
    entry("ab4", "Adams–Bashforth", 4, None, Family::Adams { corrects: false }),
    entry("abm4", "Adams–Bashforth–Moulton", 4, None, Family::Adams { corrects: true }),
    entry("backward-euler", "Backward Euler", 1, None, Family::Implicit(Rule::BackwardEuler)),
    entry("trapezoid", "Trapezoid", 2, None, Family::Implicit(Rule::Trapezoid)),
    entry("bdf2", "BDF2", 2, None, Family::Implicit(Rule::Bdf2)),
    entry("verlet", "Verlet", 2, None, Family::Verlet),
    entry("rkf45", "Fehlberg 4(5)", 4, Some(4), Family::Explicit(&tableau::RKF45)),
    entry("dopri5", "Dormand–Prince 5(4)", 5, Some(4), Family::Explicit(&tableau::DOPRI5)),
    entry("dop853", "DOP853", 8, Some(7), Family::Explicit(&dop853::DOP853)),
    entry("radau5", "Radau IIA", 5, Some(3), Family::Radau),
];

/// That of the method at this place in the catalogue, unless it is `auto` or Verlet's.
pub fn theory(place: usize) -> Option<&'static Theory> {
    static THEORIES: [OnceLock<Option<Theory>>; CATALOGUE.len()] =
        [const { OnceLock::new() }; CATALOGUE.len()];
    THEORIES[place].get_or_init(|| scheme(CATALOGUE[place].family).map(Theory::new)).as_ref()
}

fn scheme(family: Family) -> Option<Scheme> {
    use radau::coefficients::{MATRIX, NODES, WEIGHTS};
    let scheme = match family {
        Family::Explicit(tableau) => Scheme::runge_kutta(&tableau.butcher()),
        Family::Adams { corrects } => adams::scheme(corrects),
        Family::Implicit(rule) => rule.scheme(),
        Family::Radau => {
            let a = MATRIX.map(Vec::from).into();
            Scheme::runge_kutta(&Butcher { c: NODES.into(), a, b: WEIGHTS.into(), companion: None })
        }
        Family::Auto | Family::Verlet | Family::General { .. } => return None,
    };
    scheme.ok()
}

/// The place of the method that has these coefficients, to rounding.
pub fn place_of(scheme: &Scheme) -> Option<usize> {
    (0..CATALOGUE.len()).find(|&place| theory(place).is_some_and(|theory| theory.scheme().is_like(scheme)))
}
