//! Works out what each statement is and which names it defines, before any expression is parsed.

use std::collections::{HashMap, HashSet};

use super::builtin::Builtin;
use super::leibniz::{self, name_independent};
use super::lines::{Line, Purpose};
use super::notation;
use super::scope::{Name, Role, Scope};
use super::token::{Head, Keyword, Kind, Token, has_primes, is_indexed, kind_at, outermost};
use super::words::{self, Locals, Vocabulary};
use crate::diagnostic::{Fault, fault};
use crate::limits;

/// Sets each line's purpose and each name's role, and resolves the lines' words.
pub fn declare(lines: &mut Vec<Line>, text: &str, scope: &mut Scope) -> Result<(), Fault> {
    lines.iter().try_for_each(|line| check_depth(&line.tokens))?;
    notation::sentences(lines, text, scope)?;
    // Each sum has brought a bracket.
    lines.iter().try_for_each(|line| check_depth(&line.tokens))?;
    notation::wolfram::rewrite(lines, scope);
    for line in lines.iter() {
        let body = line.body();
        let spans = span_variable(body).map(|variable| variable.0);
        let is_derivative = notation::wolfram::starts_with_derivative(body, text);
        for name in heads(body).iter().skip(usize::from(is_derivative)).map(|head| head.name).chain(spans) {
            scope[name].heads_statement = true;
        }
    }
    for line in lines.iter_mut() {
        line.tokens = leibniz::rewrite(&line.tokens, text, scope)?;
    }
    notation::derivatives(lines, text, scope)?;
    super::lists::mark(lines, text, scope);
    super::powers_of_ten::join(lines, text, scope);

    let found = super::boundary::declare_found(lines, scope);
    declare_definitions(lines, scope);
    let primed = Primed::new(lines);
    name_variable(lines, &primed, scope)?;
    for line in lines.iter_mut().filter(|line| line.purpose == Purpose::Equation) {
        line.purpose = purpose(line, &primed, scope);
    }
    lines.iter().for_each(|line| declare_heads(line, scope));
    super::free::declare_answered(lines, scope);
    let mut locals: Vec<Locals> = lines.iter().map(locals).collect();
    declare_primed(lines, &locals, &[scope.independent(), Name::X], text, scope);
    super::free::declare(lines, &mut locals, text, scope);
    if scope.named_independent.is_none() && prefers_x(lines, &locals, text, scope) {
        scope.named_independent = Some(Name::X);
    }
    declare_primed(lines, &locals, &[scope.independent()], text, scope);
    scope.named_independent = Some(scope.independent());
    check_independent(lines, scope)?;

    for (line, locals) in lines.iter_mut().zip(&locals) {
        line.tokens = words::resolve(&line.tokens, locals, text, scope, &mut line.readings);
        super::pasting::note_traces(line, text);
    }
    found.into_iter().for_each(|name| scope[name].role = Role::Unknown);
    spread_variation(lines, scope);
    super::boundary::mark_conditions(lines, scope);
    super::usage::survey(lines, scope);
    if scope.has_lists {
        super::lists::admit_entries(lines, text, scope);
    }
    Ok(())
}

