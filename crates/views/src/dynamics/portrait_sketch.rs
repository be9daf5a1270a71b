//! The student draws orbits on a bare plane, and only then sees the true ones.

use super::kinds::coordinates;
use super::portrait;
use lab::{Context, Gesture, Html, Panel, Plot, Shown, Stop, Style, Symbolic, Tone, View, html, key, style};
use plot::{Axis, Colour, Dash, Figure, Interval, Mark, Marker, Point, Shape};
use serde::{Deserialize, Serialize};
use study::dynamics::plane::Plane;
use study::dynamics::{orbits, sketch};

/// In windows: a stroke belongs to a ring if it begins this near, and is good if it keeps this near the orbit.
const AT_A_RING: f64 = 0.07;
const CLOSE: f64 = 0.12;
/// Sides that differ by less than this factor have equal axes.
const ALIKE: f64 = 1.5;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PortraitSketch {
    pub x: Interval,
    pub y: Interval,
    /// The rings from which orbits are to be drawn.
    pub starts: Vec<Point>,
}

impl View for PortraitSketch {
    fn needs_start(&self) -> bool {
        false
    }

    fn takes_strokes(&self) -> bool {
        true
    }

    fn show(&self, context: &mut Context) -> Shown {
        let unsuited = || {
            Stop::Unsuited(html!("A portrait needs two unknowns, and equations that do not hold the time."))
        };
        let axes: [_; 2] = context.quantities(&[], 2)?.try_into().map_err(|_| unsuited())?;
        let plane = Plane::new(&context.model, &axes, [self.x, self.y]).ok_or_else(unsuited)?;
        let [across, up] = [0, 1].map(|axis| Axis::linear(axes[axis].caption(), plane.window[axis]));
        let equal = (self.x.width() / self.y.width()).max(self.y.width() / self.x.width()) < ALIKE;
        let mut plot = Plot::new(Figure { equal, widest: Some(plane.widths()), ..Figure::new(across, up) });
        (plot.gesture, plot.keeps_strokes) = (Some(Gesture::Stroke), true);
        let rings = Html::join(self.starts.iter().map(|&at| coordinates(at)), ", ");
        plot.description += &html!(" Draw the orbit that leaves each of these points: {}. A point that is typed at one begins its orbit.", rings).plain();
        let pencil = Style::stroke(Colour::Blue, Dash::Solid);
        plot.name(pencil, html!("your sketch"));
        plot.name(Style::EXACT, html!("orbit"));
        for shape in [Shape::Horizontals, Shape::Verticals] {
            plot.figure.add(Mark::new(shape, vec![[0.0; 2]], Colour::Muted).opacity(0.4));
        }
        let (strokes, is_revealed) = (
            self.strokes(context.points()),
            context.dials.toggle(key::REVEAL, html!("Compare with the portrait"), false),
        );
        let (mut good, mut advice) = (0.0, None);
        for &start in &self.starts {
            let orbit = orbits::ahead(&mut context.study, &plane, start)?;
            let stroke = strokes.iter().rfind(|stroke| plane.distance(stroke[0], start) < AT_A_RING);
            let fault = match stroke.map(|stroke| sketch::likeness(&plane, stroke, &orbit)) {
                None => Some("has yet to be drawn"),
                Some(found) if found.gap > CLOSE => Some("strays from the true one"),
                Some(found) => (!found.is_whole).then_some("is right so far, but stops too soon"),
            };
            good += f64::from(fault.is_none());
            advice = advice.or(fault.map(|fault| html!(" The orbit from {} {}.", coordinates(start), fault)));
            if is_revealed {
                let arrow = portrait::arrow(&plane, &orbit, None).into_iter().flatten().collect();
                plot.figure.add(Style::EXACT.line(orbit).width(4.0).opacity(0.6));
                plot.figure.add(portrait::arrows(arrow, Colour::Muted).width(2.0));
            }
            plot.figure.marks.extend(stroke.map(|stroke| pencil.line(stroke.clone()).width(2.5)));
        }
        // A stroke that began at no ring is shown while it is the latest, so that the pencil never seems to fail.
        let stray = strokes
            .last()
            .filter(|stroke| self.starts.iter().all(|&start| plane.distance(stroke[0], start) >= AT_A_RING));
        plot.figure.marks.extend(stray.map(|stroke| pencil.line(stroke.clone()).opacity(0.4)));
        plot.figure.add(Style::dot(Colour::Ink, Marker::Ring).dots(self.starts.clone()).size(5.5));
        let (tone, text) = match (is_revealed, advice) {
            (false, _) => (
                Tone::Plain,
                html!(
                    "Begin at a ring, and draw the way that time runs. Drawing from it again replaces that orbit."
                ),
            ),
            (true, None) => (Tone::Good, html!("That is a good portrait.")),
            (true, Some(advice)) => {
                (Tone::Plain, html!("Good orbits: {} of {}.{}", good, self.starts.len(), advice))
            }
        };
        // Until the orbits are shown, nothing else tells which system a slider has chosen.
        let sliders = context.model.parameters().iter().filter(|one| one.range.is_some());
        let values =
            Html::join(sliders.map(|one| html!("{} = {}", style::symbol(&one.name), one.value)), ", ");
        context.say(tone, html!("{}{}", (!values.is_empty()).then(|| html!("Here {}. ", values)), text));
        context.measure("good", good);
        context.show(Panel::plot(Html::default(), plot).sized(12, 420));
        Ok(())
    }
}

impl PortraitSketch {
    /// A point that repeats ends a stroke. One that is exactly a ring begins one, unless it closes the stroke from that ring.
    fn strokes(&self, points: &[Point]) -> Vec<Vec<Point>> {
        let mut strokes = vec![Vec::new()];
        for &at in points {
            let last = strokes.len() - 1;
            match &mut strokes[last] {
                stroke if stroke.last() == Some(&at) => strokes.push(Vec::new()),
                stroke if self.starts.contains(&at) && stroke.first() != Some(&at) => strokes.push(vec![at]),
                stroke => stroke.push(at),
            }
        }
        strokes.retain(|stroke| !stroke.is_empty());
        strokes
    }
}
