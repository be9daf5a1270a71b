//! Statements to a checked model: families expanded, functions inlined, equations solved.
//!
//! `expand` lists what the statements define, `lower` and `builtins` turn expressions into nodes, `equations`
//! decides which derivative each equation gives, `close` leaves only the state as input, and `shape` and
//! `conditions` gather the programs that a run needs.

mod answer;
mod boundary;
mod builtins;
mod close;
mod conditions;
mod coupled;
mod equations;
mod events;
mod expand;
mod impulses;
mod jumps;
mod lower;
mod names;
mod operators;
mod shape;
mod slips;
mod sparse;

use numeric::SortedMap;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

pub use answer::{Claim, FIRST_CONSTANT, HEIGHT, UNIT};
pub use boundary::Boundary;
pub use conditions::{Given, Placed};
pub use coupled::Coupling;
pub use events::{Event, Source, Target};
pub use shape::{Settable, Shape, Starts, build, methods_alone};

use crate::diagnostic::{Diagnostic, Fault, Lines, Span, fault};
use crate::graph::{Graph, Id, Op, uses};
use crate::limits;
use crate::model::Parameter;
use crate::syntax::ast::{Expr, Form, Reference, Statement};
use crate::syntax::builtin::Builtin;
use crate::syntax::characters::canonical;
use crate::syntax::method::Block;
use crate::syntax::scope::{Name, Scope};

/// Nodes visited or made, beyond which a model is refused even if few of them are its own operations.
const EFFORT: usize = 15 * limits::OPERATIONS;

/// A name, or one member of a family.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    name: Name,
    index: Option<i64>,
}

/// One copy of a statement: its `for` indices have values, and it may stand in a mode.
#[derive(Clone)]
struct Instance {
    statement: usize,
    locals: Vec<(Name, Id)>,
    mode: Option<usize>,
}

struct Definition {
    member: Member,
    span: Span,
    /// One, or one for each mode.
    cases: Vec<Instance>,
    parameter: Option<usize>,
}

struct Unknown {
    member: Member,
    first_use: Span,
    /// The order of its equations, and where the first of them stands.
    equation: Option<(u32, Span)>,
    /// What its highest derivative equals, everywhere or in some modes.
    rates: Vec<(Option<usize>, Id)>,
    /// Where it starts in the state.
    offset: usize,
}

impl Unknown {
    fn order(&self) -> u32 {
        self.equation.map_or(1, |equation| equation.0)
    }

    fn place(&self) -> Span {
        self.equation.map_or(self.first_use, |equation| equation.1)
    }
}

/// Something that is lowered once and remembered.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Task {
    Definition(usize),
    Call(Name, Vec<Id>),
}

/// Why lowering stopped.
enum Halt {
    Fault(Fault),
    /// The stack is getting deep: do this from the top, then try again.
    First(Box<(Task, Span)>),
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Halt {
        Halt::Fault(fault)
    }
}

type Lowered<T = Id> = Result<T, Halt>;

/// What is known while a model is built. It is kept, so that formulas can use the model's names.
#[derive(Default)]
pub struct Builder {
    /// The text that spans refer to: the model's, or a formula's while that is lowered.
    pub text: Rc<str>,
    lines: Lines,
    /// As typed, and with their matrices written out.
    pub typed: Rc<[Statement]>,
    pub statements: Rc<[Statement]>,
    pub methods: Rc<[Block]>,
    pub scope: Scope,
    pub graph: Graph,
    /// Values set from outside, by canonical name.
    overrides: SortedMap<String, f64>,

    modes: Vec<Name>,
    definitions: Vec<Definition>,
    definition_of: HashMap<Member, usize>,
    functions: HashMap<Name, usize>,
    unknowns: Vec<Unknown>,
    unknown_of: HashMap<Member, usize>,
    parameters: Vec<Parameter>,
    /// Nodes whose present values the model's shape relies on.
    pinned: Vec<Id>,
    /// Each parameter whose value is made from others, and its formula.
    made: Vec<(usize, Id)>,
    /// Those of them that must be whole numbers.
    whole: Vec<Id>,
    lags: Vec<Lag>,
    blocks: Vec<coupled::Block>,
    /// While boundary conditions are lowered, the points that they read.
    points: Option<boundary::Points>,

