//! The bifurcations on one step of a branch of cycles, where multipliers cross the unit circle.

use super::curve::Loops;
use super::finding::{CycleKind, CyclePoint};
use crate::dynamics::cycles::cycle::Stability;
use numeric::continuation::Station;
use numeric::{Complex, Sort};

/// At a located point a multiplier is this near where it should be. If not, the test has only jumped.
const CONFIRMED: f64 = 0.02;

/// In order along the step.
pub fn between(
    loops: &mut Loops,
    ends: [&Station; 2],
    points: [&CyclePoint; 2],
) -> Vec<(CycleKind, Station, CyclePoint)> {
    let [before, after] = points.map(|point| &point.cycle.multipliers[..]);
    let through_one =
        if ends[0].orientation == ends[1].orientation { CycleKind::Fold } else { CycleKind::Branch };
    let outside = [before, after].map(|values| values.iter().filter(|value| value.norm() > 1.0).count());
    let crossing = outside[0].min(outside[1]);
    let test = |kind: CycleKind, values: &[Complex]| match kind {
        CycleKind::Torus => libm::tanh(libm::log(values[crossing].norm())),
        CycleKind::PeriodDoubling => product(values, -1.0),
        _ => product(values, 1.0),
    };
    let is_confirmed = |kind: CycleKind, values: &[Complex]| match kind {
        CycleKind::Torus => test(kind, values).abs() < CONFIRMED && values[crossing].im.abs() > 1e-6,
        CycleKind::PeriodDoubling => values.iter().any(|value| (value + 1.0).norm() < CONFIRMED),
        _ => values.iter().any(|value| (value - 1.0).norm() < CONFIRMED),
    };
    let mut found = Vec::new();
    let torus = (outside[0].abs_diff(outside[1]) >= 2).then_some(CycleKind::Torus);
    for kind in [through_one, CycleKind::PeriodDoubling].into_iter().chain(torus) {
        if test(kind, before) * test(kind, after) >= 0.0 {
            continue;
        }
        let station = loops.locate(ends, &|loops, station| {
            loops.point(station).map_or(f64::NAN, |point| test(kind, &point.cycle.multipliers))
        });
        if let Some(mut point) =
            loops.point(&station).filter(|point| is_confirmed(kind, &point.cycle.multipliers))
        {
            point.cycle.stability = Stability::Undecided;
            found.push((kind, station, point));
        }
    }
    found.order_by(|a, b| ends[0].ahead(&a.1.at).total_cmp(&ends[0].ahead(&b.1.at)));
    found
}

/// It changes sign as a real multiplier passes `level`.
pub fn product(multipliers: &[Complex], level: f64) -> f64 {
    multipliers.iter().map(|value| (value - level) / (value.norm() + 1.0)).product::<Complex>().re
}
