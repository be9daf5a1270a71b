//! A model apart from the values of its parameters: names, and the programs that a run needs.

use numeric::{Sort, SortedMap};
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::conditions::{Curve, Given, Placed};
use super::events::{Event, Target};
use super::{Boundary, Builder, Lag, Member};
use crate::diagnostic::{Fault, Span, fault, shorten};
use crate::emit::{self, Batches, Cruises, Swarm};
use crate::graph::{Careful, Id, Inputs, NAN, Node, Op, Program, Slots, ZERO, uses};
use crate::methods::Methods;
use crate::model::Parameter;
use crate::start::DEFAULT_LENGTH;
use crate::syntax::ast::Body;
use crate::syntax::characters::canonical;
use ode::Function;

pub struct Shape {
    pub text: Rc<str>,
    pub builder: RefCell<Builder>,
    pub formulas: crate::formula::Formulas,
    pub variations: crate::varying::Variations,
    pub independent: String,
    pub discrete: bool,
    pub unknowns: Vec<String>,
    pub columns: Vec<String>,
    pub modes: Vec<String>,
    pub parameters: Vec<Parameter>,
    /// The parameters that cannot change without building the model again.
    pub pinned: Vec<usize>,
    /// Those of them that size a family or feed a table.
    pub structural: Vec<usize>,
    /// Each parameter whose value is made from others, with its formula, after those others.
    pub made: Vec<(usize, Id)>,
    /// The parameters that actions set.
    pub assigned: Vec<usize>,
    /// What each canonical name that may be set from outside stands for.
    pub settable: SortedMap<String, Settable>,

    pub initial: Vec<Given>,
    /// Why it cannot be solved as it stands, if the text lacks some initial values.
    pub missing: Vec<Fault>,
    /// If there is one, every initial value is missing.
    pub boundary: Option<Boundary>,
    pub span: Option<[Placed; 2]>,
    /// The entries of the state that have a window, and its ends.
    pub windows: Vec<(usize, [Placed; 2])>,
    pub lags: Vec<Lag>,
    pub couplings: Vec<super::Coupling>,
    pub history: Vec<Option<Placed>>,
    pub exact: Vec<Option<Placed>>,
    pub events: Vec<Event>,
    /// The slope of each entry of the state, or its next value in a difference equation.
    pub rates: Vec<Id>,
    pub column_nodes: Vec<Id>,
    pub starting_mode: Id,
    pub slots: Slots,
    pub switch_ops: Vec<Op>,
    /// For each delay slot, the entry of the state that it reads.
    pub delayed: Vec<usize>,
    /// Where each divisor that can change sign is used.
    pub divisors: Vec<Span>,
    pub second_order: Option<Vec<(usize, usize)>>,
    pub is_autonomous: bool,
    pub is_lipschitz: bool,
    pub is_random: bool,
    pub programs: Programs,
    pub methods: Methods,
}

#[derive(Clone, Copy)]
pub enum Settable {
    Parameter(usize),
    /// A member of a family whose value is a plain number.
    Constant,
    /// A quantity, which follows from its definition.
    Derived,
    State(usize),
}

pub struct Programs {
    /// The times of the initial values, the ends of the span, the lags as typed, then the lag of each slot.
    pub constants: Program,
    pub initial: Program,
    /// The ends of each window.
    pub windows: Program,
    pub starting_mode: Program,
    pub slope: Program,
    /// The operand of each switch, or NaN for one that is not in use.
    pub switches: Program,
    pub divisors: Program,
    pub guards: Program,
    pub actions: Program,
    pub history: Program,
    pub columns: Program,
    jacobian: OnceCell<Program>,
    pub sparse_jacobian: super::sparse::SparseJacobian,
    /// The second and third derivatives.
    higher: [OnceCell<Program>; 2],
    careful_rates: OnceCell<Careful>,
    careful_columns: OnceCell<Careful>,
    pub batches: Batches,
    cruises: Cruises,
    pub swarm: Swarm,
}

