//! The editor, with mistakes marked in place, and the typeset echo of what it holds.

use super::buttons::{plain, with_icon};
use crate::Lab;
use lab::markup::AS_TYPED;
use lab::{Change, Command, Field, Html, html, key, number, style};
use lang::{Diagnostic, EchoKind, EchoLine, Highlight, Model};

const MOST_ERRORS: usize = 4;
const MOST_ECHOED: usize = 60;
/// In signs. So many fit across a phone.
const LONGEST_UNBROKEN: usize = 20;
/// In bytes. Laying out a longer text in colour would slow every keystroke.
const MOST_COLOURED: usize = 20_000;
const UNDO_ICON: &str = "M6 2.5L2.5 6 6 9.5M3 6h6.5a3.75 3.75 0 0 1 0 7.5H7";
const REDO_ICON: &str = "M10 2.5L13.5 6 10 9.5M13 6H6.5a3.75 3.75 0 0 0 0 7.5H9";

pub(super) fn editor(lab: &Lab) -> Html {
    let text = lab.text();
    // The text area lies over a copy of its text, which carries the marks and sets the height.
    html!(
        r#"<div class="lab-editor"><div class="source"><div class="sheet"><pre aria-hidden="true" data-plain>{}</pre><textarea name="{}" aria-label="Equations" aria-invalid="{}" aria-describedby="{}-mistakes" {}>{}</textarea>{}</div><div class="mistakes" id="{}-mistakes">{}</div></div><div class="echo{}" role="group" aria-label="How the equations were read" tabindex="0" data-plain>{}</div></div>"#,
        marked(&text, &lab.editor.errors),
        Field::Equations,
        (!lab.editor.errors.is_empty()).to_string(),
        lab.spec.id,
        Html::trusted(AS_TYPED),
        // HTML drops one line break at the start of a text area.
        format!("\n{text}"),
        history_buttons(lab),
        lab.spec.id,
        mistakes(lab),
        (!lab.editor.errors.is_empty()).then_some(" stale"),
        echo(lab),
    )
}

