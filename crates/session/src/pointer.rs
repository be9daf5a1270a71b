//! What the pointer does in a lab: it drags sliders and the handles that are bound to them, and draws strokes.

use crate::editor::Editor;
use crate::points;
use lab::{Content, Control, Display, Handle, Kind, Placed, State, Track, View};
use plot::Point;
use views::AnyView;

/// That of the slider with this key.
pub(crate) fn track<'a>(controls: &'a [Control], key: &str) -> Option<&'a Track> {
    match &controls.iter().find(|control| control.key == key)?.kind {
        Kind::Slider(track) => Some(track),
        _ => None,
    }
}

pub(crate) fn handle(display: &Display, panel: usize, index: usize) -> Option<&Handle> {
    display.panels.get(panel)?.as_plot()?.handles.get(index)
}

/// The key of each of a handle's sliders, and the notch that it takes when the handle is at a place.
pub(crate) fn notches(handle: &Handle, controls: &[Control], at: Point) -> Vec<(String, f64)> {
    let notches = handle.bindings.iter().filter_map(|binding| {
        Some((binding.key.clone(), track(controls, &binding.key)?.nearest(binding.value(at))))
    });
    notches.collect()
}

/// The view that drew a panel.
pub(crate) fn owner<'a>(
    views: &'a [Placed<AnyView>],
    display: &Display,
    panel: usize,
) -> Option<&'a dyn View> {
    Some(views.get(display.panels.get(panel)?.view)?.view.as_ref())
}

/// Whether what is drawn on a panel will be written into the model.
pub(crate) fn is_written(views: &[Placed<AnyView>], display: &Display, state: &State, panel: usize) -> bool {
    owner(views, display, panel).is_some_and(|view| view.stroke_writer(state).is_some())
}

/// Shows the stroke so far on its panel, with nothing solved.
pub(crate) fn trace(display: &mut Display, state: &State, panel: usize) -> Option<()> {
    let panel = display.panels.get_mut(panel)?;
    let Content::Plot(plot) = &mut panel.content else { return None };
    plot.trace(state.points.get(&panel.view)?);
    Some(())
}

/// The text with a view's points written into it, if the view takes them so, and the time at which the plots then show
/// them. Points that are being typed are kept, for the next to join.
pub(crate) fn with_stroke(
    views: &[Placed<AnyView>],
    display: &Display,
    editor: &Editor,
    state: &mut State,
    view: usize,
    is_finished: bool,
) -> Option<(String, f64)> {
    let owner = views.get(view)?.view.as_ref();
    let write = owner.stroke_writer(state)?;
    let figure = &points::taking_plot(display, view)?.figure;
    let stroke = if is_finished { state.points.remove(&view)? } else { state.points.get(&view)?.clone() };
    let text = write(&editor.text(state), editor.model.as_ref()?, &stroke, [figure.x.shown, figure.y.shown])?;
    Some((text, if owner.draws_start() { 0.0 } else { f64::INFINITY }))
}
