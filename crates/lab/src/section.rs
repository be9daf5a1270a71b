//! A workbench's views come in sections, which open by themselves on models that they suit.

use crate::{Html, State, key};
use lang::Model;
use serde::{Deserialize, Serialize};
use study::profile::Lineup;

/// From this many members on, a family is better seen as one shape than as a curve for each.
const CROWD: usize = 8;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Section {
    /// Links depend on it, so it never changes.
    pub name: String,
    pub title: Html,
    #[serde(default)]
    pub caption: Html,
    /// The row of switches that it stands in, with its neighbours of the same group.
    #[serde(default)]
    pub group: String,
    /// It is offered for models with all of these traits.
    #[serde(default)]
    pub needs: Vec<Trait>,
    /// It stands open for models with all of these too. Default: only when the student asks.
    pub opens: Option<Vec<Trait>>,
    /// The names of sections that it drives. The first opens with it, and the first that is open stands beside it.
    #[serde(default)]
    pub beside: Vec<String>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trait {
    Continuous,
    Discrete,
    /// The state has exactly one number, exactly two, at least two, exactly three.
    Scalar,
    Planar,
    System,
    Spatial,
    Autonomous,
    /// No delays, events or modes: the state alone gives the slope.
    Smooth,
    Events,
    Modes,
    Parameters,
    /// Two or more positions with their velocities, and nothing else.
    Masses,
    /// Three or more members of a family move.
    Family,
    /// It has its initial values and a long family of unknowns; or it has not.
    Crowded,
    Uncrowded,
    /// It is a boundary-value problem; or it is not.
    Boundary,
    Initial,
    /// It is one that is not linear, so that it may have several solutions, and one guess makes a shot.
    Aimed,
    /// It has its initial values, or is more than a field or a portrait of first-order equations shows.
    Timed,
    /// Its `exact` lines have arbitrary constants or are implicit.
    Answered,
    /// More than one method is chosen.
    Compared,
    /// A chosen method is one that the text defines.
    OwnMethod,
    /// A chosen method is a multistep one.
    Multistep,
}

impl Trait {
    fn holds(self, model: &Model, state: &State) -> bool {
        let unknowns = model.unknowns().len();
        match self {
            Self::Continuous => !model.is_discrete(),
            Self::Discrete => model.is_discrete(),
            Self::Scalar => unknowns == 1,
            Self::Planar => unknowns == 2,
            Self::System => unknowns >= 2,
            Self::Spatial => unknowns == 3,
            Self::Autonomous => model.is_autonomous(),
            Self::Smooth => !model.has_delays() && !model.has_events() && model.modes().is_empty(),
            Self::Events => model.has_events(),
            Self::Modes => !model.modes().is_empty(),
            Self::Parameters => !model.parameters().is_empty(),
            Self::Masses => unknowns >= 4 && study::dynamics::vibration::pairs(model).is_some(),
            Self::Family => !Lineup::all(model).is_empty(),
            Self::Crowded => {
                let unknowns =
                    |lineup: &Lineup| lineup.members.iter().filter(|member| member.1.is_some()).count();
                model.has_start() && Lineup::all(model).iter().any(|lineup| unknowns(lineup) >= CROWD)
            }
            Self::Uncrowded => !Self::Crowded.holds(model, state),
            Self::Boundary => model.boundary().is_some(),
            Self::Initial => model.boundary().is_none(),
            Self::Aimed => {
                model.boundary().is_some_and(|own| !own.is_linear())
                    && study::boundary::Aim::of(model).is_ok()
            }
            Self::Timed => {
                let is_mapped = match model.unknowns() {
                    [_] => true,
                    [_, second] => model.is_autonomous() && !second.ends_with('\''),
                    _ => false,
                };
                let is_plain = Self::Continuous.holds(model, state) && Self::Smooth.holds(model, state);
                study::is_posed(model) || !(is_mapped && is_plain)
            }
            Self::Answered => model.has_open_answer(),
            Self::Compared => state.methods.len() > 1,
            Self::OwnMethod => state.methods(Some(model)).iter().any(|method| !method.is_built_in()),
            Self::Multistep => state.methods(Some(model)).iter().any(|method| method.steps() > 1),
        }
    }
}

impl Section {
    pub fn key(&self) -> String {
        key::dial(&format!("show-{}", self.name))
    }

    /// Whether the student opened it.
    pub fn is_asked_for(&self, state: &State) -> bool {
        state.number(&self.key()) == Some(1.0)
    }

    /// Whether it is open among a workbench's `sections`, or `None` if it is not offered.
    pub fn is_open(&self, sections: &[Self], model: &Model, state: &State) -> Option<bool> {
        let all = |traits: &[Trait]| traits.iter().all(|wanted| wanted.holds(model, state));
        let opens_it = |driver: &Self| {
            driver.beside.first() == Some(&self.name) && driver.is_open(&[], model, state) == Some(true)
        };
        let by_default = || self.opens.as_deref().is_some_and(all) || sections.iter().any(opens_it);
        all(&self.needs).then(|| state.number(&self.key()).map_or_else(by_default, |value| value != 0.0))
    }
}
