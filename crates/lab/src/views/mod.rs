//! General views. Each works on any model that suits it, and says so when one does not.

mod adams;
mod adams_step;
mod attempts;
mod closure;
mod convergence;
mod cost;
mod equilibria;
mod errors;
mod fan;
mod fit;
mod gaps;
mod march;
mod mesh;
mod parts;
mod field;
mod fit;
mod isocline;
mod matching;
mod parts;
mod phase;
mod phase;
mod piece;
mod piece;
mod recipe;
mod record;
mod records;
mod roots;
mod round_off;
mod portrait;
mod phase_line;
mod piece;
mod rests;
mod scalar;
mod scene;
mod sketch;
mod slopes;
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
    Errors(errors),
    Fit(fit),
    Parts(parts),
    Gaps(gaps),
    Phase(phase),
    Records(records),
    Roots(roots),
    Fan(fan),
    March(march),
    Phase(phase),
    RoundOff(round_off),
    Field(field),
    Matching(matching),
    Phase(phase),
    PhaseLine(phase_line),
    Scene(scene),
    Sketch(sketch),
    Stability(stability),
    Stages(stages),
    Time(time),
    TraceDeterminant(trace_determinant),
    Values(values),
}
