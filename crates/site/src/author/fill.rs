//! `{{ expression }}` and `{{ expression : digits }}` in a question stand for computed numbers.

use lab::number::{self, Known};

const OPENING: &str = "{{ ";
const CLOSING: &str = " }}";
const USUAL_DIGITS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Markdown,
    /// A model or an expression, where the number keeps all its digits.
    Code,
}

pub fn fill(text: &str, known: &Known, medium: Medium) -> Result<String, String> {
    let mut parts = text.split(OPENING);
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (inside, after) = part.split_once(CLOSING).ok_or(format!("`{OPENING}` needs its `{CLOSING}`"))?;
        let (expression, manner) = inside.rsplit_once(':').unwrap_or((inside, ""));
        let has = |word: &str| manner.split_whitespace().any(|own| own == word);
        let digits = manner.split_whitespace().find_map(|word| word.parse().ok());
        let value =
            number::read_with(expression, known).map_err(|problem| format!("in `{inside}`: {problem}"))?;
        let is_in_formula = filled.replace("$$", "$").matches('$').count() % 2 == 1;
        filled += &match medium {
            Medium::Code if value < 0.0 => format!("({})", number::typed(value)),
            Medium::Code => number::typed(value),
            Medium::Markdown if is_in_formula => {
                let size = if has("factor") && value.abs() == 1.0 {
                    String::new()
                } else {
                    latex(value.abs(), digits)
                };
                format!(
                    "{}{size}",
                    if value < 0.0 {
                        "-"
                    } else if has("signed") {
                        "+"
                    } else {
                        ""
                    }
                )
            }
            Medium::Markdown if value >= 0.0 && !latex(value, digits).contains('\\') => latex(value, digits),
            Medium::Markdown => format!("${}$", latex(value, digits)),
        };
        filled += after;
    }
    Ok(filled)
}

fn latex(value: f64, digits: Option<usize>) -> String {
    let plain = number::rounded(value, digits.unwrap_or(USUAL_DIGITS)).plain().replace('−', "-");
    match plain.split_once("×10^") {
        Some(("1", power)) => format!("10^{{{power}}}\\,"),
        Some((mantissa, power)) => format!("{mantissa} \\times 10^{{{power}}}"),
        None => plain,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_suit_the_place_where_they_stand() {
        let known = Known::from(vec![("k".into(), -0.25), ("small".into(), 1.23456e-7)]);
        let text = "{{ 2 k }}, {{ -k }}, $x^{{2}} = {{ small : 3 }}$";
        assert_eq!(
            fill(text, &known, Medium::Markdown).unwrap(),
            r"$-0.5$, 0.25, $x^{{2}} = 1.23 \times 10^{-7}$"
        );
        assert_eq!(fill("y' = {{ k }}^2", &known, Medium::Code).unwrap(), "y' = (-0.25)^2");
        let terms = "${{ 4 k : factor }}x {{ -4 k : signed factor }}y {{ k/3 : 2 signed }}$";
        assert_eq!(fill(terms, &known, Medium::Markdown).unwrap(), "$-x +y -0.083$");
        assert!(fill("{{ missing }}", &known, Medium::Code).is_err());
    }
}
