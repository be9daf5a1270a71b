//! A workbench: the model and its sliders on one side, and on the other a section for each chosen view.

use super::buttons::pressable;
use super::common::{notes, progress, prose, view_notes};
use super::controls::control_group;
use super::downloads::downloads;
use super::editor::editor;
use super::method_menus::method_menus;
use super::panels::panels;
use super::points::point_rows;
use super::presenter::{heading, presenter};
use super::share::{bench_bar, share_line};
use super::transport::{animation_switch, transport};
use crate::Lab;
use lab::section::Section;
use lab::{Change, Check, Html, Kind, Tone, html};
use numeric::Sort;

pub(super) fn workbench(lab: &Lab) -> Html {
    let own = lab.controls().into_iter().filter(|control| control.view.is_none());
    let (parameters, settings): (Vec<_>, Vec<_>) =
        own.partition(|control| control.key.starts_with(lab::key::SET));
    let sections = lab.spec.sections.iter().zip(&lab.display.sections);
    let offered: Vec<_> = sections.filter_map(|(section, is_open)| Some((section, (*is_open)?))).collect();
    let switches = offered.chunk_by(|a, b| a.0.group == b.0.group).map(switch_row);
    let mut open: Vec<_> =
        offered.iter().filter_map(|&(section, is_open)| is_open.then_some(section)).collect();
    // What a switch opens must appear under it, not a screen further down.
    open.order_by_key(|section| !section.is_asked_for(&lab.state));
    let dials = html!(
        r#"<div class="bench-dials">{}<div class="lab-controls">{}</div><div class="bench-method lab-controls">{}{}</div></div>"#,
        transport(lab),
        control_group(lab, &parameters),
        method_menus(lab),
        control_group(lab, &settings),
    );
    let stage = html!(
        r#"<div class="bench-stage">{}{}{}<div class="lab-body{}">{}{}{}</div></div>"#,
        prose(lab, &|| notes(lab, |view| view.is_none())),
        check_mark(lab),
        progress(lab),
        lab.is_stale().then_some(" stale"),
        staged(lab, &open),
        downloads(lab).filter(|_| !lab.is_blank()),
        lab.is_blank().then(super::share::prompt),
    );
    html!(
        r#"{}<div class="bench"><div class="bench-model">{}{}{}</div><div class="bench-switches" role="group" aria-label="Views">{}</div>{}</div>{}{}"#,
        bench_bar(lab),
        heading(lab),
        editor(lab),
        dials,
        switches.chain([animation_switch(lab)]).collect::<Html>(),
        stage,
        presenter(lab),
        share_line(lab),
    )
}

/// Its line is kept whatever it says, so that nothing moves when the check arrives.
fn check_mark(lab: &Lab) -> Option<Html> {
    let (tone, words) = match &lab.display.check {
        Check::Unneeded => return None,
        Check::Done(mark) if !lab.busy && !lab.is_stale() => (mark.tone, mark.text.clone()),
        Check::Lost => (Tone::Plain, html!("Not checked: the check failed to run.")),
        _ => (Tone::Plain, html!("Not yet checked.")),
    };
    let (class, sign) = match tone {
        Tone::Good => ("good", "M4.2 7.2l2 2 3.6-4"),
        Tone::Plain => ("plain", ""),
        Tone::Warning | Tone::Failure => ("warning", "M7 3.9v3.6M7 10v.1"),
    };
    Some(html!(
        r#"<p class="check-mark {}" data-key="check"><svg viewBox="0 0 14 14" aria-hidden="true"><circle cx="7" cy="7" r="6.2"/><path d="{}"/></svg><span>{}</span></p>"#,
        class,
        sign,
        words
    ))
}

/// In their order, except that a section which another drives stands beside that one.
fn staged(lab: &Lab, open: &[&Section]) -> Html {
    let has_plot = |name: &String| {
        lab.display
            .panels
            .iter()
            .any(|panel| panel.as_plot().is_some() && lab.views[panel.view].section == *name)
    };
    let pair = open.iter().filter(|driver| has_plot(&driver.name)).find_map(|driver| {
        let name = driver.beside.iter().find(|name| has_plot(name))?;
        Some([*driver, *open.iter().find(|driven| driven.name == *name)?])
    });
    let placed = open.iter().filter_map(|each| match pair {
        Some([_, driven]) if driven.name == each.name => None,
        Some(pair @ [driver, _]) if driver.name == each.name => Some(html!(
            r#"<section class="bench-pair plotted" data-key="pair">{}</section>"#,
            pair.iter().map(|half| section(lab, half, true)).collect::<Html>()
        )),
        _ => Some(section(lab, each, false)),
    });
    placed.collect()
}

fn section(lab: &Lab, section: &Section, is_paired: bool) -> Html {
    let is_within = |view: Option<usize>| view.is_some_and(|view| lab.views[view].section == section.name);
    let controls = lab.controls().into_iter().filter(|control| is_within(control.view));
    // What is typed stands above its results, so that it stays under the hand as they come and go.
    let (above, controls): (Vec<_>, Vec<_>) =
        controls.partition(|control| matches!(control.kind, Kind::Table | Kind::Solution(_)));
    let own: Vec<_> = lab.display.panels.iter().filter(|panel| is_within(Some(panel.view))).collect();
    let shape = match own.iter().any(|panel| panel.as_plot().is_some()) {
        true if own.len() == 1 && above.is_empty() && !is_paired => " plotted single",
        true => " plotted",
        false => "",
    };
    html!(
        r#"<section class="bench-section{}" data-key="{}" aria-label="{}"><h2>{} <span class="words">{}</span></h2>{}{}<div class="lab-controls">{}{}</div>{}</section>"#,
        shape,
        section.name,
        section.title.plain(),
        section.title,
        section.caption,
        control_group(lab, &above),
        panels(lab, &[], &|view| is_within(Some(view))),
        control_group(lab, &controls),
        point_rows(lab, &|view| is_within(Some(view))),
        prose(lab, &|| view_notes(lab, is_within)),
    )
}

fn switch_row(sections: &[(&Section, bool)]) -> Html {
    let switches = sections.iter().map(|&(section, is_open)| {
        pressable(Change::Set(section.key(), f64::from(!is_open)), is_open, &section.title)
    });
    let (group, switches) = (&sections[0].0.group, switches.collect::<Html>());
    html!(r#"<span class="words">{}</span><div data-key="{}">{}</div>"#, group, group, switches)
}
