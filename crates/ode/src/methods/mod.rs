//! Methods, built in or made from a scheme. A method attempts a step; the integrator accepts or rejects it.

mod adams;
mod catalogue;
mod dop853;
mod explicit;
mod extension;
mod general;
mod implicit;
mod jacobian;
mod newton;
mod order;
mod own;
mod radau;
mod recurrence;
mod scheme;
mod stability;
mod step;
mod tableau;
mod tally;
mod theory;
mod trees;
mod verlet;

use std::fmt;

use catalogue::{CATALOGUE, Entry, Family};
pub(crate) use explicit::COARSE;
use explicit::Explicit;
use general::{Estimate, General};
use implicit::Rule;
use jacobian::Jacobian;
pub use order::{Condition, Failure, HIGHEST_ORDER, Order};
pub(crate) use radau::RadauInCruise;
pub use recurrence::Recurrence;
pub use scheme::{Butcher, Combination, MAX_STAGES, MAX_STEPS, Scheme, SchemeError};
pub(crate) use step::{NewtonFailed, Step, Stepper};
pub(crate) use tableau::Interpolant;
pub use tableau::Tableau;
pub use theory::Theory;
pub use trees::{Derivative, Factor, Tree};

use crate::sparsity::check_size;
use crate::{Complex, SetupError, System};

/// A method of the catalogue, or one of the caller's own. The default is `auto`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Method(Handle);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Handle {
    BuiltIn(u8),
    Own(&'static own::Own),
}

