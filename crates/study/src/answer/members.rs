//! The values that are tried for an answer's constants and letters. They are the same on every run.

use lang::Answer;
use numeric::rounding::round_to;
use numeric::split_mix;

/// The first members have constants of about this size and sign. With no sign, each constant draws its own.
/// Tiny ones lay bare a wrong particular part, and large ones a domain that is far off.
const SIZES: [(f64, Option<f64>); 11] = [
    (1.0, Some(1.0)),
    (1.0, Some(-1.0)),
    (1.0, None),
    (3.0, None),
    (0.2, Some(1.0)),
    (30.0, Some(1.0)),
    (30.0, Some(-1.0)),
    (1e-3, None),
    (1e4, None),
    (1e9, Some(1.0)),
    (TINY, Some(1.0)),
];
const TINY: f64 = 1e-30;
/// So many members are tried at more times than the rest.
pub const ORDINARY: usize = 2;
/// For so many constants there is a member in which that one alone matters.
const MOST_SINGLED_OUT: usize = 6;
/// Letters are drawn from so many powers of ten on either side of 1, so that each of c² < 4mk and the like is met.
const DECADES: f64 = 1.3;
/// For the members from this one on, the letters range so many times further.
const WIDER: (usize, f64) = (7, 2.5);
const DIGITS: usize = 3;

/// One curve of an answer's family, in one case of its equation.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub letters: Vec<(String, f64)>,
    pub constants: Vec<f64>,
}

/// Between −1 and 1.
fn scatter(member: usize, name: usize, purpose: u64) -> f64 {
    let bits = split_mix::draw(split_mix::draw(split_mix::draw(member as u64) ^ name as u64) ^ purpose);
    (bits >> 11) as f64 / (1u64 << 52) as f64 - 1.0
}

/// The constants of a member. The first has round ones, to be quoted and drawn.
pub fn constants(member: usize, count: usize) -> Vec<f64> {
    let constant = |index: usize| {
        let (size, sign) = match SIZES.get(member) {
            _ if member == 0 => return 1.0,
            Some(&drawn) => drawn,
            None => (if member - SIZES.len() == index { 1.0 } else { TINY }, Some(1.0)),
        };
        let sign = sign.unwrap_or(scatter(member, index, 0).signum());
        round_to(sign * size * libm::exp(scatter(member, index, 1)), DIGITS)
    };
    (0..count).map(constant).collect()
}

/// Never empty.
pub fn all(answer: &Answer) -> Vec<Member> {
    let count = match (answer.letters().len(), answer.constants().len()) {
        (0, 0) => 1,
        (_, 0 | 1) => SIZES.len(),
        (_, constants) => SIZES.len() + constants.min(MOST_SINGLED_OUT),
    };
    let letter = |member: usize, (index, name): (usize, &String)| {
        let decades = if member < WIDER.0 { DECADES } else { WIDER.1 * DECADES };
        let drawn = round_to(libm::pow(10.0, decades * scatter(member, index, 2)), DIGITS);
        (name.clone(), if member == 0 { (index + 2) as f64 } else { drawn })
    };
    let member = |member| Member {
        letters: answer.letters().iter().enumerate().map(|each| letter(member, each)).collect(),
        constants: constants(member, answer.constants().len()),
    };
    (0..count).map(member).collect()
}
