//! Order and stability from the coefficients, against published values.

use crate::{assert_close, collocation, gauss, multistep, runge_kutta, tableau};
use ode::{Combination, Complex, Condition, Method, Scheme, SchemeError};

#[test]
fn the_catalogue_has_the_orders_that_it_claims() {
    for method in Method::all() {
        let Some(theory) = method.theory() else { continue };
        assert_eq!(theory.order().order, method.order(), "{method:?}");
        assert_eq!(
            (theory.is_a_stable(), theory.is_zero_stable()),
            (method.is_implicit(), true),
            "{method:?}"
        );
    }
    let companions = [Method::RKF45, Method::DOPRI5, Method::DOP853];
    assert_eq!(companions.map(|method| method.theory().unwrap().companion_order().unwrap().order), [5, 4, 5]);
    for (method, constant) in [
        (Method::EULER, 0.5),
        (Method::TRAPEZOID, -1.0 / 12.0),
        (Method::BDF2, -2.0 / 9.0),
        (Method::AB4, 251.0 / 720.0),
        (Method::ABM4, -19.0 / 720.0),
    ] {
        assert_close(method.theory().unwrap().order().error_constant.unwrap(), constant, 1e-12);
    }
}

#[test]
fn gauss_methods_have_twice_their_stages_as_order_and_pade_functions() {
    for stages in 1..=4 {
        let theory = gauss(stages).theory().unwrap();
        assert_eq!(
            (theory.order().order, theory.is_a_stable(), theory.real_limit()),
            (2 * stages as u32, true, None)
        );
        assert_eq!(theory.order().failure.is_none(), stages == 4);
    }
    let recurrence = gauss(2).theory().unwrap().recurrence();
    for (got, want) in
        recurrence.numerators[0].iter().chain(&recurrence.denominator).zip([12.0, 6.0, 1.0, 12.0, -6.0, 1.0])
    {
        assert_close(12.0 * got, want, 1e-13);
    }
    assert_eq!(recurrence.numerators[0].len(), 3);
}

#[test]
fn the_first_failure_is_the_one_that_a_book_would_name() {
    let failure = |c: &[f64], a: &[&[f64]], b: &[f64]| {
        let order = runge_kutta(&tableau(c, a, b)).theory().unwrap().order();
        (
            order.order,
            order.failure.as_ref().unwrap().to_string().replace("The first condition that fails: ", ""),
        )
    };
    let simpson = [1.0 / 6.0, 2.0 / 3.0, 1.0 / 6.0];
    for (got, order, words) in [
        (
            failure(&[0.0, 0.5, 1.0], &[&[], &[0.5], &[0.0, 1.0]], &simpson),
            2,
            "Σ b_i a_ij c_j is 1/12, where it should be 1/6.",
        ),
        (failure(&[0.0, 1.0], &[&[], &[1.0]], &[0.5, 0.5]), 2, "Σ b_i c_i^2 is 1/2, where it should be 1/3."),
        (failure(&[0.0, 0.0], &[&[], &[1.0]], &[0.5, 0.5]), 1, "Σ b_i c_i is 0, where it should be 1/2."),
        (failure(&[0.0, 1.0], &[&[], &[0.5]], &[0.5, 0.5]), 1, "Σ b_i a_ij is 1/4, where it should be 1/2."),
        (failure(&[0.0, 1.0], &[&[], &[1.0]], &[0.5, 1.0]), 0, "Σ b_i is 3/2, where it should be 1."),
    ] {
        assert_eq!(got, (order, words.into()));
    }
}

#[test]
fn a_stage_that_leaves_out_y_costs_the_order_that_it_feeds() {
    let row = |value: f64, stages: &[f64]| Combination {
        values: vec![value],
        slopes: vec![],
        stages: stages.into(),
    };
    let order = |weights: &[f64]| {
        let stages = vec![(0.0, row(2.0, &[])), (0.5, row(1.0, &[0.5]))];
        Method::new("own", Scheme::new(stages, row(1.0, weights)).unwrap()).unwrap().theory().unwrap().order()
    };
    assert_eq!([order(&[0.0, 1.0]).order, order(&[0.5, 0.5]).order], [1, 0]);
    assert_eq!(order(&[0.0, 1.0]).failure.as_ref().unwrap().condition, Condition::Values(Some(0)));
}

#[test]
fn multistep_formulas_have_their_published_constants_and_intervals() {
    let cases = [
        (&[0.0, -2.0, 2.0][..], &[-1.0, 3.0, 0.0][..], 2, 5.0 / 12.0, Some(-1.0)),
        (&[0.0, 0.0, -12.0, 12.0], &[5.0, -16.0, 23.0, 0.0], 3, 3.0 / 8.0, Some(-6.0 / 11.0)),
        (&[0.0, -12.0, 12.0], &[-1.0, 8.0, 5.0], 3, -1.0 / 24.0, Some(-6.0)),
        (&[0.0, 0.0, -24.0, 24.0], &[1.0, -5.0, 19.0, 9.0], 4, -19.0 / 720.0, Some(-3.0)),
        (&[-2.0, 9.0, -18.0, 11.0], &[0.0, 0.0, 0.0, 6.0], 3, -3.0 / 22.0, None),
        (&[-1.0, 0.0, 1.0], &[0.0, 2.0, 0.0], 2, 1.0 / 3.0, Some(0.0)),
        (&[-3.0, 0.0, 3.0], &[1.0, 4.0, 1.0], 4, -1.0 / 90.0, Some(0.0)),
    ];
    for (alpha, beta, order, constant, limit) in cases {
        let theory = multistep(alpha, beta).theory().unwrap();
        assert_eq!(
            (theory.order().order, theory.is_zero_stable(), theory.is_a_stable()),
            (order, true, false)
        );
        assert_close(theory.order().error_constant.unwrap(), constant, 1e-12);
        assert_close(theory.real_limit().unwrap_or(1.0), limit.unwrap_or(1.0), 1e-12);
    }
}

