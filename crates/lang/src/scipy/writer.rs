//! The part of a script that is code: constants, the model's functions, and a driver that suits them.

use numeric::Sort;
use std::collections::HashMap;

use super::boundary::Outline;
use super::expression::{Printer, literal};
use super::names::{self, Names};
use super::{Verdict, tolerance};
use crate::build::{Event, Target};
use crate::graph::{Id, NAN, Op, uses};
use crate::{Boundary, Model};

const INDENT: &str = "    ";

pub struct Writer<'a> {
    model: &'a Model,
    pub printer: Printer,
    /// What events change besides the state: the mode, then the parameters that actions set.
    held: Vec<String>,
    /// Whether the run is made of several calls of `solve_ivp`.
    is_piecewise: bool,
}

impl<'a> Writer<'a> {
    pub fn new(model: &'a Model) -> Self {
        let (shape, mut names) = (&model.shape, Names::new());
        let builder = &mut *shape.builder.borrow_mut();
        builder.graph.set_parameters(&model.start.values);
        let time = names.fresh(model.independent());
        let mut all = |typed: &[String]| typed.iter().map(|name| names.fresh(name)).collect::<Vec<_>>();
        let state = all(model.unknowns());
        let parameters = all(&model.parameters().iter().map(|known| known.name.clone()).collect::<Vec<_>>());
        let modes = all(model.modes());
        let tables = all(&(1..=builder.graph.tables.len()).map(|n| format!("table{n}")).collect::<Vec<_>>());
        let mut named = HashMap::new();
        for (name, id) in builder.quantities() {
            named.entry(id).or_insert_with(|| names.fresh(&name));
        }
        let mode = (!modes.is_empty()).then(|| "mode".into());
        let held: Vec<String> =
            mode.into_iter().chain(shape.assigned.iter().map(|&index| parameters[index].clone())).collect();
        let is_piecewise = model.has_events()
            || !held.is_empty()
            || model.has_delays()
            || shape.column_nodes.iter().any(|&id| builder.graph.uses(id, uses::PAST));
        let is_piecewise = is_piecewise && model.boundary().is_none();
        let (looks_back, draws, is_special, lags) = Default::default();
        let printer = Printer {
            names,
            time,
            state,
            parameters,
            modes,
            tables,
            named,
            looks_back,
            draws,
            is_special,
            lags,
        };
        Writer { model, printer, held, is_piecewise }
    }

    pub fn body(&mut self, verdict: &Verdict) -> String {
        let (model, shape) = (self.model, &self.model.shape);
        let arguments = if self.is_piecewise { "state, held" } else { "state" };
        let (name, purpose) = match model.is_discrete() {
            true => ("step", "The next state."),
            false => ("rates", "The derivative of the state."),
        };
        let (mut lines, values) = self.print(&shape.rates);
        if let Some(slope) = &verdict.start_slope {
            let limit = names::list(&slope.iter().map(|&x| literal(x)).collect::<Vec<_>>(), INDENT);
            let at_start = format!("if {} == START:", self.printer.time);
            lines.splice(..0, [at_start, format!("{INDENT}return {limit}  # the limit there")]);
        }
        lines.push(format!("return {}", names::list(&values, INDENT)));
        let mut functions = self.function(name, arguments, purpose, &lines);
        functions += &self.returning("row", arguments, "The values of COLUMNS.", &shape.column_nodes);
        if self.is_piecewise {
            functions += &self.pieces();
        }
        let boundary = model.boundary();
        let constants = match &boundary {
            Some(boundary) => {
                functions += &self.conditions(boundary);
                self.boundary_constants(boundary, &verdict.outline)
            }
            None => self.constants(verdict),
        };
        let is_run = !model.is_discrete() && boundary.is_none();

        let mut code = String::from("\nimport sys\n");
        let needs = [
            (self.is_piecewise, "from collections import namedtuple\n"),
            (self.printer.draws, "from functools import cache\n"),
            (true, "\nimport numpy as np\n"),
            (self.printer.is_special, "from scipy import special\n"),
            (is_run, "from scipy.integrate import solve_ivp\n"),
            (boundary.is_some(), "from scipy.integrate import solve_bvp\n"),
            (!self.printer.tables.is_empty(), "from scipy.interpolate import CubicSpline\n"),
            (self.printer.draws, include_str!("python/draw.py")),
            (true, &constants),
            (true, &functions),
            (self.printer.looks_back, include_str!("python/past.py")),
            (self.is_piecewise, include_str!("python/piecewise.py")),
            (model.is_discrete(), include_str!("python/discrete.py")),
            (!self.is_piecewise && is_run, include_str!("python/plain.py")),
            (boundary.is_some(), include_str!("python/boundary.py")),
            (true, include_str!("python/main.py")),
        ];
        code.extend(needs.iter().filter(|(is_needed, _)| *is_needed).map(|(_, text)| *text));
        code
    }

