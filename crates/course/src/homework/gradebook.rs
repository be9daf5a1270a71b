//! Marks a class's receipts again, believing none of their marks.

use super::attempt::plain_id;
use super::paper::marks;
use super::{Answer, Paper, Receipt};
use crate::question::{Grade, Task, UNEXPLAINED, Verdict};
use lab::{Bench, Html, html};
use numeric::Sort;
use std::collections::BTreeMap;

/// Given a lab's id and a [setup](Bench::setup), that lab solved.
pub type SetUp<'a> = &'a dyn Fn(&str, &str) -> Option<Box<dyn Bench>>;

pub struct Gradebook<'a> {
    paper: &'a Paper,
    /// By plain id.
    rows: BTreeMap<String, Row>,
}

struct Row {
    file: String,
    receipt: Receipt,
    /// For each question, the hundredths of a mark that it earned, or `None` if it was not answered rightly.
    earned: Vec<Option<usize>>,
    /// For each question, what was wrong with each wrong try.
    slips: Vec<Vec<Html>>,
    remarks: Vec<String>,
}

/// One kind of mistake.
#[derive(Debug, PartialEq)]
pub struct Slip {
    /// As one of the students was told it.
    pub says: Html,
    pub students: usize,
}

impl<'a> Gradebook<'a> {
    pub fn new(paper: &'a Paper) -> Self {
        Self { paper, rows: BTreeMap::new() }
    }

    /// Takes a receipt that the paper [admits](Paper::admits). If its student has another, gives the file that does not
    /// count, and why.
    pub fn add(&mut self, file: &str, receipt: Receipt, set_up: SetUp) -> Option<(String, String)> {
        let (id, student) = (plain_id(&receipt.attempt.student), receipt.attempt.student.clone());
        let Some(earlier) = self.rows.get_mut(&id) else {
            self.rows.insert(id, Row::marked(self.paper, file, receipt, set_up));
            return None;
        };
        let is_same = earlier.receipt.attempt.answers == receipt.attempt.answers;
        let mut passed_over = file.to_owned();
        if outranks(&receipt, &earlier.receipt) {
            passed_over = std::mem::replace(earlier, Row::marked(self.paper, file, receipt, set_up)).file;
        }
        let rule = if earlier.receipt.attempt.submitted { "first submitted" } else { "latest" };
        let why = match is_same {
            true => format!("it repeats the answers of {student} in {}", earlier.file),
            false => format!("{student} has more than one receipt, and the {rule} counts: {}", earlier.file),
        };
        Some((passed_over, why))
    }

    /// The headings, and a row for each student in the order of their ids.
    pub fn table(&self) -> Vec<Vec<String>> {
        let questions =
            (1..).zip(&self.paper.items).map(|(number, item)| format!("Q{number} (of {})", item.marks));
        let rest = [&format!("Total (of {})", self.paper.total()), "Percent", "Saved", "Remarks", "File"];
        let headings = ["Student".into()].into_iter().chain(questions).chain(rest.map(String::from));
        let cells = |row: &Row| {
            let total = row.earned.iter().flatten().sum();
            let rest = [
                marks(total),
                self.paper.percent(total).to_string(),
                row.receipt.saved.clone(),
                row.remarks.join(" "),
                row.file.clone(),
            ];
            let each = row.earned.iter().map(|earned| marks(earned.unwrap_or(0)));
            [row.receipt.attempt.student.clone()].into_iter().chain(each).chain(rest).collect()
        };
        [headings.collect()].into_iter().chain(self.rows.values().map(cells)).collect()
    }

    /// How many students answered a question rightly.
    pub fn right(&self, index: usize) -> usize {
        self.rows.values().filter(|row| row.earned[index].is_some()).count()
    }

    /// A question's slips, the commonest first. Sentences that differ only in their numbers are one slip.
    pub fn slips(&self, index: usize) -> Vec<Slip> {
        let kind = |says: &Html| says.plain().replace(|sign: char| !sign.is_alphabetic(), "");
        let mut slips = BTreeMap::<String, Slip>::new();
        for row in self.rows.values() {
            let own: BTreeMap<_, _> = row.slips[index].iter().map(|says| (kind(says), says)).collect();
            for (kind, says) in own {
                slips.entry(kind).or_insert_with(|| Slip { says: says.clone(), students: 0 }).students += 1;
            }
        }
        let mut slips: Vec<Slip> = slips.into_values().collect();
        slips.order_by_key(|slip| std::cmp::Reverse(slip.students));
        slips
    }
}

/// Submitting shows the solutions, so the first submitted receipt counts. Until then, the latest does.
fn outranks(new: &Receipt, old: &Receipt) -> bool {
    match (new.attempt.submitted, old.attempt.submitted) {
        (true, true) => new.saved < old.saved,
        (false, false) => new.saved > old.saved,
        (is_submitted, _) => is_submitted,
    }
}

impl Row {
    fn marked(paper: &Paper, file: &str, receipt: Receipt, set_up: SetUp) -> Self {
        let (mut earned, mut slips, mut remarks) = (Vec::new(), Vec::new(), Vec::new());
        remarks.extend((!receipt.attempt.submitted).then(|| "Not submitted.".to_owned()));
        let variants = paper.variants(&receipt.attempt.student);
        for (index, answer) in receipt.attempt.answers.iter().enumerate() {
            let task = &paper.items[index].question.variants[variants[index]].task;
            let verdicts: Vec<_> =
                answer.given.iter().map(|given| (mark(task, given, set_up), given)).collect();
            let is_right = verdicts.iter().any(|(verdict, _)| verdict.grade == Grade::Right);
            earned.push(is_right.then(|| paper.worth(index, answer.hints)));
            remarks.extend(disagreement(answer, is_right).map(|words| format!("Q{} {words}.", index + 1)));
            let wrong = verdicts.into_iter().filter(|(verdict, _)| verdict.grade == Grade::Wrong);
            slips.push(wrong.map(|(verdict, given)| slip(task, given, verdict.says)).collect());
        }
        Self { file: file.into(), receipt, earned, slips, remarks }
    }
}

fn mark(task: &Task, given: &[String], set_up: SetUp) -> Verdict {
    let entries = Answer { typed: given.to_vec(), ..Answer::default() }.entries(task.fields());
    let lab = task.lab().zip(given.get(task.fields())).and_then(|(lab, setup)| set_up(lab, setup));
    task.mark(&entries, lab.as_deref())
}

fn disagreement(answer: &Answer, is_right: bool) -> Option<&'static str> {
    match (answer.right, is_right) {
        (true, false) if answer.given.is_empty() => {
            Some("is claimed as right, but the receipt lacks its answer")
        }
        (true, false) => Some("is claimed as right, but is not"),
        (false, true) => Some("is right, though the student was not told so"),
        _ => None,
    }
}

/// A student's verdict, worded for the lecturer.
fn slip(task: &Task, given: &[String], says: Html) -> Html {
    let chosen = match task {
        Task::Choice(options) => given.first().and_then(|entry| options.get(entry.parse::<usize>().ok()?)),
        _ => None,
    };
    match chosen {
        Some(option) => html!("Chose: {}", option.text),
        None => {
            Html::trusted(says.as_str().replace(UNEXPLAINED, "A wrong value that no named slip explains."))
        }
    }
}
