//! Some of a lab's plots on one canvas off the page, with the legends and readings that the page sets in HTML.

use crate::mount::Mounted;
use crate::surface::Surface;
use crate::{brush, dom};
use lab::{Html, Plot};
use plot::{Colour, Marker, Moment, Point, Theme};
use session::export::{Face, Line};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

/// The picture is scaled to about this many pixels along its longer side.
const LONGER_SIDE: f64 = 1200.0;
/// In CSS pixels, as are the rest.
const MARGIN: f64 = 10.0;
const LINE: f64 = 20.0;
const SWATCH: f64 = 22.0;

struct Placed {
    plot: Plot,
    surface: Surface,
    corner: Point,
}

pub struct Stage {
    pub pixels: [u16; 2],
    size: Point,
    context: CanvasRenderingContext2d,
    plots: Vec<Placed>,
    theme: Theme,
}

impl Stage {
    /// The plots keep their sizes and their rows, and close up where the page has a table.
    pub fn new(lab: &Mounted, theme: Theme) -> Option<Self> {
        let shown = lab.lab.display.panels.iter().enumerate();
        let shown = shown.filter_map(|(index, panel)| {
            Some((&panel.title, panel.as_plot()?, lab.painter.surface(index)?.layout.size()))
        });
        Self::holding(shown.collect(), f64::from(lab.element.client_width()), LONGER_SIDE, theme)
    }

    /// One plot, sharp enough to print.
    pub fn of_one(title: &Html, plot: &Plot, theme: Theme) -> Option<Self> {
        Self::holding(vec![(title, plot, session::export::PICTURE_SIZE)], 0.0, f64::INFINITY, theme)
    }

