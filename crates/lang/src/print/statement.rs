//! Statements.

use ode::Direction;

use super::expression::Rank;
use super::pen::Pen;
use crate::syntax::ast::{Action, Body, Expr, Interval, Reference, Statement};

const GAP: &str = r#"<mspace width="1em"></mspace>"#;

impl Pen<'_> {
    pub fn statement(&mut self, statement: &Statement) {
        if self.typeset {
            self.body(&statement.body);
        }
        for over in &statement.loops {
            self.tag(GAP);
            self.words("for ");
            self.name(over.index, None, 0);
            self.sign(" in ", "=");
            self.ends(&over.range, r#"<mo>,</mo><mi mathvariant="normal">…</mi><mo>,</mo>"#);
            self.either(": ", "");
        }
        if !self.typeset {
            self.body(&statement.body);
        }
    }

    fn ends(&mut self, interval: &Interval, between: &str) {
        self.tag("<mrow>");
        self.at_least(Rank::Sum, &interval.from);
        self.either("..", &format!("</mrow>{between}<mrow>"));
        self.at_least(Rank::Sum, &interval.to);
        self.tag("</mrow>");
    }

    fn equals(&mut self, targets: &[Reference], value: &Expr) {
        for target in targets {
            self.reference(target);
            self.sign(" = ", "=");
        }
        self.expression(value);
    }

    fn curve(&mut self, word: &str, target: &Reference, value: &Expr) {
        self.words(word);
        self.equals(std::slice::from_ref(target), value);
    }

    fn body(&mut self, body: &Body) {
        match body {
            Body::Define { targets, value, range } => {
                self.equals(targets, value);
                if let Some(range) = range {
                    self.either(
                        " in ",
                        &format!("{GAP}<mtext>in\u{a0}</mtext><mrow><mo stretchy=\"false\">[</mo>"),
                    );
                    self.ends(range, "<mo>,</mo>");
                    self.tag(r#"<mo stretchy="false">]</mo></mrow>"#);
                }
            }
            Body::Function { name, arguments, value } => {
                self.name(*name, None, 0);
                self.list(arguments, |pen, &argument| pen.name(argument, None, 0));
                self.sign(" = ", "=");
                self.expression(value);
            }
            Body::Equation { left, right }
            | Body::Condition { left, right }
            | Body::Implicit { left, right } => {
                if matches!(body, Body::Implicit { .. }) {
                    self.words("exact ");
                }
                self.at_least(Rank::Sum, left);
                self.sign(" = ", "=");
                self.expression(right);
            }
            Body::Initial { targets, value } => self.equals(targets, value),
            Body::Span(interval) => {
                self.name(self.scope.independent(), None, 0);
                self.either(" in ", "<mtext>\u{a0}from\u{a0}</mtext>");
                self.ends(interval, "<mtext>\u{a0}to\u{a0}</mtext>");
            }
            Body::Window { target, ends } => {
                self.reference(target);
                self.either(" in ", "<mtext>\u{a0}shown from\u{a0}</mtext>");
                self.ends(ends, "<mtext>\u{a0}to\u{a0}</mtext>");
            }
            Body::Exact { target, value } => self.curve("exact ", target, value),
            Body::History { target, value } => self.curve("history ", target, value),
            Body::Find { target, value } => self.curve("find ", target, value),
            Body::Guess { target, value } => self.curve("guess ", target, value),
            Body::When { guard, direction, level, actions } => {
                self.event([guard, level], *direction, actions)
            }
            Body::Mode(name) => self.words(&format!("mode {}", self.scope.spelling(*name))),
            Body::End => self.words("end"),
            Body::Start { mode, condition } => {
                self.words(&format!("start in {}", self.scope.spelling(mode.0)));
                if let Some(condition) = condition {
                    self.words(" if ");
                    self.expression(condition);
                }
            }
        }
    }

    fn event(&mut self, [guard, level]: [&Expr; 2], direction: Direction, actions: &[Action]) {
        self.words("when ");
        self.at_least(Rank::Sum, guard);
        self.words(match direction {
            Direction::Rising => " rises to ",
            Direction::Falling => " falls to ",
            Direction::Either => " crosses ",
        });
        self.at_least(Rank::Sum, level);
        for (position, action) in actions.iter().enumerate() {
            self.words(if position == 0 { ": " } else { ", " });
            match action {
                Action::Set(target, value) => {
                    self.reference(target);
                    self.sign(" := ", "≔");
                    self.expression(value);
                }
                Action::Goto(name, _) => self.words(&format!("goto {}", self.scope.spelling(*name))),
                Action::Stop => self.words("stop"),
                Action::Record => self.words("record"),
            }
        }
    }
}
