//! `method … end` blocks. They are cut out before the model's statements are read, since their names are their own.

mod formulas;
mod tableau;

use super::ast::{Expr, Form};
use super::scope::{Name, Role, Scope};
use super::token::{Keyword, Kind, Token, kind_at};
use crate::diagnostic::{Fault, Span, fault};
use crate::limits;

pub use formulas::Formula;
pub use tableau::Tableau;

const LONGEST_NAME: usize = 32;

/// A block before it is parsed.
pub struct Cut {
    /// The word `method`, the name, and the word `end` if there is one.
    pub keyword: Token,
    name: Span,
    pub end: Option<Token>,
    /// What lies between, without comments.
    pub body: Vec<Token>,
}

#[derive(Debug)]
pub struct Block {
    pub name: String,
    /// `method` and the name.
    pub header: Span,
    /// From there to `end`.
    pub span: Span,
    pub own: Own,
    pub recipe: Recipe,
}

#[derive(Debug)]
pub enum Recipe {
    Formulas(Vec<Formula>),
    Tableau(Tableau),
}

/// The names that belong to every method.
#[derive(Clone, Copy, Debug)]
pub struct Own {
    /// These are locals.
    pub t: Name,
    pub y: Name,
    pub h: Name,
    pub f: Name,
    pub n: Name,
    /// `t[…]`, `y[…]`, `f[…]` and `f(…)`, which the model cannot name.
    pub times: Name,
    pub values: Name,
    pub slopes: Name,
    pub function: Name,
}

impl Own {
    fn new(scope: &mut Scope) -> Own {
        let [t, y, h, f, n] = ["t", "y", "h", "f", "n"].map(|name| scope.intern(name));
        let [times, values, slopes, function] = [t, y, f, f].map(|name| scope.namesake(name));
        [times, values, slopes].iter().for_each(|&name| scope[name].family = Role::Constant);
        scope[function].role = Role::Function { arity: 2, of_time: false, varies: true };
        Own { t, y, h, f, n, times, values, slopes, function }
    }

    fn locals(&self) -> [Name; 5] {
        [self.t, self.y, self.h, self.f, self.n]
    }
}

impl Block {
    /// Whether an expression has none of the method's names, but for some that are known to be constants.
    pub fn is_constant<T>(&self, expr: &Expr, constants: &[(Name, T)]) -> bool {
        let Own { times, values, slopes, function, .. } = self.own;
        !expr.any(&mut |inner| match &*inner.form {
            Form::Local(name) => constants.iter().all(|constant| constant.0 != *name),
            Form::Reference(reference) => [times, values, slopes].contains(&reference.name),
            Form::Call { function: name, .. } => *name == function,
            _ => false,
        })
    }
}

fn ends_line(token: &Token) -> bool {
    matches!(token.kind, Kind::Newline | Kind::Semicolon | Kind::Comment)
}

fn is_operator(kind: Kind) -> bool {
    matches!(kind, Kind::Plus | Kind::Minus | Kind::Times | Kind::Slash | Kind::Caret | Kind::Equals)
}

fn span_of(tokens: &[Token]) -> Span {
    tokens.first().zip(tokens.last()).map_or(Span::default(), |(first, last)| first.span.to(last.span))
}

/// Takes the blocks out of a model's tokens. `method` heads one only in a line that could be nothing else, so it can
/// still be a name.
pub fn cut(tokens: &mut Vec<Token>, text: &str) -> Vec<Cut> {
    let says = |token: &Token, word: &str| token.span.of(text).eq_ignore_ascii_case(word);
    if !tokens.iter().any(|token| says(token, "method")) {
        return Vec::new();
    }
    let (mut kept, mut cuts, mut is_open) = (Vec::new(), Vec::<Cut>::new(), false);
    let (mut depth, mut goes_on) = (0_usize, false);
    for line in tokens.split_inclusive(ends_line) {
        let (words, ending) = line.split_at(line.len() - usize::from(line.last().is_some_and(ends_line)));
        let is_statement =
            |token: &Token| matches!(token.kind, Kind::Equals | Kind::Dots | Kind::Relation(_));
        match (words, cuts.last_mut().filter(|_| is_open)) {
            ([keyword, name @ ..], _)
                if says(keyword, "method") && depth == 0 && !goes_on && !name.iter().any(is_statement) =>
            {
                let name = &name
                    [..name.len() - usize::from(name.last().is_some_and(|last| last.kind == Kind::Colon))];
                cuts.push(Cut { keyword: *keyword, name: span_of(name), end: None, body: Vec::new() });
                is_open = true;
            }
            ([end, rest @ ..], Some(cut))
                if says(end, "end") && rest.iter().all(|word| says(word, "method")) =>
            {
                (cut.end, is_open) = (Some(*end), false);
            }
            (_, Some(cut)) => cut.body.extend(line.iter().filter(|token| token.kind != Kind::Comment)),
            (_, None) => {
                kept.extend(words);
                for token in words {
                    depth = match token.kind {
                        Kind::Open(_) => depth + 1,
                        Kind::Close(_) => depth.saturating_sub(1),
                        _ => depth,
                    };
                    let is_joining = matches!(token.kind, Kind::Keyword(word) if word != Keyword::End);
                    goes_on = is_operator(token.kind)
                        || is_joining
                        || matches!(token.kind, Kind::Assign | Kind::Dots | Kind::Relation(_));
                }
                kept.extend(ending);
                continue;
            }
        }
        kept.extend(ending.iter().filter(|token| token.kind == Kind::Newline));
    }
    *tokens = kept;
    cuts
}

