//! Nodes of the graph as a book would write them: sums flattened, signs and numbers in front, like terms joined.

use crate::diagnostic::Span;
use crate::graph::{Graph, Id, ONE, Op, ZERO, uses};
use crate::syntax::ast::{Constant, Expr, Form, Part, Reference, Relation};
use crate::syntax::builtin::Builtin;
use crate::syntax::scope::Name;
use numeric::Sort;

/// The largest denominator by which a number is recognised as a fraction.
const LARGEST_DENOMINATOR: f64 = 1000.0;

/// A number times whole powers of some factors.
#[derive(Clone, PartialEq)]
struct Term {
    number: f64,
    factors: Vec<(Factor, i32)>,
}

#[derive(Clone, PartialEq)]
enum Factor {
    Node(Id),
    Sum(Vec<Term>),
}

/// What the leaves are called.
pub struct Reader<'a> {
    pub graph: &'a Graph,
    pub state: &'a [Name],
    pub parameters: &'a [Name],
    pub is_discrete: bool,
}

pub fn expr(form: Form) -> Expr {
    Expr::new(form, Span::default())
}

pub fn named(name: Name, index: Option<Expr>, primes: u32, at: Option<Expr>) -> Expr {
    expr(Form::Reference(Reference { name, index, primes, at, span: Span::default() }))
}

pub fn joined(form: fn(Vec<Part>) -> Form, parts: Vec<(bool, Expr)>) -> Expr {
    let mut parts: Vec<Part> = parts.into_iter().map(|(inverted, expr)| Part { inverted, expr }).collect();
    if parts.len() == 1 { parts.remove(0).expr } else { expr(form(parts)) }
}

/// How many nodes an expression has when nothing is shared, as far as `most`.
pub fn written_size(graph: &Graph, root: Id, most: usize) -> usize {
    let (mut pending, mut size) = (vec![root], 0);
    while let Some(id) = pending.pop().filter(|_| size < most) {
        size += 1;
        pending.extend(graph.node(id).operands());
    }
    size
}

fn scaled(terms: Vec<Term>, by: f64) -> Vec<Term> {
    terms.into_iter().map(|term| Term { number: term.number * by, ..term }).collect()
}

/// A sum as one term, whose bracket does not hold minus signs alone.
fn as_term(mut terms: Vec<Term>) -> Term {
    match terms.len() {
        0 => Term { number: 0.0, factors: Vec::new() },
        1 => terms.remove(0),
        _ => {
            let sign = if terms.iter().all(|term| term.number < 0.0) { -1.0 } else { 1.0 };
            Term { number: sign, factors: vec![(Factor::Sum(scaled(terms, sign)), 1)] }
        }
    }
}

fn add(mut terms: Vec<Term>, more: Vec<Term>) -> Vec<Term> {
    for term in more {
        match terms.iter_mut().find(|like| like.factors == term.factors) {
            Some(like) => like.number += term.number,
            None => terms.push(term),
        }
    }
    terms.retain(|term| term.number != 0.0);
    terms
}

/// The product with a power of 1, or the quotient with one of −1. Only a number is multiplied out.
fn multiply(left: Vec<Term>, right: Vec<Term>, power: i32) -> Vec<Term> {
    match (&left[..], &right[..]) {
        (_, [only]) if only.factors.is_empty() => return scaled(left, only.number.powi(power)),
        ([only], _) if only.factors.is_empty() && power == 1 => return scaled(right, only.number),
        _ => {}
    }
    let (mut term, other) = (as_term(left), as_term(right));
    term.number *= other.number.powi(power);
    for (factor, own) in other.factors {
        match term.factors.iter_mut().find(|like| like.0 == factor) {
            Some(like) => like.1 += own * power,
            None => term.factors.push((factor, own * power)),
        }
    }
    term.factors.retain(|factor| factor.1 != 0);
    match &term.factors[..] {
        [(Factor::Sum(terms), 1)] => scaled(terms.clone(), term.number),
        _ => add(Vec::new(), vec![term]),
    }
}

