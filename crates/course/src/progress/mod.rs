//! What a student has done, kept in the browser. `docs/progress.md` describes the format.
//!
//! Each question has an entry of its own, so two tabs cannot erase each other's work and one damaged
//! entry costs nothing else.

mod answered;
pub mod file;

pub(crate) use answered::LONGEST_ENTRY;
pub use answered::{Answered, Standing};

use lab::store::{PLACE, Store, Trouble};
use lab::{Html, html};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

/// Of a question's record and of the file. Each version only adds fields, so one reader opens them all.
const VERSION: u32 = 2;
const PLACE_VERSION: u32 = 1;

/// Where the student was last reading.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub lesson: String,
    /// The id of a heading, or empty for the top.
    pub section: String,
}

fn key(lesson: &str, question: &str) -> String {
    format!("slopewise.question/{lesson}/{question}")
}

fn parse<T: DeserializeOwned>(text: &str, newest: u32) -> Result<T, Trouble> {
    #[derive(Deserialize)]
    struct Stamp {
        version: u32,
    }
    match serde_json::from_str(text) {
        Ok(Stamp { version }) if version > newest => Err(Trouble::Newer),
        Ok(Stamp { version: 1.. }) => serde_json::from_str(text).map_err(|_| Trouble::Damaged),
        _ => Err(Trouble::Damaged),
    }
}

fn load<T: DeserializeOwned>(store: &dyn Store, key: &str, newest: u32) -> Result<Option<T>, Trouble> {
    store.get(key)?.map(|text| parse(&text, newest)).transpose()
}

/// Never writes over an entry that cannot be read, unless it is damaged and the student asks to `replace` it.
fn write<T: Serialize + DeserializeOwned>(
    store: &dyn Store,
    key: &str,
    version: u32,
    record: &T,
    replace: bool,
) -> Result<(), Trouble> {
    match load::<T>(store, key, version) {
        Err(Trouble::Damaged) if replace => set_aside(store, key)?,
        saved => drop(saved?),
    }
    let fields = serde_json::to_string(record).map_err(|_| Trouble::Damaged)?;
    store.set(key, &format!("{{\"version\":{version},{}", &fields[1..]))
}

/// Keeps a copy of an entry beside it, without replacing an earlier copy.
fn set_aside(store: &dyn Store, key: &str) -> Result<(), Trouble> {
    let Some(text) = store.get(key)? else { return Ok(()) };
    let mut names = (1..).map(|count| format!("{key}#damaged-{count}"));
    let free = names.find(|name| !matches!(store.get(name), Ok(Some(_)))).unwrap_or_default();
    store.set(&free, &text)
}

/// # Errors
/// If the store is blocked, or the entry cannot be read.
pub fn answered(store: &dyn Store, lesson: &str, question: &str) -> Result<Option<Answered>, Trouble> {
    load(store, &key(lesson, question), VERSION)
}

/// Saves work on a question, which the caller has merged with what is saved.
///
/// # Errors
/// If nothing was saved.
pub fn save(
    store: &dyn Store,
    lesson: &str,
    question: &str,
    work: &Answered,
    replace: bool,
) -> Result<(), Trouble> {
    write(store, &key(lesson, question), VERSION, work, replace)
}

/// # Errors
/// If the store is blocked, or the entry cannot be read.
pub fn place(store: &dyn Store) -> Result<Option<Place>, Trouble> {
    load(store, PLACE, PLACE_VERSION)
}

/// # Errors
/// If nothing was saved.
pub fn save_place(store: &dyn Store, here: &Place, replace: bool) -> Result<(), Trouble> {
    write(store, PLACE, PLACE_VERSION, here, replace)
}

