//! One plot's canvas, sharp at any pixel ratio, with its handles.

use crate::brush::{self, context_of};
use crate::dom;
use crate::particles::Stream;
use lab::Plot;
use plot::{Drawing, Layout, Moment, Point, Theme};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlCanvasElement, HtmlElement, MouseEvent};

pub struct Surface {
    pub canvas: HtmlCanvasElement,
    pub layout: Layout,
    pub stream: Option<Stream>,
    room: Room,
    still: Still,
    /// Off the page. It holds the still layer of a figure that is moving, or is painted gradually.
    sheet: Option<HtmlCanvasElement>,
    /// The moving layer that the canvas shows, if it shows this still layer and no particles.
    shown: Option<Drawing>,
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

/// How far the still layer has got.
enum Still {
    Awaited,
    /// The sheet lacks these strokes.
    Partial(Drawing),
    Whole {
        strokes: Drawing,
        is_on_sheet: bool,
    },
}

/// The size of type that plots are designed beside.
const USUAL_TYPE: f64 = 16.0;

fn zoom() -> Option<f64> {
    let size = dom::window().get_computed_style(&dom::root()).ok()??.get_property_value("font-size").ok()?;
    Some((size.strip_suffix("px")?.parse::<f64>().ok()? / USUAL_TYPE).clamp(1.0, 4.0))
}

impl Surface {
    /// Lays `plot` out on the canvas in `panel`. `spare` is the surface that was there before.
    /// A gradual one leaves its still layer to [`paint_part`](Self::paint_part).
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
        surface.keep_still(theme);
        surface
    }

    fn unpainted(
        canvas: HtmlCanvasElement,
        plot: &Plot,
        room: Room,
        is_gradual: bool,
        spare: Option<Self>,
    ) -> Self {
        dom::resize(&canvas, room.size.map(|side| (side * room.ratio).round().max(1.0) as u32));
        let layout = Layout::new(&plot.figure, room.size);
        let still = match is_gradual {
            true => Still::Awaited,
            false => Still::Whole { strokes: Drawing::still(&plot.figure, &layout), is_on_sheet: false },
        };
        let mut surface = Self { canvas, layout, stream: None, room, still, sheet: None, shown: None };
        if let Some(spare) = spare {
            let is_same = |old: &Still| match (old, &surface.still) {
                (Still::Whole { strokes: old, .. }, Still::Whole { strokes, .. }) => {
                    !old.is_empty() && old == strokes
                }
                _ => false,
            };
            if spare.canvas == surface.canvas && spare.room == room && is_same(&spare.still) {
                (surface.still, surface.shown) = (spare.still, spare.shown);
            }
            (surface.sheet, surface.stream) = (spare.sheet, spare.stream);
        }
        surface
    }

    /// What has been painted is of no use in another theme or font.
    pub fn spoil(&mut self) {
        (self.still, self.shown) = (Still::Awaited, None);
    }

    /// Whether the canvas has the room that it was laid out in.
    pub fn still_fits(&self) -> bool {
        self.room == Room::of(&self.canvas)
    }

    pub fn is_painted(&self) -> bool {
        matches!(self.still, Still::Whole { .. })
    }

    /// The sheet, blank and as large as the canvas.
    fn fresh_sheet(&mut self) -> HtmlCanvasElement {
        let sheet = self.sheet.get_or_insert_with(|| dom::create("canvas"));
        dom::resize(sheet, [self.canvas.width(), self.canvas.height()]);
        wipe(sheet);
        sheet.clone()
    }

    /// Puts the still layer on the sheet, for a figure that is about to be drawn again and again.
    pub fn keep_still(&mut self, theme: &Theme) {
        let Still::Whole { is_on_sheet: false, .. } = self.still else { return };
        let sheet = self.fresh_sheet();
        if let Still::Whole { strokes, is_on_sheet } = &mut self.still {
            *is_on_sheet = brush::paint(&sheet, strokes, &self.layout, theme).is_some();
        }
    }

    /// Adds about `corners` of work to the sheet.
    pub fn paint_part(&mut self, plot: &Plot, theme: &Theme, corners: usize) -> Option<()> {
        if matches!(self.still, Still::Awaited) {
            self.fresh_sheet();
            self.still = Still::Partial(Drawing::still(&plot.figure, &self.layout));
        }
        let Still::Partial(lacking) = &mut self.still else { return None };
        let part = lacking.take(corners);
        if lacking.is_empty() {
            // So many strokes are not worth keeping, only to compare.
            self.still = Still::Whole { strokes: Drawing::default(), is_on_sheet: true };
        }
        self.shown = None;
        brush::paint(self.sheet.as_ref()?, &part, &self.layout, theme)
    }

    /// Does nothing if the canvas shows just this already.
    pub fn draw(&mut self, plot: &Plot, theme: &Theme, moment: Moment) -> Option<()> {
        let moving = Drawing::moving(&plot.figure, &self.layout, moment);
        if matches!(self.still, Still::Awaited)
            || (self.stream.is_none() && self.shown.as_ref() == Some(&moving))
        {
            return None;
        }
        wipe(&self.canvas);
        let (context, [across, down]) = (context_of(&self.canvas)?, self.layout.size());
        if let Some(stream) = &self.stream {
            context
                .scale(f64::from(self.canvas.width()) / across, f64::from(self.canvas.height()) / down)
                .ok()?;
            stream.draw(&context)?;
            context.reset_transform().ok()?;
        }
        match &self.still {
            Still::Whole { strokes, is_on_sheet: false } => {
                brush::paint(&self.canvas, strokes, &self.layout, theme)
            }
            _ => context.draw_image_with_html_canvas_element(self.sheet.as_ref()?, 0.0, 0.0).ok(),
        }?;
        brush::paint(&self.canvas, &moving, &self.layout, theme)?;
        self.shown = self.stream.is_none().then_some(moving);
        Some(())
    }

    /// Where the pointer is, in the layout's pixels.
    pub fn pixel(&self, event: &MouseEvent) -> Point {
        let bounds = self.canvas.get_bounding_client_rect();
        [f64::from(event.client_x()) - bounds.left(), f64::from(event.client_y()) - bounds.top()]
            .map(|along| along / self.room.zoom)
    }
}

fn wipe(canvas: &HtmlCanvasElement) -> Option<()> {
    let context = context_of(canvas)?;
    context.reset_transform().ok()?;
    context.clear_rect(0.0, 0.0, canvas.width().into(), canvas.height().into());
    Some(())
}
