//! A proposed solution, ready to be tried at any point and for any values of its constants.

mod entry;
mod signs;
pub(crate) mod substitution;

use std::rc::Rc;

use numeric::approach::Sample;

use crate::build::{Claim, FIRST_CONSTANT, HEIGHT};
use crate::diagnostic::{Diagnostic, Fault, Span, fault, locate};
use crate::graph::{Careful, Graph, Id, Inputs, Node, Op, Program, Slots, uses};
use crate::model::{Model, compile_open};
use crate::print;
use crate::start::setting_key;
use entry::Entry;
pub use substitution::Sides;
use substitution::{Substitution, with_other_roots};

/// A letter may come to light only once another is known, as the g of `mg` does.
const ROUNDS: usize = 3;
/// What the letters are at first. No two are equal, and none is its own square.
const FIRST_LETTER: usize = 2;
/// More unknowns than this make no exercise, and would take minutes to judge.
const MOST_UNKNOWNS: usize = 64;
const MOST_OPERATIONS: usize = 20_000;

/// The `exact` lines of a model. Cloning is cheap, and only clones are equal.
#[derive(Clone)]
pub struct Answer {
    model: Model,
    letters: Rc<[String]>,
    parts: Rc<Parts>,
    /// If it was typed with ±, it has the upper signs, and this has the lower.
    lower: Option<Rc<Answer>>,
    looks_back: bool,
}

/// Where an answer is tried.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub t: f64,
    /// The unknown, which only an implicit answer reads.
    pub height: f64,
    pub constants: &'a [f64],
}

struct Parts {
    constants: Vec<String>,
    substitution: Substitution,
    other_roots: Option<Substitution>,
    relation: Option<Program>,
    outline: Careful,
    gradient: Careful,
    switches: Program,
    hazards: Program,
    numbers: Vec<f64>,
}

impl PartialEq for Answer {
    fn eq(&self, other: &Answer) -> bool {
        Rc::ptr_eq(&self.parts, &other.parts) && self.looks_back == other.looks_back
    }
}

impl Answer {
    /// Reads a model that needs no initial values. Each undefined letter in its equations becomes a parameter.
    pub fn read(text: &str, set: &[(String, f64)]) -> Result<Answer, Vec<Diagnostic>> {
        let Some(signs) = signs::both(text) else { return Answer::read_plain(text, set) };
        let upper = Answer::read_plain(&signs.texts[0], set)?;
        // Whether each sign that is no part of a comment stands in the answer.
        let mut are_own = Vec::new();
        for statement in upper.model.shape.builder.borrow().statements.iter() {
            let within = signs.places.iter().filter(|place| statement.span.range().contains(&place.start));
            are_own.extend(within.map(|_| statement.is_answer()));
        }
        if are_own.is_empty() || are_own.contains(&false) {
            return Answer::read_plain(text, set);
        }
        Ok(Answer { lower: Some(Answer::read_plain(&signs.texts[1], set)?.into()), ..upper })
    }

    fn read_plain(text: &str, set: &[(String, f64)]) -> Result<Answer, Vec<Diagnostic>> {
        let (mut whole, mut letters) = (text.to_owned(), Vec::<String>::new());
        for _ in 0..ROUNDS {
            let found = crate::syntax::undefined_letters(&whole);
            if found.is_empty() {
                break;
            }
            for letter in found {
                whole += &format!("\n{letter} = {}", FIRST_LETTER + letters.len());
                letters.push(letter);
            }
        }
        // An error among the added lines comes from something unfinished before them.
        let is_added = |error: &Diagnostic| error.span.end > text.len();
        let model = compile_open(&whole, set).map_err(|errors| match errors.iter().any(is_added) {
            true => compile_open(text, set).err().unwrap_or(errors),
            false => errors,
        })?;
        letters.retain(|letter| set.iter().all(|(name, _)| setting_key(name) != setting_key(letter)));
        Answer::new(model, letters.into())
    }

    /// Reads what was typed apart from a model: `y = …` for each unknown, a bare formula, or a relation. The places
    /// of errors are in `typed`.
    pub fn typed(model: &Model, typed: &str) -> Result<Answer, Vec<Diagnostic>> {
        let entry = Entry::new(model, typed).map_err(|fault| locate(typed, vec![fault]))?;
        Answer::read(&entry.text, &model.start.set)
            .map_err(|errors| errors.into_iter().map(|error| entry.relocate(error)).collect())
    }

