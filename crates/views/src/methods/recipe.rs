//! A step of each family of methods as lines of working, each with what it adds to the picture.

use super::working::{self, factor};
use lab::{Html, html, number};
use ode::{Combination, Method, Scheme, Tableau};
use plot::{Colour, Point};
use study::steps::{Attempt, NewtonIterate, Stage, implicit_form};

pub const DIGITS: usize = 7;
/// Longer working shows no lines ahead, and keeps its newest in view.
pub const LINES_THAT_FIT: usize = 5;
/// Of a longer iteration only the first guesses are written out.
const MOST_GUESSES: usize = 4;

pub enum Drawing {
    /// A slope at a point, with its label.
    Slope(Point, f64, String, Colour),
    /// A value on the way to the result, with its label.
    Guess(Point, String),
    /// A trial step from the start to this point.
    Trial(Point, Colour),
    Result,
}

pub struct Line {
    pub formula: Html,
    pub numbers: Html,
    pub drawings: Vec<Drawing>,
}

/// A step, and the model's names for writing it.
pub struct Recipe<'a> {
    pub step: &'a Attempt,
    /// For Verlet: the same step, of the unknown's velocity.
    pub velocity: Option<&'a Attempt>,
    pub time: Html,
    pub unknown: Html,
    pub is_system: bool,
}

pub fn figure(value: f64) -> Html {
    number::rounded(value, DIGITS)
}

fn colour(stage: usize) -> Colour {
    [Colour::Vermilion, Colour::Orange, Colour::Green, Colour::Purple, Colour::Sky, Colour::Olive][stage % 6]
}

fn inked(stage: usize, name: Html) -> Html {
    html!("<span class=\"ink-{}\">{}</span>", colour(stage).name(), name)
}

fn line(formula: Html, numbers: Html, drawings: Vec<Drawing>) -> Line {
    Line { formula, numbers, drawings }
}

