//! The traffic project's lab, with a file loaded.

use crate::views::says;
use crate::{enter, open, press};
use lab::{Action, Lab};

fn loaded(text: &str) -> Lab {
    let gaps = ["separation", "speed", "flow", "close"]
        .map(|question| format!("[[view]]\nkind = 'gaps'\nquestion = '{question}'\n"));
    let mut lab = open(&format!("id = 'a'\ntitle = 'A'\n[[view]]\nkind = 'records'\n{}", gaps.concat()));
    lab.act(Action::Load { name: "<i>.csv".into(), bytes: Ok(text.into()) });
    lab.refresh();
    lab
}

#[test]
fn no_figure_shows_until_the_units_are_known_and_they_change_it() {
    let mut lab = loaded("time_s,lane,speed,length_m\n0.5,1,20,10\n2.5,1,20,4\n");
    assert!(says(&lab, "Choose…") && lab.display.panels.is_empty());
    enter(&mut lab, "dial:file-speed-unit-2", "3");
    assert_eq!(lab.display.measures["median_gap"], 1.5);
    enter(&mut lab, "dial:file-speed-unit-2", "1");
    assert_eq!(lab.display.measures["median_gap"], 0.2);
    assert!(!says(&lab, "simulated"));
    press(&mut lab, "reset");
    assert!(says(&lab, "simulated"));
}

#[test]
fn a_file_s_text_stays_text_on_the_page_and_in_a_saved_table() {
    let lab = loaded("time_s,lane,speed_kmh,length_m\n0.5,1,72,4\n2.5,1,72,4\n3,1,@SUM(A1)<u>,4\n");
    let html = lab.html();
    assert!(says(&lab, "<u>") && !html.as_str().contains("<u>") && !html.as_str().contains("<i>"));
    assert_eq!(
        lab.display.downloads[0].csv,
        "line,reason,cell\r\n4,the speed is not a number,'@SUM(A1)<u>\r\n"
    );
}
