//! Tolerances that do not depend on units: each unknown is measured against itself.
//!
//! Error is relative, with a floor only where relative error has no meaning: under the noise of rounding, as an
//! unknown leaves 0 or reaches it, and at the bottom of the floating-point numbers.

use std::rc::Rc;

use super::noise::Noise;
use super::{Allowance, Tolerance, ToleranceInCruise};
use crate::cruise::{Memory, Scribe, Start, Term};
use crate::methods::Step;
use crate::rhs::{Context, Rhs};
use crate::sparsity::SMALL;
use crate::{Options, Scaling};
use numeric::linear::{larger, lesser};

/// Below this, differences lose digits to underflow.
const UNDERFLOW: f64 = 1e-300;
/// An unknown that is more than this many times its range from 0 has an offset, which earns it no more error.
const OFFSET: f64 = 100.0;
/// The relative tolerance that an offset can bring about, which stays clear of the unknown's own rounding.
const FINEST: f64 = 1e-13;
/// An unknown that leaves 0 as t⁷ or t√t has the same relative error in a step of any length. So it is excused a
/// step that is this share of the longest attempt, whose error is lost in what follows.
const FIRST_STIR: f64 = 1e-12;
/// Within this many of the shortest steps, time cannot tell when an unknown leaves 0 or reaches it.
const INSTANT: f64 = 1024.0;
/// Steps collapse to under this share of the longest as an unknown comes to rest at 0, but not as it passes through.
const COLLAPSED: f64 = 1.0 / 32.0;
/// This many unknowns at rest at 0 may be a chain, whose far links stir as higher powers of t than any method
/// can follow. Until it can, they are measured against the largest unknown that began at 0.
const CHAIN: usize = 5;
/// In a long chain, some far link has a small error by chance, and following it would take thousands of steps. So a
/// link waits while it is under this share of another that is still unresolved.
const FAR_LINK: f64 = 1e-12;

/// Following a decay to the bottom of the numbers is dear, and few come back. So the relative tolerance doubles each
/// time that an unknown falls by this many more powers of 2 below its peak: it is 32 times as much at 1e-100.
const FADING: u64 = 64;
/// Fading loosens no tolerance beyond this.
const LOOSEST: f64 = 1e-3;

/// How many times its usual relative error an unknown of this size is allowed.
#[inline]
fn leniency(peak: f64, size: f64) -> f64 {
    let exponent = |x: f64| x.abs().to_bits() >> (f64::MANTISSA_DIGITS - 1);
    let doublings = if size > 0.0 { exponent(peak).saturating_sub(exponent(size)) / FADING } else { 0 };
    (1_u64 << doublings) as f64
}

/// What is remembered of one unknown.
#[derive(Clone, Copy, Default)]
struct Record {
    low: f64,
    high: f64,
    began_at_zero: bool,
    /// Its value and slope were both 0, and its value still is, but for underflow.
    dormant: bool,
    /// It has been dormant from the start, or has not yet had a step with a small relative error.
    unresolved: bool,
    /// It has reached 0 in a finite time, and not left.
    spent: bool,
}

impl Record {
    fn peak(&self) -> f64 {
        larger(self.high, -self.low)
    }
}

pub struct Gauge {
    scaling: Scaling,
    atol: f64,
    /// Empty before the start.
    records: Vec<Record>,
    unresolved: usize,
    longest: f64,
    /// None where no step is judged and no equation solved.
    noise: Option<Noise>,
}

impl Gauge {
    /// None if the tolerances are fixed.
    pub fn new(options: &Options, n: usize, adapts: bool) -> Option<Self> {
        (options.scaling != Scaling::Absolute).then(|| Gauge {
            scaling: options.scaling,
            atol: options.atol,
            records: Vec::new(),
            unresolved: 0,
            longest: 0.0,
            noise: (adapts || options.method.is_implicit()).then(|| Noise::new(n)),
        })
    }

    #[inline]
    fn has_chain(&self) -> bool {
        self.unresolved >= CHAIN
    }

