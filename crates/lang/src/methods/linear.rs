//! Multiplies out a method's formulas, into sums of values and slopes with their powers of h.

use numeric::SortedMap;

use super::Constants;
use crate::diagnostic::{Fault, Span, fault};
use crate::limits;
use crate::syntax::ast::{Expr, Form};
use crate::syntax::method::{Formula, Own};
use crate::syntax::scope::Name;

/// No formula needs a higher power of h on its way, nor an index further from n.
const HIGHEST_POWER: i32 = 8;
const FARTHEST_INDEX: f64 = 1000.0;
/// The same stage may be typed several times, so this is more than the limit on stages.
const MOST_CALLS: usize = 5 * ode::MAX_STAGES;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symbol {
    One,
    /// `n`
    Index,
    /// `t[n]`
    Time,
    /// `y[n + j]` and `f[n + j]`
    Value(i32),
    Slope(i32),
    /// The slope that one `f(…)` gives, by its place among the calls.
    Call(usize),
}

/// For each symbol and power of h, its coefficient and a place where it is typed.
#[derive(Clone, Default)]
pub struct Linear(pub SortedMap<(Symbol, i32), (f64, Span)>);

impl Linear {
    fn of(symbol: Symbol, power: i32, coefficient: f64, span: Span) -> Linear {
        Linear(vec![((symbol, power), (coefficient, span))].into())
    }

    /// Adds `other` times a coefficient and a power of h.
    pub fn add(&mut self, other: &Linear, factor: f64, power: i32) {
        for &((symbol, own), (coefficient, span)) in &other.0 {
            self.0.get_or_insert_with((symbol, own + power), || (0.0, span)).0 += factor * coefficient;
        }
    }

    /// Those that have not cancelled.
    pub fn terms(&self) -> impl Iterator<Item = (Symbol, i32, f64, Span)> {
        let terms =
            self.0.iter().map(|(&(symbol, power), &(coefficient, span))| (symbol, power, coefficient, span));
        terms.filter(|term| term.2 != 0.0)
    }

    pub fn coefficient(&self, symbol: Symbol, power: i32) -> f64 {
        self.0.get(&(symbol, power)).map_or(0.0, |term| term.0)
    }

    /// Whether it is made of numbers and h alone.
    fn is_scalar(&self) -> bool {
        self.0.keys().all(|key| key.0 == Symbol::One)
    }

    /// The coefficient and power of h, if that is all it is.
    fn monomial(&self) -> Option<(f64, i32)> {
        let (&(_, power), &(coefficient, _)) = self.0.iter().next()?;
        (self.is_scalar() && self.0.len() == 1).then_some((coefficient, power))
    }
}

pub struct Expander<'a> {
    own: &'a Own,
    formulas: &'a [Formula],
    constants: &'a Constants,
    text: &'a str,
    /// What each name stands for, or `None` while that is being worked out.
    named: SortedMap<Name, Option<Linear>>,
    /// The arguments of each `f(…)` met so far. They are expanded later, so that a stage can depend on itself.
    pub calls: Vec<(Span, &'a [Expr])>,
    depth: usize,
}

impl<'a> Expander<'a> {
    pub fn new(own: &'a Own, formulas: &'a [Formula], constants: &'a Constants, text: &'a str) -> Self {
        Expander { own, formulas, constants, text, named: SortedMap::new(), calls: Vec::new(), depth: 0 }
    }

    pub fn expand(&mut self, expr: &'a Expr) -> Result<Linear, Fault> {
        if let Some(&value) = self.constants.get(&(expr.span.start, expr.span.end)) {
            return Ok(Linear::of(Symbol::One, 0, value, expr.span));
        } else if self.depth == limits::NESTING {
            return Err(limits::too_deep(expr.span));
        }
        self.depth += 1;
        let expanded = self.by_form(expr);
        self.depth -= 1;
        expanded
    }

    fn not_linear(&self, span: Span) -> Fault {
        let shown = span.quote(self.text);
        fault(
            span,
            format!(
                "A method must be linear in its values and slopes, with h as a plain factor, but {shown} is not."
            ),
        )
    }

