//! Solves a method's formula for its new value, and gathers the stages.

use ode::{Combination, Scheme, SchemeError};

use super::Constants;
use super::linear::{Expander, Linear, Symbol};
use crate::diagnostic::{Fault, Span, fault};
use crate::syntax::method::{Block, Formula};

/// The mesh that the formula's indices refer to.
struct Frame<'a> {
    /// The offset of the new value.
    newest: i32,
    /// The stages: one for each call, and last the slope at the new value.
    count: usize,
    text: &'a str,
}

struct Stage {
    node: f64,
    state: Combination,
}

pub fn scheme(
    block: &Block,
    formulas: &[Formula],
    constants: &Constants,
    text: &str,
) -> Result<Scheme, Fault> {
    let mut expander = Expander::new(&block.own, formulas, constants, text);
    let (span, balance) = balance(block, formulas, &mut expander)?;
    let mut arguments = Vec::new();
    while let Some(&(_, call)) = expander.calls.get(arguments.len()) {
        arguments
            .push([(expander.expand(&call[0])?, call[0].span), (expander.expand(&call[1])?, call[1].span)]);
    }

    let (newest, solved) = solve(&balance, span)?;
    let frame = Frame { newest, count: arguments.len() + 1, text };
    let mut result = frame.combination(&solved, None)?;
    let mut stages = Vec::new();
    for [(time, at), (state, _)] in &arguments {
        stages.push(Some(Stage {
            node: frame.node(time, *at)?,
            state: frame.combination(state, Some(&result))?,
        }));
    }
    let is_read = |row: &Combination| row.stages[arguments.len()] != 0.0;
    let is_implicit = is_read(&result) || stages.iter().flatten().any(|stage| is_read(&stage.state));
    stages.push(is_implicit.then(|| Stage { node: 1.0, state: result.clone() }));
    while merge(&mut stages, &mut result) {}

    let order = in_order(&stages);
    let steps =
        stages.iter().flatten().map(|stage| &stage.state).chain([&result]).map(reach).fold(1, usize::max);
    let trim = |row: &Combination| Combination {
        values: row.values[..steps].into(),
        slopes: row.slopes[..steps].into(),
        stages: order.iter().map(|&stage| row.stages[stage]).collect(),
    };
    let kept = order.iter().flat_map(|&stage| &stages[stage]).map(|stage| (stage.node, trim(&stage.state)));
    Scheme::new(kept.collect(), trim(&result)).map_err(|error| fault(block.header, error.to_string()))
}

/// The one formula that is no definition, as its left side less its right.
fn balance<'a>(
    block: &Block,
    formulas: &'a [Formula],
    expander: &mut Expander<'a>,
) -> Result<(Span, Linear), Fault> {
    let mut found = None;
    for Formula { defines, left, right } in formulas {
        if let Some(name) = defines {
            expander.name(*name, left.span)?;
            continue;
        }
        let (span, mut balance) = (left.span.to(right.span), expander.expand(left)?);
        balance.add(&expander.expand(right)?, -1.0, 0);
        // Books add t[n+1] = t[n] + h, which goes without saying.
        if balance.0.keys().all(|key| key.0 <= Symbol::Time) && balance.terms().next().is_none() {
            continue;
        }
        if found.replace((span, balance)).is_some() {
            let message = "A method has one formula for its new value, and this is a second. Give a predictor or \
                           a stage a name of its own, as in p = y + h f[n].";
            return Err(fault(span, message));
        }
    }
    let message = "This method has no formula for its new value. End it with one such as y[n+1] = y + h k1.";
    found.ok_or_else(|| fault(block.header, message))
}

/// The offset of the newest value, and what it equals.
fn solve(balance: &Linear, span: Span) -> Result<(i32, Linear), Fault> {
    let offset =
        |key: &(Symbol, i32)| if let Symbol::Value(offset) = key.0 { Some((offset, -key.1)) } else { None };
    let newest = balance.0.keys().filter_map(offset).max();
    let has_older = |newest: i32| balance.0.keys().filter_map(offset).any(|other| other.0 < newest);
    let lead =
        newest.map(|(offset, power)| (offset, power, balance.coefficient(Symbol::Value(offset), -power)));
    // With y alone on both sides, it is a program's assignment and not a formula.
    let Some((offset, power, lead)) = lead.filter(|lead| lead.2 != 0.0 && (lead.0 > 0 || has_older(lead.0)))
    else {
        return Err(fault(
            span,
            "This formula gives no new value. It needs one such as y[n+1], beside the old y[n].",
        ));
    };
    let mut solved = Linear::default();
    for &((symbol, own), (coefficient, span)) in &balance.0 {
        if (symbol, own + power) != (Symbol::Value(offset), 0) {
            solved.0.insert((symbol, own + power), (0.0 - coefficient / lead, span));
        }
    }
    Ok((offset, solved))
}

