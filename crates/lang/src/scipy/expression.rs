//! Nodes of the graph as Python expressions.

use std::collections::HashMap;

use super::names::Names;
use crate::graph::{Graph, Id, Op, ZERO, uses};
use crate::print::number;

/// Longer expressions are given a name, which also keeps them within what Python can parse.
const LONGEST: usize = 80;

/// How tightly an expression binds.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Choice,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

use Binding::*;

/// Text with a `{}` for each operand, and how tightly each operand must bind to go without brackets.
struct Form {
    text: String,
    binding: Binding,
    operands: Vec<(Id, Binding)>,
}

fn form(text: impl Into<String>, binding: Binding, operands: &[(Id, Binding)]) -> Form {
    Form { text: text.into(), binding, operands: operands.into() }
}

fn call(name: &str, operands: &[Id]) -> Form {
    let text = format!("{name}({})", vec!["{}"; operands.len()].join(", "));
    Form { text, binding: Atom, operands: operands.iter().map(|&id| (id, Choice)).collect() }
}

pub fn literal(value: f64) -> String {
    match value {
        std::f64::consts::PI => "np.pi".into(),
        f64::INFINITY => "np.inf".into(),
        f64::NEG_INFINITY => "-np.inf".into(),
        _ if value.is_nan() => "np.nan".into(),
        _ => number(value),
    }
}

/// The Python names of a model's things, and what the expressions printed so far have needed.
pub struct Printer {
    pub names: Names,
    pub time: String,
    pub state: Vec<String>,
    pub parameters: Vec<String>,
    pub modes: Vec<String>,
    pub tables: Vec<String>,
    /// The model's quantities and, once they have been needed, its longer shared parts.
    pub named: HashMap<Id, String>,
    pub looks_back: bool,
    pub draws: bool,
    /// Whether `scipy.special` is needed.
    pub is_special: bool,
    /// The delays that are longer than 0.
    pub lags: Vec<Id>,
}

impl Printer {
    /// The assignments that the roots need, and then each root.
    pub fn print(&mut self, graph: &mut Graph, roots: &[Id]) -> (Vec<String>, Vec<String>) {
        let mut readers: HashMap<Id, usize> = HashMap::new();
        roots.iter().for_each(|&root| *readers.entry(root).or_default() += 1);
        let mut forms = Vec::new();
        // A comparison with 0 does not have it as an operand.
        for id in graph.search(&[roots, &[ZERO]].concat(), &|_, _| true).into_iter().rev() {
            if readers.contains_key(&id) {
                let form = self.form(graph, id);
                form.operands.iter().for_each(|operand| *readers.entry(operand.0).or_default() += 1);
                forms.push((id, form));
            }
        }
        let (mut lines, mut printed) = (Vec::new(), HashMap::<Id, (String, Binding)>::new());
        for (id, form) in forms.into_iter().rev() {
            let mut text = String::new();
            for (position, run) in form.text.split("{}").enumerate() {
                text += run;
                if let Some((operand, needed)) = form.operands.get(position) {
                    let (inner, binding) = &printed[operand];
                    text += &if binding < needed { format!("({inner})") } else { inner.clone() };
                }
            }
            let is_shared = readers[&id] > 1 && text.len() > 16;
            let is_named = self.named.contains_key(&id) || is_shared || text.len() > LONGEST;
            if is_named && !form.operands.is_empty() {
                let wanted = format!("part{}", self.named.len() + 1);
                let name = self.named.entry(id).or_insert_with(|| self.names.fresh(&wanted));
                lines.push(format!("{name} = {text}"));
                printed.insert(id, (name.clone(), Atom));
            } else {
                printed.insert(id, (text, form.binding));
            }
        }
        (lines, roots.iter().map(|root| printed[root].0.clone()).collect())
    }

