//! A space–time diagram: every member of a family of positions, against time.

use super::family;
use crate::common::time_plot;
use lab::{Context, Html, Panel, Shown, Style, View, html, style};
use plot::{Colour, Dash, GAP, Interval, Mark, Marker, Point};
use serde::{Deserialize, Serialize};
use study::family::slow_spells;

const SLOW: Style = Style::stroke(Colour::Vermilion, Dash::Solid);
/// The room left round the slow stretches, in gaps between members.
const MARGIN: f64 = 4.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spacetime {
    /// The family of positions. Default: the model's first family.
    pub of: String,
    /// An expression for a speed. Slower stretches are drawn bold, and the window closes in on them.
    pub slow: String,
    /// The label of the vertical axis.
    pub axis: Option<String>,
}

impl View for Spacetime {
    fn show(&self, context: &mut Context) -> Shown {
        let family = family::of(context, &self.of)?;
        let (times, count) = (&family.times, family.members.len());
        let limit =
            family::optional(context, &family.solved, &self.slow, &times[..1])?.map(|values| values[0]);
        let label = self.axis.clone().unwrap_or(style::caption(&family.name));
        let mut plot = time_plot::empty(context, label);
        let width = if count <= 12 { 1.5 } else { 0.8 };
        let mut slow: Vec<Point> = Vec::new();
        for column in &family.columns {
            let points: Vec<Point> = times.iter().zip(column).map(|(&t, &x)| [t, x]).collect();
            let spells = slow_spells(times, column, limit.unwrap_or(f64::NAN));
            for at in (1..points.len()).filter(|&at| spells[at]) {
                if at == 1 || !spells[at - 1] {
                    slow.extend([GAP, points[at - 1]]);
                }
                slow.push(points[at]);
            }
            plot.figure.add(Mark::line(points, Colour::Blue).width(width));
        }
        let whole = Interval::holding(family.columns.iter().flatten().copied()).unwrap_or_default();
        let spacing = (family.columns[0][0] - family.columns[count - 1][0]).abs() / (count.max(2) - 1) as f64;
        let close = Interval::holding(slow.iter().map(|point| point[1])).map(|held| {
            Interval::new(held.low() - MARGIN * spacing, held.high() + MARGIN * spacing).within(whole)
        });
        plot.figure.y.shown = close.unwrap_or(whole).padded(0.06);
        plot.figure.add(SLOW.line(slow).width(width + 1.5));
        if let Some(limit) = limit {
            plot.name(SLOW, html!("{} (bold)", family::slow_words(limit, "")));
        }
        let touch = family.approach().filter(|approach| approach.gap == 0.0);
        if let Some(touch) = &touch {
            let at = [touch.t, family.value(touch.behind, touch.t)];
            plot.figure.add(Mark::dots(vec![at], Marker::Disc, Colour::Orange).size(12.0).opacity(0.4));
            plot.figure.add(Mark::dots(vec![at], Marker::Cross, Colour::Ink).size(5.0).width(2.5));
        }
        time_plot::add_cursor(context, &mut plot);
        let touch = touch.map(|touch| html!(" Two of them first meet at time {}.", touch.t));
        plot.description = html!(
            "The paths of {} members of {} against time, between {} and {}.{}",
            count,
            family.name,
            whole.low(),
            whole.high(),
            touch
        )
        .plain();
        context.show(Panel::plot(Html::default(), plot));
        Ok(())
    }
}
