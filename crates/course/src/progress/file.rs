//! Progress as a file, to carry to another device. Importing only ever adds.

use super::{Answered, Place, Standing, VERSION, answered, parse, place, save, save_place};
use lab::number::counted;
use lab::store::{Store, Trouble};
use numeric::SortedMap;
use serde::{Deserialize, Serialize};
use serde_json::error::Category;

pub const FILE_NAME: &str = "slopewise-progress.json";
pub const MOST_BYTES: usize = 2_000_000;
pub const TOO_LARGE: &str = "it is larger than the limit of 2 MB";
const FORMAT: &str = "slopewise-progress";
const UNREAD: &str = "Left out, as what is saved here cannot be read";

/// Each lesson's name, with the ids of its questions.
pub type Course = [(String, Vec<String>)];

#[derive(Serialize, Deserialize)]
struct File {
    format: String,
    version: u32,
    place: Option<Place>,
    /// By `LESSON/QUESTION`.
    questions: SortedMap<String, Answered>,
}

/// The file's text, if there is anything to put in it, and a sentence for the student.
pub fn export(store: &dyn Store, course: &Course) -> (Option<String>, String) {
    let (mut questions, mut unread) = (SortedMap::new(), 0);
    for (lesson, ids) in course {
        for id in ids {
            match answered(store, lesson, id) {
                Ok(work) => questions.extend(work.map(|work| (format!("{lesson}/{id}"), work))),
                Err(Trouble::Blocked) => return (None, Trouble::Blocked.sentence().into()),
                Err(_) => unread += 1,
            }
        }
    }
    let left_out = remark(unread, UNREAD);
    let file =
        File { format: FORMAT.into(), version: VERSION, place: place(store).ok().flatten(), questions };
    if file.questions.is_empty() && file.place.is_none() {
        return (None, format!("There is no progress to export yet.{left_out}"));
    }
    let count = counted(file.questions.len() as u64, "question");
    (serde_json::to_string(&file).ok(), format!("Exported your work on {count} as {FILE_NAME}.{left_out}"))
}

/// Merges a file into the store, and says what came of it. `text` may be why the file could not be had.
pub fn import(store: &dyn Store, course: &Course, text: Result<String, String>) -> String {
    let file = match text.and_then(|text| read(&text)) {
        Ok(file) => file,
        Err(reason) => return format!("The file was not imported: {reason}. Nothing here has changed."),
    };
    let questions_of = |lesson: &str| course.iter().find(|(name, _)| name == lesson).map(|(_, ids)| ids);
    let [mut merged, mut solved, mut differing, mut unknown, mut unread] = [0; 5];
    for (name, theirs) in file.questions {
        let (lesson, id) = name.split_once('/').unwrap_or_default();
        if questions_of(lesson).is_none_or(|ids| ids.iter().all(|known| known != id)) {
            unknown += 1;
            continue;
        }
        let saved = answered(store, lesson, id).and_then(|ours| {
            let mut work = ours.unwrap_or_default();
            solved += u64::from(theirs.standing == Standing::Solved && work.standing != Standing::Solved);
            differing += u64::from(work.fill_from(&theirs));
            save(store, lesson, id, &work, false)
        });
        match saved {
            Ok(()) => merged += 1,
            Err(Trouble::Damaged | Trouble::Newer) => unread += 1,
            Err(trouble) => {
                let count = counted(merged, "question");
                return format!("The import stopped after {count}. {}", trouble.sentence());
            }
        }
    }
    if let (Ok(None), Some(theirs)) =
        (place(store), file.place.filter(|place| questions_of(&place.lesson).is_some()))
    {
        // The contents page says so if the place cannot be kept.
        let _ = save_place(store, &theirs, false);
    }
    format!(
        "Imported your work on {}, {solved} newly solved.{}{}{}",
        counted(merged, "question"),
        remark(differing, "Answered differently here, and left as you typed it here"),
        remark(unknown, "Left out, as not in this course"),
        remark(unread, UNREAD),
    )
}

fn remark(count: u64, words: &str) -> String {
    if count == 0 { String::new() } else { format!(" {words}: {}.", counted(count, "question")) }
}

fn read(text: &str) -> Result<File, String> {
    #[derive(Deserialize)]
    struct Stamp {
        format: String,
    }
    let cause = match serde_json::from_str(text) {
        Ok(Stamp { format }) if format == FORMAT => match parse(text, VERSION) {
            Ok(file) => return Ok(file),
            Err(Trouble::Newer) => return Err("a newer Slopewise made it, so open it in that one".into()),
            Err(_) => serde_json::from_str::<File>(text).err().map(|error| damage(&error)),
        },
        _ if text.trim().is_empty() => return Err("it is empty".into()),
        Err(error) if !error.is_data() => Some(damage(&error)),
        _ => None,
    };
    let cause = cause.map_or(String::new(), |cause| format!(" ({cause})"));
    Err(format!("it is damaged, or is not a file of Slopewise progress{cause}"))
}