/// A lesson's line in the contents: empty until something is solved.
pub fn tally(store: &dyn Store, lesson: &str, questions: &[&str]) -> Html {
    let saved = questions.iter().filter_map(|question| answered(store, lesson, question).ok().flatten());
    let standings: Vec<Standing> = saved.map(|work| work.standing).collect();
    let count = |wanted| standings.iter().filter(|standing| **standing == wanted).count();
    match (count(Standing::Solved), count(Standing::AfterSolution)) {
        (0, 0) => Html::default(),
        (solved, _) if solved == questions.len() => {
            html!("<span class=\"solved\">all {} solved</span>", solved)
        }
        (solved, 0) => html!("{} of {} solved", solved, questions.len()),
        (solved, after) => {
            html!("{} of {} solved, {} more with the solution", solved, questions.len(), after)
        }
    }
}

pub fn is_to_revise(store: &dyn Store, lesson: &str, question: &str) -> bool {
    matches!(answered(store, lesson, question), Ok(Some(work)) if work.is_to_revise)
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::RefCell;
    use std::collections::BTreeMap;

    #[derive(Default)]
    pub struct Memory(pub RefCell<BTreeMap<String, String>>);

    impl Store for Memory {
        fn get(&self, key: &str) -> Result<Option<String>, Trouble> {
            Ok(self.0.borrow().get(key).cloned())
        }

        fn set(&self, key: &str, text: &str) -> Result<(), Trouble> {
            self.0.borrow_mut().insert(key.into(), text.into());
            Ok(())
        }
    }

    pub fn work(standing: Standing, variant: usize, entries: &[&str]) -> Answered {
        let mut work = Answered { standing, variant, ..Answered::default() };
        work.set_entries(variant, entries.iter().map(|&entry| entry.into()).collect());
        work
    }

    fn fixture(json: &str) -> Memory {
        Memory(serde_json::from_str::<BTreeMap<_, _>>(json).unwrap().into())
    }

    fn here() -> Place {
        Place { lesson: "stiffness".into(), section: "two-time-scales".into() }
    }

    #[test]
    fn version_1_opens_whole() {
        let store = fixture(include_str!("../../fixtures/progress-1.json"));
        assert_eq!(answered(&store, "euler", "by-hand"), Ok(Some(work(Standing::Solved, 2, &["1/3", ""]))));
        assert_eq!(place(&store), Ok(Some(here())));
    }

    #[test]
    fn version_2_opens_whole_and_is_what_we_write() {
        let store = fixture(include_str!("../../fixtures/progress-2.json"));
        let mut work = work(Standing::AfterSolution, 2, &["1/3", ""]);
        work.set_entries(0, vec!["0.8".into(), "0.68".into()]);
        work.solutions_seen.insert(0);
        work.is_to_revise = true;
        assert_eq!(answered(&store, "euler", "by-hand"), Ok(Some(work.clone())));

        let fresh = Memory::default();
        save(&fresh, "euler", "by-hand", &work, false).unwrap();
        save_place(&fresh, &here(), false).unwrap();
        assert_eq!(fresh.0, store.0);
    }

    #[test]
    fn the_tally_counts_apart_what_was_solved_with_the_solution() {
        let store = Memory::default();
        save(&store, "euler", "a", &work(Standing::Solved, 0, &[]), false).unwrap();
        assert_eq!(tally(&store, "euler", &["a", "b"]).plain(), "1 of 2 solved");
        save(&store, "euler", "b", &work(Standing::AfterSolution, 0, &[]), false).unwrap();
        assert_eq!(tally(&store, "euler", &["a", "b"]).plain(), "1 of 2 solved, 1 more with the solution");
    }

    #[test]
    fn what_cannot_be_read_is_never_lost() {
        for (text, trouble) in [
            ("{\"vers", Trouble::Damaged),
            ("{\"version\":1}", Trouble::Damaged),
            ("{\"version\":3}", Trouble::Newer),
        ] {
            let store = Memory::default();
            store.set(&key("euler", "a"), text).unwrap();
            assert_eq!(save(&store, "euler", "a", &Answered::default(), false), Err(trouble));
            assert_eq!(
                save(&store, "euler", "a", &Answered::default(), true).is_ok(),
                trouble == Trouble::Damaged
            );
            assert!(store.0.borrow().values().any(|kept| kept == text));
        }
    }
}
