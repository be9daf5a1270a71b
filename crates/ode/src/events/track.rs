//! What is remembered about one watched function: a guard, a switch's margin or a divisor.

use crate::{Direction, Guard};

/// How many flips running make a pattern.
const FLIPS: u32 = 12;
/// Flips under this share of the span apart are in a hurry.
const HURRY: f64 = 1e-4;
/// A function that has been larger, as near a pole, counts as this large.
pub(super) const LARGEST_SIZE: f64 = 1e3;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Guard(Guard),
    Switch,
    Divisor,
}

/// What a switch does to f.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    /// Too little to matter over the whole span.
    Negligible,
    /// The branches meet, but part so steeply that rounding shows.
    Kink,
    Jump,
}

pub struct Track {
    pub role: Role,
    /// Its index among those of its role.
    pub index: usize,
    /// The side of zero that it is on: 1, −1, or 0 while it is on its level or off.
    pub side: f64,
    /// The values that count as on the level. For a switch: the value below which it has crossed, and the
    /// value above which it has properly entered its branch.
    pub band: (f64, f64),
    /// How much rounding can change it, and how much the tolerance can.
    pub noise: f64,
    pub play: f64,
    /// The largest magnitude that it has had (a guard: since it was last on its level).
    pub size: f64,
    /// A divisor: the least magnitude that it has had in the present step.
    pub least: f64,
    /// Whether it crosses at the point just found.
    pub fires: bool,
    /// A guard: whether it fires by reaching its level without passing through.
    pub touches: bool,
    /// A guard that sat on its level, and will not fire if it now moves on through.
    pub may_sink: bool,
    /// A switch: whether it has entered its present branch, and how many times running it has not.
    pub entered: bool,
    pub rebounds: u32,
    /// A switch: how many times running it has flipped soon after the last, and when that was.
    pub hurried: u32,
    pub last_flip: f64,
    /// How far past zero it must go, raised while rounding or error alone is taking it across.
    pub slack: f64,
    /// When it has crossed.
    pub times: Vec<f64>,
}

impl Track {
    pub fn new(role: Role, index: usize) -> Self {
        Track {
            role,
            index,
            side: 0.0,
            band: (0.0, 0.0),
            noise: 0.0,
            play: 0.0,
            size: 0.0,
            least: f64::INFINITY,
            fires: false,
            touches: false,
            may_sink: false,
            entered: false,
            rebounds: 0,
            hurried: 0,
            last_flip: f64::NAN,
            slack: 0.0,
            times: Vec::new(),
        }
    }

    pub fn is_guard(&self) -> bool {
        matches!(self.role, Role::Guard(_))
    }

    /// The side that a directed guard is on after firing; 0 for anything else.
    pub fn far_side(&self) -> f64 {
        match self.role {
            Role::Guard(Guard { direction: Direction::Rising, .. }) => 1.0,
            Role::Guard(Guard { direction: Direction::Falling, .. }) => -1.0,
            _ => 0.0,
        }
    }

    /// The value at which it crosses.
    pub fn level(&self) -> f64 {
        if self.role == Role::Switch { self.band.0 } else { -self.side * self.slack }
    }

    /// Whether moving on to this value is a crossing: strict on the left, and for a guard inclusive on the right.
    #[inline]
    pub fn crosses_to(&self, value: f64) -> bool {
        match self.role {
            Role::Guard(_) => {
                self.side != 0.0 && self.side != self.far_side() && self.side * value <= -self.slack
            }
            Role::Switch => value < self.band.0,
            Role::Divisor => self.side * value < 0.0,
        }
    }

    /// Starts afresh from a value, which is or is not to count as zero.
    pub fn arm(&mut self, value: f64, on_level: bool) {
        let value_or_zero = if value.is_nan() { 0.0 } else { value };
        (self.side, self.may_sink) = (0.0, false);
        self.entered = !on_level || self.entered && !self.fires;
        if self.is_guard() {
            (self.slack, self.size) = (0.0, if on_level { 0.0 } else { self.size });
        }
        self.band = match self.role {
            Role::Switch => (value_or_zero.min(0.0) - self.slack, value_or_zero.max(self.slack) + self.noise),
            Role::Guard(_) if on_level => {
                (value_or_zero.min(0.0) - self.noise, value_or_zero.max(0.0) + self.noise)
            }
            _ => (0.0, 0.0),
        };
        self.move_to(value);
    }

    /// Notes that a switch flips, and returns whether the solution is trapped on it.
    /// Hurried flips that make no difference to f are rounding, and earn the switch some slack.
    pub fn flip(&mut self, t: f64, span: f64, change: Change) -> bool {
        let soon = (t - std::mem::replace(&mut self.last_flip, t)).abs() < HURRY * span;
        self.hurried = if soon { self.hurried.saturating_add(1) } else { 0 };
        self.rebounds = if self.entered || self.slack > 0.0 { 0 } else { self.rebounds.saturating_add(1) };
        let least = self.noise.max(1e-30);
        if change == Change::Jump || change == Change::Kink && self.slack > 100.0 * least {
            self.slack = if self.slack > least { self.slack / 16.0 } else { 0.0 };
        } else if self.hurried >= FLIPS {
            self.slack = 16.0 * self.slack.max(least);
        }
        change == Change::Jump && self.rebounds >= FLIPS
    }

    /// Moves on to a value without firing. Returns true if a guard has now sunk through its level.
    #[inline]
    pub fn move_to(&mut self, value: f64) -> bool {
        // Comparisons pass over NaN as `max` and `min` do, and in wasm they cost far less.
        if value.abs() > self.size {
            self.size = value.abs().min(LARGEST_SIZE);
        }
        if value.abs() < self.least {
            self.least = value.abs();
        }
        if self.is_guard() && (value.is_nan() || value.abs() >= 10.0 * self.slack) {
            self.slack = 0.0;
        }
        match self.role {
            Role::Switch => self.entered |= value > self.band.1,
            Role::Divisor if value == 0.0 => {}
            Role::Guard(_) if self.slack > 0.0 && value.abs() < 10.0 * self.slack => {}
            _ if value > self.band.1 => (self.side, self.band) = (1.0, (0.0, 0.0)),
            _ if value < self.band.0 => (self.side, self.band) = (-1.0, (0.0, 0.0)),
            _ => self.side = 0.0,
        }
        if !self.may_sink {
            return false;
        }
        // A dip within the tolerance is not yet evidence.
        let sunk = if self.far_side() == 0.0 { value.abs() } else { self.far_side() * value } > self.play;
        self.may_sink = !(sunk || value.is_nan() || self.side * self.far_side() < 0.0);
        sunk
    }
}
