//! Tells the brackets of a matrix or a vector from those that group, and parts its rows and entries.
//!
//! However one was typed, it leaves here as `⟦a, b; c, d⟧`.

use std::collections::HashSet;

use super::builtin::Builtin;
use super::characters::is_line_break;
use super::commas::is_between_digits;
use super::declare::heads;
use super::lines::Line;
use super::scope::{Name, Role, Scope};
use super::token::{Head, Keyword, Kind, Token, closing, kind_at};

/// The brackets of a list, which no typed character gives.
pub const OPEN: Kind = Kind::Open('⟦');
pub const CLOSE: Kind = Kind::Close('⟧');

/// Marks every list, and notes in the scope whether there is one.
pub fn mark(lines: &mut Vec<Line>, text: &str, scope: &mut Scope) {
    let (mut functions, mut values) = (HashSet::new(), HashSet::new());
    for head in lines.iter().flat_map(|line| heads(line.body())) {
        let takes_several = head.arguments.is_some_and(|list| list.iter().any(|a| a.kind == Kind::Comma));
        if takes_several { &mut functions } else { &mut values }.insert(head.name);
    }
    let mut marker = Marker { text, scope, functions, values, has_lists: false };
    let holds_list = |line: &Line| marker.marked(&line.tokens).iter().any(|token| token.kind == OPEN);
    if !lines.iter().any(holds_list) {
        return;
    }
    marker.has_lists = true;
    for line in lines.iter_mut() {
        line.tokens = marker.marked(&line.tokens);
    }
    *lines = std::mem::take(lines).into_iter().flat_map(part_initial_values).collect();
    scope.has_lists = true;
}

/// Lets `x[1]` name an entry of a vector, and reads `^T`. The lines' words are resolved.
pub fn admit_entries(lines: &mut [Line], text: &str, scope: &mut Scope) {
    for line in lines {
        let tokens = &mut line.tokens;
        for at in 0..tokens.len() {
            let open = at + 1 + usize::from(matches!(kind_at(tokens, at + 1), Kind::Primes(_)));
            if let (Kind::Defined(name), Kind::Open('[')) = (tokens[at].kind, kind_at(tokens, open))
                && !tokens[open].spaced
                && is_index(&tokens[open + 1..closing(tokens, open)])
                && scope[name].family == Role::Undefined
                && !(scope.discrete && scope[name].role == Role::Unknown)
                && !matches!(scope[name].role, Role::Function { .. })
            {
                scope[name].family = scope[name].role;
            }
        }
        let is_t = |token: &Token| matches!(token.kind, Kind::Word(_)) && token.span.of(text) == "T";
        let (mut rest, mut read) = (&tokens[..], Vec::new());
        while let Some(&first) = rest.first() {
            let length = match rest {
                [Token { kind: Kind::Caret, .. }, t, ..] if is_t(t) => 2,
                [Token { kind: Kind::Caret, .. }, open, t, Token { kind: Kind::Close(_), .. }, ..]
                    if matches!(open.kind, Kind::Open(_)) && is_t(t) =>
                {
                    4
                }
                _ => usize::from(first.span.of(text) == "ᵀ"),
            };
            read.push(match length {
                0 => first,
                _ => Token { kind: Kind::Transposed, span: first.span.to(rest[length - 1].span), ..first },
            });
            rest = &rest[length.max(1)..];
        }
        *tokens = read;
    }
}

/// `2`, `n` or `k + 1`, as against the `1 - y` of a product.
fn is_index(inside: &[Token]) -> bool {
    let is_plain =
        |token: &Token| matches!(token.kind, Kind::Number(_) | Kind::Local(_) | Kind::Plus | Kind::Minus);
    inside.len() == 1 && inside[0].kind != Kind::Independent || inside.iter().all(is_plain)
}

struct Marker<'a> {
    text: &'a str,
    scope: &'a Scope,
    /// The model's functions of several arguments, and its other names.
    functions: HashSet<Name>,
    values: HashSet<Name>,
    /// Whether some other bracket is surely a list, so that doubtful ones are too.
    has_lists: bool,
}