impl Shape {
    pub fn careful_rates(&self) -> &Careful {
        self.programs.careful_rates.get_or_init(|| self.careful(&self.rates))
    }

    pub fn careful_columns(&self) -> &Careful {
        self.programs.careful_columns.get_or_init(|| self.careful(&self.column_nodes))
    }

    fn careful(&self, roots: &[Id]) -> Careful {
        Careful::new(&mut self.builder.borrow_mut().graph, roots, &self.slots)
    }

    /// The derivative of the rates of order 2 or 3. It reads its directions from the state, after the point.
    pub fn higher_derivative(&self, order: usize) -> &Program {
        self.programs.higher[order - 2].get_or_init(|| {
            let (graph, n) = (&mut self.builder.borrow_mut().graph, self.rates.len() as u32);
            let along = |roots: Vec<Id>, k: u32| graph.derivatives_along(&roots, n, k * n);
            let roots = (1..=order as u32).fold(self.rates.clone(), along);
            Program::new(graph, &roots, &self.slots)
        })
    }

    /// Lends the model's loops, and what they evaluate.
    pub fn with_cruises<R>(&self, work: impl FnOnce(&Cruises, &emit::Programs) -> R) -> R {
        let of = |function| match function {
            Function::Slope => &self.programs.slope,
            Function::Jacobian => self.jacobian_column(),
            Function::Guards => &self.programs.guards,
            Function::Margins => &self.programs.switches,
            Function::Divisors => &self.programs.divisors,
        };
        work(&self.programs.cruises, &emit::Programs { of: &of, switches: &self.switch_ops })
    }

    /// The program of the column that its inputs select.
    fn jacobian_column(&self) -> &Program {
        self.programs.jacobian.get_or_init(|| {
            let graph = &mut self.builder.borrow_mut().graph;
            let derivatives = graph.directional_derivatives(&self.rates);
            Program::new(graph, &derivatives, &self.slots).hot()
        })
    }

    /// Writes the Jacobian row by row. Its program gives the one column that the inputs select.
    pub fn jacobian(&self, inputs: &Inputs, out: &mut [f64]) {
        let program = self.jacobian_column();
        let n = self.rates.len();
        for (column, out) in out.chunks_mut(n).enumerate().take(n) {
            program.evaluate(&Inputs { selected: column, ..*inputs }, out);
        }
        for row in 0..n {
            (0..row).for_each(|column| out.swap(row * n + column, column * n + row));
        }
    }
}

/// Whether a text must give every initial value.
#[derive(Clone, Copy, PartialEq)]
pub enum Starts {
    Required,
    Optional,
}

/// The methods of a text that need have no equation, and the values of its parameters.
pub fn methods_alone(text: &str, set: &[(String, f64)]) -> Result<(Methods, Vec<f64>), Vec<Fault>> {
    let mut builder = Builder::new(text, set)?;
    builder.expand()?;
    let methods = Methods::lower(&mut builder)?;
    let settable = builder.settable_names(&[]);
    let is_unknown =
        |name: &&String| matches!(settable.get(&canonical(name)), None | Some(Settable::Derived));
    if let Some(name) = set.iter().map(|set| &set.0).find(is_unknown) {
        return Err(fault(Span::default(), format!("There is no parameter {} to set.", shorten(name))).into());
    }
    Ok((methods, builder.parameters.iter().map(|parameter| parameter.value).collect()))
}

