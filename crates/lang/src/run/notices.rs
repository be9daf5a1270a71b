//! Warnings that follow from the text alone, and what a run can do to withdraw one.

use std::collections::HashMap;

use numeric::Sort;
use numeric::newton;

use super::outcome::{Warning, WarningKind};
use crate::build::{Event, Target};
use crate::diagnostic::shorten;
use crate::graph::{Id, Inputs, Node, Op, uses};
use crate::model::Model;
use crate::print::rounded;
use crate::syntax::ast::ReadAs;

/// The search for re-armed guards compares every pair of events, and is skipped if that would cost more
/// operations than this.
const EFFORT: usize = 4_000_000;
/// Gaps between events draw together if each of so many is under the share `STEADY` of the one before, or if the
/// last is under the share `COLLAPSED` of the longest.
const RECENT_GAPS: usize = 8;
const STEADY: f64 = 0.9999;
const COLLAPSED: f64 = 1e-3;

pub fn notices(model: &Model) -> Vec<Warning> {
    read_as_delay(model).into_iter().chain(doubtful_reading(model)).chain(may_be_zeno(model)).collect()
}

fn doubtful_reading(model: &Model) -> Option<Warning> {
    let builder = model.shape.builder.borrow();
    let mut readings = builder.statements.iter().flat_map(|statement| &statement.readings);
    readings.find_map(|reading| {
        let kind = match reading.read_as {
            ReadAs::PowerBesideDerivative(_) => WarningKind::ReadAsPower,
            ReadAs::NoExponent => WarningKind::LostExponent,
            _ => WarningKind::ReadAsProduct,
        };
        Some(Warning { kind, message: crate::print::readings::warning(reading, model.text())? })
    })
}

fn read_as_delay(model: &Model) -> Option<Warning> {
    let (shape, text) = (&model.shape, model.text());
    let lag = shape.lags.first().filter(|_| shape.history.iter().all(Option::is_none))?;
    let (typed, name, product) = (lag.span.quote(text), lag.name.quote(text), shorten(&lag.as_product(text)));
    let message = format!(
        "{typed} is read as a delay: the value that {name} had {} earlier. For a product, write {product}. If the delay is meant, \
         a history line says what came before the start.",
        rounded(model.start.typed_lags[0])
    );
    Some(Warning { kind: WarningKind::ReadAsDelay, message })
}

/// Looks for a cycle of events in which each changes how the next one's guard moves, and leaves that guard
/// at no fixed distance from its level.
fn may_be_zeno(model: &Model) -> Option<Warning> {
    let (events, programs) = (&model.shape.events, &model.shape.programs);
    let resetting: Vec<usize> = (0..events.len())
        .filter(|&index| events[index].resets() && !events[index].stops && !events[index].is_impulse())
        .collect();
    let work = programs.slope.size() + 8 * (programs.guards.size() + programs.actions.size());
    if resetting.is_empty() || resetting.len() * work > EFFORT {
        return None;
    }
    let readers = Readers::new(model);
    let mut next: Vec<Vec<usize>> = vec![Vec::new(); events.len()];
    for &index in &resetting {
        let (event, moved) = (&events[index], readers.guards_moved_by(&events[index]));
        let trials = [0, 1, 2].map(|trial| after_firing(model, index, trial));
        let is_kept_off = |other: usize| match &trials {
            [Some(a), ..] if a[other].is_nan() => true,
            [Some(a), Some(b), Some(c)] => {
                a[other].abs() > 1e-9
                    && [b, c].iter().all(|b| (a[other] - b[other]).abs() <= 1e-7 * a[other].abs())
            }
            _ => false,
        };
        let is_armed = |other: usize| {
            events[other].mode.is_none()
                || event.goto.or(event.mode).is_none_or(|mode| Some(mode) == events[other].mode)
        };
        // Setting the same constants again changes nothing, so such an event cannot keep itself going.
        let graph = &model.shape.builder.borrow().graph;
        let can_repeat = event.sets.iter().any(|set| graph.uses(set.1, uses::VARYING));
        let follows = |&other: &usize| {
            moved[other] && is_armed(other) && !is_kept_off(other) && (other != index || can_repeat)
        };
        next[index] = resetting.iter().copied().filter(follows).collect();
    }
    let mut lines: Vec<usize> = cycle(&next)?.iter().map(|&index| events[index].line).collect();
    lines.order();
    lines.dedup();
    let lines: Vec<String> = lines.iter().take(6).map(usize::to_string).collect();
    let subject = match lines.split_last()? {
        (only, []) => format!("The event on line {only} can re-arm its own guard"),
        (last, others) => {
            format!("The events on lines {} and {last} can re-arm one another's guards", others.join(", "))
        }
    };
    let message = format!(
        "{subject} with no time in between, so infinitely many events may happen in a finite time (Zeno behaviour). \
         A gap between the levels, or a mode for coming to rest, would rule that out."
    );
    Some(Warning { kind: WarningKind::MayBeZeno, message })
}

