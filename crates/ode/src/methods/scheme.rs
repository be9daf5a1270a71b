//! The coefficients of a method, in the one form that holds Runge–Kutta methods, multistep formulas and
//! predictor–corrector pairs alike (Hairer, Nørsett and Wanner I, III.8).

use std::fmt;
use std::ops::Range;

use numeric::linear::all_finite;

/// The most stages of a method, and the most mesh points that it reads.
pub const MAX_STAGES: usize = 20;
/// See [`MAX_STAGES`].
pub const MAX_STEPS: usize = 12;

/// Coefficients that differ by less than this share are the same to rounding.
const ROUNDING: f64 = 1e-13;

/// A state made from what a step knows: Σ valuesⱼ·y\[n−j\] + h·(Σ slopesⱼ·f\[n−j\] + Σ stagesᵢ·kᵢ).
/// Weights that are left out are 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Combination {
    /// The weights of the values at the mesh points, newest first.
    pub values: Vec<f64>,
    /// The weights of the slopes there.
    pub slopes: Vec<f64>,
    /// The weights of the stages' slopes.
    pub stages: Vec<f64>,
}

/// A method's formula. Stage i is the slope kᵢ = f(t + cᵢh, Yᵢ), where Yᵢ is a [`Combination`], and so is the result.
/// The slope at the start of the step is f\[n\], and no stage.
#[derive(Clone, Debug, PartialEq)]
pub struct Scheme {
    stages: Vec<(f64, Combination)>,
    result: Combination,
    companion: Option<Combination>,
}

/// A Runge–Kutta method as books print it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Butcher {
    /// The nodes.
    pub c: Vec<f64>,
    /// A row for each node. Entries that are left out are 0.
    pub a: Vec<Vec<f64>>,
    /// The weights of the result.
    pub b: Vec<f64>,
    /// A second row of weights, which makes a pair.
    pub companion: Option<Vec<f64>>,
}

/// Why coefficients make no method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SchemeError {
    /// More than [`MAX_STAGES`].
    TooManyStages,
    /// More than [`MAX_STEPS`].
    TooManySteps,
    /// A row weighs a stage that there is not, or the rows are not as many as the nodes.
    Ragged,
    /// A coefficient is infinite or has no value.
    NotFinite,
    /// The newest value of a multistep formula has the coefficient 0.
    NoNewValue,
    /// A pair's two rows of weights are the same.
    NoEstimate,
    /// The methods made so far fill the memory set aside for them.
    NoRoom,
}

impl Combination {
    fn lists(&self) -> [&[f64]; 3] {
        [&self.values, &self.slopes, &self.stages]
    }

    /// Whether its only value is y\[n\], once.
    pub fn starts_from_newest(&self) -> bool {
        self.values.split_first().is_some_and(|(first, rest)| *first == 1.0 && rest.iter().all(|&v| v == 0.0))
    }

    /// The weights of the slopes in the order that a step keeps them: mesh points, oldest first, then stages.
    pub(crate) fn in_slots(&self) -> Vec<f64> {
        self.slopes.iter().rev().chain(&self.stages).copied().collect()
    }
}

impl Scheme {
    /// From each stage's node and state, and the result.
    pub fn new(stages: Vec<(f64, Combination)>, result: Combination) -> Result<Scheme, SchemeError> {
        Scheme { stages, result, companion: None }.checked()
    }

    /// From a tableau, explicit or implicit.
    pub fn runge_kutta(Butcher { c, a, b, companion }: &Butcher) -> Result<Scheme, SchemeError> {
        if c.len() != a.len() {
            return Err(SchemeError::Ragged);
        }
        let starts = c.first() == Some(&0.0) && a[0].iter().all(|&entry| entry == 0.0);
        let row = |weights: &Vec<f64>| {
            let (slopes, stages) = weights.split_at(usize::from(starts).min(weights.len()));
            Combination { values: vec![1.0], slopes: slopes.into(), stages: stages.into() }
        };
        let stages = c.iter().copied().zip(a.iter().map(row)).skip(starts.into()).collect();
        Scheme { stages, result: row(b), companion: companion.as_ref().map(row) }.checked()
    }

    /// From the coefficients of Σ αⱼ·y\[n+j\] = h·Σ βⱼ·f\[n+j\], oldest first.
    pub fn multistep(alpha: &[f64], beta: &[f64]) -> Result<Scheme, SchemeError> {
        if alpha.len() != beta.len() {
            return Err(SchemeError::Ragged);
        }
        let Some((&lead, past)) = alpha.split_last().filter(|(lead, _)| **lead != 0.0) else {
            return Err(SchemeError::NoNewValue);
        };
        let implicit = Some(beta[past.len()] / lead).filter(|&weight| weight != 0.0);
        let result = Combination {
            values: past.iter().rev().map(|alpha| 0.0 - alpha / lead).collect(),
            slopes: beta[..past.len()].iter().rev().map(|beta| beta / lead).collect(),
            stages: implicit.into_iter().collect(),
        };
        Scheme::new(implicit.map(|_| (1.0, result.clone())).into_iter().collect(), result)
    }

