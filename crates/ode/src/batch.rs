//! The arithmetic of an explicit step as data, for a system that can do it all in one go.

/// One piece of a [`Batch`]. Weights apply to the stages' slopes in order, and Σ adds the products to 0
/// from first to last.
#[derive(Clone, Copy, Debug)]
pub enum Task {
    /// Makes the start of the step stage 0.
    StartStage,
    /// Takes the stage that follows those weighed: the state y + h·Σ, at this fraction of the step.
    Stage(&'static [f64], f64),
    /// Sets the result to y + h·Σ.
    Result(&'static [f64]),
    /// Makes the end of the step this stage, and sets the end slope.
    EndStage(usize),
    /// Sets this vector of the sums to h·Σ.
    Sum(usize, &'static [f64]),
}

/// Tasks to be done in order, and the step that they work on. Vectors lie one after another.
#[derive(Debug)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// Batches with the same number have the same tasks.
    pub number: usize,
    /// What to do.
    pub tasks: &'a [Task],
    /// The time at the start.
    pub t: f64,
    /// The step.
    pub h: f64,
    /// The time at fraction 1, which may differ from `t + h` by rounding.
    pub end: f64,
    /// As in [`Point::branches`](crate::Point::branches), but empty if branches are live.
    pub branches: &'a [f64],
    /// The state at the start.
    pub y: &'a [f64],
    /// The slope there.
    pub slope: &'a [f64],
    /// The state at the end.
    pub result: &'a mut [f64],
    /// The slope there.
    pub end_slope: &'a mut [f64],
    /// The time of each stage.
    pub stage_times: &'a mut [f64],
    /// The state of each stage.
    pub stage_states: &'a mut [f64],
    /// The slope of each stage.
    pub stage_slopes: &'a mut [f64],
    /// Error estimates, or terms of the interpolant.
    pub sums: &'a mut [f64],
}
