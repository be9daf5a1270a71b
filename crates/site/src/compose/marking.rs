//! From the files that a lecturer drops to a table of marks. No file stops the rest.

use super::archive::Archive;
use super::homework::{Homework, SEALED};
use crate::markdown::Setting;
use course::homework::{Gradebook, Receipt, Unreadable};
use errand::{Errand, Reply};
use lab::{Bench, Html};
use serde::Serialize;
use session::Lab;
use session::share::Record;
use study::Meter;
use views::Block;

/// Of a receipt or a homework. A receipt is usually under 2 kB.
const LARGEST_FILE: usize = 2_000_000;
const MOST_FILES: usize = 5000;
/// Of all the files, once unpacked.
const MOST_BYTES: usize = 100_000_000;
/// How often a goal's lab may report progress. The course's labs need a few thousand at most.
const PATIENCE: usize = 50_000;
const SLIPS_SHOWN: usize = 4;

pub struct Upload {
    pub name: String,
    /// Or why it could not be had, as a clause.
    pub bytes: Result<Vec<u8>, String>,
}

#[derive(Default, Serialize)]
pub struct Marked {
    /// Of the homework that was marked, if one was found.
    pub title: Option<String>,
    /// The headings, and a row for each student.
    pub table: Vec<Vec<String>>,
    pub csv: String,
    pub questions: Vec<Summary>,
    /// Each file that does not count, and why, as a clause.
    pub passed_over: Vec<(String, String)>,
}

#[derive(Serialize)]
pub struct Summary {
    /// Of its first variant.
    pub prompt: Html,
    /// How many students answered it rightly.
    pub right: usize,
    /// The commonest, each with its number of students.
    pub slips: Vec<(Html, usize)>,
}

/// The uploads, sorted by what they are.
#[derive(Default)]
struct Pile {
    homeworks: Vec<Homework>,
    receipts: Vec<(String, Receipt)>,
    passed_over: Vec<(String, String)>,
    files: usize,
    bytes: usize,
}

impl Pile {
    fn take(&mut self, Upload { name, bytes }: Upload) {
        match bytes.as_deref().ok().and_then(Archive::open) {
            Some(Ok(archive)) => self.unpack(&name, archive),
            Some(Err(why)) => self.passed_over.push((name, why.into())),
            None => self.file(name, bytes),
        }
    }

    /// A homework's package, or a class's receipts as a platform hands them over.
    fn unpack(&mut self, name: &str, mut archive: Archive) {
        let mut names = archive.names();
        if names.iter().any(|inner| inner.ends_with(SEALED))
            && names.iter().any(|inner| inner.ends_with(".wasm"))
        {
            names.retain(|inner| inner.ends_with(SEALED));
        }
        if names.is_empty() {
            self.passed_over.push((name.into(), "it is an empty zip file".into()));
        }
        for inner in names {
            if self.is_full() {
                return self.passed_over.push((format!("The rest of {name}"), Self::FULL.into()));
            }
            self.file(
                format!("{name}/{inner}"),
                archive.read(&inner, LARGEST_FILE + 1).map_err(String::from),
            );
        }
    }

    const FULL: &str = "at most 5,000 files and 100 MB are marked at once";

    fn is_full(&self) -> bool {
        self.files >= MOST_FILES || self.bytes >= MOST_BYTES
    }

    fn file(&mut self, name: String, bytes: Result<Vec<u8>, String>) {
        if let Err(why) = bytes.and_then(|bytes| self.sort(&name, &bytes)) {
            self.passed_over.push((name, why));
        }
    }

