//! General views. Each works on any model that suits it, and says so when one does not.

mod adams;
mod adams_step;
mod attempts;
mod closure;
mod convergence;
mod cost;
mod equilibria;
mod dense;
mod errors;
mod fan;
mod field;
mod fit;
mod gaps;
mod modes;
mod newton;
mod parts;
mod isocline;
mod march;
mod matching;
mod mesh;
mod phase;
mod phase_line;
mod piece;
mod portrait;
mod recipe;
mod record;
mod records;
mod rests;
mod roots;
mod round_off;
mod scalar;
mod scene;
mod sketch;
mod slopes;
mod space;
mod stability;
mod stages;
mod step_control;
mod target;
mod time;
mod trace_determinant;
mod values;
mod working;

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
    Closure(closure),
    Convergence(convergence),
    Cost(cost),
    Equilibria(equilibria),
    Dense(dense),
    Errors(errors),
    Fan(fan),
    Field(field),
    Fit(fit),
    Gaps(gaps),
    March(march),
    Matching(matching),
    Parts(parts),
    Modes(modes),
    Newton(newton),
    Phase(phase),
    PhaseLine(phase_line),
    Records(records),
    Roots(roots),
    RoundOff(round_off),
    Scene(scene),
    Sketch(sketch),
    Space(space),
    Stability(stability),
    Stages(stages),
    Time(time),
    TraceDeterminant(trace_determinant),
    Values(values),
}
