//! The `exact` lines as an answer to be judged, which may have arbitrary constants or be implicit.

use super::{Builder, Instance};
use crate::diagnostic::{Fault, Span, fault};
use crate::graph::{Id, NAN, Op, ZERO, uses};
use crate::syntax::ast::{Body, Statement};

/// An answer's nodes read these as the state: the unknown of an implicit one, the number 1, and then the constants.
pub const HEIGHT: u32 = 0;
pub const UNIT: u32 = 1;
pub const FIRST_CONSTANT: u32 = 2;

pub struct Claim {
    /// What the answer makes each entry of the state.
    pub curves: Vec<Id>,
    /// Their derivatives or, in a difference equation, their next values.
    pub advanced: Vec<Id>,
    /// Of an implicit answer: its left side less its right.
    pub relation: Option<Id>,
}

impl Builder {
    /// Whether the `exact` lines give no one curve that a run could be compared with.
    pub fn has_open_answer(&self) -> bool {
        let is_implicit = |statement: &Statement| matches!(statement.body, Body::Implicit { .. });
        !self.scope.constants.is_empty() || self.statements.iter().any(is_implicit)
    }

    /// `names` are those of the entries of the state.
    pub fn claim(&mut self, names: &[String]) -> Result<Claim, Fault> {
        self.begin_afresh();
        let (statements, constants) = (self.statements.clone(), self.scope.constants.clone());
        let leaf = |(&name, index)| (name, self.graph.leaf(Op::State, index, 0));
        let constants: Vec<_> = constants.iter().zip(FIRST_CONSTANT..).map(leaf).collect();
        let mut instances = Vec::new();
        for index in (0..statements.len()).filter(|&index| statements[index].is_answer()) {
            instances.extend(self.instances(index, None)?);
        }
        instances.iter_mut().for_each(|instance| instance.locals.extend(&constants));
        let Some(at) = instances.last().map(|last| statements[last.statement].span) else {
            let example = format!("exact {} = …", names[0]);
            return Err(fault(
                Span::default(),
                format!("There is no answer to check. Add a line such as {example}."),
            ));
        };
        let is_implicit =
            |instance: &&Instance| matches!(statements[instance.statement].body, Body::Implicit { .. });
        let claim = match instances.iter().find(is_implicit) {
            Some(implicit) => self.implicit_claim(implicit, instances.len(), names.len())?,
            None => self.explicit_claim(&instances, names, at)?,
        };
        match claim.curves.iter().chain(&claim.relation).any(|&id| self.graph.uses(id, uses::IMPULSE)) {
            true => {
                Err(fault(at, "An answer is a function with values, so it holds no impulse. Use a step."))
            }
            false => Ok(claim),
        }
    }

    fn explicit_claim(&mut self, instances: &[Instance], names: &[String], at: Span) -> Result<Claim, Fault> {
        let order: Vec<usize> = (0..self.unknowns.len()).collect();
        let (mut curves, mut advanced) = (Vec::new(), Vec::new());
        for (curve, name) in self
            .curves(instances, &order, names.len(), super::conditions::Curve::Exact)?
            .into_iter()
            .zip(names)
        {
            let missing =
                || fault(at, format!("The answer has no formula for {name}. It needs one for each unknown."));
            let curve = curve.ok_or_else(missing)?;
            curves.push(curve.node);
            advanced.push(self.advance(curve.node, curve.span)?);
        }
        Ok(Claim { curves, advanced, relation: None })
    }

    /// Implicit differentiation gives each derivative in terms of the time and the unknown.
    fn implicit_claim(&mut self, instance: &Instance, lines: usize, order: usize) -> Result<Claim, Fault> {
        let statements = self.statements.clone();
        let Statement { body: Body::Implicit { left, right }, span, .. } = &statements[instance.statement]
        else {
            return Err(fault(Span::default(), "This answer is not implicit."));
        };
        if self.unknowns.len() > 1 || lines > 1 || self.scope.discrete {
            return Err(fault(
                *span,
                "An implicit answer is one line, for one differential equation. Here, give each unknown a formula that holds no unknown.",
            ));
        }
        let (left, right) = (self.node_for(left, &instance.locals)?, self.node_for(right, &instance.locals)?);
        let relation = self.graph.binary(Op::Subtract, left, right);
        if self.graph.uses(relation, uses::PRIMED | uses::PAST) {
            return Err(fault(
                *span,
                "An answer holds no derivative and no delay. For a product, put * before the bracket.",
            ));
        }
        let [unknown, primed] = [0, 1].map(|order| self.graph.leaf(Op::Unknown, 0, order));
        let change = self.advance(relation, *span)?;
        let slope = self.graph.solve(change, ZERO, primed).unwrap_or(NAN);
        let mut derivatives = vec![unknown, slope];
        for _ in 1..order {
            let next = self.advance(derivatives[derivatives.len() - 1], *span)?;
            derivatives.push(self.replace_unknown(next, 1, slope));
        }
        let height = self.graph.leaf(Op::State, HEIGHT, 0);
        let closed: Vec<Id> = derivatives.iter().map(|&id| self.replace_unknown(id, 0, height)).collect();
        let relation = Some(self.replace_unknown(relation, 0, height));
        Ok(Claim { curves: closed[..order].to_vec(), advanced: closed[1..].to_vec(), relation })
    }

    fn replace_unknown(&mut self, root: Id, order: u32, by: Id) -> Id {
        self.graph.substitute(root, uses::UNKNOWN, &mut |_, node| {
            (node.op == Op::Unknown && node.fields[1] == order).then_some(by)
        })
    }
}
