//! General views. Each works on any model that suits it, and says so when one does not.

mod adams;
mod adams_step;
mod attempts;
mod automaton;
mod bifurcation;
mod closure;
mod cobweb;
mod convergence;
mod cost;
mod crossing;
mod dense;
mod ensemble;
mod equilibria;
mod errors;
mod events;
mod extremes;
mod fan;
mod field;
mod firings;
mod first_steps;
mod fit;
mod gaps;
mod isocline;
mod march;
mod matching;
mod mesh;
mod modes;
mod newton;
mod order;
mod parts;
mod phase;
mod phase_line;
mod piece;
mod portrait;
mod recipe;
mod records;
mod rests;
mod road;
mod roots;
mod round_off;
mod scalar;
mod scene;
mod second_run;
mod sketch;
mod slopes;
mod space;
mod spacetime;
mod stability;
mod stages;
mod step_control;
mod study;
mod sweep;
mod table_columns;
mod table_fit;
mod target;
mod time;
mod trace_determinant;
mod trials;
mod trust;
mod values;
mod working;
mod zeros;
mod zoom;

use crate::context::{Context, Shown};
use serde::{Deserialize, Serialize};

/// Declares [`View`] from one line for each kind, whose type has a `show` method.
macro_rules! views {
    ($($kind:ident($module:ident),)*) => {
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum View {
            $($kind($module::$kind),)*
        }

        impl View {
            /// As a lesson writes it, such as `phase-line`.
            pub fn kind(&self) -> String {
                let module = match self {
                    $(Self::$kind(_) => stringify!($module),)*
                };
                module.replace('_', "-")
            }

            pub fn show(&self, context: &mut Context) -> Shown {
                match self {
                    $(Self::$kind(view) => view.show(context),)*
                }
            }
        }
    };
}

views! {
    Adams(adams),
    Attempts(attempts),
    Automaton(automaton),
    Bifurcation(bifurcation),
    Closure(closure),
    Cobweb(cobweb),
    Convergence(convergence),
    Cost(cost),
    Crossing(crossing),
    Dense(dense),
    Ensemble(ensemble),
    Equilibria(equilibria),
    Errors(errors),
    Events(events),
    Extremes(extremes),
    Fan(fan),
    Field(field),
    Fit(fit),
    Gaps(gaps),
    March(march),
    Matching(matching),
    Modes(modes),
    Newton(newton),
    Order(order),
    Parts(parts),
    Phase(phase),
    PhaseLine(phase_line),
    Records(records),
    Road(road),
    Roots(roots),
    RoundOff(round_off),
    Scene(scene),
    Sketch(sketch),
    Space(space),
    Spacetime(spacetime),
    Stability(stability),
    Stages(stages),
    Sweep(sweep),
    TableFit(table_fit),
    Time(time),
    TraceDeterminant(trace_determinant),
    Trust(trust),
    Values(values),
    Zeros(zeros),
    Zoom(zoom),
}
