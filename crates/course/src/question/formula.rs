//! Formulas, judged by their values or by substituting them into the equation.

use super::entry::{refuse_condition, sides, unequal_sides, unmarkable};
use super::scope::{Judge, Scope, agree};
use super::{Grade, Names, Verdict, implicit, substitution};
use lab::{Html, html, number, style};
use numeric::Sort;
use serde::{Deserialize, Serialize};

/// A formula within this many tolerances is called close.
const CLOSE: f64 = 100.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Formulas {
    /// What stands before each field, such as "y =".
    pub labels: Vec<Html>,
    /// What may be typed left of "=" in each field.
    pub names: Vec<Names>,
    /// Right answers. A substitution does not look at them.
    pub answers: Vec<String>,
    /// Wrong formulas for the first field that have a name.
    pub slips: Vec<(String, Html)>,
    /// The relative difference that is let pass, for rounded coefficients.
    pub within: f64,
    pub judge: Judge,
}

/// An entry as it is understood.
struct Reading {
    shown: Html,
    /// At the points of the scope.
    values: Vec<f64>,
    /// As it was typed, without its name. `None` for an equation that had to be solved.
    formula: Option<String>,
}

/// The first point at which two formulas differ. Near a zero, the median size sets the tolerance.
fn difference(given: &[f64], wanted: &[f64], within: f64) -> Option<usize> {
    let mut sizes: Vec<f64> =
        wanted.iter().map(|value| value.abs()).filter(|size| size.is_finite()).collect();
    sizes.order_by(f64::total_cmp);
    let scale = sizes.get(sizes.len() / 2).map_or(0.0, |median| median.max(1e-9));
    given.iter().zip(wanted).position(|(given, wanted)| !agree(*given, *wanted, scale, within))
}

impl Formulas {
    /// How an entry is read, or why it cannot be. Shown as the student types.
    pub fn reading(&self, field: usize, entry: &str) -> Result<Html, Html> {
        let scope = Scope::new(&self.judge).ok_or_else(unmarkable)?;
        match self.judge.takes_statements() {
            true => substitution::reading(&scope, field, &self.statement(&scope, field, entry)?),
            false => self.read(&scope, field, entry).map(|reading| reading.shown),
        }
    }

    pub(super) fn accuracy(&self) -> Html {
        // Two figures more than the tolerance, since the errors of several numbers add up.
        let figures = (-libm::log10(self.within)).round().clamp(0.0, 14.0) as usize + 2;
        let constants = matches!(self.judge, Judge::General(_))
            .then_some("Call each arbitrary constant by any letter, such as C, A or c1. ");
        html!(
            "{}Its values must be right to {}%, so keep numbers exact or give them to {} figures.",
            constants,
            100.0 * self.within,
            figures
        )
    }

    fn read(&self, scope: &Scope, field: usize, entry: &str) -> Result<Reading, Html> {
        let (names, sides) = (&self.names[field], sides(entry));
        let variables: Vec<&str> = scope.variables.iter().map(String::as_str).collect();
        let is_name = |side: &&String| sides.len() > 1 && names.contains_function(side, &variables);
        let others: Vec<&String> = sides.iter().filter(|side| !is_name(side)).collect();
        let explicit = match sides.len() > 1 && others.len() == sides.len() {
            true => Err(self.asks_for(field)),
            false => self.read_chain(scope, &others),
        };
        explicit.or_else(|problem| {
            let (Judge::Value(_), Some(name), [left, right]) = (&self.judge, names.usual(), &sides[..])
            else {
                return Err(problem);
            };
            let (shown, values) = implicit::solve(scope, name, [left, right]).ok_or(problem)?;
            Ok(Reading { shown, values, formula: None })
        })
    }

    /// The last of some formulas that are said to be equal.
    fn read_chain(&self, scope: &Scope, chain: &[&String]) -> Result<Reading, Html> {
        let text = chain.last().map_or("", |last| last.as_str());
        let formula = scope.read(text)?;
        let values = scope.values(&formula);
        for earlier in chain.iter().rev().skip(1) {
            if difference(&scope.values(&scope.read(earlier)?), &values, self.within).is_some() {
                return Err(unequal_sides());
            }
        }
        Ok(Reading { shown: Html::trusted(formula.mathml()), values, formula: Some(text.into()) })
    }