    fn form(&mut self, graph: &Graph, id: Id) -> Form {
        let node = graph.node(id);
        let [a, b, c] = node.fields;
        let atom = |name: &str| form(name, Atom, &[]);
        // Python's own numbers raise an error or turn complex where NumPy's, like the model's, give NaN.
        let is_numpy = |id: Id| graph.uses(id, uses::STATE | uses::PAST);
        match node.op {
            Op::Number => {
                form(literal(graph.value(id)), if graph.value(id) < 0.0 { Sign } else { Atom }, &[])
            }
            Op::Parameter => atom(&self.parameters[a as usize]),
            Op::Time => atom(&self.time),
            Op::Mode => atom("mode"),
            Op::State => atom(&self.state[a as usize]),
            Op::Random => {
                self.draws = true;
                let shift = if b == 0 { String::new() } else { format!(" + {}", b as i32) };
                atom(&format!("draw({a}, {}{shift})", self.time))
            }
            Op::Delayed if graph.value(a) == 0.0 => atom(&self.state[b as usize]),
            Op::Delayed => {
                self.looks_back = true;
                if !self.lags.contains(&a) {
                    self.lags.push(a);
                }
                form(format!("past({} - {{}})[{b}]", self.time), Atom, &[(a, Product)])
            }
            Op::Table if c == 0 => call(&self.tables[b as usize], &[a]),
            Op::Table => form(format!("{}({{}}, {c})", self.tables[b as usize]), Atom, &[(a, Choice)]),
            Op::Select => self.choice(graph, a, b, c),
            Op::Positive => form("np.heaviside({}, 0)", Atom, &[(a, Choice)]),
            Op::NotNegative => form("np.heaviside({}, 1)", Atom, &[(a, Choice)]),
            Op::Same => form("float({} == {})", Atom, &[(a, Sum), (b, Sum)]),
            Op::Add => form("{} + {}", Sum, &[(a, Sum), (b, Product)]),
            Op::Subtract => form("{} - {}", Sum, &[(a, Sum), (b, Product)]),
            Op::Negate => form("-{}", Sign, &[(a, Power)]),
            Op::Multiply if a == b => form("{}**2", Power, &[(a, Atom)]),
            Op::Multiply if graph.node(a).op == Op::Multiply && graph.node(a).fields[..2] == [b, b] => {
                form("{}**3", Power, &[(b, Atom)])
            }
            Op::Scale if graph.uses(a, uses::VARYING) || graph.value(a) == 0.0 => {
                form("{} * {} if {} else 0", Choice, &[(a, Product), (b, Sign), (a, Sum)])
            }
            Op::Multiply | Op::Scale => form("{} * {}", Product, &[(a, Product), (b, Sign)]),
            Op::Divide if is_numpy(a) || is_numpy(b) || graph.value(b).abs() > 0.0 => {
                form("{} / {}", Product, &[(a, Product), (b, Sign)])
            }
            Op::Divide => call("np.divide", &[a, b]),
            Op::Power if is_numpy(a) => form("{}**{}", Power, &[(a, Atom), (b, Power)]),
            Op::Power => call("np.float_power", &[a, b]),
            Op::EvenPower => form("np.float_power(abs({}), {})", Atom, &[(a, Choice), (b, Choice)]),
            Op::OddPower => form(
                "np.copysign(np.float_power(abs({}), {}), {})",
                Atom,
                &[(a, Choice), (b, Choice), (a, Choice)],
            ),
            Op::Erf | Op::Erfc | Op::Gamma | Op::Polygamma => {
                self.is_special = true;
                let operands = if node.op == Op::Polygamma { &[b, a][..] } else { &[a] };
                call(&format!("special.{}", function(node.op)), operands)
            }
            op => call(&format!("np.{}", function(op)), node.operands()),
        }
    }

    /// An `if`, or the `abs`, `min` or `max` that it stands for.
    fn choice(&self, graph: &Graph, condition: Id, then: Id, otherwise: Id) -> Form {
        let test = graph.node(condition);
        let excess = test.operands().first().copied().unwrap_or(ZERO);
        let inner = graph.node(excess);
        let [left, right] =
            if inner.op == Op::Subtract { [inner.fields[0], inner.fields[1]] } else { [excess, ZERO] };
        let compare = |sign: &str, left: Id, right: Id| {
            let text = format!("{{}} if {{}} {sign} {{}} else {{}}");
            form(text, Choice, &[(then, Sum), (left, Sum), (right, Sum), (otherwise, Choice)])
        };
        let is_negated = graph.node(otherwise).op == Op::Negate && graph.node(otherwise).fields[0] == then;
        match test.op {
            Op::NotNegative if then == excess && is_negated => call("abs", &[then]),
            Op::NotNegative if [left, right] == [then, otherwise] => call("np.maximum", &[then, otherwise]),
            Op::NotNegative if [right, left] == [then, otherwise] => call("np.minimum", &[then, otherwise]),
            Op::NotNegative => compare(">=", left, right),
            Op::Positive => compare(">", left, right),
            Op::Same if inner.op == Op::Mode => {
                let mode = &self.modes[graph.value(test.fields[1]) as usize];
                form(format!("{{}} if mode == {mode} else {{}}"), Choice, &[(then, Sum), (otherwise, Choice)])
            }
            _ => form("{} if {} else {}", Choice, &[(then, Sum), (condition, Sum), (otherwise, Choice)]),
        }
    }
}

/// NumPy's name for an operation.
fn function(op: Op) -> String {
    let name = format!("{op:?}").to_ascii_lowercase();
    match name.strip_prefix('a') {
        Some(inverted) => format!("arc{inverted}"),
        None if op == Op::Ln => "log".into(),
        None => name,
    }
}
