//! General views. Each works on any model that suits it, and says so when one does not.

mod basic;
mod boundary;
mod common;
mod data;
mod dynamics;
mod families;
mod hybrid;
mod methods;
mod traffic;

use lab::{Placed, Spec, View};
use serde::{Deserialize, Serialize};

/// A lab as its block in a lesson declares it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Block {
    pub spec: Spec,
    pub views: Vec<Placed<AnyView>>,
}

/// Declares [`AnyView`] from one line for each kind.
macro_rules! views {
    ($($kind:ident($($module:ident)::+),)*) => {
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum AnyView {
            $($kind($($module::)+$kind),)*
        }

        impl AnyView {
            /// As a lesson writes it, such as `phase-line`.
            pub fn kind(&self) -> String {
                let name = match self {
                    $(Self::$kind(_) => stringify!($kind),)*
                };
                let hyphen = |sign: char| sign.is_uppercase().then_some('-');
                name.chars().flat_map(|sign| hyphen(sign).into_iter().chain(sign.to_lowercase())).skip(1).collect()
            }
        }

        impl AsRef<dyn View> for AnyView {
            fn as_ref(&self) -> &(dyn View + 'static) {
                match self {
                    $(Self::$kind(view) => view,)*
                }
            }
        }
    };
}

views! {
    Adams(methods::stages),
    Answer(basic::answer),
    Attempts(methods::attempts),
    Automaton(hybrid::automaton),
    Bifurcation(dynamics::swept::bifurcation),
    Closure(methods::closure),
    Cobweb(dynamics::cobweb),
    Continuation(dynamics::swept::continuation),
    Convergence(methods::error_study::convergence),
    Cost(methods::error_study::cost),
    Crossing(hybrid::crossing),
    Cycles(dynamics::cycles),
    Dense(methods::dense),
    Ensemble(basic::ensemble),
    Equilibria(dynamics::equilibria),
    Errors(methods::errors),
    Events(hybrid::events),
    Extremes(traffic::extremes),
    Fan(methods::fan),
    Field(basic::field),
    FirstOrder(basic::first_order),
    Fit(data::fit),
    Gaps(traffic::gaps),
    HeatMap(families::heat_map),
    March(methods::march),
    Matching(basic::matching),
    Modes(dynamics::modes),
    Newton(methods::newton),
    Order(methods::error_study::convergence),
    Parts(dynamics::parts),
    Phase(dynamics::phase),
    PhaseLine(dynamics::phase_line),
    PortraitSketch(dynamics::portrait_sketch),
    Profile(families::profile),
    Records(traffic::records),
    Road(traffic::road),
    Roots(methods::roots),
    RoundOff(methods::error_study::round_off),
    Scaling(methods::scaling),
    Scene(basic::scene),
    Shooting(boundary::shooting),
    Sketch(basic::sketch),
    Space(basic::space),
    Spacetime(traffic::spacetime),
    Stability(methods::stability),
    Stages(methods::stages),
    Sweep(dynamics::swept::sweep),
    TableFit(data::table_fit),
    Theory(methods::theory),
    Time(basic::time),
    TraceDeterminant(dynamics::trace_determinant),
    Transfer(dynamics::transfer),
    Trust(methods::trust),
    Values(basic::values),
    Zeros(dynamics::zeros),
    Zoom(hybrid::zoom),
}
