//! The numbers from which a run starts, worked out for given values of the parameters.

use std::rc::Rc;

use crate::build::{Settable, Shape};
use crate::diagnostic::{Diagnostic, Fault, Span, fault, shorten};
use crate::graph::Inputs;
use crate::methods::Typed;
use crate::model::Parameter;
use crate::print::number;
use crate::syntax::characters::{canonical, spelling};

/// How far a run goes when the model gives no span.
pub const DEFAULT_LENGTH: f64 = 10.0;

/// An entry of the state, and the ends of what is shown of it.
type Window = (usize, (f64, f64));

#[derive(Clone)]
pub struct Start {
    /// What was set from outside.
    pub set: Vec<(String, f64)>,
    pub parameters: Vec<Parameter>,
    pub values: Vec<f64>,
    pub t: f64,
    pub state: Vec<f64>,
    /// The entries of the state that were set from outside.
    given: Vec<(usize, f64)>,
    /// The entries of the state that have no value.
    pub unstarted: Vec<usize>,
    pub span: (f64, f64),
    /// Those of a boundary-value problem, with the guesses' last. Empty once it has been given a start.
    pub points: Vec<f64>,
    pub windows: Vec<Window>,
    pub mode: usize,
    /// Each delay as typed, and the lag of each slot.
    pub typed_lags: Vec<f64>,
    pub lags: Vec<f64>,
    pub methods: Rc<[Typed]>,
}

/// The one form of a name that is given from outside the text.
pub fn setting_key(name: &str) -> String {
    canonical(&name.split_whitespace().collect::<String>())
}

/// Earlier settings with later ones on top.
pub fn merge_settings(
    earlier: &[(String, f64)],
    later: &[(String, f64)],
) -> Result<Vec<(String, f64)>, Vec<Diagnostic>> {
    let mut merged = earlier.to_vec();
    for (name, value) in later {
        if !value.is_finite() {
            return Err(vec![Diagnostic::new(format!(
                "The value set for {} must be a finite number.",
                shorten(name)
            ))]);
        }
        let key = setting_key(name);
        merged.retain(|other| setting_key(&other.0) != key);
        merged.push((spelling(name).split_whitespace().collect(), *value));
    }
    Ok(merged)
}

impl Start {
    pub fn new(shape: &Shape, set: Vec<(String, f64)>) -> Result<Start, Fault> {
        let mut parameters = shape.parameters.clone();
        let mut initial = Vec::new();
        for (name, value) in &set {
            match shape.settable.get(&setting_key(name)) {
                Some(Settable::Parameter(index)) => parameters[*index].value = *value,
                Some(Settable::Constant) => {}
                _ => initial.push((name, *value)),
            }
        }
        for Parameter { range, value, .. } in &mut parameters {
            *range = range.map(|(from, to)| (from.min(*value), to.max(*value)));
        }
        let values: Vec<f64> = parameters.iter().map(|parameter| parameter.value).collect();

        let constants = shape.programs.constants.values(&Inputs::new(f64::NAN, &[], &values, 0));
        let (times, rest) = constants.split_at(shape.initial.len());
        let (typed_lags, lags) = rest[2..].split_at(shape.lags.len());
        shape.lags.iter().zip(typed_lags).try_for_each(|(lag, &value)| lag.check(value, &shape.text))?;
        let (typed, points) = ((rest[0], rest[1]), crate::boundary::points(shape, &values)?);
        let (t, span) = match &shape.boundary {
            Some(boundary) => {
                crate::boundary::refuse_settings(shape, initial.first().map(|set| &set.0[..]))?;
                crate::boundary::span(shape, &points[..boundary.fixed_points], typed)?
            }
            None if shape.span.is_some() && shape.initial.iter().all(|given| given.is_missing) => {
                let t = natural_start(shape, typed);
                (t, span(shape, t, typed)?)
            }
            None => initial_time(shape, times).and_then(|t| Ok((t, span(shape, t, typed)?)))?,
        };
        let given: Vec<(usize, f64)> = initial
            .into_iter()
            .map(|(name, value)| Ok((state_named(shape, name, t)?, value)))
            .collect::<Result<_, Fault>>()?;

        let (typed_lags, lags) = (typed_lags.to_vec(), lags.to_vec());
        let is_blank =
            |&index: &usize| shape.initial[index].is_missing && given.iter().all(|set| set.0 != index);
        let unstarted = (0..shape.initial.len()).filter(is_blank).collect();
        let (windows, state) = (windows(shape, &values)?, Vec::new());
        let methods = shape.methods.at(&values, &shape.text)?.into();
        let mut start = Start {
            methods,
            set,
            parameters,
            values,
            t,
            state,
            given,
            unstarted,
            span,
            points,
            windows,
            mode: 0,
            typed_lags,
            lags,
        };
        start.state = start.state_for(shape, 0);
        let is_faulty =
            |index: &usize| !(start.state[*index].is_finite() || shape.initial[*index].is_missing);
        if let Some(index) = (0..start.state.len()).find(is_faulty) {
            let given = &shape.initial[index];
            let (target, value) = (given.target.quote(&shape.text), given.value.span.quote(&shape.text));
            return Err(fault(
                given.value.span,
                format!("The initial value {target} must be a finite number, but {value} is not."),
            ));
        }
        shape.couplings.iter().try_for_each(|coupling| coupling.check(t, &start.state, &start.values))?;
        start.mode = start.starting_mode(shape);
        Ok(start)
    }

    /// The initial state, which in a difference equation may be drawn at random.
    pub fn state_for(&self, shape: &Shape, seed: u64) -> Vec<f64> {
        let mut state =
            shape.programs.initial.values(&Inputs { seed, ..Inputs::new(self.t, &[], &self.values, 0) });
        self.given.iter().for_each(|&(index, value)| state[index] = value);
        state
    }

