//! Parses what `lists` has marked.
//!
//! ```text
//! matrix = "⟦" row {";" row} "⟧" ["'"]
//! row    = expression {"," expression}
//! ```

use super::ast::{Expr, Form};
use super::parser::{Parsed, Parser};
use super::token::Kind;
use crate::diagnostic::{Cause, fault};

impl Parser<'_> {
    #[inline(never)]
    pub fn matrix(&mut self) -> Parsed<Expr> {
        let (start, before) = (self.here(), &self.tokens[..self.at]);
        let rows = self.inside(Self::rows)?;
        let span = self.since(start);
        if let Some(odd) = rows.iter().find(|row| row.len() != rows[0].len()) {
            let message = format!(
                "The rows of a matrix must be of one size, but the first has {} and this one has {}.",
                entries(rows[0].len()),
                odd.len()
            );
            return Err(fault(odd[0].span.to(odd[odd.len() - 1].span), message));
        }
        let matrix = Expr::new(Form::Matrix(rows), span);
        let is_typed_prime = matches!(self.peek(), Kind::Primes(_)) && self.here().start >= span.end;
        if !is_typed_prime || before.iter().all(|token| token.kind != Kind::Equals) {
            return Ok(matrix);
        }
        let prime = self.here();
        if self.is_constant(&matrix) && self.eat(Kind::Primes(1)) {
            return Ok(Expr::new(Form::Transpose(matrix), span.to(prime)));
        }
        let message = format!(
            "{} is ambiguous: the prime could mean a transpose or a derivative. Write ^T for a transpose, or give each entry its prime.",
            span.to(prime).quote(self.text)
        );
        Err(fault(span.to(prime), message).because(Cause::Ambiguous).replace(prime, "^T"))
    }

    fn rows(&mut self) -> Parsed<Vec<Vec<Expr>>> {
        let mut rows = Vec::new();
        while rows.is_empty() || self.eat(Kind::Semicolon) {
            let mut row = vec![self.expression()?];
            while self.eat(Kind::Comma) {
                row.push(self.expression()?);
            }
            rows.push(row);
        }
        Ok(rows)
    }

    /// An operand with the `^T` that may follow it.
    pub fn transposed(&mut self, operand: Expr) -> Expr {
        if !self.eat(Kind::Transposed) {
            return operand;
        }
        let span = self.since(operand.span);
        Expr::new(Form::Transpose(operand), span)
    }
}

fn entries(count: usize) -> String {
    format!("{count} {}", if count == 1 { "entry" } else { "entries" })
}
