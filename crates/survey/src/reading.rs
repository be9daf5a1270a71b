//! From a file's bytes to its survey, or to the questions that stand in the way.

use crate::fields::{Fields, Interview};
use crate::records::{Halt, Records};
use crate::{Answers, Ask, LeftOut, MOST_BYTES, Survey, Vehicle};
use serde::{Deserialize, Serialize};
use sheet::Sheet;
use sheet::number::{self, Decimal};

/// The share of the work that is reading rows; the rest is sorting and counting.
const READING_SHARE: f64 = 0.9;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// The answers that it was made with.
    pub answers: Answers,
    pub asks: Vec<Ask>,
    /// Why there is no survey, unless that is an open question.
    pub refusal: Option<String>,
    pub left_out: LeftOut,
    /// What should make the student doubt the survey.
    pub doubts: Vec<String>,
    pub found: Option<Found>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Found {
    pub survey: Survey,
    /// Lines above the table.
    pub skipped_lines: usize,
    /// The time, speed and length of the first vehicle in the file.
    pub first: [f64; 3],
}

/// `proceed` is told the share that is done. If it says no, the result is `None`.
pub fn read(bytes: &[u8], answers: &Answers, proceed: &mut dyn FnMut(f64) -> bool) -> Option<Reading> {
    let mut reading = Reading { answers: answers.clone(), ..Reading::default() };
    let refuse = |words: String| {
        Some(Reading { answers: answers.clone(), refusal: Some(words), ..Reading::default() })
    };
    if bytes.len() > MOST_BYTES {
        return refuse("it is larger than the limit of 100 MB".into());
    }
    let text = match sheet::decode(bytes) {
        Ok(text) => text,
        Err(cause) => return refuse(cause.replace("plain text", "CSV")),
    };
    let Some(sheet) = Sheet::find(&text).filter(|sheet| sheet.columns.len() >= 3) else {
        return refuse("it has no table with a time, a speed and a length in each row".into());
    };
    let mut interview = Interview { answers, asks: Vec::new() };
    if let Some(fields) = interview.fields(&sheet.columns) {
        reading.fill(&sheet, &fields, &mut interview, proceed)?;
    }
    Some(Reading { asks: interview.asks, ..reading })
}

impl Reading {
    /// `None` if it was called off.
    fn fill(
        &mut self,
        sheet: &Sheet,
        fields: &Fields,
        interview: &mut Interview,
        proceed: &mut dyn FnMut(f64) -> bool,
    ) -> Option<()> {
        let mut used: Vec<usize> =
            [fields.time, fields.speed, fields.length].map(|field| field.column).to_vec();
        used.extend(fields.lane.into_iter().chain([fields.date]).flatten());
        if (1..used.len()).any(|index| used[..index].contains(&used[index])) {
            self.refusal = Some("one column is chosen for two things".into());
            return Some(());
        }
        let mut decimal = None;
        let mut records = loop {
            match Records::read(sheet, fields, decimal, &mut |share| proceed(READING_SHARE * share)) {
                Ok(records) => break records,
                Err(Halt::CalledOff) => return None,
                Err(Halt::Ambiguous(cell, line)) => {
                    let marks = [Decimal::Point, Decimal::Comma];
                    let meaning = |mark| match number::read(&cell, Some(mark)).unwrap_or_default() {
                        value if value.abs() < 1000.0 => format!("a little over {}", value.trunc()),
                        value => format!("{value}, in the thousands"),
                    };
                    let label = format!("{cell} on line {line} is");
                    let Some(chosen) = interview.ask("decimal", &label, marks.map(meaning).to_vec(), None)
                    else {
                        return Some(());
                    };
                    decimal = Some(marks[chosen]);
                }
            }
        };
        self.left_out = records.left_out;
        if records.calendar.settle(&mut records.vehicles, interview).is_none() {
            return Some(());
        }
        let Some(first) = records.vehicles.first().map(|one| [one.time, one.speed, one.length]) else {
            self.refusal = Some("every row had to be left out".into());
            return Some(());
        };
        self.doubts = doubts(&records.vehicles, records.calendar.is_utc);
        self.found = Survey::of(records.vehicles).map(|survey| Found {
            survey,
            skipped_lines: sheet.skipped_lines,
            first,
        });
        match &self.found {
            None => self.refusal = Some("no vehicle in it follows another in its lane at a gap above 0".into()),
            Some(Found { survey, .. }) if 10 * survey.dropped > survey.gaps => self.doubts.push(
                "Many gaps are not above 0. Check the units, and that the rows are not repeated or from several lanes or days under one name.".into(),
            ),
            Some(_) => {}
        }
        Some(())
    }
}

fn doubts(vehicles: &[Vehicle], is_utc: bool) -> Vec<String> {
    let mean = |part: fn(&Vehicle) -> f64| vehicles.iter().map(part).sum::<f64>() / vehicles.len() as f64;
    let is_whole =
        |unit: f64| vehicles.iter().all(|one| (one.time / unit - libm::round(one.time / unit)).abs() < 1e-6);
    let mut lanes = vec![0; vehicles.iter().map(|one| one.lane as usize + 1).max().unwrap_or(0)];
    vehicles.iter().for_each(|one| lanes[one.lane as usize] += 1);
    let has_rare_lane = lanes.iter().any(|&count| count > 0 && 10 * count * lanes.len() < vehicles.len());
    let doubts = [
        (
            has_rare_lane,
            "One lane has very few vehicles. If its name is a misspelling of another's, mend it.",
        ),
        (is_whole(60.0), "The times are in whole minutes, which is too coarse to measure gaps."),
        (
            is_whole(1.0) && !is_whole(60.0),
            "The times are in whole seconds, so each gap may be out by up to a second.",
        ),
        (is_utc, "The times are in UTC, and are shown so. The local time of day may differ."),
        (mean(|one| one.speed) > 45.0, "The mean speed is above 160 km/h. Check its column and unit."),
        (
            !(2.0..20.0).contains(&mean(|one| one.length)),
            "The mean length is unlike that of road vehicles. Check its column and unit.",
        ),
    ];
    doubts.into_iter().filter(|(holds, _)| *holds).map(|(_, words)| words.into()).collect()
}
