//! Long work reports to a meter, which may call it off.

use lang::{Run, Solved};

/// The most steps between two reports, for one unknown.
const LONGEST_STRETCH: u64 = 2048;
/// The first stretch is this many times shorter.
const FIRST_SHARE: u64 = 64;
/// In a model of so few operations, a short run would spend a good part of its time in pausing, so it starts further on.
const LIGHT: usize = 60;
const FIRST_SHARE_IF_LIGHT: u64 = 4;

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

pub fn finish(
    mut run: Run,
    unknowns: usize,
    observer: Option<&mut dyn ode::Observer>,
    meter: &mut dyn Meter,
) -> Result<Solved, Interrupted> {
    advance_from(FIRST_SHARE, &mut run, unknowns, observer, meter).map(|()| run.finish())
}

/// Takes a run that stands alone to its end. After an interruption, another call carries on.
pub fn advance(run: &mut Run, meter: &mut dyn Meter) -> Result<(), Interrupted> {
    let model = run.model();
    let is_light = model.operations() <= LIGHT && !model.has_events() && model.boundary().is_none();
    let (share, unknowns) =
        (if is_light { FIRST_SHARE_IF_LIGHT } else { FIRST_SHARE }, model.unknowns().len());
    advance_from(share, run, unknowns, None, meter)
}

/// Goes to the end in stretches that start short, because one step of a large model can take milliseconds.
fn advance_from(
    first_share: u64,
    run: &mut Run,
    unknowns: usize,
    mut observer: Option<&mut dyn ode::Observer>,
    meter: &mut dyn Meter,
) -> Result<(), Interrupted> {
    let longest = (LONGEST_STRETCH / unknowns.max(1) as u64).max(1);
    let mut stretch = longest.div_ceil(first_share);
    while meter.proceed(run.progress()) {
        let done = match &mut observer {
            Some(observer) => run.advance_observed(stretch, *observer),
            None => run.advance(stretch),
        };
        if done {
            return Ok(());
        }
        stretch = (stretch + stretch.div_ceil(2)).min(longest);
    }
    Err(Interrupted)
}