    done: HashMap<Task, Id>,
    under_way: HashSet<Task>,
    closed: HashMap<Id, Id>,
    is_complete: bool,
    depth: usize,
    operations: usize,
    local_reads: usize,
    draws: u32,
}

/// A delay as typed.
pub struct Lag {
    pub node: Id,
    /// The whole of `y(t - d)`, and the `y`.
    pub span: Span,
    pub name: Span,
}

impl Builder {
    fn new(text: &str, set: &[(String, f64)]) -> Result<Builder, Vec<Fault>> {
        let (typed, methods, mut scope) = crate::syntax::parse(text)?;
        let typed: Rc<[Statement]> = typed.into();
        let statements = match scope.has_lists {
            true => crate::matrices::write_out(&typed, text, &mut scope)?.into(),
            false => typed.clone(),
        };
        let overrides = set.iter().map(|(name, value)| (canonical(name), *value)).collect();
        let lines = Lines::new(text);
        let methods = methods.into();
        Ok(Builder {
            text: text.into(),
            lines,
            typed,
            statements,
            methods,
            scope,
            overrides,
            ..Builder::default()
        })
    }

    pub fn line(&self, span: Span) -> usize {
        self.lines.number(span.start as usize)
    }

    fn quote(&self, span: Span) -> String {
        span.quote(&self.text)
    }

    /// Counts operations against the limit.
    fn charge(&mut self, operations: usize, at: Span) -> Result<(), Fault> {
        self.operations += operations;
        self.graph.effort += 1;
        if self.operations > limits::OPERATIONS || self.graph.effort > EFFORT {
            return Err(limits::too_many_operations(at));
        }
        Ok(())
    }

    /// Changes the graph, counting the nodes made as operations.
    fn transform(&mut self, at: Span, change: &dyn Fn(&mut Graph) -> Id) -> Result<Id, Fault> {
        let before = self.graph.len();
        let changed = change(&mut self.graph);
        self.charge(self.graph.len() - before, at).map(|()| changed)
    }

    /// Runs some lowering to its end, doing first whatever it defers. However long a chain of definitions
    /// is, the stack stays shallow.
    fn drive<T>(&mut self, job: &dyn Fn(&mut Builder) -> Lowered<T>) -> Result<T, Fault> {
        let mut waiting: Vec<(Task, Span)> = Vec::new();
        let result = loop {
            let operations = self.operations;
            let halt = match waiting.last().cloned() {
                None => match job(self) {
                    Ok(value) => break Ok(value),
                    Err(halt) => halt,
                },
                Some((task, at)) => {
                    self.under_way.remove(&task.marker());
                    match self.obtain(&task, at) {
                        Ok(id) => {
                            self.done.insert(task, id);
                            waiting.pop();
                            continue;
                        }
                        Err(halt) => {
                            self.under_way.insert(task.marker());
                            halt
                        }
                    }
                }
            };
            match halt {
                Halt::Fault(fault) => break Err(fault),
                Halt::First(first) => waiting.push(*first),
            }
            self.operations = operations;
        };
        self.under_way.clear();
        result
    }

    /// The node for anything but a side of an equation, where impulses have no effect.
    fn node_for(&mut self, expr: &Expr, locals: &[(Name, Id)]) -> Result<Id, Fault> {
        let id = self.node_with_impulses(expr, locals)?;
        let is_impulse = |inner: &Expr| matches!(*inner.form, Form::Builtin(Builtin::Direct(Op::Impulse), _));
        if self.graph.uses(id, uses::IMPULSE) && expr.any(&mut |inner| is_impulse(inner)) {
            return Err(fault(expr.span, "An impulse has no value of its own. It belongs in an equation."));
        }
        Ok(self.graph.without_impulses(id))
    }

