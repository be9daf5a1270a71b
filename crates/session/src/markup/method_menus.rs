//! The menus of methods. Open, they give each method's other names and its formula, since books disagree on names.

use super::buttons::{named, option, quiet, tick_box};
use crate::Lab;
use crate::share::MOST_METHODS;
use lab::{Change, Command, Field, Html, Style, html};
use lang::{READY, Written};
use ode::{Method, Scheme};
use std::sync::LazyLock;

fn other_names(method: Method) -> &'static str {
    match method {
        Method::EULER => " (forward Euler)",
        Method::HEUN => " (improved Euler; in some books, modified Euler)",
        Method::MIDPOINT => " (modified Euler; in some books, improved Euler)",
        Method::RK4 => " (classical Runge–Kutta)",
        Method::AB4 => " (AB4)",
        Method::ABM4 => " (predictor–corrector)",
        Method::BACKWARD_EULER => " (implicit Euler, BDF1)",
        Method::TRAPEZOID => " (Crank–Nicolson, AM2)",
        Method::BDF2 => " (Gear)",
        Method::VERLET => " (Störmer; in physics, leapfrog)",
        Method::RKF45 => " (RKF45)",
        Method::DOPRI5 => " (ode45, RK45)",
        _ => "",
    }
}

/// The new value and the nodes, in plain text.
fn formula(scheme: &Scheme) -> String {
    let written = Written { scheme, digits: 3 };
    let nodes = scheme.butcher().map(|tableau| tableau.c).unwrap_or_default();
    let Some(lines) = written.formulas() else { return format!("{} stages", nodes.len()) };
    let mut formula = lines.last().map_or("", |line| line.trim_start_matches("y[n+1] = ")).to_owned();
    if formula.contains('k') && !nodes.is_empty() {
        formula += &format!(
            ", c = {}",
            nodes.iter().map(|&node| written.coefficient(node)).collect::<Vec<_>>().join(", ")
        );
    }
    let (mut lowered, mut is_index, mut last) = (String::new(), false, ' ');
    for sign in formula.chars() {
        is_index = sign == '[' || is_index && last != ']';
        let mut subscripts = "n+-0123456789".chars().zip("ₙ₊₋₀₁₂₃₄₅₆₇₈₉".chars());
        match subscripts.find(|pair| pair.0 == sign && (is_index || last == 'k')) {
            Some((_, subscript)) => lowered.push(subscript),
            None if is_index => {}
            None => lowered.push(if sign == '-' { '−' } else { sign }),
        }
        last = sign;
    }
    lowered
}

fn words(title: &str, method: Method) -> String {
    let formula = method.theory().map(|theory| format!(": {}", formula(theory.scheme())));
    format!("{title}{}{}", other_names(method), formula.unwrap_or_default())
}

/// The value and the words of each entry.
type Entries = Vec<(&'static str, String)>;

static BUILT_IN: LazyLock<Entries> =
    LazyLock::new(|| Method::all().map(|method| (method.name(), words(method.title(), method))).collect());

static TO_ADD: LazyLock<Entries> = LazyLock::new(|| {
    let entry = |ready: &lang::Ready| {
        Some((ready.name, words(ready.title, *lang::methods(&ready.text(), &[]).ok()?.first()?)))
    };
    READY.iter().filter_map(entry).collect()
});

fn options(lab: &Lab, chosen: Method) -> Html {
    let own: Vec<&str> = lab.editor.model.iter().flat_map(|model| model.method_names()).collect();
    let entry = |name: &str, words: &str| option(name, name == chosen.name(), words);
    let unhidden = |entries: &Entries| -> Html {
        let shown = entries.iter().filter(|(name, _)| !own.iter().any(|own| own.eq_ignore_ascii_case(name)));
        shown.map(|(name, words)| entry(name, words)).collect()
    };
    let group = |label: &str, entries: Html| {
        (!entries.is_empty()).then(|| html!("<optgroup label=\"{}\">{}</optgroup>", label, entries))
    };
    // A ready method is added to the text, so that must be in view.
    let can_add = lab.spec.editor_first || lab.spec.is_workbench();
    html!(
        "{}{}{}",
        group("In your text", own.iter().map(|name| entry(name, name)).collect()),
        unhidden(&BUILT_IN),
        can_add.then(|| group("Add to your text", unhidden(&TO_ADD))).flatten()
    )
}

pub(super) fn method_menus(lab: &Lab) -> Html {
    if lab.editor.model.as_ref().is_some_and(|model| !lab::settings::has_methods(model)) {
        return Html::default();
    }
    let methods = lab.state.methods(lab.editor.model.as_ref());
    let menus = methods.iter().enumerate().map(|(index, &chosen)| {
        let remove = (methods.len() > 1).then(|| {
            named(Command::Change(Change::RemoveMethod(index)), &format!("Remove {}", chosen.title()), "×")
        });
        html!(
            r#"<span class="method-menu ink-{}"><select name="{}" aria-label="Method {}">{}</select><span aria-hidden="true">{}</span>{}</span>"#,
            Style::of(chosen).colour.name(),
            Field::Method(index),
            index + 1,
            options(lab, chosen),
            chosen.title(),
            remove,
        )
    });
    let add = (methods.len() < MOST_METHODS && !lab.spec.single_method)
        .then(|| quiet(Command::Change(Change::AddMethod), "+ Compare"));
    let adapt = methods.iter().any(|method| method.is_adaptive());
    let adapt = adapt.then(|| tick_box(Change::Adapt, lab.state.adapt, &html!("Adapt the step")));
    html!(
        r#"<div class="control methods"><span class="words">method</span>{}{}{}</div>"#,
        menus.collect::<Html>(),
        add,
        adapt
    )
}