/// Whether a run shows that its events do not draw together. One or two events show nothing either way.
pub fn rules_out_zeno(solution: &ode::Solution) -> bool {
    let resets = || solution.events.iter().filter(|event| event.after != event.before);
    let mut by_guard: HashMap<usize, Vec<f64>> = HashMap::new();
    resets().for_each(|event| by_guard.entry(event.guard).or_default().push(event.t));
    let mut series: Vec<Vec<f64>> = by_guard.into_values().filter(|times| times.len() > 2).collect();
    if series.is_empty() && resets().next().is_some() {
        series.push(resets().map(|event| event.t).collect());
    }
    solution.outcome.ending.name() != "zeno" && !series.iter().any(|times| may_draw_together(times))
}

/// Whether the last gaps shrink towards nothing, rather than settling on a period.
fn may_draw_together(times: &[f64]) -> bool {
    let gaps: Vec<f64> = times.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
    let longest = gaps.iter().copied().fold(0.0, f64::max);
    let shrinks = |pair: &[f64]| pair[1] < STEADY * pair[0];
    match gaps[..] {
        [.., last] if last < COLLAPSED * longest => true,
        // By Aitken's estimate, more than half of the last gap has still to go.
        [.., a, b, c] => {
            gaps.windows(2).rev().take(RECENT_GAPS).all(shrinks)
                && (b - c) * (b - c) > 0.5 * c * (a - 2.0 * b + c)
        }
        [_, _] => shrinks(&gaps),
        _ => true,
    }
}

/// Every guard just after an event, fired at a made-up point on its own guard's level.
fn after_firing(model: &Model, index: usize, trial: usize) -> Option<Vec<f64>> {
    let (shape, event) = (&model.shape, &model.shape.events[index]);
    let n = shape.unknowns.len();
    // The point is the state, the time and the parameters, of which those that actions set may be anything.
    let mut point = [model.initial_state(), &[model.initial_time()], &model.start.values].concat();
    let free: Vec<usize> = (0..=n).chain(shape.assigned.iter().map(|parameter| n + 1 + parameter)).collect();
    for &i in &free {
        point[i] +=
            (0.1 + 0.1 * point[i].abs()) * (0.2 + ((i + 1) as f64 * 0.618 + trial as f64 * 0.271).fract());
    }
    let mode = event.mode.unwrap_or(model.start.mode);
    fn inputs(point: &[f64], n: usize, mode: usize) -> Inputs<'_> {
        Inputs::new(point[n], &point[..n], &point[n + 1..], mode)
    }
    let guard = |point: &[f64]| shape.programs.guards.output(&inputs(point, n, mode), index);

    // Newton's method, along one input that the guard reads.
    let read: Vec<Node> =
        shape.builder.borrow_mut().graph.nodes_using(&[event.guard], uses::VARYING).collect();
    let position = |input: Input| match input {
        Input::Target(Target::State(index)) => index,
        Input::Target(Target::Parameter(index)) => n + 1 + index,
        _ => n,
    };
    let i = read.into_iter().filter_map(input_of).map(position).min()?;
    let along = |value: f64| guard(&[&point[..i], &[value], &point[i + 1..]].concat());
    let on_level =
        newton::root(&Level { along: &along, scale: [1.0 + point[i].abs()] }, &[point[i]], f64::INFINITY);
    point[i] = on_level?[0];
    let values = shape.programs.actions.values(&Inputs { selected: index, ..inputs(&point, n, mode) });
    for (set, &value) in event.sets.iter().zip(&values[event.first_output..]) {
        point[position(Input::Target(set.0))] = value;
    }
    Some(shape.programs.guards.values(&inputs(&point, n, event.goto.unwrap_or(mode))))
}

