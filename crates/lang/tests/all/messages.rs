//! Every sentence that the language says to a student.

use std::fmt::Write;

use lang::{Request, Settings, compile};

/// One faulty model a line, with `\n` for a line break.
const FAULTY: &str = include_str!("faulty.txt");

fn faulty() -> impl Iterator<Item = String> {
    FAULTY.lines().map(|line| line.replace("\\n", "\n"))
}

fn said(text: &str, request: &Request) -> String {
    let mut said = format!(
        "{}\n",
        text.chars().take(100).collect::<String>().replace('\n', " ⏎ ").replace(char::is_control, "␛")
    );
    match request.start(text) {
        Err(errors) => {
            for error in errors {
                writeln!(said, "  {error}").unwrap();
                error.fixes.iter().for_each(|fix| {
                    writeln!(said, "    [{}] {}", fix.label, fix.corrected.replace('\n', " ⏎ ")).unwrap()
                });
            }
        }
        Ok(run) => {
            let solved = run.complete();
            solved.warnings.iter().for_each(|warning| {
                writeln!(said, "  warning {}: {}", warning.kind, warning.message).unwrap()
            });
            writeln!(said, "  outcome {}: {}", solved.outcome.kind, solved.outcome.message).unwrap();
        }
    }
    said
}

#[test]
fn errors() {
    let long = [
        format!("y' = {}y", "-".repeat(201)),
        "#".repeat(100_001),
        "y' = \u{1}".into(),
        "\u{1b}[32my' = y".into(),
    ];
    let all: Vec<String> = faulty().chain(long).map(|text| said(&text, &Request::default())).collect();
    assert_eq!(all.iter().find(|said| said.contains("  outcome ")), None);
    insta::assert_snapshot!(all.join("\n"));
}

#[test]
fn a_fix_removes_its_error() {
    for text in faulty() {
        for error in compile(&text).err().unwrap_or_default() {
            for fix in &error.fixes {
                let left = compile(&fix.apply(&text)).err().unwrap_or_default();
                assert!(left.iter().all(|other| other.message != error.message), "{text}: {}", fix.label);
            }
        }
    }
}

#[test]
fn refused_settings() {
    let setting = |name: &str, value| Request { set: [(name.into(), value)].into(), ..Request::default() };
    let settings = |settings| Request { settings, ..Request::default() };
    let requests = [
        setting("q", 1.0),
        setting("w", 1.0),
        setting("y", 1.0),
        setting("y(3)", 1.0),
        setting("k", f64::NAN),
        settings(Settings { method: Some("rk5".into()), ..Settings::default() }),
        settings(Settings { max_steps: Some(0), ..Settings::default() }),
        Request { at: Some(vec![f64::NAN]), ..Request::default() },
    ];
    let mut all = requests.map(|request| said("k = 1; w = 2k; y' = w; y(0) = 0", &request)).to_vec();
    all.push(said("y' = 1; y(0) = 0", &setting("k", 1.0)));
    insta::assert_snapshot!(all.join("\n"));
}

#[test]
fn outcomes_and_warnings() {
    let texts = [
        "y' = 1 + sin(t)/t^3; y(0) = 0",
        "t y' = 1; y(0) = 0",
        "y' = y^-0.5; y(0) = 0",
        "y' = y^(1/4); y(0) = -1",
        "q = 2 sqrt(y - 2)\ny' = if t < 5 then q else ln(-y); y(0) = 1",
        "y' = ln y; y(0) = 0",
        "y' = log10(y); y(0) = -1",
        "y' = asin(y); y(0) = 2",
        "y' = acosh(y); y(0) = 0",
        "y' = y(t - 1); y(0) = 1; history y = sqrt(t)",
        "y' = 1; y(0) = 0; when y rises to 1: y := sqrt(-y)",
        "y' = 1/(1 - t); y(0) = 0",
        "y' = -sign(y); y(0) = 1",
        "y' = y^2; y(0) = -1; t in -2..2",
        "y' = y(t - 0.5); y(0) = 1",
        "y'' = -10; y(0) = 5; y'(0) = 0; t in 0..1.5\nwhen y falls to 0: y' := -y'/2",
        "v = 1; x' = 2v; x(0) = 0; t in 0..0.5\nwhen x rises to 1 - t: v := -1\nwhen x falls to t: v := 1",
        "x[n+1] = x[n]^2; x[0] = 2",
        "x[n+1] = 1/(x[n] - 1); x[0] = 2",
    ];
    let mut all = texts.map(|text| said(text, &Request::default())).to_vec();
    let limited = Settings { max_steps: Some(5), ..Settings::default() };
    all.push(said("x[n+1] = x[n]; x[0] = 2", &Request { settings: limited, ..Request::default() }));
    all.push(said(
        "k = 1; y' = k; y(0) = 0; exact y = t",
        &Request { set: [("k".into(), 2.0)].into(), ..Request::default() },
    ));
    insta::assert_snapshot!(all.join("\n"));
}
