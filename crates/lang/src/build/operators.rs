//! Reads the equations again as operators on the unknowns, and finds what drives them.
//!
//! A finished model has lost both: its equations are divided through, and its functions are written out.

use std::rc::Rc;

use numeric::kronecker;
use numeric::linear::{dot, largest};

use super::{Builder, Instance, Task};
use crate::diagnostic::{Fault, Span};
use crate::graph::{Id, Inputs, Op, Program, Slots, Spline, TIME, ZERO, uses};
use crate::linear_form::{Entry, Input, LinearForm, NotLinear, Operator, Output};
use crate::model::Model;
use crate::syntax::ast::Body;

/// More named inputs than this would only lengthen a menu.
const MOST_NAMED: usize = 12;
/// A sinusoid meets f″ + ω²f = 0 to this share of f″, at so many times.
const SINUSOID: (f64, u32) = (1e-9, 12);

/// An expression as operators on some unknowns, and what is left.
struct Split {
    operators: Vec<Operator>,
    rest: Id,
}

/// A function or a quantity that depends on time alone.
struct Signal {
    name: String,
    node: Id,
    /// What must be replaced to put an arbitrary function in its place, each with its argument.
    uses: Vec<(Task, Id)>,
}

/// The equations, each as its left side less its right, and the columns by name.
struct Reading {
    equations: Vec<(Id, usize)>,
    columns: Vec<(String, Id)>,
}

/// The text has been built once, so only its size can stop it now.
impl From<Fault> for NotLinear {
    fn from(_: Fault) -> NotLinear {
        NotLinear::TooLarge
    }
}

impl Builder {
    pub fn linear_form(model: &Model) -> Result<LinearForm, NotLinear> {
        let builder = &mut Builder::new(model.text(), &model.start.set).map_err(|_| NotLinear::TooLarge)?;
        let instances = builder.expand()?;
        let typed = builder.read(&instances, model)?;
        let n = builder.unknowns.len();
        if n > LinearForm::MOST[0] {
            return Err(NotLinear::TooLarge);
        } else if n != typed.equations.len() {
            return Err(NotLinear::UnknownConstant);
        }
        let mut rows = Vec::new();
        for &(equation, line) in &typed.equations {
            rows.push(builder.split(equation, 0..n).map_err(|obstacle| obstacle(line))?);
        }
        let mut inputs = builder.named_inputs(&instances, model)?;
        let outputs = builder.outputs(&typed, n);
        let forced: Vec<bool> = rows.iter().map(|row| !builder.is_zero(row.rest)).collect();
        // Time-varying forcing is likelier to be meant than a constant, and a force on a mass than one on x′ = v.
        let rank = |equation: usize| match &rows[equation] {
            row if builder.graph.uses(row.rest, uses::VARYING) => 0,
            _ if forced[equation] => 1,
            row if row.operators.iter().any(|operator| operator.len() > 2) => 2,
            _ if equation == n - 1 => 3,
            _ => 4,
        };
        let ranks: Vec<usize> = (0..n).map(rank).collect();
        for equation in (0..5).flat_map(|rank| (0..n).filter(|&one| ranks[one] == rank).collect::<Vec<_>>()) {
            let operators: Vec<Operator> =
                (0..n).map(|row| vec![1.0; usize::from(row == equation)]).collect();
            if inputs.iter().any(|named| named.is_alone && named.operators == operators) {
                continue;
            }
            let forcing = builder.graph.unary(Op::Negate, rows[equation].rest);
            let entry = match forced[equation] {
                true => {
                    let mathml = crate::print::node(
                        &mut builder.graph,
                        forcing,
                        &builder.parameters,
                        model.independent(),
                    );
                    Entry::Forcing { equation, mathml }
                }
                false => Entry::Added { equation },
            };
            let is_alone = (0..n).all(|other| other == equation || !forced[other]);
            let frequency = builder.frequency(forcing, model);
            inputs.push(Input { entry, operators, frequency, is_alone, outputs: outputs.clone() });
        }
        Ok(LinearForm { equations: rows.into_iter().map(|row| row.operators).collect(), inputs })
    }

