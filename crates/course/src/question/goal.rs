//! A goal that is met inside a lab.

use super::{Blanks, Grade, Verdict};
use lab::{Bench, Html, html, number, style};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Goal {
    pub lab: String,
    /// The methods that the lab must be running first in its list. Empty means any.
    pub methods: Vec<String>,
    /// The student may change the equations.
    pub free: bool,
    pub conditions: Vec<Condition>,
    /// What must be calculated before the lab counts, so that trial and error will not do.
    pub first: Option<Blanks>,
    /// What to enter in the lab's fields to meet it. Only the tests read that, and a page does not carry it.
    #[serde(skip)]
    pub witness: Vec<(String, String)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Condition {
    /// A comparison of what the lab measures, its parameters and its dials.
    pub holds: String,
    /// What to say when it does not.
    pub says: Html,
}

impl Goal {
    pub(super) fn mark(&self, entries: &[String], lab: Option<&dyn Bench>) -> Verdict {
        let Some(calculated) = self.first.as_ref().map(|first| first.mark(entries)) else {
            return self.mark_lab(lab);
        };
        if calculated.grade != Grade::Right {
            return calculated;
        }
        match self.mark_lab(lab) {
            Verdict { grade: Grade::Right, .. } => calculated,
            // A lab that has yet to be set up is no mistake in the calculation.
            Verdict { says, .. } => Verdict {
                grade: Grade::Unread,
                says: html!("Your value is right. Now show it in the lab. {}", says),
                ..calculated
            },
        }
    }

    fn mark_lab(&self, lab: Option<&dyn Bench>) -> Verdict {
        let unread = |says: Html| Verdict::new(Grade::Unread, says);
        let Some(lab) = lab.filter(|lab| lab.is_ready()) else {
            return unread(html!("The lab has no result to check just now."));
        };
        if !self.free && !lab.has_own_equations() {
            return unread(html!(
                "This goal is for the lab’s own equations. Press Reset in the lab, and try again."
            ));
        }
        if !lab.methods().starts_with(&self.methods) {
            let shown = |name: &String| ode::Method::from_name(name).map_or(html!("{}", name), style::method);
            let methods = Html::join(self.methods.iter().map(shown), " and ");
            return unread(html!("This goal is for {}. Choose that in the lab first.", methods));
        }
        let known = lab.known();
        // A measure that the lab could not take makes its condition fail.
        let holds = |condition: &&Condition| {
            number::read(&format!("if {} then 1 else 0", number::substitute(&condition.holds, &known)))
                == Ok(1.0)
        };
        match self.conditions.iter().find(|condition| !holds(condition)) {
            Some(condition) => Verdict::new(Grade::Wrong, condition.says.clone()),
            None => Verdict::new(Grade::Right, Html::default()),
        }
    }
}
