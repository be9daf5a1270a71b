//! Colours, dashes and markers by name; a theme turns the names into ink.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    #[default]
    Ink,
    Muted,
    Rule,
    Grid,
    /// What the figure is drawn on.
    Raised,
    Blue,
    Orange,
    Green,
    Vermilion,
    Purple,
    Sky,
    Olive,
}

impl Colour {
    pub const ALL: [Self; 12] = {
        use Colour::*;
        [Ink, Muted, Rule, Grid, Raised, Blue, Orange, Green, Vermilion, Purple, Sky, Olive]
    };

    /// The name of this colour's custom property in the style sheet.
    pub fn name(self) -> &'static str {
        let names = [
            "ink",
            "muted",
            "rule",
            "grid",
            "raised",
            "blue",
            "orange",
            "green",
            "vermilion",
            "purple",
            "sky",
            "olive",
        ];
        names[self as usize]
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Dash {
    #[default]
    Solid,
    Dashed,
    Dotted,
    DashDot,
}

impl Dash {
    /// Alternate lengths of ink and gap, in CSS pixels.
    pub fn pattern(self) -> &'static [f64] {
        match self {
            Self::Solid => &[],
            Self::Dashed => &[6.0, 5.0],
            Self::Dotted => &[1.0, 4.0],
            Self::DashDot => &[8.0, 4.5, 1.0, 4.5],
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Marker {
    #[default]
    Disc,
    Ring,
    Square,
    Diamond,
    Triangle,
    Cross,
}

impl Marker {
    /// The corners of a polygonal marker of unit radius, with y downward.
    pub fn corners(self) -> &'static [crate::Point] {
        match self {
            Self::Disc | Self::Ring | Self::Cross => &[],
            Self::Square => &[[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
            Self::Diamond => &[[0.0, -1.3], [1.3, 0.0], [0.0, 1.3], [-1.3, 0.0]],
            Self::Triangle => &[[0.0, -1.35], [1.2, 0.8], [-1.2, 0.8]],
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Theme {
    /// Red, green and blue for each of [`Colour::ALL`].
    pub colours: [[u8; 3]; 12],
    /// The CSS font family for ticks and words.
    pub font: String,
    /// The CSS font family for symbols, which are set in italic.
    pub symbol_font: String,
}
