//! The arithmetic by which an adaptive method judges an attempt and chooses the next.

use lab::{Context, Html, Symbolic, html, number};
use ode::Method;
use study::Quantity;
use study::steps::Attempt;
use study::steps::control::{self, Restraint};

pub fn arithmetic(context: &Context, quantity: &Quantity, all: &[Attempt], index: usize) -> Html {
    let &Attempt { method, h, from: [t, from], to: [_, to], accepted, error_ratio: ratio, .. } = &all[index];
    let (symbol, error) = (quantity.symbol(), all[index].estimate.unwrap_or(f64::NAN));
    let start = html!(
        "<p>From {} = {} and {} = {}, try&nbsp;<var>h</var>&nbsp;=&nbsp;{}.</p>",
        context.time_symbol(),
        t,
        symbol,
        number::rounded(from, 6),
        h
    );
    if !ratio.is_finite() || (!accepted && ratio <= 1.0) {
        return html!(
            "<div class=\"working\">{}<p><b>Rejected</b>: the step could not be completed, or it passed a point where the equation has no value. A shorter one is tried.</p></div>",
            start
        );
    }
    let line = |words: Html, numbers: Html| html!("<li><span>{}</span> <span>{}</span></li>", words, numbers);
    let mut lines = Html::default();
    let orders = match method {
        Method::RKF45 => Some([4, 5]),
        Method::DOPRI5 => Some([5_usize, 4]),
        _ => None,
    };
    let mut estimate = html!("<var>E</var> = {}", error);
    if let Some([kept, other]) = orders {
        // Enough figures that the two results differ in the last three.
        let digits = (libm::log10((to / error).abs()) + 4.0).clamp(5.0, 12.0) as usize;
        let [y, z] = [to, to - error].map(|value| number::rounded(value, digits));
        lines
            .push(line(html!("The results of order {} and order {}", kept, other), html!("{} and {}", y, z)));
        estimate = html!("<var>E</var> = <b>{}</b>", error);
    }
    lines.push(line(
        html!("{}", if orders.is_some() { "Their difference" } else { "The estimate" }),
        estimate,
    ));

    let (sign, verdict) = if accepted { ("≤", "accept") } else { (">", "reject") };
    let verdict = html!("{} {} 1: <b>{}</b>", ratio, sign, verdict);
    let settings = context.settings(method);
    if let (1, Some(absolute), Some(relative)) =
        (context.model.unknowns().len(), settings.atol, settings.rtol)
    {
        let size = from.abs().max(to.abs());
        let sum = match absolute == relative {
            true => html!("{} × (1 + {})", relative, size),
            false => html!("{} + {} × {}", absolute, relative, size),
        };
        let allowed = absolute + relative * size;
        lines.push(line(html!("The error allowed"), html!("<var>A</var> = {} = {}", sum, allowed)));
        lines
            .push(line(html!("The test"), html!("<var>r</var> = |<var>E</var>|/<var>A</var> = {}", verdict)));
    } else {
        let words = html!("Each unknown’s estimate over what it is allowed, in the root mean square");
        lines.push(line(words, html!("<var>r</var> = {}", verdict)));
    }

    let (wished, root) = (control::proposed_length(&all[index]), libm::round(1.0 / method.error_exponent()));
    lines.push(line(
        html!("The next step, {} <var>h</var>/<var>r</var><sup>1/{}</sup>", ode::SAFETY, root),
        html!("{} × {}/{}<sup>1/{}</sup> = <b>{}</b>", ode::SAFETY, h, ratio, root, wished),
    ));
    html!("<div class=\"working\">{}<ol>{}</ol>{}</div>", start, lines, exception(context, all, index))
}

/// Why the next attempt is not as long as the formula says, if it is not.
fn exception(context: &Context, all: &[Attempt], index: usize) -> Option<Html> {
    let cause = match control::restraint(all, index, context.model.span().1)? {
        Restraint::EndOfSpan => "The span ends first",
        Restraint::AfterRejection => "A step may not grow straight after a rejection",
        Restraint::FastestGrowth => "A step may grow only so fast",
        Restraint::FastestShrinking => "A step may shrink only so fast",
        Restraint::Other => "Another of the solver’s rules applies",
    };
    Some(html!("<p>{}, so it tries {}.</p>", cause, all[index + 1].h))
}
