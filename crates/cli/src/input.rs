//! Reads models and tables as editors and spreadsheets save them.

use sheet::{Opened, Table, table};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// UTF-16 takes at most twice the bytes of UTF-8, so anything longer than this is past the language's limit.
const MOST_MODEL_BYTES: usize = 2 * lang::limits::TEXT_BYTES + 4;

pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

/// Gives `take` the file's bytes, unless there are more than `most`. An error is a whole sentence.
fn read_with<T>(
    path: &Path,
    (most, too_large): (usize, &str),
    take: impl Fn(&[u8]) -> Result<T, String>,
) -> Result<T, String> {
    let read_all = || -> io::Result<Vec<u8>> {
        let source: Box<dyn Read> =
            if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        source.take(most as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let taken = match read_all() {
        Ok(bytes) if bytes.len() > most => Err(too_large.into()),
        Ok(bytes) => take(&bytes),
        Err(error) => Err(error.to_string()),
    };
    taken.map_err(|cause| format!("Cannot read {}: {cause}.", name(path)))
}

pub fn read(path: &Path) -> Result<String, String> {
    let limit = (MOST_MODEL_BYTES, "it is longer than the limit of 100 kB");
    read_with(path, limit, |bytes| sheet::decode(bytes).map(String::from).map_err(|cause| cause.to_string()))
}

/// Also which sheet was read, if there are several.
pub fn read_table(path: &Path) -> Result<(Table, Option<String>), String> {
    read_with(path, (table::MOST_FILE_BYTES, table::TOO_LARGE), |bytes| {
        let Opened { text, choice } = sheet::open(bytes)?;
        match Table::read(&text) {
            _ if text.len() > table::MOST_BYTES => Err(table::TOO_LARGE.into()),
            table if table.fields.is_empty() => Err("no row of it holds a time and a number".into()),
            table => Ok((table, choice)),
        }
    })
}