macro_rules! constants {
    ($($constant:ident = $name:literal),*) => {
        $(#[doc = concat!("`", $name, "`")] pub const $constant: Method = Method::named($name);)*
    };
}

impl Method {
    constants!(
        AUTO = "auto",
        EULER = "euler",
        HEUN = "heun",
        MIDPOINT = "midpoint",
        RK4 = "rk4",
        AB4 = "ab4",
        ABM4 = "abm4",
        BACKWARD_EULER = "backward-euler",
        TRAPEZOID = "trapezoid",
        BDF2 = "bdf2",
        VERLET = "verlet",
        RKF45 = "rkf45",
        DOPRI5 = "dopri5",
        DOP853 = "dop853",
        RADAU5 = "radau5"
    );

    /// A method of the caller's own, which runs as it is given even if it is inconsistent or unstable.
    ///
    /// A multistep formula starts with steps of RK4 or, if it is implicit, of Radau IIA. A pair adapts unless it is
    /// given a step. The same name and coefficients always give the same method. Its memory is never freed, and
    /// some tens of thousands of different ones meet [`SchemeError::NoRoom`].
    ///
    /// ```
    /// use ode::{Butcher, Method, Options, Problem, Scheme};
    ///
    /// let (c, a, b) = (vec![0.0, 2.0 / 3.0], vec![vec![], vec![2.0 / 3.0]], vec![0.25, 0.75]);
    /// let ralston = Method::new("ralston", Scheme::runge_kutta(&Butcher { c, a, b, companion: None })?)?;
    /// assert_eq!(ralston.order(), 2);
    ///
    /// let mut options = Options::new(ralston);
    /// options.step = Some(0.5);
    /// let decay = Problem::new(|_t, y, slope| slope[0] = -y[0]).solve((0.0, 0.5), &[1.0], &options)?;
    /// assert_eq!(decay.value_at(0, 0.5), Some(0.625));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(name: &str, scheme: Scheme) -> Result<Method, SchemeError> {
        own::make(name, scheme).map(|own| Method(Handle::Own(own)))
    }

    /// Whether it is in the catalogue.
    pub fn is_built_in(self) -> bool {
        matches!(self.0, Handle::BuiltIn(_))
    }

    /// The method of the catalogue that has its coefficients, to rounding.
    pub fn built_in_twin(self) -> Option<Method> {
        match self.0 {
            Handle::BuiltIn(_) => Some(self),
            Handle::Own(own) => own.twin.map(|place| Method(Handle::BuiltIn(place as u8))),
        }
    }

    /// Its coefficients, and what follows from them. `None` for `auto` and `verlet`.
    pub fn theory(self) -> Option<&'static Theory> {
        match self.0 {
            Handle::BuiltIn(place) => catalogue::theory(place.into()),
            Handle::Own(own) => Some(&own.theory),
        }
    }

    /// A number that no other method has.
    pub(crate) fn index(self) -> usize {
        match self.0 {
            Handle::BuiltIn(place) => place.into(),
            Handle::Own(own) => own.index,
        }
    }

    const fn named(name: &str) -> Method {
        let mut index = 0;
        while !CATALOGUE[index].name.eq_ignore_ascii_case(name) {
            index += 1;
        }
        Method(Handle::BuiltIn(index as u8))
    }

    /// Every method of the catalogue.
    pub fn all() -> impl Iterator<Item = Method> {
        (0..CATALOGUE.len() as u8).map(|place| Method(Handle::BuiltIn(place)))
    }

    /// The built-in method of this name, in any case.
    pub fn from_name(name: &str) -> Option<Method> {
        Method::all().find(|method| method.name().eq_ignore_ascii_case(name))
    }

    fn entry(self) -> &'static Entry {
        match self.0 {
            Handle::BuiltIn(place) => &CATALOGUE[usize::from(place)],
            Handle::Own(own) => &own.entry,
        }
    }

    /// The name that selects it, such as `backward-euler`.
    pub fn name(self) -> &'static str {
        self.entry().name
    }

    /// The name to show, such as "Backward Euler".
    pub fn title(self) -> &'static str {
        self.entry().title
    }

    /// The order of its global error, if it is zero-stable. 0 if it is not consistent.
    pub fn order(self) -> u32 {
        self.entry().order
    }

    /// The number of mesh points that a step reads: more than 1 for a multistep method.
    pub fn steps(self) -> usize {
        self.theory().map_or(1, |theory| theory.scheme().steps())
    }

    /// The method that takes the first steps of a multistep formula, until there are mesh points enough.
    pub fn starter(self) -> Option<Method> {
        match self.entry().family {
            Family::Adams { .. } | Family::General { .. } if self.steps() > 1 => {
                Some(if self.is_implicit() { Method::RADAU5 } else { Method::RK4 })
            }
            _ => None,
        }
    }

    /// Whether it chooses its own steps when given none.
    pub fn is_adaptive(self) -> bool {
        self.entry().error_order.is_some()
    }

    /// Whether every step solves an equation. False for `auto`, which starts explicit.
    pub fn is_implicit(self) -> bool {
        matches!(
            self.entry().family,
            Family::Implicit(_) | Family::Radau | Family::General { is_implicit: true }
        )
    }

    /// Whether no step makes a decaying solution of y′ = λy grow. False for `auto` and `verlet`.
    pub fn is_a_stable(self) -> bool {
        match self.entry().family {
            Family::General { .. } => self.theory().is_some_and(Theory::is_a_stable),
            _ => self.is_implicit(),
        }
    }

    /// Whether its errors stay bounded as the step goes to 0, as those of every built-in method do.
    pub fn is_zero_stable(self) -> bool {
        self.is_built_in() || self.theory().is_none_or(Theory::is_zero_stable)
    }

    /// Whether a rejected step costs so much that the controller should see it coming.
    pub(crate) fn is_costly(self) -> bool {
        self.is_implicit() || self.tableau().is_some_and(|tableau| !tableau.coarse_error.is_empty())
    }

    /// Its tableau, if it is an explicit Runge–Kutta method.
    pub fn tableau(self) -> Option<&'static Tableau> {
        match self.entry().family {
            Family::Explicit(tableau) => Some(tableau),
            _ => None,
        }
    }

    /// The weight in a step's result of each slope in [`Attempt::stages`](crate::Attempt::stages), for a
    /// method that adds them to y\[n\] alone, other than backward Euler and the trapezoid rule. The predictor of `abm4` has the weights of `ab4`.
    pub fn weights(self) -> Option<&'static [f64]> {
        match self.entry().family {
            Family::Explicit(tableau) => Some(tableau.b),
            Family::Adams { .. } | Family::General { .. } => {
                let theory = self.theory().filter(|theory| theory.scheme().result().starts_from_newest());
                theory.map(|theory| &theory.weights[..])
            }
            Family::Radau => Some(&radau::coefficients::WEIGHTS),
            Family::Auto | Family::Implicit(_) | Family::Verlet => None,
        }
    }

    /// The local error estimate goes as the step to the reciprocal of this power.
    pub fn error_exponent(self) -> f64 {
        1.0 / f64::from(self.entry().error_order.unwrap_or(self.order()) + 1)
    }

    /// The factor by which a step multiplies the size of a solution of y′ = λy, where z = hλ: |R(z)|, or
    /// the largest root modulus for a multistep method. `None` for `auto` and `verlet`, which have none.
    pub fn growth(self, z: Complex) -> Option<f64> {
        self.theory().map(|theory| theory.growth(z))
    }

    /// The roots of a multistep method's characteristic polynomial at z = hλ, in no order. They are not
    /// finite if they cannot be found. `None` for a one-step method.
    pub fn roots(self, z: Complex) -> Option<Vec<Complex>> {
        self.theory().filter(|theory| theory.scheme().steps() > 1).map(|theory| theory.recurrence().roots(z))
    }

    /// The step up to which the method does not amplify the mode y′ = λy. It is 0 when even the smallest
    /// steps do, as for any growing mode, and `None` when every step is stable or the method chooses.
    /// For `verlet`, λ is a frequency times i.
    pub fn largest_stable_step(self, lambda: Complex) -> Option<f64> {
        let size = lambda.norm();
        if self == Method::AUTO || size == 0.0 || !size.is_finite() {
            return None;
        } else if lambda.re > 0.0 {
            return Some(0.0);
        } else if self.is_a_stable() {
            return None;
        }
        match self.theory() {
            None => (lambda.im != 0.0).then(|| 2.0 / lambda.im.abs()),
            Some(theory) if lambda.im == 0.0 => theory.real_limit().map(|limit| limit.abs() / size),
            Some(theory) => theory.stable_reach(lambda / size).map(|reach| reach / size),
        }
    }

    /// The number of vectors that its interpolant stores for each step.
    pub(crate) fn bends(self) -> usize {
        match self.entry().family {
            Family::Auto => tableau::DOPRI5.bends(),
            Family::Explicit(tableau) => tableau.bends(),
            Family::Implicit(Rule::BackwardEuler) => 0,
            Family::Implicit(_) => 1,
            Family::Adams { .. } | Family::General { .. } | Family::Verlet | Family::Radau => 2,
        }
    }

    /// The number of slopes that a step has room for, its interpolant's included.
    pub(crate) fn slots(self) -> usize {
        /// Enough for any method of the catalogue, and so for one that starts another.
        const BUILT_IN: usize = 16;
        match (self.0, self.tableau()) {
            (Handle::BuiltIn(_), _) => BUILT_IN,
            (_, Some(tableau)) => tableau.slots(),
            (Handle::Own(own), None) => own.theory.weights.len().max(BUILT_IN),
        }
    }

    /// Makes the method's working state for `n` unknowns.
    pub(crate) fn stepper(
        self,
        system: &dyn System,
        n: usize,
        adapts: bool,
    ) -> Result<Box<dyn Stepper>, SetupError> {
        if self.is_implicit() {
            check_size(system, n, 1)?;
        }
        Ok(match self.entry().family {
            Family::Auto => return Method::DOPRI5.stepper(system, n, adapts),
            Family::Explicit(tableau) => Box::new(Explicit::new(self, tableau, n)),
            Family::Adams { .. } | Family::General { .. } => Box::new(self.general(system, n)?),
            Family::Implicit(rule) => Box::new(implicit::Implicit::new(self, rule, system, n)),
            Family::Verlet => Box::new(verlet::Verlet::new(system, n)?),
            Family::Radau => Box::new(radau::Radau::new(self, Jacobian::new(system, n), adapts)),
        })
    }

    fn general(self, system: &dyn System, n: usize) -> Result<General, SetupError> {
        let scheme = self.theory().expect("only auto and Verlet's method have no scheme").scheme();
        let stages = scheme.blocks().iter().map(|(block, _)| block.len()).fold(1, usize::max);
        if stages > 1 {
            check_size(system, n, stages)?;
        }
        let estimate = match (self.entry().family, scheme.companion()) {
            (Family::Adams { corrects: true }, _) => Estimate::Milne(adams::MILNE),
            (_, Some(other)) => Estimate::Weights(
                scheme.result().in_slots().iter().zip(other.in_slots()).map(|(a, b)| a - b).collect(),
            ),
            (_, None) => Estimate::None,
        };
        let starter = self.starter().map(|starter| starter.stepper(system, n, false)).transpose()?;
        Ok(General::new(self, scheme, estimate, starter, system, n))
    }
}

impl Default for Method {
    fn default() -> Self {
        Method::AUTO
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
