//! A verdict in sentences, which the command line, the playground and the questions share.

use super::{Flaw, Judged, Miss, Residual, Sign, Verdict, times};
use lang::{Answer, Model};
use numeric::rounding::round_to;

const DIGITS: usize = 4;
const MOST_DIGITS: usize = 15;

/// How names and numbers are written. The words between them hold nothing that markup would need to escape.
pub struct Words<'a> {
    pub answer: &'a Answer,
    pub judged: &'a Judged,
    pub symbol: &'a dyn Fn(&str) -> String,
    /// To so many figures.
    pub number: &'a dyn Fn(f64, usize) -> String,
}

fn counted(count: usize, noun: &str) -> String {
    let word = ["no", "one", "two", "three", "four", "five", "six"].get(count);
    format!(
        "{} {noun}{}",
        word.map_or(count.to_string(), |word| (*word).into()),
        if count == 1 { "" } else { "s" }
    )
}

fn listed(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}

/// Enough to tell two numbers apart.
fn digits(a: f64, b: f64) -> usize {
    (DIGITS..MOST_DIGITS).find(|&digits| round_to(a, digits) != round_to(b, digits)).unwrap_or(MOST_DIGITS)
}

/// The name of the derivative of an entry of the state, or of its next value.
pub fn advanced(model: &Model, entry: usize) -> String {
    let name = &model.unknowns()[entry];
    if !model.is_discrete() {
        return format!("{name}'");
    }
    let sequence = name.split('[').next().unwrap_or_default();
    let earlier = model.unknowns()[..entry].iter().filter(|other| other.split('[').next() == Some(sequence));
    format!("{sequence}[{}+{}]", model.independent(), earlier.count() + 1)
}

