//! Answers every question of the course, in every variant, rightly and wrongly.

use crate::{blocks, enter, open, pages, press};
use course::question::{Goal, Grade, Question, Task, Verdict};
use site::author::read_question;
use std::sync::LazyLock;

pub fn read(source: &str) -> Question {
    read_question(source, 1, &|text| Ok(text.into()))
        .unwrap_or_else(|problem| panic!("{problem:?} in {source}"))
}

/// Each question of the course, with its page. Working out every variant takes long, so it is done once.
pub static QUESTIONS: LazyLock<Vec<(String, Question)>> = LazyLock::new(|| {
    let of_page = |(page, markdown): (String, String)| {
        blocks(&markdown, "question")
            .into_iter()
            .map(|source| (page.clone(), read(source)))
            .collect::<Vec<_>>()
    };
    pages().into_iter().flat_map(of_page).collect()
});

/// Calls `check` with the task of the first so many variants of each question, a name for it, and its place.
pub fn tasks(most: usize, check: impl Fn(&Task, &str, usize)) {
    for (page, question) in QUESTIONS.iter() {
        for (index, variant) in question.variants.iter().enumerate().take(most) {
            check(
                &variant.task,
                &format!("{page}: {}, variant {index} {:?}", question.id, variant.given),
                index,
            );
        }
    }
}

/// The right entries for what a goal asks first.
pub fn calculated(goal: &Goal) -> Vec<String> {
    goal.first.iter().flat_map(|first| &first.blanks).map(|blank| blank.answer.to_string()).collect()
}

/// Sets a lab up as the goal's witness says.
pub fn meet(goal: &Goal, lab: &mut session::Lab) {
    for (control, text) in &goal.witness {
        match control.as_str() {
            "press" => press(lab, text),
            "trace" => {}
            _ => enter(lab, control, text),
        }
    }
    if goal.witness.iter().any(|(control, _)| control == "trace") {
        crate::views::portrait_sketch::trace(lab, |orbit| orbit);
    }
}

pub fn with(entries: &[String], index: usize, text: String) -> Vec<String> {
    let mut entries = entries.to_vec();
    entries[index] = text;
    entries
}

#[test]
fn every_variant_marks_right_wrong_and_unreadable_answers() {
    tasks(usize::MAX, |task, name, variant| {
        let first = if let Task::Goal(goal) = task { goal.first.clone().map(Task::Blanks) } else { None };
        let task = first.as_ref().unwrap_or(task);
        let mark = |entries: &[String]| task.mark(entries, None);
        let right: Vec<String> = match task {
            // As a student would: rounded, but within the tolerance.
            Task::Blanks(blanks) => {
                blanks.blanks.iter().map(|blank| (blank.answer + 0.9 * blank.within).to_string()).collect()
            }
            Task::Formulas(formulas) => {
                formulas.answers.iter().map(|answer| format!("0.5({answer}) + 0.5({answer})")).collect()
            }
            Task::Choice(choices) => {
                vec![choices.iter().position(|choice| choice.right).unwrap().to_string()]
            }
            Task::Method(design) => vec![format!("method other\n{}\nend", design.answer)],
            Task::Model(behaviour) => vec![format!("# mine\n{}", behaviour.answer)],
            Task::Goal(_) => return,
        };
        assert_eq!(mark(&right).grade, Grade::Right, "{name}");
        // After the first variant, each spoils a few of its fields, and not the same few.
        for index in (0..right.len()).filter(|index| variant == 0 || (index + variant) % right.len() < 3) {
            let wrong: Vec<(String, Option<&lab::Html>)> = match task {
                Task::Blanks(blanks) => {
                    let blank = &blanks.blanks[index];
                    assert!(
                        blank.within < 0.2 * blank.answer.abs()
                            || blank.answer.abs() < 1e-12
                            || right.len() > 1,
                        "{name} is too lenient"
                    );
                    let slips = blank.slips.iter().map(|(value, _)| (value.to_string(), None));
                    let miss = if blank.within == 0.0 { 0.01 } else { 1.1 * blank.within };
                    slips.chain([((blank.answer - miss).to_string(), None)]).collect()
                }
                Task::Formulas(formulas) => {
                    let slips =
                        formulas.slips.iter().filter(|_| index == 0).map(|(slip, _)| (slip.clone(), None));
                    slips.chain([(format!("1.1({}) + 0.013", right[index]), None)]).collect()
                }
                Task::Choice(choices) => {
                    let others = choices.iter().enumerate().filter(|(_, choice)| !choice.right);
                    others.map(|(place, choice)| (place.to_string(), Some(&choice.says))).collect()
                }
                Task::Method(_) => vec![("y[n+1] = y + 2h f[n]".into(), None)],
                Task::Model(behaviour) => {
                    assert!(!behaviour.slips.is_empty(), "{name} needs a slip that its numbers can tell");
                    behaviour.slips.iter().map(|(model, _)| (model.clone(), None)).collect()
                }
                Task::Goal(_) => unreachable!(),
            };
            for (text, reason) in wrong {
                let verdict = mark(&with(&right, index, text.clone()));
                assert!(verdict.grade == Grade::Wrong && !verdict.says.is_empty(), "{name}: {text}");
                assert!(reason.is_none_or(|reason| *reason == verdict.says), "{name}: {text}");
            }
            for unreadable in ["", "(2", "1/2q"] {
                assert_eq!(
                    mark(&with(&right, index, unreadable.into())).grade,
                    Grade::Unread,
                    "{name}: {unreadable}"
                );
            }
        }
    });
}

