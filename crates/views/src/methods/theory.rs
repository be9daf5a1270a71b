//! What follows from a method's coefficients: its order, beside the measured one, and its stability.

use super::{error_study, studied};
use lab::conditions::{exactly, missed};
use lab::{Change, Command, Context, Html, Panel, Shown, Stop, View, html, number, style};
use lang::Written;
use numeric::Sort;
use ode::{Complex, HIGHEST_ORDER, Method};
use serde::{Deserialize, Serialize};
use study::accuracy::error_study::ObservedOrder;

const DIGITS: usize = 5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Theory {
    /// The rows to show. Default: all.
    pub rows: Vec<Row>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Row {
    Formula,
    Order,
    Stability,
}

impl View for Theory {
    fn show(&self, context: &mut Context) -> Shown {
        context.needs_differential_equation()?;
        let methods = match context.model.has_start() {
            true => studied::methods(context)?,
            false => context
                .methods
                .iter()
                .map(|&own| if own == Method::AUTO { Method::DOPRI5 } else { own })
                .collect(),
        };
        for method in methods {
            let can_edit = method.is_built_in() && (context.spec.editor_first || context.spec.is_workbench());
            let content = match method.theory() {
                Some(theory) => {
                    let edit = Command::Change(Change::EditMethod(method.name().into()));
                    let edit = can_edit.then(|| {
                        html!("<dt></dt><dd><button type=\"button\" {}>Edit this method</button></dd>", edit)
                    });
                    html!(
                        "<dl class=\"derivation theory\">{}{}</dl>",
                        self.rows(context, method, theory)?,
                        edit
                    )
                }
                None => verlet(),
            };
            let title =
                html!("{}{}", style::method(method), (!context.spec.is_workbench()).then_some(" in theory"));
            context.show(Panel::text(title, content));
        }
        Ok(())
    }

    fn needs_start(&self) -> bool {
        false
    }
}

impl Theory {
    fn rows(&self, context: &mut Context, method: Method, theory: &ode::Theory) -> Shown<Html> {
        context.measure_for("theory_order", method, method.order().into());
        context.measure_for("real_limit", method, theory.real_limit().unwrap_or(f64::NEG_INFINITY));
        let shows = |row: Row| self.rows.is_empty() || self.rows.contains(&row);
        let mut rows = Html::default();
        if shows(Row::Formula) {
            let typeset = Written { scheme: theory.scheme(), digits: DIGITS }.typeset();
            let all: Html = typeset.into_iter().flatten().map(Html::trusted).collect();
            rows.push(html!("<dt>Formula</dt><dd class=\"abreast\" tabindex=\"0\">{}</dd>", all));
        }
        if shows(Row::Order) {
            rows.push(order(method, theory, measured(context, method)?));
        }
        if shows(Row::Stability) {
            rows.push(stability(theory));
        }
        Ok(rows)
    }
}

fn row(words: &str, content: Html) -> Html {
    html!("<dt>{}</dt><dd><p>{}</p></dd>", words, content)
}

fn measured(context: &mut Context, method: Method) -> Shown<Option<ObservedOrder>> {
    if !context.model.has_start() {
        return Ok(None);
    }
    let fit = match error_study::observed_order(context, method) {
        Err(Stop::Unsuited(_)) => None,
        other => other?.filter(|fit| fit.is_close),
    };
    context.measure_for("measured_order", method, fit.as_ref().map_or(f64::NAN, |fit| fit.slope));
    Ok(fit)
}

fn order(method: Method, theory: &ode::Theory, measured: Option<ObservedOrder>) -> Html {
    let order = theory.order();
    let in_theory = match &order.failure {
        None => html!("<b>At least {}</b> in theory", HIGHEST_ORDER.to_string()),
        Some(_) => html!("<b>{}</b> in theory", order.order.to_string()),
    };
    let in_practice = match &measured {
        Some(fit) => {
            html!("<b>{}</b> as measured on this model.", number::Column::fitting([1.0], 3).write(fit.slope))
        }
        None => html!("none can be measured on this model."),
    };
    let remark = error_study::remark(method, measured.map(|fit| fit.slope));
    let mut rows = row("Order", html!("{}; {}{}", in_theory, in_practice, remark));
    rows.push(row(
        "First failure",
        match &order.failure {
            Some(failure) => missed(failure),
            None => html!(
                "None among the conditions up to order {}, which are all that are tried.",
                HIGHEST_ORDER.to_string()
            ),
        },
    ));
    rows.push(order.error_constant.filter(|_| theory.scheme().steps() > 1).map(|constant| {
        let power = order.order + 1;
        let term = html!(
            "<var>C</var><var>h</var><sup>{}</sup><var>y</var><sup>({})</sup>",
            power.to_string(),
            power.to_string()
        );
        row(
            "Error constant",
            html!(
                "The true solution leaves {} in the formula, with <var>C</var> = <b>{}</b>.",
                term,
                exactly(constant, DIGITS)
            ),
        )
    }));
    rows.push(theory.companion_order().map(|other| {
        row(
            "Pair",
            html!(
                "The second row of weights has order {}. The difference estimates the error.",
                other.order.to_string()
            ),
        )
    }));
    rows
}

/// The terms in this order of powers, as MathML.
fn polynomial(letter: &str, terms: impl Iterator<Item = (usize, f64)>) -> Html {
    let term = |(place, (power, value)): (usize, (usize, f64))| {
        let sign = match (place, value < 0.0) {
            (0, false) => "",
            (0, true) => "<mo form=\"prefix\">−</mo>",
            (_, false) => "<mo>+</mo>",
            (_, true) => "<mo>−</mo>",
        };
        let size = exactly(value.abs(), DIGITS);
        let size = match size.as_str().split_once('/').filter(|_| !size.as_str().contains('<')) {
            Some((above, below)) => html!("<mfrac><mn>{}</mn><mn>{}</mn></mfrac>", above, below),
            None if size.as_str() == "1" && power > 0 => Html::default(),
            None => html!("<mtext>{}</mtext>", size),
        };
        let variable = match power {
            0 => Html::default(),
            1 => html!("<mi>{}</mi>", letter),
            _ => html!("<msup><mi>{}</mi><mn>{}</mn></msup>", letter, power.to_string()),
        };
        html!("{}{}{}", Html::trusted(sign), size, variable)
    };
    let terms: Html = terms.filter(|term| term.1 != 0.0).enumerate().map(term).collect();
    html!("<mrow>{}</mrow>", if terms.is_empty() { html!("<mn>0</mn>") } else { terms })
}

fn function(name: &str, letter: &str, value: Html) -> Html {
    let bracket = |sign: &str| html!("<mo stretchy=\"false\">{}</mo>", sign);
    html!(
        "<math><mi>{}</mi>{}<mi>{}</mi>{}<mo>=</mo>{}</math>",
        name,
        bracket("("),
        letter,
        bracket(")"),
        value
    )
}

fn stability(theory: &ode::Theory) -> Html {
    let recurrence = theory.recurrence();
    let mut rows = Html::default();
    if let [numerator] = &recurrence.numerators[..] {
        let [above, below] = [numerator, &recurrence.denominator]
            .map(|terms| polynomial("z", terms.iter().copied().enumerate()));
        let value = if recurrence.denominator.len() > 1 {
            html!(
                "<mfrac displaystyle=\"true\"><mrow displaystyle=\"false\" scriptlevel=\"0\">{}</mrow><mrow displaystyle=\"false\" scriptlevel=\"0\">{}</mrow></mfrac>",
                above,
                below
            )
        } else {
            above
        };
        rows.push(html!(
            "<dt>Growth in a step</dt><dd class=\"abreast\" tabindex=\"0\">{}</dd>",
            function("R", "z", value)
        ));
    } else {
        let rho: Vec<f64> =
            theory.scheme().result().values.iter().rev().map(|value| -value).chain([1.0]).collect();
        let both = [("ρ", Some(rho)), ("σ", theory.scheme().rho_and_sigma().map(|[_, sigma]| sigma))];
        let both = both.map(|(name, terms)| {
            Some(function(name, "ζ", polynomial("ζ", terms?.into_iter().enumerate().rev())))
        });
        rows.push(html!(
            "<dt>Polynomials</dt><dd class=\"abreast\" tabindex=\"0\">{}</dd>",
            both.into_iter().flatten().collect::<Html>()
        ));
        rows.push(row("Roots of ρ", roots(theory)));
    }
    let interval = match theory.real_limit() {
        None => html!("The <b>whole</b> negative real axis."),
        Some(0.0) => html!("<b>None</b>: however short the step, it makes a decaying solution grow."),
        Some(limit) => {
            html!("Stable for <b>{}</b> ≤ <var>h</var><var>λ</var> ≤ 0.", number::rounded(limit, DIGITS))
        }
    };
    let a_stable = match (theory.is_a_stable(), theory.scheme().is_implicit()) {
        (true, _) => "<b>Yes</b>: it is stable on the whole left half-plane.",
        (_, true) => "<b>No</b>: part of the left half-plane lies outside its region.",
        (_, false) => "<b>No</b>. No explicit method is.",
    };
    html!("{}{}{}", rows, row("Real interval", interval), row("A-stable", Html::trusted(a_stable)))
}

fn roots(theory: &ode::Theory) -> Html {
    let mut roots = theory.recurrence().roots(Complex::ZERO);
    // A root of a real polynomial that is nearly real, or nearly 0, is so.
    let clean = |part: f64| if part.abs() < 1e-6 { 0.0 } else { part };
    roots.iter_mut().for_each(|root| *root = Complex::new(clean(root.re), clean(root.im)));
    roots.retain(|root| root.im >= 0.0);
    roots.order_by(|a, b| {
        number::round_to(b.norm(), 6).total_cmp(&number::round_to(a.norm(), 6)).then(b.re.total_cmp(&a.re))
    });
    let verdict = match theory.unstable_root() {
        None => "None is outside the unit circle, or on it twice, so the method is <b>zero-stable</b>.",
        Some(root) if root.norm() > 1.0 + 1e-6 => {
            "One is outside the unit circle, so the method is <b>not zero-stable</b>."
        }
        Some(_) => "One on the unit circle is repeated, so the method is <b>not zero-stable</b>.",
    };
    html!("{}. {}", Html::join(roots.into_iter().map(number::conjugates), ", "), Html::trusted(verdict))
}

/// It moves positions and velocities differently, so it has no scheme for y′ = f(t, y).
fn verlet() -> Html {
    let formula = html!(
        "For <var>x</var>″ = <var>a</var>(<var>x</var>): half a step in the velocity, a whole step in the position with that velocity, and the other half in the velocity."
    );
    let stability = html!(
        "On an oscillation of frequency <var>ω</var> it is stable for <var>h</var><var>ω</var> &lt; 2, and neither damps nor amplifies."
    );
    html!(
        "<dl class=\"derivation theory\">{}{}{}</dl>",
        row("Formula", formula),
        row("Order", html!("<b>2</b> in theory.")),
        row("Stability", stability)
    )
}
