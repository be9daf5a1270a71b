//! One model under study: solves it, meters the work, and keeps what has been found.

use crate::meter::{self, Interrupted, Meter};
use lang::{Diagnostic, Model, Run, Settings, Solved, Varying};
use ode::Observer;
use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

/// About two for each lab on a page.
const MOST_RECALLED: usize = 16;
/// Stands for a swept parameter, in telling whether the others have changed.
const ANY_VALUE: f64 = 0.618;

/// An analysis with its finding. Both lose their types, so that the code that keeps them is compiled once.
type Found = (Rc<dyn Any>, Rc<dyn Any>);
/// A model's text and the bits of its parameters, and what was found of it.
type Recalled = ((String, Vec<u64>), Found);
thread_local!(static RECENT: RefCell<Vec<Recalled>> = const { RefCell::new(Vec::new()) });

/// Why no finding came.
#[derive(Debug)]
pub enum Halt {
    Interrupted,
    /// The model or its settings were refused.
    Refused(Vec<Diagnostic>),
}

impl From<Interrupted> for Halt {
    fn from(_: Interrupted) -> Self {
        Self::Interrupted
    }
}

pub type Studied<T = ()> = Result<T, Halt>;

/// A question about a model. Equal questions have one answer, which [`Study::find`] computes once.
pub trait Analysis: PartialEq + 'static {
    type Finding: 'static;

    /// # Errors
    /// When the work is called off or the model is refused. That the model has no such thing is a finding.
    fn run(&self, study: &mut Study) -> Studied<Self::Finding>;
}

/// An [`Analysis`] of any type.
trait Question: Any {
    fn is(&self, other: &dyn Any) -> bool;
    fn answer(&self, study: &mut Study) -> Studied<Rc<dyn Any>>;
}

impl<A: Analysis> Question for A {
    fn is(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }

    fn answer(&self, study: &mut Study) -> Studied<Rc<dyn Any>> {
        Ok(Rc::new(self.run(study)?))
    }
}

/// A run to these relative and absolute tolerances, which gives up after `most_steps`.
pub(crate) fn within(rtol: f64, atol: f64, most_steps: u64) -> Settings {
    Settings { rtol: Some(rtol), atol: Some(atol), max_steps: Some(most_steps), ..Settings::default() }
}

/// A study makes many runs, often during a drag, so it checks only those that ask.
pub(crate) fn begin(model: &Model, settings: &Settings) -> Result<Run, Vec<Diagnostic>> {
    let (check, bounded) = (settings.check.or(Some(false)), Some(settings.is_bounded()));
    Run::new(model, &Settings { check, bounded, ..settings.clone() })
}

impl Analysis for Settings {
    type Finding = Solved;

    fn run(&self, study: &mut Study) -> Studied<Solved> {
        study.solve(&study.model.clone(), self, None)
    }
}

pub struct Study<'a> {
    pub model: Model,
    meter: &'a mut dyn Meter,
    findings: Vec<Found>,
}

impl<'a> Study<'a> {
    pub fn new(model: Model, meter: &'a mut dyn Meter) -> Self {
        Self { model, meter, findings: Vec::new() }
    }

    pub fn find<A: Analysis>(&mut self, analysis: A) -> Studied<Rc<A::Finding>> {
        self.find_or_recall(analysis, None)
    }

    /// Keeps a finding that was reached by a shorter way, so that the analysis need not run.
    pub(crate) fn keep<A: Analysis>(&mut self, analysis: A, finding: A::Finding) {
        self.findings.push((Rc::new(analysis), Rc::new(finding)));
    }

    /// As [`find`](Self::find), for a question about every value of the parameter `swept`. The last few findings
    /// outlast their studies, so that dragging that parameter repeats nothing.
    pub fn recall<A: Analysis>(&mut self, analysis: A, swept: &str) -> Studied<Rc<A::Finding>> {
        let Ok(varying) = Varying::new(&self.model, swept) else { return self.find(analysis) };
        self.find_or_recall(analysis, Some(varying.parameters(ANY_VALUE)))
    }

    /// The same for a question about the present values, so that a view's own dials repeat nothing.
    pub fn remember<A: Analysis>(&mut self, analysis: A) -> Studied<Rc<A::Finding>> {
        let values = self.model.parameters().iter().map(|parameter| parameter.value).collect();
        self.find_or_recall(analysis, Some(values))
    }

    /// With the `values` of the parameters, the finding outlasts the study.
    fn find_or_recall<A: Analysis>(
        &mut self,
        analysis: A,
        values: Option<Vec<f64>>,
    ) -> Studied<Rc<A::Finding>> {
        let question = Rc::new(analysis);
        let finding = match values {
            Some(values) => self.recalled(question, values),
            None => self.answer(question),
        };
        Ok(finding?.downcast().expect("equal analyses have findings of one type"))
    }

    fn answer(&mut self, question: Rc<dyn Question>) -> Studied<Rc<dyn Any>> {
        if let Some((_, finding)) = self.findings.iter().find(|(known, _)| question.is(&**known)) {
            return Ok(finding.clone());
        }
        let finding = question.answer(self)?;
        self.findings.push((question, finding.clone()));
        Ok(finding)
    }

    fn recalled(&mut self, question: Rc<dyn Question>, values: Vec<f64>) -> Studied<Rc<dyn Any>> {
        let model = (self.model.text().to_owned(), values.into_iter().map(f64::to_bits).collect());
        let known = RECENT.with_borrow(|recent| {
            let mut kept = recent.iter().filter(|kept| kept.0 == model).map(|kept| &kept.1);
            kept.find(|(known, _)| question.is(&**known)).map(|(_, finding)| finding.clone())
        });
        if let Some(finding) = known {
            self.findings.push((question, finding.clone()));
            return Ok(finding);
        }
        let finding = self.answer(question.clone())?;
        RECENT.with_borrow_mut(|recent| {
            recent.insert(0, (model, (question, finding.clone())));
            recent.truncate(MOST_RECALLED);
        });
        Ok(finding)
    }

    /// A run of the model, which is kept. Its outcome is the caller's to judge.
    pub fn run(&mut self, settings: Settings) -> Studied<Rc<Solved>> {
        self.find(settings)
    }

    /// A run of any model, which is not kept.
    pub fn solve(
        &mut self,
        model: &Model,
        settings: &Settings,
        observer: Option<&mut dyn Observer>,
    ) -> Studied<Solved> {
        self.finish(begin(model, settings).map_err(Halt::Refused)?, observer)
    }

    pub(crate) fn finish(&mut self, mut run: Run, observer: Option<&mut dyn Observer>) -> Studied<Solved> {
        meter::advance(&mut run, observer, self.meter)?;
        Ok(run.finish())
    }

    pub(crate) fn advance_abreast(&mut self, runs: [&mut Run; 2]) -> Studied {
        Ok(meter::advance_abreast(runs, self.meter)?)
    }

    /// Call this before working through many numbers with no chance to [`tick`](Self::tick).
    pub fn expect(&mut self, numbers: usize) -> Studied {
        if self.meter.allows(numbers) { Ok(()) } else { Err(Halt::Interrupted) }
    }

    /// Call this now and then in any long loop, with the share of it that is done.
    pub fn tick(&mut self, progress: f64) -> Studied {
        if self.meter.proceed(progress) { Ok(()) } else { Err(Halt::Interrupted) }
    }
}
