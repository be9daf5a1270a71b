//! A method has one colour, dash and marker everywhere; names are set as symbols.

use crate::Html;
use ode::Method;
use plot::{Colour, Dash, Mark, Marker, Point};
use serde::{Deserialize, Serialize};
use study::Quantity;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Style {
    pub colour: Colour,
    pub dash: Option<Dash>,
    pub marker: Option<Marker>,
    /// Stands for a filled region.
    pub filled: bool,
}

impl Style {
    pub const EXACT: Self = Self::stroke(Colour::Muted, Dash::Solid);

    pub const fn stroke(colour: Colour, dash: Dash) -> Self {
        Self { colour, dash: Some(dash), marker: None, filled: false }
    }

    pub const fn dot(colour: Colour, marker: Marker) -> Self {
        Self { colour, dash: None, marker: Some(marker), filled: false }
    }

    pub fn of(method: Method) -> Self {
        use {Colour::*, Dash::*, Marker::*};
        let (colour, dash, marker) = match method.name() {
            name if !method.is_built_in() => {
                // Colours and dashes that no built-in method has together. The ready methods take one each, and
                // others one of the eight that are not dotted.
                let free = [
                    (Vermilion, Dashed),
                    (Blue, DashDot),
                    (Orange, Solid),
                    (Purple, Dashed),
                    (Olive, Solid),
                    (Sky, Dashed),
                    (Vermilion, DashDot),
                    (Purple, DashDot),
                    (Green, Dotted),
                    (Blue, Dotted),
                    (Orange, Dotted),
                    (Sky, Dotted),
                    (Vermilion, Dotted),
                ];
                let sum: usize = name.bytes().map(usize::from).sum();
                let (colour, dash) =
                    free[lang::READY.iter().position(|ready| ready.name == name).unwrap_or(sum % 8)];
                (colour, dash, [Disc, Ring, Square, Diamond, Triangle, Cross][sum % 6])
            }
            "euler" => (Vermilion, Solid, Square),
            "heun" => (Orange, Dashed, Triangle),
            "midpoint" => (Olive, DashDot, Cross),
            "rk4" => (Blue, Dashed, Disc),
            "backward-euler" => (Green, Dashed, Diamond),
            "dopri5" => (Purple, Solid, Ring),
            "rkf45" => (Sky, DashDot, Diamond),
            "dop853" => (Purple, Dotted, Triangle),
            "ab4" => (Olive, Dashed, Square),
            "abm4" => (Sky, Solid, Triangle),
            "trapezoid" => (Orange, DashDot, Diamond),
            "bdf2" => (Olive, Dotted, Ring),
            "radau5" => (Green, Solid, Disc),
            "verlet" => (Green, DashDot, Triangle),
            _ => (Blue, Solid, Ring),
        };
        Self { colour, dash: Some(dash), marker: Some(marker), filled: false }
    }

    /// For the quantity at `index` among several from one run.
    pub fn nth(index: usize) -> Self {
        use Colour::*;
        let colours = [Blue, Vermilion, Green, Purple, Orange, Sky, Olive];
        let dashes = [Dash::Solid, Dash::Dashed, Dash::DashDot, Dash::Dotted];
        Self::stroke(colours[index % colours.len()], dashes[index % dashes.len()])
    }

    pub fn line(self, points: Vec<Point>) -> Mark {
        Mark::line(points, self.colour).dash(self.dash.unwrap_or_default())
    }

    pub fn dots(self, points: Vec<Point>) -> Mark {
        Mark::dots(points, self.marker.unwrap_or_default(), self.colour)
    }

    pub fn without_marker(self) -> Self {
        Self { marker: None, ..self }
    }
}

/// A method's name in its colour.
pub fn method(method: Method) -> Html {
    method_named(method, &html!("{}", method.title()))
}

pub fn method_named(method: Method, words: &Html) -> Html {
    let colour = Style::of(method).colour.name();
    html!("<span class=\"method ink-{}\" data-method=\"{}\">{}</span>", colour, method.name(), words)
}

/// A name from a model, as mathematics.
pub fn symbol(name: &str) -> Html {
    Html::trusted(lang::name_mathml(name))
}

/// A name from a model, for a label on a canvas: `x1'` becomes `x′_1`.
pub fn caption(name: &str) -> String {
    let primes = ["", "′", "″"].get(name.matches('\'').count()).copied().unwrap_or("‴");
    let bare = name.trim_end_matches('\'');
    let (base, index) = match bare.strip_suffix(']').and_then(|member| member.split_once('[')) {
        Some(member) => member,
        None => bare.split_at(bare.trim_end_matches(|sign: char| sign.is_ascii_digit()).len()),
    };
    if base.is_empty() || !base.chars().all(|sign| sign.is_alphabetic() || sign == '_') {
        return name.replace('\'', "′");
    }
    let base = if base.contains('_') { base.into() } else { symbol(base).plain() };
    if index.is_empty() { format!("{base}{primes}") } else { format!("{base}{primes}_{index}") }
}

/// An axis's label as the canvas sets it: a symbol in italic, and what follows `_` lowered.
pub fn axis_name(label: &str) -> Html {
    let (base, index) = label.split_once('_').map_or((label, None), |(base, index)| (base, Some(index)));
    let index = index.map(|index| html!("<sub>{}</sub>", index));
    match base.chars().filter(|sign| sign.is_alphabetic()).count() {
        1 => html!("<span><var>{}</var>{}</span>", base, index),
        _ => html!("<span class=\"words\">{}{}</span>", base, index),
    }
}

/// A quantity's name, for a page and for a canvas.
pub trait Symbolic {
    fn symbol(&self) -> Html;
    fn caption(&self) -> String;
}

impl Symbolic for Quantity {
    fn symbol(&self) -> Html {
        Html::trusted(self.formula.mathml())
    }

    fn caption(&self) -> String {
        caption(&self.name)
    }
}
