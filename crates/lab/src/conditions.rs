//! A method's coefficients and order conditions, as mathematics.

use crate::{Html, number};
use numeric::rounding::ratio;
use ode::{Condition, Derivative, Factor, Failure, Tree};

/// Past this a fraction is harder to read than a decimal. It is 8!, which the last conditions need.
const LARGEST_DENOMINATOR: u32 = 40_320;
/// A condition that is missed by less than this share may only have been given rounded coefficients.
const SLIGHT: f64 = 2e-3;

/// A fraction such as −1/24 if the number is one, and otherwise a decimal.
pub fn exactly(value: f64, digits: usize) -> Html {
    match ratio(value)
        .filter(|&(above, below)| (2..=LARGEST_DENOMINATOR).contains(&below) && above.abs() < 1000)
    {
        Some((above, below)) => html!("{}/{}", above as f64, below.to_string()),
        None => number::rounded(value, digits),
    }
}

fn sum(tree: &Tree) -> Html {
    let factor = |factor: Factor| {
        let (letter, indices, power) = match factor {
            Factor::Weight(i) => ("b", format!("{i}"), 1),
            Factor::Entry(i, j) => ("a", format!("{i}{j}"), 1),
            Factor::Node(i, power) => ("c", format!("{i}"), power),
        };
        let indices: Html = indices.chars().map(|index| html!("<mi>{}</mi>", index.to_string())).collect();
        match power {
            1 => html!("<msub><mi>{}</mi><mrow>{}</mrow></msub>", letter, indices),
            _ => html!(
                "<msubsup><mi>{}</mi><mrow>{}</mrow><mn>{}</mn></msubsup>",
                letter,
                indices,
                power.to_string()
            ),
        }
    };
    html!("<math><mo>∑</mo>{}</math>", tree.factors().into_iter().map(factor).collect::<Html>())
}

fn derivative(Derivative { by, punctuation, .. }: Derivative) -> Html {
    html!("<var>f</var>{}{}", (!by.is_empty()).then(|| html!("<sub><var>{}</var></sub>", by)), punctuation)
}

/// Sentences that give the condition, and by how much it is missed.
pub fn missed(&Failure { ref condition, found, wanted, .. }: &Failure) -> Html {
    // Methods of high order are designed to miss the next conditions narrowly.
    let is_high = matches!(condition, Condition::Tree(tree) if tree.order() > 4);
    let is_slight = (found - wanted).abs() < if is_high { SLIGHT * SLIGHT } else { SLIGHT } * wanted.abs();
    let [got, due] = [found, wanted].map(|value| exactly(value, if is_slight { 12 } else { 5 }));
    let statement = match condition {
        Condition::Values(None) => {
            html!("The weights of <var>y</var> in the new value must add up to 1, but they give {}", got)
        }
        Condition::Values(Some(_)) => {
            html!("The weights of <var>y</var> in each stage must add up to 1, but in one they give {}", got)
        }
        Condition::Tree(tree) => {
            html!("Order {} needs {} = {}, but the sum is {}", tree.order().to_string(), sum(tree), due, got)
        }
        Condition::Term(tree) => html!(
            "Order {} needs the term {} of Taylor’s series to have the weight {}, but it has {}",
            tree.order().to_string(),
            tree.differential().into_iter().map(derivative).collect::<Html>(),
            due,
            got
        ),
        Condition::Power(power) => html!(
            "Order {} needs the formula to be exact for <var>y</var> = <var>t</var>{}. From <var>t</var> = 0 with <var>h</var> = 1 it should give 1, but it gives {}",
            power.to_string(),
            (*power > 1).then(|| html!("<sup>{}</sup>", power.to_string())),
            got
        ),
        other => html!("{} is {}, where it should be {}", other.to_string(), got, due),
    };
    let hint =
        is_slight.then_some(" If the coefficients are rounded, type them as fractions or to more figures.");
    html!("{}: off by {}.{}", statement, exactly((found - wanted).abs(), 3), hint)
}
