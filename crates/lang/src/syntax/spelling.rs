//! Tells a misspelt name from a different one.

use super::builtin::{BUILTINS, Builtin};
use super::characters::{greek_letter, stem};
use super::scope::{Role, Scope};
use numeric::Sort;

/// Longer words are not compared, which keeps the search quick.
const LONGEST: usize = 32;

/// What other books and programs call the built-in functions.
const SYNONYMS: [(&str, &str); 12] = [
    ("sine", "sin"),
    ("sen", "sin"),
    ("cosine", "cos"),
    ("tangent", "tan"),
    ("tg", "tan"),
    ("ctg", "cot"),
    ("cotan", "cot"),
    ("arctg", "arctan"),
    ("loge", "log"),
    ("fabs", "abs"),
    ("signum", "sign"),
    ("ceiling", "ceil"),
];

/// Well-known functions that are not built in, and so are neither slips nor parameters.
const OTHER_FUNCTIONS: [&str; 3] = ["sinc", "round", "lg"];

/// A known name that a word resembles.
pub struct Likeness {
    pub name: String,
    /// Whether the word can hardly be anything else, so that the name may be offered as a fix.
    pub is_sure: bool,
}

pub fn is_other_function(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let circular = |name: &str| {
        ["sin", "cos", "tan", "sec", "csc", "cosec", "cot"].contains(&name.strip_suffix('h').unwrap_or(name))
    };
    OTHER_FUNCTIONS.contains(&&word[..])
        || ["", "a", "ar", "arc"].iter().any(|inverse| word.strip_prefix(inverse).is_some_and(circular))
}

/// The known name that the word is most likely a slip for.
pub fn nearest(word: &str, is_called: bool, scope: &Scope) -> Option<Likeness> {
    if let Some(entry) = SYNONYMS.iter().find(|entry| is_called && entry.0.eq_ignore_ascii_case(word)) {
        return Some(Likeness { name: entry.1.into(), is_sure: true });
    }
    let own = scope.entries().iter().filter(|entry| entry.is_defined()).filter_map(|entry| {
        let is_sure = slip(word, &entry.spelling)?;
        // A name that nothing uses was defined to be used here. Beside a k that is in use, K is another name.
        let is_sure = is_sure || !entry.is_read && !is_called;
        let is_other = !is_sure && entry.role == Role::Constant && word.chars().count() == 1;
        (!is_other).then(|| Likeness { name: entry.spelling.clone(), is_sure })
    });
    let functions = BUILTINS.iter().map(|entry| entry.0).filter(|_| is_called);
    let built_in = functions
        .chain(["pi", scope.spelling(scope.independent())])
        .filter_map(|name| Some(Likeness { name: name.into(), is_sure: slip(word, name)? }));
    let mut found: Vec<Likeness> = own.chain(built_in).collect();
    found.order_by_key(|likeness| !likeness.is_sure);
    let meaning = |likeness: &Likeness| Builtin::named(&likeness.name);
    let has_rival = matches!(&found[..], [first, second, ..]
        if second.is_sure && (meaning(first).is_none() || meaning(first) != meaning(second)));
    found.into_iter().next().map(|first| Likeness { is_sure: first.is_sure && !has_rival, ..first })
}

/// Whether the word is one slip of the hand from the name and, if so, whether it is surely that.
/// People make new names by changing an end or a subscript, as in `sinc`, `taum` and `rate2`.
pub fn slip(word: &str, name: &str) -> Option<bool> {
    let letters = |text: &str| text.to_lowercase().chars().take(LONGEST).collect::<Vec<char>>();
    let (typed, known) = (letters(word), letters(name));
    let is_greek = greek_letter(stem(word).0).is_some();
    if typed == known {
        return Some(typed.len() > 2 && !is_greek || name == "pi");
    }
    if is_greek
        || typed.len() < 3
        || stem(word).1 != stem(name).1
        || strsim::generic_damerau_levenshtein(&typed, &known) > 1
    {
        return None;
    }
    let at = typed.iter().zip(&known).take_while(|(one, other)| one == other).count();
    let longest = typed.len().max(known.len());
    let is_doubled = typed.len() > known.len() && at > 0 && typed[at] == typed[at - 1];
    let is_swapped = typed.len() == known.len() && typed[at + 1..] != known[at + 1..];
    let is_within = at > 0 && at + 1 < longest;
    Some(
        is_doubled
            || is_swapped && (longest > 3 || Builtin::named(name).is_some())
            || is_within && longest > if typed.len() == known.len() { 5 } else { 3 },
    )
}
