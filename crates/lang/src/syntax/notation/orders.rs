//! Tells the derivative `y^(4)` from the power.

use numeric::SortedMap;
use std::collections::{HashMap, HashSet};

use crate::syntax::ast::{ReadAs, Reading};
use crate::syntax::characters::{greek_letter, stem};
use crate::syntax::declare::heads;
use crate::syntax::leibniz::as_order;
use crate::syntax::lines::Line;
use crate::syntax::scope::{Name, Scope};
use crate::syntax::token::{Kind, Token, closing, has_primes, is_indexed, kind_at};

/// Books write lower orders with primes.
const LOWEST_ORDER: u32 = 3;

/// A name that may be an unknown, where it stands in a statement.
struct Mention {
    name: Name,
    at: usize,
    primes: u32,
    /// The 4 of `y^(4)`, and the position after its bracket.
    raised: Option<(u32, usize)>,
    /// Whether a point follows, as in `y(0)`.
    is_at_point: bool,
}

/// What the whole model says of an unknown.
#[derive(Default)]
struct Account {
    conditions: usize,
    /// The highest order that primes give it in any equation.
    order: u32,
    is_derived: bool,
}

/// The orders that books write as `y^iv`, `y^(v)` and so on, from the fourth.
const NUMERALS: [&str; 5] = ["iv", "v", "vi", "vii", "viii"];

/// Gives primes to `y^iv`, where no other use is made of the numeral's letters.
pub fn read_numerals(lines: &mut [Line], scope: &Scope) {
    let is_own = |typed: &str| scope.find(typed).is_some_and(|name| scope[name].heads_statement);
    let is_primed = |typed: &str| {
        let word = scope.find(typed).map(Kind::Word);
        let mut pairs = lines.iter().flat_map(|line| line.tokens.windows(2));
        word.is_some() && pairs.any(|pair| Some(pair[0].kind) == word && has_primes(&pair[1..]))
    };
    let numerals = NUMERALS
        .iter()
        .zip(4..)
        .flat_map(|(numeral, order)| [(numeral.to_string(), order), (numeral.to_uppercase(), order)]);
    let is_free = |typed: &str| !is_own(typed) && !is_primed(typed);
    let orders: HashMap<Name, u32> = numerals
        .filter_map(|(typed, order)| Some((scope.find(&typed)?, order)))
        .filter(|&(name, _)| {
            let typed = scope.spelling(name);
            is_free(typed) && typed.split_inclusive(|_| true).all(is_free)
        })
        .collect();
    if orders.is_empty() {
        return;
    }
    // Beside another equation, the `y^v` of `y' = y^v` is a power whose exponent has no value yet.
    let is_lone_derivative =
        |line: &Line| heads(line.body()).first().is_some_and(|head| head.arguments.is_none());
    for line in lines.iter_mut().filter(|line| !is_lone_derivative(line) && !is_keyword_line(line)) {
        let (tokens, mut at) = (std::mem::take(&mut line.tokens), 0);
        while let Some(&token) = tokens.get(at) {
            line.tokens.push(token);
            at += 1;
            let (Kind::Word(name), Kind::Caret) = (token.kind, kind_at(&tokens, at)) else { continue };
            let depth =
                tokens[at + 1..].iter().take_while(|token| matches!(token.kind, Kind::Open(_))).count();
            let end = at + 1 + 2 * depth;
            let Kind::Word(numeral) = kind_at(&tokens, at + 1 + depth) else { continue };
            let is_plain = depth > 0 && closing(&tokens, at + 1) == end
                || depth == 0 && scope.spelling(numeral).len() > 1;
            let Some(&order) = orders.get(&numeral).filter(|_| is_plain && name != Name::E) else { continue };
            let span = tokens[at].span.to(tokens[end].span);
            line.readings.push(Reading {
                span: token.span.to(span),
                name: token.span,
                read_as: ReadAs::Derivative(order),
            });
            line.tokens.push(Token { kind: Kind::Primes(order), span, spaced: false });
            at = end + 1;
        }
    }
}

