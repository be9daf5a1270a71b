//! New initial values for a family, written into a model's text.

use std::ops::Range;

use crate::Model;
use crate::syntax::ast::{Body, Form, Statement};

/// The statements that give the initial values of one family, or of one of its derivatives.
pub struct FamilyStart<'a> {
    text: &'a str,
    /// The bytes to take out, in order, each with its statement's. They differ in a chain, `u[k](0) = v[k](0) = 0`.
    cuts: Vec<[Range<usize>; 2]>,
    /// The `k` and the `1..n`, if one `for` gives them all.
    pub over: Option<(String, &'a str)>,
}

impl<'a> FamilyStart<'a> {
    pub fn new(model: &'a Model, family: &str, primes: usize) -> Self {
        let (text, builder) = (model.text(), model.shape.builder.borrow());
        let (mut cuts, mut over) = (Vec::new(), None);
        for Statement { body, loops, span, .. } in builder.statements.iter() {
            let Body::Initial { targets, value } = body else { continue };
            let is_own = |place: &usize| {
                builder.scope.spelling(targets[*place].name) == family
                    && targets[*place].primes as usize == primes
            };
            let own: Vec<usize> = (0..targets.len()).filter(is_own).collect();
            for &place in &own {
                let next = targets.get(place + 1).map_or(value.span, |target| target.span);
                let link = targets[place].span.range().start..next.range().start;
                let cut = [if own.len() == targets.len() { span.range() } else { link }, span.range()];
                // The entries of a vector share their statement.
                if cuts.last() != Some(&cut) {
                    cuts.push(cut);
                }
                let is_plain =
                    targets[place].index.as_ref().is_some_and(|at| matches!(*at.form, Form::Local(_)));
                if let ([only], true) = (&loops[..], is_plain) {
                    let range = text.get(only.range.from.span.to(only.range.to.span).range());
                    over = range.map(|range| (builder.scope.spelling(only.index).to_string(), range));
                }
            }
        }
        Self { text, over: over.filter(|_| cuts.len() == 1), cuts }
    }

    /// The text with `statement` in their place.
    pub fn replaced(&self, statement: &str) -> Option<String> {
        let [_, first] = self.cuts.first()?;
        let mut text = format!("{}{statement}", self.text.get(..first.start)?);
        let mut done = first.start;
        for (place, [cut, whole]) in self.cuts.iter().enumerate() {
            if place == 0 && cut != whole {
                text.push('\n');
            }
            let kept = self.text.get(done..cut.start)?;
            // A statement that goes takes the separator before it.
            let is_gone = place > 0 && cut == whole;
            text += if is_gone { kept.trim_end_matches([' ', ';', ',']) } else { kept };
            done = cut.end;
            if is_gone && text.ends_with('\n') {
                let rest = self.text.get(done..)?;
                done += rest.len() - rest.trim_start_matches([' ', ';', ',']).len();
                if self.text[done..].starts_with('\n') {
                    text.pop();
                }
            }
        }
        Some(text + self.text.get(done..)?)
    }
}

/// The letter of the model's first `for`.
pub fn index_name(model: &Model) -> Option<String> {
    let builder = model.shape.builder.borrow();
    let first = builder.statements.iter().find_map(|statement| statement.loops.first())?;
    Some(builder.scope.spelling(first.index).to_string())
}
