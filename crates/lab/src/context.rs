//! What a view works with: the model, runs of it, and the display to add to.

use crate::dials::Dials;
use crate::display::{Check, Content, Display, Note, Panel, Tone};
use crate::kinds::Kinds;
use crate::state::{State, Window};
use crate::{Html, Spec, describe, settings, style};
use lang::{Diagnostic, Model, Settings, Solved};
use numeric::SortedMap;
use ode::Method;
use plot::{Interval, Point};
use std::any::{Any, TypeId};
use std::rc::Rc;
use study::{Halt, Meter, Quantity, Study};

/// Why a view did not finish.
pub enum Stop {
    Interrupted,
    /// The view cannot show this model; the sentence takes the place of its panels.
    Unsuited(Html),
    /// The model or its settings were refused, so no view can go on.
    Refused(Vec<Diagnostic>),
}

impl From<Halt> for Stop {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Interrupted => Self::Interrupted,
            Halt::Refused(errors) => Self::Refused(errors),
        }
    }
}

pub type Shown<T = ()> = Result<T, Stop>;

/// A workbench answers each input with a quick pass, and makes a checked one once the input rests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pass {
    Quick,
    Checked,
}

pub struct Context<'a> {
    pub spec: &'a Spec,
    pub state: &'a State,
    /// With the sliders' values in it.
    pub model: Model,
    /// Never empty.
    pub methods: Vec<Method>,
    pub display: Display,
    /// The index of the view at work.
    pub view: usize,
    /// The only times that the view at work shows, so that its curves are sampled finely there.
    pub focus: Option<Interval>,
    /// The lab's own runs, whose outcomes and warnings are reported after the views.
    pub reported: Vec<(Method, Rc<Solved>)>,
    /// Kinds of outcome and warning that a view has explained in its own words.
    pub explained: Kinds,
    /// Solves, and keeps findings for the other views.
    pub study: Study<'a>,
    pub dials: Dials<'a>,
    /// What views declare for the others, each with its view's index.
    pub(crate) declarations: Vec<(usize, Box<dyn Any>)>,
    tables: SortedMap<TypeId, usize>,
    pass: Pass,
}

impl<'a> Context<'a> {
    pub fn new(spec: &'a Spec, state: &'a State, model: Model, pass: Pass, meter: &'a mut dyn Meter) -> Self {
        let mut methods = state.methods(Some(&model));
        if methods.is_empty() || !settings::has_methods(&model) {
            methods = vec![Method::default()];
        }
        let (display, focus, reported, explained, declarations) = Default::default();
        let (study, dials) = (Study::new(model.clone(), meter), Dials::new(state));
        Self {
            spec,
            state,
            model,
            methods,
            display,
            view: 0,
            focus,
            reported,
            explained,
            study,
            dials,
            declarations,
            tables: SortedMap::new(),
            pass,
        }
    }

    pub fn step(&self) -> f64 {
        settings::step(self.spec, self.state, &self.model)
    }

    pub fn adapts(&self, method: Method) -> bool {
        self.model.boundary().is_some() || settings::adapts(self.state, method) && !self.model.is_discrete()
    }

    /// What the lab's controls ask of `method`.
    pub fn settings(&self, method: Method) -> Settings {
        settings::for_method(self.spec, self.state, &self.model, method)
    }

    /// The same with a check or, if that [can wait](Self::can_wait), `None`.
    pub fn checked_settings(&mut self, method: Method) -> Option<Settings> {
        (!self.can_wait()).then(|| settings::for_check(self.spec, self.state, &self.model, method))
    }

    /// Whether dear work can be left to a checked pass, which is then due. A lesson's lab has only one pass, and
    /// so has a model with no run to check, or a boundary-value problem, whose solving is its own check.
    pub fn can_wait(&mut self) -> bool {
        let can_wait = self.spec.is_workbench() && self.pass == Pass::Quick && self.model.has_start();
        if can_wait {
            self.display.check = Check::Due;
        }
        can_wait
    }

    /// The lab's run with `method`. If it ends badly or warns, the student is told.
    /// On a workbench, an adaptive one is checked when the pass allows.
    /// A view of a boundary-value problem that was not solved goes no further.
    pub fn run(&mut self, method: Method) -> Shown<Rc<Solved>> {
        let solved = self.attempt(method)?;
        match solved.is_blank() {
            true => Err(Stop::Unsuited(html!("No solution was found, so there is nothing to show."))),
            false => Ok(solved),
        }
    }

