//! What happens on one step of a branch: folds, branch points, and modes that begin or cease to grow.

use super::equations::Equations;
use super::finding::Kind;
use super::spectrum::Spectrum;
use crate::dynamics::lyapunov::Lyapunov;
use numeric::Sort;
use numeric::continuation::{Station, locate};

/// Of the corrector, in the scales.
pub const TOLERANCE: f64 = 1e-9;
/// Special points this near each other are one.
pub const TOGETHER: f64 = 1e-4;
/// A tangent with less than this of the parameter in it is upright.
const UPRIGHT: f64 = 1e-9;
/// Branches that come no nearer than this do not cross.
const CROSSING: f64 = 1e-5;
/// At its zero a test function is below this share of its size at the ends of the step. At a jump it is not.
const VANISHING: f64 = 1e-2;
/// An imaginary part below this share of the change in the real part over the step is round-off.
const REAL: f64 = 1e-5;

/// A station, with its eigenvalues.
#[derive(Clone)]
pub struct Stop {
    pub station: Station,
    pub spectrum: Spectrum,
}

/// A place within a step at which stability may change.
pub struct Cut {
    pub station: Station,
    /// `None` where an eigenvalue jumps.
    pub kind: Option<Kind>,
    /// More modes are critical than its kind needs.
    pub is_multiple: bool,
}

pub fn is_upright(station: &Station) -> bool {
    let last = station.at.len() - 1;
    station.tangent[last].abs() < UPRIGHT * station.scales[last]
}

/// The cuts of a step, in order. `None` if the step has leapt to another branch, or over a jump.
pub fn cuts(equations: &mut Equations, [from, to]: [&Stop; 2]) -> Option<Vec<Cut>> {
    let (n, ends, mut cuts) = (equations.n, [&from.station, &to.station], Vec::<Cut>::new());
    if ends[0].orientation != ends[1].orientation {
        let size = ends[1].determinant_beside(ends[0]).abs().max(1.0);
        let (station, gap, value) = zero(equations, ends, |_, at| at.determinant_beside(ends[0]));
        if gap > CROSSING {
            return None;
        }
        let kind = (value <= VANISHING * size).then_some(Kind::Branch);
        cuts.push(Cut { station: straightened(station, ends), kind, is_multiple: false });
    }
    if ends[0].tangent[n] * ends[1].tangent[n] < 0.0 && !ends.into_iter().all(is_upright) {
        let (station, ..) = zero(equations, ends, |_, at| at.tangent[n]);
        if cuts.iter().all(|cut| station.distance(&station.at, &cut.station.at) > TOGETHER) {
            cuts.push(Cut { station, kind: Some(Kind::Fold), is_multiple: false });
        }
    }
    let crosses = |k: &usize| from.spectrum.modes[*k].sign * to.spectrum.modes[*k].sign < 0.0;
    let crossing: Vec<usize> = (0..n).filter(crosses).collect();
    if crossing.len() != 1 || cuts.len() != 1 {
        let mut done = 0;
        for k in crossing {
            if k >= done {
                done = k + cross(equations, [from, to], k, &mut cuts);
            }
        }
    }
    cuts.order_by(|a, b| ends[0].ahead(&a.station.at).total_cmp(&ends[0].ahead(&b.station.at)));
    Some(cuts)
}

/// Adds the cut at which the k-th mode is critical, and gives the number of modes from it on that are so too.
fn cross(equations: &mut Equations, [from, to]: [&Stop; 2], k: usize, cuts: &mut Vec<Cut>) -> usize {
    let ends = [&from.station, &to.station];
    let growth = |equations: &Equations, at: &Station| Spectrum::at(equations, &at.at, false).modes[k].growth;
    let (station, _, left) = zero(equations, ends, growth);
    let change = (from.spectrum.modes[k].growth - to.spectrum.modes[k].growth).abs();
    let modes = Spectrum::at(equations, &station.at, false).modes;
    let together =
        modes[k..].iter().filter(|mode| (mode.growth - modes[k].growth).abs() <= REAL * change).count();
    let (value, is_pair) = (modes[k].value, modes[k].value.im.abs() > REAL * change);
    let is_multiple = together > 1 + usize::from(is_pair);
    let kind = match (equations.is_map, is_pair) {
        _ if left > VANISHING * change => None,
        (false, true) => {
            let is_supercritical = is_supercritical(equations, &station.at).filter(|_| !is_multiple);
            Some(Kind::Hopf { frequency: value.im.abs(), is_supercritical })
        }
        (true, true) => Some(Kind::NeimarkSacker { angle: libm::atan2(value.im.abs(), value.re) }),
        (true, false) if value.re < 0.0 => Some(Kind::PeriodDoubling),
        _ => Some(Kind::Branch),
    };
    let is_steady = matches!(kind, None | Some(Kind::Branch));
    match cuts.iter_mut().find(|cut| station.distance(&station.at, &cut.station.at) <= TOGETHER) {
        Some(known) if is_steady => known.is_multiple |= is_multiple,
        _ if is_steady => cuts.push(Cut { station: straightened(station, ends), kind, is_multiple }),
        _ => cuts.push(Cut { station, kind, is_multiple }),
    }
    together.max(1)
}

fn is_supercritical(equations: &Equations, point: &[f64]) -> Option<bool> {
    let (model, n) = (equations.varying.model(), equations.n);
    let name = model.parameters()[equations.varying.index()].name.clone();
    Lyapunov::at(&model.with(&[(name, point[n])]).ok()?, &point[..n])?.is_damping()
}

/// The station nearest a zero of a test, the width of the last bracket on it, and the size of the test there.
pub fn zero(
    equations: &mut Equations,
    ends: [&Station; 2],
    test: impl Fn(&Equations, &Station) -> f64,
) -> (Station, f64, f64) {
    let Ok([before, after]) = locate(equations, ends, TOLERANCE, |equations, at| Ok(test(equations, at)));
    let gap = before.distance(&before.at, &after.at);
    let [first, second] = [&before, &after].map(|at| test(equations, at).abs());
    if first <= second { (before, gap, first) } else { (after, gap, second) }
}

/// At a branch point the equations do not give the tangent, so it is taken from the ends of the step.
pub fn straightened(mut station: Station, [from, to]: [&Station; 2]) -> Station {
    let share = from.ahead(&station.at) / from.ahead(&to.at);
    let heading = from.heading(to, share);
    let length = station.dot(&heading, &heading).sqrt();
    station.tangent = heading.iter().map(|entry| entry / length).collect();
    station
}