/// A guard as a function of one input.
struct Level<'a> {
    along: &'a dyn Fn(f64) -> f64,
    scale: [f64; 1],
}

impl newton::System for Level<'_> {
    fn values(&self, x: &[f64]) -> Vec<f64> {
        vec![(self.along)(x[0])]
    }

    fn jacobian(&self, x: &[f64]) -> Vec<f64> {
        newton::differences(self, x, 1e-6)
    }

    fn scales(&self) -> &[f64] {
        &self.scale
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Input {
    Target(Target),
    Mode,
    Time,
}

fn input_of(node: Node) -> Option<Input> {
    Some(match (node.op, node.fields) {
        (Op::State, [index, ..]) => Input::Target(Target::State(index as usize)),
        (Op::Parameter, [index, 1, _]) => Input::Target(Target::Parameter(index as usize)),
        (Op::Mode, _) => Input::Mode,
        (Op::Time, _) => Input::Time,
        _ => return None,
    })
}

/// Which nodes read which, where an entry of the state counts as reading its own rate.
struct Readers<'a> {
    events: &'a [Event],
    leaves: HashMap<Input, Id>,
    readers: HashMap<Id, Vec<Id>>,
}

impl<'a> Readers<'a> {
    fn new(model: &'a Model) -> Self {
        let (shape, graph) = (&model.shape, &mut model.shape.builder.borrow_mut().graph);
        let roots: Vec<Id> =
            shape.events.iter().map(|event| event.guard).chain(shape.rates.iter().copied()).collect();
        let (mut leaves, mut readers) = (HashMap::new(), HashMap::<Id, Vec<Id>>::new());
        for id in graph.using(&roots, uses::VARYING) {
            let node = graph.node(id);
            leaves.extend(input_of(node).map(|input| (input, id)));
            let rate = (node.op == Op::State).then(|| shape.rates[node.fields[0] as usize]);
            node.operands().iter().chain(&rate).for_each(|&read| readers.entry(read).or_default().push(id));
        }
        Readers { events: &shape.events, leaves, readers }
    }

    fn guards_moved_by(&self, event: &Event) -> Vec<bool> {
        let changed =
            event.sets.iter().map(|set| Input::Target(set.0)).chain(event.goto.map(|_| Input::Mode));
        let mut pending: Vec<Id> = changed.filter_map(|input| self.leaves.get(&input).copied()).collect();
        let mut reached = std::collections::HashSet::new();
        while let Some(id) = pending.pop() {
            if reached.insert(id) {
                pending.extend(self.readers.get(&id).into_iter().flatten());
            }
        }
        self.events.iter().map(|other| reached.contains(&other.guard)).collect()
    }
}

/// Some cycle in a directed graph.
fn cycle(next: &[Vec<usize>]) -> Option<Vec<usize>> {
    let mut tried = vec![0; next.len()];
    let mut on_path = vec![false; next.len()];
    for start in 0..next.len() {
        let mut path = vec![start];
        while let Some(&here) = path.last() {
            on_path[here] = true;
            let onward = next[here].get(tried[here]).copied();
            tried[here] += 1;
            match onward {
                Some(other) if on_path[other] => {
                    return Some(path.into_iter().skip_while(|&step| step != other).collect());
                }
                Some(other) => path.push(other),
                None => on_path[path.pop()?] = false,
            }
        }
    }
    None
}
