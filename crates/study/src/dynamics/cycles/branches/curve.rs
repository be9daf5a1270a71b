//! The shooting equations as a curve to follow. Its unknowns are the coordinates at each section, the logarithm of
//! the period, and the parameter.

use super::finding::CyclePoint;
use crate::dynamics::cycles::cycle::Stability;
use crate::dynamics::cycles::effort::Effort;
use crate::dynamics::cycles::flow::Flow;
use crate::dynamics::cycles::passage::DIFFERENCE;
use crate::dynamics::cycles::sections::Sections;
use crate::dynamics::cycles::shooting::Shot;
use crate::dynamics::cycles::track::Track;
use lang::Varying;
use numeric::Interval;
use numeric::continuation::{self, Curve, Station};
use numeric::linear::irregular;
use std::convert::Infallible;
use std::rc::Rc;

/// The corrector's last step is no longer than this, and what is left is about its square.
pub const TOLERANCE: f64 = 1e-7;
/// These changes count as much as moving the loop by its own size: in the logarithm of the period, and as a share of
/// the range.
const PERIOD_SCALE: f64 = 1.5;
const RANGE_SCALE: f64 = 0.25;
/// Multipliers this near the unit circle decide nothing.
const MARGIN: f64 = 1e-7;

/// A model over the range of a parameter.
#[derive(Clone, Copy)]
pub struct Family<'a> {
    pub effort: &'a Effort<'a>,
    pub varying: &'a Varying,
    pub range: Interval,
    /// The sizes of the unknowns in the model at large.
    pub units: &'a [f64],
}

impl<'a> Family<'a> {
    pub fn flow(self, value: f64) -> Flow<'a> {
        Flow { effort: self.effort, model: self.varying.model(), varied: Some((self.varying, value)) }
    }
}

pub struct Loops<'a> {
    pub family: Family<'a>,
    pub sections: Sections,
    /// With the point at which it was made.
    latest: Option<(Vec<f64>, Rc<Shot>)>,
}

pub fn parameter(station: &Station) -> f64 {
    station.at[station.at.len() - 1]
}

/// How fast the logarithm of the period and the parameter change along the branch. However the loop is cut, they do so alike.
pub fn trend(station: &Station) -> [f64; 2] {
    [2, 1].map(|back| station.tangent[station.at.len() - back])
}

impl<'a> Loops<'a> {
    pub fn new(family: Family<'a>, sections: Sections) -> Self {
        Self { family, sections, latest: None }
    }

    /// Cuts a closed track afresh, and finds it on the new curve, facing either way.
    pub fn through(family: Family<'a>, track: &Track, value: f64) -> Option<(Self, Station)> {
        let mut loops = Self::new(family, Sections::along(family.flow(value), track, family.units)?);
        let guess = [vec![0.0; loops.sections.size()], vec![libm::log(track.duration()), value]].concat();
        let scales = loops.scales(&guess);
        // The guess is on the curve already, so nearly any direction crosses it there.
        let station = [0, 1].into_iter().find_map(|attempt| {
            let way: Vec<f64> = (0..guess.len()).map(|j| scales[j] * irregular(j + 7 * attempt)).collect();
            loops.start(&guess, &way).filter(|station| station.distance(&station.at, &guess) < 1e-4)
        })?;
        Some((loops, station))
    }

    pub fn start(&mut self, guess: &[f64], way: &[f64]) -> Option<Station> {
        let Ok(station) = continuation::start(self, guess, way, TOLERANCE);
        station
    }

    /// Where `test` changes sign between two stations.
    pub fn locate(&mut self, ends: [&Station; 2], test: &dyn Fn(&mut Self, &Station) -> f64) -> Station {
        let Ok(ends) = continuation::locate(self, ends, TOLERANCE, &mut |loops: &mut Self, at: &Station| {
            Ok(test(loops, at))
        });
        let [before, after] = ends;
        if test(self, &before).abs() < test(self, &after).abs() { before } else { after }
    }

    pub fn shot(&mut self, at: &[f64]) -> Option<Rc<Shot>> {
        if self.latest.as_ref().is_none_or(|(known, _)| known != at) {
            let shot = Shot::new(self.family.flow(at[at.len() - 1]), &self.sections, &at[..at.len() - 2])?;
            self.latest = Some((at.to_vec(), Rc::new(shot)));
        }
        self.latest.as_ref().map(|(_, shot)| shot.clone())
    }

    pub fn point(&mut self, station: &Station) -> Option<CyclePoint> {
        let (shot, value) = (self.shot(&station.at)?, parameter(station));
        let multipliers = shot.multipliers(&self.sections, self.family.flow(value).is_smooth())?;
        let stability = Stability::of(&multipliers, MARGIN);
        Some(CyclePoint { parameter: value, cycle: shot.cycle(multipliers, stability).thinned() })
    }

    /// For each passage, the derivatives of its arrival by the parameter.
    fn by_parameter(&self, shot: &Shot, value: f64) -> Option<Vec<Vec<f64>>> {
        if self.family.flow(value).is_smooth() {
            return shot.passages.iter().map(|passage| passage.derivatives.last().cloned()).collect();
        }
        let offset = DIFFERENCE * RANGE_SCALE * self.family.range.width() / 100.0;
        let moved = Shot::new(self.family.flow(value + offset), &self.sections, &shot.at)?;
        let changes = shot.passages.iter().zip(&moved.passages).map(|(here, there)| {
            there.arrival.iter().zip(&here.arrival).map(|(there, here)| (there - here) / offset).collect()
        });
        Some(changes.collect())
    }
}

impl Curve for Loops<'_> {
    type Error = Infallible;

    fn evaluate(&mut self, at: &[f64], values: &mut [f64], jacobian: &mut [f64]) -> Result<(), Infallible> {
        let (width, count) = (at.len(), at.len() - 2);
        let found = self.shot(at).and_then(|shot| Some((self.by_parameter(&shot, at[count + 1])?, shot)));
        let Some((by_parameter, shot)) = found else {
            values.fill(f64::NAN);
            jacobian.fill(f64::NAN);
            return Ok(());
        };
        let (period, size) = (shot.period(), count / shot.passages.len());
        values[..count].copy_from_slice(&shot.gaps);
        values[count] = libm::log(period) - at[count];
        jacobian.fill(0.0);
        shot.add_jacobian(&self.sections, width, jacobian);
        let (rows, timing) = jacobian.split_at_mut(count * width);
        for (k, (leg, passage)) in self.sections.legs.iter().zip(&shot.passages).enumerate() {
            for i in 0..size {
                rows[(k * size + i) * width + count + 1] = by_parameter[k][i];
                timing[leg.ends[0] * size + i] += passage.derivatives[i][size] / period;
            }
            timing[count + 1] += by_parameter[k][size] / period;
        }
        timing[count] = -1.0;
        Ok(())
    }

    fn scales(&self, at: &[f64]) -> Vec<f64> {
        let coordinates = vec![(self.sections.planes.len() as f64).sqrt(); at.len() - 2];
        [coordinates, vec![PERIOD_SCALE, RANGE_SCALE * self.family.range.width()]].concat()
    }
}
