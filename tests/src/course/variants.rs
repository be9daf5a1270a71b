//! How a question's numbers are drawn, and when it is due for revision.

use super::questions::read;
use course::question::{Button, Question, Sitting};
use site::author::read_question;

fn source(given: &str) -> String {
    format!(
        "id = 'a'\nprompt = '{{{{ a }}}} and {{{{ b }}}}'\nhints = ['B']\nsolution = 'C'\nkind = 'number'\nlabel = 'x'\nanswer = 'a/b'\nwithin = 0.01\n{given}"
    )
}

fn numbers(question: &Question) -> Vec<[f64; 2]> {
    question.variants.iter().map(|variant| [variant.given["a"], variant.given["b"]]).collect()
}

#[test]
fn ranges_add_sound_variants_after_the_listed_ones() {
    let listed = numbers(&read(&source("given = { a = [1, 2, 3], b = [4, 5] }")));
    let ranged = "given = { a = [1, 2, 3, '1..9'], b = [4, 5, '-3..6 by 0.5'], c = [1, '1..3'] }\n\
        find = [{ name = 'q', value = 'a/b' }]\nsuch-that = ['b != 0', 'q > 1']";
    let question = read(&source(ranged));
    let all = numbers(&question);
    assert_eq!((all.len(), &all[..6]), (24, &listed[..]));
    assert!(all[6..].iter().all(|[a, b]| a / b > 1.0));
    let carried = Question::from_json(&question.to_json()).unwrap();
    assert!(
        carried.variants.iter().map(|own| &own.prompt).eq(question.variants.iter().map(|own| &own.prompt))
    );
}

#[test]
fn a_draw_that_fails_is_named_with_its_numbers() {
    let problem = |given| read_question(&source(given), 1, &|text| Ok(text.into())).unwrap_err().message;
    assert!(problem("given = { a = 1, b = [1, '-1..1'] }").contains("b = 0"));
    assert!(problem("given = { a = '1..3', b = '1..3' }\nsuch-that = 'a > 5'").contains("no numbers"));
    assert!(problem("given = { a = '1..3', b = '1..3' }\nsuch-that = 'c > 5'").contains("no comparison"));
    assert!(problem("given = { a = '3..1', b = 1 }").contains("no range"));
}

#[test]
fn a_question_is_to_revise_until_it_is_answered_at_the_first_try() {
    let (store, mut sitting) =
        (crate::memory::Memory::default(), Sitting::new(read(&source("given = { a = [1, 2, 3], b = 1 }"))));
    let mut is_due_after = |buttons: &[Button], is_right: Option<bool>| {
        buttons.iter().for_each(|&button| sitting.press(button, None));
        if let Some(is_right) = is_right {
            sitting.enter(0, (sitting.current().given["a"] + if is_right { 0.0 } else { 1.0 }).to_string());
            sitting.press(Button::Check, None);
        }
        sitting.save(&store, "lesson", false);
        course::progress::is_to_revise(&store, "lesson", "a")
    };
    assert!(!is_due_after(&[Button::Hint, Button::Check], None));
    assert!(is_due_after(&[], Some(false)) && is_due_after(&[], Some(true)));
    assert!(!is_due_after(&[Button::Another], Some(true)) && !is_due_after(&[Button::Solution], None));
    assert!(is_due_after(&[Button::Another, Button::Solution], Some(true)));
}
