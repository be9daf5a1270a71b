//! What is said of shots and of the roots of their miss.

use super::MOST_SOLUTIONS;
use lab::{Change, Command, Context, Html, Shown, Tone, html, number, style};
use lang::{Model, OutcomeKind};
use plot::{Interval, Point};
use study::boundary::{self, Aim, Root, Survey, Unaimed};

const DIGITS: usize = 7;
/// A root within this share of the range of the solution that is shown is that solution.
const SAME: f64 = 1e-5;

pub fn objection(cause: Unaimed) -> Html {
    match cause {
        Unaimed::NoBoundary => {
            html!("Shooting is for conditions at two points, such as <code>y(0) = 0; y(1) = 1</code>.")
        }
        Unaimed::OnePoint => html!("All the conditions are at one point, so there is nothing to shoot at."),
        Unaimed::Open(count) => html!(
            "This picture is of one guess and one miss. Here the conditions at either end leave at least {} numbers open, so a shot would need {} guesses.",
            count,
            count
        ),
        Unaimed::Entangled => {
            html!(
                "This picture is of one guess and one miss, but the conditions at an end do not give the other values there from any one guess."
            )
        }
    }
}

pub struct Words<'a> {
    aim: &'a Aim,
    /// The number that is guessed, for a page and for a canvas.
    pub open: Html,
    pub caption: String,
    /// The condition that is aimed at, as it was typed.
    pub target: Html,
}

impl<'a> Words<'a> {
    pub fn new(model: &Model, aim: &'a Aim) -> Self {
        let name = &model.unknowns()[aim.open];
        let at = (!boundary::is_found(model, aim.open)).then(|| html!("({})", aim.from));
        let condition = model.boundary().map(|boundary| boundary.conditions().swap_remove(aim.target).span);
        // The span of the first of y(0) = y(1) = 0 would hold both.
        let pin = boundary::pins(model).into_iter().find(|pin| pin.t != aim.from);
        let target = match pin {
            Some(pin) => html!("{}({}) = {}", style::symbol(&model.unknowns()[pin.entry]), pin.t, pin.value),
            None => html!("<code>{}</code>", condition.and_then(|span| model.text().get(span))),
        };
        let caption = html!("{}{}", style::caption(name), at).plain();
        Self {
            aim,
            open: html!("<span class=\"number\">{}{}</span>", style::symbol(name), at),
            caption,
            target,
        }
    }

    /// Tells of the last shot. With `newton`, of the guess that would come next too.
    pub fn tell_shots(&self, context: &mut Context, shots: &[Point], newton: Option<Option<f64>>) -> Shown {
        let [guess, miss] = shots[shots.len() - 1];
        let shot = self.aim.shoot(&mut context.study, guess)?;
        let ending = match &shot.run {
            None => html!("the conditions give no start."),
            Some(run) if miss.is_nan() => {
                let how = loss(run.outcome.kind);
                html!(
                    "the shot <b>does not arrive</b>: it {} near {} = {}.",
                    how,
                    context.time_symbol(),
                    run.outcome.t
                )
            }
            Some(_) if self.aim.is_within_noise(&shot) => html!("the shot <b>hits</b>."),
            Some(_) => html!("the miss is <b>{}</b>.", miss),
        };
        let next = match newton {
            Some(Some(next)) => {
                Some(html!(" The tangent there meets the axis at {}.", number::rounded(next, DIGITS)))
            }
            Some(None) if !self.aim.hits(&shot) => {
                Some(html!(" Newton’s method gets no further from this first guess."))
            }
            _ => None,
        };
        let text = html!("With {} = {}, {}{}", self.open, number::rounded(guess, DIGITS), ending, next);
        context.say(Tone::Plain, text);
        Ok(())
    }

