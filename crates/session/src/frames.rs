//! Panning and zooming. A window belongs to one plot of one view, and overrides the view's own choice.

use lab::{Display, Framing, Panel, Spec, State, Window};

/// A button's share of the window.
const PAN: f64 = 0.25;

/// A panel's view, and its place among that view's panels.
pub(crate) fn key(display: &Display, panel: usize) -> Option<(usize, usize)> {
    let view = display.panels.get(panel)?.view;
    Some((view, display.panels[..panel].iter().filter(|other| other.view == view).count()))
}

/// The window that a button asks for, or `None` for the view's own.
pub(crate) fn moved(state: &State, display: &Display, panel: usize, framing: Framing) -> Option<Window> {
    let (key, figure) = (key(display, panel)?, &display.panels[panel].as_plot()?.figure);
    let [x, y] = state.windows.get(&key).copied().unwrap_or([figure.x.shown, figure.y.shown]);
    Some(match framing {
        Framing::In => [x, y].map(|side| side.zoomed(0.5, 0.5)),
        Framing::Out => [x, y].map(|side| side.zoomed(0.5, 2.0)),
        Framing::Left => [x.shifted(-PAN), y],
        Framing::Right => [x.shifted(PAN), y],
        Framing::Down => [x, y.shifted(-PAN)],
        Framing::Up => [x, y.shifted(PAN)],
        Framing::Fit => return None,
    })
}

/// Whether the student may pan and zoom a panel.
pub(crate) fn is_free(spec: &Spec, display: &Display, panel: usize) -> bool {
    let plot = display.panels.get(panel).and_then(Panel::as_plot);
    spec.is_workbench() && plot.is_some_and(|plot| plot.figure.ruled == [true; 2])
}

/// With no window, the view chooses its own again.
pub(crate) fn set(spec: &Spec, state: &mut State, display: &Display, panel: usize, window: Option<Window>) {
    let Some(key) = key(display, panel).filter(|_| is_free(spec, display, panel)) else { return };
    match window {
        Some(window) => state.windows.insert(key, window),
        None => state.windows.remove(&key),
    };
}
