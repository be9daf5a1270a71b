//! A model's rates as functions of one parameter as well as of the state.

use numeric::SortedMap;
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::build::Settable;
use crate::graph::{Id, Inputs, ONE, Program};
use crate::model::Model;
use crate::start::setting_key;

/// The programs that are kept with a text, by the parameter and those that follow it.
pub(crate) type Variations = RefCell<SortedMap<Vec<usize>, Rc<Variation>>>;

pub(crate) struct Variation {
    by_parameter: Program,
    /// Each parameter whose value is made from the varied one, in the order in which they are worked out.
    followers: Vec<(usize, Program)>,
}

/// Why a name cannot be varied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unvaried {
    NoSuchParameter,
    /// It sizes a family, or feeds a table.
    Structural,
}

/// The field of a model at any value of one parameter, at the initial time. No evaluation allocates.
pub struct Varying {
    model: Model,
    index: usize,
    variation: Rc<Variation>,
    values: RefCell<Vec<f64>>,
}

impl Varying {
    pub fn new(model: &Model, name: &str) -> Result<Varying, Unvaried> {
        let shape = &model.shape;
        let place = |name: &str| match shape.settable.get(&setting_key(name)) {
            Some(Settable::Parameter(index)) => Some(*index),
            _ => None,
        };
        let index = place(name).ok_or(Unvaried::NoSuchParameter)?;
        let builder = &mut *shape.builder.borrow_mut();
        let (mut moved, mut formulas) = (vec![index], Vec::<(usize, Id)>::new());
        for &(follower, formula) in &shape.made {
            let is_set = model.start.set.iter().any(|set| place(&set.0) == Some(follower));
            if !is_set && builder.parameters_in(&[formula]).iter().any(|source| moved.contains(source)) {
                moved.push(follower);
                formulas.push((follower, formula));
            }
        }
        if moved.iter().any(|index| shape.structural.contains(index)) {
            return Err(Unvaried::Structural);
        }
        let make = || {
            let (graph, mut rates) = (&mut builder.graph, HashMap::from([(index, ONE)]));
            let mut followers = Vec::new();
            for (follower, formula) in formulas {
                rates.insert(follower, graph.parameter_derivatives(&[formula], &rates)[0]);
                followers.push((follower, Program::new(graph, &[formula], &shape.slots)));
            }
            let derivatives = graph.parameter_derivatives(&shape.rates, &rates);
            Rc::new(Variation {
                by_parameter: Program::new(graph, &derivatives, &shape.slots).hot(),
                followers,
            })
        };
        let variation = shape.variations.borrow_mut().get_or_insert_with(moved, make).clone();
        Ok(Varying { model: model.clone(), index, variation, values: model.start.values.clone().into() })
    }

    /// As the model was given.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Its place among [`Model::parameters`].
    pub fn index(&self) -> usize {
        self.index
    }

    /// As [`Model::slope`], at a value of the parameter.
    pub fn slope(&self, value: f64, state: &[f64], out: &mut [f64]) {
        self.at(value, state, |inputs| self.model.shape.programs.slope.evaluate(inputs, out));
    }

    /// As [`Model::jacobian`].
    pub fn jacobian(&self, value: f64, state: &[f64], out: &mut [f64]) {
        self.at(value, state, |inputs| self.model.shape.jacobian(inputs, out));
    }

    /// The exact derivative of the slope by the parameter.
    pub fn by_parameter(&self, value: f64, state: &[f64], out: &mut [f64]) {
        self.at(value, state, |inputs| self.variation.by_parameter.evaluate(inputs, out));
    }

    /// All the model's parameters, when this one has a value.
    pub fn parameters(&self, value: f64) -> Vec<f64> {
        self.at(value, &[], |inputs| inputs.parameters.to_vec())
    }

    /// The value of a formula of the model.
    pub fn formula(&self, formula: &crate::Formula, value: f64, state: &[f64]) -> f64 {
        self.at(value, state, |inputs| formula.program.value(inputs))
    }

    fn at<T>(&self, value: f64, state: &[f64], work: impl FnOnce(&Inputs) -> T) -> T {
        let (values, start) = (&mut *self.values.borrow_mut(), &self.model.start);
        if values[self.index] != value {
            values[self.index] = value;
            for (follower, formula) in &self.variation.followers {
                values[*follower] = formula.value(&Inputs::new(start.t, &[], values, start.mode));
            }
        }
        work(&Inputs::new(start.t, state, values, start.mode))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::compile_open;

    /// The slope, the Jacobian and the derivative by `a`, at a = 3 and x = 2.
    fn at_three(model: &Model) -> [f64; 3] {
        let varying = Varying::new(model, "a").unwrap();
        [Varying::slope, Varying::jacobian, Varying::by_parameter].map(|part| {
            let mut out = [0.0];
            part(&varying, 3.0, &[2.0], &mut out);
            out[0]
        })
    }

    #[test]
    fn what_is_made_from_a_parameter_follows_it_unless_it_has_been_set() {
        let model = compile_open("a = 1 in 0..4; b = a^2 in 0..20; c = 2b; x' = c x^2 + a", &[]).unwrap();
        assert_eq!(at_three(&model), [75.0, 72.0, 49.0]);
        assert_eq!(at_three(&model.with(&[("b".into(), 5.0)]).unwrap()), [43.0, 40.0, 1.0]);
    }

    #[test]
    fn the_size_of_a_family_cannot_be_varied() {
        let model = compile_open("N = 3; for i in 1..N: u[i]' = -u[i]", &[]).unwrap();
        assert_eq!(Varying::new(&model, "N").err(), Some(Unvaried::Structural));
        assert_eq!(Varying::new(&model, "u").err(), Some(Unvaried::NoSuchParameter));
    }

    #[test]
    fn higher_derivatives_are_exact() {
        let model = compile_open("x' = x^2 y; y' = y^4", &[]).unwrap();
        let (at, u, v, w, mut out) = ([2.0, 3.0], [1.0, 2.0], [3.0, 5.0], [7.0, 1.0], [0.0; 2]);
        model.second_derivative(0.0, &at, [&u, &v], &mut out);
        assert_eq!(out, [6.0 * 3.0 + 4.0 * 11.0, 108.0 * 10.0]);
        model.third_derivative(0.0, &at, [&u, &v, &w], &mut out);
        assert_eq!(out, [2.0 * (3.0 + 35.0 + 42.0), 72.0 * 10.0]);
    }
}