pub fn build(text: &str, set: &[(String, f64)], starts: Starts) -> Result<Shape, Vec<Fault>> {
    let mut builder = Builder::new(text, set)?;
    builder.check_primes()?;
    let instances = builder.expand()?;
    builder.check_kind()?;
    let quantities = builder.lower_definitions()?;
    let mut order = builder.solve_equations(&instances)?;
    let mut given = builder.initial_values(&instances)?;
    builder.declare_found(&instances)?;
    let unknowns = builder.lay_out(&mut order, &given)?;
    let mut rates = builder.rates(&order)?;
    let mut boundary = builder.boundary(&instances, &mut given, &order, unknowns.len())?;
    let (initial, mut missing) = builder.match_initial_values(given, &order, unknowns.len())?;
    if let Some(boundary) = &boundary {
        missing = vec![boundary.has_no_start()];
    } else if starts == Starts::Required && !missing.is_empty() {
        return Err(missing);
    }
    let windows = builder.windows(&instances)?;
    let span = builder.span(&instances)?;
    if builder.scope.discrete {
        builder.whole.extend(span.iter().flatten().map(|end| end.node));
    }
    let history = builder.curves(&instances, &order, unknowns.len(), Curve::History)?;
    let known = if builder.has_open_answer() { &[] } else { &instances[..] };
    let exact = builder.curves(known, &order, unknowns.len(), Curve::Exact)?;
    let t = builder.graph.value(initial[0].time.node);
    let natural = boundary.as_ref().map_or([t, t + DEFAULT_LENGTH], |boundary| boundary.typed_ends);
    let t = natural[0];
    let ends = span.map_or(natural, |ends| ends.map(|end| builder.graph.value(end.node)));
    let impulses = builder.impulses(&mut rates, [t, ends[0], ends[1]])?;
    let events = builder.events(&instances, impulses)?;
    let starting_mode = builder.starting_mode(&instances)?;
    let targets = events.iter().flat_map(|event| &event.sets);
    let mut assigned: Vec<usize> = targets
        .filter_map(|set| if let Target::Parameter(index) = set.0 { Some(index) } else { None })
        .collect();
    assigned.order();
    assigned.dedup();
    let (columns, column_nodes) = builder.columns(&order, &quantities, &assigned)?;
    let methods = Methods::lower(&mut builder)?;
    builder.check_unused_functions()?;

    let (guards, actions) = (builder.guard_nodes(&events), builder.action_nodes(&events));
    let [switches, divisors] = builder.watched(&rates);
    let mut delays = builder.graph.using(&[&rates[..], &guards, &actions].concat(), uses::PAST);
    delays.retain(|&id| builder.graph.node(id).op == Op::Delayed);
    let slots = Slots { switches: switches.iter().map(|switch| switch.0).collect(), delays };
    if let Some(boundary) = &mut boundary {
        builder.vet_boundary(boundary, &events, &[&rates[..], &actions].concat())?;
    }

    let constants: Vec<Id> = (initial.iter().map(|given| given.time.node))
        .chain(span.map_or([ZERO; 2], |ends| ends.map(|end| end.node)))
        .chain(builder.lags.iter().map(|lag| lag.node))
        .chain(slots.delays.iter().map(|&id| builder.graph.node(id).fields[0]))
        .collect();
    let mut program = |roots: &[Id]| Program::new(&mut builder.graph, roots, &slots);
    let programs = Programs {
        constants: program(&constants),
        initial: program(&initial.iter().map(|given| given.value.node).collect::<Vec<_>>()),
        windows: program(&windows.iter().flat_map(|window| window.1.map(|end| end.node)).collect::<Vec<_>>()),
        starting_mode: program(&[starting_mode]),
        slope: program(&rates).hot(),
        switches: program(&switches.iter().map(|switch| switch.1).collect::<Vec<_>>()).hot(),
        divisors: program(&divisors.iter().map(|divisor| divisor.1).collect::<Vec<_>>()).hot(),
        guards: program(&guards).hot(),
        actions: program(&actions),
        history: program(&Placed::nodes(&history)),
        columns: program(&column_nodes),
        jacobian: OnceCell::new(),
        sparse_jacobian: Default::default(),
        higher: Default::default(),
        careful_rates: OnceCell::new(),
        careful_columns: OnceCell::new(),
        batches: Batches::default(),
        cruises: Cruises::default(),
        swarm: Swarm::default(),
    };

    let has_impulses = events.iter().any(Event::is_impulse);
    let (pinned, whole) = (std::mem::take(&mut builder.pinned), std::mem::take(&mut builder.whole));
    let made = std::mem::take(&mut builder.made);
    builder.parameters_in(&whole).into_iter().for_each(|index| builder.parameters[index].whole = true);
    Ok(Shape {
        formulas: Default::default(),
        variations: Default::default(),
        text: builder.text.clone(),
        independent: columns[0].clone(),
        discrete: builder.scope.discrete,
        columns,
        column_nodes,
        starting_mode,
        modes: builder.modes.iter().map(|&mode| builder.scope.spelling(mode).into()).collect(),
        parameters: builder.parameters.clone(),
        pinned: builder
            .parameters_in(&made.iter().map(|made| made.1).chain(pinned.clone()).collect::<Vec<_>>()),
        structural: builder.parameters_in(&pinned),
        made,
        assigned,
        settable: builder.settable_names(&unknowns),
        missing,
        boundary,
        span,
        windows,
        lags: std::mem::take(&mut builder.lags),
        couplings: builder.couplings()?,
        history,
        exact,
        events,
        switch_ops: slots.switches.iter().map(|&id| builder.graph.node(id).op).collect(),
        delayed: slots.delays.iter().map(|&id| builder.graph.node(id).fields[1] as usize).collect(),
        divisors: divisors.iter().map(|divisor| builder.graph.origin_of(divisor.0)).collect(),
        slots,
        second_order: builder.second_order(&order, &rates),
        is_autonomous: !has_impulses && !rates.iter().any(|&rate| builder.graph.uses(rate, uses::TIME)),
        is_lipschitz: builder.is_lipschitz(&rates),
        is_random: builder.draws > 0,
        programs,
        methods,
        unknowns,
        rates,
        initial,
        builder: RefCell::new(builder),
    })
}

