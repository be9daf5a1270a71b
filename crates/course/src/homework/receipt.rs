//! An attempt as a file that the student hands in.

use super::attempt::check_sum;
use super::{Attempt, Unreadable};
use serde::{Deserialize, Serialize};

const FORMAT: &str = "slopewise-receipt";
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Receipt {
    /// The homework's, to name it by when it is not the one being marked.
    pub title: String,
    /// By the student's clock, in the form `2026-03-01T09:30:00Z`.
    pub saved: String,
    pub attempt: Attempt,
}

#[derive(Serialize, Deserialize)]
struct Envelope {
    format: String,
    version: u32,
    receipt: Receipt,
    /// Of the contents and not their layout, so that a file which an editor has only saved again still passes.
    check: String,
}

impl Receipt {
    /// What has been typed and not tried earns nothing, and may be of any length, so it is left out.
    pub fn new(title: String, saved: String, attempt: &Attempt) -> Self {
        let mut attempt = attempt.clone();
        attempt.answers.iter_mut().for_each(|answer| answer.typed.clear());
        Self { title, saved, attempt }
    }

    fn check(&self) -> String {
        check_sum(&serde_json::to_string(self).unwrap_or_default())
    }

    pub fn write(&self) -> String {
        let file =
            Envelope { format: FORMAT.into(), version: VERSION, receipt: self.clone(), check: self.check() };
        serde_json::to_string(&file).unwrap_or_default() + "\n"
    }

    /// `None` if the text never was a receipt.
    pub fn read(text: &str) -> Option<Result<Self, Unreadable>> {
        #[derive(Deserialize)]
        struct Stamp {
            version: u32,
        }
        text.contains(FORMAT).then(|| match (serde_json::from_str(text), serde_json::from_str(text)) {
            (Ok(Stamp { version }), _) if version > VERSION => Err(Unreadable::Newer),
            (_, Ok(Envelope { receipt, check, .. })) if receipt.check() == check => Ok(receipt),
            (_, Ok(_)) => Err(Unreadable::Edited),
            _ => Err(Unreadable::Damaged),
        })
    }
}