    fn starting_mode(&self, shape: &Shape) -> usize {
        shape.programs.starting_mode.value(&Inputs::new(self.t, &self.state, &self.values, 0)) as usize
    }

    pub fn moved(&self, shape: &Shape, t: f64, state: &[f64], span: (f64, f64)) -> Start {
        let mut start = Start { t, span, points: Vec::new(), ..self.clone() };
        start.state.iter_mut().zip(state).for_each(|(old, new)| *old = *new);
        start.unstarted.retain(|&index| start.state[index].is_nan());
        start.given = start.state.iter().copied().enumerate().collect();
        start.mode = start.starting_mode(shape);
        start
    }
}

pub fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 4.0 * f64::EPSILON * a.abs().min(b.abs())
}

/// Where a model with no initial values would have them: at 0 if a run can start there, or else as its span begins.
fn natural_start(shape: &Shape, (from, to): (f64, f64)) -> f64 {
    let runs_both_ways = !shape.discrete && shape.delayed.is_empty();
    if runs_both_ways && from * to <= 0.0 { 0.0 } else { from }
}

fn windows(shape: &Shape, values: &[f64]) -> Result<Vec<Window>, Fault> {
    let ends = shape.programs.windows.values(&Inputs::new(f64::NAN, &[], values, 0));
    let mut windows = Vec::new();
    for ((index, [from, to]), ends) in shape.windows.iter().zip(ends.chunks(2)) {
        if !(ends[1] - ends[0]).is_finite() || ends[0] == ends[1] {
            let message = "A window runs between two different finite numbers, as in -4..4.";
            return Err(fault(from.span.cover(to.span), message));
        }
        windows.push((*index, (ends[0].min(ends[1]), ends[0].max(ends[1]))));
    }
    Ok(windows)
}

fn initial_time(shape: &Shape, times: &[f64]) -> Result<f64, Fault> {
    let first = &shape.initial[0];
    for (given, &t) in shape.initial.iter().zip(times) {
        if !t.is_finite() {
            return Err(fault(given.time.span, "The time of an initial value must be a finite number."));
        }
        if !is_close(t, times[0]) {
            let (one, other) = (first.target.quote(&shape.text), given.target.quote(&shape.text));
            let message = format!(
                "All initial values must be at one time, but {one} is at {} and {other} at {}.",
                number(times[0]),
                number(t)
            );
            return Err(fault(given.time.span, message));
        }
    }
    Ok(times[0])
}

fn span(shape: &Shape, t: f64, typed: (f64, f64)) -> Result<(f64, f64), Fault> {
    let time = shape.initial[0].time.span;
    let at = shape.span.map_or(time, |[from, to]| from.span.cover(to.span));
    let snap = |end: f64| if is_close(end, t) { t } else { end };
    let (from, to) =
        if shape.span.is_some() { (snap(typed.0), snap(typed.1)) } else { (t, t + DEFAULT_LENGTH) };
    let name = &shape.independent;
    let message = if !(to - from).is_finite() {
        "The ends of the span must be finite numbers.".into()
    } else if from == to {
        format!("The span has no length: it starts and ends at {}.", number(from))
    } else if t < from.min(to) || t > from.max(to) {
        format!(
            "The initial values are at {name} = {}, which is outside the span from {} to {}.",
            number(t),
            number(from),
            number(to)
        )
    } else if shape.discrete && !(from == t && to > from && to.fract() == 0.0) {
        format!(
            "A difference equation runs forward from its first value at {name} = {}, to a whole number.",
            number(t)
        )
    } else if !shape.delayed.is_empty() && t > from.min(to) {
        format!(
            "A model with a delay cannot be solved backward. The span must run forward from {name} = {}.",
            number(t)
        )
    } else {
        return Ok((from, to));
    };
    Err(fault(at, message))
}

/// The entry of the state that `y(0)`, `x'(0)` or, in a difference equation, `x[0]` names.
fn state_named(shape: &Shape, name: &str, t: f64) -> Result<usize, Fault> {
    let key = setting_key(name);
    let state = |name: &str| {
        if let Some(Settable::State(index)) = shape.settable.get(name) { Some(*index) } else { None }
    };
    let initial = |index: usize| match shape.discrete {
        true => format!("{}[{}]", shape.unknowns[index], number(t)),
        false => format!("{}({})", shape.unknowns[index], number(t)),
    };
    let found = key.strip_suffix([')', ']']).and_then(|key| key.rsplit_once(['(', '['])).and_then(
        |(unknown, time)| {
            let step = time.parse::<f64>().map_or(0.0, |time| time - t);
            match shape.discrete && step > 0.0 {
                true => state(&format!("{unknown}[{}+{step}]", canonical(&shape.independent))),
                false => state(unknown).filter(|_| step == 0.0 || time == "0"),
            }
        },
    );
    found.ok_or_else(|| {
        let name = shorten(name);
        let names: Vec<&str> = shape.parameters.iter().take(12).map(|parameter| &parameter.name[..]).collect();
        let message = match (shape.settable.get(&key), state(&key)) {
            (_, Some(index)) => format!("{name} is an unknown, not a parameter. To set its initial value, write {}.", initial(index)),
            (Some(_), _) => format!("{name} is worked out from its definition, so it cannot be set. Set the parameters that it is made from."),
            _ if names.is_empty() => format!("There is no parameter {name} to set. The model has only initial values, such as {}.", initial(0)),
            _ => format!("There is no parameter {name} to set. The model has {}, and initial values such as {}.", names.join(", "), initial(0)),
        };
        fault(Span::default(), message)
    })
}
