//! A method of the student's own, judged by its properties and never by its text.

use super::{Grade, Verdict};
use lab::conditions::{exactly, missed};
use lab::{Html, html, number};
use ode::Theory;
use serde::{Deserialize, Serialize};

const DIGITS: usize = 5;
/// A node is held to ten figures, as an order condition is.
const NODE_SLACK: f64 = 1e-10;
/// The end of a real interval is found by a search, to less than this share.
const INTERVAL_SLACK: f64 = 1e-7;
/// Makes a block of bare lines. The semicolon leaves them their numbers.
const HEADER: &str = "method mine; ";

/// What a method must be. Whatever is `None` is left to the student.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Design {
    pub family: Option<Family>,
    pub is_implicit: Option<bool>,
    /// Stages, counted from 1, with their nodes.
    pub nodes: Vec<(usize, f64)>,
    /// The least order.
    pub order: u32,
    pub is_zero_stable: Option<bool>,
    pub is_a_stable: Option<bool>,
    /// The least length of the stable interval on the negative real axis.
    pub interval: Option<f64>,
    /// One right answer. Marking does not look at it.
    pub answer: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Family {
    RungeKutta { stages: usize },
    Multistep { steps: usize },
}

/// Takes a whole block, or only the lines inside one.
fn read(entry: &str) -> Result<&'static Theory, Html> {
    let first_words = || entry.split(['\n', ';']).filter_map(|line| line.split_whitespace().next());
    let has = |keyword: &str| first_words().any(|word| word.eq_ignore_ascii_case(keyword));
    if first_words().next().is_none() {
        return Err(html!("Type a method first."));
    } else if !entry.contains(['=', '＝', '|', '│', '┃']) {
        return Err(html!(
            "A formula needs an <code>=</code>, and each row of a tableau a bar, as in <code>1/2 | 1/2</code>."
        ));
    }
    let (header, end) = match has("method") {
        true => ("", ""),
        false => (HEADER, if has("end") { "" } else { "\nend" }),
    };
    let methods = lang::methods(&format!("{header}{entry}{end}"), &[]).map_err(|errors| {
        let explain = |error: &lang::Diagnostic| {
            let line = (error.span.start >= header.len()).then(|| html!("Line {}: ", error.line));
            html!("{}{}", line, error.message)
        };
        errors.first().map(explain).unwrap_or_default()
    })?;
    match &methods[..] {
        [method] => method.theory(),
        _ => None,
    }
    .ok_or_else(|| html!("Give one method: this text defines {}.", methods.len()))
}

/// The method's formulas and tableau as they are read, or why they cannot be. Shown as the student types.
pub(super) fn reading(entry: &str) -> Result<Html, Html> {
    let typeset = lang::Written { scheme: read(entry)?.scheme(), digits: DIGITS }.typeset();
    Ok(typeset.into_iter().flatten().map(Html::trusted).collect())
}

impl Design {
    pub(super) fn mark(&self, entry: &str) -> Verdict {
        let theory = match read(entry) {
            Ok(theory) => theory,
            Err(problem) => return Verdict::new(Grade::Unread, problem),
        };
        // The other properties of the wrong kind of method would only distract.
        let misses: Vec<Html> = match self.family_miss(theory).or_else(|| self.implicit_miss(theory)) {
            Some(miss) => vec![miss],
            None => [Self::node_miss, Self::order_miss, Self::stability_miss]
                .into_iter()
                .filter_map(|miss| miss(self, theory))
                .collect(),
        };
        match misses.is_empty() {
            true => Verdict::new(Grade::Right, findings(theory)),
            false => Verdict::new(Grade::Wrong, Html::join(misses, " ")),
        }
    }