    fn sort(&mut self, name: &str, bytes: &[u8]) -> Result<(), String> {
        if self.is_full() {
            return Err(Self::FULL.into());
        }
        (self.files, self.bytes) = (self.files + 1, self.bytes + bytes.len());
        let text = match bytes.len() {
            0 => Err("it is empty"),
            1..=LARGEST_FILE => sheet::decode(bytes).or(Err("it is not a receipt")),
            _ => Err("it is over 2 MB, and so is no receipt"),
        }?;
        // A receipt comes first, since an answer in it may hold any words.
        match Receipt::read(&text) {
            Some(Ok(receipt)) => self.receipts.push((name.into(), receipt)),
            Some(Err(Unreadable::Edited)) => return Err("it has been edited since it was downloaded".into()),
            Some(Err(Unreadable::Newer)) => return Err("it was made by a newer Slopewise".into()),
            Some(Err(_)) => return Err("it is a receipt, but is damaged or cut short".into()),
            None => self.homeworks.push(Homework::read(&text).ok_or("it is not a receipt")??),
        }
        Ok(())
    }
}

pub fn mark(known: &[String], uploads: Vec<Upload>, setting: &Setting) -> Marked {
    let mut pile = Pile::default();
    uploads.into_iter().for_each(|upload| pile.take(upload));
    let Pile { homeworks, receipts, mut passed_over, .. } = pile;
    // One that was dropped with the receipts wins a tie, and one that was not must have some.
    let count = |key: &str| receipts.iter().filter(|(_, receipt)| receipt.attempt.homework == key).count();
    let kept = known.iter().filter_map(|json| Homework::read(json)?.ok()).filter(|own| count(&own.key()) > 0);
    let homework = kept.chain(homeworks).max_by_key(|homework| count(&homework.key()));
    let assembled = homework.as_ref().map(|homework| homework.assemble(setting));
    let Some((homework, Ok(assembled))) = homework.zip(assembled.as_ref().map(Result::as_ref)) else {
        let why = |title: &str| match &assembled {
            Some(Err(faults)) => format!("its homework cannot be opened ({faults})"),
            _ => format!(
                "its homework, “{title}”, is not in this browser: drop the homework’s zip file here too"
            ),
        };
        passed_over.extend(receipts.into_iter().map(|(name, receipt)| (name, why(&receipt.title))));
        return Marked { passed_over, ..Marked::default() };
    };

    let (paper, title) = (&assembled.paper, homework.title.trim());
    let mut book = Gradebook::new(paper);
    for (number, (name, receipt)) in (1..).zip(receipts) {
        (setting.report)(number);
        passed_over.extend(if paper.admits(&receipt.attempt) {
            book.add(&name, receipt, &|id, setup| set_up(&assembled.labs, id, setup))
        } else if receipt.attempt.homework == paper.key {
            Some((name, "it has been edited: its questions or tries are not this homework’s".into()))
        } else if receipt.title == title {
            Some((name, "it is for another version of this homework".into()))
        } else {
            Some((name, format!("it is for another homework, “{}”", receipt.title)))
        });
    }
    let summary = |index: usize| Summary {
        prompt: paper.items[index].question.variants[0].prompt.clone(),
        right: book.right(index),
        slips: book
            .slips(index)
            .into_iter()
            .take(SLIPS_SHOWN)
            .map(|slip| (slip.says, slip.students))
            .collect(),
    };
    let table = book.table();
    let csv = match (Errand::Csv { name: String::new(), rows: table.clone() }).run(&mut |_| {}) {
        Some(Reply::File(file)) => file.text,
        _ => String::new(),
    };
    let questions = (0..paper.items.len()).map(summary).collect();
    Marked { title: Some(title.into()), table, csv, questions, passed_over }
}

struct Patience(usize);

impl Meter for Patience {
    fn proceed(&mut self, _: f64) -> bool {
        self.0 = self.0.saturating_sub(1);
        self.0 > 0
    }
}

/// A goal's lab, as the student had it.
fn set_up(labs: &[Block], id: &str, setup: &str) -> Option<Box<dyn Bench>> {
    let mut lab = Lab::new(labs.iter().find(|block| block.spec.id == id)?.clone());
    let mut state = Record::read(setup).ok()?.state;
    if state.text.is_empty() {
        state.text = lab.spec.text().into();
    }
    lab.restore(&state);
    lab.run_errands();
    lab.accept(lab.job()?.run(&mut Patience(PATIENCE)).ok()?);
    Some(Box::new(lab))
}
