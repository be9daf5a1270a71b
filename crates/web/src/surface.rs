//! One plot's canvas, sharp at any pixel ratio, with its handles.

use crate::dom;
use crate::particles::Stream;
use lab::Plot;
use plot::{FINENESS, Fine, Layout, Moment, Point, Theme};
use plotters::coord::Shift;
use plotters::prelude::{DrawingArea, IntoDrawingArea};
use plotters_canvas::CanvasBackend;
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement, HtmlElement, MouseEvent};

pub struct Surface {
    pub canvas: HtmlCanvasElement,
    /// The still layer of a figure that moves, off the page.
    still: Option<HtmlCanvasElement>,
    pub layout: Layout,
    pub stream: Option<Stream>,
    /// CSS pixels in one of the layout's. Lines and lettering grow with the page's type.
    zoom: f64,
}

/// The size of type that plots are designed beside.
const USUAL_TYPE: f64 = 16.0;

fn zoom() -> Option<f64> {
    let size = dom::window().get_computed_style(&dom::root()).ok()??.get_property_value("font-size").ok()?;
    Some((size.strip_suffix("px")?.parse::<f64>().ok()? / USUAL_TYPE).clamp(1.0, 4.0))
}

impl Surface {
    /// Lays `plot` out on the canvas in `panel`. `spare` is the surface that was there before.
    pub fn new(panel: &Element, plot: &Plot, theme: &Theme, spare: Option<Self>) -> Option<Self> {
        let canvas: HtmlCanvasElement = dom::find(panel, "canvas")?.dyn_into().ok()?;
        let bounds = canvas.get_bounding_client_rect();
        let zoom = zoom().unwrap_or(1.0);
        let size = [bounds.width() / zoom, bounds.height() / zoom];
        let ratio = zoom * dom::window().device_pixel_ratio();
        let surface = Self { zoom, ..Self::on(canvas, plot, theme, size, ratio, spare) };
        let layout = &surface.layout;
        for (element, handle) in dom::all(panel, "[data-handle]").iter().zip(&plot.handles) {
            surface.place(element, layout.pixel(layout.point(layout.pixel(handle.at))));
        }
        Some(surface)
    }

    /// Moves an element that lies over the canvas to a pixel of the layout.
    pub fn place(&self, element: &Element, pixel: Point) {
        let [x, y] = pixel.map(|along| along * self.zoom);
        let _ =
            element.unchecked_ref::<HtmlElement>().style().set_property("translate", &format!("{x}px {y}px"));
    }

    /// On any canvas, at `size` CSS pixels of `ratio` pixels each.
    pub fn on(
        canvas: HtmlCanvasElement,
        plot: &Plot,
        theme: &Theme,
        size: Point,
        ratio: f64,
        spare: Option<Self>,
    ) -> Self {
        let pixels = size.map(|side| (side * ratio).round().max(1.0) as u32);
        resize(&canvas, pixels);
        let layout = Layout::new(&plot.figure, size);
        let (still, stream) = spare.map_or((None, None), |spare| (spare.still, spare.stream));
        let still = (plot.figure.moves() || plot.flow.is_some()).then(|| {
            let still = still.unwrap_or_else(|| dom::create("canvas"));
            resize(&still, pixels);
            if let Some(area) = cleared(&still, &layout, None, None) {
                let _ = plot::draw_still(&area, &plot.figure, &layout, theme);
            }
            still
        });
        Self { canvas, still, layout, stream, zoom: 1.0 }
    }

    pub fn draw(&self, plot: &Plot, theme: &Theme, moment: Moment) {
        let Some(area) = cleared(&self.canvas, &self.layout, self.still.as_ref(), self.stream.as_ref())
        else {
            return;
        };
        // The canvas backend fails only on coordinates that are not finite, which `plot` never gives it.
        if self.still.is_none() {
            let _ = plot::draw_still(&area, &plot.figure, &self.layout, theme);
        }
        let _ = plot::draw_moving(&area, &plot.figure, &self.layout, theme, moment);
    }

    /// Where the pointer is, in the layout's pixels.
    pub fn pixel(&self, event: &MouseEvent) -> Point {
        let bounds = self.canvas.get_bounding_client_rect();
        [f64::from(event.client_x()) - bounds.left(), f64::from(event.client_y()) - bounds.top()]
            .map(|along| along / self.zoom)
    }
}

pub fn resize(canvas: &HtmlCanvasElement, [width, height]: [u32; 2]) {
    if (canvas.width(), canvas.height()) != (width, height) {
        canvas.set_width(width);
        canvas.set_height(height);
    }
}

/// The canvas, wiped down to `beneath` and the particles under that, and scaled to the fine units that `plot` draws in.
fn cleared(
    canvas: &HtmlCanvasElement,
    layout: &Layout,
    beneath: Option<&HtmlCanvasElement>,
    stream: Option<&Stream>,
) -> Option<DrawingArea<Fine<CanvasBackend>, Shift>> {
    let context: CanvasRenderingContext2d = canvas.get_context("2d").ok()??.dyn_into().ok()?;
    let (width, height) = (f64::from(canvas.width()), f64::from(canvas.height()));
    context.reset_transform().ok()?;
    context.clear_rect(0.0, 0.0, width, height);
    let [across, down] = layout.size();
    if let Some(stream) = stream {
        context.scale(width / across, height / down).ok()?;
        stream.draw(&context)?;
        context.reset_transform().ok()?;
    }
    if let Some(beneath) = beneath {
        context.draw_image_with_html_canvas_element(beneath, 0.0, 0.0).ok()?;
    }
    context.scale(width / across / FINENESS, height / down / FINENESS).ok()?;
    context.set_line_cap("round");
    context.set_line_join("round");
    Some(Fine::new(CanvasBackend::with_canvas_object(canvas.clone())?, layout).into_drawing_area())
}