impl Frame<'_> {
    /// `result` stands in for the new value.
    fn combination(&self, sum: &Linear, result: Option<&Combination>) -> Result<Combination, Fault> {
        let past = vec![0.0; ode::MAX_STEPS];
        let mut row = Combination { values: past.clone(), slopes: past, stages: vec![0.0; self.count] };
        for (symbol, power, coefficient, span) in sum.terms() {
            let (list, offset) = match (symbol, power, result) {
                (Symbol::Value(offset), 0, Some(result)) if offset == self.newest => {
                    add(&mut row, coefficient, result);
                    continue;
                }
                (Symbol::Slope(offset), 1, _) if offset == self.newest => {
                    row.stages[self.count - 1] += coefficient;
                    continue;
                }
                (Symbol::Call(call), 1, _) => {
                    row.stages[call] += coefficient;
                    continue;
                }
                (Symbol::Value(offset), 0, _) => (&mut row.values, offset),
                (Symbol::Slope(offset), 1, _) => (&mut row.slopes, offset),
                _ => return Err(self.misfit(symbol, power, span)),
            };
            let Ok(back) = usize::try_from(self.newest - 1 - offset) else {
                let shown = span.quote(self.text);
                return Err(fault(
                    span,
                    format!("{shown} lies beyond the new value that the formula gives."),
                ));
            };
            *list.get_mut(back).ok_or_else(|| fault(span, SchemeError::TooManySteps.to_string()))? +=
                coefficient;
        }
        Ok(row)
    }

    fn misfit(&self, symbol: Symbol, power: i32, span: Span) -> Fault {
        let shown = span.quote(self.text);
        let cause = match (symbol, power) {
            (Symbol::Slope(_) | Symbol::Call(_), 0) => format!("The slope in {shown} lacks its factor h."),
            (Symbol::Slope(_) | Symbol::Call(_), _) => {
                format!("The slope in {shown} is multiplied by h^{power} in all, not by h.")
            }
            (Symbol::Value(_), _) => {
                format!("The value in {shown} has a factor of h, as only a slope should.")
            }
            _ => format!("{shown} is neither a value nor a slope, and multiplies none."),
        };
        fault(span, format!("{cause} A method must be linear in its values and in h times its slopes."))
    }

    /// The c of a time t + c h, from the start of the step.
    fn node(&self, time: &Linear, span: Span) -> Result<f64, Fault> {
        let is_plain = time
            .terms()
            .all(|(symbol, power, ..)| matches!((symbol, power), (Symbol::Time, 0) | (Symbol::One, 1)));
        if !is_plain || time.coefficient(Symbol::Time, 0) != 1.0 {
            let shown = span.quote(self.text);
            let message = format!(
                "The time of a stage must be linear in h, as t + h/2 is, but it is {shown}. The slope is f(time, value)."
            );
            return Err(fault(span, message));
        }
        Ok(time.coefficient(Symbol::One, 1) - f64::from(self.newest - 1))
    }
}

fn add(row: &mut Combination, factor: f64, other: &Combination) {
    let own = row.values.iter_mut().chain(&mut row.slopes).chain(&mut row.stages);
    own.zip(other.values.iter().chain(&other.slopes).chain(&other.stages))
        .for_each(|(own, other)| *own += factor * other);
}

/// The number of mesh points that a row reads.
fn reach(row: &Combination) -> usize {
    (0..row.values.len())
        .rfind(|&back| row.values[back] != 0.0 || row.slopes[back] != 0.0)
        .map_or(0, |back| back + 1)
}

/// Drops one stage that is the slope at a mesh point, or the same as an earlier stage. False if there is none.
fn merge(stages: &mut [Option<Stage>], result: &mut Combination) -> bool {
    /// What takes over the weight of a stage.
    enum Heir {
        Slope(usize),
        Stage(usize),
    }
    let heir = |index: usize| {
        let Stage { node, state } = stages[index].as_ref()?;
        let is_mesh_point = |&back: &usize| {
            let is_unit = state.values.iter().enumerate().all(|(j, &value)| value == f64::from(j == back));
            *node == -(back as f64)
                && is_unit
                && state.slopes.iter().chain(&state.stages).all(|&weight| weight == 0.0)
        };
        let is_twin = |other: &Option<Stage>| {
            other.as_ref().is_some_and(|other| other.node == *node && other.state == *state)
        };
        let twin = || stages[..index].iter().position(is_twin).map(Heir::Stage);
        Some((index, (0..ode::MAX_STEPS).find(is_mesh_point).map(Heir::Slope).or_else(twin)?))
    };
    let Some((index, heir)) = (0..stages.len()).find_map(heir) else { return false };
    stages[index] = None;
    for row in stages.iter_mut().flatten().map(|stage| &mut stage.state).chain([result]) {
        let weight = std::mem::take(&mut row.stages[index]);
        match heir {
            Heir::Slope(back) => row.slopes[back] += weight,
            Heir::Stage(twin) => row.stages[twin] += weight,
        }
    }
    true
}

/// The stages as typed, except that each comes after those it needs, unless they need it too.
fn in_order(stages: &[Option<Stage>]) -> Vec<usize> {
    let row = |stage: &Option<Stage>| match stage {
        Some(stage) => stage.state.stages.iter().map(|&weight| weight != 0.0).collect(),
        None => vec![false; stages.len()],
    };
    let mut needs: Vec<Vec<bool>> = stages.iter().map(row).collect();
    // Warshall's closure.
    for via in 0..stages.len() {
        let further = needs[via].clone();
        for row in needs.iter_mut().filter(|row| row[via]) {
            row.iter_mut().zip(&further).for_each(|(own, further)| *own |= further);
        }
    }
    let (mut left, mut order): (Vec<usize>, _) =
        ((0..stages.len()).filter(|&i| stages[i].is_some()).collect(), Vec::new());
    while let Some(next) = left.iter().position(|&i| left.iter().all(|&j| !needs[i][j] || needs[j][i])) {
        order.push(left.remove(next));
    }
    order
}
