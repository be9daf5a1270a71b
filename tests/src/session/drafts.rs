//! The playground's drafts, named models and files, over a storage in memory.

use crate::memory::{Memory, now};
use crate::session::sharing::{FILE, playground};
use lab::store::Store;
use session::share::{Desk, Effect, Record, Snapshot, Storage, link};
use session::{Action, Lab};

struct Tab {
    lab: Lab,
    desk: Desk,
    session: Memory,
}

impl Tab {
    fn new(shelf: &Memory) -> Self {
        Self::at(shelf, &Memory::default(), "")
    }

    fn at(shelf: &Memory, session: &Memory, fragment: &str) -> Self {
        let mut lab = playground();
        let desk = Desk::open(
            Storage { shelf: Box::new(shelf.clone()), tab: Box::new(session.clone()), now },
            &mut lab,
            fragment,
        );
        Self { lab, desk, session: session.clone() }
    }

    fn write(&mut self, text: &str) {
        self.desk.act(&mut self.lab, crate::typing("text", text));
    }

    fn command(&mut self, command: &str, name: &str) -> Effect {
        self.desk.command(&mut self.lab, &lab::Share::named(command).expect(command), name)
    }

    fn import(&mut self, bytes: &[u8]) {
        let Some(errand::Reply::Text(text)) = errand::Errand::Text(bytes.to_vec().into()).run(&mut |_| {})
        else {
            panic!()
        };
        self.desk.import(&mut self.lab, "f.txt", text);
    }

    fn says(&self, words: &str) -> bool {
        session::html(&self.lab).plain().contains(words)
    }
}

#[test]
fn whatever_replaces_a_draft_offers_it_back_even_if_nothing_can_be_stored() {
    let other = link::field(&Snapshot::of_text("y' = 1; y(0) = 0")).unwrap();
    for (way, is_full) in
        ["reset", "preset 1", "new", "link", "erase"].into_iter().flat_map(|way| [(way, false), (way, true)])
    {
        let shelf = Memory::default();
        shelf.is_full.set(is_full);
        let mut tab = Tab::new(&shelf);
        tab.write("y' = sin");
        tab.write("y' = sinn(");
        assert_eq!(tab.says("storage is full"), is_full);
        for _ in 0..2 {
            match way {
                "new" => drop(tab.command("new", "")),
                "link" => assert!(tab.desk.follow(&mut tab.lab, &other)),
                "erase" => tab.write(""),
                _ => drop(tab.desk.act(&mut tab.lab, crate::pressing(way))),
            }
        }
        assert!(tab.lab.status() == "ready" && tab.says("Go back to it"), "{way}");
        tab.write("z' = 1");
        tab.command("back", "");
        assert_eq!(tab.lab.text(), "y' = sinn(", "{way}");
        assert_eq!(shelf.texts("draft"), ["y' = sinn(", "z' = 1"][..if is_full { 0 } else { 2 }], "{way}");
    }
}

#[test]
fn opening_another_model_can_be_undone() {
    let mut tab = Tab::new(&Memory::default());
    tab.write("y' = 1; y(0) = 0");
    tab.command("new", "");
    tab.desk.act(&mut tab.lab, crate::pressing("undo"));
    assert_eq!(tab.lab.text(), "y' = 1; y(0) = 0");
}

#[test]
fn each_tab_keeps_its_own_draft_and_a_reload_continues_it() {
    let shelf = Memory::default();
    let mut first = Tab::new(&shelf);
    first.write("a");
    let mut second = Tab::new(&shelf);
    assert_eq!(second.lab.text(), "a");
    second.write("b");
    let mut first = Tab::at(&shelf, &first.session, "state=1.44.cut");
    assert!(first.lab.text() == "a" && first.says("cut off"));
    first.write("aa");
    assert_eq!(shelf.texts("draft"), ["aa", "b"]);

    // A duplicated tab starts with a copy of the session, and so with a claim to the same draft.
    let copy = Memory::default();
    copy.entries.replace(first.session.entries.borrow().clone());
    Tab::at(&shelf, &copy, "").write("c");
    first.write("d");
    assert_eq!(shelf.texts("draft"), ["c", "d", "b"]);
}

