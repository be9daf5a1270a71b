//! Slow evaluation, for points at which the ordinary kind fails: nothing overflows, and rounding is tracked.

use numeric::approach::{self, Sample};
use numeric::wide::Wide;

use super::{Graph, Id, Inputs, Node, Op, Past, Slots};

/// A divisor must be this many times its rounding error, or the quotient means nothing.
const RESOLVED: f64 = 8.0;
/// Sizes that leave room for their rounding errors and for a few products.
const ORDINARY: std::ops::Range<f64> = 1e-200..1e200;

/// Some expressions, with operands given as positions in `nodes`.
pub struct Careful {
    nodes: Vec<Node>,
    /// Each node's value if it is a number, and its slot if it is a switch or a delayed value.
    data: Vec<(f64, usize)>,
    outputs: Vec<usize>,
    tables: Vec<std::rc::Rc<super::Spline>>,
}

fn apply(op: Op, a: Wide, b: Wide) -> Wide {
    use Op::*;
    let (x, y) = (a.narrow(), b.narrow());
    match op {
        Add => return a + b,
        Subtract => return a - b,
        Scale if a.is_zero() => return a,
        Multiply | Scale => return a * b,
        Divide => return a / b,
        Negate => return -a,
        Positive | NotNegative | Sign => return op.apply(a.sign(), 0.0).into(),
        _ => {}
    }
    let (plain, half) = (op.apply(x, y), Wide::from(0.5));
    match op {
        _ if a.is_zero() || !a.is_finite() || !b.is_finite() || x.is_normal() && plain.is_normal() => {
            plain.into()
        }
        Exp => Wide::exp(x),
        Cosh => half * (Wide::exp(x) + Wide::exp(-x)),
        Sinh if x.abs() > 1.0 => half * (Wide::exp(x) - Wide::exp(-x)),
        Sin | Tan | Asin | Atan | Sinh | Tanh | Asinh | Atanh if x.abs() < f64::MIN_POSITIVE => a,
        Ln => a.ln().into(),
        Log10 => (a.ln() * std::f64::consts::LOG10_E).into(),
        Log2 => (a.ln() * std::f64::consts::LOG2_E).into(),
        Power => a.pow(y),
        EvenPower => a.abs().pow(y),
        OddPower => a.abs().pow(y) * a.sign().into(),
        Sqrt => a.pow(0.5),
        Hypot => (a * a + b * b).pow(0.5),
        _ => plain.into(),
    }
}

impl Careful {
    pub fn new(graph: &mut Graph, roots: &[Id], slots: &Slots) -> Careful {
        let ids = graph.search(roots, &|_, _| true);
        let position = |id: &Id| ids.partition_point(|other| other < id);
        let renumber = |&id: &Id| {
            let Node { op, mut fields } = graph.node(id);
            fields[..op.operands()].iter_mut().for_each(|field| *field = position(field) as u32);
            Node { op, fields }
        };
        let slot = |id: &Id| slots.switches.binary_search(id).or(slots.delays.binary_search(id));
        Careful {
            nodes: ids.iter().map(renumber).collect(),
            data: ids.iter().map(|id| (graph.value(*id), slot(id).unwrap_or(usize::MAX))).collect(),
            outputs: roots.iter().map(position).collect(),
            tables: graph.tables.clone(),
        }
    }

