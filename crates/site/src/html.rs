//! Small readings of HTML that this project generated.

/// The values of every `name="…"` attribute.
pub fn attributes<'a>(html: &'a str, name: &str) -> Vec<&'a str> {
    let opening = format!(" {name}=\"");
    let tags = html.split('<').skip(1).filter_map(|rest| rest.split('>').next());
    tags.filter_map(|tag| tag.split_once(&opening)?.1.split('"').next()).collect()
}

/// The text without its tags.
pub fn without_tags(html: &str) -> String {
    html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text)).collect()
}

/// The same, with formulas written on one line: `y_(k+1)`, `e^(λt)`, `(a+b)/2`.
pub fn on_one_line(html: &str) -> String {
    // Each open MathML element, with the text of its children so far. The first holds the result.
    let mut open: Vec<(&str, Vec<String>)> = vec![("", Vec::new())];
    for (index, piece) in html.split('<').enumerate() {
        let (tag, mut text) = piece
            .split_once('>')
            .filter(|_| index > 0)
            .map_or(("", piece.into()), |(tag, text)| (tag, String::from(text)));
        let name = tag.trim_start_matches('/').split(' ').next().unwrap_or_default();
        let is_maths = name == "math" || open.len() > 1 && name.starts_with('m');
        if is_maths && tag.starts_with('/') {
            if let Some((name, children)) = open.pop_if(|(opened, _)| *opened == name) {
                text.insert_str(0, &joined(name, &children));
            }
        } else if is_maths && !tag.ends_with('/') {
            open.push((name, Vec::new()));
        }
        if let Some((_, children)) = open.last_mut().filter(|_| !text.is_empty()) {
            children.push(text);
        }
    }
    open.into_iter().flat_map(|(_, children)| children).collect()
}

fn joined(element: &str, children: &[String]) -> String {
    let tight = |part: &String| match part.chars().nth(1).is_none() || part.chars().all(char::is_numeric) {
        true => part.clone(),
        false => format!("({part})"),
    };
    match (element, children) {
        ("msup", [base, primes]) if primes.starts_with(['′', '″', '‴']) => format!("{base}{primes}"),
        ("msup", [base, above]) => format!("{base}^{}", tight(above)),
        ("msub", [base, below]) => format!("{base}_{}", tight(below)),
        ("msubsup", [base, below, above]) => format!("{base}_{}^{}", tight(below), tight(above)),
        ("mfrac", [above, below]) => format!("{}/{}", tight(above), tight(below)),
        ("msqrt", _) => format!("√{}", tight(&children.concat())),
        _ => children.concat(),
    }
}

/// The id of a heading with these words.
pub fn slug(text: &str) -> String {
    let text = text.to_lowercase().replace('’', "");
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

#[test]
fn a_formula_keeps_its_meaning_on_one_line() {
    let below = "<msub><mi>y</mi><mrow><mi>k</mi><mo>+</mo><mn>1</mn></mrow></msub>";
    let above = "<mfrac><msup><mi>h</mi><mn>2</mn></msup><mn>12</mn></mfrac>";
    let html = format!("So <em>now</em> <math>{below}<mo>=</mo><mspace width=\"1em\"/>{above}</math>, too.");
    assert_eq!(on_one_line(&html), "So now y_(k+1)=(h^2)/12, too.");
}