    /// The same, though it may be [blank](Solved::is_blank).
    pub fn attempt(&mut self, method: Method) -> Shown<Rc<Solved>> {
        let is_checked = self.spec.is_workbench() && self.adapts(method);
        let checked = if is_checked { self.checked_settings(method) } else { None };
        let solved = self.study.run(checked.unwrap_or_else(|| self.settings(method)))?;
        if self.reported.iter().all(|(known, _)| *known != method) {
            self.reported.push((method, solved.clone()));
        }
        Ok(solved)
    }

    pub fn quantity(&self, text: &str) -> Shown<Quantity> {
        Quantity::new(&self.model, text).map_err(|errors| {
            let cause = errors.first().map(|error| error.message.clone());
            Stop::Unsuited(html!(
                "This picture needs <code>{}</code>, which the model does not give. {}",
                text,
                cause
            ))
        })
    }

    /// The `wanted` quantities or, if none is named or the student has renamed one, the first `most` unknowns.
    pub fn quantities(&self, wanted: &[String], most: usize) -> Shown<Vec<Quantity>> {
        match wanted.iter().map(|text| self.quantity(text)).collect::<Shown<Vec<_>>>() {
            Ok(quantities) if !quantities.is_empty() => Ok(quantities),
            Err(stop) if self.is_as_declared() => Err(stop),
            _ => {
                let names = self.model.unknowns();
                let shown = (0..names.len()).filter(|&entry| !study::boundary::is_found(&self.model, entry));
                shown.take(most).map(|entry| self.quantity(&names[entry])).collect()
            }
        }
    }

    /// The `wanted` quantity, or the first unknown.
    pub fn one_quantity(&self, wanted: &Option<String>) -> Shown<Quantity> {
        let first = self.quantities(wanted.as_slice(), 1)?.into_iter().next();
        first.ok_or_else(|| Stop::Unsuited(html!("The model has no unknown to show.")))
    }

    /// Whether the equations are still the lesson's, so that the windows it chose still suit them.
    pub fn is_as_declared(&self) -> bool {
        self.state.text == self.spec.model
    }

    /// The independent variable, as mathematics.
    pub fn time_symbol(&self) -> Html {
        style::symbol(self.model.independent())
    }

    pub fn needs_differential_equation(&self) -> Shown {
        match self.model.is_discrete() {
            true => Err(Stop::Unsuited(html!(
                "This picture is for a differential equation, not a difference equation."
            ))),
            false => Ok(()),
        }
    }

    pub fn show(&mut self, mut panel: Panel) {
        let table = *panel.table.get_or_insert(self.view);
        if let Content::Plot(plot) = &mut panel.content {
            for mark in &mut plot.figure.marks {
                mark.rows.table.get_or_insert(table);
            }
            if plot.is_undescribed() {
                describe::marks(plot);
            }
        }
        self.display.panels.push(Panel { view: self.view, ..panel });
    }

    /// The one table of `T`s, for rows that light points in other views. It is that of the first view to ask.
    pub fn table_of<T: Any>(&mut self) -> usize {
        *self.tables.get_or_insert_with(TypeId::of::<T>(), || self.view)
    }

    pub fn say(&mut self, tone: Tone, text: Html) {
        if self.display.notes.iter().all(|note| note.text != text) {
            self.display.notes.push(Note { tone, text, view: self.dials.view });
        }
    }

    pub fn measure(&mut self, name: &str, value: f64) {
        self.display.measures.insert(name.into(), value);
    }

    /// As `error_rk4` or `growth_backward_euler`.
    pub fn measure_for(&mut self, name: &str, method: Method, value: f64) {
        self.measure(&format!("{name}_{}", method.name().replace('-', "_")), value);
    }

    /// What the student has clicked or drawn on this view.
    pub fn points(&self) -> &[Point] {
        self.state.points.get(&self.view).map_or(&[], Vec::as_slice)
    }

    /// The student's window on the first plot of the view at work. A view that samples its window should ask.
    pub fn window(&self) -> Option<Window> {
        self.state.windows.get(&(self.view, 0)).copied()
    }

    /// Passes something that the view at work has found to those that come after it.
    pub fn declare(&mut self, found: impl Any) {
        self.declarations.push((self.view, Box::new(found)));
    }

    /// The first `T` that a view of the lab [declares](crate::View::declares), and that view's index.
    pub fn declared<T: Any + Clone>(&self) -> Option<(T, usize)> {
        self.declarations.iter().find_map(|(view, any)| Some((any.downcast_ref::<T>()?.clone(), *view)))
    }
}