pub fn rewrite(lines: &mut [Line], scope: &Scope) {
    if !lines.iter().any(|line| (0..line.tokens.len()).any(|at| raised(&line.tokens, at).is_some())) {
        return;
    }
    let heads_bare = |line: &Line| {
        heads(line.body()).iter().filter(|head| head.length == 1).map(|head| head.name).collect::<Vec<_>>()
    };
    let mut accounts: HashMap<Name, Account> = HashMap::new();
    let mut fixed: HashSet<Name> = lines.iter().flat_map(heads_bare).collect();
    fixed.extend(
        [scope.independent(), Name::E, Name::PI].into_iter().filter(|&name| !scope[name].heads_statement),
    );
    let mentions: Vec<Vec<Mention>> = lines.iter().map(|line| mentions(&line.tokens, scope)).collect();
    for (line, mentions) in lines.iter().zip(&mentions).filter(|(line, _)| !is_keyword_line(line)) {
        let signs = line.tokens.iter().filter(|token| token.kind == Kind::Equals).count();
        // In `x' = y(1 - x)` the bracket is no point.
        let is_condition = heads_bare(line).is_empty()
            && mentions.iter().all(|mention| mention.is_at_point || mention.primes == 0);
        for (name, own) in by_name(mentions) {
            let account = accounts.entry(name).or_default();
            if is_condition && own.iter().all(|mention| mention.is_at_point) {
                account.conditions += own.len().min(signs);
            } else {
                account.order = own.iter().map(|mention| mention.primes).fold(account.order, u32::max);
            }
        }
    }

    // Equations come first, since the conditions follow their reading.
    let mut readings: Vec<SortedMap<usize, ReadAs>> = Vec::new();
    for (line, mentions) in lines.iter().zip(&mentions) {
        let mut found = SortedMap::new();
        let is_open = !is_keyword_line(line) && heads(line.body()).is_empty();
        let is_index = |at: usize| is_indexed(&line.tokens, at) && !line.tokens[at + 1].spaced;
        let mut has_derivative =
            has_primes(&line.tokens) || mentions.iter().any(|mention| is_index(mention.at));
        for (name, own) in by_name(mentions).into_iter().filter(|(name, _)| !fixed.contains(name)) {
            let Some(account) = accounts.get_mut(&name) else { continue };
            let end = lone_end(line, own[0]).unwrap_or(line.tokens.len());
            let orders = own.iter().filter(|mention| mention.at < end && !mention.is_at_point);
            let highest =
                orders.filter_map(|mention| mention.raised).map(|raised| raised.0).max().unwrap_or(0);
            let primes = own.iter().map(|mention| mention.primes).max().unwrap_or(0);
            let agrees = match account.conditions {
                0 => primes > 0 || account.order == 0 && !has_derivative,
                // With no other derivative at all, it is the initial values that are missing.
                count => {
                    count >= highest as usize && count > account.order as usize
                        || account.order == 0 && !has_derivative
                }
            };
            let is_derived = is_open && highest >= LOWEST_ORDER && highest > primes && agrees;
            for mention in own.iter().filter(|mention| !mention.is_at_point) {
                let Some((order, _)) = mention.raised else { continue };
                let read_as = match is_derived {
                    true if order >= LOWEST_ORDER && mention.at < end => ReadAs::Derivative(order),
                    true => ReadAs::PowerBesideDerivative(order),
                    false if account.order > 0 && order >= LOWEST_ORDER => ReadAs::Power,
                    false => continue,
                };
                found.insert(mention.at, read_as);
            }
            account.is_derived |= is_derived;
            has_derivative |= is_derived;
        }
        readings.push(found);
    }
    for ((line, mentions), mut found) in lines.iter_mut().zip(&mentions).zip(readings) {
        for mention in mentions.iter().filter(|mention| mention.is_at_point) {
            let (Some((order, _)), Some(account)) = (mention.raised, accounts.get(&mention.name)) else {
                continue;
            };
            if !fixed.contains(&mention.name) && (account.is_derived || account.order > order) {
                found.insert(mention.at, ReadAs::Derivative(order));
            }
        }
        apply(line, &found);
    }
}

fn is_keyword_line(line: &Line) -> bool {
    matches!(kind_at(line.body(), 0), Kind::Keyword(_))
}

