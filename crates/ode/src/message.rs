//! Outcomes and warnings in a student's words.

use std::fmt;

use numeric::rounding::{ratio, round_to, shortest};

use crate::{
    Concern, Condition, Derivative, Ending, Factor, Failure, Instability, Limit, MAX_IMPLICIT_UNKNOWNS,
    Outcome, Warning,
};

/// What messages call the parts of a system. The defaults suit a system that has no text.
pub trait Names {
    /// The independent variable.
    fn time(&self) -> String {
        "t".into()
    }
    /// An unknown.
    fn unknown(&self, index: usize) -> String {
        format!("y[{index}]")
    }
    /// A guard, as a noun phrase such as "the event on line 4".
    fn guard(&self, index: usize) -> String {
        format!("event {index}")
    }
    /// A switch, as a noun phrase such as "sign(x)".
    fn switch(&self, index: usize) -> String {
        format!("switch {index}")
    }
    /// A divisor, as a noun phrase such as "the divisor p + q".
    fn divisor(&self, index: usize) -> String {
        format!("divisor {index}")
    }
}

struct Indices;
impl Names for Indices {}

/// A number rounded to some significant figures, with an exponent only when very large or small.
fn figures(x: f64, count: usize) -> String {
    shortest(round_to(x, count), 1e7)
}

fn advice(found: &Instability) -> String {
    if !found.method.is_zero_stable() {
        return format!("{} is not zero-stable, so no step is short enough.", found.method.name());
    }
    let (re, im) = (figures(found.eigenvalue.re, 4), found.eigenvalue.im.abs());
    let lambda = if im > 0.0 { format!("{re} ± {}i", figures(im, 4)) } else { re };
    let cause = format!(
        "a step of {} is outside the stability region of {} for the eigenvalue λ = {lambda}",
        figures(found.step, 4),
        found.method.name()
    );
    if found.largest_stable_step > 0.0 {
        let largest = figures(found.largest_stable_step, 4);
        let other = if found.method.is_implicit() { "an A-stable" } else { "an implicit" };
        let or = if found.is_too_large { String::new() } else { format!(", or use {other} method") };
        format!("{cause}. The largest stable step there is {largest}: go below it{or}.")
    } else {
        format!(
            "{cause}. There is no largest stable step, since every step amplifies it: try another method."
        )
    }
}

pub fn of_outcome(outcome: &Outcome, names: &dyn Names) -> String {
    let at = format!("{} = {}", names.time(), figures(outcome.t, 7));
    match &outcome.ending {
        Ending::Finished => format!("Reached {at}."),
        Ending::Stopped { guard } => format!("Stopped at {at} by {}.", names.guard(*guard)),
        Ending::BlowUp { unknown } => format!(
            "The solution blows up: {} goes to infinity near {at}, and no method can go past that. \
             End the span earlier, or change the initial values.",
            names.unknown(*unknown)
        ),
        Ending::Unstable(found) => {
            format!(
                "The numbers exploded by {at}, but the method is at fault, not the equation: {}",
                advice(found)
            )
        }
        Ending::Undefined { divisor: Some(divisor), .. } => format!(
            "The right side has no value at {at}, where {} reaches 0. Stop before that point.",
            names.divisor(*divisor)
        ),
        Ending::Undefined { unknown, .. } => format!(
            "The equation{} has no value at {at}. Look for 0/0, or a root or logarithm of a negative number.",
            unknown.map(|index| format!(" for {}", names.unknown(index))).unwrap_or_default()
        ),
        Ending::Zeno { guard } => format!(
            "Infinitely many {} pile up before {at} (Zeno behaviour), and the model does not say what \
             happens next. Add a rule for that moment, such as coming to rest.",
            guard.map_or("switches".into(), |guard| format!("events, among them {},", names.guard(guard)))
        ),
        Ending::Chatter { switch: Some(switch) } => format!(
            "From {at} the solution is trapped where {} switches: each side pushes it back to the other. \
             Smooth the jump, or add a mode for sliding along it.",
            names.switch(*switch)
        ),
        Ending::Chatter { switch: None } => format!(
            "From {at} the solution is trapped at a point where the right side jumps: every step across it \
             is pushed back. Stop just short of it with an event, or smooth the jump."
        ),
        Ending::Stalled { newton: true } => format!(
            "Newton's iteration found no solution for the step from {at}. Try a smaller step or another method."
        ),
        Ending::Stalled { newton: false } => format!(
            "The step shrank to nothing at {at}. The equation may be singular there, or the tolerance too tight."
        ),
        Ending::CoarseClock => format!(
            "At {at} the solution changes faster than the computer can count: so far from 0, its numbers are {} \
             apart. The offset is the cause. Measure {} from a nearer origin.",
            figures(outcome.t.abs().next_up() - outcome.t.abs(), 2),
            names.time()
        ),
        Ending::Limit(Limit::Steps(steps)) => format!(
            "Reached the limit of {steps} steps at {at}. Shorten the span, allow longer steps or raise the limit."
        ),
        Ending::Limit(Limit::Memory(bytes)) => format!(
            "The solution filled the memory limit of {} MB at {at}. Shorten the span or allow longer steps.",
            figures(*bytes as f64 / 1e6, 3)
        ),
        Ending::Limit(Limit::Range(unknown)) => format!(
            "At {at}, {} outgrew the limit of the computer's numbers, with no sign of becoming infinite \
             in a finite time. Shorten the span, or solve for its logarithm.",
            names.unknown(*unknown)
        ),
    }
}

