//! A file's text, as a text area would hold it.

use sheet::with_plain_breaks;

/// A workbook is larger than its table, so it is the text that is held to the table's limit.
pub const MOST_TABLE_FILE_BYTES: usize = sheet::table::MOST_FILE_BYTES;
pub const TABLE_FILE_TOO_LARGE: &str =
    "it is larger than the limit of 10 MB for a workbook and 100 kB for its text";

pub fn of_file(bytes: &[u8]) -> Result<String, String> {
    sheet::decode(bytes).map(|text| with_plain_breaks(&text)).map_err(|cause| cause.to_string())
}

pub fn of_table(bytes: &[u8]) -> Result<String, String> {
    let text = with_plain_breaks(&sheet::as_text(bytes)?);
    if text.len() > sheet::table::MOST_BYTES { Err(sheet::table::TOO_LARGE.into()) } else { Ok(text) }
}
