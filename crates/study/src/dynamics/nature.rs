//! The kind of an equilibrium or a fixed point, from all the evidence, and its name.

use super::centre::{Evidence, EvidenceAt};
use super::field::{Field, is_linear};
use super::linearisation::{Kind, Linearisation};
use super::spectrum::is_defective;
use crate::{Studied, Study};
use lang::Model;
use numeric::Complex;
use numeric::newton::System;

/// A multiplier this near the unit circle is on it.
const ON_CIRCLE: f64 = 1e-9;
/// The flow on a line is read at the first of these distances, in the equilibrium's size, at which it is not round-off.
const BESIDE: [f64; 3] = [1e-3, 1e-2, 1e-1];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    Stable,
    Unstable,
    Saddle,
    /// What starts near stays near, but is not drawn in.
    Centre,
    SemiStable,
    Undecided,
}

impl Family {
    pub fn name(self) -> &'static str {
        match self {
            Self::Stable => "stable",
            Self::Unstable => "unstable",
            Self::Saddle => "saddle",
            Self::Centre => "centre",
            Self::SemiStable => "semi-stable",
            Self::Undecided => "undecided",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Nature {
    pub family: Family,
    pub name: String,
    /// What decided it, where the eigenvalues are imaginary.
    pub evidence: Option<Evidence>,
}

impl Nature {
    /// Of the equilibrium at `state`. A map's linearisation is that of f(x) − x.
    pub fn of(study: &mut Study, state: &[f64], case: &Linearisation) -> Studied<Self> {
        let (model, n) = (study.model.clone(), state.len());
        let (decaying, growing) = decaying_and_growing(&model, case);
        let has_one_pair = !model.is_discrete() && case.kind == Kind::ImaginaryPair && decaying + 2 == n;
        let mut evidence = None;
        let family = match () {
            _ if growing > 0 && decaying > 0 => Family::Saddle,
            // In a plane, a zero eigenvalue leaves the kind open even so.
            _ if growing == n || growing > 0 && n > 2 => Family::Unstable,
            _ if decaying == n => Family::Stable,
            _ if case.kind == Kind::Centre && n == 2 && !model.is_discrete() => Family::Centre,
            _ if is_linear(&model) => on_the_border(&model, case, growing),
            _ if n == 1 && !model.is_discrete() => on_a_line(&model, state[0]),
            _ if has_one_pair => {
                evidence = *study.find(EvidenceAt(state.to_vec()))?;
                match evidence {
                    Some(Evidence::Closed(_)) => Family::Centre,
                    Some(Evidence::Lyapunov(growth) | Evidence::Drift(growth)) if growth < 0.0 => {
                        Family::Stable
                    }
                    Some(_) => Family::Unstable,
                    None => Family::Undecided,
                }
            }
            _ => Family::Undecided,
        };
        let is_planar = n == 2 && !model.is_discrete() && case.kind != Kind::ZeroEigenvalue;
        let turns = case.eigenvalues.iter().any(|value| value.im != 0.0);
        let name = match family {
            Family::Stable | Family::Unstable if is_planar => {
                format!("{} {}", family.name(), if turns { "spiral" } else { "node" })
            }
            Family::Saddle if n > 2 => "unstable: saddle".into(),
            Family::Centre if !turns || decaying > 0 => "neutrally stable".into(),
            _ => family.name().into(),
        };
        Ok(Self { family, name, evidence })
    }
}

/// Positive if the mode of this eigenvalue grows, and 0 if it is on the border.
fn growth(model: &Model, eigenvalue: Complex) -> f64 {
    if !model.is_discrete() {
        return eigenvalue.re;
    }
    let excess = (eigenvalue + 1.0).norm() - 1.0;
    if excess.abs() <= ON_CIRCLE { 0.0 } else { excess }
}

fn decaying_and_growing(model: &Model, case: &Linearisation) -> (usize, usize) {
    let count =
        |sign: f64| case.eigenvalues.iter().filter(|&&value| sign * growth(model, value) > 0.0).count();
    (count(-1.0), count(1.0))
}

/// A linear system grows on the border only where an eigenvalue lacks eigenvectors, as at resonance.
fn on_the_border(model: &Model, case: &Linearisation, growing: usize) -> Family {
    let mut border = case.eigenvalues.iter().filter(|&&value| growth(model, value) == 0.0);
    if growing > 0 || border.any(|&value| is_defective(case, value)) {
        Family::Unstable
    } else {
        Family::Centre
    }
}

/// From the way that the flow runs on each side.
fn on_a_line(model: &Model, at: f64) -> Family {
    let (field, size) = (Field::whole(model, Vec::new()), if at == 0.0 { 1.0 } else { at.abs() });
    let outward = |side: f64| {
        let rates = BESIDE.map(|share| side * field.values(&[at + side * share * size])[0]);
        let is_clear = |rate: &f64| rate.abs() > 1e-9 * rates[BESIDE.len() - 1].abs();
        rates.into_iter().find(is_clear).map(|rate| rate > 0.0)
    };
    match [outward(-1.0), outward(1.0)] {
        [None, None] => Family::Undecided,
        [Some(below), Some(above)] if below != above => Family::SemiStable,
        sides if sides.contains(&Some(true)) => Family::Unstable,
        _ => Family::Stable,
    }
}
