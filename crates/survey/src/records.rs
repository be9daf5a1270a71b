//! Rows into vehicles, with an account of every row that is left out.

use crate::Vehicle;
use crate::clock::Calendar;
use crate::fields::{Fields, Measured, is_spelling};
use serde::{Deserialize, Serialize};
use sheet::number::{self, Decimal, Unread};
use sheet::{Row, Sheet};
use std::collections::BTreeMap;

const MOST_LANES: usize = 1000;
/// Rows left out beyond this many are counted by reason, but not listed.
const MOST_LISTED: usize = 1000;
const ROWS_BETWEEN_REPORTS: usize = 2048;
/// In m/s and metres. A detector's codes for a fault, such as 0, −1 and 999, lie outside.
const FASTEST: f64 = 100.0;
const LONGEST: f64 = 60.0;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    pub words: String,
    pub rows: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct LeftOut {
    pub reasons: Vec<Reason>,
    /// The first of the rows: its line, the index of its reason, and the cell at fault.
    pub listed: Vec<(usize, usize, String)>,
}

impl LeftOut {
    pub fn total(&self) -> usize {
        self.reasons.iter().map(|reason| reason.rows).sum()
    }

    pub fn add(&mut self, line: usize, words: String, cell: &str) {
        let index = self.reasons.iter().position(|reason| reason.words == words).unwrap_or_else(|| {
            self.reasons.push(Reason { words, rows: 0 });
            self.reasons.len() - 1
        });
        self.reasons[index].rows += 1;
        if self.listed.len() < MOST_LISTED {
            self.listed.push((line, index, cell.chars().take(40).collect()));
        }
    }
}

pub(crate) enum Fault<'a> {
    /// The reason and the cell.
    LeftOut(String, &'a str),
    Ambiguous(&'a str),
}

pub(crate) enum Halt {
    CalledOff,
    /// A number with two readings, and its line.
    Ambiguous(String, usize),
}

#[derive(Default)]
pub(crate) struct Records {
    /// Their times do not yet count their dates, which `calendar` holds.
    pub vehicles: Vec<Vehicle>,
    pub calendar: Calendar,
    pub left_out: LeftOut,
    lanes: BTreeMap<String, u32>,
    lane_name: String,
}

struct Reader<'a> {
    sheet: &'a Sheet<'a>,
    fields: &'a Fields,
    decimal: Option<Decimal>,
}

impl Reader<'_> {
    fn number<'r>(&self, row: &Row<'r>, name: &str, field: Measured) -> Result<f64, Fault<'r>> {
        let cell = row.cell(field.column);
        let fault = |words: &str| Err(Fault::LeftOut(format!("the {name} {words}"), cell));
        let (digits, written) = number::split_unit(cell);
        match (number::read(digits, self.sheet.columns[field.column].decimal.or(self.decimal)), field.unit) {
            _ if cell.is_empty() => fault("is missing"),
            (Ok(value), Some(unit)) if written.is_empty() || is_spelling(unit, written) => Ok(value * unit.1),
            (Ok(_), _) => fault("is in another unit"),
            (Err(Unread::Ambiguous), _) => Err(Fault::Ambiguous(digits)),
            (Err(Unread::NotANumber), _) => fault("is not a number"),
        }
    }

    fn size<'r>(&self, row: &Row<'r>, name: &str, field: Measured, most: f64) -> Result<f64, Fault<'r>> {
        let fault =
            |words: &str| Err(Fault::LeftOut(format!("the {name} is {words}"), row.cell(field.column)));
        match self.number(row, name, field)? {
            value if value <= 0.0 => fault("not above 0"),
            value if value > most => fault("too great for a road vehicle"),
            value => Ok(value),
        }
    }

    fn add<'r>(&self, row: &Row<'r>, records: &mut Records) -> Result<(), Fault<'r>> {
        let fields = self.fields;
        if row.width() > self.sheet.columns.len() {
            return Err(Fault::LeftOut(
                "it has more cells than the table has columns".into(),
                row.cell(row.width() - 1),
            ));
        }
        let speed = self.size(row, "speed", fields.speed, FASTEST)?;
        let length = self.size(row, "length", fields.length, LONGEST)?;
        let lane = records.lane(row, fields)?;
        let seconds = fields.time.unit.map(|_| self.number(row, "time", fields.time)).transpose()?;
        let date = fields.date.map(|column| row.cell(column));
        let time = records.calendar.add(row.cell(fields.time.column), seconds, date)?;
        records.vehicles.push(Vehicle { time, lane, speed, length });
        Ok(())
    }
}

impl Records {
    pub fn read(
        sheet: &Sheet,
        fields: &Fields,
        decimal: Option<Decimal>,
        proceed: &mut dyn FnMut(f64) -> bool,
    ) -> Result<Self, Halt> {
        let (reader, mut rows, mut records) =
            (Reader { sheet, fields, decimal }, sheet.rows(), Self::default());
        let whole = rows.bytes_left() as f64;
        for count in 0_usize.. {
            if count.is_multiple_of(ROWS_BETWEEN_REPORTS) && !proceed(1.0 - rows.bytes_left() as f64 / whole)
            {
                return Err(Halt::CalledOff);
            }
            let Some(row) = rows.read() else { break };
            let result = match row.fault {
                Some(fault) => Err(Fault::LeftOut(fault.into(), "")),
                None if row.width() == 0 => Ok(()),
                None => reader.add(&row, &mut records),
            };
            match result {
                Ok(()) => {}
                Err(Fault::LeftOut(words, cell)) => records.left_out.add(row.line, words, cell),
                Err(Fault::Ambiguous(cell)) => return Err(Halt::Ambiguous(cell.into(), row.line)),
            }
        }
        Ok(records)
    }

    /// `Left`, `left`, and `1`, `01`, `1.0` are one lane each.
    fn lane<'r>(&mut self, row: &Row<'r>, fields: &Fields) -> Result<u32, Fault<'r>> {
        self.lane_name.clear();
        for cell in fields.lane.iter().flatten().map(|&column| row.cell(column)) {
            if ["", "-", "?", "na", "n/a", "#n/a", "nan", "null"]
                .iter()
                .any(|blank| cell.eq_ignore_ascii_case(blank))
            {
                return Err(Fault::LeftOut("the lane or direction is missing".into(), cell));
            }
            let is_zero = |digits: &str| digits.bytes().all(|digit| digit == b'0');
            let bare =
                cell.rsplit_once(['.', ',']).filter(|(_, tail)| is_zero(tail)).map_or(cell, |(head, _)| head);
            self.lane_name.extend(
                bare.trim_start_matches(['+', '0']).chars().flat_map(char::to_lowercase).chain(['\n']),
            );
        }
        match (self.lanes.get(&self.lane_name), self.lanes.len()) {
            (Some(&lane), _) => Ok(lane),
            (None, MOST_LANES..) => {
                Err(Fault::LeftOut(format!("there are more than {MOST_LANES} lanes"), ""))
            }
            (None, next) => Ok(*self.lanes.entry(self.lane_name.clone()).or_insert(next as u32)),
        }
    }
}
