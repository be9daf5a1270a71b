//! A scheme written out in the language, as a book would give it.

use numeric::rounding::{common_denominator, ratio, round_to};
use ode::{Butcher, Combination, Scheme};

use crate::print::number;

/// With more stages than this, a tableau is easier to read than formulas.
const MOST_STAGES_IN_FORMULAS: usize = 4;
/// So many figures read back as the same number.
const ALL_DIGITS: usize = 17;

pub(super) fn block<'a>(name: &str, lines: impl Iterator<Item = &'a str>) -> String {
    format!("method {name}\n{}end", lines.map(|line| format!("  {line}\n")).collect::<String>())
}

pub struct Written<'a> {
    pub scheme: &'a Scheme,
    /// For coefficients that are not simple fractions.
    pub digits: usize,
}

impl<'a> Written<'a> {
    /// To be read back.
    pub fn exactly(scheme: &'a Scheme) -> Self {
        Written { scheme, digits: ALL_DIGITS }
    }

    /// A whole block, in the form that suits it.
    pub fn text(&self, name: &str) -> String {
        let lines = self.formulas().filter(|_| self.scheme.companion().is_none()).or_else(|| self.tableau());
        block(name, lines.iter().flatten().map(String::as_str))
    }

    /// The formulas and the tableau as `<math>` elements, as far as it has them.
    pub fn typeset(&self) -> [Option<String>; 2] {
        [self.formulas(), self.tableau()]
            .map(|lines| crate::print::block_mathml(&block("shown", lines?.iter().map(String::as_str))))
    }

    /// A fraction, unless a decimal is shorter.
    pub fn coefficient(&self, value: f64) -> String {
        let decimal = number(round_to(value, self.digits));
        match ratio(value) {
            Some((above, 1)) => above.to_string(),
            Some((above, below))
                if below <= 100
                    || format!("{}{below}", above.abs()).len()
                        < decimal.len().max(number(value).len().min(12)) =>
            {
                format!("{above}/{below}")
            }
            _ => decimal,
        }
    }

    /// A line for each stage and one for the new value, unless a tableau would be clearer.
    pub fn formulas(&self) -> Option<Vec<String>> {
        let (scheme, result) = (self.scheme, self.scheme.result());
        if scheme.rho_and_sigma().is_some() {
            return Some(vec![format!("y[n+1] = {}", self.state(result, &|_| "f[n+1]".into()))]);
        }
        let mut lines: Vec<String>;
        let new = match scheme.butcher() {
            Some(tableau) if tableau.c.len() > MOST_STAGES_IN_FORMULAS => return None,
            Some(Butcher { c, a, b, .. }) => {
                let state =
                    |row: &[f64]| format!("y{}", self.increment(row.iter().copied().zip((0..).map(stage))));
                lines = (0..c.len()).map(|i| self.slope(i, c[i], &state(&a[i]))).collect();
                state(&b)
            }
            None => {
                let stages = scheme.stages().iter().enumerate();
                lines =
                    stages.map(|(i, (node, row))| self.slope(i, *node, &self.state(row, &stage))).collect();
                self.state(result, &stage)
            }
        };
        lines.push(format!("y[n+1] = {new}"));
        Some(lines)
    }

    /// Its rows, with the columns lined up.
    fn tableau(&self) -> Option<Vec<String>> {
        let Butcher { c, a, b, companion } = self.scheme.butcher()?;
        let length = |row: usize| if self.scheme.is_implicit() { c.len() } else { row };
        let cells = |node: Option<f64>, row: &[f64]| -> Vec<String> {
            let node = node.map(|node| self.coefficient(node)).unwrap_or_default();
            [node].into_iter().chain(row.iter().map(|&entry| self.coefficient(entry))).collect()
        };
        let stages = (0..c.len()).map(|row| cells(Some(c[row]), &a[row][..length(row)]));
        let rows: Vec<Vec<String>> =
            stages.chain([&b].into_iter().chain(&companion).map(|row| cells(None, row))).collect();
        let width =
            |column: usize| rows.iter().filter_map(|row| row.get(column)).map(String::len).max().unwrap_or(0);
        let line = |row: &Vec<String>| {
            let cell = |(column, cell): (usize, &String)| {
                format!("{cell:0$}{1}", width(column), if column == 0 { " | " } else { "  " })
            };
            row.iter().enumerate().map(cell).collect::<String>().trim_end().to_owned()
        };
        Some(rows.iter().map(line).collect())
    }

    fn slope(&self, index: usize, node: f64, state: &str) -> String {
        format!("{} = f(t{}, {state})", stage(index), self.increment([(node, String::new())].into_iter()))
    }

    fn state(&self, row: &Combination, stage: &dyn Fn(usize) -> String) -> String {
        let at = |letter: char| {
            (0..).map(
                move |back| if back == 0 { format!("{letter}[n]") } else { format!("{letter}[n-{back}]") },
            )
        };
        let stages = row.stages.iter().copied().zip((0..).map(stage));
        let increment = self.increment(stages.chain(row.slopes.iter().copied().zip(at('f'))));
        match self.cleared(row.values.iter().copied().zip(at('y'))) {
            (terms, over) if terms.len() > 1 && !over.is_empty() => {
                format!("({}){over}{increment}", sum(&terms))
            }
            (terms, over) => format!("{}{over}{increment}", sum(&terms)),
        }
    }

    /// ` + h (k1 + 3k2)/4`, or ` + 2h k1/3`.
    fn increment(&self, slopes: impl Iterator<Item = (f64, String)>) -> String {
        let (terms, over) = self.cleared(slopes);
        match &terms[..] {
            [] => String::new(),
            [(weight, name)] => format!(
                " {} {}{over}",
                if *weight < 0.0 { '-' } else { '+' },
                term(weight.abs(), format!("h {name}").trim_end())
            ),
            _ => format!(" + h ({}){over}", sum(&terms)),
        }
    }

    /// The terms that are not 0, with whole weights if they have a common denominator, and `/6` for that.
    fn cleared(&self, terms: impl Iterator<Item = (f64, String)>) -> (Vec<(f64, String)>, String) {
        let (weights, names): (Vec<f64>, Vec<String>) = terms.filter(|term| term.0 != 0.0).unzip();
        let denominator = common_denominator(&weights, 1000);
        let weight =
            |weight: f64| denominator.map_or(round_to(weight, self.digits), |below| (weight * below).round());
        let over = denominator.filter(|&below| below != 1.0).map(|below| format!("/{below}"));
        (weights.into_iter().map(weight).zip(names).collect(), over.unwrap_or_default())
    }
}

fn stage(index: usize) -> String {
    format!("k{}", index + 1)
}

fn term(size: f64, name: &str) -> String {
    match size {
        1.0 => name.into(),
        _ => format!("{}{}{name}", number(size), if size.fract() == 0.0 { "" } else { " " }),
    }
}

fn sum(terms: &[(f64, String)]) -> String {
    let signed = |(place, (weight, name)): (usize, &(f64, String))| {
        format!(
            "{}{}",
            [["", "-"], [" + ", " - "]][place.min(1)][usize::from(*weight < 0.0)],
            term(weight.abs(), name)
        )
    };
    if terms.is_empty() { "0".into() } else { terms.iter().enumerate().map(signed).collect() }
}
