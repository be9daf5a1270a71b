//! An attempt as one line of ASCII, which a platform or the browser keeps until the student returns.

use super::attempt::{check_sum, plain_id};
use super::{Answer, Attempt, Paper, Unreadable};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

const VERSION: u32 = 1;

pub struct Suspended {
    pub text: String,
    /// The questions whose latest entries did not fit. Their tries, hints and marks did.
    pub shortened: Vec<usize>,
}

/// In at most `room` characters: earlier tries go first, and then the longest answers.
pub fn suspend(attempt: &Attempt, room: usize) -> Suspended {
    let mut kept = Attempt { student: signature(&attempt.student), ..attempt.clone() };
    let mut shortened = Vec::new();
    let length = |answer: &Answer| answer.given.iter().flatten().chain(&answer.typed).map(String::len).sum();
    loop {
        let json = serde_json::to_string(&kept).unwrap_or_default();
        let text = format!("{VERSION}.{}.{}", BASE64_URL_SAFE_NO_PAD.encode(&json), check_sum(&json));
        let sizes = kept.answers.iter().map(|answer| (answer.given.len() > 1, length(answer)));
        match sizes.enumerate().max_by_key(|(_, size): &(_, (bool, usize))| *size) {
            Some((index, (true, _))) if text.len() > room => drop(kept.answers[index].given.remove(0)),
            Some((index, (_, 1..))) if text.len() > room => {
                let Answer { given, typed, .. } = &mut kept.answers[index];
                (*given, *typed) = Default::default();
                shortened.push(index);
            }
            _ => return Suspended { text, shortened },
        }
    }
}

/// # Errors
/// Unless the text is empty, or is this student's attempt at this paper.
pub fn resume(paper: &Paper, student: &str, text: &str) -> Result<Attempt, Unreadable> {
    let blank = paper.blank_attempt(student);
    if text.is_empty() {
        return Ok(blank);
    }
    let (version, rest) = text.split_once('.').ok_or(Unreadable::Damaged)?;
    if version.parse().is_ok_and(|version: u32| version > VERSION) {
        return Err(Unreadable::Newer);
    }
    let saved = unpack(rest).ok_or(Unreadable::Damaged)?;
    if saved.homework != paper.key || saved.student != signature(student) {
        return Err(Unreadable::Foreign);
    }
    Some(Attempt { student: blank.student, ..saved })
        .filter(|own| paper.admits(own))
        .ok_or(Unreadable::Damaged)
}

fn unpack(text: &str) -> Option<Attempt> {
    let (body, check) = text.split_once('.')?;
    let json = String::from_utf8(BASE64_URL_SAFE_NO_PAD.decode(body).ok()?).ok()?;
    serde_json::from_str(&json).ok().filter(|_| check_sum(&json) == check)
}

/// Stands for an id, which may be long.
fn signature(student: &str) -> String {
    check_sum(&plain_id(student))
}
