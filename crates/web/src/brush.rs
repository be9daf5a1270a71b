//! Paints a drawing on a canvas. Plotters is given what cannot be done in bulk.

use crate::dom;
use plot::{Bulk, Drawing, FINENESS, Fine, Layout, Raster, Theme};
use plotters::prelude::IntoDrawingArea;
use plotters_canvas::CanvasBackend;
use std::f64::consts::TAU;
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement, ImageData};

pub fn context_of(canvas: &HtmlCanvasElement) -> Option<CanvasRenderingContext2d> {
    canvas.get_context("2d").ok()??.dyn_into().ok()
}

/// Over whatever the canvas shows.
pub fn paint(canvas: &HtmlCanvasElement, drawing: &Drawing, layout: &Layout, theme: &Theme) -> Option<()> {
    if drawing.is_empty() {
        return Some(());
    }
    let (context, [across, down]) = (context_of(canvas)?, layout.size().map(|side| side * FINENESS));
    let [width, height] = [canvas.width(), canvas.height()].map(f64::from);
    context.set_transform(width / across, 0.0, 0.0, height / down, 0.0, 0.0).ok()?;
    context.set_line_cap("round");
    context.set_line_join("round");
    let area = Fine::new(CanvasBackend::with_canvas_object(canvas.clone())?, layout).into_drawing_area();
    // The canvas backend fails only on coordinates that are not finite, which `plot` never gives it.
    drawing.paint_with(&area, theme, &|bulk| paint_bulk(&context, bulk, theme).is_some()).ok()
}

fn paint_bulk(context: &CanvasRenderingContext2d, bulk: Bulk, theme: &Theme) -> Option<()> {
    match bulk {
        Bulk::Raster(raster) => return copy(context, raster, theme),
        Bulk::Lines { lines, colour, width } => {
            context.begin_path();
            for line in lines {
                let mut corners = line.iter().map(|&(x, y)| (f64::from(x), f64::from(y)));
                corners.next().into_iter().for_each(|(x, y)| context.move_to(x, y));
                corners.for_each(|(x, y)| context.line_to(x, y));
            }
            context.set_stroke_style_str(colour);
            context.set_line_width(width);
            context.stroke();
        }
        Bulk::Discs { discs, colour } => {
            context.set_fill_style_str(colour);
            for ((x, y), radius) in discs {
                context.begin_path();
                context.arc(x.into(), y.into(), radius, 0.0, TAU).ok()?;
                context.fill();
            }
        }
    }
    Some(())
}

fn copy(context: &CanvasRenderingContext2d, raster: &Raster, theme: &Theme) -> Option<()> {
    let (sheet, size): (HtmlCanvasElement, _) = (dom::create("canvas"), [raster.width, raster.height()]);
    dom::resize(&sheet, size.map(|side| side as u32));
    // The image is a view of these bytes, not a copy, so they must live until it is drawn.
    let bytes = raster.bytes(theme);
    let pixels = ImageData::new_with_u8_clamped_array(Clamped(&bytes), sheet.width()).ok()?;
    context_of(&sheet)?.put_image_data(&pixels, 0.0, 0.0).ok()?;
    let [left, top] = raster.corner.map(|place| place * FINENESS);
    let [width, height] = size.map(|side| side as f64 * FINENESS);
    context.draw_image_with_html_canvas_element_and_dw_and_dh(&sheet, left, top, width, height).ok()
}
