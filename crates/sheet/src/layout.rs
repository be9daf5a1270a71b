//! Finds the table in a text: its delimiter, its headings and its first row.

use crate::number::{self, Decimal, Unread};
use crate::{Rows, time};

/// In order of preference, since the later ones also stand inside cells.
const DELIMITERS: [u8; 5] = *b"\t;|, ";
const SAMPLE_ROWS: usize = 400;
const SAMPLE_BYTES: usize = 1 << 20;

pub struct Column {
    /// Empty if the table has no headings. Two rows of headings are joined.
    pub heading: String,
    /// From the first rows, without the empty ones.
    pub samples: Vec<String>,
    /// The decimal mark, if this column or else the others show it.
    pub decimal: Option<Decimal>,
}

pub struct Sheet<'a> {
    pub columns: Vec<Column>,
    /// The lines above the table, such as a title, which are not blank.
    pub skipped_lines: usize,
    text: &'a str,
    delimiter: u8,
    first_line: usize,
}

struct Sampled {
    line: usize,
    cells: Vec<String>,
    are_values: Vec<bool>,
}

fn is_value(cell: &str) -> bool {
    number::read(number::split_unit(cell).0, None) != Err(Unread::NotANumber)
        || time::stamp(cell).is_some_and(|stamp| stamp.date.is_empty() || time::date(stamp.date).is_some())
        || cell.len() <= 11 && !cell.contains([',', ';', ' ', '\t', '|']) && time::date(cell).is_some()
}

fn sample(text: &str, delimiter: u8) -> Vec<Sampled> {
    let (mut rows, mut sample) =
        (Rows::new(&text[..text.floor_char_boundary(SAMPLE_BYTES)], delimiter), Vec::new());
    while let Some(row) = rows.read().filter(|_| sample.len() < SAMPLE_ROWS) {
        let cells: Vec<String> = (0..row.width()).map(|index| row.cell(index).into()).collect();
        if !cells.is_empty() {
            sample.push(Sampled {
                line: row.line,
                are_values: cells.iter().map(|cell| is_value(cell)).collect(),
                cells,
            });
        }
    }
    sample
}

fn count(flags: &[bool]) -> usize {
    flags.iter().filter(|&&flag| flag).count()
}

/// The delimiter that parts most rows into several values. A comma would also part `1,5;2,5`, so it comes late.
fn choose_delimiter(text: &str) -> Option<(u8, Vec<Sampled>)> {
    let samples = DELIMITERS.map(|delimiter| (delimiter, sample(text, delimiter)));
    // Parting `0,5 2,31` at its commas leaves `5 2`.
    let is_torn = |row: &Sampled| {
        let is_digits = |part: &str| part.trim_start_matches(['-', '−', '+']).parse::<u64>().is_ok();
        let mut cells = row.cells.iter().zip(&row.are_values);
        cells
            .any(|(cell, is_value)| !is_value && cell.contains(' ') && cell.split_whitespace().all(is_digits))
    };
    let score =
        |sample: &[Sampled]| sample.iter().filter(|row| count(&row.are_values) >= 2 && !is_torn(row)).count();
    let best = samples.iter().map(|(_, sample)| score(sample)).max().filter(|&best| best > 0)?;
    samples.into_iter().find(|(_, sample)| 2 * score(sample) > best)
}

impl<'a> Sheet<'a> {
    /// `None` if no row holds two numbers or times.
    pub fn find(text: &'a str) -> Option<Self> {
        let (delimiter, sample) = choose_delimiter(text)?;
        let full: Vec<_> = sample.iter().filter(|row| count(&row.are_values) >= 2).collect();
        let widest = full.iter().map(|row| row.cells.len()).max()?;
        let holds_values = |index: &usize| {
            2 * full.iter().filter(|row| row.are_values.get(*index) == Some(&true)).count() >= full.len()
        };
        let valued: Vec<usize> = (0..widest).filter(holds_values).collect();
        let among_valued = |row: &Sampled, wanted: bool| {
            let cells =
                valued.iter().filter_map(|&index| row.cells.get(index).zip(row.are_values.get(index)));
            cells.filter(|(cell, is_value)| !cell.is_empty() && **is_value == wanted).count()
        };
        let is_data = |row: &Sampled| 2 * among_valued(row, true) > valued.len();
        let is_heading =
            |row: &Sampled| among_valued(row, true) == 0 && 2 * among_valued(row, false) > valued.len();

        // A title block may hold a row or two of figures, but a heading far down is a repeat.
        let is_near_top = |index: &usize| sample[..*index].iter().filter(|row| is_data(row)).count() <= 2;
        let first_data = sample.iter().position(is_data)?;
        let heading = (0..sample.len()).take_while(is_near_top).filter(|&index| is_heading(&sample[index]));
        let heading = heading.filter(|&index| sample[index..].iter().any(is_data)).last();
        let top = heading.map_or(first_data, |last| {
            let is_paired =
                last > 0 && is_heading(&sample[last - 1]) && sample[last - 1].line + 1 == sample[last].line;
            last - usize::from(is_paired && sample[last - 1].cells != sample[last].cells)
        });
        let (headings, body) = sample[top..].split_at(heading.map_or(0, |last| last + 1 - top));
        let mut widths: Vec<usize> = body.iter().map(|row| row.cells.len()).collect();
        widths.sort_unstable();
        let width = headings.iter().map(|row| row.cells.len()).max().unwrap_or(widths[widths.len() * 3 / 4]);

        let cells = |rows: &[Sampled], index: usize| -> Vec<String> {
            rows.iter()
                .filter_map(|row| row.cells.get(index))
                .filter(|cell| !cell.is_empty())
                .cloned()
                .collect()
        };
        let marks = |cells: &mut dyn Iterator<Item = &String>| {
            number::evidence(cells.map(|cell| number::split_unit(cell).0))
        };
        let has_comma =
            body.iter().flat_map(|row| &row.cells).any(|cell| cell.contains(',') && is_value(cell));
        let by_delimiter = (matches!(delimiter, b',' | b' ') && !has_comma).then_some(Decimal::Point);
        let usual =
            marks(&mut body.iter().flat_map(|row| &row.cells)).map_or(None, |mark| mark.or(by_delimiter));
        let column = |index: usize| {
            let samples = cells(body, index);
            let decimal = marks(&mut samples.iter()).map_or(None, |mark| mark.or(usual));
            Column {
                heading: cells(headings, index).join(" ").trim_start_matches(['#', ' ']).into(),
                samples,
                decimal,
            }
        };
        let columns = (0..width).map(column).collect();
        Some(Self { columns, skipped_lines: top, text, delimiter, first_line: body[0].line })
    }

    /// Whether only spaces part the cells, so that an empty one leaves no trace.
    pub fn is_spaced(&self) -> bool {
        self.delimiter == b' '
    }

    /// The rows under the headings.
    pub fn rows(&self) -> Rows<'a> {
        let mut rows = Rows::new(self.text, self.delimiter);
        rows.skip_to(self.first_line);
        rows
    }
}
