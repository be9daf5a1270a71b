//! The rules of a homework, and what keeps it between visits.

use super::questions::read;
use course::homework::{Item, Paper, Receipt, Script, Unreadable, form, resume, suspend};
use course::question::Grade;
use std::collections::BTreeSet;

fn item(keys: &str) -> Item {
    let common = "id = 'a'\nprompt = 'A {{ k }}'\nhints = ['B', 'C', 'D']\nsolution = 'Secret'";
    Item::new(read(&format!("{common}\n{keys}")), 4, 3)
}

fn paper(items: Vec<Item>) -> Paper {
    Paper { key: "0123abcd".into(), hint_cost: 40, items }
}

fn script(items: Vec<Item>) -> Script {
    let paper = paper(items);
    let attempt = paper.blank_attempt("ab123");
    Script::new(paper, attempt)
}

const SEVEN: &str = "given = { k = 1 }\nkind = 'number'\nlabel = 'x'\nanswer = 7\nwithin = 0.1";
const PAIR: &str = "given = { k = 1 }\nkind = 'matrix'\nlabel = 'x'\nanswer = [[1, 2]]\nwithin = 0.1";

fn answer(script: &mut Script, index: usize, entries: &[&str]) -> Grade {
    entries.iter().enumerate().for_each(|(field, text)| script.enter(index, field, text));
    script.check(index, None);
    script.filled(index).verdict.unwrap().grade
}

#[test]
fn only_a_new_wrong_answer_spends_a_try_and_the_last_closes_the_question() {
    let mut script = script(vec![item(SEVEN)]);
    for (text, tries) in [("seven", 0), ("", 0), ("1", 1), ("2", 2), ("1", 2), ("3", 3), ("7", 3)] {
        answer(&mut script, 0, &[text]);
        assert_eq!(script.attempt.answers[0].tries, tries, "{text}");
    }
    assert_eq!((script.earned(), script.filled(0).entries), (0, vec!["3".into()]));
    assert!(!form(&script, 0).as_str().contains("Secret"));
    script.attempt.submitted = true;
    assert!(form(&script, 0).as_str().contains("Secret"));
}

#[test]
fn hints_cost_their_share_down_to_nothing_and_none_is_charged_after_a_right_answer() {
    for (hints, hundredths) in [(0, 400), (1, 240), (2, 80), (3, 0), (9, 0)] {
        let mut script = script(vec![item(SEVEN)]);
        (0..hints).for_each(|_| script.hint(0));
        assert_eq!(answer(&mut script, 0, &["14/2"]), Grade::Right);
        script.hint(0);
        assert_eq!(script.earned(), hundredths);
    }
}

#[test]
fn a_free_check_tells_nothing_of_the_other_fields_and_a_choice_cannot_be_exhausted() {
    let mut script = script(vec![item(PAIR)]);
    for entries in [["1", ""], ["5", ""], ["1", "?"], ["5", "?"]] {
        assert_eq!(answer(&mut script, 0, &entries), Grade::Unread);
        let html = form(&script, 0);
        assert!(
            !["\"right\"", "\"wrong\"", "Right"].iter().any(|sign| html.as_str().contains(sign)),
            "{html:?}"
        );
    }
    let options = "options = [{ text = 'a', says = 'b', right = true }, { text = 'c', says = 'd' }]";
    assert_eq!(item(&format!("given = {{ k = 1 }}\nkind = 'choice'\n{options}")).tries, 1);
}

#[test]
fn ids_in_sequence_get_every_paper_before_any_repeats_and_names_seldom_collide() {
    let numbered = |range: &str| item(&SEVEN.replace("k = 1", &format!("k = '{range}'")));
    let few = paper(vec![numbered("1..5"), item(SEVEN), numbered("1..6"), numbered("1..4")]);
    let papers: BTreeSet<_> = (0..120).map(|k| few.variants(&format!("u{}x", 99_950 + k))).collect();
    assert_eq!((few.count(), papers.len()), (120.0, 120));

    let five = paper(vec![numbered("1..24"); 5]);
    let name = |k: u8| format!("{}.{}", char::from(b'a' + k % 12), char::from(b'a' + k / 12));
    let papers: BTreeSet<_> = (0..120).map(|k| five.variants(&name(k))).collect();
    assert_eq!(papers.len(), 120);
    for question in 0..5 {
        assert!(papers.iter().map(|paper| paper[question]).collect::<BTreeSet<_>>().len() >= 22);
    }
    assert_eq!(five.variants(" AB 123 "), five.variants("ab123"));
}

#[test]
fn the_largest_homework_keeps_its_marks_in_a_platform_s_room_and_says_what_it_left_out() {
    let mut script = script(vec![Item { tries: 20, ..item(SEVEN) }; 40]);
    for index in 0..40 {
        script.hint(index);
        (10..29)
            .for_each(|wrong| assert_eq!(answer(&mut script, index, &[&wrong.to_string()]), Grade::Wrong));
        let right = format!("7{}", " + 0".repeat(if index == 5 { 400 } else { 0 }));
        assert_eq!(answer(&mut script, index, &[&right]), Grade::Right);
    }
    let kept = suspend(&script.attempt, 4096);
    assert!(kept.text.len() <= 4096 && kept.text.is_ascii());
    assert_eq!(kept.shortened, [5]);
    let back = Script::new(script.paper.clone(), resume(&script.paper, "AB123", &kept.text).unwrap());
    assert_eq!((back.earned(), back.filled(6).entries), (40 * 240, vec!["7".into()]));
    assert_eq!(
        resume(&script.paper, "ab123", &suspend(&script.attempt, usize::MAX).text),
        Ok(script.attempt)
    );
}

#[test]
fn what_is_cut_changed_newer_or_someone_else_s_is_never_taken_for_work() {
    let mut script = script(vec![item(SEVEN)]);
    answer(&mut script, 0, &["θ \"<b>"]);
    let (paper, text) = (&script.paper, suspend(&script.attempt, 4096).text);
    assert!((1..text.len()).all(|end| resume(paper, "ab123", &text[..end]) == Err(Unreadable::Damaged)));
    assert_eq!(resume(paper, "ab124", &text), Err(Unreadable::Foreign));
    assert_eq!(resume(paper, "ab123", &text.replacen('1', "2", 1)), Err(Unreadable::Newer));

    let receipt =
        Receipt { title: "A".into(), saved: "2026-01-01T00:00:00Z".into(), attempt: script.attempt };
    let file = receipt.write();
    assert_eq!(Receipt::read(&file), Some(Ok(receipt)));
    assert!(
        (0..file.trim().len())
            .all(|end| !matches!(Receipt::read(file.get(..end).unwrap_or("")), Some(Ok(_))))
    );
    assert_eq!(Receipt::read(&file.replace("false", "true")), Some(Err(Unreadable::Edited)));
    assert_eq!(Receipt::read(&file.replace("\"version\":1", "\"version\":2")), Some(Err(Unreadable::Newer)));
}
