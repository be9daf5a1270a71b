//! The verdict on a student's own solution, as HTML.

use crate::{Html, number, style};
use lang::Answer;
use study::answer::Judged;
use study::answer::words::Words;

/// Some of the [`Words`] for a verdict, with its names and numbers set as mathematics.
pub fn worded(answer: &Answer, judged: &Judged, choose: &dyn Fn(&Words) -> String) -> Html {
    let symbol = |name: &str| style::symbol(name).as_str().to_owned();
    let number = |value, digits| number::rounded(value, digits).as_str().to_owned();
    Html::trusted(choose(&Words { answer, judged, symbol: &symbol, number: &number }))
}
