//! Formulas, judged by their values or by substituting them into the equation.

use super::{Grade, Verdict};
use crate::{Html, number, style};
use lang::{Formula, Model};
use serde::{Deserialize, Serialize};

const SAMPLES: u32 = 24;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Formulas {
    /// What stands before each field, such as "y =".
    pub names: Vec<Html>,
    /// Right answers. A substitution does not look at them.
    pub answers: Vec<String>,
    /// Wrong formulas for the first field that have a name.
    pub slips: Vec<(String, Html)>,
    /// The relative difference that is let pass, for rounded coefficients.
    pub within: f64,
    pub judge: Judge,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Judge {
    /// By value, with each variable sampled in its range.
    Value(Vec<(String, [f64; 2])>),
    /// By substitution into this model, with one formula for each of its unknowns.
    Substitution(String),
}

/// The names that an answer may use, and the points at which it is tried.
struct Scope {
    model: Model,
    points: Vec<(f64, Vec<f64>)>,
}

/// Spread evenly but never at a round number, where a wrong formula might agree by chance.
fn share(sample: u32, variable: usize) -> f64 {
    let stride = f64::sqrt([2.0, 3.0, 5.0, 7.0, 11.0, 13.0, 17.0, 19.0][variable % 8]);
    (f64::from(sample + 1) * stride).fract()
}

impl Formulas {
    fn scope(&self) -> Option<Scope> {
        let within = |[low, high]: [f64; 2], share: f64| low + share * (high - low);
        match &self.judge {
            Judge::Value(variables) => {
                let text: String =
                    variables.iter().map(|(name, _)| format!("{name}' = 0; {name}(0) = 0\n")).collect();
                let state = |sample| {
                    variables
                        .iter()
                        .enumerate()
                        .map(|(index, (_, range))| within(*range, share(sample, index)))
                        .collect()
                };
                Some(Scope {
                    model: lang::compile(&(text + "clock in 0..1")).ok()?,
                    points: (0..SAMPLES).map(|sample| (0.0, state(sample))).collect(),
                })
            }
            Judge::Substitution(text) => {
                let model = lang::compile(text).ok()?;
                // An answer that leans on an unknown then has no value.
                let unknown = vec![f64::NAN; model.unknowns().len()];
                let points = (0..SAMPLES)
                    .map(|sample| (within(model.span().into(), share(sample, 0)), unknown.clone()));
                Some(Scope { points: points.collect(), model })
            }
        }
    }

    /// How an entry is read, or why it cannot be. Shown as the student types.
    pub fn reading(&self, entry: &str) -> Result<Html, Html> {
        let scope = self.scope().ok_or_else(Html::default)?;
        self.read(&scope, entry).map(|formula| Html::trusted(formula.mathml()))
    }

    fn read(&self, scope: &Scope, entry: &str) -> Result<Formula, Html> {
        // "y = …" is as good as the bare formula.
        let is_name =
            |left: &str| left.trim().chars().all(|sign| sign.is_alphanumeric() || "()_'′".contains(sign));
        let text = entry.split_once('=').filter(|(left, _)| is_name(left)).map_or(entry, |(_, right)| right);
        if text.trim().is_empty() {
            return Err(html!("Type a formula first, such as <code>3 + 2e^(-t)</code>."));
        }
        let formula = scope.model.formula(text).map_err(|errors| {
            let Some(error) = errors.first() else { return Html::default() };
            let allowed = match &self.judge {
                Judge::Value(variables) => {
                    Html::join(variables.iter().map(|(name, _)| style::symbol(name)), ", ")
                }
                Judge::Substitution(_) => style::symbol(scope.model.independent()),
            };
            html!("{} Write the answer in terms of {}.", error.message, allowed)
        })?;
        let leans = |(t, state): &(f64, Vec<f64>)| {
            formula.value(*t, state).is_nan() && !formula.value(*t, scope.model.initial_state()).is_nan()
        };
        if matches!(self.judge, Judge::Substitution(_)) && scope.points.iter().any(leans) {
            return Err(html!(
                "Give the solution in terms of {} alone.",
                style::symbol(scope.model.independent())
            ));
        }
        Ok(formula)
    }

    fn agree(&self, a: f64, b: f64, scale: f64) -> bool {
        a.is_finite() && (a - b).abs() <= self.within * scale.max(b.abs())
    }

    /// The first point at which two formulas differ.
    fn difference<'a>(
        &self,
        scope: &'a Scope,
        given: &Formula,
        wanted: &Formula,
    ) -> Option<&'a (f64, Vec<f64>)> {
        let sizes = scope
            .points
            .iter()
            .map(|(t, state)| wanted.value(*t, state).abs())
            .filter(|size| size.is_finite());
        let scale = (1e-3 * sizes.fold(0.0, f64::max)).max(1e-9);
        scope
            .points
            .iter()
            .find(|(t, state)| !self.agree(given.value(*t, state), wanted.value(*t, state), scale))
    }

    pub(super) fn mark(&self, entries: &[String]) -> Verdict {
        let Some(scope) = self.scope() else {
            return Verdict::new(Grade::Unread, html!("This question cannot be marked."));
        };
        let formulas =
            match entries.iter().map(|entry| self.read(&scope, entry)).collect::<Result<Vec<_>, _>>() {
                Ok(formulas) => formulas,
                Err(problem) => return Verdict::new(Grade::Unread, problem),
            };
        let fault = match &self.judge {
            Judge::Value(variables) => self.compare(&scope, variables, &formulas),
            Judge::Substitution(_) => self.substitute(&scope, &formulas),
        };
        let Some(fault) = fault else { return Verdict::new(Grade::Right, Html::default()) };
        let is_given = |slip: &str| {
            self.read(&scope, slip).is_ok_and(|slip| self.difference(&scope, &formulas[0], &slip).is_none())
        };
        Verdict::new(
            Grade::Wrong,
            self.slips.iter().find(|(slip, _)| is_given(slip)).map_or(fault, |(_, says)| says.clone()),
        )
    }

    fn compare(&self, scope: &Scope, variables: &[(String, [f64; 2])], formulas: &[Formula]) -> Option<Html> {
        formulas.iter().zip(&self.answers).zip(&self.names).find_map(|((given, answer), name)| {
            let Ok(wanted) = self.read(scope, answer) else {
                return Some(html!("This question cannot be marked."));
            };
            let (t, state) = self.difference(scope, given, &wanted)?;
            let point = variables
                .iter()
                .zip(state)
                .map(|((name, _), value)| html!("{} = {}", style::symbol(name), value));
            let which = (formulas.len() > 1).then(|| html!(" {}", name));
            let values = [given, &wanted].map(|formula| number::rounded(formula.value(*t, state), 5));
            Some(html!(
                "At {} your formula gives{} {}, where it should give {}.",
                Html::join(point, ", "),
                which,
                values[0],
                values[1]
            ))
        })
    }

    fn substitute(&self, scope: &Scope, formulas: &[Formula]) -> Option<Html> {
        let model = &scope.model;
        let mut bases: Vec<&str> = model.unknowns().iter().map(|name| name.trim_end_matches('\'')).collect();
        bases.dedup();
        let state = model.unknowns().iter().map(|name| {
            let base = formulas.get(bases.iter().position(|base| *base == name.trim_end_matches('\''))?)?;
            Some(name.matches('\'').fold(base.clone(), |formula, _| formula.derivative()))
        });
        let Some(state) = state.collect::<Option<Vec<Formula>>>() else {
            return Some(html!("This question cannot be marked."));
        };
        let rates: Vec<Formula> = state.iter().map(Formula::derivative).collect();
        let values = |formulas: &[Formula], t: f64| {
            formulas.iter().map(|formula| formula.value(t, model.initial_state())).collect::<Vec<_>>()
        };
        let time = style::symbol(model.independent());
        for &(t, _) in &scope.points {
            let (here, mut slopes) = (values(&state, t), vec![0.0; state.len()]);
            model.slope(t, &here, &mut slopes);
            let scale = here.iter().fold(1e-9, |largest: f64, value| largest.max(value.abs()));
            for ((name, rate), slope) in model.unknowns().iter().zip(values(&rates, t)).zip(slopes) {
                if !slope.is_finite() {
                    return Some(html!(
                        "At {} = {} your formula, or the equation with it put in, has no value.",
                        time,
                        t
                    ));
                } else if !self.agree(rate, slope, scale) {
                    let name = style::symbol(&format!("{name}'"));
                    return Some(html!(
                        "It does not satisfy the equation. At {} = {} it has {} = {}, while the equation asks for {}.",
                        time,
                        t,
                        name,
                        rate,
                        slope
                    ));
                }
            }
        }
        let (start, names) = (model.initial_time(), model.unknowns().iter());
        let mut starts = names.zip(values(&state, start)).zip(model.initial_state());
        let ((name, value), wanted) =
            starts.find(|((_, value), wanted)| !self.agree(*value, **wanted, 1.0))?;
        Some(html!(
            "It satisfies the equation, but not the initial value: it has {}({}) = {} instead of {}.",
            style::symbol(name),
            start,
            value,
            wanted
        ))
    }
}
