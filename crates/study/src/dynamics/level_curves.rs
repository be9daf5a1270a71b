//! Curves in a plane along which a rate is zero, or a quantity is constant.

use super::plane::Plane;
use crate::{Analysis, Quantity, Studied, Study};
use numeric::contour::Samples;
use numeric::{Point, Sort};

/// Where one rate is zero.
pub struct Nullcline {
    pub curves: Vec<Vec<Point>>,
    /// The rate is zero over a whole region, which no curve shows.
    pub is_flat: bool,
}

#[derive(PartialEq)]
pub struct NullclinesIn(pub Plane);

impl Analysis for NullclinesIn {
    type Finding = [Nullcline; 2];

    fn run(&self, study: &mut Study) -> Studied<[Nullcline; 2]> {
        let mut nullcline = |axis: usize| -> Studied<Nullcline> {
            let rate = |at| self.0.field(at)[axis];
            let samples = Samples::new(self.0.window, &rate, |done| study.tick(done))?;
            Ok(Nullcline {
                curves: samples.curves(0.0, |done| study.tick(done))?,
                is_flat: samples.is_flat(),
            })
        };
        Ok([nullcline(0)?, nullcline(1)?])
    }
}

pub struct LevelCurves {
    /// About evenly spaced round a minimum.
    pub spread: Vec<Vec<Point>>,
    /// The level at the model's start, if it has one, and its curves.
    pub through_start: Option<(f64, Vec<Vec<Point>>)>,
}

pub fn level_curves(
    study: &mut Study,
    plane: &Plane,
    quantity: &Quantity,
    count: usize,
) -> Studied<LevelCurves> {
    let height = |at| plane.value(quantity, at);
    let samples = Samples::new(plane.window, &height, |done| study.tick(done))?;
    let mut curves = |level: f64| samples.curves(level, |done| study.tick(done));
    let (mut heights, mut spread) = (samples.some().collect::<Vec<_>>(), Vec::new());
    heights.order_by(f64::total_cmp);
    for index in 1..=count {
        // The share of the window that lies below a level goes with the square of its curve's radius.
        let radius = index as f64 / (count as f64 + 0.5);
        if let Some(&level) = heights.get((radius * radius * heights.len() as f64) as usize) {
            spread.extend(curves(level)?);
        }
    }
    let level = height(plane.start());
    Ok(LevelCurves {
        spread,
        through_start: if level.is_finite() { Some((level, curves(level)?)) } else { None },
    })
}
