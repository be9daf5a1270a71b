//! `{{ … }}` in prose or in a formula is a figure computed at build time.
//! The spaces inside the braces are required, which keeps it apart from LaTeX's own `{{`.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

const OPENING: &str = "{{ ";
const CLOSING: &str = " }}";

/// Replaces each figure outside code by its value, leaving every line where it was.
/// An error comes with the offset of its figure.
pub fn fill(
    source: &str,
    compute: impl Fn(&str) -> Result<String, String>,
) -> Result<String, (usize, String)> {
    let code: Vec<Range<usize>> = Parser::new_ext(source, super::OPTIONS)
        .into_offset_iter()
        .filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))))
        .map(|(_, range)| range)
        .collect();

    let mut filled = String::new();
    let mut copied = 0;
    for (start, _) in source.match_indices(OPENING) {
        if start < copied || code.iter().any(|range| range.contains(&start)) {
            continue;
        }
        let line = source[start + OPENING.len()..].lines().next().unwrap_or_default();
        let (figure, _) = line
            .split_once(CLOSING)
            .ok_or_else(|| (start, format!("this figure needs `{CLOSING}` on its line")))?;
        filled += &source[copied..start];
        filled += &compute(figure.trim()).map_err(|message| (start, format!("bad figure: {message}")))?;
        copied = start + OPENING.len() + figure.len() + CLOSING.len();
    }
    Ok(filled + &source[copied..])
}

#[cfg(test)]
mod tests {
    use super::fill;

    #[test]
    fn figures_are_filled_in_prose_and_maths_but_not_in_code() {
        let source = "{{ a }} $x^{{2}} = {{ b }}$ `{{ c }}`\n\n```\n{{ d }}\n```\n";
        let filled = fill(source, |figure| Ok(figure.to_uppercase()));
        assert_eq!(filled.unwrap(), "A $x^{{2}} = B$ `{{ c }}`\n\n```\n{{ d }}\n```\n");
    }
}
