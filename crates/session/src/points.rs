//! The points that a student clicks, draws or types on a plot.

use lab::{Display, Gesture, Html, Plot, State, html, key, number};
use numeric::SortedMap;
use plot::{Axis, Point, Scale};

/// The oldest clicks make way for new ones.
pub(crate) const MOST_CLICKS: usize = 30;
pub(crate) const LONGEST_STROKE: usize = 4000;

/// Points in the course of being typed. A half-typed point is no fault in the lab, so it dims nothing.
#[derive(Default)]
pub(crate) struct Points {
    /// By view and axis.
    pub texts: SortedMap<(usize, usize), String>,
    /// The view and axis that kept the last point from being added, and why.
    pub problem: Option<((usize, usize), Html)>,
}

impl Points {
    pub fn enter(&mut self, view: usize, axis: usize, text: String) {
        self.texts.insert((view, axis), text);
        self.problem = None;
    }

    /// The point that has been typed for a view. If there is none, the problem is kept.
    pub fn typed(&mut self, display: &Display, view: usize) -> Option<Point> {
        let Plot { figure, .. } = taking_plot(display, view)?;
        let read = |index: usize, axis: &Axis| {
            let text = self.texts.get(&(view, index)).map_or("", String::as_str);
            coordinate(text, axis, figure.equal).map_err(|problem| ((view, index), problem))
        };
        let point = read(0, &figure.x).and_then(|x| Ok([x, read(1, &figure.y)?]));
        point.map_err(|problem| self.problem = Some(problem)).ok()
    }

    pub fn add(&mut self, state: &mut State, display: &Display, view: usize, at: Point, begins: bool) {
        let Some(&Plot { gesture: Some(gesture), keeps_strokes, .. }) = taking_plot(display, view) else {
            return;
        };
        if keeps_strokes && begins {
            state.numbers.remove(&key::dial(key::REVEAL));
            let points = state.points.get_or_insert_with(view, Vec::new);
            // The oldest strokes make way for the new one.
            while points.len() > LONGEST_STROKE * 3 / 4 {
                points.drain(
                    ..points
                        .windows(2)
                        .position(|pair| pair[0] == pair[1])
                        .map_or(points.len(), |end| end + 2),
                );
            }
            points.extend(points.last().copied());
        } else if gesture == Gesture::Stroke && begins {
            self.clear(state, Some(view));
        }
        self.problem = None;
        let points = state.points.get_or_insert_with(view, Vec::new);
        if points.last() == Some(&at) || points.len() >= LONGEST_STROKE {
            return;
        }
        if gesture == Gesture::Click && points.len() >= MOST_CLICKS {
            points.remove(0);
        }
        points.push(at);
    }

    /// Of one view, or of all. An answer that was revealed is hidden again, ready for the next try.
    pub fn clear(&mut self, state: &mut State, view: Option<usize>) {
        state.points.retain(|owner, _| view.is_some_and(|view| view != *owner));
        state.numbers.remove(&key::dial(key::REVEAL));
        self.problem = None;
    }
}

/// The first plot of a view that takes points.
pub(crate) fn taking_plot(display: &Display, view: usize) -> Option<&Plot> {
    let panels = display.panels.iter().filter(|panel| panel.view == view);
    panels.filter_map(|panel| panel.as_plot()).find(|plot| plot.gesture.is_some())
}

/// Reads a coordinate, which must fall on the plot: a point off it would seem to do nothing.
fn coordinate(text: &str, axis: &Axis, is_stretched: bool) -> Result<f64, Html> {
    let value = number::read(text).map_err(|problem| html!("{}", problem))?;
    // With equal axes, how much more is shown depends on the screen.
    let shown = if is_stretched { axis.shown.padded(1.0) } else { axis.shown };
    let [low, high] = [shown.low(), shown.high()]
        .map(|end| if axis.scale == Scale::Log { libm::pow(10.0, end) } else { end });
    match (low..=high).contains(&value) {
        true => Ok(value),
        false => Err(html!("That is off the plot. Give a number from {} to {}.", low, high)),
    }
}
