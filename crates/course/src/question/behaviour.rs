//! A model that the student writes from words. It is judged by what it does, so any way of writing it will do.

use super::entry::unmarkable;
use super::{Grade, Verdict};
use lab::{Html, html, number, style};
use lang::{EchoKind, Formula, Model, Run, Settings, Solved};
use numeric::kronecker;
use serde::{Deserialize, Serialize};

const SAMPLES: u32 = 200;
/// Marking happens as the button is pressed, so a model gets no more steps than this.
const MOST_STEPS: u64 = 20_000;
const MOST_UNKNOWNS: usize = 24;
/// A curve may be early or late by this share of the tolerance times the span, which lets jumps agree.
const LEEWAY: f64 = 0.1;
const DIGITS: usize = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Behaviour {
    /// One right model. Its span is the one compared.
    pub answer: String,
    /// The names whose curves must agree.
    pub compare: Vec<String>,
    /// As a share of each curve's greatest size.
    pub within: f64,
    /// Wrong models that have a name.
    pub slips: Vec<(String, Html)>,
}

struct Curves {
    solved: Solved,
    formulas: Vec<Formula>,
}

/// A curve, a time, and by how much the curve is too high there.
type Gap = (usize, f64, f64);

fn read(entry: &str) -> Result<Model, Html> {
    if entry.trim().is_empty() {
        return Err(html!("Type the equations and their initial values first."));
    }
    let model =
        lang::compile(entry).map_err(|errors| html!("Line {}: {}", errors[0].line, errors[0].message))?;
    match model.unknowns().len() > MOST_UNKNOWNS {
        true => Err(html!("This model has far more unknowns than the question needs.")),
        false => Ok(model),
    }
}

/// The statements as they are read, typeset.
pub(super) fn reading(entry: &str) -> Result<Html, Html> {
    let lines = read(entry)?.echo().into_iter().filter(|line| line.kind != EchoKind::Method);
    Ok(lines.map(|line| Html::trusted(line.mathml)).collect())
}

impl Behaviour {
    /// Over the answer's span, whatever span the model has.
    fn solve(&self, model: &Model, right: &Model) -> Result<Curves, Html> {
        let formula = |name: &String| {
            model
                .formula(name)
                .map_err(|_| html!("The model must have {}, under that name.", style::symbol(name)))
        };
        let formulas = self.compare.iter().map(formula).collect::<Result<_, _>>()?;
        let (start, time) = (right.initial_time(), style::symbol(right.independent()));
        if model.is_discrete() != right.is_discrete() {
            return Err(html!(
                "Write it as a {} equation.",
                if right.is_discrete() { "difference" } else { "differential" }
            ));
        } else if model.has_start() && model.initial_time() != start {
            return Err(html!("Give the initial values at {} = {}.", time, number::rounded(start, DIGITS)));
        }
        let spanned =
            model.has_start().then(|| model.starting_from(start, model.initial_state(), right.span()));
        let settings = Settings { max_steps: Some(MOST_STEPS), check: Some(false), ..Settings::default() };
        let run = Run::new(spanned.as_ref().unwrap_or(model), &settings)
            .map_err(|errors| html!("{}", errors[0].message))?;
        Ok(Curves { solved: run.complete(), formulas })
    }

    /// The earliest time at which one model's curves leave the other's.
    fn gap(&self, own: &Curves, right: &Curves) -> Option<Gap> {
        let [from, to] = study::sample::reach(&right.solved);
        let leeway = LEEWAY * self.within * (to - from);
        let share = |k: u32| (f64::from(k) + kronecker::coordinate(k + 1, 0)) / f64::from(SAMPLES);
        let inner =
            (0..SAMPLES).map(|k| from + (to - from) * share(k)).filter(|t| (to - t).abs() > leeway.abs());
        let times = [from].into_iter().chain(inner);
        let times: Vec<f64> =
            times.map(|t| if right.solved.model().is_discrete() { t.round() } else { t }).collect();
        let value = |curves: &Curves, k: usize, t: f64| {
            curves.solved.value_at(&curves.formulas[k], t).unwrap_or(f64::NAN)
        };
        let peak = |k: usize| times.iter().map(|&t| value(right, k, t).abs()).fold(0.0, f64::max);
        let slacks: Vec<f64> = (0..self.compare.len()).map(|k| self.within * peak(k)).collect();
        let gap = |k: usize, t: f64| {
            let (near, own) = ([t - leeway, t, t + leeway].map(|t| value(right, k, t)), value(own, k, t));
            let (low, high) =
                (near.into_iter().fold(f64::NAN, f64::min), near.into_iter().fold(f64::NAN, f64::max));
            (!(low - slacks[k]..=high + slacks[k]).contains(&own)).then_some((k, t, own - near[1]))
        };
        times.iter().find_map(|&t| (0..slacks.len()).find_map(|k| gap(k, t)))
    }

    pub(super) fn mark(&self, entry: &str) -> Verdict {
        self.judge(entry).unwrap_or_else(|problem| Verdict::new(Grade::Unread, problem))
    }

    fn judge(&self, entry: &str) -> Result<Verdict, Html> {
        let answer = lang::compile(&self.answer).map_err(|_| unmarkable())?;
        let (right, own) = (self.solve(&answer, &answer)?, self.solve(&read(entry)?, &answer)?);
        let Some((k, t, excess)) = self.gap(&own, &right) else {
            return Ok(match self.outlasts(&own, &right) {
                true => Verdict::new(
                    Grade::Wrong,
                    html!("It is right as far as it should go, but it does not stop there."),
                ),
                false => Verdict::new(Grade::Right, html!("It behaves as the words describe.")),
            });
        };
        let is_alike = |slip: &str| {
            let curves = lang::compile(slip).ok().and_then(|model| self.solve(&model, &answer).ok());
            curves.is_some_and(|curves| self.gap(&own, &curves).is_none())
        };
        if let Some((_, says)) = self.slips.iter().find(|slip| is_alike(&slip.0)) {
            return Ok(Verdict::new(Grade::Wrong, says.clone()));
        }
        let (name, time) = (style::symbol(&self.compare[k]), style::symbol(answer.independent()));
        let (place, way) = (number::rounded(t, 2), if excess > 0.0 { "high" } else { "low" });
        let says = match () {
            _ if excess.is_nan() => html!("It does not last the whole span. {}", own.solved.outcome.message),
            _ if t == answer.initial_time() => {
                html!("Your {} starts too {}. Look at the initial values.", name, way)
            }
            _ => html!(
                "It starts rightly, but by {} = {} your {} is too {}. Check each term’s sign and units.",
                time,
                place,
                name,
                way
            ),
        };
        Ok(Verdict::new(Grade::Wrong, says))
    }

    /// Whether the right model stops, and the other goes on.
    fn outlasts(&self, own: &Curves, right: &Curves) -> bool {
        let ([from, to], end) = (study::sample::reach(&right.solved), study::sample::reach(&own.solved)[1]);
        (end - to) / (to - from) > self.within
    }
}
