//! Rounding in decimal.

/// More figures than anyone types, and few enough to leave out the round-off of a little arithmetic.
const TYPED_DIGITS: usize = 12;
/// Below this a number is shorter with an exponent.
const SMALLEST_PLAIN: f64 = 1e-4;
/// Past this, many a number is near a fraction by chance.
const LARGEST_DENOMINATOR: f64 = 4e5;

/// The digits and the power of ten, after rounding to `digits` significant figures.
pub fn split(value: f64, digits: usize) -> (String, i32) {
    let text = format!("{value:.*e}", digits.saturating_sub(1));
    let (mantissa, power) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.into(), power.parse().unwrap_or(0))
}

/// The nearest number with `digits` significant figures.
pub fn round_to(value: f64, digits: usize) -> f64 {
    // Writing out a whole number takes the formatter's slowest way.
    let whole = value.abs() as u64;
    if whole as f64 == value.abs() && whole.checked_ilog10().is_some_and(|power| (power as usize) < digits) {
        return value;
    }
    format!("{value:.*e}", digits.saturating_sub(1)).parse().unwrap_or(value)
}

/// The number as a person would have typed it: 0.3 for 0.1 + 0.2.
pub fn as_typed(value: f64) -> f64 {
    round_to(value, TYPED_DIGITS)
}

/// The fewest digits that read back as `value`, with an exponent if it is tiny or its size reaches `large`.
pub fn shortest(value: f64, large: f64) -> String {
    if value == 0.0 || (SMALLEST_PLAIN..large).contains(&value.abs()) {
        (value + 0.0).to_string()
    } else {
        format!("{value:e}")
    }
}

/// The largest of 1, 2 or 5 times a power of ten that is at most `rough`.
pub fn round_down(rough: f64) -> f64 {
    let (mantissa, power) = split(rough, 6);
    let digit = ["5", "2"].into_iter().find(|digit| mantissa.as_str() >= *digit).unwrap_or("1");
    format!("{digit}e{power}").parse().unwrap_or(rough)
}

/// The fraction in lowest terms that a number is, to round-off, from its continued fraction.
pub fn ratio(value: f64) -> Option<(i64, u32)> {
    let ([mut above, mut last_above], [mut below, mut last_below], mut rest) =
        ([1.0, 0.0], [0.0, 1.0], value.abs());
    loop {
        let whole = rest.floor();
        (above, last_above) = (whole * above + last_above, above);
        (below, last_below) = (whole * below + last_below, below);
        if !(below <= LARGEST_DENOMINATOR && above < 1e15) {
            return None;
        } else if (above / below - value.abs()).abs() <= 1e-14 * value.abs() {
            return Some((above.copysign(value) as i64, below as u32));
        }
        rest = 1.0 / (rest - whole);
    }
}

/// The least number, up to `largest`, that makes all of these whole.
pub fn common_denominator(values: &[f64], largest: u32) -> Option<f64> {
    let denominators: Vec<u32> = values.iter().map(|&value| Some(ratio(value)?.1)).collect::<Option<_>>()?;
    (1..=largest).find(|common| denominators.iter().all(|own| common % own == 0)).map(f64::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fractions_are_found_again_and_roots_are_not() {
        let found = [0.0, -3.0, 0.1 + 0.2, -92097.0 / 339200.0, 1.0 - 2.0 / 3.0].map(ratio);
        assert_eq!(found, [(0, 1), (-3, 1), (3, 10), (-92097, 339200), (1, 3)].map(Some));
        assert_eq!([2.0_f64.sqrt(), f64::NAN, f64::INFINITY, 1e-9].map(ratio), [None; 4]);
    }

    #[test]
    fn round_off_goes_and_typed_figures_stay() {
        assert_eq!(
            [0.1 + 0.2, 3.0 * 1.1e-20, 1.234_567_890_12].map(as_typed),
            [0.3, 3.3e-20, 1.234_567_890_12]
        );
    }

    #[test]
    fn only_tiny_and_large_numbers_have_an_exponent() {
        let written = [-0.0, 1e-4, -9e-5, 999_999.5, 1e6].map(|value| shortest(value, 1e6));
        assert_eq!(written, ["0", "0.0001", "-9e-5", "999999.5", "1e6"]);
    }
}