impl Recipe<'_> {
    pub fn lines(&self) -> Vec<Line> {
        match (self.step.kind(), self.step.method.tableau(), self.velocity) {
            (_, Some(tableau), _) => self.runge_kutta(tableau),
            (_, _, Some(velocity)) => self.verlet(velocity),
            (Method::AB4 | Method::ABM4, ..) => self.adams(),
            (Method::RADAU5, ..) => self.radau(),
            (Method::BACKWARD_EULER | Method::TRAPEZOID | Method::BDF2, ..) => self.implicit(),
            (method, ..) => method.theory().map(|theory| self.general(theory.scheme())).unwrap_or_default(),
        }
    }

    /// The time, this many mesh points after the step's start.
    pub fn t(&self, ahead: usize) -> Html {
        html!("{}<sub>{}</sub>", self.time, self.step.index + ahead)
    }

    pub fn y(&self, ahead: usize) -> Html {
        html!("{}<sub>{}</sub>", self.unknown, self.step.index + ahead)
    }

    fn f(&self, t: Html, y: Html) -> Html {
        html!("<var>f</var>({}, {}{})", t, y, self.is_system.then_some(", …"))
    }

    fn arrow(&self, stage: usize, label: String) -> Drawing {
        let Stage { at, slope } = self.step.stages[stage];
        Drawing::Slope(at, slope, label, colour(stage))
    }

    fn evaluation(&self, stage: usize) -> Html {
        let Stage { at: [t, y], slope } = self.step.stages[stage];
        html!("= {} = <b>{}</b>", self.f(figure(t), figure(y)), figure(slope))
    }

    /// The line for slope `s` number `stage`, taken at this time and value.
    fn slope(&self, stage: usize, t: Html, y: Html) -> Line {
        let formula = html!("{} = {}", inked(stage, working::slope_name(stage)), self.f(t, y));
        line(formula, self.evaluation(stage), vec![self.arrow(stage, format!("s_{}", stage + 1))])
    }

    /// The numbers that lead from the start to `value`: every slope if there is room, and otherwise their mean.
    fn sum(&self, weights: &[f64], value: f64) -> Html {
        let Attempt { h, from, stages, .. } = self.step;
        let slopes: Vec<f64> = stages.iter().map(|stage| stage.slope).collect();
        let mean =
            working::weighted(weights, &slopes, DIGITS).unwrap_or(factor((value - from[1]) / h, DIGITS));
        working::advance([from[1], value], *h, mean, DIGITS)
    }

    fn result(&self) -> Line {
        let weights = self.step.method.weights().unwrap_or_default();
        let formula = html!("{} = {}{}", self.y(1), self.y(0), working::increment(weights));
        line(formula, self.sum(weights, self.step.to[1]), vec![Drawing::Result])
    }

    fn runge_kutta(&self, tableau: &Tableau) -> Vec<Line> {
        let stage = |stage: usize| {
            let t = html!("{}{}", self.t(0), working::time_offset(tableau.c[stage]));
            let mut line =
                self.slope(stage, t, html!("{}{}", self.y(0), working::increment(tableau.a[stage])));
            // The trial point is reached along the slopes before it, so its line takes the latest one's colour.
            let trial =
                stage.checked_sub(1).map(|before| Drawing::Trial(self.step.stages[stage].at, colour(before)));
            line.drawings.splice(..0, trial);
            line
        };
        (0..tableau.c.len()).map(stage).chain([self.result()]).collect()
    }

    fn adams(&self) -> Vec<Line> {
        let step = self.step;
        let index = |stage: usize| step.index + stage - 3;
        let name = |stage: usize| match stage {
            4 => html!("<var>f</var><sub><var>P</var></sub>"),
            _ => html!("<var>f</var><sub>{}</sub>", index(stage)),
        };
        let arrow = |stage: usize| self.arrow(stage, format!("f_{}", index(stage)));
        let increment = |method| html!("{}{}", self.y(0), working::adams_increment(method, name));
        let kept = Html::join((0..3).map(|stage| inked(stage, name(stage))), ", ");
        let mut lines = vec![
            line(
                html!("{}, kept from earlier steps", kept),
                html!("= {}", Html::join(step.stages[..3].iter().map(|stage| figure(stage.slope)), ", ")),
                (0..3).map(arrow).collect(),
            ),
            line(
                html!("{} = {}", inked(3, name(3)), self.f(self.t(0), self.y(0))),
                self.evaluation(3),
                vec![arrow(3)],
            ),
        ];
        if let Some(Stage { at: predicted, .. }) = step.prediction() {
            let formula = html!("<var>P</var> = {}", increment(Method::AB4));
            let drawings = vec![Drawing::Trial(predicted, colour(3)), Drawing::Guess(predicted, "P".into())];
            lines.push(line(formula, self.sum(&[], predicted[1]), drawings));
            let formula = html!("{} = {}", inked(4, name(4)), self.f(self.t(1), html!("<var>P</var>")));
            lines.push(line(formula, self.evaluation(4), vec![self.arrow(4, String::new())]));
        }
        let formula = html!("{} = {}", self.y(1), increment(step.method));
        lines.push(line(formula, self.sum(&[], step.to[1]), vec![Drawing::Result]));
        lines
    }

    /// Any typed method. Its stages are the mesh points, oldest first, and then its own.
    fn general(&self, scheme: &Scheme) -> Vec<Line> {
        let (step, now) = (self.step, scheme.steps() - 1);
        let index = |slot: usize| (step.index + slot).saturating_sub(now);
        let name = |slot: usize| match slot.checked_sub(now + 1) {
            Some(stage) => working::slope_name(stage),
            None => html!("<var>f</var><sub>{}</sub>", index(slot)),
        };
        let state = |row: &Combination| {
            let value = |back: usize| html!("{}<sub>{}</sub>", self.unknown, index(now - back));
            let slopes = row.stages.iter().zip(now + 1..).chain(row.slopes.iter().zip((0..=now).rev()));
            let increment = working::named_increment(slopes.map(|(weight, slot)| (*weight, name(slot))));
            html!("{}{}", working::blend(row.values.iter().copied().zip((0..=now).map(value))), increment)
        };
        let mesh_point = |slot: usize| {
            let [t, y] =
                [&self.time, &self.unknown].map(|symbol| html!("{}<sub>{}</sub>", symbol, index(slot)));
            let mut rows = scheme.stages().iter().map(|stage| &stage.1).chain([scheme.result()]);
            let kept = (slot < now).then_some(", kept");
            if rows.any(|row| row.slopes[now - slot] != 0.0) {
                let formula = html!("{} = {}{}", inked(slot, name(slot)), self.f(t, y), kept);
                return Some(line(
                    formula,
                    self.evaluation(slot),
                    vec![self.arrow(slot, format!("f_{}", index(slot)))],
                ));
            }
            let at = step.stages[slot].at;
            kept.map(|kept| {
                line(
                    html!("{}{}", y, kept),
                    html!("= <b>{}</b>", figure(at[1])),
                    vec![Drawing::Guess(at, String::new())],
                )
            })
        };
        let stage = |(stage, (node, row)): (usize, &(f64, Combination))| {
            let (slot, t) = (now + 1 + stage, html!("{}{}", self.t(0), working::time_offset(*node)));
            let solve = row.stages[stage..].iter().any(|&weight| weight != 0.0).then_some("Solve ");
            let value = if row == scheme.result() { self.y(1) } else { state(row) };
            let formula = html!("{}{} = {}", solve, inked(slot, name(slot)), self.f(t, value));
            let trial = Drawing::Trial(step.stages[slot].at, colour(slot));
            line(formula, self.evaluation(slot), vec![trial, self.arrow(slot, format!("s_{}", stage + 1))])
        };
        let result = html!("{} = {}", self.y(1), state(scheme.result()));
        let result = line(result, html!("= <b>{}</b>", figure(step.to[1])), vec![Drawing::Result]);
        let mesh = (0..=now).filter_map(mesh_point);
        mesh.chain(scheme.stages().iter().enumerate().map(stage)).chain([result]).collect()
    }

    /// Backward Euler, the trapezoid rule and BDF2, which each solve Y = known + γh·f(t + h, Y).
    fn implicit(&self) -> Vec<Line> {
        let Attempt { index, from, to, previous, stages, iterates: guesses, .. } = self.step;
        let unknown = || html!("<var>Y</var>");
        let f = self.f(self.t(1), unknown());
        let (mut lines, mut drawings) = (Vec::new(), Vec::new());
        let right_side = match self.step.kind() {
            Method::TRAPEZOID => {
                lines.push(self.slope(0, self.t(0), self.y(0)));
                html!("{} + <var>h</var>({} + {})/2", self.y(0), working::slope_name(0), f)
            }
            Method::BDF2 => {
                drawings.push(Drawing::Guess(*previous, "earlier".into()));
                let before = html!("{}<sub>{}</sub>", self.unknown, index.saturating_sub(1));
                html!("(4{} − {} + 2<var>h</var> {})/3", self.y(0), before, f)
            }
            _ => html!("{} + <var>h</var> {}", self.y(0), f),
        };
        let [known, weight] =
            implicit_form(self.step, from[1], stages[0].slope, previous[1]).unwrap_or_default();
        let numbers =
            html!("= {} + {} {}", figure(known), factor(weight, DIGITS), self.f(figure(to[0]), unknown()));
        lines.push(line(html!("Solve {} = {}", unknown(), right_side), numbers, drawings));
        for (count, &NewtonIterate { value: guess, residual, .. }) in
            guesses.iter().enumerate().take(MOST_GUESSES)
        {
            let misses = match residual < 1e-12 * guess.abs() || residual == 0.0 {
                true => html!("the two sides agree"),
                false => html!(
                    "the sides differ by {}{}",
                    self.is_system.then_some("up to "),
                    number::rounded(residual, 2)
                ),
            };
            let label = if count == 0 { "first guess" } else { "" };
            lines.push(line(
                html!("{}", if count == 0 { "First guess" } else { "Newton’s method improves it" }),
                html!("{} = <b>{}</b>: {}", unknown(), figure(guess), misses),
                vec![Drawing::Guess([to[0], guess], label.into())],
            ));
        }
        let more = guesses.len().checked_sub(MOST_GUESSES).filter(|more| *more > 0);
        let more = more.map(|more| html!(", after {}", number::counted(more as u64, "more correction")));
        let last = stages.len() - 1;
        lines.push(line(
            html!("{} = {}{}", self.y(1), unknown(), more),
            html!(
                "= <b>{}</b>, where the slope {} is {}",
                figure(to[1]),
                inked(last, working::slope_name(last)),
                figure(stages[last].slope)
            ),
            vec![self.arrow(last, format!("s_{}", last + 1)), Drawing::Result],
        ));
        lines
    }

    fn radau(&self) -> Vec<Line> {
        let value = |stage: usize| html!("<var>Y</var><sub>{}</sub>", stage + 1);
        let values = self.step.stages.iter().map(|stage| figure(stage.at[1]));
        let solve = line(
            html!("Newton’s method finds {} together", Html::join((0..3).map(value), ", ")),
            html!("= {}", Html::join(values, ", ")),
            self.step.stages.iter().map(|stage| Drawing::Guess(stage.at, String::new())).collect(),
        );
        let slope = |stage: usize| {
            let share = (self.step.stages[stage].at[0] - self.step.from[0]) / self.step.h;
            self.slope(stage, html!("{}{}", self.t(0), working::time_offset(share)), value(stage))
        };
        [solve].into_iter().chain((0..3).map(slope)).chain([self.result()]).collect()
    }

    fn verlet(&self, velocity: &Attempt) -> Vec<Line> {
        let Attempt { index, h, from, to, stages, .. } = self.step;
        let [first, second, last] = [velocity.stages[0].slope, velocity.stages[1].slope, velocity.to[1]];
        let name = |letter: &str, ahead: usize| html!("<var>{}</var><sub>{}</sub>", letter, index + ahead);
        let (half, middle) = (html!("<var>v</var><sub>{}</sub>", format!("{index}.5")), stages[1].slope);
        let halfway = [from[0] + h / 2.0, from[1] + h * middle / 2.0];
        let force = |ahead: usize, value: f64| {
            let formula =
                html!("{}, the acceleration at {} and {}", name("a", ahead), self.t(ahead), self.y(ahead));
            line(formula, html!("= <b>{}</b>", figure(value)), Vec::new())
        };
        let numbers = |old, step, rate, new| working::advance([old, new], step, factor(rate, DIGITS), DIGITS);
        vec![
            Line { drawings: vec![self.arrow(0, format!("v_{index}"))], ..force(0, first) },
            line(
                html!("{} = {} + <var>h</var>{}/2", inked(1, half.clone()), name("v", 0), name("a", 0)),
                numbers(stages[0].slope, h / 2.0, first, middle),
                vec![Drawing::Slope(halfway, middle, format!("v_{index}.5"), colour(1))],
            ),
            line(
                html!("{} = {} + <var>h</var>{}", self.y(1), self.y(0), half),
                numbers(from[1], *h, middle, to[1]),
                vec![Drawing::Result],
            ),
            force(1, second),
            line(
                html!("{} = {} + <var>h</var>{}/2", inked(2, name("v", 1)), half, name("a", 1)),
                numbers(middle, h / 2.0, second, last),
                vec![Drawing::Slope(*to, last, format!("v_{}", index + 1), colour(2))],
            ),
        ]
    }
}