/// A positive number as what stands above the line and below it. The graph has forgotten that it was 8/3 or 2π.
fn fraction(value: f64) -> (Vec<Expr>, Option<Expr>) {
    let number = |value: f64| expr(Form::Number(value));
    let is_close = |other: f64| (other - value).abs() <= 1e-14 * value;
    let rounded = numeric::rounding::round_to(value, 7);
    if !is_close(rounded) {
        let pi = expr(Form::Constant(Constant::Pi));
        let root = |square: f64| {
            (square.sqrt(), Some(expr(Form::Builtin(Builtin::Direct(Op::Sqrt), vec![number(square)]))))
        };
        let e = expr(Form::Constant(Constant::E));
        let units = [
            (1.0, None),
            (std::f64::consts::PI, Some(pi)),
            (std::f64::consts::E, Some(e)),
            root(2.0),
            root(3.0),
            root(5.0),
        ];
        for (unit, symbol) in units {
            let parts =
                numeric::rounding::ratio(value / unit).map(|(above, below)| (above as f64, f64::from(below)));
            if let Some((above, below)) = parts.filter(|part| part.0 < 1e5 && part.1 <= LARGEST_DENOMINATOR) {
                let above = (above != 1.0).then(|| number(above)).into_iter().chain(symbol).collect();
                return (above, (below != 1.0).then(|| number(below)));
            }
        }
    }
    ((rounded != 1.0).then(|| number(rounded)).into_iter().collect(), None)
}

