//! Keeps a lab's canvases painted. Heavy plots are painted a part at a time, so that the page answers meanwhile.

use crate::mount::Handle;
use crate::particles::Stream;
use crate::surface::Surface;
use crate::{dom, theme};
use plot::{Mark, Moment, Motion, Row, Theme};
use session::Lab;
use web_sys::Element;

/// With more still points than this, a lab's plots cannot all be painted in one short task.
const POINTS_AT_ONCE: usize = 100_000;
const CORNERS_IN_A_TASK: usize = 6_000;

pub struct Painter {
    owner: Handle,
    element: Element,
    /// One for each panel that is a plot.
    surfaces: Vec<Option<Surface>>,
    /// The table row that is lit.
    row: Option<Row>,
    theme: Theme,
    is_waiting: bool,
    /// The panels take turns, so that each soon shows its new axes.
    next_panel: usize,
}

impl Painter {
    pub fn new(owner: Handle, element: Element) -> Self {
        let (surfaces, theme) = (Vec::new(), theme::current());
        Self { owner, element, surfaces, row: None, theme, is_waiting: false, next_panel: 0 }
    }

    pub fn surface(&self, panel: usize) -> Option<&Surface> {
        self.surfaces.get(panel)?.as_ref()
    }

    pub fn restyle(&mut self, lab: &Lab) {
        self.read_theme();
        self.lay_out(lab);
    }

    fn read_theme(&mut self) {
        self.theme = theme::current();
        self.surfaces.iter_mut().flatten().for_each(Surface::spoil);
    }

    /// Paper cannot wait for a plot to be painted in parts.
    pub fn restyle_for_print(&mut self, lab: &Lab) {
        self.read_theme();
        self.lay_out_and_paint(lab, false);
    }

    /// A phone's window changes its height with every scroll, which should repaint nothing.
    pub fn refit(&mut self, lab: &Lab) {
        if !self.surfaces.iter().flatten().all(Surface::still_fits) {
            self.lay_out(lab);
        }
    }

    /// Fits every plot to its canvas again, and draws it.
    pub fn lay_out(&mut self, lab: &Lab) {
        self.lay_out_and_paint(lab, still_points(lab) > POINTS_AT_ONCE && !dom::prefers("print"));
    }

    fn lay_out_and_paint(&mut self, lab: &Lab, is_gradual: bool) {
        let mut spares = std::mem::take(&mut self.surfaces).into_iter();
        for (index, panel) in lab.display.panels.iter().enumerate() {
            let spare = spares.next().flatten();
            if lab.backlog.hides_panel(index) {
                self.surfaces.push(spare);
                continue;
            }
            let element = dom::find(&self.element, &format!("[data-panel='{index}']"));
            let placed = element.as_ref().zip(panel.as_plot());
            let mut surface =
                placed.and_then(|(element, plot)| Surface::new(element, plot, is_gradual, spare));
            if let Some(Surface { stream, layout, .. }) = &mut surface {
                let (earlier, ink) = (stream.take(), self.theme.colours[lab::Flow::COLOUR as usize]);
                let flow = panel.as_plot().and_then(|plot| plot.flow);
                *stream = flow.and_then(|flow| Stream::after(earlier, lab, flow, layout, ink));
            }
            self.surfaces.push(surface);
        }
        if is_gradual { self.paint_later() } else { self.finish_painting(lab) }
    }

    fn finish_painting(&mut self, lab: &Lab) {
        (0..self.surfaces.len()).for_each(|index| self.draw_panel(lab, index, false));
        let _ = self.element.remove_attribute("data-painting");
    }

    fn paint_later(&mut self) {
        dom::set(&self.element, "data-painting", "");
        if std::mem::replace(&mut self.is_waiting, true) {
            return;
        }
        let owner = self.owner.clone();
        dom::later(move || owner.with(|mounted| mounted.painter.paint_more(&mounted.lab)));
    }

