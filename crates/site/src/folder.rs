//! The only part of the crate that touches the disk.

use std::path::Path;
use std::{fs, io};

use crate::{Fault, Faults, Files, Program, assets, build};

/// The page that Trunk writes, named in `Trunk.toml`.
const SHELL: &str = "shell.html";

/// Trunk does not hash the names of a worker's files.
const TOOLS: [&str; 2] = ["tools_bg.wasm", "tools.js"];
const COMPOSER: [&str; 2] = ["composer_bg.wasm", "composer.js"];

/// Builds the site from `www` into `out`, where Trunk has put the wasm.
pub fn publish(www: &Path, out: &Path) -> Result<(), Faults> {
    let existing = if out.is_dir() { names_in(out)? } else { Vec::new() };
    let program = find_program(out, &existing)?;
    let site = build(&read_folder(www)?, &program).map_err(|mut faults| {
        for fault in &mut faults.0 {
            fault.path = www.join(&fault.path).display().to_string();
        }
        faults
    })?;

    for (name, bytes) in &site {
        let path = out.join(name);
        fs::write(&path, bytes).map_err(at(&path))?;
    }
    let is_ours = |name: &str| name.ends_with(".html") || assets::plain_name(name).is_some();
    let is_current = |name: &String| {
        site.contains_key(name) || program.tools.contains(name) || program.composer.contains(name)
    };
    for stale in existing.iter().filter(|name| is_ours(name) && !is_current(name)) {
        let path = out.join(stale);
        fs::remove_file(&path).map_err(at(&path))?;
    }
    Ok(())
}

/// Every file under `folder`, hidden ones (such as an editor's) apart.
pub fn read_folder(folder: &Path) -> Result<Files, Fault> {
    let mut files = Files::new();
    for name in names_in(folder)? {
        let path = folder.join(&name);
        if path.is_dir() {
            files.extend(
                read_folder(&path)?.into_iter().map(|(rest, bytes)| (format!("{name}/{rest}"), bytes)),
            );
        } else {
            files.insert(name, fs::read(&path).map_err(at(&path))?);
        }
    }
    Ok(files)
}

fn find_program(out: &Path, names: &[String]) -> Result<Program, Fault> {
    let no_wasm =
        || Fault::in_file(&out.display().to_string(), "there is no wasm here: run ./dev site first");
    let stem = names
        .iter()
        .filter(|name| *name != TOOLS[0] && *name != COMPOSER[0])
        .find_map(|name| name.strip_suffix("_bg.wasm"));
    let stem = stem.ok_or_else(no_wasm)?;
    let tool = |plain: &str| {
        let path = out.join(plain);
        let Ok(bytes) = fs::read(&path) else {
            // An earlier run has renamed it.
            return names
                .iter()
                .find(|name| assets::plain_name(name).as_deref() == Some(plain))
                .cloned()
                .ok_or_else(no_wasm);
        };
        let name = assets::hashed_name(plain, &bytes);
        fs::rename(&path, out.join(&name)).map_err(at(&path))?;
        Ok(name)
    };
    let shell = fs::read_to_string(out.join(SHELL)).unwrap_or_default();
    let body = shell.split_once("<body>").and_then(|(_, rest)| rest.rsplit_once("</body>"));
    Ok(Program {
        wasm: format!("{stem}_bg.wasm"),
        glue: format!("{stem}.js"),
        tools: [tool(TOOLS[0])?, tool(TOOLS[1])?],
        composer: [tool(COMPOSER[0])?, tool(COMPOSER[1])?],
        reload: body.map_or("", |(body, _)| body.trim()).to_owned(),
    })
}

fn names_in(folder: &Path) -> Result<Vec<String>, Fault> {
    let entries: Vec<_> = fs::read_dir(folder).and_then(Iterator::collect).map_err(at(folder))?;
    let names = entries.iter().map(|entry| entry.file_name().to_string_lossy().into_owned());
    Ok(names.filter(|name| !name.starts_with('.')).collect())
}

fn at(path: &Path) -> impl Fn(io::Error) -> Fault {
    move |error| Fault::in_file(&path.display().to_string(), error.to_string())
}