    fn by_form(&mut self, expr: &'a Expr) -> Result<Linear, Fault> {
        let (own, span) = (self.own, expr.span);
        let single = |symbol| Ok(Linear::of(symbol, 0, 1.0, span));
        match &*expr.form {
            Form::Local(name) if *name == own.h => Ok(Linear::of(Symbol::One, 1, 1.0, span)),
            Form::Local(name) if *name == own.n => single(Symbol::Index),
            Form::Local(name) if *name == own.t => single(Symbol::Time),
            Form::Local(name) if *name == own.y => single(Symbol::Value(0)),
            Form::Local(name) if *name == own.f => {
                Err(fault(span, "The slope f needs a place, as in f(t, y) or f[n]."))
            }
            Form::Local(name) => self.name(*name, span),
            Form::Reference(reference) if reference.primes == 0 && reference.at.is_none() => {
                let Some(index) = &reference.index else { return Err(self.not_linear(span)) };
                let offset = self.offset(index)?;
                match reference.name {
                    name if name == own.values => single(Symbol::Value(offset)),
                    name if name == own.slopes => single(Symbol::Slope(offset)),
                    name if name == own.times => {
                        let mut time = Linear::of(Symbol::One, 1, offset.into(), span);
                        time.add(&single(Symbol::Time)?, 1.0, 0);
                        Ok(time)
                    }
                    _ => Err(self.not_linear(span)),
                }
            }
            Form::Call { function, primes: 0, arguments } if *function == own.function => {
                if self.calls.len() == MOST_CALLS {
                    return Err(fault(span, ode::SchemeError::TooManyStages.to_string()));
                }
                self.calls.push((span, arguments));
                single(Symbol::Call(self.calls.len() - 1))
            }
            Form::Negative(inner) => self.sum([(true, inner)].into_iter()),
            Form::Sum(terms) => self.sum(terms.iter().map(|term| (term.inverted, &term.expr))),
            Form::Product(factors) => {
                let mut product = Linear::of(Symbol::One, 0, 1.0, span);
                for factor in factors {
                    let next = self.expand(&factor.expr)?;
                    let next = if factor.inverted { self.power(&next, -1.0, span)? } else { next };
                    product = self.product(&product, &next, span)?;
                }
                Ok(product)
            }
            Form::Power(base, exponent) => match (self.expand(base)?, self.expand(exponent)?.monomial()) {
                (base, Some((exponent, 0))) => self.power(&base, exponent, span),
                _ => Err(self.not_linear(span)),
            },
            _ => Err(self.not_linear(span)),
        }
    }

    fn sum(&mut self, terms: impl Iterator<Item = (bool, &'a Expr)>) -> Result<Linear, Fault> {
        let mut sum = Linear::default();
        for (is_subtracted, term) in terms {
            sum.add(&self.expand(term)?, if is_subtracted { -1.0 } else { 1.0 }, 0);
        }
        Ok(sum)
    }

    fn product(&self, a: &Linear, b: &Linear, span: Span) -> Result<Linear, Fault> {
        let (scalar, other) = if b.is_scalar() { (b, a) } else { (a, b) };
        let mut product = Linear::default();
        scalar.0.iter().for_each(|(&(_, power), &(factor, _))| product.add(other, factor, power));
        let is_modest = product.0.keys().all(|key| key.1.abs() <= HIGHEST_POWER);
        if scalar.is_scalar() && is_modest { Ok(product) } else { Err(self.not_linear(span)) }
    }

    fn power(&self, base: &Linear, exponent: f64, span: Span) -> Result<Linear, Fault> {
        let (factor, power) = base.monomial().ok_or_else(|| self.not_linear(span))?;
        let (value, power) = (libm::pow(factor, exponent), f64::from(power) * exponent);
        if !value.is_finite() {
            return Err(fault(
                span,
                format!("The coefficient in {} is not a finite number.", span.quote(self.text)),
            ));
        } else if power.fract() != 0.0 || power.abs() > HIGHEST_POWER.into() {
            return Err(self.not_linear(span));
        }
        Ok(Linear::of(Symbol::One, power as i32, value, span))
    }

    /// The j of an index n + j.
    fn offset(&mut self, index: &'a Expr) -> Result<i32, Fault> {
        let expanded = self.expand(index)?;
        let offset = expanded.coefficient(Symbol::One, 0);
        let is_plain = expanded.terms().all(|(symbol, power, ..)| symbol <= Symbol::Index && power == 0);
        if !is_plain || expanded.coefficient(Symbol::Index, 0) != 1.0 || offset.fract() != 0.0 {
            let message = "An index in a method is n plus or minus a whole number, as in y[n-1]. Give a point \
                           between those a name, as in m = y + h f[n]/2.";
            return Err(fault(index.span, message));
        } else if offset.abs() > FARTHEST_INDEX {
            return Err(fault(index.span, ode::SchemeError::TooManySteps.to_string()));
        }
        Ok(offset as i32)
    }

    pub fn name(&mut self, name: Name, span: Span) -> Result<Linear, Fault> {
        let definition = self.formulas.iter().find(|formula| formula.defines == Some(name));
        let mut expanded = match (self.named.get(&name), definition) {
            (Some(Some(known)), _) => known.clone(),
            (None, Some(formula)) => {
                self.named.insert(name, None);
                let expanded = self.expand(&formula.right)?;
                self.named.insert(name, Some(expanded.clone()));
                expanded
            }
            _ => {
                let shown = span.quote(self.text);
                return Err(fault(
                    span,
                    format!("{shown} is defined by itself. A stage can depend on itself only through f."),
                ));
            }
        };
        // A fault in how it is used belongs here, and not in its definition.
        expanded.0.values_mut().for_each(|term| term.1 = span);
        Ok(expanded)
    }
}
