//! A snapshot in the fragment of an address, which browsers never send to a server.

use super::snapshot::{Flaw, Record, Snapshot, VERSION};
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};

pub const PLAYGROUND: &str = "playground.html";
/// In characters. It holds the longest model, and is well within what browsers allow.
pub const LONGEST: usize = 400_000;
const CHECK_DIGITS: usize = 8;

/// `state=VERSION.LENGTH.BODY.CHECK`, unless that would be too long. A link may be passed on, so it bears no name.
pub fn field(state: &Snapshot) -> Option<String> {
    let mut state = state.clone();
    state.texts.remove(lab::key::AUTHOR);
    let text = state.write("", 0.0);
    let body = BASE64_URL_SAFE_NO_PAD.encode(&text);
    (body.len() <= LONGEST)
        .then(|| format!("state={VERSION}.{}.{body}.{:08x}", body.len(), crc32fast::hash(text.as_bytes())))
}

/// The relative address that opens a state in the playground.
pub fn to_playground(state: &Snapshot) -> Option<String> {
    Some(format!("{PLAYGROUND}#{}", field(state)?))
}

/// The value of one of a fragment's fields.
pub fn value<'a>(fragment: &'a str, name: &str) -> Option<&'a str> {
    fragment.trim_start_matches('#').split('&').find_map(|field| field.strip_prefix(name)?.strip_prefix('='))
}

/// The state in a fragment, if it carries one.
pub fn read(fragment: &str) -> Option<Result<Snapshot, Flaw>> {
    value(fragment, "state").map(unpack)
}

fn unpack(value: &str) -> Result<Snapshot, Flaw> {
    const DAMAGED: Flaw = Flaw::Damaged(None);
    let (version, rest) = value.split_once('.').ok_or(Flaw::Cut)?;
    match version.parse() {
        Ok(VERSION) => {}
        Ok(later) if later > VERSION => return Err(Flaw::Newer),
        _ => return Err(DAMAGED),
    }
    let (length, rest) = rest.split_once('.').ok_or(Flaw::Cut)?;
    let length: usize = length.parse().or(Err(DAMAGED))?;
    if length > LONGEST {
        return Err(Flaw::TooLarge);
    }
    let (body, check) = rest.split_once('.').ok_or(if rest.len() <= length { Flaw::Cut } else { DAMAGED })?;
    // What follows the check is the full stop or bracket of the sentence that the link stood in.
    let check = check.get(..CHECK_DIGITS).ok_or(Flaw::Cut)?;
    let bytes = BASE64_URL_SAFE_NO_PAD.decode(body).or(Err(DAMAGED))?;
    if body.len() != length || u32::from_str_radix(check, 16) != Ok(crc32fast::hash(&bytes)) {
        return Err(DAMAGED);
    }
    Ok(Record::read(str::from_utf8(&bytes).or(Err(DAMAGED))?)?.state)
}