/// Refuses a block that has no end, before the model is blamed for the statements that it swallowed.
pub fn check_ends(cuts: &[Cut]) -> Result<(), Fault> {
    match cuts.iter().find(|cut| cut.end.is_none()) {
        Some(cut) => Err(fault(
            cut.header(),
            "This method has no end. Close it with the word end, on a line of its own.",
        )),
        None => Ok(()),
    }
}

/// Parses the blocks, once the model's names are known.
pub fn parse(cuts: &[Cut], text: &str, scope: &mut Scope) -> Result<Vec<Block>, Fault> {
    if let Some(extra) = cuts.get(limits::METHODS) {
        return Err(limits::too_many_methods(extra.header()));
    }
    let mut blocks: Vec<Block> = Vec::new();
    for cut in cuts {
        let (name, header) = (cut.name(text)?, cut.header());
        if blocks.iter().any(|block| block.name.eq_ignore_ascii_case(&name)) {
            return Err(fault(header, format!("The method {name} is defined twice.")));
        }
        super::declare::check_depth(&cut.body)?;
        let own = blocks.first().map_or_else(|| Own::new(scope), |block| block.own);
        let lines: Vec<&[Token]> = cut
            .body
            .split(ends_line)
            .filter(|line| !line.is_empty() && !is_rule(span_of(line).of(text)))
            .collect();
        let has = |test: &dyn Fn(Kind) -> bool| lines.iter().copied().flatten().any(|token| test(token.kind));
        let recipe = match has(&tableau::is_bar) && !has(&|kind| kind == Kind::Equals) {
            true => Recipe::Tableau(tableau::parse(&lines, header, &own, text, scope)?),
            false => Recipe::Formulas(formulas::parse(&lines, &own, text, scope)?),
        };
        let span = header.to(cut.end.map_or(header, |end| end.span));
        blocks.push(Block { name, header, span, own, recipe });
    }
    Ok(blocks)
}

/// Whether a line is a rule of dashes.
fn is_rule(line: &str) -> bool {
    let is_dash = |sign: char| "-=_─━–—−".contains(sign);
    line.chars().filter(|&sign| is_dash(sign)).count() > 1
        && line.chars().all(|sign| is_dash(sign) || sign.is_whitespace() || "+|│┼╋".contains(sign))
}

impl Cut {
    fn header(&self) -> Span {
        self.keyword.span.cover(if self.name == Span::default() { self.keyword.span } else { self.name })
    }

    fn name(&self, text: &str) -> Result<String, Fault> {
        let name = self.name.of(text);
        let is_plain = name.chars().all(|sign| sign.is_alphanumeric() || "-_".contains(sign));
        let message = match name {
            "" => "A method needs a name, as in method mine.",
            _ if name.eq_ignore_ascii_case(ode::Method::AUTO.name()) => {
                "The name auto is kept for the solver's own choice of method. Choose another."
            }
            _ if !is_plain || name.chars().count() > LONGEST_NAME => {
                "A method's name is one word of up to 32 letters, digits and hyphens, as in my-heun."
            }
            _ => return Ok(name.into()),
        };
        Err(fault(self.header(), message))
    }
}

/// Gives each word its meaning, among the method's `locals` and the model's constants.
fn resolve(
    tokens: &[Token],
    locals: &super::words::Locals,
    own: &Own,
    text: &str,
    scope: &mut Scope,
) -> Result<Vec<Token>, Fault> {
    let mut tokens = super::words::resolve(tokens, locals, text, scope, &mut Vec::new());
    for at in 0..tokens.len() {
        let (Token { kind, span, .. }, next) = (tokens[at], kind_at(&tokens, at + 1));
        tokens[at].kind = match kind {
            Kind::Local(name) | Kind::Defined(name) if locals.contains(&name) => match next {
                Kind::Open('[') if name == own.t => Kind::Defined(own.times),
                Kind::Open('[') if name == own.y => Kind::Defined(own.values),
                Kind::Open('[') if name == own.f => Kind::Defined(own.slopes),
                Kind::Open('(') if name == own.f => Kind::Defined(own.function),
                _ => Kind::Local(name),
            },
            Kind::Defined(name) if ![scope[name].role, scope[name].family].contains(&Role::Unknown) => {
                scope[name].is_read = true;
                kind
            }
            // No slider is offered, since a stage that was forgotten would then pass for a number.
            Kind::Word(_) | Kind::Defined(_) | Kind::Independent => {
                let shown = span.quote(text);
                let message = format!(
                    "{shown} is not defined in this method. Its names are t, y, h, f and n, its stages, and the model's parameters."
                );
                return Err(fault(span, message));
            }
            _ => kind,
        };
    }
    Ok(tokens)
}
