//! The plot of the trial curves, with the solutions among them.

use super::words::Words;
use super::{AIMED, MOST_SOLUTIONS, solution_style};
use crate::common::{pins, samples, time_plot};
use lab::{Context, Plot, Shown, Style, Symbolic, curve, html, number};
use plot::{Colour, Dash, Interval, Point};
use study::Quantity;
use study::boundary::{self, Aim, Survey};

const OTHERS: Style = Style::stroke(Colour::Muted, Dash::Solid);
/// The fan of other shots parts the range into so many pieces.
const FAN: u32 = 8;
/// More solutions than this fill the picture without it.
const MOST_BESIDE_THE_FAN: usize = 2;

pub struct Trials<'a> {
    pub aim: &'a Aim,
    pub survey: &'a Survey,
    pub range: Interval,
    pub is_revealed: bool,
}

impl Trials<'_> {
    /// It is framed without the student's own `shots`, so that it holds still as they aim.
    pub fn plot(
        &self,
        context: &mut Context,
        show: &Option<String>,
        shots: &[Point],
        words: &Words,
    ) -> Shown<Plot> {
        let quantity = self.quantity(context, show)?;
        let mut plot = time_plot::empty(context, quantity.caption());
        plot.figure.x.shown = Interval::new(self.aim.from, self.aim.to);
        let (mut fan, mut of_fan, mut of_solutions) = (Vec::new(), None, None);
        for guess in self.range.grid(FAN).filter(|_| self.survey.roots.len() <= MOST_BESIDE_THE_FAN) {
            let (points, extent) = self.curve(context, &quantity, guess)?;
            time_plot::widen(&mut of_fan, extent);
            fan.push(points);
        }
        if self.is_revealed && !fan.is_empty() {
            plot.figure.add(OTHERS.line(samples::joined(&fan)).width(1.0).opacity(0.4));
        }
        for (index, root) in
            self.survey.roots.iter().enumerate().take(MOST_SOLUTIONS).filter(|(_, root)| root.hits)
        {
            let ((points, extent), style) =
                (self.curve(context, &quantity, root.guess)?, solution_style(index));
            // A solution that stays at 0 has no size to frame on.
            time_plot::widen(
                &mut of_solutions,
                extent.filter(|_| points.iter().any(|point| point[1] != 0.0)),
            );
            if self.is_revealed {
                let tag = points.get(points.len() * (index + 2) / (MOST_SOLUTIONS + 3)).copied();
                plot.figure.add(style.line(points).width(2.25));
                plot.figure.add(style.dots(tag.into_iter().collect()));
                plot.name(style, html!("{} = {}", words.open, number::rounded(root.guess, 4)));
            }
        }
        for (index, &[guess, _]) in shots.iter().enumerate() {
            let line = AIMED.line(self.curve(context, &quantity, guess)?.0);
            plot.figure.add(if index + 1 == shots.len() { line } else { line.width(1.25).opacity(0.5) });
        }
        plot.name(
            AIMED.without_marker(),
            html!("{}", if shots.len() > 1 { "Newton’s shots" } else { "your shot" }),
        );
        if self.is_revealed && !fan.is_empty() {
            plot.name(OTHERS, html!("others"));
        }
        let held = match of_solutions {
            Some(solutions) => {
                Some(solutions.union(of_fan.unwrap_or(solutions)).within(solutions.padded(0.3)))
            }
            None => of_fan,
        };
        let pinned = pins::add(context, &mut plot, std::slice::from_ref(&quantity));
        let ends = held.map(<[f64; 2]>::from).into_iter().chain(pinned).flatten();
        plot.figure.y.shown = time_plot::frame(None, Interval::holding(ends));
        Ok(plot)
    }

    fn quantity(&self, context: &Context, show: &Option<String>) -> Shown<Quantity> {
        let model = &context.model;
        let aimed_at =
            boundary::pins(model).into_iter().filter(|pin| pin.t != self.aim.from).map(|pin| pin.entry);
        let entry =
            aimed_at.chain(0..model.unknowns().len()).find(|&entry| boundary::is_shown_first(model, entry));
        let declared = show.as_ref().and_then(|text| context.quantity(text).ok());
        declared.map_or_else(|| context.quantity(&model.unknowns()[entry.unwrap_or(0)]), Ok)
    }

    fn curve(
        &self,
        context: &mut Context,
        quantity: &Quantity,
        guess: f64,
    ) -> Shown<(Vec<Point>, Option<Interval>)> {
        let Some(run) = self.aim.shoot(&mut context.study, guess)?.run else { return Ok((Vec::new(), None)) };
        let points = curve::against_time(context, &run, quantity, true)?;
        let extent = curve::calm_extent(&points, &run);
        Ok((points, extent))
    }
}
