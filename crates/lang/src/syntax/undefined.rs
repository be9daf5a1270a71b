//! The error for an undefined word.
//!
//! A slider makes almost any text run, so one is offered only after every other account of the word has failed.

use super::builtin::{BUILTINS, Builtin};
use super::characters::{canonical, greek_letter, stem};
use super::lines::Line;
use super::scope::{Name, Role, Scope};
use super::spelling::{is_other_function, nearest};
use super::token::{Keyword, Kind, Token, closing, kind_at};
use super::words::Vocabulary;
use crate::diagnostic::{Cause, Fault, Fix, Span, fault, shorten};

/// What follows a name in the line that gives it a slider.
const SLIDER: &str = " = 1 in 0..2\n";
/// More undefined words than this are not a model's letters.
const MOST_SLIDERS: usize = 30;

const INFINITIES: [&str; 4] = ["inf", "infinity", "infty", "oo"];

/// Words of the sentence round an equation.
const PROSE: [&str; 16] = [
    "for",
    "with",
    "where",
    "when",
    "while",
    "until",
    "given",
    "from",
    "to",
    "otherwise",
    "elif",
    "elseif",
    "times",
    "per",
    "true",
    "false",
];

const UNITS: [&str; 36] = [
    "m", "cm", "mm", "km", "ft", "s", "ms", "h", "hr", "hours", "minutes", "seconds", "day", "days", "year",
    "years", "g", "mg", "kg", "lb", "L", "mL", "gal", "mol", "N", "J", "K", "V", "mV", "A", "F", "H", "Hz",
    "ohm", "rad", "deg",
];

/// An undefined word in its statement.
struct Word<'a> {
    tokens: &'a [Token],
    at: usize,
    name: Name,
    typed: &'a str,
    shown: String,
    text: &'a str,
    scope: &'a Scope,
    vocabulary: Vocabulary<'a>,
}

/// The error for the undefined word at a position, with the fixes that keep the model's meaning.
pub fn undefined(tokens: &[Token], at: usize, name: Name, text: &str, scope: &Scope) -> Fault {
    let local = |token: &Token| if let Kind::Local(name) = token.kind { Some(name) } else { None };
    let locals = tokens.iter().filter_map(local).collect();
    let vocabulary = Vocabulary { scope, locals: &locals, independent: scope.independent() };
    let typed = scope.spelling(name);
    let word = Word { tokens, at, name, typed, shown: shorten(typed), text, scope, vocabulary };
    let accounts =
        [Word::product, Word::variable, Word::sign, Word::complex, Word::no_name, Word::slip, Word::function];
    accounts.iter().find_map(|account| account(&word)).unwrap_or_else(|| word.parameter())
}

/// Puts first a fix that gives a slider to every word of the faulty lines that would be offered one alone.
pub fn offer_all_sliders(faults: &mut [Fault], lines: &[&Line], text: &str, scope: &Scope) {
    let slider = |fault: &Fault| fault.fixes.first().filter(|fix| fix.replacement.ends_with(SLIDER)).cloned();
    let (mut seen, mut names) = (Vec::new(), Vec::<String>::new());
    for (_, line) in faults.iter().zip(lines).filter(|(fault, _)| fault.cause == Cause::Undefined) {
        for (at, token) in line.tokens.iter().enumerate() {
            let Kind::Word(word) = token.kind else { continue };
            if seen.len() == MOST_SLIDERS || seen.contains(&word) {
                continue;
            }
            seen.push(word);
            let fix = slider(&undefined(&line.tokens, at, word, text, scope));
            let name = fix.as_ref().and_then(|fix| fix.replacement.strip_suffix(SLIDER));
            let is_new = |name: &&str| names.iter().all(|other| canonical(other) != canonical(name));
            names.extend(name.filter(is_new).map(String::from));
        }
    }
    // Once a and b have values `abx` is a product, and the `g` of `gy` may be called elsewhere.
    let is_known = |letter: char| {
        let letter = letter.to_string();
        let is_own = |name: Name| scope[name].is_defined() || name == scope.independent();
        names.contains(&letter) || scope.find(&letter).is_some_and(is_own)
    };
    let is_product = |name: &str| name.chars().count() > 1 && name.chars().all(is_known);
    let is_called = |name: &str| scope.find(name).is_some_and(|name| scope[name].is_called);
    let names: Vec<&str> =
        names.iter().map(|name| &name[..]).filter(|name| !is_product(name) && !is_called(name)).collect();
    let Some((own, fault)) = faults.iter_mut().find_map(|fault| Some((slider(fault)?, fault))) else {
        return;
    };
    if let [most @ .., last] = &names[..]
        && !most.is_empty()
    {
        let label = format!("Add sliders for {}", shorten(&format!("{} and {last}", most.join(", "))));
        fault.fixes.insert(0, Fix { label, replacement: names.join(SLIDER) + SLIDER, ..own });
    }
}

