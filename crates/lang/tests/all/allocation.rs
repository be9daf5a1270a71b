//! Evaluation allocates nothing.

use crate::{model, solve};

fn allocations(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).count_total
}

const BUSY: &str =
    "k = 1; p = table(t, 0, 0, 4, 1, 10, 0); x'' = p - k |x| x - x(t - 1)/(2 + sin t); x(0) = 1; x'(0) = 0
    when x crosses 0: k := k + 1";

#[test]
fn slopes_jacobians_and_formulas_allocate_nothing() {
    let model = model(BUSY);
    let (formula, solved) = (model.formula("k x(t - 2) + x''").unwrap(), solve(&model));
    let mut out = [0.0; 4];
    assert!(allocations(|| model.jacobian(0.0, &[1.0, 2.0], &mut out)) > 0, "the first use compiles it");
    let count = allocations(|| {
        model.slope(1.0, &[1.0, 2.0], &mut out[..2]);
        model.jacobian(1.0, &[1.0, 2.0], &mut out);
        assert!(formula.value(1.0, &[1.0, 2.0]).is_finite());
        assert!(solved.value(&formula, 50).is_finite() && solved.value_at(&formula, 5.0).is_some());
    });
    assert_eq!(count, 0);
}

#[test]
fn a_run_allocates_only_to_store_its_rows() {
    let settings = lang::Settings { method: Some("rk4".into()), step: Some(1e-4), ..Default::default() };
    let mut run = lang::Run::new(&model(BUSY), &settings).unwrap();
    let count = allocations(|| assert!(!run.advance(20_000)));
    assert!(count < 200, "{count} allocations in 20,000 steps");
}
