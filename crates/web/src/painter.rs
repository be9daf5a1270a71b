//! Keeps a lab's canvases painted. Heavy plots are painted a part at a time, so that the page answers meanwhile.

use crate::mount::Mounted;
use crate::surface::Surface;
use crate::{dom, theme};
use plot::{Mark, Moment, Motion};
use std::cell::RefCell;
use std::rc::Weak;

/// With more still points than this, a lab's plots cannot all be painted in one short task.
const POINTS_AT_ONCE: usize = 100_000;
const CORNERS_IN_A_TASK: usize = 6_000;

pub struct Painter {
    lab: Weak<RefCell<Mounted>>,
    is_waiting: bool,
    /// The panels take turns, so that each soon shows its new axes.
    next_panel: usize,
}

impl Painter {
    pub fn new(lab: Weak<RefCell<Mounted>>) -> Self {
        Self { lab, is_waiting: false, next_panel: 0 }
    }
}

impl Mounted {
    pub fn restyle(&mut self) {
        self.theme = theme::current();
        self.lay_out();
    }

    /// Paper cannot wait for a plot to be painted in parts.
    pub fn restyle_for_print(&mut self) {
        self.theme = theme::current();
        self.lay_out_and_paint(false);
    }

    /// A phone's window changes its height with every scroll, which should repaint nothing.
    pub fn refit(&mut self) {
        if !self.surfaces.iter().flatten().all(Surface::still_fits) {
            self.lay_out();
        }
    }

    /// Fits every plot to its canvas again, and draws it.
    pub fn lay_out(&mut self) {
        self.lay_out_and_paint(self.still_points() > POINTS_AT_ONCE && !dom::prefers("print"));
    }

    fn lay_out_and_paint(&mut self, is_gradual: bool) {
        let mut spares = std::mem::take(&mut self.surfaces).into_iter();
        for (index, panel) in self.lab.display.panels.iter().enumerate() {
            let (element, spare) =
                (dom::find(&self.element, &format!("[data-panel='{index}']")), spares.next().flatten());
            let placed = element.as_ref().zip(panel.as_plot());
            self.surfaces
                .push(placed.and_then(|(element, plot)| Surface::new(element, plot, is_gradual, spare)));
        }
        self.refresh_particles(self.theme.colours[lab::Flow::COLOUR as usize]);
        if is_gradual { self.paint_later() } else { self.finish_painting() }
    }

    fn still_points(&self) -> usize {
        let plots = self.lab.display.panels.iter().filter_map(|panel| panel.as_plot());
        let is_still = |mark: &&Mark| mark.motion == Motion::Still;
        plots.flat_map(|plot| &plot.figure.marks).filter(is_still).map(|mark| mark.points.len()).sum()
    }

    fn finish_painting(&mut self) {
        (0..self.surfaces.len()).for_each(|index| self.paint_panel(index, None));
        let _ = self.element.remove_attribute("data-painting");
    }

    fn paint_later(&mut self) {
        dom::set(&self.element, "data-painting", "");
        if std::mem::replace(&mut self.painter.is_waiting, true) {
            return;
        }
        let lab = self.painter.lab.clone();
        dom::later(move || lab.upgrade().into_iter().for_each(|lab| lab.borrow_mut().paint_more()));
    }

    fn paint_more(&mut self) {
        self.painter.is_waiting = false;
        let count = self.surfaces.len();
        let mut turns = (0..count).map(|ahead| (self.painter.next_panel + ahead) % count);
        match turns.find(|&index| self.surfaces[index].as_ref().is_some_and(|surface| !surface.is_painted()))
        {
            Some(index) => {
                self.painter.next_panel = index + 1;
                self.paint_panel(index, Some(CORNERS_IN_A_TASK));
                self.paint_later();
            }
            None => drop(self.element.remove_attribute("data-painting")),
        }
    }

    fn paint_panel(&mut self, index: usize, corners: Option<usize>) {
        let plot = self.lab.display.panels.get(index).and_then(|panel| panel.as_plot());
        if let (Some(surface), Some(plot)) = (&mut self.surfaces[index], plot) {
            surface.paint(plot, &self.theme, corners);
        }
        self.draw_panel(index);
    }

    /// Draws the plots for which `wanted` holds, at the clock's time.
    pub fn draw(&self, wanted: fn(&plot::Figure) -> bool) {
        for (index, panel) in self.lab.display.panels.iter().enumerate() {
            if panel.as_plot().is_some_and(|plot| wanted(&plot.figure)) {
                self.draw_panel(index);
            }
        }
    }

    pub fn draw_panel(&self, index: usize) {
        let plot = self.lab.display.panels.get(index).and_then(|panel| panel.as_plot());
        if let (Some(Some(surface)), Some(plot)) = (self.surfaces.get(index), plot) {
            surface.draw(plot, &self.theme, Moment { time: self.lab.time(), row: self.row });
        }
    }
}