type Row<'a> = Vec<&'a [Token]>;

impl Marker<'_> {
    fn marked(&self, tokens: &[Token]) -> Vec<Token> {
        let (mut marked, mut at) = (Vec::with_capacity(tokens.len()), 0);
        while let Some(&token) = tokens.get(at) {
            let close = unit_end(tokens, at) - 1;
            if close == at {
                marked.push(token);
                at += 1;
                continue;
            }
            let (before, inside, after) = (&tokens[..at], &tokens[at + 1..close], &tokens[close + 1..]);
            at = close + 1;
            if !self.is_list(before, token, inside, after) {
                marked.extend([&[token], &self.marked(inside)[..], &[tokens[close]]].concat());
                continue;
            }
            let rows = self.rows(token, inside);
            let shared = shared_suffix(before, &rows, after);
            at += shared.len();
            marked.push(Token { kind: OPEN, ..token });
            for (down, row) in rows.iter().enumerate() {
                for (across, entry) in row.iter().enumerate() {
                    if (down, across) != (0, 0) {
                        let kind = if across == 0 { Kind::Semicolon } else { Kind::Comma };
                        let span = marked[marked.len() - 1].span.after();
                        marked.push(Token { kind, span, spaced: false });
                    }
                    marked.extend(self.marked(entry));
                    let span = marked[marked.len() - 1].span.after();
                    let is_primes = |token: &Token| matches!(token.kind, Kind::Primes(_));
                    marked
                        .extend(shared.iter().map(|&t| if is_primes(&t) { Token { span, ..t } } else { t }));
                }
            }
            let span = tokens[close].span.cover(tokens[at - 1].span);
            marked.push(Token { kind: CLOSE, span, spaced: false });
        }
        marked
    }

    fn is_function(&self, token: Token) -> bool {
        let Kind::Word(name) = token.kind else { return false };
        self.functions.contains(&name)
            || !self.values.contains(&name) && Builtin::named(&self.scope[name].canonical).is_some()
    }

    fn is_latex(&self, open: Token) -> bool {
        open.span.of(self.text).starts_with("\\begin")
    }

    fn is_list(&self, before: &[Token], open: Token, inside: &[Token], after: &[Token]) -> bool {
        let last = before.last().map_or(Kind::End, |token| token.kind);
        let is_square = open.kind == Kind::Open('[');
        let has_rows = units(inside).any(|at| inside[at].kind == Kind::Semicolon);
        let takes_arguments = before.last().is_some_and(|&token| self.is_function(token))
            || matches!(last, Kind::Keyword(Keyword::In) | Kind::Caret)
            || !is_square && !has_rows && matches!(last, Kind::Word(_) | Kind::Primes(_) | Kind::Close(_));
        if takes_arguments || inside.is_empty() {
            return false;
        }
        let commas: Vec<Token> =
            units(inside).map(|at| inside[at]).filter(|t| t.kind == Kind::Comma).collect();
        let is_numbers =
            inside.iter().all(|token| matches!(token.kind, Kind::Number(_) | Kind::Comma | Kind::Minus));
        if has_rows
            || commas.iter().any(|comma| self.is_latex(open) || !is_between_digits(comma.span, self.text))
        {
            return true;
        }
        // These commas could be decimal points, as in `2[0,5 - y]`.
        let is_start = after.is_empty()
            && matches!(before, [.., time, close, equals] if matches!(time.kind, Kind::Number(_))
                && close.kind == Kind::Close(')') && equals.kind == Kind::Equals);
        if !commas.is_empty() {
            let is_bare = is_numbers && !inside.windows(2).any(|pair| is_difference(pair[0], pair[1]));
            return if is_square {
                self.has_lists || is_start || is_bare
            } else {
                self.has_lists && is_start
            };
        }
        // `[a b]` is a product, and `[1 -2]` a difference, but `[1 2]` can be nothing else.
        let cuts: Vec<usize> = self.gaps(inside).collect();
        let is_number = |at: usize| matches!(inside[at].kind, Kind::Number(_));
        let is_stacked = cuts.iter().any(|&at| self.breaks_line(inside, at)) && cuts.len() > 2;
        let holds_rows = || {
            let is_row = |row: &&[Token]| self.is_list(&[], row[0], &row[1..row.len() - 1], inside);
            let rows = cut(inside, &cuts);
            rows.len() > 1
                && rows.iter().all(|row| is_bracket(row, '['))
                && (self.has_lists || rows.iter().any(is_row))
        };
        is_square
            && (cuts.iter().any(|&at| is_number(at - 1) && is_number(at))
                || self.has_lists && (is_stacked || (is_numbers || is_start) && !cuts.is_empty())
                || holds_rows())
    }

    fn rows<'t>(&self, open: Token, inside: &'t [Token]) -> Vec<Row<'t>> {
        let is_latex = self.is_latex(open);
        let mut rows = Vec::new();
        for row in split(inside, Kind::Semicolon) {
            let breaks: Vec<usize> =
                self.gaps(row).filter(|&at| !is_latex && self.breaks_line(row, at)).collect();
            rows.extend(cut(row, &breaks));
        }
        // `[[0, 1], [-2, -3]]`
        let items: Vec<&[Token]> = self.entries(&rows, is_latex).concat();
        let is_row = |item: &&[Token]| {
            let commas = || units(&item[1..]).any(|at| item[at + 1].kind == Kind::Comma);
            (is_bracket(item, '[') && !is_latex
                || is_bracket(item, '(') && commas()
                || is_bracket(item, '{') && commas())
                && units(&item[1..]).all(|at| item[at + 1].kind != Kind::Semicolon)
        };
        if items.iter().all(is_row) {
            rows = items.iter().map(|item| &item[1..item.len() - 1]).collect();
        }
        self.entries(&rows, is_latex)
    }

    /// Parts rows at their commas or, if none has any, at their spaces.
    fn entries<'t>(&self, rows: &[&'t [Token]], is_latex: bool) -> Vec<Row<'t>> {
        let by_commas: Vec<Row> = rows.iter().map(|row| split(row, Kind::Comma)).collect();
        if is_latex || rows.iter().any(|row| units(row).any(|at| row[at].kind == Kind::Comma)) {
            return by_commas;
        }
        let by_spaces: Vec<Row> =
            rows.iter().map(|row| cut(row, &self.gaps(row).collect::<Vec<_>>())).collect();
        // `[0; 3 cos t]` can only be a column, but `[0 -1; 3]` has lost an entry.
        let is_factor =
            |entry: &&[Token]| matches!(entry[0].kind, Kind::Word(_) | Kind::Open(_) | Kind::Root);
        let is_column = by_spaces.iter().any(|row| row.len() == 1)
            && by_spaces.iter().all(|row| row[1..].iter().all(is_factor));
        if is_column { by_commas } else { by_spaces }
    }

    /// The places at which a space could part two entries: `a b` and `a -b`, but not `a - b` or `sin t`.
    fn gaps<'t>(&'t self, row: &'t [Token]) -> impl Iterator<Item = usize> + 't {
        let mut in_bars = false;
        units(row).filter(move |&at| {
            let was_in_bars = in_bars;
            in_bars ^= row[at].kind == Kind::Bar;
            if at == 0 || was_in_bars || !row[at].spaced {
                return false;
            }
            let ends = match row[at - 1].kind {
                Kind::Word(_) => !self.is_function(row[at - 1]),
                // `sin^2 t`
                Kind::Number(_) => {
                    !(at > 2 && row[at - 2].kind == Kind::Caret && self.is_function(row[at - 3]))
                }
                kind => matches!(kind, Kind::Close(_) | Kind::Primes(_) | Kind::Bar),
            };
            ends && match row[at].kind {
                Kind::Plus | Kind::Minus => row.get(at + 1).is_some_and(|next| !next.spaced),
                kind => {
                    matches!(kind, Kind::Number(_) | Kind::Word(_) | Kind::Open(_) | Kind::Root | Kind::Bar)
                }
            }
        })
    }

    fn breaks_line(&self, tokens: &[Token], at: usize) -> bool {
        tokens[at - 1].span.after().to(tokens[at].span.before()).of(self.text).contains(is_line_break)
    }
}

