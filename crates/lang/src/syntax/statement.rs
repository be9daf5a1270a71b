//! Statements.
//!
//! ```text
//! statement = {"for" name "in" sum ".." sum ":"} body
//! body      = reference "=" {reference "="} expression ["in" interval]     a definition or initial value
//!           | name "(" name {"," name} ")" "=" expression
//!           | expression "=" expression
//!           | reference "in" interval | sum "<=" reference "<=" sum           the span or a window
//!           | ("exact" | "history") reference "=" expression | "exact" sum "=" expression
//!           | ("find" | "guess") reference "=" expression
//!           | "when" sum ("rises to" | "falls to" | "crosses") sum ":" action {"," action}
//!           | "mode" name | "end" | "start in" name ["if" expression]
//! interval  = sum ".." sum | "[" sum "," sum "]"
//! action    = reference ":=" expression | "goto" name | "stop" | "record"
//! ```

use ode::Direction;

use super::ast::{Action, Body, Expr, Interval, Reference, Relation, Statement};
use super::characters::is_line_break;
use super::lines::{Line, Purpose};
use super::parser::{Parsed, Parser};
use super::scope::Name;
use super::token::{Keyword, Kind, closing, kind_at, outermost};
use crate::diagnostic::{Span, fault};
use crate::limits;