impl Word<'_> {
    fn span(&self) -> Span {
        self.tokens[self.at].span
    }

    fn beside(&self, offset: isize) -> Kind {
        kind_at(self.tokens, self.at.wrapping_add_signed(offset))
    }

    fn touches_next(&self) -> bool {
        self.tokens.get(self.at + 1).is_some_and(|next| !next.spaced)
    }

    fn follows_number(&self) -> bool {
        matches!(self.beside(-1), Kind::Number(_))
    }

    fn is_called(&self) -> bool {
        self.scope[self.name].is_called || self.beside(1) == Kind::Open('(') && self.touches_next()
    }

    fn error(&self, rest: &str) -> Fault {
        fault(self.span(), format!("{} is not defined{rest}", self.shown)).because(Cause::Undefined)
    }

    fn meant(&self, replacement: &str) -> Fault {
        self.error(&format!(". Did you mean {}?", shorten(replacement))).replace(self.span(), replacement)
    }

    /// `abc`, which splits in several ways.
    fn product(&self) -> Option<Fault> {
        let spaced = |reading: &Vec<Token>| {
            reading.iter().map(|piece| piece.span.of(self.text)).collect::<Vec<_>>().join(" ")
        };
        let readings = self.vocabulary.readings(self.tokens, self.at, self.text);
        let readings: Vec<String> = readings.iter().take(4).map(spaced).collect();
        readings.first()?;
        let rest = format!(", and as a product it is ambiguous: it could mean {}.", readings.join(" or "));
        let error = self.error(&rest).because(Cause::Ambiguous);
        Some(readings.into_iter().fold(error, |error, reading| error.replace(self.span(), reading)))
    }

    /// Another name for the independent variable.
    fn variable(&self) -> Option<Fault> {
        let variable = self.scope.spelling(self.scope.independent());
        let error = self.error(&format!(": the independent variable here is {variable}."));
        (self.name == Name::T || self.typed == "time").then(|| error.replace(self.span(), variable))
    }

    /// A letter for a digit or a sign: `y(O)`, `1O`, `3 x 4`, `E^t`.
    fn sign(&self) -> Option<Fault> {
        let (before, after) = (self.beside(-1), self.beside(1));
        let precedes_number = matches!(after, Kind::Number(_));
        let is_number_due =
            matches!((before, after), (Kind::Open(_), Kind::Close(_)) | (Kind::Equals, Kind::End))
                || matches!(before, Kind::Dots | Kind::Keyword(Keyword::In))
                || self.follows_number() && !self.tokens[self.at].spaced
                || precedes_number && self.touches_next();
        match self.typed {
            "O" | "o" | "OO" | "OOO" if is_number_due => Some(self.meant(&"0".repeat(self.typed.len()))),
            "x" | "X" if precedes_number && !self.touches_next() => Some(self.meant("*")),
            "E" if after == Kind::Caret && !matches!(self.beside(2), Kind::Number(_)) => {
                Some(self.meant("e"))
            }
            _ => None,
        }
    }

    /// `i`, `1j`, and the `it` of `e^(it)`.
    fn complex(&self) -> Option<Fault> {
        let is_unit = |word: &str| matches!(word, "i" | "j" | "ⅈ");
        let is_complex = is_unit(self.typed) && !self.is_called()
            || matches!(self.typed, "im" | "J") && self.follows_number() && !self.tokens[self.at].spaced
            || self.coefficient().is_some_and(|found| is_unit(found.0));
        is_complex.then(|| {
            self.error(
                ", and complex numbers cannot be used. Give the real and imaginary parts an equation each. If \
                 it is a real number, give it a value.",
            )
        })
    }

    /// Infinity, prose, a unit or a differential.
    fn no_name(&self) -> Option<Fault> {
        let lower = self.typed.to_ascii_lowercase();
        let states_value = matches!(kind_at(self.tokens, 1), Kind::Equals | Kind::Keyword(Keyword::In))
            || self.beside(-3) == Kind::Close(')');
        let is_unit = UNITS.contains(&self.typed) && self.follows_number() && self.tokens[self.at].spaced;
        let variable = self.scope.spelling(self.scope.independent());
        Some(self.error(if INFINITIES.contains(&&lower[..]) {
            ", and infinity cannot be used as a number. Use a large one."
        } else if PROSE.contains(&&lower[..]) {
            ". Put each statement on its own line, with no words round it, and start a comment with #."
        } else if is_unit && states_value {
            ". If it is a unit, leave it out or put it after a #. Otherwise give it a value."
        } else if self.typed.strip_prefix('d') == Some(variable) {
            ". Write a derivative with a prime, as in y'. If it is a number, give it a value."
        } else {
            return None;
        }))
    }

    /// `sin2t`, `raet` or `sinn(t)`.
    fn slip(&self) -> Option<Fault> {
        let (letters, rest) = stem(self.typed);
        let tail = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let fits =
            tail.len() < rest.len() && (tail.is_empty() || self.vocabulary.piece(tail, false).is_some());
        if fits && Builtin::named(letters).is_some() && !self.is_called() {
            return Some(self.meant(&format!("{letters}({rest})")));
        }
        if is_other_function(self.typed) {
            return None;
        }
        let near = nearest(self.typed, self.is_called(), self.scope)?;
        if near.is_sure {
            return Some(self.meant(&near.name));
        }
        let otherwise = if self.is_called() { "define it as a function" } else { "give it a value" };
        let close = matches!(self.beside(1), Kind::Open(_)).then(|| closing(self.tokens, self.at + 1));
        let last = close.and_then(|close| self.tokens.get(close)).map_or(self.span(), |token| token.span);
        let meant = shorten(&(near.name + self.span().after().to(last).of(self.text)));
        let error = self.error(&format!(". Did you mean {meant}? If not, {otherwise}."));
        self.coefficient().is_none().then_some(error)
    }

    /// `g(t)`, `sech t` or `sinwt`. With a value it would be read as a factor.
    fn function(&self) -> Option<Fault> {
        let shown = &self.shown;
        if is_other_function(self.typed) {
            return Some(
                self.error(&format!(", and it is not a built-in function. Define it, as in {shown}(u) = ….")),
            );
        }
        if self.is_called() && !self.coefficient().is_some_and(|found| found.1) {
            return Some(self.error(&format!(
                ". If it is a function, define it, as in {shown}(u) = …. If it is a factor, give it a value and \
                 put * after it."
            )));
        }
        let applies =
            |name: &&str| self.typed.strip_prefix(name).is_some_and(|rest| rest.chars().count() <= 2);
        let function = BUILTINS.iter().map(|entry| entry.0).find(applies)?;
        Some(self.error(&format!(". For the function {function}, use brackets. Otherwise give it a value.")))
    }

    fn parameter(&self) -> Fault {
        let shown = &self.shown;
        if self.beside(1) == Kind::Open('[') && self.touches_next() {
            return self.error(&format!(". Give its members values, as in {shown}[1] = 0."));
        }
        if self.name == Name::X {
            let variable = self.scope.spelling(self.scope.independent());
            return self.error(&format!(
                ", and the independent variable here is {variable}. Use that, or give x an equation or a value."
            ));
        }
        let coefficient = self.coefficient();
        let whole = (!coefficient.is_some_and(|found| found.1)).then_some(self.typed);
        let names: Vec<&str> = coefficient.map(|found| found.0).into_iter().chain(whole).collect();
        let error = self.error(&match whole {
            Some(_) => format!(". Give it a value, as in {shown} = 1."),
            None => format!(". If it is a product, give {0} a value, as in {0} = 1.", names[0]),
        });
        if matches!(self.beside(1), Kind::Primes(_)) && whole.is_some() || self.scope[self.name].assigned {
            return error;
        }
        let place = first_mode(self.text, self.tokens[0].span).unwrap_or(self.tokens[0].span.before());
        names.into_iter().fold(error, |error, name| {
            error.offer(format!("Add a slider for {}", shorten(name)), place, format!("{name}{SLIDER}"))
        })
    }

    /// The `k` of `ky`, `kt` or `kxy`: one letter that would make the word a product, and whether that
    /// product ends in an unknown.
    fn coefficient(&self) -> Option<(&str, bool)> {
        /// The bytes of `omicron` and `upsilon`, the longest names of letters.
        const LONGEST_LETTER: usize = 7;
        const LONGEST_REST: usize = 16;
        let word = self.typed;
        let known = |part: &str| {
            self.vocabulary
                .piece(part, false)
                .filter(|kind| matches!(kind, Kind::Defined(_) | Kind::Independent))
        };
        let last_factor = |rest: &str| {
            let mut cuts = rest.char_indices().skip(1).take(LONGEST_REST);
            known(rest).or_else(|| cuts.find_map(|(cut, _)| known(&rest[..cut]).and(known(&rest[cut..]))))
        };
        let spelt =
            (2..=LONGEST_LETTER).filter_map(|end| word.get(..end)).find(|name| greek_letter(name).is_some());
        let letter = spelt.unwrap_or(&word[..word.chars().next()?.len_utf8()]);
        let last =
            last_factor(&word[letter.len()..]).filter(|_| self.vocabulary.piece(letter, false).is_none())?;
        Some((letter, matches!(last, Kind::Defined(name) if self.scope[name].role == Role::Unknown)))
    }
}

/// The start of the first line that opens a mode before a statement. Inside one, a value is no parameter.
fn first_mode(text: &str, statement: Span) -> Option<Span> {
    let mut at = 0;
    for line in text.get(..statement.range().start)?.split_inclusive('\n') {
        if line.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case("mode")) {
            return Some(Span::new(at, at));
        }
        at += line.len();
    }
    None
}
