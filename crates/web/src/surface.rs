//! One plot's canvas, sharp at any pixel ratio, with its handles.

use crate::dom;
use crate::particles::Stream;
use lab::Plot;
use plot::{Drawing, FINENESS, Fine, Layout, Moment, Point, Raster, Theme};
use plotters::coord::Shift;
use plotters::prelude::{DrawingArea, IntoDrawingArea};
use plotters_canvas::CanvasBackend;
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, Element, HtmlCanvasElement, HtmlElement, ImageData, MouseEvent};

pub struct Surface {
    pub canvas: HtmlCanvasElement,
    /// The still layer of a figure that moves or is painted gradually, off the page.
    still: Option<HtmlCanvasElement>,
    backlog: Backlog,
    pub layout: Layout,
    pub stream: Option<Stream>,
    room: Room,
}

#[derive(Clone, Copy, PartialEq)]
struct Room {
    /// In the layout's pixels.
    size: Point,
    /// CSS pixels in one of the layout's. Lines and lettering grow with the page's type.
    zoom: f64,
    /// The canvas's pixels in one of the layout's.
    ratio: f64,
}

impl Room {
    fn of(canvas: &HtmlCanvasElement) -> Self {
        let (bounds, zoom) = (canvas.get_bounding_client_rect(), zoom().unwrap_or(1.0));
        let size = [bounds.width() / zoom, bounds.height() / zoom];
        Self { size, zoom, ratio: zoom * dom::window().device_pixel_ratio() }
    }
}

/// What the still layer lacks.
enum Backlog {
    Everything,
    Strokes(Drawing),
    Nothing,
}

/// The size of type that plots are designed beside.
const USUAL_TYPE: f64 = 16.0;

fn zoom() -> Option<f64> {
    let size = dom::window().get_computed_style(&dom::root()).ok()??.get_property_value("font-size").ok()?;
    Some((size.strip_suffix("px")?.parse::<f64>().ok()? / USUAL_TYPE).clamp(1.0, 4.0))
}

impl Surface {
    /// Lays `plot` out on the canvas in `panel`. `spare` is the surface that was there before.
    /// Its still layer is left to [`paint`](Self::paint).
    pub fn new(panel: &Element, plot: &Plot, is_gradual: bool, spare: Option<Self>) -> Option<Self> {
        let canvas: HtmlCanvasElement = dom::find(panel, "canvas")?.dyn_into().ok()?;
        let room = Room::of(&canvas);
        let surface = Self::unpainted(canvas, plot, room, is_gradual, spare);
        let layout = &surface.layout;
        for (element, handle) in dom::all(panel, "[data-handle]").iter().zip(&plot.handles) {
            surface.place(element, layout.pixel(layout.point(layout.pixel(handle.at))));
        }
        Some(surface)
    }

    /// Moves an element that lies over the canvas to a pixel of the layout.
    pub fn place(&self, element: &Element, pixel: Point) {
        let [x, y] = pixel.map(|along| along * self.room.zoom);
        let _ =
            element.unchecked_ref::<HtmlElement>().style().set_property("translate", &format!("{x}px {y}px"));
    }

    /// Off the page, at `size` CSS pixels of `ratio` pixels each.
    pub fn detached(plot: &Plot, theme: &Theme, size: Point, ratio: f64) -> Self {
        let mut surface =
            Self::unpainted(dom::create("canvas"), plot, Room { size, zoom: 1.0, ratio }, false, None);
        surface.paint(plot, theme, None);
        surface
    }

    fn unpainted(
        canvas: HtmlCanvasElement,
        plot: &Plot,
        room: Room,
        is_gradual: bool,
        spare: Option<Self>,
    ) -> Self {
        let pixels = room.size.map(|side| (side * room.ratio).round().max(1.0) as u32);
        dom::resize(&canvas, pixels);
        let layout = Layout::new(&plot.figure, room.size);
        let (still, stream) = spare.map_or((None, None), |spare| (spare.still, spare.stream));
        let still = (is_gradual || plot.figure.moves() || plot.flow.is_some())
            .then(|| still.unwrap_or_else(|| dom::create("canvas")))
            .inspect(|still| dom::resize(still, pixels));
        let backlog = if still.is_some() { Backlog::Everything } else { Backlog::Nothing };
        Self { canvas, still, backlog, layout, stream, room }
    }