    fn holding(shown: Vec<(&Html, &Plot, Point)>, room: f64, longer_side: f64, theme: Theme) -> Option<Self> {
        let canvas: HtmlCanvasElement = dom::create("canvas");
        let options = js_sys::JSON::parse(r#"{"willReadFrequently": true}"#).ok()?;
        let context = canvas.get_context_with_context_options("2d", &options).ok()??.dyn_into().ok()?;
        let mut stage = Self { pixels: [0; 2], size: [0.0; 2], context, plots: Vec::new(), theme };
        stage.set_font();

        let (mut places, mut corner, mut size) = (Vec::new(), [MARGIN; 2], [0.0_f64; 2]);
        for (title, plot, [width, height]) in shown {
            if corner[0] > MARGIN && corner[0] + width > room {
                corner = [MARGIN, size[1]];
            }
            let head = stage.heading(title, plot, corner, width);
            places.push((title, plot, corner, [width, height], head));
            corner[0] += width + MARGIN;
            size = [size[0].max(corner[0]), size[1].max(corner[1] + head + height + MARGIN)];
        }
        stage.size = [size[0].max(10.0 * LINE), size[1] + LINE + MARGIN];

        let ratio = (longer_side / stage.size[0].max(stage.size[1])).clamp(1.0, 2.0);
        stage.pixels = stage.size.map(|side| (side * ratio).round() as u16);
        dom::resize(&canvas, stage.pixels.map(u32::from));
        stage.context.scale(ratio, ratio).ok()?;
        stage.set_font();
        stage.wipe([0.0; 2], stage.size.map(|side| side + 1.0));
        for (title, plot, [left, top], size, head) in places {
            stage.heading(title, plot, [left, top], size[0]);
            // On whole pixels, so that copying the plot does not blur it.
            let corner = [left, top + head].map(|place| (place * ratio).round() / ratio);
            let surface = Surface::detached(plot, &stage.theme, size, ratio);
            stage.plots.push(Placed { plot: plot.clone(), surface, corner });
        }
        Some(stage)
    }

    /// The RGBA pixels at one time of the clock.
    pub fn shoot(&mut self, time: f64, reading: &str) -> Option<Vec<u8>> {
        self.draw(time, reading)?;
        let [width, height] = self.pixels.map(f64::from);
        Some(self.context.get_image_data(0.0, 0.0, width, height).ok()?.data().0)
    }

    /// A copy with lines of text above and below, in place of the clock's reading.
    pub fn captioned(&self, above: &[Line], below: &[Line]) -> Option<HtmlCanvasElement> {
        let ratio = f64::from(self.pixels[0]) / self.size[0];
        let [head, foot] = [above, below].map(|lines| lines.iter().map(|line| line.height).sum::<f64>());
        let bottom = head + self.size[1] - LINE - 2.0 * MARGIN;
        let canvas: HtmlCanvasElement = dom::create("canvas");
        dom::resize(&canvas, [u32::from(self.pixels[0]), ((bottom + foot + MARGIN) * ratio) as u32]);
        let context = brush::context_of(&canvas)?;
        context.set_fill_style_str(&self.name(Colour::Raised));
        context.fill_rect(0.0, 0.0, f64::from(canvas.width()), f64::from(canvas.height()));
        context
            .draw_image_with_html_canvas_element(&self.context.canvas()?, 0.0, (head * ratio).round())
            .ok()?;
        context.scale(ratio, ratio).ok()?;
        context.set_fill_style_str(&self.name(Colour::Ink));
        for (lines, mut top) in [(above, MARGIN), (below, bottom)] {
            for line in lines {
                let mut left = MARGIN;
                for run in &line.runs {
                    let (style, family) = match run.face {
                        Face::Words => ("", &self.theme.font),
                        Face::Bold => ("600", &self.theme.font),
                        Face::Upright => ("", &self.theme.symbol_font),
                        Face::Italic => ("italic", &self.theme.symbol_font),
                    };
                    context.set_font(&format!("{style} {}px {family}", line.size * run.scale()));
                    context.fill_text(&run.text, left, top + line.baseline() - line.size * run.rise).ok()?;
                    left += context.measure_text(&run.text).ok()?.width();
                }
                top += line.height;
            }
        }
        Some(canvas)
    }

    pub fn draw(&mut self, time: f64, reading: &str) -> Option<()> {
        for Placed { plot, surface, .. } in &mut self.plots {
            surface.draw(plot, &self.theme, Moment { time, row: None });
        }
        let ratio = f64::from(self.pixels[0]) / self.size[0];
        for Placed { surface, corner, .. } in &self.plots {
            self.wipe(*corner, surface.layout.size());
            self.context.save();
            self.context.reset_transform().ok()?;
            let [left, top] = corner.map(|place| (place * ratio).round());
            self.context.draw_image_with_html_canvas_element(&surface.canvas, left, top).ok()?;
            self.context.restore();
        }
        let top = self.size[1] - LINE - MARGIN;
        self.wipe([0.0, top], [self.size[0], LINE + MARGIN]);
        self.write(reading, [MARGIN, top], self.size[0] - 2.0 * MARGIN);
        Some(())
    }

    /// Writes a plot's title and legend within `width`, and returns the height that they take.
    fn heading(&self, title: &Html, plot: &Plot, corner: Point, width: f64) -> f64 {
        let title = (!title.is_empty()).then_some((None, title));
        let mut at = corner;
        for (style, words) in
            title.into_iter().chain(plot.legend.iter().map(|(style, words)| (Some(style), words)))
        {
            let (words, indent) = (words.plain(), if style.is_some() { SWATCH + 5.0 } else { 0.0 });
            let length = indent + self.context.measure_text(&words).map_or(0.0, |text| text.width());
            if at[0] > corner[0] && at[0] + length > corner[0] + width {
                at = [corner[0], at[1] + LINE];
            }
            if let Some(style) = style {
                self.swatch([at[0], at[1] + LINE / 2.0], style);
            }
            self.write(&words, [at[0] + indent, at[1]], width - indent);
            at[0] += length + 1.5 * MARGIN;
        }
        at[1] + LINE - corner[1]
    }

    fn swatch(&self, [left, middle]: Point, style: &lab::Style) {
        let context = &self.context;
        self.choose(style.colour);
        let stroke = |pattern: &[f64]| {
            let _ =
                context.set_line_dash(&pattern.iter().copied().map(JsValue::from).collect::<js_sys::Array>());
            context.set_line_width(2.0);
            context.stroke();
        };
        if style.filled {
            context.set_global_alpha(0.25);
            context.fill_rect(left, middle - 5.0, SWATCH, 10.0);
            context.set_global_alpha(1.0);
        }
        if let Some(dash) = style.dash {
            context.begin_path();
            context.move_to(left, middle);
            context.line_to(left + SWATCH, middle);
            stroke(dash.pattern());
        }
        if let Some(marker) = style.marker {
            let centre = left + SWATCH / 2.0;
            context.begin_path();
            marker.corners().iter().for_each(|[x, y]| context.line_to(centre + 3.5 * x, middle + 3.5 * y));
            if marker == Marker::Cross {
                for side in [-3.0, 3.0] {
                    context.move_to(centre - 3.0, middle + side);
                    context.line_to(centre + 3.0, middle - side);
                }
            } else if marker.corners().is_empty() {
                let _ = context.arc(centre, middle, 3.5, 0.0, std::f64::consts::TAU);
            }
            if matches!(marker, Marker::Ring | Marker::Cross) { stroke(&[]) } else { context.fill() }
        }
    }

    fn set_font(&self) {
        self.context.set_font(&format!("13px {}", self.theme.font));
        self.context.set_text_baseline("middle");
    }

    fn name(&self, colour: Colour) -> String {
        let [red, green, blue] = self.theme.colours[colour as usize];
        format!("rgb({red} {green} {blue})")
    }

    fn choose(&self, colour: Colour) {
        let name = self.name(colour);
        self.context.set_fill_style_str(&name);
        self.context.set_stroke_style_str(&name);
    }

    fn wipe(&self, [left, top]: Point, [width, height]: Point) {
        self.choose(Colour::Raised);
        self.context.fill_rect(left, top, width, height);
    }

    fn write(&self, words: &str, [left, top]: Point, widest: f64) {
        self.choose(Colour::Ink);
        let _ = self.context.fill_text_with_max_width(words, left, top + LINE / 2.0, widest);
    }
}