    fn paint_more(&mut self, lab: &Lab) {
        self.is_waiting = false;
        let count = self.surfaces.len();
        let mut turns = (0..count).map(|ahead| (self.next_panel + ahead) % count);
        match turns.find(|&index| self.surfaces[index].as_ref().is_some_and(|surface| !surface.is_painted()))
        {
            Some(index) => {
                self.next_panel = index + 1;
                if let (Some(surface), Some(plot)) = (&mut self.surfaces[index], lab.plot(index)) {
                    surface.paint_part(plot, &self.theme, CORNERS_IN_A_TASK);
                }
                self.draw_panel(lab, index, false);
                self.paint_later();
            }
            None => drop(self.element.remove_attribute("data-painting")),
        }
    }

    /// Draws the plots for which `wanted` holds, at the clock's time.
    pub fn draw(&mut self, lab: &Lab, wanted: fn(&plot::Figure) -> bool) {
        for (index, panel) in lab.display.panels.iter().enumerate() {
            if panel.as_plot().is_some_and(|plot| wanted(&plot.figure)) {
                self.draw_panel(lab, index, true);
            }
        }
    }

    /// A still layer is kept only once it is wanted again, since painting it off the page and copying it costs more.
    fn draw_panel(&mut self, lab: &Lab, index: usize, is_again: bool) {
        let plot = lab.plot(index).filter(|_| !lab.backlog.hides_panel(index));
        if let (Some(Some(surface)), Some(plot)) = (self.surfaces.get_mut(index), plot) {
            if is_again || surface.stream.is_some() || (lab.player.playing && plot.figure.moves()) {
                surface.keep_still(&self.theme);
            }
            surface.draw(plot, &self.theme, Moment { time: lab.time(), row: self.row });
        }
    }

    /// Lights a table row and its points. With `reveal`, the table scrolls to the row.
    pub fn light(&mut self, lab: &Lab, row: Option<Row>, reveal: bool) {
        if std::mem::replace(&mut self.row, row) == row {
            return;
        }
        for lit in dom::all(&self.element, "tr.lit") {
            let _ = lit.remove_attribute("class");
        }
        let lines = lab.display.panels.iter().enumerate().filter_map(|(place, panel)| {
            let index = row.filter(|row| panel.table == Some(row.table))?.index;
            dom::find(&self.element, &format!("[data-panel=\"{place}\"] tr[data-row=\"{index}\"]"))
        });
        for line in lines {
            dom::set(&line, "class", "lit");
            if let (true, Ok(Some(scroller))) = (reveal, line.closest(".panel-text")) {
                let (inner, outer) = (line.get_bounding_client_rect(), scroller.get_bounding_client_rect());
                scroller.scroll_by_with_x_and_y(0.0, inner.top() - outer.top() - outer.height() / 2.0);
            }
        }
        self.draw(lab, |figure| figure.marks.iter().any(|mark| mark.listed().next().is_some()));
    }

    pub fn particles_move(&self) -> bool {
        self.surfaces.iter().flatten().any(|surface| surface.stream.is_some())
            && !dom::prefers(dom::REDUCED_MOTION)
    }

    /// Only those that can be seen.
    pub fn move_particles(&mut self, lab: &Lab, seconds: f64) {
        let height = f64::from(dom::root().client_height());
        for index in 0..self.surfaces.len() {
            let Some(Surface { stream: Some(stream), canvas, .. }) = &mut self.surfaces[index] else {
                continue;
            };
            let bounds = canvas.get_bounding_client_rect();
            if bounds.bottom() > 0.0 && bounds.top() < height {
                stream.particles.advance(seconds);
                self.draw_panel(lab, index, true);
            }
        }
    }
}

fn still_points(lab: &Lab) -> usize {
    let plots = lab.display.panels.iter().filter_map(|panel| panel.as_plot());
    let is_still = |mark: &&Mark| mark.motion == Motion::Still;
    plots.flat_map(|plot| &plot.figure.marks).filter(is_still).map(|mark| mark.points.len()).sum()
}