impl Reader<'_> {
    pub fn read(&self, id: Id) -> Expr {
        self.sum(&self.terms(id))
    }

    pub fn number(&self, value: f64) -> Expr {
        self.sum(&add(Vec::new(), vec![Term { number: value, factors: Vec::new() }]))
    }

    /// Each coefficient times its entry of the state, and then the rest.
    pub fn combination(&self, coefficients: &[(Id, Id)], rest: Id) -> Expr {
        let term = |&(coefficient, entry): &(Id, Id)| {
            let mut term = as_term(self.terms(coefficient));
            term.factors.push((Factor::Node(entry), 1));
            term
        };
        self.sum(&add(coefficients.iter().map(term).collect(), self.terms(rest)))
    }

    fn terms(&self, id: Id) -> Vec<Term> {
        let node = self.graph.node(id);
        let [a, b, _] = node.fields;
        match node.op {
            Op::Number => add(Vec::new(), vec![Term { number: self.graph.value(id), factors: Vec::new() }]),
            Op::Add => add(self.terms(a), self.terms(b)),
            Op::Subtract => add(self.terms(a), scaled(self.terms(b), -1.0)),
            Op::Negate => scaled(self.terms(a), -1.0),
            Op::Multiply | Op::Scale => multiply(self.terms(a), self.terms(b), 1),
            Op::Divide => multiply(self.terms(a), self.terms(b), -1),
            _ => vec![Term { number: 1.0, factors: vec![(Factor::Node(id), 1)] }],
        }
    }

    fn sum(&self, terms: &[Term]) -> Expr {
        let signed = |(at, term): (usize, &Term)| match term.number < 0.0 {
            true if at == 0 => (false, expr(Form::Negative(self.product(term)))),
            is_negative => (is_negative, self.product(term)),
        };
        if terms.is_empty() {
            expr(Form::Number(0.0))
        } else {
            joined(Form::Sum, terms.iter().enumerate().map(signed).collect())
        }
    }

    /// A term without its sign.
    fn product(&self, term: &Term) -> Expr {
        let (mut above, below) = fraction(term.number.abs());
        let (mut below, mut beside) = (Vec::from_iter(below), Vec::new());
        let mut factors: Vec<&(Factor, i32)> = term.factors.iter().collect();
        factors.order_by_key(|factor| self.moves(&factor.0));
        // A constant fraction stands before what it multiplies, as in (k/m) x.
        let is_over_constant = factors.iter().all(|(factor, power)| *power > 0 || !self.holds_state(factor));
        for (factor, power) in factors {
            let base = match factor {
                Factor::Node(id) => self.atom(*id),
                Factor::Sum(terms) => self.sum(terms),
            };
            let raised = if power.abs() == 1 {
                base
            } else {
                expr(Form::Power(base, expr(Form::Number(power.abs().into()))))
            };
            let is_beside = is_over_constant && self.holds_state(factor) && matches!(factor, Factor::Node(_));
            if *power < 0 {
                &mut below
            } else if is_beside {
                &mut beside
            } else {
                &mut above
            }
            .push(raised);
        }
        if above.is_empty() && (beside.is_empty() || !below.is_empty()) {
            above.push(expr(Form::Number(1.0)));
        }
        let runs = [(false, above), (true, below), (false, beside)].into_iter();
        joined(
            Form::Product,
            runs.flat_map(|(inverted, run)| run.into_iter().map(move |factor| (inverted, factor))).collect(),
        )
    }

    fn depends(&self, factor: &Factor, any_of: u16) -> bool {
        match factor {
            Factor::Node(id) => self.graph.uses(*id, any_of),
            Factor::Sum(terms) => {
                terms.iter().flat_map(|term| &term.factors).any(|inner| self.depends(&inner.0, any_of))
            }
        }
    }

    fn moves(&self, factor: &Factor) -> bool {
        self.depends(factor, uses::MOVING)
    }

    fn holds_state(&self, factor: &Factor) -> bool {
        self.depends(factor, uses::STATE | uses::PAST)
    }

    fn atom(&self, id: Id) -> Expr {
        let node = self.graph.node(id);
        let [a, b, c] = node.fields;
        let call =
            |builtin| Form::Builtin(builtin, node.operands().iter().map(|&id| self.read(id)).collect());
        let now = || expr(Form::Independent);
        expr(match node.op {
            Op::Time => Form::Independent,
            Op::Parameter => return named(self.parameters[a as usize], None, 0, None),
            Op::State => return named(self.state[a as usize], self.is_discrete.then(now), 0, None),
            Op::Delayed => {
                let then = joined(Form::Sum, vec![(false, now()), (true, self.read(a))]);
                return named(self.state[b as usize], None, 0, Some(then));
            }
            Op::Power | Op::EvenPower | Op::OddPower => Form::Power(self.read(a), self.read(b)),
            Op::Exp => Form::Power(expr(Form::Constant(Constant::E)), self.read(a)),
            Op::NotNegative => call(Builtin::Heaviside),
            Op::Positive | Op::Same => self.choice(id, ONE, ZERO),
            Op::Select => self.choice(a, b, c),
            Op::Hypot if b == ZERO => Form::Builtin(Builtin::Abs, vec![self.read(a)]),
            Op::Hypot => call(Builtin::Hypot),
            Op::Random => call(Builtin::Random),
            Op::Table if c > 0 => Form::Derivative(expr(call(Builtin::Table)), c),
            Op::Table => call(Builtin::Table),
            op => call(Builtin::Direct(op)),
        })
    }

    /// Whether every operation in it has a notation.
    pub fn can_write(graph: &mut Graph, roots: &[Id]) -> bool {
        use Op::*;
        graph.search(roots, &|_, _| true).into_iter().all(|id| match graph.node(id).op {
            Number | Parameter | Time | State | Delayed | Random | Table | Select | Positive
            | NotNegative | Same => true,
            Add | Subtract | Multiply | Scale | Divide | Negate | Power | EvenPower | OddPower | Hypot => {
                true
            }
            op => !Builtin::Direct(op).name().is_empty(),
        })
    }

    /// An `if`, or the `abs`, `min` or `max` that it stands for.
    fn choice(&self, condition: Id, then: Id, otherwise: Id) -> Form {
        let (test, negated) = (self.graph.node(condition), self.graph.node(otherwise));
        if test.op == Op::NotNegative {
            let both = |builtin| Form::Builtin(builtin, vec![self.read(then), self.read(otherwise)]);
            match self.sides(test.fields[0]) {
                _ if test.fields[0] == then && negated.op == Op::Negate && negated.fields[0] == then => {
                    return Form::Builtin(Builtin::Abs, vec![self.read(then)]);
                }
                sides if sides == [then, otherwise] => return both(Builtin::Max),
                sides if sides == [otherwise, then] => return both(Builtin::Min),
                _ => {}
            }
        }
        Form::If {
            condition: self.condition(condition),
            then: self.read(then),
            otherwise: self.read(otherwise),
        }
    }

    /// The larger and the smaller, where an excess is positive.
    fn sides(&self, excess: Id) -> [Id; 2] {
        let node = self.graph.node(excess);
        match node.op {
            Op::Subtract => [node.fields[0], node.fields[1]],
            Op::Negate => [ZERO, node.fields[0]],
            _ => [excess, ZERO],
        }
    }

    fn condition(&self, id: Id) -> Expr {
        let node = self.graph.node(id);
        let [a, b, c] = node.fields;
        let compare =
            |left, relation, right| Form::Compare(self.read(left), vec![(relation, self.read(right))]);
        expr(match node.op {
            Op::Positive | Op::NotNegative => {
                let [larger, smaller] = self.sides(a);
                let is_strict = node.op == Op::Positive;
                match self.graph.uses(larger, uses::MOVING) {
                    true => compare(
                        larger,
                        if is_strict { Relation::Greater } else { Relation::AtLeast },
                        smaller,
                    ),
                    false => {
                        compare(smaller, if is_strict { Relation::Less } else { Relation::AtMost }, larger)
                    }
                }
            }
            Op::Same => compare(a, Relation::Equal, b),
            Op::Select if c == ZERO => Form::All(vec![self.condition(a), self.condition(b)]),
            Op::Select if b == ONE => Form::Any(vec![self.condition(a), self.condition(c)]),
            _ => compare(id, Relation::Equal, ONE),
        })
    }
}
