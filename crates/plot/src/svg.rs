//! A figure as SVG elements.

use crate::{Drawing, FINENESS, Figure, Fine, Layout, Moment, Theme};
use plotters::prelude::IntoDrawingArea;
use plotters_backend::text_anchor::HPos;
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};
use std::fmt::{self, Write};

/// One `<g>` that fills the layout's size from the origin. All text goes through `escape`.
pub fn svg(
    figure: &Figure,
    layout: &Layout,
    theme: &Theme,
    moment: Moment,
    escape: fn(&str) -> String,
) -> String {
    let mut markup = format!(
        r#"<g transform="scale({})" stroke-linecap="round" stroke-linejoin="round">"#,
        1.0 / FINENESS
    );
    {
        let area = Fine::new(Elements { markup: &mut markup, escape }, layout).into_drawing_area();
        // Writing to a string cannot fail.
        let _ = Drawing::still(figure, layout).paint(&area, theme);
        let _ = Drawing::moving(figure, layout, moment).paint(&area, theme);
    }
    markup + "</g>"
}

struct Elements<'a> {
    markup: &'a mut String,
    escape: fn(&str) -> String,
}

type Drawn = Result<(), DrawingErrorKind<fmt::Error>>;

impl Elements<'_> {
    fn write(&mut self, element: fmt::Arguments) -> Drawn {
        writeln!(self.markup, "{element}").map_err(DrawingErrorKind::DrawingError)
    }
}

fn paint(part: &str, BackendColor { alpha, rgb: (red, green, blue) }: BackendColor) -> String {
    let opacity = if alpha < 1.0 { format!(r#" {part}-opacity="{alpha:.3}""#) } else { String::new() };
    format!(r##"{part}="#{red:02x}{green:02x}{blue:02x}"{opacity}"##)
}

fn points(path: &mut dyn Iterator<Item = BackendCoord>) -> String {
    path.map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}

impl DrawingBackend for Elements<'_> {
    type ErrorType = fmt::Error;

    /// `Fine` answers for it.
    fn get_size(&self) -> (u32, u32) {
        (0, 0)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.write(format_args!(r#"<rect x="{x}" y="{y}" width="1" height="1" {}/>"#, paint("fill", colour)))
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> Drawn {
        let (points, ink) = (points(&mut path.into_iter()), paint("stroke", style.color()));
        let width = style.stroke_width();
        self.write(format_args!(r#"<polyline fill="none" {ink} stroke-width="{width}" points="{points}"/>"#))
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> Drawn {
        let (points, ink) = (points(&mut corners.into_iter()), paint("fill", style.color()));
        self.write(format_args!(r#"<polygon {ink} points="{points}"/>"#))
    }

    /// The pen draws only discs this way; a ring is a path.
    fn draw_circle<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        radius: u32,
        style: &S,
        _: bool,
    ) -> Drawn {
        self.write(format_args!(
            r#"<circle cx="{x}" cy="{y}" r="{radius}" {}/>"#,
            paint("fill", style.color())
        ))
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, (x, y): BackendCoord) -> Drawn {
        let anchor = match style.anchor().h_pos {
            HPos::Left => "start",
            HPos::Center => "middle",
            HPos::Right => "end",
        };
        let [text, family] = [text, style.family().as_str()].map(self.escape);
        // Word processors ignore `dominant-baseline`, so the text is centred by hand.
        self.write(format_args!(
            r#"<text x="{x}" y="{:.0}" text-anchor="{anchor}" font-family="{family}" font-size="{:.0}" font-style="{}" {}>{text}</text>"#,
            f64::from(y) + 0.3 * style.size(),
            style.size(),
            style.style().as_str(),
            paint("fill", style.color()),
        ))
    }
}
