//! The equilibria of a model, or the fixed points of a map: in the typed windows, and otherwise at every scale.
//!
//! Newton's method starts from seeds of many sizes, and then from beside each root that it has found.

mod rates;
mod root;
mod seeds;

use super::around::{self, EquilibriaAround};
use super::equilibria::{Equilibria, EquilibriaIn, Equilibrium};
use super::field::{is_a_field, is_linear};
use super::plane::Plane;
use crate::study::within;
use crate::{Analysis, Studied, Study};
use lang::Model;
use numeric::{Interval, Sort, newton};
use rates::Rates;
use root::Verdict;
use seeds::{Effort, Seed};

/// The search ends at so many. One or two unknowns with no window that have the second number are likely periodic.
const MOST_FOUND: [usize; 2] = [150, 40];
/// The nearest few then stand for them all.
const NEAREST: usize = 9;
/// Nullclines are followed this far from 0, along an axis that has no window.
const USUAL: f64 = 16.0;
/// The run from the start only gives seeds, so it is rough and short.
const ROUGH: f64 = 1e-4;
const MOST_STEPS: u64 = 2000;
/// An equilibrium on the edge of a window may be outside by round-off.
const EDGE: f64 = 1e-9;

/// The thorough search, for a model that is not [unsuited](super::unsuited). A map's linearisations are those of f(x) − x, so its
/// multipliers are their eigenvalues plus 1.
#[derive(PartialEq)]
pub struct EquilibriaEverywhere;

impl Analysis for EquilibriaEverywhere {
    type Finding = Equilibria;

    fn run(&self, study: &mut Study) -> Studied<Equilibria> {
        let model = study.model.clone();
        let mut hints = Vec::new();
        if model.unknowns().len() == 2 && !model.is_discrete() && !is_linear(&model) {
            let window = [0, 1].map(|axis| model.window(axis).unwrap_or(Interval::new(-USUAL, USUAL)));
            let found = study.find(EquilibriaIn(Plane { model: model.clone(), across: 0, window }))?;
            hints.extend(found.points.iter().map(|one| one.at.clone()));
            hints.extend(found.curves.iter().map(|curve| curve[curve.len() / 2].to_vec()));
        }
        if model.has_start()
            && is_a_field(&model)
            && (3..=around::MOST_UNKNOWNS).contains(&model.unknowns().len())
        {
            let near = study.find(EquilibriaAround(within(ROUGH, ROUGH * ROUGH, MOST_STEPS)))?;
            hints.extend(near.points.iter().map(|one| one.at.clone()));
        }
        search(&model, Effort::Thorough, &hints, &mut |progress| study.tick(progress))
    }
}

/// The same search from fewer seeds, and from `hints`, such as the equilibria at a nearby value of a parameter.
pub fn equilibria_of(model: &Model, hints: &[Vec<f64>]) -> Equilibria {
    search(model, Effort::Quick, hints, &mut |_| Ok(())).unwrap_or_default()
}

/// [`equilibria_of`] the study's model, with these hints.
#[derive(PartialEq)]
pub struct EquilibriaFrom(pub Vec<Vec<f64>>);

impl Analysis for EquilibriaFrom {
    type Finding = Equilibria;

    fn run(&self, study: &mut Study) -> Studied<Equilibria> {
        search(&study.model.clone(), Effort::Quick, &self.0, &mut |progress| study.tick(progress))
    }
}

fn search(
    model: &Model,
    effort: Effort,
    hints: &[Vec<f64>],
    tick: &mut dyn FnMut(f64) -> Studied,
) -> Studied<Equilibria> {
    let n = model.unknowns().len();
    let is_unbounded = n <= 2 && (0..n).any(|j| model.window(j).is_none());
    let most = MOST_FOUND[usize::from(is_unbounded)];
    let mut tally = Tally { model, roots: Vec::new(), has_continuum: false };
    let (is_linear, invariant) = (is_linear(model), rates::invariant_planes(model));
    let first = seeds::first(model, if is_linear { Effort::Least } else { effort }, hints);
    let mut explored = 0;
    for (index, seed) in first.iter().enumerate() {
        let mut waiting = vec![seed.clone()];
        while let Some(seed) = waiting.pop().filter(|_| tally.roots.len() <= most) {
            tick(index as f64 / first.len() as f64)?;
            tally.start_from(&seed, &invariant);
            // The hints come first, so that a search that is cut short has them all.
            if waiting.is_empty() && explored < tally.roots.len() && index >= hints.len() && !is_linear {
                let earlier: Vec<&[f64]> = tally.roots[..explored].iter().map(|root| &root.at[..]).collect();
                waiting = seeds::beside(model, effort, &tally.roots[explored].at, &earlier);
                explored += 1;
            }
        }
    }
    let is_cut_short = tally.roots.len() > most;
    let may_be_more = !is_linear && n > 1 && tally.roots.iter().any(|root| root.arrivals == 1);
    let all: Vec<Vec<f64>> = tally.roots.into_iter().map(|root| root.at).collect();
    let mut listed = if is_cut_short && is_unbounded { nearest(&all) } else { all.clone() };
    listed.order_by(|a, b| root::order(a, b));
    let points = listed.into_iter().map(|at| {
        let linearisation = root::linearisation(model, &at, &all, is_linear);
        Equilibrium { at, linearisation }
    });
    let has_continuum = tally.has_continuum;
    Ok(Equilibria { points: points.collect(), curves: Vec::new(), has_continuum, is_cut_short, may_be_more })
}

fn nearest(places: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let distance = |at: &[f64]| at.iter().copied().fold(0.0, libm::hypot);
    let mut places = places.to_vec();
    places.order_by(|a, b| distance(a).total_cmp(&distance(b)));
    let farthest = distance(&places[NEAREST - 1]) * (1.0 + EDGE);
    places.retain(|at| distance(at) <= farthest);
    places
}

struct Root {
    at: Vec<f64>,
    /// From how many seeds it was reached. Where one was reached only once, another may have been missed.
    arrivals: usize,
}

struct Tally<'a> {
    model: &'a Model,
    roots: Vec<Root>,
    has_continuum: bool,
}

impl Tally<'_> {
    fn start_from(&mut self, seed: &Seed, invariant: &[bool]) {
        let mut rates = Rates::new(self.model, seed.scales.clone());
        if seed.is_deflated {
            rates.deflate(invariant, &seed.at);
        }
        let Some(rough) = newton::root(&rates, &seed.at, f64::INFINITY) else { return };
        if self.recognises(&rough) {
            return;
        }
        let Some(at) = root::polished(self.model, rough) else { return };
        let is_inside = |j: usize| self.model.window(j).is_none_or(|side| side.padded(EDGE).contains(at[j]));
        if !(0..at.len()).all(is_inside) || self.recognises(&at) {
            return;
        }
        match root::judge(self.model, &at) {
            Verdict::Isolated => self.roots.push(Root { at, arrivals: 1 }),
            Verdict::OnContinuum => self.has_continuum = true,
            Verdict::Faded => {}
        }
    }

    fn recognises(&mut self, at: &[f64]) -> bool {
        let twin = self.roots.iter_mut().find(|root| root::are_one(self.model, &root.at, at));
        twin.map(|root| root.arrivals += 1).is_some()
    }
}
