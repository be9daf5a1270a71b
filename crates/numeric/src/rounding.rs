//! Rounding in decimal.

/// More figures than anyone types, and few enough to leave out the round-off of a little arithmetic.
const TYPED_DIGITS: usize = 12;
/// Below this a number is shorter with an exponent.
const SMALLEST_PLAIN: f64 = 1e-4;

/// The digits and the power of ten, after rounding to `digits` significant figures.
pub fn split(value: f64, digits: usize) -> (String, i32) {
    let text = format!("{value:.*e}", digits.saturating_sub(1));
    let (mantissa, power) = text.split_once('e').unwrap_or((&text, "0"));
    (mantissa.into(), power.parse().unwrap_or(0))
}

/// The nearest number with `digits` significant figures.
pub fn round_to(value: f64, digits: usize) -> f64 {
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

#[cfg(test)]
mod tests {
    use super::*;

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
