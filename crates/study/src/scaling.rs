//! How a method's work grows with a parameter that sizes the model.

use crate::sweep::Input;
use crate::{Analysis, Studied, Study};
use lang::Settings;

/// Runs the model at each of several values of one parameter.
#[derive(PartialEq)]
pub struct Scaling {
    pub parameter: String,
    /// In increasing order.
    pub sizes: Vec<f64>,
    pub settings: Settings,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Work {
    Done {
        steps: u64,
        evaluations: u64,
    },
    OverBudget,
    /// The model was refused at this size, or its run broke down or filled the memory.
    Failed,
}

impl Analysis for Scaling {
    type Finding = Vec<Work>;

    fn run(&self, study: &mut Study) -> Studied<Vec<Work>> {
        let (input, mut all) = (Input::Parameter(self.parameter.clone()), Vec::new());
        let budget = self.settings.max_steps.unwrap_or(u64::MAX);
        let mut runs = input.runs(&study.model, &self.sizes, &self.settings);
        for _ in &self.sizes {
            all.push(match runs.next(study)? {
                Ok(solved) if solved.outcome.kind.is_success() => {
                    Work::Done { steps: solved.stats.steps, evaluations: solved.stats.evaluations }
                }
                Ok(solved) if solved.stats.steps >= budget => Work::OverBudget,
                _ => Work::Failed,
            });
        }
        Ok(all)
    }
}
