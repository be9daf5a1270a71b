//! ∂f/∂y as an implicit method keeps it: in full, or only the entries that the system's sparsity names.

use numeric::linear::{Band, spectral_radius};

use crate::rhs::{Context, Rhs};
use crate::{Sparsity, System};

pub struct Jacobian {
    pub entries: Vec<f64>,
    /// Says where the entries are. It is not fitted to those of a matrix in full until that is to be factorised.
    pub band: Band,
    sparsity: Option<Sparsity>,
}

impl Jacobian {
    pub fn new(system: &dyn System, n: usize) -> Self {
        let (sparsity, band) = Sparsity::of(system, n).unzip();
        let band = band.cloned().unwrap_or_else(|| Band::new(n));
        Jacobian { entries: vec![0.0; band.entries()], band, sparsity: sparsity.cloned() }
    }

    /// Forms it at a point, and counts the work.
    pub fn form(&mut self, rhs: &mut Rhs, t: f64, y: &[f64]) {
        rhs.context.stats.evaluations += rhs.jacobian(t, y, self.sparsity.as_ref(), &mut self.entries);
        self.report(rhs.context, 1);
    }

    /// Tells the run that it has been formed so many times more.
    pub fn report(&self, context: &mut Context, times: u64) {
        context.stats.jacobians += times;
        for (row, damping) in context.damping.iter_mut().enumerate() {
            *damping = self.band.diagonal(&self.entries, row).abs();
        }
    }

    /// Roughly the size of its largest eigenvalue. `scratch` holds three vectors.
    pub fn radius(&self, scratch: &mut [f64]) -> f64 {
        spectral_radius(&self.entries, &self.band, scratch)
    }
}