    /// Gives the sentence on the roots. `solved` is the open number of the solution that other views show.
    pub fn tell_survey(
        &self,
        context: &mut Context,
        survey: &Survey,
        range: Interval,
        solved: Option<f64>,
    ) -> Html {
        let count = number::counted(survey.roots.len() as u64, "root");
        let listed = &survey.roots[..survey.roots.len().min(MOST_SOLUTIONS)];
        let list = Html::join(listed.iter().map(|root| number::rounded(root.guess, DIGITS)), ", ");
        let within = html!("For {} from {} to {}", self.open, range.low(), range.high());
        let mut text = match survey.roots.len() {
            0 if !survey.stretches.is_empty() => Html::default(),
            0 => html!("{}, <b>no shot hits</b>.", within),
            all => {
                let more = (all > listed.len()).then_some(", and so on");
                html!("{}, the miss has <b>{}</b>: {}{}.", within, count, list, more)
            }
        };
        for [from, to] in survey.stretches.iter().take(MOST_SOLUTIONS) {
            text.push(html!(
                " <b>Every shot hits</b> from {} = {} to {}, as far as the solver can tell.",
                self.open,
                from,
                to
            ));
        }
        let nearest = survey.turns.iter().copied().reduce(|a, b| if b[1].abs() < a[1].abs() { b } else { a });
        if let Some([at, miss]) = nearest.filter(|_| survey.roots.is_empty()) {
            text.push(html!(" The miss turns back at {}, where {} = {}.", miss, self.open, at));
        }
        if let Some(at) = survey.breaks.first() {
            text.push(html!(" At {} it changes sign by a pole or a jump, which is no root.", at));
        }
        text.push(
            survey.loss.map(|kind| html!(" Some shots have no miss, since each {} on the way.", loss(kind))),
        );
        context.say(Tone::Plain, text.clone());
        let is_shown =
            |root: &Root| solved.is_some_and(|value| (root.guess - value).abs() < SAME * range.width());
        let is_passed = |&value: &f64| {
            range.contains(value) && survey.stretches.is_empty() && !survey.roots.iter().any(is_shown)
        };
        if let Some(value) = solved.filter(is_passed) {
            let doubt = html!(
                "Collocation finds a solution with {} = {}, which these shots do not.",
                self.open,
                value
            );
            context.say(Tone::Warning, doubt);
        } else if survey.is_partial {
            context.say(Tone::Warning, html!("Some roots may have been passed over. Narrow the range."));
        }
        if let Some(root) = survey.roots.iter().find(|root| !root.hits) {
            let doubt = html!(
                "Near {} = {} the miss is too steep for single shooting: the best shot that was found still misses by {}.",
                self.open,
                number::rounded(root.guess, DIGITS),
                number::scientific(root.miss, 2)
            );
            context.say(Tone::Warning, doubt);
        }
        if context.spec.is_workbench() {
            self.offer(context, listed, is_shown);
        }
        text
    }

    /// A button for each root that is not shown, which writes the line that chooses it.
    fn offer(&self, context: &mut Context, roots: &[Root], is_shown: impl Fn(&Root) -> bool) {
        let Some(boundary) = context.model.boundary() else { return };
        let button = |root: &Root| {
            let line =
                boundary.guess_statement(self.aim.open, self.aim.from, number::round_to(root.guess, DIGITS));
            html!(
                r#" <button type="button" {}>{}</button>"#,
                Command::Change(Change::Guess(line.clone())),
                line
            )
        };
        let buttons: Html = roots.iter().filter(|root| !is_shown(root)).map(button).collect();
        if !buttons.is_empty() {
            let words = if roots.iter().any(is_shown) { "another solution" } else { "a solution" };
            context.say(Tone::Plain, html!("Choose {} for the other views:{}", words, buttons));
        }
    }
}

fn loss(kind: OutcomeKind) -> &'static str {
    match kind {
        OutcomeKind::BlowUp => "blows up",
        OutcomeKind::Undefined => "ceases to have a value",
        OutcomeKind::Limit => "runs out of steps",
        _ => "is lost",
    }
}