fn is_difference(first: Token, second: Token) -> bool {
    matches!(first.kind, Kind::Number(_)) && second.kind == Kind::Minus
}

/// The position after a token or, if it opens a bracket, after its partner.
fn unit_end(tokens: &[Token], at: usize) -> usize {
    let close = if matches!(tokens[at].kind, Kind::Open(_)) { closing(tokens, at) } else { at };
    if close < tokens.len() { close + 1 } else { at + 1 }
}

/// The positions of the outermost tokens and opening brackets.
fn units(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let within = |at: usize| (at < tokens.len()).then_some(at);
    std::iter::successors(within(0), move |&at| within(unit_end(tokens, at)))
}

fn is_bracket(tokens: &[Token], bracket: char) -> bool {
    kind_at(tokens, 0) == Kind::Open(bracket) && tokens.len() > 1 && unit_end(tokens, 0) == tokens.len()
}

fn cut<'t>(tokens: &'t [Token], cuts: &[usize]) -> Row<'t> {
    let ends = cuts.iter().copied().chain([tokens.len()]);
    [0].iter().chain(cuts).zip(ends).map(|(&from, to)| &tokens[from..to]).collect()
}

/// The parts between separators, of which the last may trail.
fn split(tokens: &[Token], separator: Kind) -> Row<'_> {
    let cuts: Vec<usize> = units(tokens).filter(|&at| tokens[at].kind == separator).collect();
    let mut parts = cut(tokens, &cuts);
    parts[1..].iter_mut().for_each(|part| *part = &part[1..]);
    if parts.len() > 1 {
        parts.pop_if(|part| part.is_empty());
    }
    parts
}

