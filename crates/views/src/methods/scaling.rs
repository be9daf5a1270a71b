//! The work that each method needs, as a parameter that sizes the model doubles again and again.

use lab::{Context, Html, Panel, Plot, Shown, Stop, Style, Table, Tone, View, html, number, style};
use lang::Settings;
use ode::Method;
use plot::{Axis, Figure, Point};
use serde::{Deserialize, Serialize};
use std::rc::Rc;
use study::scaling::{self, Work};

/// The parameter is halved at most so many times, and to no less than the smallest size.
const HALVINGS: i32 = 4;
const SMALLEST: f64 = 4.0;
/// The most steps in a run.
const BUDGET: u64 = 5000;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scaling {
    /// The parameter, whose own value is the largest size. Default: the first that sizes a family.
    pub over: String,
}

impl View for Scaling {
    fn show(&self, context: &mut Context) -> Shown {
        context.needs_differential_equation()?;
        let counts = || context.model.parameters().iter().filter(|parameter| parameter.whole);
        let Some(over) = counts().find(|parameter| parameter.name == self.over).or(counts().next()).cloned()
        else {
            return Err(Stop::Unsuited(html!(
                "This picture needs a parameter that sizes a family, as <code>n</code> does in <code>for k in 1..n</code>."
            )));
        };
        let halved = (1..=HALVINGS).rev().map(|halvings| libm::round(over.value / f64::from(1 << halvings)));
        let sizes: Vec<f64> = halved.filter(|&size| size >= SMALLEST).chain([over.value]).collect();
        let mut all = Vec::new();
        for method in context.methods.clone() {
            let settings = Settings { max_steps: Some(BUDGET), ..context.settings(method) };
            let runs = scaling::Scaling { parameter: over.name.clone(), sizes: sizes.clone(), settings };
            all.push((method, context.study.find(runs)?));
        }
        let spent = all.iter().flat_map(|(_, works)| points(&sizes, works)).map(|point| point[1]);
        let across = Axis::log(style::caption(&over.name), sizes.iter().copied());
        let mut plot = Plot::new(Figure::new(across, Axis::log("evaluations of f", spent)));
        for (method, works) in &all {
            let (style, points) = (Style::of(*method), points(&sizes, works));
            plot.figure.add(style.line(points.clone()).width(1.5));
            plot.figure.add(style.dots(points).rows((0..sizes.len() as u32).collect()));
            plot.name(style, html!("{}", method.title()));
            comment(context, *method, &style::symbol(&over.name), &sizes, works);
        }
        context.show(Panel::plot(Html::default(), plot).sized(6, 300));
        context.show(Panel::text(html!("The runs"), table(&over.name, &sizes, &all)).sized(6, 300));
        Ok(())
    }
}

fn points(sizes: &[f64], works: &[Work]) -> Vec<Point> {
    let spent =
        |work: &Work| if let Work::Done { evaluations, .. } = work { *evaluations as f64 } else { f64::NAN };
    sizes.iter().zip(works).map(|(&size, work)| [size, spent(work)]).collect()
}

fn comment(context: &mut Context, method: Method, symbol: &Html, sizes: &[f64], works: &[Work]) {
    let name = style::method(method);
    if let Some(&Work::Done { steps, evaluations }) = works.last() {
        context.measure_for("steps", method, steps as f64);
        context.measure_for("cost", method, evaluations as f64);
    }
    if let [.., [smaller, less], [larger, more]] = points(sizes, works)[..]
        && (more / less).is_finite()
    {
        let factor = number::rounded(more / less, 2);
        let text = html!(
            "{}: from {} = {} to {}, the evaluations are multiplied by <b>{}</b>.",
            name,
            symbol,
            smaller,
            larger,
            factor
        );
        context.say(Tone::Plain, text);
    }
    let budget = format!("passes the budget of {}", number::counted(BUDGET, "step"));
    for (failure, words) in [(Work::OverBudget, &budget[..]), (Work::Failed, "cannot finish")] {
        if let Some(place) = works.iter().position(|work| *work == failure) {
            context.say(Tone::Warning, html!("{} {} at {} = {}.", name, words, symbol, sizes[place]));
        }
    }
}

fn table(over: &str, sizes: &[f64], all: &[(Method, Rc<Vec<Work>>)]) -> Html {
    let mut table = Table::new(vec![style::symbol(over)]);
    table.groups.push((Html::default(), 1));
    for (method, _) in all {
        table.groups.push((style::method(*method), 2));
        table.headings.extend([html!("steps"), html!("evaluations")]);
    }
    for (row, size) in sizes.iter().enumerate() {
        let cells = all.iter().flat_map(|(_, works)| match works[row] {
            Work::Done { steps, evaluations } => {
                [steps, evaluations].map(|count| html!("{}", number::count(count)))
            }
            Work::OverBudget => [html!("over budget"), Html::default()],
            Work::Failed => [html!("fails"), Html::default()],
        });
        table.row(row, [html!("{}", *size)].into_iter().chain(cells));
    }
    table.html()
}
