//! Links, frames and the gallery.

use crate::site::labs::{PATIENCE, Patience};
use crate::{built, enter, labs_of, pages, press};
use lab::Share;
use session::share::{Effect, Flaw, Record, Snapshot, link};
use session::{Action, Lab};

pub const FILE: &str = include_str!("../../../crates/session/fixtures/state-1.slopewise.txt");
const LINK: &str = include_str!("../../../crates/session/fixtures/link-1.txt");

pub fn playground() -> Lab {
    let (_, markdown) = pages().into_iter().find(|(name, _)| name == "playground").unwrap();
    labs_of(&markdown).next().unwrap()
}

fn read(address: &str) -> Result<Snapshot, Flaw> {
    link::read(address.split_once('#').unwrap().1).unwrap()
}

fn restored(spec: &session::Block, state: &Snapshot) -> Lab {
    let mut lab = Lab::new(spec.clone());
    lab.restore(state);
    lab.refresh();
    lab
}

fn links_in(html: &str) -> Vec<Snapshot> {
    let addresses = html.split("href=\"playground.html#").skip(1).map(|rest| rest.split('"').next().unwrap());
    addresses.map(|fragment| link::read(fragment).unwrap().unwrap()).collect()
}

#[test]
fn version_1_opens_however_the_views_are_ordered() {
    let state = read(LINK).unwrap();
    assert_eq!(state, Record::read(FILE).unwrap().state);
    let mut spec = playground().block().unpacked();
    for _ in 0..2 {
        let lab = restored(&spec, &state);
        assert_eq!(lab.status(), "ready");
        assert!(lab.text().contains("c = 0.5 in 0..2   # damping\n\nθ' = v"));
        assert_eq!((lab.state.methods.join(" "), lab.state.adapt), ("rk4 heun".into(), false));
        assert_eq!(lab.snapshot().table, "t,θ\n1,0.6");
        let plot = |section: &str| {
            let panel =
                lab.display.panels.iter().find(|panel| spec.views[panel.view].section == section).unwrap();
            (panel.view, &panel.as_plot().unwrap().figure)
        };
        assert_eq!(<[f64; 2]>::from(plot("time").1.x.shown), [2.0, 6.0]);
        assert_eq!(plot("phase").1.y.label, "energy");
        assert_eq!(lab.state.points[&plot("phase").0], [[0.5, 0.25], [-1.0, 0.125]]);
        assert!(session::html(&lab).as_str().contains("data-key=\"values\""));
        spec.views.reverse();
    }
}

#[test]
fn menus_that_the_first_release_stored_by_their_words_open_on_the_same_entries() {
    let file = include_str!("../../../crates/session/fixtures/state-1-menu-words.slopewise.txt");
    let (spec, records) = (playground().block().unpacked(), Record::read_all(file).unwrap());
    let labs: Vec<_> = records.iter().map(|record| restored(&spec, &record.state)).collect();
    for lab in &labs {
        for (menu, key) in &lab.state.choices {
            let control = lab.display.controls.iter().find(|control| control.key == *menu).expect(menu);
            let lab::Kind::Menu(entries) = &control.kind else { panic!("{menu} is no menu") };
            assert_eq!(entries[control.value as usize].key, *key);
        }
    }
    let written: String = labs.iter().map(|lab| lab.snapshot().write("", 0.0)).collect();
    let keys = written.lines().filter_map(|line| line.strip_prefix("choice ")?.split_once(' '));
    assert_eq!(keys.map(|(_, key)| key).collect::<Vec<_>>(), ["start:x", "-", "thousands", "fraction"]);
    for (lab, slope) in labs[1..].iter().zip([1234.0, 1.234]) {
        assert!((lab.display.measures["best_a"] / slope - 1.0).abs() < 1e-5, "{slope}");
    }
}

#[test]
fn a_link_brings_back_all_that_was_done() {
    let mut lab = playground();
    enter(&mut lab, "text", "# </textarea><script>\nk = 2\nx' = y; y' = -k x\nq = x y\nx(0) = 1; y(0) = 0\n");
    enter(&mut lab, "set:k", "1/3");
    enter(&mut lab, "dial:axis-phase-up", "2");
    for name in ["add-method", "frame 0 in", "set dial:show-values 1", "set set:k 0.3333333333333333"] {
        press(&mut lab, name);
    }
    let Effect::Copy(address) = lab.share(&Share::Link) else { panic!("nothing to copy") };
    lab.share(&Share::Close);
    let state = read(&address).unwrap();
    assert_eq!(state.choices, [("dial:axis-phase-up".to_owned(), "q".to_owned())]);
    let again = restored(&lab.block().unpacked(), &state);
    assert_eq!(again.snapshot(), lab.snapshot());
    assert_eq!(crate::looks(&again), crate::looks(&lab));
    assert!(!session::html(&again).as_str().contains("<script>"));
}

#[test]
fn a_spoilt_link_is_never_taken_for_another() {
    let whole = LINK.trim();
    let start = whole.find('=').unwrap() + 1;
    for at in start..whole.len() {
        assert_eq!(read(&whole[..at]), Err(Flaw::Cut), "cut at {at}");
        let other = if &whole[at..=at] == "7" { "8" } else { "7" };
        assert!(read(&format!("{}{other}{}", &whole[..at], &whole[at + 1..])).is_err(), "changed at {at}");
    }
    assert_eq!(read(&format!("{whole}).")), read(whole));
    assert_eq!(read("#state=2.anything"), Err(Flaw::Newer));
    assert_eq!(read("#state=1.999999999.AA.00000000"), Err(Flaw::TooLarge));
    assert_eq!(link::field(&Snapshot::of_text(&"x".repeat(300_000))), None);
}

