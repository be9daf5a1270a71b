//! Recognises a file that was written for another program, once it has failed to read as a model.

use super::characters::is_line_break;
use super::scope::Scope;
use crate::diagnostic::{Fault, Span, fault};

/// The words with which XPPAUT's declarations begin.
const DECLARATIONS: [&str; 9] =
    ["par", "param", "params", "init", "aux", "global", "number", "wiener", "markov"];

pub fn xppaut(text: &str, scope: &Scope) -> Option<Fault> {
    let is_marker = |line: &&str| {
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let is_own = scope.find(word).is_some_and(|name| scope[name].heads_statement);
        let declares = DECLARATIONS.iter().any(|known| known.eq_ignore_ascii_case(word))
            && rest.trim_start().starts_with(|c: char| c.is_alphanumeric() || c == '-');
        // `p` and `i` are short for `par` and `init`.
        let abbreviates = matches!(word, "p" | "i")
            && rest
                .split_once('=')
                .is_some_and(|(name, _)| !name.is_empty() && name.chars().all(char::is_alphanumeric));
        !is_own
            && (line.eq_ignore_ascii_case("done")
                || line.contains('=') && (declares || abbreviates || word.starts_with('@')))
    };
    let line = text.split(is_line_break).map(str::trim).find(is_marker)?;
    let start = line.as_ptr().addr() - text.as_ptr().addr();
    Some(fault(
        Span::new(start, start + line.len()),
        "This looks like an XPPAUT file, which is not read here. Write par k=4 as k = 4, init x=1 as x(0) = 1, \
         @ total=5 as t in 0..5 and a global as a when. Leave out done.",
    ))
}
