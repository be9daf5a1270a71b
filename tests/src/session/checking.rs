//! The playground's check: the mark, the faint part of a curve, and what is said of them.

use super::workbench::{figure, playground};
use crate::{enter, press, typing};
use lab::{Check, Note, Tone};
use plot::Mark;
use session::export::{self, Export};
use session::{Answer, Lab, Words};

const LORENZ: &str =
    "x' = 10(y - x); y' = x (28 - z) - y; z' = x y - 8z/3; x(0) = y(0) = z(0) = 1; t in 0..60";
const DECAY: &str = "y' = -y; y(0) = 1; t in 0..2";
/// Its area is √π/10⁴.
const PULSE: &str = "y' = exp(-1e8 (t - 6.37)^2); y(0) = 0; t in 0..10";

fn rest(lab: &mut Lab) -> Note {
    let answer = lab.check_job().unwrap().run(&mut study::Unlimited).ok();
    lab.accept_check(answer);
    let Check::Done(mark) = &lab.display.check else { panic!("no mark") };
    mark.clone()
}

fn curve<'a>(lab: &'a Lab, section: &str) -> &'a Mark {
    figure(lab, section).marks.iter().max_by_key(|mark| mark.points.len()).unwrap()
}

fn shows(lab: &Lab, words: &str) -> bool {
    session::html(lab).as_str().contains(words)
}

#[test]
fn nothing_claims_a_check_until_it_is_made_or_once_the_input_has_changed() {
    let mut lab = playground(DECAY);
    press(&mut lab, "set dial:show-trust 1");
    assert!(shows(&lab, "Not yet checked") && !shows(&lab, "Checked to") && !shows(&lab, "agree to"));
    let panels = lab.display.panels.len();
    assert_eq!(rest(&mut lab).tone, Tone::Good);
    let digits = lab.display.measures["digits_auto"];
    assert!(
        shows(&lab, &format!("Checked to {digits} digits"))
            && shows(&lab, &format!("<b>{digits} digits</b>"))
    );
    assert!(lab.check_job().is_none() && lab.display.panels.len() == panels);
    let worst = curve(&lab, "time").points.iter().map(|[t, y]| (y * t.exp() - 1.0).abs()).fold(0.0, f64::max);
    assert!(digits >= 6.0 && worst < 3.0 * 10_f64.powf(-digits), "{digits} {worst}");
    lab.act(typing("text", "y' = -"));
    assert!(!shows(&lab, "Checked to") && lab.check_job().is_none());
}

#[test]
fn a_check_that_is_lost_leaves_the_picture_and_says_so() {
    let mut lab = playground(DECAY);
    lab.accept_check(None);
    assert!(shows(&lab, "Not checked") && lab.status() == "ready" && lab.check_job().is_none());
}

#[test]
fn a_pulse_is_met_by_the_automatic_method_and_a_named_one_is_caught_missing_it() {
    let mut lab = playground(PULSE);
    let end = |lab: &Lab| curve(lab, "time").points.last().unwrap()[1] / std::f64::consts::PI.sqrt() * 1e4;
    assert_eq!(rest(&mut lab).tone, Tone::Good);
    assert!((end(&lab) - 1.0).abs() < 1e-5, "{}", end(&lab));
    enter(&mut lab, "method:0", "dopri5");
    press(&mut lab, "set dial:show-trust 1");
    assert_eq!(rest(&mut lab).tone, Tone::Warning);
    assert!(end(&lab) < 0.01 && (6.367..6.371).contains(&lab.display.measures["horizon_dopri5"]));
    assert!(lab.display.measures["digits_dopri5"] < 1.0);
}

#[test]
fn a_tiny_unknown_is_drawn_as_well_as_any() {
    let mut lab = playground("c' = -5c; c(0) = 1e-12; t in 0..1");
    assert_eq!(rest(&mut lab).tone, Tone::Good);
    assert!(curve(&lab, "time").points.iter().all(|[t, c]| (c * (5.0 * t).exp() / 1e-12 - 1.0).abs() < 1e-5));
}

#[test]
fn past_the_horizon_every_picture_is_faint_and_a_file_has_a_caveat() {
    let mut lab = playground(LORENZ);
    ["phase", "values", "trust"].iter().for_each(|name| press(&mut lab, &format!("set dial:show-{name} 1")));
    assert!(curve(&lab, "time").firm.is_none());
    let mark = rest(&mut lab);
    assert!(mark.tone == Tone::Warning && mark.text.plain().contains("chaos"));
    let (line, lost) = (curve(&lab, "time"), lab.display.measures["horizon_auto"]);
    let horizon = line.points[line.firm.clone().unwrap().end][0];
    // Errors grow as exp(0.9 t), so the last two digits go in about five units of time.
    assert!((15.0..45.0).contains(&horizon) && (1.0..10.0).contains(&(lost - horizon)), "{horizon} {lost}");
    for line in ["phase", "space"].map(|section| curve(&lab, section)) {
        assert!(line.firm.as_ref().is_some_and(|firm| firm.start == 0 && firm.end < line.points.len()));
    }
    assert!(shows(&lab, "data-doubted") && shows(&lab, "It is reliable only until"));
    let Ok(Answer::Errand(errand::Errand::Solution(file))) =
        export::job(&mut lab, Export::Csv).unwrap().run(&mut study::Unlimited)
    else {
        panic!("no file")
    };
    assert!(file.caveats[0].contains("cannot be trusted"));
}

#[test]
fn a_run_from_inside_its_span_has_a_horizon_each_way() {
    let mut lab = playground("y' = t (y - sin t) + cos t; y(0) = 0; t in -12..12");
    assert!(rest(&mut lab).text.plain().contains("repels its neighbours"));
    let line = curve(&lab, "time");
    let firm = &line.points[line.firm.clone().unwrap()];
    assert!(firm[0][0] < -3.0 && firm[firm.len() - 1][0] > 3.0);
    assert!(firm.iter().all(|[t, y]| (y - t.sin()).abs() < 3e-3));
}

#[test]
fn plots_are_framed_on_the_part_of_an_unstable_solution_that_holds() {
    let mut lab = playground("y' = 5(y - sin t) + cos t; y(0) = 0");
    assert_eq!(rest(&mut lab).tone, Tone::Warning);
    for section in ["time", "field"] {
        let shown = figure(&lab, section).y.shown;
        assert!(shown.contains(-1.0) && shown.contains(1.0) && shown.width() < 8.0, "{section}: {shown:?}");
    }
}

#[test]
fn fixed_steps_keep_their_faults_and_are_judged_only_when_asked() {
    let mut lab = playground(DECAY);
    enter(&mut lab, "method:0", "euler");
    assert!(lab.check_job().is_none() && shows(&lab, "unchecked"));
    press(&mut lab, "set dial:show-trust 1");
    rest(&mut lab);
    assert!(shows(&lab, "The step is too long") && curve(&lab, "time").firm.is_none());
}

#[test]
fn a_screen_reader_hears_of_a_horizon_and_of_its_end_but_not_of_every_check() {
    let mut lab = playground(DECAY);
    let mut heard = Words::of(&lab);
    let mut news = |model: &str| {
        enter(&mut lab, "text", model);
        rest(&mut lab);
        let earlier = std::mem::replace(&mut heard, Words::of(&lab));
        heard.news_since(&earlier).plain()
    };
    assert_eq!(news(DECAY), "");
    assert!(news(LORENZ).contains("The rest is faint"));
    assert!(news(DECAY).contains("Checked to"));
    assert!(!news("y' = -y; y(0) = 2").contains("Checked"));
}
