//! What a view works with: the model, runs of it, and the display to add to.

use crate::control::{Control, Kind, Track};
use crate::meter::{self, Interrupted, Meter};
use crate::state::key;
use crate::{Display, Html, Note, Panel, Spec, State, Tone, settings, style};
use lang::{Diagnostic, Formula, Model, Run, Settings, Solved};
use ode::{Method, Observer};
use plot::{Interval, Point};
use std::rc::Rc;

/// Why a view did not finish.
pub enum Stop {
    Interrupted,
    /// The view cannot show this model; the sentence takes the place of its panels.
    Unsuited(Html),
    /// The model or its settings were refused, so no view can go on.
    Refused(Vec<Diagnostic>),
}

impl From<Interrupted> for Stop {
    fn from(_: Interrupted) -> Self {
        Self::Interrupted
    }
}

pub type Shown<T = ()> = Result<T, Stop>;

/// Something that can be read off a run: an unknown, a named quantity or any expression.
#[derive(Clone)]
pub struct Quantity {
    pub name: String,
    pub formula: Formula,
    /// Its place in the state, if it is an unknown.
    pub unknown: Option<usize>,
}

impl Quantity {
    pub fn symbol(&self) -> Html {
        Html::trusted(self.formula.mathml())
    }

    pub fn caption(&self) -> String {
        style::caption(&self.name)
    }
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
    pub explained: Vec<&'static str>,
    remembered: Vec<(Settings, Rc<Solved>)>,
    meter: &'a mut dyn Meter,
}

/// Runs.
impl<'a> Context<'a> {
    pub fn new(spec: &'a Spec, state: &'a State, model: Model, meter: &'a mut dyn Meter) -> Self {
        let mut methods = state.methods();
        if methods.is_empty() || model.is_discrete() {
            methods = vec![Method::default()];
        }
        let (reported, explained, remembered) = Default::default();
        Self {
            spec,
            state,
            model,
            methods,
            display: Display::default(),
            view: 0,
            focus: None,
            reported,
            explained,
            remembered,
            meter,
        }
    }

    pub fn step(&self) -> f64 {
        settings::step(self.spec, self.state, &self.model)
    }

    pub fn adapts(&self, method: Method) -> bool {
        settings::adapts(self.state, method) && !self.model.is_discrete()
    }

    /// What the lab's controls ask of `method`.
    pub fn settings(&self, method: Method) -> Settings {
        settings::for_method(self.spec, self.state, &self.model, method)
    }

    /// The lab's run with `method`. If it ends badly or warns, the student is told.
    pub fn run(&mut self, method: Method) -> Shown<Rc<Solved>> {
        let solved = self.run_with(self.settings(method))?;
        if self.reported.iter().all(|(known, _)| *known != method) {
            self.reported.push((method, solved.clone()));
        }
        Ok(solved)
    }

    /// A run of the lab's model, shared between views. Its outcome is the view's to judge.
    pub fn run_with(&mut self, settings: Settings) -> Shown<Rc<Solved>> {
        if let Some((_, solved)) = self.remembered.iter().find(|(known, _)| *known == settings) {
            return Ok(solved.clone());
        }
        let solved = Rc::new(self.solve(&self.model.clone(), &settings, None)?);
        self.remembered.push((settings, solved.clone()));
        Ok(solved)
    }

    /// A run of any model, which is not kept.
    pub fn solve(
        &mut self,
        model: &Model,
        settings: &Settings,
        observer: Option<&mut dyn Observer>,
    ) -> Shown<Solved> {
        let run = Run::new(model, settings).map_err(Stop::Refused)?;
        Ok(meter::finish(run, model.unknowns().len(), observer, self.meter)?)
    }

    /// Call this before working through many numbers with no chance to [`tick`](Self::tick).
    pub fn expect(&mut self, numbers: usize) -> Shown {
        if self.meter.allows(numbers) { Ok(()) } else { Err(Stop::Interrupted) }
    }

    /// Call this now and then in any long loop, with the share of it that is done.
    pub fn tick(&mut self, progress: f64) -> Shown {
        if self.meter.proceed(progress) { Ok(()) } else { Err(Stop::Interrupted) }
    }
}

/// The model's names.
impl Context<'_> {
    pub fn quantity(&self, text: &str) -> Shown<Quantity> {
        let formula = self.model.formula(text).map_err(|errors| {
            let cause = errors.first().map(|error| error.message.clone());
            Stop::Unsuited(html!(
                "This picture needs <code>{}</code>, which the model does not give. {}",
                text,
                cause
            ))
        })?;
        let unknown = self.model.unknowns().iter().position(|unknown| unknown == text);
        Ok(Quantity { name: text.into(), formula, unknown })
    }

    /// The `wanted` quantities or, if none is named or the student has renamed one, the first `most` unknowns.
    pub fn quantities(&self, wanted: &[String], most: usize) -> Shown<Vec<Quantity>> {
        match wanted.iter().map(|text| self.quantity(text)).collect::<Shown<Vec<_>>>() {
            Ok(quantities) if !quantities.is_empty() => Ok(quantities),
            Err(stop) if self.is_as_declared() => Err(stop),
            _ => self.model.unknowns().iter().take(most).map(|name| self.quantity(name)).collect(),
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
}

/// Adding to the display.
impl Context<'_> {
    pub fn show(&mut self, mut panel: Panel) {
        if let crate::Content::Plot(plot) = &mut panel.content
            && plot.is_undescribed()
        {
            plot.describe_marks();
        }
        self.display.panels.push(Panel { view: self.view, ..panel });
    }

    /// `None` once the views have all had their turn.
    fn view_at_work(&self) -> Option<usize> {
        (self.view < self.spec.views.len()).then_some(self.view)
    }

    pub fn say(&mut self, tone: Tone, text: Html) {
        if self.display.notes.iter().all(|note| note.text != text) {
            self.display.notes.push(Note { tone, text, view: self.view_at_work() });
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

    /// The value of a view's own number, before any control for it is added.
    pub fn dial(&self, name: &str, default: f64) -> f64 {
        self.state.number(&key::dial(name)).unwrap_or(default)
    }

    /// Adds a control for a view's own number, unless another view has.
    pub fn offer(&mut self, name: &str, label: Html, value: f64, kind: Kind) {
        let key = key::dial(name);
        if self.display.controls.iter().all(|control| control.key != key) {
            self.display.controls.push(Control {
                key,
                label,
                value,
                kind,
                in_front: true,
                view: self.view_at_work(),
            });
        }
    }

    /// Adds a slider and gives its value, which a student may have typed from beyond the track.
    pub fn slider(&mut self, name: &str, label: Html, default: f64, track: Track) -> f64 {
        let value = self.dial(name, default);
        self.offer(name, label, value, Kind::Slider(track));
        value
    }

    pub fn toggle(&mut self, name: &str, label: Html, default: bool) -> bool {
        let value = self.dial(name, f64::from(default));
        self.offer(name, label, value, Kind::Toggle);
        value != 0.0
    }

    pub fn choice(&mut self, name: &str, label: Html, options: Vec<Html>) -> usize {
        let index = (self.dial(name, 0.0) as usize).min(options.len().saturating_sub(1));
        self.offer(name, label, index as f64, Kind::Choice(options));
        index
    }
}
