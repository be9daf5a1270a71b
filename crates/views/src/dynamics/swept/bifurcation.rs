//! A bifurcation diagram: branches, cycles and late values in layers, against a parameter that can be dragged along it.

use super::{
    curves, cycle_curves, declared_ends, ends_of, late_values, special_points, swept_parameter, window,
};
use crate::common::window::{Diagrammed, typed};
use crate::dynamics::from_diagram::Rests;
use crate::dynamics::long_run;
use lab::{
    Binding, Context, Dials, Handle, Html, Panel, Plot, Shown, Stop, Symbolic, Tone, Track, View, html, key,
    style,
};
use lang::Varying;
use numeric::Sort;
use plot::{Axis, Colour, Figure, Interval, Mark, Shape};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use study::dynamics::branches::{Branches, BranchesOver, Kind, words};
use study::dynamics::unsuited::Unsuited;

const MARGIN: f64 = 0.08;
/// Within this share of the range of a fold or a crossing, the branches may miscount the equilibria.
const BESIDE: f64 = 1e-3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bifurcation {
    /// The parameter to sweep. Default: the student chooses.
    pub over: Option<String>,
    /// Default: the first unknown.
    pub show: Option<String>,
    /// The sweep as it opens. Default: the parameter's slider.
    pub x: Option<Interval>,
    /// The sliders for the ends of the sweep stand by the plots, not among the settings.
    pub narrow: bool,
    /// The values to show.
    pub y: Option<Interval>,
    /// Whether there are branches. Default: yes.
    pub branches: Option<bool>,
    /// Whether late values are drawn beside the branches. Default: the student chooses, and they open for a map.
    pub late: Option<bool>,
    /// Whether the cycles of a system are drawn. Default: they are, and the student may hide them.
    pub cycles: Option<bool>,
}

impl View for Bifurcation {
    fn needs_start(&self) -> bool {
        false
    }

    fn show(&self, context: &mut Context) -> Shown {
        let parameter = swept_parameter(context, &self.over)?;
        let quantity = context.one_quantity(&self.show)?;
        let (name, ends) = (&parameter.name, ends_of(context, &parameter)?);
        let opening = declared_ends(context, &parameter, &self.over, self.x).unwrap_or(ends);
        let slider = if self.narrow { Dials::slider } else { Dials::setting };
        let [from, to] = [(0, "from"), (1, "to")].map(|(end, word)| {
            let label = html!("<span class=\"words\">sweep {}</span>", word);
            slider(&mut context.dials, &format!("{word}_{name}"), label, opening[end], Track::Linear(ends))
        });
        let over = BranchesOver { parameter: name.clone(), range: Interval::new(from, to) };
        let found = self.find_branches(context, &over)?;
        let mut cycles = match &found {
            Some((_, varying)) if self.wants_cycles(context) => {
                Some(cycle_curves::Layer::find(context, &over, parameter.value, varying, &quantity)?)
            }
            _ => None,
        };
        let late = match self.wants_late_values(context, found.is_some()) {
            true => Some(late_values::Layer::find(context, &over, &quantity)?),
            false => None,
        };
        let curves =
            found.as_ref().map(|(found, varying)| curves::Layer::new(found, varying, &quantity, over.range));
        let points =
            found.as_ref().map(|(found, varying)| special_points::of_branches(found, varying, &quantity));
        let mut points = points.unwrap_or_default();
        cycles.iter_mut().for_each(|cycles| points.append(&mut cycles.points));
        points.order_by(|a, b| a.at[0].total_cmp(&b.at[0]));
        context.display.is_recalled = true;

        // A map's late values are its picture, and its unstable fixed points may lie far from them.
        let mut heights: Vec<f64> = late.iter().flat_map(late_values::Layer::heights).collect();
        if heights.is_empty() || !context.model.is_discrete() {
            heights.extend(curves.iter().flat_map(|curves| &curves.heights));
            heights.extend(cycles.iter().flat_map(|cycles| &cycles.heights));
            heights.extend(points.iter().map(|point| point.at[1]));
        }
        if heights.is_empty() && found.is_none() {
            return Err(late_values::none_finite(&over));
        }
        let shown = self.y.filter(|_| context.is_as_declared()).or_else(|| typed(context, &quantity));
        let shown = shown.or_else(|| window(heights.into_iter(), MARGIN)).unwrap_or(Interval::new(-1.0, 1.0));
        if found.is_some() && quantity.unknown.is_some() && context.model.unknowns().len() == 1 {
            context.declare(Diagrammed(shown));
        }
        let label = if found.is_some() { quantity.caption() } else { late_values::label(context, &quantity) };
        let mut plot = Plot::new(Figure::new(
            Axis::linear(style::caption(name), over.range),
            Axis::linear(&label, shown),
        ));
        plot.description = format!("A bifurcation diagram of {} against {name}.", quantity.name);

        late.iter().for_each(|late| late.draw(&mut plot, context, &quantity, found.is_some()));
        let at = [parameter.value, shown.low()];
        plot.figure.add(Mark::new(Shape::Verticals, vec![at], Colour::Vermilion).width(1.5));
        if over.range.contains(parameter.value) {
            let bindings = vec![Binding::to_axis(key::set(name), 0)];
            plot.handles.push(Handle { at, label: name.clone(), bindings });
        }
        curves.iter().for_each(|curves| curves.draw(&mut plot));
        cycles.iter().for_each(|cycles| cycles.draw(&mut plot));
        special_points::draw(&mut plot, &points);
        if let Some((curves, (found, _))) = curves.zip(found.as_ref()) {
            if are_all_known(found, over.range, parameter.value) {
                context.declare(Rests(curves.states_at(parameter.value)));
            }
            special_points::report(context, &mut plot, &points, &over);
            let cycle_counts = cycles.as_ref().map(|cycles| cycles.count(context, parameter.value));
            curves.report(context, &mut plot, &parameter, cycle_counts.flatten());
            cycles.iter().for_each(|cycles| cycles.warn(context, name));
            for doubt in &found.doubts {
                let (_, text) =
                    words::caveat(doubt, &context.model, name, &|value| html!("{}", value).plain());
                context.say(Tone::Warning, html!("{}", text));
            }
        }
        context.show(Panel::plot(Html::default(), plot).sized(12, 360));
        let Some(late) = late else { return Ok(()) };
        late.report(context, name);
        quantity.unknown.map_or(Ok(()), |unknown| long_run::report(context, unknown))
    }
}

