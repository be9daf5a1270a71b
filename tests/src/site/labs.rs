//! What holds of every lab in the course, whatever the student does to it.

use crate::{enter, labs_of, pages, press};
use ode::Method;
use session::{Action, Lab};
use study::{Interrupted, Meter};

/// Calls off work that reports progress more than so many times.
pub struct Patience(pub u32);

impl Meter for Patience {
    fn proceed(&mut self, _: f64) -> bool {
        self.0 = self.0.saturating_sub(1);
        self.0 > 0
    }
}

/// Four times what a run to the limit on steps needs, so that only work without a limit is called off.
pub const PATIENCE: u32 = 200_000;

fn every_lab(check: impl Fn(&mut Lab)) {
    pages().iter().flat_map(|(_, markdown)| labs_of(markdown)).for_each(|mut lab| check(&mut lab));
}

/// Acts, and requires a picture or a sentence that says why there is none.
fn assert_answers(lab: &mut Lab, action: Action) {
    let what = format!("{} after {action:?}", lab.spec.id);
    lab.act(action);
    lab.run_errands();
    if let Some(job) = lab.job() {
        lab.accept(
            job.run(&mut Patience(PATIENCE)).unwrap_or_else(|Interrupted| panic!("{what} does not finish")),
        );
    }
    let html = session::html(lab);
    assert!(!lab.display.panels.is_empty(), "{what}");
    assert_eq!(lab.is_stale(), html.as_str().contains("lab-body stale"), "{what}");
    assert!(!lab.is_stale() || html.as_str().contains("note failure"), "{what}");
    assert!(!html.plain().contains("NaN"), "{what}");
}

/// The values of one attribute throughout the lab's HTML.
fn attributes(lab: &Lab, name: &str) -> Vec<String> {
    let html = session::html(lab);
    html.as_str()
        .split(&format!(" {name}=\""))
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap().to_owned())
        .collect()
}

/// The name and the ends of each slider.
fn sliders(lab: &Lab) -> Vec<(String, [f64; 2])> {
    let slider = |input: &str| {
        let end = |name| input.split(&format!(" {name}=\"")).nth(1)?.split('"').next()?.parse().ok();
        (input.split('"').next().unwrap().to_owned(), ["min", "max"].map(|name| end(name).unwrap()))
    };
    session::html(lab).as_str().split("data-slide=\"").skip(1).map(slider).collect()
}

fn slide((name, [min, max]): &(String, [f64; 2]), share: f64) -> Action {
    Action::Slide { name: name.clone(), position: min + share * (max - min) }
}

#[test]
fn every_slider_answers_at_its_ends_and_in_between() {
    every_lab(|lab| {
        for slider in sliders(lab) {
            [0.0, 0.37, 1.0].into_iter().for_each(|share| assert_answers(lab, slide(&slider, share)));
            press(lab, "reset");
        }
    });
}

/// The undo history does grow with each drag, up to its limit.
#[test]
fn solving_for_a_new_slider_position_keeps_no_memory() {
    every_lab(|lab| {
        for slider in sliders(lab) {
            // More positions than any cache has places.
            let mut kept = (0..48).map(|index| {
                let share = 0.31 + 0.12 * f64::from(index % 4) + 0.009 * f64::from(index / 4);
                lab.act(slide(&slider, share));
                // `ode` keeps each typed method for good, within a limit, so only a second run of one keeps nothing.
                if lang::methods(&lab.text(), &[]).is_ok_and(|own| !own.is_empty()) {
                    drop(lab.job().unwrap().run(&mut Patience(PATIENCE)));
                }
                let job = lab.job().unwrap();
                allocation_counter::measure(|| drop(job.run(&mut Patience(PATIENCE)).unwrap())).bytes_current
            });
            // A cache may fill or change its size, but a leak grows every time.
            assert!(kept.any(|bytes| bytes <= 0), "{} {}", lab.spec.id, slider.0);
            press(lab, "reset");
        }
    });
}

#[test]
fn every_field_answers_whatever_is_typed() {
    every_lab(|lab| {
        for (index, name) in attributes(lab, "data-slide").into_iter().enumerate() {
            // So fast a forcing is followed to the limit on steps, which takes minutes in a debug build.
            let huge = if name == "set:omega" { "1e3" } else { "1e300" };
            // What is no number never reaches the model, so one field of a lab stands for the rest.
            let unread: &[&str] = if index == 0 { &["", "<b>"] } else { &[] };
            for text in ["0", "-1", huge].iter().chain(unread) {
                assert_answers(lab, crate::typing(&name, text));
            }
            press(lab, "reset");
        }
    });
}

#[test]
fn every_method_and_button_answers() {
    every_lab(|lab| {
        for method in Method::all() {
            assert_answers(lab, crate::typing("method:0", method.name()));
        }
        press(lab, "reset");
        for name in attributes(lab, "data-press").iter().filter(|name| *name != "cancel") {
            assert_answers(lab, crate::pressing(name));
        }
    });
}

#[test]
fn every_lab_answers_on_models_unlike_its_own() {
    let models = [
        "y' = y^2; y(0) = 1; t in 0..2",
        "u' = sqrt(u - 2); u(0) = 1",
        "y' = 0; y(0) = 0",
        "x'' = -x; x(0) = 1; x'(0) = 0; t in 0..-4",
        "y' = -y(t - 1); y(0) = 1; history y = 1",
        "x[n+1] = 3.7 x[n] (1 - x[n]); x[0] = 0.2; n in 0..30",
        "y'' = -10; y(0) = 5; y'(0) = 0; when y falls to 0: y' := -y'/2",
        "dy/dx = x - y; y(1) = 1; x in 0..2",
    ];
    every_lab(|lab| {
        for model in models {
            assert_answers(lab, crate::typing("text", model));
        }
    });
}

#[test]
fn a_typo_keeps_the_text_and_the_last_picture_and_reset_restores_all() {
    every_lab(|lab| {
        if !lab.spec.has_equations() {
            return;
        }
        let (opening, panels) = (crate::looks(lab), lab.display.panels.len());
        let typo = format!("{}\nzz' = sqirrt(zz) # <script>\nzz(0) = 1", lab.text());
        enter(lab, "text", &typo);
        assert_eq!(
            (lab.status(), lab.text(), lab.display.panels.len()),
            ("error", typo, panels),
            "{}",
            lab.spec.id
        );
        let html = session::html(lab);
        assert!(html.as_str().contains("<mark>") && !html.as_str().contains("<script>"), "{}", lab.spec.id);
        press(lab, "reset");
        assert_eq!(crate::looks(lab), opening, "{}", lab.spec.id);
    });
}
