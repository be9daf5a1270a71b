//! The largest models work on a small stack, and larger ones are refused.

use crate::{any_text::reads_back, model};

/// Half the stack that wasm has.
fn on_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(512 << 10).spawn(work).unwrap().join().unwrap();
}

fn slope_of(text: &str) -> f64 {
    let (model, mut out) = (model(text), [0.0]);
    model.jacobian(0.0, &[1.0], &mut out);
    assert!(!model.echo().is_empty());
    reads_back(&model);
    model.slope(0.0, &[1.0], &mut out);
    out[0]
}

fn refusal(text: &str) -> String {
    lang::compile(text).unwrap_err().remove(0).message
}

#[test]
fn nesting_works_200_deep_and_no_deeper() {
    on_small_stack(|| {
        let forms = [
            ("(", ")"),
            ("-", ""),
            ("y^", ""),
            ("y^(", ")"),
            ("abs(", ")"),
            ("abs ", ""),
            ("√", ""),
            ("|", "|"),
            ("f(", ")"),
            ("y(2 - ", ")"),
            ("1/(", ")"),
            ("if y < 0 then 0 else ", ""),
            ("sum(k in 1..1, ", ")"),
            ("(y < 0 or y > 0 and 0 < 1 + y ", "^2)"),
        ];
        for (open, close) in forms {
            let nested = |depth: usize| {
                format!("f(u) = u; y(0) = 1; y' = {}y{}", open.repeat(depth), close.repeat(depth))
            };
            // The innermost exponent is a level too.
            let deepest = if close.contains('^') { 199 } else { 200 };
            assert_eq!(slope_of(&nested(deepest)), 1.0, "{open}");
            for depth in [201, 2_000] {
                assert!(refusal(&nested(depth)).contains("limit of 200"), "{open}");
            }
        }
    });
}

#[test]
fn long_flat_text_needs_no_stack() {
    on_small_stack(|| {
        assert_eq!(slope_of(&format!("y(0) = 1; y' = y{}", "+y".repeat(40_000))), 40_001.0);
        assert_eq!(slope_of(&format!("y(0) = 1; y' = y{}", " y".repeat(40_000))), 1.0);
        assert_eq!(slope_of(&format!("y(0) = 1; y' = y > 0{}", " and y > 0".repeat(9_000))), 1.0);
    });
}

#[test]
fn long_chains_of_definitions_need_no_stack() {
    on_small_stack(|| {
        let chain = |link: fn(usize, usize) -> String| (0..3_000).map(|k| link(k, k + 1)).collect::<String>();
        let quantities = chain(|k, next| format!("a{k}=a{next}+1\n"));
        assert_eq!(slope_of(&format!("{quantities}a3000 = y; y' = a0; y(0) = 1")), 3_001.0);
        assert!(refusal(&format!("{quantities}a3000 = a0; y' = a0; y(0) = 1")).contains("circular"));
        let functions = chain(|k, next| format!("f{k}(u)=f{next}(u)+1\n"));
        assert_eq!(slope_of(&format!("{functions}f3000(u) = u; y' = f0(y); y(0) = 1")), 3_001.0);
        // Both branches share the next link, which must not be written out twice.
        let choices = "for k in 0..2999: a[k] = if y > k then a[k+1] + 2 else a[k+1] + 1";
        assert_eq!(slope_of(&format!("{choices}; a[3000] = 0; y' = a[0]; y(0) = 1")), 3_001.0);
    });
}

#[test]
fn text_is_limited_to_100_kb() {
    let padded = |bytes: usize| format!("y' = y; y(0) = 1{}", "#".repeat(bytes - 16));
    assert_eq!(slope_of(&padded(100_000)), 1.0);
    assert!(refusal(&padded(100_001)).contains("limit"));
}

#[test]
fn operations_are_limited_to_200_000() {
    let with_terms = |count: usize| format!("y' = sum(k in 1..{count}, y k); y(0) = 1");
    assert!(lang::compile(&with_terms(99_999)).is_ok());
    assert!(refusal(&with_terms(100_001)).contains("limit"));
}

#[test]
fn the_record_of_events_is_within_the_memory_limit() {
    let crowd = model(
        "for k in 1..2000: x[k]' = 0; for k in 1..2000: x[k](0) = 0; t in 0..1e6
        for k in 1..500: when sin(t) crosses 0: record",
    );
    let settings = lang::Settings { method: Some("euler".into()), step: Some(2.0), ..Default::default() };
    let solved = lang::Run::new(&crowd, &settings).unwrap().complete();
    assert!(solved.outcome.message.contains("memory"), "{}", solved.outcome.message);
    assert!(solved.events.len() * 2 * 2000 * 8 < 300_000_000);
}
