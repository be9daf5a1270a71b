//! Text to statements.
//!
//! How `rf` or `y(t - 1)` reads depends on what the model defines, in any order, so names are settled
//! before expressions are parsed: `lexer`, `lines`, `leibniz` and `notation` give each statement's tokens, `declare`
//! finds what each statement defines, `words` resolves every word, and `statement` and `expression` parse.

mod ambiguity;
pub mod ast;
mod boundary;
mod brackets;
pub mod builtin;
pub mod characters;
mod commas;
mod declare;
mod exact;
mod expression;
mod foreign;
mod free;
pub mod highlight;
mod leibniz;
mod lexer;
mod lines;
mod lists;
mod matrix;
pub mod method;
mod notation;
mod operand;
mod parser;
mod pasting;
mod powers_of_ten;
pub mod scope;
pub mod spelling;
mod statement;
mod token;
mod undefined;
mod usage;
mod words;

use crate::diagnostic::Fault;
use crate::limits;
use ast::{Expr, Statement};
use parser::Parser;
use scope::Scope;

/// Reads a model, and the methods in its text.
pub fn parse(text: &str) -> Result<(Vec<Statement>, Vec<method::Block>, Scope), Vec<Fault>> {
    let mut scope = Scope::default();
    let mut tokens = lexer::tokens(text, &mut scope)?;
    let cuts = method::cut(&mut tokens, text);
    method::check_ends(&cuts)?;
    match statements(&tokens, text, &mut scope) {
        Ok(statements) => Ok((statements, method::parse(&cuts, text, &mut scope)?, scope)),
        Err(faults) => Err(foreign::xppaut(text, &scope).map_or(faults, Vec::from)),
    }
}

fn statements(tokens: &[token::Token], text: &str, scope: &mut Scope) -> Result<Vec<Statement>, Vec<Fault>> {
    let mut lines = lines::split(tokens, text, scope)?;
    declare::declare(&mut lines, text, scope)?;

    let (mut statements, mut faults, mut faulty) = (Vec::new(), Vec::new(), Vec::new());
    for line in &lines {
        let tokens = commas::join_decimals(&line.tokens, text, scope);
        match tokens.and_then(|tokens| Parser::new(&tokens, text, scope).statement(line)) {
            Ok(statement) => statements.push(statement),
            Err(fault) => {
                faults.push(fault);
                faulty.push(line);
            }
        }
        if faults.len() == limits::ERRORS {
            break;
        }
    }
    undefined::offer_all_sliders(&mut faults, &faulty, text, scope);
    if faults.is_empty() { Ok(statements) } else { Err(faults) }
}

/// The undefined names outside the `exact` lines of a text that has some, as far as they can be made out.
pub fn undefined_letters(text: &str) -> Vec<String> {
    let mut scope = Scope::default();
    if let Ok(mut tokens) = lexer::tokens(text, &mut scope) {
        method::cut(&mut tokens, text);
        // The faults are for whoever compiles the text to report.
        let _ = statements(&tokens, text, &mut scope);
    }
    scope.letters.iter().map(|&name| scope.spelling(name).into()).collect()
}

/// Reads one expression with the names of a model.
pub fn parse_expression(text: &str, scope: &mut Scope) -> Result<Expr, Fault> {
    let mut tokens = lexer::tokens(text, scope)?;
    tokens.retain(|token| !matches!(token.kind, token::Kind::Newline | token::Kind::Comment));
    declare::check_depth(&tokens)?;
    let tokens = leibniz::rewrite(&tokens, text, scope)?;
    let tokens = words::resolve(&tokens, &words::indices(&tokens), text, scope, &mut Vec::new());
    let tokens = commas::join_decimals(&tokens, text, scope)?;
    let mut parser = Parser::new(&tokens, text, scope);
    let expression = parser.expression()?;
    parser.finish().map(|()| expression)
}