    fn family_miss(&self, theory: &Theory) -> Option<Html> {
        let scheme = theory.scheme();
        let (found, wanted, noun) = match (self.family?, scheme.butcher()) {
            (Family::RungeKutta { stages }, Some(tableau)) => (tableau.c.len(), stages, "stage"),
            (Family::RungeKutta { .. }, None) => {
                return Some(html!(
                    "This is not a Runge–Kutta method, in which every stage and the new value are <code>y</code> plus multiples of this step’s slopes."
                ));
            }
            (Family::Multistep { steps }, _) if scheme.rho_and_sigma().is_some() => {
                (scheme.steps(), steps, "step")
            }
            (Family::Multistep { .. }, _) => {
                return Some(html!(
                    "This is not a linear multistep formula, which takes slopes only at mesh points, as <code>f[n]</code> does."
                ));
            }
        };
        (found != wanted).then(|| {
            html!("It has {}, where it should have {}.", number::counted(found as u64, noun), wanted)
        })
    }

    fn implicit_miss(&self, theory: &Theory) -> Option<Html> {
        match (self.is_implicit?, theory.scheme().is_implicit()) {
            (false, true) => Some(html!(
                "It is implicit, where it should be explicit: a slope is needed before it has been found."
            )),
            (true, false) => Some(html!("It is explicit, where it should be implicit.")),
            _ => None,
        }
    }

    fn node_miss(&self, theory: &Theory) -> Option<Html> {
        let nodes = theory.scheme().butcher()?.c;
        self.nodes.iter().find_map(|&(stage, wanted)| {
            let found = *nodes.get(stage.checked_sub(1)?)?;
            let gap = (found - wanted).abs();
            (gap > NODE_SLACK).then(|| {
                html!(
                    "Its node <var>c</var><sub>{}</sub> is {}, where it should be {}: off by {}.",
                    stage,
                    exactly(found, 12),
                    exactly(wanted, 12),
                    exactly(gap, 3)
                )
            })
        })
    }

    fn order_miss(&self, theory: &Theory) -> Option<Html> {
        let found = theory.order();
        (found.order < self.order).then(|| {
            let cause = found.failure.as_ref().map(|failure| html!(" {}", missed(failure)));
            html!("Its order is {}, not {}.{}", found.order.to_string(), self.order.to_string(), cause)
        })
    }

    /// Only the first, since each kind of stability needs the one before.
    fn stability_miss(&self, theory: &Theory) -> Option<Html> {
        let zero = || match (self.is_zero_stable?, theory.unstable_root()) {
            (true, Some(root)) if root.norm() > 1.0 + 1e-6 => Some(html!(
                "It is not zero-stable: <var>ρ</var> has a root of size {}, outside the unit circle.",
                number::rounded(root.norm(), 7)
            )),
            (true, Some(_)) => {
                Some(html!("It is not zero-stable: <var>ρ</var> has a repeated root on the unit circle."))
            }
            (false, None) => Some(html!("It is zero-stable, where it should break the root condition.")),
            _ => None,
        };
        let interval = || {
            let (wanted, found) = (self.interval?, -theory.real_limit()?);
            (found < wanted * (1.0 - INTERVAL_SLACK)).then(|| {
                let short = number::rounded(wanted - found, 3);
                html!("{} It should reach {}, so it is short by {}.", real_interval(theory), -wanted, short)
            })
        };
        let a_stable = || match (self.is_a_stable?, theory.is_a_stable()) {
            (true, false) if theory.real_limit().is_none() => Some(html!(
                "It is not A-stable: its region holds the negative real axis, but not the whole left half-plane."
            )),
            (true, false) => Some(html!("It is not A-stable. {}", real_interval(theory))),
            (false, true) => Some(html!("It is A-stable, where it should not be.")),
            _ => None,
        };
        zero().or_else(interval).or_else(a_stable)
    }
}

/// What a right answer turned out to be.
fn findings(theory: &Theory) -> Html {
    let order = theory.order();
    let stability = match () {
        _ if !theory.is_zero_stable() => html!("It is not zero-stable, so it does not converge."),
        _ if theory.is_a_stable() => html!("It is A-stable."),
        _ => real_interval(theory),
    };
    let least = order.failure.is_none().then_some("at least ");
    html!("Its order is {}{}. {}", least, order.order.to_string(), stability)
}

fn real_interval(theory: &Theory) -> Html {
    match theory.real_limit() {
        None => html!("It is stable on the whole negative real axis."),
        Some(0.0) => html!("It has no real interval of stability."),
        Some(limit) => html!("Its real interval of stability ends at {}.", number::rounded(limit, DIGITS)),
    }
}
