//! What a lab's markup leaves for a drag's rest.

use crate::open;
use lab::Field;
use session::{Action, Lab, Unseen};

const LAB: &str = r#"
id = "decay"
title = "Decay"
model = "k = 1 in 0..90; y' = -k y; y(0) = 1; t in 0..1; exact y = exp(-k t)"
methods = ["euler"]
step = { value = 0.05, slider = { linear = [0.01, 0.5] } }

[[view]]
kind = "time"

[[view]]
kind = "values"
"#;

/// The markup once k has this text, in a drag that cannot see the first panel, the drawer or the rows from the third on.
fn dragged_to(lab: &mut Lab, k: &str) -> String {
    lab.act(Action::Enter { field: Field::Number(lab::key::set("k")), text: k.into() });
    lab.refresh();
    lab.prepare_markup(Some(Unseen { is_drawer_closed: true, panels: vec![0], rows: vec![(1, 2)] }));
    session::html(lab).as_str().into()
}

fn resting() -> Lab {
    let mut lab = open(LAB);
    lab.prepare_markup(None);
    lab
}

#[test]
fn what_cannot_be_seen_is_left_alone_and_keeps_its_place() {
    let mut lab = resting();
    let markup = dragged_to(&mut lab, "2");
    assert!(!markup.contains("<canvas") && !markup.contains("<textarea"), "{markup}");
    assert_eq!([markup.matches("<tr data-row").count(), markup.matches("<tr data-own").count()], [2, 19]);
}

#[test]
fn a_new_warning_or_a_mistake_does_not_wait_and_nor_does_its_end() {
    for (k, words) in [("80", "note warning"), ("2 +", "note failure")] {
        let mut lab = resting();
        let markup = dragged_to(&mut lab, k);
        assert!(markup.contains(words) && markup.contains("<canvas"), "{markup}");
        let markup = dragged_to(&mut lab, "2");
        assert!(
            !markup.contains(words) && markup.contains("<canvas") && !lab.backlog.is_prose_behind,
            "{markup}"
        );
    }
}
