//! The files that a lab makes on demand.

use crate::editor::workbench;
use crate::views::says;
use crate::{enter, press};
use lab::{Export, File, Lab, Unlimited};

fn export(lab: &mut Lab, export: Export) -> Option<File> {
    let answer = lab.export(export)?.run(&mut Unlimited).ok();
    lab.exported(answer)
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
    let File { name, text, .. } = lab.svg(0, &theme).unwrap();
    assert!(text.contains(">&lt;script&gt; </text>") && !text.contains("<script"), "{text}");
    assert_eq!(name, "time-plot.svg");
}
