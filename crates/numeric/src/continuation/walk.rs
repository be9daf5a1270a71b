//! Step control: steps are as long as the bending of the curve allows.

use super::{Curve, Station, step};

/// A step aims at this share of the greatest turn, and is at most `GROWTH` times the last.
const SAFETY: f64 = 0.6;
const GROWTH: f64 = 2.0;

#[derive(Clone, Copy, Debug)]
pub struct Control {
    /// Lengths of a step.
    pub first: f64,
    pub longest: f64,
    pub shortest: f64,
    /// The greatest angle through which the tangent may turn in a step.
    pub turn: f64,
    /// The corrector stops at a correction as small as this.
    pub tolerance: f64,
}

impl Default for Control {
    fn default() -> Self {
        Self { first: 0.005, longest: 0.04, shortest: 1e-9, turn: 0.25, tolerance: 1e-10 }
    }
}

pub struct Walk {
    pub here: Station,
    /// Of the next step to be tried.
    pub length: f64,
    pub control: Control,
}

impl Walk {
    pub fn new(from: Station, control: Control) -> Self {
        Self { here: from, length: control.first, control }
    }

    /// Moves on, and gives the station that it has left. `None` if not even the shortest step succeeds.
    pub fn advance<C: Curve>(&mut self, curve: &mut C) -> Result<Option<Station>, C::Error> {
        let Control { longest, shortest, turn, tolerance, .. } = self.control;
        while self.length >= shortest {
            if let Some(next) = step(curve, &self.here, self.length, tolerance, None)? {
                // On an arc of a circle the chord turns half as far as the tangent. After a leap to a parallel
                // curve, only the chord has turned.
                let chord: Vec<f64> = next.at.iter().zip(&self.here.at).map(|(to, from)| to - from).collect();
                let turned = self.here.angle(&next.tangent).max(2.0 * self.here.angle(&chord));
                if turned <= turn {
                    self.length = longest.min(self.length * GROWTH.min(SAFETY * turn / turned));
                    return Ok(Some(std::mem::replace(&mut self.here, next)));
                }
            }
            self.length *= 0.4;
        }
        Ok(None)
    }

    /// Takes back a step that began at `left`, to try one half as long.
    pub fn retreat(&mut self, left: Station) {
        self.length = 0.5 * left.ahead(&self.here.at);
        self.here = left;
    }
}