/// Refuses deep brackets at once, since the searches below rescan what each bracket holds.
pub fn check_depth(tokens: &[Token]) -> Result<(), Fault> {
    let mut depth = 0;
    for token in tokens {
        match token.kind {
            Kind::Open(_) if depth == limits::NESTING => return Err(limits::too_deep(token.span)),
            Kind::Open(_) => depth += 1,
            Kind::Close(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

/// What stands before each `=`, or nothing unless all of them are plain heads.
pub fn heads(body: &[Token]) -> Vec<Head<'_>> {
    let mut start = 0;
    let signs = outermost(body).filter(|&at| body[at].kind == Kind::Equals);
    let heads = signs.map(|at| Head::whole(&body[std::mem::replace(&mut start, at + 1)..at]));
    heads.collect::<Option<_>>().unwrap_or_default()
}

/// The variable of `t in 0..10`, `0 <= t <= 10` or `x[1]' in -4..4`, and its position.
fn span_variable(body: &[Token]) -> Option<(Name, usize)> {
    let subject = |at: usize| Head::leading(&body[at..]).filter(|head| head.arguments.is_none());
    if let Some(head) = subject(0).filter(|head| kind_at(body, head.length) == Kind::Keyword(Keyword::In)) {
        return Some((head.name, 0));
    }
    let signs: Vec<usize> =
        outermost(body).filter(|&at| matches!(body[at].kind, Kind::Relation(_) | Kind::Equals)).collect();
    let &[first, second] = &signs[..] else { return None };
    match (kind_at(body, 0), body[first].kind, subject(first + 1), body[second].kind) {
        (Kind::Keyword(_), ..) => None,
        (_, Kind::Relation(_), Some(head), Kind::Relation(_)) if second == first + 1 + head.length => {
            Some((head.name, first + 1))
        }
        _ => None,
    }
}

fn words_of(tokens: &[Token]) -> impl Iterator<Item = (usize, Name)> {
    tokens
        .iter()
        .enumerate()
        .filter_map(|(at, token)| if let Kind::Word(name) = token.kind { Some((at, name)) } else { None })
}

/// Settles the plain cases: keywords, spans and `name = …`. The rest are equations until shown otherwise.
fn declare_definitions(lines: &mut [Line], scope: &mut Scope) {
    for body in lines.iter().map(Line::body) {
        for head in heads(body).iter().filter(|head| head.primes > 0 || !has_primes(body)) {
            scope[head.name].definitions += usize::from(head.arguments.is_none() || head.primes == 0);
        }
    }
    let has_modes = lines.iter().any(|line| kind_at(line.body(), 0) == Kind::Keyword(Keyword::Mode));
    for line in lines {
        let body = line.body();
        let heads = heads(body);
        let is_bare = |head: &Head| head.length == 1;
        // `y = t y' + 1` is an equation, and so is `F = m x''` where F has a value already.
        let is_known = |head: &Head| !has_modes && scope[head.name].definitions > 0 && has_primes(body);
        let is_differentiated = |head: &Head| {
            body.windows(2).any(|pair| pair[0].kind == Kind::Word(head.name) && has_primes(&pair[1..]))
        };
        let purpose = match kind_at(body, 0) {
            Kind::Keyword(_) => Purpose::Keyword,
            _ if span_variable(body).is_some() => Purpose::Span,
            _ if heads
                .first()
                .is_some_and(|head| is_bare(head) && !is_known(head) && !is_differentiated(head)) =>
            {
                Purpose::Define
            }
            _ => Purpose::Equation,
        };
        if purpose == Purpose::Define {
            heads.iter().filter(|head| is_bare(head)).for_each(|head| scope[head.name].role = Role::Constant);
        }
        if kind_at(body, 0) == Kind::Keyword(Keyword::When) {
            for at in outermost(body).filter(|&at| matches!(body[at].kind, Kind::Colon | Kind::Comma)) {
                if let Kind::Word(name) = kind_at(body, at + 1) {
                    scope[name].assigned = true;
                }
            }
        }
        line.purpose = purpose;
    }
}

/// Takes the independent variable from the span, or from the free index of a difference equation.
fn name_variable(lines: &mut [Line], primed: &Primed, scope: &mut Scope) -> Result<(), Fault> {
    for line in lines.iter().filter(|line| line.purpose == Purpose::Equation && !has_primes(&line.tokens)) {
        let (body, indices) = (line.body(), words::indices(&line.tokens));
        let left = &body[..body.iter().position(|token| token.kind == Kind::Equals).unwrap_or(0)];
        for head in words_of(left).filter_map(|(at, _)| Head::leading(&left[at..])) {
            let (Some(index), 0, None) = (head.index, head.primes, head.arguments) else { continue };
            let vocabulary = Vocabulary { scope, locals: &indices, independent: Name::PI };
            let is_free = |&(at, name): &(usize, Name)| {
                vocabulary.meaning(name, false).is_none() && !is_indexed(index, at)
            };
            if let Some((at, variable)) = words_of(index).find(is_free) {
                name_independent(scope, variable, index[at].span)?;
                scope.discrete = true;
                if scope[head.name].role == Role::Undefined {
                    scope[head.name].role = Role::Unknown;
                }
            }
        }
    }
    tell_windows(lines, primed, scope);
    for body in lines.iter().filter(|line| line.purpose == Purpose::Span).map(Line::body) {
        let Some((variable, at)) = span_variable(body) else { continue };
        if scope[variable].role == Role::Constant {
            let name = scope.spelling(variable);
            let message = format!(
                "{name} is defined twice: it has a value, and here it is the independent variable. For a slider write {name} = 1 in 0..3."
            );
            return Err(fault(body[at].span, message));
        }
        // The range of a parameter or an unknown is no span with the wrong letter.
        let is_span = [Name::T, Name::X].contains(&variable) && scope[variable].definitions == 0;
        name_independent(scope, variable, body[at].span).map_err(|error| error.fixable_if(is_span))?;
    }
    Ok(())
}

/// Marks the ranges that are an unknown's, and so are not the span.
fn tell_windows(lines: &mut [Line], primed: &Primed, scope: &Scope) {
    let equations = lines.iter().filter(|line| line.purpose == Purpose::Equation);
    let given = equations.flat_map(|line| heads(line.body())).filter(|head| head.arguments.is_some());
    let given: HashSet<Name> = given.map(|head| head.name).collect();
    // The x of `mx'' + kx = 0`.
    let last_factor = |&word: &Name| {
        let spelt = scope.spelling(word);
        let (factor, last) = spelt.split_at(spelt.char_indices().last()?.0);
        (scope[scope.find(factor)?].role == Role::Constant && !given.contains(&word))
            .then(|| scope.find(last))?
    };
    let scaled: HashSet<Name> = primed.anywhere.iter().filter_map(last_factor).collect();
    let is_unknown = |name: Name| match scope[name].role {
        Role::Undefined => {
            primed.anywhere.contains(&name) && Some(name) != scope.named_independent
                || name != Name::T && scaled.contains(&name)
        }
        role => role == Role::Unknown,
    };
    for line in lines.iter_mut().filter(|line| line.purpose == Purpose::Span) {
        if span_variable(line.body()).is_some_and(|(name, _)| is_unknown(name)) {
            line.purpose = Purpose::Window;
        }
    }
}

/// The names that carry primes.
struct Primed {
    /// Alone on the left of an equation.
    lone: HashSet<Name>,
    anywhere: HashSet<Name>,
}

impl Primed {
    fn new(lines: &[Line]) -> Primed {
        let mut primed = Primed { lone: HashSet::new(), anywhere: HashSet::new() };
        for body in lines.iter().filter(|line| line.purpose == Purpose::Equation).map(Line::body) {
            primed.lone.extend(heads(body).iter().filter(|head| head.primes > 0).map(|head| head.name));
            primed.anywhere.extend(primed_words(body).map(|word| word.1));
        }
        primed
    }
}

fn primed_words(tokens: &[Token]) -> impl Iterator<Item = (usize, Name)> {
    words_of(tokens).filter(|&(at, _)| match kind_at(tokens, at + 1) {
        Kind::Open('[') => {
            matches!(kind_at(tokens, super::token::closing(tokens, at + 1) + 1), Kind::Primes(_))
        }
        next => matches!(next, Kind::Primes(_)),
    })
}

/// Tells `y(0) = 1`, `f(u) = u^2`, `y'(t) = -y` and `x[0] = 0` apart.
fn purpose(line: &Line, primed: &Primed, scope: &Scope) -> Purpose {
    let body = line.body();
    let heads = heads(body);
    let Some(head) = heads.first() else { return Purpose::Equation };
    let is_variable = |name: Name| {
        let named =
            scope.named_independent.map_or(name == Name::T || name == Name::X, |variable| variable == name);
        named && scope[name].role == Role::Undefined
    };
    let has_variable = |tokens: &[Token]| words_of(tokens).any(|word| is_variable(word.1));
    let (role, is_plain) = (scope[head.name].role, head.primes == 0 && head.index.is_none());

    let Some(arguments) = head.arguments else {
        return match head.index {
            Some(index) if head.primes == 0 && role == Role::Unknown && !has_variable(index) => {
                Purpose::Initial
            }
            Some(_) if head.primes == 0 && role != Role::Unknown => Purpose::Define,
            _ => Purpose::Equation,
        };
    };
    let is_list = arguments.iter().enumerate().all(|(at, token)| match token.kind {
        Kind::Word(_) => at % 2 == 0,
        other => other == Kind::Comma && at % 2 == 1,
    });
    if is_plain && is_list {
        // `sin(t) = y' + y`
        if has_primes(body)
            && !primed.anywhere.contains(&head.name)
            && (scope[head.name].definitions > 0 || Builtin::named(&scope[head.name].canonical).is_some())
        {
            return Purpose::Equation;
        }
        let [Token { kind: argument @ Kind::Word(name), .. }] = *arguments else { return Purpose::Function };
        // The letter O is a slip for 0, which is reported as that.
        let is_value = scope[name].role == Role::Constant
            || ["π", "pi", "e", "O", "o"].contains(&&scope[name].canonical[..]);
        let is_used = body[head.length..].iter().any(|token| token.kind == argument);
        let ends_primed = || {
            primed.anywhere.iter().any(|&word| scope[word].canonical.ends_with(&scope[head.name].canonical))
        };
        let is_initial =
            !is_variable(name) && (primed.lone.contains(&head.name) || is_value && !is_used && ends_primed());
        return if is_initial { Purpose::Initial } else { Purpose::Function };
    }
    let has_unknown = words_of(arguments).any(|word| primed.anywhere.contains(&word.1));
    let is_product = is_plain && role == Role::Constant && has_primes(body);
    if has_variable(arguments) || has_primes(arguments) || has_unknown || is_product {
        Purpose::Equation
    } else {
        Purpose::Initial
    }
}

fn declare_heads(line: &Line, scope: &mut Scope) {
    for head in heads(line.body()) {
        let indexed = head.index.is_some();
        let role = match (line.purpose, head.arguments) {
            (Purpose::Function, Some(arguments)) => {
                let of_time = matches!(arguments, [Token { kind: Kind::Word(name), .. }] if *name == scope.independent());
                Role::Function { arity: arguments.len().div_ceil(2), of_time, varies: false }
            }
            (Purpose::Initial, Some(_)) => Role::Unknown,
            (Purpose::Define, None) if indexed => Role::Constant,
            _ => continue,
        };
        let slot = scope[head.name].role_mut(indexed);
        // A family may mix unknowns and quantities. Any other clash is reported when the model is built.
        if *slot == Role::Undefined || indexed && role == Role::Unknown {
            *slot = role;
        }
    }
}

fn locals(line: &Line) -> Locals {
    let mut locals = words::indices(&line.tokens);
    if let (Purpose::Function, Some(Head { arguments: Some(arguments), .. })) =
        (line.purpose, Head::leading(line.body()))
    {
        locals.extend(words_of(arguments).map(|word| word.1));
    }
    locals
}

/// Makes an unknown of each undefined, primed name in an equation, unless it is a product such as `mx''`.
fn declare_primed(lines: &[Line], locals: &[Locals], variables: &[Name], text: &str, scope: &mut Scope) {
    let mut found = Vec::new();
    for (line, locals) in lines.iter().zip(locals).filter(|(line, _)| line.purpose == Purpose::Equation) {
        let body = line.body();
        let is_in_sum = heads(body).is_empty();
        for (at, name) in primed_words(body) {
            let indexed = is_indexed(body, at);
            let is_product = |&independent: &Name| {
                let readings = Vocabulary { scope, locals, independent }.readings(body, at, text);
                let ends_well = |reading: &Vec<Token>| match reading[reading.len() - 1].kind {
                    Kind::Defined(last) => at > 0 || scope[last].role(indexed) == Role::Unknown,
                    _ => false,
                };
                readings.iter().any(ends_well)
            };
            if scope[name].role(indexed) == Role::Undefined && !variables.iter().any(is_product) {
                let is_product = has_coefficient(lines, body, at, variables, scope);
                found.push((name, indexed, is_in_sum, is_product));
            } else if at == 0
                && indexed
                && !is_in_sum
                && !scope.has_lists
                && scope[name].family == Role::Constant
            {
                // Some members have values, as the ends of a chain do, and no initial value has named the rest.
                found.push((name, indexed, false, false));
            }
        }
    }
    for (name, indexed, is_in_sum, is_product) in found {
        // No initial value has named the x of `mx'' + kx = 0`, and it is x(0) that the error should ask for.
        let word = scope.spelling(name).to_string();
        let (factor, last) = word.split_at(word.char_indices().last().map_or(0, |last| last.0));
        let is_scaled = is_in_sum
            && last.starts_with(char::is_alphabetic)
            && scope.find(factor).is_some_and(|factor| scope[factor].role == Role::Constant);
        let last = (is_scaled || is_product).then(|| scope.intern(last)).filter(|&last| {
            !variables[..1].contains(&last)
                && matches!(scope[last].role(indexed), Role::Undefined | Role::Unknown)
        });
        *scope[last.unwrap_or(name)].role_mut(indexed) = Role::Unknown;
    }
}

/// Whether a primed word of two letters is a product, though no initial value says so: `xy'`, `yy'`, or the
/// `mx''` of `mx'' + kx = 0` while m has no value.
fn has_coefficient(lines: &[Line], body: &[Token], at: usize, variables: &[Name], scope: &Scope) -> bool {
    let letters = |name: Name| {
        let mut letters = scope.spelling(name).chars();
        let (last, first) = (letters.next_back().filter(|last| last.is_alphabetic())?, letters.next());
        letters.next().is_none().then_some((first, last))
    };
    let Kind::Word(word) = body[at].kind else { return false };
    let Some((Some(factor), last)) = letters(word) else { return false };
    let occurs = |name: Name, is_primed: bool| {
        let is_so =
            |line: &Line, at: usize| matches!(kind_at(&line.tokens, at + 1), Kind::Primes(_)) == is_primed;
        lines.iter().any(|line| words_of(&line.tokens).any(|found| found.1 == name && is_so(line, found.0)))
    };
    let is_variable = |&name: &Name| {
        letters(name) == Some((None, factor)) && !scope[name].is_defined() && !occurs(name, true)
    };
    let is_term = heads(body).is_empty() || matches!(kind_at(body, at + 1), Kind::Primes(2..));
    let has_fellow =
        words_of(body).any(|(_, other)| other != word && letters(other).is_some_and(|found| found.1 == last));
    variables.iter().any(is_variable) || (factor == last || is_term && has_fellow) && !occurs(word, false)
}

/// Whether the model uses an undefined x and no t.
fn prefers_x(lines: &[Line], locals: &[Locals], text: &str, scope: &Scope) -> bool {
    let uses = |independent: Name| {
        let in_line = |(line, locals): (&Line, &Locals)| {
            let vocabulary = Vocabulary { scope, locals, independent };
            words_of(&line.tokens).any(|(at, name)| match vocabulary.meaning(name, false) {
                Some(meaning) => meaning == Kind::Independent,
                None => vocabulary
                    .readings(&line.tokens, at, text)
                    .iter()
                    .flatten()
                    .any(|piece| piece.kind == Kind::Independent),
            })
        };
        !scope[independent].is_defined() && lines.iter().zip(locals).any(in_line)
    };
    uses(Name::X) && !uses(Name::T)
}

fn check_independent(lines: &[Line], scope: &Scope) -> Result<(), Fault> {
    let variable = scope.independent();
    if scope[variable].role == Role::Undefined {
        return Ok(());
    }
    let mut bodies = lines.iter().filter(|line| line.purpose != Purpose::Span).map(Line::body);
    let defining = bodies.find(|body| kind_at(body, 0) == Kind::Word(variable));
    let span = defining.unwrap_or(&lines[0].tokens)[0].span;
    let name = scope.spelling(variable);
    let error = fault(
        span,
        format!(
            "{name} is the independent variable, so it cannot be defined as well. Give its span as in {name} in 0..10, or use another name."
        ),
    );
    Err(match defining {
        Some(body)
            if kind_at(body, 1) == Kind::Equals && body.iter().any(|token| token.kind == Kind::Dots) =>
        {
            error.replace(span.to(body[1].span), format!("{name} in"))
        }
        _ => error,
    })
}

/// Finds the quantities and functions that depend, at any remove, on the independent variable or an unknown.
fn spread_variation(lines: &[Line], scope: &mut Scope) {
    let defined = |tokens: &[Token], at: usize| match tokens[at].kind {
        Kind::Defined(name) => Some((name, is_indexed(tokens, at) && scope[name].family != Role::Undefined)),
        _ => None,
    };
    let mut readers: HashMap<(Name, bool), Vec<&[Token]>> = HashMap::new();
    let mut pending = Vec::new();
    for body in lines
        .iter()
        .filter(|line| matches!(line.purpose, Purpose::Define | Purpose::Function))
        .map(Line::body)
    {
        let mut varies = body.iter().any(|token| token.kind == Kind::Independent);
        for (at, (name, indexed)) in (1..body.len()).filter_map(|at| Some((at, defined(body, at)?))) {
            varies |= match scope[name].role(indexed) {
                Role::Function { of_time, .. } => of_time && kind_at(body, at + 1) != Kind::Open('('),
                role => role == Role::Unknown,
            };
            readers.entry((name, indexed)).or_default().push(body);
        }
        if varies {
            pending.push(body);
        }
    }
    let mut varying = Vec::new();
    while let Some(body) = pending.pop() {
        if let Some(target) = defined(body, 0) {
            varying.push(target);
            pending.extend(readers.remove(&target).unwrap_or_default());
        }
    }
    for (name, indexed) in varying {
        match scope[name].role_mut(indexed) {
            role @ Role::Constant => *role = Role::Quantity,
            Role::Function { varies, .. } => *varies = true,
            _ => {}
        }
    }
}
