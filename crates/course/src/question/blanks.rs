//! Numbers to fill in, each with the wrong values that have a name.

use super::entry::unequal_sides;
use super::{Grade, Quantity, UNEXPLAINED, Verdict};
use lab::{Html, html};
use serde::{Deserialize, Serialize};

/// An answer within this many tolerances is called close.
const CLOSE: f64 = 10.0;
/// Relative. It lets `0.3/0.1` count as exactly 3.
const ROUND_OFF: f64 = 1e-14;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blanks {
    /// In the order in which they are worked out.
    pub blanks: Vec<Blank>,
    /// The markup before, between and after the fields.
    pub frame: Vec<Html>,
    /// The tolerance in words.
    pub accuracy: Html,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blank {
    pub name: Html,
    pub quantity: Quantity,
    pub answer: f64,
    pub within: f64,
    pub slips: Vec<(f64, Html)>,
}

impl Blank {
    pub fn is_near(&self, value: f64, target: f64) -> bool {
        (value - target).abs() <= self.within * (1.0 + 1e-9) + ROUND_OFF * target.abs()
    }

    /// The value of an entry. In a chain such as `1/8 = 0.125`, it is right only if every side is.
    fn read(&self, entry: &str) -> Result<f64, Html> {
        let is_count = self.within == 0.0 && self.answer.fract() == 0.0;
        let typical = self.answer.abs().max(self.within);
        let values = self.quantity.read(entry, is_count)?;
        let values: Vec<f64> = values.into_iter().map(|value| self.quantity.scaled(value, typical)).collect();
        let last = values[values.len() - 1];
        if !values.iter().all(|value| self.is_near(*value, last)) {
            return Err(unequal_sides());
        }
        Ok(values.into_iter().find(|value| !self.is_near(*value, self.answer)).unwrap_or(last))
    }

    fn diagnose(&self, value: f64) -> Html {
        let slips = self.slips.iter().filter(|(slip, _)| self.is_near(value, *slip));
        match slips.min_by(|a, b| (a.0 - value).abs().total_cmp(&(b.0 - value).abs())) {
            Some((_, says)) => says.clone(),
            None if self.is_near(-value, self.answer) => html!("The size is right, but check the sign."),
            None if (value - self.answer).abs() <= (CLOSE * self.within).min(0.05 * self.answer.abs()) => {
                html!("It is close, but outside the tolerance. Keep more digits as you work.")
            }
            None => html!("{}", UNEXPLAINED),
        }
    }
}

impl Blanks {
    /// Explains the first wrong blank only, since later ones may follow from it.
    pub(super) fn mark(&self, entries: &[String]) -> Verdict {
        let is_alone = self.blanks.len() == 1;
        let named =
            |blank: &Blank, says: Html| if is_alone { says } else { html!("{}: {}", blank.name, says) };
        let grade = |(blank, entry): (&Blank, &String)| match blank.read(entry) {
            Ok(value) if blank.is_near(value, blank.answer) => (Some(Grade::Right), Html::default()),
            Ok(value) => (Some(Grade::Wrong), named(blank, blank.diagnose(value))),
            Err(_) if entry.trim().is_empty() && !is_alone => (None, html!("Fill in {} next.", blank.name)),
            Err(problem) => (Some(Grade::Unread), named(blank, problem)),
        };
        let marks: Vec<_> = self.blanks.iter().zip(entries).map(grade).collect();
        let first =
            |grade: Option<Grade>| marks.iter().find(|mark| mark.0 == grade).map(|mark| mark.1.clone());
        let verdict = match (first(Some(Grade::Unread)), first(Some(Grade::Wrong)), first(None)) {
            (Some(says), ..) => Verdict::new(Grade::Unread, says),
            (_, Some(says), _) => Verdict::new(Grade::Wrong, says),
            (_, _, Some(says)) => Verdict::new(
                Grade::Unread,
                html!("{}{}", first(Some(Grade::Right)).map(|_| "Right so far. "), says),
            ),
            _ => Verdict::new(Grade::Right, Html::default()),
        };
        Verdict { fields: marks.into_iter().map(|mark| mark.0).collect(), ..verdict }
    }
}