    fn print(&mut self, roots: &[Id]) -> (Vec<String>, Vec<String>) {
        self.printer.print(&mut self.model.shape.builder.borrow_mut().graph, roots)
    }

    /// The node as typed, so that it follows the script's parameters, unless something has overruled it.
    fn giving(&self, node: Id, value: f64) -> Id {
        let graph = &mut self.model.shape.builder.borrow_mut().graph;
        let is_drawn = graph.uses(node, uses::RANDOM)
            && self.model.start.state_for(&self.model.shape, 1) != self.model.start.state;
        if graph.value(node) == value || is_drawn { node } else { graph.number(value) }
    }

    fn parameters(&self) -> String {
        let (model, mut code) = (self.model, String::new());
        for (index, (parameter, name)) in model.parameters().iter().zip(&self.printer.parameters).enumerate()
        {
            let fixed = model.shape.pinned.contains(&index).then_some("to change it, export the model again");
            let words: Vec<&str> = parameter.label.as_deref().into_iter().chain(fixed).collect();
            let mark = if words.is_empty() { "" } else { "  # " };
            code += &format!("{name} = {:?}{mark}{}\n", parameter.value, names::comment(&words.join("; ")));
        }
        for (index, name) in self.printer.modes.iter().enumerate() {
            code += &format!("{name} = {index}  # a mode\n");
        }
        for (spline, name) in model.shape.builder.borrow().graph.tables.iter().zip(&self.printer.tables) {
            let [times, values] = spline
                .knots()
                .map(|numbers| names::list(&numbers.iter().map(|&x| literal(x)).collect::<Vec<_>>(), INDENT));
            code +=
                &format!("{name} = CubicSpline(\n    {times},\n    {values},\n    bc_type=\"natural\",\n)\n");
        }
        if code.is_empty() { code } else { format!("\n{code}") }
    }

