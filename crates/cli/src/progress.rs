//! A progress bar for long runs, shown only on a terminal.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use lang::{Run, Solved};

const QUIET_START: Duration = Duration::from_millis(300);
const BETWEEN_DRAWINGS: Duration = Duration::from_millis(100);
const STEPS_BETWEEN_LOOKS: u64 = 64;
const WIDTH: usize = 30;

pub fn complete(mut run: Run) -> Solved {
    let mut terminal = io::stderr();
    if !terminal.is_terminal() {
        return run.complete();
    }
    let (mut next_drawing, mut drawn) = (Instant::now() + QUIET_START, 0);
    while !run.advance(STEPS_BETWEEN_LOOKS) {
        if Instant::now() >= next_drawing {
            let filled = (run.progress() * WIDTH as f64) as usize;
            let bar = format!("Solving [{:<WIDTH$}] {:3.0}%", "#".repeat(filled), run.progress() * 100.0);
            let _ = write!(terminal, "\r{bar}");
            (next_drawing, drawn) = (Instant::now() + BETWEEN_DRAWINGS, bar.len());
        }
    }
    if drawn > 0 {
        let _ = write!(terminal, "\r{:drawn$}\r", "");
    }
    run.finish()
}
