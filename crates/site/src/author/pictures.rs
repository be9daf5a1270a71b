//! Gives each plot of a built lab its pictures: one for a wide window and one for a phone.
//!
//! The lengths are those of `www/styles/lab.css`, in pixels, and `tests/browser/pictures.test.mjs` holds the two together.

use lab::{Html, Panel};
use plot::{Moment, Point};
use session::Lab;

/// The width of a lab's twelve columns, and the gap between two.
const WIDE: [f64; 2] = [1038.0, 20.0];
/// On a phone 390 pixels wide, the most room that a plot has: alone, in a lab that is worked by a handle, and in a pair.
const NARROW: [Point; 3] = [[358.0, 343.0], [358.0, 257.0], [171.0, 203.0]];

/// A plot is as high as the highest panel of its row, unless one of them spans two rows.
fn wide_size(panels: &[Panel], index: usize) -> Point {
    let (mut row, mut columns) = (0..0, 0);
    for (place, panel) in panels.iter().enumerate() {
        if columns + panel.width > 12 {
            if place > index {
                break;
            }
            (row.start, columns) = (place, 0);
        }
        (row.end, columns) = (place + 1, columns + panel.width);
    }
    let row = if panels[row.clone()].iter().any(|panel| panel.tall) { index..index + 1 } else { row };
    let ([full, gap], height) =
        (WIDE, panels[row].iter().map(Panel::rounded_height).max().unwrap_or_default());
    [(f64::from(panels[index].width) * (full + gap) / 12.0 - gap).round(), height.into()]
}

fn narrow_size(panels: &[Panel], index: usize) -> Point {
    let has_handle = panels[0].as_plot().is_some_and(|plot| !plot.handles.is_empty());
    let drives_another = has_handle && panels[1..].iter().any(|panel| panel.as_plot().is_some());
    let [width, highest] = NARROW[if panels[index].paired { 2 } else { usize::from(drives_another) }];
    [width, highest.min(panels[index].rounded_height().into())]
}

/// For each panel. The browser's own markup has no pictures, so they go when it first paints the canvases.
pub(super) fn of(lab: &Lab) -> Vec<Html> {
    // A workbench's plots take whatever room the window has.
    if lab.spec.is_workbench() {
        return Vec::new();
    }
    let (panels, moment) = (&lab.display.panels, Moment { time: lab.time(), row: None });
    let pair = |(index, panel): (usize, &Panel)| {
        let Some(plot) = panel.as_plot() else { return Html::default() };
        let sizes = [
            ("picture wide-picture", wide_size(panels, index)),
            ("picture narrow-picture", narrow_size(panels, index)),
        ];
        let picture = |(class, size)| plot::picture(&plot.figure, size, moment, class, Html::escape);
        sizes.into_iter().filter_map(picture).map(Html::trusted).collect()
    };
    panels.iter().enumerate().map(pair).collect()
}
