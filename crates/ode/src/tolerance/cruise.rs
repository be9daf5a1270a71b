//! The tolerance in a cruise, where no unknown is excused any noise.

use std::rc::Rc;

use super::Tolerance;
use crate::Scaling;
use crate::cruise::{Memory, Scribe, Term};

impl Tolerance {
    pub fn carry(&mut self, memory: &mut Memory, scaling: Scaling) {
        if scaling == Scaling::Absolute {
            memory.given([self.relative, self.each[0].floor]);
            return;
        }
        memory.given([self.relative]).number(&mut self.tightest);
        for allowance in Rc::make_mut(&mut self.each) {
            memory.number(&mut allowance.relative).number(&mut allowance.floor).number(&mut allowance.play);
        }
    }
}

pub struct ToleranceInCruise<'s> {
    pub(super) relative: Term<'s>,
    pub tightest: Term<'s>,
    /// Each unknown's relative tolerance, floor and play.
    pub(super) each: Vec<[Term<'s>; 3]>,
}

impl<'s> ToleranceInCruise<'s> {
    pub fn carried(scribe: &'s Scribe, n: usize, scaling: Scaling) -> Self {
        let [relative, other] = scribe.carried();
        match scaling {
            Scaling::Absolute => {
                Self { relative, tightest: relative, each: vec![[relative, other, other]; n] }
            }
            _ => Self { relative, tightest: other, each: (0..n).map(|_| scribe.carried()).collect() },
        }
    }

    pub fn over(&self, i: usize, from: Term<'s>, to: Term<'s>) -> Term<'s> {
        let [relative, floor, _] = self.each[i];
        floor + relative * to.abs().larger(from.abs())
    }

    pub fn norm(&self, from: &[Term<'s>], to: &[Term<'s>], entry: &dyn Fn(usize) -> Term<'s>) -> Term<'s> {
        self.root_mean_square(&|i| entry(i) / self.over(i, from[i], to[i]))
    }

    pub fn norm_at(&self, y: &[Term<'s>], entry: &dyn Fn(usize) -> Term<'s>) -> Term<'s> {
        self.root_mean_square(&|i| {
            let [relative, _, play] = self.each[i];
            entry(i) / (play + relative * y[i].abs())
        })
    }

    fn root_mean_square(&self, entry: &dyn Fn(usize) -> Term<'s>) -> Term<'s> {
        self.relative.scribe().root_mean_square(&(0..self.each.len()).map(entry).collect::<Vec<_>>())
    }
}