    fn constants(&mut self, verdict: &Verdict) -> String {
        let (model, shape) = (self.model, &self.model.shape);
        let [from, to] = shape.span.map_or([NAN; 2], |ends| ends.map(|end| end.node));
        let typed = [
            (shape.initial[0].time.node, model.initial_time()),
            (from, model.span().0),
            (to, model.span().1),
        ];
        let state =
            shape.initial.iter().map(|given| given.value.node).zip(model.initial_state().iter().copied());
        let mut roots: Vec<Id> =
            typed.into_iter().chain(state).map(|(node, value)| self.giving(node, value)).collect();
        let lags_from = roots.len();
        roots.extend(&self.printer.lags);
        let (lines, values) = self.print(&roots);

        let mut code = self.parameters() + "\n";
        if self.printer.draws {
            code += &format!("{} = {}\n", self.printer.time, literal(model.initial_time()));
        }
        lines.iter().for_each(|line| code += &format!("{line}\n"));
        let columns: Vec<String> = model.columns().iter().map(|name| names::string(name)).collect();
        code += &format!(
            "START = {}\nSPAN = ({}, {})\nINITIAL = {}\nCOLUMNS = {}\n",
            values[0],
            values[1],
            values[2],
            names::list(&values[3..lags_from], ""),
            names::list(&columns, ""),
        );
        if self.is_piecewise {
            code += &match &values[lags_from..] {
                [] => "LAG = np.inf  # there is no delay\n".into(),
                lags => format!("LAG = min({})  # the shortest delay\n", names::list(lags, "")),
            };
        }
        if !model.is_discrete() {
            // A long step could pass over a brief pulse.
            let is_smooth = model.is_autonomous() && !model.has_events() && shape.switch_ops.is_empty();
            let longest = if is_smooth { "np.inf" } else { "abs(SPAN[1] - SPAN[0]) / 1000" };
            let method = if verdict.is_stiff { "Radau" } else { "DOP853" };
            let each: Vec<String> = verdict.tolerances.iter().map(|power| format!("1e{power}")).collect();
            let atol = match verdict.tolerances.iter().all(|&power| power == tolerance::USUAL) {
                true => format!("1e{}", tolerance::USUAL),
                false => names::list(&each, ""),
            };
            code += &format!(
                "MAX_STEP = {longest}\nSOLVER = dict(method=\"{method}\", rtol=1e-11, atol={atol}, max_step=MAX_STEP, dense_output=True)\n"
            );
        }
        code
    }

    /// The conditions as a function of the states at the points, and what the impulses do.
    fn conditions(&mut self, boundary: &Boundary) -> String {
        let (model, mut kicks, mut code) = (self.model, Vec::new(), String::new());
        let forward = model.shape.events.iter().filter(|event| event.direction == ode::Direction::Rising);
        for (event, t) in forward.zip(model.impulse_times()) {
            let name = self.printer.names.fresh("kick");
            code += &self.action(&name, event);
            kicks.push(format!("({}, {name})", literal(t)));
        }
        let own = std::mem::take(&mut self.printer.state);
        let names = (1..=boundary.points().len())
            .flat_map(|point| own.iter().map(move |name| format!("{name}_at{point}")));
        self.printer.state = names.map(|name| self.printer.names.fresh(&name)).collect();
        let misses: Vec<Id> = boundary.shape().rules[..own.len()].iter().map(|rule| rule.miss.node).collect();
        code += &self.returning(
            "conditions",
            "state",
            "Each is 0 once it is met, by the states at POINTS.",
            &misses,
        );
        self.printer.state = own;
        format!("{code}\n\nKICKS = {}\n", names::list(&kicks, ""))
    }

    fn boundary_constants(&self, boundary: &Boundary, outline: &Outline) -> String {
        let (model, (from, to)) = (self.model, self.model.span());
        let list = |numbers: &[f64], indent| {
            names::list(&numbers.iter().map(|&x| literal(x)).collect::<Vec<_>>(), indent)
        };
        let mut stops = [boundary.points(), &[from, to], &model.impulse_times(), &outline.switches].concat();
        stops.retain(|t| (from..=to).contains(t));
        stops.order_by(f64::total_cmp);
        stops.dedup();
        let columns: Vec<String> = model.columns().iter().map(|name| names::string(name)).collect();
        let rows: Vec<String> = outline.guess.iter().map(|row| list(row, INDENT)).collect();
        format!(
            "{}\nPOINTS = {}\nSTOPS = {}\nCOLUMNS = {}\nSOLVER = dict(tol=1e-7, max_nodes=10000)\n# Rows of a time and a state\nGUESS = {}\n",
            self.parameters(),
            list(boundary.points(), ""),
            list(&stops, ""),
            names::list(&columns, ""),
            names::list(&rows, ""),
        )
    }