/// The position of the = sign, if `y^(4)` or `y^(4)(t)` stands alone before it.
fn lone_end(line: &Line, first: &Mention) -> Option<usize> {
    let (_, after) = first.raised.filter(|_| first.at == line.tokens.len() - line.body().len())?;
    let is_applied = kind_at(&line.tokens, after) == Kind::Open('(');
    Some(if is_applied { after + 3 } else { after }).filter(|&end| kind_at(&line.tokens, end) == Kind::Equals)
}

/// In the order of their first mention.
fn by_name(mentions: &[Mention]) -> Vec<(Name, Vec<&Mention>)> {
    let (mut groups, mut places) = (Vec::new(), HashMap::new());
    for mention in mentions {
        let place = *places.entry(mention.name).or_insert(groups.len());
        if place == groups.len() {
            groups.push((mention.name, Vec::new()));
        }
        groups[place].1.push(mention);
    }
    groups
}

/// The whole number of `^(4)`, `^{(4)}` or `⁽⁴⁾` after a position, and where it ends. The brackets that the lexer
/// puts round `⁴` were not typed.
fn raised(tokens: &[Token], at: usize) -> Option<(u32, usize)> {
    let kind = |ahead: usize| kind_at(tokens, at + ahead);
    let outer = usize::from(matches!(kind(3), Kind::Open(_)));
    let (Kind::Caret, Kind::Open(_), Kind::Open('('), Kind::Number(order), Kind::Close(_), Kind::Close(_)) =
        (kind(1), kind(2), kind(2 + outer), kind(3 + outer), kind(4 + outer), kind(4 + 2 * outer))
    else {
        return None;
    };
    let is_typed = !tokens[at + 2 + outer].span.range().is_empty();
    is_typed.then_some((as_order(order)?, at + 5 + 2 * outer))
}

/// The unknown that a word names or, as in `xy` and `EIy`, ends with.
fn subject(word: Name, scope: &Scope) -> Name {
    /// No unknown that ends a product has a longer name.
    const LONGEST: usize = 8;
    let entry = &scope[word];
    if entry.heads_statement || greek_letter(stem(&entry.spelling).0).is_some() {
        return word;
    }
    let cuts = entry.spelling.char_indices().rev().take(LONGEST).filter(|cut| cut.0 > 0);
    let endings: Vec<Name> = cuts.filter_map(|(cut, _)| scope.find(&entry.spelling[cut..])).collect();
    let known = endings.iter().rev().find(|&&ending| scope[ending].heads_statement);
    *known.or(endings.iter().find(|ending| ![Name::T, Name::X, Name::E].contains(ending))).unwrap_or(&word)
}

fn mentions(tokens: &[Token], scope: &Scope) -> Vec<Mention> {
    let mention = |at: usize| {
        let Kind::Word(word) = tokens[at].kind else { return None };
        let (name, raised) = (subject(word, scope), raised(tokens, at));
        let primes = if let Kind::Primes(count) = kind_at(tokens, at + 1) { count } else { 0 };
        let open = raised.map_or(at + 1 + usize::from(primes > 0), |raised| raised.1);
        let moves = |token: &Token| matches!(token.kind, Kind::Word(inner) if [name, scope.independent(), Name::X].contains(&inner));
        let is_at_point = kind_at(tokens, open) == Kind::Open('(')
            && !tokens[open..closing(tokens, open)].iter().any(moves);
        Some(Mention { name, at, primes, raised, is_at_point })
    };
    (0..tokens.len()).filter_map(mention).collect()
}

fn apply(line: &mut Line, found: &SortedMap<usize, ReadAs>) {
    let (tokens, mut at) = (std::mem::take(&mut line.tokens), 0);
    while let Some(&token) = tokens.get(at) {
        line.tokens.push(token);
        let reading = found.get(&at).zip(raised(&tokens, at));
        at += 1;
        let Some((&read_as, (_, after))) = reading else { continue };
        let span = tokens[at].span.to(tokens[after - 1].span);
        line.readings.push(Reading { span: token.span.to(span), name: token.span, read_as });
        if let ReadAs::Derivative(order) = read_as {
            line.tokens.push(Token { kind: Kind::Primes(order), span, spaced: false });
            at = after;
        }
    }
}
