//! A table of the equilibria in the window of the lab's phase plane.

use super::{phase, portrait};
use crate::context::{Context, Shown};
use crate::plane::equilibria;
use crate::table::Table;
use crate::{Panel, Tone};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Equilibria {}

impl Equilibria {
    pub fn show(&self, context: &mut Context) -> Shown {
        let (plane, [across, up]) = phase::plane(context)?;
        let nullclines = plane.nullclines(context)?;
        let found = equilibria::find(context, &plane, &nullclines)?;
        let mut table = Table::new(vec![across.symbol(), up.symbol(), html!("eigenvalues"), html!("kind")]);
        for (index, point) in found.points.iter().enumerate() {
            let ([x, y], linearisation) = (point.at, point.linearisation);
            let cells = [
                html!("{}", x),
                html!("{}", y),
                linearisation.eigenvalues(),
                html!("{}", linearisation.name()),
            ];
            table.row(portrait::FIRST_ROW + index, cells);
            if let Some(caveat) = linearisation.caveat() {
                context.say(Tone::Plain, html!("{}", caveat));
            }
        }
        portrait::report_gaps(context, &found);
        context.measure("equilibria_found", found.points.len() as f64);
        let content = match found.points.is_empty() {
            true => html!("<p class=\"unsuited\">No isolated equilibrium was found in this window.</p>"),
            false => table.html(),
        };
        context.show(Panel::text(html!("Equilibria in the window"), content).sized(12, 180));
        Ok(())
    }
}
