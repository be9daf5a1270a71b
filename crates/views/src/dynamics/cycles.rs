//! A table of closed orbits, with their periods and multipliers.

use super::{framing, from_diagram};
use lab::{Context, Html, Panel, Shown, Stop, Table, Tone, View, html, number, style};
use serde::{Deserialize, Serialize};
use study::dynamics::cycles::{Cycle, CycleNear, Near, Stability};
use study::dynamics::unsuited::{MOST_UNKNOWNS, Unsuited};

/// The ranges of more unknowns would not fit.
const MOST_RANGES: usize = 3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cycles {}

impl View for Cycles {
    fn needs_start(&self) -> bool {
        false
    }

    fn show(&self, context: &mut Context) -> Shown {
        if Unsuited::for_cycles(&context.model).is_some() {
            return Err(Stop::Unsuited(html!(
                "Closed orbits are sought in autonomous differential equations with no delay or event, and at most {} unknowns.",
                MOST_UNKNOWNS
            )));
        }
        let (cycles, place, is_cut_short) = match context.model.unknowns().len() {
            1 => return Err(Stop::Unsuited(html!("A single first-order equation has no closed orbit."))),
            2 => {
                let (plane, _) = framing::plane(context)?;
                let found = from_diagram::cycles(context, &plane)?;
                (found.cycles.clone(), "in the window", found.is_cut_short)
            }
            _ if !context.model.has_start() => {
                return Err(Stop::Unsuited(html!(
                    "Beyond the plane, the search needs initial values to start from."
                )));
            }
            _ => match &*context.study.find(CycleNear)? {
                Near::Found(cycle) => (vec![cycle.clone()], "near the start", false),
                other => (Vec::new(), "near the start", matches!(other, Near::GivenUp)),
            },
        };
        if is_cut_short {
            context.say(
                Tone::Warning,
                html!("The search ran out of steps, so it may have missed a closed orbit."),
            );
        }
        if cycles.iter().any(|cycle| cycle.stability == Stability::Family) {
            let text = "The neighbours of an orbit in a family close too, so it is no limit cycle. Their periods may differ.";
            context.say(Tone::Plain, html!("{}", text));
        }
        context.measure("cycles_found", cycles.len() as f64);
        for (index, cycle) in cycles.iter().enumerate() {
            context.measure(&format!("period_{}", index + 1), cycle.period);
            context.measure(&format!("multiplier_{}", index + 1), cycle.multipliers[0].norm());
            context.measure(
                &format!("amplitude_{}", index + 1),
                (cycle.extremes[0][1] - cycle.extremes[0][0]) / 2.0,
            );
        }
        let content = match cycles.is_empty() {
            true => html!("<p class=\"unsuited\" data-no-rows>No closed orbit was found {}.</p>", place),
            false => table(context.model.unknowns(), &cycles),
        };
        context.show(Panel::text(html!("Closed orbits {}", place), content).sized(12, 120));
        Ok(())
    }
}

fn table(unknowns: &[String], cycles: &[Cycle]) -> Html {
    let headings = ["kind", "period", if unknowns.len() == 2 { "multiplier" } else { "multipliers" }];
    let ranges = unknowns.iter().take(MOST_RANGES).map(|name| style::symbol(name));
    let mut table = Table::new(headings.map(|word| html!("{}", word)).into_iter().chain(ranges).collect());
    for (index, cycle) in cycles.iter().enumerate() {
        let kind = if cycle.stability == Stability::Family { "in a family" } else { cycle.stability.name() };
        let multipliers =
            cycle.multipliers.iter().filter(|one| one.im >= 0.0).map(|&one| match one.re.abs() {
                f64::MAX => html!("over 10<sup>308</sup>"),
                _ => number::conjugates(one),
            });
        let cells = [html!("{}", kind), number::rounded(cycle.period, 7), Html::join(multipliers, ", ")];
        let ranges = cycle.extremes.iter().take(MOST_RANGES).map(|[low, high]| html!("{} to {}", low, high));
        table.row(index, cells.into_iter().chain(ranges));
    }
    table.html()
}
