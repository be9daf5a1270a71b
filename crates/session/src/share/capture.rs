//! Between a lab's state, which counts views and menu entries, and a snapshot, which names them.

use super::{Flaw, Record, Snapshot};
use crate::points::{LONGEST_STROKE, MOST_CLICKS};
use lab::{Placed, Spec, State, key};
use views::AnyView;

/// As `field`, or `phase/phase` within a section. A second view of that name is `field/2`.
fn view_names(views: &[Placed<AnyView>]) -> Vec<String> {
    let plain = |placed: &Placed<AnyView>| match placed.section.as_str() {
        "" => placed.view.kind(),
        section => format!("{section}/{}", placed.view.kind()),
    };
    let names: Vec<String> = views.iter().map(plain).collect();
    let numbered = |(index, name): (usize, &String)| {
        let count = names[..=index].iter().filter(|other| *other == name).count();
        if count == 1 { name.clone() } else { format!("{name}/{count}") }
    };
    names.iter().enumerate().map(numbered).collect()
}

pub fn snapshot(views: &[Placed<AnyView>], state: &State) -> Snapshot {
    let names = view_names(views);
    let (mut numbers, mut choices) = (state.numbers.clone(), state.choices.clone());
    let about_file = key::dial(lab::upload::ANSWER);
    // A `choice` line ends its key at the first space, so such a menu goes by its number.
    choices.retain(|key, _| !key.contains(char::is_whitespace));
    numbers.retain(|key, _| !choices.contains_key(key) && !key.starts_with(&about_file));
    choices.retain(|key, _| !key.starts_with(&about_file));
    let points = state.points.iter().map(|(&view, points)| (names[view].clone(), points.clone()));
    let windows = state.windows.iter().map(|(&(view, panel), &window)| (names[view].clone(), panel, window));
    Snapshot {
        text: state.text.clone(),
        methods: state.methods.clone(),
        adapt: state.adapt,
        numbers: numbers.into_iter().collect(),
        choices: choices.into_iter().collect(),
        shown: Vec::new(),
        points: points.collect(),
        windows: windows.collect(),
        table: state.table.clone(),
        texts: state.texts.clone(),
    }
}

/// The model, methods and settings, with what the lesson declares spelt out, and the views to look for.
pub fn for_playground(spec: &Spec, views: &[Placed<AnyView>], state: &State, text: &str) -> Snapshot {
    if spec.is_workbench() {
        return snapshot(views, state);
    }
    let events = lab::settings::event_handling(spec, state);
    let settings = [
        (key::STEP, state.number(key::STEP).or(spec.step.as_ref().map(|step| step.value))),
        (key::TOLERANCE, state.number(key::TOLERANCE).or(spec.tolerance.as_ref().map(|given| given.value))),
        (key::ABSOLUTE, spec.tolerance.as_ref().map(|_| 1.0)),
        (key::EVENT_TOLERANCE, (events.tolerance > 0.0).then_some(events.tolerance)),
        (key::DETECT_ZENO, events.ignore_zeno.then_some(0.0)),
        (key::SEED, state.number(key::SEED)),
    ];
    Snapshot {
        methods: state.methods.clone(),
        adapt: state.adapt,
        numbers: settings.iter().filter_map(|&(key, value)| Some((key.into(), value?))).collect(),
        shown: views.iter().map(|placed| placed.view.kind()).collect(),
        ..Snapshot::of_text(text)
    }
}

/// What a lab's `settings` choose, over the rest of its block.
///
/// # Errors
/// If they cannot be read.
pub fn declared(spec: &Spec) -> Result<Snapshot, Flaw> {
    let State { text, adapt, .. } = spec.opening();
    let frame = Snapshot { adapt, ..Snapshot::default() }.write("", 0.0);
    let record = Record::read(&frame.replace("\nend\n", &format!("\n{}\nend\n", spec.settings)))?;
    Ok(Snapshot { text, ..record.state })
}

/// The state before the student has chosen anything.
pub fn opening(spec: &Spec, views: &[Placed<AnyView>]) -> State {
    declared(spec).map_or_else(|_| spec.opening(), |snapshot| state(spec, views, &snapshot))
}

/// Leaves out whatever names a view that is not here.
pub fn state(spec: &Spec, views: &[Placed<AnyView>], snapshot: &Snapshot) -> State {
    let mut state = State {
        text: snapshot.text.clone(),
        table: snapshot.table.clone(),
        texts: snapshot.texts.clone(),
        adapt: snapshot.adapt,
        ..spec.opening()
    };
    if !snapshot.methods.is_empty() {
        state.methods.clone_from(&snapshot.methods);
    }
    for kind in &snapshot.shown {
        let home = views.iter().find(|placed| placed.view.kind() == *kind).map(|placed| &placed.section);
        let section = spec.sections.iter().find(|section| Some(&section.name) == home);
        state.numbers.extend(section.map(|section| (section.key(), 1.0)));
    }
    state.numbers.extend(snapshot.numbers.iter().cloned());
    state.choices.extend(snapshot.choices.iter().cloned());
    let names = view_names(views);
    let index = |name: &String| names.iter().position(|known| known == name);
    for (name, points) in &snapshot.points {
        let Some(view) = index(name) else { continue };
        let is_drawn_on = views[view].view.as_ref().takes_strokes();
        let most = if is_drawn_on { LONGEST_STROKE } else { MOST_CLICKS };
        state.points.insert(view, points[..points.len().min(most)].to_vec());
    }
    let windows = snapshot.windows.iter();
    state.windows.extend(windows.filter_map(|(name, panel, window)| Some(((index(name)?, *panel), *window))));
    state
}