#[test]
fn what_cannot_be_read_is_listed_and_never_written_over() {
    let shelf = Memory::default();
    let foreign = [("slopewise.draft/1", "<b>rubbish"), ("slopewise.model/A", "slopewise 2\nend")];
    foreign.iter().for_each(|(key, text)| shelf.set(key, text).unwrap());
    let mut tab = Tab::new(&shelf);
    assert!(tab.says("cannot be read"));
    tab.write("y' = 1");
    tab.command("models", "");
    tab.command("save", "A");
    assert!(tab.says("Saved as “A (2)”") && tab.says("newer Slopewise") && tab.says("damaged"));
    tab.command("delete slopewise.draft/1", "");
    tab.command("undo", "");
    foreign.iter().for_each(|(key, text)| assert_eq!(shelf.get(key).unwrap().unwrap(), *text));
}

#[test]
fn saving_again_and_deleting_can_be_undone() {
    let shelf = Memory::default();
    let mut tab = Tab::new(&shelf);
    for text in ["one", "two"] {
        tab.write(text);
        tab.command("save", " <i>Mine ");
    }
    assert!(shelf.texts("model") == ["two"] && !session::html(&tab.lab).as_str().contains("<i>"));
    tab.command("undo", "");
    tab.command("delete slopewise.model/<i>Mine", "");
    assert!(shelf.texts("model").is_empty());
    tab.command("undo", "");
    tab.command("open slopewise.model/<i>Mine", "");
    assert_eq!(tab.lab.text(), "one");
}

#[test]
fn every_deletion_is_undone_in_turn_and_writes_over_nothing() {
    let shelf = Memory::default();
    let mut tab = Tab::new(&shelf);
    for (text, name) in [("one", "A"), ("two", "B")] {
        tab.write(text);
        tab.command("save", name);
    }
    tab.command("delete slopewise.model/A", "");
    tab.write("three");
    tab.command("save", "A");
    tab.command("delete slopewise.model/B", "");
    tab.command("undo", "");
    assert!(tab.says("“B” is back. You also deleted “A”. Undo"));
    tab.command("undo", "");
    assert_eq!(shelf.texts("model"), ["three", "one", "two"]);
}

#[test]
fn a_tab_holds_its_named_model_through_a_reload_and_an_undo() {
    let shelf = Memory::default();
    let mut tab = Tab::new(&shelf);
    tab.write("one");
    tab.command("save", "Week 1");
    for (text, is_undone) in [("two", false), ("three", true), ("four", false)] {
        tab = Tab::at(&shelf, &tab.session, "");
        tab.write(text);
        tab = Tab::at(&shelf, &tab.session, "");
        assert_eq!(tab.lab.sharing.name, "Week 1");
        tab.command("save", "Week 1");
        assert_eq!(shelf.texts("model"), [text]);
        if is_undone {
            tab.command("undo", "");
        }
    }

    // What another tab has saved meanwhile is not this tab's to replace.
    let mut other = Tab::new(&shelf);
    other.command("open slopewise.model/Week 1", "");
    other.write("theirs");
    other.command("save", "Week 1");
    tab = Tab::at(&shelf, &tab.session, "");
    tab.command("save", "Week 1");
    assert_eq!(shelf.texts("model"), ["theirs", "four"]);
    tab.command("new", "");
    assert_eq!(Tab::at(&shelf, &tab.session, "").lab.sharing.name, "");
}

#[test]
fn a_moved_initial_value_outlasts_a_reload_a_name_and_a_file() {
    let shelf = Memory::default();
    let mut tab = Tab::new(&shelf);
    tab.desk.act(&mut tab.lab, Action::Slide { name: "set:r(0)".into(), position: 8.45 });
    tab.command("save", "A");
    let Effect::Download { text, .. } = tab.command("export", "A") else { panic!("no file") };
    let (reloaded, mut named, mut filed) =
        (Tab::at(&shelf, &tab.session, ""), Tab::new(&shelf), Tab::new(&Memory::default()));
    named.command("new", "");
    named.command("open slopewise.model/A", "");
    filed.import(text.as_bytes());
    for tab in [reloaded, named, filed] {
        assert!(tab.lab.text().contains("r(0) = 8.45; f(0) = 1"));
    }
}