    fn new(model: Model, letters: Rc<[String]>) -> Result<Answer, Vec<Diagnostic>> {
        let parts = Parts::new(&model).map_err(|fault| locate(model.text(), vec![fault]))?;
        if let Some(boundary) = model.shape.boundary.as_ref().filter(|_| parts.relation.is_some()) {
            let message =
                "To be tried against conditions at several points, an answer must be solved for its unknown.";
            return Err(locate(model.text(), vec![fault(boundary.rules[0].miss.span, message)]));
        }
        Ok(Answer { model, letters, parts: Rc::new(parts), lower: None, looks_back: false })
    }

    /// The same answer with other values for some parameters or letters. Of a ±, it keeps the upper sign alone.
    pub fn with(&self, set: &[(String, f64)]) -> Result<Answer, Vec<Diagnostic>> {
        if set.is_empty() {
            Ok(self.clone())
        } else {
            let moved = Answer::new(self.model.with(set)?, self.letters.clone())?;
            Ok(Answer { looks_back: self.looks_back, ..moved })
        }
    }

    /// The answer with the lower sign for each ±, if it has any. In all else, this one has the upper.
    pub fn lower(&self) -> Option<&Answer> {
        self.lower.as_deref()
    }

    /// The same answer, said to hold before its initial time too.
    pub fn looking_back(&self) -> Answer {
        Answer { looks_back: true, ..self.clone() }
    }

