//! Names a release by its contents, and tells the service worker which files belong to it.

use crate::assets::{self, SERVICE_WORKER};
use crate::{Files, Program, compose};

/// Stands for the release's name in pages and in the service worker.
const RELEASE: &str = "{release}";
/// Stands for the other files' names in the service worker.
const FILES: &str = "{files}";
/// Stands for the names of the tools, which it stores later.
const TOOLS: &str = "{tools}";

/// `apart` names the files that only the composer wants, which no student stores.
pub fn stamp(site: &mut Files, apart: &[String], program: &Program) {
    let is_stored =
        |name: &&String| ![SERVICE_WORKER, compose::PAGE].contains(&name.as_str()) && !apart.contains(name);
    let names = site.keys().chain([&program.wasm, &program.glue]).filter(is_stored);
    let names = names.cloned().collect::<Vec<_>>().join("/");
    let tools = program.tools.join("/");
    let release = assets::hash(site.values().map(Vec::as_slice).chain([names.as_bytes(), tools.as_bytes()]));
    for (name, bytes) in site {
        let blanks: &[_] = match name.as_str() {
            SERVICE_WORKER => &[(RELEASE, &release), (FILES, &names), (TOOLS, &tools)],
            page if page.ends_with(".html") => &[(RELEASE, &release)],
            _ => continue,
        };
        let text = String::from_utf8_lossy(bytes).into_owned();
        *bytes = blanks.iter().fold(text, |text, (blank, value)| text.replacen(blank, value, 1)).into_bytes();
    }
}