    /// An entry as the language reads it: a formula for the field's unknown, or a relation.
    fn statement(&self, scope: &Scope, field: usize, entry: &str) -> Result<String, Html> {
        refuse_condition(&entry.replace('±', "+"))?;
        let is_name = |side: &str| self.names[field].contains_function(side, &[scope.model.independent()]);
        match &sides(entry)[..] {
            [.., last] if last.is_empty() => {
                Err(html!("Type a formula first, such as <code>3 + C e^(-t)</code>."))
            }
            [formula] => Ok(substitution::statement(scope, field, formula)),
            [name, formula] if is_name(name) => Ok(substitution::statement(scope, field, formula)),
            [left, right] if self.labels.len() == 1 => Ok(format!("{left} = {right}")),
            _ => Err(self.asks_for(field)),
        }
    }

    fn asks_for(&self, field: usize) -> Html {
        html!("The box asks for {} …, so type what comes after that.", self.labels[field])
    }

    pub(super) fn mark(&self, entries: &[String]) -> Verdict {
        let Some(scope) = Scope::new(&self.judge) else { return Verdict::new(Grade::Unread, unmarkable()) };
        if self.judge.takes_statements() {
            let statements =
                entries.iter().enumerate().map(|(field, entry)| self.statement(&scope, field, entry));
            let marked = statements
                .collect::<Result<Vec<_>, _>>()
                .and_then(|all| substitution::mark(&scope, &all, self.within));
            return marked.unwrap_or_else(|problem| Verdict::new(Grade::Unread, problem));
        }
        let readings = entries.iter().enumerate().map(|(field, entry)| self.read(&scope, field, entry));
        let readings = match readings.collect::<Result<Vec<_>, _>>() {
            Ok(readings) => readings,
            Err(problem) => return Verdict::new(Grade::Unread, problem),
        };
        let fault = match &self.judge {
            Judge::Value(_) => {
                (0..readings.len()).find_map(|field| self.compare(&scope, field, &readings[field]))
            }
            Judge::Substitution(_) | Judge::General(_) | Judge::Implicit(_) => {
                let formulas = readings.iter().filter_map(|reading| reading.formula.as_ref()).enumerate();
                let statements: Vec<_> =
                    formulas.map(|(field, text)| substitution::statement(&scope, field, text)).collect();
                match substitution::mark(&scope, &statements, self.within) {
                    Ok(verdict) => (verdict.grade != Grade::Right).then_some(verdict.says),
                    Err(problem) => return Verdict::new(Grade::Unread, problem),
                }
            }
        };
        let Some(fault) = fault else { return Verdict::new(Grade::Right, Html::default()) };
        let is_given = |slip: &str| {
            self.read(&scope, 0, slip)
                .is_ok_and(|slip| difference(&readings[0].values, &slip.values, self.within).is_none())
        };
        let slip = self.slips.iter().find(|(slip, _)| is_given(slip));
        Verdict::new(Grade::Wrong, slip.map_or(fault, |(_, says)| says.clone()))
    }

    fn compare(&self, scope: &Scope, field: usize, given: &Reading) -> Option<Html> {
        let Ok(wanted) = self.read(scope, field, &self.answers[field]) else { return Some(unmarkable()) };
        let at = difference(&given.values, &wanted.values, self.within)?;
        let point = scope.variables.iter().zip(&scope.points[at].1);
        let point = Html::join(point.map(|(name, value)| html!("{} = {}", style::symbol(name), value)), ", ");
        let which =
            (self.labels.len() > 1 || given.formula.is_none()).then(|| html!(" {}", self.labels[field]));
        let is_close = difference(&given.values, &wanted.values, CLOSE * self.within).is_none();
        Some(html!(
            "At {} your answer gives{} {}, where it should give {}.{}",
            point,
            which,
            number::rounded(given.values[at], 5),
            number::rounded(wanted.values[at], 5),
            is_close.then_some(" It is close everywhere: if you rounded a number, keep more digits.")
        ))
    }
}
