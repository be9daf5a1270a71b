//! What matrices and first-order systems show. Their values are in `tests/cases/matrices.toml`.

use lang::Unwritten;

use crate::any_text::exercise;
use crate::model;

/// A formula's signs in a line, with marks for fractions, powers and rows.
fn flat(mathml: &str) -> String {
    let marks = [
        ("<mfrac>", "{"),
        ("</mfrac>", "}"),
        ("</mtr><mtr>", "; "),
        ("</mtd><mtd>", ", "),
        ("&#x2062;", ""),
        ("&#x2061;", ""),
    ];
    let marked = marks.iter().fold(mathml.to_string(), |text, (tag, mark)| text.replace(tag, mark));
    let marked = if marked.contains('{') { marked.replace("</mrow><mrow>", "|") } else { marked };
    marked.split('<').map(|run| run.split_once('>').map_or(run, |tagged| tagged.1)).collect()
}

fn all_flat(formulas: &[String]) -> Vec<String> {
    formulas.iter().map(|formula| flat(formula)).collect()
}

#[test]
fn the_echo_keeps_matrices_whole() {
    let model = model("A = [0 1\n -2 -3]; x' = Ax; x(0) = (1, 0)^T");
    assert_eq!(model.to_string(), "A = [0, 1; -2, -3]\nx' = A*x\nx(0) = [1, 0]^T\n");
    let echo: Vec<String> = model.echo().into_iter().map(|line| line.mathml).collect();
    assert_eq!(all_flat(&echo), ["A=[0, 1; −2, −3]", "x′=Ax", "x(0)=[1, 0]T"]);
}

#[test]
fn sliders_rewrite_single_entries() {
    let model = model("k = 2; x'' = [0 1; -k 0] x; x(0) = [1; 0]; x'(0) = 2[1, 1]");
    let names: Vec<String> = model.initial_values().into_iter().map(|given| given.name).collect();
    assert_eq!(names, ["x[1](0)", "x[2](0)"]);
    let written = model.written(&|name| (name != "x[1](0)").then(|| "-7".into()));
    assert_eq!(written, "k = -7; x'' = [0 1; -k 0] x; x(0) = [1; -7]; x'(0) = 2[1, 1]");
}

#[test]
fn every_column_can_be_plotted() {
    let model = model("A = [0 t; 1 0]; F = [1, t]; X' = A X; X(0) = [1 0; 0 1]; y' = F; y(0) = 0");
    assert_eq!(model.columns().len(), 9);
    assert!(model.columns().iter().all(|column| model.formula(column).is_ok()));
}

#[test]
fn every_case_survives_the_loss_of_any_character() {
    let cases = include_str!("../../../../tests/cases/matrices.toml");
    for text in cases
        .lines()
        .filter_map(|line| line.strip_prefix("model = \"")?.strip_suffix('"'))
        .filter(|text| text.len() < 100)
    {
        exercise(text);
        text.char_indices()
            .for_each(|(at, sign)| exercise(&[&text[..at], &text[at + sign.len_utf8()..]].concat()));
    }
}

#[test]
fn a_linear_equation_is_a_system_and_a_matrix() {
    let written = model("2y'' + 6y' + 4y = 8cos(t); y(0) = 1; y'(0) = -1/3").first_order().unwrap();
    assert_eq!(all_flat(&written.substitutions), ["u1=y", "u2=y′"]);
    assert_eq!(all_flat(&written.systems[0].equations), ["u1′=u2", "u2′=−2u1−3u2+4cos(t)"]);
    let matrix = flat(written.systems[0].matrix_form.as_ref().unwrap());
    assert_eq!(matrix, "[u1′; u2′]=[0, 1; −2, −3][u1; u2]+[0; 4cos(t)]");
    assert_eq!(all_flat(&written.initial_values), ["u1(0)=1", "u2(0)=−{1|3}"]);
}

#[test]
fn first_order_systems_read_as_a_book_has_them() {
    for (text, last) in [
        ("m = 1; c = 1; k = 1; m x'' + c x' + k x = 0; x(0) = x'(0) = 1", "u2′=−{k|m}u1−{c|m}u2"),
        ("mu = 1; u'' - mu (1 - u^2) u' + u = 0; u(0) = u'(0) = 1", "v2′=μ(1−v12)v2−v1"),
        ("y'' + |y'| y' = sin(pi t); y(0) = y'(0) = 1", "u2′=−|u2|u2+sin(πt)"),
        ("y'' + y = 3δ(t - 2); y(0) = y'(0) = 0", "u2′=−u1+3δ(t−2)"),
        ("x' + y' = 2x; x' - y' = 4y; x(0) = y(0) = 1", "y′=x−2y"),
        ("F[n] = F[n-1] + F[n-2]; F[1] = F[2] = 1", "u2,n+1=u1,n+u2,n"),
    ] {
        let written = model(text).first_order().unwrap();
        assert_eq!(flat(written.systems[0].equations.last().unwrap()), last);
    }
}

#[test]
fn only_linear_systems_have_a_matrix_and_each_mode_has_its_own() {
    let has_matrix = |text: &str| {
        model(&format!("{text}; y(0) = y'(0) = 1")).first_order().unwrap().systems[0].matrix_form.is_some()
    };
    assert_eq!(
        ["y'' = t y", "y'' = y y'", "y'' = sin(y)", "y'' = y(t - 1)"].map(has_matrix),
        [true, false, false, false]
    );
    let written = model("mode a; y' = 1; when y rises to 1: goto b; end; mode b; y' = -y; end; y(0) = 0")
        .first_order()
        .unwrap();
    let equations: Vec<_> = written.systems.iter().map(|system| flat(&system.equations[0])).collect();
    assert_eq!((equations, written.has_events), (vec!["y′=1".into(), "y′=−y".into()], true));
    let large = model("for k in 1..25: x[k]' = 1; for k in 1..25: x[k](0) = 1");
    assert_eq!(large.first_order(), Err(Unwritten::TooManyUnknowns));
}
