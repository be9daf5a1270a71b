//! One step of a method beside its arithmetic: `stages` for any method, and `adams` for a closer look at those.

use super::cubics::{self, Phase};
use super::recipe::{LINES_THAT_FIT, Line, Recipe, figure};
use super::{arrows, needs, working};
use lab::{Context, Html, Kind, Panel, Shown, Stop, Symbolic, Tone, View, html, number, style};
use ode::Method;
use serde::{Deserialize, Serialize};
use study::Quantity;
use study::accuracy::{self, Truth};
use study::steps::{Attempt, Part};

const MOST_CHOICES: usize = 6;
/// More than anyone follows by hand.
const MOST_STEPS: usize = 100;
const OPENING: Part = Part::Opening(MOST_STEPS);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Stages {
    /// The unknown to follow. Default: the first, with buttons for the others.
    pub show: Option<String>,
    /// How many lines of working show at first, less one.
    pub start: usize,
}

/// Its lines of working are the phases of [`Phase::ALL`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Adams(Stages);

impl View for Stages {
    fn show(&self, context: &mut Context) -> Shown {
        let method = context.methods[0];
        let (quantity, unknown) = self.followed(context, method)?;
        context.run(method)?;
        let trace = needs::trace(context, method, unknown, OPENING)?;
        let velocities =
            (method == Method::VERLET).then(|| needs::trace(context, method, unknown + 1, OPENING));
        let velocities = velocities.transpose()?;
        let steps = own_steps(context, method, &trace.attempts);
        let (time, is_system) = (context.time_symbol(), context.model.unknowns().len() > 1);

        // The position counts lines of working through all the steps, so each method keeps its own.
        let is_own = context.spec.methods.first().is_none_or(|name| name == method.name());
        let dial = if is_own { "stage".into() } else { format!("stage-{}", method.name()) };
        let wanted = context.dials.value(&dial, self.start as f64) as usize;
        let (mut passed, mut found) = (0, None);
        for step in steps {
            let velocity = velocities.as_ref().map(|trace| &trace.attempts[step.index]);
            let recipe = Recipe { step, velocity, time: time.clone(), unknown: quantity.symbol(), is_system };
            let lines = recipe.lines();
            let (present, count) = ((wanted - passed).min(lines.len() - 1), lines.len());
            found = Some((recipe, lines, present, passed + present));
            passed += count;
            if wanted < passed {
                passed += usize::from(step.index != steps[steps.len() - 1].index);
                break;
            }
        }
        let Some((recipe, lines, present, position)) = found else {
            return Err(Stop::Unsuited(html!("The method could not take its first step.")));
        };
        let step = recipe.step;
        let label = html!("step {}, line {} of {}", step.index + 1, present + 1, lines.len());
        context.dials.offer(&dial, label, position as f64, Kind::Stepper { count: passed });

        if step.method != method && steps[0].method == method {
            let text = html!(
                "The last points are not evenly spaced, so {} takes this step.",
                style::method(step.method)
            );
            context.say(Tone::Plain, text);
        }

        if context.model.has_events() {
            context
                .say(Tone::Plain, html!("Each step is shown whole, though an event may then cut it short."));
        }
        let local = local_solution(context, step, &quantity, 1.2)?;
        let plot = arrows::picture(context, step, &lines, present, local.as_ref(), &quantity.caption())?;
        context.show(Panel::plot(Html::default(), plot).sized(7, 420));
        let verdict = (present + 1 == lines.len()).then(|| verdict(step, local.as_ref()));
        let title = html!("The arithmetic of {}", style::method(step.method));
        context.show(Panel::text(title, arithmetic(&recipe, &lines, present, verdict)).sized(5, 420));
        Ok(())
    }
}

impl View for Adams {
    fn show(&self, context: &mut Context) -> Shown {
        let (quantity, unknown) = needs::unknown(context, &self.0.show)?;
        let methods = [Method::AB4, Method::ABM4];
        let Some(method) = context.methods.iter().copied().find(|method| methods.contains(method)) else {
            let names = Html::join(methods.map(style::method), " or ");
            return Err(Stop::Unsuited(html!("This picture is of an Adams step. Choose {}.", names)));
        };
        context.run(method)?;
        let trace = needs::trace(context, method, unknown, Part::TakenBy(method, MOST_STEPS))?;
        let steps = &trace.attempts;
        let phases = if method == Method::ABM4 { &Phase::ALL[..] } else { &[Phase::Predict] };
        let count = steps.len() * phases.len();
        let Some(last) = count.checked_sub(1) else {
            return Err(Stop::Unsuited(html!(
                "An Adams step needs three whole steps behind it, and this run has no such step. Try a shorter <var>h</var>."
            )));
        };
        let position = (context.dials.value("phase", self.0.start as f64) as usize).min(last);
        let (step, phase) = (&steps[position / phases.len()], phases[position % phases.len()]);
        let label = html!("step {}: {}", step.index + 1, phase.name());
        context.dials.offer("phase", label, position as f64, Kind::Stepper { count });
        let local = local_solution(context, step, &quantity, 1.25)?;
        cubics::show(context, step, phase, &quantity, local.as_ref())
    }
}

