//! One quantity against another.

use super::time;
use crate::context::{Context, Shown, Stop};
use crate::style::Style;
use crate::{Html, Panel, Plot, curve};
use plot::{Axis, Figure, Interval, Mark, Marker, Motion};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Phase {
    /// Across and up. Default: the first two unknowns.
    pub show: Vec<String>,
    pub x: Option<Interval>,
    pub y: Option<Interval>,
    pub equal: bool,
}

impl Phase {
    pub fn show(&self, context: &mut Context) -> Shown {
        let quantities = context.quantities(&self.show, 2)?;
        let [across, up] = &quantities[..] else {
            return Err(Stop::Unsuited(html!("A phase plane needs two unknowns, and this model has one.")));
        };
        let axes = [across, up].map(|quantity| Axis::linear(quantity.caption(), Interval::default()));
        let mut plot =
            Plot::new(Figure { equal: self.equal, ..Figure::new(axes[0].clone(), axes[1].clone()) });
        let mut extents = [None; 2];
        for method in context.methods.clone() {
            let (solved, style) = (context.run(method)?, Style::of(method).without_marker());
            let path = curve::path(context, &solved, [across, up], context.adapts(method))?;
            (0..2).for_each(|axis| time::widen(&mut extents[axis], curve::extent(&path.points, axis)));
            plot.figure.add(style.line(path.points.clone()).width(1.5));
            plot.figure.add(
                Mark::dots(path.points.iter().take(1).copied().collect(), Marker::Ring, style.colour)
                    .size(4.0),
            );
            if context.display.clock.is_some() {
                plot.figure.add(
                    Mark::dots(path.points, Marker::Disc, style.colour)
                        .size(4.5)
                        .motion(Motion::Frames(path.times)),
                );
            }
            if context.methods.len() > 1 {
                plot.name(style, html!("{}", method.title()));
            }
        }
        let window = |declared: Option<Interval>, held: Option<Interval>| {
            declared.filter(|_| context.is_as_declared()).unwrap_or(held.unwrap_or_default().padded(0.06))
        };
        (plot.figure.x.shown, plot.figure.y.shown) = (window(self.x, extents[0]), window(self.y, extents[1]));
        context.show(Panel::plot(Html::default(), plot));
        Ok(())
    }
}