impl Words<'_> {
    fn order(&self) -> usize {
        self.answer.model().unknowns().len()
    }

    /// Whether it is the one curve that the initial values ask for.
    fn is_particular(&self) -> bool {
        times::is_determined(self.answer.model()) && self.answer.constants().is_empty()
    }

    fn given(&self) -> &'static str {
        if self.answer.model().boundary().is_some() { "conditions" } else { "initial values" }
    }

    pub fn headline(&self) -> String {
        match self.judged.verdict {
            Verdict::General => "This is the general solution.".into(),
            Verdict::Solution if self.is_particular() && !self.answer.model().has_start() => {
                "This solves the boundary-value problem.".into()
            }
            Verdict::Solution if self.is_particular() => "This solves the initial-value problem.".into(),
            Verdict::Solution if self.answer.model().has_delays() => "This is a solution.".into(),
            Verdict::Solution => {
                format!(
                    "This is a solution, but {} short.",
                    counted(self.order() - self.judged.independent, "constant")
                )
            }
            Verdict::FailsConditions(_) => "This misses the conditions.".into(),
            Verdict::NotASolution(_) => "This is not a solution.".into(),
            Verdict::Undecided => "This cannot be judged.".into(),
        }
    }

    pub fn reasons(&self) -> String {
        let sentences = match self.judged.verdict {
            Verdict::NotASolution(flaw) => vec![self.flaw(flaw)],
            Verdict::Undecided => vec!["Its value is lost in the rounding of far larger terms, so it could be seen neither to hold nor to fail. Simplify it.".into()],
            Verdict::FailsConditions(miss) => vec![self.miss(miss), self.caveats()],
            _ => vec![self.satisfies(), self.constants(), self.conditions(), self.caveats()],
        };
        sentences.into_iter().filter(|sentence| !sentence.is_empty()).collect::<Vec<_>>().join(" ")
    }

    fn equal(&self, name: &str, value: f64, digits: usize) -> String {
        format!("{} = {}", (self.symbol)(name), (self.number)(value, digits))
    }

    fn names(&self, names: &[String]) -> String {
        listed(names.iter().map(|name| (self.symbol)(name)).collect())
    }

    /// As `w = 2 and C = 1`. Empty if the answer has no letter, constant or ±.
    pub fn member(&self) -> String {
        let member = &self.judged.member;
        let letters = member.letters.iter().map(|(name, value)| (name, value));
        let values = letters.chain(self.answer.constants().iter().zip(&member.constants));
        let sign = self.judged.sign.map(|sign| match sign {
            Sign::Upper => "the upper sign".to_owned(),
            Sign::Lower => "the lower sign".to_owned(),
        });
        listed(values.map(|(name, value)| self.equal(name, *value, DIGITS + 2)).chain(sign).collect())
    }

    fn with_member(&self) -> String {
        Some(self.member())
            .filter(|member| !member.is_empty())
            .map_or(String::new(), |member| format!(", with {member},"))
    }

    fn at(&self, t: f64) -> String {
        // Near a join or a late start, only the last figures may say where.
        let digits = if round_to(t, DIGITS).fract() == 0.0 { digits(t, round_to(t, DIGITS)) } else { DIGITS };
        self.equal(self.answer.model().independent(), t, digits)
    }

    fn satisfies(&self) -> String {
        let what = if self.answer.model().unknowns().iter().skip(1).all(|name| name.ends_with(['\'', ']'])) {
            "equation"
        } else {
            "equations"
        };
        let also = if self.is_particular() { format!(" and the {}", self.given()) } else { String::new() };
        let cases = [("for every", self.answer.constants()), ("for all positive", self.answer.letters())];
        let cases = cases
            .iter()
            .filter(|case| !case.1.is_empty())
            .map(|(words, names)| format!(" {words} {}", self.names(names)));
        format!("It satisfies the {what}{also}{}.", cases.collect::<Vec<_>>().join(", and"))
    }

    fn constants(&self) -> String {
        let (names, independent) = (self.answer.constants(), self.judged.independent);
        let needs = format!("The general solution has {}", counted(self.order(), "arbitrary constant"));
        match (&self.judged.verdict, names.len()) {
            _ if self.is_particular() || self.answer.model().has_delays() => String::new(),
            (Verdict::General, 1) => String::new(),
            (Verdict::General, count) if count == independent => {
                "Its constants are independent, and as many as the order.".into()
            }
            (Verdict::General, _) => {
                format!(
                    "Its constants {} act as {}, as many as the order.",
                    self.names(names),
                    counted(independent, "constant")
                )
            }
            (_, 0) => format!("{needs}, and this has none."),
            (_, count) if count == independent => {
                format!("{needs}, and this has only {}.", self.names(names))
            }
            _ if independent == 0 => format!("{needs}, and this does not change with {}.", self.names(names)),
            _ => format!(
                "{needs}, and {} act as only {}.",
                self.names(names),
                counted(independent, "constant")
            ),
        }
    }

    fn conditions(&self) -> String {
        match self.judged.meets_conditions {
            _ if self.is_particular() || !times::has_conditions(self.answer.model()) => String::new(),
            true if self.answer.constants().is_empty() || !self.answer.letters().is_empty() => {
                format!("It can meet the {}.", self.given())
            }
            true => format!("It meets the {} with {}.", self.given(), self.member()),
            false => format!("But no values of its constants were found that meet the {}.", self.given()),
        }
    }

    fn caveats(&self) -> String {
        let root = self.judged.keeps_one_root.then(|| {
            "It holds only on part of the line, or for some of its constants: elsewhere it needs the other sign of a root in the equation.".to_owned()
        });
        let special = self.judged.only_for.as_ref().map(|(name, value)| {
            format!(
                "It holds for {}, but not for every {}.",
                self.equal(name, *value, MOST_DIGITS),
                (self.symbol)(name)
            )
        });
        let Judged { ends, fails_before, looks_back, .. } = *self.judged;
        let reach = [
            ends.map(|t| format!("It lasts only until {}, where it blows up or ends.", self.at(t))),
            fails_before.map(|t| format!("That is from the start on: at {} it fails.", self.at(t))),
            looks_back
                .then(|| format!("It has no value beyond {}.", self.at(self.answer.model().initial_time()))),
        ];
        [root, special].into_iter().chain(reach).flatten().collect::<Vec<_>>().join(" ")
    }

    fn miss(&self, miss: Miss) -> String {
        let model = self.answer.model();
        let start = (self.number)(model.initial_time(), MOST_DIGITS);
        let cause = match miss {
            Miss::Value { entry, own, asked } => {
                let (name, digits) = ((self.symbol)(&model.unknowns()[entry]), digits(own, asked));
                let [own_shown, asked] = [own, asked].map(|value| (self.number)(value, digits));
                let (case, at) = (self.with_member(), self.at(model.initial_time()));
                match (own.is_finite(), model.is_discrete() || !case.is_empty()) {
                    (false, _) => format!("at {at}{case} it gives {name} no value"),
                    (true, true) => format!("at {at}{case} it has {name} = {own_shown} instead of {asked}"),
                    (true, false) => format!("it has {name}({start}) = {own_shown} instead of {asked}"),
                }
            }
            Miss::Condition { condition, by } => {
                let ordinal = ["first", "second", "third", "fourth"].get(condition);
                let which =
                    ordinal.map_or(format!("condition {}", condition + 1), |word| format!("the {word}"));
                match by.is_finite() {
                    true => {
                        format!("it{} misses {which} by {}", self.with_member(), (self.number)(by, DIGITS))
                    }
                    false => format!("it gives {which} no value"),
                }
            }
            Miss::Point if self.answer.constants().is_empty() => {
                format!(
                    "its curve does not pass through ({start}, {})",
                    (self.number)(model.initial_state()[0], MOST_DIGITS)
                )
            }
            Miss::Point => {
                format!("no choice of {} was found that gives them", self.names(self.answer.constants()))
            }
        };
        let kicked = model.after_impulses(model.initial_time(), model.initial_state());
        let is_kicked =
            kicked.iter().zip(model.initial_state()).any(|(after, before)| (after - before).abs() > 0.0);
        let when = if is_kicked { "just after the impulse at the start, " } else { "" };
        format!("It satisfies the equation, but not the {}: {when}{cause}.", self.given())
    }

    fn flaw(&self, flaw: Flaw) -> String {
        let (model, number) = (self.answer.model(), |value| (self.number)(value, DIGITS));
        let (first, case) = ((self.symbol)(&model.unknowns()[0]), self.with_member());
        match flaw {
            Flaw::Residual(Residual { t, entry, own, asked, is_rescaled: true, .. }) => format!(
                "It does not satisfy the equation. At {}{case} its {} and the equation’s, though too large or small to write, are as {} to {}.",
                self.at(t),
                (self.symbol)(&advanced(model, entry)),
                (self.number)(own, digits(own, asked)),
                (self.number)(asked, digits(own, asked)),
            ),
            Flaw::Residual(Residual { t, height, entry, own, asked, is_close, is_other_root, .. }) => {
                let height = if self.answer.is_implicit() {
                    format!(" and {first} = {}", number(height))
                } else {
                    String::new()
                };
                let advice = match (is_other_root, is_close) {
                    (true, _) => {
                        " There it needs the other sign of a root. If it is meant for a shorter interval, give that as the span."
                    }
                    (_, true) => " It is close everywhere: if you rounded a number, keep it exact.",
                    _ => "",
                };
                format!(
                    "It does not satisfy the equation. At {}{height}{case} it has {}, while the equation asks for {}: a residual of {}.{advice}",
                    self.at(t),
                    self.equal(&advanced(model, entry), own, digits(own, asked)),
                    (self.number)(asked, digits(own, asked)),
                    number(own - asked),
                )
            }
            Flaw::Jump { t, .. } if self.answer.is_implicit() => {
                format!("Its pieces do not join: at {}{case} its curve jumps.", self.at(t))
            }
            Flaw::Jump { t, entry, own, asked } => {
                let name = (self.symbol)(&model.unknowns()[entry]);
                let place = format!("at {}{case} {name}", self.at(t));
                let [own, wanted] =
                    [own, asked].map(|value| if value.abs() < 1e-9 * asked.abs() { 0.0 } else { value });
                let [own, wanted] = [own, wanted].map(|value| (self.number)(value, digits(own, wanted)));
                match asked == 0.0 {
                    true => format!(
                        "Its pieces do not join: {place} jumps by {own}, and nothing in the equation makes it jump."
                    ),
                    false => format!(
                        "It misses an impulse: {place} jumps by {own}, where the equation asks for {wanted}."
                    ),
                }
            }
            Flaw::NoValue if self.answer.is_implicit() => format!(
                "No curve was found on which it gives {first} as a function of {} and the equation holds. It may be true everywhere, or nowhere.",
                (self.symbol)(model.independent())
            ),
            Flaw::NoValue => {
                "Wherever it could hold, it has no value, or the equation has none with it put in.".into()
            }
        }
    }
}
