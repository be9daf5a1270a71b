//! Panning, zooming and turning a plot with the pointer, and reading the values under it.

use crate::dom;
use crate::mount::Mounted;
use crate::pointer::{index, main_press};
use plot::{Layout, Point};
use session::Action;
use wasm_bindgen::JsCast;
use web_sys::{Event, WheelEvent};

/// A press that moves less than this many pixels is a click.
const SLACK: f64 = 4.0;
const DEGREES_PER_PIXEL: f64 = 0.5;

/// A press on a plot's background, with the plot as it was then.
pub struct Pull {
    panel: usize,
    from: Point,
    layout: Layout,
    angles: Option<[(String, f64); 2]>,
    pub is_held: bool,
    /// Then the click that follows only ends a drag.
    pub has_moved: bool,
}

fn plot_under<'a>(mounted: &'a Mounted, event: &Event) -> Option<(usize, &'a lab::Plot, &'a Layout, Point)> {
    let panel = index(event, "data-panel")?;
    event.target()?.dyn_ref::<web_sys::HtmlCanvasElement>()?;
    let surface = mounted.painter.surface(panel)?;
    Some((panel, mounted.lab.plot(panel)?, &surface.layout, surface.pixel(event.dyn_ref()?)))
}

pub fn begin_pull(mounted: &mut Mounted, event: &Event) -> Option<()> {
    mounted.pull = None;
    let pointer = main_press(event)?;
    let (panel, plot, layout, from) = plot_under(mounted, event)?;
    let is_drawn_on = plot.gesture == Some(lab::Gesture::Stroke);
    if plot.turning.is_some() || mounted.lab.can_frame(panel) && !is_drawn_on {
        let _ = dom::target(event)?.set_pointer_capture(pointer.pointer_id());
        let (layout, angles) = (layout.clone(), plot.turning.clone());
        mounted.pull = Some(Pull { panel, from, layout, angles, is_held: true, has_moved: false });
    }
    Some(())
}

pub fn keep_pulling(mounted: &mut Mounted, event: &Event) -> Option<()> {
    let pull = mounted.pull.as_mut().filter(|pull| pull.is_held)?;
    let to = mounted.painter.surface(pull.panel)?.pixel(event.dyn_ref()?);
    let moved = [to[0] - pull.from[0], to[1] - pull.from[1]];
    pull.has_moved |= moved[0].abs().max(moved[1].abs()) > SLACK;
    let (panel, window, angles) = (pull.panel, pull.layout.dragged(moved), pull.angles.clone());
    match angles {
        _ if !pull.has_moved => {}
        Some([(turn, around), (tilt, above)]) => {
            let position = (around + DEGREES_PER_PIXEL * moved[0] + 180.0).rem_euclid(360.0) - 180.0;
            mounted.lab.act(Action::Slide { name: turn, position });
            mounted.act(Action::Slide {
                name: tilt,
                position: (above + DEGREES_PER_PIXEL * moved[1]).clamp(-90.0, 90.0),
            });
        }
        None => mounted.act(Action::Frame { panel, window }),
    }
    Some(())
}

/// A plain wheel must scroll the page. A pinch on a touchpad arrives as a wheel with Control.
pub fn zoom(mounted: &mut Mounted, event: &Event) -> Option<()> {
    let wheel = event.dyn_ref::<WheelEvent>().filter(|wheel| wheel.ctrl_key() || wheel.meta_key())?;
    let (panel, _, layout, pixel) =
        plot_under(mounted, event).filter(|(panel, ..)| mounted.lab.can_frame(*panel))?;
    event.prevent_default();
    let window = layout.zoomed(pixel, 1.0 + 0.01 * wheel.delta_y().clamp(-20.0, 25.0));
    mounted.act(Action::Frame { panel, window });
    Some(())
}

/// Shows the values at the pointer, or at the nearest point of a curve. With no plot under it, hides them.
pub fn read_out(mounted: &Mounted, event: &Event) -> Option<()> {
    dom::all(&mounted.element, ".probe[style]")
        .iter()
        .for_each(|probe| drop(probe.remove_attribute("style")));
    let (panel, plot, layout, pixel) = plot_under(mounted, event)?;
    let probe = dom::find(&mounted.element, &format!("[data-panel='{panel}'] .probe"))?;
    let (at, words, is_on_curve) = plot.reading(layout, pixel)?;
    let side = if at[0] > layout.size()[0] / 2.0 { "leftward" } else { "rightward" };
    dom::set(&probe, "class", &format!("probe {side}{}", if is_on_curve { " snapped" } else { "" }));
    probe.set_inner_html(&format!("<span>{}</span>", words.as_str()));
    mounted.painter.surface(panel).map(|surface| surface.place(&probe, at))
}
