//! An answer with ±, as the two answers that it stands for.

use std::ops::Range;

/// Each way to type it, with its upper and its lower sign.
const FORMS: [(&str, [char; 2]); 5] =
    [("±", ['+', '-']), ("∓", ['-', '+']), ("+/-", ['+', '-']), ("\\pm", ['+', '-']), ("\\mp", ['-', '+'])];

pub struct Signs {
    /// The text with all the upper signs, and with all the lower. Every byte keeps its place.
    pub texts: [String; 2],
    /// Where they stand.
    pub places: Vec<Range<usize>>,
}

pub fn both(text: &str) -> Option<Signs> {
    let mut signs = Signs { texts: [text.into(), text.into()], places: Vec::new() };
    for (form, each) in FORMS {
        let is_whole = |at: usize| !form.starts_with('\\') || !text[at..].starts_with(char::is_alphabetic);
        for (at, _) in text.match_indices(form).filter(|found| is_whole(found.0 + form.len())) {
            let place = at..at + form.len();
            for (text, sign) in signs.texts.iter_mut().zip(each) {
                text.replace_range(place.clone(), &format!("{sign:<0$}", form.len()));
            }
            signs.places.push(place);
        }
    }
    (!signs.places.is_empty()).then_some(signs)
}
