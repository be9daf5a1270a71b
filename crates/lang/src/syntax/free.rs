//! The undefined names of a model that has `exact` lines: arbitrary constants there, and letters elsewhere.

use std::collections::HashSet;

use super::builtin::{BUILTINS, Builtin};
use super::characters::{canonical, greek_letter, spelling, stem};
use super::lines::{Line, Purpose};
use super::scope::{Name, Role, Scope};
use super::spelling::{is_other_function, nearest};
use super::token::{Keyword, Kind, Token, has_primes, kind_at};
use super::words::{self, Locals, Vocabulary};
use crate::diagnostic::Span;

/// `C1te` and `Bxcos` have three, and few words have more.
const MOST_FACTORS: usize = 4;
const LONGEST_WORD: usize = 16;
/// A text with more undefined names than this is no exercise, and the rest are reported.
const MOST_NAMES: usize = 64;

pub fn is_exact(line: &Line) -> bool {
    kind_at(line.body(), 0) == Kind::Keyword(Keyword::Exact)
}

/// `C`, `c1`, `k_2`, `T_room` or `omega`.
fn is_letter(typed: &str) -> bool {
    let name = canonical(typed);
    let mut signs = name.chars();
    let is_first_a_letter = signs.next().is_some_and(char::is_alphabetic);
    let subscript = signs.as_str().strip_prefix('_');
    is_first_a_letter
        && match subscript {
            Some(word) if word.starts_with(char::is_alphabetic) => true,
            Some("") => false,
            _ => subscript.unwrap_or(signs.as_str()).chars().all(|sign| sign.is_ascii_digit()),
        }
}

/// These are better reported: another independent variable, or the imaginary unit.
fn is_spoken_for(typed: &str) -> bool {
    matches!(&spelling(typed)[..], "t" | "x" | "i" | "j")
}

/// Makes an unknown of the `v` in `mv'` if an `exact` line is for `v`, since no initial value may say so.
pub fn declare_answered(lines: &[Line], scope: &mut Scope) {
    let subject = |line: &Line| match [1, 2].map(|at| kind_at(line.body(), at)) {
        [Kind::Word(name), Kind::Equals | Kind::Open('(')] if is_exact(line) => Some(name),
        _ => None,
    };
    let subjects: HashSet<Name> = lines.iter().filter_map(subject).collect();
    let equations = lines.iter().filter(|line| line.purpose == Purpose::Equation && !subjects.is_empty());
    for pair in equations.flat_map(|line| line.tokens.windows(2)).filter(|pair| has_primes(&pair[1..])) {
        let Kind::Word(name) = pair[0].kind else { continue };
        let word = scope.spelling(name).to_string();
        let (factor, last) = word.split_at(word.char_indices().last().map_or(0, |last| last.0));
        let is_product = is_letter(factor)
            && greek_letter(&word).is_none()
            && !(scope[name].is_defined() || subjects.contains(&name));
        let Some(last) = scope.find(last).filter(|last| is_product && subjects.contains(last)) else {
            continue;
        };
        if !scope[last].is_defined() {
            scope[last].role = Role::Unknown;
        }
        let letter = scope.intern(factor);
        if !(scope[letter].is_defined() || is_spoken_for(factor) || scope.letters.contains(&letter)) {
            scope.letters.push(letter);
        }
    }
}

/// Lists the names in the scope, and makes the constants local to the `exact` lines. The letters stay undefined.
pub fn declare(lines: &mut [Line], locals: &mut [Locals], text: &str, scope: &mut Scope) {
    if !lines.iter().any(is_exact) {
        return;
    }
    // Lone letters go first, since they tell how to read the longer words.
    for alone in [true, false] {
        for (line, locals) in lines.iter_mut().zip(&*locals) {
            read_line(line, locals, alone, text, scope);
        }
    }
    if scope.constants.is_empty() {
        return;
    }
    for (line, locals) in lines.iter_mut().zip(locals).filter(|(line, _)| is_exact(line)) {
        line.tokens = line.tokens.iter().flat_map(|&token| amplitude(token, text, scope)).collect();
        locals.extend(&scope.constants);
    }
    scope.constants = in_written_order(lines, &scope.constants);
}

