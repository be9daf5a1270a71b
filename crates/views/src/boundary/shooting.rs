//! Shooting: trial curves, the miss against the guess, and a solution at each of its roots.

use super::words::Words;
use super::{misses, trials};
use lab::{AXIS, Context, Html, Kind, Panel, Shown, Stop, Track, View, html, key, number, settings};
use plot::{Interval, Point};
use serde::{Deserialize, Serialize};
use study::boundary::{Aim, NaturalRange, SurveyOver};

/// The first shot is aimed this share of the way along the range.
const FIRST_AIM: f64 = 0.3;
/// The sliders for the range's ends reach so many of its widths further.
const REACH: f64 = 2.0;
/// Newton's method measures its steps against the guess, or near 0 against this share of the range.
const LEAST_SCALE: f64 = 0.01;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shooting {
    /// What the trial curves show. Default: an unknown that the target gives, or else the first.
    pub show: Option<String>,
    /// The range of guesses. Default: one that holds the first few roots, which the student can change.
    pub guesses: Option<Interval>,
    /// The first guess.
    pub aim: Option<f64>,
    /// The windows of the trial curves and of the miss.
    pub y: Option<Interval>,
    pub miss: Option<Interval>,
    /// Only the student's own shot shows until a box is ticked.
    pub hidden: bool,
    /// Offers Newton's shots from that guess, one at a time.
    pub newton: bool,
}

impl View for Shooting {
    fn needs_start(&self) -> bool {
        false
    }

    fn takes_boundary(&self) -> bool {
        true
    }

    fn show(&self, context: &mut Context) -> Shown {
        let aim = Aim::of(&context.model).map_err(|cause| Stop::Unsuited(super::words::objection(cause)))?;
        let words = Words::new(&context.model, &aim);
        // The lesson's numbers may mean nothing to other equations.
        let declared = |window: Option<Interval>| window.filter(|_| context.is_as_declared());
        let (guesses, y, miss) = (declared(self.guesses), declared(self.y), declared(self.miss));
        let solved = if guesses.is_none() { solved_value(context, &aim)? } else { None };
        let natural = match guesses.or(context.model.window(aim.open)) {
            Some(range) => range,
            None => *context.study.remember(NaturalRange { solved })?,
        };
        let range =
            if guesses.is_none() && is_ranged(context) { own_range(context, natural) } else { natural };
        let range = context.state.windows.get(&(context.view, 1)).map_or(range, |[across, _]| *across);
        let survey = context.study.remember(SurveyOver(range))?;

        let track = Track::Linear(range.into());
        let first = self.aim.filter(|_| guesses.is_some()).unwrap_or(track.nearest(range.at(FIRST_AIM)));
        let guess =
            context.dials.slider("aim", settings::labelled(words.open.clone(), "guess"), first, track);
        let (shots, next) = self.shots(context, &aim, guess, range)?;
        let is_revealed = !self.hidden || context.dials.toggle(key::REVEAL, html!("Try every guess"), false);
        if guesses.is_none() {
            let chosen = f64::from(is_ranged(context));
            context.dials.offer(&ranged(), html!("Set the range"), chosen, Kind::Toggle);
        }

        let mut curves = trials::Trials { aim: &aim, survey: &survey, range, is_revealed }
            .plot(context, &self.show, &shots, &words)?;
        curves.figure.y.shown = y.unwrap_or(curves.figure.y.shown);
        let mut graph = misses::plot(&survey, range, &shots, is_revealed, &words);
        graph.figure.y.shown = miss.unwrap_or(graph.figure.y.shown);
        misses::add_handle(&mut graph, guess);
        words.tell_shots(context, &shots, self.newton.then_some(next))?;
        if is_revealed {
            graph.description += &html!(" {}", words.tell_survey(context, &survey, range, solved)).plain();
        }
        context.show(Panel::plot(html!("Shots"), curves).sized(6, 300));
        context.show(Panel::plot(html!("The miss at {}", words.target), graph).sized(6, 300));

        if survey.stretches.is_empty() {
            context.measure("roots", survey.roots.len() as f64);
        }
        for (place, root) in survey.roots.iter().take(super::MOST_SOLUTIONS).enumerate() {
            context.measure(&format!("root_{}", place + 1), root.guess);
        }
        let [guess, miss] = shots[shots.len() - 1];
        context.measure("guess", guess);
        context.measure("miss", miss);
        Ok(())
    }
}

impl Shooting {
    /// The guess and the miss of each shot so far, and Newton's next guess if it has one.
    fn shots(
        &self,
        context: &mut Context,
        aim: &Aim,
        guess: f64,
        range: Interval,
    ) -> Shown<(Vec<Point>, Option<f64>)> {
        if !self.newton {
            return Ok((vec![[guess, aim.shoot(&mut context.study, guess)?.miss]], None));
        }
        let mut shots = aim.newton(&mut context.study, guess, LEAST_SCALE * range.width())?;
        let stage = (context.dials.value("newton", 0.0) as usize).min(shots.len() - 1);
        let label = html!("Newton’s method: shot {}", number::count(stage as u64 + 1));
        context.dials.offer("newton", label, stage as f64, Kind::Stepper { count: shots.len() });
        let next = shots.get(stage + 1).map(|shot| shot[0]);
        shots.truncate(stage + 1);
        Ok((shots, next))
    }
}

/// The open number of the solution that collocation finds.
fn solved_value(context: &mut Context, aim: &Aim) -> Shown<Option<f64>> {
    let solved = context.study.run(context.settings(context.methods[0]))?;
    let mut state = vec![f64::NAN; context.model.unknowns().len()];
    Ok((!solved.is_blank() && solved.state_at(aim.from, &mut state)).then(|| state[aim.open]))
}

fn ranged() -> String {
    format!("{AXIS}shoot-ranged")
}

fn is_ranged(context: &Context) -> bool {
    context.dials.value(&ranged(), 0.0) != 0.0
}

fn own_range(context: &mut Context, natural: Interval) -> Interval {
    let [from, to] = [("from", natural.low()), ("to", natural.high())].map(|(word, end)| {
        let (label, track) =
            (settings::labelled(Html::default(), word), Track::Linear(natural.padded(REACH).into()));
        context.dials.slider(&format!("{AXIS}shoot-{word}"), label, end, track)
    });
    Interval::new(from, to)
}
