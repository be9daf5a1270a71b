//! Newton's dots: `ẋ`, `θ̈` and the `mẍ` of a product.
//!
//! A dotted letter may also be part of a name, as in the flow rate `ṁ = 2` or in `Räuber`.

use std::collections::HashSet;

use super::part_of;
use crate::diagnostic::Span;
use crate::syntax::characters::plain;
use crate::syntax::declare::heads;
use crate::syntax::lines::Line;
use crate::syntax::scope::{Name, Scope};
use crate::syntax::token::{Kind, Token, kind_at};
use crate::syntax::words;

/// Letters that hold their dots, the same letters without them, and the order.
const DOTTED: [(&str, &str, u32); 2] = [
    ("ȧḃċḋėḟġḣṁṅȯṗṙṡṫẇẋẏżȦḂĊḊĖḞĠḢİṀṄȮṖṘṠṪẆẊẎŻ", "abcdefghmnoprstwxyzABCDEFGHIMNOPRSTWXYZ", 1),
    ("äëḧïöẗüẅẍÿÄËḦÏÖÜẄẌŸ", "aehiotuwxyAEHIOUWXY", 2),
];
/// One to four dots that combine with the letter before them.
const MARKS: [char; 4] = ['\u{307}', '\u{308}', '\u{20db}', '\u{20dc}'];

/// A dotted letter with its subscript, and its bytes in a word.
struct Dotted {
    name: String,
    order: u32,
    start: usize,
    end: usize,
}

fn first_dotted(word: &str, from: usize) -> Option<Dotted> {
    let rest = &word[from..];
    let (start, letter, order, length) = rest.char_indices().find_map(|(at, sign)| {
        let mark = rest[at + sign.len_utf8()..].chars().next();
        if let Some(marks) = MARKS.iter().position(|&known| Some(known) == mark) {
            return Some((at, sign, marks as u32 + 1, sign.len_utf8() + MARKS[marks].len_utf8()));
        }
        let undotted = |&(dotted, bare, order): &(&str, &str, u32)| {
            let found = dotted.chars().zip(bare.chars()).find(|pair| pair.0 == sign)?;
            Some((at, found.1, order, sign.len_utf8()))
        };
        if sign.is_ascii() { None } else { DOTTED.iter().find_map(undotted) }
    })?;
    let after = &rest[start + length..];
    let is_named = after.starts_with('_');
    let in_subscript = |sign: char| plain(sign).is_ascii_digit() || is_named && sign.is_ascii();
    let subscript = &after[..after.find(|sign| !in_subscript(sign)).unwrap_or(after.len())];
    let (start, end) = (from + start, from + start + length + subscript.len());
    Some(Dotted { name: format!("{letter}{subscript}"), order, start, end })
}

/// What the model says of its names without any dots being read.
#[derive(Default)]
struct Uses {
    defined: HashSet<Name>,
    started: HashSet<Name>,
    /// With primes, where that can be their equation.
    primed: HashSet<Name>,
    has_sequence: bool,
}

impl Uses {
    fn new(lines: &[Line], scope: &Scope) -> Uses {
        let mut uses = Uses::default();
        for line in lines {
            let (body, mut is_equation) = (line.body(), !matches!(kind_at(line.body(), 0), Kind::Keyword(_)));
            for head in heads(body) {
                let is_of_time = |arguments: &[Token]| matches!(arguments, [Token { kind: Kind::Word(name), .. }] if [scope.independent(), Name::X].contains(name));
                let is_start = head.arguments.is_some_and(|arguments| !is_of_time(arguments));
                if is_start {
                    uses.started.insert(head.name);
                } else if head.primes == 0 {
                    uses.defined.insert(head.name);
                }
                uses.has_sequence |= head.index.is_some() && head.primes == 0 && !is_start;
                is_equation &=
                    !is_start && (head.primes > 0 || first_dotted(scope.spelling(head.name), 0).is_none());
            }
            uses.defined.extend(words::indices(&line.tokens));
            for pair in body.windows(2).filter(|_| is_equation) {
                if let [Kind::Word(name), Kind::Primes(_)] = [pair[0].kind, pair[1].kind] {
                    uses.primed.insert(name);
                    // The x of `mx''`.
                    let last = scope[name].canonical.chars().next_back();
                    uses.primed.extend(last.and_then(|last| scope.find(&last.to_string())));
                }
            }
        }
        uses
    }

    /// Whether a word with dots is one of the model's own names.
    fn owns(&self, name: Name, scope: &Scope) -> bool {
        let word = scope.spelling(name);
        let mut last = None;
        while let Some(next) = first_dotted(word, last.as_ref().map_or(0, |last: &Dotted| last.end)) {
            last = Some(next);
        }
        let Some(last) = last.filter(|_| !self.primed.contains(&name)) else { return true };
        let base = scope.find(&last.name);
        let is = |names: &HashSet<Name>| base.is_some_and(|base| names.contains(&base));
        let needs_dots = self.primed.is_empty() && !self.has_sequence;
        let is_declared =
            self.defined.contains(&name) || self.started.contains(&name) && last.end < word.len();
        if !is_declared {
            // Only as an argument of a function could it have a meaning.
            return !(is(&self.started) || is(&self.primed) || needs_dots);
        }
        let has_equation = is(&self.defined) || is(&self.primed);
        last.end < word.len() || has_equation || !(is(&self.started) || needs_dots && self.started.is_empty())
    }
}

pub fn rewrite(lines: &mut [Line], text: &str, scope: &mut Scope) {
    if text.is_ascii() {
        return;
    }
    let uses = Uses::new(lines, scope);
    let mut own = HashSet::new();
    for token in lines.iter().flat_map(|line| &line.tokens) {
        if let Kind::Word(name) = token.kind
            && uses.owns(name, scope)
        {
            own.insert(name);
        }
    }
    for line in lines {
        let mut rewritten = Vec::with_capacity(line.tokens.len());
        for &token in &line.tokens {
            match token.kind {
                Kind::Word(name) if !own.contains(&name) => split(token, &own, text, scope, &mut rewritten),
                _ => rewritten.push(token),
            }
        }
        line.tokens = rewritten;
    }
}

/// Writes each dotted letter of a word as a name with primes, and leaves the rest as words.
fn split(token: Token, own: &HashSet<Name>, text: &str, scope: &mut Scope, out: &mut Vec<Token>) {
    let (word, offset, mut from) = (token.span.of(text), token.span.range().start, 0);
    while let Some(Dotted { name, order, start, end }) = first_dotted(word, from) {
        if scope.find(&word[start..end]).is_some_and(|name| own.contains(&name)) {
            break;
        }
        if from < start {
            out.push(part_of(token, from..start, text, scope));
        }
        let span = Span::new(offset + start, offset + end);
        out.push(Token { kind: Kind::Word(scope.intern(&name)), span, spaced: token.spaced && start == 0 });
        out.push(Token { kind: Kind::Primes(order), span, spaced: false });
        from = end;
    }
    if from == 0 {
        out.push(token);
    } else if from < word.len() {
        out.push(part_of(token, from..word.len(), text, scope));
    }
}
