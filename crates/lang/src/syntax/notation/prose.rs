//! The sentence round an exercise: `where k = 2`, `y = 3 when x = 0`, `t > 0`.

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{Fault, fault};
use crate::syntax::ast::{ReadAs, Reading, Relation};
use crate::syntax::declare::heads;
use crate::syntax::leibniz::name_independent;
use crate::syntax::lines::Line;
use crate::syntax::scope::{Name, Scope};
use crate::syntax::token::{Head, Keyword, Kind, Token, kind_at, outermost};

/// Words that lead to a statement. The first few lead only to a range.
const LINKS: [&str; 10] =
    ["for", "on", "and", "where", "with", "given that", "given", "subject to", "such that", "solve"];
const RANGE_LINKS: usize = 2;

/// Parts statements at the words that link them, and drops those words.
pub fn unlink(lines: &mut Vec<Line>, text: &str, scope: &Scope) {
    let own: HashSet<Name> = lines.iter().flat_map(|line| heads(line.body())).map(|head| head.name).collect();
    let linker = Linker { own, text, scope };
    for line in std::mem::take(lines) {
        let is_loop = line.tokens.iter().any(|token| token.kind == Kind::Colon);
        match line.tokens[0].kind {
            Kind::Keyword(Keyword::And) => {}
            Kind::Keyword(Keyword::For) if !is_loop => {}
            Kind::Keyword(_) => {
                lines.push(line);
                continue;
            }
            _ => {}
        }
        let first = lines.len();
        lines.extend(linker.statements(&line.tokens));
        if let Some(last) = lines[first..].last_mut() {
            last.comment = line.comment;
        }
    }
}

struct Linker<'a> {
    own: HashSet<Name>,
    text: &'a str,
    scope: &'a Scope,
}

impl Linker<'_> {
    fn statements(&self, tokens: &[Token]) -> Vec<Line> {
        let places: Vec<usize> = outermost(tokens).collect();
        let is_sign = |kind| matches!(kind, Kind::Equals | Kind::Relation(_) | Kind::Keyword(Keyword::In));
        let mut signs = places.iter().copied().filter(|&at| is_sign(tokens[at].kind)).peekable();
        let (mut lines, mut start, mut has_sign) = (Vec::new(), 0, false);
        for &at in &places {
            has_sign |= signs.next_if_eq(&at).is_some();
            if at < start || at > start && !has_sign {
                continue;
            }
            let is_span = matches!(kind_at(tokens, at + 1), Kind::Word(Name::T | Name::X));
            let links: &[&str] = match signs.peek().map(|&sign| tokens[sign].kind) {
                Some(Kind::Equals) => &LINKS[RANGE_LINKS..],
                // Between two conditions it is the language's own word.
                _ if at > start && tokens[at].kind == Kind::Keyword(Keyword::And) => &[],
                Some(Kind::Relation(_)) => &LINKS,
                Some(_) if is_span => &LINKS,
                _ if at == start => &LINKS[RANGE_LINKS..],
                _ => &[],
            };
            if let Some(length) = links.iter().find_map(|link| self.length_of(link, &tokens[at..])) {
                lines.extend((start < at).then(|| self.statement(tokens, start, at)));
                (start, has_sign) = (at + length, false);
            }
        }
        lines.extend((start < tokens.len()).then(|| self.statement(tokens, start, tokens.len())));
        lines
    }

    /// How many tokens a link takes, if they begin with it.
    fn length_of(&self, link: &str, tokens: &[Token]) -> Option<usize> {
        let length = link.split(' ').count();
        let says = |(word, token): (&str, &Token)| token.span.of(self.text).eq_ignore_ascii_case(word);
        let is_link =
            tokens.len() >= length && link.split(' ').zip(tokens).all(says) && !self.is_own(tokens[0]);
        let is_name = matches!(kind_at(tokens, length), Kind::Equals | Kind::Primes(_))
            || tokens.get(length).is_some_and(|next| matches!(next.kind, Kind::Open(_)) && !next.spaced);
        (is_link && !is_name).then(|| length + usize::from(kind_at(tokens, length) == Kind::Colon))
    }

    /// Whether a word is one of the model's names, or may be a product of them.
    fn is_own(&self, word: Token) -> bool {
        let Kind::Word(name) = word.kind else { return false };
        let is_known = |letter: char| {
            let name = self.scope.find(&letter.to_string());
            "txe".contains(letter) || name.is_some_and(|name| self.own.contains(&name))
        };
        self.own.contains(&name) || self.scope.spelling(name).chars().all(is_known)
    }

    fn statement(&self, tokens: &[Token], start: usize, end: usize) -> Line {
        let mut line = Line::new(tokens[start..end].to_vec());
        let (first, span) = (tokens[start], tokens[start].span.to(tokens[end - 1].span));
        if start > 0 && [tokens[start - 1], first].map(|word| word.span.of(self.text)) == ["with", "h"] {
            line.readings.push(Reading { span, name: first.span, read_as: ReadAs::ParameterNotStep });
        }
        line
    }
}

/// The highest order of each primed word, and of the letter that ends it, as in `xy'`.
fn orders(lines: &[Line], scope: &Scope) -> HashMap<Name, u32> {
    let mut orders = HashMap::new();
    for pair in lines.iter().flat_map(|line| line.tokens.windows(2)) {
        if let [Kind::Word(word), Kind::Primes(order)] = [pair[0].kind, pair[1].kind] {
            let last = scope[word].canonical.chars().next_back();
            for name in last.and_then(|last| scope.find(&last.to_string())).into_iter().chain([word]) {
                let highest = orders.entry(name).or_insert(order);
                *highest = order.max(*highest);
            }
        }
    }
    orders
}

