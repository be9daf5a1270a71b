//! Lines of words and formulas for a picture, which has no MathML: runs of text, some of them raised or lowered.

use lab::Html;

const SCRIPT_SCALE: f64 = 0.72;
/// In ems.
const RAISED: f64 = 0.38;
const LOWERED: f64 = -0.2;
const LINE_HEIGHT: f64 = 1.5;
const THIN_SPACE: &str = "\u{2009}";
const SPACED_SIGNS: [&str; 11] = ["=", "+", "−", "<", ">", "≤", "≥", "≠", "≔", "×", "⋅"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Face {
    Words,
    Bold,
    /// These two are for mathematics.
    Upright,
    Italic,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub text: String,
    pub face: Face,
    /// Above the baseline, in ems.
    pub rise: f64,
}

/// Lengths are in CSS pixels.
#[derive(Clone, Debug)]
pub struct Line {
    pub runs: Vec<Run>,
    pub size: f64,
    pub height: f64,
}

impl Run {
    pub(super) fn new(text: impl Into<String>, face: Face) -> Self {
        Self { text: text.into(), face, rise: 0.0 }
    }

    pub(super) fn raised(words: String) -> Self {
        Self { text: words, face: Face::Words, rise: RAISED }
    }

    /// Of its letters, against the line's.
    pub fn scale(&self) -> f64 {
        if self.rise == 0.0 { 1.0 } else { SCRIPT_SCALE }
    }

    /// In ems, and generous, since the reader of an SVG chooses the font.
    fn width(&self) -> f64 {
        let width = |sign| match sign {
            ' ' | '\u{2009}' | '\u{a0}' | '′' | '(' | ')' | '.' | ',' | '/' | 'i' | 'l' | 't' | 'f' | 'r' => {
                0.36
            }
            'm' | 'w' | 'M' | 'W' | '\u{2e80}'.. | '\u{2003}' => 1.0,
            'a'..='z' | '0'..='9' => 0.58,
            _ => 0.75,
        };
        self.scale()
            * self.text.chars().map(width).sum::<f64>()
            * if self.face == Face::Bold { 1.08 } else { 1.0 }
    }
}

impl Line {
    /// An empty one, for space.
    pub(super) fn gap(height: f64) -> Self {
        Self { runs: Vec::new(), size: 0.0, height }
    }

    /// From its top.
    pub fn baseline(&self) -> f64 {
        self.size.midpoint(self.height) - 0.15 * self.size
    }
}

/// Text that may be broken after any space, or anywhere within a very long word.
pub(super) fn words(text: &str, face: Face) -> Vec<Run> {
    const LONGEST_WORD: usize = 24;
    let word = |word: &str| {
        let signs: Vec<char> = word.chars().chain([' ']).collect();
        signs.chunks(LONGEST_WORD).map(|part| Run::new(String::from_iter(part), face)).collect::<Vec<_>>()
    };
    text.split_whitespace().flat_map(word).collect()
}

/// Sets phrases in lines, with `between` them. A phrase is broken only if it would not fit a line of its own.
pub(super) fn set(phrases: Vec<Vec<Run>>, between: &Run, size: f64, room: f64) -> Vec<Line> {
    let (mut lines, mut used, room) = (Vec::<Vec<Run>>::new(), f64::INFINITY, room / size);
    for phrase in phrases.into_iter().filter(|phrase| !phrase.is_empty()) {
        let fits = used + between.width() + phrase.iter().map(Run::width).sum::<f64>() <= room;
        used = if fits { used } else { f64::INFINITY };
        for run in fits.then(|| between.clone()).into_iter().chain(phrase) {
            if used + run.width() > room && (run.rise == 0.0 || used > room) {
                lines.push(Vec::new());
                used = 0.0;
            }
            used += run.width();
            let Some(line) = lines.last_mut() else { continue };
            match line.last_mut() {
                Some(last) if (last.face, last.rise) == (run.face, run.rise) => last.text += &run.text,
                _ => line.push(run),
            }
        }
    }
    lines.into_iter().map(|runs| Line { runs, size, height: (LINE_HEIGHT * size).round() }).collect()
}

fn sign(text: &str) -> Vec<Run> {
    vec![Run::new(text, Face::Upright)]
}

/// In brackets, unless it is one number or name with any scripts.
fn enclosed(part: &[Run]) -> Vec<Run> {
    let mut level = part.iter().filter(|run| run.rise == 0.0 && !run.text.starts_with('′'));
    if level.nth(1).is_none() { part.to_vec() } else { [&sign("(")[..], part, &sign(")")].concat() }
}

/// A script within a script stays on its line, after the sign that it would be typed with.
fn script(part: &[Run], rise: f64) -> Vec<Run> {
    let mut runs = Vec::new();
    for stretch in part.chunk_by(|a, b| a.rise == b.rise) {
        let flat: Vec<Run> =
            stretch.iter().map(|run| Run::new(run.text.trim_matches(' '), run.face)).collect();
        match stretch[0].rise {
            0.0 => runs.extend(flat),
            inner => {
                runs.extend(sign(if inner > 0.0 { "^" } else { "_" }).into_iter().chain(enclosed(&flat)))
            }
        }
    }
    runs.into_iter().map(|run| Run { rise, ..run }).collect()
}

fn raised(part: &[Run]) -> Vec<Run> {
    if part.first().is_some_and(|run| run.text.starts_with('′')) {
        part.to_vec()
    } else {
        script(part, RAISED)
    }
}

/// The text of an element that holds no others.
fn token(tag: &str, text: &str) -> Vec<Run> {
    let text = Html::trusted(text).plain();
    match tag.split(' ').next().unwrap_or_default() {
        _ if text.starts_with("&#x206") => Vec::new(),
        "mi" if text.chars().count() == 1 && !tag.contains("normal") => vec![Run::new(text, Face::Italic)],
        "mo" if tag == "mo" && SPACED_SIGNS.contains(&&text[..]) => sign(&format!(" {text} ")),
        "mo" if text == "," => sign(", "),
        _ => sign(&text),
    }
}

fn element(tag: &str, parts: &[Vec<Run>]) -> Vec<Run> {
    let joined = |between: &str| parts.join(&Run::new(between, Face::Upright));
    match (tag.split(' ').next().unwrap_or_default(), parts) {
        ("mspace", _) => sign(if tag.contains("\"1em") { "\u{2003}" } else { THIN_SPACE }),
        ("mfrac", [above, below]) => [summed(above), sign("/"), enclosed(below)].concat(),
        ("msup", [base, power]) => [base.clone(), raised(power)].concat(),
        ("msub", [base, index]) => [base.clone(), script(index, LOWERED)].concat(),
        ("msubsup" | "munderover", [base, index, power]) => {
            [base.clone(), script(index, LOWERED), raised(power)].concat()
        }
        ("msqrt", _) => [sign("√("), parts.concat(), sign(")")].concat(),
        ("mroot", [base, _]) => [sign("∛("), base.clone(), sign(")")].concat(),
        ("mtr", _) => joined(", "),
        ("mtable", _) => joined("; "),
        (_, [open, _]) if *open == sign("{") => [parts.concat(), sign("}")].concat(),
        _ => parts.concat(),
    }
}

/// In brackets if it is a sum.
fn summed(part: &[Run]) -> Vec<Run> {
    if part.iter().any(|run| [" + ", " − "].contains(&&run.text[..])) {
        enclosed(part)
    } else {
        part.to_vec()
    }
}

/// A formula of the language's own MathML, in one line.
pub(super) fn formula(mathml: &str) -> Vec<Run> {
    // Each open element's tag, and its children so far.
    let mut open: Vec<(&str, Vec<Vec<Run>>)> = vec![("", Vec::new())];
    // The depth of a fraction that is the last child there so far.
    let mut follows_fraction = None;
    for (tag, text) in mathml.split('<').filter_map(|piece| piece.split_once('>')) {
        let depth = open.len();
        if !tag.starts_with('/') {
            open.push((tag, (!text.is_empty()).then(|| token(tag, text)).into_iter().collect()));
        } else if let (Some((tag, parts)), Some(parent)) = (open.pop(), open.last_mut()) {
            let runs = element(tag, &parts);
            // A factor after a fraction would seem to be under its line.
            let is_factor =
                !runs.first().is_some_and(|run| run.text.starts_with([' ', ',', ')']) && run.text != " ⋅ ");
            if let Some(fraction) = parent
                .1
                .last_mut()
                .filter(|_| follows_fraction == Some(depth) && is_factor && parent.0 != "mfrac")
            {
                *fraction = enclosed(fraction);
            }
            follows_fraction =
                (tag == "mfrac").then_some(depth).or(follows_fraction.filter(|&own| own < depth));
            parent.1.push(runs);
        }
    }
    open.into_iter().flat_map(|(_, parts)| parts.concat()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(equation: &str) -> String {
        let model = lang::compile(&format!("{equation}; y(0) = 1; k1 = 2")).unwrap();
        let run = |run: &Run| match run.rise {
            0.0 => run.text.clone(),
            rise => format!("{}[{}]", if rise > 0.0 { "^" } else { "_" }, run.text),
        };
        let lines = set(vec![formula(&model.echo()[0].mathml)], &Run::new("", Face::Words), 10.0, 1e4);
        lines[0].runs.iter().map(run).collect::<String>().replace("]^[", "").replace(THIN_SPACE, "")
    }

    #[test]
    fn a_formula_keeps_its_meaning_in_a_line() {
        assert_eq!(written("y' = (1 + t)/(2y) - k1 y^2"), "y′ = (1 + t)/(2y) − k_[1]y^[2]");
        assert_eq!(written("y' = 8/3 y + 1/t sin(1/y)"), "y′ = (8/3)y + (1/t)sin(1/y)");
        assert_eq!(written("y' = e^(1 - t^2) sqrt(y + 1)"), "y′ = e^[1−t^2]√(y + 1)");
        assert_eq!(
            written("y' = if t < 1 then 2 else 0").replace('\u{a0}', " "),
            "y′ = {2, if t < 1; 0, otherwise}"
        );
    }

    #[test]
    fn a_phrase_is_broken_only_if_it_must_be() {
        let phrases =
            ["aaaa aaaa", "bbbb bbbb", "cccc cccc cccc cccc cccc"].map(|text| words(text, Face::Words));
        let lines = set(phrases.into(), &Run::new("|", Face::Words), 10.0, 100.0);
        let texts: Vec<&str> = lines.iter().map(|line| line.runs[0].text.trim()).collect();
        assert_eq!(texts, ["aaaa aaaa", "bbbb bbbb", "cccc cccc cccc", "cccc cccc"]);
    }
}
