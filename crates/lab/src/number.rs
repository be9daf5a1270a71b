//! Numbers as people read and type them.

use crate::{Html, Part};
pub use numeric::rounding::{as_typed, round_down, round_to};
use numeric::rounding::{shortest, split};

const NO_VALUE: &str = "—";

fn minus(text: &str) -> String {
    text.replace('-', "−")
}

fn without_trailing_zeros(text: &str) -> &str {
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
}

fn not_finite(value: f64) -> Option<Html> {
    match value {
        f64::INFINITY => Some(html!("∞")),
        f64::NEG_INFINITY => Some(html!("−∞")),
        _ => value.is_nan().then(|| html!("{}", NO_VALUE)),
    }
}

fn times_ten(mantissa: &str, power: i32) -> Html {
    html!("<span class=\"number\">{}×10<sup>{}</sup></span>", minus(mantissa), minus(&power.to_string()))
}

/// At most `digits` significant figures, in scientific form only when very large or small.
pub fn rounded(value: f64, digits: usize) -> Html {
    not_finite(value).unwrap_or_else(|| match split(value + 0.0, digits) {
        (_, power @ -4..=5) => {
            let decimals = (digits as i32 - 1 - power).max(0) as usize;
            html!("{}", minus(without_trailing_zeros(&format!("{:.decimals$}", value + 0.0))))
        }
        (mantissa, power) => times_ten(without_trailing_zeros(&mantissa), power),
    })
}

impl Part for f64 {
    fn write(&self, markup: &mut String) {
        rounded(*self, 4).write(markup);
    }
}

/// Always in scientific form with exactly `digits` figures, so that a column of errors lines up.
pub fn scientific(value: f64, digits: usize) -> Html {
    not_finite(value).unwrap_or_else(|| match split(value, digits) {
        _ if value == 0.0 => html!("0"),
        (mantissa, power) => times_ten(&mantissa, power),
    })
}

/// A whole number with its thousands marked.
pub fn count(value: u64) -> String {
    let digits = value.to_string();
    let grouped = digits.chars().enumerate().flat_map(|(index, digit)| {
        (index > 0 && (digits.len() - index).is_multiple_of(3)).then_some(',').into_iter().chain([digit])
    });
    grouped.collect()
}

/// "1 step", "2,000 steps".
pub fn counted(value: u64, noun: &str) -> String {
    format!("{} {noun}{}", count(value), if value == 1 { "" } else { "s" })
}

/// One way of writing a whole column, so that its decimal points line up.
#[derive(Clone, Copy)]
pub struct Column {
    digits: usize,
    /// `None` when the values call for scientific form.
    decimals: Option<usize>,
}

impl Column {
    /// Gives the largest of `values` about `digits` figures.
    pub fn fitting(values: impl IntoIterator<Item = f64>, digits: usize) -> Self {
        let sizes = values.into_iter().filter(|value| value.is_finite()).map(f64::abs);
        let power = split(sizes.fold(0.0, f64::max), digits).1;
        let decimals = (digits as i32 - 1 - power.max(0)).max(0) as usize;
        Self { digits, decimals: (-2..=5).contains(&power).then_some(decimals) }
    }

    /// As few decimals as show every one of `values` to about `digits` figures: for times and steps.
    pub fn brief(values: &[f64], digits: usize) -> Self {
        let full = Self::fitting(values.iter().copied(), digits);
        let needed = |decimals: usize| {
            let lengths = values.iter().map(|value| {
                let text = format!("{value:.decimals$}");
                without_trailing_zeros(&text).split_once('.').map_or(0, |(_, tail)| tail.len())
            });
            lengths.max().unwrap_or(0)
        };
        Self { decimals: full.decimals.map(needed), ..full }
    }

    fn fixed(self, value: f64) -> Option<String> {
        let decimals = self.decimals.filter(|_| value.abs() < 1e7)?;
        let text = format!("{value:.decimals$}");
        // A value that is not zero must not be shown as zero.
        (value == 0.0 || text.contains(|digit| ('1'..='9').contains(&digit))).then(|| minus(&text))
    }

    pub fn write(self, value: f64) -> Html {
        let short = self.digits.min(5);
        self.fixed(value + 0.0).map_or_else(
            || scientific(value, if self.decimals.is_some() { short } else { self.digits }),
            |text| html!("{}", text),
        )
    }

    /// With the figures that are right in bold: those down to the last place whose half unit exceeds the error.
    pub fn write_against(self, value: f64, truth: f64) -> Html {
        let error = (value - truth).abs();
        let Some(text) = self.fixed(value + 0.0).filter(|_| error.is_finite()) else {
            return self.write(value);
        };
        let units =
            text.split('.').next().map_or(0, |whole| whole.chars().filter(char::is_ascii_digit).count());
        let digits = text.char_indices().filter(|(_, sign)| sign.is_ascii_digit()).enumerate();
        let right = digits
            .take_while(|(index, _)| error <= 0.5 * libm::pow(10.0, units as f64 - 1.0 - *index as f64));
        let (right, doubtful) = text.split_at(right.last().map_or(0, |(_, (at, _))| at + 1));
        html!("<b>{}</b><span class=\"doubtful\">{}</span>", right, doubtful)
    }
}

/// For a text field or a model: plain ASCII that reads back as the same value.
pub fn typed(value: f64) -> String {
    shortest(value, 1e7)
}

/// The place among `stops` of the one nearest to `value`.
pub(crate) fn nearest(stops: &[f64], value: f64) -> f64 {
    let gaps = stops.iter().map(|stop| (stop - value).abs()).enumerate();
    gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |(place, _)| place as f64)
}

