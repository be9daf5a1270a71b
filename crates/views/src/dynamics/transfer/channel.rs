//! Which input and which output are meant, and the words for them and for a model that has neither.

use lab::{AXIS, Context, Entry as MenuEntry, Html, Shown, Stop, html, style};
use lang::linear_form::{Entry, Input, LinearForm, NotLinear};
use study::transfer::{LinearSystem, Obstacle, TransferFunction};

/// The way from one input to one output.
pub struct Channel<'a> {
    pub input: &'a Input,
    pub output: &'a str,
    pub function: TransferFunction,
    is_system: bool,
}

impl<'a> Channel<'a> {
    /// With a menu for each, where there is a choice and the lesson has not made it.
    pub fn chosen(context: &mut Context, system: &'a LinearSystem, wanted: Option<&str>) -> Shown<Self> {
        let is_system = system.form.equations.len() > 1;
        let mut menu = |name: &str, entries: Vec<MenuEntry>| match entries.len() {
            1 => 0,
            _ => context.dials.menu(&format!("{AXIS}transfer-{name}"), html!("{}", name), 0, entries),
        };
        let from = menu("input", system.form.inputs.iter().map(|input| entry(input, is_system)).collect());
        let input = &system.form.inputs[from];
        let to =
            input.outputs.iter().position(|output| Some(&output.name[..]) == wanted).unwrap_or_else(|| {
                menu("output", input.outputs.iter().map(|output| MenuEntry::named(&output.name)).collect())
            });
        let output = input.outputs.get(to).ok_or_else(|| refusal(context, Obstacle::Singular))?;
        let function = system.transfer(from, to).map_err(|obstacle| refusal(context, obstacle))?;
        Ok(Self { input, output: &output.name, function, is_system })
    }

    pub fn input_words(&self) -> Html {
        let place = |equation: usize| match self.is_system {
            true => html!("equation {}", equation + 1),
            false => html!("the equation"),
        };
        let words = match &self.input.entry {
            Entry::Named(name) => html!("{}, taken as any function", style::symbol(name)),
            Entry::Forcing { equation, mathml: Some(mathml) } => {
                html!(
                    "whatever stands in place of {} on the right of {}",
                    Html::trusted(mathml),
                    place(*equation)
                )
            }
            Entry::Forcing { equation, mathml: None } => {
                html!("all the forcing on the right of {}", place(*equation))
            }
            Entry::Added { equation } => html!("a term added on the right of {}", place(*equation)),
        };
        html!("{}{}", words, (!self.input.is_alone).then_some(", with all other forcing left out"))
    }

    pub fn sentence(&self) -> Html {
        html!("The input is {}. The output is {}.", self.input_words(), style::symbol(self.output))
    }
}

fn entry(input: &Input, is_system: bool) -> MenuEntry {
    match &input.entry {
        Entry::Named(name) => MenuEntry::named(name),
        Entry::Forcing { equation, .. } | Entry::Added { equation } => {
            let number = equation + 1;
            let words =
                if is_system { format!("right of equation {number}") } else { "the right side".into() };
            MenuEntry::new(format!("equation-{number}"), words)
        }
    }
}

pub fn refusal(context: &Context, obstacle: Obstacle) -> Stop {
    let reason = match obstacle {
        Obstacle::NotLinear(NotLinear::Discrete) => html!("This is a difference equation."),
        Obstacle::NotLinear(NotLinear::Delays) => {
            html!("This model has a delay, which gives it infinitely many roots.")
        }
        Obstacle::NotLinear(NotLinear::Events) => {
            html!("In this model, events or modes change the motion on the way.")
        }
        Obstacle::NotLinear(NotLinear::Nonlinear(line)) => html!(
            "The equation on line {} is not linear, so its responses do not add up. Near an equilibrium, its linearisation will serve.",
            line
        ),
        Obstacle::NotLinear(NotLinear::Varying(line)) => {
            html!(
                "The equation on line {} has a coefficient that changes with {}.",
                line,
                context.time_symbol()
            )
        }
        Obstacle::NotLinear(NotLinear::Undefined(line)) => {
            return Stop::Unsuited(html!("A coefficient on line {} has no finite value.", line));
        }
        Obstacle::NotLinear(NotLinear::UnknownConstant) => html!("Here a constant is still to be found."),
        Obstacle::NotLinear(NotLinear::TooLarge) => {
            let [equations, order] = LinearForm::MOST;
            return Stop::Unsuited(html!(
                "Roots and transfer functions are found for up to {} equations, whose orders add up to at most {}.",
                equations,
                order
            ));
        }
        Obstacle::Singular => {
            return Stop::Unsuited(html!(
                "With these coefficients, the equations do not fix their unknowns."
            ));
        }
        Obstacle::IllConditioned => {
            return Stop::Unsuited(html!(
                "The roots cannot be found: they are too sensitive to rounding, or overflow."
            ));
        }
    };
    Stop::Unsuited(html!(
        "Characteristic roots and transfer functions belong to linear differential equations with constant coefficients. {}",
        reason
    ))
}