    /// A function that names the entries of its arguments, and then has these lines.
    fn function(&self, name: &str, arguments: &str, purpose: &str, lines: &[String]) -> String {
        let mut code = format!("\n\ndef {name}({}, {arguments}):\n    # {purpose}\n", self.printer.time);
        for (argument, entries) in [("state", &self.printer.state), ("held", &self.held)] {
            if arguments.contains(argument) && !entries.is_empty() {
                code += &format!("    {} = {argument}\n", names::list(entries, INDENT));
            }
        }
        lines.iter().for_each(|line| code += &format!("    {line}\n"));
        code
    }

    fn returning(&mut self, name: &str, arguments: &str, purpose: &str, roots: &[Id]) -> String {
        let (mut lines, values) = self.print(roots);
        lines.push(format!("return {}", names::list(&values, INDENT)));
        self.function(name, arguments, purpose, &lines)
    }

    /// What the piecewise driver asks for: the events, what they hold, and the history.
    fn pieces(&mut self) -> String {
        let (model, shape) = (self.model, &self.model.shape);
        let (mut code, mut entries) = (String::new(), Vec::new());
        for (index, event) in shape.events.iter().enumerate() {
            let [guard, action] =
                ["guard", "action"].map(|word| self.printer.names.fresh(&format!("{word}{}", index + 1)));
            code += &self.guard(&guard, event);
            code += &self.action(&action, event);
            let direction = match event.direction {
                ode::Direction::Rising => 1,
                ode::Direction::Falling => -1,
                ode::Direction::Either => 0,
            };
            let mode = event.mode.map_or("None", |mode| &self.printer.modes[mode]);
            let [stops, impulse] =
                [event.stops, event.is_impulse()].map(|holds| if holds { "True" } else { "False" });
            entries
                .push(format!("Event({guard}, {action}, direction={direction}, mode={mode}, stops={stops}, impulse={impulse})"));
        }
        let mut held: Vec<Id> =
            (!model.modes().is_empty()).then_some(shape.starting_mode).into_iter().collect();
        for &index in &shape.assigned {
            held.push(shape.builder.borrow_mut().graph.leaf(Op::Parameter, index as u32, 1));
        }
        code += &self.returning("held_at_start", "state", "What events change besides the state.", &held);
        if self.printer.looks_back {
            let leaf = |index: usize| shape.builder.borrow_mut().graph.leaf(Op::State, index as u32, 0);
            let curves = shape.history.iter().enumerate();
            let curves: Vec<Id> =
                curves.map(|(index, curve)| curve.map_or(leaf(index), |curve| curve.node)).collect();
            code += &self.returning(
                "history",
                "state",
                "The state before START, given the initial one.",
                &curves,
            );
        }
        code + "\n\nEvent = namedtuple(\"Event\", \"guard action direction mode stops impulse\")\nEVENTS = "
            + &names::list(&entries, "")
            + "\n"
    }

    fn guard(&mut self, name: &str, event: &Event) -> String {
        let (mut lines, values) = self.print(&[event.guard]);
        lines.push(format!("return {}", values[0]));
        self.function(
            name,
            "state, held",
            &format!("The event on line {} is where this is 0.", event.line),
            &lines,
        )
    }

    fn action(&mut self, name: &str, event: &Event) -> String {
        let (mut lines, values) = self.print(&event.sets.iter().map(|set| set.1).collect::<Vec<_>>());
        for ((target, _), value) in event.sets.iter().zip(values) {
            let (list, index, name) = match *target {
                Target::State(index) => ("state", index, &self.printer.state[index]),
                Target::Parameter(index) => {
                    let name = &self.printer.parameters[index];
                    ("held", self.held.iter().position(|held| held == name).unwrap_or_default(), name)
                }
            };
            lines.push(format!("{list}[{index}] = {value}  # the new {name}"));
        }
        lines.extend(event.goto.map(|mode| format!("held[0] = {}", self.printer.modes[mode])));
        self.function(name, "state, held", &format!("What the event on line {} changes.", event.line), &lines)
    }
}
