//! Runs a lab's views, then reports whatever went wrong in its runs.

use crate::clock::{Animation, Clock};
use crate::context::{Context, Pass, Shown, Stop};
use crate::view::{Placed, View};
use crate::{
    Check, Content, Display, Html, Note, Panel, Spec, State, Tone, boundary, horizon, key, number, settings,
    start, style,
};
use lang::{OutcomeKind, Solved, WarningKind};
use study::{Halt, Meter, Studied, sample};

/// # Errors
/// When the work is called off or the model is refused.
pub fn evaluate<V: AsRef<dyn View>>(
    spec: &Spec,
    views: &[Placed<V>],
    state: &State,
    pass: Pass,
    meter: &mut dyn Meter,
) -> Studied<Display> {
    let applied = |typed| {
        settings::check_counts(spec, state, &typed)?;
        let model = study::starts::with_natural_span(state.apply(&typed)?, &typed);
        model.methods().map_err(|error| vec![error])?;
        if spec.is_workbench() { Ok(model) } else { study::posed(model) }
    };
    let model = study::compiled(&state.text).and_then(applied).map_err(Halt::Refused)?;
    let mut context = Context::new(spec, state, model, pass, meter);
    match fill(&mut context, views) {
        Ok(()) | Err(Stop::Unsuited(_)) => {
            Ok(Display { controls: context.dials.controls, ..context.display })
        }
        Err(Stop::Refused(errors)) => Err(Halt::Refused(errors)),
        Err(Stop::Interrupted) => Err(Halt::Interrupted),
    }
}

fn fill<V: AsRef<dyn View>>(context: &mut Context, views: &[Placed<V>]) -> Shown {
    let declared = |(index, placed): (usize, &Placed<V>)| Some((index, placed.view.as_ref().declares()?));
    context.declarations = views.iter().enumerate().filter_map(declared).collect();
    let spec = context.spec;
    let is_boundary = context.model.boundary().is_some();
    let suits = |name: &String| {
        !is_boundary
            || views.iter().any(|placed| placed.section == *name && placed.view.as_ref().takes_boundary())
    };
    context.display.sections = spec
        .sections
        .iter()
        .map(|section| {
            section.is_open(&spec.sections, &context.model, context.state).filter(|_| suits(&section.name))
        })
        .collect();
    let is_open = |name: &String| {
        spec.sections
            .iter()
            .zip(&context.display.sections)
            .any(|(one, &is)| one.name == *name && is == Some(true))
    };
    let is_wanted =
        views.iter().any(|placed| placed.view.as_ref().follows_clock() && is_open(&placed.section));
    set_clock(context, is_wanted && context.model.has_start())?;
    // A section that drives others goes first, so that they can use what it finds.
    for is_drivers_turn in [true, false] {
        for (index, placed) in views.iter().enumerate() {
            let section = spec.sections.iter().position(|section| section.name == placed.section);
            let drives = section.is_some_and(|section| !spec.sections[section].beside.is_empty());
            let is_open = section.is_none_or(|section| context.display.sections[section] == Some(true));
            if is_open && drives == is_drivers_turn {
                (context.view, context.dials.view, context.focus) = (index, Some(index), None);
                place(context, placed)?;
            }
        }
    }
    context.dials.view = None;
    if !study::is_posed(&context.model) {
        let notice = start::notice(&mut context.study)?;
        context.say(Tone::Plain, notice);
        return Ok(());
    }
    if spec.is_workbench() {
        // Whichever views are open, the student hears how the run ended.
        context.attempt(context.methods[0])?;
    }
    report_step(context);
    if let Some(mismatch) = context.model.check_exact().first().map(|mismatch| mismatch.message.clone()) {
        context.say(Tone::Warning, html!("{}", mismatch));
    }
    report_runs(context);
    Ok(())
}

fn set_clock(context: &mut Context, by_default: bool) -> Shown {
    let asked = (context.dials.value(key::ANIMATE, f64::from(by_default)) != 0.0).then(Animation::default);
    let Some(animation) = context.spec.clock.as_ref().or(asked.as_ref()) else { return Ok(()) };
    if !study::is_posed(&context.model) {
        context.say(Tone::Plain, html!("Animation follows one solution, so it needs initial values."));
        return Ok(());
    }
    let solved = context.attempt(context.methods[0])?;
    if solved.is_blank() {
        return Ok(());
    }
    let length = study::span_length(&context.model);
    let whole = context.model.is_discrete();
    let mut clock = Clock::new(animation, context.time_symbol(), sample::reach(&solved), length, whole);
    for readout in &animation.readouts {
        if let Ok(quantity) = context.quantity(&readout.value) {
            let values = sample::values_at(&mut context.study, &solved, &quantity, &clock.times)?;
            clock.readouts.push((readout.title.clone(), values));
        }
    }
    context.display.clock = Some(clock);
    Ok(())
}

