//! Parts that views in several folders draw with. None is a view.

pub mod axes;
pub mod pencil;
pub mod pins;
pub mod samples;
pub mod scalar;
pub mod slopes;
pub mod time_plot;
pub mod truth;
pub mod window;
