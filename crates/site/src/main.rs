//! `site [FOLDER]` writes the pages beside the wasm in FOLDER, by default Trunk's staging folder.

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

fn main() -> ExitCode {
    let Some(out) = env::args_os().nth(1).or_else(|| env::var_os("TRUNK_STAGING_DIR")) else {
        eprintln!("usage: site FOLDER (run from the top of the project)");
        return ExitCode::from(2);
    };
    match site::publish(Path::new("www"), &PathBuf::from(out)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(faults) => {
            eprintln!("{faults}");
            ExitCode::FAILURE
        }
    }
}
