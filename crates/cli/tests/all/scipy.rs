//! Exported scripts, run under real SciPy. `./dev test` provides it.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::{Reply, project_file, reply, solve, start};

fn export(model: &str, flags: &str) -> String {
    let arguments: Vec<&str> = ["export-scipy", "-"].into_iter().chain(flags.split_whitespace()).collect();
    let reply = reply(start(&arguments, model.as_bytes()));
    assert_eq!(reply.status, 0, "{}", reply.err);
    reply.out
}

/// Output is set up as Windows sets it up for a file or a pipe.
fn run_python(script: &str, times: &str) -> Reply {
    let mut child = Command::new(std::env::var("SCIPY_PYTHON").unwrap_or("python3".into()))
        .arg("-")
        .args(times.split_terminator(','))
        .env("PYTHONIOENCODING", "cp1252")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("this needs Python with SciPy, which ./dev test provides");
    child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    reply(child)
}

fn python(script: &str, times: &str) -> String {
    let reply = run_python(script, times);
    assert_eq!(reply.status, 0, "{}\n{script}", reply.err);
    reply.out
}

fn numbers(csv: &str) -> Vec<f64> {
    csv.lines().skip(1).flat_map(|line| line.split(',')).map(|cell| cell.parse().unwrap()).collect()
}

#[track_caller]
fn agrees(model: &str, flags: &str, times: &str) -> String {
    let script = export(model, flags);
    let theirs = python(&script, times);
    let ours = solve(model, &format!("--format csv --rtol 1e-12 --atol 1e-14 --at {times} {flags}")).out;
    assert_eq!(theirs.lines().next(), ours.lines().next());
    let (theirs, ours) = (numbers(&theirs), numbers(&ours));
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-6 * b.abs().max(1.0);
    assert!(
        !ours.is_empty() && theirs.len() == ours.len() && theirs.iter().zip(&ours).all(is_close),
        "{theirs:?} against {ours:?}\n{script}"
    );
    script
}

#[test]
fn small_units_and_deep_troughs_keep_their_digits_beside_noise() {
    for (model, time, want) in [
        ("x'' = -x; x(0) = 1e-18; x'(0) = 0; t in 0..20", "20", 1e-18 * 20.0_f64.cos()),
        ("y' = -x y; x' = -1; y(0) = 1; x(0) = 15; t in 0..30", "30", 1.0),
        ("y' = -y; z' = sin(t)^2 + cos(t)^2 - 1; y(0) = 1e-20; z(0) = 0", "1", 1e-20 / 1.0_f64.exp()),
    ] {
        let got = numbers(&python(&export(model, ""), time))[1];
        assert!((got / want - 1.0).abs() < 1e-6, "{model}: {got:e}");
    }
}

#[test]
fn the_classics_agree() {
    for model in [
        "rho = 28; x' = 10 (y - x); y' = x (rho - z) - y; z' = x y - 8/3 z; x(0) = y(0) = z(0) = 1; t in 0..5",
        "mu = 2; x'' = mu (1 - x^2) x' - x; x(0) = 2; x'(0) = 0; t in 0..20",
        "β = 3; γ = 1; S' = -β S I; I' = β S I - γ I; R' = γ I; S(0) = 0.99; I(0) = 0.01; R(0) = 0",
        "r = hypot(x, y); x'' = -x/r^3; y'' = -y/r^3; x(0) = 0.4; y'(0) = 2; x'(0) = y(0) = 0",
        "a = 1.1; r' = a r - 0.5 r f; f' = -0.75 f + 0.25 r f; r(0) = 3; f(0) = 1; t in 0..20",
        "k = 0.8; n = 0; y'' = -9.81; y(0) = 2; y'(0) = 0; when y falls to 0: y' := -k y', n := n + 1; t in 0..5",
    ] {
        agrees(model, "", "0.5,1,2.5,4,5");
    }
}