fn damage(error: &serde_json::Error) -> String {
    let place = format!("line {}, column {}", error.line(), error.column());
    match error.classify() {
        Category::Eof => "its end has been cut off".into(),
        Category::Data => format!("a value is missing or of the wrong kind at {place}"),
        Category::Syntax | Category::Io => format!("it is not valid JSON at {place}"),
    }
}

#[cfg(test)]
mod tests {
    use super::super::key;
    use super::super::tests::{Memory, work};
    use super::*;
    use Standing::{AfterSolution, Open, Solved};

    const FIXTURE: &str = include_str!("../../fixtures/progress-file-1.json");

    fn course() -> Vec<(String, Vec<String>)> {
        vec![("euler".into(), vec!["by-hand".into()]), ("runge-kutta".into(), vec!["next-error".into()])]
    }

    #[test]
    fn version_1_imports_whole() {
        let store = Memory::default();
        assert_eq!(export(&store, &course()).0, None);
        let said = import(&store, &course(), Ok(FIXTURE.into()));
        assert_eq!(said, "Imported your work on 2 questions, 1 newly solved.");
        assert_eq!(answered(&store, "euler", "by-hand"), Ok(Some(work(Open, 2, &["1/3", ""]))));
        assert_eq!(answered(&store, "runge-kutta", "next-error"), Ok(Some(work(Solved, 0, &["20"]))));
        assert_eq!(place(&store).unwrap().unwrap().section, "what-accuracy-costs");
    }

    #[test]
    fn version_2_imports_whole_and_is_what_we_export() {
        let (store, fixture) = (Memory::default(), include_str!("../../fixtures/progress-file-2.json"));
        import(&store, &course(), Ok(fixture.into()));
        assert_eq!(answered(&store, "euler", "by-hand").unwrap().unwrap().standing, AfterSolution);
        assert_eq!(export(&store, &course()).0.unwrap(), fixture.trim_end());
    }

    #[test]
    fn importing_unsolves_nothing_and_overwrites_no_entry() {
        let store = Memory::default();
        save(&store, "euler", "by-hand", &work(Solved, 2, &["", "7"]), false).unwrap();
        save(&store, "runge-kutta", "next-error", &work(Open, 0, &["19"]), false).unwrap();
        let said = import(&store, &course(), Ok(FIXTURE.into()));
        assert!(said.ends_with("left as you typed it here: 1 question."), "{said}");
        assert_eq!(answered(&store, "euler", "by-hand"), Ok(Some(work(Solved, 2, &["1/3", "7"]))));
        assert_eq!(answered(&store, "runge-kutta", "next-error"), Ok(Some(work(Solved, 0, &["19"]))));
    }

    #[test]
    fn work_on_another_variant_is_imported_beside_what_is_here() {
        let store = Memory::default();
        let mut ours = work(Open, 1, &["", "7"]);
        save(&store, "euler", "by-hand", &ours, false).unwrap();
        import(&store, &course(), Ok(FIXTURE.into()));
        ours.set_entries(2, vec!["1/3".into(), String::new()]);
        assert_eq!(answered(&store, "euler", "by-hand"), Ok(Some(ours)));
    }

    #[test]
    fn what_does_not_fit_is_left_and_counted() {
        let store = Memory::default();
        store.set(&key("euler", "by-hand"), "{broken").unwrap();
        let said = import(&store, &course()[..1], Ok(FIXTURE.into()));
        assert!(
            said.contains("not in this course: 1 question") && said.contains("be read: 1 question"),
            "{said}"
        );
        assert_eq!(store.0.into_inner().into_values().collect::<Vec<_>>(), ["{broken"]);
    }

    #[test]
    fn a_bad_file_changes_nothing() {
        for (text, reason) in [
            (FIXTURE[..150].to_owned(), "cut off"),
            (FIXTURE.replace("true", "\"yes\""), "wrong kind at line 1, column"),
            (format!("\n```json\n{FIXTURE}```"), "not valid JSON at line 2, column 1"),
            (FIXTURE.replace(FORMAT, "other"), "not a file of"),
            (String::new(), "empty"),
            (r#"{"format":"slopewise-progress","version":3,"questions":7}"#.into(), "newer"),
        ] {
            let store = Memory::default();
            assert!(import(&store, &course(), Ok(text)).contains(reason));
            assert!(store.0.borrow().is_empty());
        }
    }
}
