//! Continuation a step at a time: a prediction along the tangent, and Newton's corrections back to the curve.

use super::{declared_ends, ends_of, swept_parameter};
use lab::{Context, Html, Kind, Panel, Plot, Shown, Stop, Style, Tone, Track, View, html, number, style};
use plot::{Axis, Colour, Dash, Figure, GAP, Interval, Mark, Marker, Point, Shape};
use serde::{Deserialize, Serialize};
use study::dynamics::branches::rounding::{Rounding, STEPS, Step};
use study::dynamics::branches::{BranchesOver, words};

const CURVE: Style = Style::stroke(Colour::Ink, Dash::Solid);
const PREDICTOR: Style = Style { marker: Some(Marker::Ring), ..Style::stroke(Colour::Blue, Dash::Solid) };
const CORRECTOR: Style =
    Style { marker: Some(Marker::Disc), ..Style::stroke(Colour::Vermilion, Dash::Solid) };
const FOUND: Style = Style::dot(Colour::Ink, Marker::Disc);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Continuation {
    /// The parameter. Default: the student chooses.
    pub over: Option<String>,
    /// The range in which a fold is sought. Default: the parameter's slider, which moves nothing here.
    pub x: Option<Interval>,
    /// How many stages show at first, two to a step. Default: 1.
    pub start: Option<usize>,
}

impl View for Continuation {
    fn needs_start(&self) -> bool {
        false
    }

    fn show(&self, context: &mut Context) -> Shown {
        if context.model.unknowns().len() != 1 {
            return Err(Stop::Unsuited(html!(
                "The steps can be drawn only for one equation of the first order."
            )));
        }
        let parameter = swept_parameter(context, &self.over)?;
        let ends =
            declared_ends(context, &parameter, &self.over, self.x).unwrap_or(ends_of(context, &parameter)?);
        let over = BranchesOver { parameter: parameter.name.clone(), range: ends.into() };
        let found = (*context.study.recall(over.clone(), &over.parameter)?).clone();
        let found = found.map_err(|cause| {
            Stop::Unsuited(html!("{}", words::objection(cause, &context.model, &over.parameter)))
        })?;
        let Some(mut rounding) = Rounding::new(&context.model, &over, &found) else {
            return Err(Stop::Unsuited(html!(
                "There is no fold to go round in the range of {}.",
                style::symbol(&over.parameter)
            )));
        };
        let symbol = style::symbol(&over.parameter);
        let by_parameter = context.dials.choice(
            "advance",
            html!("step"),
            vec![html!("along the curve"), html!("in {}", symbol)],
        ) == 1;
        let (usual, label) = (rounding.usual_length, html!("<span class=\"words\">step length</span>"));
        let length = context.dials.slider("length", label, usual, Track::Linear([0.25 * usual, 4.0 * usual]));
        let steps = rounding.steps(length.clamp(1e-3 * usual, 1e3 * usual), by_parameter);
        let last = 2 * steps.len();
        let stage = (context.dials.value("stage", self.start.unwrap_or(1) as f64) as usize).min(last);
        context.dials.offer(
            "stage",
            html!("stage {} of {}", stage, last),
            stage as f64,
            Kind::Stepper { count: last + 1 },
        );

        let [x, y] = rounding.window;
        let axes = [(&over.parameter, x), (&context.model.unknowns()[0], y)];
        let [x, y] = axes.map(|(name, shown): (_, Interval)| Axis::linear(style::caption(name), shown));
        let mut plot = Plot::new(Figure { equal: rounding.is_isometric, ..Figure::new(x, y) });
        let pieces = found.branches.iter().flat_map(|branch| &branch.pieces);
        let curve =
            pieces.flat_map(|piece| piece.outline().into_iter().map(|at| [at[1], at[0]]).chain([GAP]));
        plot.figure.add(CURVE.line(curve.collect()).width(1.25));
        draw(&mut plot, &steps, stage);
        let names = [(CURVE, "equilibria"), (PREDICTOR, "predict"), (CORRECTOR, "correct"), (FOUND, "found")];
        names.into_iter().for_each(|(look, name)| plot.name(look, html!("{}", name)));

        let (tone, text) = narrate(context, &steps, stage, &symbol, by_parameter);
        let done = &steps[..stage / 2];
        let is_round = done.iter().any(|step| step.has_turned);
        context.measure("steps", done.iter().filter(|step| step.to.is_some()).count() as f64);
        context.measure("rounded", f64::from(is_round));
        context.measure("failed", f64::from(done.iter().any(|step| step.to.is_none())));
        plot.description = format!("Up to {STEPS} steps of continuation near a fold. {}", text.plain());
        context.show(Panel::plot(Html::default(), plot).sized(12, 340));
        context.say(tone, text);
        Ok(())
    }
}

fn draw(plot: &mut Plot, steps: &[Step], stage: usize) {
    let mut found: Vec<Point> = vec![steps[0].from];
    for (index, step) in steps.iter().enumerate().take(stage.div_ceil(2)) {
        let opacity = if index + 1 == stage.div_ceil(2) { 1.0 } else { 0.4 };
        plot.figure.add(
            Mark::new(Shape::Arrows, vec![step.from, step.iterates[0]], PREDICTOR.colour).opacity(opacity),
        );
        if 2 * index + 1 < stage {
            plot.figure.add(CORRECTOR.line(step.iterates.clone()).opacity(opacity));
            plot.figure.add(CORRECTOR.dots(step.iterates[1..].to_vec()).size(2.5).opacity(opacity));
            found.extend(step.to);
        }
        plot.figure.add(PREDICTOR.dots(vec![step.iterates[0]]).opacity(opacity));
    }
    plot.figure.add(FOUND.dots(found));
}

fn narrate(
    context: &Context,
    steps: &[Step],
    stage: usize,
    symbol: &Html,
    by_parameter: bool,
) -> (Tone, Html) {
    let unknown = style::symbol(&context.model.unknowns()[0]);
    let place = |[value, state]: Point| {
        html!("{} = {}, {} = {}", symbol, number::rounded(value, 4), unknown, number::rounded(state, 4))
    };
    let Some(step) = stage.checked_sub(1).map(|before| &steps[before / 2]) else {
        return (Tone::Plain, html!("One equilibrium is known, at {}.", place(steps[0].from)));
    };
    let way =
        if by_parameter { html!("with {} held", symbol) } else { html!("at right angles to the tangent") };
    let text = match step.to {
        _ if stage % 2 == 1 && by_parameter => {
            html!("<b>Predict:</b> change {} alone, to {}.", symbol, place(step.iterates[0]))
        }
        _ if stage % 2 == 1 => html!("<b>Predict:</b> go along the tangent, to {}.", place(step.iterates[0])),
        Some(to) => {
            let turn = step.has_turned.then(|| html!(" The fold is behind us: {} has turned back.", symbol));
            let rounds = number::counted(step.iterates.len() as u64, "round");
            html!("<b>Correct:</b> Newton’s method, {}, reaches {} in {}.{}", way, place(to), rounds, turn)
        }
        None => {
            let cause = if by_parameter {
                "Past the fold there is no equilibrium nearby."
            } else {
                "Take a shorter step."
            };
            return (Tone::Warning, html!("Newton’s method, {}, <b>does not settle</b>. {}", way, cause));
        }
    };
    (Tone::Plain, text)
}
