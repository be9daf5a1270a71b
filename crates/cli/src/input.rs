//! Reads a model as editors save it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// UTF-16 takes at most twice the bytes of UTF-8, so anything longer than this is past the language's limit.
const MOST_BYTES: usize = 2 * lang::limits::TEXT_BYTES + 4;

const OTHER_FORMATS: [(&[u8], &str); 7] = [
    (b"PK\x03\x04", "a word processor's document or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "a word processor's document"),
    (b"{\\rtf", "rich text"),
    (b"%PDF", "a PDF"),
    (b"\x1f\x8b", "compressed"),
    (b"\xff\xfe\0\0", "in UTF-32"),
    (b"\0\0\xfe\xff", "in UTF-32"),
];

pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

pub fn read(path: &Path) -> Result<String, String> {
    let name = name(path);
    let read_all = || -> io::Result<Vec<u8>> {
        let source: Box<dyn Read> =
            if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
        let mut bytes = Vec::new();
        source.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes = read_all().map_err(|error| format!("Cannot read {name}: {error}."))?;
    decode(&bytes).map_err(|cause| format!("Cannot read {name}: {cause}."))
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    const ADVICE: &str = "Save it as plain text in UTF-8";
    if let Some((_, format)) = OTHER_FORMATS.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(format!("it is {format}. {ADVICE}"));
    }
    if bytes.len() > MOST_BYTES {
        return Err("it is longer than the limit of 100 kB".into());
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| (guess(bytes), 0));
    match encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]) {
        Some(text) if text.contains('\0') => Err(format!("it is not text. {ADVICE}")),
        Some(text) => Ok(text.into_owned()),
        None => Err(format!("it looks like {} but is damaged. {ADVICE}", encoding.name())),
    }
}

/// The encoding of text with no byte-order mark. A model is mostly ASCII, so in UTF-16 every other byte is 0.
fn guess(bytes: &[u8]) -> &'static Encoding {
    let zeros = |first: usize| bytes.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count();
    let has_utf8 = || bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    match (zeros(0), zeros(1)) {
        (even, odd) if odd > even && odd * 8 > bytes.len() => UTF_16LE,
        (even, _) if even * 8 > bytes.len() => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() || has_utf8() => UTF_8,
        _ => WINDOWS_1252,
    }
}
