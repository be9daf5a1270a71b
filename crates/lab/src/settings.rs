//! The step, the tolerance and the parameters: their values in a state, and their sliders.

use crate::spec::EventHandling;
use crate::{Control, Html, Kind, Spec, State, Track, key, number, style};
use lang::{Diagnostic, Model, Parameter, Settings};
use ode::Method;
use study::span_length;

const DEFAULT_TOLERANCE: f64 = 1e-8;
const EVENT_TOLERANCES: [f64; 14] =
    [0.0, 1e-14, 1e-13, 1e-12, 1e-11, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2];
/// A family can have thousands of parameters; the rest are changed in the text.
const MOST_SLIDERS: usize = 24;
const MOST_INITIAL_SLIDERS: usize = 12;
/// The views' dials that count things and would otherwise drop a fraction without a word.
const COUNTING_DIALS: [&str; 4] = ["dial:marks", "dial:most", "dial:number", "dial:runs"];

pub fn step(spec: &Spec, state: &State, model: &Model) -> f64 {
    let declared = spec.step.as_ref().map(|step| step.value);
    state.number(key::STEP).or(declared).unwrap_or(number::as_typed(span_length(model) / 100.0))
}

pub fn tolerance(spec: &Spec, state: &State) -> f64 {
    let declared = spec.tolerance.as_ref().map(|tolerance| tolerance.value);
    state.number(key::TOLERANCE).or(declared).unwrap_or(DEFAULT_TOLERANCE)
}

pub fn event_handling(spec: &Spec, state: &State) -> EventHandling {
    let declared = spec.events.unwrap_or_default();
    EventHandling {
        tolerance: state.number(key::EVENT_TOLERANCE).unwrap_or(declared.tolerance),
        ignore_zeno: state.number(key::DETECT_ZENO).map_or(declared.ignore_zeno, |detects| detects == 0.0),
    }
}

/// Whether a method, a step and a tolerance mean anything to it.
pub fn has_methods(model: &Model) -> bool {
    !model.is_discrete() && model.boundary().is_none()
}

pub fn adapts(state: &State, method: Method) -> bool {
    state.adapt && method.is_adaptive()
}

/// What the lab's controls ask of one method.
pub fn for_method(spec: &Spec, state: &State, model: &Model, method: Method) -> Settings {
    if model.is_discrete() {
        return Settings { seed: state.number(key::SEED).map(|seed| seed as u64), ..Settings::default() };
    }
    if model.boundary().is_some() {
        return Settings { check: Some(true), ..Settings::default() };
    }
    let rtol = tolerance(spec, state);
    let is_absolute = spec.tolerance.is_some() || state.number(key::ABSOLUTE).is_some();
    // A student's own model may be in any units, so the solver is left to find its scale.
    let is_any_scale = spec.is_workbench() && method == Method::AUTO;
    let events = if model.has_events() { event_handling(spec, state) } else { EventHandling::default() };
    Settings {
        step: (!adapts(state, method)).then(|| step(spec, state, model)),
        rtol: Some(rtol),
        atol: if is_absolute { Some(rtol) } else { (!is_any_scale).then_some(rtol / 100.0) },
        event_tolerance: (events.tolerance > 0.0).then_some(events.tolerance),
        ignore_zeno: events.ignore_zeno,
        ..Settings::default().by(method)
    }
}

/// As [`for_method`], but checked. A tolerance that nobody chose is left to the automatic method, which may tighten it.
pub fn for_check(spec: &Spec, state: &State, model: &Model, method: Method) -> Settings {
    if model.boundary().is_some() {
        return for_method(spec, state, model, method);
    }
    // A named method takes the steps that it would unchecked, so that its faults are shown rather than mended.
    let bounded = (method != Method::AUTO).then_some(false);
    let settings = Settings { check: Some(true), bounded, ..for_method(spec, state, model, method) };
    let is_chosen = spec.tolerance.is_some() || tolerance(spec, state) != DEFAULT_TOLERANCE;
    if is_chosen || settings.atol.is_some() { settings } else { Settings { rtol: None, ..settings } }
}

/// Why a typed number cannot be used for this control, if it cannot.
pub fn objection(control: &str, value: f64) -> Option<&'static str> {
    match control {
        key::STEP if value == 0.0 => Some("A step of 0 never moves: the step must be greater than 0."),
        key::STEP if value < 0.0 => Some(
            "The step is a length, so it must be greater than 0. To run backward, turn the span round, as in t in 0..-2.",
        ),
        key::TOLERANCE if value <= 0.0 => Some("No method is exact: the tolerance must be greater than 0."),
        key::SEED if !(0.0..=1e9).contains(&value) || value.fract() != 0.0 => {
            Some("The seed must be a whole number from 0 to 1,000,000,000.")
        }
        key::EVENT_TOLERANCE if value < 0.0 => {
            Some("The event tolerance is a length of time: type 0 or more.")
        }
        _ => None,
    }
}

/// As [`objection`], for a field. Released links may hold a count with a fraction, and must still open.
pub fn objection_to_typed(control: &str, value: f64) -> Option<&'static str> {
    let is_broken_count = COUNTING_DIALS.contains(&control) && value.fract() != 0.0;
    objection(control, value).or(is_broken_count.then_some("This is a count, so it must be a whole number."))
}