    /// Fills out every row to the same lengths.
    fn checked(mut self) -> Result<Scheme, SchemeError> {
        let steps = self.rows().map(|row| row.values.len().max(row.slopes.len())).fold(1, usize::max);
        let count = self.stages.len();
        if steps > MAX_STEPS {
            return Err(SchemeError::TooManySteps);
        } else if count + usize::from(self.reads_slopes()) > MAX_STAGES {
            return Err(SchemeError::TooManyStages);
        } else if self.rows().any(|row| row.stages.len() > count) {
            return Err(SchemeError::Ragged);
        } else if !all_finite(&self.coefficients().collect::<Vec<_>>()) {
            return Err(SchemeError::NotFinite);
        }
        let stages = self.stages.iter_mut().map(|stage| &mut stage.1);
        for row in stages.chain([&mut self.result]).chain(&mut self.companion) {
            row.values.resize(steps, 0.0);
            row.slopes.resize(steps, 0.0);
            row.stages.resize(count, 0.0);
        }
        if self.companion.as_ref() == Some(&self.result) { Err(SchemeError::NoEstimate) } else { Ok(self) }
    }

    fn rows(&self) -> impl Iterator<Item = &Combination> {
        self.stages.iter().map(|stage| &stage.1).chain([&self.result]).chain(&self.companion)
    }

    fn reads_slopes(&self) -> bool {
        self.rows().flat_map(|row| &row.slopes).any(|&weight| weight != 0.0)
    }

    pub(crate) fn coefficients(&self) -> impl Iterator<Item = f64> {
        let weights = self.rows().flat_map(Combination::lists).flatten().copied();
        self.stages.iter().map(|stage| stage.0).chain(weights)
    }

    /// The number of mesh points that a step reads.
    pub fn steps(&self) -> usize {
        self.result.values.len()
    }

    /// Each stage's node and state.
    pub fn stages(&self) -> &[(f64, Combination)] {
        &self.stages
    }

    /// The new value.
    pub fn result(&self) -> &Combination {
        &self.result
    }

    /// A pair's other result, which only serves to estimate the error.
    pub fn companion(&self) -> Option<&Combination> {
        self.companion.as_ref()
    }

    /// Whether a stage depends on itself, or on a later one.
    pub fn is_implicit(&self) -> bool {
        (0..self.stages.len()).any(|stage| self.reach(stage) > stage)
    }

    /// One more than the last stage that this one reads.
    fn reach(&self, stage: usize) -> usize {
        self.stages[stage].1.stages.iter().rposition(|&weight| weight != 0.0).map_or(0, |last| last + 1)
    }

    /// The stages in the smallest groups that can be taken one after another, and whether each must be solved for.
    pub(crate) fn blocks(&self) -> Vec<(Range<usize>, bool)> {
        let mut blocks: Vec<(Range<usize>, bool)> = Vec::new();
        for stage in 0..self.stages.len() {
            let reach = self.reach(stage);
            match blocks.last_mut().filter(|(block, _)| block.contains(&stage)) {
                Some((block, _)) => block.end = block.end.max(reach),
                None => blocks.push((stage..reach.max(stage + 1), reach > stage)),
            }
        }
        blocks
    }

    /// Whether the last stage is taken at the result.
    pub fn ends_at_result(&self) -> bool {
        self.stages.last().is_some_and(|(node, state)| *node == 1.0 && *state == self.result)
    }

    /// Its tableau, if it is a Runge–Kutta method. Every row is whole.
    pub fn butcher(&self) -> Option<Butcher> {
        let starts = self.reads_slopes() || self.stages.is_empty();
        (self.steps() == 1 && self.rows().all(Combination::starts_from_newest)).then(|| self.tableau(starts))
    }

    /// `starts` is whether the slope at the start is to be the first stage.
    pub(crate) fn tableau(&self, starts: bool) -> Butcher {
        let row = |row: &Combination| row.in_slots().split_off(usize::from(!starts));
        let start = starts.then(|| (0.0, vec![0.0; self.stages.len() + 1]));
        let (c, a) = start.into_iter().chain(self.stages.iter().map(|(c, state)| (*c, row(state)))).unzip();
        Butcher { c, a, b: row(&self.result), companion: self.companion.as_ref().map(row) }
    }

    /// The coefficients of ρ and σ, lowest power first, if it is a linear multistep formula. That of the newest value is 1.
    pub fn rho_and_sigma(&self) -> Option<[Vec<f64>; 2]> {
        let Combination { values, slopes, stages } = &self.result;
        (stages.is_empty() || stages.len() == 1 && self.ends_at_result()).then(|| {
            let newest = stages.first().copied().unwrap_or(0.0);
            let rho = values.iter().rev().map(|value| 0.0 - value).chain([1.0]);
            [rho.collect(), slopes.iter().rev().copied().chain([newest]).collect()]
        })
    }

    /// Whether the two have the same coefficients, to rounding.
    pub fn is_like(&self, other: &Scheme) -> bool {
        let shape = |scheme: &Scheme| (scheme.steps(), scheme.stages.len(), scheme.companion.is_some());
        let are_alike = |(a, b): (f64, f64)| (a - b).abs() <= ROUNDING * a.abs().max(1.0);
        shape(self) == shape(other) && self.coefficients().zip(other.coefficients()).all(are_alike)
    }
}

impl fmt::Display for SchemeError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooManyStages => write!(f, "A method has a limit of {MAX_STAGES} stages."),
            Self::TooManySteps => write!(f, "A method has a limit of {MAX_STEPS} steps."),
            Self::Ragged => f.write_str("The rows of coefficients do not fit together."),
            Self::NotFinite => f.write_str("A coefficient of the method is not a finite number."),
            Self::NoNewValue => f.write_str("The new value has the coefficient 0, so the formula does not give it."),
            Self::NoEstimate => {
                f.write_str("The two rows of weights are the same, so their difference estimates no error.")
            }
            Self::NoRoom => f.write_str(
                "So many different methods have been made that their limit on memory is reached. Reload the page, or \
                 start the program again.",
            ),
        }
    }
}

impl std::error::Error for SchemeError {}
