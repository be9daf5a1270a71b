//! A linear equation with constant coefficients: its roots, its transfer function, and how it answers an input.

mod channel;
mod formulas;
mod frequency;
mod root_plane;
mod transients;

use channel::Channel;
use lab::{Context, Shown, Tone, View, html};
use plot::Interval;
use serde::{Deserialize, Serialize};
use study::transfer::Characteristic;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Transfer {
    /// Default: all of them, in the order of [`Part`].
    pub parts: Vec<Part>,
    /// The output: a column of the model. Default: the student chooses.
    pub show: Option<String>,
    /// A parameter, over whose range the roots leave a trail.
    pub over: Option<String>,
    /// The window of the roots, or that of the gain, whose axes are then linear.
    pub x: Option<Interval>,
    pub y: Option<Interval>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    Formulas,
    Roots,
    /// Gain and phase.
    Frequency,
    /// The step and impulse responses.
    Responses,
}

impl View for Transfer {
    fn needs_start(&self) -> bool {
        false
    }

    fn show(&self, context: &mut Context) -> Shown {
        let found = context.study.find(Characteristic)?;
        let system = found.as_ref().as_ref().map_err(|obstacle| channel::refusal(context, *obstacle))?;
        let window = [self.x, self.y].map(|window| window.filter(|_| context.is_as_declared()));
        let wants = |part| self.parts.is_empty() || self.parts.contains(&part);
        if self.parts == [Part::Roots] {
            return root_plane::show(context, system, None, self.over.as_deref(), window);
        }
        let channel = Channel::chosen(context, system, self.show.as_deref())?;
        if wants(Part::Formulas) {
            formulas::show(context, system, &channel);
        } else if !context.is_as_declared() {
            context.say(Tone::Plain, channel.sentence());
        }
        if wants(Part::Roots) {
            root_plane::show(context, system, Some(&channel.function), self.over.as_deref(), window)?;
        }
        if channel.function.is_zero() {
            context.say(Tone::Plain, html!("This input never reaches this output."));
            return Ok(());
        }
        if wants(Part::Frequency) {
            frequency::show(context, system, &channel, window);
        }
        if wants(Part::Responses) {
            transients::show(context, &channel);
        }
        Ok(())
    }
}
