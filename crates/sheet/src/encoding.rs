//! UTF-8, UTF-16 and Windows-1252, told apart. A general library would bring every other encoding's tables.

use std::borrow::Cow;

const ADVICE: &str = "Save it as plain text in UTF-8";
const OTHER_FORMATS: [(&[u8], &str); 7] = [
    (b"PK\x03\x04", "a word processor's document, a workbook or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "a word processor's document or a workbook"),
    (b"{\\rtf", "rich text"),
    (b"%PDF", "a PDF"),
    (b"\x1f\x8b", "compressed"),
    (b"\xff\xfe\0\0", "in UTF-32"),
    (b"\0\0\xfe\xff", "in UTF-32"),
];
/// The bytes 0x80 to 0x9F in Windows-1252. The others are their own code points.
const WINDOWS_SIGNS: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž', '\u{8f}', '\u{90}',
    '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
];

/// # Errors
/// Why the bytes are not text, as a clause to follow "Cannot read the file:".
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    other_format(bytes)?;
    // Our texts are mostly ASCII, so in UTF-16 every other byte is 0.
    let head = &bytes[..bytes.len().min(4096)];
    let [even, odd] =
        [0, 1].map(|first| head.iter().skip(first).step_by(2).filter(|&&byte| byte == 0).count());
    let text = match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => utf8(rest),
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ if odd > even && odd * 8 > head.len() => utf16(bytes, u16::from_le_bytes),
        _ if even * 8 > head.len() => utf16(bytes, u16::from_be_bytes),
        _ => utf8(bytes).or_else(|name| {
            let has_utf8 = bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
            if has_utf8 { Err(name) } else { Ok(bytes.iter().map(|&byte| windows_sign(byte)).collect()) }
        }),
    };
    match text {
        Ok(text) if text.contains('\0') => Err(format!("it is not text. {ADVICE}")),
        Ok(text) => Ok(text),
        Err(encoding) => Err(format!("it looks like {encoding} but is damaged. {ADVICE}")),
    }
}

/// # Errors
/// If the bytes begin as a known format that is not plain text, as [`decode`] would say it.
pub fn other_format(bytes: &[u8]) -> Result<(), String> {
    let format = OTHER_FORMATS.iter().find(|(start, _)| bytes.starts_with(start));
    format.map_or(Ok(()), |(_, format)| Err(format!("it is {format}. {ADVICE}")))
}

fn utf8(bytes: &[u8]) -> Result<Cow<'_, str>, &'static str> {
    str::from_utf8(bytes).map(Cow::from).or(Err("UTF-8"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'_, str>, &'static str> {
    let (pairs, []) = bytes.as_chunks() else { return Err("UTF-16") };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().or(Err("UTF-16"))
}

fn windows_sign(byte: u8) -> char {
    WINDOWS_SIGNS.get(usize::from(byte.wrapping_sub(0x80))).copied().unwrap_or(byte.into())
}
