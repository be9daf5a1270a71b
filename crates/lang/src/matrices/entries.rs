//! The entries of an expression, and the errors for sizes that do not fit.

use super::Writer;
use super::algebra::{Matrix, Size, number, sum};
use crate::diagnostic::{Cause, Fault, Span, fault};
use crate::graph::Op;
use crate::syntax::ast::{Expr, Form, Part, Reference};
use crate::syntax::builtin::Builtin;
use crate::syntax::scope::Role;

/// The cofactors of a larger matrix are too many to write out.
const LARGEST_INVERSE: usize = 4;
const HIGHEST_POWER: f64 = 8.0;

type Entries = Result<Matrix, Fault>;

impl Writer<'_> {
    pub(super) fn entries(&mut self, expr: &Expr) -> Entries {
        let is_sized = |inner: &Expr| match &*inner.form {
            Form::Reference(Reference { name, .. }) | Form::Call { function: name, .. } => {
                !self.size(*name).is_single()
            }
            form => matches!(form, Form::Matrix(_) | Form::Transpose(_)),
        };
        if !expr.any(&mut |inner| is_sized(inner)) {
            return Ok(Matrix::single(expr.clone()));
        }
        let matrix = match &*expr.form {
            Form::Matrix(rows) => self.literal(rows, expr.span),
            Form::Reference(reference) => self.named(reference),
            Form::Sum(terms) => self.sum(terms, expr.span),
            Form::Product(factors) => self.product(factors),
            Form::Power(base, exponent) => self.power(base, exponent, expr.span),
            Form::Transpose(inner) => self.entries(inner).map(|inner| inner.transposed(expr.span)),
            _ => self.entry_by_entry(expr),
        }?;
        Ok(Matrix { span: expr.span, ..matrix })
    }

    /// An expression in a place where only one number can stand.
    pub(super) fn single(&mut self, expr: &Expr) -> Result<Expr, Fault> {
        let mut matrix = self.entries(expr)?;
        if !matrix.size.is_single() {
            let message = format!("A single number is needed here, but {}.", self.describe(&matrix));
            return Err(fault(expr.span, message));
        }
        Ok(Expr { span: expr.span, ..matrix.entries.remove(0) })
    }

    fn singles(&mut self, list: &[Expr]) -> Result<Vec<Expr>, Fault> {
        list.iter().map(|expr| self.single(expr)).collect()
    }

    #[inline(never)]
    fn literal(&mut self, rows: &[Vec<Expr>], span: Span) -> Entries {
        let entries = rows.iter().flatten().map(|entry| self.single(entry)).collect::<Result<_, _>>()?;
        Ok(Matrix {
            size: Size { rows: rows.len(), columns: rows[0].len() },
            entries,
            span,
            is_as_typed: true,
        })
    }

    #[inline(never)]
    fn named(&mut self, reference: &Reference) -> Entries {
        let (size, span) = (self.size_of(reference)?, reference.span);
        if reference.primes > 0 && !size.is_single() && self.scope[reference.name].role == Role::Constant {
            let (shown, name) = (span.quote(self.text), self.scope.spelling(reference.name));
            let message = format!(
                "{shown} is ambiguous: it could mean the transpose {name}^T, or a derivative, which is 0."
            );
            return Err(fault(span, message).because(Cause::Ambiguous).replace(span, format!("{name}^T")));
        }
        let mut entries = Vec::new();
        for at in 0..size.count() {
            entries.push(match self.numbers.get(&(reference.name, at)) {
                Some(&value) => number(if reference.primes == 0 { value } else { 0.0 }, span),
                None => Expr::new(Form::Reference(self.entry(reference, at)?), span),
            });
        }
        self.charge(&entries, span)?;
        Ok(Matrix { size, entries, span, is_as_typed: false })
    }

    /// Two matrices of one size, where a plain 0 takes the size of the other.
    pub(super) fn alike(&self, [first, second]: [Matrix; 2], rule: &str) -> Result<[Matrix; 2], Fault> {
        Ok(match first.size.fits(second.size) {
            true => [first, second],
            false if first.is_zero() => [Matrix::zero(second.size, first.span), second],
            false if second.is_zero() => {
                let zero = Matrix::zero(first.size, second.span);
                [first, zero]
            }
            false => return Err(self.mismatch(rule, &first, &second)),
        })
    }

    #[inline(never)]
    fn sum(&mut self, terms: &[Part], span: Span) -> Entries {
        let all: Vec<Matrix> = terms.iter().map(|term| self.entries(&term.expr)).collect::<Result<_, _>>()?;
        let first = all.iter().find(|term| !term.is_zero()).unwrap_or(&all[0]);
        let sized = || terms.iter().zip(&all).filter(|term| !term.1.is_zero());
        if let Some((_, odd)) = sized().find(|term| !term.1.size.fits(first.size)) {
            return Err(self.mismatch("The terms of a sum must be of one size", first, odd));
        }
        let size =
            if sized().all(|term| term.1.size == first.size) { first.size } else { first.size.upright() };
        Ok(Matrix::new(size, span, &mut |row, column| {
            let entry = |(term, matrix): (&Part, &Matrix)| Part {
                inverted: term.inverted,
                expr: matrix.entries[row * size.columns + column].clone(),
            };
            sum(sized().map(entry), span)
        }))
    }

    #[inline(never)]
    fn product(&mut self, factors: &[Part]) -> Entries {
        let mut total = self.entries(&factors[0].expr)?;
        for (before, factor) in factors.iter().zip(&factors[1..]) {
            let next = if factor.inverted {
                Matrix::single(self.single(&factor.expr)?)
            } else {
                self.entries(&factor.expr)?
            };
            if let (Form::Reference(name), Form::Matrix(rows)) = (&*before.expr.form, &*factor.expr.form)
                && self.size(name.name).is_matrix()
                && before.expr.span.end == factor.expr.span.start
                && matches!(&rows[..], [row] if row.len() == 2 && row.iter().all(Expr::is_literal))
            {
                let whole = before.expr.span.to(factor.expr.span);
                let message = format!(
                    "{} is ambiguous: it could mean one entry, or a product with a vector. Give the entry a name of its own, or write * for the product.",
                    whole.quote(self.text)
                );
                return Err(fault(whole, message).because(Cause::Ambiguous));
            }
            total = self.times(&total, factor.inverted, &next)?;
        }
        Ok(total)
    }

    fn times(&mut self, left: &Matrix, inverted: bool, right: &Matrix) -> Entries {
        let rule = "In a product, the first size must have as many columns as the second has rows";
        let size = left.size.times(right.size).ok_or_else(|| self.mismatch(rule, left, right))?;
        let inner = if left.size.is_single() || right.size.is_single() { 1 } else { left.size.columns };
        for factor in [left, right] {
            let copies = size.count() * inner / factor.size.count();
            let is_draw = |expr: &Expr| matches!(*expr.form, Form::Builtin(Builtin::Random, _));
            if copies > 1 && factor.entries.iter().any(|entry| entry.any(&mut |inner| is_draw(inner))) {
                let message = "This is ambiguous: it could be one draw, or one for each entry. Name the draw, as in u = random(), or write random() in each entry.";
                return Err(fault(factor.span, message).because(Cause::Ambiguous));
            }
            for _ in 0..copies {
                self.charge(&factor.entries, left.span.cover(right.span))?;
            }
        }
        Ok(left.times(inverted, right, size))
    }

    #[inline(never)]
    fn power(&mut self, base: &Expr, exponent: &Expr, span: Span) -> Entries {
        let (mut base, exponent) = (self.entries(base)?, self.single(exponent)?);
        if base.size.is_single() {
            return Ok(Matrix::single(Expr::new(Form::Power(base.entries.remove(0), exponent), span)));
        }
        let power = exponent
            .signed_number()
            .filter(|power| power.fract() == 0.0 && (1.0..=HIGHEST_POWER).contains(&power.abs()));
        let (Some(power), true) = (power, base.size.rows == base.size.columns) else {
            let message = format!(
                "Only a square matrix has powers, which are whole numbers up to {HIGHEST_POWER}, and here {}. For a transpose write ^T, and have nothing else called T.",
                self.describe(&base)
            );
            return Err(fault(span, message));
        };
        if power < 0.0 {
            if base.size.rows > LARGEST_INVERSE {
                let message = format!(
                    "An inverse is written out up to the limit of size {LARGEST_INVERSE}. Leave the matrix on the left, as in M x' = A x."
                );
                return Err(fault(span, message));
            }
            // Each entry of the inverse copies each of these fewer than 2^n times.
            for _ in 0..base.size.count() << base.size.rows {
                self.charge(&base.entries, span)?;
            }
            base = base.inverse(span);
        }
        (1..power.abs() as usize).try_fold(base.clone(), |total, _| self.times(&total, false, &base))
    }

    /// Whatever acts on each entry alike, or on single numbers only.
    #[inline(never)]
    fn entry_by_entry(&mut self, expr: &Expr) -> Entries {
        let span = expr.span;
        let each = |matrix: Matrix, form: &mut dyn FnMut(Expr) -> Form| {
            let entries = matrix.entries.into_iter().map(|entry| Expr::new(form(entry), span)).collect();
            Matrix { entries, is_as_typed: false, ..matrix }
        };
        let form = match &*expr.form {
            Form::Negative(inner) => return Ok(each(self.entries(inner)?, &mut Form::Negative)),
            Form::Derivative(inner, primes) => {
                return Ok(each(self.entries(inner)?, &mut |entry| Form::Derivative(entry, *primes)));
            }
            Form::SumOver(over, term) => {
                let terms = self.entries(term)?;
                self.charge_each(&terms, &[over.range.from.clone(), over.range.to.clone()])?;
                return Ok(each(terms, &mut |entry| Form::SumOver(over.clone(), entry)));
            }
            Form::If { condition, then, otherwise } => {
                let (condition, branches) =
                    (self.single(condition)?, [self.entries(then)?, self.entries(otherwise)?]);
                let [then, otherwise] = self.alike(branches, "The branches of an if must be of one size")?;
                self.charge_each(&then, std::slice::from_ref(&condition))?;
                let mut others = otherwise.entries.into_iter();
                return Ok(each(then, &mut |then| {
                    let otherwise = others.next().unwrap_or_else(|| number(0.0, span));
                    Form::If { condition: condition.clone(), then, otherwise }
                }));
            }
            Form::Call { function, primes, arguments } => {
                let (size, arguments) = (self.size(*function), self.singles(arguments)?);
                let (calls, mut at) = (Matrix::zero(size, span), 0);
                self.charge_each(&calls, &arguments)?;
                return Ok(each(calls, &mut |_| {
                    at += 1;
                    let function = self.entry_name(*function, size, at - 1);
                    Form::Call { function, primes: *primes, arguments: arguments.clone() }
                }));
            }
            // abs(x) would be taken entry by entry in MATLAB, so only the bars are a length.
            Form::Builtin(Builtin::Abs, inner)
                if !span.of(self.text).trim_start_matches('(').starts_with(char::is_alphabetic) =>
            {
                self.length(&inner[0], span)?
            }
            Form::Builtin(builtin, arguments) => Form::Builtin(*builtin, self.singles(arguments)?),
            Form::Not(inner) => Form::Not(self.single(inner)?),
            Form::All(parts) => Form::All(self.singles(parts)?),
            Form::Any(parts) => Form::Any(self.singles(parts)?),
            Form::Compare(first, rest) => {
                let first = self.single(first)?;
                let rest = rest.iter().map(|(relation, expr)| Ok((*relation, self.single(expr)?)));
                Form::Compare(first, rest.collect::<Result<_, Fault>>()?)
            }
            other => other.clone(),
        };
        Ok(Matrix::single(Expr::new(form, span)))
    }

    fn charge_each(&mut self, matrix: &Matrix, copied: &[Expr]) -> Result<(), Fault> {
        self.made += matrix.entries.len();
        matrix.entries.iter().try_for_each(|_| self.charge(copied, matrix.span))
    }

    /// `|x|`
    fn length(&mut self, inner: &Expr, span: Span) -> Result<Form, Fault> {
        let vector = self.entries(inner)?;
        if vector.size.is_matrix() {
            return Err(fault(
                span,
                format!("Bars give the length of a vector, but {}.", self.describe(&vector)),
            ));
        } else if vector.size.is_single() {
            return Ok(Form::Builtin(Builtin::Abs, vector.entries));
        }
        let square =
            |entry| Part { inverted: false, expr: Expr::new(Form::Power(entry, number(2.0, span)), span) };
        Ok(Form::Builtin(Builtin::Direct(Op::Sqrt), vec![sum(vector.entries.into_iter().map(square), span)]))
    }

    fn describe(&self, matrix: &Matrix) -> String {
        format!("{} is {}", matrix.span.quote(self.text), matrix.size.in_words())
    }

    #[cold]
    pub(super) fn mismatch(&self, rule: &str, first: &Matrix, second: &Matrix) -> Fault {
        let mut message = format!("{rule}, but {}, and {}.", self.describe(first), self.describe(second));
        let is_spaced = |matrix: &&Matrix| {
            let typed = matrix.span.of(self.text);
            matrix.is_as_typed && typed.starts_with('[') && typed.contains(' ') && !typed.contains(',')
        };
        match [first, second].iter().find(|matrix| is_spaced(matrix)).map(|matrix| matrix.size) {
            Some(Size::SINGLE) => message += " Put commas between the entries of a vector.",
            Some(size) if size.is_matrix() && !(first.size.is_matrix() && rule.contains("product")) => {
                message += " Spaces part the entries of a row, so a product there needs *."
            }
            _ => {}
        }
        fault(first.span.cover(second.span), message)
    }
}