#[test]
fn every_goal_is_open_at_first_and_can_be_met() {
    let pages = pages();
    for (page, question) in QUESTIONS.iter() {
        let Task::Goal(goal) = &question.variants[0].task else { continue };
        let markdown = &pages.iter().find(|other| other.0 == *page).unwrap().1;
        let named = format!("id = \"{}\"", goal.lab);
        let source =
            blocks(markdown, "lab").into_iter().find(|source| source.contains(&named)).expect(&goal.lab);
        let (opening, mut met) = (open(source), None);
        for variant in &question.variants {
            let (Task::Goal(goal), name) =
                (&variant.task, format!("{page}: {} {:?}", question.id, variant.given))
            else {
                continue;
            };
            assert_ne!(variant.task.mark(&calculated(goal), Some(&opening)).grade, Grade::Right, "{name}");
            met.take_if(|(witness, _)| *witness != &goal.witness);
            let (_, lab) = met.get_or_insert_with(|| {
                let mut lab = open(source);
                meet(goal, &mut lab);
                (&goal.witness, lab)
            });
            let verdict = variant.task.mark(&calculated(goal), Some(&*lab));
            assert_eq!(verdict.grade, Grade::Right, "{name}: {verdict:?} with {:?}", lab.display.measures);
        }
    }
}

pub fn mark(declared: &str, entries: &[&str]) -> Verdict {
    let question = read(&format!("id = 'a'\nprompt = 'A'\nhints = ['B']\nsolution = 'C'\n{declared}"));
    question.variants[0].task.mark(&entries.iter().map(|entry| entry.to_string()).collect::<Vec<_>>(), None)
}

pub fn assert_says(verdict: Verdict, grade: Grade, words: &str) {
    assert!(verdict.grade == grade && verdict.says.plain().contains(words), "{verdict:?} lacks {words}");
}

#[test]
fn slips_in_a_step_by_hand_are_named() {
    let steps = |method: &str, count: usize| {
        format!(
            "kind = 'steps'\nmodel = \"y' = t - y; y(0) = 1\"\nmethod = '{method}'\nstep = 0.2\ncount = {count}\nwithin = 1e-4"
        )
    };
    let euler = steps("euler", 2);
    assert_says(mark(&euler, &["4/5", "0,68"]), Grade::Right, "");
    assert_says(mark(&euler, &["0.8", ""]), Grade::Unread, "Right so far");
    assert_says(mark(&euler, &["0", "0.2"]), Grade::Wrong, "step 1, new y: The step h is forgotten");
    assert_says(mark(&euler, &["0.84", ""]), Grade::Wrong, "wrong point");
    assert_says(mark(&euler, &["0.8", "0.6"]), Grade::Wrong, "still the one from the very start");
    assert_says(mark(&steps("heun", 1), &["0.68"]), Grade::Wrong, "add up to 1");
    assert_says(mark(&steps("rk4", 1), &["0.8372"]), Grade::Wrong, "do not all count equally");
    assert_says(mark(&steps("abm4", 1), &["0.698799", "0.101201", "0.698649"]), Grade::Right, "");
}

#[test]
fn a_count_is_asked_for_exactly() {
    let count = "kind = 'number'\nlabel = 'n'\nanswer = '3'\nwithin = 0";
    assert_says(mark(count, &["6/2"]), Grade::Right, "");
    assert_says(mark(count, &["0.3/0.1"]), Grade::Right, "");
    assert_says(mark(count, &["3.01"]), Grade::Wrong, "");
    let question = read(&format!("id = 'a'\nprompt = 'A'\nhints = ['B']\nsolution = 'C'\n{count}"));
    let Task::Blanks(blanks) = &question.variants[0].task else { panic!("a number has a blank") };
    assert_eq!(blanks.accuracy.plain(), "Answer exactly.");
}

