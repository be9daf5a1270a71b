//! Sums and products of matrices whose entries are expressions.

use crate::diagnostic::Span;
use crate::syntax::ast::{Expr, Form, Part};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub rows: usize,
    pub columns: usize,
}

impl Size {
    pub const SINGLE: Size = Size { rows: 1, columns: 1 };

    pub fn count(self) -> usize {
        self.rows * self.columns
    }

    pub fn is_single(self) -> bool {
        self == Size::SINGLE
    }

    pub fn is_matrix(self) -> bool {
        self.rows > 1 && self.columns > 1
    }

    pub fn transposed(self) -> Size {
        Size { rows: self.columns, columns: self.rows }
    }

    /// A vector as a column.
    pub fn upright(self) -> Size {
        if self.rows == 1 { self.transposed() } else { self }
    }

    /// Whether the two can be added. People write a column along the line to save room, so a row will do for one.
    pub fn fits(self, other: Size) -> bool {
        self.upright() == other.upright()
    }

    /// The size of a product, if there is one.
    pub fn times(self, right: Size) -> Option<Size> {
        let right = if self.is_matrix() { right.upright() } else { right };
        match (self.is_single(), right.is_single()) {
            (true, _) => Some(right),
            (_, true) => Some(self),
            _ => (self.columns == right.rows).then_some(Size { rows: self.rows, columns: right.columns }),
        }
    }

    pub fn in_words(self) -> String {
        match (self.rows, self.columns) {
            (1, 1) => "a single number".into(),
            (rows, 1) => format!("a vector of size {rows}"),
            (1, columns) => format!("a row of size {columns}"),
            (rows, columns) => format!("a matrix of size {rows} × {columns}"),
        }
    }
}

#[derive(Clone)]
pub struct Matrix {
    pub size: Size,
    /// Row by row.
    pub entries: Vec<Expr>,
    pub span: Span,
    /// Whether each entry stands in the text by itself.
    pub is_as_typed: bool,
}

pub fn number(value: f64, span: Span) -> Expr {
    Expr::new(Form::Number(value), span)
}

fn is_number(expr: &Expr, value: f64) -> bool {
    expr.signed_number() == Some(value)
}

/// A sum without its zeros.
pub fn sum(terms: impl Iterator<Item = Part>, span: Span) -> Expr {
    let mut terms: Vec<Part> = terms.filter(|term| !is_number(&term.expr, 0.0)).collect();
    if terms.first().is_none_or(|first| first.inverted) {
        terms.insert(0, Part { inverted: false, expr: number(0.0, span) });
    }
    if terms.len() == 1 { terms.remove(0).expr } else { Expr::new(Form::Sum(terms), span) }
}

/// A product or a quotient, without a factor of 1.
fn product(left: &Expr, inverted: bool, right: &Expr, span: Span) -> Expr {
    if is_number(right, 1.0) || !inverted && is_number(left, 0.0) {
        return left.clone();
    } else if !inverted && (is_number(left, 1.0) || is_number(right, 0.0)) {
        return right.clone();
    }
    let factors = [(false, left), (inverted, right)];
    Expr::new(
        Form::Product(factors.map(|(inverted, expr)| Part { inverted, expr: expr.clone() }).into()),
        span,
    )
}

impl Matrix {
    pub fn new(size: Size, span: Span, entry: &mut dyn FnMut(usize, usize) -> Expr) -> Matrix {
        let entries = (0..size.count()).map(|at| entry(at / size.columns, at % size.columns)).collect();
        Matrix { size, entries, span, is_as_typed: false }
    }

    pub fn single(expr: Expr) -> Matrix {
        Matrix { size: Size::SINGLE, span: expr.span, entries: vec![expr], is_as_typed: true }
    }

    pub fn zero(size: Size, span: Span) -> Matrix {
        Matrix::new(size, span, &mut |_, _| number(0.0, span))
    }

    /// Whether it is the 0 that books write for a zero of any size.
    pub fn is_zero(&self) -> bool {
        self.size.is_single() && is_number(&self.entries[0], 0.0)
    }

    fn at(&self, row: usize, column: usize) -> &Expr {
        &self.entries[row * self.size.columns + column]
    }

    pub fn transposed(&self, span: Span) -> Matrix {
        let turned =
            Matrix::new(self.size.transposed(), span, &mut |row, column| self.at(column, row).clone());
        Matrix { is_as_typed: self.is_as_typed, ..turned }
    }

    /// The product or, with a single number, the quotient. `size` is what [`Size::times`] gave.
    pub fn times(&self, inverted: bool, right: &Matrix, size: Size) -> Matrix {
        let span = self.span.cover(right.span);
        Matrix::new(size, span, &mut |row, column| {
            let at = row * size.columns + column;
            match (&self.entries[..], &right.entries[..]) {
                ([factor], entries) => product(factor, inverted, &entries[at], span),
                (entries, [factor]) => product(&entries[at], inverted, factor, span),
                (_, entries) => {
                    let term = |k| product(self.at(row, k), false, &entries[k * size.columns + column], span);
                    sum((0..self.size.columns).map(|k| Part { inverted: false, expr: term(k) }), span)
                }
            }
        })
    }

    /// The adjugate over the determinant, for a square matrix.
    pub fn inverse(&self, span: Span) -> Matrix {
        let all: Vec<usize> = (0..self.size.rows).collect();
        let without = |index: usize| [&all[..index], &all[index + 1..]].concat();
        let determinant = Expr { span, ..self.minor(&all, &all) };
        Matrix::new(self.size, span, &mut |row, column| {
            let minor = self.minor(&without(column), &without(row));
            let cofactor = sum([Part { inverted: (row + column) % 2 == 1, expr: minor }].into_iter(), span);
            product(&Expr { span, ..cofactor }, true, &determinant, span)
        })
    }

    fn minor(&self, rows: &[usize], columns: &[usize]) -> Expr {
        let Some((&row, below)) = rows.split_first() else { return number(1.0, self.span) };
        let term = |(at, &column): (usize, &usize)| {
            let rest = self.minor(below, &[&columns[..at], &columns[at + 1..]].concat());
            Part { inverted: at % 2 == 1, expr: product(self.at(row, column), false, &rest, self.span) }
        };
        sum(columns.iter().enumerate().map(term), self.span)
    }
}
