//! The thing itself: shapes bound to the model's expressions, moving with the clock.

use super::drawn_path;
use super::piece::Piece;
use crate::common::time_plot;
use lab::{Context, Html, Panel, Plot, Shown, View, curve, describe, html};
use plot::{Axis, Figure, Interval};
use serde::{Deserialize, Serialize};
use study::sample;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    /// What to show at least. The window widens to hold whatever moves.
    pub x: Option<Interval>,
    pub y: Option<Interval>,
    /// The labels of the axes. An empty one hides its axis.
    pub axes: [String; 2],
    pub equal: bool,
    /// The window stays as declared.
    pub fixed: bool,
    /// What the scene shows, for those who cannot see it.
    pub description: String,
    pub shapes: Vec<Piece>,
    /// Two quantities whose definitions a stroke on the scene replaces, by tables of its points.
    pub draw: Option<[String; 2]>,
}

impl Default for Scene {
    fn default() -> Self {
        let (axes, description, shapes) = Default::default();
        Self { x: None, y: None, axes, equal: true, fixed: false, description, shapes, draw: None }
    }
}

impl View for Scene {
    fn takes_strokes(&self) -> bool {
        true
    }

    fn rewinds(&self) -> bool {
        true
    }

    fn stroke_writer(&self, _: &lab::State) -> Option<lab::StrokeWriter<'_>> {
        let names = self.draw.as_ref()?;
        Some(Box::new(|text, model, stroke, [across, _]| {
            drawn_path::write(text, model, names, stroke, across.width())
        }))
    }

    fn show(&self, context: &mut Context) -> Shown {
        let solved = context.run(context.methods[0])?;
        let clock = context.display.clock.as_ref();
        let times = clock.map_or(vec![sample::reach(&solved)[1]], |clock| clock.times.clone());
        let [x, y] = self.axes.each_ref().map(|label| Axis::linear(label, Interval::default()));
        let ruled = self.axes.each_ref().map(|label| !label.is_empty());
        let mut plot = Plot::new(Figure { equal: self.equal, ruled, ..Figure::new(x, y) });
        let mut extents = [None; 2];
        for piece in &self.shapes {
            if !piece.toggle.is_empty()
                && !context.dials.toggle(&piece.toggle, html!("{}", piece.toggle), false)
            {
                continue;
            }
            let drawing = piece.draw(context, &solved, &times)?;
            (0..2)
                .for_each(|axis| time_plot::widen(&mut extents[axis], curve::extent(&drawing.places, axis)));
            plot.figure.marks.extend(drawing.marks);
            plot.handles.extend(drawing.handle);
            if let Some((style, label)) = piece.legend() {
                plot.name(style, html!("{}", label));
            }
        }
        let window = |declared: Option<Interval>, held: Option<Interval>| {
            let held = held.unwrap_or_default().padded(0.08);
            declared.map_or(held, |declared| if self.fixed { declared } else { declared.union(held) })
        };
        (plot.figure.x.shown, plot.figure.y.shown) = (window(self.x, extents[0]), window(self.y, extents[1]));
        self.draw.iter().for_each(|names| drawn_path::offer(context, &mut plot, names));
        plot.description.clone_from(&self.description);
        if plot.legend.is_empty() {
            for quantity in context.quantities(&[], 2)? {
                let points =
                    curve::against_time(context, &solved, &quantity, context.adapts(context.methods[0]))?;
                plot.description +=
                    &html!(" {}", describe::quantity(&quantity.name, &points, &solved)).plain();
            }
        } else {
            describe::marks(&mut plot);
        }
        plot.description += &html!(" {}", describe::run(&solved)).plain();
        // With or without axes, a scene's places are the model's own values.
        plot.own_series = None;
        context.show(Panel::plot(Html::default(), plot).sized(12, 400));
        Ok(())
    }
}
