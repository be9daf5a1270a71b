//! A lab as a goal sees it.

use crate::number::Known;

/// What a goal asks of the lab that it is set in.
pub trait Bench {
    /// Whether the display answers to the present settings.
    fn is_ready(&self) -> bool;
    fn has_own_equations(&self) -> bool;
    fn methods(&self) -> &[String];
    /// Its parameters, dials and measures.
    fn known(&self) -> Known;
    /// All that the student has chosen, as text from which the lab can be set up again.
    fn setup(&self) -> String;
}
