//! Expressions evaluated along a model's solutions.

use numeric::SortedMap;
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use crate::diagnostic::{Diagnostic, Span};
use crate::graph::{Id, NAN, Program, Slots};
use crate::model::Model;
use crate::print;

/// More than any scene asks for.
const FORMULAS_KEPT: usize = 2000;

/// The formulas that have been read, by their text, so that a slider reads none again. They lack their model,
/// which would hold itself for ever.
pub(crate) type Formulas = RefCell<SortedMap<String, (Id, Rc<Program>, Rc<str>)>>;

/// An expression in the names of a model. Cloning is cheap.
#[derive(Clone)]
pub struct Formula {
    model: Model,
    /// Before it is closed, so that it can be differentiated.
    node: Id,
    pub(crate) program: Rc<Program>,
    /// The markup inside its `<math>` element.
    markup: Rc<str>,
}

impl Formula {
    pub(crate) fn parse(model: &Model, text: &str) -> Result<Formula, Vec<Diagnostic>> {
        let shape = &model.shape;
        if let Some((node, program, markup)) = shape.formulas.borrow().get(text).cloned() {
            return Ok(Formula { model: model.clone(), node, program, markup });
        }
        let (expr, node) = shape.builder.borrow_mut().formula(text, &model.start.values)?;
        let is_lasting = !shape.builder.borrow().has_read_values();
        let markup = print::markup(&expr, &shape.builder.borrow().scope);
        let formula = Formula::new(model, node, markup);
        let mut kept = shape.formulas.borrow_mut();
        if is_lasting && kept.len() < FORMULAS_KEPT {
            kept.insert(text.into(), (node, formula.program.clone(), formula.markup.clone()));
        }
        Ok(formula)
    }

    pub(crate) fn exact(model: &Model, unknown: usize, node: Id) -> Formula {
        let span = model.shape.exact[unknown].map_or(Span::default(), |curve| curve.span);
        let markup = print::exact_markup(&model.shape.builder.borrow(), span, &model.unknowns()[unknown]);
        Formula::new(model, node, markup)
    }

    pub(crate) fn new(model: &Model, node: Id, markup: String) -> Formula {
        let builder = &mut *model.shape.builder.borrow_mut();
        let closed = builder.close(node, Span::default()).unwrap_or(NAN);
        let program = Rc::new(Program::new(&mut builder.graph, &[closed], &Slots::default()));
        Formula { model: model.clone(), node, program, markup: markup.into() }
    }

    /// The value at a point, in the starting mode and with every lag taken as 0.
    pub fn value(&self, t: f64, state: &[f64]) -> f64 {
        self.program.value(&self.model.inputs(t, state))
    }

    /// A whole, escaped `<math>` element.
    pub fn mathml(&self) -> String {
        print::math(&self.markup)
    }

    /// The derivative along solutions or, for a difference equation, the value a step later.
    /// It is NaN everywhere if it would pass the limit on operations.
    pub fn derivative(&self) -> Formula {
        let node = {
            let builder = &mut *self.model.shape.builder.borrow_mut();
            builder.begin_afresh();
            builder.advance(self.node, Span::default()).unwrap_or(NAN)
        };
        Formula::new(&self.model, node, print::primed_markup(&self.markup))
    }

    /// Whether its program can read this model's parameters.
    pub(crate) fn suits(&self, model: &Model) -> bool {
        Rc::ptr_eq(&self.model.shape, &model.shape)
            || self.model.text() == model.text()
                && self.model.unknowns() == model.unknowns()
                && self.model.parameters().len() == model.parameters().len()
    }
}

impl fmt::Debug for Formula {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Formula({})", self.markup)
    }
}