#[test]
fn a_solution_is_judged_by_substitution() {
    let spring = "kind = 'formula'\nmodel = \"x'' + 4x = 0; x(0) = 1; x'(0) = 0\"\nanswer = 'cos(2t)'";
    assert_says(mark(spring, &["x(t) = 1 - 2 sin^2(t)"]), Grade::Right, "");
    assert_says(mark(spring, &["cos(4t)"]), Grade::Wrong, "does not satisfy the equation");
    assert_says(mark(spring, &["cos 2t + sin 2t"]), Grade::Wrong, "not the initial value");
    assert_says(mark(spring, &["sqrt(-1 - t^2)"]), Grade::Wrong, "no value");
    assert_says(mark(spring, &["x"]), Grade::Unread, "alone");
    assert_says(mark(spring, &["e^-2t"]), Grade::Unread, "ambiguous");
}

#[test]
fn a_goal_is_not_met_by_changing_the_equations() {
    let lab = "id = 'a'\ntitle = 'A'\nmodel = \"k = 1; y' = -k y; y(0) = 1\"\n[[view]]\nkind = 'time'\nreport = true";
    let goal = "id = 'a'\nprompt = 'A'\nhints = ['B']\nsolution = 'C'\nkind = 'goal'\nlab = 'a'\nwitness = {}\n\
        conditions = [{ holds = 'y_auto > 0.5 and k > 0', says = 'D' }]";
    let (mut lab, task) = (open(lab), read(goal).variants.remove(0).task);
    enter(&mut lab, "text", "k = 1; y' = k y; y(0) = 1");
    assert_says(task.mark(&[], Some(&lab)), Grade::Unread, "own equations");
    enter(&mut lab, "text", "k = 0.01;  y' = -k y; y(0) = 1");
    assert_says(task.mark(&[], Some(&lab)), Grade::Right, "");
}

#[test]
fn a_model_with_no_initial_values_asks_for_its_general_solution() {
    let spring = "kind = 'formula'\nmodel = \"x'' + 2x = 0\"\nanswer = 'A cos(sqrt(2) t) + B sin(sqrt(2) t)'";
    assert_says(mark(spring, &["x(t) = R sin(1.41421t + p)"]), Grade::Right, "");
    assert_says(mark(spring, &["R sin(1.41t + p)"]), Grade::Wrong, "does not satisfy the equation");
    assert_says(mark(spring, &["(A + B) sin(sqrt(2) t)"]), Grade::Wrong, "one constant short");
    assert_says(mark(spring, &["A sin(sqrt(2) t"]), Grade::Unread, "brackets");
    let circles = "kind = 'formula'\nmodel = \"y' = -t/y\"\nanswer = 't^2 + y^2 = C'";
    assert_says(mark(circles, &["y^2 = K - t^2"]), Grade::Right, "");
    assert_says(mark(circles, &["y^2 = K + t^2"]), Grade::Wrong, "");
    let pair = "kind = 'formula'\nmodel = \"x' = y; y' = 0\"\nanswer = ['A t + B', 'A']";
    assert_says(mark(pair, &["c1 + c2 t", "y = c2"]), Grade::Right, "");
    assert_says(mark(pair, &["c1 + c2 t", "c1"]), Grade::Wrong, "");
}

#[test]
fn a_general_solution_may_have_both_signs_or_be_a_vector_s() {
    let circles = "kind = 'formula'\nmodel = \"y' = -t/y\"\nanswer = 't^2 + y^2 = C'";
    assert_says(mark(circles, &["y = ±sqrt(C - t^2)"]), Grade::Right, "");
    assert_says(mark(circles, &["y = ±sqrt(C + t^2)"]), Grade::Wrong, "upper sign");
    let vector = "kind = 'formula'\nmodel = \"x' = [0 1; 0 0] x\"\nanswer = ['A t + B', 'A']";
    assert_says(mark(vector, &["c1 + c2 t", "c2"]), Grade::Right, "");
    assert_says(mark(vector, &["c1 + c2 t", "c1"]), Grade::Wrong, "");
}

#[test]
fn an_implicit_answer_asks_for_the_curve_through_the_initial_point() {
    let circle = "kind = 'formula'\nmodel = \"y' = -t/y; y(3) = 4\"\nanswer = 't^2 + y^2 = 25'";
    for right in ["y^2/2 = 12.5 - t^2/2", "y = sqrt(25 - t^2)"] {
        assert_says(mark(circle, &[right]), Grade::Right, "");
    }
    assert_says(mark(circle, &["t^2 + y^2 = 5"]), Grade::Wrong, "does not pass through");
    assert_says(mark(circle, &["y = ±sqrt(25 - t^2)"]), Grade::Wrong, "lower sign");
    assert_says(mark(circle, &["y^2 - t^2 = 7"]), Grade::Wrong, "does not satisfy");
    assert_says(mark(circle, &["t^2 + y^2 = C"]), Grade::Unread, "initial values");
}

#[test]
fn an_answer_that_cannot_be_judged_is_left_unmarked() {
    let growth = "kind = 'formula'\nmodel = \"y' = y\"\nanswer = 'C e^t'";
    assert_says(mark(growth, &["(C + sin t + 1e300) - 1e300"]), Grade::Unread, "rounding");
}
