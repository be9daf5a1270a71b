//! What a lab asks of a view.

use crate::context::{Context, Shown};
use crate::{Html, State, Window};
use lang::Model;
use plot::Point;
use serde::{Deserialize, Serialize};
use std::any::Any;

/// Draws a finding and words it.
pub trait View {
    /// # Errors
    /// When the work is called off, the model is refused, or the view does not suit it.
    fn show(&self, context: &mut Context) -> Shown;

    /// Whether it has nothing to show of a model that lacks initial values.
    fn needs_start(&self) -> bool {
        true
    }

    /// Whether it can show a boundary-value problem. A workbench offers no other view of one.
    fn takes_boundary(&self) -> bool {
        false
    }

    /// What the views beside it may ask for, through [`Context::declared`].
    fn declares(&self) -> Option<Box<dyn Any>> {
        None
    }

    /// Whether its points are strokes, which are far longer than a list of clicks.
    fn takes_strokes(&self) -> bool {
        false
    }

    /// Whether its handles stand where things start, so that dragging one takes the clock back there.
    fn rewinds(&self) -> bool {
        false
    }

    /// If its strokes belong in the model, what writes them there.
    fn stroke_writer(&self, _: &State) -> Option<StrokeWriter<'_>> {
        None
    }

    /// Whether those strokes are initial values, so that the clock goes back to show one.
    fn draws_start(&self) -> bool {
        false
    }

    /// Whether it shows one moment, so that a workbench on which it is open starts with a clock.
    fn follows_clock(&self) -> bool {
        false
    }
}

/// Gives the text of a model with a stroke, drawn on a plot with some window, written into it.
pub type StrokeWriter<'a> = Box<dyn Fn(&str, &Model, &[Point], Window) -> Option<String> + 'a>;

/// A view, and what the lesson overrides in its panels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Placed<V> {
    pub view: V,
    /// Of the first panel.
    pub title: Option<Html>,
    /// In twelfths of the lab.
    pub width: Option<u8>,
    /// In CSS pixels.
    pub height: Option<u16>,
    /// On a phone, share a row with a neighbour.
    #[serde(default)]
    pub paired: bool,
    /// Leave the view out, without a word, when it does not suit the model.
    #[serde(default)]
    pub optional: bool,
    /// The name of its section, on a workbench.
    #[serde(default)]
    pub section: String,
}
