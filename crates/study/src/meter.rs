//! Long work reports to a meter, which may call it off.

use lang::{Model, Run};

/// The most steps between two reports, for one unknown.
const LONGEST_STRETCH: u64 = 2048;
/// The first stretch is of about so many of the model's operations, since a short run must not spend its time in pausing.
const FIRST_OPERATIONS: usize = 4096;

pub trait Meter {
    /// Whether to go on, given the share of the present run that is done.
    fn proceed(&mut self, progress: f64) -> bool;

    /// Whether there is time to work through this many numbers without a pause.
    fn allows(&mut self, _numbers: usize) -> bool {
        true
    }
}

pub struct Unlimited;

impl Meter for Unlimited {
    fn proceed(&mut self, _: f64) -> bool {
        true
    }
}

#[derive(Debug, PartialEq)]
pub struct Interrupted;

/// Takes a run to its end. After an interruption, another call carries on.
pub fn advance(
    run: &mut Run,
    mut observer: Option<&mut dyn ode::Observer>,
    meter: &mut dyn Meter,
) -> Result<(), Interrupted> {
    let mut stretches = stretches(run.model());
    while meter.proceed(run.progress()) {
        let done = match &mut observer {
            Some(observer) => run.advance_observed(stretches(), *observer),
            None => run.advance(stretches()),
        };
        if done {
            return Ok(());
        }
    }
    Err(Interrupted)
}

/// Takes two runs as far as they go together.
pub fn advance_abreast([one, other]: [&mut Run; 2], meter: &mut dyn Meter) -> Result<(), Interrupted> {
    let mut stretches = stretches(one.model());
    while meter.proceed(one.progress()) {
        if Run::advance_abreast([one, other], stretches()) {
            return Ok(());
        }
    }
    Err(Interrupted)
}

/// Gives the steps before each report. They start few, because one step of a large model can take milliseconds.
fn stretches(model: &Model) -> impl FnMut() -> u64 + use<> {
    let unknowns = model.unknowns().len().max(1);
    let longest = (LONGEST_STRETCH / unknowns as u64).max(1);
    let mut stretch = ((FIRST_OPERATIONS / unknowns / model.operations().max(1)) as u64).clamp(1, longest);
    move || {
        let next = (stretch + stretch.div_ceil(2)).min(longest);
        std::mem::replace(&mut stretch, next)
    }
}
