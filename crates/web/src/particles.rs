//! Shows a plot's particles.

use crate::{brush, dom};
use lab::Flow;
use plot::Layout;
use session::{Lab, Particles};
use wasm_bindgen::Clamped;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

pub struct Stream {
    pub particles: Particles,
    /// Off the page.
    canvas: HtmlCanvasElement,
}

impl Stream {
    /// Up to date with the lab's model and the plot's layout.
    pub fn after(
        earlier: Option<Self>,
        lab: &Lab,
        flow: Flow,
        layout: &Layout,
        ink: [u8; 3],
    ) -> Option<Self> {
        let (particles, canvas) = earlier.map(|stream| (stream.particles, stream.canvas)).unzip();
        // Trails that never move on must be drawn afresh.
        let earlier = particles.filter(|_| !dom::prefers(dom::REDUCED_MOTION));
        let particles = Particles::of(lab, flow, layout, ink, earlier)?;
        let canvas = canvas.unwrap_or_else(|| dom::create("canvas"));
        dom::resize(&canvas, particles.size.map(|side| side as u32));
        Some(Self { particles, canvas })
    }

    /// Draws on a context whose units are CSS pixels.
    pub fn draw(&self, onto: &CanvasRenderingContext2d) -> Option<()> {
        let Particles { pixels, place, size, .. } = &self.particles;
        let image = ImageData::new_with_u8_clamped_array(Clamped(pixels), size[0] as u32).ok()?;
        brush::context_of(&self.canvas)?.put_image_data(&image, 0.0, 0.0).ok()?;
        onto.draw_image_with_html_canvas_element(&self.canvas, place[0], place[1]).ok()
    }
}