    /// Every node's value.
    fn values(&self, inputs: &Inputs) -> Vec<Wide> {
        let mut values: Vec<Wide> = Vec::with_capacity(self.nodes.len());
        let state = |index: u32| inputs.state.get(index as usize).copied().unwrap_or(f64::NAN);
        for (node, &(number, slot)) in self.nodes.iter().zip(&self.data) {
            let ([a, b, c], of) = (node.fields, |position: u32| values[position as usize]);
            values.push(match (node.op, node.operands().len()) {
                (Op::Number, _) => number.into(),
                (Op::State, _) => state(a).into(),
                (Op::Parameter, _) => inputs.parameters[a as usize].into(),
                (Op::Delayed, _) => Wide::from(match inputs.past {
                    Past::Present => state(b),
                    Past::Given(past) => past.get(slot).copied().unwrap_or(state(b)),
                    Past::Lookup(lookup) => lookup(b as usize, of(a).narrow()),
                }),
                (Op::Table, _) => self.tables[b as usize].value(of(a).narrow(), c).into(),
                (Op::Select, _) if !of(a).is_finite() => of(a),
                (Op::Select, _) => of(if of(a).is_zero() { c } else { b }),
                (op, 0) => super::program::input(op, a, b, inputs).into(),
                (op, 1) => match inputs.branches.get(slot) {
                    Some(&frozen) if !frozen.is_nan() && !of(a).sign().is_nan() => frozen.into(),
                    _ => apply(op, of(a), 0.0.into()),
                },
                (op, _) => apply(op, of(a), of(b)),
            });
        }
        values
    }

    /// Writes the outputs, and returns whether something has been divided by 0, or the like.
    pub fn evaluate(&self, inputs: &Inputs, out: &mut [f64]) -> bool {
        let values = self.values(inputs);
        out.iter_mut().zip(&self.outputs).for_each(|(out, &position)| *out = values[position].narrow());
        self.nodes.iter().zip(&values).any(|(node, value)| {
            !value.is_finite()
                && node.operands().iter().all(|&operand| values[operand as usize].is_finite())
                && node.operands().iter().any(|&operand| values[operand as usize].is_zero())
        })
    }

    /// Every node's value with a running bound on its error, found by moving each operand by its own.
    fn bounded_values(&self, inputs: &Inputs) -> (Vec<Wide>, Vec<Wide>) {
        let values = self.values(inputs);
        let mut noises: Vec<Wide> = Vec::with_capacity(values.len());
        for (node, &value) in self.nodes.iter().zip(&values) {
            let zero = Wide::from(0.0);
            let operand =
                |k: usize| node.operands().get(k).map(|&at| (values[at as usize], noises[at as usize]));
            let [(a, in_a), (b, in_b), (_, in_c)] = [0, 1, 2].map(|k| operand(k).unwrap_or((zero, zero)));
            let own = if value.is_finite() { value.abs() * f64::EPSILON.into() } else { zero };
            let is_lost = |value: Wide, noise: Wide| (value.abs() - noise * RESOLVED.into()).sign() < 0.0;
            noises.push(match node.op {
                Op::Number | Op::Mode | Op::Firing => zero,
                Op::Select if a.is_zero() => in_a + in_c,
                Op::Select => in_a + in_b,
                Op::Delayed | Op::Table => own,
                _ if node.operands().is_empty() => own,
                _ if !(in_a + in_b).is_finite() => f64::NAN.into(),
                Op::Divide if is_lost(b, in_b) => f64::NAN.into(),
                op if op.is_switch() && op != Op::Floor => {
                    if is_lost(a, in_a) {
                        f64::NAN.into()
                    } else {
                        zero
                    }
                }
                _ if !value.is_finite() => {
                    if is_lost(a, in_a) {
                        f64::NAN.into()
                    } else {
                        zero
                    }
                }
                op => {
                    let change = |noise: Wide, a, b| {
                        if noise.is_zero() { zero } else { (apply(op, a, b) - value).abs() }
                    };
                    let by_second = match op {
                        // A power of a negative number has a value only if its exponent is exactly whole.
                        Op::Power if a.sign() < 0.0 => zero,
                        // Two factors that have both been rounded to 0 leave a doubt that neither does alone.
                        Op::Multiply | Op::Scale => change(in_b, a, b + in_b) + in_a * in_b,
                        _ => change(in_b, a, b + in_b),
                    };
                    own + change(in_a, a + in_a, b) + by_second
                }
            });
        }
        (values, noises)
    }

