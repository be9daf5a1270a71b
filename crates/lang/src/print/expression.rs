//! Expressions, with only the brackets that they need.

use super::number;
use super::pen::{self, Pen, THIN_SPACE};
use crate::graph::Op;
use crate::syntax::ast::{Constant, Expr, Form, Loop, Part, Reference, Relation};
use crate::syntax::builtin::Builtin;

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Rank {
    Choice,
    Any,
    All,
    Not,
    Compare,
    Sum,
    Product,
    Signed,
    Power,
    Atom,
}

/// The factor with which an expression starts when it is written out.
fn leading(mut expr: &Expr) -> &Expr {
    loop {
        match &*expr.form {
            Form::Product(parts) => expr = &parts[0].expr,
            Form::Builtin(Builtin::Factorial, arguments) if matches!(*arguments[0].form, Form::Number(_)) => {
                expr = &arguments[0]
            }
            Form::Power(base, _)
                if matches!(*base.form, Form::Number(_) | Form::Reference(_) | Form::Builtin(..)) =>
            {
                expr = base
            }
            _ => return expr,
        }
    }
}

fn is_negative(expr: &Expr) -> bool {
    matches!(*leading(expr).form, Form::Negative(_))
}

impl Pen<'_> {
    fn rank(&self, expr: &Expr) -> Rank {
        match &*expr.form {
            Form::If { .. } => Rank::Choice,
            Form::Any(_) => Rank::Any,
            Form::All(_) => Rank::All,
            Form::Not(_) => Rank::Not,
            Form::Compare(..) => Rank::Compare,
            Form::Sum(_) => Rank::Sum,
            Form::Product(_) => Rank::Product,
            Form::Negative(_) => Rank::Signed,
            Form::Transpose(_) => Rank::Power,
            Form::Power(..) | Form::Builtin(Builtin::Factorial, _) => Rank::Power,
            Form::SumOver(..) if self.typeset => Rank::Product,
            Form::Number(value) if self.typeset && number(*value).contains('e') => Rank::Power,
            Form::Reference(Reference { primes: 1.., at: None, .. }) | Form::Derivative(..)
                if self.typeset =>
            {
                Rank::Power
            }
            _ => Rank::Atom,
        }
    }

    /// An expression, in brackets if it holds together less tightly than this.
    pub fn at_least(&mut self, rank: Rank, expr: &Expr) {
        if self.rank(expr) < rank { self.bracketed(expr) } else { self.expression(expr) }
    }

    fn bracketed(&mut self, expr: &Expr) {
        self.list(std::slice::from_ref(expr), Self::expression);
    }

    fn grouped(&mut self, expr: &Expr) {
        self.tag("<mrow>");
        self.expression(expr);
        self.tag("</mrow>");
    }

    pub fn expression(&mut self, expr: &Expr) {
        match &*expr.form {
            Form::Number(value) => self.number(*value),
            Form::Constant(Constant::E) => self.either("e", "<mi>e</mi>"),
            Form::Constant(Constant::Pi) => self.either("pi", "<mi>π</mi>"),
            Form::Independent => self.name(self.scope.independent(), None, 0),
            Form::Local(name) => self.name(*name, None, 0),
            Form::Reference(reference) => self.reference(reference),
            Form::Negative(inner) => {
                self.either("-", r#"<mo form="prefix">−</mo>"#);
                self.after_sign(inner, if self.typeset { Rank::Product } else { Rank::Signed });
            }
            Form::Sum(terms) => self.terms(terms, false),
            Form::Product(factors) if self.typeset => self.typeset_product(factors),
            Form::Product(factors) => {
                for (position, factor) in factors.iter().enumerate() {
                    if position > 0 {
                        self.out += if factor.inverted { "/" } else { "*" };
                    }
                    self.at_least(Rank::Signed, &factor.expr);
                }
            }
            Form::Power(base, exponent) => self.power(base, exponent),
            Form::Derivative(inner, primes) => {
                self.tag("<msup>");
                self.bracketed(inner);
                self.either(&"'".repeat(*primes as usize), &(pen::primes(*primes) + "</msup>"));
            }
            Form::Builtin(builtin, arguments) => self.builtin(*builtin, arguments),
            Form::Call { function, primes, arguments } => {
                self.name(*function, None, *primes);
                self.arguments(arguments);
            }
            Form::Compare(first, rest) => self.comparison(first, rest),
            Form::Not(inner) => {
                self.words("not ");
                self.at_least(Rank::Not, inner);
            }
            Form::All(parts) => self.joined(parts, " and ", Rank::Not),
            Form::Any(parts) => self.joined(parts, " or ", Rank::All),
            Form::If { .. } => self.choice(expr),
            Form::SumOver(over, term) => self.sum_over(over, term),
            Form::Matrix(rows) => self.matrix(rows),
            Form::Transpose(inner) => {
                self.tag("<msup><mrow>");
                self.at_least(Rank::Atom, inner);
                self.either("^T", r#"</mrow><mi mathvariant="normal">T</mi></msup>"#);
            }
        }
    }

    #[inline(never)]
    fn matrix(&mut self, rows: &[Vec<Expr>]) {
        self.either("[", "<mrow><mo>[</mo><mtable>");
        for (down, row) in rows.iter().enumerate() {
            self.either(if down == 0 { "" } else { "; " }, "<mtr>");
            for (across, entry) in row.iter().enumerate() {
                self.either(if across == 0 { "" } else { ", " }, "<mtd>");
                self.expression(entry);
                self.tag("</mtd>");
            }
            self.tag("</mtr>");
        }
        // Without its comma, a matrix of one entry would be only a bracket.
        let is_single = matches!(rows, [row] if row.len() == 1);
        self.either(if is_single { ",]" } else { "]" }, "</mtable><mo>]</mo></mrow>");
    }

    /// Two signs never stand side by side in typeset text.
    fn after_sign(&mut self, expr: &Expr, rank: Rank) {
        if self.typeset && is_negative(expr) { self.bracketed(expr) } else { self.at_least(rank, expr) }
    }

    pub fn reference(&mut self, reference: &Reference) {
        self.name(reference.name, reference.index.as_ref(), reference.primes);
        if let Some(time) = &reference.at {
            self.bracketed(time);
        }
    }

    pub fn terms(&mut self, terms: &[Part], negated: bool) {
        for (position, term) in terms.iter().enumerate() {
            match (position, term.inverted != negated) {
                (0, false) => {
                    self.at_least(if self.typeset { Rank::Sum } else { Rank::Product }, &term.expr);
                    continue;
                }
                (0, true) => self.sign("-", "−"),
                (_, true) => self.sign(" - ", "−"),
                (_, false) => self.sign(" + ", "+"),
            }
            self.after_sign(&term.expr, Rank::Product);
        }
    }

    /// Each run of factors stands over the divisors that follow it, so `g/L sin(θ)` is a fraction times a sine.
    #[inline(never)]
    fn typeset_product(&mut self, parts: &[Part]) {
        let mut factors: Vec<&Expr> = parts.iter().map(|part| &part.expr).collect();
        if let Form::Negative(inner) = &*factors[0].form {
            self.tag(r#"<mo form="prefix">−</mo>"#);
            factors[0] = inner;
        }
        let mut start = 0;
        while start < parts.len() {
            let line = (start..parts.len()).find(|&at| parts[at].inverted).unwrap_or(parts.len());
            let end = (line..parts.len()).find(|&at| !parts[at].inverted).unwrap_or(parts.len());
            if start > 0 {
                self.tag(if line < end || matches!(*leading(factors[start]).form, Form::Number(_)) {
                    "<mo>⋅</mo>"
                } else {
                    THIN_SPACE
                });
            }
            if line == end {
                self.side_by_side(&factors[start..]);
            } else {
                self.tag("<mfrac>");
                for run in [&factors[start..line], &factors[line..end]] {
                    self.tag("<mrow>");
                    if let [only] = run {
                        self.expression(only)
                    } else {
                        self.side_by_side(run)
                    }
                    self.tag("</mrow>");
                }
                self.tag("</mfrac>");
            }
            start = end;
        }
    }

    fn side_by_side(&mut self, factors: &[&Expr]) {
        for (position, &factor) in factors.iter().enumerate() {
            if position > 0 {
                self.tag(self.joint(factors[position - 1], factor));
            }
            let swallows_rest = matches!(*factor.form, Form::SumOver(..)) && position + 1 < factors.len();
            if swallows_rest { self.bracketed(factor) } else { self.after_sign(factor, Rank::Product) }
        }
    }

    /// What goes between two factors.
    fn joint(&self, before: &Expr, after: &Expr) -> &'static str {
        let is_word = |expr: &Expr| match &*leading(expr).form {
            Form::Reference(Reference { name, .. }) | Form::Local(name) => {
                pen::split_subscript(&self.scope[*name].canonical).0.chars().count() > 1
            }
            form => matches!(form, Form::Builtin(..) | Form::Call { .. } | Form::Product(_)),
        };
        let looks_like_delay = matches!((&*before.form, &*after.form), (Form::Reference(_), Form::Sum(terms)) if matches!(*terms[0].expr.form, Form::Independent));
        if looks_like_delay
            || matches!(*leading(after).form, Form::Number(_))
            || matches!(*after.form, Form::Product(_)) && self.rank(before) == Rank::Atom
        {
            "<mo>⋅</mo>"
        } else if is_word(before) || is_word(after) || matches!(*before.form, Form::Product(_)) {
            THIN_SPACE
        } else {
            "<mo>&#x2062;</mo>"
        }
    }

    #[inline(never)]
    fn power(&mut self, base: &Expr, exponent: &Expr) {
        if !self.typeset {
            self.at_least(Rank::Atom, base);
            self.out += "^";
            let is_plain = self.rank(exponent) == Rank::Atom && exponent.signed_number() != Some(1.0);
            return if is_plain { self.expression(exponent) } else { self.bracketed(exponent) };
        }
        if let (Form::Builtin(builtin, arguments), Form::Number(_)) = (&*base.form, &*exponent.form)
            && fences(*builtin).is_none()
            && *builtin != Builtin::Factorial
        {
            self.out += "<msup>";
            self.function_name(*builtin);
            self.grouped(exponent);
            self.out += "</msup>";
            return self.arguments(arguments);
        }
        self.out += "<msup><mrow>";
        self.at_least(Rank::Atom, base);
        self.out += "</mrow>";
        match &*exponent.form {
            // A stacked fraction is too small to read in an exponent.
            Form::Product(parts) if parts.len() == 2 && parts[1].inverted => {
                self.out += "<mrow>";
                self.at_least(Rank::Product, &parts[0].expr);
                self.out += r#"<mo lspace="0" rspace="0">/</mo>"#;
                self.at_least(Rank::Power, &parts[1].expr);
                self.out += "</mrow>";
            }
            _ => self.grouped(exponent),
        }
        self.out += "</msup>";
    }

    #[inline(never)]
    fn function_name(&mut self, builtin: Builtin) {
        let name = builtin.name();
        let markup = match name.strip_prefix("log") {
            Some(base) => format!("<msub><mi>log</mi><mn>{base}</mn></msub>"),
            None if builtin == Builtin::Direct(Op::Impulse) => "<mi>δ</mi>".into(),
            None if builtin == Builtin::Direct(Op::Gamma) => r#"<mi mathvariant="normal">Γ</mi>"#.into(),
            None => format!("<mi>{name}</mi>"),
        };
        // The model's own name may hide it, but not in every case of letters.
        let is_hidden = self.scope.find(name).is_some_and(|own| self.scope[own].is_defined());
        self.either(&if is_hidden { name.to_ascii_uppercase() } else { name.into() }, &markup);
    }

    #[inline(never)]
    fn builtin(&mut self, builtin: Builtin, arguments: &[Expr]) {
        if let (Some((open, close)), true) = (fences(builtin), self.typeset) {
            self.out += open;
            self.grouped(&arguments[0]);
            self.out += close;
        } else if builtin == Builtin::Abs && self.scope.has_lists {
            // Only the bars are the length of a vector. The brackets keep any inside them apart.
            self.out += "|";
            self.bracketed(&arguments[0]);
            self.out += "|";
        } else if builtin == Builtin::Factorial {
            self.at_least(Rank::Atom, &arguments[0]);
            self.either("!", r#"<mo lspace="0" rspace="0">!</mo>"#);
        } else {
            self.function_name(builtin);
            self.arguments(arguments);
        }
    }

    fn arguments(&mut self, arguments: &[Expr]) {
        self.tag("<mo>&#x2061;</mo>");
        self.list(arguments, Self::expression);
    }

    #[inline(never)]
    fn comparison(&mut self, first: &Expr, rest: &[(Relation, Expr)]) {
        self.at_least(Rank::Sum, first);
        for (relation, expr) in rest {
            let (plain, symbol) = match relation {
                Relation::Less => (" < ", "&lt;"),
                Relation::AtMost => (" <= ", "≤"),
                Relation::Greater => (" > ", "&gt;"),
                Relation::AtLeast => (" >= ", "≥"),
                Relation::Equal => (" == ", "="),
                Relation::Unequal => (" != ", "≠"),
            };
            self.sign(plain, symbol);
            self.at_least(Rank::Sum, expr);
        }
    }

    fn joined(&mut self, parts: &[Expr], word: &str, rank: Rank) {
        for (position, part) in parts.iter().enumerate() {
            if position > 0 {
                self.words(word);
            }
            self.at_least(rank, part);
        }
    }

    /// A chain of `else if`s is one set of cases.
    #[inline(never)]
    fn choice(&mut self, mut expr: &Expr) {
        const CELL: &str = r#"<mtd style="text-align:left;text-align:-webkit-left">"#;
        self.tag("<mrow><mo>{</mo><mtable>");
        while let Form::If { condition, then, otherwise } = &*expr.form {
            let (first, second) = if self.typeset { (then, condition) } else { (condition, then) };
            self.either("if ", &format!("<mtr>{CELL}"));
            self.expression(first);
            self.either(" then ", &format!("</mtd>{CELL}<mtext>if\u{a0}</mtext>"));
            self.expression(second);
            self.either(" else ", "</mtd></mtr>");
            expr = otherwise;
        }
        self.tag(&format!("<mtr>{CELL}"));
        self.expression(expr);
        self.tag(&format!("</mtd>{CELL}<mtext>otherwise</mtext></mtd></mtr></mtable></mrow>"));
    }

    #[inline(never)]
    fn sum_over(&mut self, over: &Loop, term: &Expr) {
        self.either("sum(", "<munderover><mo>∑</mo><mrow>");
        self.name(over.index, None, 0);
        self.sign(" in ", "=");
        self.at_least(Rank::Sum, &over.range.from);
        self.either("..", "</mrow><mrow>");
        self.at_least(Rank::Sum, &over.range.to);
        self.either(", ", "</mrow></munderover>");
        self.after_sign(term, if self.typeset { Rank::Product } else { Rank::Choice });
        self.either(")", "");
    }
}

/// The markup round the argument of a function that has a notation of its own.
fn fences(builtin: Builtin) -> Option<(&'static str, &'static str)> {
    Some(match builtin {
        Builtin::Direct(Op::Sqrt) => ("<msqrt>", "</msqrt>"),
        Builtin::Direct(Op::Cbrt) => ("<mroot>", "<mn>3</mn></mroot>"),
        Builtin::Abs => ("<mrow><mo>|</mo>", "<mo>|</mo></mrow>"),
        Builtin::Direct(Op::Floor) => ("<mrow><mo>⌊</mo>", "<mo>⌋</mo></mrow>"),
        Builtin::Ceil => ("<mrow><mo>⌈</mo>", "<mo>⌉</mo></mrow>"),
        _ => return None,
    })
}