#[test]
fn backward_differences_are_zero_stable_up_to_six_steps() {
    for steps in 1..=12 {
        // Σ ∇ʲ/j, multiplied out.
        let mut alpha = vec![0.0; steps + 1];
        for j in 1..=steps {
            let mut binomial = 1.0;
            for back in 0..=j {
                alpha[steps - back] += binomial / j as f64;
                binomial *= (back as f64 - j as f64) / (back + 1) as f64;
            }
        }
        let beta: Vec<f64> = (0..=steps).map(|j| f64::from(j == steps)).collect();
        let theory = multistep(&alpha, &beta).theory().unwrap();
        let found = (theory.order().order as usize, theory.is_zero_stable(), theory.is_a_stable());
        assert_eq!(found, (steps, steps <= 6, steps <= 2));
    }
    assert!(!multistep(&[1.0, -2.0, 1.0], &[-1.0, 1.0, 0.0]).theory().unwrap().is_zero_stable());
    assert!(!multistep(&[-1.0, -1.0, 1.0, 1.0], &[0.0, 2.0, 2.0, 0.0]).theory().unwrap().is_zero_stable());
}

#[test]
fn a_stability_ends_where_the_theory_says() {
    let theta = |theta: f64| multistep(&[-1.0, 1.0], &[1.0 - theta, theta]);
    assert_eq!([0.499, 0.501, 2.0, -1.0].map(|value| theta(value).is_a_stable()), [false, true, true, false]);
    assert_close(theta(0.499).theory().unwrap().real_limit().unwrap(), -1000.0, 1e-9);
    // Crouzeix's two methods of order 3 differ in a sign, and only one is A-stable.
    for sign in [1.0, -1.0] {
        let g = (3.0 + sign * 3.0_f64.sqrt()) / 6.0;
        let method = runge_kutta(&tableau(&[g, 1.0 - g], &[&[g], &[1.0 - 2.0 * g, g]], &[0.5, 0.5]));
        assert_eq!((method.order(), method.is_a_stable()), (3, sign > 0.0));
    }
    // Its R is bounded by 1 on the imaginary axis, but has a pole at −1.
    assert!(!multistep(&[-1.0, 1.0], &[0.0, -1.0]).is_a_stable());
    assert!(runge_kutta(&collocation(&[0.0, 0.5, 1.0])).is_a_stable());
    assert_close(theta(0.25).largest_stable_step(Complex::new(-8.0, 0.0)).unwrap(), 0.5, 1e-12);
}

#[test]
fn an_interval_goes_on_where_growth_only_touches_one_and_ends_where_it_passes() {
    // Stage by stage, R = 1 + z + βz² + γz³.
    let limit = |beta: f64, gamma: f64| {
        let (first, second) = (gamma / beta, beta);
        let method =
            runge_kutta(&tableau(&[0.0, first, second], &[&[], &[first], &[0.0, second]], &[0.0, 0.0, 1.0]));
        method.theory().unwrap().real_limit().unwrap()
    };
    assert_close(limit(4.0 / 27.0, 4.0 / 729.0), -18.0, 1e-9);
    assert_close(limit(4.0 / 27.0 - 1e-7, 4.0 / 729.0), -4.5, 2e-3);
    assert_close(limit(4.0 / 27.0 + 1e-8, 4.0 / 729.0), -13.5, 1e-3);
}

#[test]
fn coefficients_that_make_no_method_are_refused() {
    let refusal = |c: &[f64], a: &[&[f64]], b: &[f64]| Scheme::runge_kutta(&tableau(c, a, b)).unwrap_err();
    assert_eq!(refusal(&[0.0, 1.0], &[&[]], &[1.0]), SchemeError::Ragged);
    assert_eq!(refusal(&[0.0], &[&[]], &[0.5, 0.5]), SchemeError::Ragged);
    assert_eq!(refusal(&[f64::NAN], &[&[]], &[1.0]), SchemeError::NotFinite);
    assert_eq!(refusal(&[0.0; 21], &[&[][..]; 21], &[1.0]), SchemeError::TooManyStages);
    assert_eq!(Scheme::multistep(&[1.0; 14], &[1.0; 14]), Err(SchemeError::TooManySteps));
    assert_eq!(Scheme::multistep(&[1.0, 0.0], &[1.0, 1.0]), Err(SchemeError::NoNewValue));
}
