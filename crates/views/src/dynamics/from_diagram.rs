//! A portrait's searches are dear, so it starts from what a bifurcation diagram has found, where it may.

use lab::{Context, Shown};
use std::any::Any;
use std::rc::Rc;
use study::dynamics::cycles::branches::{Crossing, CyclesAt};
use study::dynamics::cycles::{Cycles, CyclesIn};
use study::dynamics::equilibria::start_from;
use study::dynamics::plane::Plane;

/// Roughly, the state of every equilibrium that a diagram has at the present value of its parameter.
#[derive(Clone)]
pub struct Rests(pub Vec<Vec<f64>>);

/// A diagram is relied on for a lesson's own equations, and on a workbench until the input rests.
fn relied_on<T: Any + Clone>(context: &mut Context) -> Option<T> {
    let (found, _) = context.declared()?;
    let may_rely = if context.spec.is_workbench() { context.can_wait() } else { context.is_as_declared() };
    may_rely.then_some(found)
}

/// Call this before any view asks for the plane's equilibria.
pub fn equilibria(context: &mut Context, plane: &Plane) -> Shown {
    if let Some(Rests(states)) = relied_on(context) {
        start_from(&mut context.study, plane, &states)?;
    }
    Ok(())
}

pub fn cycles(context: &mut Context, plane: &Plane) -> Shown<Rc<Cycles>> {
    Ok(match relied_on::<Crossing>(context) {
        Some(crossing) => Rc::clone(&*context.study.find(CyclesAt(crossing, plane.clone()))?),
        None => context.study.find(CyclesIn(plane.clone()))?,
    })
}