    pub fn looks_back(&self) -> bool {
        self.looks_back
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The arbitrary constants, in written order.
    pub fn constants(&self) -> &[String] {
        &self.parts.constants
    }

    /// The parameters that stand for any positive number.
    pub fn letters(&self) -> &[String] {
        &self.letters
    }

    pub fn is_implicit(&self) -> bool {
        self.parts.relation.is_some()
    }

    /// The numbers in the answer and its equations, near which something may happen.
    pub fn numbers(&self) -> &[f64] {
        &self.parts.numbers
    }

    /// Each of its lines as a whole, escaped `<math>` element.
    pub fn mathml(&self) -> Vec<String> {
        let lines = |answer: &Answer| print::answer(&answer.model.shape.builder.borrow());
        let (upper, lower) = (lines(self), self.lower().map(lines).unwrap_or_default());
        let line = |(at, own): (usize, &String)| match lower.get(at).filter(|&other| other != own) {
            Some(other) => print::math(&format!("{own}<mtext>\u{2003}or\u{2003}</mtext>{other}")),
            None => print::math(own),
        };
        upper.iter().enumerate().map(line).collect()
    }

    fn evaluate<T>(&self, place: Place, selected: u32, run: impl FnOnce(&Inputs) -> T) -> T {
        let state = [&[place.height, 1.0], place.constants].concat();
        run(&Inputs { selected: selected as usize, ..self.model.inputs(place.t, &state) })
    }

    pub fn sides(&self, place: Place) -> Sides {
        self.evaluate(place, 0, |inputs| self.parts.substitution.at(inputs, false))
    }

    /// The same for comparing, so that a formula's values are [rescaled](Sides::is_rescaled) if need be.
    pub fn sides_in_range(&self, place: Place) -> Sides {
        self.evaluate(place, 0, |inputs| self.parts.substitution.at(inputs, !self.is_implicit()))
    }

    /// The same with the other sign for each even root of the unknowns in the equations, if they have any.
    pub fn sides_by_other_roots(&self, place: Place) -> Option<Sides> {
        self.parts
            .other_roots
            .as_ref()
            .map(|other| self.evaluate(place, 0, |inputs| other.at(inputs, !self.is_implicit())))
    }

    /// The left side of an implicit answer less its right, found quickly.
    pub fn relation(&self, place: Place) -> f64 {
        self.evaluate(place, 0, |inputs| {
            self.parts.relation.as_ref().map_or(f64::NAN, |own| own.value(inputs))
        })
    }

    /// The state, but with the [relation](Self::relation) of an implicit answer in place of its unknown.
    pub fn outline(&self, place: Place) -> Vec<Sample> {
        self.evaluate(place, 0, |inputs| self.parts.outline.outputs(inputs))
    }

    /// The derivative of the [outline](Self::outline) by a constant or, with none, by the height.
    pub fn gradient(&self, place: Place, constant: Option<usize>) -> Vec<Sample> {
        let selected = constant.map_or(HEIGHT, |index| FIRST_CONSTANT + index as u32);
        self.evaluate(place, selected, |inputs| self.parts.gradient.outputs(inputs))
    }

    /// The derivative by a constant, times some factor that keeps it within the range of numbers.
    pub fn direction(&self, place: Place, constant: usize) -> Vec<Sample> {
        self.evaluate(place, FIRST_CONSTANT + constant as u32, |inputs| {
            self.parts.gradient.outputs_in_range(inputs).0
        })
    }

    /// The branch that each step, `if`, `floor` and the like takes, in the answer and in the equations.
    pub fn branches(&self, place: Place) -> Vec<f64> {
        self.evaluate(place, 0, |inputs| self.parts.switches.values(inputs))
    }

    /// The signs of the answer's divisors, radicands and the like. Where one changes, it may jump or end.
    pub fn hazards(&self, place: Place) -> Vec<f64> {
        let values = self.evaluate(place, 0, |inputs| self.parts.hazards.values(inputs));
        values.into_iter().map(f64::signum).collect()
    }
}

/// The nodes at whose zeros some formulas may have no value.
fn hazards(graph: &mut Graph, formulas: &[Id]) -> Vec<Id> {
    let mut found = Vec::new();
    for id in graph.using(formulas, uses::TIME) {
        let Node { op, fields: [a, b, c] } = graph.node(id);
        match op {
            Op::Divide => found.push(b),
            // A square or an absolute value may be a divisor, and does not itself change sign.
            Op::Select if graph.node(c).op == Op::Negate => found.push(b),
            Op::Multiply if a == b => found.push(a),
            Op::Power | Op::EvenPower | Op::OddPower | Op::Sqrt | Op::Cbrt | Op::Atan2 => found.push(a),
            Op::Ln | Op::Log10 | Op::Log2 => found.push(a),
            Op::Tan => found.push(graph.unary(Op::Cos, a)),
            _ => {}
        }
    }
    found.retain(|&id| graph.uses(id, uses::TIME));
    found
}

/// Why the model is not one into which a formula can be put, if it is not.
fn objection(model: &Model, is_implicit: bool) -> Option<String> {
    let events = &model.shape.events;
    let has_resets = events.iter().any(|event| event.resets() && !event.is_impulse());
    let has_impulses = events.iter().any(|event| event.is_impulse());
    Some(if has_resets || !model.modes().is_empty() || model.is_random() {
        "An answer cannot be checked against modes, random numbers or a when that sets something.".into()
    } else if model.unknowns().len() > MOST_UNKNOWNS {
        format!("An answer can be checked for at most {MOST_UNKNOWNS} unknowns.")
    } else if is_implicit && (has_impulses || model.has_delays()) {
        "With an impulse or a delay, solve the answer for its unknown.".into()
    } else if model.has_delays() && !model.has_start() {
        "An equation with a delay needs its initial values before an answer can be checked.".into()
    } else if is_implicit
        && model.unstarted().contains(&0)
        && model.unstarted().len() < model.unknowns().len()
    {
        format!("To meet a condition, an implicit answer needs the initial value of {}.", model.unknowns()[0])
    } else {
        return None;
    })
}

impl Parts {
    fn new(model: &Model) -> Result<Parts, Fault> {
        let (shape, slots) = (&model.shape, Slots::default());
        let builder = &mut *shape.builder.borrow_mut();
        builder.graph.set_parameters(&model.start.values);
        let Claim { curves, advanced, relation } = builder.claim(model.unknowns())?;
        let first = builder.statements.iter().find(|statement| statement.is_answer());
        let at = first.map_or(Span::default(), |statement| statement.span);
        if let Some(objection) = objection(model, relation.is_some()) {
            return Err(fault(at, objection));
        }
        let constants =
            builder.scope.constants.iter().map(|&name| builder.scope.spelling(name).into()).collect();
        let graph = &mut builder.graph;
        let substitution = Substitution::new(model, graph, &shape.rates, &curves, &advanced);
        let mut nodes = graph.search(&[&substitution.roots[..], relation.as_slice()].concat(), &|_, _| true);
        if nodes.len() > MOST_OPERATIONS {
            return Err(fault(
                at,
                format!(
                    "Checking this answer takes more than the limit of {MOST_OPERATIONS} operations at each point."
                ),
            ));
        }
        let numbers = nodes.iter().map(|&id| graph.value(id)).filter(|value| value.is_normal()).collect();
        nodes.retain(|&id| graph.node(id).op.is_switch());
        let other: Vec<_> = shape.rates.iter().map(|&rate| with_other_roots(graph, rate)).collect();
        let outline = [&[relation.unwrap_or(curves[0])], &curves[1..]].concat();
        let gradient = graph.directional_derivatives(&outline);
        let hazards = if relation.is_some() { Vec::new() } else { hazards(graph, &curves) };
        Ok(Parts {
            constants,
            substitution,
            other_roots: (other != shape.rates)
                .then(|| Substitution::new(model, graph, &other, &curves, &advanced)),
            relation: relation.map(|relation| Program::new(graph, &[relation], &slots)),
            outline: Careful::new(graph, &outline, &slots),
            gradient: Careful::new(graph, &gradient, &slots),
            switches: Program::new(graph, &nodes, &slots),
            hazards: Program::new(graph, &hazards, &slots),
            numbers,
        })
    }
}
