//! A family such as `u[k]` as one shape that changes: against its index, and as a heat map. The views share the
//! choice of family, and the range of values that they show.

mod drawn_start;
pub mod heat_map;
pub mod profile;

use crate::common::window::OUT_OF_SIGHT;
use lab::{AXIS, Context, Entry, Html, Shown, State, Stop, Tone, html, key, style};
use lang::{Model, Solved};
use ode::Method;
use plot::{Axis, Interval, Point};
use std::rc::Rc;
use study::profile::{Lineup, Reader};
use study::runaway::runaway;
use study::sample;

/// The range of values is judged at so many times.
const LOOKS: u32 = 120;
/// It is at least this share of the values, so that the solver's error is not magnified into a pattern.
const FLATTEST: f64 = 1e-6;

fn menu() -> String {
    format!("{AXIS}family")
}

/// The place among `all` of the family that the student has chosen, or else of the `wanted` one, or else 0.
fn chosen(all: &[Lineup], state: &State, wanted: &str) -> usize {
    let place = |title: &str| all.iter().position(|lineup| lineup.title() == title);
    state.choices.get(&key::dial(&menu())).and_then(|title| place(title)).or(place(wanted)).unwrap_or(0)
}

fn index_name(model: &Model) -> String {
    lang::index_name(model).unwrap_or("k".into())
}

/// One family along the lab's run.
struct Subject {
    lineup: Lineup,
    reader: Reader,
    solved: Rc<Solved>,
    method: Method,
    is_smooth: bool,
}

impl Subject {
    /// By the method at the place `only`, from 1, or else the first. It has the members `within` a window, if there is one.
    fn of(context: &mut Context, wanted: &str, only: Option<usize>, within: Option<Interval>) -> Shown<Self> {
        let mut all = Lineup::all(&context.model);
        if all.is_empty() {
            return Err(Stop::Unsuited(html!(
                "This picture needs a family of three or more, such as <code>for k in 1..9: u[k]' = …</code>"
            )));
        }
        let mut place = chosen(&all, context.state, wanted);
        if all.len() > 1 {
            let entries = all.iter().map(|one| Entry::new(one.title(), one.title().replace('\'', "′")));
            place = context.dials.menu(&menu(), html!("family"), place, entries.collect());
        }
        let asked = only.and_then(|only| context.methods.get(only.checked_sub(1)?));
        let (lineup, method) = (all.swap_remove(place), *asked.unwrap_or(&context.methods[0]));
        let (reader, solved) = (Reader::new(&context.model, &lineup, within), context.run(method)?);
        if solved.len() == 0 || reader.indices.is_empty() {
            return Err(Stop::Unsuited(html!("The run has no values to show.")));
        }
        if context.methods.len() > 1 && only.is_none() {
            context.say(Tone::Plain, html!("The family is shown as {} finds it.", style::method(method)));
        }
        Ok(Self { lineup, reader, solved, method, is_smooth: context.adapts(method) })
    }

    fn at(&self, t: f64) -> Vec<f64> {
        self.reader.at(&self.solved, t, self.is_smooth)
    }

    fn over(&self, context: &mut Context, times: &[f64]) -> Shown<Vec<Vec<f64>>> {
        Ok(self.reader.over(&mut context.study, &self.solved, times, self.is_smooth)?)
    }

    fn points(&self, values: &[f64]) -> Vec<Point> {
        self.reader.indices.iter().zip(values).map(|(&index, &value)| [index, value]).collect()
    }

    /// From the first member to the last, and `margin` beyond each.
    fn index_axis(&self, model: &Model, margin: f64) -> Axis {
        let indices = &self.reader.indices;
        let shown = Interval::new(indices[0] - margin, indices[indices.len() - 1] + margin);
        Axis::linear(style::caption(&index_name(model)), shown).counting()
    }

    /// As `u_k`.
    fn label(&self, model: &Model) -> String {
        style::caption(&self.lineup.member(&index_name(model)))
    }

    /// The values to show: those `declared` for the lesson's own run, or else those that the family takes at `times`,
    /// leaving out the end of a run that grows out of sight. Says so if the `shapes` that are drawn go beyond them.
    fn range(
        &self,
        context: &mut Context,
        declared: Option<Interval>,
        times: &[f64],
        shapes: &[Vec<f64>],
    ) -> Shown<Interval> {
        let whole = Interval::holding(shapes.iter().flatten().copied());
        let wild = runaway(&self.solved).filter(|found| found.growth > OUT_OF_SIGHT);
        let [from, _] = sample::reach(&self.solved);
        let seen = Interval::holding(times.iter().copied()).unwrap_or_default();
        let calm = seen.within(Interval::new(from, sample::calm_until(&self.solved)));
        let tame = wild.map_or(calm, |wild| calm.within(wild.tame));
        let held = match tame == seen {
            true => whole,
            false => {
                let looks: Vec<f64> = tame.grid(LOOKS).collect();
                Interval::holding(self.over(context, &looks)?.into_iter().flatten())
            }
        };
        let held = held.or(whole).unwrap_or_default();
        let least = (FLATTEST * held.high().abs() - held.width()).max(0.0);
        let start = self.at(context.model.initial_time());
        let declared =
            declared.filter(|window| start.iter().all(|&value| window.padded(0.05).contains(value)));
        let range = declared.unwrap_or(Interval::new(held.low() - least, held.high() + least));
        if whole.is_some_and(|whole| whole.width() > 2.0 * range.width()) {
            let symbol = style::symbol(&self.lineup.title());
            context.say(Tone::Plain, html!("{} grows off the scale of the picture.", symbol));
        }
        Ok(range)
    }

    /// A sentence on the shape at one time.
    fn describe(&self, model: &Model, t: f64) -> Html {
        let course = lab::describe::course(&self.points(&self.at(t)), &index_name(model));
        html!(" At {} = {} it {}.", model.independent(), t, course)
    }

    /// Sentences on the first shape and the last, and on how the run ends.
    fn description(&self, model: &Model) -> Html {
        let [first, last] = sample::reach(&self.solved).map(|t| self.describe(model, t));
        html!("{}{} {}", first, last, lab::describe::run(&self.solved))
    }
}
