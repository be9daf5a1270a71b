//! A family of solutions, as one parameter or initial value runs through a range.

use super::{unmoved_model, window};
use crate::common::{axes, time_plot};
use lab::{
    AXIS, Context, Entry, Html, Panel, Plot, Shown, Stop, Style, Symbolic, Tone, Track, View, curve, html,
    number, settings, style,
};
use lang::Model;
use plot::{Axis, Colour, Dash, Figure, Interval, Mark, Marker, Point};
use serde::{Deserialize, Serialize};
use study::sample;
use study::sweep::{self, Input};

const MOST_CURVES: f64 = 60.0;
const MOST_IN_THE_MENU: usize = 50;
/// From cool to warm as the value goes along. The markers say the same without colour.
const RAMP: [(Colour, Option<Marker>); 7] = {
    use {Colour::*, Marker::*};
    [
        (Purple, None),
        (Blue, Some(Disc)),
        (Sky, Some(Ring)),
        (Green, Some(Square)),
        (Olive, Some(Diamond)),
        (Orange, Some(Triangle)),
        (Vermilion, Some(Cross)),
    ]
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sweep {}

/// A number that can be swept.
struct Knob {
    name: String,
    input: Input,
    /// The range that it opens with.
    ends: [f64; 2],
    track: Track,
}

impl View for Sweep {
    fn takes_boundary(&self) -> bool {
        true
    }

    fn show(&self, context: &mut Context) -> Shown {
        let mut knobs = knobs(&unmoved_model(context)?);
        if knobs.is_empty() {
            return Err(Stop::Unsuited(html!(
                "There is no parameter to sweep. Give a number a name, as in <code>a = 1; y(0) = a</code>."
            )));
        }
        let entry = |knob: &Knob| match knob.input {
            Input::Start(index) if context.model.is_discrete() => {
                Entry::new(format!("start:{}", context.model.unknowns()[index]), &knob.name)
            }
            _ => Entry::named(&knob.name),
        };
        let names = knobs.iter().map(entry).collect();
        let knob =
            knobs.swap_remove(context.dials.menu(&format!("{AXIS}sweep-over"), html!("sweep"), 0, names));
        let quantity = axes::chosen_quantity(context, "sweep")?;
        let values = knob.values(context);
        // The ends of a boundary-value problem are given, so its middle is what varies.
        let is_boundary = context.model.boundary().is_some();
        let is_found = quantity.unknown.is_some_and(|entry| study::boundary::is_found(&context.model, entry));

        let (method, colours) = (context.methods[0], RAMP.len().min(values.len()));
        let settings = context.settings(method);
        let band = |index: usize| index * colours / values.len() * (RAMP.len() - 1) / (colours - 1);
        let colour = |index: usize| RAMP[band(index)].0;
        let mut family = time_plot::empty(context, quantity.caption());
        let (mut extent, mut ends, mut failures) = (None, Vec::new(), Vec::new());
        let width = if values.len() > 20 { 1.0 } else { 1.5 };
        let mut runs = knob.input.runs(&context.model, &values, &settings);
        for (index, &value) in values.iter().enumerate() {
            let mut end = [value, f64::NAN];
            match runs.next(&mut context.study)? {
                Ok(solved) if solved.is_blank() => failures.push((value, solved.outcome.message)),
                Ok(solved) => {
                    let points = curve::against_time(context, &solved, &quantity, context.adapts(method))?;
                    time_plot::widen(&mut extent, curve::calm_extent(&points, &solved));
                    // Staggered along the curves, so that those that meet do not hide each other's markers.
                    let tag = RAMP[band(index)].1.zip(points.get(points.len() * band(index) / RAMP.len()));
                    if let Some((marker, &at)) = tag {
                        family.figure.marks.push(Mark::dots(vec![at], marker, colour(index)));
                    }
                    family.figure.add(Mark::line(points, colour(index)).width(width));
                    match solved.outcome.kind.is_success() {
                        true if is_boundary => {
                            let [from, to] = sample::reach(&solved);
                            end[1] = sample::read(&solved, &quantity, from.midpoint(to), None);
                        }
                        true => end[1] = sample::value(&solved, &quantity, solved.len() - 1),
                        false => failures.push((value, solved.outcome.message)),
                    }
                }
                Err(errors) => {
                    failures.push((value, errors.into_iter().take(1).map(|error| error.message).collect()))
                }
            }
            ends.push(end);
        }
        let indices: Vec<usize> = (0..values.len()).collect();
        for alike in indices.chunk_by(|&a, &b| colour(a) == colour(b)) {
            let [first, last] = [alike[0], alike[alike.len() - 1]].map(|index| values[index]);
            let digits =
                3 + libm::log10(first.abs() / (values[1] - values[0]).abs() / 10.0).clamp(0.0, 9.0) as usize;
            let more = (alike.len() > 1).then(|| html!(" to {}", number::rounded(last, digits)));
            let name = (alike[0] == 0).then(|| html!("{} = ", knob.symbol(&context.model)));
            let words = html!("{}{}{}", name, number::rounded(first, digits), more);
            let (colour, marker) = RAMP[band(alike[0])];
            family.name(Style { marker, ..Style::stroke(colour, Dash::Solid) }, words);
        }
        family.figure.y.shown = time_plot::frame(None, extent);
        family.description = html!("{} for {} values of {}.", quantity.name, values.len(), knob.name).plain();
        let title = html!("{} for each {}", quantity.symbol(), knob.symbol(&context.model));
        let plot = knob.end_plot(&quantity.caption(), &ends, colour);
        if is_found {
            context.show(Panel::plot(title, plot).sized(12, 320));
        } else {
            context.show(Panel::plot(title, family).sized(8, 320));
            let place = if is_boundary { "In the middle" } else { "At the end" };
            context.show(Panel::plot(html!("{} of each run", place), plot).sized(4, 240));
        }
        context.measure("failed", failures.len() as f64);
        if let Some((value, message)) = failures.first() {
            let text = html!(
                "Runs that end early or cannot start: {} of {}. With {} = {}: {}",
                failures.len(),
                values.len(),
                knob.symbol(&context.model),
                value,
                message
            );
            context.say(Tone::Warning, text);
        }
        Ok(())
    }
}

fn knobs(model: &Model) -> Vec<Knob> {
    let around = |value: f64| if value == 0.0 { [-1.0, 1.0] } else { [0.25 * value, 1.75 * value] };
    let parameters = model.parameters().iter().filter(|parameter| !parameter.whole).map(|parameter| Knob {
        name: parameter.name.clone(),
        input: Input::Parameter(parameter.name.clone()),
        ends: parameter.range.map_or(around(parameter.value), Into::into),
        track: settings::track(parameter),
    });
    let starts =
        model.unknowns().iter().zip(model.initial_state()).enumerate().map(|(index, (name, &value))| {
            let reach = if value == 0.0 { 2.0 } else { number::round_down((5.0 * value.abs()).min(1e300)) };
            let name = match model.is_discrete() {
                true => format!("first {name}"),
                false => format!("{name}({})", number::typed(model.initial_time())),
            };
            Knob {
                name,
                input: Input::Start(index),
                ends: around(value),
                track: Track::Linear([-reach, reach]),
            }
        });
    parameters
        .take(MOST_IN_THE_MENU)
        .chain(starts.take(if model.has_start() { MOST_IN_THE_MENU } else { 0 }))
        .collect()
}

impl Knob {
    fn symbol(&self, model: &Model) -> Html {
        let Input::Start(index) = self.input else { return style::symbol(&self.name) };
        let unknown = style::symbol(&model.unknowns()[index]);
        if model.is_discrete() {
            html!("first {}", unknown)
        } else {
            html!("{}({})", unknown, model.initial_time())
        }
    }

    fn is_logarithmic(&self, [from, to]: [f64; 2]) -> bool {
        matches!(self.track, Track::Log(_)) && from > 0.0 && to > 0.0
    }

    /// Offers the range and the count. There are at least two values.
    fn values(&self, context: &mut Context) -> Vec<f64> {
        let words = |words: &str| settings::labelled(Html::default(), words);
        let [from, to] = [(0, "from"), (1, "to")].map(|(end, word)| {
            let name = format!("{AXIS}sweep-{word}-{}", self.name.replace(' ', "-"));
            context.dials.slider(&name, words(word), self.ends[end], self.track.clone())
        });
        let wanted =
            context.dials.slider("sweep-count", words("curves"), 7.0, Track::Whole([2.0, MOST_CURVES]));
        let count = libm::round(wanted).clamp(2.0, MOST_CURVES);
        if count != wanted {
            let text = html!(
                "A sweep has a whole number of curves from 2 to {}, so this one has {}.",
                MOST_CURVES,
                count
            );
            context.say(Tone::Warning, text);
        }
        sweep::spaced([from, to], count as usize, self.is_logarithmic([from, to]))
    }

    fn end_plot(&self, label: &str, ends: &[Point], colour: impl Fn(usize) -> Colour) -> Plot {
        let (range, name) = ([ends[0][0], ends[ends.len() - 1][0]], style::caption(&self.name));
        let across = match self.is_logarithmic(range) {
            true => Axis::log(name, range),
            false => Axis::linear(name, Interval::new(range[0], range[1]).padded(0.06)),
        };
        let up = Axis::linear(label, window(ends.iter().map(|end| end[1]), 0.08).unwrap_or_default());
        let mut plot = Plot::new(Figure::new(across, up));
        plot.figure.add(Mark::line(ends.to_vec(), Colour::Muted).width(1.0).opacity(0.6));
        plot.figure.marks.extend(
            ends.iter().zip(0..).map(|(&end, index)| Mark::dots(vec![end], Marker::Disc, colour(index))),
        );
        plot
    }
}
