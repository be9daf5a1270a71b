//! The transfer function and the responses, written out.

use super::channel::Channel;
use lab::{Context, Html, Panel, html, number, style};
use numeric::polynomial::{Polynomial, Root};
use study::transfer::{self, LinearSystem, Term, Transient};

const DIGITS: usize = 6;
/// A response of more terms is only drawn.
const MOST_TERMS: usize = 6;
/// So is one with rates that differ by less than this share, whose terms would cancel in the digits that are shown.
const CLOSE: f64 = 1e-3;

/// A coefficient, and the markup of what it multiplies.
type Product = (f64, Html);

pub fn show(context: &mut Context, system: &LinearSystem, channel: &Channel) {
    let (function, time) = (&channel.function, context.time_symbol());
    let time = Html::trusted(time.as_str().replace("<math>", "").replace("</math>", ""));
    let row = |words: &str, content: Html| html!("<dt>{}</dt><dd>{}</dd>", words, content);
    let formula = |markup: Html| html!("<math displaystyle=\"true\">{}</math>", markup);
    let fraction = match function.is_zero() {
        true => html!("<mn>0</mn>"),
        false => {
            html!("<mfrac>{}{}</mfrac>", polynomial(&function.numerator), polynomial(&function.denominator))
        }
    };
    let mut rows = vec![
        row("Input", html!("<span>{}</span>", channel.input_words())),
        row("Output", style::symbol(channel.output)),
        row(
            "Transfer function",
            formula(html!("<mi>H</mi>{}<mo>=</mo>{}", bracket(html!("<mi>s</mi>")), fraction)),
        ),
    ];
    if function.is_reduced || function.is_zero() {
        rows.push(row(
            "Characteristic equation",
            formula(html!("{}<mo>=</mo><mn>0</mn>", polynomial(&system.characteristic))),
        ));
    }
    for (words, roots) in [("Roots", &system.roots), ("Zeros", &function.zeros)] {
        rows.extend(
            (!roots.is_empty())
                .then(|| row(words, listed(roots).map(|one| html!("<span>{}</span>", one)).collect())),
        );
    }
    for (words, response) in [
        ("Step response", transfer::step_response(function)),
        ("Impulse response", transfer::impulse_response(function)),
    ] {
        rows.extend(closed_form(&response, &time).map(|markup| row(words, markup)));
    }
    let content = html!("<dl class=\"derivation\">{}</dl>", Html::join(rows, ""));
    context.show(Panel::text(Html::default(), content));
}

/// Each real root and each pair, with how often it is repeated.
pub fn listed(roots: &[Root]) -> impl Iterator<Item = Html> {
    roots.iter().rev().filter(|root| root.value.im >= 0.0).map(|root| {
        let [re, im] = [root.value.re, root.value.im].map(|part| number::rounded(part, DIGITS));
        let im = if im.as_str() == "1" { Html::default() } else { im };
        let value = match (root.value.re, root.value.im) {
            (_, 0.0) => re,
            (0.0, _) => html!("±{}<var>i</var>", im),
            _ => html!("{}\u{a0}±\u{a0}{}<var>i</var>", re, im),
        };
        match root.multiplicity {
            1 => value,
            2 => html!("{} (twice)", value),
            times => html!("{} ({} times)", value, times),
        }
    })
}

fn bracket(inner: Html) -> Html {
    html!("<mrow><mo stretchy=\"false\">(</mo>{}<mo stretchy=\"false\">)</mo></mrow>", inner)
}

fn power(base: &Html, exponent: usize) -> Html {
    match exponent {
        0 => Html::default(),
        1 => base.clone(),
        _ => html!("<msup>{}<mn>{}</mn></msup>", base, exponent),
    }
}

fn size(value: f64) -> Html {
    let text = number::rounded(value.abs(), DIGITS).plain();
    match text.split_once("×10^") {
        Some((mantissa, exponent)) => html!(
            "{}<msup><mn>10</mn><mn>{}</mn></msup><mspace width=\"0.15em\"></mspace>",
            (mantissa != "1").then(|| html!("<mn>{}</mn><mo lspace=\"0\" rspace=\"0\">×</mo>", mantissa)),
            exponent
        ),
        None => html!("<mn>{}</mn>", text),
    }
}

/// Each with its sign. Zero terms and coefficients of 1 are left out.
fn signed(products: Vec<Product>) -> Vec<Html> {
    let mut terms = Vec::new();
    for (coefficient, factor) in products.into_iter().filter(|product| product.0 != 0.0) {
        let sign = match (terms.is_empty(), coefficient < 0.0) {
            (true, is_negative) => is_negative.then(|| html!("<mo>−</mo>")),
            (false, is_negative) => {
                Some(html!("<mo form=\"infix\">{}</mo>", if is_negative { "−" } else { "+" }))
            }
        };
        let size = Some(size(coefficient)).filter(|size| factor.is_empty() || size.as_str() != "<mn>1</mn>");
        terms.push(html!("{}{}{}", sign, size, factor));
    }
    if terms.is_empty() { vec![html!("<mn>0</mn>")] } else { terms }
}

fn sum(products: Vec<Product>) -> Html {
    html!("<mrow>{}</mrow>", Html::join(signed(products), ""))
}

fn polynomial(polynomial: &Polynomial) -> Html {
    let terms = polynomial.coefficients().into_iter().enumerate().rev();
    sum(terms.map(|(exponent, coefficient)| (coefficient, power(&html!("<mi>s</mi>"), exponent))).collect())
}

/// For times after 0.
fn closed_form(response: &Transient, time: &Html) -> Option<Html> {
    let mut products = Vec::new();
    for &Term { weight, power: exponent, rate } in &response.terms {
        let times = |factor: f64| sum(vec![(factor, time.clone())]);
        let growth = (rate.re != 0.0).then(|| html!("<msup><mi>e</mi>{}</msup>", times(rate.re)));
        let envelope = html!("{}{}", power(time, exponent as usize), growth);
        let wave = |name: &str| {
            html!("{}<mo lspace=\"0.17em\" rspace=\"0.17em\">{}</mo>{}", envelope, name, times(rate.im))
        };
        match rate.im {
            0.0 => products.push((weight.re, envelope)),
            _ => products.extend([(weight.re, wave("cos")), (-weight.im, wave("sin"))]),
        }
    }
    products.retain(|product| product.0 != 0.0);
    let is_short = products.len() <= MOST_TERMS && products.iter().all(|product| product.0.is_finite());
    let are_close = |a: &Term, b: &Term| a.rate != b.rate && (a.rate - b.rate).norm() < CLOSE * a.rate.norm();
    let cancels = response.terms.iter().any(|a| response.terms.iter().any(|b| are_close(a, b)));
    // A line can break only between formulas.
    let terms = signed(products).into_iter().map(|term| html!("<math>{}</math>", term));
    (is_short && !cancels && response.impulse.is_none())
        .then(|| html!("<span>{}</span>", Html::join(terms, "<wbr>")))
}