/// The primes of `[x; y]'` and the time of `[x; y](0)`, which belong to each name. On the right of an equation
/// a row's prime could be a transposition, and is left to be refused.
fn shared_suffix<'t>(before: &[Token], rows: &[Row], after: &'t [Token]) -> &'t [Token] {
    let is_name = |entry: &&[Token]| Head::whole(entry).is_some_and(|head| head.arguments.is_none());
    let is_left = || before.iter().all(|token| token.kind != Kind::Equals);
    if !(rows.iter().flatten().all(is_name) && (rows.len() > 1 || is_left())) {
        return &[];
    }
    let primes = usize::from(matches!(kind_at(after, 0), Kind::Primes(_)));
    let has_time = before.is_empty()
        && kind_at(after, primes) == Kind::Open('(')
        && after.get(primes + 3).is_some_and(|token| token.kind == Kind::Equals);
    &after[..if has_time { primes + 3 } else { primes }]
}

/// Makes `x(0) = 1` and `y(0) = 2` of `[x(0); y(0)] = [1; 2]`.
fn part_initial_values(line: Line) -> Vec<Line> {
    fn entries(list: &[Token]) -> Option<Row<'_>> {
        let inside = is_bracket(list, '⟦').then(|| &list[1..list.len() - 1])?;
        Some(split(inside, Kind::Semicolon).into_iter().flat_map(|row| split(row, Kind::Comma)).collect())
    }
    let is_start = |entry: &&[Token]| {
        Head::whole(entry)
            .and_then(|head| head.arguments)
            .is_some_and(|time| time.iter().any(|token| matches!(token.kind, Kind::Number(_))))
    };
    if let [left, right] = split(&line.tokens, Kind::Equals)[..]
        && let (Some(targets), Some(values)) = (entries(left), entries(right))
        && targets.len() == values.len()
        && targets.iter().all(is_start)
    {
        let sign = [line.tokens[left.len()]];
        return targets
            .iter()
            .zip(values)
            .map(|(target, value)| Line::new([target, &sign[..], value].concat()))
            .collect();
    }
    vec![line]
}
