//! An invented day on a two-lane road, with a morning rush and an evening jam.
//!
//! Each driver either follows the vehicle ahead, at a gap of about a second and a half, or travels freely, at a
//! gap drawn so that the flow meets the demand of that hour. Nothing here is fitted to a real road.

use crate::{DAY, Vehicle};
use numeric::Sort;
use std::fmt::Write;

const SEED: u64 = 20;
const FOLLOWING_GAP: f64 = 1.45;

struct Dice(u64);

impl Dice {
    /// Uniform on (0, 1].
    fn uniform(&mut self) -> f64 {
        let bits = numeric::split_mix::draw(self.0);
        self.0 = self.0.wrapping_add(numeric::split_mix::GAMMA);
        ((bits >> 11) + 1) as f64 / (1_u64 << 53) as f64
    }

    /// Bell-shaped, with mean 0 and variance 1, and never beyond 3.
    fn bell(&mut self) -> f64 {
        2.0 * (self.uniform() + self.uniform() + self.uniform()) - 3.0
    }
}

fn hump(hour: f64, peak: f64, width: f64) -> f64 {
    libm::exp(-((hour - peak) / width).powi(2))
}

/// The vehicles that would like to pass in an hour, in each lane, and how far the road is jammed, from 0 to 1.
fn conditions(hour: f64) -> (f64, f64) {
    let demand = 60.0
        + 650.0 * hump(hour, 13.5, 5.5)
        + 1500.0 * hump(hour, 7.9, 1.15)
        + 1500.0 * hump(hour, 17.3, 1.5);
    (demand, hump(hour, 17.4, 0.8))
}

pub fn day() -> Vec<Vehicle> {
    let (mut dice, mut vehicles) = (Dice(SEED), Vec::new());
    let rounded = |value: f64, parts: f64| libm::round(value * parts) / parts;
    for (lane, free_speed, lorries) in [(0, 94.0, 0.12), (1, 106.0, 0.02)] {
        let mut time = 60.0 * dice.uniform();
        while time < DAY - 1.0 {
            let (demand, jam) = conditions(time / 3600.0);
            let crowding = (demand / 2100.0).min(1.0);
            let usual = free_speed * (1.0 - 0.2 * crowding) * (1.0 - 0.83 * jam);
            let speed = libm::round(usual * (1.0 + (0.09 - 0.04 * crowding) * dice.bell())) / 3.6;
            let length = rounded(
                if dice.uniform() < lorries { 14.0 + 1.5 * dice.bell() } else { 4.4 + 0.3 * dice.bell() },
                10.0,
            );
            vehicles.push(Vehicle { time: rounded(time, 100.0), lane, speed, length });
            // Even a crawling driver leaves a few metres.
            let following =
                FOLLOWING_GAP * libm::exp(0.4 * dice.bell()) * (1.0 - 0.2 * crowding) + 5.0 / speed;
            let (spare, free_share) = ((3600.0 / demand - 1.7).max(0.0) * (1.0 - jam), 1.0 - 0.85 * crowding);
            let free = if dice.uniform() < free_share {
                -libm::log(dice.uniform()) * spare / free_share
            } else {
                0.0
            };
            time += length / speed + following + free;
        }
    }
    vehicles
}

/// The day as a detector would record it.
pub fn csv() -> String {
    let mut vehicles = day();
    vehicles.order_by(|a, b| a.time.total_cmp(&b.time));
    let mut text =
        String::from("Simulated traffic: not a record of any real road\ntime_s,lane,speed_kmh,length_m\n");
    for Vehicle { time, lane, speed, length } in vehicles {
        let _ = writeln!(text, "{time:.2},{},{:.0},{length:.1}", lane + 1, speed * 3.6);
    }
    text
}