    fn read(&mut self, instances: &[Instance], model: &Model) -> Result<Reading, Fault> {
        let (statements, mut equations, mut known) = (self.statements.clone(), Vec::new(), Vec::new());
        self.lower_definitions()?
            .into_iter()
            .for_each(|(member, id, _)| known.push((self.member_name(member), id)));
        for instance in instances {
            let statement = &statements[instance.statement];
            let Body::Equation { left, right } = &statement.body else { continue };
            let left = self.node_with_impulses(left, &instance.locals)?;
            let right = self.node_with_impulses(right, &instance.locals)?;
            // In f = m x″ + k x, the forcing is f and not −f.
            let [left, right] =
                if self.graph.uses(left, uses::UNKNOWN) { [left, right] } else { [right, left] };
            equations.push((self.graph.binary(Op::Subtract, left, right), self.line(statement.span)));
        }
        for unknown in 0..self.unknowns.len() {
            for order in 0..model.unknowns().len() as u32 {
                let name = self.derivative_name(unknown, order);
                if !model.unknowns().contains(&name) {
                    break;
                }
                known.push((name, self.graph.leaf(Op::Unknown, unknown as u32, order)));
            }
        }
        let column = |name: &String| known.iter().find(|known| known.0 == *name).cloned();
        Ok(Reading {
            equations,
            columns: model.columns().iter().take(4 * LinearForm::MOST[1]).filter_map(column).collect(),
        })
    }

    fn is_zero(&self, id: Id) -> bool {
        self.graph.value(id) == 0.0 && !self.graph.uses(id, uses::VARYING)
    }

    /// The error lacks only its line.
    fn split(&mut self, root: Id, unknowns: std::ops::Range<usize>) -> Result<Split, fn(usize) -> NotLinear> {
        let mut split = Split { operators: vec![Vec::new(); unknowns.len()], rest: root };
        for leaf in self.graph.using(&[root], uses::UNKNOWN) {
            let node = self.graph.node(leaf);
            let (unknown, order) = (node.fields[0] as usize, node.fields[1] as usize);
            if node.op != Op::Unknown || !unknowns.contains(&unknown) {
                continue;
            }
            let parts = self.graph.linear_parts(split.rest, leaf);
            let Some((factor, rest)) = parts.filter(|parts| !self.graph.uses(parts.0, uses::UNKNOWN)) else {
                return Err(NotLinear::Nonlinear);
            };
            if self.graph.uses(factor, uses::VARYING) {
                return Err(NotLinear::Varying);
            } else if !self.graph.value(factor).is_finite() {
                return Err(NotLinear::Undefined);
            }
            let operator = &mut split.operators[unknown - unknowns.start];
            operator.resize(operator.len().max(order + 1), 0.0);
            (operator[order], split.rest) = (self.graph.value(factor), rest);
        }
        Ok(split)
    }

    /// The columns that hold nothing but the first `count` unknowns, and some unknown of the model's own.
    fn outputs(&mut self, reading: &Reading, count: usize) -> Vec<Output> {
        let n = self.unknowns.len();
        let output = |(name, id): &(String, Id)| {
            let Split { operators, rest } = self.split(*id, 0..count).ok()?;
            let is_output = self.is_zero(rest) && operators[..n].iter().any(|operator| !operator.is_empty());
            let operators = [&operators[..n], &[operators[n..].last().cloned().unwrap_or_default()]].concat();
            is_output.then(|| Output { name: name.clone(), operators })
        };
        reading.columns.iter().filter_map(output).collect()
    }

    fn signals(&mut self) -> Vec<Signal> {
        let mut signals = Vec::new();
        for (index, statement) in self.statements.clone().iter().enumerate() {
            if let Body::Function { name, arguments, .. } = &statement.body
                && arguments.len() == 1
                && let Ok(node) =
                    self.drive(&|builder| builder.obtain(&Task::Call(*name, vec![TIME]), Span::default()))
            {
                // A primed call differentiates the function of a symbol.
                let arguments = [TIME, self.graph.leaf(Op::Symbol, index as u32, 0)];
                let uses = arguments.map(|argument| (Task::Call(*name, vec![argument]), argument)).into();
                signals.push(Signal { name: self.scope.spelling(*name).into(), node, uses });
            }
        }
        for (index, definition) in self.definitions.iter().enumerate() {
            let task = Task::Definition(index);
            if let Some(&node) = self.done.get(&task).filter(|&&node| self.graph.uses(node, uses::TIME)) {
                signals.push(Signal {
                    name: self.member_name(definition.member),
                    node,
                    uses: vec![(task, TIME)],
                });
            }
        }
        signals.retain(|signal| !self.graph.uses(signal.node, uses::UNKNOWN));
        signals.truncate(MOST_NAMED);
        signals
    }