impl Builder {
    fn check_kind(&self) -> Result<(), Fault> {
        let is_continuous =
            |body: &Body| matches!(body, Body::When { .. } | Body::Mode(_) | Body::History { .. });
        match self.statements.iter().find(|statement| self.scope.discrete && is_continuous(&statement.body)) {
            Some(statement) => Err(fault(
                statement.span,
                "Events, modes and histories belong to differential equations. In a difference equation, use if.",
            )),
            None => Ok(()),
        }
    }

    fn rates(&mut self, order: &[usize]) -> Result<Vec<Id>, Fault> {
        let mut rates = Vec::new();
        for &unknown in order {
            let (highest, equation) = (self.unknowns[unknown].order(), self.unknowns[unknown].equation);
            for next in 1..=highest {
                let leaf = self.graph.leaf(Op::Unknown, unknown as u32, next);
                let rate = if next < highest { self.by_mode(unknown, Some(leaf)) } else { leaf };
                rates.push(
                    self.close_with_impulses(rate, equation.map_or(Span::default(), |equation| equation.1))?,
                );
            }
        }
        Ok(rates)
    }

    fn columns(
        &mut self,
        order: &[usize],
        quantities: &[(Member, Id, Span)],
        assigned: &[usize],
    ) -> Result<(Vec<String>, Vec<Id>), Fault> {
        let mut names = vec![self.scope.spelling(self.scope.independent()).to_string()];
        let mut nodes = vec![crate::graph::TIME];
        for &unknown in order {
            // A sequence's later values are its later rows.
            for order in 0..if self.scope.discrete { 1 } else { self.unknowns[unknown].order() } {
                names.push(self.derivative_name(unknown, order));
                let leaf = self.graph.leaf(Op::Unknown, unknown as u32, order);
                nodes.push(self.close(leaf, self.unknowns[unknown].first_use)?);
            }
        }
        for &(member, id, span) in quantities {
            names.push(self.member_name(member));
            nodes.push(self.close(id, span)?);
        }
        for &index in assigned {
            names.push(self.parameters[index].name.clone());
            nodes.push(self.graph.leaf(Op::Parameter, index as u32, 1));
        }
        Ok((names, nodes))
    }

