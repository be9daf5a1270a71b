//! Tests that run the `slopewise` program.

mod branches;
mod cases;
mod check;
mod command_line;
mod cycle;
mod equilibria;
mod fit;
mod manual;
mod method;
mod scipy;

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

struct Reply {
    status: i32,
    out: String,
    err: String,
}

fn project_file(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn start(arguments: &[&str], input: &[u8]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_slopewise"));
    let mut child = command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // It may refuse its flags and exit before reading.
    let _ = child.stdin.take().unwrap().write_all(input);
    child
}

fn reply(child: Child) -> Reply {
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Reply { status: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) }
}

/// Solves a model given on standard input.
fn solve(model: impl AsRef<[u8]>, flags: &str) -> Reply {
    let arguments: Vec<&str> = ["solve", "-"].into_iter().chain(flags.split_whitespace()).collect();
    reply(start(&arguments, model.as_ref()))
}
