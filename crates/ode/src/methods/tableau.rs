//! Explicit Runge–Kutta methods as data.

use super::scheme::Butcher;
use crate::Task;

/// The Butcher tableau of an explicit Runge–Kutta method.
#[derive(Debug)]
#[non_exhaustive]
pub struct Tableau {
    /// Row i holds the weights of the i earlier slopes in stage i.
    pub a: &'static [&'static [f64]],
    /// The weights of the slopes in the result.
    pub b: &'static [f64],
    /// The time of each stage, as a fraction of the step.
    pub c: &'static [f64],
    /// The weights of the slopes in the error estimate; empty if there is none.
    pub error: &'static [f64],
    /// A second estimate, of lower order, that scales the first.
    pub(crate) coarse_error: &'static [f64],
    pub(crate) interpolant: Interpolant,
}

/// How a step is filled in between its ends.
#[derive(Debug)]
pub enum Interpolant {
    Line,
    /// Matches the slope at the start.
    Parabola,
    /// Matches the slope at the start, and takes the last stage for the slope at the end.
    LastStage,
    /// Matches the slopes at both ends. The slope at the end is the stage after the tableau's, unless the
    /// tableau already ends with it. Then come the further stages `a` and `c`, and each row of `bends`
    /// weighs all these slopes into one more term of the polynomial.
    Hermite {
        a: &'static [&'static [f64]],
        c: &'static [f64],
        bends: &'static [&'static [f64]],
    },
}

impl Tableau {
    /// Whether the last stage is taken at the result, and so is the first stage of the next step.
    pub(crate) fn ends_at_result(&self) -> bool {
        let is_result = |(last, rest): (&f64, &[f64])| *last == 0.0 && self.a.last() == Some(&rest);
        self.c.last() == Some(&1.0) && self.b.split_last().is_some_and(is_result)
    }

    /// One more evaluation is little beside a long step's, and within a batch it is all but free.
    fn looks_ahead(&self) -> bool {
        self.ends_at_result() || !self.coarse_error.is_empty()
    }

    fn stages_before_result(&self) -> usize {
        self.c.len() - usize::from(self.ends_at_result())
    }

    /// The weights of the error estimate, then of the coarse one.
    pub(crate) fn estimates(&self) -> impl Iterator<Item = &'static [f64]> {
        [self.error, self.coarse_error].into_iter().take_while(|weights| !weights.is_empty())
    }

    /// The tasks that attempt a step.
    pub(crate) fn attempt(&self) -> Vec<Task> {
        let before_result = self.stages_before_result();
        let mut tasks = Vec::with_capacity(self.c.len() + 4);
        tasks.push(Task::StartStage);
        tasks.extend(self.a.iter().zip(self.c).take(before_result).skip(1).map(|(a, &c)| Task::Stage(a, c)));
        tasks.push(Task::Result(&self.b[..before_result]));
        tasks.extend(self.looks_ahead().then_some(Task::EndStage(before_result)));
        tasks.extend(self.estimates().enumerate().map(|(index, weights)| Task::Sum(index, weights)));
        tasks
    }

    /// The tasks that then find its bends beyond the first two.
    pub(crate) fn interpolation(&self) -> Vec<Task> {
        let Interpolant::Hermite { a, c, bends } = self.interpolant else { return Vec::new() };
        let end = (!self.looks_ahead()).then_some(Task::EndStage(self.stages_before_result()));
        let stages = a.iter().zip(c).map(|(a, &c)| Task::Stage(a, c));
        let sums = bends.iter().enumerate().map(|(index, weights)| Task::Sum(index, weights));
        end.into_iter().chain(stages).chain(sums).collect()
    }

    /// Those of an attempt, of the slope at its end unless that is among them, and of its curve besides.
    pub(crate) fn evaluations(&self) -> [u64; 3] {
        let looks_ahead = usize::from(self.looks_ahead());
        [self.stages_before_result() - 1 + looks_ahead, 1 - looks_ahead, self.slots() - self.c.len() - 1]
            .map(|count| count as u64)
    }

    pub(crate) fn matches_both_slopes(&self) -> bool {
        matches!(self.interpolant, Interpolant::Hermite { .. })
    }

    /// A stage at the end time.
    pub(crate) fn twin(&self) -> Option<usize> {
        self.c.iter().position(|&c| c == 1.0)
    }

    /// The first stage that is near the middle of the step, or failing that its start.
    pub(crate) fn middle_stage(&self) -> usize {
        self.c.iter().position(|c| (0.29..0.71).contains(c)).unwrap_or(0)
    }

    /// The most slopes that a step samples, its interpolant included.
    pub(crate) fn slots(&self) -> usize {
        let more = if let Interpolant::Hermite { c, .. } = self.interpolant { c.len() } else { 0 };
        self.c.len() + 1 + more
    }

    pub(crate) fn butcher(&self) -> Butcher {
        let other = self.b.iter().zip(self.error).map(|(weight, error)| weight - error).collect();
        let (c, a) = (self.c.into(), self.a.iter().map(|&row| row.into()).collect());
        Butcher { c, a, b: self.b.into(), companion: (!self.error.is_empty()).then_some(other) }
    }

    /// The number of vectors that its interpolant stores.
    pub(crate) const fn bends(&self) -> usize {
        match self.interpolant {
            Interpolant::Line => 0,
            Interpolant::Parabola => 1,
            Interpolant::LastStage => 2,
            Interpolant::Hermite { bends, .. } => 2 + bends.len(),
        }
    }
}