fn history_buttons(lab: &Lab) -> Html {
    let undo = with_icon(Command::Change(Change::Undo), "quiet", "Undo", UNDO_ICON, !lab.history.can_undo());
    let redo = with_icon(Command::Change(Change::Redo), "quiet", "Redo", REDO_ICON, !lab.history.can_redo());
    html!(r#"<div class="history">{}{}</div>"#, undo, redo)
}

fn mistakes(lab: &Lab) -> Html {
    let mut indices = 0..;
    let mistakes = lab.editor.errors.iter().take(MOST_ERRORS).map(|error| {
        let fixes = error.fixes.iter().zip(&mut indices);
        let buttons: Html =
            fixes.map(|(fix, index)| plain(Command::Change(Change::Fix(index)), &fix.label)).collect();
        html!("<p class=\"note failure\"><b>Line {}:</b> {} {}</p>", error.line, error.message, buttons)
    });
    mistakes.collect()
}

/// A parameter whose slider has moved is echoed with the slider's value.
fn echo_slider(lab: &Lab, model: &Model, line: &mut EchoLine) {
    let statement = Html::trusted(&line.mathml).plain();
    for parameter in model.parameters() {
        let Some(value) = lab.state.number(&key::set(&parameter.name)) else { continue };
        let symbol = style::symbol(&parameter.name);
        if statement.starts_with(&format!("{}=", symbol.plain())) {
            let moved = html!("<span class=\"moved\">{} = {}</span>", symbol, number::rounded(value, 10));
            line.mathml = moved.as_str().into();
        }
    }
}

fn echo(lab: &Lab) -> Html {
    let Some(model) = &lab.editor.model else { return Html::default() };
    // Moving an initial value can part a statement in two, so then the written text is read afresh.
    let is_moved = |given: &lang::InitialValue| lab.state.number(&key::set(&given.name)).is_some();
    let written = model.initial_values().iter().any(is_moved).then(|| lab.state.written(model));
    let mut lines =
        written.and_then(|text| lang::compile_open(&text, &[]).ok()).as_ref().unwrap_or(model).echo();
    for line in lines.iter_mut().take(MOST_ECHOED).filter(|line| line.kind == EchoKind::Parameter) {
        echo_slider(lab, model, line);
    }
    let mut echo = Html::default();
    // Statements that share a line in the text share one in the echo.
    for statements in lines[..lines.len().min(MOST_ECHOED)].chunk_by(|a, b| a.line == b.line) {
        let class = if model.modes().is_empty() { role(statements) } else { "line" };
        let statements = statements.iter().map(|statement| {
            let note = statement.note.as_ref().map(|note| html!("<span class=\"words\">{}</span>", note));
            let is_equation = statement.kind == EchoKind::Equation;
            let broken = is_equation.then(|| breakable(&statement.mathml)).flatten();
            html!("{}{}", broken.unwrap_or_else(|| Html::trusted(&statement.mathml)), note)
        });
        echo.push(html!("<div class=\"{}\">{}</div>", class, statements.collect::<Html>()));
    }
    if lines.len() > MOST_ECHOED {
        echo.push(html!("<div class=\"words\">and {} more statements</div>", lines.len() - MOST_ECHOED));
    }
    echo
}

/// A long formula in parts, each from a sign outside all brackets, since a browser will not break a `<math>` over lines.
fn breakable(mathml: &str) -> Option<Html> {
    let (opening, rest) = mathml.split_at(mathml.find('>')? + 1);
    let (mut parts, mut depth, mut follows_term) = (opening.to_owned(), 0, false);
    let mut signs = 0;
    for (tag, text) in rest.split('<').filter_map(|piece| piece.split_once('>')) {
        if depth == 0 && follows_term && tag == "mo" && ["+", "−", "="].contains(&text) {
            parts += &format!(r#"</math>{opening}<mo form="infix">{text}"#);
        } else {
            parts += &format!("<{tag}>{text}");
        }
        signs += if text.starts_with('&') { 0 } else { text.chars().count() };
        depth += if tag.starts_with('/') { -1 } else { i32::from(!tag.ends_with('/')) };
        follows_term = tag != "/mo";
    }
    (signs > LONGEST_UNBROKEN).then(|| html!(r#"<span class="breakable">{}</span>"#, Html::trusted(&parts)))
}

/// A workbench sets the equations first and the given numbers last, unless modes give their order a meaning.
fn role(statements: &[EchoLine]) -> &'static str {
    let is_datum = |kind| matches!(kind, EchoKind::Parameter | EchoKind::InitialValue | EchoKind::Span);
    let kinds = || statements.iter().map(|statement| statement.kind);
    if kinds().any(|kind| kind == EchoKind::Equation) {
        "law"
    } else if kinds().all(|kind| kind == EchoKind::Parameter) {
        "datum parameter"
    } else if kinds().all(is_datum) {
        "datum"
    } else {
        "line"
    }
}

/// The text in its colours, with its mistakes marked.
fn marked(text: &str, errors: &[Diagnostic]) -> Html {
    let errors = &errors[..errors.len().min(MOST_ERRORS)];
    let highlights = if text.len() <= MOST_COLOURED { lang::highlight(text) } else { Vec::new() };
    // A final space gives an error at the very end something to mark, and an empty last line its height.
    let text = format!("{text} ");
    let signs = text.char_indices().map(|(at, sign)| {
        let is_wrong = errors.iter().any(|error| error.span.contains(&at) || error.span.start == at);
        (sign, is_wrong, highlights.get(at).copied().filter(|_| !is_wrong).unwrap_or(Highlight::Plain))
    });
    let signs: Vec<_> = signs.collect();
    let runs = signs.chunk_by(|a, b| (a.1, a.2) == (b.1, b.2)).map(|run| {
        let words: String = run.iter().map(|(sign, ..)| sign).collect();
        match run[0] {
            ('\n', true, _) => html!("<mark> </mark>{}", words),
            (_, true, _) => html!("<mark>{}</mark>", words),
            (_, _, highlight) => html!("<span class=\"{}\">{}</span>", class(highlight), words),
        }
    });
    runs.collect()
}

fn class(highlight: Highlight) -> &'static str {
    match highlight {
        Highlight::Plain => "",
        Highlight::Comment => "comment",
        Highlight::Number => "ink-orange",
        Highlight::Keyword => "ink-purple",
        Highlight::Function => "ink-olive",
        Highlight::Unknown => "ink-blue",
        Highlight::Parameter => "ink-green",
    }
}
