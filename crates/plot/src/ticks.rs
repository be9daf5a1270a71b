//! Round tick values and their labels, at any magnitude and any zoom.

use crate::{Axis, Interval, Scale};
use numeric::rounding::round_to;

/// Labels keep at most about this many digits; past that the axis counts from an origin.
const MOST_DIGITS: f64 = 1e6;

#[derive(Clone, Debug, Default)]
pub(crate) struct Ticks {
    /// Places along the axis, with their labels.
    pub marks: Vec<(f64, String)>,
    /// When the labels are differences from a round number: "− 1", to follow the axis's label.
    pub origin: Option<String>,
}

/// About `room` ticks for the part `shown` of `axis`.
pub(crate) fn ticks(axis: &Axis, shown: Interval, room: f64) -> Ticks {
    let room = room.clamp(2.0, 12.0);
    match axis.scale {
        Scale::Linear => linear(shown, room, axis.whole),
        Scale::Log => logarithmic(shown, room),
    }
}

/// `digit × 10^power` for the least digit of 1, 2 and 5 that is at least `rough`.
fn round_spacing(rough: f64) -> (i64, i32) {
    let power = libm::floor(libm::log10(rough)) as i32;
    let digit = [1, 2, 5].into_iter().find(|&digit| decimal(digit, power) >= rough * 0.999);
    digit.map_or((1, power + 1), |digit| (digit, power))
}

/// The double nearest to `digits × 10^power`, which multiplying would not always give.
fn decimal(digits: i64, power: i32) -> f64 {
    format!("{digits}e{power}").parse().unwrap_or(f64::NAN)
}

/// One number alone gives no scale, so then there are more than `room` asks for.
fn linear(shown: Interval, room: f64, whole: bool) -> Ticks {
    let mut tries = [1.0, 1.4, 2.0].into_iter().map(|more| evenly(shown, more * room, whole));
    tries.find(|ticks| ticks.marks.len() >= 2).unwrap_or_else(|| evenly(shown, 2.5 * room, whole))
}

fn evenly(shown: Interval, room: f64, whole: bool) -> Ticks {
    let rough = shown.width() / room;
    let (digit, power) = round_spacing(if whole { rough.max(1.0) } else { rough });
    let spacing = decimal(digit, power);
    let far = shown.low().abs().max(shown.high().abs()) > MOST_DIGITS * spacing;
    let origin = if far { roundest_near(shown) } else { 0.0 };
    let first = libm::ceil((shown.low() - origin) / spacing - 1e-9) as i64;
    let last = libm::floor((shown.high() - origin) / spacing + 1e-9) as i64;
    let largest = first.abs().max(last.abs()) as f64 * spacing;
    let plain = power >= -4 && largest < 1e6;
    let label = |digits: i64| match plain {
        true => format!("{:.*}", (-power).max(0) as usize, decimal(digits, power)).replace('-', "−"),
        false => scientific(decimal(digits, power)),
    };
    let tick = |index: i64| {
        let digits = index * digit;
        (origin + decimal(digits, power), if digits == 0 { "0".into() } else { label(digits) })
    };
    let sign = if origin < 0.0 { '+' } else { '−' };
    let size = origin.abs();
    let written = if (1e-4..1e12).contains(&size) { size.to_string() } else { scientific(size) };
    Ticks {
        marks: (first..=last).take(40).map(tick).collect(),
        origin: far.then(|| format!("{sign} {written}")),
    }
}

/// The number with the fewest digits in or beside `shown`.
fn roundest_near(shown: Interval) -> f64 {
    let middle = shown.at(0.5);
    let mut rounded = (1..=17).map(|digits| round_to(middle, digits));
    rounded.find(|&value| shown.padded(1.0).contains(value)).unwrap_or(middle)
}

fn scientific(value: f64) -> String {
    let text = format!("{value:e}").replace('-', "−");
    match text.split_once('e') {
        Some(("1", power)) => format!("10^{power}"),
        Some(("−1", power)) => format!("−10^{power}"),
        Some((digits, power)) => format!("{digits}×10^{power}"),
        None => text,
    }
}

fn logarithmic(shown: Interval, room: f64) -> Ticks {
    let shown = shown.within(Interval::new(-330.0, 308.0));
    let (first, last) = (libm::floor(shown.low()) as i32, libm::ceil(shown.high()) as i32);
    if shown.width() < 0.7 {
        let values = Interval::new(Scale::Log.value(shown.low()), Scale::Log.value(shown.high()));
        let mut ticks = linear(values, room, false);
        ticks.marks.iter_mut().for_each(|tick| tick.0 = Scale::Log.place(tick.0));
        return ticks;
    }
    let digits: &[i64] = if shown.width() * 3.0 <= room + 1.0 { &[1, 2, 5] } else { &[1] };
    let every = libm::ceil(shown.width() / (room + 1.0)) as i32;
    let plain = first >= -4 && last <= 5;
    let mut marks = Vec::new();
    for power in (first..=last).filter(|power| power % every == 0) {
        for &digit in digits {
            let value = decimal(digit, power);
            let label = if plain || power == 0 { value.to_string() } else { scientific(value) };
            marks.push((Scale::Log.place(value), label));
        }
    }
    marks.retain(|(place, _)| shown.contains(*place));
    Ticks { marks, origin: None }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(ticks: &Ticks) -> Vec<&str> {
        ticks.marks.iter().map(|(_, label)| label.as_str()).collect()
    }

    #[test]
    fn labels_are_round_at_every_size() {
        let of = |low, high| linear(Interval::new(low, high), 4.0, false);
        assert_eq!(labels(&of(-0.5, 1.0)), ["−0.5", "0", "0.5", "1.0"]);
        assert_eq!(labels(&of(0.0, 6e-9)), ["0", "2×10^−9", "4×10^−9", "6×10^−9"]);
        assert_eq!(labels(&of(-1e13, 1e13)), ["−10^13", "−5×10^12", "0", "5×10^12", "10^13"]);
    }

    #[test]
    fn a_short_axis_still_has_a_scale() {
        assert_eq!(
            labels(&linear(Interval::new(2.55, 3.45), 2.0, false)),
            ["2.6", "2.8", "3.0", "3.2", "3.4"]
        );
    }

    #[test]
    fn a_deep_zoom_counts_from_a_round_number() {
        let ticks = linear(Interval::new(1.0 - 1.1e-14, 1.0 + 1e-15), 3.0, false);
        assert_eq!(ticks.origin.as_deref(), Some("− 1"));
        assert_eq!(labels(&ticks), ["−10^−14", "−5×10^−15", "0"]);
    }

    #[test]
    fn logarithmic_ticks_go_below_machine_precision() {
        let ticks = logarithmic(Interval::new(-31.0, -9.0), 2.0);
        assert_eq!(labels(&ticks), ["10^−24", "10^−16"]);
    }
}
