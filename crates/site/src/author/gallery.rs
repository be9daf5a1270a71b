//! The gallery's cards: a model's name, equations and solution, as a link to the playground.

use lab::{Change, Html, html, key};
use lang::{EchoKind, Model, Run, Settings, Solved};
use plot::{Interval, Point};
use serde::Deserialize;
use session::share::{Snapshot, link};
use session::{Action, Lab};
use std::collections::BTreeMap;

const MOST_EQUATIONS: usize = 3;
const MOST_CURVES: usize = 4;
const MOST_STEPS: u64 = 20_000;
const PICTURE: [f64; 2] = [480.0, 180.0];

/// A model that is in the gallery for its own sake.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Classic {
    title: String,
    model: String,
    method: Option<String>,
    /// Kinds of view to open, besides those that the playground would.
    #[serde(default)]
    show: Vec<String>,
    /// Dials to set, by name.
    #[serde(default)]
    dials: BTreeMap<String, f64>,
    /// Entries of menus to choose, by the name of the dial.
    #[serde(default)]
    choices: BTreeMap<String, String>,
    /// What the card draws across and up. Default: the unknowns against time.
    picture: Option<[String; 2]>,
}

pub struct Exhibit {
    title: Html,
    state: Snapshot,
    picture: Option<[String; 2]>,
}

impl From<Classic> for Exhibit {
    fn from(Classic { title, model, method, show, dials, choices, picture }: Classic) -> Self {
        let state = Snapshot {
            methods: method.into_iter().collect(),
            shown: show,
            numbers: dials.iter().map(|(name, value)| (key::dial(name), *value)).collect(),
            choices: choices.into_iter().map(|(name, words)| (key::dial(&name), words)).collect(),
            ..Snapshot::of_text(&format!("# {title}\n{}", model.trim_end()))
        };
        Self { title: html!("{}", title), state, picture }
    }
}

impl Exhibit {
    /// A lab's own model and those of its presets.
    pub fn all_of(block: &views::Block) -> Vec<Self> {
        let spec = &block.spec;
        let exhibit = |title: Html, change: Change| {
            let mut lab = Lab::new(block.clone());
            lab.act(Action::Press(change));
            Self { title, state: lab.for_playground(), picture: None }
        };
        let own = spec.has_equations().then(|| exhibit(spec.title.clone(), Change::Reset));
        let presets = spec.presets.iter().enumerate().map(|(index, preset)| {
            let title = html!("{} <span class=\"words\">{}</span>", spec.title, preset.title);
            exhibit(title, Change::Preset(index))
        });
        own.into_iter().chain(presets).collect()
    }

    /// The same for models that differ only in comments and spacing.
    pub fn identity(&self) -> String {
        let statements = self.state.text.lines().filter_map(|line| line.split('#').next());
        statements.flat_map(str::split_whitespace).collect()
    }

    /// # Errors
    /// If the model, its method or its picture is refused.
    pub fn card(&self) -> Result<String, String> {
        let first = |errors: Vec<lang::Diagnostic>| {
            let causes: Vec<_> = errors.into_iter().map(|error| error.message).collect();
            format!("{}: {}", self.title.plain(), causes.join(" "))
        };
        let model = lang::compile(&self.state.text).map_err(first)?;
        for name in self.state.methods.iter().filter(|name| model.method(name).is_err()) {
            super::method(name)?;
        }
        let mut equations = model.echo();
        equations.retain(|line| line.kind == EchoKind::Equation);
        let equations = equations.iter().take(MOST_EQUATIONS).map(|line| Html::trusted(&line.mathml));
        let card = html!(
            r#"<li><a href="{}">{}<span class="card-title">{}</span><span class="card-equations">{}</span></a></li>"#,
            link::to_playground(&self.state).ok_or("a model is too long for a link")?,
            self.sketch(&model).map_err(first)?,
            self.title,
            equations.collect::<Html>()
        );
        Ok(card.as_str().into())
    }

    fn sketch(&self, model: &Model) -> Result<Html, Vec<lang::Diagnostic>> {
        let settings = Settings { max_steps: Some(MOST_STEPS), rtol: Some(1e-6), ..Settings::default() };
        let solved = Run::new(model, &settings)?.complete();
        let against_time = |name: &String| [model.independent().to_owned(), name.clone()];
        let (pairs, samples) = match &self.picture {
            Some(pair) => (vec![pair.clone()], 2500),
            None => {
                let shown = (0..model.unknowns().len())
                    .filter(|&entry| study::boundary::is_shown_first(model, entry));
                (shown.take(MOST_CURVES).map(|entry| against_time(&model.unknowns()[entry])).collect(), 160)
            }
        };
        let curves = pairs.iter().map(|pair| curve(&solved, pair, samples)).collect::<Result<Vec<_>, _>>()?;
        let [across, up] = [0, 1].map(|axis| {
            Interval::holding(curves.iter().flatten().map(|point| point[axis]))
                .unwrap_or_default()
                .padded(0.03)
        });
        let line = |points: &Vec<Point>| {
            let place = |[x, y]: &Point| {
                let shares = [(x - across.low()) / across.width(), (up.high() - y) / up.width()];
                format!("{:.0},{:.0}", shares[0] * PICTURE[0], shares[1] * PICTURE[1])
            };
            let mut places: Vec<_> = points.iter().map(place).collect();
            places.dedup();
            html!(r#"<polyline points="{}"/>"#, places.join(" "))
        };
        let lines: Html = curves.iter().map(line).collect();
        Ok(html!(r#"<svg viewBox="0 0 {} {}" aria-hidden="true">{}</svg>"#, PICTURE[0], PICTURE[1], lines))
    }
}

/// Evenly spaced samples of a differential equation, or the first terms of a sequence.
fn curve(solved: &Solved, [x, y]: &[String; 2], samples: usize) -> Result<Vec<Point>, Vec<lang::Diagnostic>> {
    let formulas = [solved.model().formula(x)?, solved.model().formula(y)?];
    let [from, to] = study::sample::reach(solved);
    let point = |index: usize| {
        formulas.each_ref().map(|formula| match solved.model().is_discrete() {
            true if index < solved.len() => solved.value(formula, index),
            true => f64::NAN,
            false => solved
                .value_at(formula, from + (to - from) * index as f64 / samples as f64)
                .unwrap_or(f64::NAN),
        })
    };
    Ok((0..=samples).map(point).filter(|point| point.iter().all(|value| value.is_finite())).collect())
}