#[test]
fn modes_families_tables_and_both_directions_agree() {
    let thermostat = "T(0) = 25; start in cooling if T > 22
        mode heating; T' = 30 - T; when T rises to 22: goto cooling; end
        mode cooling; T' = 10 - T; when T falls to 18: goto heating; end
        when t rises to 4: stop";
    agrees(thermostat, "", "0.3,1,3.9,5");
    let chain = "n = 3; p = table(t, 0, 1, 2.5, 4, 3, 0); x[0] = p; x[n+1] = 0
        for k in 1..n: x[k]' = x[k-1] - 2x[k] + x[k+1] + p' - max(|x[k]|, 1); for k in 1..n: x[k](0) = k";
    agrees(chain, "--set n=4 --set x[2](0)=7", "1,2.7,6");
    agrees("y' = table(t, 0, 1, 1, 3, 4, 9); y(0) = 0", "", "2,5");
    agrees("y' = exp(-((t - 50)/0.1)^2); y(0) = 0; t in 0..100", "", "100");
    agrees("xy' = 2y; y(2) = 4; x in 1..3", "", "1,2,3");
    agrees(
        "c = 1; y' = c; y(0) = 0; when y crosses 1: c := 2; when y falls to -1: c := 3; t in 2..-2",
        "",
        "-2,-0.5,2",
    );
    agrees("F[n] = F[n-1] + F[n-2]; F[1] = 1; F[2] = 1; n in 1..12", "", "1,7,12");
}

#[test]
fn impulses_roots_and_special_functions_agree() {
    for model in [
        "y'' + y = δ(t) + 2δ(t - pi) cos t + u_2(t); y(0) = y'(0) = 0",
        "y' = δ(t) + δ(t - 1.5) + δ(t - 3) - y; y(1.5) = 1; t in 0..5",
        "E = if t < 2 then t else 5; I' + I = E'; I(0) = 0",
        "y' = -y(t - 1) + δ(t); y(0) = 0",
        "y' = y^(1/3) - (y - 1)^(2/3); y(0) = -1",
        "g = gamma(t + 1); y' = erf(t) - erfc(y) + sech t + coth(t + 1) + g''/t!; y(0) = 0; t in 0..5",
    ] {
        agrees(model, "", "0.5,1,2.5,4,5");
    }
}

#[test]
fn a_guard_that_starts_or_rests_on_its_level_fires_when_it_comes_back() {
    for model in [
        "T' = 0.1 (20 - T) + sin(t); T(0) = 20; when T falls to 20: stop",
        "T' = 0.1 (20 - T) - sin(t); T(0) = 20; when T rises to 20: T := 21",
        "c = 0; y' = sin(t) - 0.1 t^2; y(0) = 5; when y crosses 5: c := c + 1",
        "c = 0; y' = if t < 1 then 0 else sin(2t - 2) - 0.2 (t - 1); y(0) = 3; when y crosses 3: c := c + 1",
        "c = 0; y' = 0; y(0) = 1; when y crosses 1: c := c + 1",
        "c = 0; y'' = -1; y(0) = 1.3; y'(0) = 0; when y falls to 0.1: y' := 0, c := c + 1",
        "c = 0; y'' = -1; y(0) = 2; y'(0) = 0; when y falls to 0: y' := 0, c := c + 1",
    ] {
        agrees(model, "", "0.5,2.5,4,5,7,10");
    }
}

#[test]
fn a_script_runs_in_a_notebook_and_refuses_arguments_that_are_not_times() {
    let script = export("θ' = -θ; θ(0) = 1; t in 0..2", "");
    let whole = python(&script, "");
    assert!(whole.starts_with("t,θ") && whole.lines().count() == 202, "{whole}");
    // A notebook has arguments of its own, and a stream of its own in place of standard output.
    let cell = format!(
        "import io, sys\nsys.stdout = io.StringIO()\n{script}\nsys.__stdout__.buffer.write(sys.stdout.getvalue().encode())"
    );
    for arguments in ["-f,kernel-1.json", "--f=kernel-1.json"] {
        assert!(python(&cell, arguments).lines().eq(whole.lines()));
    }
    let refusal = run_python(&script, "1,two");
    assert_eq!(refusal.status, 1);
    assert_eq!(refusal.err.trim(), "The arguments must be times, such as 1 2.5, not: 1 two");
}

#[test]
fn a_singular_start_is_followed_and_an_overflow_is_owned_up_to() {
    for model in ["y'' + 2y'/x + y^5 = 0; y(0) = 1; y'(0) = 0; x in 0..3", "y' = sin(t)/t; y(0) = 0"] {
        assert!(agrees(model, "", "1,3").contains("SciPy takes no limits"));
    }
    assert!(export("y' = exp(t)/(1 + exp(t)); y(0) = 0; t in 0..2000", "").contains("SciPy cannot follow"));
}

