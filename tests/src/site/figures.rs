//! Holds the figures quoted in each lesson to what the solver gives. `docs/labs.md` describes the files.

use lab::number::Known;
use site::author::probe::Probe;
use std::collections::BTreeMap;
use toml::{Table, Value};

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    models: BTreeMap<String, String>,
    figures: Vec<Table>,
}

/// The value of a number as a lesson writes it, and half a unit in its last place.
fn read_quoted(quoted: &str) -> (f64, f64) {
    let text = quoted.replace('−', "-").replace("\\times", "×").replace([' ', ',', '{', '}', '\\', '%'], "");
    if let Some((above, below)) = text.split_once('/') {
        // A fraction claims to be exact.
        return (read_quoted(above).0 / read_quoted(below).0, 1e-9);
    }
    let (digits, power) = text
        .split_once("×10^")
        .map_or((text.as_str(), 0), |(digits, power)| (digits, power.parse().unwrap()));
    let place = match digits.split_once('.') {
        Some((_, decimals)) => -(decimals.len() as i32),
        // "About 552,000" claims three figures.
        None if quoted.contains(',') => (digits.len() - digits.trim_end_matches('0').len()) as i32,
        None => 0,
    };
    let value: f64 = digits.parse().unwrap_or_else(|_| panic!("`{quoted}` is not a number"));
    (value * 10_f64.powi(power), 0.5 * 10_f64.powi(place + power))
}

fn rounds_to(value: f64, quoted: &str) -> bool {
    let (claimed, slack) = read_quoted(quoted);
    // A tenth of a unit more allows for the solver's own error in twelve-digit figures.
    (value - claimed).abs() <= 1.2 * slack
}

fn is_quoted_whole(markdown: &str, quoted: &str) -> bool {
    markdown.match_indices(quoted).any(|(at, _)| {
        !markdown[..at].ends_with(|sign: char| sign.is_ascii_digit())
            && !markdown[at + quoted.len()..].starts_with(|sign: char| sign.is_ascii_digit())
    })
}

fn compute(mut figure: Table, file: &File, markdown: &str, known: &Known) -> Result<f64, String> {
    let text = |value: Option<Value>| value.and_then(|value| value.as_str().map(String::from));
    if let Some(id) = text(figure.remove("lab")) {
        let source = crate::blocks(markdown, "lab")
            .into_iter()
            .find(|block| block.contains(&format!("id = \"{id}\"")));
        let mut lab = crate::open(source.ok_or("no such lab")?);
        for name in
            figure.remove("press").and_then(|names| names.try_into::<Vec<String>>().ok()).unwrap_or_default()
        {
            crate::press(&mut lab, &name);
        }
        for (name, value) in
            figure.remove("enter").and_then(|table| table.try_into::<Table>().ok()).unwrap_or_default()
        {
            crate::enter(&mut lab, &name, &text(Some(value)).ok_or("`enter` takes text")?);
        }
        let measure = text(figure.remove("measure")).ok_or("a lab's figure needs `measure`")?;
        let measures = &lab.display.measures;
        return measures
            .get(&measure)
            .copied()
            .filter(|_| !lab.is_stale())
            .ok_or(format!("the lab measures {measures:?}"));
    }
    let mut probe: Probe = figure.try_into().map_err(|error| error.to_string())?;
    probe.model = file.models.get(&probe.model).cloned().unwrap_or(probe.model);
    probe.read(known)
}

#[test]
fn every_quoted_figure_is_on_its_page_and_right_to_its_last_digit() {
    let mut faults = Vec::new();
    for path in crate::sources().into_keys().filter(|path| path.starts_with("lessons/")) {
        let lesson = path.trim_start_matches("lessons/").trim_end_matches(".md");
        let markdown = &crate::pages().into_iter().find(|(name, _)| name == lesson).unwrap().1;
        let list = std::fs::read_to_string(format!("figures/{lesson}.toml"));
        let file: File =
            toml::from_str(&list.unwrap_or_else(|_| panic!("{lesson} has no list of figures"))).unwrap();
        assert!(!file.figures.is_empty(), "{lesson} lists no figures");
        let mut known = Known::new();
        for mut figure in file.figures.clone() {
            let [quoted, name] = ["quoted", "name"]
                .map(|key| figure.remove(key).map(|text| text.as_str().unwrap().to_owned()));
            let label = format!(
                "{lesson}: {}",
                quoted.as_ref().or(name.as_ref()).expect("a figure is quoted or named")
            );
            let value = compute(figure, &file, markdown, &known).unwrap_or_else(|problem| {
                faults.push(format!("{label}: {problem}"));
                f64::NAN
            });
            known.extend(name.map(|name| (name, value)));
            let Some(quoted) = quoted else { continue };
            if !rounds_to(value, &quoted) {
                faults.push(format!("{label}: it is {value}"));
            }
            if !is_quoted_whole(markdown, &quoted) {
                faults.push(format!("{label}: not on the page"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_quoted_figure_claims_its_last_digit() {
    assert_eq!(read_quoted("552,000"), (552_000.0, 500.0));
    let (value, slack) = read_quoted(r"-4.9 \times 10^{13}");
    assert!((value + 4.9e13).abs() < 1.0 && (slack - 5e11).abs() < 1.0);
    assert_eq!([0.124, 0.127, f64::NAN].map(|value| rounds_to(value, "0.12")), [true, false, false]);
    assert_eq!([-2.0 / 9.0, -0.2222].map(|value| rounds_to(value, "-2/9")), [true, false]);
    assert!(!is_quoted_whole("it is 0.125", "0.12"));
}