fn in_written_order(lines: &[Line], names: &[Name]) -> Vec<Name> {
    let mut ordered = Vec::new();
    for token in lines.iter().filter(|line| is_exact(line)).flat_map(|line| &line.tokens) {
        if let Kind::Word(name) = token.kind
            && names.contains(&name)
            && !ordered.contains(&name)
        {
            ordered.push(name);
        }
    }
    ordered
}

/// Beside another constant, `Acos(t)` and `Acosx` are multiples of a cosine and no arc cosine.
fn amplitude(token: Token, text: &str, scope: &mut Scope) -> Vec<Token> {
    let is_free = matches!(token.kind, Kind::Word(name) if !scope[name].is_defined());
    if !(is_free && ["Asin", "Acos"].iter().any(|start| token.span.of(text).starts_with(start))) {
        return vec![token];
    }
    let letter = scope.intern("A");
    if !scope[letter].is_defined() {
        scope.constants.push(letter);
    }
    parted(token, &[1, token.span.range().len()], text, scope)
}

/// A word as several, each of which ends at one of these bytes.
fn parted(word: Token, ends: &[usize], text: &str, scope: &mut Scope) -> Vec<Token> {
    let (start, starts) = (word.span.range().start, [0].iter().chain(ends));
    let part = |(&from, &to): (&usize, &usize)| {
        let span = Span::new(start + from, start + to);
        Token { kind: Kind::Word(scope.intern(span.of(text))), span, spaced: word.spaced && from == 0 }
    };
    starts.zip(ends).map(part).collect()
}

/// Where the words start that have no meaning, whichever independent variable the model turns out to have.
fn undefined(line: &Line, locals: &Locals, text: &str, scope: &mut Scope) -> HashSet<u32> {
    let named = scope.named_independent;
    let [with_t, with_x] = [Name::T, Name::X].map(|usual| {
        scope.named_independent = named.or((!scope[usual].is_defined()).then_some(usual));
        let resolved = words::resolve(&line.tokens, locals, text, scope, &mut Vec::new());
        let words = resolved.into_iter().filter(|token| matches!(token.kind, Kind::Word(_)));
        words.map(|token| token.span.start).collect::<HashSet<u32>>()
    });
    scope.named_independent = named;
    &with_t & &with_x
}

fn read_line(line: &mut Line, own: &Locals, alone: bool, text: &str, scope: &mut Scope) {
    let is_answer = is_exact(line);
    let mut locals = own.clone();
    locals.extend(if is_answer { &scope.constants } else { &scope.letters });
    let undefined = undefined(line, &locals, text, scope);
    let mut tokens = Vec::with_capacity(line.tokens.len());
    for (at, &token) in line.tokens.iter().enumerate() {
        tokens.push(token);
        let is_open = matches!(token.kind, Kind::Word(_)) && undefined.contains(&token.span.start);
        if !is_open || scope.constants.len() + scope.letters.len() >= MOST_NAMES {
            continue;
        }
        let word =
            Word { tokens: &line.tokens, at, typed: token.span.of(text), locals: &locals, scope, is_answer };
        // A word at the end of a span is more likely `inf`.
        let is_an_end = line.purpose == Purpose::Span && !alone;
        if word.is_named_subject() || word.is_transposition() || alone != is_letter(word.typed) || is_an_end {
            continue;
        }
        let Some((ends, free)) = word.reading() else { continue };
        let parts = parted(token, &ends, text, scope);
        if let Some(Kind::Word(name)) = free.map(|free| parts[free].kind)
            && locals.insert(name)
        {
            if is_answer { &mut scope.constants } else { &mut scope.letters }.push(name);
        }
        if is_answer {
            tokens.pop();
            tokens.extend(parts);
        }
    }
    line.tokens = tokens;
}

/// An undefined word in its statement.
struct Word<'a> {
    tokens: &'a [Token],
    at: usize,
    typed: &'a str,
    locals: &'a Locals,
    scope: &'a Scope,
    is_answer: bool,
}

/// Where each factor of a word ends, and which of them is a new name.
type Factors = (Vec<usize>, Option<usize>);