    /// Takes in a state that no step has led to, with its slope.
    pub fn restart(&mut self, rhs: &mut Rhs, step: &Step) {
        if self.records.is_empty() {
            self.records.extend(step.y.iter().zip(&step.slope).map(|(&y, &slope)| Record {
                low: y,
                high: y,
                began_at_zero: y == 0.0,
                unresolved: y == 0.0 && slope == 0.0,
                ..Record::default()
            }));
            self.unresolved = self.records.iter().filter(|record| record.unresolved).count();
        }
        self.reject();
        self.allow(rhs, step, 0.0);
    }

    /// Sets the tolerance for an attempt at the step, whose length is chosen.
    #[inline]
    pub fn prepare(&mut self, rhs: &mut Rhs, step: &Step) {
        if let Some(noise) = &mut self.noise {
            noise.update(rhs, step);
        }
        self.allow(rhs, step, step.h.abs());
    }

    pub fn reject(&mut self) {
        self.noise.iter_mut().for_each(Noise::suspect);
    }

    #[inline]
    pub fn accept(&mut self, tolerance: &Tolerance, step: &Step) {
        if self.has_chain() {
            let is_rough = |i: usize| step.error[i].abs() >= tolerance.relative * step.y[i].abs();
            let long = if step.y.len() > SMALL { step.y.len() } else { 0 };
            let rough = (0..long).filter(|&i| self.records[i].unresolved && is_rough(i));
            let least = FAR_LINK * rough.fold(0.0, |most, i| larger(most, step.y[i].abs()));
            for (i, record) in self.records.iter_mut().enumerate().filter(|(_, record)| record.unresolved) {
                record.unresolved = is_rough(i) || step.y[i].abs() < least;
                self.unresolved -= usize::from(!record.unresolved);
            }
        }
    }

    /// The most noise that each unknown was excused in a step. Empty if it was never measured.
    pub fn into_noise(self) -> Vec<f64> {
        self.noise.map(|noise| noise.loudest).unwrap_or_default()
    }

    fn allow(&mut self, rhs: &mut Rhs, step: &Step, h: f64) {
        let context = &mut *rhs.context;
        self.longest = larger(self.longest, h);
        let instant =
            INSTANT * larger(context.shortest_step(step.t), f64::EPSILON * (step.t - context.start).abs());
        let is_first_stir = h > 0.0 && h <= larger(FIRST_STIR * self.longest, 0.25 * instant);
        let has_collapsed = h > 0.0 && h < lesser(instant, COLLAPSED * self.longest);
        context.reads_error = self.has_chain();
        let chain_floor = if context.reads_error { self.atol * self.largest_from_zero(step, h) } else { 0.0 };

        let Tolerance { relative: asked, tightest, each } = &mut context.tolerance;
        *tightest = *asked;
        for (i, (record, allowance)) in self.records.iter_mut().zip(Rc::make_mut(each)).enumerate() {
            let (y, slope) = (step.y[i], step.slope[i] * context.direction);
            (record.low, record.high) = (lesser(record.low, y), larger(record.high, y));
            let reach = OFFSET * larger(record.high - record.low, h * slope.abs());
            let (mut relative, mut floor, play) = (*asked, UNDERFLOW, self.atol * record.peak());
            let play = if self.scaling == Scaling::Relative {
                if reach < y.abs() {
                    relative = larger(relative * (reach / y.abs()), lesser(relative, FINEST));
                    *tightest = lesser(*tightest, relative);
                } else if relative < LOOSEST {
                    relative = lesser(LOOSEST, relative * leniency(record.peak(), y.abs() + h * slope.abs()));
                }
                lesser(play, self.atol * reach)
            } else {
                // One that cannot get away from 0, as at a singular start, has no size to shrink by.
                let is_stuck = is_first_stir && record.peak() == 0.0;
                floor = larger(floor, if is_stuck { self.atol } else { lesser(play, self.atol) });
                floor
            };

            let arrives = has_collapsed && (y < 0.0) != (slope < 0.0) && y.abs() < instant * slope.abs();
            record.dormant = y.abs() < UNDERFLOW && (record.dormant || slope == 0.0);
            record.spent = (record.spent || arrives) && !record.dormant && *asked * y.abs() < play;
            if record.spent {
                floor = larger(floor, play);
            }
            if record.unresolved {
                floor = larger(floor, chain_floor);
            }
            let (noise, drift) =
                self.noise.as_ref().map_or((0.0, 0.0), |noise| (noise.floor(i), noise.drift(i)));
            floor = larger(floor, noise);
            let play = larger(larger(play, drift), floor);
            if record.dormant && is_first_stir {
                floor = f64::INFINITY;
            }
            *allowance = Allowance { relative, floor, play, noise };
        }
    }

