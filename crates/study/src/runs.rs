//! Many runs of one model, taken two at a time, since a browser can do the arithmetic of both at once.

use crate::{Studied, Study};
use lang::{Diagnostic, Run, Solved};

/// What came of setting a run up, or of making it.
type Tried<T> = Result<T, Vec<Diagnostic>>;

pub struct Runs<'a> {
    count: usize,
    begin: Box<dyn Fn(usize) -> Tried<Run> + 'a>,
    next: usize,
    /// The second of a pair, as far as it has gone with the first.
    ahead: Option<Tried<Run>>,
}

impl<'a> Runs<'a> {
    /// `begin` sets up the run of each number below `count`.
    pub fn new(count: usize, begin: impl Fn(usize) -> Tried<Run> + 'a) -> Self {
        Self { count, begin: Box::new(begin), next: 0, ahead: None }
    }

    /// Gives the runs in order. One that is refused does not stop the others, and none is kept.
    pub fn next(&mut self, study: &mut Study) -> Studied<Tried<Solved>> {
        let run = self.ahead.take().unwrap_or_else(|| (self.begin)(self.next));
        self.next += 1;
        if self.next % 2 == 1 && self.next < self.count {
            self.ahead = Some((self.begin)(self.next));
        }
        let mut run = match run {
            Ok(run) => run,
            Err(errors) => return Ok(Err(errors)),
        };
        if let Some(Ok(other)) = &mut self.ahead {
            study.advance_abreast([&mut run, other])?;
        }
        study.finish(run, None).map(Ok)
    }
}
