//! What must hold for any text at all. The property tests and the fuzzer both use it.

use lang::{Model, Run, Script, Settings, compile, highlight, report};

const BUDGET: u64 = 20;

pub fn exercise(text: &str) {
    assert_eq!(highlight(text).len(), text.len());
    let model = match compile(text) {
        Ok(model) => model,
        Err(errors) => {
            assert!(!errors.is_empty());
            for error in &errors {
                assert!(error.line >= 1 && error.column >= 1 && !error.message.is_empty());
                assert!(text.get(error.span.clone()).is_some());
                assert!(error.fixes.iter().all(|fix| text.get(fix.span.clone()).is_some()));
            }
            return;
        }
    };
    for line in model.echo() {
        assert!(line.mathml.starts_with("<math") && line.mathml.ends_with("</math>"));
        assert_eq!(line.mathml.matches('<').count(), 2 * line.mathml.matches("</").count());
    }
    for system in model.first_order().iter().flat_map(|written| &written.systems) {
        assert_eq!(system.equations.len(), model.unknowns().len());
    }
    reads_back(&model);
    if model.unknowns().len() <= 20
        && let Ok(run) = Run::new(&model, &Settings { max_steps: Some(BUDGET), ..Settings::default() })
    {
        let solved = run.complete();
        assert!(solved.stats.steps <= BUDGET);
        assert!(report::solved_json(&solved, None).ends_with('}'));
        let python = Script::after(&solved).python;
        assert!(python.split('\n').all(|line| line.contains('#') || line.is_ascii()), "{python}");
    }
}

/// Printing and then parsing gives the same model.
pub fn reads_back(model: &Model) {
    let printed = model.to_string();
    let again = match compile(&printed) {
        Ok(again) => again,
        // Explicit signs and brackets make the text longer and deeper.
        Err(errors) if errors[0].message.contains("limit") => return,
        Err(errors) => panic!("{model:?} prints as {printed:?}, which is refused: {}", errors[0]),
    };
    assert_eq!(again.to_string(), printed, "{model:?}");
    assert_eq!((again.unknowns().len(), again.span()), (model.unknowns().len(), model.span()), "{model:?}");
    let slope = |model: &Model| {
        let state: Vec<f64> = model.initial_state().iter().map(|value| value + 0.3).collect();
        let mut slope = state.clone();
        model.slope(0.7, &state, &mut slope);
        format!("{slope:?}")
    };
    assert_eq!(slope(&again), slope(model), "{model:?}");
}