#[test]
fn importing_merges_and_doing_it_twice_adds_nothing() {
    let (here, there) = (Memory::default(), Memory::default());
    let (mut home, mut away) = (Tab::new(&here), Tab::new(&there));
    for (text, name) in [("one", "A"), ("two", "B")] {
        away.write(text);
        away.command("save", name);
    }
    home.write("mine");
    home.command("save", "A");
    let Effect::Download { text, .. } = away.command("export all", "") else { panic!("no file") };
    home.import(&text.as_bytes()[..text.len() - 6]);
    assert!(home.says("cut off") && here.texts("model") == ["mine"]);
    for summary in ["Imported 2 models.", "you already had 2"] {
        home.import(text.as_bytes());
        assert!(home.says(summary));
        assert_eq!(here.texts("model"), ["mine", "one", "two"]);
    }
}

#[test]
fn no_line_of_a_file_is_lost_to_an_unseen_character_or_a_capital() {
    let clean = "slopewise 1\nmodel y'=k\nnumber set:k 2\nchoice decimal-1,234 in the thousands\nend\n";
    for text in [clean.replace(' ', "\u{a0}"), clean.replace(' ', "\t"), clean.replace("model", "Model")] {
        assert_eq!(Record::read(&text), Ok(Record::read(clean).unwrap()), "{text}");
    }
    for unseen in ["\u{1b}[31m", "\u{200b}", "\u{feff}"] {
        let mut tab = Tab::new(&Memory::default());
        tab.import(clean.replace("model", &format!("{unseen}model")).as_bytes());
        assert!(tab.says("damaged in line 2"), "{unseen:?}");
    }
}

#[test]
fn files_open_as_editors_save_them() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let mut tab = Tab::new(&Memory::default());
    tab.import(&utf16(&FILE.replace('\n', "\r\n")));
    assert_eq!(tab.lab.state.text, Record::read(FILE).unwrap().state.text);
    tab.import(b"# \xb0C\ry' = \x96y\ry(0) = 1\r");
    assert_eq!((tab.lab.text().as_str(), tab.lab.status()), ("# °C\ny' = –y\ny(0) = 1", "ready"));
    for (bytes, cause) in [(&b"%PDF-1.7"[..], "a PDF"), (b" \n", "empty"), (&[b'x'; 100_001], "100 kB")] {
        tab.import(bytes);
        assert!(tab.says(cause) && tab.lab.text().starts_with("# °C"), "{cause}");
    }
}

#[test]
fn a_presentation_goes_through_the_saved_models_in_order_and_back_to_the_unsaved_one_across_a_reload() {
    let shelf = Memory::default();
    let mut tab = Tab::new(&shelf);
    for number in [10, 2] {
        tab.command("new", "");
        tab.write(&format!("y' = {number}; y(0) = 0"));
        tab.command("save", &format!("Week {number}"));
    }
    shelf.set("slopewise.model/Week 5", "damaged").unwrap();
    tab.command("new", "");
    tab.write("y' = 0; y(0) = 0");
    tab.command("present", "");
    assert!(tab.says("1 of 3") && tab.command("previous", "") == Effect::Nothing);
    assert_eq!(tab.command("next", ""), Effect::Solve);
    assert!(tab.says("Week 2 2 of 3") && tab.lab.text() == "y' = 2; y(0) = 0");

    let mut tab = Tab::at(&shelf, &tab.session, "");
    assert!(tab.says("Week 2 2 of 3"));
    tab.command("next", "");
    assert!(tab.says("Week 10 3 of 3") && tab.command("next", "") == Effect::Nothing);
    for _ in 0..2 {
        tab.command("previous", "");
    }
    assert!(tab.says("1 of 3") && tab.lab.text() == "y' = 0; y(0) = 0");

    tab.command("next", "");
    tab.command("present", "");
    assert!(tab.says("Week 2 1 of 2"));
}
