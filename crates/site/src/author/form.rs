//! Sets out numbers to fill in: markup and blanks by turns.

use course::question::{Blank, Blanks, Quantity};
use lab::{Html, html};

pub struct Form {
    within: f64,
    blanks: Vec<Blank>,
    frame: Vec<Html>,
    /// What stands after the last blank so far.
    pub markup: Html,
}

impl Form {
    pub fn new(within: f64, markup: Html) -> Self {
        Self { within, blanks: Vec::new(), frame: Vec::new(), markup }
    }

    /// Keeps the slips that this variant's numbers can tell from the right answer.
    pub fn blank(&mut self, name: Html, quantity: Quantity, answer: f64, slips: Vec<(f64, Html)>) {
        let mut blank = Blank { name, quantity, answer, within: self.within, slips: Vec::new() };
        blank.slips =
            slips.into_iter().filter(|(slip, _)| slip.is_finite() && !blank.is_near(*slip, answer)).collect();
        self.blanks.push(blank);
        self.frame.push(std::mem::take(&mut self.markup));
    }

    pub fn finish(self) -> Blanks {
        let Self { within, blanks, mut frame, markup } = self;
        frame.push(markup);
        let what = if blanks.len() == 1 { "Answer" } else { "Give each entry" };
        let accuracy = match within {
            0.0 => html!("{} exactly.", what),
            _ => html!(
                "{} to within {}. Fractions and expressions such as <code>1/3</code> are fine.",
                what,
                within
            ),
        };
        Blanks { blanks, frame, accuracy }
    }
}