impl Word<'_> {
    fn beside(&self, offset: isize) -> Kind {
        kind_at(self.tokens, self.at.wrapping_add_signed(offset))
    }

    /// The `z` of `exact z = e^t`, which is a slip for an unknown. That of `exact C = x y` is a constant.
    fn is_named_subject(&self) -> bool {
        let is_unknown = |token: &Token| match token.kind {
            Kind::Word(name) => {
                self.scope.spelling(name).chars().any(|letter| {
                    self.scope
                        .find(&letter.to_string())
                        .is_some_and(|name| self.scope[name].role == Role::Unknown)
                }) || self.scope[name].role == Role::Unknown
            }
            _ => false,
        };
        self.beside(-1) == Kind::Keyword(Keyword::Exact)
            && self.beside(1) == Kind::Equals
            && !self.tokens[self.at + 1..].iter().any(is_unknown)
    }

    /// The `T` of `A^T` and `A^{T}`.
    fn is_transposition(&self) -> bool {
        let is_bracketed =
            matches!([-2, -1, 1].map(|at| self.beside(at)), [Kind::Caret, Kind::Open(_), Kind::Close(_)]);
        self.scope.has_lists && self.typed == "T" && (self.beside(-1) == Kind::Caret || is_bracketed)
    }

    fn known(&self, typed: &str) -> Option<Kind> {
        let with = |independent| {
            Vocabulary { scope: self.scope, locals: self.locals, independent }.piece(typed, false)
        };
        self.scope.named_independent.map_or_else(|| with(Name::T).or_else(|| with(Name::X)), with)
    }

    fn reading(&self) -> Option<Factors> {
        let is_tight = self.tokens.get(self.at + 1).is_some_and(|next| !next.spaced);
        let is_called = is_tight && self.beside(1) == Kind::Open('(');
        let is_listed =
            matches!(self.beside(2), Kind::Word(_)) && matches!(self.beside(3), Kind::Close(_) | Kind::Comma);
        let is_member = is_tight && self.beside(1) == Kind::Open('[') && self.beside(3) == Kind::Close(']');
        let whole = (vec![self.typed.len()], Some(0));
        if is_member || matches!(self.beside(1), Kind::Primes(_)) || is_other_function(self.typed) {
            return None;
        } else if is_letter(self.typed) {
            // `g(t)` is a function that nobody has defined, and `C(t + 1)` a product.
            return (!(is_spoken_for(self.typed) || is_called && is_listed)).then_some(whole);
        } else if self.typed.chars().count() > LONGEST_WORD {
            return None;
        }
        let product = (2..=MOST_FACTORS).find_map(|count| self.factors(0, count, (Vec::new(), None), true));
        let lower = self.typed.to_lowercase();
        let is_slip = || {
            nearest(self.typed, false, self.scope).is_some_and(|near| near.is_sure)
                || BUILTINS.iter().any(|entry| entry.0.len() > 2 && lower.contains(entry.0))
                || self.typed.char_indices().any(|(cut, _)| {
                    let (first, second) = self.typed.split_at(cut);
                    is_letter(first) && is_letter(second) && (is_spoken_for(first) || is_spoken_for(second))
                })
        };
        product.or_else(|| (!is_called && !is_slip() && !stem(self.typed).0.is_empty()).then_some(whole))
    }

    /// Reads the word from a byte on as exactly `count` more factors, of which one at most is a new letter.
    fn factors(&self, from: usize, count: usize, so_far: Factors, may_be_new: bool) -> Option<Factors> {
        let rest = &self.typed[from..];
        if count == 0 || rest.is_empty() {
            return (count == 0 && rest.is_empty()).then_some(so_far);
        }
        rest.char_indices().rev().map(|(at, sign)| at + sign.len_utf8()).find_map(|length| {
            let (factor, (mut ends, mut free)) = (&rest[..length], so_far.clone());
            let known = self.known(factor);
            if known.is_none() {
                let is_new = may_be_new && is_letter(factor) && !is_spoken_for(factor);
                if !is_new || free.replace(ends.len()).is_some() || Builtin::added(factor).is_some() {
                    return None;
                }
            }
            ends.push(from + length);
            // `sinn` is misspelt, and beside an unknown T, `Ta` is a name.
            let closes = match known {
                Some(Kind::Defined(name)) => !self.is_answer && self.scope[name].role == Role::Unknown,
                known => matches!(known, Some(Kind::Builtin(_))),
            };
            self.factors(from + length, count - 1, (ends, free), may_be_new && !closes)
        })
    }
}
