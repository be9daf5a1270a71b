//! Puts vehicles on one line of time, from seconds, clock times or timestamps, with or without dates.

use crate::fields::Interview;
use crate::records::Fault;
use crate::{DAY, Vehicle};
use sheet::time::{self, Date};

/// Seconds from the start of 1970 to that of 2200: no later time is believed.
const LATEST: f64 = 7.3e9;
/// Spreadsheets count days from 1900.
const SPREADSHEET_DAYS: f64 = 25_569.0;

#[derive(Default)]
pub(crate) struct Calendar {
    /// Each date with the number of vehicles that came before it in the file.
    runs: Vec<(usize, Date)>,
    last_date: String,
    count: usize,
    /// Later times are moved into the first one's zone.
    offset: Option<f64>,
    /// A date that could be read either way round.
    doubtful: Option<String>,
    pub is_utc: bool,
}

impl Calendar {
    /// Notes a vehicle's date, and gives its time apart from that. `seconds` is the cell's value, if it is a number.
    pub fn add<'r>(
        &mut self,
        cell: &'r str,
        seconds: Option<f64>,
        date: Option<&'r str>,
    ) -> Result<f64, Fault<'r>> {
        let unread = |words: &str, cell| Fault::LeftOut(words.into(), cell);
        let (seconds, date) = match seconds {
            Some(seconds) if !(0.0..LATEST + SPREADSHEET_DAYS * DAY).contains(&seconds) => {
                return Err(unread("the time is out of range", cell));
            }
            Some(seconds) => {
                // Since 1970 in UTC, unless it is so large that it must be a spreadsheet's.
                self.is_utc |= (1e9..3e9).contains(&seconds);
                (seconds, date)
            }
            None => {
                let stamp = time::stamp(cell).ok_or_else(|| unread("the time cannot be read", cell))?;
                let shift = stamp.offset.map_or(0.0, |offset| *self.offset.get_or_insert(offset) - offset);
                self.is_utc = self.offset == Some(0.0);
                (stamp.seconds + shift, Some(stamp.date).filter(|date| !date.is_empty()).or(date))
            }
        };
        if self.count > 0 && date.is_some() == self.runs.is_empty() {
            return Err(unread("it differs from the first row in having a date or not", cell));
        }
        if let Some(text) = date.filter(|text| *text != self.last_date || self.runs.is_empty()) {
            let numbered = || text.parse::<u16>().ok().map(|day| [Some(day.into()); 2]);
            let date =
                time::date(text).or_else(numbered).ok_or_else(|| unread("the date cannot be read", text))?;
            if date[0] != date[1] {
                self.doubtful.get_or_insert_with(|| text.into());
            }
            self.runs.push((self.count, date));
            text.clone_into(&mut self.last_date);
        }
        self.count += 1;
        Ok(seconds)
    }

    /// Adds the days to the vehicles' times. `None` while a question is open.
    pub fn settle(&self, vehicles: &mut [Vehicle], interview: &mut Interview) -> Option<()> {
        if self.runs.is_empty() {
            return pass_midnights(vehicles, interview);
        }
        let days = |order: usize| -> Option<Vec<i32>> {
            self.runs.iter().map(|(_, date)| Some(date[order]? - self.runs[0].1[order]?)).collect()
        };
        let days = match [days(0), days(1)] {
            [Some(first), Some(second)] if first != second => {
                let label = format!("{} has", self.doubtful.as_deref().unwrap_or_default());
                let options = ["the day first", "the month first"].map(String::from).to_vec();
                if interview.ask("date-order", &label, options, None)? == 0 { first } else { second }
            }
            [Some(days), _] | [_, Some(days)] => days,
            [None, None] => {
                let options =
                    ["day first where possible", "month first where possible"].map(String::from).to_vec();
                let order = interview.ask("date-order", "the dates are mixed; read the", options, None)?;
                self.runs.iter().map(|(_, date)| date[order].or(date[1 - order]).unwrap_or(0)).collect()
            }
        };
        let ends = self.runs.iter().skip(1).map(|(start, _)| *start).chain([vehicles.len()]);
        for (((start, _), end), day) in self.runs.iter().zip(ends).zip(days) {
            vehicles[*start..end].iter_mut().for_each(|vehicle| vehicle.time += f64::from(day) * DAY);
        }
        Some(())
    }
}

/// Rows that are in order but for a few long leaps back may run over several days, with no dates to say so.
fn pass_midnights(vehicles: &mut [Vehicle], interview: &mut Interview) -> Option<()> {
    const LEAP: f64 = 6.0 * 3600.0;
    let lanes = vehicles.iter().map(|vehicle| vehicle.lane as usize + 1).max().unwrap_or(0);
    let mut last = vec![f64::NAN; lanes];
    let moves: Vec<f64> = vehicles
        .iter()
        .map(|vehicle| vehicle.time - std::mem::replace(&mut last[vehicle.lane as usize], vehicle.time))
        .collect();
    let [onward, back] = [1.0, -1.0].map(|sign| moves.iter().filter(|&&step| sign * step > 0.0).count());
    let direction = if onward >= back { 1.0 } else { -1.0 };
    let is_in_order = 4 * onward.min(back) <= onward.max(back);
    if !is_in_order
        || vehicles.iter().any(|vehicle| vehicle.time > DAY)
        || !moves.iter().any(|step| direction * step < -LEAP)
    {
        return Some(());
    }
    let options = ["a new day has begun", "the rows are out of order"].map(String::from).to_vec();
    if interview.ask("leaps", "where the time leaps back,", options, None)? == 0 {
        let mut days = vec![0.0; lanes];
        for (vehicle, step) in vehicles.iter_mut().zip(moves) {
            let day = &mut days[vehicle.lane as usize];
            *day += if direction * step < -LEAP { direction } else { 0.0 };
            vehicle.time += *day * DAY;
        }
    }
    Some(())
}
