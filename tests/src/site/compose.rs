//! The composer, natively: the course's own material through it, and the released formats.

use crate::course::questions::{calculated, read};
use crate::{blocks, built, enter, open, pages, press};
use course::homework::{Item, Paper, Receipt, Script, resume};
use course::question::Task;
use session::share::link;
use site::compose::{Composer, Homework, Marked, Set, Upload};

fn kit() -> Vec<u8> {
    built().into_iter().find(|(name, _)| name.starts_with("kit.")).unwrap().1
}

fn composer() -> Composer {
    Composer::new(&kit()).unwrap()
}

fn homework(questions: Vec<Set>) -> Homework {
    Homework { questions, ..Homework::read(include_str!("../../fixtures/homework-1.json")).unwrap().unwrap() }
}

fn paper(homework: &Homework) -> Paper {
    let items = homework.questions.iter().map(|set| Item::new(read(&set.source), set.marks, set.tries));
    Paper { key: homework.key(), hint_cost: homework.hint_cost, items: items.collect() }
}

fn mark(composer: &Composer, files: &[&str]) -> Marked {
    let upload =
        |(index, text): (usize, &&str)| Upload { name: index.to_string(), bytes: Ok(text.as_bytes().into()) };
    composer.mark(&[], files.iter().enumerate().map(upload).collect(), &|_| {})
}

fn receipt(script: &Script) -> String {
    Receipt { title: "A".into(), saved: "2026-12-01T09:00:00Z".into(), attempt: script.attempt.clone() }
        .write()
}

#[test]
fn every_lesson_and_starter_opens_with_no_mistake() {
    let (kit, composer): (serde_json::Value, _) = (serde_json::from_slice(&kit()).unwrap(), composer());
    let lessons = kit["lessons"].as_array().unwrap().iter().map(|lesson| &lesson["markdown"]);
    for markdown in lessons.chain(kit["starters"].as_object().unwrap().values()) {
        let made = composer.preview_lesson(markdown.as_str().unwrap(), &|_| {});
        assert_eq!(made.faults, [], "{}", made.title);
        assert_ne!(made.title, "Untitled lesson");
    }
}

#[test]
fn mistakes_are_given_together_at_their_lines_and_the_rest_is_shown() {
    let text = "\n+++ \r\ndescription = 'A'\r\n+++\r\n\r\nKept $\\nosuch$\n\n<div>\n\n```question\nid = 'a'\nkind = 'goal'\n\
        lab = 'b'\nwitness = {}\nconditions = []\nprompt = 'A'\nhints = ['B']\nsolution = 'C'\n```";
    let made = composer().preview_lesson(text, &|_| {});
    assert_eq!(made.faults.iter().map(|fault| fault.line.unwrap()).collect::<Vec<_>>(), [6, 8, 10]);
    assert!(made.html.contains("Kept") && made.html.contains("&lt;div&gt;"));
}