fn place<V: AsRef<dyn View>>(context: &mut Context, placed: &Placed<V>) -> Shown {
    let first = context.display.panels.len();
    let shown = match placed.view.as_ref() {
        view if context.model.boundary().is_some() && !view.takes_boundary() => {
            Err(Stop::Unsuited(boundary::needs_initial_values()))
        }
        view if study::is_posed(&context.model) || !view.needs_start() => view.show(context),
        _ => Err(Stop::Unsuited(start::needed(&mut context.study)?)),
    };
    match shown {
        Err(Stop::Unsuited(reason)) => {
            context.display.panels.truncate(first);
            match context.display.panels.last_mut() {
                Some(neighbour) if placed.optional => {
                    neighbour.width = (neighbour.width + placed.width.unwrap_or(0)).min(12);
                }
                _ if placed.optional => {}
                _ => {
                    context.display.unsuited = Some(context.view);
                    context.show(Panel::text(Html::default(), html!("<p class=\"unsuited\">{}</p>", reason)));
                }
            }
        }
        other => other?,
    }
    for (index, panel) in context.display.panels[first..].iter_mut().enumerate() {
        if let (Content::Plot(plot), Some(&[x, y])) =
            (&mut panel.content, context.state.windows.get(&(context.view, index)))
        {
            (plot.figure.x.shown, plot.figure.y.shown) = (x, y);
        }
        if let (0, Some(title)) = (index, &placed.title) {
            panel.title = title.clone();
        }
        panel.width = placed.width.unwrap_or(panel.width);
        panel.height = placed.height.unwrap_or(panel.height);
        panel.paired |= placed.paired;
    }
    Ok(())
}

fn report_step(context: &mut Context) {
    let (step, length) = (context.step(), study::span_length(&context.model));
    let is_used =
        !context.model.is_discrete() && context.methods.iter().any(|&method| !context.adapts(method));
    if is_used && step > length * (1.0 + 1e-9) {
        let text =
            html!("The step {} is longer than the whole span, so the run is one step of {}.", step, length);
        context.say(Tone::Warning, text);
    }
    context.measure("h", step);
}

/// A comment on the line of a `stop` says what it means.
fn named_stop(solved: &Solved) -> Option<String> {
    let event = solved.events.last().filter(|_| solved.outcome.kind == OutcomeKind::Stopped)?;
    let line = solved.model().text().lines().nth(event.line - 1)?;
    let (_, meaning) = line.split_once('#').filter(|(statement, _)| statement.contains("stop"))?;
    let (name, time) = (solved.model().independent(), number::rounded(event.t, 7).plain());
    Some(format!("Stopped at {name} = {time}: {}.", meaning.trim().trim_end_matches('.')))
}

fn report_runs(context: &mut Context) {
    let runs = std::mem::take(&mut context.reported);
    let (spec, text) = (context.spec, &context.state.text);
    let is_own = *text == spec.model || spec.presets.iter().any(|preset| preset.model == *text);
    if spec.is_workbench() && context.display.check != Check::Due && !context.model.is_discrete() {
        let adapts = context.methods.iter().any(|&method| context.adapts(method));
        let words = match adapts {
            _ if runs.iter().any(|(_, solved)| solved.is_blank()) => "There is nothing to check.",
            true => "This run could not be checked.",
            false => "Fixed steps are drawn unchecked.",
        };
        let unchecked = || Note { tone: Tone::Plain, text: html!("{}", words), view: None };
        context.display.check = Check::Done(horizon::mark(&runs).unwrap_or_else(unchecked));
    }
    for (method, solved) in &runs {
        let kind = solved.outcome.kind;
        let is_expected = is_own && spec.expected.outcomes.contains(&kind);
        let tone = if kind.is_success() || is_expected { Tone::Plain } else { Tone::Failure };
        let ending = named_stop(solved).unwrap_or_else(|| solved.outcome.message.clone());
        // A failure is always reported, whatever a view has said.
        let is_explained = kind.is_success() && context.explained.outcomes.contains(&kind);
        let outcome = (kind != OutcomeKind::Finished && !is_explained).then_some((tone, &ending));
        let is_told = |warning: WarningKind| {
            // The outcome of an unstable run says all that its warning would.
            (kind, warning) == (OutcomeKind::Unstable, WarningKind::Unstable)
                // The mark says this.
                || warning == WarningKind::Inaccurate && spec.is_workbench()
                || is_own && spec.expected.warnings.contains(&warning)
                || context.explained.warnings.contains(&warning)
        };
        let warnings = solved.warnings.iter().filter(|warning| !is_told(warning.kind));
        let warnings = warnings.map(|warning| (Tone::Warning, &warning.message));
        for (tone, message) in outcome.into_iter().chain(warnings).collect::<Vec<_>>() {
            let is_shared = runs.iter().all(|(_, other)| {
                other.outcome.message == *message
                    || named_stop(other).as_ref() == Some(message)
                    || other.warnings.iter().any(|warning| warning.message == *message)
            });
            let whose = (!is_shared).then(|| html!("{}: ", style::method(*method)));
            context.say(tone, html!("{}{}", whose, message));
        }
    }
    if let Some((_, solved)) = runs.first() {
        boundary::report_found(context, solved);
        context.measure("end", solved.outcome.t);
        context.measure("evaluations", solved.stats.evaluations as f64);
        context.measure("steps", solved.stats.steps as f64);
    }
}