pub const EULER: Tableau = Tableau {
    a: &[&[]],
    b: &[1.0],
    c: &[0.0],
    error: &[],
    coarse_error: &[],
    interpolant: Interpolant::Line,
};

pub const HEUN: Tableau = Tableau {
    a: &[&[], &[1.0]],
    b: &[0.5, 0.5],
    c: &[0.0, 1.0],
    interpolant: Interpolant::Parabola,
    ..EULER
};

pub const MIDPOINT: Tableau = Tableau {
    a: &[&[], &[0.5]],
    b: &[0.0, 1.0],
    c: &[0.0, 0.5],
    interpolant: Interpolant::Parabola,
    ..EULER
};

pub const RK4: Tableau = Tableau {
    a: &[&[], &[0.5], &[0.0, 0.5], &[0.0, 0.0, 1.0]],
    b: &[1.0 / 6.0, 1.0 / 3.0, 1.0 / 3.0, 1.0 / 6.0],
    c: &[0.0, 0.5, 0.5, 1.0],
    interpolant: Interpolant::LastStage,
    ..EULER
};

/// Fehlberg's pair, advancing with its fourth-order result. The interpolant is the one of order 4 that
/// also integrates t⁴ exactly to the middle of the step.
#[rustfmt::skip]
pub const RKF45: Tableau = Tableau {
    a: &[
        &[],
        &[1.0 / 4.0],
        &[3.0 / 32.0, 9.0 / 32.0],
        &[1932.0 / 2197.0, -7200.0 / 2197.0, 7296.0 / 2197.0],
        &[439.0 / 216.0, -8.0, 3680.0 / 513.0, -845.0 / 4104.0],
        &[-8.0 / 27.0, 2.0, -3544.0 / 2565.0, 1859.0 / 4104.0, -11.0 / 40.0],
    ],
    b: &[25.0 / 216.0, 0.0, 1408.0 / 2565.0, 2197.0 / 4104.0, -1.0 / 5.0, 0.0],
    c: &[0.0, 1.0 / 4.0, 3.0 / 8.0, 12.0 / 13.0, 1.0, 1.0 / 2.0],
    error: &[-1.0 / 360.0, 0.0, 128.0 / 4275.0, 2197.0 / 75240.0, -1.0 / 50.0, -2.0 / 55.0],
    coarse_error: &[],
    interpolant: Interpolant::Hermite { a: &[], c: &[], bends: &[
        &[-83.0 / 72.0, 0.0, 5632.0 / 855.0, -28561.0 / 15048.0, -2.0 / 5.0, -62.0 / 11.0, 5.0 / 2.0],
    ] },
};

/// Dormand and Prince's pair, with its interpolant of order 4 (Hairer, Nørsett and Wanner I, II.5 and II.6).
#[rustfmt::skip]
pub const DOPRI5: Tableau = Tableau {
    a: &[
        &[],
        &[1.0 / 5.0],
        &[3.0 / 40.0, 9.0 / 40.0],
        &[44.0 / 45.0, -56.0 / 15.0, 32.0 / 9.0],
        &[19372.0 / 6561.0, -25360.0 / 2187.0, 64448.0 / 6561.0, -212.0 / 729.0],
        &[9017.0 / 3168.0, -355.0 / 33.0, 46732.0 / 5247.0, 49.0 / 176.0, -5103.0 / 18656.0],
        &[35.0 / 384.0, 0.0, 500.0 / 1113.0, 125.0 / 192.0, -2187.0 / 6784.0, 11.0 / 84.0],
    ],
    b: &[35.0 / 384.0, 0.0, 500.0 / 1113.0, 125.0 / 192.0, -2187.0 / 6784.0, 11.0 / 84.0, 0.0],
    c: &[0.0, 1.0 / 5.0, 3.0 / 10.0, 4.0 / 5.0, 8.0 / 9.0, 1.0, 1.0],
    error: &[71.0 / 57600.0, 0.0, -71.0 / 16695.0, 71.0 / 1920.0, -17253.0 / 339200.0, 22.0 / 525.0, -1.0 / 40.0],
    coarse_error: &[],
    interpolant: Interpolant::Hermite { a: &[], c: &[], bends: &[&[
        -1.1270175653862835, 0.0, 2.675424484351598, -5.685526961588504,
        3.5219323679207912, -1.7672812570757455, 2.382468931778144,
    ]] },
};
