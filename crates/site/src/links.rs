//! Every link within the site must lead to a file, and to a place in it if it names one.

use std::collections::BTreeSet;

use crate::html::attributes;
use crate::markdown::leads_elsewhere;
use crate::page::Page;
use crate::{Fault, Faults, Files};

pub fn check(pages: &[Page], site: &Files) -> Result<(), Faults> {
    let mut faults = Vec::new();
    for page in pages {
        let mut seen = BTreeSet::new();
        let html = String::from_utf8_lossy(&site[&page.address]);
        for id in attributes(&html, "id").into_iter().filter(|id| !seen.insert(*id)) {
            let message =
                format!("two things have the id `{id}`; give a heading its own with {{#another-id}}");
            faults.push(Fault::in_file(&page.path, message));
        }
        for link in &page.body.links {
            if let Err(why) = follow(&link.target, &page.address, site) {
                let message = format!("broken link `{}`: {why}", link.target);
                faults.push(Fault::new(&page.path, link.line, message));
            }
        }
    }
    Faults::check(faults)
}

fn follow(target: &str, from: &str, site: &Files) -> Result<(), String> {
    if leads_elsewhere(target) {
        return Ok(());
    }
    let (address, id) = target.split_once('#').unwrap_or((target, ""));
    let file = address.split('?').next().filter(|file| !file.is_empty()).unwrap_or(from);
    let contents = site.get(file).ok_or_else(|| format!("the site has no {file}"))?;
    // A fragment such as `#model=…` carries state for a lab and names no element.
    if id.is_empty() || id.contains('=') || attributes(&String::from_utf8_lossy(contents), "id").contains(&id)
    {
        Ok(())
    } else {
        Err(format!("nothing in {file} has the id `{id}`"))
    }
}