#[test]
fn a_stiff_model_gets_an_implicit_method() {
    let script = agrees("y' = -1e6 (y - cos t); y(0) = 0", "", "1,10");
    assert!(script.contains("\"Radau\""));
}

#[test]
fn what_scipy_lacks_is_named_and_kept() {
    let script = agrees("y' = -y(t - 1) + 0.1 y(t - 2.5); y(0) = 1; history y = cos(t)", "", "0.5,3,10");
    assert!(script.contains("# Note: SciPy has no solver for delays"));
    let script = export("x[n+1] = x[n] + random(); x[0] = 0; n in 0..2000", "");
    assert!(script.contains("# Note: SciPy lacks Slopewise's random()"));
    let mean = numbers(&python(&script, "2000"))[1] / 2000.0;
    assert!((mean - 0.5).abs() < 0.03, "{mean}");
}

#[test]
fn comments_and_names_never_become_code() {
    let model = "# coding: utf-7 +AAo-raise SystemExit(3)
        lambda = 2 # \"\"\"; raise SystemExit(4) \\\rλ_ = 3\u{2028}y_prime = 4 # \u{202e}raise SystemExit(5)
        import = 5; скорость = 6; ﬁ = 7; fi = 8
        y'' = -lambda y + λ_ + y_prime + import + скорость + ﬁ - 2 fi; y(0) = 1; y'(0) = 0";
    agrees(model, "", "1,2");
}

/// Whatever word the drivers use, a model may use too.
#[test]
fn no_name_clashes_with_the_script() {
    let folder = std::fs::read_dir(project_file("crates/lang/src/scipy/python")).unwrap();
    let mut text: String =
        folder.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let equations = [
        "u' = total - u(τ - 1) + |u|/9 + table(τ, 0, 0, 1, 1); u(0) = 1; when u rises to 9: u := 0; τ in 0..3",
        "u' = total - u; u(0) = 1; τ in 0..3",
        "u[τ+1] = total + u[τ] + 0 random(); u[0] = 1; τ in 0..3",
    ];
    equations.iter().for_each(|model| text += &export(&format!("total = 1; {model}"), ""));
    let own =
        ["u", "tau", "total", "table", "random", "when", "if", "then", "else", "and", "or", "not", "in"];
    let mut words: Vec<&str> =
        text.split(|sign: char| !sign.is_ascii_alphanumeric() && sign != '_').collect();
    words.retain(|word| word.starts_with(char::is_alphabetic) && !own.contains(&&*word.to_lowercase()));
    words.sort_unstable();
    words.dedup();
    // `total` varies, or else it would be worked out before the script is written, and no name read.
    let total = format!("total = τ/9 + {}", words.join(" + "));
    let parameters: String = words.iter().map(|word| format!("{word} = 0.01\n")).collect();
    for model in equations {
        let script = agrees(&format!("{parameters}{total}\n{model}"), "", "1,3");
        assert!(script.contains("+ times"), "{script}");
    }
    let unknowns: String = words.iter().map(|word| format!("{word}' = 0.01; {word}(0) = 0\n")).collect();
    agrees(&format!("{unknowns}{total}\n{}", equations[0]), "", "1,3");
}

#[test]
fn boundary_value_problems_agree_with_solve_bvp() {
    for model in [
        "c = 1; y'' + c e^y = 0; y(0) = y(1) = 0; guess y'(0) = 10",
        "0.001y'' + y' = 0; y(0) = 0; y'(1) + y(1) = 1",
        "find k = 35; y'' + k y = 0; y(0) = 0; y'(0) = 1; y(1) = 0",
        "y'''' = δ(x) - 2δ(x - 0.4) + u(x - 0.7); y(0) = y(0.6) = y(1) = 0; y''(0) = y''(1); x in 0..1.5",
        "y'' + 2y'/x + y^5 = 0; y'(0) = 0; y(1) = sqrt(3/4)",
    ] {
        assert!(agrees(model, "", "0.001,0.3,0.9").contains("solve_bvp"));
    }
    let none = run_python(&export("y'' + 4e^y = 0; y(0) = y(1) = 0", ""), "0.5");
    assert!(none.status != 0 && none.err.contains("no solution"), "{}", none.err);
}