    /// Whether the canvas has the room that it was laid out in.
    pub fn still_fits(&self) -> bool {
        self.room == Room::of(&self.canvas)
    }

    pub fn is_painted(&self) -> bool {
        matches!(self.backlog, Backlog::Nothing)
    }

    /// Adds about `corners` of work to the still layer, or all that it lacks.
    pub fn paint(&mut self, plot: &Plot, theme: &Theme, corners: Option<usize>) -> Option<()> {
        let still = self.still.as_ref()?;
        let (mut drawing, area) = match std::mem::replace(&mut self.backlog, Backlog::Nothing) {
            Backlog::Everything => {
                (Drawing::still(&plot.figure, &self.layout), cleared(still, &self.layout, None, None)?)
            }
            Backlog::Strokes(drawing) => (drawing, area(still, &self.layout)?),
            Backlog::Nothing => return None,
        };
        let copy = |raster: &Raster| copy(still, raster, theme).is_some();
        let Some(corners) = corners else { return drawing.paint_with(&area, theme, &copy).ok() };
        drawing.take(corners).paint_with(&area, theme, &copy).ok()?;
        if !drawing.is_empty() {
            self.backlog = Backlog::Strokes(drawing);
        }
        Some(())
    }

    pub fn draw(&self, plot: &Plot, theme: &Theme, moment: Moment) {
        if matches!(self.backlog, Backlog::Everything) {
            return;
        }
        let Some(area) = cleared(&self.canvas, &self.layout, self.still.as_ref(), self.stream.as_ref())
        else {
            return;
        };
        // The canvas backend fails only on coordinates that are not finite, which `plot` never gives it.
        if self.still.is_none() {
            let copy = |raster: &Raster| copy(&self.canvas, raster, theme).is_some();
            let _ = Drawing::still(&plot.figure, &self.layout).paint_with(&area, theme, &copy);
        }
        let _ = Drawing::moving(&plot.figure, &self.layout, moment).paint(&area, theme);
    }

    /// Where the pointer is, in the layout's pixels.
    pub fn pixel(&self, event: &MouseEvent) -> Point {
        let bounds = self.canvas.get_bounding_client_rect();
        [f64::from(event.client_x()) - bounds.left(), f64::from(event.client_y()) - bounds.top()]
            .map(|along| along / self.room.zoom)
    }
}

/// The canvas, wiped down to `beneath` and the particles under that, and scaled to the fine units that `plot` draws in.
fn cleared(
    canvas: &HtmlCanvasElement,
    layout: &Layout,
    beneath: Option<&HtmlCanvasElement>,
    stream: Option<&Stream>,
) -> Option<DrawingArea<Fine<CanvasBackend>, Shift>> {
    let context = context_of(canvas)?;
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
    area(canvas, layout)
}

/// Paints a raster in one call, on a canvas that has been [`cleared`].
fn copy(canvas: &HtmlCanvasElement, raster: &Raster, theme: &Theme) -> Option<()> {
    let (sheet, size): (HtmlCanvasElement, _) = (dom::create("canvas"), [raster.width, raster.height()]);
    dom::resize(&sheet, size.map(|side| side as u32));
    // The image is a view of these bytes, not a copy, so they must live until it is drawn.
    let bytes = raster.bytes(theme);
    let pixels = ImageData::new_with_u8_clamped_array(Clamped(&bytes), sheet.width()).ok()?;
    context_of(&sheet)?.put_image_data(&pixels, 0.0, 0.0).ok()?;
    let ([left, top], context) = (raster.corner.map(|place| place * FINENESS), context_of(canvas)?);
    let [width, height] = size.map(|side| side as f64 * FINENESS);
    context.draw_image_with_html_canvas_element_and_dw_and_dh(&sheet, left, top, width, height).ok()
}

fn context_of(canvas: &HtmlCanvasElement) -> Option<CanvasRenderingContext2d> {
    canvas.get_context("2d").ok()??.dyn_into().ok()
}

/// The canvas as it stands, once it has been [`cleared`].
fn area(canvas: &HtmlCanvasElement, layout: &Layout) -> Option<DrawingArea<Fine<CanvasBackend>, Shift>> {
    Some(Fine::new(CanvasBackend::with_canvas_object(canvas.clone())?, layout).into_drawing_area())
}
