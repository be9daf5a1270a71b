//! The responses from rest to a unit step and to a unit impulse.

use super::channel::Channel;
use lab::{Context, Panel, Plot, Style, Tone, html, style};
use plot::{Axis, Colour, Dash, Figure, Interval, Mark, Shape};
use study::transfer;

const CURVE: Style = Style::stroke(Colour::Blue, Dash::Solid);

pub fn show(context: &mut Context, channel: &Channel) {
    let function = &channel.function;
    let end = transfer::duration(function).unwrap_or(study::span_length(&context.model));
    for (name, response) in
        [("step", transfer::step_response(function)), ("impulse", transfer::impulse_response(function))]
    {
        let title = html!("Unit {}, from rest", name);
        let Some(points) = response.curve(end) else {
            let text =
                html!("<p class=\"unsuited\">This response is lost in rounding, so it is not drawn.</p>");
            context.show(Panel::text(title, text).sized(4, 220));
            continue;
        };
        if let Some(order) = response.impulse {
            let what = if order == 0 {
                html!("an impulse of size {}", function.scale())
            } else {
                html!("derivatives of an impulse")
            };
            context.say(
                Tone::Plain,
                html!("The {} response also holds {} at the start, which cannot be drawn.", name, what),
            );
        }
        let times = Interval::new(0.0, points.last().map_or(end, |point| point[0]));
        let values = Interval::holding(points.iter().map(|point| point[1]).chain([0.0])).unwrap_or_default();
        let [x, y] = [(context.model.independent(), times), (channel.output, values.padded(0.06))]
            .map(|(name, shown)| Axis::linear(style::caption(name), shown));
        let mut plot = Plot::new(Figure::new(x, y));
        if function.poles.iter().all(|pole| pole.value.re < 0.0) {
            let level =
                response.terms.iter().find(|term| term.rate.norm() == 0.0).map_or(0.0, |term| term.weight.re);
            plot.figure
                .add(Mark::new(Shape::Horizontals, vec![[0.0, level]], Colour::Muted).dash(Dash::Dotted));
        }
        plot.figure.add(CURVE.line(points));
        context.show(Panel::plot(title, plot).sized(4, 220));
    }
}
