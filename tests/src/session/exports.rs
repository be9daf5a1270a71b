//! The files that a lab makes on demand.

use crate::session::editor::workbench;
use crate::session::sharing::playground;
use crate::views::says;
use crate::{enter, labs_of, pages, press};
use errand::File;
use session::Lab;
use session::export::{self, Export};
use std::collections::BTreeSet;
use study::Unlimited;

fn export(lab: &mut Lab, export: Export) -> Option<File> {
    let answer = export::job(lab, export)?.run(&mut Unlimited).ok();
    let reply = export::accept(lab, answer)?.run(&mut |_| {})?;
    export::receive(lab, Ok(reply))
}

#[test]
fn the_csv_has_every_row_and_digit_of_each_method() {
    let mut lab = workbench("y' = -y/3; y(0) = 1; q = 1/t; t in 0..300");
    enter(&mut lab, "method:0", "euler");
    enter(&mut lab, "step", "1");
    let text = export(&mut lab, Export::Csv).unwrap().text;
    let lines: Vec<&str> = text.lines().collect();
    assert_eq!(lines[..3], ["\u{feff}t,y,q", "0,1,", "1,0.6666666666666667,1"]);
    assert_eq!(lines.len(), 302);
    press(&mut lab, "add-method");
    let text = export(&mut lab, Export::Csv).unwrap().text;
    assert!(text.starts_with("\u{feff}method,t,y,q\r\neuler,0,1,\r\n") && text.lines().count() == 603);
}

#[test]
fn a_solution_that_is_cut_short_or_too_long_says_so() {
    let mut lab = workbench("y' = y^2; y(0) = 1; t in 0..2");
    assert_eq!(export(&mut lab, Export::Csv).unwrap().caveats.len(), 1);
    enter(&mut lab, "text", "x[n+1] = x[n]; x[0] = 1; for k in 1..500: q[k] = k x; n in 0..4000");
    assert!(export(&mut lab, Export::Csv).is_none() && says(&lab, "at most 2,000,000"));
}

#[test]
fn the_script_has_the_sliders_values_and_the_page_names_what_scipy_lacks() {
    let mut lab = workbench("k = 1; y' = -k y(t - 1); y(0) = 1");
    enter(&mut lab, "set:k", "0.25");
    enter(&mut lab, "set:y(0)", "3");
    let script = export(&mut lab, Export::Scipy).unwrap().text;
    assert!(script.contains("\nk = 0.25\n") && script.contains("\nINITIAL = [3]\n"), "{script}");
    assert!(script.contains("#   k = 0.25;"));
    assert!(says(&lab, "SciPy has no solver for delays"));
}

#[test]
fn markup_stays_text_in_an_svg() {
    let mut lab = workbench("y' = -y; y(0) = 1");
    let lab::Content::Plot(plot) = &mut lab.display.panels[0].content else { panic!() };
    plot.figure.x.label = "<script>\u{1}".into();
    plot.description = "</desc><script>".into();
    let theme =
        plot::Theme { colours: [[0; 3]; 12], font: "\"><script>".into(), symbol_font: "serif".into() };
    let File { name, text, .. } = export::svg(&lab, 0, &theme).unwrap();
    assert!(text.contains(">&lt;script&gt; </text>") && !text.contains("<script"), "{text}");
    assert_eq!(name, "time-plot.svg");
}

#[test]
fn the_page_says_that_the_script_ignores_the_chosen_method() {
    let sentence = "solves the model accurately, whatever method";
    assert!(says(&workbench("y' = -y; y(0) = 1"), sentence));
    assert!(!says(&workbench("x[n+1] = x[n]/2; x[0] = 1"), sentence));
}

/// The file name and the heading of each picture.
fn pictures(lab: &Lab) -> Vec<(String, String)> {
    let pictures = (0..lab.display.panels.len()).filter_map(|panel| export::picture(lab, panel));
    pictures.map(|picture| (picture.name, picture.heading.plain())).collect()
}

#[test]
fn a_saved_sweep_names_what_was_swept() {
    let mut lab = playground();
    enter(&mut lab, "text", "rate = 1 in 0..3; y' = -rate y; y(0) = 2");
    press(&mut lab, "set dial:show-sweep 1");
    let sweeps: Vec<_> = pictures(&lab).into_iter().filter(|(name, _)| name.starts_with("sweep")).collect();
    assert_eq!(sweeps[0], ("sweep-y-for-each-rate".into(), "Sweep: y for each rate".into()));
    assert_eq!(sweeps[1].1, "Sweep: At the end of each run");
    let plots = lab.display.panels.iter().filter_map(|panel| panel.as_plot());
    assert!(plots.flat_map(|plot| &plot.legend).any(|(_, label)| label.plain() == "rate = 0"));
}

#[test]
fn no_picture_is_told_from_another_by_a_number() {
    let mut bench = playground();
    enter(&mut bench, "text", "k = 1 in 0..3; y' = k y (1 - y); y(0) = 0.1; t in 0..2");
    for section in bench.spec.sections.clone() {
        press(&mut bench, &format!("set dial:show-{} 1", section.name));
    }
    assert!(pictures(&bench).iter().any(|(_, heading)| heading == "Stability: Stable for"));
    let (_, project) = pages().into_iter().find(|(name, _)| name == "project").unwrap();
    for lab in labs_of(&project).chain([bench]) {
        let pictures = pictures(&lab);
        let names: BTreeSet<_> = pictures.iter().map(|(name, _)| name).collect();
        assert_eq!(names.len(), pictures.len(), "{pictures:?}");
        assert!(pictures.iter().all(|(_, heading)| !heading.ends_with(" (2)")), "{pictures:?}");
    }
}

#[test]
fn the_project_names_its_scene_and_speaks_of_a_script_only_where_there_is_one() {
    let (_, markdown) = pages().into_iter().find(|(name, _)| name == "project").unwrap();
    let saves: Vec<_> = labs_of(&markdown).filter(|lab| lab.spec.exports).collect();
    assert!(
        saves.iter().any(|lab| lab.spec.has_equations()) && saves.iter().any(|lab| !lab.spec.has_equations())
    );
    for lab in saves {
        let words = session::html(&lab).plain();
        assert_eq!(words.contains("The SciPy script solves"), lab.spec.has_equations(), "{}", lab.spec.id);
        assert!(!words.contains("values against distance"), "{}", lab.spec.id);
    }
}