/// Makes `y(0) = 1` and `y'(0) = 2` of `y = 1, y' = 2 when x = 0`.
pub fn place_conditions(lines: &mut Vec<Line>, text: &str, scope: &mut Scope) -> Result<(), Fault> {
    let orders = orders(lines, scope);
    let is_value = |line: &Line| match &heads(&line.tokens)[..] {
        [Head { name, primes, arguments: None, .. }, ..] => {
            orders.get(name).is_some_and(|order| primes < order)
        }
        _ => false,
    };
    for mut line in std::mem::take(lines) {
        let tokens = &line.tokens;
        let starts_clause = |&at: &usize| {
            ["when", "at"].contains(&tokens[at].span.of(text))
                && matches!((kind_at(tokens, at + 1), kind_at(tokens, at + 2)), (Kind::Word(_), Kind::Equals))
        };
        let is_event = tokens.iter().any(|token| token.kind == Kind::Colon);
        let clause = outermost(tokens).find(starts_clause).filter(|&at| at + 3 < tokens.len() && !is_event);
        let Some(at) = clause else {
            lines.push(line);
            continue;
        };
        let (variable, time) = (tokens[at + 1], tokens[at + 3..].to_vec());
        let place = tokens[at].span.to(time[time.len() - 1].span);
        line.tokens.truncate(at);
        lines.extend((at > 0).then_some(line));
        let count = lines.iter().rev().take_while(|line| is_value(line)).count();
        let name = scope.intern(variable.span.of(text));
        if count == 0 || orders.contains_key(&name) {
            let message = "Only initial values can be given so, as in y = 3 when t = 0. An event is written as in when y crosses 0: stop.";
            return Err(fault(place, message));
        }
        name_independent(scope, name, variable.span).map_err(|error| error.fixable_if(false))?;
        for line in lines.iter_mut().rev().take(count) {
            let signs: Vec<usize> =
                outermost(&line.tokens).filter(|&at| line.tokens[at].kind == Kind::Equals).collect();
            for &sign in signs.iter().rev() {
                let span = line.tokens[sign - 1].span.after();
                let [open, close] =
                    [Kind::Open('('), Kind::Close(')')].map(|kind| Token { kind, span, spaced: false });
                line.tokens.splice(sign..sign, [&[open], &time[..], &[close]].concat());
            }
        }
    }
    Ok(())
}

/// Sets aside `t > 0`, `0 < x < ∞` and `k > 0`, which say where an exercise makes sense and change nothing.
pub fn set_remarks_aside(lines: &mut Vec<Line>, text: &str, scope: &Scope) -> Result<(), Fault> {
    if lines.iter().all(|line| lower_bound(&line.tokens).is_none()) {
        return Ok(());
    }
    // A bound on what changes along a solution would be a constraint.
    let mut varying: HashSet<Name> = orders(lines, scope).into_keys().collect();
    let mut earliest = f64::INFINITY;
    for line in lines.iter() {
        for head in heads(line.body()) {
            let has_words =
                line.body()[head.length..].iter().any(|token| matches!(token.kind, Kind::Word(_)));
            varying.extend(has_words.then_some(head.name));
            earliest = head.arguments.map_or(earliest, |time| earliest.min(at_least(time)));
        }
    }
    let mut waiting = Vec::new();
    for line in std::mem::take(lines) {
        let span = line.tokens[0].span.to(line.tokens[line.tokens.len() - 1].span);
        match lower_bound(&line.tokens).filter(|(name, _)| !varying.contains(name)) {
            Some((name, bound)) if [scope.independent(), Name::X].contains(&name) && earliest < bound => {
                let (shown, name) = (span.quote(text), scope.spelling(name));
                let message = format!(
                    "{shown} may leave out the initial time. Give a span, as in {name} in 0..10, or write cases with if."
                );
                return Err(fault(span, message));
            }
            Some(_) => waiting.push(Reading { span, name: span, read_as: ReadAs::Remark }),
            None => lines.push(line),
        }
        if let Some(last) = lines.last_mut() {
            last.readings.append(&mut waiting);
        }
    }
    Ok(())
}

fn number(tokens: &[Token]) -> Option<f64> {
    match (tokens.len(), kind_at(tokens, 0)) {
        (1, Kind::Number(value)) => Some(value),
        (1, Kind::Stray('∞')) => Some(f64::INFINITY),
        (2, Kind::Minus) => number(&tokens[1..]).map(|value| -value),
        (2, Kind::Plus) => number(&tokens[1..]),
        _ => None,
    }
}

/// The least that an initial time can be, as far as its tokens show. The argument of a function is no time.
fn at_least(time: &[Token]) -> f64 {
    let has = |test: fn(Kind) -> bool| time.iter().any(|token| test(token.kind));
    match number(time) {
        Some(value) => value,
        None if !has(|kind| matches!(kind, Kind::Number(_) | Kind::Word(Name::PI | Name::E))) => {
            f64::INFINITY
        }
        None if has(|kind| kind == Kind::Minus) => f64::NEG_INFINITY,
        None => 0.0,
    }
}

/// The name and the number of `t > 0`, `0 <= t` or `0 < t < ∞`.
fn lower_bound(tokens: &[Token]) -> Option<(Name, f64)> {
    let rises = |token: &Token| matches!(token.kind, Kind::Relation(Relation::Less | Relation::AtMost));
    let (name, bound) = match tokens.split(rises).collect::<Vec<_>>()[..] {
        [[name, Token { kind: Kind::Relation(Relation::Greater | Relation::AtLeast), .. }, bound @ ..]] => {
            (name, bound)
        }
        [bound, [name]] => (name, bound),
        [bound, [name], end] if number(end) == Some(f64::INFINITY) => (name, bound),
        _ => return None,
    };
    let Kind::Word(name) = name.kind else { return None };
    Some((name, number(bound)?))
}