    /// `None` while an unknown is spent or in a chain. A cruise that has `moved` has found none dormant.
    pub fn carry(&mut self, memory: &mut Memory, context: &mut Context, moved: bool) -> Option<()> {
        (!self.has_chain() && !context.reads_error).then_some(())?;
        memory.given([self.atol, context.start]).number(&mut self.longest);
        self.noise.as_mut()?.carry(memory);
        for record in &mut self.records {
            (!record.spent).then_some(())?;
            memory.number(&mut record.low).number(&mut record.high);
            record.dormant &= !moved;
        }
        Some(())
    }

    fn largest_from_zero(&self, step: &Step, h: f64) -> f64 {
        let from_zero = self.records.iter().zip(&step.slope).filter(|(record, _)| record.began_at_zero);
        from_zero.map(|(record, slope)| larger(record.peak(), h * slope.abs())).fold(0.0, larger)
    }
}

/// The gauge in a cruise. It stops where noise is to be measured, or an unknown is at 0 or has faded.
pub struct GaugeInCruise<'s> {
    scaling: Scaling,
    /// `atol`, the start of the run, the longest attempt, and how many more need no measurement of noise.
    carried: [Term<'s>; 4],
    /// The lowest and highest values of each unknown.
    ranges: Vec<[Term<'s>; 2]>,
}

impl<'s> GaugeInCruise<'s> {
    pub fn carried(scribe: &'s Scribe, n: usize, scaling: Scaling) -> Self {
        Self { scaling, carried: scribe.carried(), ranges: (0..n).map(|_| scribe.carried()).collect() }
    }

    pub fn prepare(&self, tolerance: &mut ToleranceInCruise<'s>, start: &Start<'s>, shortest: Term<'s>) {
        let ([atol, origin, longest, calm], scribe, h) = (self.carried, start.scribe, start.h.abs());
        let instant = shortest.larger((start.t - origin).abs() * f64::EPSILON) * INSTANT;
        scribe.stop_unless(calm.above(0.0) & h.above(instant.larger(longest.larger(h) * FIRST_STIR)));
        calm.keep(calm - 1.0);
        longest.keep(longest.larger(h));
        let (asked, mut tightest) = (tolerance.relative, tolerance.relative);
        for (i, range) in self.ranges.iter().enumerate() {
            let (y, size, stride) = (start.y[i], start.y[i].abs(), h * start.slope[i].abs());
            let (low, high) = (range[0].lesser(y), range[1].larger(y));
            Term::keep_all(range, &[low, high]);
            let peak = high.larger(-low);
            scribe.stop_unless(!size.below(UNDERFLOW));
            let allowance = if self.scaling == Scaling::Relative {
                scribe.stop_unless(peak.at_most((size + stride) * (1_u64 << (FADING - 1)) as f64));
                let (reach, relative) = ((high - low).larger(stride) * OFFSET, scribe.variable(asked));
                scribe.when(reach.below(size), &mut || {
                    relative.set((asked * (reach / size)).larger(asked.lesser(FINEST)))
                });
                tightest = tightest.lesser(relative);
                [relative, scribe.number(UNDERFLOW), (atol * peak).lesser(atol * reach).larger(UNDERFLOW)]
            } else {
                let floor = (atol * peak).lesser(atol).larger(UNDERFLOW);
                [asked, floor, floor]
            };
            Term::keep_all(&std::mem::replace(&mut tolerance.each[i], allowance), &allowance);
        }
        std::mem::replace(&mut tolerance.tightest, tightest).keep(tightest);
    }

    pub fn reject(&self) {
        let [.., calm] = self.carried;
        calm.keep(0.0);
    }
}