    fn settable_names(&self, unknowns: &[String]) -> SortedMap<String, Settable> {
        let definitions = self.definitions.iter().enumerate().map(|(index, definition)| {
            let is_constant = self
                .done
                .get(&super::Task::Definition(index))
                .is_some_and(|&id| self.graph.as_number(id).is_some());
            let kind = match definition.parameter {
                Some(parameter) => Settable::Parameter(parameter),
                None if is_constant && definition.member.index.is_some() => Settable::Constant,
                None => Settable::Derived,
            };
            (canonical(&self.member_name(definition.member)), kind)
        });
        definitions
            .chain(unknowns.iter().enumerate().map(|(index, name)| (canonical(name), Settable::State(index))))
            .collect()
    }

    /// The pairs of position and velocity, if every equation is x″ = f(t, x).
    fn second_order(&mut self, order: &[usize], rates: &[Id]) -> Option<Vec<(usize, usize)>> {
        let pairs: Vec<(usize, usize)> = (0..rates.len() / 2).map(|pair| (2 * pair, 2 * pair + 1)).collect();
        let is_pair = |&(position, velocity): &(usize, usize)| {
            let node = self.graph.node(rates[position]);
            (node.op, node.fields[0]) == (Op::State, velocity as u32)
        };
        if !(order.iter().all(|&unknown| self.unknowns[unknown].order() == 2) && pairs.iter().all(is_pair)) {
            return None;
        }
        let forces: Vec<Id> = pairs.iter().map(|pair| rates[pair.1]).collect();

        let is_velocity = |node: Node| match node.op {
            Op::State => node.fields[0] % 2 == 1,
            op => op == Op::Delayed && node.fields[1] % 2 == 1,
        };
        (!self.graph.nodes_using(&forces, uses::STATE | uses::PAST).any(is_velocity)).then_some(pairs)
    }

    /// The switches in the rates with their operands, and the divisors with their uses. Each value is NaN
    /// where the branches taken do not lead to it.
    fn watched(&mut self, rates: &[Id]) -> [Vec<(Id, Id)>; 2] {
        let conditions = self.graph.conditions(rates);
        let (mut switches, mut divisors) = (Vec::new(), Vec::new());
        let mut seen = std::collections::HashSet::new();
        for id in self.graph.using(rates, uses::MOVING) {
            let node = self.graph.node(id);
            let (list, watched) = match node.op {
                op if op.is_switch() => (&mut switches, node.fields[0]),
                Op::Divide if self.graph.uses(node.fields[1], uses::MOVING) => {
                    (&mut divisors, self.base_of_steep_power(node.fields[1]))
                }
                Op::EvenPower | Op::OddPower if self.graph.value(node.fields[1]) < 0.0 => {
                    (&mut divisors, node.fields[0])
                }
                Op::Tan => (&mut divisors, self.graph.unary(Op::Cos, node.fields[0])),
                _ => continue,
            };
            let value = self.graph.select(conditions[&id], watched, NAN);
            if node.op.is_switch() || seen.insert(value) {
                list.push((id, value));
            }
        }
        [switches, divisors]
    }

    /// u^1.5 vanishes where u does, and u is the cheaper to find and the slower to change.
    fn base_of_steep_power(&self, id: Id) -> Id {
        let Node { op, fields: [base, exponent, _] } = self.graph.node(id);
        let is_steep = |exponent: f64| exponent > 1.0 && exponent.fract() != 0.0;
        if op == Op::Power && self.graph.as_number(exponent).is_some_and(is_steep) { base } else { id }
    }

    /// Whether the rates are made only of operations that are smooth wherever they have a value.
    fn is_lipschitz(&mut self, rates: &[Id]) -> bool {
        use Op::*;
        self.graph.using(rates, uses::STATE).into_iter().all(|id| match self.graph.node(id) {
            Node { op: Power | EvenPower | OddPower, fields } => {
                self.graph.as_number(fields[1]).is_some_and(|power| power >= 1.0)
            }
            Node { op, .. } => {
                matches!(op, State | Add | Subtract | Multiply | Divide | Negate | Exp | Sin | Cos)
            }
        })
    }
}
