//! The kit that views are made with.
//!
//! A lesson declares a [`Spec`] and some [`View`]s, and the student's choices are a [`State`]. [`evaluate`] gives
//! each view a [`Context`], through which it adds panels, sentences and controls to a [`Display`] of plain data.

#[macro_use]
mod html;
mod kinds;

pub mod answer;
mod bench;
mod boundary;
pub mod clock;
mod command;
pub mod conditions;
mod context;
mod control;
pub mod curve;
pub mod describe;
mod dials;
mod display;
mod evaluate;
mod field;
pub mod horizon;
pub mod markup;
pub mod number;
pub mod plot_data;
pub mod section;
pub mod series;
pub mod settings;
pub mod spec;
mod spoken;
pub mod start;
mod state;
pub mod store;
pub mod style;
pub mod table;
pub mod upload;
mod view;

pub use bench::Bench;
pub use clock::{Clock, Player};
pub use command::{Change, Command, Framing, Save, Share, Transport};
pub use context::{Context, Pass, Shown, Stop};
pub use control::{Control, Entry, Kind, Track};
pub use dials::Dials;
pub use display::{
    Binding, Check, Content, Display, Download, Flow, Gesture, Handle, Note, Panel, Plot, Rule, Tone,
};
pub use evaluate::evaluate;
pub use field::Field;
pub use html::{Html, Part};
pub use series::Series;
pub use spec::Spec;
pub use state::{AXIS, State, Window, key};
pub use style::{Style, Symbolic};
pub use table::Table;
pub use view::{Placed, StrokeWriter, View};