    /// The signals that the equations themselves name, and are linear in.
    fn named_inputs(&mut self, instances: &[Instance], model: &Model) -> Result<Vec<Input>, Fault> {
        let (signals, n) = (self.signals(), self.unknowns.len());
        if signals.is_empty() {
            return Ok(Vec::new());
        }
        // A table is a function of which the graph knows nothing, and whose derivatives it can take.
        let first_table = self.graph.tables.len();
        self.done.clear();
        for signal in &signals {
            let table = self.graph.tables.len() as u32;
            self.graph.tables.push(Rc::new(Spline::new(vec![0.0, 1.0], vec![f64::NAN; 2])));
            for (task, argument) in &signal.uses {
                self.done.insert(task.clone(), self.graph.make(Op::Table, [*argument, table, 0]));
            }
        }
        let (opaque, mut inputs) = (self.read(instances, model)?, Vec::new());
        for (table, signal) in (first_table as u32..).zip(signals) {
            // It becomes one more unknown.
            let mut exposed = |id: Id| {
                self.graph.substitute(id, uses::TIME, &mut |graph, node| {
                    let is_it = node.op == Op::Table && node.fields[..2] == [TIME, table];
                    is_it.then(|| graph.leaf(Op::Unknown, n as u32, node.fields[2]))
                })
            };
            let reading = Reading {
                equations: opaque.equations.iter().map(|&(id, line)| (exposed(id), line)).collect(),
                columns: opaque.columns.iter().map(|(name, id)| (name.clone(), exposed(*id))).collect(),
            };
            let rows = reading.equations.iter().map(|&(id, _)| self.split(id, 0..n + 1).ok());
            let Some(rows) = rows.collect::<Option<Vec<Split>>>() else { continue };
            let operators: Vec<Operator> =
                rows.iter().map(|row| row.operators[n].iter().map(|factor| 0.0 - factor).collect()).collect();
            if operators.iter().any(|operator| !operator.is_empty()) {
                inputs.push(Input {
                    entry: Entry::Named(signal.name),
                    operators,
                    frequency: self.frequency(signal.node, model),
                    is_alone: rows.iter().all(|row| self.is_zero(row.rest)),
                    outputs: self.outputs(&reading, n + 1),
                });
            }
        }
        Ok(inputs)
    }

    /// The ω with which f″ = −ω²f, if there is one.
    fn frequency(&mut self, curve: Id, model: &Model) -> Option<f64> {
        if self.graph.uses(curve, uses::SWITCH | uses::IMPULSE) {
            return None;
        }
        let slope = self.graph.time_derivative(curve);
        let bend = Some(self.graph.time_derivative(slope)).filter(|&bend| bend != ZERO)?;
        let program = Program::new(&mut self.graph, &[curve, bend], &Slots::default());
        let parameters: Vec<f64> = self.parameters.iter().map(|parameter| parameter.value).collect();
        let ((from, to), mut values, mut bends) = (model.span(), Vec::new(), Vec::new());
        for index in 1..=SINUSOID.1 {
            let t = from + (to - from) * kronecker::coordinate(index, 0);
            let both = program.values(&Inputs::new(t, &[], &parameters, 0));
            values.push(both[0]);
            bends.push(both[1]);
        }
        let square = -dot(&values, &bends) / dot(&values, &values);
        let slack = SINUSOID.0 * largest(&bends);
        let holds = values.iter().zip(&bends).all(|(value, bend)| (bend + square * value).abs() <= slack);
        (holds && square > 0.0).then(|| square.sqrt())
    }
}
