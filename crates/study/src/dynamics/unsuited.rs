//! Why equilibria, closed orbits or branches are not sought in a model.

use lang::{Model, Unvaried};

pub const MOST_UNKNOWNS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unsuited {
    Delays,
    Events,
    Forcing,
    Random,
    TooManyUnknowns(usize),
    /// For closed orbits only.
    Map,
    /// For branches only, as is the next.
    Parameter(Unvaried),
    /// The Jacobian is singular everywhere, as when a sum of the unknowns is conserved.
    NotIsolated,
}

impl Unsuited {
    /// What rules out all three.
    pub fn of(model: &Model) -> Option<Self> {
        let n = model.unknowns().len();
        let causes = [
            (model.has_delays(), Self::Delays),
            (!model.is_autonomous(), Self::Forcing),
            (model.has_events() || !model.modes().is_empty(), Self::Events),
            (model.is_random(), Self::Random),
            (n > MOST_UNKNOWNS, Self::TooManyUnknowns(n)),
        ];
        causes.into_iter().find_map(|(holds, cause)| holds.then_some(cause))
    }

    pub fn for_cycles(model: &Model) -> Option<Self> {
        if model.is_discrete() { Some(Self::Map) } else { Self::of(model) }
    }

    /// A sentence that begins with `opening`, such as "No equilibria are sought".
    pub fn explain(self, opening: &str, model: &Model, parameter: &str) -> String {
        let cause = match self {
            Self::Delays => {
                "with a delay, the state is a whole stretch of the past, and no Jacobian gives its stability"
                    .into()
            }
            Self::Events => "events and modes change the equations as they run".into(),
            Self::Forcing => format!("the model is forced: its equations depend on {}", model.independent()),
            Self::Random => "the model draws random numbers".into(),
            Self::TooManyUnknowns(n) => {
                format!("the model has {n} unknowns, and the limit is {MOST_UNKNOWNS}")
            }
            Self::Map => "this is a difference equation".into(),
            Self::Parameter(Unvaried::Structural) => {
                format!("{parameter} sizes a family or feeds a table, so it cannot change smoothly")
            }
            Self::Parameter(Unvaried::NoSuchParameter) => format!("the model has no parameter {parameter}"),
            Self::NotIsolated => "the Jacobian is singular everywhere, so no equilibrium stands alone. \
                If a sum of the unknowns is conserved, use it to remove one of them"
                .into(),
        };
        format!("{opening}, because {cause}.")
    }
}
