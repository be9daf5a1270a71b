//! How the whole model uses each name, which decides some readings and which fixes are safe.

use super::lines::{Line, Purpose};
use super::scope::{Name, Role, Scope};
use super::token::{Keyword, Kind, Token, kind_at};

/// A name with its primes, or the independent variable.
pub type Variable = (Name, u32);

/// No textbook's quantity is made of more names than this, and the bound keeps the search quick.
const MOST_NAMES: usize = 100;

/// Records the uses of names in lines whose words are resolved.
pub fn survey(lines: &[Line], scope: &mut Scope) {
    for line in lines {
        let body = line.body();
        if let (Kind::Keyword(Keyword::History), Kind::Defined(name)) = (kind_at(body, 0), kind_at(body, 1)) {
            scope[name].has_history = true;
        }
        let head = line.tokens.len() - body.len();
        for (at, token) in line.tokens.iter().enumerate() {
            match token.kind {
                Kind::Defined(name) => {
                    let is_subject = line.purpose != Purpose::Equation || scope[name].role == Role::Unknown;
                    scope[name].is_read |= at != head || !is_subject;
                }
                Kind::Word(name) => scope[name].is_called |= is_call(&line.tokens, at),
                _ => {}
            }
        }
        if let (Purpose::Define | Purpose::Function, Kind::Defined(name)) = (line.purpose, kind_at(body, 0)) {
            let reads: Vec<Variable> = (1..body.len()).filter_map(|at| read_at(body, at, scope)).collect();
            scope[name].reads.extend(reads);
        }
    }
}

/// Whether the word at a position is written as a function is: `g(…)`, `g^2(t)` or `g (t - 1)`.
fn is_call(tokens: &[Token], at: usize) -> bool {
    let open = match [1, 2, 3, 4].map(|ahead| kind_at(tokens, at + ahead)) {
        [Kind::Caret, Kind::Number(_), ..] => at + 3,
        [Kind::Caret, Kind::Open(_), Kind::Number(_), Kind::Close(_)] => at + 5,
        _ => at + 1,
    };
    let holds_argument = kind_at(tokens, open + 1) == Kind::Independent
        || matches!(kind_at(tokens, open + 2), Kind::Close(_) | Kind::Comma);
    matches!(kind_at(tokens, open), Kind::Open('(' | '{'))
        && (holds_argument || open == at + 1 && !tokens[open].spaced)
}

pub fn variable_at(tokens: &[Token], at: usize, scope: &Scope) -> Option<Variable> {
    match (kind_at(tokens, at), kind_at(tokens, at + 1)) {
        (Kind::Independent, _) => Some((scope.independent(), 0)),
        (Kind::Defined(name), Kind::Primes(primes)) => Some((name, primes)),
        (Kind::Defined(name), _) => Some((name, 0)),
        _ => None,
    }
}

/// What a definition reads at a position. The t of `y(t)` is only a way to write y.
fn read_at(body: &[Token], at: usize, scope: &Scope) -> Option<Variable> {
    let is_suffix = at >= 2
        && matches!(body[at - 2].kind, Kind::Defined(name) if matches!(scope[name].role, Role::Unknown | Role::Constant))
        && [at - 1, at, at + 1].map(|at| kind_at(body, at))
            == [Kind::Open('('), Kind::Independent, Kind::Close(')')]
        && !body[at - 1].spaced;
    variable_at(body, at, scope).filter(|_| !is_suffix)
}

/// Whether a quantity changes only through these variables.
pub fn depends_only_on(quantity: Name, variables: &[Variable], scope: &Scope) -> bool {
    let (mut seen, mut next) = (vec![quantity], 0);
    while let Some(&here) = seen.get(next) {
        next += 1;
        for &(name, primes) in scope[here].reads.iter().filter(|read| !variables.contains(read)) {
            let entry = &scope[name];
            let moves = name == scope.independent()
                || [entry.role, entry.family].contains(&Role::Unknown)
                || matches!(entry.role, Role::Function { of_time: true, .. });
            if moves || primes > 0 || seen.len() == MOST_NAMES {
                return false;
            }
            if !seen.contains(&name) {
                seen.push(name);
            }
        }
    }
    true
}
