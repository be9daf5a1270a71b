//! What the rest of the model says about a missing prime or a missing initial value.

use super::Builder;
use crate::diagnostic::{Fault, Span, fault, shorten};
use crate::syntax::ast::{Body, Expr, Form, Reference, Statement};
use crate::syntax::scope::{Name, Role};

/// What people put before or after an unknown's name to name its initial value.
const STARTS: [&str; 7] = ["0", "o", "i", "init", "initial", "start", "zero"];

fn mentions(expr: &Expr, name: Name, primes: u32) -> bool {
    expr.any(&mut |inner| match &*inner.form {
        Form::Reference(found) => found.name == name && found.primes >= primes,
        Form::Call { function, primes: found, .. } => *function == name && *found >= primes,
        _ => false,
    })
}

impl Builder {
    fn equations_mention(&self, name: Name, primes: u32) -> bool {
        self.statements.iter().any(|statement| {
            matches!(&statement.body, Body::Equation { left, right }
                if mentions(left, name, primes) || mentions(right, name, primes))
        })
    }

    /// Refuses `y = -2y`, alone or beside `y(0) = 1`: an unknown with a formula and no equation.
    pub(super) fn check_primes(&self) -> Result<(), Fault> {
        let mut orders = std::collections::HashMap::<Name, u32>::new();
        for statement in self.statements.iter() {
            let Body::Initial { targets, .. } = &statement.body else { continue };
            for target in targets.iter().filter(|target| target.index.is_none()) {
                let order = orders.entry(target.name).or_default();
                *order = (*order).max(target.primes + 1);
            }
        }
        let has_equation =
            self.statements.iter().any(|statement| matches!(statement.body, Body::Equation { .. }));
        for Statement { body, span, loops, .. } in self.statements.iter() {
            let (name, value) = match body {
                Body::Define { targets, value, range: None } => match &targets[..] {
                    [Reference { name, index: None, .. }] => (*name, value),
                    _ => continue,
                },
                Body::Function { name, arguments, value } if arguments[..] == [self.scope.independent()] => {
                    (*name, value)
                }
                _ => continue,
            };
            let is_circular = mentions(value, name, 0);
            let is_all_there_is = is_circular && !has_equation && orders.is_empty();
            let Some(order) = orders.get(&name).copied().or(is_all_there_is.then_some(1)) else { continue };
            // Beside other equations, a plain number is more likely a parameter than a rate.
            if self.scope.discrete || !loops.is_empty() || has_equation && value.is_literal() {
                continue;
            }
            if self.equations_mention(name, 1) {
                break;
            }
            let head =
                span.of(&self.text).split(['=', '＝', '(', '（']).next().unwrap_or_default().trim_end();
            let at = Span::new(span.range().start, span.range().start + head.len());
            let (shown, primed) = (shorten(head), format!("{head}{}", "'".repeat(order as usize)));
            let cause = if is_circular { "has a circular definition" } else { "is defined twice" };
            let message = format!(
                "{shown} {cause}: an unknown needs an equation, and this formula has no prime. Did you mean {} = …?",
                shorten(&primed)
            );
            return Err(fault(at, message).replace(at, primed));
        }
        Ok(())
    }

    /// The value to offer for a missing initial value: the one that the text holds under another name, or 0
    /// if it holds none. `step` is the index of a sequence's value.
    pub(super) fn likely_start(&self, unknown: Name, order: u32, step: Option<&str>) -> Option<String> {
        let letters = |name: Name| self.scope.spelling(name).to_lowercase().replace('_', "");
        let own = letters(unknown);
        let stems = match order {
            _ if order == 0 || step.is_some() => vec![own],
            1 => {
                vec![format!("{own}p"), format!("{own}dot"), format!("d{own}"), format!("v{own}"), "v".into()]
            }
            _ => Vec::new(),
        };
        let marks = step.as_ref().map_or(&STARTS[..], std::slice::from_ref);
        let names_start = |name: Name| {
            let name = letters(name);
            let marked = |stem: &String| {
                let before = name.strip_suffix(stem).filter(|mark| mark.len() > 1);
                name.strip_prefix(stem).or(before).is_some_and(|mark| marks.contains(&mark))
            };
            stems.iter().any(marked)
        };
        let (mut named, mut has_spare) = (Vec::new(), false);
        for statement in self.statements.iter() {
            match &statement.body {
                Body::History { target, value } | Body::Exact { target, value } if target.name == unknown => {
                    let fits = target.primes == order && target.index.is_none() && value.is_literal();
                    return fits.then(|| value.span.of(&self.text).into());
                }
                // `y[0] = 2`, for an unknown that is no family.
                Body::Define { targets, value, .. }
                    if targets[0].name == unknown && self.scope[unknown].role == Role::Unknown =>
                {
                    let is_first = targets[0].index.as_ref().and_then(Expr::signed_number) == Some(0.0);
                    return (order == 0 && is_first).then(|| value.span.of(&self.text).into());
                }
                Body::Define { targets, .. } => {
                    for name in targets.iter().map(|target| target.name) {
                        let is_constant = self.scope[name].role == Role::Constant;
                        named.extend((is_constant && names_start(name)).then_some(name));
                        has_spare |= is_constant && !self.scope[name].is_read;
                    }
                }
                _ => {}
            }
        }
        match named[..] {
            [] => (!has_spare).then(|| "0".into()),
            // The T0 of T' = T0 - T is no initial value.
            [only] if !self.equations_mention(only, 0) => Some(self.scope.spelling(only).into()),
            _ => None,
        }
    }
}