/// Refuses a value that no count can have, whether it came from a field, the editor or a link.
pub fn check_counts(spec: &Spec, state: &State, model: &Model) -> Result<(), Vec<Diagnostic>> {
    for parameter in model.parameters().iter().filter(|parameter| spec.counts.contains(&parameter.name)) {
        let (name, things) = (&parameter.name, parameter.label.as_deref().unwrap_or("things"));
        let value = state.number(&key::set(name)).unwrap_or(parameter.value);
        if value < 0.0 || value.fract() != 0.0 {
            let value = number::typed(value);
            let message =
                format!("{name} counts {things}, so it must be a whole number and cannot be {value}.");
            return Err(vec![Diagnostic::new(message)]);
        }
    }
    Ok(())
}

/// The sliders of `model`, which is compiled from the text alone so that tracks do not shift as they are moved.
pub fn sliders(spec: &Spec, state: &State, model: &Model) -> Vec<Control> {
    let mut sliders = Vec::new();
    let mut add = |key: &str, label: Html, default: f64, kind: Kind, in_front: bool| {
        let value = state.number(key).unwrap_or(default);
        let value = if kind == Kind::Toggle { f64::from(value != 0.0) } else { value };
        sliders.push(Control { key: key.into(), label, value, kind, in_front, view: None });
    };
    let words = |words: &str| labelled(Html::default(), words);
    for parameter in model.parameters().iter().take(MOST_SLIDERS) {
        if spec.switches.contains(&parameter.name) {
            let label = html!("{}", parameter.label.as_ref().unwrap_or(&parameter.name));
            add(&key::set(&parameter.name), label, parameter.value, Kind::Toggle, true);
            continue;
        }
        let label = labelled(style::symbol(&parameter.name), parameter.label.as_deref().unwrap_or(""));
        let in_front = parameter.range.is_some() || spec.editor_first;
        let whole = parameter.whole || spec.counts.contains(&parameter.name);
        let track = track_about(parameter.value, parameter.range, whole);
        add(&key::set(&parameter.name), label, parameter.value, Kind::Slider(track), in_front);
    }
    let initial = if spec.is_workbench() { model.initial_values() } else { Vec::new() };
    for given in initial.iter().take(MOST_INITIAL_SLIDERS) {
        let (symbol, track) = (style::symbol(&given.unknown), track_about(given.value, None, false));
        let symbol = match model.is_discrete() {
            true => html!("<span class=\"initial\">{}<sub>{}</sub></span>", symbol, given.time),
            false => html!("<span class=\"initial\">{}({})</span>", symbol, given.time),
        };
        add(&key::set(&given.name), labelled(symbol, "initial"), given.value, Kind::Slider(track), true);
    }
    if model.is_random() {
        add(key::SEED, words("seed"), 0.0, Kind::Slider(Track::Whole([0.0, 50.0])), true);
    }
    if !has_methods(model) {
        return sliders;
    }
    let length = number::round_down(span_length(model).max(1e-290));
    let steps =
        spec.step.as_ref().map_or(Track::Log([length / 1e4, length / 2.0]), |step| step.slider.clone());
    let label = labelled(html!("<var>h</var>"), "step");
    add(key::STEP, label, step(spec, state, model), Kind::Slider(steps), spec.step.is_some());
    if state.methods(Some(model)).into_iter().any(|method| adapts(state, method)) {
        let declared = spec.tolerance.as_ref().map(|tolerance| tolerance.slider.clone());
        let slider = Kind::Slider(declared.unwrap_or(Track::Log([1e-12, 1e-2])));
        add(key::TOLERANCE, words("tolerance"), tolerance(spec, state), slider, spec.tolerance.is_some());
    }
    if model.has_events() {
        let (events, in_front) = (event_handling(spec, state), spec.events.is_some());
        let slider = Kind::Slider(Track::Stops(EVENT_TOLERANCES.into()));
        add(key::EVENT_TOLERANCE, words("event tolerance"), events.tolerance, slider, in_front);
        let detects = f64::from(!events.ignore_zeno);
        add(key::DETECT_ZENO, html!("Detect Zeno behaviour"), detects, Kind::Toggle, in_front);
    }
    sliders
}

pub fn labelled(symbol: Html, words: &str) -> Html {
    html!("<span class=\"words\">{}</span> {}", words, symbol)
}

pub fn track(parameter: &Parameter) -> Track {
    track_about(parameter.value, parameter.range, parameter.whole)
}

fn track_about(value: f64, range: Option<(f64, f64)>, whole: bool) -> Track {
    let reach = if value == 0.0 { 1.0 } else { number::round_down((5.0 * value.abs()).min(1e300)) };
    let guess = match value {
        _ if whole => (1.0_f64.min(value), reach.max(2.0)),
        value if value > 0.0 => (0.0, reach),
        _ => (-reach, reach),
    };
    let (a, b) = range.unwrap_or(guess);
    let ends @ [low, high] = [a.min(b), a.max(b)];
    let is_wide = low > 0.0 && high >= 1000.0 * low;
    match (whole, is_wide) {
        (true, true) => {
            let round = std::iter::successors(Some(1.0), |stop| Some(number::round_down(2.6 * stop)));
            let inside = round.take(30).filter(|stop| low < *stop && *stop < high);
            Track::Stops([low].into_iter().chain(inside).chain([high]).collect())
        }
        (true, false) => Track::Whole(ends),
        (false, true) => Track::Log(ends),
        (false, false) => Track::Linear(ends),
    }
}