#[test]
fn impossible_values_are_refused_and_unknown_lines_skipped() {
    let with = |line: &str| Record::read(&format!("slopewise 1\nmodel y' = 1\n{line}\nend"));
    let methods = "method rk4\n".repeat(6);
    for line in [
        "number step NaN",
        "number step -1",
        "number set:k inf",
        "points field 1",
        "window a 0 1 2",
        &methods,
    ] {
        assert!(matches!(with(line), Err(Flaw::Damaged(Some(_)))), "{line}");
    }
    assert_eq!(with("method magic"), Err(Flaw::Newer));
    assert_eq!(with("colour blue"), with(""));
}

#[test]
fn extreme_values_in_a_link_do_no_harm() {
    for mut lab in pages().iter().flat_map(|(_, markdown)| labs_of(markdown)) {
        for section in lab.spec.sections.clone() {
            lab.act(Action::Press(lab::Change::Set(section.key(), 1.0)));
        }
        lab.refresh();
        let (start, dials) = (lab.snapshot(), lab.display.controls.clone());
        for value in [1e300, -1e300] {
            let mut state = start.clone();
            state.numbers.extend(dials.iter().map(|dial| (dial.key.clone(), value)));
            state.numbers.push(("set:nothing".into(), value));
            for view in lab.views.iter() {
                let name =
                    format!("{}/{}", view.section, view.view.kind()).trim_start_matches('/').to_owned();
                state.points.push((name, vec![[value, -value]; 10_000]));
            }
            lab.restore(&state);
            assert!(lab.state.points.values().all(|points| points.len() <= 4000));
            let answer = lab.job().unwrap().run(&mut Patience(PATIENCE));
            lab.accept(answer.unwrap_or_else(|_| panic!("{} does not finish", lab.spec.id)));
            let words = session::html(&lab).plain();
            assert!(!words.contains("NaN") && !words.contains("called nothing"), "{}", lab.spec.id);
        }
    }
}

#[test]
fn a_lab_opens_in_the_playground_with_its_present_settings() {
    let mut lab = crate::open(
        "id = 'a'\ntitle = 'A'\nmodel = \"k = 1 in 0..3; y' = -k y; y(0) = 1; t in 0..1\"\nmethods = ['euler']\n\
         step = { value = 0.25, slider = { linear = [0.1, 1] } }\n[[view]]\nkind = 'values'",
    );
    enter(&mut lab, "set:k", "2");
    let opened = restored(&playground().block().unpacked(), &links_in(session::html(&lab).as_str())[0]);
    // Four steps that each halve the value.
    assert!(session::html(&opened).plain().contains("0.0625"));
}

#[test]
fn an_embedded_lab_resets_to_what_was_embedded() {
    let mut lab = playground();
    lab.sharing.page = "https://example.org/playground.html".into();
    enter(&mut lab, "text", "y' = 2; y(0) = 0");
    lab.share(&Share::Embed);
    let Effect::Copy(snippet) = lab.share(&Share::Copy) else { panic!("nothing to copy") };
    let fragment = snippet.split(['#', '"']).nth(2).unwrap().replace("&amp;", "&");
    let mut framed = playground();
    assert!(framed.embed(&fragment));
    enter(&mut framed, "text", "y' = 3; y(0) = 0");
    press(&mut framed, "reset");
    assert_eq!(framed.snapshot(), lab.snapshot());
}

#[test]
fn the_gallery_holds_every_model_of_the_course_and_each_is_solved_and_drawn() {
    let exhibits = links_in(&String::from_utf8(built().remove("gallery.html").unwrap()).unwrap());
    let bare = |text: &str| -> String {
        text.lines().flat_map(|line| line.split('#').next().unwrap().split_whitespace()).collect()
    };
    for lab in pages().iter().filter(|(name, _)| name != "index").flat_map(|(_, markdown)| labs_of(markdown))
    {
        if lab.spec.has_equations() && !lab.spec.is_workbench() {
            let copies = exhibits.iter().filter(|state| bare(&state.text) == bare(&lab.text()));
            assert_eq!(copies.count(), 1, "{}", lab.spec.id);
        }
    }
    let spec = playground().block().unpacked();
    let faults = exhibits.iter().filter_map(|state| {
        let lab = restored(&spec, state);
        let is_drawn = lab.display.panels.iter().any(|panel| panel.as_plot().is_some());
        let unsuited = lab.display.unsuited.map(|view| &spec.views[view].section);
        (lab.status() != "ready" || !is_drawn || unsuited.is_some())
            .then(|| format!("{}: {unsuited:?}", state.title()))
    });
    assert_eq!(faults.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_language_page_is_the_manual_without_its_command_line() {
    let page = String::from_utf8(built().remove("language.html").unwrap()).unwrap();
    assert!(page.contains("id=\"difference-equations\"") && page.contains("id=\"outcomes\""));
    assert!(!page.contains("$ slopewise") && !page.contains("--max-steps") && !page.contains("Rabbits"));
    assert!(links_in(&page).iter().any(|state| state.text.starts_with("F[n] = F[n-1] + F[n-2]")));
}