#[test]
fn what_the_playground_shows_becomes_a_lab_that_shows_the_same() {
    let composer = composer();
    let markdown = pages().into_iter().find(|(name, _)| name == "playground").unwrap().1;
    type Case<'a> = (&'a str, &'a [(&'a str, &'a str)], &'a [&'a str]);
    let cases: [Case; 5] = [
        ("# A $5 <b> \\ ``` \"\"\"\nk = 1 in 0..2; y' = -k y; y(0) = 1", &[("set:k", "1.5")], &[]),
        ("y' = -y; y(0) = 1; t in 0..4", &[("method:0", "euler"), ("step", "0.25")], &["add-method"]),
        ("x'' + x' + sin(x) = 0; x(0) = 3; x'(0) = 0", &[("tolerance", "1e-4")], &[]),
        ("r = 3.2 in 0..4; x[n+1] = r x[n] (1 - x[n]); x[0] = 0.2; n in 0..30", &[], &[]),
        ("y'' = -y; y(0) = 0; y(1) = 1", &[], &[]),
    ];
    for (model, entries, buttons) in cases {
        let mut lab = open(blocks(&markdown, "lab")[0]);
        enter(&mut lab, "text", model);
        entries.iter().for_each(|(name, text)| enter(&mut lab, name, text));
        buttons.iter().for_each(|name| press(&mut lab, name));
        let block = composer.lab_block(&link::field(&lab.snapshot()).unwrap(), "id = \"a-model\"").unwrap();
        let made = composer.preview_lesson(&format!("+++\ndescription = 'A'\n+++\n{block}"), &|_| {});
        assert_eq!(made.faults, [], "{block}");
        let added = open(block.trim().trim_matches('`').strip_prefix("lab").unwrap());
        assert_eq!((added.text(), &added.state.methods), (lab.text(), &lab.state.methods));
        assert_eq!(added.display.panels.len(), lab.display.panels.len(), "{block}");
        assert_eq!(added.display.measures.get("h"), lab.display.measures.get("h"), "{block}");
        assert_ne!(added.spec.id, "a-model");
    }
}

#[test]
fn every_goal_is_marked_again_from_its_receipt_and_a_false_claim_earns_nothing() {
    let composer = composer();
    for (_, markdown) in pages() {
        for source in blocks(&markdown, "question").into_iter().filter(|source| source.contains("\"goal\"")) {
            let id = read(source).variants[0].task.lab().unwrap().to_owned();
            let lab_source =
                blocks(&markdown, "lab").into_iter().find(|lab| lab.contains(&format!("id = \"{id}\"")));
            let set = Set {
                from: "A".into(),
                source: source.into(),
                lab: lab_source.map(String::from),
                marks: 2,
                tries: 1,
            };
            let homework = homework(vec![set]);
            let mut script = Script::new(paper(&homework), paper(&homework).blank_attempt("a"));
            let Task::Goal(goal) = script.variant(0).task.clone() else { unreachable!() };
            let mut lab = open(lab_source.unwrap());
            let untouched = lab::Bench::setup(&lab);
            crate::course::questions::meet(&goal, &mut lab);
            calculated(&goal).iter().enumerate().for_each(|(field, text)| script.enter(0, field, text));
            script.check(0, Some(&lab));
            let json = serde_json::to_string(&homework).unwrap();
            assert_eq!(mark(&composer, &[&json, &receipt(&script)]).table[1][1], "2", "{id}");
            *script.attempt.answers[0].given[0].last_mut().unwrap() = untouched;
            let row = mark(&composer, &[&json, &receipt(&script)]).table.remove(1);
            assert!(row[1] == "0" && row[5].contains("Q1 is claimed as right, but is not"), "{id}: {row:?}");
        }
    }
}

#[test]
fn a_question_s_context_is_said_in_a_homework_and_not_in_its_lesson() {
    let mut homework = homework(Vec::new());
    let source = "id = 'a'\nkind = 'number'\ncontext = 'A *rod*.'\nprompt = 'How long?'\nlabel = 'x'\nanswer = 1\n\
        within = 0\nhints = ['B']\nsolution = 'C'";
    homework.questions.push(Set { from: "A".into(), source: source.into(), lab: None, marks: 1, tries: 1 });
    let composer = composer();
    let lesson =
        composer.preview_lesson(&format!("+++\ndescription = 'A'\n+++\n```question\n{source}\n```"), &|_| {});
    assert_eq!(lesson.questions[0].prompt.as_str(), "How long?");
    let marked = mark(&composer, &[&serde_json::to_string(&homework).unwrap()]);
    assert_eq!(marked.questions[0].prompt.as_str(), "<p>A <em>rod</em>.</p>How long?");
}

#[test]
fn version_1_of_a_homework_its_suspended_data_and_its_receipt_still_give_the_same_marks() {
    let (json, file) =
        (include_str!("../../fixtures/homework-1.json"), include_str!("../../fixtures/receipt-1.txt"));
    let marked = mark(&composer(), &[json, file]);
    assert_eq!(marked.table[1][..6], ["ab123", "1.5", "0", "3", "4.5", "75"]);
    assert_eq!(marked.questions[0].slips[0].0.plain(), "The decay slows down.");
    let homework = Homework::read(json).unwrap().unwrap();
    let attempt = resume(&paper(&homework), "ab123", include_str!("../../fixtures/suspended-1.txt").trim());
    assert_eq!(attempt, Ok(Receipt::read(file).unwrap().unwrap().attempt));
    let sealed = mark(&composer(), &[include_str!("../../fixtures/homework-1.dat"), file]);
    assert_eq!(sealed.table, marked.table);
}