/// A real number, or a complex one with its conjugate.
pub fn conjugates(z: ode::Complex) -> Html {
    match z.im.abs() > 1e-9 * z.re.abs() {
        true if z.re.abs() <= 1e-9 * z.im.abs() => html!("±{}<var>i</var>", z.im.abs()),
        true => html!("{} ± {}<var>i</var>", z.re, z.im.abs()),
        false => html!("{}", z.re),
    }
}

/// Numbers by name, which an author's expressions may use.
pub type Known = numeric::SortedMap<String, f64>;

/// Writes each known number in place of its name.
pub fn substitute(text: &str, known: &Known) -> String {
    let is_inside = |sign: char| sign.is_alphanumeric() || sign == '_';
    let signs: Vec<char> = text.chars().collect();
    let words = signs.chunk_by(|a, b| is_inside(*a) == is_inside(*b)).map(String::from_iter);
    words
        .map(|word| known.get(&word).map_or(word, |value| format!("({:e})", value.clamp(f64::MIN, f64::MAX))))
        .collect()
}

/// The value of a constant expression in the equation language, which may not be finite.
///
/// # Errors
/// If the text is not such an expression.
pub fn evaluate(text: &str) -> Result<f64, Vec<lang::Diagnostic>> {
    let model = lang::compile("unknown' = unknown; unknown(0) = 0; clock in 0..1")?;
    Ok(model.formula(text)?.value(f64::NAN, &[f64::NAN]))
}

/// Reads a typed number. Anything constant in the equation language will do: `1/3`, `2e-3`, `0,5`, `pi/2`.
///
/// # Errors
/// A sentence that says what is wrong with the text.
pub fn read(text: &str) -> Result<f64, String> {
    if text.trim().is_empty() {
        return Err("The field is empty: type a number, such as 0.1 or 1/3.".into());
    }
    match evaluate(&ungrouped(text, false)) {
        Ok(value) if value.is_finite() => Ok(value),
        Ok(_) => Err(format!("“{text}” has no finite value.")),
        Err(errors) => Err(match errors.iter().find(|error| error.cause == lang::Cause::Ambiguous) {
            Some(error) => error.message.clone(),
            None => format!("“{text}” is not a number. Type one such as 0.1, 2e-3 or 1/3."),
        }),
    }
}

/// As [`read`], for an author's expression of known numbers.
pub fn read_with(text: &str, known: &Known) -> Result<f64, String> {
    read(&substitute(text, known))
}

/// A lone number without the marks between its thousands; any other text as it is. The one comma of `200,000`
/// could be a decimal comma, so it goes only if the number is a count.
pub fn ungrouped(text: &str, is_count: bool) -> String {
    let digits = text.trim().trim_start_matches(['-', '−', '+']);
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let is_digits = |run: &str| run.bytes().all(|byte| byte.is_ascii_digit());
    let marks_thousands = |mark: &char| {
        let groups: Vec<&str> = whole.split(*mark).collect();
        let is_sure = *mark != ',' || is_count || groups.len() > 2 || !fraction.is_empty();
        is_sure
            && (1..=3).contains(&groups[0].len())
            && groups.len() > 1
            && !whole.starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3)
            && groups.into_iter().chain([fraction]).all(is_digits)
    };
    let mark = [',', ' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’'].into_iter().find(marks_thousands);
    mark.map_or_else(|| text.into(), |mark| text.replace(mark, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_written_as_in_a_book() {
        let written = [0.2, -4.85562e13, 0.99999, 123456.0, -0.0, 2e-7, f64::NAN]
            .map(|value| rounded(value, 4).plain());
        assert_eq!(written, ["0.2", "−4.856×10^13", "1", "123456", "0", "2×10^−7", "—"]);
        assert_eq!(count(1_552_000), "1,552,000");
        assert_eq!([0.034, 0.5, 19.0].map(round_down), [0.02, 0.5, 10.0]);
    }

    #[test]
    fn only_right_digits_are_bold() {
        let column = Column::fitting([1.3], 7);
        assert!(column.write_against(1.270679, 1.2706706).as_str().starts_with("<b>1.2706</b>"));
        assert!(column.write_against(1.214748, 1.2706706).as_str().starts_with("<b>1</b>"));
        assert!(column.write_against(0.999999, 1.0).as_str().starts_with("<b>0.99999</b>"));
        assert!(column.write_against(3.0, 1.0).as_str().starts_with("<b></b>"));
        assert_eq!(column.write(3e-12).plain(), "3.0000×10^−12");
    }

    #[test]
    fn thousands_are_read_where_they_can_be_nothing_else() {
        let sure = ["1,000,000", "-1,234.5", "200 000", "12'500"];
        assert_eq!(sure.map(|text| read(text).unwrap()), [1e6, -1234.5, 2e5, 12500.0]);
        assert_eq!([true, false].map(|is_count| ungrouped("200,000", is_count)), ["200000", "200,000"]);
        for text in ["0,125", "1,25", "1234,567", "1,000,00", "max(1,000)", "1,000 000", ",000"] {
            assert_eq!(ungrouped(text, true), text);
        }
    }

    #[test]
    fn typed_numbers_are_read_or_explained() {
        assert_eq!(["1/4", "2e-3", "0,5", " −2 "].map(|text| read(text).unwrap()), [0.25, 0.002, 0.5, -2.0]);
        for (text, cause) in [
            ("", "empty"),
            ("abc", "not a number"),
            ("t", "not a number"),
            ("1/0", "finite"),
            ("1,000", "ambiguous"),
        ] {
            assert!(read(text).unwrap_err().contains(cause), "{text}");
        }
    }
}
