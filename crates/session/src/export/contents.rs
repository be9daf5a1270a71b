//! The solving that goes into a file.

use crate::solving::rows_end_to_end;
use errand::{Errand, Solution};
use lab::{Context, Pass, Shown, Spec, State, Stop, html, number};
use lang::{Script, Verdict, WarningKind};
use serde::{Deserialize, Serialize};
use study::{Halt, Meter, meter};

/// About 40 MB of CSV, and within the million rows of a spreadsheet.
const MOST_NUMBERS: usize = 2_000_000;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Export {
    Csv,
    Scipy,
}

pub fn prepare(spec: &Spec, state: &State, export: Export, meter: &mut dyn Meter) -> Shown<Errand> {
    let model = study::compiled(&state.text).and_then(|model| state.apply(&model)).map_err(Stop::Refused)?;
    match export {
        Export::Csv => {
            solution(&mut Context::new(spec, state, model, Pass::Checked, meter)).map(Errand::Solution)
        }
        Export::Scipy => {
            let mut trial = Script::trial(&model).map_err(Stop::Refused)?;
            meter::advance(&mut trial, None, meter).map_err(Halt::from)?;
            let verdict = Verdict::of(&trial.finish());
            Ok(Errand::Script { text: state.text.clone(), set: state.moved(), verdict })
        }
    }
}

/// Every row of every method's run.
fn solution(context: &mut Context) -> Shown<Solution> {
    let (methods, columns) = (context.methods.clone(), context.model.columns().to_vec());
    let runs = methods.iter().map(|&method| context.run(method)).collect::<Shown<Vec<_>>>()?;
    let numbers = runs.iter().map(|solved| solved.len()).sum::<usize>().saturating_mul(columns.len());
    if numbers > MOST_NUMBERS {
        return Err(Stop::Unsuited(html!(
            "The solution has {} numbers, and a file holds at most {}. Take longer steps or a shorter span.",
            number::count(numbers as u64),
            number::count(MOST_NUMBERS as u64)
        )));
    }
    context.study.expect(numbers)?;
    let mut solution = Solution { columns, runs: Vec::new(), caveats: Vec::new() };
    for (method, solved) in methods.iter().zip(&runs) {
        solution.runs.push((method.name().into(), rows_end_to_end(solved, None)));
        let failure = (!solved.outcome.kind.is_success()).then_some(&solved.outcome.message);
        let doubts = solved.warnings.iter().filter(|warning| warning.kind == WarningKind::Inaccurate);
        for caveat in failure.into_iter().chain(doubts.map(|warning| &warning.message)) {
            if !solution.caveats.contains(caveat) {
                solution.caveats.push(caveat.clone());
            }
        }
    }
    Ok(solution)
}