impl Stages {
    fn followed(&self, context: &mut Context, method: Method) -> Shown<(Quantity, usize)> {
        // Verlet's working follows a position and its velocity together.
        let stride = if method == Method::VERLET { 2 } else { 1 };
        let names = context.model.unknowns().to_vec();
        let (_, mut unknown) = needs::unknown(context, &self.show)?;
        if self.show.is_none() && (2..=MOST_CHOICES).contains(&(names.len() / stride)) {
            let options = names.iter().step_by(stride).map(|name| style::symbol(name)).collect();
            unknown = stride * context.dials.choice("follow", html!("follow"), options);
        }
        unknown -= unknown % stride;
        Ok((context.quantity(&names[unknown])?, unknown))
    }
}

/// The run's steps, without those that another method took to get a multistep one going.
fn own_steps<'a>(context: &mut Context, method: Method, steps: &'a [Attempt]) -> &'a [Attempt] {
    let starter =
        steps.first().map(|step| step.method).filter(|first| ![*first, Method::AUTO].contains(&method));
    let Some(starter) = starter else { return steps };
    let own = steps.iter().position(|step| step.method == method);
    let taken = match own {
        Some(1) => html!("the first step"),
        Some(count) => html!("the first {} steps", count),
        None => html!("every step of so short a run. Shorten the step"),
    };
    let [method, starter] = [method, starter].map(style::method);
    context.say(Tone::Plain, html!("{} needs earlier points, so {} takes {}.", method, starter, taken));
    &steps[own.unwrap_or(0)..]
}

/// The solution through the step's own start, which shows what this one step gets wrong. It is `steps` long.
fn local_solution(
    context: &mut Context,
    step: &Attempt,
    quantity: &Quantity,
    steps: f64,
) -> Shown<Option<Truth>> {
    if context.model.has_delays() || context.model.has_events() {
        return Ok(None);
    }
    let t = step.from[0];
    let solved = accuracy::reference_from(&mut context.study, &step.state, (t, t + steps * step.h))?;
    Ok(Some(Truth::Reference(quantity.clone(), solved.into())))
}

fn verdict(step: &Attempt, local: Option<&Truth>) -> Html {
    let estimate = step.estimate.map(|estimate| match step.kind() {
        Method::ABM4 => html!(
            "From the size of the correction, the method estimates its error as {}. ",
            number::rounded(estimate, 3)
        ),
        pair if pair != Method::DOP853
            && pair.theory().is_some_and(|theory| theory.scheme().companion().is_some()) =>
        {
            html!(
                "The pair’s other weights give a result that differs by {}: its estimate of the error. ",
                number::rounded(estimate.abs(), 3)
            )
        }
        _ => html!("The method estimates the size of its error as {}. ", number::rounded(estimate.abs(), 3)),
    });
    let reached = local.map(|local| (local, local.at(step.to[0]))).filter(|(_, end)| end.is_finite());
    let judged = reached.map(|(local, end)| {
        let error = match step.to[1] - end {
            error if error.abs() < local.floor(end) => html!("too small to measure"),
            error => number::rounded(error, 3),
        };
        html!("The true solution reaches {}: this step’s error is {}.", figure(end), error)
    });
    html!("<p>{}{}</p>", estimate, judged)
}

fn arithmetic(recipe: &Recipe, lines: &[Line], present: usize, verdict: Option<Html>) -> Html {
    let fits = lines.len() <= LINES_THAT_FIT;
    let item = |(place, line): (usize, &Line)| working::item(place, present, &line.formula, &line.numbers);
    let items: Html =
        lines.iter().enumerate().filter(|(place, _)| fits || *place <= present).map(item).collect();
    html!(
        "<div class=\"working{}\"><p>From {} = {} and {} = {}, with <var>h</var> = {}{}:</p><ol>{}</ol>{}</div>",
        (!fits || verdict.is_some()).then_some(" newest"),
        recipe.t(0),
        figure(recipe.step.from[0]),
        recipe.y(0),
        figure(recipe.step.from[1]),
        figure(recipe.step.h),
        recipe.step.method.is_adaptive().then_some(" (long weights are shown rounded)"),
        items,
        verdict
    )
}
