//! The Illinois method: false position, halving the value at an end that is kept twice running.

/// A bracket on a zero. The ends are (time, value), and `before` comes first along the run.
pub struct Illinois {
    pub before: (f64, f64),
    pub after: (f64, f64),
    tolerance: f64,
    /// Which end the last trial replaced.
    last_crossed: Option<bool>,
    trials: u32,
    /// The width that the bracket should be under at the next check.
    due: f64,
}

impl Illinois {
    /// Every so many trials the bracket must have halved, or it is bisected. That copes with jumps.
    const PATIENCE: u32 = 4;

    pub fn new(before: (f64, f64), after: (f64, f64), tolerance: f64) -> Self {
        Illinois {
            before,
            after,
            tolerance,
            last_crossed: None,
            trials: 0,
            due: 0.5 * (after.0 - before.0).abs(),
        }
    }

    /// The time to try next, or `None` once the bracket is tight.
    pub fn propose(&mut self) -> Option<f64> {
        let (length, width) = (self.after.0 - self.before.0, (self.after.0 - self.before.0).abs());
        if width <= self.tolerance {
            return None;
        }
        let mut share = self.before.1 / (self.before.1 - self.after.1);
        self.trials += 1;
        if self.trials.is_multiple_of(Self::PATIENCE) {
            share = if width > self.due { 0.5 } else { share };
            self.due = 0.5 * width;
        }
        // Keeping off the ends lets a trial beside the zero close the bracket from the far side.
        let margin = (0.75 * self.tolerance / width).min(0.5);
        let t =
            self.before.0 + length * if share.is_nan() { 0.5 } else { share.max(margin).min(1.0 - margin) };
        let inside = |t: &f64| self.before.0.min(self.after.0) < *t && *t < self.before.0.max(self.after.0);
        [t, self.before.0 + 0.5 * length].into_iter().find(inside)
    }

    pub fn update(&mut self, trial: (f64, f64), crossed: bool) {
        let (replaced, kept) =
            if crossed { (&mut self.after, &mut self.before) } else { (&mut self.before, &mut self.after) };
        *replaced = trial;
        if self.last_crossed.replace(crossed) == Some(crossed) {
            kept.1 *= 0.5;
        }
    }
}