/// Whether the branches hold every equilibrium at a value of the parameter, as far as is known.
fn are_all_known(found: &Branches, range: Interval, value: f64) -> bool {
    let mut meetings = found.bifurcations.iter().filter(|one| matches!(one.kind, Kind::Fold | Kind::Branch));
    found.doubts.is_empty()
        && !found.branches.is_empty()
        && range.contains(value)
        && meetings.all(|one| (one.parameter - value).abs() > BESIDE * range.width())
}

impl Bifurcation {
    /// If the model has none, the student is told why, and late values stand in where there can be runs.
    fn find_branches(
        &self,
        context: &mut Context,
        over: &BranchesOver,
    ) -> Shown<Option<(Rc<Branches>, Varying)>> {
        if self.branches == Some(false) && context.model.has_start() {
            return Ok(None);
        }
        let found = (*context.study.recall(over.clone(), &over.parameter)?).clone();
        let varying = || Varying::new(&context.model, &over.parameter).map_err(Unsuited::Parameter);
        let unsuited = match found.and_then(|found| Ok((found, varying()?))) {
            Ok(found) => return Ok(Some(found)),
            Err(unsuited) => unsuited,
        };
        let cause = words::objection(unsuited, &context.model, &over.parameter);
        if !context.model.has_start() {
            return Err(Stop::Unsuited(html!("{}", cause)));
        }
        context.say(Tone::Plain, html!("{} These are only the late values of runs.", cause));
        Ok(None)
    }

    fn wants_cycles(&self, context: &mut Context) -> bool {
        let may_cycle = !context.model.is_discrete() && context.model.unknowns().len() > 1;
        may_cycle && self.cycles.unwrap_or_else(|| context.dials.toggle("cycles", html!("cycles"), true))
    }

    fn wants_late_values(&self, context: &mut Context, has_branches: bool) -> bool {
        let (is_map, label) = (context.model.is_discrete(), html!("late values of runs"));
        !has_branches
            || context.model.has_start()
                && self.late.unwrap_or_else(|| context.dials.toggle("late", label, is_map))
    }
}