impl Parser<'_> {
    pub fn statement(&mut self, line: &Line) -> Parsed<Statement> {
        const USAGE: &str = "A family is written as in for k in 1..n: x[k]' = 0.";
        let (start, mut loops) = (self.here(), Vec::new());
        self.readings.clone_from(&line.readings);
        while self.eat_keyword(Keyword::For) {
            if loops.len() == limits::NESTING {
                return Err(limits::too_deep(self.previous()));
            }
            loops.push(self.index_range(USAGE)?);
            self.expect(Kind::Colon, USAGE)?;
        }
        let body = match line.purpose {
            Purpose::Keyword => self.keyword_statement(),
            Purpose::Span => {
                const USAGE: &str = "A span is written as in 0 <= t <= 10, or t in 0..10.";
                self.bounded(USAGE, &|parser| parser.expect(Kind::Independent, USAGE).map(|_| None))
            }
            Purpose::Window => self
                .bounded("A window is written as in -4 <= x <= 4, or x in -4..4.", &|parser| {
                    parser.reference().map(Some)
                }),
            Purpose::Define | Purpose::Initial => self.assignment(line.purpose),
            Purpose::Function => self.function_definition(),
            Purpose::Condition => self.boundary_condition(),
            Purpose::Equation => self.equation(),
        }?;
        self.finish()?;
        let label =
            line.comment.map(|comment| comment.of(self.text).trim_start_matches(['#', '＃', '%']).trim());
        let label = label.filter(|label| !label.is_empty()).map(String::from);
        Ok(Statement {
            loops,
            body,
            span: self.since(start),
            label,
            readings: std::mem::take(&mut self.readings),
        })
    }

    fn keyword_statement(&mut self) -> Parsed<Body> {
        let Kind::Keyword(keyword) = self.peek() else { return Err(self.unexpected()) };
        self.at += 1;
        match keyword {
            Keyword::Exact => self.exact(),
            Keyword::History => self.known_curve().map(|(target, value)| Body::History { target, value }),
            Keyword::Find => self.guess().map(|(target, value)| Body::Find { target, value }),
            Keyword::Guess => self.guess().map(|(target, value)| Body::Guess { target, value }),
            Keyword::When => self.event(),
            Keyword::Mode => Ok(Body::Mode(self.mode_name()?.0)),
            Keyword::End => {
                self.at += usize::from(self.here().of(self.text).eq_ignore_ascii_case("mode"));
                Ok(Body::End)
            }
            Keyword::Start => {
                self.at += 1;
                let mode = self.mode_name()?;
                let condition = if self.eat_keyword(Keyword::If) { Some(self.condition()?) } else { None };
                Ok(Body::Start { mode, condition })
            }
            Keyword::If => Err(fault(
                self.previous(),
                "A condition goes on the right of the = sign, as in y' = if t < 1 then 5 else 0.",
            )),
            _ => Err(fault(
                self.previous(),
                format!("A statement cannot begin with the keyword {}.", self.previous().quote(self.text)),
            )),
        }
    }

    fn mode_name(&mut self) -> Parsed<(Name, Span)> {
        let Kind::ModeName(name) = self.peek() else {
            return Err(self.missing("The name of a mode is needed here."));
        };
        self.at += 1;
        Ok((name, self.previous()))
    }

    /// What follows `exact` or `history`.
    pub fn known_curve(&mut self) -> Parsed<(Reference, Expr)> {
        let target = self.reference()?;
        if self.peek() == Kind::Open('(') {
            let time = self.bracketed()?;
            if !self.is_time(&time) {
                let error = fault(time.span, "This line holds for all times, so it names none.");
                return Err(error
                    .offer("Remove it", time.span, "")
                    .fixable_if(time.signed_number() == Some(0.0)));
            }
        }
        self.expect(Kind::Equals, "An = sign and a formula are needed here.")?;
        Ok((target, self.expression()?))
    }

    /// The span or, if `subject` reads an unknown, its window.
    fn bounded(
        &mut self,
        usage: &str,
        subject: &dyn Fn(&mut Self) -> Parsed<Option<Reference>>,
    ) -> Parsed<Body> {
        let body = |target, ends| match target {
            Some(target) => Body::Window { target, ends },
            None => Body::Span(ends),
        };
        let rest = &self.tokens[self.at..];
        if outermost(rest).any(|at| rest[at].kind == Kind::Keyword(Keyword::In)) {
            let target = subject(self)?;
            self.expect(Kind::Keyword(Keyword::In), usage)?;
            return Ok(body(target, self.interval()?));
        }
        let falls = self.tokens[self.at..]
            .iter()
            .any(|token| matches!(token.kind, Kind::Relation(Relation::AtLeast | Relation::Greater)));
        let signs =
            if falls { [Relation::AtLeast, Relation::Greater] } else { [Relation::AtMost, Relation::Less] };
        let sign = |parser: &mut Self| {
            let found = signs.iter().any(|&sign| parser.eat(Kind::Relation(sign)));
            if found { Ok(()) } else { Err(parser.missing(usage)) }
        };
        let first = self.sum()?;
        sign(self)?;
        let target = subject(self)?;
        sign(self)?;
        let second = self.sum()?;
        let (from, to) = if falls { (second, first) } else { (first, second) };
        Ok(body(target, Interval { from, to }))
    }

    fn interval(&mut self) -> Parsed<Interval> {
        fn ends(parser: &mut Parser) -> Parsed<Interval> {
            let from = parser.sum()?;
            if !(parser.eat(Kind::Dots) || parser.eat(Kind::Comma)) {
                return Err(parser.missing("A range needs two ends, as in 0..10 or [0, 10]."));
            }
            Ok(Interval { from, to: parser.sum()? })
        }
        let is_enclosed =
            matches!(self.peek(), Kind::Open(_)) && closing(self.tokens, self.at) + 1 == self.tokens.len();
        if is_enclosed { self.inside(ends) } else { ends(self) }
    }

    fn assignment(&mut self, purpose: Purpose) -> Parsed<Body> {
        let rest = &self.tokens[self.at..];
        let signs = outermost(rest).filter(|&at| rest[at].kind == Kind::Equals).count();
        let mut targets = Vec::new();
        for _ in 0..signs {
            let mut target = self.reference()?;
            if purpose == Purpose::Initial && self.peek() == Kind::Open('(') {
                target.at = Some(self.inside(Self::expression)?);
                target.span = self.since(target.span);
            }
            let fits = match purpose {
                Purpose::Initial => target.at.is_some() || self.scope.discrete && target.index.is_some(),
                _ => target.primes == 0,
            };
            if !fits || !self.eat(Kind::Equals) {
                return Err(fault(
                    target.span,
                    "A chain of = signs joins only initial values, or only definitions. Put each statement on its own line.",
                ));
            }
            targets.push(target);
        }
        let value = self.expression()?;
        if purpose == Purpose::Initial {
            if self.peek() == Kind::Keyword(Keyword::In) {
                return Err(fault(
                    self.here(),
                    "Only a parameter takes a range. Write y0 = 1 in 0..3 and y(0) = y0.",
                ));
            }
            return Ok(Body::Initial { targets, value });
        }
        let range = if self.eat_keyword(Keyword::In) { Some(self.interval()?) } else { None };
        Ok(Body::Define { targets, value, range })
    }

    fn function_definition(&mut self) -> Parsed<Body> {
        let (Kind::Defined(name) | Kind::Local(name)) = self.peek() else { return Err(self.unexpected()) };
        self.at += 1;
        let arguments = self.inside(|parser| {
            let mut arguments = Vec::new();
            while let Kind::Local(argument) = parser.peek() {
                if arguments.contains(&argument) {
                    return Err(fault(
                        parser.here(),
                        format!("The argument {} is named twice.", parser.here().quote(parser.text)),
                    ));
                }
                arguments.push(argument);
                parser.at += 1;
                parser.eat(Kind::Comma);
            }
            Ok(arguments)
        })?;
        self.expect(Kind::Equals, "An = sign and a formula are needed here.")?;
        Ok(Body::Function { name, arguments, value: self.expression()? })
    }

    fn equation(&mut self) -> Parsed<Body> {
        let rest = &self.tokens[self.at..];
        let has = |kind: Kind| rest.iter().find(|token| token.kind == kind);
        if has(Kind::Equals).is_none() && !rest.iter().any(|token| matches!(token.kind, Kind::Stray(_))) {
            if let Some(sign) = has(Kind::Assign) {
                let message = format!(
                    "An equation or a definition is written with =, not {}.",
                    sign.span.of(self.text)
                );
                return Err(fault(sign.span, message).replace(sign.span, "="));
            }
            let span = self.here().to(self.tokens[self.tokens.len() - 1].span);
            let advice = match outermost(rest).any(|at| matches!(rest[at].kind, Kind::Relation(_))) {
                true => {
                    "A span has two ends, as in 0 <= t <= 10. To act at a level, write as in when y falls to 0: stop."
                }
                false => "To carry a line on, end the one before with an operator.",
            };
            let error = fault(span, format!("This is not an equation: it has no = sign. {advice}"));
            let after = self.text[span.end as usize..].split(is_line_break).next().unwrap_or_default();
            let hides_more = after.contains('=');
            let error = error.offer("Make it a comment", self.tokens[0].span.before(), "# ");
            return Err(error.fixable_if(!hides_more && self.is_prose()));
        }
        let left = self.sum()?;
        if !self.eat(Kind::Equals) {
            return Err(self.unexpected());
        }
        Ok(Body::Equation { left, right: self.expression()? })
    }

    /// Whether the statement is a heading such as `Exercise 3`, and no part of the model such as `+ sin(t)`.
    fn is_prose(&self) -> bool {
        let count = |test: fn(Kind) -> bool| self.tokens.iter().filter(|token| test(token.kind)).count();
        let words = count(|kind| matches!(kind, Kind::Word(_) | Kind::Keyword(_) | Kind::Colon));
        let numbers = count(|kind| matches!(kind, Kind::Number(_)));
        let is_title = self.tokens[0].span.of(self.text).starts_with(char::is_uppercase)
            && matches!(kind_at(self.tokens, 1), Kind::Number(_));
        matches!(self.tokens[0].kind, Kind::Word(_))
            && numbers <= usize::from(is_title)
            && words + numbers == self.tokens.len()
    }

    fn event(&mut self) -> Parsed<Body> {
        const USAGE: &str = "An event says how a level is reached: rises to, falls to or crosses, as in when y falls to 0: stop.";
        let is_direction =
            |kind| matches!(kind, Kind::Keyword(Keyword::Rises | Keyword::Falls | Keyword::Crosses));
        if !self.tokens.iter().any(|token| is_direction(token.kind)) {
            let rest = &self.tokens[self.at..];
            let sign = rest
                .iter()
                .take_while(|token| token.kind != Kind::Colon)
                .find(|token| matches!(token.kind, Kind::Relation(_) | Kind::Equals));
            let Some(sign) = sign else { return Err(fault(self.previous(), USAGE)) };
            let words = match sign.kind {
                Kind::Relation(Relation::Less | Relation::AtMost) => "falls to",
                Kind::Relation(Relation::Greater | Relation::AtLeast) => "rises to",
                _ => "crosses",
            };
            let padded = if sign.spaced { words.into() } else { format!(" {words} ") };
            return Err(fault(sign.span, USAGE).offer(words, sign.span, padded));
        }
        let guard = self.sum()?;
        let direction = match self.peek() {
            Kind::Keyword(Keyword::Rises) => Direction::Rising,
            Kind::Keyword(Keyword::Falls) => Direction::Falling,
            Kind::Keyword(Keyword::Crosses) => Direction::Either,
            _ => return Err(self.missing(USAGE)),
        };
        self.at += 1;
        if direction != Direction::Either {
            self.expect(Kind::Keyword(Keyword::To), USAGE)?;
        }
        let level = self.sum()?;
        self.expect(
            Kind::Colon,
            "A colon and an action must follow the level, as in when y falls to 0: stop.",
        )?;
        let mut actions = vec![self.action()?];
        while self.eat(Kind::Comma) {
            actions.push(self.action()?);
        }
        Ok(Body::When { guard, direction, level, actions })
    }

    fn action(&mut self) -> Parsed<Action> {
        const USAGE: &str = "An action is needed here: name := value, goto a mode, stop or record.";
        if self.eat_keyword(Keyword::Stop) {
            return Ok(Action::Stop);
        } else if self.eat_keyword(Keyword::Record) {
            return Ok(Action::Record);
        } else if self.eat_keyword(Keyword::Goto) {
            return self.mode_name().map(|(name, span)| Action::Goto(name, span));
        }
        let sets = |kind| matches!(kind, Kind::Assign | Kind::Equals);
        if !self.tokens[self.at..].iter().any(|token| sets(token.kind)) {
            return Err(self.missing(USAGE));
        }
        let target = self.reference()?;
        if self.peek() == Kind::Equals {
            return Err(
                fault(self.here(), "An action sets a value with :=, not =.").replace(self.here(), ":=")
            );
        }
        self.expect(Kind::Assign, USAGE)?;
        Ok(Action::Set(target, self.expression()?))
    }
}
