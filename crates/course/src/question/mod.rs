//! Checked questions. Their answers are computed at build time (see `site::author`); this marks what is typed.

mod behaviour;
mod blanks;
mod entry;
mod fields;
mod formula;
mod goal;
mod implicit;
mod markup;
mod method;
mod names;
mod packed;
mod quantity;
mod scope;
mod sitting;
mod substitution;
mod task;
mod verdict;

pub use behaviour::Behaviour;
pub use blanks::{Blank, Blanks};
pub use fields::Filled;
pub use formula::Formulas;
pub use goal::{Condition, Goal};
pub use markup::form;
pub use method::{Design, Family};
pub use names::Names;
pub use quantity::Quantity;
pub use scope::{Judge, Variable};
pub use sitting::{Button, Sitting};
pub use task::{Choice, Question, Task, Variant};
pub use verdict::{Grade, UNEXPLAINED, Verdict};