    /// The node for a constant part of a method.
    pub fn coefficient(&mut self, expr: &Expr, locals: &[(Name, Id)]) -> Result<Id, Fault> {
        let id = self.node_for(expr, locals)?;
        self.require(id, uses::VARYING, expr.span, "A method's coefficients must be constant")
    }

    fn node_with_impulses(&mut self, expr: &Expr, locals: &[(Name, Id)]) -> Result<Id, Fault> {
        self.drive(&|builder| builder.lower(expr, locals))
    }

    fn member_for(&mut self, reference: &Reference, instance: &Instance) -> Result<Member, Fault> {
        self.drive(&|builder| builder.member(reference, &instance.locals))
    }

    /// Refuses a node that depends on any of these things.
    fn require(&self, id: Id, none_of: u16, at: Span, rule: &str) -> Result<Id, Fault> {
        if !self.graph.uses(id, none_of) {
            return Ok(id);
        }
        let how = if self.graph.uses(id, none_of & uses::MOVING) {
            "changes during the run"
        } else {
            "is not constant"
        };
        Err(fault(at, format!("{rule}, but {} {how}.", self.quote(at))))
    }

    /// The parameters that some nodes depend on.
    pub fn parameters_in(&mut self, roots: &[Id]) -> Vec<usize> {
        let nodes = self.graph.nodes_using(roots, uses::PARAMETER);
        nodes.filter(|node| node.op == Op::Parameter).map(|node| node.fields[0] as usize).collect()
    }

    /// Lowers an expression typed apart from the model, at the given values of the parameters.
    pub fn formula(&mut self, text: &str, parameters: &[f64]) -> Result<(Expr, Id), Vec<Diagnostic>> {
        let model_text = std::mem::replace(&mut self.text, text.into());
        self.graph.set_parameters(parameters);
        self.begin_afresh();
        let lowered = crate::syntax::parse_expression(text, &mut self.scope).and_then(|expr| {
            let id = self.node_for(&expr, &[])?;
            self.close(id, expr.span)?;
            self.lags.iter().try_for_each(|lag| lag.check(self.graph.value(lag.node), text))?;
            Ok((expr, id))
        });
        self.text = model_text;
        lowered.map_err(|mut fault| {
            // A formula cannot hold a line that defines a parameter.
            fault.fixes.retain(|fix| !fix.replacement.contains('\n'));
            crate::diagnostic::locate(text, vec![fault])
        })
    }

    /// Whether the last formula would have been built or checked otherwise with other values of the parameters.
    pub fn has_read_values(&self) -> bool {
        !self.pinned.is_empty() || !self.lags.is_empty()
    }

    /// Gives a formula the limits of a whole model to itself.
    pub fn begin_afresh(&mut self) {
        (self.operations, self.graph.effort) = (0, 0);
        self.done.retain(|task, _| matches!(task, Task::Definition(_)));
        self.pinned.clear();
        self.whole.clear();
        self.lags.clear();
    }
}

impl Task {
    /// What stands for it while it is under way: a function may not call itself with any arguments.
    fn marker(&self) -> Task {
        match self {
            Task::Call(name, _) => Task::Call(*name, Vec::new()),
            definition => definition.clone(),
        }
    }
}

impl Lag {
    /// The same text as a product.
    pub fn as_product(&self, text: &str) -> String {
        format!("{}*{}", self.name.of(text), self.name.after().to(self.span).of(text))
    }

    pub fn check(&self, lag: f64, text: &str) -> Result<(), Fault> {
        if lag >= 0.0 && lag.is_finite() {
            return Ok(());
        }
        let (shown, product) = (self.span.quote(text), self.as_product(text));
        let message = match lag < 0.0 {
            true => format!(
                "{shown} has a negative delay: it would need the future. For a product, write {}.",
                crate::diagnostic::shorten(&product)
            ),
            false => format!("The delay in {shown} is not a finite number."),
        };
        Err(fault(self.span, message))
    }
}