pub fn of_warning(warning: &Warning, names: &dyn Names) -> String {
    let at = format!("{} = {}", names.time(), figures(warning.t, 4));
    match &warning.concern {
        Concern::Unstable(found) => {
            format!("The method amplifies what should not grow: at {at}, {}", advice(found))
        }
        Concern::Inconsistent { method } => format!(
            "The method {} is not consistent: however short the step, it does not solve this equation.{}",
            method.name(),
            method
                .theory()
                .and_then(|theory| theory.order().failure.as_ref())
                .map(|failure| format!(" {failure}"))
                .unwrap_or_default()
        ),
        Concern::NotZeroStable { method, root } => {
            let fault = match root.norm() > 1.0 + 1e-6 {
                true => format!("a root of size {}", figures(root.norm(), 4)),
                false => "a double root of size 1".into(),
            };
            format!(
                "The method {} is not zero-stable: its polynomial ρ has {fault}, so errors grow at every step, and \
                 shorter steps do not help.",
                method.name()
            )
        }
        Concern::Stiff { method, step, is_too_large } => format!(
            "The problem is stiff: from {at}, stability and not accuracy holds {} to steps of about {}. {}",
            method.name(),
            figures(*step, 2),
            match is_too_large {
                false => "An implicit method such as radau5 would need far fewer.".into(),
                true => format!(
                    "It has too many widely coupled unknowns for an implicit method. Use auto with at most \
                     {MAX_IMPLICIT_UNKNOWNS} (fewer are much quicker), or let each equation read only a few neighbours, or shorten the span."
                ),
            }
        ),
        Concern::NotUnique { unknown } => format!(
            "The solution may not be unique: at {at} the right side changes infinitely fast with {}, so \
             other solutions may leave the same starting point. Try starting a little to one side.",
            names.unknown(*unknown)
        ),
        Concern::PastGuard { guard, at_start: true } => format!(
            "At {at} the run starts on the level of {}, which did not fire there, since an event needs a \
             crossing. If it should act at the start, put what it does into the initial values.",
            names.guard(*guard)
        ),
        Concern::PastGuard { guard, .. } => format!(
            "At {at} the solution sat on the level of {} and then moved on through it without firing, since \
             an event needs a crossing. Start a little to one side, or add a mode for resting there.",
            names.guard(*guard)
        ),
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Condition::Values(None) => f.write_str("the sum of the weights of y in the new value"),
            Condition::Values(Some(_)) => f.write_str("the sum of the weights of y in a stage"),
            Condition::Power(1) => f.write_str("y[n+1] for y = t, from t[n] = 0 with h = 1,"),
            Condition::Power(power) => write!(f, "y[n+1] for y = t^{power}, from t[n] = 0 with h = 1,"),
            Condition::Term(tree) => {
                write!(f, "the coefficient of h^{} ", tree.order())?;
                tree.differential().iter().try_for_each(|Derivative { by, punctuation }| {
                    write!(f, "f{}{by}{punctuation}", if by.is_empty() { "" } else { "_" })
                })
            }
            Condition::Tree(tree) => {
                f.write_str("Σ")?;
                tree.factors().iter().try_for_each(|factor| match *factor {
                    Factor::Weight(i) => write!(f, " b_{i}"),
                    Factor::Entry(i, j) => write!(f, " a_{i}{j}"),
                    Factor::Node(i, 1) => write!(f, " c_{i}"),
                    Factor::Node(i, power) => write!(f, " c_{i}^{power}"),
                })
            }
        }
    }
}

/// A whole sentence.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        // As many figures as tell the two apart.
        let count = (4..16)
            .find(|&count| figures(self.found, count - 1) != figures(self.wanted, count - 1))
            .unwrap_or(16);
        let [found, wanted] = [self.found, self.wanted].map(|value| {
            ratio(value).filter(|ratio| ratio.0.abs() < 1000).map_or_else(
                || figures(value, count),
                |ratio| match ratio {
                    (above, 1) => above.to_string(),
                    (above, below) => format!("{above}/{below}"),
                },
            )
        });
        write!(
            f,
            "The first condition that fails: {} is {found}, where it should be {wanted}.",
            self.condition
        )
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message(&Indices))
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message(&Indices))
    }
}
