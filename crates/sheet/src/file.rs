//! From a file's bytes to text.

use crate::workbook;
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use std::borrow::Cow;
use std::fmt;

/// The detector is slow, so it is shown only this many bytes from the first that is not ASCII.
const EVIDENCE: usize = 1 << 16;
/// Tells the detector to expect Western text, since a model's few signs are no language's words.
const REGION: &[u8] = b"uk";
/// How a workbook begins, as any zip archive does.
const ARCHIVE: &[u8] = b"PK\x03\x04";
/// Documents that would pass for text, by how they begin.
const DOCUMENTS: [(&[u8], &str); 2] = [(b"{\\rtf", "rich text (RTF)"), (b"%PDF-", "a PDF")];

/// The text of a table's file.
pub struct Opened<'a> {
    pub text: Cow<'a, str>,
    /// Which sheet was read, as a sentence, if a workbook has several.
    pub choice: Option<String>,
}

/// Why bytes are not text. It is written as a clause to follow "Cannot read the file:".
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NotText {
    /// Of this kind.
    Document(&'static str),
    Binary,
    /// In this encoding.
    Damaged(&'static str),
}

impl NotText {
    fn with_advice(self, formats: &str) -> String {
        let cause = match self {
            Self::Document(kind) => format!("it is {kind}"),
            Self::Binary => "it is not text, or is UTF-16 with no byte-order mark".into(),
            Self::Damaged(encoding) => format!("it looks like {encoding} but is damaged"),
        };
        format!("{cause}. Save it as {formats} in UTF-8")
    }
}

impl fmt::Display for NotText {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.with_advice("plain text"))
    }
}

/// # Errors
/// If the bytes are not text.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    if let Some((_, kind)) = DOCUMENTS.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(NotText::Document(kind));
    }
    let shown = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + EVIDENCE);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..shown], shown == bytes.len());
    match detector.guess(Some(REGION), Utf8Detection::Allow).decode(bytes) {
        (text, ..) if text.contains('\0') => Err(NotText::Binary),
        (_, encoding, true) => Err(NotText::Damaged(encoding.name())),
        (text, ..) => Ok(text),
    }
}

/// With every line ended as a text area ends it, whichever system wrote it.
pub fn with_plain_breaks(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// A text file decoded, or a workbook's sheet as CSV.
///
/// # Errors
/// Why it cannot be read, as a clause to follow "Cannot read the file:".
pub fn open(bytes: &[u8]) -> Result<Opened<'_>, String> {
    if bytes.starts_with(ARCHIVE) {
        return workbook::read(bytes).map(|(text, choice)| Opened { text: text.into(), choice });
    }
    let text = decode(bytes).map_err(|cause| cause.with_advice(".xlsx, .ods or CSV"))?;
    Ok(Opened { text, choice: None })
}

/// As [`open`], with the choice of sheet in a closing comment.
///
/// # Errors
/// As [`open`].
pub fn as_text(bytes: &[u8]) -> Result<String, String> {
    let Opened { text, choice } = open(bytes)?;
    Ok(text.into_owned() + &choice.map_or(String::new(), |words| format!("# {words}\n")))
}
