//! Fonts, scripts, the icon and the one stylesheet, named by their contents so that caches never go stale.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hasher};

use crate::fault::lines_before;
use crate::{Fault, Files, files_in, text};

/// A browser learns of a new release by fetching this again, so its name never changes.
pub const SERVICE_WORKER: &str = "offline.js";
const STYLESHEET: &str = "styles.css";
/// These come first, in this order, so that the other styles can override them.
const FIRST_STYLES: [&str; 3] = ["fonts.css", "theme.css", "base.css"];
const HASH_DIGITS: usize = 10;
/// The scripts and styles in these folders are no part of the course as students have it.
const APART: [&str; 2] = ["compose/", "homework/"];
/// How a script names another that it imports.
const IMPORT: &str = "from \"./";

/// The published name of each hashed file, by its plain name.
pub type Names = BTreeMap<String, String>;

#[derive(Default)]
pub struct Assets {
    pub files: Files,
    pub names: Names,
    /// The published names of those that only the composer and its homework use.
    pub apart: Vec<String>,
}

impl Assets {
    pub fn collect(sources: &Files) -> Result<Self, Fault> {
        let mut assets = Self::default();
        for (path, bytes) in sources {
            let name = path.rsplit_once('/').map_or(path.as_str(), |(_, name)| name);
            match name.rsplit_once('.') {
                Some((_, extension)) if name == SERVICE_WORKER || extension == "txt" => {
                    assets.files.insert(name.to_owned(), bytes.clone());
                }
                Some((_, "js" | "css")) if APART.iter().any(|folder| path.starts_with(folder)) => {
                    assets.add_apart(name, with_published_imports(sources, path, 0)?.into_bytes())
                }
                Some((_, "js" | "svg" | "woff2")) => assets.add_hashed(name, bytes.clone()),
                _ => {}
            }
        }

        let mut styles: Vec<_> =
            files_in(sources, "styles").filter(|(name, _)| name.ends_with(".css")).collect();
        styles.sort_by_key(|(name, _)| {
            FIRST_STYLES.iter().position(|first| first == name).unwrap_or(usize::MAX)
        });
        let mut stylesheet = String::new();
        for (_, path) in styles {
            stylesheet += &assets.with_published_urls(path, text(sources, path)?)?;
        }
        assets.add_hashed(STYLESHEET, stylesheet.into_bytes());
        Ok(assets)
    }

    pub fn add_hashed(&mut self, name: &str, bytes: Vec<u8>) {
        let published = hashed_name(name, &bytes);
        self.names.insert(name.to_owned(), published.clone());
        self.files.insert(published, bytes);
    }

    pub fn add_apart(&mut self, name: &str, bytes: Vec<u8>) {
        self.add_hashed(name, bytes);
        self.apart.push(self.names[name].clone());
    }

    /// Points each `url("../…")` at the published file.
    fn with_published_urls(&self, path: &str, css: &str) -> Result<String, Fault> {
        const OPENING: &str = "url(\"../";
        let mut result = css.to_owned();
        for (offset, _) in css.match_indices(OPENING) {
            let target = css[offset + OPENING.len()..].split('"').next().unwrap_or_default();
            let Some(published) = target.rsplit('/').next().and_then(|name| self.names.get(name)) else {
                return Err(Fault::new(path, 1 + lines_before(css, offset), format!("there is no {target}")));
            };
            result = result.replace(&format!("{OPENING}{target}\""), &format!("url(\"{published}\""));
        }
        Ok(result)
    }
}

/// Points each import from a script's own folder at the published file. `depth` counts the scripts that led here.
fn with_published_imports(sources: &Files, path: &str, depth: usize) -> Result<String, Fault> {
    if depth > sources.len() {
        return Err(Fault::in_file(
            path,
            "scripts that import one another cannot be named by their contents",
        ));
    }
    let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let mut pieces = text(sources, path)?.split(IMPORT);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.try_fold(first, |script, piece| {
        let (name, rest) = piece.split_once('"').unwrap_or((piece, ""));
        let imported = with_published_imports(sources, &format!("{folder}/{name}"), depth + 1)?;
        Ok(format!("{script}{IMPORT}{}\"{rest}", hashed_name(name, imported.as_bytes())))
    })
}

pub fn hash<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hasher = DefaultHasher::new();
    parts.into_iter().for_each(|part| hasher.write(part));
    format!("{:016x}", hasher.finish())[..HASH_DIGITS].to_owned()
}

pub fn hashed_name(name: &str, bytes: &[u8]) -> String {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    format!("{stem}.{}.{extension}", hash([bytes]))
}

/// `name` without its hash, if it has the form of a [`hashed_name`].
pub fn plain_name(name: &str) -> Option<String> {
    let [extension, hash, stem] = name.rsplitn(3, '.').collect::<Vec<_>>()[..] else { return None };
    let is_hash = hash.len() == HASH_DIGITS && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hash.then(|| format!("{stem}.{extension}"))
}
