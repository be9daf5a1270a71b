//! `slopewise check`: the verdict on a model's `exact` lines.

use std::io::{self, Write};

use lang::Answer;
use numeric::rounding::{round_to, shortest};
use serde_json::{Map, Value, json};
use study::answer::words::Words;
use study::answer::{Flaw, Judged, Verdict, judge};

use crate::arguments::{Examine, Format};
use crate::output::printable;
use crate::{Refusable, halted};

pub struct Report {
    answer: Answer,
    judged: Judged,
}

pub fn run(command: &Examine, text: &str) -> Refusable<Report> {
    let answer = Answer::read(text, &command.set)?;
    let judged = judge(&answer, 0.0).map_err(halted)?;
    Ok(Report { answer, judged })
}

impl Report {
    pub fn is_right(&self) -> bool {
        self.judged.verdict.is_right()
    }

    fn message(&self) -> String {
        let number = |value, digits| shortest(round_to(value, digits), 1e6);
        let words =
            Words { answer: &self.answer, judged: &self.judged, symbol: &str::to_owned, number: &number };
        format!("{} {}", words.headline(), words.reasons())
    }

    fn json(&self) -> Value {
        let Self { answer, judged } = self;
        let mut json = json!({
            "verdict": judged.verdict.name(),
            "message": self.message(),
            "order": answer.model().unknowns().len(),
            "constants": answer.constants(),
            "letters": answer.letters(),
        });
        if !matches!(judged.verdict, Verdict::NotASolution(_) | Verdict::Undecided) {
            json["independent"] = judged.independent.into();
        }
        if let Verdict::NotASolution(Flaw::Residual(residual)) = judged.verdict
            && !residual.is_rescaled
        {
            json["residual"] = json!({ "t": residual.t, "value": residual.own - residual.asked });
        }
        if judged.meets_conditions && answer.letters().is_empty() {
            let values = answer
                .constants()
                .iter()
                .cloned()
                .zip(judged.member.constants.iter().map(|&value| value.into()));
            json["fitted"] = values.collect::<Map<_, _>>().into();
        }
        json
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let (verdict, message) = (self.judged.verdict.name(), printable(&self.message()));
        match format {
            Format::Json => writeln!(out, "{}", self.json()),
            Format::Table => writeln!(out, "{verdict}: {message}"),
            Format::Csv => writeln!(out, "verdict,message\n{verdict},\"{}\"", message.replace('"', "\"\"")),
        }
    }
}
