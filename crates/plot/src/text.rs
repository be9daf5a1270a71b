//! Short labels with one raised or lowered tail, such as `10^−6` and `k_1`.

use crate::pen::Pen;
use crate::stroke::{Anchor, Lettering};
use crate::{Colour, Point};

pub(crate) const TICK_SIZE: f64 = 11.5;
pub(crate) const LABEL_SIZE: f64 = 13.0;
const SCRIPT_SCALE: f64 = 0.76;
/// The serif italic has a smaller x-height than the face used for words.
const SYMBOL_SCALE: f64 = 1.25;

/// The base, the tail, and how far the tail is lowered in ems.
fn parts(text: &str) -> (&str, &str, f64) {
    let is_tail = |tail: &str| !tail.contains([' ', '^', '_', ',']);
    match (text.split_once('^'), text.split_once('_')) {
        (Some((base, tail)), _) if is_tail(tail) => (base, tail, -0.38),
        (_, Some((base, tail))) if is_tail(tail) => (base, tail, 0.28),
        _ => (text, "", 0.0),
    }
}

/// An estimate: asking the backend would force a page layout.
pub(crate) fn width(text: &str, size: f64) -> f64 {
    let ems = |run: &str| run.chars().map(|c| if ".,′ il".contains(c) { 0.3 } else { 0.58 }).sum::<f64>();
    let (base, tail, _) = parts(text);
    size * (ems(base) + SCRIPT_SCALE * ems(tail))
}

/// Symbols are letters that stand alone; anything with a longer word in it is set upright.
fn is_symbolic(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_ascii_alphabetic());
    text.starts_with(char::is_alphabetic) && words.all(|word| word.len() <= 1)
}

pub(crate) fn write(pen: &Pen, text: &str, at: Point, anchor: Anchor, colour: Colour, size: f64) {
    let (base, tail, drop) = parts(text);
    let italic = is_symbolic(base);
    let lettering = Lettering { colour, size: if italic { size * SYMBOL_SCALE } else { size }, italic };
    if tail.is_empty() {
        return pen.write(base, at, anchor, lettering);
    }
    // Both runs are anchored where they meet, so a poor estimate cannot part them.
    let (before, after) = (width(base, size), width(tail, size * SCRIPT_SCALE));
    let join = match anchor {
        Anchor::Left => at[0] + before,
        Anchor::Center => at[0] + (before - after) / 2.0,
        Anchor::Right => at[0] - after,
    };
    pen.write(base, [join, at[1]], Anchor::Right, lettering);
    let small = Lettering { colour, size: size * SCRIPT_SCALE, italic: false };
    pen.write(tail, [join + 0.5, at[1] + drop * size], Anchor::Left, small)
}
