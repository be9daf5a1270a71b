//! The `slopewise` command line.

mod arguments;
mod branches;
mod check;
mod cycle;
mod cycle_branches;
mod equilibria;
mod fit;
mod input;
mod method;
mod output;
mod progress;

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use arguments::{Command, Describe, Examine, Export, Fit, Follow, Format, Solve};
use lang::{Diagnostic, Script};
use study::Halt;

const FAILED_RUN: u8 = 1;
const BAD_INPUT: u8 = 2;

type Refusable<T> = Result<T, Vec<Diagnostic>>;

fn refusal(message: impl Into<String>) -> Vec<Diagnostic> {
    vec![Diagnostic::new(message.into())]
}

fn halted(halt: Halt) -> Vec<Diagnostic> {
    match halt {
        Halt::Refused(errors) => errors,
        Halt::Interrupted => refusal("The work was called off."),
    }
}

fn main() -> ExitCode {
    ExitCode::from(match arguments::parse() {
        Ok(Command::Solve(command)) => {
            with_model(&command.file, command.format, |text| solve(&command, text))
        }
        Ok(Command::Fit(command)) => with_model(&command.file, command.format, |text| fit(&command, text)),
        Ok(Command::Check(command)) => {
            with_model(&command.file, command.format, |text| check(&command, text))
        }
        Ok(Command::Equilibria(command)) => with_model(&command.file, command.format, |text| {
            let report = equilibria::run(&command, text)?;
            Ok(print(0, |out| report.write(command.format, out)))
        }),
        Ok(Command::Method(command)) => match &command.file {
            Some(file) => with_model(file, command.format, |text| describe(&command, text)),
            None => describe(&command, "").unwrap_or_else(|errors| refuse(&errors, "", "", command.format)),
        },
        Ok(Command::Branches(command)) => {
            with_model(&command.file, command.format, |text| follow(&command, text))
        }
        Ok(Command::Cycle(command)) => with_model(&command.file, command.format, |text| {
            let report = cycle::run(&command, text)?;
            Ok(print(0, |out| report.write(command.format, out)))
        }),
        Ok(Command::ExportScipy(command)) => {
            with_model(&command.file, Format::Table, |text| export_scipy(&command, text))
        }
        Err(arguments::Refusal::Json(message)) => refuse(&[Diagnostic::new(message)], "", "", Format::Json),
        Err(arguments::Refusal::Usage(error)) => error.exit(),
    })
}

/// Gives `run` the model's text, and reports any refusal. The result is the exit status.
fn with_model(file: &Path, format: Format, run: impl FnOnce(&str) -> Refusable<u8>) -> u8 {
    let name = input::name(file);
    match input::read(file) {
        Ok(text) => run(&text).unwrap_or_else(|errors| refuse(&errors, &text, &name, format)),
        Err(message) => refuse(&[Diagnostic::new(message)], "", &name, format),
    }
}

fn solve(command: &Solve, text: &str) -> Refusable<u8> {
    let request = command.request();
    let solved = progress::complete(request.start(text)?);
    let at = request.at.as_deref();
    let status =
        print(if solved.outcome.kind.is_success() { 0 } else { FAILED_RUN }, |out| match command.format {
            Format::Table => output::table(&solved, at, out)
                .and_then(|()| writeln!(out))
                .and_then(|()| output::summary(&solved, at, out)),
            Format::Csv => output::csv(&solved, at, out),
            Format::Json => lang::report::write_json(&solved, at, out).and_then(|()| writeln!(out)),
        });
    if command.format == Format::Csv && (status != 0 || !solved.warnings.is_empty()) {
        let _ = output::summary(&solved, at, &mut io::stderr());
    }
    Ok(status)
}

fn fit(command: &Fit, text: &str) -> Refusable<u8> {
    let report = fit::run(command, text)?;
    Ok(print(if report.converged { 0 } else { FAILED_RUN }, |out| report.write(command.format, out)))
}

fn check(command: &Examine, text: &str) -> Refusable<u8> {
    let report = check::run(command, text)?;
    Ok(print(if report.is_right() { 0 } else { FAILED_RUN }, |out| report.write(command.format, out)))
}

fn describe(command: &Describe, text: &str) -> Refusable<u8> {
    let report = method::run(command, text)?;
    Ok(print(0, |out| report.write(command.format, out)))
}

fn follow(command: &Follow, text: &str) -> Refusable<u8> {
    let report = branches::run(command, text)?;
    Ok(print(0, |out| report.write(command.format, out)))
}

fn export_scipy(command: &Export, text: &str) -> Refusable<u8> {
    let model = lang::compile_with(text, &command.set)?;
    let script = Script::after(&progress::complete(Script::trial(&model)?));
    for caveat in &script.caveats {
        let _ = writeln!(io::stderr(), "note: {caveat}");
    }
    Ok(print(0, |out| out.write_all(script.python.as_bytes())))
}

fn refuse(errors: &[Diagnostic], text: &str, name: &str, format: Format) -> u8 {
    if format == Format::Json {
        return print(BAD_INPUT, |out| writeln!(out, "{}", lang::report::errors_json(errors)));
    }
    let _ = output::errors(errors, text, name, &mut io::stderr());
    BAD_INPUT
}

/// Writes to standard output and returns the exit status. A reader that stops early, as `head` does, is no fault.
fn print(status: u8, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> u8 {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            let _ = writeln!(io::stderr(), "error: The output could not be written: {error}.");
            status.max(FAILED_RUN)
        }
        _ => status,
    }
}