    fn samples(&self, inputs: &Inputs) -> Vec<Sample> {
        let (values, noises) = self.bounded_values(inputs);
        let sample = |(value, noise): (&Wide, &Wide)| Sample { value: value.narrow(), noise: noise.narrow() };
        values.iter().zip(&noises).map(sample).collect()
    }

    /// Each output with a bound on its rounding error.
    pub fn outputs(&self, inputs: &Inputs) -> Vec<Sample> {
        let samples = self.samples(inputs);
        self.outputs.iter().map(|&position| samples[position]).collect()
    }

    /// The same, but in units of the largest if that is beyond the range of `f64` or near its ends; and whether it is.
    pub fn outputs_in_range(&self, inputs: &Inputs) -> (Vec<Sample>, bool) {
        let (values, noises) = self.bounded_values(inputs);
        let sizes =
            self.outputs.iter().map(|&position| values[position].abs()).filter(|size| size.is_finite());
        let largest = sizes.reduce(|a, b| if (a - b).sign() < 0.0 { b } else { a });
        let extreme = largest.filter(|size| !size.is_zero() && !ORDINARY.contains(&size.narrow()));
        let unit = extreme.unwrap_or(1.0.into());
        let sample =
            |&at: &usize| Sample { value: (values[at] / unit).narrow(), noise: (noises[at] / unit).narrow() };
        (self.outputs.iter().map(sample).collect(), extreme.is_some())
    }

    /// Follows every node along some points, each [`approach::ZOOM`] times nearer to the goal than the last.
    pub fn along(&self, points: &[Inputs]) -> Approach<'_> {
        let rows: Vec<Vec<Sample>> = points.iter().map(|inputs| self.samples(inputs)).collect();
        let samples = (0..self.nodes.len()).map(|node| rows.iter().map(|row| row[node]).collect()).collect();
        Approach { careful: self, samples }
    }
}

/// What each node does on the way to a point.
pub struct Approach<'a> {
    careful: &'a Careful,
    samples: Vec<Vec<Sample>>,
}

impl Approach<'_> {
    /// Whether each output is bounded. A pole too weak to show in a sum is found in its own term, and handed up.
    pub fn bounded(&self) -> Vec<bool> {
        let mut bounded: Vec<bool> = Vec::with_capacity(self.samples.len());
        for (node, samples) in self.careful.nodes.iter().zip(&self.samples) {
            let [a, b, c] = node.fields.map(|field| field as usize);
            let stays =
                |operand: usize| !bounded[operand] || approach::is_clear_of_zero(&self.samples[operand]);
            bounded.push(match node.op {
                _ if node.operands().is_empty() => true,
                Op::Negate => bounded[a],
                Op::Add | Op::Subtract if bounded[a] || bounded[b] => bounded[a] && bounded[b],
                Op::Multiply if bounded[a] && bounded[b] => true,
                Op::Multiply if stays(a) && stays(b) => false,
                Op::Divide if !bounded[a] && bounded[b] => false,
                Op::Select => match self.samples[a].iter().rfind(|sample| !sample.noise.is_nan()) {
                    Some(condition) if condition.value == 0.0 => bounded[c],
                    Some(condition) => !condition.value.is_nan() && bounded[b],
                    None => bounded[b] && bounded[c],
                },
                _ => approach::is_bounded(samples),
            });
        }
        self.careful.outputs.iter().map(|&output| bounded[output]).collect()
    }

    /// The limit of each output that has one.
    pub fn limits(&self) -> Vec<Option<Sample>> {
        let limit =
            |(&output, bounded): (&usize, bool)| approach::limit(&self.samples[output]).filter(|_| bounded);
        self.careful.outputs.iter().zip(self.bounded()).map(limit).collect()
    }

    /// Whether the way lies outside an output's domain.
    pub fn has_no_value(&self, output: usize) -> bool {
        let samples = &self.samples[self.careful.outputs[output]];
        samples.iter().rfind(|sample| !sample.noise.is_nan()).is_some_and(|sample| sample.value.is_nan())
    }
}
